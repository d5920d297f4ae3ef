//! What a run can change, and how a change is undone ("Rules", "`after`").

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::Interpreter;
use super::cells::{Cell, Dir};
use super::errors::{Exit, Flow, require};
use super::pieces::Roster;
use super::together::Pending;
use super::values::Value;
use crate::program::{GlobalId, LocalId, Pattern};

/// All that a failure undoes, but for the printed text.
#[derive(Clone, Default)]
pub(super) struct State {
    pub board: Board,
    /// The locals of the present call, the latest last.
    pub locals: Vec<Local>,
    /// What the enclosing `together` will do when it ends.
    pub pending: Option<Rc<Pending>>,
}

/// What outlasts a call, and so the state of a plan.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Board {
    /// The top-level `var`s, by `GlobalId`.
    pub variables: Rc<Vec<Value>>,
    /// By `LayerId`, the value on each cell that does not hold the default.
    pub layers: Vec<Rc<BTreeMap<Cell, Value>>>,
    /// By `KindId`.
    pub rosters: Vec<Rc<Roster>>,
    /// Each fence is here twice, as a cell and a side, once from either side of it.
    pub fences: Rc<BTreeSet<(Cell, Dir)>>,
}

#[derive(Clone)]
pub(super) struct Local {
    pub id: LocalId,
    pub value: Value,
    /// Whether it was declared inside a `together`, and so is written at once.
    pub is_inside_together: bool,
}

impl Interpreter<'_> {
    /// Runs an action, and says whether it fired. One that fails leaves no trace.
    pub(super) fn attempt(&mut self, action: impl FnOnce(&mut Self) -> Flow) -> Flow<bool> {
        let (before, printed) = (self.state.clone(), self.output.len());
        match action(self) {
            Err(Exit::Failure) => {
                self.state = before;
                self.output.truncate(printed);
                Ok(false)
            }
            ending => ending.map(|()| true),
        }
    }

    /// Runs an action and undoes it, however it ends. There is no value if it fails.
    pub(super) fn suppose<T>(
        &mut self,
        action: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<Option<T>> {
        let (before, printed) = (self.state.clone(), self.output.len());
        let ending = action(self);
        self.state = before;
        self.output.truncate(printed);
        match ending {
            Err(Exit::Failure) => Ok(None),
            ending => ending.map(Some),
        }
    }

    /// Forgets the locals that the work declares.
    pub(super) fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.state.locals.len();
        let result = work(self);
        self.state.locals.truncate(outer);
        result
    }

    pub(super) fn declare(&mut self, id: LocalId, value: Value) {
        let is_inside_together = self.state.pending.is_some();
        self.state.locals.push(Local { id, value, is_inside_together });
    }

    /// Declares a local that the file need not have named.
    pub(super) fn declare_if_named(&mut self, id: Option<LocalId>, value: Value) {
        if let Some(id) = id {
            self.declare(id, value);
        }
    }

    pub(super) fn bind(&mut self, pattern: &Pattern, value: Value) -> Flow {
        let (patterns, parts) = match pattern {
            Pattern::Ignore => return Ok(()),
            Pattern::Local(id) => {
                self.declare(*id, value);
                return Ok(());
            }
            Pattern::Tuple(patterns) => (patterns, value.members()),
            Pattern::List(patterns, _) => (patterns, value.list()),
        };
        require(patterns.len() == parts.len(), "wrong-length")?;
        patterns.iter().zip(parts).try_for_each(|(pattern, part)| self.bind(pattern, part.clone()))
    }

    pub(super) fn local_index(&self, id: LocalId) -> usize {
        let index = self.state.locals.iter().rposition(|local| local.id == id);
        index.expect("a local is declared before it is used")
    }

    pub(super) fn local(&self, id: LocalId) -> Value {
        self.state.locals[self.local_index(id)].value.clone()
    }

    pub(super) fn global(&self, id: GlobalId) -> Value {
        let is_variable = self.program[id].mutable;
        let globals = if is_variable { &self.state.board.variables } else { &self.constants };
        globals[id.index()].clone()
    }

    pub(super) fn global_mut(&mut self, id: GlobalId) -> &mut Value {
        if self.program[id].mutable {
            &mut Rc::make_mut(&mut self.state.board.variables)[id.index()]
        } else {
            &mut self.constants[id.index()]
        }
    }
}
