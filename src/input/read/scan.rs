//! Finds the tokens of an input, whatever kind of space lies between them.

use std::ops::Range;
use std::sync::Arc;

use crate::diagnostic::Span;

/// The count of line breaks that stands for the end of the text.
const AT_END: u32 = u32::MAX;

/// A position in the text, which is always the start of a token or the end of the text.
#[derive(Clone, Debug, Default)]
pub(super) struct Scanner {
    text: Arc<String>,
    pub at: usize,
    /// Where the last token ended.
    pub last_end: usize,
    /// How many line breaks lie between `last_end` and `at`. The start of the text counts as one.
    pub breaks: u32,
}

impl Scanner {
    pub fn new(text: Arc<String>) -> Self {
        let mut scanner = Self { text, ..Self::default() };
        scanner.advance(0);
        scanner.breaks = scanner.breaks.saturating_add(1);
        scanner
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn rest(&self) -> &str {
        &self.text[self.at..]
    }

    pub fn is_done(&self) -> bool {
        self.at == self.text.len()
    }

    /// The space before the next token.
    pub fn gap(&self) -> &str {
        &self.text[self.last_end..self.at]
    }

    /// How far the next token is indented, if it starts a line.
    pub fn margin(&self) -> usize {
        let margin = self.gap().rsplit(['\n', '\r']).next().filter(|_| self.breaks > 0);
        margin.unwrap_or("").chars().filter(|&it| !is_invisible(it)).count()
    }

    /// Takes a token of `length` bytes and the space after it, and gives the token's span.
    #[inline]
    pub fn advance(&mut self, length: usize) -> Span {
        let span = Span::new(self.at, self.at + length);
        self.last_end = self.at + length;
        let bytes = self.text.as_bytes();
        let (mut at, mut feeds, mut returns) = (self.last_end, 0, 0);
        while let Some(&byte) = bytes.get(at) {
            match byte {
                b' ' => at += 1,
                b'\n' => (at, feeds) = (at + 1, feeds + 1),
                b'\r' => (at, returns) = (at + 1, returns + 1),
                b'!'..=b'~' => break,
                _ => match self.text[at..].chars().next().filter(|&next| is_blank(next)) {
                    Some(blank) => at += blank.len_utf8(),
                    None => break,
                },
            }
        }
        self.at = at;
        self.breaks = match feeds {
            _ if at == bytes.len() => AT_END,
            0 => returns,
            _ => feeds,
        };
        span
    }

    /// The next token, without taking it. It is one character if `packed`, and otherwise runs to
    /// the next space or the first of the `terminators`.
    pub fn token(&self, packed: bool, terminators: &[String]) -> &str {
        let rest = self.rest();
        let ends = |&(at, next): &(usize, char)| {
            packed || is_blank(next) || starts_with_any(&rest[at..], terminators)
        };
        &rest[..rest.char_indices().skip(1).find(ends).map_or(rest.len(), |(at, _)| at)]
    }

    /// The line that holds this position, without the space at its ends.
    pub fn line_at(&self, position: usize) -> Range<usize> {
        let start = self.text[..position].rfind(['\n', '\r']).map_or(0, |at| at + 1);
        let line = first_line(&self.text[start..]).trim_end_matches(is_blank);
        start + line.len() - line.trim_start_matches(is_blank).len()..start + line.len()
    }

    /// How many line breaks end each line: one, unless every line has a blank one after it.
    pub fn spacing(&self) -> u32 {
        let mut lines = Self::new(Arc::clone(&self.text));
        let (mut count, mut least) = (0, AT_END);
        while !lines.is_done() && least > 1 {
            lines.advance(first_line(lines.rest()).len());
            (count, least) = (count + 1, least.min(lines.breaks));
        }
        if count > 2 { least } else { 1 }
    }

    /// Whether as many line breaks end each line but the last.
    pub fn is_evenly_spaced(&self) -> bool {
        let (mut lines, spacing) = (Self::new(Arc::clone(&self.text)), self.spacing());
        loop {
            lines.advance(first_line(lines.rest()).len());
            if lines.breaks != spacing {
                return lines.is_done();
            }
        }
    }

    /// How many spaces every line starts with.
    pub fn indentation(&self) -> usize {
        let depth = |line: &str| line.chars().filter(|&it| !is_invisible(it)).position(is_visible);
        self.text.split(['\n', '\r']).filter_map(depth).min().unwrap_or(0)
    }
}

pub(super) fn first_line(text: &str) -> &str {
    let line = text.find('\n').map_or(text, |end| &text[..end]);
    line.find('\r').map_or(line, |end| &line[..end])
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_blank).filter(|word| !word.is_empty())
}

pub(super) fn count_values(text: &str, packed: bool) -> usize {
    if packed { text.chars().filter(|&it| is_visible(it)).count() } else { words(text).count() }
}

pub(super) fn starts_with_any(text: &str, terminators: &[String]) -> bool {
    terminators.iter().any(|stop| text.starts_with(stop.as_str()))
}

pub(super) fn is_blank(character: char) -> bool {
    character.is_whitespace() || is_invisible(character)
}

fn is_visible(character: char) -> bool {
    !is_blank(character)
}

/// Zero-width spaces, joiners, direction marks, a stray byte order mark, and Ctrl-Z.
pub(super) fn is_invisible(character: char) -> bool {
    matches!(character, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{1a}')
}

/// The number that the bytes start with and its length, if it is written as a judge writes one
/// and is too short to overflow.
#[inline]
pub(super) fn plain_number(bytes: &[u8]) -> Option<(i64, usize)> {
    const SAFE_DIGITS: usize = 18;
    let start = usize::from(*bytes.first()? == b'-');
    let (mut end, mut value) = (start, 0_i64);
    while let Some(digit @ 0..=9) = bytes.get(end).map(|byte| byte.wrapping_sub(b'0')) {
        value = value.wrapping_mul(10).wrapping_add(i64::from(digit));
        end += 1;
    }
    let plain = (1..=SAFE_DIGITS).contains(&(end - start)) && (bytes[start] != b'0' || end == 1);
    plain.then(|| (if start == 1 { -value } else { value }, end))
}

/// Parses a number, allowing the digits and minus signs of word processors and East Asian
/// keyboards.
pub(super) fn any_number(token: &str) -> Result<i64, std::num::ParseIntError> {
    let ascii = |character| match character {
        '０'..='９' => char::from(b'0' + (u32::from(character) - u32::from('０')) as u8),
        '−' | '–' | '－' => '-',
        other => other,
    };
    token.chars().map(ascii).collect::<String>().parse()
}
