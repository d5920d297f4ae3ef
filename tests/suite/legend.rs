//! `trace --board`, and the looks that a trace gives tiles and pieces. The player draws them, in
//! `tests/player/looks.test.js`.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Ran, Scratch, assert_has, files_under, project, rulesim};

const RING: &str = "3 1 2\n1 2 0\n4 3 0\n0 0 0\n";

fn trace(rules: &str, input: &str, flags: &[&str]) -> String {
    let scratch = Scratch::new();
    scratch.write("it.rules", rules);
    scratch.run_on(&[&["trace", "it.rules"], flags].concat(), input).success()
}

fn bundled(name: &str, input: &str, flags: &[&str]) -> String {
    Ran::of(rulesim().args(["trace", name]).args(flags).write_stdin(input)).success()
}

fn start(json_lines: &str) -> Value {
    serde_json::from_str(json_lines.lines().nth(1).unwrap()).unwrap()
}

#[test]
fn a_team_is_written_as_head_body_and_tail_on_a_bare_track() {
    let boards = bundled("tail", RING, &["--board", "--after", "march"]);
    assert_eq!(boards, "2 3 0\n1 4 0\n0 0 0\n\n3 2 0\n4 1 0\n0 0 0\n\n");
    assert_has(&bundled("tail", RING, &["--steps", "2"]), "0 [2][3] 0\n  1 [1][4] 0\n");
}

#[test]
fn pieces_without_codes_have_initials_and_numbers() {
    let last = |name, input, step| bundled(name, input, &["--board", "--steps", step]);
    assert_eq!(
        last("forest", "5 5 1\n3 1\n", "6"),
        "0 0 0 0 0\n0 0 0 0 0\n0 0 1 0 0\n0 1 1 1 0\n0 0 1 0 0\n\n"
    );
    assert_eq!(last("rudolph", "3 1 1 1 1\n1 1\n1 3 3\n", "1"), "0 0 0\n0 D 0\n0 0 S1\n\n");
    assert_eq!(last("snake", "2\n2\n1 2\n2 1\n1\n9 D\n", "2"), "s1 S1\nA2 0\n\n");
}

#[test]
fn a_text_trace_tells_the_ends_of_a_chain_apart_and_draws_a_default_wall() {
    let rules = "world 2 x 3
tiles Ground { Wall = '#', Floor = '.' }
layer room: Ground
piece Worm { shape chain }
run { room[cell(1, 0)] = Floor; place Worm along [cell(0, 2), cell(0, 1), cell(0, 0)] }
";
    let text = trace(rules, "", &[]);
    assert_has(&text, "room: · is Floor, # is Wall\n");
    assert_has(&text, "0 [W1t] [W1][W1h]\n  1    ·    #    #\n");
}

/// Each of these programs prints its board, so each board that it prints is one of the trace's.
#[test]
fn a_trace_writes_the_boards_that_a_file_prints() {
    for name in [
        "answers/a-board-keeps-the-codes-of-its-pieces",
        "answers/a-board-keeps-the-codes-of-its-grid",
        "language/boards-endless",
    ] {
        let read = |end: &str| fs::read_to_string(project(&format!("tests/{name}.{end}")));
        let (rules, input) = (read("rules").unwrap(), read("in").unwrap_or_default());
        let boards = trace(&rules, &input, &["--board", "--depth", "2"]);
        let events = trace(&rules, &input, &["--format", "json", "--depth", "2"]);
        let events = events.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let steps: Vec<_> = events.filter(|event| event["event"] == "step").collect();
        let levels = if name.ends_with("grid") { 2 } else { 1 };
        let grids: Vec<_> = boards.split_terminator("\n\n").collect();
        assert_eq!(grids.len(), levels * steps.len(), "{name}");
        let printed = steps.iter().zip(grids.chunks(levels)).filter_map(|(step, board)| {
            Some((step["changes"]["printed"].as_str()?, board.join("\n\n") + "\n"))
        });
        assert!(
            printed.inspect(|(printed, board)| assert_eq!(printed, board, "{name}")).count() > 1
        );
    }
}

#[test]
fn every_bundled_grid_that_places_pieces_is_printed_as_it_was_read() {
    let mut count = 0;
    for path in files_under(&project("rules"), "rules") {
        let (rules, name) = (fs::read_to_string(&path).unwrap(), path.file_stem().unwrap());
        if !rules.contains(" placing {") {
            continue;
        }
        let inputs = files_under(&project("tests/golden").join(name), "in");
        let input = inputs.iter().map(|it| fs::read_to_string(it).unwrap()).min_by_key(String::len);
        let scratch = Scratch::new();
        scratch.write(
            "it.rules",
            rules.replacen("\nrun {", "\nrun { if part == 1 { print board() }; stop;", 1),
        );
        let (input, trimmed) = (input.unwrap(), |text: &str| -> String {
            text.lines().map(|line| line.trim_end().to_owned() + "\n").collect()
        });
        let board = scratch.run_on(&["run", "it.rules"], input.clone()).success();
        assert!(!board.trim().is_empty(), "{name:?}");
        assert_has(&trimmed(&input), &trimmed(&board));
        count += 1;
    }
    assert!(count >= 10);
}

