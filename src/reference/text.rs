//! "Text", in the manual and in `docs/builtins.md`.

use super::errors::{Exit, Flow};

pub(super) fn characters(text: &str) -> Vec<String> {
    text.chars().map(String::from).collect()
}

pub(super) fn split<'t>(whole: &'t str, separator: &str) -> Vec<&'t str> {
    whole.split(separator).filter(|part| !part.is_empty()).collect()
}

/// A `-` straight after a digit is a dash, as in `2-4`, and no minus sign.
pub(super) fn numbers_in(text: &str) -> Flow<Vec<i64>> {
    let is_digit = |character: char| character.is_ascii_digit();
    let (mut numbers, mut position) = (Vec::new(), 0);
    while let Some(skipped) = text[position..].find(is_digit) {
        let start = position + skipped;
        position = text[start..].find(|it| !is_digit(it)).map_or(text.len(), |end| start + end);
        let has_minus = text[..start].strip_suffix('-').is_some_and(|it| !it.ends_with(is_digit));
        let spelt = &text[start - usize::from(has_minus)..position];
        numbers.push(spelt.parse().map_err(|_| Exit::Error("overflow"))?);
    }
    Ok(numbers)
}

pub(super) fn ord(text: &str) -> Flow<i64> {
    let character: char = text.parse().map_err(|_| Exit::Error("bad-character"))?;
    Ok(u32::from(character).into())
}

pub(super) fn chr(number: i64) -> Flow<String> {
    let character = u32::try_from(number).ok().and_then(char::from_u32);
    character.map(String::from).ok_or(Exit::Error("bad-character"))
}
