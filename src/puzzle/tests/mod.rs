//! Tests of the language as a whole, from source to output, on every engine.

mod language;
mod motion;
mod plans;
mod random;
mod reading;
mod searches;
mod shrinking;
mod state;
mod ways;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::{Puzzle, Runner, Runs, Settings, on_large_stack};
use crate::diagnostic::Diagnostic;
use crate::engine::Tier;
use crate::input::Source;
use crate::lower::Mode;
use crate::reference::{self, Halt};
use crate::trace::{self, Focus, Format, Options, Subject};

/// Far more than any of these tests needs, unless it leaks.
const MEMORY_LIMIT: usize = 256 << 10;

/// Far more than the reference interpreter needs for any of them.
const FUEL: u64 = 1_000_000_000;

/// What a program prints, or the error that it ends in. It must check, the engines must agree,
/// and so must the lowering for a trace, which inlines no rule and caches nothing, and the
/// reference interpreter. So the manual must not leave the outcome open.
fn outcome(source: &str, input: &str, memory_limit: usize) -> Result<String, Diagnostic> {
    on_large_stack(|stop| {
        let puzzle = Puzzle::check(source).unwrap_or_else(|diagnostics| {
            let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
            let errors: Vec<_> = errors.map(|error| described(error, source)).collect();
            panic!("{source}\ndoes not check:\n{}", errors.join("\n"))
        });
        let [fast, plain] = [Mode::Run, Mode::Trace].map(|mode| puzzle.lower(mode));
        let templates = Tier::Eager { uses_jit: false };
        let ways = [(&fast, Tier::Vm), (&fast, templates), (&fast, Tier::Jit), (&plain, Tier::Vm)];
        let [interpreted, baseline, compiled, traced] = ways.map(|(lowered, tier)| {
            let settings = Settings { tier, memory_limit, ..Settings::default() };
            let mut runner = Runner::new(&puzzle, lowered, settings, Runs::One);
            runner.stop = Arc::clone(&stop);
            runner.run(Source::reading(Arc::new(input.into()))).map(|()| runner.runtime.output)
        });
        assert_eq!(interpreted, baseline, "the templates disagree on\n{source}");
        assert_eq!(interpreted, compiled, "the engines disagree on\n{source}");
        let [untraced, traced] =
            [&interpreted, &traced].map(|it| it.as_ref().map_err(Diagnostic::code));
        assert_eq!(untraced, traced, "a trace changes the outcome of\n{source}");
        record_first_steps(&puzzle, source, input, memory_limit, &stop);
        let expected = reference::run(puzzle.program(), input, FUEL);
        let expected = expected.as_ref().map_err(|halt| match halt {
            Halt::Error(code) => *code,
            Halt::OutOfFuel | Halt::Unspecified => panic!("the reference is {halt:?} on\n{source}"),
        });
        assert_eq!(untraced, expected, "the reference disagrees on\n{source}");
        interpreted
    })
}

/// Traces the start of a run, at several depths. In tests the recorder compares the whole state
/// after each step, and panics if it finds a change whose write was not signalled.
fn record_first_steps(
    puzzle: &Puzzle,
    source: &str,
    input: &str,
    memory_limit: usize,
    stop: &Arc<AtomicBool>,
) {
    for focus in [1, 2, usize::MAX].map(Focus::Depth) {
        let options = Options { format: Format::Json, focus, steps: 1..=300, ..Options::replay() };
        let settings = Settings { tier: Tier::Vm, memory_limit, ..Settings::default() };
        trace::trace(Subject { puzzle, name: "", source }, settings, &options, |runner| {
            runner.stop = Arc::clone(stop);
            runner.run(Source::reading(Arc::new(input.into())))
        });
    }
}

/// What a program prints, which must run to its end.
fn output(source: &str, input: &str) -> String {
    outcome(source, input, MEMORY_LIMIT)
        .unwrap_or_else(|error| panic!("{source}\nends in {}", described(&error, source)))
}

fn described(error: &Diagnostic, source: &str) -> String {
    let place = error.details().labels.first().and_then(|label| source.get(label.span.range()));
    format!("{}: {error}, at `{}`", error.code(), place.unwrap_or_default())
}

/// Runs a program that has `cases` on those that `draw` gives, each with the output it expects.
fn holds_to_model(source: &str, cases: u64, draw: impl Fn(&mut Dice) -> (String, String)) {
    let drawn: Vec<_> = (0..cases).map(|seed| draw(&mut Dice::new(seed))).collect();
    let input = drawn.iter().fold(cases.to_string(), |all, (input, _)| all + "\n" + input);
    let output = output(source, &input);
    let mut lines = output.lines();
    for (input, expected) in &drawn {
        let expected: Vec<_> = expected.lines().collect();
        let printed: Vec<_> = lines.by_ref().take(expected.len()).collect();
        assert_eq!(printed, expected, "{source}\non the case\n{input}");
    }
    assert_eq!(lines.next(), None);
}

/// The items as `print` writes a list.
fn spaced<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

/// A row and a column.
type Cell = (i64, i64);

/// North, east, south and west.
const SIDES: [Cell; 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];

fn cells(rows: i64, columns: i64) -> impl Iterator<Item = Cell> + Clone {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| (row, column)))
}

fn spaced_cells(cells: impl IntoIterator<Item = Cell>) -> String {
    spaced(cells.into_iter().flat_map(|(row, column)| [row, column]))
}

struct Dice(Pcg32);

impl Dice {
    fn new(seed: u64) -> Self {
        Self(Pcg32::new(seed, 0))
    }

    fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    fn between(&mut self, low: i64, high: i64) -> i64 {
        low + self.below((high - low + 1) as usize) as i64
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|index| items.swap(index, self.below(index + 1)));
    }
}
