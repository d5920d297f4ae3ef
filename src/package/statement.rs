//! Begins a statement in LaTeX, from a rules file's doc comments and declarations.

use std::fmt::Write;

use super::forms::{Describer, listing};
use super::latex::{code, escaped, prose};
use super::{Package, secret};
use crate::builtins::FOREVER;
use crate::bundled::Header;
use crate::program::{Constraint, Framing, Repetition};
use crate::puzzle::Settings;
use crate::syntax;
use crate::syntax::ast::{Assumption, Declaration, DeclarationKind, Expr, ExprKind};

pub(super) struct Statement {
    pub title: String,
    pub text: String,
}

impl Package<'_> {
    pub(super) fn statement(&self, settings: Settings) -> Statement {
        let (source, declarations) =
            (self.subject.source, syntax::parse(self.subject.source).file.declarations);
        let mut header = Header::of(source);
        // A file may open with a sentence in the place of a title.
        let title = match header.english_title() {
            title if title.is_empty() || title.ends_with(['.', '?']) => {
                header.description.insert(0, header.title);
                self.subject.name
            }
            title => title,
        };
        let (story, task) = story_and_task(&header.description.join("\n"));
        // A header with no blank line below it is also the doc comment of the first declaration.
        let doc_of = |it: &'_ Declaration| {
            let has_header = !header.title.is_empty() && std::ptr::eq(it, &declarations[0]);
            it.doc.clone().filter(|doc| !(has_header && doc.starts_with(header.title)))
        };

        let mut text = format!("\\problemname{{{}}}\n", escaped(title));
        let mut paragraph = |latex: &str| {
            if !latex.trim().is_empty() {
                _ = write!(text, "\n{}\n", latex.trim());
            }
        };
        paragraph(&prose(&story));
        let end_of_run =
            declarations.iter().position(|it| matches!(it.kind, DeclarationKind::Run(_)));
        // What follows `run` is mostly for drawing inputs.
        let told = &declarations[..end_of_run.map_or(0, |run| run + 1)];
        let is_told = |it: &&Declaration| {
            use DeclarationKind::*;
            !matches!(it.kind, Input(_) | Generate(_) | Accept(_) | Tests(_) | Legend(_))
        };
        told.iter().filter(is_told).filter_map(doc_of).for_each(|doc| paragraph(&prose(&doc)));

        paragraph("\\section*{Input}");
        let describer = Describer { source, program: self.subject.puzzle.program() };
        paragraph(&self.cases(settings));
        for declaration in &declarations {
            if let DeclarationKind::Input(lines) = &declaration.kind {
                paragraph(&prose(&doc_of(declaration).unwrap_or_default()));
                lines.iter().for_each(|line| paragraph(&describer.line(line)));
            }
        }
        let guarantees: Vec<_> =
            declarations.iter().filter_map(|it| guarantee(it, source)).collect();
        if !guarantees.is_empty() {
            let items: String = guarantees.iter().map(|it| format!("  \\item {it}\n")).collect();
            paragraph(&format!("In every input:\n\\begin{{itemize}}\n{items}\\end{{itemize}}"));
        }

        paragraph("\\section*{Output}");
        let accept = declarations.iter().find(|it| matches!(it.kind, DeclarationKind::Accept(_)));
        let task = task.into_iter().chain(accept.and_then(doc_of));
        match prose(&task.collect::<Vec<_>>().join("\n")) {
            task if task.is_empty() => paragraph("% Say what is to be printed.\nPrint the answer."),
            task => paragraph(&task),
        }
        let first = self.tests.groups.iter().flat_map(|group| &group.tests).next();
        if first.is_some_and(|test| test.answer.split_whitespace().next() == Some("#1")) {
            paragraph("Start the answer to case $t$ with \\texttt{\\#}$t$ and a space.");
        }
        if self.has_validator {
            paragraph("If several answers are right, print any of them.");
        }
        paragraph(&self.scoring());
        Statement { title: title.into(), text }
    }

    fn cases(&self, settings: Settings) -> String {
        let (framing, limits) = match &self.subject.puzzle.program().repetition {
            Repetition::Cases { framing, limits, .. } => (framing, *limits),
            _ if settings.multi => (&Framing::Count, None),
            _ => return String::new(),
        };
        let limits = limits.filter(|(_, high)| *high < FOREVER);
        let limits =
            limits.map(|(low, high)| format!(", from {low} to {high}")).unwrap_or_default();
        let cases = match framing {
            Framing::Count => format!("The first line has the number of cases{limits}"),
            Framing::Fixed(count) => format!("There are {count} cases"),
            Framing::Sentinel(line) => format!("The line {} follows the last case", code(line)),
            Framing::EndOfInput => "Cases follow one another to the end of the input".into(),
        };
        format!("{cases}. Each case is as follows.")
    }

    fn scoring(&self) -> String {
        if !self.is_scored {
            return String::new();
        }
        let plans = &self.subject.puzzle.program().tests.groups;
        let mut text = "\\section*{Scoring}\n\nA group's points go to a solution that passes all of its \
                        tests.\n\n\\begin{tabular}{|l|r|l|}\n\\hline\nGroup & Points & Limits \\\\ \\hline\n"
            .to_owned();
        for (number, group) in (1..).zip(secret(self.tests)) {
            let constraints =
                plans.iter().filter(|it| it.name == group.name).flat_map(|it| &it.constraints);
            let limits = constraints.map(|constraint| match constraint {
                Constraint::Words(words) => prose(words),
                Constraint::Code(span) => code(&self.subject.source[span.range()]),
            });
            let limits = Some(listing(limits.collect())).filter(|it| !it.is_empty());
            let limits = limits.unwrap_or("no further limits".into());
            _ = writeln!(text, "{number} & {} & {limits} \\\\ \\hline", group.points);
        }
        text + "\\end{tabular}"
    }
}

/// Parts a description into its story, and the end of each paragraph from a sentence that starts with
/// "Print".
fn story_and_task(description: &str) -> (String, Vec<String>) {
    let (mut story, mut task) = (Vec::new(), Vec::new());
    for paragraph in description.split("\n\n") {
        let opens_sentence = |at: &usize| {
            let before = paragraph[..*at].trim_end();
            before.is_empty() || before.ends_with(['.', '?', '!'])
        };
        let start = paragraph.match_indices("Print ").map(|(at, _)| at).find(opens_sentence);
        story.push(paragraph[..start.unwrap_or(paragraph.len())].trim_end());
        task.extend(start.map(|at| paragraph[at..].to_owned()));
    }
    (story.join("\n\n"), task)
}

fn guarantee(declaration: &Declaration, source: &str) -> Option<String> {
    let DeclarationKind::Assume(Assumption { condition, message, is_convention: false }) =
        &declaration.kind
    else {
        return None;
    };
    Some(match message {
        Some(Expr { kind: ExprKind::Text(message), .. }) => prose(message),
        _ => code(&source[condition.span.range()]),
    })
}
