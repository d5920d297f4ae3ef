//! Every form of input gives its values, however the text was saved or pasted.

use std::fs;

use crate::support::{Ran, Scratch, assert_has, files_under, project, rulesim};

/// Declarations, what `run` prints of them, an input as a judge writes it, and the answer.
pub const FORMS: &[[&str; 4]] = &[
    ["input { A: int, B: -5..5 }", "A, B", "-9000000000 -5\n", "-9000000000 -5"],
    [
        "input {\n name: word, mark: char\n title: text\n}",
        "\"{name}|{mark}|{title}\"",
        "ab c\nthe 한글 end\n",
        "ab|c|the 한글 end",
    ],
    [
        "input { dots: lines { \"p=\", x: int, \",\", y: int } }",
        "[it.x * it.y for it in dots]",
        "p=2,3\np=-4,5\n",
        "6 -20",
    ],
    [
        "input { turns: lines { way: packed codes { 'L': -1, 'R': 1 }, far: 1..99 } }",
        "sum(it.way * it.far for it in turns)",
        "L20\nR5\n",
        "-15",
    ],
    [
        "input { store: packed grid placing { '$': Crate, '*': Crate } }\nworld as read\n\
         tiles Ground { Floor = '-', Wall = '#', Target = '*' }\nlayer store: Ground\npiece Crate {}",
        "store[world], count(Crate)",
        "#$\n*-\n",
        "# - * - 2",
    ],
    [
        "input { heat: grid of 0..5 placing { 5: Lamp, 9: Lamp } }\nworld 1 x 3\n\
         layer heat: int = 1\npiece Lamp {}",
        "heat[world], count(Lamp)",
        "5 9 2\n",
        "5 1 2 2",
    ],
    [
        "input { heat: grid placing { 9: Lamp } }\nworld 1 x 2\nlayer heat: int\npiece Lamp {}",
        "heat[world], count(Lamp)",
        "9 2\n",
        "0 2 1",
    ],
    [
        "input { way: grid of codes { 'a': north, 'b': east } placing { 'b': Lamp } }\nworld 2 x 2\n\
         layer way: dir = south\npiece Lamp {}",
        "way[world], count(Lamp)",
        "a b\nb a\n",
        "north east east north 2",
    ],
    [
        "input { path: values of packed codes { 'n': 1, 'e': 2, 'ne': 3, 'nee': 4 } }",
        "path",
        "ennenneen\n",
        "2 1 3 1 4 1",
    ],
    [
        "input { marks: values of packed Mark }\ntiles Mark { Score = 0..12, Out = \"out\" }",
        "marks",
        "10out2\n",
        "1 0 out 2",
    ],
    [
        "input { first: 1..50, \"\", legs: values of { way: packed codes { 'L': -1, 'R': 1 }, \
         far: 1..50 } separated by \"\" }",
        "first, legs",
        "10R5L25\n",
        "10 1 5 -1 25",
    ],
    [
        "cases until \"0 0\"\ninput { L: 1..3, C: 1..3; lit: packed grid of 0..1 separated by blank lines; \
         blank line }\nworld L x 2 x C\nlayer lit: int",
        "sum(lit[world])",
        "2 1\n1\n0\n\n1\n1\n\n1 2\n00\n01\n\n0 0\n",
        "3 1",
    ],
    [
        "cases until end\ninput { lit: grid of 0..1 separated by blank lines; blank line; xs: lines of 1..9; \
         blank line }\nworld { a: 1 x 2; b: 1 x 1 }\nlayer lit: int",
        "lit[world], xs",
        "0 1\n\n1\n\n7\n8\n\n1 1\n\n0\n\n9\n",
        "0 1 1 7 8 1 1 0 9",
    ],
    ["cases 2\ninput { _: case..case; A: 1..99 }", "A", "1\n7\n2\n8\n", "7 8"],
    ["input { xs: values of 0..99 separated by \",\" }", "xs", "3,14,15\n", "3 14 15"],
    [
        "input {\n N: 0..4\n xs: N values of 1..9\n last: 1..9\n}",
        "count(xs), last",
        "0\n\n7\n",
        "0 7",
    ],
    ["input {\n N: 1..4\n xs: N values of packed 0..9\n}", "xs", "3\n907\n", "9 0 7"],
    [
        "input {\n N: 1..3\n rows: N lines { size: 1..4, xs: size values of 1..9 }\n}",
        "[sum(row.xs) for row in rows]",
        "2\n3 1 2 3\n1 9\n",
        "6 9",
    ],
    [
        "input {\n above: lines of 1..9\n below: lines of word\n}",
        "above, below",
        "1\n2\n\nx\ny\n",
        "1 2 x y",
    ],
    ["input { signs: rest of packed codes { '+': 1, '-': -1 } }", "signs", "++-\n-\n", "1 1 -1 -1"],
    [
        "input { way: codes compass from 1, at: cell }\nworld 3 x 4 from 1",
        "at + way",
        "4 2 3\n",
        "3 4",
    ],
    [
        "input {\n at: cell\n heat: grid of -9..99\n}\nworld 2 x 2 x 3\nlayer heat: int",
        "heat[at]",
        "1 0 2\n1 2 3\n4 5 6\n7 8 -9\n10 11 12\n",
        "-9",
    ],
    [
        "input { heat: grid of 0..9 }\nworld hex 2 x 3, odd rows east\nlayer heat: int",
        "heat[cell(0, 1) + south_east]",
        "1 2 3\n4 5 6\n",
        "5",
    ],
    [
        "input { letter: packed grid of char }\nworld as read\nlayer letter: text",
        "join(letter[world]), world.rows",
        "aé\n#글\nxy\n",
        "aé#글xy 3",
    ],
    [
        "input { slope: packed grid of codes { '>': east, 'v': south } }\nworld as read\n\
         layer slope: dir = east",
        "[c + slope[c] for c in world]",
        ">v\n",
        "0 1 1 1",
    ],
    [
        "input { heat: grid of 0..9 on lid, base }\nworld { base: 1 x 2; lid: 2 x 1 }\n\
         layer heat: int",
        "heat[world]",
        "1\n2\n3 4\n",
        "3 4 1 2",
    ],
    [
        "input { heat: grid of 1..8 scaled 2 x 2 placing { 9: Robot facing west as robot } }\n\
         world 2 x 4\nlayer heat: int = 0\npiece Robot {}",
        "heat[world], robot.at + robot.facing",
        "5 9\n",
        "5 5 0 0 5 5 0 0 0 1",
    ],
    [
        "input {\n K: 1..4\n Crate: K lines { number: 1..K, at: cell, mass: 1..9 }\n top: Crate\n}\n\
         world 3 x 3\npiece Crate { solid; mass: int }",
        "[it.mass for it in Crate], top.at",
        "3\n3 0 0 7\n1 1 1 8\n2 2 2 9\n3\n",
        "8 9 7 0 0",
    ],
];

