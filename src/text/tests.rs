use encoding_rs::WINDOWS_1252;

use super::*;

const TEXT: &str = "2 3\n# 골렘\n1 0 1\n";

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

fn refusal(bytes: &[u8]) -> String {
    decode(bytes.to_vec()).unwrap_err().message().to_owned()
}

fn warning(bytes: &[u8]) -> Option<String> {
    let (text, quirks) = decode_with_quirks(bytes.to_vec()).unwrap();
    quirks.iter().find_map(|quirk| quirk.warning("file", &text)).map(|it| it.message().to_owned())
}

#[test]
fn every_way_of_saving_gives_the_same_text() {
    let marked = format!("\u{feff}{TEXT}");
    for bytes in [
        TEXT.into(),
        marked.clone().into_bytes(),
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
fn utf_8_is_not_copied_and_keeps_its_windows_line_ends() {
    let bytes = "1\u{a0}2\r\n3\r\n".as_bytes().to_vec();
    let address = bytes.as_ptr();
    let text = decode(bytes).unwrap();
    assert_eq!((text.as_str(), text.as_ptr()), ("1\u{a0}2\r\n3\r\n", address));
}

#[test]
fn one_short_korean_word_is_enough_for_cp949() {
    for word in "가 갈 벽 불 뱀 길 값 같은 검사 상어 철수 영희 김민수 똠방각하 ㄱ".split(' ')
    {
        for text in [format!("{word}\n"), format!("# {word}\n"), format!("let {word}x = 1")] {
            assert_eq!(decode(EUC_KR.encode(&text).0.into_owned()), Ok(text));
        }
    }
}

#[test]
fn cp949_may_start_late_and_outlast_the_sample() {
    for shift in ["", " "] {
        let text = format!("{}가{shift}{}", "1 ".repeat(SAMPLE_BYTES), "상어".repeat(SAMPLE_BYTES));
        assert!(decode(EUC_KR.encode(&text).0.into_owned()) == Ok(text));
    }
}

#[test]
fn western_words_are_read_as_windows_1252() {
    for words in ["café", "Größe der Fläche", "año", "très près", "l’été — “x”", "à\u{a0}gauche"]
    {
        let text = format!("# {words}\n");
        assert_eq!(decode(WINDOWS_1252.encode(&text).0.into_owned()), Ok(text));
    }
}

#[test]
fn only_a_guess_gets_a_warning() {
    // These bytes are "Größe" in Latin-1, but are valid CP949 too.
    assert!(warning(b"Gr\xf6\xdfe").unwrap().ends_with("is read as CP949"));
    assert!(warning(b"caf\xe9\n").unwrap().ends_with("is read as windows-1252"));
    let marked = format!("\u{feff}{TEXT}");
    for certain in [TEXT.into(), utf16(&marked, u16::to_le_bytes), marked.into_bytes()] {
        assert_eq!(warning(&certain), None);
    }
}

#[test]
fn utf_8_that_has_lost_a_byte_is_never_read_without_a_word() {
    let text = "## 아기 상어\nlet 이름 = \"세상\"\n".as_bytes();
    for lost in (0..text.len()).filter(|&index| !text[index].is_ascii()) {
        let damaged = [&text[..lost], &text[lost + 1..]].concat();
        assert!(decode(damaged.clone()).is_err() || warning(&damaged).is_some(), "{damaged:?}");
    }
}

#[test]
fn other_bytes_are_refused_with_the_cause() {
    assert!(refusal(b"1\n2\n\xff\xff").starts_with("line 3 "));
    assert!(refusal(b"\xef\xbb\xbf1\n\xb0\xa1").starts_with("line 2 "));
    assert!(refusal(b"1\xa02\n").contains("not UTF-8 (0xA0)"));
    assert!(refusal(b"\xff\xfe1\x002").contains("starts as UTF-16"));
    assert!(refusal(b"\xff\xfe\0\x001\0\0\0").contains("UTF-32"));
    assert!(refusal(b"\0\0\xfe\xff\0\0\x001").contains("UTF-32"));
    for text in [TEXT, "1 2\n"] {
        for unmarked in [utf16(text, u16::to_le_bytes), utf16(text, u16::to_be_bytes)] {
            assert!(refusal(&unmarked).contains("UTF-16 without a byte order mark"));
        }
    }
}
