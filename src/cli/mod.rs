//! The command line: a file for each command, and a few for what they share.

mod check;
mod completions;
mod console;
mod draw;
mod dump_ir;
mod fmt;
mod generate;
mod golden;
mod judge;
mod library;
mod list;
mod load;
mod lsp;
mod man;
mod new;
mod options;
mod pack;
mod profile;
mod progress;
mod replay;
mod run;
mod save;
mod setting;
mod shell;
mod show;
mod stress;
mod test;
mod trace;
mod validate;

use std::{panic, process};

use clap::{Parser, Subcommand};

use crate::diagnostic::Diagnostic;
use crate::report::Documents;
use crate::system::watchdog;
use crate::{platform, puzzle};

/// Runs grid puzzles from their rules, and finds the input that breaks your solution
#[derive(Parser)]
#[command(name = "rulesim", version, after_help = OVERVIEW)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const OVERVIEW: &str = "\
PUZZLE is the path of a .rules file, or a bundled puzzle: its name, its id on a judge, such as
boj:16236 or aoc:2024-15, or its title.

Examples:
  rulesim list                      See the bundled puzzles
  rulesim run PUZZLE input.txt      Print the answer
  rulesim stress PUZZLE mine.py     Find a small input that mine.py gets wrong
  rulesim new maze                  Start a puzzle of your own";

// Deferring builds only the arguments of the command that was asked for.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Print a puzzle's answer to an input
    #[command(after_help = run::EXAMPLES)]
    Run(run::Args),
    /// Find and shrink an input that a solution gets wrong
    #[command(after_help = stress::EXAMPLES)]
    Stress(stress::Args),
    /// Report the mistakes in rules files, without running them
    #[command(after_help = check::EXAMPLES)]
    Check(check::Args),
    /// Run puzzles on their golden files, and show what differs
    #[command(after_help = test::EXAMPLES)]
    Test(test::Args),
    /// Hold inputs to the puzzle's layout, limits and assumptions
    #[command(after_help = validate::EXAMPLES)]
    Validate(validate::Args),
    /// Print a valid input, drawn at random
    #[command(after_help = generate::EXAMPLES)]
    Gen(generate::Args),
    /// Print the board as rules fire, and why others do not
    #[command(after_help = trace::EXAMPLES)]
    Trace(trace::Args),
    /// Write a page that plays a run in a browser
    #[command(after_help = replay::EXAMPLES)]
    Replay(replay::Args),
    /// Draw the board at a step, or a route, as an SVG figure
    #[command(after_help = draw::EXAMPLES)]
    Draw(draw::Args),
    /// Mark solutions on a puzzle's test set
    #[command(after_help = judge::EXAMPLES)]
    Judge(judge::Args),
    /// Write a problem package for DOMjudge or Kattis
    #[command(after_help = pack::EXAMPLES)]
    Pack(pack::Args),
    /// List the bundled puzzles, or search them
    #[command(after_help = list::EXAMPLES)]
    List(list::Args),
    /// Print a puzzle's rules, which also tell its statement
    #[command(after_help = show::EXAMPLES)]
    Show(show::Args),
    /// Start a puzzle that works, with a golden file
    #[command(after_help = new::EXAMPLES)]
    New(new::Args),
    /// Lay rules files out in the standard style
    #[command(after_help = fmt::EXAMPLES)]
    Fmt(fmt::Args),
    /// Serve an editor, over the Language Server Protocol
    #[command(after_help = lsp::EXAMPLES)]
    Lsp(lsp::Args),
    /// Print a completion script for a shell
    #[command(after_help = completions::EXAMPLES)]
    Completions(completions::Args),
    /// Print the manual page
    #[command(after_help = man::EXAMPLES)]
    Man,
}

impl Command {
    fn run(self) -> Outcome {
        match self {
            Self::Run(args) => run::run(args),
            Self::Stress(args) => stress::run(args),
            Self::Check(args) => check::run(args),
            Self::Test(args) => test::run(args),
            Self::Validate(args) => validate::run(args),
            Self::Gen(args) => generate::run(args),
            Self::Trace(args) => trace::run(args),
            Self::Replay(args) => replay::run(args),
            Self::Draw(args) => draw::run(args),
            Self::Judge(args) => judge::run(args),
            Self::Pack(args) => pack::run(args),
            Self::List(args) => list::run(args),
            Self::Show(args) => show::run(args),
            Self::New(args) => new::run(args),
            Self::Fmt(args) => fmt::run(args),
            Self::Lsp(args) => lsp::run(args),
            Self::Completions(args) => completions::run(args),
            Self::Man => man::run(),
        }
    }
}

type Outcome<T = ()> = Result<T, Failure>;

/// Why a command ends early.
#[derive(Debug)]
enum Failure {
    /// The user has been told what is wrong.
    Reported,
    /// A problem that points into no text, and has yet to be shown.
    Problem(Diagnostic),
    /// Arguments that make no sense together.
    Usage(String),
    Interrupted,
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Problem(diagnostic)
    }
}

impl Failure {
    /// Tells the user of a failure that other work can carry on from, and gives back any other.
    fn absorb(self) -> Outcome {
        match self {
            Self::Reported | Self::Problem(_) => _ = self.report(),
            _ => return Err(self),
        }
        Ok(())
    }

    /// Tells the user, if that is still to do, and gives the exit code.
    fn report(self) -> i32 {
        match self {
            Self::Reported => 1,
            Self::Problem(diagnostic) => {
                console::report(&[diagnostic], Documents::default());
                1
            }
            Self::Usage(message) => {
                console::note(&format!("{} {message}", console::error_colors().red("error:")));
                2
            }
            Self::Interrupted => 130,
        }
    }
}

/// Runs a step for every item even if some fail, and fails if any did.
fn for_each<T>(items: impl IntoIterator<Item = T>, mut step: impl FnMut(T) -> Outcome) -> Outcome {
    let mut outcome = Ok(());
    for item in items {
        if let Err(failure) = step(item) {
            failure.absorb()?;
            outcome = Err(Failure::Reported);
        }
    }
    outcome
}

/// The whole program. The command runs on a thread with a large stack, and ends the process
/// from there, while this thread keeps time.
#[doc(hidden)]
pub fn main() -> ! {
    const PANICKED: i32 = 101;
    let usual_report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        usual_report(panic);
        console::note("This is a bug in rulesim, and no fault of your files.");
    }));
    // The shells of Windows leave it to a program to expand `*.rules`.
    let command = Cli::parse_from(wild::args_os()).command;
    let started = puzzle::worker().spawn(|| {
        let outcome = panic::catch_unwind(|| command.run());
        let outcome = outcome.unwrap_or_else(|_| process::exit(PANICKED));
        process::exit(outcome.map_or_else(Failure::report, |()| 0))
    });
    let failure = match started {
        Ok(_) => watchdog::patrol().map_or(Failure::Interrupted, Failure::Problem),
        Err(error) => platform::cannot_start_thread(&error).into(),
    };
    process::exit(failure.report())
}
