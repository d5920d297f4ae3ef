//! Turns the bytes of a rules file or an input into text, however an editor or a shell saved them.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_KR, Encoding, UTF_8};
use memchr::memchr;

use crate::diagnostic::{Diagnostic, Span};

const BYTE_ORDER_MARK: char = '\u{feff}';
/// What DOS and the Windows console put at the end of a file.
const CTRL_Z: char = '\u{1a}';
/// The detector takes its hint as a top-level domain. With Korea's, whatever is valid CP949 is read
/// as that; with none, a file that has a single Korean word is often taken for Cyrillic or Thai.
const EXPECTED_DOMAIN: &[u8] = b"kr";
/// The detector tries some thirty encodings on each byte, so it is shown only this many, counted
/// from the first that is not ASCII.
const SAMPLE_BYTES: usize = 8 << 10;

/// A way of saving a file that [`decode`] forgives, and a plain solution would trip over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quirk {
    /// An encoding other than UTF-8.
    Encoding(&'static Encoding),
    ByteOrderMark,
    /// The index of the first line that ends so.
    LoneReturn(usize),
    CtrlZ,
}

/// Takes UTF-8 in place, and decodes anything else by its byte order mark or by chardetng's guess.
/// A byte order mark and a final Ctrl-Z are dropped, and a carriage return that ends a line by
/// itself becomes a line feed.
pub(crate) fn decode(bytes: Vec<u8>) -> Result<String, Diagnostic> {
    decode_with_quirks(bytes).map(|(text, _)| text)
}

/// Like [`decode`], and also gives all that it forgave.
pub(crate) fn decode_with_quirks(bytes: Vec<u8>) -> Result<(String, Vec<Quirk>), Diagnostic> {
    let (text, quirks) = match String::from_utf8(bytes) {
        Ok(text) => (text, Vec::new()),
        Err(error) => {
            let (text, encoding, is_malformed) = guess(error.as_bytes()).decode(error.as_bytes());
            if is_malformed {
                refuse_nul(&text)?;
                return Err(malformed(
                    encoding,
                    error.as_bytes(),
                    error.utf8_error().valid_up_to(),
                ));
            }
            (text.into_owned(), vec![Quirk::Encoding(encoding)])
        }
    };
    tidy(text, quirks)
}

/// Does the rest of [`decode`] to a text that is decoded already, and adds to its quirks.
pub(crate) fn tidy(
    mut text: String,
    mut quirks: Vec<Quirk>,
) -> Result<(String, Vec<Quirk>), Diagnostic> {
    refuse_nul(&text)?;
    if text.starts_with(BYTE_ORDER_MARK) {
        text.remove(0);
        quirks.push(Quirk::ByteOrderMark);
    }
    if let Some(body) = text.trim_end().strip_suffix(CTRL_Z) {
        text.truncate(body.trim_end_matches(CTRL_Z).len());
        quirks.push(Quirk::CtrlZ);
    }
    if memchr(b'\r', text.as_bytes()).is_some()
        && let Some(line) = text.split_inclusive('\n').position(has_lone_return)
    {
        quirks.push(Quirk::LoneReturn(line));
        text = mend_lone_returns(&text).unwrap_or(text);
    }
    Ok((text, quirks))
}

impl Quirk {
    /// What every command says if the encoding of a file was a guess, since that may be wrong. It
    /// shows the first character that depends on the guess, in the decoded text.
    pub fn warning(self, file: &str, text: &str) -> Option<Diagnostic> {
        let Self::Encoding(encoding) = self else { return None };
        // UTF-16, which is known by its byte order mark, is the only one that is not a guess.
        if !encoding.is_ascii_compatible() {
            return None;
        }
        let (start, first) = text.char_indices().find(|(_, character)| !character.is_ascii())?;
        let message = format!("`{file}` is not valid UTF-8, and is read as {}", name(encoding));
        let warning = Diagnostic::warning("guessed-encoding", message)
            .at_input(Span::new(start, start + first.len_utf8()), "")
            .help(
                "that is a guess, so see that this line looks right; saved as UTF-8, it needs none",
            );
        Some(warning)
    }

    /// What `validate` says of it, given the decoded text.
    pub fn breach(self, text: &str) -> Diagnostic {
        let (code, message, help, at) = match self {
            Self::Encoding(encoding) => (
                "not-utf-8",
                format!("the input is saved as {}, which a solution would misread", name(encoding)),
                "save it as UTF-8 without a byte order mark; `>` in Windows PowerShell does not",
                0,
            ),
            Self::ByteOrderMark => (
                "byte-order-mark",
                "the input starts with a byte order mark, which a solution would read as text"
                    .into(),
                "save it as plain UTF-8, not as \"UTF-8 with BOM\"",
                0,
            ),
            Self::LoneReturn(line) => {
                let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
                (
                    "lone-carriage-return",
                    "a carriage return (CR) has no line feed after it".into(),
                    "save the input with LF or CRLF line ends",
                    text[start..].find(['\r', '\n']).map_or(start, |end| start + end),
                )
            }
            Self::CtrlZ => (
                "ctrl-z",
                "the input ends with a Ctrl-Z, which a solution would read as text".into(),
                "remove that last character (byte 0x1A); `copy` on Windows adds one without `/b`",
                text.len(),
            ),
        };
        Diagnostic::error(code, message).at_input(Span::new(at, at), "").help(help)
    }
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == bytes.len());
    detector.guess(Some(EXPECTED_DOMAIN), Utf8Detection::Allow)
}

/// What the Encoding Standard calls EUC-KR is the superset that its users know as CP949.
fn name(encoding: &'static Encoding) -> &'static str {
    if encoding == EUC_KR { "CP949" } else { encoding.name() }
}

/// No text has a NUL, but a wide encoding that is read as a narrower one has many.
fn refuse_nul(text: &str) -> Result<(), Diagnostic> {
    let Some(offset) = memchr(0, text.as_bytes()) else { return Ok(()) };
    Err(unreadable(format!(
        "line {} has a NUL character, so this file may be UTF-32, UTF-16 without a byte order \
         mark, or not text",
        line_number(text.as_bytes(), offset)
    )))
}

/// Why bytes that are UTF-8 only up to `offset` could not be read in the encoding either.
fn malformed(encoding: &'static Encoding, bytes: &[u8], offset: usize) -> Diagnostic {
    if !encoding.is_ascii_compatible() {
        return unreadable("this file starts as UTF-16, but is cut short or damaged".into());
    }
    let cause = if encoding == UTF_8 { "" } else { ", or in an encoding that cannot be told" };
    unreadable(format!(
        "line {} has a byte that is not UTF-8 ({:#04X}), so this file is damaged{cause}",
        line_number(bytes, offset),
        bytes[offset]
    ))
}

fn line_number(bytes: &[u8], offset: usize) -> usize {
    bytes[..offset].split(|&byte| byte == b'\n').count()
}

fn has_lone_return(line: &str) -> bool {
    line.strip_suffix("\r\n").unwrap_or(line).contains('\r')
}

/// `None` if every run of carriage returns leads up to a line feed.
fn mend_lone_returns(text: &str) -> Option<String> {
    let lone = |line: &str| line.trim_end_matches('\r').contains('\r');
    text.split('\n').any(lone).then(|| text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn unreadable(message: String) -> Diagnostic {
    Diagnostic::error("unknown-encoding", message).help("save it as plain text in UTF-8")
}

#[cfg(test)]
mod tests;
