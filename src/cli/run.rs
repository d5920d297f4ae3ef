//! `rulesim run`: prints a puzzle's answer to an input.

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use super::dump_ir::{self, Stage};
use super::load::{Input, Rules};
use super::options::RunOptions;
use super::{Outcome, console, profile};
use crate::lower::Mode;
use crate::puzzle::{Runner, Runs};

pub(super) const EXAMPLES: &str = "\
Examples:
  rulesim run maze.rules input.txt
  python3 gen.py | rulesim run maze.rules
  rulesim run maze.rules --multi --timeout 5 cases.txt
  rulesim run maze.rules --profile large.txt";

#[derive(clap::Args)]
pub(super) struct Args {
    /// A rules file, or the name of a bundled puzzle
    puzzle: PathBuf,
    /// The input file; standard input if left out
    input: Option<PathBuf>,
    #[command(flatten)]
    options: RunOptions,
    /// Also say which rules and lines took the time, on standard error
    #[arg(long)]
    profile: bool,
    /// Print the compiled puzzle, and read no input
    #[arg(long, hide = true, value_name = "STAGE")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "optimized")]
    dump_ir: Option<Stage>,
}

pub(super) fn run(args: Args) -> Outcome {
    // The process ends when this returns, so freeing any of these would be wasted time.
    let rules = Rules::open(&args.puzzle)?;
    let puzzle = ManuallyDrop::new(rules.compile()?);
    if let Some(stage) = args.dump_ir {
        return console::print(dump_ir::listing(&puzzle, stage));
    }
    if args.profile {
        return profile::run(&rules, &puzzle, args.input.as_deref(), &args.options);
    }
    let input = ManuallyDrop::new(Input::open(args.input.as_deref())?);
    let lowered = ManuallyDrop::new(puzzle.lower(Mode::Run));
    let settings = args.options.settings(&puzzle)?;
    let mut runner = ManuallyDrop::new(Runner::new(&puzzle, &lowered, settings, Runs::One));
    console::print(rules.run(&mut runner, &input)?)
}
