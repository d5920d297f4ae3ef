//! `rulesim trace`: prints the board as rules fire. `replay` takes the same choice of steps.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::ValueEnum;

use super::load::{Input, Rules};
use super::options::{RunOptions, size};
use super::{Failure, Outcome, console};
use crate::diagnostic::Diagnostic;
use crate::limits::DEFAULT_TRACE_BYTES;
use crate::program::{Body, LayerId, Program};
use crate::system::watchdog;
use crate::trace::{self, Focus, Format, Options, Subject};

pub(super) const EXAMPLES: &str = "\
Examples:
  rulesim trace maze.rules input.txt
  rulesim trace maze.rules input.txt --why --steps 10..20
  rulesim trace maze.rules input.txt --after walk --board | diff - my-prints.txt";

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Say what was tried and why it failed, and what each search found
    #[arg(long)]
    why: bool,
    /// Print only the board with its pieces after each step, in the input's codes
    #[arg(long, conflicts_with_all = ["why", "format"])]
    board: bool,
    /// Print only this layer after each step, in the input's codes; with --board, under the pieces
    #[arg(long, value_name = "NAME", conflicts_with_all = ["why", "format"])]
    layer: Option<String>,
    /// Text to read, or one JSON event a line [default: text]
    #[arg(long)]
    format: Option<FormatName>,
}

#[derive(Clone, Copy, ValueEnum)]
enum FormatName {
    Text,
    Json,
}

// Which run is traced, and which of its steps.
#[derive(clap::Args)]
pub(super) struct Selection {
    /// A rules file, or the name of a bundled puzzle
    pub puzzle: PathBuf,
    /// The input file; standard input if left out
    pub input: Option<PathBuf>,
    #[command(flatten)]
    granularity: Granularity,
    /// Show only these steps: 7, 10..20, 100.. or ..50
    #[arg(long, value_name = "RANGE", value_parser = steps)]
    steps: Option<RangeInclusive<u64>>,
    /// Cut the trace short at this size [default: 64M]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    max_size: Option<usize>,
    #[command(flatten)]
    options: RunOptions,
}

// What counts as a step.
#[derive(clap::Args)]
pub(super) struct Granularity {
    /// Show only the calls of this rule, wherever they are; may be given again
    #[arg(long, value_name = "RULE")]
    after: Vec<String>,
    /// 1 shows what `run` does, 2 what each of those rules does, and so on
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "after")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    depth: u16,
}

pub(super) fn run(args: Args) -> Outcome {
    let format = |program: &Program| {
        let names: Vec<_> = program.layers.iter().map(|layer| layer.name.as_str()).collect();
        let layer = args.layer.as_ref().map(|name| position(name, &names, "layer")).transpose()?;
        match (layer.map(|index| LayerId(index as u32)), args.format) {
            _ if args.board && program.world.is_none() => {
                Err(Failure::Usage("the file has no world, and so no board to print".into()))
            }
            (layer, _) if args.board => Ok(Format::Board(layer.or(program.board_layer()))),
            (Some(layer), _) => Ok(Format::Layer(layer)),
            (None, Some(FormatName::Json)) => Ok(Format::Json),
            (None, _) => Ok(Format::Text(console::output_colors())),
        }
    };
    args.selection.trace(args.why, format, console::print)
}

impl Selection {
    /// Traces the run, hands on what there is to show, and then reports how the run went.
    pub fn trace(
        &self,
        why: bool,
        format: impl FnOnce(&Program) -> Outcome<Format>,
        show: impl FnOnce(String) -> Outcome,
    ) -> Outcome {
        let rules = Rules::open(&self.puzzle)?;
        let puzzle = rules.compile()?;
        let options = Options {
            format: format(puzzle.program())?,
            focus: self.granularity.focus(puzzle.program())?,
            why,
            steps: self.steps.clone().unwrap_or(1..=u64::MAX),
            max_size: self.max_size.unwrap_or(DEFAULT_TRACE_BYTES),
        };
        let input = Input::open(self.input.as_deref())?;
        let subject = Subject { puzzle: &puzzle, name: rules.stem(), source: &rules.text };
        let settings = self.options.settings(&puzzle)?;
        let traced =
            trace::trace(subject, settings, &options, |runner| watchdog::run(runner, &input.text));
        let shown = traced.text.map_or(Ok(()), show);
        rules.report(&traced.diagnostics, Some(input.document()));
        shown?;
        if traced.diagnostics.iter().any(Diagnostic::is_error) {
            Err(Failure::Reported)
        } else {
            Ok(())
        }
    }
}

impl Granularity {
    pub fn focus(&self, program: &Program) -> Outcome<Focus> {
        if self.after.is_empty() {
            return Ok(Focus::Depth(self.depth.into()));
        }
        let rules = program.functions.iter().filter(|it| !matches!(it.body, Body::Def(_)));
        let names: Vec<_> = rules.map(|rule| rule.name.as_str()).collect();
        self.after.iter().try_for_each(|name| position(name, &names, "rule").map(drop))?;
        Ok(Focus::Rules(self.after.clone()))
    }
}

pub(super) fn position(name: &str, names: &[&str], what: &str) -> Outcome<usize> {
    names.iter().position(|known| *known == name).ok_or_else(|| {
        let known =
            if names.is_empty() { "none".into() } else { format!("`{}`", names.join("`, `")) };
        Failure::Usage(format!(
            "there is no {what} named `{}`; the file has {known}",
            name.escape_debug()
        ))
    })
}

fn steps(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let number = |digits: &str, missing: u64| match digits.trim() {
        "" if text.contains("..") => Ok(missing),
        digits => {
            digits.parse().map_err(|_| "expected a step or a range: 7, 10..20, 100.. or ..50")
        }
    };
    match number(first, 1)?..=number(last, u64::MAX)? {
        range if *range.start() == 0 => Err("steps count from 1"),
        range if range.is_empty() => Err("the range ends before it starts"),
        range => Ok(range),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_include_both_ends_and_may_leave_either_out() {
        assert_eq!(steps("7"), Ok(7..=7));
        assert_eq!(steps("10..20"), Ok(10..=20));
        assert_eq!(steps("100.."), Ok(100..=u64::MAX));
        assert_eq!(steps("..50"), Ok(1..=50));
        for refused in ["", "0", "0..3", "5..4", "1-3", "1..2..3", "-1", "x"] {
            assert!(steps(refused).is_err(), "{refused}");
        }
    }
}
