//! `rulesim judge`. Most solutions here are in Python, and those tests do nothing without it.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Ran, Scratch, assert_has};

const RULES: &str = "input { N: 1..1000 }
run { print N, N * N }
tests {
  time 500 ms
  memory 200 MiB
  group low worth 30 { N: 1..5; draw 3 }
  group top worth 70 { N: 999..1000; draw 2 mid }
}
";
const RIGHT: &str = "n = int(input())\nprint(n, n * n)\n";

fn with_rules() -> Option<Scratch> {
    Command::new("python3").arg("--version").output().ok().filter(|it| it.status.success())?;
    let scratch = Scratch::new();
    scratch.write("p.rules", RULES);
    Some(scratch)
}

fn judge(scratch: &Scratch, more: &[&str]) -> Ran {
    scratch.run(&[&["judge", "p.rules"], more].concat())
}

fn records(ran: &Ran) -> Vec<Value> {
    ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn every_kind_of_failure_has_its_verdict_and_stops_no_other_solution() {
    let Some(scratch) = with_rules() else { return };
    let solutions = [
        ("while True: pass", "time-out", 0, "it did not end within 0.5 s"),
        (
            "import time\ntime.sleep(600)",
            "time-out",
            0,
            "it was waiting, as in a sleep or a deadlock",
        ),
        ("print(", "not run", 0, "does not build: SyntaxError"),
        ("n = int(input())\nprint(n, n * n + 0 // (n < 9))", "crash", 30, "ZeroDivisionError"),
        (
            "import sys\nwhile True: sys.stdout.write('x' * 99999)",
            "too much output",
            0,
            "more than 1 MiB",
        ),
        ("n = int(input())\nprint(n, n * n % 1000)", "wrong answer", 30, "line 1 is `"),
        ("n = int(input())\nprint(n)\nprint(n * n)", "wrong spacing", 0, "and should be `"),
        ("print('reading')\nn = int(input())\nprint(n, n * n)", "wrong answer", 0, "`reading`"),
        (RIGHT, "accepted", 100, ""),
    ];
    for (number, (source, ..)) in solutions.iter().enumerate() {
        scratch.write(&format!("class/{number}.py"), source);
    }
    let ran = judge(&scratch, &["class", "--format", "json", "--runs", "0"]);
    assert_eq!((ran.code, records(&ran).len()), (Some(1), solutions.len()), "{}", ran.stderr);
    for (record, (_, verdict, score, reason)) in records(&ran).iter().zip(solutions) {
        assert_eq!(
            [&record["verdict"], &record["score"]],
            [&json!(verdict), &json!(score)],
            "{record}"
        );
        assert_has(record["reason"].as_str().unwrap_or_default(), reason);
    }
    let tests_run =
        |index: usize| records(&ran)[index]["groups"][0]["tests"].as_array().unwrap().len();
    assert_eq!([0, 2, 7].map(tests_run), [1, 0, 3]);
}

#[test]
fn memory_is_measured_and_limited() {
    let Some(scratch) = with_rules() else { return };
    let holding = |mebibytes| format!("held = b'x' * ({mebibytes} << 20)\n{RIGHT}");
    scratch.write("a.py", RIGHT).write("b.py", holding(60)).write("c.py", holding(220));
    let ran = judge(
        &scratch,
        &["a.py", "b.py", "c.py", "--format", "json", "--runs", "0", "--timeout", "20"],
    );
    let records = records(&ran);
    let mebibytes = |index: usize| records[index]["bytes"].as_u64().unwrap() >> 20;
    assert!((2..40).contains(&mebibytes(0)) && (60..110).contains(&mebibytes(1)), "{records:?}");
    assert_eq!(records[2]["verdict"], "out of memory");
}

#[test]
#[cfg(unix)]
fn a_solution_that_leaves_a_daemon_stops_no_other() {
    let Some(scratch) = with_rules() else { return };
    // It lives for as long as its output is read.
    let daemon = "import os, select\n\
                  ready, done = os.pipe()\n\
                  if os.fork() == 0:\n    \
                      os.setsid(); os.close(done)\n    \
                      output = select.poll(); output.register(1, 0); output.poll(60000)\n\
                  os.close(done); os.read(ready, 1)\n";
    scratch.write("a.py", daemon).write("b.py", RIGHT);
    let records = records(&judge(&scratch, &["a.py", "b.py", "--format", "json", "--runs", "0"]));
    assert_has(records[0]["reason"].as_str().unwrap(), "holds its output open");
    assert_eq!(records[1]["verdict"], "accepted");
}

#[test]
fn a_counterexample_of_an_accepted_solution_becomes_a_test_as_offered() {
    let Some(scratch) = with_rules() else { return };
    scratch.write("mine.py", "n = int(input())\nprint(n, n * n + (9 < n < 900))\n");
    let ran = judge(&scratch, &["mine.py", "--runs", "60"]);
    assert_eq!(ran.code, Some(1));
    assert_has(&ran.stdout, "mine.py   accepted*    100   30   70");
    assert_has(&ran.stderr, "add `files \"counterexamples\"` to a group");
    assert_eq!(scratch.read("counterexamples/mine.in"), "10\n");

    scratch.write(
        "p.rules",
        RULES.replace("  group top", "  group found { files \"counterexamples\" }\n  group top"),
    );
    assert_has(
        &judge(&scratch, &["mine.py"]).stdout,
        "On found/mine, line 1 is `10 101`, and should be `10 100`",
    );
    scratch.write("mine.py", RIGHT);
    assert_has(&judge(&scratch, &["mine.py", "--runs", "20"]).success(), "accepted  ");
}

#[test]
fn a_folder_is_searched_for_programs_and_says_what_it_passes_over() {
    let Some(scratch) = with_rules() else { return };
    scratch.write(
        "class/ann/main.py",
        "from tools import square\nn = int(input())\nprint(n, square(n))\n",
    );
    scratch
        .write("class/ann/tools.py", "def square(n=None):\n    return (n or int(input())) ** 2\n");
    scratch.write("class/ben.PY", RIGHT).write("class/cho.py", "").write("class/report.pdf", "");
    scratch.write("class/.hidden.py", "").write("class/__MACOSX/ben.py", "");
    let ran = judge(&scratch, &["class", "--format", "csv", "--runs", "0"]);
    let starts =
        ran.stdout.lines().map(|row| row.splitn(6, ',').take(5).collect::<Vec<_>>().join(","));
    assert_eq!(
        starts.map(|row| row.replace('\\', "/")).collect::<Vec<_>>(),
        [
            "solution,verdict,score,low,top",
            "class/ann/main.py,accepted,100,30,70",
            "class/ben.PY,accepted,100,30,70",
            "class/cho.py,wrong answer,0,0,0",
        ]
    );
    assert_has(
        &ran.stderr.replace('\\', "/"),
        "Passed over 2 files, as no solution: class/ann/tools.py, class/report.pdf",
    );
}

#[test]
fn a_name_stays_text_in_a_spreadsheet() {
    let Some(scratch) = with_rules() else { return };
    scratch.write("=SUM(1,2).py", RIGHT).write("김민수.py", RIGHT);
    let csv =
        judge(&scratch, &["=SUM(1,2).py", "김민수.py", "--format", "csv", "--runs", "0"]).success();
    assert!(csv.starts_with("\u{FEFF}solution,"));
    assert_has(&csv, "\n\"./=SUM(1,2).py\",accepted,100,");
    assert_has(&csv, "\n김민수.py,accepted,100,");
}

#[test]
fn a_package_leaves_out_what_a_judge_could_not_run_and_tells_namesakes_apart() {
    let Some(scratch) = with_rules() else { return };
    scratch.write("class/ann/main.py", RIGHT).write("class/벤/main.py", RIGHT);
    scratch
        .write("class/cho/main.py", format!("import tools\n{RIGHT}"))
        .write("class/cho/tools.py", "x = 1\n");
    scratch
        .write("class/dan/main.py", format!("import sys\nsys.stdin = open('input.txt')\n{RIGHT}"));
    assert_has(&judge(&scratch, &["class/dan", "--runs", "0"]).success(), "opens `input.txt`");

    let notes =
        scratch.run(&["pack", "p.rules", "class", "--out", "out"]).stderr.replace('\\', "/");
    assert_has(&notes, "and 2 solutions.");
    assert_has(&notes, "`class/cho/main.py` is left out, since it is made of several files.");
    assert_has(&notes, "`class/dan/main.py` is left out, since it needs allowances");
    assert_has(&notes, "`class/벤/main.py` is `submissions/accepted/main.py`.");
    assert_eq!(scratch.read("out/submissions/accepted/ann-main.py"), RIGHT);
}

mod toolchains {
    use super::*;

    #[test]
    #[ignore = "needs Java"]
    fn garbage_does_not_count_against_java() {
        let java = |kept: usize| {
            format!(
                "public class Main {{ public static void main(String[] args) {{
                   long n = new java.util.Scanner(System.in).nextLong();
                   byte[][] held = new byte[{kept}][];
                   for (int i = 0; i < 9000; i++) held[i % {kept}] = new byte[100000];
                   System.out.println(n + \" \" + n * n);
                 }} }}"
            )
        };
        let scratch = Scratch::new();
        scratch
            .write("p.rules", RULES)
            .write("a/Main.java", java(50))
            .write("b/Main.java", java(900));
        let flags = ["--max-memory", "48M", "--timeout", "20", "--runs", "0", "--format", "json"];
        let records = records(&judge(&scratch, &[&["a", "b"][..], &flags].concat()));
        assert_eq!([&records[0]["verdict"], &records[1]["verdict"]], ["accepted", "out of memory"]);
    }
}

#[test]
fn nothing_to_mark_is_an_error() {
    let scratch = Scratch::new();
    scratch.write("p.rules", RULES).write("class/notes.txt", "");
    assert_has(&judge(&scratch, &["class"]).failure(), "error[no-solutions]");
    assert_has(&judge(&scratch, &["clas"]).failure(), "cannot read `clas`: it does not exist");
}
