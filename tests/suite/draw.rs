//! `draw`: which board and which route a figure shows, and what it refuses.
//! `tests/player/figures.test.js` holds its colours and labels to the player's.

use std::{env, fs};

use crate::support::{Ran, Scratch, assert_has, project, rulesim};

const ROUTE: &str = "#c4187a";

const COUNTER: &str = "
cases T: 1..9
input { start: int }
world 1 x 2
layer count: int = 0
rule raise() { count[cell(0, 0)] += 10 }
rule raise_twice() { raise(); raise() }
run { count[cell(0, 0)] = start; raise_twice(); raise_twice() }
";

const MAZE: &str = "
input { maze: packed grid }
world as read
tiles Spot { Open = '.', Wall = '#', Start = 'S', Exit = 'E' }
layer maze: Spot
search out() { from find(Start); step a -> b when maze[b] != Wall; goal c when maze[c] == Exit }
search back() { from find(Exit); step a -> b; goal c when maze[c] == Start }
";

fn attempt(rules: &str, input: &str, flags: &[&str]) -> (Ran, Option<String>) {
    let scratch = Scratch::new();
    scratch.write("a.rules", rules);
    let ran = scratch.run_on(&[&["draw", "a.rules", "-o", "a.svg"], flags].concat(), input);
    (ran, fs::read_to_string(scratch.path("a.svg")).ok())
}

#[track_caller]
fn figure(rules: &str, input: &str, flags: &[&str]) -> String {
    let (ran, svg) = attempt(rules, input, flags);
    ran.success();
    svg.unwrap()
}

#[track_caller]
fn refusal(rules: &str, input: &str, flags: &[&str]) -> String {
    let (ran, svg) = attempt(rules, input, flags);
    assert!(matches!(ran.code, Some(1 | 2)) && svg.is_none(), "{ran:?}");
    ran.stderr
}

fn group<'a>(svg: &'a str, id: &str) -> impl Iterator<Item = &'a str> {
    let opening = format!(r#"<g id="{id}""#);
    let lines = svg.lines().skip_while(move |line| !line.starts_with(&opening));
    lines.take_while(|line| *line != "</g>")
}

fn text_of(element: &str) -> Option<&str> {
    Some(element.strip_suffix("</text>")?.split_once('>')?.1)
}

/// What is written on the board, without the numbers of its rows and columns.
fn labels(svg: &str) -> Vec<&str> {
    group(svg, "board").filter(|line| !line.contains("#6b707d")).filter_map(text_of).collect()
}

fn legend(svg: &str) -> Vec<&str> {
    group(svg, "legend").filter_map(text_of).collect()
}

#[test]
fn steps_are_numbered_as_in_a_trace() {
    let scratch = Scratch::new();
    scratch.write("a.rules", COUNTER).write("a.in", "2\n1\n500\n");
    for (choice, steps) in [(&[][..], 6), (&["--depth", "2"], 10), (&["--after", "raise"], 8)] {
        let trace = [&["trace", "a.rules", "a.in", "--layer", "count"], choice].concat();
        let trace = scratch.run(&trace).success();
        let counts: Vec<_> = trace.lines().filter_map(|it| it.split_whitespace().next()).collect();
        assert_eq!(counts.len(), steps);
        let numbered = (1..).map(|step: u32| step.to_string()).zip(counts);
        for (step, count) in numbered.chain([("last".into(), "540")]) {
            let svg = figure(COUNTER, "2\n1\n500\n", &[&["--step", &step], choice].concat());
            assert_eq!(labels(&svg), [count], "step {step} with {choice:?}");
        }
    }
}

#[test]
fn the_start_is_the_input_and_the_bytes_never_vary() {
    let rules = format!("{MAZE}run {{ maze[world] = Wall }}");
    let svg = figure(&rules, "S.\n.E\n", &[]);
    assert_eq!(labels(&svg), ["S", "E"]);
    assert_eq!(legend(&svg), ["maze", "Open", "S", "Start", "E", "Exit"]);
    assert_eq!(svg, figure(&rules, "S.\n.E\n", &["--step", "0"]));
    assert_eq!(legend(&figure(&rules, "S.\n.E\n", &["--step", "1"])), ["maze", "Wall"]);
}

#[test]
fn a_number_keeps_its_shade_from_step_to_step() {
    let rules = "input { heat: grid of 0..9 }\nworld 1 x 3\nlayer heat: int
        run { heat[cell(0, 2)] = 100 }";
    let fills = |step| -> Vec<String> {
        let svg = figure(rules, "1 9 0", &["--step", step]);
        group(&svg, "board")
            .filter(|it| it.starts_with("<path fill=\"#"))
            .map(String::from)
            .collect()
    };
    let (before, after) = (fills("0"), fills("1"));
    assert_eq!((before.len(), after.len()), (2, 3));
    assert!(before.iter().all(|fill| after.contains(fill)), "{before:?} {after:?}");
}

#[test]
fn a_route_is_chosen_by_name_or_by_step() {
    let rules = format!("{MAZE}run {{ print out().length ?? -1; print back().length; print 0 }}");
    let stops = |flags: &[&str]| labels(&figure(&rules, "S#E\n...\n", flags))[2..].join(" ");
    assert_eq!(stops(&["--route"]), "0 4 1 2 3");
    assert_eq!(stops(&["--route", "back"]), "2 1 0");
    assert_eq!(stops(&["--route", "--step", "last"]), "2 1 0");
    assert_eq!(stops(&["--route", "out", "--step", "3"]), "0 4 1 2 3");
    assert!(!figure(&rules, "S#E\n...\n", &["--step", "1"]).contains(ROUTE));
    assert_has(
        &refusal(&rules, "S#E\n", &["--route", "out"]),
        "`out()` reaches 1 cell, and no goal",
    );
    assert_has(&refusal(&rules, "S#E\n", &["--route", "in"]), "the file has `out`, `back`");
    assert_has(&refusal(COUNTER, "1 1", &["--route"]), "there is no route to draw");
}

