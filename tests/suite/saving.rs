//! Rules files as people's editors save them.

use encoding_rs::{EUC_KR, WINDOWS_1252};

use crate::support::{Scratch, assert_has};

const RULES: &str = "## 인사\nlet 이름 = \"세상\"\nrun {\n  print \"안녕, {이름}\"  # 출력\n}\n";

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn every_way_of_saving_runs_alike() {
    let windows = RULES.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    for bytes in [
        RULES.into(),
        RULES.trim_end().into(),
        RULES.replace('\n', "\r").into(),
        RULES.replace("  ", "\t").into(),
        RULES.replace("  ", "\u{a0}\u{3000}").replace(" = ", "\u{a0}=\u{a0}").into(),
        windows.clone().into(),
        marked.clone().into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        EUC_KR.encode(&windows).0.into_owned(),
    ] {
        let ran = Scratch::new().write("a.rules", &bytes).run(&["run", "a.rules"]);
        assert_eq!(ran.success(), "안녕, 세상\n", "{bytes:?}");
    }
}

#[test]
fn a_guessed_encoding_is_named_beside_the_answer() {
    let rules = WINDOWS_1252.encode("input { name: word }\nrun { print \"café {name}\" }\n").0;
    let scratch = Scratch::new();
    let ran = scratch.write("a.rules", rules).run_on(&["run", "a.rules"], EUC_KR.encode("벽").0);
    assert_has(&ran.stderr, "`a.rules` is not valid UTF-8, and is read as windows-1252");
    assert_has(&ran.stderr, "`<stdin>` is not valid UTF-8, and is read as CP949");
    assert_eq!(ran.success(), "café 벽\n");
}

#[test]
fn utf_16_without_its_mark_is_refused_by_name() {
    let scratch = Scratch::new();
    scratch.write("a.rules", utf16(RULES, u16::to_le_bytes));
    let input = utf16("5 5 1\n3 0\n", u16::to_le_bytes);
    for ran in [scratch.run(&["run", "a.rules"]), scratch.run_on(&["run", "forest"], input)] {
        assert_has(&ran.failure(), "UTF-16 without a byte order mark");
    }
}

#[test]
fn curly_quotes_are_named_in_any_encoding() {
    let curled = RULES.replace("\"세상\"", "“세상”");
    for bytes in [curled.as_bytes(), &EUC_KR.encode(&curled).0] {
        let errors = Scratch::new().write("a.rules", bytes).run(&["check", "a.rules"]).failure();
        assert_has(&errors, "`“` is a curly quote");
    }
}
