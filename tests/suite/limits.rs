//! Passing any limit of the manual ends in a diagnostic that names it, on both engines, and under
//! a cap on the process's time and memory.

use std::time::Duration;

use assert_cmd::Command;

use crate::support::{ENGINES, Ran, Scratch, assert_has};

/// Only a hang comes near this.
const MOST_TIME: Duration = Duration::from_secs(50);
const LITTLE_MEMORY: [&str; 2] = ["--max-memory", "4M"];
const LITTLE_TIME: [&str; 2] = ["--timeout", "0.2"];

/// The program, with at most 3 GiB of address space where a shell can see to that.
fn capped(scratch: &Scratch) -> Command {
    let program = env!("CARGO_BIN_EXE_rulesim");
    let mut command = Command::new(if cfg!(target_os = "linux") { "sh" } else { program });
    if cfg!(target_os = "linux") {
        command.args(["-c", "ulimit -v 3145728; exec \"$0\" \"$@\"", program]);
    }
    command.current_dir(scratch.path("")).timeout(MOST_TIME);
    command
}

#[track_caller]
fn assert_refused(rules: &str, input: &str, flags: &[&str], parts: &[&str]) {
    let scratch = Scratch::new();
    scratch.write("p.rules", rules);
    for engine in ENGINES {
        let mut command = capped(&scratch);
        command.args(["run", "p.rules", "--engine", engine]).args(flags).write_stdin(input);
        let report = Ran::of(&mut command).failure();
        assert!(report.len() < 8000, "the report is {} bytes long", report.len());
        for part in parts {
            assert_has(&report, part);
        }
    }
}

#[track_caller]
fn assert_prints(rules: &str, output: &str) {
    let scratch = Scratch::new();
    scratch.write("p.rules", rules);
    for engine in ENGINES {
        let ran = Ran::of(capped(&scratch).args(["run", "p.rules", "--engine", engine]));
        assert_eq!(ran.success(), output);
    }
}

