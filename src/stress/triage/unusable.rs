//! Recognises a solution that cannot be tested as it is set up. No input is to blame for that, so it
//! is an error and not a counterexample.

use crate::diagnostic::Diagnostic;
use crate::report::{self, counted};
use crate::stress::habits::Habits;
use crate::stress::{Fault, Run, Solution};

/// The code of the error for a solution that needs `--multi`.
pub(crate) const READS_CASE_COUNT: &str = "reads-case-count";

const CHECK_PUZZLE: &str = "check that it solves this puzzle, and reads the layout that `rulesim \
                            gen` prints. If it needs arguments, give them after `--`";

pub(super) fn reads_case_count() -> Diagnostic {
    Diagnostic::error(READS_CASE_COUNT, "the solution reads a count of cases before its input")
        .help("add `--multi`, and put that count first in each input of your own")
}

/// Takes the runs of a solution that is not evidently right on any share of them. One that reads
/// its input and prints wrong answers is merely wrong, and passes this check.
pub(super) fn check(
    solution: &Solution,
    runs: &[Run],
    habits: &Habits,
    is_well_formed: bool,
) -> Result<(), Diagnostic> {
    if let Some(problem) = runs.iter().find_map(|run| solution.missing(&run.all_printed())) {
        return Err(problem);
    }
    let faults: Vec<_> = runs.iter().filter_map(|run| Some((habits.fault_in(run)?, run))).collect();
    let shortest = faults.iter().min_by_key(|(_, run)| run.input.len());
    // Inputs with one answer between them show nothing of how a solution treats different ones.
    let answers_vary = runs.iter().any(|run| run.expected != runs[0].expected);
    let always_aborts = runs.len() > 1 && runs.iter().all(|run| run.abort.is_some());
    let Some((fault, example)) = shortest.filter(|_| answers_vary || always_aborts) else {
        return Ok(());
    };

    let inputs = counted(runs.len(), "input");
    let is_constant = !output_varies(runs) && runs.iter().all(|run| run.abort.is_none());
    let (code, message, help) = if is_constant && !runs.iter().any(|run| run.read_input) {
        let message =
            format!("the solution reads none of its input, and printed the same on all {inputs}");
        let help = "have it read standard input or `input.txt`, in place of a file of your own or \
                    a text in its source, and check that its main function is called";
        ("reads-nothing", message, help)
    } else if faults.len() < runs.len() || is_well_formed && !is_constant {
        return Ok(());
    } else {
        let how = match fault {
            Fault::WrongAnswer if is_constant => "It printed the same each time".into(),
            Fault::WrongAnswer => "What it prints does not look like an answer".into(),
            _ => fault.headline(),
        };
        ("fails-on-everything", format!("the solution failed on all {inputs}. {how}"), CHECK_PUZZLE)
    };
    Err(with_example(Diagnostic::error(code, message).help(help), example))
}

pub(super) fn output_varies(runs: &[Run]) -> bool {
    runs.iter().any(|run| run.output != runs[0].output)
}

fn with_example(error: Diagnostic, run: &Run) -> Diagnostic {
    let errors = run.end_of_errors();
    let parts = [
        ("on this input:", Some(run.input.as_str())),
        ("the answer is:", Some(&run.expected)),
        ("it printed:", Some(&run.output)),
        ("and its standard error ended with:", errors.as_deref()),
    ];
    parts.into_iter().fold(error, |error, (heading, text)| match text {
        Some(text) => report::with_input(error, heading, text),
        None => error,
    })
}
