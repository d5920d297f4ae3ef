//! `rulesim run --profile`: says where the time of a run went.

use std::path::Path;
use std::sync::{Arc, Once};

use super::load::{Input, Rules};
use super::options::RunOptions;
use super::{Outcome, console};
use crate::profile::{self, Task};
use crate::puzzle::{Puzzle, Runner, Runs};
use crate::system::native::ThreadClock;
use crate::system::{sampler, watchdog};

/// Prints the answer or the error, and then the table. All that this thread has done so far counts as
/// compiling.
pub(super) fn run(
    rules: &Rules,
    puzzle: &Puzzle,
    input: Option<&Path>,
    options: &RunOptions,
) -> Outcome {
    let clock = ThreadClock::of_this_thread();
    let (lowered, profile) = profile::lower(puzzle, &rules.text);
    let mut runner = Runner::new(puzzle, &lowered, options.settings(puzzle)?, Runs::One);
    let compiled = clock.read();
    let input = Input::open(input)?;
    profile.add_task(Task::Compiling, compiled);
    profile.add_task(Task::Input, clock.read().saturating_sub(compiled));

    let profile = Arc::new(profile);
    let (shown, once) = (Arc::clone(&profile), Arc::new(Once::new()));
    let show = move || once.call_once(|| console::note(&shown.table()));
    // If the run cannot be stopped, the watchdog makes one last round and ends the process.
    let show_at_last = show.clone();
    let check = move || {
        if watchdog::interrupted() {
            show_at_last();
        }
        Ok(())
    };
    let run = || watchdog::watch(check, || rules.run(&mut runner, &input).map(drop));
    let ran = sampler::sampling(|time| profile.sample(time), run)?;
    let printed = ran.and_then(|()| console::print(&runner.runtime.output));
    show();
    printed
}
