//! Numbers the steps, and writes the events that are wanted until there is no room for more.

use std::ops::RangeInclusive;

use super::event::{Event, Start, VERSION};
use super::{Options, Subject, Traced, Writer};
use crate::diagnostic::Diagnostic;

pub(super) struct EventSink {
    writer: Box<dyn Writer>,
    text: String,
    wanted: RangeInclusive<u64>,
    max_size: usize,
    /// How many steps there have been, shown or not.
    steps: u64,
    last_shown: Option<u64>,
    /// The start of the current case, which is held back until something in that case is shown.
    start: Option<Box<Start>>,
    /// How many cases or parts have got past their input.
    starts: u64,
    halt: Option<Halt>,
}

/// Why the sink has stopped the run.
enum Halt {
    /// The last step that was asked for has been written.
    RangeShown,
    /// A limit was reached, as this message says.
    Cut(String),
}

/// The sink takes no more events. This unwinds the run as an error, but is never reported.
pub(super) struct SinkClosed;

impl From<SinkClosed> for Diagnostic {
    fn from(_: SinkClosed) -> Self {
        Self::error("trace-ended", "the trace has ended")
    }
}

impl EventSink {
    pub fn new(mut writer: Box<dyn Writer>, subject: Subject, options: &Options) -> Self {
        let (puzzle, source) = (subject.name.into(), subject.source.into());
        let mut text = String::new();
        writer.write(&Event::Header { version: VERSION, puzzle, source }, &mut text);
        let (wanted, max_size) = (options.steps.clone(), options.max_size);
        let (last_shown, start, halt) = (None, None, None);
        Self { writer, text, wanted, max_size, steps: 0, last_shown, start, starts: 0, halt }
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Whether what happens now, up to the end of the next step, is shown.
    pub fn is_recording(&self) -> bool {
        self.steps + 1 >= *self.wanted.start()
    }

    /// Whether a quarter of the room is used. The rest is kept for the steps themselves.
    pub fn is_crowded(&self) -> bool {
        self.text.len() > self.max_size / 4
    }

    pub fn is_past_first_case(&self) -> bool {
        self.starts > 1
    }

    pub fn has_shown_a_step(&self) -> bool {
        self.last_shown.is_some()
    }

    pub fn has_halted(&self) -> bool {
        self.halt.is_some()
    }

    pub fn start(&mut self, start: Start) -> Result<(), SinkClosed> {
        self.start = Some(Box::new(start));
        self.starts += 1;
        if self.is_recording() { self.write_start() } else { Ok(()) }
    }

    /// Counts a step that comes before those that are wanted.
    pub fn skip_step(&mut self) {
        self.steps += 1;
    }

    /// Writes the next step. `event` makes it from its number.
    pub fn step(&mut self, event: impl FnOnce(u64) -> Event) -> Result<(), SinkClosed> {
        self.write(&event(self.steps + 1))?;
        self.steps += 1;
        self.last_shown = Some(self.steps);
        if self.steps == *self.wanted.end() {
            self.halt = Some(Halt::RangeShown);
            return Err(SinkClosed);
        }
        Ok(())
    }

    pub fn write(&mut self, event: &Event) -> Result<(), SinkClosed> {
        self.write_start()?;
        let before = self.text.len();
        self.writer.write(event, &mut self.text);
        if self.writer.has_enough() {
            self.halt = Some(Halt::RangeShown);
            return Err(SinkClosed);
        }
        if self.text.len() <= self.max_size {
            return Ok(());
        }
        self.text.truncate(before);
        let limit = size_text(self.max_size);
        Err(self.cut(match self.last_shown {
            Some(step) => format!(
                "the trace passes its limit of {limit} after step {step}; \
                 ask for the rest with `--steps {}..`, or raise `--max-size`",
                step + 1
            ),
            None => format!("not one step fits in the limit of {limit}; raise `--max-size`"),
        }))
    }

    fn write_start(&mut self) -> Result<(), SinkClosed> {
        self.start.take().map_or(Ok(()), |start| self.write(&Event::Start(start)))
    }

    pub fn cut(&mut self, message: String) -> SinkClosed {
        self.halt = Some(Halt::Cut(message));
        SinkClosed
    }

    /// Writes the last events, whatever the limit: the cut or the error, and the end.
    pub fn close(mut self, error: Option<Event>) -> Traced {
        let failed = error.is_some();
        let finished = self.halt.is_none() && !failed;
        let mut diagnostics = Vec::new();
        if let Some(Halt::Cut(message)) = self.halt.take() {
            diagnostics.push(Diagnostic::warning("trace-cut", &message));
            self.writer.write(&Event::Cut { message }, &mut self.text);
        } else if let Some(error) = error {
            let start = self.start.take().map(Event::Start);
            start.iter().chain([&error]).for_each(|event| self.writer.write(event, &mut self.text));
        } else if self.last_shown.is_none() {
            let message = match self.steps {
                0 => "the run has no steps to show".into(),
                last => format!("there is no step {}: the last is {last}", self.wanted.start()),
            };
            diagnostics.push(Diagnostic::warning("no-steps", message));
        }
        self.writer.write(&Event::End { steps: self.steps, finished }, &mut self.text);
        Traced { text: (self.starts > 0 || !failed).then_some(self.text), diagnostics }
    }
}

fn size_text(bytes: usize) -> String {
    let units = [("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10)];
    match units.into_iter().find(|(_, unit)| bytes.is_multiple_of(*unit)) {
        Some((name, unit)) => format!("{} {name}", bytes / unit),
        None => format!("{bytes} bytes"),
    }
}