/// A folder with `form.rules` in it.
pub fn with_form([declarations, printed, ..]: [&str; 4]) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("form.rules", format!("{declarations}\nrun {{ print {printed} }}\n"));
    scratch
}

#[test]
fn every_form_gives_its_values_and_is_valid() {
    for &form @ [declarations, _, input, answer] in FORMS {
        let scratch = with_form(form);
        for text in [input.to_owned(), input.trim_end().replace('\n', " \r\n")] {
            let output = scratch.run_on(&["run", "form.rules"], text).success();
            assert_eq!(
                output.split_whitespace().collect::<Vec<_>>().join(" "),
                answer,
                "{declarations}"
            );
        }
        assert_eq!(
            scratch.run_on(&["validate", "form.rules"], input).success(),
            "<stdin> is valid\n"
        );
    }
}

/// The ways in which people save or paste a text.
pub fn as_saved(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let indented: String = text.lines().map(|line| format!("    {line}\n")).collect();
    let texts = [
        ("CRLF", text.replace('\n', "\r\n")),
        ("CR", text.replace('\n', "\r")),
        ("a byte order mark", format!("\u{feff}{text}")),
        ("tabs", text.replace(' ', "\t")),
        ("no-break spaces", text.replace(' ', "\u{a0}")),
        ("ideographic spaces", text.replace(' ', "\u{3000}")),
        ("zero-width spaces", text.replace('\n', "\u{200b}\n")),
        ("indentation", indented),
        ("blank lines", format!("\n{}", text.replace('\n', "\n\n"))),
        ("one line", text.replace('\n', " ")),
        ("no final newline", text.trim_end().into()),
        ("a final Ctrl-Z", format!("{text}\u{1a}")),
    ];
    texts.into_iter().map(|(way, text)| (way, text.into())).chain([("UTF-16", utf16)]).collect()
}

/// The shortest golden input of a puzzle.
fn golden(puzzle: &str) -> String {
    let files = files_under(&project(&format!("tests/golden/{puzzle}")), "in");
    files.iter().map(|file| fs::read_to_string(file).unwrap()).min_by_key(String::len).unwrap()
}

#[test]
fn the_answer_does_not_depend_on_how_the_input_was_saved() {
    for puzzle in ["forest", "escape", "fire", "snake", "reindeer", "tomatoes"] {
        let run = |input: Vec<u8>| Ran::of(rulesim().args(["run", puzzle]).write_stdin(input));
        let input = golden(puzzle);
        let plain = run(input.clone().into());
        assert_eq!((plain.code, plain.stderr.as_str()), (Some(0), ""));
        for (way, saved) in as_saved(&input) {
            assert_eq!(run(saved), plain, "{puzzle} with {way}");
        }
    }
}

#[test]
fn losing_or_gaining_a_value_never_gives_an_answer() {
    for puzzle in ["forest", "tail", "knights"] {
        let input = golden(puzzle);
        let lines: Vec<&str> = input.lines().collect();
        for (index, line) in lines.iter().enumerate().take(12) {
            let shorter = line.rsplit_once(' ').map_or("", |(start, _)| start);
            for damaged in [shorter, &format!("{line} 1")] {
                let text = [&lines[..index], &[damaged], &lines[index + 1..]].concat().join("\n");
                let error = Ran::of(rulesim().args(["run", puzzle]).write_stdin(text)).failure();
                assert_has(&error, &format!("<stdin>:{}:", index + 1));
            }
        }
    }
}

#[test]
fn every_golden_input_is_valid() {
    for rules in files_under(&project("rules"), "rules") {
        let folder = project("tests/golden").join(rules.file_stem().unwrap());
        let inputs = files_under(&folder, "in");
        let verdicts = Ran::of(rulesim().arg("validate").arg(rules).args(&inputs)).success();
        assert_eq!(verdicts.matches(" is valid\n").count(), inputs.len());
    }
}

#[test]
fn validate_goes_on_to_the_next_file_after_a_breach() {
    let scratch = with_form(FORMS[0]);
    scratch.write("bad.in", "1 6\n").write("good.in", "1 5\n");
    let ran = scratch.run(&["validate", "form.rules", "bad.in", "good.in"]);
    assert_eq!((ran.code, ran.stdout.as_str()), (Some(1), "good.in is valid\n"));
    assert_has(&ran.stderr, "`B` is 6, outside its limits of -5..5");
}
