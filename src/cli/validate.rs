//! `rulesim validate`: holds an input to the layout, the limits and every assumption, and an
//! answer to its input.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::load::{Input, Rules};
use super::options::RunOptions;
use super::{Failure, Outcome, console, for_each};
use crate::diagnostic::Diagnostic;
use crate::input::is_refusal;
use crate::lower::Mode;
use crate::puzzle::{Puzzle, Refusal, Runner, Runs, Settings, WRONG_ANSWER};
use crate::report;
use crate::system::watchdog;

pub(super) const EXAMPLES: &str = "\
Examples:
  rulesim validate maze.rules input.txt
  rulesim validate maze.rules cases/*.in
  python3 gen.py | rulesim validate maze.rules
  python3 mine.py < input.txt | rulesim validate maze.rules input.txt --answer -";

#[derive(clap::Args)]
pub(super) struct Args {
    /// A rules file, or the name of a bundled puzzle
    puzzle: PathBuf,
    /// The input files; standard input if left out
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Hold the inputs to the limits of this group of the puzzle's `tests` as well
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// Say whether this file, or standard input for `-`, is a right answer to the input
    #[arg(long, value_name = "FILE", requires = "inputs", conflicts_with = "group")]
    answer: Option<PathBuf>,
    #[command(flatten)]
    options: RunOptions,
}

pub(super) fn run(args: Args) -> Outcome {
    let rules = Rules::open(&args.puzzle)?;
    let mut puzzle = rules.compile()?;
    let settings = args.options.settings(&puzzle)?;
    match (&args.answer, &args.inputs[..]) {
        (Some(answer), [input]) if *input != *"-" || *answer != *"-" => {
            return judge_answer(&rules, &puzzle, settings, input, answer);
        }
        (Some(_), _) => return Err(Failure::Usage("`--answer` goes with one other file".into())),
        (None, _) => {}
    }
    if let Some(group) = &args.group {
        puzzle = of_group(&rules, &puzzle, group)?;
    }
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

fn of_group(rules: &Rules, puzzle: &Puzzle, name: &str) -> Outcome<Puzzle> {
    let names: Vec<_> = puzzle.program().tests.groups.iter().map(|it| it.name.as_str()).collect();
    let Some(group) = names.iter().position(|known| *known == name) else {
        let known = if names.is_empty() { "none".into() } else { names.join(", ") };
        return Err(Failure::Usage(format!("the puzzle has no group `{name}`; it has {known}")));
    };
    Puzzle::of_group(&rules.text, group).map_err(|errors| {
        rules.report(&errors, None);
        Failure::Reported
    })
}

/// Every fault of the answer is reported as a `wrong-answer`, which a package's validator relies on.
fn judge_answer(
    rules: &Rules,
    puzzle: &Puzzle,
    settings: Settings,
    input: &Path,
    answer: &Path,
) -> Outcome {
    let input = Input::open(Some(input))?;
    let answer = Input::open(Some(answer)).map_err(|mut failure| {
        if let Failure::Problem(error) = &mut failure
            && error.code() != "cannot-read"
        {
            error.details_mut().code = WRONG_ANSWER;
        }
        failure
    })?;
    let refusal = match puzzle.acceptor(settings) {
        Some(mut it) => rules.judge(&mut it, &input, &answer.text)?.map(Refusal::into_diagnostic),
        None => {
            let lowered = puzzle.lower(Mode::Run);
            let mut runner = Runner::new(puzzle, &lowered, settings, Runs::One);
            let expected = rules.run(&mut runner, &input)?;
            let wrong = || report::first_wrong_line(expected, &answer.text);
            let is_right = report::same_answer(expected, &answer.text);
            (!is_right).then(|| Diagnostic::error(WRONG_ANSWER, wrong()))
        }
    };
    let Some(reason) = refusal else {
        return console::print(format!("{} is a right answer\n", answer.name));
    };
    rules.report(&[reason], Some(answer.document()));
    Err(Failure::Reported)
}
