//! Drives lowered code over an input: its cases and parts, and the ways in which a run can halt.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::Puzzle;
use crate::diagnostic::Diagnostic;
use crate::engine::{Cause, Engine, Halt, Tier};
use crate::input::{Cases, Source};
use crate::ir::SiteId;
use crate::limits::{CALL_DEPTH, DEFAULT_MEMORY, DEFAULT_TIMEOUT, MEMO_CALL_DEPTH};
use crate::lower::Lowered;
use crate::platform;
use crate::program::Repetition;
use crate::runtime::{Runtime, STOP, context};

/// Starting a case or a part takes about as long as this many passes of a loop.
const WORK_OF_START: u64 = 2_000;

const MORE_TIME: &str = if cfg!(playground) {
    "if the run is only long, raise the time limit"
} else {
    "if the run is only long, raise `--timeout`"
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    /// The input starts with a count of cases, and each answer with `#t `.
    pub multi: bool,
    /// The only part to answer. In a file that declares no parts, each line of the answer is one.
    pub part: Option<u32>,
    /// Whether unusual inputs are drawn as well.
    pub unusual: bool,
    /// Whoever has a clock raises the runner's stop flag after this long.
    pub timeout: Duration,
    pub memory_limit: usize,
    pub tier: Tier,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            multi: false,
            part: None,
            unusual: false,
            timeout: DEFAULT_TIMEOUT,
            memory_limit: DEFAULT_MEMORY,
            tier: Tier::Auto,
        }
    }
}

impl Settings {
    /// Which of so many declared parts are run.
    pub(super) fn parts(&self, declared: u32) -> RangeInclusive<u32> {
        self.part.map_or(1..=declared, |part| part..=part)
    }
}

/// How many inputs a runner will get. For just one, its sizes can be compiled in as constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Runs {
    One,
    Many,
}

/// Keeps its memory and its compiled code from one input to the next. It needs a large stack.
pub(crate) struct Runner<'a> {
    pub runtime: Runtime,
    pub settings: Settings,
    /// Raising this ends the run with the diagnostic for a time-out.
    pub stop: Arc<AtomicBool>,
    /// What all runs so far have cost, in passes of a loop, if the code counts those. Unlike their
    /// time, it is the same on every machine and engine.
    pub work: u64,
    /// Where in the output the answer to the last case starts.
    last_answer: usize,
    pub(super) repetition: &'a Repetition,
    lowered: &'a Lowered,
    engine: Engine<'a, Runtime>,
}

impl<'a> Runner<'a> {
    pub fn new(puzzle: &'a Puzzle, lowered: &'a Lowered, settings: Settings, runs: Runs) -> Self {
        let repetition = &puzzle.program.repetition;
        let enters_once =
            runs == Runs::One && !settings.multi && matches!(repetition, Repetition::Once);
        Self {
            runtime: lowered.runtime(settings.memory_limit),
            settings,
            stop: Arc::default(),
            work: 0,
            last_answer: 0,
            repetition,
            lowered,
            engine: Engine::new(&lowered.module, settings.tier, enters_once),
        }
    }

    /// Runs every case and part. The runtime is left with the output, and with the source, which
    /// has the warnings.
    pub fn run(&mut self, input: Source) -> Result<(), Diagnostic> {
        self.runtime.input = input;
        self.runtime.output.clear();
        (self.last_answer, self.runtime.score) = (0, 0);
        let declared = Cases::of(&self.runtime.schema.program, self.settings.multi);
        let cases = self.runtime.input.begin_cases(declared.as_ref())?;
        let mut case = 1;
        while self.runtime.input.start_case(case)? {
            self.last_answer = self.runtime.output.len();
            let ran = self.run_case(case, cases.unwrap_or(case));
            ran.map_err(|error| within(error, "case", case, cases))?;
            if self.settings.multi {
                self.number_answer(self.last_answer, case);
            }
            case += 1;
        }
        self.runtime.input.finish()
    }

    /// The part of the output that answers the last case.
    pub fn last_answer(&self) -> &str {
        &self.runtime.output[self.last_answer..]
    }

    /// Whether each probe has fired in any run so far.
    pub fn fired(&self) -> Vec<bool> {
        self.runtime.coverage.hits.iter().map(|&hits| hits > 0).collect()
    }

    pub(super) fn run_case(&mut self, case: i64, cases: i64) -> Result<(), Diagnostic> {
        let Repetition::Parts(parts) = *self.repetition else {
            let start = self.runtime.output.len();
            return self.enter(case, cases).and_then(|()| self.keep_chosen_line(start));
        };
        let chosen = self.settings.parts(parts);
        chosen.clone().try_for_each(|part| {
            if part > *chosen.start() {
                self.runtime.input.rewind();
            }
            let (part, parts) = (i64::from(part), i64::from(parts));
            self.enter(part, parts).map_err(|error| within(error, "part", part, Some(parts)))
        })
    }

