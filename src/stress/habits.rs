//! What a solution does on every input that a judge would refuse, but that says nothing of whether
//! its answers are right. `stress` overlooks these habits, and tells the user so.

use super::exit::Exit;
use super::output::{self, Learned, Printed, Reading};
use super::{Fault, Run};

/// The default overlooks nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Habits {
    pub reading: Reading,
    /// The code other than 0 with which it exits once it has printed its answer.
    exit: Option<Exit>,
}

/// What some runs say of the solution that made them.
pub(super) struct Assessment {
    pub habits: Habits,
    /// Whether it mostly runs to its end, and is right too often for chance.
    pub works: bool,
    /// Whether most of its outputs look like answers, right or wrong.
    pub is_well_formed: bool,
}

impl Habits {
    pub(super) fn assess(runs: &[Run]) -> Assessment {
        let with_exit = common_exit(runs).map(|exit| Self::assess_with(Some(exit), runs));
        with_exit.filter(|it| it.works).unwrap_or_else(|| Self::assess_with(None, runs))
    }

    fn assess_with(exit: Option<Exit>, runs: &[Run]) -> Assessment {
        let printed = Self { exit, ..Self::default() }.printed(runs);
        let Learned { reading, is_convincing, is_well_formed } = output::learn(&printed);
        let works = is_convincing && 2 * printed.len() >= runs.len();
        Assessment { habits: Self { reading, exit }, works, is_well_formed }
    }

    /// What is wrong with a run, these habits aside.
    pub(super) fn fault_in(&self, run: &Run) -> Option<Fault> {
        let is_wrong = || !self.reading.answers(&run.expected, &run.output).agree();
        self.abort_of(run).cloned().or_else(|| is_wrong().then_some(Fault::WrongAnswer))
    }

    /// Tells the user what is overlooked, with examples from these runs.
    pub(super) fn notes(&self, runs: &[Run]) -> Vec<String> {
        let exit = self.exit.map(|how| {
            format!("the solution {how} after each answer. A judge calls that a run-time error.")
        });
        self.reading.notes(&self.printed(runs)).into_iter().chain(exit).collect()
    }

    fn abort_of<'a>(&self, run: &'a Run) -> Option<&'a Fault> {
        let is_habit = |fault: &Fault| matches!(fault, Fault::Crash(it) if Some(*it) == self.exit);
        run.abort.as_ref().filter(|fault| !is_habit(fault))
    }

    /// The outputs of the runs that reached their end.
    fn printed<'a>(&self, runs: &'a [Run]) -> Vec<Printed<'a>> {
        let complete = runs.iter().filter(|run| self.abort_of(run).is_none());
        complete.map(|run| Printed { expected: &run.expected, output: &run.output }).collect()
    }
}

/// The exit code of every run, if that is the same and is not 0. A signal is never a habit.
fn common_exit(runs: &[Run]) -> Option<Exit> {
    let exit_of = |run: &Run| match run.abort {
        Some(Fault::Crash(exit @ Exit::Code(1..))) => Some(exit),
        _ => None,
    };
    let first = exit_of(runs.first()?)?;
    runs.iter().all(|run| exit_of(run) == Some(first)).then_some(first)
}
