//! Types, facts and the index. What each mistake prints is in `tests/diagnostics/check`.

use std::sync::Arc;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use super::{Checked, check_for_editor};
use crate::diagnostic::Diagnostic;
use crate::lower::{Mode, lower};
use crate::program::{Item, Program, Setup};
use crate::syntax::{self, tokens};

const BOARD: &str = "
world 4 x 4
tiles Ground { Open = 0, Wall = 1, Key = 2..4 }
tiles Sky { Open, Cloud }
layer room: Ground
piece Cart { solid; fuel: int = 1 }
piece Rock { solid }
record Visit { at: cell; time: int = 0 }
search _flood() { from cell(0, 0); step a -> b }
search _walk() { from cell(0, 0); step a -> b; goal c when room[c] == Wall }
";

fn checked(source: &str) -> Checked {
    let parsed = syntax::parse(source);
    assert_eq!(parsed.diagnostics, [], "{source}");
    check_for_editor(&parsed.file)
}

fn accepted(source: &str) -> Program {
    let Checked { program, diagnostics, .. } = checked(source);
    assert_eq!(diagnostics, [], "{source}");
    program
}

/// The type of the `x` that some statements declare.
fn type_of_x(statements: &str) -> String {
    let program = accepted(&format!("{BOARD}run {{ let c = cell(1, 1); {statements} }}"));
    let x = program.locals.iter().find(|local| local.name == "x").unwrap();
    program.type_name(&x.ty)
}

fn bundled_sources() -> Vec<String> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/rules")).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

#[test]
fn the_bundled_puzzles_get_no_error_and_no_warning() {
    bundled_sources().iter().for_each(|source| drop(accepted(source)));
}

#[test]
fn expressions_have_the_types_that_a_reader_expects() {
    for (value, ty) in [
        ("room[neighbors(c)]", "[Ground]"),
        ("room[c].value", "int"),
        ("[room[c], Open]", "[Ground]"),
        ("Sky.Open", "Sky"),
        ("Cart[c].at.row", "int?"),
        ("Cart[c].fuel + 1", "int"),
        ("[p.at for p in Cart]", "[cell?]"),
        ("set(p.at for p in Cart)", "{cell}"),
        ("max((p.fuel, p.at) for p in Cart)", "(int, cell)?"),
        ("min(1, Cart[c].fuel, 3)", "int"),
        ("[Cart[c], Rock[c]]", "[piece?]"),
        ("_walk().path ?? []", "[cell]"),
        ("_flood().distance(c) ?? _walk().length", "int?"),
        ("if c in _flood() { none } else { c }", "cell?"),
        ("[[], [1]]", "[[int]]"),
        ("[world, [c]]", "[[cell]]"),
        ("3 * north", "dir"),
        ("{ d: c + d for d in sides }[north]", "cell?"),
        ("tally(\"abc\")", "{text: int}"),
        ("transposed([\"ab\", \"cd\"])", "[[text]]"),
        ("'a'..'e'", "[text]"),
        ("(1, c)[1]", "cell"),
        ("Visit(time: 2, at: c)", "Visit"),
        ("match room[c] { Open: 0, Wall: none, Key: 2 }", "int?"),
        ("count(Cart) after { place Cart at c }", "int?"),
        ("push Cart[c] by east", "[piece]"),
        ("repeat until stable { room[c] = Wall } within 3", "int?"),
    ] {
        assert_eq!(type_of_x(&format!("let x = {value}")), ty, "{value}");
    }
}

#[test]
fn an_empty_variable_takes_its_type_from_what_is_assigned() {
    for (statements, ty) in [
        ("var x = []; x += [Cart[c].at]", "[cell]"),
        ("var x = []; x = x + [1]", "[int]"),
        ("var x = {}; if c not in x { x += {c} }", "{cell}"),
        ("var x = {}; x[c] += 1", "{cell: int}"),
        ("var x = {}; x[1] += [c]", "{int: [cell]}"),
        ("var x = [[]] * 3; x[0] += [c]", "[[cell]]"),
        ("var x = none; x = min(x ?? forever, 3)", "int?"),
        ("var x = none; var y = []; y += [c]; x = first(y)", "cell?"),
    ] {
        assert_eq!(type_of_x(statements), ty, "{statements}");
    }
}

