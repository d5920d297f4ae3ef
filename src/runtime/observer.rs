//! The events that a traced run sends to its observer. Only code lowered for a trace sends any.

use std::any::Any;
use std::sync::Arc;

use super::heap::Handle;
use super::world::geometry::Cell;
use super::{Fallible, Runtime};
use crate::diagnostic::Span;
use crate::program::{LayerId, Type};

pub(crate) trait Observer: Any + Send {
    /// Receives a signal. Returning an error ends the run.
    fn observe(&mut self, rt: &Runtime, signal: Signal) -> Fallible<()>;

    /// Whether the run should spend time working out the facts that explain the innermost activity.
    fn wants_reasons(&self) -> bool;
}

#[derive(Clone, Copy)]
pub(crate) enum Signal<'a> {
    /// The values that a layer's grid has codes for, as a list in the order of the codes.
    Codes(LayerId, Handle),
    /// The set-up of a case or a part is over, and `run` begins.
    Start,
    /// `run` has ended. If a `stop` ended it, some activities are still open.
    Finish,
    /// An activity starts. The words are the values of its bindings.
    Enter(&'a Arc<Activity>, &'a [i64]),
    /// The innermost activity has succeeded.
    Succeed,
    /// The innermost activity has failed. Nothing is undone yet.
    Fail,
    /// The value of a `var` that `run` declares.
    Variable(&'a str, Value<'a>),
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

    pub fn wants_reasons(&self) -> bool {
        self.observer.as_ref().is_some_and(|observer| observer.wants_reasons())
    }
}
