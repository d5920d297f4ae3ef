//! What is declared of the cases of an input: what stands round them, and how many there may be.

use super::spec::{FormSpec, Limits};
use crate::diagnostic::Span;
use crate::program::{Framing, Program, Repetition};

/// The name of the number of cases, where the rules give it none.
const NAME: &str = "cases";

#[derive(Clone, Debug)]
pub(crate) struct Cases {
    /// The name by which `--set` gives their number.
    pub name: String,
    pub(super) framing: Framing,
    pub(super) limits: Option<Limits>,
    /// Under `--multi` the rules do not declare them.
    pub(super) declared: Option<Span>,
}

impl Cases {
    /// `multi` asks for a count of cases, unless the rules declare cases of their own.
    pub fn of(program: &Program, multi: bool) -> Option<Self> {
        let Repetition::Cases { framing, count, limits, span } = &program.repetition else {
            let (framing, limits, declared) = (Framing::Count, None, None);
            return multi.then(|| Self { name: NAME.into(), framing, limits, declared });
        };
        Some(Self {
            name: count.map_or(NAME, |count| &program[count].name).into(),
            framing: framing.clone(),
            limits: limits.map(|(low, high)| Limits::new(low, high)),
            declared: Some(*span),
        })
    }

    /// How many cases a drawn input may have.
    pub(super) fn drawable(&self) -> Limits {
        self.limits.unwrap_or(Limits::new(1, i64::MAX))
    }

    pub(super) fn sentinel(&self) -> Option<&str> {
        if let Framing::Sentinel(line) = &self.framing { Some(line) } else { None }
    }

    pub(super) fn spec(&self) -> FormSpec {
        let span = self.declared.unwrap_or_default();
        FormSpec { name: NAME.into(), span, ..FormSpec::default() }
    }
}
