//! The building blocks of diagnostics, which need none of the checker's state.

use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast;

/// How many names a message lists before it says "...".
const MAX_LISTED: usize = 12;
/// A suggestion may be one edit from the name for every this many of its characters.
const CHARACTERS_PER_EDIT: usize = 3;
const MAX_EDITS: usize = 3;
/// Longer names get no suggestion, since the edit distance takes quadratic time.
const MAX_SUGGESTED_LENGTH: usize = 64;

/// An error with one label, which has no text.
pub(super) fn error(code: &'static str, span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(code, message).at(span, "")
}

/// The span of the word that opens a construct.
pub(super) fn keyword(construct: Span, word: &str) -> Span {
    Span { end: construct.end.min(construct.start + word.len() as u32), ..construct }
}

/// Lists names for a sentence: "`a`, `b` and `c`".
pub(super) fn listing(names: &[&str], conjunction: &str) -> String {
    let quoted: Vec<_> = names.iter().take(MAX_LISTED).map(|name| format!("`{name}`")).collect();
    match quoted.split_last() {
        _ if names.len() > MAX_LISTED => format!("{}, ...", quoted.join(", ")),
        Some((last, earlier)) if !earlier.is_empty() => {
            format!("{} {conjunction} {last}", earlier.join(", "))
        }
        _ => quoted.concat(),
    }
}

/// The candidate that a name is most likely a slip for. A tie goes to the first.
pub(super) fn closest<'c>(
    name: &str,
    candidates: impl IntoIterator<Item = &'c str>,
) -> Option<&'c str> {
    let plain = |name: &str| name.to_lowercase().replace('_', "");
    let (wanted, length) = (plain(name), name.chars().count());
    let allowed = (length / CHARACTERS_PER_EDIT).min(MAX_EDITS);
    let near = candidates.into_iter().filter(|candidate| {
        *candidate != name
            && candidate.chars().count().abs_diff(length) <= MAX_EDITS
            && length <= MAX_SUGGESTED_LENGTH
    });
    let scored =
        near.map(|candidate| (strsim::osa_distance(&wanted, &plain(candidate)), candidate));
    scored
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// Adds a help that names the likely candidate, or else lists them all after the words `lead`.
pub(super) fn suggest(
    mistake: Diagnostic,
    name: &str,
    candidates: &[&str],
    lead: &str,
) -> Diagnostic {
    match closest(name, candidates.iter().copied()) {
        Some(close) => mistake.help(format!("did you mean `{close}`?")),
        None if candidates.is_empty() => mistake,
        None => mistake.help(format!("{lead} {}", listing(candidates, "and"))),
    }
}

pub(super) fn declared_twice(name: &ast::Name, other: Span) -> Diagnostic {
    error("duplicate", name.span.max(other), format!("`{}` is declared twice", name.text))
        .at(name.span.min(other), "first here")
        .help("give one of them another name")
}

pub(super) fn needs_type(span: Span) -> Diagnostic {
    error("needs-type", span, "the type of this cannot be told")
        .help("name the empty value with its type first, as in `let nothing: [int] = []`")
}
