//! The targets of the typed mutator: what each mutates, and what must hold of the mutants.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::campaign::{Target, fuzz};
use super::corpus::{self, Case};
use super::mutate::{self, Mutator};
use super::properties::{self, answer_of, render, settings};
use crate::diagnostic::{Diagnostic, Origin};
use crate::engine::Tier;
use crate::lower::Mode;
use crate::puzzle::{Puzzle, Runner, Runs};
use crate::reference::{self, Halt};
use crate::report::Colors;
use crate::trace::{self, Format, Options, Subject};
use crate::{syntax, text};

const REFERENCE_FUEL: u64 = 300_000;

#[test]
fn parser() {
    fuzz(Target {
        name: "parser",
        quick_cases: 500,
        corpus: corpus::everything,
        mutate: Mutator::roughly,
        test: |case, _| {
            let mistakes = syntax::parse(&case.rules).diagnostics;
            render(&mistakes, &case.rules, "");
            mistakes.is_empty()
        },
    });
}

#[test]
fn formatter() {
    fuzz(Target {
        name: "formatter",
        quick_cases: 200,
        corpus: corpus::everything,
        mutate: Mutator::spacing,
        test: |case, _| properties::formats(&case.rules),
    });
}

#[test]
fn checker() {
    fuzz(Target {
        name: "checker",
        quick_cases: 300,
        corpus: corpus::everything,
        mutate: |mutator, case| {
            if mutator.one_in(8) { mutator.roughly(case) } else { mutator.plausibly(case) }
        },
        test: |case, _| properties::checks(&case.rules),
    });
}

#[test]
fn input_reader() {
    fuzz(Target {
        name: "input",
        quick_cases: 100,
        corpus: || corpus::programs().into_iter().filter(|case| !case.input.is_empty()).collect(),
        mutate: Mutator::input,
        test: |case, stop| {
            let Ok(input) = text::decode(case.input.clone()) else { return false };
            let puzzle = Puzzle::check(&case.rules).unwrap();
            properties::validates(&puzzle, &case.rules, &input, stop);
            run(&puzzle, &case.rules, &input, Tier::Vm, stop).is_ok()
        },
    });
}

#[test]
fn engines() {
    fuzz(Target {
        name: "engines",
        quick_cases: 40,
        corpus: corpus::programs,
        mutate: Mutator::typed,
        test: |case, stop| {
            let Ok(puzzle) = Puzzle::check(&case.rules) else { return false };
            let input = text::decode(case.input.clone()).unwrap();
            let [vm, baseline, jit] = [Tier::Vm, Tier::Eager { uses_jit: false }, Tier::Jit]
                .map(|tier| run(&puzzle, &case.rules, &input, tier, stop));
            let stopped = stop.load(Ordering::Relaxed);
            let agree = vm == baseline && vm == jit;
            assert!(stopped || agree, "the engines differ:\n{vm:?}\n{baseline:?}\n{jit:?}");
            if !stopped {
                hold_to_reference(&puzzle, &input, &vm);
            }
            !stopped && vm.is_ok()
        },
    });
}

/// The reference does not judge an input and has no limit on memory, so such errors prove nothing.
fn hold_to_reference(puzzle: &Puzzle, input: &str, ran: &Result<String, Diagnostic>) {
    let is_beyond_it = |error: &Diagnostic| {
        error.code() == "memory-limit"
            || error.details().labels.iter().any(|label| label.origin != Origin::Rules)
    };
    let expected = match reference::run(puzzle.program(), input, REFERENCE_FUEL) {
        _ if ran.as_ref().is_err_and(is_beyond_it) => return,
        Err(Halt::OutOfFuel | Halt::Unspecified) => return,
        Err(Halt::Error(code)) => Err(code),
        Ok(output) => Ok(output),
    };
    let actual = ran.as_ref().cloned().map_err(Diagnostic::code);
    assert!(
        actual == expected,
        "{:?} is not the reference's {:?}:\n{ran:?}\n{expected:?}",
        actual.err(),
        expected.as_ref().err()
    );
}

/// All the engines run one lowering, so its mistakes show only when the same meaning is lowered in
/// another way: without its fast paths, or with changes that must be undone.
#[test]
fn lowering() {
    fuzz(Target {
        name: "lowering",
        quick_cases: 30,
        corpus: corpus::programs,
        mutate: Mutator::typed,
        test: |Case { rules, input }, stop| {
            let Ok(puzzle) = Puzzle::check(rules) else { return false };
            let input = text::decode(input.clone()).unwrap();
            let Ok(answer) = run(&puzzle, rules, &input, Tier::Vm, stop) else { return false };
            let agrees = |other: &Result<String, Diagnostic>| {
                stop.load(Ordering::Relaxed) || other.as_ref() == Ok(&answer)
            };
            if let Some(traced) = traced(&puzzle, rules, &input, stop) {
                assert!(agrees(&traced), "tracing changes {answer:?} to {traced:?}");
            }
            for rehearsed in mutate::rehearsals(rules) {
                let Ok(puzzle) = Puzzle::check(&rehearsed) else { continue };
                let ran = run(&puzzle, &rehearsed, &input, Tier::Vm, stop);
                assert!(agrees(&ran), "undoing changes {answer:?} to {ran:?} in\n{rehearsed}");
            }
            !stop.load(Ordering::Relaxed)
        },
    });
}

/// `None` if the trace is cut short, which ends its run.
fn traced(
    puzzle: &Puzzle,
    source: &str,
    input: &str,
    stop: &Arc<AtomicBool>,
) -> Option<Result<String, Diagnostic>> {
    let subject = Subject { puzzle, name: "case", source };
    let options = Options { format: Format::Text(Colors::Off), ..Options::replay() };
    let mut answer = Ok(String::new());
    let traced = trace::trace(subject, settings(Tier::Vm), &options, |runner| {
        answer = answer_of(runner, input, stop);
        answer.clone().map(drop)
    });
    render(&traced.diagnostics, source, input);
    (answer.is_ok() || traced.diagnostics.iter().any(Diagnostic::is_error)).then_some(answer)
}

fn run(
    puzzle: &Puzzle,
    rules: &str,
    input: &str,
    tier: Tier,
    stop: &Arc<AtomicBool>,
) -> Result<String, Diagnostic> {
    let lowered = puzzle.lower(Mode::Run);
    properties::run(Runner::new(puzzle, &lowered, settings(tier), Runs::One), rules, input, stop)
}