    /// Cuts the answer that starts at this offset down to the line that stands for the chosen part.
    fn keep_chosen_line(&mut self, start: usize) -> Result<(), Diagnostic> {
        let Some(part) = self.settings.part else { return Ok(()) };
        let answer = self.runtime.output.split_off(start);
        let line = answer.lines().nth(part as usize - 1).ok_or_else(|| {
            let message = format!("there is no part {part}: the answer has no line {part}");
            Diagnostic::error(NO_SUCH_PART, message)
                .help("in a file that declares no `parts`, each line of the answer is a part")
        })?;
        self.runtime.output.extend([line, "\n"]);
        Ok(())
    }

    /// Runs the lowered code once, from a fresh state, for one of so many cases or parts.
    pub(super) fn enter(&mut self, round: i64, rounds: i64) -> Result<(), Diagnostic> {
        // Code with no loop never looks at the flag, and there may be very many cases of it.
        if platform::is_raised(&self.stop) {
            return Err(out_of_time(self.settings.timeout));
        }
        self.runtime.begin(round, rounds)?;
        let ran = self.engine.run(self.lowered.entry, &mut self.runtime, &self.stop);
        self.work += WORK_OF_START + self.runtime.word(context::PASSES) as u64;
        match ran {
            Err(Halt { cause: Cause::Error(error), .. }) if error.code() == STOP => Ok(()),
            ran => ran.map_err(|halt| self.explain(halt)),
        }
    }

    fn explain(&mut self, halt: Halt) -> Diagnostic {
        let diagnostic = match halt.cause {
            Cause::Error(diagnostic) => diagnostic,
            Cause::Stopped => self.timed_out(&halt.sites),
            Cause::TooDeep => self.too_deep(&halt.sites),
        };
        self.runtime.input.explain(self.lowered.locate(diagnostic, &halt.sites))
    }

    fn timed_out(&self, sites: &[SiteId]) -> Diagnostic {
        let error = out_of_time(self.settings.timeout);
        match self.lowered.recursing_def(sites) {
            Some(name) => error.help(format!(
                "if `{name}` is asked the same again and again, write `memo def {name}`; \
                 {MORE_TIME}"
            )),
            None if self.runtime.awaits_cycle() => error.help(format!(
                "the state of a `repeat` has not come round; name what matters in `alike`, and \
                 what counts on in `adding`; {MORE_TIME}",
            )),
            None => error,
        }
    }

    fn too_deep(&self, sites: &[SiteId]) -> Diagnostic {
        let limit = if sites.len() > MEMO_CALL_DEPTH { MEMO_CALL_DEPTH } else { CALL_DEPTH };
        let message = format!("calls are nested deeper than the limit of {limit}");
        let long_one = match self.lowered.recursing_def(sites) {
            Some(name) => format!("a loop, a search or `memo def {name}`"),
            None => "a loop or a search".to_owned(),
        };
        Diagnostic::error("too-deep", message)
            .help(format!("a recursion needs a case that ends it; a long one can be {long_one}"))
    }

    /// Puts `#t ` before the answer that starts at this offset, unless the file has done so.
    fn number_answer(&mut self, start: usize, case: i64) {
        let output = &mut self.runtime.output;
        let number = format!("#{case}");
        if output.len() == start {
            *output += &format!("{number}\n");
        } else if !matches!(self.repetition, Repetition::Cases { .. })
            || output[start..].split_whitespace().next() != Some(&number)
        {
            output.insert_str(start, &format!("{number} "));
        }
    }
}

pub(crate) const NO_SUCH_PART: &str = "no-such-part";
pub(crate) const OUT_OF_TIME: &str = "time-limit";

pub(crate) fn out_of_time(limit: Duration) -> Diagnostic {
    let message = format!("the run did not end within the limit of {} s", limit.as_secs_f64());
    Diagnostic::error(OUT_OF_TIME, message)
        .help(format!("see that every loop can end; {MORE_TIME}"))
}

/// Says which of several cases or parts an error is in. Their number may not be known yet.
pub(super) fn within(
    mut error: Diagnostic,
    what: &str,
    round: i64,
    rounds: Option<i64>,
) -> Diagnostic {
    error.details_mut().message += &match rounds {
        Some(..=1) => String::new(),
        Some(rounds) => format!(" (in {what} {round} of {rounds})"),
        None => format!(" (in {what} {round})"),
    };
    error
}
