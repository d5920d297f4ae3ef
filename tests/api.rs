//! The library, as another crate sees it. These tests pass with any set of features.

use rulesim::Puzzle;

#[test]
fn one_puzzle_runs_on_many_threads() {
    let puzzle = &Puzzle::compile("input { N: 1..9 }\nrun { print N * N }").unwrap();
    let outputs = std::thread::scope(|scope| {
        let runs = ["2", "\u{feff}3\r\n"].map(|input| scope.spawn(move || puzzle.run(input)));
        runs.map(|run| run.join().unwrap().unwrap().output)
    });
    assert_eq!(outputs, ["4\n", "9\n"]);
}

#[test]
fn mistakes_come_as_diagnostics() {
    let errors = Puzzle::compile("run { print one, two }").unwrap_err();
    assert_eq!(errors.iter().map(|error| error.code()).collect::<Vec<_>>(), ["unknown-name"; 2]);

    let puzzle = Puzzle::compile("input { N: 1..9 }\nrun { print 20 / N }").unwrap();
    let answer = puzzle.run("10").unwrap();
    assert_eq!((answer.output.as_str(), answer.warnings.len()), ("2\n", 1));
    assert!(puzzle.run("0").unwrap_err().is_error());
}

#[test]
fn deep_recursion_does_not_use_the_callers_stack() {
    let puzzle = Puzzle::compile("def f(n: int): int = f(n + 1) + 1\nrun { print f(0) }").unwrap();
    assert_eq!(puzzle.run("").unwrap_err().code(), "too-deep");
}

#[test]
fn the_documented_stack_is_enough_for_the_deepest_files() {
    const DOCUMENTED_STACK: usize = 32 << 20;
    let outcome = |rules: String| match Puzzle::compile(&rules) {
        Ok(puzzle) => puzzle.run("").unwrap().output,
        Err(errors) => errors[0].code().to_owned(),
    };
    let test = move || {
        let (open, close) = ("for _ in 1..1 { ".repeat(120), " }".repeat(120));
        let sum = " + 1".repeat(120);
        assert_eq!(outcome(format!("run {{ {open}print 1{sum}{close} }}")), "121\n");

        // Inlining puts the depth of each definition on top of its caller's.
        let level = |n: usize| format!("def f{}(x: int) = f{n}(x){sum}{sum}\n", n + 1);
        let levels: String = (0..14).map(level).collect();
        let rules = format!("def f0(x: int) = x\n{levels}run {{ print f14(0) }}");
        assert_eq!(outcome(rules), "3360\n");

        let repeated = |word: &str, times| outcome(format!("run {{ {}f() }}", word.repeat(times)));
        assert_eq!(repeated("repeat ", 380), "nested-too-deep");
        assert_eq!(repeated("try ", 100_000), "nested-too-deep");
        assert_eq!(repeated("-", 100_000), "chain-too-long");
    };
    std::thread::Builder::new().stack_size(DOCUMENTED_STACK).spawn(test).unwrap().join().unwrap();
}

#[test]
fn memory_grows_and_keeps_what_it_held() {
    let rules = "input { N: 1..9 }\nrun { let first = [7] * N; print sum([1] * N) + sum(first) }";
    let puzzle = Puzzle::compile(rules).unwrap();
    assert_eq!(puzzle.run("300000").unwrap().output, "2400000\n");
    assert_eq!(puzzle.run("4294967297").unwrap_err().code(), "memory-limit");
}
