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
