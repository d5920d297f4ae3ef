//! The stack of the activities that are running, and how the trace treats each.

use std::sync::Arc;

use super::describe::SourceText;
use crate::runtime::observer::{Activity, Role};
use crate::trace::Focus;
use crate::trace::event::{Binding, Call};

pub(super) struct Frame {
    pub activity: Arc<Activity>,
    pub treatment: Treatment,
    /// The values of its parameters or loop variables. It is empty if they will not be shown.
    pub bindings: Vec<Binding>,
    /// How many steps there had been when it started.
    pub steps_before: u64,
    /// If it is a pass of a loop, its number.
    pub pass: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Treatment {
    /// It is no step itself, but what it does is shown as steps. The number is its depth, that of
    /// `run` being 0.
    Open(usize),
    /// It is shown as one step.
    Step,
    /// It lies within a step, and is among that step's notes.
    Noted,
    /// It lies within a step, and nothing is said of it.
    Unnoted,
}

pub(super) struct Frames {
    focus: Focus,
    open: Vec<Frame>,
    /// How many activities are running inside one that hides them: see [`Frames::is_hiding`].
    hidden: usize,
}

impl Frames {
    pub fn new(focus: Focus) -> Self {
        Self { focus, open: Vec::new(), hidden: 0 }
    }

    /// Whether every change is made by some step.
    pub fn steps_cover_all_changes(&self) -> bool {
        matches!(self.focus, Focus::Depth(_))
    }

    /// The innermost activity, unless that is hidden.
    pub fn top(&self) -> Option<&Frame> {
        self.open.last().filter(|_| self.hidden == 0)
    }

    /// Whether the code that runs now is inside a query, an explanation or an `after` that is not
    /// opened.
    pub fn is_hiding(&self) -> bool {
        self.open.last().is_some_and(|frame| match frame.activity.role {
            Role::Query | Role::Explanation => true,
            Role::After => !matches!(frame.treatment, Treatment::Open(_)),
            _ => false,
        })
    }

    pub fn push_hidden(&mut self) {
        self.hidden += 1;
    }

    pub fn push(&mut self, frame: Frame) {
        self.open.push(frame);
    }

    /// Gives nothing for a hidden activity.
    pub fn pop(&mut self) -> Option<Frame> {
        if self.hidden > 0 {
            self.hidden -= 1;
            return None;
        }
        self.open.pop()
    }

    /// How to treat an activity that starts now, or `None` if it lies within a step.
    pub fn treatment_for(&self, activity: &Activity) -> Option<Treatment> {
        let parent = self.open.last();
        let Treatment::Open(depth) = parent.map_or(Treatment::Open(0), |frame| frame.treatment)
        else {
            return None;
        };
        let in_statement =
            parent.is_some_and(|it| matches!(it.activity.role, Role::Action | Role::Statement));
        Some(match (&self.focus, activity.role) {
            (_, Role::Explanation) => Treatment::Unnoted,
            (Focus::Rules(names), Role::Rule | Role::Priority | Role::Query)
                if names.contains(&activity.name) =>
            {
                Treatment::Step
            }
            (Focus::Rules(_), Role::Together | Role::Query) => Treatment::Unnoted,
            (Focus::Rules(_), _) | (_, Role::Alternative | Role::Pass | Role::Group) => {
                Treatment::Open(depth)
            }
            (_, Role::After) if in_statement => Treatment::Open(depth),
            (_, Role::Together | Role::Query) => Treatment::Step,
            (Focus::Depth(deepest), _) if depth + 1 < *deepest => Treatment::Open(depth + 1),
            _ => Treatment::Step,
        })
    }

    /// The named activities that are open, the outermost first.
    pub fn calls(&self, source_text: &SourceText) -> Vec<Call> {
        let named = self.shown().filter(|frame| !frame.activity.name.is_empty());
        named.map(|frame| source_text.call(&frame.activity, frame.bindings.clone())).collect()
    }

    /// The variables of the loops that are open.
    pub fn loops(&self) -> Vec<Binding> {
        let passes = self.shown().filter(|frame| frame.activity.role == Role::Pass);
        passes.flat_map(|frame| frame.bindings.iter().cloned()).collect()
    }

    /// The number of the outermost pass that is open.
    pub fn round(&self) -> Option<u64> {
        self.shown().find_map(|frame| frame.pass)
    }

    fn shown(&self) -> impl Iterator<Item = &Frame> {
        self.open
            .iter()
            .take_while(|frame| matches!(frame.treatment, Treatment::Open(_) | Treatment::Step))
    }
}