#[test]
fn a_board_takes_any_layer_and_follows_what_is_undone() {
    let rules = "input { name: packed grid }
world 1 x 2
layer name: text
layer heat: int
piece Ant {}
rule warm(n: int) { heat[cell(0, n)] = 5 }
run { try { warm(0); ensure false }; place Ant at cell(0, 1); print 0 }
";
    let last = |flags: &[&str]| {
        trace(rules, "\"b\n", flags).rsplit_terminator("\n\n").next().unwrap().to_owned()
    };
    assert_eq!(last(&["--board"]), "\"A");
    assert_eq!(last(&["--layer", "name"]), "\"b");
    assert_eq!(last(&["--board", "--layer", "heat"]), "0 A1");
    assert_eq!(last(&["--layer", "heat"]), "0 0");
}

#[test]
fn a_file_without_a_world_has_no_board() {
    let ran = Ran::of(rulesim().args(["trace", "tests/traces/worldless.rules", "--board"]));
    assert_eq!(ran.code, Some(2));
    assert_has(&ran.stderr, "no board to print");
}

#[test]
fn tiles_look_as_their_names_and_their_part_in_the_rules_suggest() {
    let rules = "world 1 x 1
tiles Ground { Hedge = 0, Floor = 1, RedDoor = 2, Water = 3, Taken = '#', Gap = ' ', Key = 4..5, Coin }
layer room: Ground
layer food: int = 5
layer lit: bool
piece Ant { blocked c when room[c] == Hedge }
legend { Key(5): 'k'; Key, Taken: gray; lit: '*'; food == 0: black }
run {}
";
    let layers = &start(&trace(rules, "", &["--format", "json"]))["layers"];
    let tiles = json!([
        { "value": "Hedge", "role": "wall" },
        { "value": "Floor", "role": "ground" },
        { "value": "RedDoor", "color": "red" },
        { "value": "Water", "color": "blue" },
        { "value": "Taken", "color": "grey" },
        { "value": "Gap", "role": "void" },
        { "value": "Key(4)", "color": "grey" },
        { "value": "Key(5)", "color": "grey", "symbol": "k" },
    ]);
    assert_eq!(layers[0]["looks"], tiles);
    assert_eq!(layers[1]["looks"], json!([{ "value": 0, "color": "black" }, { "value": 5 }]));
    assert_eq!(layers[2]["looks"], json!([{ "symbol": "*" }]));
}

#[test]
fn pieces_look_as_their_names_and_codes_suggest_unless_the_legend_says_more() {
    let rules =
        "input { room: packed grid placing { 'R': Ball as red, 'Q': Ball as queen, 'o': Ball } }
world as read
tiles Ground { Open = '.' }
layer room: Ground
piece Ball { size: int = 1 }
legend { Ball with size = 2: pink \"{size}!\"; queen: purple }
run { red.size = 2; queen.size = 2 }
";
    let events = trace(rules, "oRQ\n", &["--format", "json"]);
    let looks = |event: &Value| -> Vec<Value> {
        let pieces = event["changes"]["pieces"].as_array().into_iter().flatten();
        pieces.map(|piece| json!([piece["color"], piece["symbol"]])).collect()
    };
    let all = events.lines().flat_map(|line| looks(&serde_json::from_str(line).unwrap()));
    assert_eq!(
        Value::from_iter(all),
        json!([["green", "o1"], ["red", "R"], ["purple", "Q"], ["pink", "2!"], ["purple", "2!"]])
    );
    let key = &start(&events)["kinds"][0]["looks"];
    let names: Vec<_> = key.as_array().unwrap().iter().map(|it| &it["name"]).collect();
    assert_eq!(names, ["red", "queen", "", "size = 2, n is its size"]);
}

#[test]
fn a_legend_has_a_limit_and_a_key_to_very_many_tiles_has_none() {
    let scratch = Scratch::new();
    let lines: String = (0..=1000).map(|number| format!("heat == {number}: red\n")).collect();
    scratch
        .write("it.rules", format!("world 1 x 1\nlayer heat: int\nlegend {{\n{lines}}}\nrun {{}}"));
    assert_has(&scratch.run(&["check", "it.rules"]).failure(), "at most 1000 things");

    let rules =
        "world 1 x 1\ntiles Many { Key = 1..60000 }\nlayer room: Many\nlegend { Key: red }\nrun {}";
    assert_has(&trace(rules, "", &[]), ", 60000 is Key(60000)\n");
}

#[test]
fn a_board_that_is_too_wide_is_an_error_in_a_run_and_a_window_in_a_trace() {
    let rules = |last: &str| {
        format!(
            "world 1 x 1, endless\npiece Ant {{}}\nrun {{ place Ant at cell(3_000_000, 5); {last} }}"
        )
    };
    let scratch = Scratch::new();
    scratch.write("it.rules", rules("place Ant at cell(0, 3_000_000); print board()"));
    assert_has(
        &scratch.run_on(&["run", "it.rules"], "").failure(),
        "spread over 3000001 x 3000001",
    );
    let boards = trace(&rules("place Ant at cell(3_000_000, 7)"), "", &["--board"]);
    assert!(boards.ends_with("1\n\n1 0 2\n\n"), "{boards}");
}
