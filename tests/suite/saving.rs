//! Rules files as people's editors save them.

use encoding_rs::EUC_KR;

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
        utf16(&windows, u16::to_le_bytes),
        EUC_KR.encode(&windows).0.into_owned(),
    ] {
        let ran = Scratch::new().write("a.rules", &bytes).run(&["run", "a.rules"]);
        assert_eq!(ran.success(), "안녕, 세상\n", "{bytes:?}");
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
