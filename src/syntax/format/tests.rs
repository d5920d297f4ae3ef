//! Tests of the formatter: its style by example, and its promises on seeded, disordered files.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::format;
use crate::syntax::outline::{comments, outline};
use crate::syntax::parse;
use crate::syntax::tests::puzzles;
use crate::syntax::tokens::{TokenKind, tokenize};

const CONSTRUCTS: &str = include_str!("../../../tests/format/constructs.rules");

fn samples() -> Vec<String> {
    [puzzles(), vec![CONSTRUCTS.replace("\r\n", "\n")]].concat()
}

fn pick<'a>(random: &mut Pcg32, choices: &[&'a str]) -> &'a str {
    choices[random.next_u32() as usize % choices.len()]
}

/// Puts `replace(gap, token)` for each token with the white space before it.
fn rewritten(text: &str, mut replace: impl FnMut(&str, &str, TokenKind) -> String) -> String {
    let mut end = 0;
    let pieces = tokenize(text).into_iter().map(|token| {
        let gap =
            &text[std::mem::replace(&mut end, token.span.end as usize)..token.span.start as usize];
        if token.quoted {
            [gap, token.text(text)].concat()
        } else {
            replace(gap, token.text(text), token.kind)
        }
    });
    pieces.collect()
}

#[test]
fn bundled_puzzles_and_every_construct_are_left_alone() {
    for text in samples() {
        assert_same_text(&format(&text).unwrap(), &text);
    }
}

#[track_caller]
fn assert_same_text(actual: &str, expected: &str) {
    let diff = similar::TextDiff::from_lines(expected, actual);
    assert!(actual == expected, "{}", diff.unified_diff());
}

#[test]
fn an_untidy_file_is_tidied() {
    let untidy = include_str!("../../../tests/format/untidy.rules");
    assert_same_text(&format(untidy).unwrap(), include_str!("../../../tests/format/tidy.rules"));
}

#[test]
fn line_endings_follow_the_first() {
    assert_eq!(format("run {\r\nprint 1\n}").unwrap(), "run {\r\n  print 1\r\n}\r\n");
    assert_eq!(format(" \n\n").unwrap(), "");
}

#[test]
fn a_file_with_a_mistake_is_refused() {
    assert_eq!(format("run { print 1 1 }").unwrap_err()[0].code(), "unexpected-token");
}

#[test]
fn a_picture_after_a_semicolon_is_not_spaced_as_code() {
    let text = "shape S {\n  ; | . # .\n  | # # #\n}\n";
    assert_eq!(format(text).unwrap(), text);
}

#[test]
fn indentation_and_spacing_are_restored() {
    let mut random = Pcg32::new(1, 1);
    for text in samples() {
        let mut previous = String::new();
        let disordered = rewritten(&text, |gap, token, kind| {
            let after_label = std::mem::replace(&mut previous, token.to_owned()) == ":";
            let keeps = after_label || gap.is_empty() && kind != TokenKind::Newline;
            [if keeps { gap } else { pick(&mut random, &[" ", "   ", "\t", "\u{a0}"]) }, token]
                .concat()
        });
        assert_same_text(&format(&disordered).unwrap(), &text);
    }
}

#[test]
fn meaning_and_comments_are_kept_and_a_second_pass_changes_nothing() {
    let mut random = Pcg32::new(2, 2);
    let mut formatted_count = 0;
    for text in samples() {
        for declaration in parse(&text).file.declarations {
            let original = &text[declaration.span.range()];
            let mut odds = vec![None; original.len()];
            odds.extend(["", " ", "\n", "\n\n\n", " # 주석\n", "\n## doc\n", ";"].map(Some));
            let mutated = rewritten(original, |gap, token, _| {
                [odds[random.next_u32() as usize % odds.len()].unwrap_or(gap), token].concat()
            });
            if !parse(&mutated).diagnostics.is_empty() {
                continue;
            }
            let formatted = format(&mutated).expect(&mutated);
            assert_eq!(outline(&formatted), outline(&mutated), "{mutated}");
            assert_eq!(comments(&formatted), comments(&mutated), "{mutated}");
            assert_same_text(&format(&formatted).unwrap(), &formatted);
            formatted_count += 1;
        }
    }
    assert!(formatted_count > 50, "only {formatted_count} mutations were valid");
}
