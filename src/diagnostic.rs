//! The one shape that every error and warning takes. The terminal, JSON and the editor only render it.

use std::ops::Range;

/// A range of bytes in the decoded text of a rules file or of an input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// The smallest span that holds both.
    pub fn to(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A mistake in a rules file or an input, or a warning about one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

/// The content of a [`Diagnostic`], boxed so that a `Result` stays small on hot paths.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Details {
    pub severity: Severity,
    /// A stable name in kebab case, such as `unknown-name`.
    pub code: &'static str,
    pub message: String,
    /// The first label is where the mistake is; the others explain it.
    pub labels: Vec<Label>,
    pub help: Option<String>,
    /// The calls that led to a run-time error, the innermost first.
    pub stack: Vec<Frame>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Severity {
    Error,
    Warning,
}

/// Which text a label points into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Rules,
    Input,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Label {
    pub origin: Origin,
    pub span: Span,
    /// May be empty.
    pub text: String,
}

/// One call on the way to a run-time error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Frame {
    /// What was called, such as `rule feed`.
    pub callee: String,
    /// Where it was called from.
    pub span: Span,
}

impl Diagnostic {
    /// The name of this kind of diagnostic, such as `unknown-name`.
    pub fn code(&self) -> &str {
        self.0.code
    }

    /// What is wrong, in one sentence.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Whether this is an error rather than a warning.
    pub fn is_error(&self) -> bool {
        self.0.severity == Severity::Error
    }

    pub(crate) fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            severity: Severity::Error,
            code,
            message: message.into(),
            labels: Vec::new(),
            help: None,
            stack: Vec::new(),
        }))
    }

    /// A fault of rulesim's own, caught before it could do harm.
    pub(crate) fn internal(message: &str) -> Self {
        Self::error("internal-error", message)
            .help("this is a bug in rulesim; please report it with the files that led to it")
    }

    pub(crate) fn warning(code: &'static str, message: impl Into<String>) -> Self {
        let mut diagnostic = Self::error(code, message);
        diagnostic.0.severity = Severity::Warning;
        diagnostic
    }

    /// Adds a label in the rules file.
    pub(crate) fn at(self, span: Span, text: impl Into<String>) -> Self {
        self.label(Origin::Rules, span, text.into())
    }

    /// Adds a label in the input.
    pub(crate) fn at_input(self, span: Span, text: impl Into<String>) -> Self {
        self.label(Origin::Input, span, text.into())
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    pub(crate) fn details(&self) -> &Details {
        &self.0
    }

    pub(crate) fn details_mut(&mut self) -> &mut Details {
        &mut self.0
    }

    fn label(mut self, origin: Origin, span: Span, text: String) -> Self {
        self.0.labels.push(Label { origin, span, text });
        self
    }
}

impl std::fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.message())
    }
}

impl std::error::Error for Diagnostic {}
