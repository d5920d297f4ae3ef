//! `rulesim check`: reports every mistake that can be found without an input.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::load::Rules;
use super::{Failure, Outcome, console, for_each};
use crate::diagnostic::Diagnostic;
use crate::puzzle::Puzzle;
use crate::report::{self, Documents};

pub(super) const EXAMPLES: &str = "\
Examples:
  rulesim check maze.rules
  rulesim check --format json rules/*.rules";

#[derive(clap::Args)]
pub(super) struct Args {
    /// Rules files, or names of bundled puzzles
    #[arg(required = true, value_name = "PUZZLE")]
    puzzles: Vec<PathBuf>,
    #[arg(long, default_value = "text", help = "How to write the diagnostics")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// With excerpts of the source, on standard error
    Text,
    /// One object to a line, on standard output
    Json,
}

pub(super) fn run(args: Args) -> Outcome {
    for_each(&args.puzzles, |puzzle| match args.format {
        Format::Text => Rules::open(puzzle)?.compile().map(drop),
        Format::Json => check_as_json(puzzle),
    })
}

fn check_as_json(puzzle: &Path) -> Outcome {
    match Rules::open(puzzle) {
        Ok(rules) => {
            let compiled = Puzzle::check(&rules.text);
            let documents = Documents { rules: Some(rules.document()), input: None };
            let diagnostics = compiled.as_ref().map_or_else(Vec::as_slice, Puzzle::warnings);
            print_json(diagnostics, &rules.name, documents)
        }
        Err(Failure::Problem(diagnostic)) => {
            print_json(&[diagnostic], &puzzle.to_string_lossy(), Documents::default())
        }
        Err(failure) => Err(failure),
    }
}

fn print_json(diagnostics: &[Diagnostic], file: &str, documents: Documents) -> Outcome {
    for diagnostic in diagnostics {
        console::print(report::json(diagnostic, file, documents) + "\n")?;
    }
    if diagnostics.iter().any(Diagnostic::is_error) { Err(Failure::Reported) } else { Ok(()) }
}
