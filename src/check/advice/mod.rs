//! Words the commonest mistakes, and guesses what was meant.

mod habits;
mod names;
mod values;

use super::error;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast;

/// How many names a message lists before it says "...".
const MAX_LISTED: usize = 12;

/// "`a`, `b` and `c`"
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
    let allowed = (length / 3).min(3);
    let near = candidates.into_iter().filter(|candidate| {
        *candidate != name && candidate.chars().count().abs_diff(length) <= 3 && length <= 64
    });
    let scored =
        near.map(|candidate| (strsim::osa_distance(&wanted, &plain(candidate)), candidate));
    scored
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// Adds the name that was likely meant, or else lists all that there are after `lead`.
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
