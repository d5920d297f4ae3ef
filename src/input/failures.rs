//! Counts the refused attempts at one draw, and says why it is given up.

use super::conventions::UNUSUAL;
use super::messages::BAD_SETTING;
use crate::diagnostic::{Diagnostic, Origin, Severity};
use crate::limits::MAX_DRAW_WORK;

const GENERATE_HELP: &str = "a `generate` can build an item that chance seldom gives";

pub(super) struct Failures {
    /// How many refusals there may be before the draw is given up.
    max_attempts: u32,
    /// One error for each code and place in the rules, and how often it came.
    kinds: Vec<(Diagnostic, u32)>,
    pub count: u32,
    /// The bytes of text that the refused attempts have written.
    work: usize,
}

impl Failures {
    pub fn new(max_attempts: u32) -> Self {
        Self { max_attempts, kinds: Vec::new(), count: 0, work: 0 }
    }

    /// A case that has been drawn earns more attempts for the next.
    pub fn note_success(&mut self) {
        (self.count, self.work) = (self.count / 2, 0);
    }

    /// Counts a refused attempt that wrote `work` bytes. After too many it fails, naming the
    /// commonest.
    pub fn note(&mut self, mut error: Diagnostic, work: usize) -> Result<(), Diagnostic> {
        error.details_mut().labels.retain(|label| label.origin == Origin::Rules);
        let place =
            |it: &Diagnostic| (it.details().code, it.details().labels.first().map(|it| it.span));
        match self.kinds.iter_mut().find(|kind| place(&kind.0) == place(&error)) {
            Some(kind) => kind.1 += 1,
            None => self.kinds.push((error, 1)),
        }
        self.count += 1;
        self.work += work;
        if self.count < self.max_attempts && self.work < MAX_DRAW_WORK {
            return Ok(());
        }
        Err(self.commonest())
    }

    /// The error that gives up the draw. At least one failure must have been noted.
    pub fn commonest(&self) -> Diagnostic {
        let total: u32 = self.kinds.iter().map(|kind| kind.1).sum();
        let commonest = self.kinds.iter().max_by_key(|kind| kind.1);
        let (mut commonest, times) = commonest.expect("a failure has been noted").clone();
        if commonest.code() == BAD_SETTING {
            return commonest;
        }
        let wanted = if commonest.code() == UNUSUAL { "usual" } else { "valid" };
        let details = commonest.details_mut();
        let often = if times == total { "each time".into() } else { format!("{times} times") };
        details.message =
            format!("no {wanted} input came of {total} draws: {often}, {}", details.message);
        details.help = match details.code {
            "false-assumption" | "piece-does-not-fit" => Some(GENERATE_HELP.into()),
            UNUSUAL => Some(format!("{GENERATE_HELP}, and `--unusual` draws any valid input")),
            _ => details.help.take(),
        };
        (details.code, details.severity) = ("cannot-draw", Severity::Error);
        commonest
    }
}
