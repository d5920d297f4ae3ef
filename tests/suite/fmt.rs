//! `rulesim fmt` on files. The style itself is tested beside the formatter.

use std::fs;

use crate::support::{Ran, Scratch, assert_has, rulesim};

const UNTIDY: &str = "run{\nprint 1+2 # 합\n}";
const TIDY: &str = "run {\n  print 1 + 2  # 합\n}\n";

#[test]
fn the_bundled_puzzles_are_formatted() {
    assert_eq!(Ran::of(rulesim().args(["fmt", "--check", "rules"])).success(), "");
}

#[test]
fn a_folder_is_searched_for_rules_files() {
    let scratch = Scratch::new();
    for file in ["a.rules", "deep/b.rules", "notes.txt", ".hidden/c.rules"] {
        scratch.write(file, UNTIDY);
    }
    scratch.run(&["fmt", "."]).success();
    assert_eq!([scratch.read("a.rules"), scratch.read("deep/b.rules")], [TIDY; 2]);
    assert_eq!([scratch.read("notes.txt"), scratch.read(".hidden/c.rules")], [UNTIDY; 2]);
}

#[test]
fn check_shows_the_changes_and_writes_nothing() {
    let scratch = Scratch::new();
    let ran = scratch.write("a.rules", UNTIDY).run(&["fmt", "--check", "a.rules"]);
    assert_eq!(ran.code, Some(1));
    assert_has(&ran.stdout, "-run{\n");
    assert_has(&ran.stderr, "`a.rules` is not formatted");
    assert_eq!(scratch.read("a.rules"), UNTIDY);
}

#[test]
fn a_file_with_a_mistake_is_left_as_it_is_and_the_others_are_formatted() {
    let scratch = Scratch::new();
    scratch.write("a.rules", "run{ print (1 }").write("b.rules", UNTIDY);
    let errors = scratch.run(&["fmt", "a.rules", "missing.rules", "b.rules"]).failure();
    assert_has(&errors, "unclosed-bracket");
    assert_has(&errors, "cannot read `missing.rules`");
    assert_eq!([scratch.read("a.rules"), scratch.read("b.rules")], ["run{ print (1 }", TIDY]);
}

#[test]
fn line_endings_and_a_byte_order_mark_are_kept() {
    let as_notepad = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let scratch = Scratch::new();
    scratch.write("a.rules", as_notepad(UNTIDY)).run(&["fmt", "a.rules"]).success();
    assert_eq!(scratch.read("a.rules"), as_notepad(TIDY));
}

#[test]
fn another_encoding_becomes_utf8_only_if_the_text_changes() {
    let utf16 = |text: &str| -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let scratch = Scratch::new();
    let ran =
        scratch.write("a.rules", utf16(UNTIDY)).write("b.rules", utf16(TIDY)).run(&["fmt", "."]);
    assert_has(&ran.stderr, "a.rules` is now saved as UTF-8");
    assert_eq!(scratch.read("a.rules"), TIDY);
    assert_eq!(fs::read(scratch.path("b.rules")).unwrap(), utf16(TIDY));
}
