//! Reads the protocol's messages: each is some headers, a blank line and a body of JSON.
//!
//! An editor's text is UTF-16, and may hold half of a surrogate pair, which no Rust string can.
//! `lsp_server`'s own reader gives up on the whole connection there, as it does at any malformed
//! body. This one reads the half as U+FFFD, which takes one UTF-16 unit too, so no column moves.

use std::io::{self, BufRead, Read};

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};

/// The body of the next message, or `None` at the end of the input.
pub(super) fn read_body(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut length = None;
    for header in input.lines() {
        let header = header?;
        if header.is_empty() {
            let length = length.ok_or_else(|| io::Error::other("a message has no length"))?;
            let mut body = Vec::new();
            input.take(length).read_to_end(&mut body)?;
            return Ok((body.len() as u64 == length).then_some(body));
        }
        let malformed = || io::Error::other(format!("{header:?} is not a header"));
        let (name, value) = header.split_once(':').ok_or_else(malformed)?;
        if name.eq_ignore_ascii_case("Content-Length") {
            length = Some(value.trim().parse().map_err(|_| malformed())?);
        }
    }
    Ok(None)
}

/// The message in a body. If there is none, the error is the reply that says so, headers and all.
pub(super) fn parse(mut body: Vec<u8>) -> Result<Message, String> {
    replace_lone_surrogates(&mut body);
    let value: Value = serde_json::from_str(&String::from_utf8_lossy(&body))
        .map_err(|error| refusal(ErrorCode::ParseError, &error.to_string()))?;
    serde_json::from_value(value)
        .map_err(|_| refusal(ErrorCode::InvalidRequest, "this is not a message of the protocol"))
}

/// A response to no request in particular has a null `id`, which a [`Message`] cannot hold.
fn refusal(code: ErrorCode, message: &str) -> String {
    let error = json!({ "code": code as i32, "message": message });
    let body = json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string();
    format!("Content-Length: {}\r\n\r\n{body}", body.len())
}

/// JavaScript writes a lone surrogate as an escape. Other clients encode it as if it were a
/// character, in three bytes.
fn replace_lone_surrogates(mut json: &mut [u8]) {
    const ESCAPE: &[u8] = br"\uFFFD";
    const ENCODED: &[u8] = "\u{FFFD}".as_bytes();
    while !json.is_empty() {
        let length = match (escaped_unit(json), &*json) {
            (Some(0xD800..0xDC00), _)
                if matches!(escaped_unit(&json[ESCAPE.len()..]), Some(0xDC00..0xE000)) =>
            {
                2 * ESCAPE.len()
            }
            (Some(0xD800..0xE000), _) => overwrite(json, ESCAPE),
            (_, [0xED, 0xA0..0xC0, 0x80..0xC0, ..]) => overwrite(json, ENCODED),
            (_, [b'\\', b'\\', ..]) => 2,
            _ => 1,
        };
        json = &mut json[length..];
    }
}

/// The UTF-16 unit of the `\uXXXX` that the bytes start with.
fn escaped_unit(json: &[u8]) -> Option<u16> {
    let digits = json.strip_prefix(br"\u")?.get(..4)?;
    u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

fn overwrite(bytes: &mut [u8], start: &[u8]) -> usize {
    bytes[..start.len()].copy_from_slice(start);
    start.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lone_surrogates_are_replaced() {
        for (sent, read) in [
            (&br"\ud83d\ude00 \uac00"[..], "😀 가"),
            (br"\ud83d", "�"),
            (br"\ude00\ud83d!", "��!"),
            (br"\ud83d\ud83d\ude00", "�😀"),
            (br"\ud83d\n", "�\n"),
            (br"\\ud83d \\\ud83d", r"\ud83d \�"),
            (b"\xed\xa0\xbd \xed\x9e\xa3", "� 힣"),
        ] {
            let body = [br#"{"method":""#, sent, br#""}"#].concat();
            let Ok(Message::Notification(message)) = parse(body) else { panic!("{read}") };
            assert_eq!(message.method, read);
        }
    }
}
