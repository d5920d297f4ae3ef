//! `validate` refuses what `run` forgives but a plain solution could not read.

use encoding_rs::EUC_KR;

use crate::reading::with_form;
use crate::support::assert_has;

const FORM: [&str; 4] = [
    "input {\n N: 1..9, M: 1..9\n room: packed grid\n digits: 3 values of packed 0..9\n \
     name: word\n title: text\n}\nworld N x M\ntiles Ground { Open = '.', Wall = '#' }\n\
     layer room: Ground",
    "room, digits, name, title",
    "2 2\n.#\n#.\n907\nab\n한 글\n",
    "",
];

#[test]
fn each_breach_is_named_with_its_cure_and_still_runs() {
    let (scratch, plain) = (with_form(FORM), FORM[2]);
    let answer = scratch.run_on(&["run", "form.rules"], plain).success();
    let changed = |from: &str, to: &str| plain.replace(from, to).into_bytes();
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (code, line, bytes) in [
        ("byte-order-mark", 1, format!("\u{feff}{plain}").into_bytes()),
        ("not-utf-8", 1, utf16(&format!("\u{feff}{plain}"))),
        ("not-utf-8", 1, EUC_KR.encode(plain).0.into_owned()),
        ("ctrl-z", 6, format!("{plain}\u{1a}").into_bytes()),
        ("lone-carriage-return", 1, changed("\n", "\r")),
        ("lone-carriage-return", 4, changed("907\n", "907\r")),
        ("lone-carriage-return", 1, changed("\n", "\r\r\n")),
        ("indented-line", 3, changed("#.", "  #.")),
        ("indented-line", 4, changed("907", "\t907")),
        ("indented-line", 5, changed("ab", " ab")),
        ("spaces-in-row", 2, changed(".#", ". #")),
        ("spaces-in-row", 4, changed("907", "9 0 7")),
        ("special-space", 1, changed("2 2", "2\u{3000}2")),
        ("special-space", 2, changed(".#", ".\u{200b}#")),
        ("special-space", 6, changed("한 글", "한\u{a0}글")),
        ("special-space", 6, changed("글", "글\u{a0}")),
        ("unusual-number", 4, changed("907", "9０7")),
    ] {
        let report = scratch.run_on(&["validate", "form.rules"], bytes.clone()).failure();
        for part in [&format!("error[{code}]"), &format!("<stdin>:{line}:"), "help: "] {
            assert_has(&report, part);
        }
        assert_eq!(report.matches("error[").count(), 1, "{report}");
        assert_eq!(scratch.run_on(&["run", "form.rules"], bytes).success(), answer);
    }
}

#[test]
fn what_every_solution_reads_is_valid() {
    let (scratch, plain) = (with_form(FORM), FORM[2]);
    for (from, to) in [("\n", "\r\n"), ("2 2", " 2\t2 "), ("글\n", "글"), ("한", "  한")] {
        scratch.run_on(&["validate", "form.rules"], plain.replace(from, to)).success();
    }
}

#[test]
fn values_that_are_not_packed_need_their_spaces() {
    for (item, valid, code, breach) in [
        ("xs: values of char", "a b c\n", "missing-space", "abc\n"),
        ("xs: values of int separated by \", \"", "1, 2\n", "missing-space", "1,2\n"),
        ("xs: lines { a: int, \" -> \", b: int }", "1 -> 2\n", "missing-space", "1-> 2\n"),
        ("xs: lines of codes { 'L': 1, 2: 2 }", "L\n 2\n", "indented-line", " L\n2\n"),
    ] {
        let scratch = with_form([&format!("input {{ {item} }}"), "xs", "", ""]);
        scratch.run_on(&["validate", "form.rules"], valid).success();
        assert_has(&scratch.run_on(&["validate", "form.rules"], breach).failure(), code);
        let run = |input| scratch.run_on(&["run", "form.rules"], input).success();
        assert_eq!(run(breach), run(valid));
    }
}