#[test]
fn a_route_may_come_from_the_set_up_or_a_what_if() {
    let set_up = format!("{MAZE}let way = out()\nrun {{ print way.length }}");
    assert_eq!(labels(&figure(&set_up, "S.E\n", &["--route"])), ["S", "E", "0", "1", "2"]);
    let what_if = format!(
        "{MAZE}rule dig(c: cell) {{ maze[c] = Open }}
        run {{ print (out().length ?? -1) after dig(cell(0, 1)) }}"
    );
    let svg = figure(&what_if, "S#E\n", &["--route"]);
    assert!(svg.contains(ROUTE) && !legend(&svg).contains(&"Wall"), "{svg}");
}

#[test]
fn a_slide_is_straight_and_a_leap_is_dotted() {
    let rules = format!(
        "{MAZE}search hop() {{ from find(Start); step a -> b in [find(Exit)]; goal c when maze[c] == Exit }}
        run {{ print hop().length }}"
    );
    let is_dotted = |input| figure(&rules, input, &["--route"]).contains("stroke-dasharray");
    assert!(!is_dotted("S..E\n") && !is_dotted("S..\n...\n..E\n"));
    assert!(is_dotted("S.#E\n") && is_dotted("S..\n..E\n"));
}

#[test]
fn what_a_user_wrote_stays_text() {
    let rules = "input { note: word }\nworld 1 x 1\nlayer sign: text = \"\"\npiece Flag {}
        legend { Flag: red \"]]>&\" }
        run { sign[cell(0, 0)] = note; place Flag at cell(0, 0) }";
    let svg = figure(rules, "<a>\u{1}\u{ffff}\n", &["--step", "last"]);
    assert!(labels(&svg).contains(&"]]&gt;&amp;"), "{svg}");
    assert_has(&svg, "&lt;a&gt;");
    assert!(!svg.contains(|it: char| it.is_control() && it != '\n' || it == '\u{ffff}'));
}

#[test]
fn an_error_spoils_only_the_steps_after_it() {
    let rules = "input { n: int }\nworld 1 x 1\nlayer count: int = 0
        run { count[cell(0, 0)] = 7; count[cell(0, 0)] = 1 / n }";
    assert_eq!(labels(&figure(rules, "0", &["--step", "1"])), ["7"]);
    for step in ["2", "last"] {
        assert_has(&refusal(rules, "0", &["--step", step]), "`--step 1` draws the board before");
    }
    assert_has(&refusal(rules, "1", &["--step", "3"]), "there is no step 3: the last is 2");
    assert!(!refusal(rules, "x", &[]).contains("--step"));
    assert_has(&refusal("run { print 1 }", "", &[]), "the file has no world");
}

#[test]
fn a_large_board_is_small_or_refused() {
    let rules = "input { n: int }\nworld n x n\nlayer lit: bool = false\nrun { lit[world] = true }";
    assert!(figure(rules, "500", &[]).len() < 100_000);
    assert_has(&refusal(rules, "500", &["--step", "1"]), "a figure shows at most 50000");
    for side in ["501", "2001"] {
        assert_has(&refusal(rules, side, &[]), "a figure shows at most 250000");
    }
}

#[test]
fn only_a_figure_is_replaced() {
    let scratch = Scratch::new();
    scratch.write("a.rules", COUNTER).write("a.in", "1 1").write("old.svg", "old");
    let draw = |flags: &[&str]| scratch.run(&[&["draw", "a.rules", "a.in", "-o"], flags].concat());
    assert_has(&draw(&["a.in"]).stderr, "`a.in` exists and is not a figure");
    assert_has(&draw(&["a.png"]).stderr, "rsvg-convert -f png -o a.png a.svg");
    draw(&["old.svg", "--step", "9"]).failure();
    assert_eq!([scratch.read("a.in"), scratch.read("old.svg")], ["1 1", "old"]);
    assert!(!scratch.path("a.png").exists());
    draw(&["old.svg"]).success();
    assert!(scratch.read("old.svg").starts_with("<?xml"));
}

#[test]
fn every_sort_of_world_is_drawn() {
    let scratch = Scratch::new();
    for name in ["carry", "endless", "hostile", "levels", "plan", "points", "seams", "space"] {
        let [rules, input] = ["rules", "in"].map(|ending| format!("tests/traces/{name}.{ending}"));
        let args = ["draw", &rules, &input, "--step", "last", "-o"];
        Ran::of(rulesim().args(args).arg(scratch.path("a.svg"))).success();
        let svg = scratch.read("a.svg");
        assert!(!svg.contains("NaN") && !svg.contains("inf") && svg.len() < 1 << 20, "{name}");
    }
}

#[test]
fn the_manuals_figure_is_current() {
    let page = fs::read_to_string(project("docs/figures.md")).unwrap();
    let scratch = Scratch::new();
    for file in ["rink.rules", "rink.in"] {
        let (_, rest) = page.split_once(&format!("file={file}\n")).unwrap();
        scratch.write(file, rest.split_once("```").unwrap().0);
    }
    scratch.run(&["draw", "rink.rules", "rink.in", "-o", "rink.svg", "--route"]).success();
    let (drawn, kept) = (scratch.read("rink.svg"), project("docs/rink.svg"));
    if env::var_os("BLESS").is_some() {
        fs::write(&kept, &drawn).unwrap();
    }
    assert!(fs::read_to_string(kept).unwrap() == drawn, "run this test with BLESS=1");
}
