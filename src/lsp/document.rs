//! One open file, and what an editor asks about it.

use gen_lsp_types::{
    self as lsp, DiagnosticSeverity, Location, MarkupContent, MarkupKind, Position, Uri,
};

use super::positions::{Encoding, Lines};
use super::{completion, outline};
use crate::check::{self, Index, Symbol};
use crate::diagnostic::{Diagnostic, Label, Span};
use crate::syntax::tokens::{TokenKind, tokenize};
use crate::syntax::{self, ast, keywords};

pub(crate) struct Document {
    uri: Uri,
    text: String,
    encoding: Encoding,
    file: ast::File,
    index: Index,
    mistakes: Vec<Diagnostic>,
}

impl Document {
    pub fn new(uri: Uri, text: String) -> Self {
        let parsed = syntax::parse(&text);
        let checked = check::check_for_editor(&parsed.file);
        let mistakes = [parsed.diagnostics, checked.diagnostics].concat();
        let encoding = Encoding::default();
        Self { uri, text, encoding, file: parsed.file, index: checked.index, mistakes }
    }

    /// Has the columns of questions and answers count other units than those of UTF-16.
    pub(super) fn with_encoding(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    pub fn diagnostics(&self) -> Vec<lsp::Diagnostic> {
        let lines = self.lines();
        self.mistakes.iter().map(|mistake| self.diagnostic(&lines, mistake)).collect()
    }

    pub fn hover(&self, position: Position) -> Option<lsp::Hover> {
        let lines = self.lines();
        let offset = lines.offset(position);
        let (span, value) = match self.index.symbol_at(offset as u32) {
            Some((span, symbol)) => {
                let doc = symbol.doc.as_deref().unwrap_or_default();
                (span, format!("```rulesim\n{}\n```\n\n{doc}", symbol.detail))
            }
            None => {
                let mut tokens = tokenize(&self.text).into_iter();
                let word = tokens.find(|token| token.span.range().contains(&offset));
                let word = word.filter(|token| token.kind == TokenKind::Word)?;
                (word.span, keywords::usage(word.text(&self.text))?.into())
            }
        };
        let contents = MarkupContent::new(MarkupKind::Markdown, value.trim_end().into()).into();
        Some(lsp::Hover { contents, range: Some(lines.range(span)) })
    }

    pub fn completions(&self, position: Position) -> Vec<lsp::CompletionItem> {
        completion::completions(&self.text, self.lines().offset(position))
    }

    pub fn definition(&self, position: Position) -> Option<Location> {
        let lines = self.lines();
        Some(self.location(&lines, self.symbol_at(&lines, position)?.definition?))
    }

    pub fn references(&self, position: Position, with_definition: bool) -> Option<Vec<Location>> {
        let lines = self.lines();
        let sought = self.symbol_at(&lines, position)?;
        let mut spans: Vec<_> = (self.index.mentions())
            .filter(|(_, symbol)| {
                (&symbol.name, symbol.definition) == (&sought.name, sought.definition)
            })
            .map(|(span, _)| span)
            .filter(|&span| with_definition || Some(span) != sought.definition)
            .collect();
        spans.sort();
        spans.dedup();
        Some(spans.into_iter().map(|span| self.location(&lines, span)).collect())
    }

    pub fn outline(&self) -> Vec<lsp::DocumentSymbol> {
        outline::outline(&self.text, self.lines(), &self.file)
    }

    /// One edit, of the whole text. A file with a syntax error is left alone.
    pub fn formatting(&self) -> Option<Vec<lsp::TextEdit>> {
        let new_text = syntax::format(&self.text).ok()?;
        let range = self.lines().range(Span::new(0, self.text.len()));
        Some(Vec::from_iter((new_text != self.text).then_some(lsp::TextEdit { range, new_text })))
    }

    fn lines(&self) -> Lines<'_> {
        Lines::of(&self.text, self.encoding)
    }

    fn symbol_at(&self, lines: &Lines, position: Position) -> Option<&Symbol> {
        Some(self.index.symbol_at(lines.offset(position) as u32)?.1)
    }

    fn location(&self, lines: &Lines, span: Span) -> Location {
        Location { uri: self.uri.clone(), range: lines.range(span) }
    }

    fn diagnostic(&self, lines: &Lines, mistake: &Diagnostic) -> lsp::Diagnostic {
        let details = mistake.details();
        let primary = details.labels.first();
        let mut message = vec![details.message.clone()];
        message.extend(primary.map(|label| label.text.clone()).filter(|text| !text.is_empty()));
        message.extend(details.help.as_ref().map(|help| format!("help: {help}")));
        let related = |label: &Label| lsp::DiagnosticRelatedInformation {
            location: self.location(lines, label.span),
            message: label.text.clone(),
        };
        let severity = if mistake.is_error() {
            DiagnosticSeverity::Error
        } else {
            DiagnosticSeverity::Warning
        };
        lsp::Diagnostic {
            range: lines.range(primary.map(|label| label.span).unwrap_or_default()),
            severity: Some(severity),
            code: Some(details.code.to_owned().into()),
            code_description: None,
            source: Some("rulesim".into()),
            message: message.join("\n").into(),
            tags: None,
            related_information: Some(details.labels.iter().skip(1).map(related).collect()),
            data: None,
        }
    }
}
