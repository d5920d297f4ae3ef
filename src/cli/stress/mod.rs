//! `rulesim stress`: finds and shrinks an input that a solution gets wrong.

mod notes;
mod rerun;
mod summary;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::ArgGroup;

use self::summary::Summary;
use super::golden::Folder;
use super::load::{Input, Rules};
use super::options::{Jobs, RunOptions, new_seed};
use super::progress::Progress;
use super::{Failure, Outcome};
use crate::input::Size;
use crate::limits::SOLUTION_TIME;
use crate::lower::Mode;
use crate::puzzle::{Puzzle, Settings};
use crate::stress::{self, Given, READS_CASE_COUNT, Schedule, Stress};
use crate::system::watchdog;
use crate::trace::Subject;

pub(super) const EXAMPLES: &str = "\
Examples:
  rulesim stress maze.rules mine.py
  rulesim stress maze.rules Solution.java --multi --runs 500
  rulesim stress maze.rules -- pypy3 mine.py
  rulesim stress maze.rules mine.cpp --gen \"python3 gen.py {seed}\"
  rulesim stress maze.rules mine.cpp --input counterexample.in";

#[derive(clap::Args)]
#[command(group = ArgGroup::new("solution").args(["source", "command"]).required(true).multiple(true))]
#[command(
    override_usage = "rulesim stress [OPTIONS] <PUZZLE> <SOURCE> [-- <ARGUMENT>...]\n       \
                            rulesim stress [OPTIONS] <PUZZLE> -- <COMMAND>..."
)]
#[command(mut_arg("timeout", |timeout| timeout.help(
    "Limit a run to this much CPU time [default: 5 for the solution, 60 for the rules]"
)))]
pub(super) struct Args {
    /// A rules file, or the name of a bundled puzzle
    puzzle: PathBuf,
    /// The solution, in Python, C, C++, Java, Kotlin, C#, Go, Rust or JavaScript
    source: Option<PathBuf>,
    /// A command that runs the solution, in place of its source; after a source, its arguments
    #[arg(last = true)]
    command: Vec<OsString>,
    /// How many inputs to make [default: 10000, or as many as fit in 30 seconds]
    #[arg(long, value_name = "N")]
    runs: Option<usize>,
    /// The same seed gives the same inputs [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The largest size of input to make
    #[arg(long, default_value = "max")]
    size: Size,
    #[command(flatten)]
    jobs: Jobs,
    /// Make inputs with this shell command, which gets a seed as `{seed}` or as its last argument
    #[arg(long = "gen", value_name = "COMMAND")]
    generator: Option<String>,
    /// Try this input alone, and shrink it if it fails; may be repeated
    #[arg(long, value_name = "FILE")]
    input: Vec<PathBuf>,
    /// Leave out the puzzle's golden inputs
    #[arg(long)]
    no_golden: bool,
    /// Also try inputs that the rules mark, with `usually`, as ones that the judge does not use
    #[arg(long)]
    unusual: bool,
    /// Save the counterexample in this folder [default: the current one]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    options: RunOptions,
}

impl Args {
    fn settings(&self, puzzle: &Puzzle) -> Outcome<Settings> {
        Ok(Settings { unusual: self.unusual, ..self.options.settings(puzzle)? })
    }
}

pub(super) fn run(mut args: Args) -> Outcome {
    let rules = Rules::open(&args.puzzle)?;
    let puzzle = rules.compile()?;
    let schedule = Schedule {
        given: given_inputs(&args, &rules, &puzzle)?,
        runs: if args.input.is_empty() { args.runs } else { Some(0) },
        seed: args.seed.unwrap_or_else(new_seed),
        largest: args.size,
        generator: args.generator.clone(),
    };
    if schedule.given.is_empty() && schedule.runs == Some(0) {
        return Err(Failure::Usage("with `--runs 0` and no golden input, nothing is tried".into()));
    }

    // The solution has a process group of its own, which Ctrl-C does not reach.
    watchdog::catch_interrupts();
    let solution = match (&args.source, args.command.split_first()) {
        (Some(source), _) => stress::build(source, &args.command),
        (None, Some((program, words))) => stress::adopt(program, words),
        (None, None) => unreachable!("clap demands one of the two"),
    };
    if watchdog::interrupted() {
        return Err(Failure::Interrupted);
    }
    let progress = Progress::default();
    let settings = args.settings(&puzzle)?;
    let mut stress = Stress {
        subject: Subject { puzzle: &puzzle, name: rules.stem(), source: &rules.text },
        lowered: &puzzle.lower(Mode::Cover),
        settings,
        solution: &solution?,
        time_limit: args.options.timeout.unwrap_or(SOLUTION_TIME),
        memory_limit: settings.memory_limit,
        watches: true,
        schedule,
        jobs: args.jobs.count(),
        progress: &|stage| progress.report(stage),
    };
    let mut outcome = progress.during(|| stress.run());
    // Inputs of the user's own making cannot be given a count of cases, so then the error stands.
    let adds_multi = outcome.as_ref().is_err_and(|error| error.code() == READS_CASE_COUNT)
        && args.input.is_empty()
        && args.generator.is_none();
    if adds_multi {
        (args.options.multi, stress.settings.multi) = (true, true);
        stress.schedule.given = given_inputs(&args, &rules, &puzzle)?;
        outcome = progress.during(|| stress.run());
    }
    let conclusion = &outcome.map_err(|problem| {
        rules.report(&[problem], None);
        Failure::Reported
    })?;
    Summary { args: &args, rules: &rules, stress: &stress, conclusion, adds_multi }.present()
}

fn given_inputs(args: &Args, rules: &Rules, puzzle: &Puzzle) -> Outcome<Vec<Given>> {
    let mut given = Vec::new();
    for path in &args.input {
        let Input { name, text, .. } = Input::open(Some(path))?;
        given.push(Given { name, text });
    }
    if args.no_golden || !given.is_empty() {
        return Ok(given);
    }
    for folder in Folder::of(rules) {
        for case in folder.cases()? {
            let Input { name, text, .. } = folder.input(&case)?;
            given.push(Given { name, text });
        }
    }
    Ok(Given::of_golden(given, puzzle, args.settings(puzzle)?))
}
