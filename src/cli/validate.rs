//! `rulesim validate`: holds an input to the layout, the limits and every assumption.

use std::path::PathBuf;
use std::sync::Arc;

use super::load::{Input, Rules};
use super::options::RunOptions;
use super::{Failure, Outcome, console, for_each};
use crate::input::is_refusal;
use crate::system::watchdog;

pub(super) const EXAMPLES: &str = "\
Examples:
  rulesim validate maze.rules input.txt
  rulesim validate maze.rules cases/*.in
  python3 gen.py | rulesim validate maze.rules";

#[derive(clap::Args)]
pub(super) struct Args {
    /// A rules file, or the name of a bundled puzzle
    puzzle: PathBuf,
    /// The input files; standard input if left out
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    options: RunOptions,
}

pub(super) fn run(args: Args) -> Outcome {
    let rules = Rules::open(&args.puzzle)?;
    let puzzle = rules.compile()?;
    let settings = args.options.settings(&puzzle)?;
    let mut inputs = puzzle.inputs(settings);
    let paths = args.inputs.iter().map(|path| Some(path.as_path()));
    for_each(paths.chain(args.inputs.is_empty().then_some(None)), |path| {
        let input = Input::open(path)?;
        let text = Arc::clone(&input.text);
        let mut breaches: Vec<_> = input.quirks.iter().map(|quirk| quirk.breach(&text)).collect();
        let found = watchdog::limit(settings.timeout, inputs.stop(), || inputs.validate(text));
        breaches.extend(found.breaches);
        if breaches.is_empty() {
            rules.report(&found.unusual, Some(input.document()));
            return console::print(format!("{} is valid\n", input.name));
        }
        rules.report(&breaches, Some(input.document()));
        if breaches.last().is_some_and(|last| !is_refusal(last)) {
            console::note(&format!("The rules end in this error on {}.", input.name));
        }
        Err(Failure::Reported)
    })
}
