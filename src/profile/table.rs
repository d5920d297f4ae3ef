//! Writes a profile as two short tables: of the tasks, and of the heaviest lines.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::time::Duration;

use super::{Profile, Task};
use crate::report::{printable, shortened};

/// The most rules, and the most lines, that are listed. One whose share rounds to 0% is not.
const MOST_ROWS: usize = 10;
/// A line is cut short after this many characters.
const LONGEST_LINE: usize = 80;
/// A shorter run has too few samples to go by.
const SHORT_RUN: Duration = Duration::from_millis(20);

impl Profile {
    pub fn table(&self) -> String {
        let mut tasks = BTreeMap::from([Task::Input, Task::SetUp].map(|it| (it, Duration::ZERO)));
        let mut lines: BTreeMap<usize, Duration> = BTreeMap::new();
        for (place, &time) in &*self.times() {
            *tasks.entry(place.task).or_default() += time;
            if let Some(line) = place.line {
                *lines.entry(line).or_default() += time;
            }
        }
        let total: Duration = tasks.values().sum();
        let mut text = format!("The run took {}.", time_text(total));
        if total < SHORT_RUN {
            text += " That is too short to measure well, so try a larger input.";
        }
        self.write_tasks(&mut text, tasks, total);
        self.write_lines(&mut text, lines, total);
        text
    }

    fn write_tasks(&self, text: &mut String, tasks: BTreeMap<Task, Duration>, total: Duration) {
        *text += "\n\nShare      Time  Spent in";
        let mut row = |time, name: &str| {
            _ = write!(text, "\n{}  {:>8}  {name}", share_text(time, total), time_text(time));
        };
        let mut rest = Duration::ZERO;
        for (rank, (task, time)) in heaviest_first(tasks).enumerate() {
            if is_listed(rank, time, total) || matches!(task, Task::Input | Task::SetUp) {
                row(time, &self.name_of(task));
            } else {
                rest += time;
            }
        }
        if percent(rest, total) > 0 {
            row(rest, "all the rest");
        }
    }

    fn write_lines(&self, text: &mut String, lines: BTreeMap<usize, Duration>, total: Duration) {
        for (rank, (line, time)) in heaviest_first(lines).enumerate() {
            if !is_listed(rank, time, total) {
                break;
            }
            if rank == 0 {
                *text += "\n\nShare      Line  Code";
            }
            let code = self.source.split('\n').nth(line).unwrap_or_default().trim();
            let code = printable(&shortened(code.into(), LONGEST_LINE));
            _ = write!(text, "\n{}  {:>8}  {code}", share_text(time, total), line + 1);
        }
    }

    fn name_of(&self, task: Task) -> String {
        match task {
            Task::Compiling => "compiling the rules".into(),
            Task::Input => "reading the input".into(),
            Task::SetUp => "set-up".into(),
            Task::Run => "run".into(),
            Task::Function(id) => {
                format!("{} {}", self.program[id].body.keyword(), self.program[id].name)
            }
        }
    }
}

fn heaviest_first<T>(times: BTreeMap<T, Duration>) -> impl Iterator<Item = (T, Duration)> {
    let mut times: Vec<_> = times.into_iter().collect();
    times.sort_by_key(|(_, time)| Reverse(*time));
    times.into_iter()
}

fn is_listed(rank: usize, time: Duration, total: Duration) -> bool {
    rank < MOST_ROWS && percent(time, total) > 0
}

fn percent(time: Duration, total: Duration) -> u32 {
    if total.is_zero() { 0 } else { (100.0 * time.div_duration_f64(total)).round() as u32 }
}

fn share_text(time: Duration, total: Duration) -> String {
    format!("{:>4}%", percent(time, total))
}

fn time_text(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ 1.0.. => format!("{seconds:.2} s"),
        seconds => format!("{:.0} ms", 1000.0 * seconds),
    }
}
