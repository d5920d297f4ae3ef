//! Matches the arguments of a call to its parameters, by position and by label.

use crate::check::messages::{error, listing, suggest};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast;

/// The name that an argument is given, if any.
pub(super) type Label<'a> = Option<&'a ast::Name>;

/// Why arguments do not match parameters, whatever their types. All but `Missing` have the index of
/// an argument.
pub(super) enum ArgumentMismatch {
    /// This argument has no parameter left.
    Extra(usize),
    UnknownLabel(usize),
    /// An earlier argument is for the same parameter.
    Twice(usize),
    /// The parameter with this index has neither an argument nor a default.
    Missing(usize),
}

/// The index of the parameter that each of `count` arguments is for. Each parameter is given as its
/// name and whether it has a default.
pub(super) fn match_arguments<'p>(
    parameters: impl ExactSizeIterator<Item = (&'p str, bool)> + Clone,
    count: usize,
    labels: &[Label],
) -> Result<Vec<usize>, ArgumentMismatch> {
    let mut positions = Vec::with_capacity(count);
    for argument in 0..count {
        let position = match labels.get(argument).copied().flatten() {
            Some(label) => parameters
                .clone()
                .position(|(name, _)| name == label.text)
                .ok_or(ArgumentMismatch::UnknownLabel(argument))?,
            None if argument < parameters.len() => argument,
            None => return Err(ArgumentMismatch::Extra(argument)),
        };
        if positions.contains(&position) {
            return Err(ArgumentMismatch::Twice(argument));
        }
        positions.push(position);
    }
    let mut missing = parameters.enumerate();
    match missing.find(|(position, (_, optional))| !optional && !positions.contains(position)) {
        Some((position, _)) => Err(ArgumentMismatch::Missing(position)),
        None => Ok(positions),
    }
}

/// The label of each argument, or nothing at all if none has one.
pub(super) fn labels(arguments: &[ast::Argument]) -> Vec<Label<'_>> {
    if arguments.iter().all(|argument| argument.name.is_none()) {
        return Vec::new();
    }
    arguments.iter().map(|argument| argument.name.as_ref()).collect()
}

impl ArgumentMismatch {
    pub(super) fn explain(
        self,
        callee: &ast::Name,
        names: &[&str],
        arguments: &[ast::Argument],
        span: Span,
    ) -> Diagnostic {
        let callee = &callee.text;
        let label = |position: usize| arguments[position].name.as_ref();
        let whole = |position: usize| {
            label(position).map_or(arguments[position].value.span, |label| label.span)
        };
        match self {
            Self::Extra(position) => {
                let takes = match names.len() {
                    0 => "no arguments".to_owned(),
                    _ => format!("only {}", listing(names, "and")),
                };
                Diagnostic::error("wrong-arguments", format!("`{callee}` takes {takes}"))
                    .at(whole(position), "one too many")
            }
            Self::UnknownLabel(position) => {
                let label = label(position).map_or("", |label| &label.text);
                let mistake = error(
                    "wrong-arguments",
                    whole(position),
                    format!("`{callee}` takes nothing named `{label}`"),
                );
                suggest(mistake, label, names, "it takes")
            }
            Self::Twice(position) => {
                error("wrong-arguments", whole(position), "this argument has been given already")
            }
            Self::Missing(position) => error(
                "wrong-arguments",
                span,
                format!("`{callee}` needs a value for `{}`", names[position]),
            ),
        }
    }
}
