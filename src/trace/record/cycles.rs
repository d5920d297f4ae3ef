//! Tells of a loop whose state has come round.

use super::Recorder;
use super::describe::counted;
use super::frames::Treatment;
use crate::runtime::Runtime;
use crate::runtime::observer::Cycle;
use crate::trace::event::{Event, Value};
use crate::trace::sink::SinkClosed;

impl Recorder {
    /// It is an event if the loop is told pass by pass, and otherwise a note of its step.
    pub(super) fn cycle(&mut self, rt: &Runtime, cycle: Cycle) -> Result<(), SinkClosed> {
        if self.shown.is_none() || self.frames.is_hiding() || !self.sink.is_recording() {
            return Ok(());
        }
        let text = described(cycle);
        if self.frames.top().is_some_and(|frame| !matches!(frame.treatment, Treatment::Open(_))) {
            if self.is_explained() && !self.frames.scope.is_hushed {
                self.step.notes.add_cycle(text);
            }
            return Ok(());
        }
        self.write_undo(rt)?;
        self.write_skipped_changes(rt)?;
        let (laps, line) = (Value::number(cycle.skipped_laps), self.source_text.line(cycle.span));
        self.sink.write(&Event::Cycle { passes: cycle.passes, laps, line, text })
    }
}

fn described(Cycle { passes: [earlier, later], skipped_laps, by_keys, .. }: Cycle) -> String {
    let is = if by_keys { "is like" } else { "is" };
    let then = if earlier == 0 { "at the start".into() } else { format!("after pass {earlier}") };
    let text = format!("the state after pass {later} {is} that {then}");
    match skipped_laps {
        0 => text,
        laps => format!("{text}: skipped {}", counted(laps, "lap")),
    }
}
