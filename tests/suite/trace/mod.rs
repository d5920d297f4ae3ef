//! `trace` and `replay`. The player itself is tested in a browser, by `tests/player/run`.
//!
//! `BLESS=1` writes the expected texts in `tests/traces/`.

mod explanations;
mod rebuild;

use std::{env, fs};

use serde_json::{Value, json};

use crate::support::{ENGINES, Ran, Scratch, assert_has, files_under, project, rulesim, stored_in};

const FOREST: [&str; 2] = ["forest", "tests/traces/forest.in"];

fn run(command: &str, args: &[&str], flags: &[&str]) -> Ran {
    Ran::of(rulesim().arg(command).args(args).args(flags))
}

fn parse(json_lines: &str) -> Vec<Value> {
    json_lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn events(scratch: &Scratch, args: &[&str]) -> Vec<Value> {
    parse(&scratch.run(&[&["trace", "--format", "json"], args].concat()).success())
}

fn forest(flags: &[&str]) -> Vec<Value> {
    parse(&run("trace", &FOREST, &[&["--format", "json"], flags].concat()).success())
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn steps(events: &[Value]) -> Vec<&Value> {
    events.iter().filter(|event| event["event"] == "step").collect()
}

/// The first line of each `.txt` file is the command that prints the rest, on either engine.
#[test]
fn traces_read_as_expected() {
    for path in files_under(&project("tests/traces"), "txt") {
        let expected = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let command = expected.lines().next().unwrap();
        let args: Vec<_> = command.strip_prefix("$ rulesim trace ").unwrap().split(' ').collect();
        for engine in ENGINES {
            let Ran { stdout, stderr, .. } = run("trace", &args, &["--engine", engine]);
            let actual = format!("{command}\n{stdout}{stderr}");
            if env::var_os("BLESS").is_some() {
                fs::write(&path, actual).unwrap();
            } else {
                assert!(actual == expected, "{} on {engine} is now:\n{actual}", path.display());
            }
        }
    }
}

/// The steps, without their notes.
fn outline(events: &[Value]) -> Vec<Value> {
    let parts = ["step", "name", "arguments", "alternative", "loops", "changes"];
    steps(events).iter().map(|step| json!(parts.map(|part| &step[part]))).collect()
}

#[test]
fn a_step_is_the_same_when_it_is_asked_for_alone() {
    for (name, depth) in
        [("undo", "1"), ("undo", "2"), ("undo", "3"), ("worldless", "1"), ("seams", "2")]
    {
        let files = ["rules", "in"].map(|ending| format!("tests/traces/{name}.{ending}"));
        let args = [&files[0], &files[1], "--format", "json", "--depth", depth];
        let trace = |flags: &[&str]| outline(&parse(&run("trace", &args, flags).success()));
        for (number, step) in (1..).zip(trace(&[])) {
            assert_eq!(
                trace(&["--why", "--steps", &format!("{number}")]),
                [step],
                "{name} at depth {depth}"
            );
        }
    }
}

#[test]
fn the_notes_of_a_deep_recursion_are_only_counted() {
    let rules = "var n = 0\nrule dive() { n += 1; if n < 5000 { dive() } }\nrun { dive() }";
    let shown =
        Scratch::new().write("dive.rules", rules).run(&["trace", "dive.rules", "--why"]).success();
    let noted = shown.matches("✓ dive()").count();
    assert!(noted < 100);
    assert_has(&shown, &format!("… and {} more", 4999 - noted));
}

#[test]
fn steps_keep_their_numbers_with_reasons_and_in_a_range() {
    let whole = outline(&forest(&[]));
    assert_eq!(outline(&forest(&["--why"])), whole);
    let range = forest(&["--why", "--steps", "9..14"]);
    assert_eq!(outline(&range), whole[8..14]);
    assert_eq!(*range.last().unwrap(), json!({ "event": "end", "steps": 14, "finished": false }));
}

#[test]
fn a_round_is_a_pass_of_the_outermost_loop() {
    let rules = "
        var n = 0
        rule bump() { n += 1 }
        rule twice() { for i in 1..2 { bump() } }
        run { bump(); for x in [7, 5] { twice() }; repeat { bump() } until n == 7 }";
    let scratch = Scratch::new();
    scratch.write("rounds.rules", rules);
    let rounds = |flags: &[&str]| -> Value {
        let events = events(&scratch, &[&["rounds.rules"], flags].concat());
        steps(&events).iter().map(|step| step["round"].clone()).collect()
    };
    assert_eq!(rounds(&[]), json!([null, 1, 2, 1, 2]));
    assert_eq!(rounds(&["--depth", "3"]), json!([null, 1, 1, 2, 2, 1, 2]));
    assert_eq!(rounds(&["--after", "bump"]), json!([null, 1, 1, 2, 2, 1, 2]));
}

#[test]
fn a_round_of_a_loop_with_several_sources_is_an_item_of_the_first() {
    let rules = "
        var n = 0
        run { for turn in [4, 5, 6] if turn != 5 for i in 1..2 { for j in 1..2 for k in 1..2 { n += 1 } } }";
    let scratch = Scratch::new();
    scratch.write("rounds.rules", rules);
    let events = events(&scratch, &["rounds.rules"]);
    let rounds: Value = steps(&events).iter().map(|step| step["round"].clone()).collect();
    assert_eq!(rounds, json!([1, 1, 3, 3]));
}

#[test]
fn a_range_stops_an_endless_run() {
    let scratch = Scratch::new();
    scratch
        .write("endless.rules", "var n = 0\nrun { repeat { n += 1 } until n < 0 }")
        .write("in", "");
    let events = events(&scratch, &["endless.rules", "in", "--steps", "1000"]);
    let [step] = steps(&events)[..] else { panic!("{events:?}") };
    assert_eq!(step["changes"], json!({ "variables": [{ "name": "n", "value": "1000" }] }));
}

#[test]
fn a_long_trace_is_cut_and_says_where_to_go_on() {
    let cut = run("trace", &FOREST, &["--format", "json", "--max-size", "8K"]);
    let events = parse(&cut.stdout);
    let next = steps(&events).len() + 1;
    let [notice, end] = &events[events.len() - 2..] else { unreachable!() };
    assert_eq!(
        (cut.code, &notice["event"], &end["finished"]),
        (Some(0), &json!("cut"), &json!(false))
    );
    assert!(next > 2 && cut.stdout.len() < 9 << 10);
    assert_has(&text(&notice["message"]), &format!("--steps {next}.."));
    assert_has(&cut.stderr, &text(&notice["message"]));
}

#[test]
fn a_world_too_large_to_show_is_refused_in_words() {
    let scratch = Scratch::new();
    let ran = scratch
        .write("big.rules", "world 3000 x 3000\nrun { print 1 }")
        .run(&["trace", "big.rules"]);
    assert_has(&ran.stderr, "the world has 9000000 cells");
}

#[test]
fn conditions_within_conditions_do_not_multiply() {
    let nest = |inner: String, _| format!("when (n after {{ {inner} }}) == 1");
    let condition = (0..25).fold("n += 1".into(), nest);
    let scratch = Scratch::new();
    scratch.write(
        "deep.rules",
        format!("var n = 0\nrun {{ try {{ {condition} }} else {{ print 0 }} }}"),
    );
    assert_has(&scratch.run(&["trace", "deep.rules", "--why"]).success(), "prints: 0");
}

#[test]
fn a_change_far_along_a_list_is_seen() {
    let scratch = Scratch::new();
    scratch.write("list.rules", "var counts = [0] * 100\nrun { counts[99] = 7 }");
    assert_has(&scratch.run(&["trace", "list.rules"]).success(), "0, 7] (was [0, 0");
}

#[test]
fn one_layer_comes_in_the_codes_of_the_input() {
    let rules = "
        input { N: 1..9; arrows: packed grid of codes { '>': east, '<': west } }
        world 1 x N
        layer arrows: dir = east
        rule flip_one(c: cell) { arrows[c] = -arrows[c] }
        rule flip_all() { for c in world { flip_one(c) } }
        run { flip_all() }";
    let scratch = Scratch::new();
    let after = |rule| {
        let args = ["trace", "flip.rules", "--after", rule, "--layer", "arrows"];
        scratch.write("flip.rules", rules).run_on(&args, "3\n>><\n").success()
    };
    assert_eq!(after("flip_all"), "<<>\n\n");
    assert_eq!(after("flip_one"), "<><\n\n<<<\n\n<<>\n\n");
}

#[test]
fn an_unknown_rule_or_layer_is_bad_usage() {
    for (flags, message) in [
        (["--after", "drop"], "there is no rule named `drop`; the file has `descend`, `spirit`"),
        (["--layer", "trees"], "there is no layer named `trees`; the file has none"),
    ] {
        let ran = run("trace", &FOREST, &flags);
        assert_eq!((ran.code, ran.stdout.as_str()), (Some(2), ""));
        assert_has(&ran.stderr, message);
    }
}

#[test]
fn each_case_of_multi_starts_afresh() {
    let scratch = Scratch::new();
    scratch.write("echo.rules", "input { N: 1..9 }\nrun { print N }").write("in", "2\n7\n8\n");
    let events = events(&scratch, &["echo.rules", "in", "--multi"]);
    let cases: Vec<_> = events.iter().filter_map(|event| event["case"].as_i64()).collect();
    let printed: Vec<_> =
        steps(&events).iter().map(|step| text(&step["changes"]["printed"])).collect();
    assert_eq!((cases, printed), (vec![1, 2], vec!["7\n".into(), "8\n".into()]));
}

#[test]
fn text_from_an_input_cannot_drive_the_terminal() {
    let scratch = Scratch::new();
    scratch.write("echo.rules", "input { line: text }\nrun { print line }");
    let shown = scratch.run_on(&["trace", "echo.rules"], "a\x1b[2Jb\n").success();
    assert!(shown.contains("[2Jb") && !shown.contains('\x1b'), "{shown}");
}

/// Runs `replay`, and gives the page if one was written.
fn replay(args: &[&str]) -> (Ran, Option<String>) {
    let scratch = Scratch::new();
    let page = scratch.path("page.html");
    (run("replay", args, &["-o", page.to_str().unwrap()]), fs::read_to_string(page).ok())
}

fn stored_events(page: &str) -> String {
    stored_in(page, "trace")
}

#[test]
fn every_bundled_puzzle_tells_and_replays_its_events() {
    for rules in files_under(&project("rules"), "rules") {
        let name = rules.file_stem().unwrap().to_str().unwrap();
        let input = &files_under(&project("tests/golden").join(name), "in")[0];
        let args = [name, input.to_str().unwrap()];
        assert_has(&run("trace", &args, &["--why"]).success(), "prints: ");
        let json_lines = run("trace", &args, &["--why", "--format", "json"]).success();
        assert!(stored_events(&replay(&args).1.unwrap()) == json_lines, "{name}");
    }
}

#[test]
fn a_page_holds_nothing_of_the_user_s_as_markup() {
    let (_, page) = replay(&["tests/traces/hostile.rules", "tests/traces/hostile.in"]);
    let page = page.unwrap();
    assert!(!page.contains("onerror"));
    assert_has(&stored_events(&page), "onerror");
}

#[test]
fn a_run_that_ends_in_an_error_still_has_its_page() {
    let (ran, page) = replay(&["tests/traces/error.rules", "tests/traces/error.in"]);
    let events = parse(&stored_events(&page.unwrap()));
    assert_eq!((steps(&events).len(), &events[events.len() - 2]["event"]), (2, &json!("error")));
    assert_has(&ran.failure(), "error[");
}

#[test]
fn an_input_that_cannot_be_read_has_no_trace_and_no_page() {
    let args = ["forest", "tests/traces/error.in"];
    let (ran, page) = replay(&args);
    assert_eq!((ran.failure(), page), (run("trace", &args, &[]).failure(), None));
}

#[test]
fn replay_replaces_only_a_page() {
    let scratch = Scratch::new();
    scratch.write("in.txt", "5 5 1\n3 0\n").write("old.html", "old");
    assert_eq!(scratch.run(&["replay", "forest", "in.txt", "-o", "in.txt"]).code, Some(2));
    assert_eq!(scratch.read("in.txt"), "5 5 1\n3 0\n");
    scratch.run(&["replay", "forest", "in.txt", "-o", "old.html"]).success();
    assert_has(&scratch.read("old.html"), "<!doctype html>");
}
