//! The events that a traced run sends to its observer. Only code lowered for a trace sends any.

use std::any::Any;
use std::sync::Arc;

use super::heap::Handle;
use super::world::geometry::Cell;
use super::{Addr, Fallible, Runtime};
use crate::diagnostic::Span;
use crate::program::{LayerId, Type};

pub(crate) trait Observer: Any + Send {
    /// Receives a signal. Returning an error ends the run.
    fn observe(&mut self, rt: &Runtime, signal: Signal) -> Fallible<()>;

    /// Whether the run should spend time working out the facts that explain the innermost activity.
    fn wants_reasons(&self) -> bool;

    /// A mark of the journal is about to be opened. Gives the observer's position among the writes,
    /// which [`Signal::Undone`] hands back.
    fn before_mark(&mut self, is_outermost: bool) -> usize;
}

#[derive(Clone, Copy)]
pub(crate) enum Signal<'a> {
    /// The values that a layer's grid has codes for, as a list in the order of the codes.
    Codes(LayerId, Handle),
    /// The set-up of a case or a part is over, and `run` begins.
    Start,
    /// `run` has ended. If a `stop` ended it, some activities are still open.
    Finish,
    /// An activity starts. The words are the values of its bindings. Those of a pass end with its
    /// number, from 1.
    Enter(&'a Arc<Activity>, &'a [i64]),
    /// The innermost activity has succeeded.
    Succeed,
    /// The innermost activity has failed. Nothing is undone yet.
    Fail,
    /// So many bytes at this address are about to be written.
    Write(Addr, i64),
    /// The writes since the observer was at this position have been undone.
    Undone(usize),
    /// The tables of an endless world have moved. This gives the new address for an old one.
    Relocated(&'a (dyn Fn(Addr) -> Addr + Sync)),
    /// The value of a `var` that `run` declares, and its address unless it is in registers.
    Variable(&'a str, Value<'a>, Option<Addr>),
    /// The value of a part of a condition, or of a key that breaks a tie.
    Fact(Span, Value<'a>),
    /// The facts just given are why this condition does not hold.
    ConditionFailed(Span),
    /// A search has ended, and this search record holds what it reached.
    Searched(Handle),
    /// A search over all ways has ended. These are the cells to show, each with its distance.
    Walked(&'a [(Cell, i64)]),
    /// The facts just given are the keys of one of a search's nearest goals.
    Candidate(Cell),
    /// A plan that has found its best way is going over it, and has just made this move.
    PlanMoved(&'a Activity, &'a [i64]),
    /// The result of the innermost activity, which is a query or an `after`.
    Outcome(Value<'a>),
    Cycle(Cycle),
}

/// A loop's state has come round.
#[derive(Clone, Copy)]
pub(crate) struct Cycle {
    pub span: Span,
    /// The two passes after which it was alike, where 0 is the start.
    pub passes: [i64; 2],
    pub skipped_laps: i64,
    /// Whether only the keys of an `alike` were compared.
    pub by_keys: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Value<'a> {
    pub ty: &'a Type,
    pub words: &'a [i64],
}

/// A piece of code that signals when it is entered, and whether it succeeds or fails.
#[derive(Debug)]
pub(crate) struct Activity {
    pub role: Role,
    /// Empty unless the file names it.
    pub name: String,
    pub span: Span,
    /// Its parameters or loop variables.
    pub bindings: Vec<(String, Type)>,
}

/// What kind of code an activity is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Rule,
    Priority,
    /// One alternative of a priority.
    Alternative,
    /// A statement that changes the state or prints.
    Action,
    /// A `let`, a `when`, or a loop that a trace shows as a single step.
    Statement,
    /// A `together`, whose writes take effect only when it ends.
    Together,
    /// A search, regions or a plan.
    Query,
    /// An `after`, whose changes are undone when it ends.
    After,
    /// One pass of a loop.
    Pass,
    /// Code that fails as a whole: a call of a rule, the body of a `try`, a `for all`.
    Group,
    /// Code that runs only to explain a condition, and that an untraced run would not execute.
    Explanation,
}

impl Role {
    pub fn is_rule(self) -> bool {
        matches!(self, Self::Rule | Self::Priority)
    }
}

impl Runtime {
    pub fn notify(&mut self, signal: Signal) -> Fallible<()> {
        let Some(mut observer) = self.observer.take() else { return Ok(()) };
        let told = observer.observe(self, signal);
        self.observer = Some(observer);
        told
    }

    /// Whether a write of the state must pass the `log` methods, for the journal or for a trace.
    #[inline]
    pub fn logs_writes(&self) -> bool {
        self.journaling() || self.observer.is_some()
    }

    #[inline(always)]
    pub fn signal_write(&mut self, at: Addr, size: i64) -> Fallible<()> {
        if self.observer.is_some() { self.notify_of_write(at, size) } else { Ok(()) }
    }

    #[cold]
    fn notify_of_write(&mut self, at: Addr, size: i64) -> Fallible<()> {
        self.notify(Signal::Write(at, size))
    }

    pub fn signal_mark(&mut self) -> i64 {
        let is_outermost = !self.journaling();
        self.observer.as_mut().map_or(0, |observer| observer.before_mark(is_outermost) as i64)
    }

    pub fn wants_reasons(&self) -> bool {
        self.observer.as_ref().is_some_and(|observer| observer.wants_reasons())
    }
}
