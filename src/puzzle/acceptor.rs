//! Judges an answer by a puzzle's `accept`, where many may be right.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::runner::within;
use super::{OUT_OF_TIME, Puzzle, Runner, Runs, Settings};
use crate::diagnostic::{Diagnostic, Origin, Span};
use crate::input::{Cases, Source};
use crate::lower::{Mode, UNMET};
use crate::program::{Item, Node, Repetition, Stmt, StmtKind};

/// The code of every refusal of an answer.
pub(crate) const WRONG_ANSWER: &str = "wrong-answer";

/// It needs a large stack.
pub(crate) struct Acceptor<'a> {
    runner: Runner<'a>,
    /// Whether the answer to each case starts with a `#t` that `accept` does not read.
    is_numbered: bool,
}

/// Why an answer is not a right one. The labels that are said to be in the input are in the answer.
#[derive(Clone, Debug)]
pub(crate) struct Refusal {
    reason: Diagnostic,
    /// Whether the answer led `accept` past a limit of time or memory.
    pub is_exhausting: bool,
}

impl Puzzle {
    /// There is none if the only right answer is that of the rules. That is so too where one line
    /// of an answer stands for a part, since `accept` needs all of them.
    pub(crate) fn acceptor(&self, settings: Settings) -> Option<Acceptor<'_>> {
        let program = &self.program;
        let is_whole =
            settings.part.is_none() || matches!(program.repetition, Repetition::Parts(_));
        let block = program.accept.as_ref().filter(|_| is_whole)?;
        let numbers_cases = matches!(program.repetition, Repetition::Cases { .. })
            && program.finds(block, reads_case_number);
        let lowered = self.accept.get_or_init(|| self.lower(Mode::Accept));
        let runner = Runner::new(self, lowered, settings, Runs::Many);
        Some(Acceptor { runner, is_numbered: settings.multi && !numbers_cases })
    }
}

fn reads_case_number(node: Node) -> bool {
    let Node::Stmt(Stmt { kind: StmtKind::Read(lines), .. }) = node else { return false };
    matches!(lines.iter().flatten().next(), Some(Item::Literal(text, _)) if text.starts_with('#'))
}

impl Acceptor<'_> {
    /// Raising this ends a judgement.
    pub fn stop(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.runner.stop)
    }

    pub fn settings(&self) -> Settings {
        self.runner.settings
    }

    /// Gives the reason if the answer is wrong. An error is the fault of the input or the rules.
    pub fn judge(
        &mut self,
        input: &Arc<String>,
        answer: &str,
    ) -> Result<Option<Refusal>, Diagnostic> {
        let refusal = self.read(Arc::clone(input), Arc::new(answer.into()))?;
        // A blank line is read as an empty list where one may come, but it may have been only a gap.
        let is_blank = |line: &&str| line.trim().is_empty();
        if refusal.as_ref().is_some_and(|it| !it.is_exhausting)
            && answer.trim_end().lines().any(|it| is_blank(&it))
        {
            let lines: Vec<_> = answer.lines().filter(|line| !is_blank(line)).collect();
            return Ok(self.read(Arc::clone(input), Arc::new(lines.join("\n")))?.and(refusal));
        }
        Ok(refusal)
    }

    fn read(
        &mut self,
        input: Arc<String>,
        answer: Arc<String>,
    ) -> Result<Option<Refusal>, Diagnostic> {
        let Self { runner, is_numbered } = self;
        runner.runtime.input = Source::judging(input, answer);
        let declared = Cases::of(&runner.runtime.schema.program, runner.settings.multi);
        let cases = runner.runtime.input.begin_cases(declared.as_ref())?;
        let mut case = 1;
        while runner.runtime.input.start_case(case)? {
            runner.runtime.output.clear();
            if *is_numbered && let Err(error) = runner.runtime.input.read_case_number(case) {
                return Ok(Some(Refusal::new(error)));
            }
            if let Err(error) = runner.run_case(case, cases.unwrap_or(case)) {
                let error = within(error, "case", case, cases);
                // A wrong answer may well lead the rules to an index out of range, or a loop without end.
                let is_answers_fault =
                    runner.runtime.input.is_read() && error.code() != "internal-error";
                return if is_answers_fault { Ok(Some(Refusal::new(error))) } else { Err(error) };
            }
            case += 1;
        }
        runner.runtime.input.finish()?;
        Ok(runner.runtime.input.finish_answer().err().map(Refusal::new))
    }
}

impl Refusal {
    fn new(mut error: Diagnostic) -> Self {
        let is_of_reading = error.code() == "empty-input"
            || error.details().labels.iter().any(|label| label.origin == Origin::Input);
        let is_exhausting = matches!(error.code(), OUT_OF_TIME | "memory-limit");
        let details = error.details_mut();
        if is_exhausting {
            details.message.insert_str(0, "in judging it, ");
        }
        // The help is for whoever wrote the rules or the input.
        (details.code, details.help) = (WRONG_ANSWER, None);
        details.labels.retain(|label| label.origin == Origin::Input || label.span.end > 0);
        if is_of_reading {
            let labels = details.labels.iter_mut().map(|label| &mut label.text);
            for text in labels.chain([&mut details.message]) {
                *text = text.replace("the input", "the answer");
            }
        }
        Self { reason: error, is_exhausting }
    }

    /// The label of a false condition is left out where those of its operands show the place.
    pub fn into_diagnostic(mut self) -> Diagnostic {
        let labels = &mut self.reason.details_mut().labels;
        if labels.len() > 1 {
            labels.retain(|label| !label.text.is_empty() || label.origin == Origin::Input);
        }
        self.reason
    }

    /// The reason on one line, for a reader who is not shown the rules.
    pub fn summary(&self, rules: &str, answer: &str) -> String {
        let details = self.reason.details();
        let written =
            |span: Span| rules[span.range()].split_whitespace().collect::<Vec<_>>().join(" ");
        let mut in_rules = details.labels.iter().filter(|label| label.origin == Origin::Rules);
        let mut summary = match (details.message.strip_prefix(UNMET), in_rules.next()) {
            (Some(rest), Some(label)) => format!("`{}` does not hold{rest}", written(label.span)),
            _ => details.message.clone(),
        };
        let values = in_rules.filter_map(|label| {
            Some(format!("`{}` is {}", written(label.span), label.text.strip_prefix("this is ")?))
        });
        let values: Vec<_> = values.collect();
        match details.labels.iter().find(|label| label.origin == Origin::Input) {
            Some(label) if answer.trim_end().contains('\n') => {
                let line = answer[..label.span.range().start].matches('\n').count() + 1;
                summary += &format!(", on line {line}");
            }
            None if !values.is_empty() => summary += &format!(": {}", values.join(", and ")),
            _ => {}
        }
        summary
    }

    /// The error in the rules that this is, if the answer is the one that `run` printed.
    pub fn of_own_answer(self, answer: &str) -> Diagnostic {
        const SHOWN_CHARACTERS: usize = 60;
        let mut error = self.into_diagnostic();
        let details = error.details_mut();
        details.code = "refuses-own-answer";
        details.message.insert_str(0, "`accept` refuses the answer that `run` prints: ");
        details.labels.retain(|label| label.origin == Origin::Rules);
        let start: String = answer.trim_end().chars().take(SHOWN_CHARACTERS).collect();
        error.help(format!("that answer starts with {start:?}"))
    }
}
