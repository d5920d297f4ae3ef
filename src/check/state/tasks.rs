//! Tracks which declarations have been checked, and which are waiting for another.

use crate::program::{FunctionId, GlobalId, TilesId};

/// Bounds the checker's recursion, in levels of expressions, so that it cannot overflow the stack.
const MAX_DEPTH: usize = 300;
/// How many levels of expressions take as much stack as one waiting task.
const TASK_DEPTH: usize = 3;

/// The checking of something whose type or value other declarations may need.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::check) enum Task {
    Global(GlobalId),
    /// An index into `Inputs::items`.
    Input(usize),
    Function(FunctionId),
    Tiles(TilesId),
    /// An index into `Sources::defaults`.
    Default(usize),
}

/// What came of asking for a task to start.
pub(in crate::check) enum Start {
    /// The caller must now do it, and then call [`Tasks::finish`].
    Started,
    AlreadyDone,
    /// It is in progress, so it depends on itself.
    Cycle,
    TooDeep,
}

#[derive(Default)]
pub(in crate::check) struct Tasks {
    /// For each task that has been started, whether it is done.
    is_done: foldhash::HashMap<Task, bool>,
    /// The tasks in progress. Each waits for the one after it.
    stack: Vec<Task>,
    /// How many expressions and blocks are being checked, one within the other.
    pub depth: usize,
}

impl Tasks {
    pub fn start(&mut self, task: Task) -> Start {
        match self.is_done.get(&task) {
            Some(true) => Start::AlreadyDone,
            Some(false) => Start::Cycle,
            None if self.depth + TASK_DEPTH * self.stack.len() > MAX_DEPTH => Start::TooDeep,
            None => {
                self.is_done.insert(task, false);
                self.stack.push(task);
                Start::Started
            }
        }
    }

    /// Ends the task that was started last.
    pub fn finish(&mut self) {
        self.is_done.extend(self.stack.pop().map(|task| (task, true)));
    }

    /// A task in progress, and then each that it waits for.
    pub fn cycle_from(&self, task: Task) -> impl Iterator<Item = &Task> + Clone {
        self.stack.iter().skip_while(move |&&waiting| waiting != task)
    }
}