#[test]
fn set_up_follows_its_dependencies_and_an_assume_guards_a_let() {
    let program = accepted(
        "let start = find(Door)
        let half = N / 2
        assume count(find_all(Door)) == 1
        world N x N
        input { N: int; room: grid }
        tiles Ground { Open = 0, Door = 1 }
        layer room: Ground
        run { print start, half }",
    );
    let steps = program.setup.iter().map(|step| match step {
        Setup::Read(Item::Value(item)) => &item.name,
        Setup::Init(id, _) => &program[*id].name,
        Setup::World => "world",
        Setup::Assume(_) => "assume",
        _ => "|",
    });
    assert_eq!(steps.collect::<Vec<_>>().join(" "), "N | world half room | assume start");
}

#[test]
fn functions_know_their_callers_their_recursion_and_their_effects() {
    let program = accepted(
        "var n = 0
        rule ping() { when n < 9; pong() }
        rule pong() { n += 1; try ping() }
        rule start() { ping() }
        run { start(); try start() }",
    );
    let facts = program.functions.iter().map(|function| {
        (
            function.callers,
            function.recursive,
            function.effects.may_fail,
            function.effects.writes.len(),
        )
    });
    assert_eq!(
        facts.collect::<Vec<_>>(),
        [(2, true, true, 1), (1, true, false, 1), (2, false, true, 1)]
    );
}

#[test]
fn a_long_chain_of_declarations_is_checked_or_refused_without_a_deep_stack() {
    let lets: Vec<_> = (1..5_000).map(|n| format!("let a{n} = a{} + 1\n", n - 1)).collect();
    accepted(&format!("let a0 = 0\n{}run {{ print a4999 }}", lets.concat()));
    let backward: String = lets.into_iter().rev().collect();
    let refused = checked(&format!("{backward}let a0 = 0\nrun {{ print a4999 }}"));
    assert_eq!(refused.diagnostics[0].code(), "limit");
}

#[test]
fn the_index_knows_names_scopes_and_members() {
    let source = "world 2 x 2\npiece Cart { fuel: int }\n## Twice as much.\ndef twice(n: int) = n * 2\n\
        run { print [twice(cart.fuel) for cart in Cart]; let late = 1 }";
    let (index, at) = (checked(source).index, |text| source.rfind(text).unwrap() as u32);
    let (_, twice) = index.symbol_at(at("twice")).unwrap();
    assert_eq!(twice.detail, "def twice(n: int): int");
    assert_eq!(twice.doc.as_deref(), Some("Twice as much."));
    assert_eq!(twice.definition.unwrap().start, at("twice(n"));
    let visible: Vec<_> = index.in_scope(at("cart.")).into_iter().map(|it| &*it.name).collect();
    assert_eq!(visible[..3], ["cart", "Cart", "twice"]);
    assert!(visible.contains(&"neighbors") && !visible.contains(&"late"));
    let members: Vec<_> = index.members_at(at(".fuel")).iter().map(|it| &*it.name).collect();
    assert_eq!(members, ["fuel", "at", "facing", "cells", "number", "placed"]);
}

#[test]
fn a_puzzle_with_words_swapped_is_refused_with_its_spans_in_it_or_can_be_lowered() {
    let mut random = Pcg32::seed_from_u64(1);
    let rounds = std::env::var("MUTANTS").map_or(8, |count| count.parse().unwrap());
    for source in bundled_sources() {
        let mut words = tokens::tokenize(&source);
        words.retain(|token| token.kind == tokens::TokenKind::Word);
        for _ in 0..rounds {
            let [old, new] = [(); 2].map(|()| words[random.next_u32() as usize % words.len()]);
            let choices = [new.text(&source), "none", "[]", "{}", "(1, 2)", "'a'", "world"];
            let mut mutant = source.clone();
            let choice = choices.get(random.next_u32() as usize % 16).unwrap_or(&choices[0]);
            mutant.replace_range(old.span.range(), choice);
            let parsed = syntax::parse(&mutant);
            let Checked { program, diagnostics, .. } = check_for_editor(&parsed.file);
            for found in &diagnostics {
                let mut labels = found.details().labels.iter();
                assert!(labels.all(|label| mutant.get(label.span.range()).is_some()), "{mutant}");
            }
            if parsed.diagnostics.is_empty() && !diagnostics.iter().any(Diagnostic::is_error) {
                let program = Arc::new(program);
                let lowers = |mode| {
                    std::panic::catch_unwind(|| {
                        crate::ir::optimize(&mut lower(&program, mode).module.functions)
                    })
                    .is_ok()
                };
                assert!(lowers(Mode::Run) && lowers(Mode::Generate), "{mutant}");
            }
        }
    }
}
