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
    /// Whether it is an `after` or a plan whose moves are being recorded.
    pub has_moves: bool,
    /// How many notes were waiting for the next step when it started.
    pub notes_before: usize,
}

/// What the code that runs now lies within.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope {
    /// Whether it works out one of many items of an aggregate, so that nothing in it is noted.
    pub is_hushed: bool,
    /// The number of the innermost example, or 0.
    pub example: usize,
    /// Whether it is in a loop that is told pass by pass.
    pub in_round: bool,
    /// Whether it is in any loop. Within a what-if, only the loops of that count.
    pub in_pass: bool,
    /// Whether it is in a what-if or a plan's move that is being recorded.
    pub is_imagined: bool,
    pub in_query: bool,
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
    /// It lies within a what-if, and what it does is shown as moves.
    OpenToMoves,
    /// It is one move of a what-if if it changes anything, and is otherwise noted.
    Move,
}

pub(super) struct Frames {
    focus: Focus,
    /// Each has the scope around it.
    open: Vec<(Frame, Scope)>,
    pub scope: Scope,
    /// How many examples there have been.
    examples: usize,
    /// How many activities are running inside one that hides them: see [`Frames::is_hiding`].
    hidden: usize,
}

impl Frames {
    pub fn new(focus: Focus) -> Self {
        Self { focus, open: Vec::new(), scope: Scope::default(), examples: 0, hidden: 0 }
    }

    /// Whether every change is made by some step.
    pub fn steps_cover_all_changes(&self) -> bool {
        matches!(self.focus, Focus::Depth(_))
    }

    /// The innermost activity, unless that is hidden.
    pub fn top(&self) -> Option<&Frame> {
        self.last().filter(|_| self.hidden == 0)
    }

    /// Whether the code that runs now is inside a query, an explanation or an `after` that is not
    /// shown.
    pub fn is_hiding(&self) -> bool {
        self.last().is_some_and(|frame| match frame.activity.role {
            Role::Query | Role::Explanation => true,
            Role::After => !frame.has_moves && !matches!(frame.treatment, Treatment::Open(_)),
            _ => false,
        })
    }

    /// Notes that the innermost activity has moves, and says whether that is news.
    pub fn begin_moves(&mut self) -> bool {
        self.open
            .last_mut()
            .is_some_and(|(frame, _)| !std::mem::replace(&mut frame.has_moves, true))
    }

    pub fn push_hidden(&mut self) {
        self.hidden += 1;
    }

    pub fn push(&mut self, frame: Frame) {
        let (outer, scope) = (self.scope, &mut self.scope);
        let is_open = matches!(frame.treatment, Treatment::Open(_));
        scope.is_hushed &= !is_open && frame.treatment != Treatment::Step;
        match frame.activity.role {
            Role::Pass => (scope.in_pass, scope.in_round) = (true, scope.in_round || is_open),
            Role::Query => scope.in_query = true,
            Role::After if frame.has_moves => (scope.is_imagined, scope.in_pass) = (true, false),
            Role::PlanMove | Role::Objective => scope.is_imagined = true,
            Role::Example | Role::SetUp => {
                self.examples += 1;
                scope.example = self.examples;
            }
            _ => {}
        }
        self.open.push((frame, outer));
    }

    /// Gives nothing for a hidden activity.
    pub fn pop(&mut self) -> Option<Frame> {
        if self.hidden > 0 {
            self.hidden -= 1;
            return None;
        }
        let (frame, outer) = self.open.pop()?;
        self.scope = outer;
        Some(frame)
    }

    /// How to treat an activity that starts now, or `None` if it lies within a step.
    pub fn treatment_for(&self, activity: &Activity) -> Option<Treatment> {
        let parent = self.last();
        let Treatment::Open(depth) = parent.map_or(Treatment::Open(0), |frame| frame.treatment)
        else {
            return None;
        };
        let in_statement = parent.is_some_and(|it| {
            matches!(it.activity.role, Role::Action | Role::Statement | Role::Loop)
        });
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

    /// How to treat an activity that starts now, if it is a part of a what-if's action. Rules and
    /// loops are opened down to the first loop, whose passes are made of moves.
    pub fn treatment_in_what_if(&self, activity: &Activity) -> Option<Treatment> {
        self.last().filter(|it| it.has_moves || it.treatment == Treatment::OpenToMoves)?;
        match activity.role {
            Role::Query | Role::After | Role::Explanation => None,
            Role::Pass | Role::Group => Some(Treatment::OpenToMoves),
            Role::Rule | Role::Loop if !self.scope.in_pass => Some(Treatment::OpenToMoves),
            _ => Some(Treatment::Move),
        }
    }

    /// The variables of the loops that are open in the innermost what-if.
    pub fn loops_in_what_if(&self) -> Vec<Binding> {
        let first = self.open.iter().rposition(|(frame, _)| frame.has_moves).unwrap_or(0);
        loops(self.open[first..].iter().map(|(frame, _)| frame))
    }

    /// The named activities that are open, the outermost first.
    pub fn calls(&self, source_text: &SourceText) -> Vec<Call> {
        let named = self.shown().filter(|frame| !frame.activity.name.is_empty());
        named.map(|frame| source_text.call(&frame.activity, frame.bindings.clone())).collect()
    }

    /// The variables of the loops that are open.
    pub fn loops(&self) -> Vec<Binding> {
        loops(self.shown())
    }

    /// The number of the outermost pass that is open.
    pub fn round(&self) -> Option<u64> {
        self.shown().find_map(|frame| frame.pass)
    }

    fn last(&self) -> Option<&Frame> {
        self.open.last().map(|(frame, _)| frame)
    }

    fn shown(&self) -> impl Iterator<Item = &Frame> {
        let frames = self.open.iter().map(|(frame, _)| frame);
        frames.take_while(|frame| matches!(frame.treatment, Treatment::Open(_) | Treatment::Step))
    }
}

fn loops<'a>(frames: impl Iterator<Item = &'a Frame>) -> Vec<Binding> {
    let passes = frames.filter(|frame| frame.activity.role == Role::Pass);
    passes.flat_map(|frame| frame.bindings.iter().cloned()).collect()
}
