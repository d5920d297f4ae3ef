//! What the default replay says of how an answer came about. `tests/traces/` has the wording.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use super::{events, items, parse, run, steps, text};
use crate::support::{Scratch, assert_has, files_under, project};

/// The events that a replay holds.
fn explained(rules: &str, flags: &[&str]) -> Vec<Value> {
    let scratch = Scratch::new();
    scratch.write("it.rules", rules);
    events(&scratch, &[&["it.rules", "--why"], flags].concat())
}

/// Every note of an event, a note or a move, however deep.
fn notes_in(holder: &Value) -> Vec<&Value> {
    let own = items(&holder["notes"]).flat_map(|note| [note].into_iter().chain(notes_in(note)));
    own.chain(items(&holder["moves"]).flat_map(notes_in)).collect()
}

fn notes_of_kind<'a>(events: &'a [Value], kind: &str) -> Vec<&'a Value> {
    events.iter().flat_map(notes_in).filter(|note| note["note"] == kind).collect()
}

/// What a file's replay must show, going by the words in its rules. Its generators come after `run`.
fn owed(source: &str) -> BTreeSet<String> {
    let rules = source.split("# --- Guarantees").next().unwrap();
    let is_rule = |line: &&str| !["#", "assume ", "usually "].iter().any(|it| line.starts_with(it));
    let lines = rules.lines().map(str::trim).filter(is_rule);
    let code = lines.collect::<Vec<_>>().join("\n");
    let mut owed = BTreeSet::from(["something of the state".to_string()]);
    for line in code.lines() {
        let query = ["search ", "regions ", "plan "].iter().find_map(|it| line.strip_prefix(it));
        owed.extend(query.map(|query| format!("the query {}", query.split('(').next().unwrap())));
    }
    let is_unquoted = |at: usize| code[..at].matches('"').count() % 2 == 0;
    if code.match_indices(" after ").any(|(at, _)| is_unquoted(at)) {
        owed.insert("the moves of a what-if".into());
    }
    let mut calls = code.match_indices("min(").chain(code.match_indices("max("));
    if calls.any(|(at, _)| parenthesized(&code[at + 3..]).contains(" by ")) {
        owed.insert("the key that decided a choice".into());
    }
    let mut searches = code.split("\nsearch ").skip(1).map(|it| it.split("\n}\n").next().unwrap());
    if searches.any(|it| it.contains("\ncarry ") && it.contains("\ngoal ") && !it.contains("ways"))
    {
        owed.insert("what a route carries".into());
    }
    owed
}

/// The start of some code, up to the parenthesis that closes its first.
fn parenthesized(code: &str) -> &str {
    let mut depth = 0;
    let end = code.find(|character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        depth == 0
    });
    &code[..end.unwrap()]
}

/// The same things, as far as some events show them.
fn shown(events: &[Value]) -> BTreeSet<String> {
    let mut shown = BTreeSet::new();
    let has =
        |holder: &Value, fields: &[&str]| fields.iter().any(|it| items(&holder[it]).count() > 0);
    let acts = |step: &Value| {
        has(&step["changes"], &["layers", "pieces", "removed", "fences", "variables"])
    };
    let mut show = |thing: &str, is_shown: bool| shown.extend(is_shown.then(|| thing.to_string()));
    show("something of the state", steps(events).into_iter().any(acts));
    for note in events.iter().flat_map(notes_in) {
        let (kind, has_moves) = (text(&note["note"]), items(&note["moves"]).any(acts));
        let is_drawn = has_moves || has(note, &["reached", "values", "chosen"]);
        let lists_items =
            kind == "memo" || kind == "aggregate" && text(&note["text"]).contains(':');
        show("something of the state", is_drawn || lists_items);
        show(&format!("the query {}", text(&note["name"])), is_drawn);
        show("the moves of a what-if", kind == "what_if" && has_moves);
        show(
            "the key that decided a choice",
            kind == "aggregate" && text(&note["tie_break"]).contains(" by `"),
        );
        show("what a route carries", has(&note["route"], &["carried"]));
    }
    shown
}

