//! Tests of what the grammar accepts and the shape of what it builds.

use super::ast::*;
use super::grammar;
use super::layout::normalize;
use super::outline::outline;
use super::parse;
use super::tokens::tokenize;
use crate::limits::{MAX_CHAIN_LENGTH, MAX_NESTING, MAX_SOURCE_BYTES, MAX_SYNTAX_ERRORS};

/// The text of each bundled puzzle.
pub(super) fn puzzles() -> Vec<String> {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("rules");
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

fn codes(text: &str) -> Vec<String> {
    parse(text).diagnostics.iter().map(|found| found.code().to_owned()).collect()
}

fn statement(text: &str) -> StatementKind {
    let mut parsed = parse(&format!("run {{\n{text}\n}}"));
    assert_eq!(parsed.diagnostics, [], "in {text}");
    let DeclarationKind::Run(mut block) = parsed.file.declarations.remove(0).kind else { panic!() };
    assert_eq!(block.statements.len(), 1, "in {text}");
    block.statements.remove(0).kind
}

fn assert_same(text: &str, other: &str) {
    assert_eq!(outline(text), outline(other), "{text} and {other}");
}

#[test]
fn every_bundled_puzzle_parses_however_it_was_saved() {
    for text in puzzles() {
        assert_same(&text, &text.replace('\n', "\r\n"));
        assert_same(&text, &text.replace('\n', "\r"));
        assert_same(
            &text,
            &format!("\u{feff}{}\u{1a}", text.replace("\n  ", "\n\t\u{a0}\u{200b}\u{3000}")),
        );
    }
}

#[test]
fn every_construct_parses() {
    assert_eq!(parse(include_str!("../../tests/format/constructs.rules")).diagnostics, []);
}

#[test]
fn operators_bind_by_precedence() {
    for (plain, bracketed) in [
        ("a or b and not c == d", "a or (b and (not (c == d)))"),
        ("a < b ?? c + d * -e ** f.g", "a < (b ?? (c + (d * (-(e ** (f.g))))))"),
        ("a in 1..n - 1", "a in (1..(n - 1))"),
        ("a - b - c", "(a - b) - c"),
        ("a ** b ** c", "a ** (b ** c)"),
        ("a ** -b * c", "(a ** (-b)) * c"),
        ("a + b after f() ?? 0", "((a + b) after f()) ?? 0"),
        ("not a is B and c not in d", "(not (a is B)) and (c not in d)"),
        ("a is nothing", "a is (nothing)"),
    ] {
        assert_same(&format!("let v = {plain}"), &format!("let v = {bracketed}"));
    }
    assert_ne!(outline("let v = a < b < c"), outline("let v = (a < b) < c"));
}

#[test]
fn keywords_are_names_where_they_open_nothing() {
    for text in [
        "turn = 1",
        "turn += 1",
        "move.x = 1",
        "place[0] = 1",
        "stop = true",
        "when = 2",
        "repeat = push",
        "take = take(from, take)",
        "assume += 1",
        "usually[0] = 1",
        "answer = {1}",
        "answer += accept + tests",
    ] {
        assert!(matches!(statement(text), StatementKind::Assign { .. }), "{text}");
    }
    for text in ["turn(1)", "turn in turns", "turn + 1", "printer()", "골렘()", "iffy"] {
        assert!(matches!(statement(text), StatementKind::Expr(_)), "{text}");
    }
    for text in ["assume(1)", "assume - 1", "assume not in xs", "usually after f()", "usually"] {
        assert!(matches!(statement(text), StatementKind::Expr(_)), "{text}");
    }
    for text in ["assume a", "assume not a", "assume 0 < a", "usually (a, b) == c, 'so'"] {
        assert!(matches!(statement(text), StatementKind::Assume(_)), "{text}");
    }
    for word in ["move", "turn", "remove", "place", "push", "assume"] {
        let set = format!("{{{word} for {word} in xs}}");
        assert_same(&format!("def f() = {set}"), &format!("def f() = ({set})"));
    }
    for word in ["accept", "tests"] {
        let choice = |gap| format!("def f() = if a and{gap}{word} {{ 1 }} else {{ 2 }}");
        assert_same(&choice("\n"), &choice(" "));
    }
    assert_same(
        "run { match t { 'a': ensure ok, 'b', 'c': stop } }",
        "run { match t { 'a': ensure ok\n'b', 'c': stop } }",
    );
    assert_same(
        "def f() = if a and\nusually { 1 } else { 2 }",
        "def f() = if a and usually { 1 } else { 2 }",
    );
    assert_same(
        "def f() = if a and\nlegend { 1 } else { 2 }",
        "def f() = if a and legend { 1 } else { 2 }",
    );
    assert_same("def f() = 1 +\nmemo not in xs", "def f() = 1 + memo not in xs");
    assert_same("run { repeat f()\nalike = 1 }", "run { repeat f(); alike = 1 }");
    assert!(matches!(statement("move for by north"), StatementKind::MoveBy { .. }));
    assert!(matches!(statement("turn turn turn"), StatementKind::Turn { .. }));
    assert!(matches!(statement("for all in alls {}"), StatementKind::For { all: false, .. }));
    assert!(matches!(statement("for all (a, b) in c {}"), StatementKind::For { all: true, .. }));
}

#[test]
fn lines_continue_only_where_they_must() {
    assert_same("let a = 1 +\n 2 and\n f(x\n, y)", "let a = 1 + 2 and f(x, y)");
    assert_same("run\n{ if a\n{ f() }\nelse { g() } }", "run { if a { f() } else { g() } }");
    assert_same("run { a\n-b\n[c]\nprint\nd }", "run { a; -b; [c]; print; d }");
    assert_same("let a = after\nlet b = 1", "let a = after; let b = 1");
    assert_same("run { print(a, b); print() }", "run { print a, b; print }");
}

#[test]
fn braces_are_a_block_or_a_collection_by_what_they_hold() {
    assert_same("def f() = { let a = 1; a }", "def f() { let a = 1; a }");
    assert_same("def f() = {\n  a\n}", "def f() = a");
    for set in ["{a}", "{}", "{a, b}", "{a: b}", "{a} + b", "{a for a in b}"] {
        assert_same(&format!("def f() = {set}"), &format!("def f() = ({set})"));
    }
    assert_same("let a = match b { 1: { c }, _: {c, d} }", "let a = match b { 1: c; _: ({c, d}) }");
}

#[test]
fn text_is_decoded() {
    let StatementKind::Print(values) = statement(r##"print '{#}\'', "#\{{m["k"]}\n""##) else {
        panic!()
    };
    assert_eq!(values[0].kind, ExprKind::Text("{#}'".into()));
    let ExprKind::Interpolation(parts) = &values[1].kind else { panic!() };
    assert!(
        matches!(&parts[..], [TextPart::Text(a), TextPart::Value(_), TextPart::Text(b)] if a == "#{" && b == "\n")
    );
}

#[test]
fn doc_comments_go_to_what_follows_them() {
    let file = parse(
        "## File\n## too\n\n## Own\nlet a = 1 ## Not\n# Nor\nlet b = 2\n## Apart\n\nlet c = 3",
    )
    .file;
    assert_eq!(file.doc.as_deref(), Some("File\ntoo"));
    let docs: Vec<_> =
        file.declarations.iter().map(|declaration| declaration.doc.as_deref()).collect();
    assert_eq!(docs, [Some("Own"), None, None]);
    assert_eq!(parse("## Own\nlet a = 1").file.doc, None);
}

#[test]
fn a_broken_declaration_leaves_its_name_and_spares_the_others() {
    let parsed = parse("rule a() {\n  f(\n}\nrule b() {\n  x +* 1\n  y y\n}\nrule c() {}");
    assert_eq!(parsed.diagnostics.len(), 3);
    let kinds: Vec<_> =
        parsed.file.declarations.iter().map(|declaration| &declaration.kind).collect();
    assert!(matches!(
        kinds[..],
        [DeclarationKind::Error { name: Some(a), .. }, DeclarationKind::Error { .. }, DeclarationKind::Rule(_)]
            if a.text == "a"
    ));
}

#[test]
fn limits_hold_at_their_edges() {
    let nested = |depth: usize| format!("let a = {}1{}", "f(".repeat(depth), ")".repeat(depth));
    assert!(codes(&nested(MAX_NESTING)).is_empty());
    assert_eq!(codes(&nested(MAX_NESTING + 1)), ["nested-too-deep"]);
    let chain = |length: usize| format!("let a = 1{}", " + 1".repeat(length));
    assert!(codes(&chain(MAX_CHAIN_LENGTH)).is_empty());
    assert_eq!(codes(&chain(MAX_CHAIN_LENGTH + 1)), ["chain-too-long"]);
    assert_eq!(codes(&" ".repeat(MAX_SOURCE_BYTES + 1)), ["file-too-large"]);
    assert_eq!(codes(&"?\n".repeat(1000)).len(), MAX_SYNTAX_ERRORS);
}

#[test]
fn depth_without_brackets_is_refused_too() {
    for (before, link, after) in [
        ("run { ", "try ", "f() }"),
        ("run { ", "repeat ", "f() }"),
        ("run { ", "for a in b ", "{} }"),
        ("run { ", "if a {} else ", "{} }"),
        ("let a = ", "not ", "b"),
        ("let a = ", "-", "b"),
        ("let a = ", "b ** ", "b"),
        ("let a = b", ".c", ""),
        ("input { a: ", "rest of ", "int }"),
    ] {
        for length in [300, 20_000] {
            let found = codes(&format!("{before}{}{after}", link.repeat(length)));
            assert!(
                found == ["nested-too-deep"] || found == ["chain-too-long"],
                "{link}: {found:?}"
            );
        }
    }
}

/// Each way in which the grammar recurses without a bracket: what comes before, opens a level,
/// stands innermost, closes a level, and comes after.
const RECURSIONS: [[&str; 5]; 18] = [
    ["run { ", "try ", "f()", "", " }"],
    ["run { ", "together ", "f()", "", " }"],
    ["run { ", "repeat ", "f()", "", " }"],
    ["run { ", "repeat until stable ", "f()", "", " }"],
    ["run { ", "try print a, b else ", "f()", "", " }"],
    ["run { ", "try for a in b\nfor c in d {} else ", "f()", "", " }"],
    ["run { ", "try repeat f()\nalike a else ", "f()", "", " }"],
    ["let a = ", "if ", "b", " {}", ""],
    ["let a = ", "if let b = ", "c", " {}", ""],
    ["let a = (", "if\n", "b", " {}", ")"],
    ["run { ", "match\u{a0}", "b", " {}", " }"],
    ["let a = [", "match\n", "b", " {}", "]"],
    ["input { a: ", "packed ", "int", "", " }"],
    ["input { a: ", "distinct ", "int", "", " }"],
    ["input { a: ", "rest of ", "int", "", " }"],
    ["input { a: ", "grid of ", "int", "", " }"],
    ["input { a: ", "2 lines of ", "int", "", " }"],
    ["world { ", "if a {} else ", "{}", "", " }"],
];

#[test]
fn the_parser_counts_its_depth_rather_than_run_out_of_stack() {
    for [before, open, inner, close, after] in RECURSIONS {
        let text =
            |depth| [before, &open.repeat(depth), inner, &close.repeat(depth), after].concat();
        let parser_takes = |depth| {
            let text = text(depth);
            grammar::read(&normalize(&text, &tokenize(&text))).is_ok()
        };
        // The parser takes the first depth that the limit refuses, and only a few more.
        let refused = (MAX_NESTING - 4..).find(|&depth| !codes(&text(depth)).is_empty()).unwrap();
        assert!(parser_takes(refused) && !parser_takes(refused + 4), "{open}");
        for depth in [refused, refused + 4, 5000] {
            assert_eq!(codes(&text(depth)), ["nested-too-deep"], "{open}");
        }
    }
}

#[test]
fn nesting_words_that_stand_side_by_side_are_not_depth() {
    for (before, item, after) in [
        ("run {\n", "try f()\n", "}"),
        ("run { ", "try f(); ", "}"),
        ("let a = [", "if b { 1 } else { 2 }, ", "]"),
        ("input { ", "a: 2 values of int, ", "}"),
    ] {
        assert!(codes(&format!("{before}{}{after}", item.repeat(1000))).is_empty(), "{item}");
    }
    let ladder = "if a { 1 } else if b { 2 } else if c { 3 } else { 4 }";
    assert!(codes(&format!("let a = {}", [ladder; 200].join(" + "))).is_empty());
}

/// If any of these were read twice at each level, this test would never end.
#[test]
fn a_mistake_deep_inside_is_found_at_once() {
    for (open, close) in [
        ("[", "]"),
        ("f(a: ", ")"),
        ("when(if a { ", "})"),
        ("print -if a { ", "}"),
        ("try try f() else { ", "}"),
        ("try if a {} else { ", "}"),
        ("try if a {} else if b { ", "}"),
        ("try if a {} else if if b { ", "} {}"),
        ("repeat repeat f() until if a { ", "}"),
        ("repeat repeat f() within if a { ", "}"),
        ("match a { 1: { ", "}, b }"),
        ("match a { 1: b, if c { ", "}: d }"),
        ("match a { 1: print b, if c { ", "} }"),
        ("turn after { ", "}"),
        ("f(a, if b { ", "})"),
        ("a = {b: c, if d { ", "}: e}"),
        ("for a in b if c { ", "}"),
    ] {
        let text = format!("run {{ {}${} }}", open.repeat(40), close.repeat(40));
        assert!(!codes(&text).is_empty(), "{open}");
    }
}
