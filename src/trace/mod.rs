//! Shows what a run did, and why: as text, as JSON Lines, or as a page that plays it.
//!
//! A traced run sends signals to the recorder in `record`, which turns them into the events of
//! `event`. Start reading with those. The `sink` keeps the events that were asked for and hands
//! them to a [`Writer`], so each format is made from the events alone: `text` for a terminal, and
//! JSON Lines, which `page` embeds with the scripts in `player/`. `looks` gives the events
//! their colours and symbols. A `history` is another view of the same signals, for `difference`.
//! A `figure` is one board of the run, drawn as SVG.

pub(crate) mod event;
#[cfg(feature = "cli")]
pub(crate) mod figure;
pub(crate) mod history;
mod looks;
mod page;
mod record;
mod searches;
mod sink;
mod text;

#[cfg(playground)]
pub(crate) use page::packed;
pub(crate) use page::page;
pub(crate) use text::{Board, Excerpt};

use std::any::Any;
use std::ops::RangeInclusive;

use crate::diagnostic::Diagnostic;
use crate::limits::DEFAULT_TRACE_BYTES;
use crate::lower::{Lowered, Mode};
use crate::program::LayerId;
use crate::puzzle::{Puzzle, Runner, Runs, Settings};
use crate::report::Colors;
use event::Event;
use record::Recorder;
use sink::EventSink;

/// The rules file that is traced.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub puzzle: &'a Puzzle,
    pub name: &'a str,
    pub source: &'a str,
}

#[derive(Clone, Debug)]
pub(crate) struct Options {
    pub format: Format,
    pub focus: Focus,
    /// Whether steps say what was tried and searched, and failures are shown.
    pub why: bool,
    /// The numbers of the steps to show. The run is stopped after the last.
    pub steps: RangeInclusive<u64>,
    /// The most bytes of output. For a page it limits the events before they are compressed.
    pub max_size: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Format {
    Text(Colors),
    /// One layer after each step, in the input's codes.
    Layer(LayerId),
    /// The same with the pieces on it. A file may have no layer.
    Board(Option<LayerId>),
    Json,
    Page,
}

/// What counts as a step.
#[derive(Clone, Debug)]
pub(crate) enum Focus {
    /// At depth 1, what `run` does; at 2, what each of those does; and so on.
    Depth(usize),
    /// Each call of these rules, wherever it is.
    Rules(Vec<String>),
}

impl Options {
    /// A page of the whole run.
    pub fn replay() -> Self {
        Self {
            format: Format::Page,
            focus: Focus::Depth(1),
            why: true,
            steps: 1..=u64::MAX,
            max_size: DEFAULT_TRACE_BYTES,
        }
    }
}

pub(crate) struct Traced {
    /// `None` if the run never got past its input.
    pub text: Option<String>,
    /// The input's warnings, a warning if there is less to see than was asked for, and the error
    /// that ended the run.
    pub diagnostics: Vec<Diagnostic>,
}

/// Makes a runner that is traced, has `run` run it, and gives the trace.
pub(crate) fn trace(
    subject: Subject,
    settings: Settings,
    options: &Options,
    run: impl FnOnce(&mut Runner) -> Result<(), Diagnostic>,
) -> Traced {
    let writer: Box<dyn Writer> = match options.format {
        Format::Text(colors) => Box::new(text::TextWriter::new(colors)),
        Format::Layer(layer) => Box::new(text::LayerCodes::new(layer.index())),
        Format::Board(layer) => Box::new(text::LayerCodes::with_pieces(layer.map(LayerId::index))),
        Format::Json | Format::Page => Box::new(JsonLines),
    };
    let lowered = subject.puzzle.lower(Mode::Trace);
    let mut traced = record(subject, &lowered, settings, options, writer, run);
    // The playground has the player as a file of its own, and would download it twice.
    if matches!(options.format, Format::Page) && !cfg!(playground) {
        traced.text = traced.text.map(|events| page(&events, None));
    }
    traced
}

/// The text of the steps of the default replay that explain one activation.
pub(crate) fn excerpt(
    subject: Subject,
    lowered: &Lowered,
    settings: Settings,
    wanted: &Excerpt,
    run: impl FnOnce(&mut Runner) -> Result<(), Diagnostic>,
) -> String {
    let options = Options { steps: wanted.steps(), ..Options::replay() };
    let writer = Box::new(text::ExcerptWriter::new(wanted.clone()));
    record(subject, lowered, settings, &options, writer, run).text.unwrap_or_default()
}

/// Hands the events of a run to a writer, whatever the format of the options.
fn record(
    subject: Subject,
    lowered: &Lowered,
    settings: Settings,
    options: &Options,
    writer: Box<dyn Writer>,
    run: impl FnOnce(&mut Runner) -> Result<(), Diagnostic>,
) -> Traced {
    let sink = EventSink::new(writer, subject, options);
    let mut runner = Runner::new(subject.puzzle, lowered, settings, Runs::One);
    let recorder = Recorder::new(sink, subject.source, options, settings);
    runner.runtime.observer = Some(Box::new(recorder));

    let ran = run(&mut runner);

    let recorder = runner.runtime.observer.take().map(|observer| observer as Box<dyn Any>);
    let recorder = recorder.and_then(|any| any.downcast::<Recorder>().ok());
    let mut traced = recorder.expect("a run keeps its observer").close(&runner.runtime, ran.err());
    traced.diagnostics.splice(..0, runner.runtime.input.take_findings());
    traced
}

/// Puts events into one format.
trait Writer: Send {
    fn write(&mut self, event: &Event, out: &mut String);

    /// Whether it wants no more events, so that the run can be stopped.
    fn has_enough(&self) -> bool {
        false
    }
}

struct JsonLines;

impl Writer for JsonLines {
    fn write(&mut self, event: &Event, out: &mut String) {
        *out +=
            &serde_json::to_string(event).expect("an event has no maps, so it always serialises");
        out.push('\n');
    }
}
