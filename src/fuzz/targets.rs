//! What is fuzzed, and what must hold there besides that nothing panics or hangs.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::corpus::{self, Case};
use super::mutate::Mutator;
use super::{Target, fuzz};
use crate::diagnostic::{Diagnostic, Origin};
use crate::engine::Tier;
use crate::input::Source;
use crate::lower::Mode;
use crate::puzzle::{Puzzle, Runner, Runs, Settings};
use crate::report::{self, Colors, Document, Documents};
use crate::syntax::tests::{comments, outline};
use crate::{syntax, text};

const MEMORY_LIMIT: usize = 64 << 20;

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
        test: |Case { rules, .. }, _| {
            let Ok(formatted) = syntax::format(rules) else { return false };
            assert!(outline(&formatted) == outline(rules), "the tree changes");
            assert!(comments(&formatted) == comments(rules), "the comments change");
            assert!(syntax::format(&formatted) == Ok(formatted), "a second pass changes the text");
            true
        },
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
        test: |case, _| match Puzzle::check(&case.rules) {
            Ok(puzzle) => {
                render(puzzle.warnings(), &case.rules, "");
                // Whatever passes the checker must be fit to lower.
                drop([Mode::Run, Mode::Generate].map(|mode| puzzle.lower(mode)));
                true
            }
            Err(mistakes) => {
                render(&mistakes, &case.rules, "");
                false
            }
        },
    });
}

#[test]
fn input_reader() {
    fuzz(Target {
        name: "input",
        quick_cases: 100,
        corpus: corpus::programs,
        mutate: Mutator::input,
        test: |case, stop| {
            let Ok(input) = text::decode(case.input.clone()) else { return false };
            let puzzle = Puzzle::check(&case.rules).unwrap();
            let mut inputs = puzzle.inputs(settings(Tier::Vm));
            inputs.set_up.stop = Arc::clone(stop);
            render(&inputs.validate(Arc::new(input.clone())), &case.rules, &input);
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
            let [vm, jit] =
                [Tier::Vm, Tier::Jit].map(|tier| run(&puzzle, &case.rules, &input, tier, stop));
            let stopped = stop.load(Ordering::Relaxed);
            assert!(stopped || vm == jit, "the engines differ:\n{vm:?}\n{jit:?}");
            !stopped && vm.is_ok()
        },
    });
}

fn settings(tier: Tier) -> Settings {
    Settings { tier, memory_limit: MEMORY_LIMIT, ..Settings::default() }
}

fn run(
    puzzle: &Puzzle,
    rules: &str,
    input: &str,
    tier: Tier,
    stop: &Arc<AtomicBool>,
) -> Result<String, Diagnostic> {
    let lowered = puzzle.lower(Mode::Run);
    let mut runner = Runner::new(puzzle, &lowered, settings(tier), Runs::One);
    runner.stop = Arc::clone(stop);
    let ran = runner.run(Source::reading(Arc::new(input.to_owned())));
    let mut diagnostics = runner.runtime.input.take_findings();
    diagnostics.extend(ran.clone().err());
    render(&diagnostics, rules, input);
    ran.map(|()| std::mem::take(&mut runner.runtime.output))
}

/// Every label must point into its text, and every diagnostic must be fit to show.
fn render(diagnostics: &[Diagnostic], rules: &str, input: &str) {
    let [rules, input] = [rules, input].map(|text| Document { name: "case", text });
    let documents = Documents { rules: Some(rules), input: Some(input) };
    for diagnostic in diagnostics {
        for label in &diagnostic.details().labels {
            let text = if label.origin == Origin::Rules { rules.text } else { input.text };
            assert!(text.get(label.span.range()).is_some(), "{} points nowhere", diagnostic.code());
        }
        report::text(diagnostic, documents, Colors::Off);
    }
}
