//! Turns the bytes of a rules file or an input into text, however an editor or a shell saved them.

use encoding_rs::{EUC_KR, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::diagnostic::{Diagnostic, Span};

/// What DOS and the Windows console put at the end of a file.
const CTRL_Z: char = '\u{1a}';
/// The no-break space of Western Windows code pages.
const LATIN_NO_BREAK_SPACE: u8 = 0xa0;
/// How many bytes are looked at to tell UTF-16 that has no byte order mark.
const SNIFFED_BYTES: usize = 256;

/// A way of saving a file that [`decode`] forgives, and a plain solution would trip over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quirk {
    /// The name of an encoding other than UTF-8.
    Encoding(&'static str),
    ByteOrderMark,
    /// The index of the first line that ends so.
    LoneReturn(usize),
    CtrlZ,
}

/// Decodes UTF-8 (in place), UTF-16 or CP949. A byte order mark and a final Ctrl-Z are dropped,
/// and a carriage return that ends a line by itself becomes a line feed.
pub(crate) fn decode(bytes: Vec<u8>) -> Result<String, Diagnostic> {
    decode_with_quirks(bytes).map(|(text, _)| text)
}

/// Like [`decode`], and also gives all that it forgave.
pub(crate) fn decode_with_quirks(mut bytes: Vec<u8>) -> Result<(String, Vec<Quirk>), Diagnostic> {
    if bytes.starts_with(b"\xff\xfe\0\0") || bytes.starts_with(b"\0\0\xfe\xff") {
        return Err(unreadable("this file is saved as UTF-32"));
    }
    let (declared, mark) = Encoding::for_bom(&bytes).unzip();
    bytes.drain(..mark.unwrap_or(0));
    let (mut text, encoding) = match declared.or_else(|| unmarked_utf16(&bytes)) {
        Some(encoding) if encoding != UTF_8 => transcode(encoding, "UTF-16", &bytes)
            .ok_or_else(|| unreadable("this file starts as UTF-16, but is cut short or damaged"))?,
        _ => match String::from_utf8(bytes) {
            Ok(text) => (text, declared.map(|_| Quirk::ByteOrderMark)),
            Err(error) => {
                legacy(error.as_bytes()).filter(|_| declared.is_none()).ok_or_else(|| {
                    let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                    let line = 1 + valid.split(|&byte| byte == b'\n').skip(1).count();
                    unreadable(&format!(
                        "line {line} of this file is not UTF-8, UTF-16 or CP949 text"
                    ))
                })?
            }
        },
    };
    let mut quirks = Vec::from_iter(encoding);
    if let Some(body) = text.trim_end().strip_suffix(CTRL_Z) {
        text.truncate(body.trim_end_matches(CTRL_Z).len());
        quirks.push(Quirk::CtrlZ);
    }
    if text.contains('\r')
        && let Some(line) = text.split_inclusive('\n').position(has_lone_return)
    {
        quirks.push(Quirk::LoneReturn(line));
        text = mend_lone_returns(&text).unwrap_or(text);
    }
    Ok((text, quirks))
}

impl Quirk {
    /// What `validate` says of it, given the decoded text.
    pub fn breach(self, text: &str) -> Diagnostic {
        let (code, message, help, at) = match self {
            Self::Encoding(name) => (
                "not-utf-8",
                format!("the input is saved as {name}, which a solution would misread"),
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

/// Text in which half the bytes on one side are zero is mostly ASCII, two bytes to a character.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let (pairs, _) = bytes[..bytes.len().min(SNIFFED_BYTES)].as_chunks::<2>();
    let mostly_zero = |side: usize| {
        let zeros = pairs.iter().filter(|pair| pair[side] == 0 && pair[1 - side] != 0).count();
        zeros > 0 && zeros * 3 >= pairs.len()
    };
    [(1, UTF_16LE), (0, UTF_16BE)].into_iter().find(|&(side, _)| mostly_zero(side)).map(|it| it.1)
}

fn legacy(bytes: &[u8]) -> Option<(String, Option<Quirk>)> {
    let only_spaces = bytes.iter().all(|&byte| byte.is_ascii() || byte == LATIN_NO_BREAK_SPACE);
    let (encoding, name) =
        if only_spaces { (WINDOWS_1252, "Windows-1252") } else { (EUC_KR, "CP949") };
    transcode(encoding, name, bytes)
}

fn transcode(
    encoding: &'static Encoding,
    name: &'static str,
    bytes: &[u8],
) -> Option<(String, Option<Quirk>)> {
    let text = encoding.decode_without_bom_handling_and_without_replacement(bytes)?;
    Some((text.into(), Some(Quirk::Encoding(name))))
}

fn has_lone_return(line: &str) -> bool {
    line.strip_suffix("\r\n").unwrap_or(line).contains('\r')
}

/// `None` if every run of carriage returns leads up to a line feed.
fn mend_lone_returns(text: &str) -> Option<String> {
    let lone = |line: &str| line.trim_end_matches('\r').contains('\r');
    text.split('\n').any(lone).then(|| text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn unreadable(message: &str) -> Diagnostic {
    Diagnostic::error("unknown-encoding", message).help("save it as plain text in UTF-8")
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "2 3\n# 골렘\n1 0 1\n";

    fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(to_bytes).collect()
    }

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let marked = format!("\u{feff}{TEXT}");
        for bytes in [
            TEXT.into(),
            marked.clone().into_bytes(),
            utf16(TEXT, u16::to_le_bytes),
            utf16(TEXT, u16::to_be_bytes),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            EUC_KR.encode(TEXT).0.into_owned(),
            TEXT.replace('\n', "\r").into_bytes(),
            format!("{TEXT}\u{1a}").into_bytes(),
            format!("{TEXT}\u{1a}\r\n").into_bytes(),
        ] {
            assert_eq!(decode(bytes.clone()).as_deref(), Ok(TEXT), "{bytes:?}");
        }
    }

    #[test]
    fn windows_line_ends_and_western_spaces_are_kept() {
        assert_eq!(decode(b"1\xa02\r\n3\r\n".to_vec()).as_deref(), Ok("1\u{a0}2\r\n3\r\n"));
    }

    #[test]
    fn other_bytes_are_refused_with_the_cause() {
        let message = |bytes: &[u8]| decode(bytes.to_vec()).unwrap_err().message().to_owned();
        assert!(message(b"1\n2\n\xff\xff").starts_with("line 3 "));
        assert!(message(b"\xff\xfe1\x002").contains("UTF-16"));
        assert!(message(b"\xff\xfe\0\x001\0\0\0").contains("UTF-32"));
    }
}
