//! What a traced run tells whoever is watching it. No other run is lowered to say anything.

use std::any::Any;
use std::sync::Arc;

use super::heap::Handle;
use super::world::geometry::Cell;
use super::{Fallible, Runtime};
use crate::diagnostic::Span;
use crate::program::{LayerId, Type};

pub(crate) trait Observer: Any + Send {
    /// An error ends the run.
    fn observe(&mut self, rt: &Runtime, signal: Signal) -> Fallible<()>;

    /// Whether the innermost activity is worth the work of explaining.
    fn wants_reasons(&self) -> bool;

    /// The states of the running plan that it wishes to be taken through.
    fn states_to_replay(&self) -> Vec<usize>;
}

#[derive(Clone, Copy)]
pub(crate) enum Signal<'a> {
    /// The values that a layer's grid has codes for, as a list in the order of the codes.
    Codes(LayerId, Handle),
    /// The set-up of a case or a part is over, and `run` begins.
    Start,
    /// `run` has ended. After a `stop`, some activities have not.
    Finish,
    /// With the words of the activity's bindings.
    Enter(&'a Arc<Activity>, &'a [i64]),
    /// The innermost activity has ended well.
    Succeed,
    /// The innermost activity has failed. Nothing is undone yet.
    Fail,
    /// The value of a `var` that `run` declares.
    Variable(&'a str, Value<'a>),
    /// The value of a part of a condition, or of a key that breaks a tie.
    Fact(Span, Value<'a>),
    /// The facts just given are why this condition does not hold.
    ConditionFailed(Span),
    /// A search has ended, and this walk holds what it reached.
    Searched(Handle),
    /// The facts just given are the keys of one of a search's nearest goals.
    Candidate(Cell),
    /// A plan has gone from one numbered state to another by this step, the best way there so far.
    PlanStepped([usize; 2], &'a Activity, &'a [i64]),
    /// The plan's best state so far is this one, or else the last that it arrived at.
    PlanBest(Option<usize>),
    /// The runtime is in the plan's state of this number, the next on its winning course.
    PlanReplayed(usize),
    /// What the innermost activity, a query or a supposition, comes to.
    Outcome(Value<'a>),
}

#[derive(Clone, Copy)]
pub(crate) struct Value<'a> {
    pub ty: &'a Type,
    pub words: &'a [i64],
}

/// A piece of code that says when it is entered and how it ends.
#[derive(Debug)]
pub(crate) struct Activity {
    pub role: Role,
    /// Empty unless the file names it.
    pub name: String,
    pub span: Span,
    /// Its parameters or loop variables.
    pub bindings: Vec<(String, Type)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Rule,
    Priority,
    Alternative,
    /// A statement that changes the state or prints.
    Action,
    /// A `let`, a `when`, or a loop that is best told as one thing.
    Statement,
    /// Its writes land only when it ends.
    Together,
    /// A search, regions or a plan.
    Query,
    /// An `after`.
    After,
    /// One pass of a loop.
    Pass,
    /// Code that fails as a whole: a call of a rule, the body of a `try`, a `for all`.
    Group,
    /// Code that runs only to explain, and is no part of the story.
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