fn nested(open: &str, core: &str, close: &str, depth: usize) -> String {
    format!("{}{core}{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn a_rules_file_of_over_a_mebibyte() {
    assert_refused(&"# comment\n".repeat(110_000), "", &[], &["limit of 1 MiB"]);
}

#[test]
fn deep_nesting() {
    for code in [
        format!("print {}", nested("(", "1", ")", 50_000)),
        format!("print {}", nested("[", "1", "]", 50_000)),
        format!("print {}", nested("abs(", "1", ")", 50_000)),
        nested("if true { ", "print 1", " }", 50_000),
    ] {
        assert_refused(&format!("run {{ {code} }}"), "", &[], &["128"]);
    }
    assert_prints(&format!("run {{ print {} }}", nested("abs(", "1", ")", 100)), "1\n");
    assert_prints(
        &format!("run {{ {} }}", nested("for _ in 1..1 { ", "print 1", " }", 100)),
        "1\n",
    );
}

#[test]
fn long_chains() {
    for code in [
        format!("print 1{}", " + 1".repeat(50_000)),
        format!("print true{}", " and true".repeat(50_000)),
        format!("print north{}", ".left".repeat(50_000)),
        format!("print {}true", "not ".repeat(50_000)),
        format!("if false {{ }}{}", " else if false { }".repeat(50_000)),
    ] {
        assert_refused(&format!("run {{ {code} }}"), "", &[], &["more than 256"]);
    }
    assert_prints(&format!("run {{ print 1{} }}", " + 1".repeat(249)), "250\n");
}

/// Only a loop that looks at the stop flag is pointed at; any other ends with its process.
#[test]
fn an_endless_range_is_stopped_however_it_is_gone_through() {
    for items in [
        "pairwise(1..forever)",
        "enumerate(1..forever)",
        "zip(1..forever, 2..forever)",
        "take(1..forever, forever)",
        "drop(1..forever, forever)",
    ] {
        let rules = format!("run {{ print count(1 for _ in {items}) }}");
        assert_refused(&rules, "", &LITTLE_TIME, &["limit of 0.2 s", "p.rules:1:"]);
    }
}

#[test]
fn definitions_that_double_at_each_level() {
    let levels = (1..=60).map(|n| format!("def f{n}(x: int) = f{0}(x) - f{0}(x + 1)\n", n - 1));
    let rules = format!("def f0(x: int) = x\n{}run {{ print f60(0) }}", levels.collect::<String>());
    assert_refused(&rules, "", &LITTLE_TIME, &["limit of 0.2 s"]);
}

#[test]
fn a_time_out_names_what_would_shorten_the_run() {
    let doubling = "def f(n: int): int = if n < 2 { 1 } else { f(n - 1) + f(n - 2) }";
    let rules = format!("{doubling}\nrun {{ print f(80) }}");
    assert_refused(&rules, "", &LITTLE_TIME, &["limit of 0.2 s", "`memo def f`"]);
    let rules = "var n = 0\nrun { repeat n = n + 1 times 10 ** 18 }";
    assert_refused(rules, "", &LITTLE_TIME, &["limit of 0.2 s", "has not come round"]);
}

#[test]
fn a_state_that_never_repeats() {
    let little_memory = ["--max-memory", "1M"];
    let rules = "var n = 0\nrun { repeat n = n + 1 until repeated }";
    assert_refused(rules, "", &little_memory, &["error[memory-limit]", "no state has come round"]);
}

#[test]
fn endless_loops() {
    for code in [
        "repeat { n = 1 - n } until n == 2",
        "for i in 1..forever { n = (n + i) % 7 }",
        "print count(i for i in 1..forever if i % 2 == n)",
        "repeat until stable { lit[cell(0, 0)] = 1 - lit[cell(0, 0)] }",
    ] {
        let rules = format!("world 1 x 1\nlayer lit: int = 0\nvar n = 0\nrun {{\n  {code}\n}}\n");
        assert_refused(&rules, "", &LITTLE_TIME, &["limit of 0.2 s", "p.rules:5:"]);
    }
}

/// The lists share their items, so they are small, and one comparison goes through 10¹² numbers.
#[test]
fn one_step_that_never_looks_at_the_clock() {
    let cube = "[[[1] * 10000] * 10000] * 10000";
    assert_refused(
        &format!("run {{ print {cube} == {cube} }}"),
        "",
        &LITTLE_TIME,
        &["limit of 0.2 s"],
    );
}

#[test]
fn endless_cases_that_read_nothing() {
    let rules = "cases T: 1..9\nrun { }\n";
    assert_refused(rules, "4000000000000", &LITTLE_TIME, &["limit of 0.2 s"]);
}

#[test]
fn endless_recursion() {
    for rules in [
        "def f(n: int): int = f(n + 1) + 1\nrun { print f(0) }",
        "rule a(n: int) { b(n) }\nrule b(n: int) { a(n + 1) }\nrun { a(0) }",
        "var n = 0\nrule a() { n += 1; print n after a() }\nrun { a() }",
    ] {
        assert_refused(rules, "", &[], &["error[too-deep]", "limit of 10000"]);
    }
    let deep = "def f(n: int): int = if n == 0 { 0 } else { f(n - 1) + 1 }\nrun { print f(9990) }";
    assert_prints(deep, "9990\n");
}

#[test]
fn a_world_too_large_to_number() {
    let rules =
        "input { R: 1..9, C: 1..9 }\nworld R x C\nlayer a: int = 0\nrun { print count(world) }";
    for input in ["2000000000 1", "1 2000000000", "9223372036854775807 9223372036854775807"] {
        assert_refused(rules, input, &[], &["error[", "4000000"]);
    }
}

#[test]
fn a_world_too_large_for_memory() {
    let rules = "input { N: 1..9 }\nworld N x N\nlayer a: int = 1\nrun { print a[cell(0, 0)] }";
    assert_refused(rules, "1000000", &[], &["more than 2048 MiB"]);
    assert_refused(rules, "5000", &LITTLE_MEMORY, &["more than 4 MiB"]);
}

#[test]
fn a_count_of_lines_that_never_come() {
    for item in ["xs: K lines { x: 1..9 }", "xs: K values of 1..9"] {
        let rules = format!("input {{\n  K: 1..9\n  {item}\n}}\nrun {{ print count(xs) }}");
        assert_refused(&rules, "4000000000000\n1\n2\n", &[], &["error[", "<stdin>:3:"]);
    }
}

#[test]
fn values_that_outgrow_memory() {
    for code in [
        "var xs = [1]; for _ in 1..forever { xs = xs + xs }",
        "var xs = [1]; for _ in 1..forever { xs += [count(xs)] }",
        "var t = \"ab\"; for _ in 1..forever { t = \"{t}{t}\" }",
        "print count(set(i for i in 1..4000000000000))",
        "print count(sorted(-i for i in 1..4000000000000))",
        "for _ in 1..forever { print \"a line of output that is never flushed\" }",
    ] {
        assert_refused(&format!("run {{ {code} }}"), "", &LITTLE_MEMORY, &["more than 4 MiB"]);
    }
    for list in ["[0] * 4000000000000", "[0, 1] * 9223372036854775807"] {
        assert_refused(&format!("run {{ print {list} }}"), "", &[], &["more than 2048 MiB"]);
    }
}

#[test]
fn state_that_outgrows_memory() {
    for rules in [
        "var n = 0\nplan up() { step for d in [1, 2]: n += d; goal when n < 0 }\n\
         run { print up().length ?? -1 }",
        "world 2 x 2\nsearch up() {\n  from cell(0, 0)\n  carry n = 0\n  step a -> b { n += 1 }\n  \
         goal c when n < 0\n}\nrun { print up().length ?? -1 }",
        "world 2 x 2\npiece Dot { }\nrun { for _ in 1..forever { place Dot at cell(0, 0) } }",
        "var n = 0\nrule spin() { repeat { n += 1 } until n < 0; ensure n > 0 }\nrun { try spin() }",
    ] {
        assert_refused(rules, "", &LITTLE_MEMORY, &["more than 4 MiB"]);
    }
}

#[test]
fn work_in_progress_that_outgrows_memory() {
    let slabs = "world 100 x 101\npiece Slab { shape rect(100, 100) }\n\
                 run { for _ in 1..30 { place Slab at cell(0, 0) }\n";
    for rules in [
        "world 1 x 2000, wrap\npiece Snake { shape chain }\n\
         run { let s = place Snake along [cell(0, 0)]\n\
         together { for _ in 1..1000000 { move s by east } } }",
        &format!("{slabs} together {{ for slab in Slab {{ move slab by east }} }} }}"),
        &format!("{slabs} rotate(rect(cell(0, 0), 100, 100), right) }}"),
        "world 600 x 600\npiece Slab { shape rect(600, 600) }\nrun { place Slab at cell(0, 0) }",
        "world 1 x 200000\nlayer sand: bool\nrun { settle(sand, south) }",
        "world 600 x 600\nlayer sand: int\nrun { flip(sand, world, east) }",
        "world { a: 1 x 50000; b: 1 x 50000; join a.edge(north) to b.edge(south) }\nrun { }",
        "run { for _ in 1..60000 { print 10 ** 18, 10 ** 18 }; print count([0] * 200000) }",
    ] {
        assert_refused(rules, "", &LITTLE_MEMORY, &["more than 4 MiB"]);
    }
}

#[test]
fn a_long_pass_of_until_stable_keeps_nothing_that_it_overwrites() {
    let scratch = Scratch::new();
    for pass in
        ["for i in 1..500000 { a[cell(i % 4, 1)] = i }", "for i in 1..999 { xs = [i] * 999 }"]
    {
        let rules = format!(
            "world 4 x 4\nlayer a: int\nvar xs = [0]\n\
             run {{ let n = repeat until stable {{ {pass}; a[cell(0, 0)] = 1 }}; print n }}"
        );
        scratch.write("p.rules", rules);
        assert_eq!(scratch.run(&["run", "p.rules", "--max-memory", "4M"]).success(), "1\n");
    }
}

#[test]
fn a_piece_that_travels_through_an_endless_world_leaves_nothing_behind() {
    let rules = "world 1 x 1, endless\npiece Ant {}\nrun {\n  let ant = place Ant at cell(0, 0)\n  \
        for _ in 1..300_000 { move ant by south }\n  print Ant[ant.at].at\n}";
    let scratch = Scratch::new();
    scratch.write("p.rules", rules);
    assert_eq!(scratch.run(&["run", "p.rules", "--max-memory", "4M"]).success(), "300000 0\n");
}

#[test]
fn a_quarter_turn_makes_no_copy_of_a_layer() {
    let scratch = Scratch::new();
    scratch.write(
        "p.rules",
        "world 600 x 600\nlayer sand: int\n\
         run { sand[cell(0, 0)] = 7; rotate(world, right); print sand[cell(0, 599)] }",
    );
    assert_eq!(scratch.run(&["run", "p.rules", "--max-memory", "4M"]).success(), "7\n");
}

#[test]
fn the_deferred_steps_of_a_chain_keep_no_copies_of_it() {
    let scratch = Scratch::new();
    scratch.write(
        "p.rules",
        "world 1 x 2000\npiece Snake { shape chain }\nrun { let s = place Snake along [cell(0, 0)]\n\
         repeat grow(s, east) within 900; together { for _ in 1..900 { move s by east } }\n\
         print s.at, last(s.cells) }",
    );
    let ran = scratch.run(&["run", "p.rules", "--max-memory", "4M"]);
    assert_eq!(ran.success(), "0 1800 0 900\n");
}

#[test]
fn the_output_of_earlier_cases_counts_as_memory() {
    let flags = ["--multi", "--max-memory", "100K"];
    assert_refused("run { }", "100000\n", &flags, &["more than 102400 bytes"]);
}

#[test]
fn the_registers_of_nested_calls_count_as_memory() {
    let lets: String = (1..=100).map(|n| format!("let part{n} = n / {n}\n")).collect();
    let uses: String = (1..=100).map(|n| format!(" + rest % (part{n} + 1)")).collect();
    let scratch = Scratch::new();
    let body = format!("{lets}let rest = f(n - 1)\n0{uses}");
    let rules = format!("def f(n: int): int = if n == 0 {{ 0 }} else {{\n{body}\n}}");
    scratch.write("p.rules", rules + "\nrun { print f(9000) }");
    let ran = scratch.run(&["run", "p.rules", "--engine", "vm", "--max-memory", "4M"]);
    assert_has(&ran.failure(), "more than 4 MiB");
}

/// A device that never ends stands in for a file that would take long to write.
#[cfg(unix)]
#[test]
fn an_input_of_over_512_mebibytes() {
    assert_refused("run { }", "", &["/dev/zero"], &["limit of 512 MiB"]);
}
