//! The messages for what can be wrong with a value, whether it was read or drawn.

use super::spec::{Codebook, FormSpec, Limits, spelling};
use crate::diagnostic::{Diagnostic, Span};

/// The most characters of the input that a message quotes.
const QUOTED_CHARACTERS: usize = 24;
/// The most codes that a message lists.
const LISTED_CODES: usize = 12;

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(super) fn quoted(token: &str) -> String {
    let mut shown = String::new();
    for character in token.chars().take(QUOTED_CHARACTERS) {
        if character.is_control() {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    let cut = if token.chars().nth(QUOTED_CHARACTERS).is_some() { "..." } else { "" };
    format!("`{shown}{cut}`")
}

pub(super) fn beyond_limits(spec: &FormSpec, value: i64, limits: Limits) -> String {
    format!("`{}` is {value}, outside its limits of {limits}", spec.name)
}

pub(super) fn not_a_number(spec: &FormSpec, token: &str, span: Span) -> Diagnostic {
    let digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let message = format!("`{}` needs a whole number, but this is {}", spec.name, quoted(token));
    let error = Diagnostic::error("not-a-number", message)
        .at_input(span, "not a whole number")
        .at(spec.span, "declared here");
    let between = |mark: char| token.split(mark).any(digits) && token.contains(mark);
    if let Some(mark) = [',', ';'].into_iter().find(|&mark| between(mark)) {
        error.help(format!(
            "put only spaces between numbers, and nothing between the digits of one; or declare \
             the mark, with `\"{mark}\"` between two items or `split by \"{mark}\"` after a cell"
        ))
    } else if between('.') {
        error.help("write it without a decimal point")
    } else {
        error
    }
}

pub(super) fn too_large(spec: &FormSpec, token: &str, span: Span) -> Diagnostic {
    let message = format!("the number {} is too large for `{}`", quoted(token), spec.name);
    Diagnostic::error("number-too-large", message)
        .at_input(span, "does not fit in 64 bits")
        .at(spec.span, "declared here")
}

/// `axis` is 0 for the level, 1 for the row and 2 for the column.
pub(super) fn off_board(
    spec: &FormSpec,
    axis: usize,
    value: i64,
    Limits { low, high }: Limits,
    span: Span,
) -> Diagnostic {
    let (place, label) = if spec.cell_syntax.is_point {
        let name = ["z", "y", "x"][axis];
        (format!("has {name} = {value}"), format!("{name} runs from {low} to {high}"))
    } else {
        let name = ["level", "row", "column"][axis];
        (format!("is in {name} {value}"), format!("the {name}s are numbered {low} to {high}"))
    };
    Diagnostic::error("cell-off-board", format!("`{}` {place}, which is off the board", spec.name))
        .at_input(span, label)
        .at(spec.span, "declared here")
}

pub(super) fn unknown_code(spec: &FormSpec, token: &str, span: Span, known: &str) -> Diagnostic {
    let message = format!("{} has no meaning for `{}`", quoted(token), spec.name);
    Diagnostic::error("unknown-code", message).at_input(span, known).at(spec.span, "declared here")
}

pub(super) fn known_codes(codebook: &Codebook) -> String {
    let entries = codebook.entries();
    let shown = entries.iter().take(LISTED_CODES).map(|(code, _)| quoted(&spelling(code)));
    let more = if entries.len() > LISTED_CODES { ", ..." } else { "" };
    format!("expected one of {}{more}", shown.collect::<Vec<_>>().join(", "))
}

pub(super) fn known_numbers(limits: Limits) -> String {
    if limits.is_empty() {
        "there is nothing for it to stand for".into()
    } else {
        format!("expected {} to {}", limits.low, limits.high)
    }
}

pub(super) fn negative_count(spec: &FormSpec, count: i64) -> Diagnostic {
    Diagnostic::error("negative-count", format!("`{}` cannot have {count} items", spec.name))
        .at(spec.span, "its count is negative")
}

/// An error that refuses this attempt at a draw, so that another is made.
pub(super) fn undrawable(spec: &FormSpec, message: String) -> Diagnostic {
    Diagnostic::error("cannot-draw", message).at(spec.span, "declared here")
}

pub(super) fn has_no_code(spec: &FormSpec) -> Diagnostic {
    undrawable(spec, format!("the generator of `{}` gave a value that has no code", spec.name))
}

pub(super) const BAD_SETTING: &str = "bad-setting";

pub(super) fn bad_setting(spec: &FormSpec, wanted: Limits, declared: Limits) -> Diagnostic {
    let wanted = if wanted.width() == 0 { wanted.low.to_string() } else { wanted.to_string() };
    let message = format!("`{}` cannot be set to {wanted}: its limits are {declared}", spec.name);
    Diagnostic::error(BAD_SETTING, message)
        .at(spec.span, "declared here")
        .help("`gen` makes only valid inputs; widen the limits in the rules file to go past them")
}
