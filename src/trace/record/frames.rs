//! The activities that a run is in the midst of, and the part that each plays in the trace.

use std::sync::Arc;

use super::words::Listing;
use crate::runtime::observer::{Activity, Role};
use crate::trace::Focus;
use crate::trace::event::{Binding, Call};

pub(super) struct Frame {
    pub activity: Arc<Activity>,
    pub part: Part,
    /// Empty where they will not be shown.
    pub bindings: Vec<Binding>,
    pub steps_before: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    /// What it does is told in steps. It is this deep, `run` being at 0.
    Open(usize),
    Step,
    /// It lies within a step, and is among that step's notes.
    Noted,
    /// It lies within a step, and nothing is said of it.
    Unnoted,
}

pub(super) struct Frames {
    focus: Focus,
    open: Vec<Frame>,
    /// How many activities are open within one that keeps them to itself.
    hidden: usize,
}

impl Frames {
    pub fn new(focus: Focus) -> Self {
        Self { focus, open: Vec::new(), hidden: 0 }
    }

    /// Whether every change is made by some step.
    pub fn cover_all(&self) -> bool {
        matches!(self.focus, Focus::Depth(_))
    }

    /// The innermost activity, unless that is hidden.
    pub fn top(&self) -> Option<&Frame> {
        self.open.last().filter(|_| self.hidden == 0)
    }

    /// Whether what runs now is the inner working of a query, a what-if or an explanation.
    pub fn is_hiding(&self) -> bool {
        self.open.last().is_some_and(|frame| match frame.activity.role {
            Role::Query | Role::Explanation => true,
            Role::After => !matches!(frame.part, Part::Open(_)),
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

    /// The part of an activity that starts now, or `None` if it lies within a step.
    pub fn part_for(&self, activity: &Activity) -> Option<Part> {
        let parent = self.open.last();
        let Part::Open(depth) = parent.map_or(Part::Open(0), |frame| frame.part) else {
            return None;
        };
        let in_statement =
            parent.is_some_and(|it| matches!(it.activity.role, Role::Action | Role::Statement));
        Some(match (&self.focus, activity.role) {
            (_, Role::Explanation) => Part::Unnoted,
            (Focus::Rules(names), Role::Rule | Role::Priority | Role::Query)
                if names.contains(&activity.name) =>
            {
                Part::Step
            }
            (Focus::Rules(_), Role::Together | Role::Query) => Part::Unnoted,
            (Focus::Rules(_), _) | (_, Role::Alternative | Role::Pass | Role::Group) => {
                Part::Open(depth)
            }
            (_, Role::After) if in_statement => Part::Open(depth),
            (_, Role::Together | Role::Query) => Part::Step,
            (Focus::Depth(deepest), _) if depth + 1 < *deepest => Part::Open(depth + 1),
            _ => Part::Step,
        })
    }

    /// The named activities that are open, the outermost first.
    pub fn calls(&self, listing: &Listing) -> Vec<Call> {
        let named = self.shown().filter(|frame| !frame.activity.name.is_empty());
        named.map(|frame| listing.call(&frame.activity, frame.bindings.clone())).collect()
    }

    /// The variables of the loops that are open.
    pub fn loops(&self) -> Vec<Binding> {
        let passes = self.shown().filter(|frame| frame.activity.role == Role::Pass);
        passes.flat_map(|frame| frame.bindings.iter().cloned()).collect()
    }

    fn shown(&self) -> impl Iterator<Item = &Frame> {
        self.open.iter().take_while(|frame| matches!(frame.part, Part::Open(_) | Part::Step))
    }
}