/// The smallest inputs are often too plain to need a rule, so larger ones are tried in turn.
#[test]
fn every_bundled_puzzle_shows_each_search_what_if_and_choice_of_its_rules() {
    let mut faults = Vec::new();
    for rules in files_under(&project("rules"), "rules") {
        let name = rules.file_stem().unwrap().to_str().unwrap();
        let mut missing = owed(&fs::read_to_string(&rules).unwrap());
        // This search only lists the moves that a plan may try, and a plan's search is never shown.
        missing.retain(|thing| (name, thing.as_str()) != ("aoc-2021-23", "the query walk"));
        let mut inputs = files_under(&project("tests/golden").join(name), "in");
        inputs.sort_by_key(|input| input.metadata().unwrap().len());
        for input in inputs {
            let (args, flags) = ([name, input.to_str().unwrap()], ["--why", "--format", "json"]);
            missing = &missing - &shown(&parse(&run("trace", &args, &flags).success()));
            if missing.is_empty() {
                break;
            }
        }
        faults.extend(missing.iter().map(|thing| format!("{name} never shows {thing}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn of_forty_thousand_what_ifs_only_the_winner_is_recorded() {
    let rules = "
        world 200 x 200
        layer mark: int = 0
        rule stamp(c: cell) { mark[c] = 500 - distance(c, cell(120, 77)) }
        run { print max(mark[c] after stamp(c) for c in world) }";
    let events = explained(rules, &[]);
    let [what_if] = notes_of_kind(&events, "what_if")[..] else { panic!("there is not just one") };
    let stamped = json!({ "layers": [{ "layer": "mark", "strips": [{ "at": [120, 77], "values": [500] }] }] });
    assert_eq!((&what_if["text"], &what_if["moves"][0]["changes"]), (&json!("is 500"), &stamped));
    assert_eq!(steps(&events)[0]["changes"], json!({ "printed": "500\n" }));
}

#[test]
fn a_long_what_if_ends_in_one_move_that_holds_the_rest() {
    let rules = "var n = 0\nrule tick() { n += 1 }\nrun { print n after { repeat tick() until n == 5000 } }";
    let events = explained(rules, &[]);
    let moves: Vec<_> = items(&notes_of_kind(&events, "what_if")[0]["moves"]).collect();
    let last = moves.last().unwrap();
    assert!((500..=1001).contains(&moves.len()), "{}", moves.len());
    assert_eq!(last["name"], "the rest of the what-if");
    assert_eq!(last["changes"], json!({ "variables": [{ "name": "n", "value": "5000" }] }));
}

#[test]
fn a_what_if_starts_from_what_its_step_has_changed_so_far() {
    let rules = "
        var a = 0
        var b = 0
        rule both() { a = 1; a += b after { b = a + 1 } }
        run { both() }";
    let events = explained(rules, &[]);
    let what_if = notes_of_kind(&events, "what_if")[0];
    let set = |name, value| json!({ "variables": [{ "name": name, "value": value }] });
    assert_eq!(what_if["before"], set("a", "1"));
    assert_eq!(what_if["moves"][0]["changes"], set("b", "2"));
    assert_eq!(steps(&events)[0]["changes"], set("a", "3"));
}

#[test]
fn the_runner_up_is_the_second_best_wherever_it_comes() {
    let orders = ["9, 1, 5", "1, 9, 5", "1, 5, 9", "5, 1, 9", "9, 5, 1", "5, 9, 1"];
    for order in orders {
        let rules = format!("run {{ print max(x for x in [{order}] by x, -x) }}");
        let events = explained(&rules, &[]);
        assert_eq!(notes_of_kind(&events, "aggregate")[0]["tie_break"], "9 beats 5 by `x` (9 > 5)");
    }
}

#[test]
fn explaining_a_choice_works_out_no_key_that_the_run_skips() {
    let events = explained("run { print min(x for x in [1, 2] by x, 6 / (2 - x)) }", &[]);
    assert_eq!(notes_of_kind(&events, "aggregate")[0]["tie_break"], "1 beats 2 by `x` (1 < 2)");
    assert_eq!(events.last().unwrap()["finished"], true);
}

#[test]
fn an_example_is_no_step() {
    let rules = "
        world 1 x 3
        search around(c: cell) { from c; step a -> b }
        let whole = around(cell(0, 0))
        run { if max(around(c).depth for c in world) > 0 { print whole.depth } }";
    let names = |flags: &[&str]| -> Vec<String> {
        steps(&explained(rules, flags)).iter().map(|step| text(&step["name"])).collect()
    };
    assert_eq!(names(&[]), ["around", "around", "around", "print whole.depth"]);
    assert_eq!(names(&["--after", "around"]), ["around"; 3]);
}

#[test]
fn a_sum_within_a_loop_is_not_explained_for_each_pass() {
    let rules = "
        world 3 x 3
        layer near: int = 0
        run { together for c in world { near[c] = count(n for n in neighbors(c) if n.row > 0) } }";
    assert_eq!(notes_of_kind(&explained(rules, &[]), "aggregate"), [&Value::Null; 0]);
}

#[test]
fn the_rounds_of_a_long_run_leave_room_for_its_steps_and_its_answer() {
    let rules = "
        var total = 0
        run {
          for i in 1..300 { total += max(x for x in 1..3 by x * i) }
          print min(x for x in [total, 7] by x)
        }";
    let events = explained(rules, &["--max-size", "100K"]);
    let choices = notes_of_kind(&events, "aggregate");
    assert_eq!(events.last().unwrap(), &json!({ "event": "end", "steps": 301, "finished": true }));
    assert!((10..300).contains(&choices.len()));
    assert_has(&text(&choices.last().unwrap()["text"]), "chooses 7");
}

#[test]
fn the_longest_way_says_what_it_carries() {
    let rules = "
        world 1 x 3
        search walk() { from cell(0, 0); carry n = 0; step a -> b { n += 2 }; longest way }
        run { print walk().length }";
    let events = explained(rules, &[]);
    let carried = items(&notes_of_kind(&events, "search")[0]["route"]["carried"]);
    let values: Vec<_> = carried.map(|it| text(&it["values"][0]["value"])).collect();
    assert_eq!(values, ["0", "2", "4"]);
}
