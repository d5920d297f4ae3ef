//! The events that a traced run sends to its observer. Only code lowered for a trace sends any.

use std::any::Any;
use std::sync::Arc;

use super::heap::Handle;
use super::world::geometry::Cell;
use super::{Addr, Fallible, Runtime};
use crate::diagnostic::Span;
use crate::program::{Aggregate, LayerId, Type};

pub(crate) trait Observer: Any + Send {
    /// Receives a signal. Returning an error ends the run.
    fn observe(&mut self, rt: &Runtime, signal: Signal) -> Fallible<()>;

    /// Whether the run should spend time working out the facts that explain the innermost activity.
    fn wants_reasons(&self) -> bool;

    /// Whether the run should spend time on this. A yes to an aggregate binds it to signal its end.
    fn wants(&mut self, topic: Topic) -> bool;

    /// A mark of the journal is about to be opened. Gives the observer's position among the writes,
    /// which [`Signal::Undone`] hands back.
    fn before_mark(&mut self, is_outermost: bool) -> usize;
}

/// Work that only an explanation needs.
#[derive(Clone, Copy)]
pub(crate) enum Topic<'a> {
    /// The items and the result of an aggregate that is about to start.
    Aggregate(&'a Arc<AggregateSite>),
    /// A [`Role::Example`] or a [`Role::SetUp`].
    Example,
    /// Working out again what a `memo def` may remember.
    Recomputation,
}

#[derive(Clone, Copy)]
pub(crate) enum Signal<'a> {
    /// The values that a layer's grid has codes for, as a list in the order of the codes.
    Codes(LayerId, Handle),
    /// The set-up of a case or a part is over, and `run` begins.
    Start,
    /// `run` has ended. If a `stop` ended it, some activities are still open.
    Finish,
    /// An activity starts. The words are the values of its bindings. Those of a pass end with the
    /// number of its round, from 1.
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
    /// The states along the route that a search has found. Each has its distance, and the address
    /// of the values that it carries, which are the activity's bindings.
    Carried(&'a Activity, &'a [(i64, Addr)]),
    /// Starts or ends code that is not to be explained, since an example will stand for it.
    Hush(bool),
    /// The locals from outside it that the innermost aggregate which is wanted uses.
    Arguments(&'a Activity, &'a [i64]),
    /// An item of that aggregate: the values of its locals, and what it adds
    /// or the first word of its first key.
    Item(&'a [i64], i64),
    /// That aggregate has ended with this count or sum.
    Total(i64),
    /// It has ended, and is one that a single item decides.
    Chose(Choice<'a>),
    /// A `memo def` has worked out the result for these arguments.
    Remembered(&'a Activity, &'a [i64], Value<'a>),
    /// The action of an `after` has succeeded, and its value comes next.
    Supposed,
    /// A loop starts that may keep the best of its what-ifs in a variable.
    Trials,
    /// Such a loop has given this variable a new value.
    Kept(&'a str),
    /// The result of the innermost activity, which is a query or an `after`.
    Outcome(Value<'a>),
    Cycle(Cycle),
}

/// An aggregate in the source.
#[derive(Debug)]
pub(crate) struct AggregateSite {
    /// `Last` stands for the last item of a `sorted`.
    pub aggregate: Aggregate,
    pub span: Span,
    /// Whether it is mere arithmetic, with no `by`, what-if or search to decide it.
    pub is_plain: bool,
    pub has_by: bool,
    /// What it ranks its items by. Without `by`, that is the item.
    pub keys: Vec<(Span, Type)>,
    /// The locals of its clauses. Those that the checker made have no names.
    pub locals: Vec<(String, Type)>,
}

/// An item is given as the words of its keys, and then those of its locals.
#[derive(Clone, Copy)]
pub(crate) struct Choice<'a> {
    pub winner: Option<&'a [i64]>,
    pub runner_up: Option<&'a [i64]>,
    /// How many keys the two share before one parts them.
    pub tied_keys: usize,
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
    /// A `let`, a `when`, or a loop over cells that calls no rule.
    Statement,
    /// Any other loop that a trace shows as a single step.
    Loop,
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
    /// One item of an aggregate, worked out again to be shown.
    Example,
    /// The value of a top-level `let`, worked out again to be shown.
    SetUp,
    /// A move of a plan's best way, made again once the search is over.
    PlanMove,
    /// A plan's objective, worked out again after those moves.
    Objective,
}

impl Role {
    pub fn is_rule(self) -> bool {
        matches!(self, Self::Rule | Self::Priority)
    }

    /// Whether it is a part of a plan that a trace shows, though the search is hidden.
    pub fn replays_plan(self) -> bool {
        matches!(self, Self::PlanMove | Self::Objective)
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

    pub fn wants(&mut self, topic: Topic) -> bool {
        self.observer.as_mut().is_some_and(|observer| observer.wants(topic))
    }

    pub fn wants_reasons(&self) -> bool {
        self.observer.as_ref().is_some_and(|observer| observer.wants_reasons())
    }
}
