//! Checks each declaration when it is first needed, so that they may come in any order.

use super::declare::{GlobalSource, Slots};
use super::{Checker, advice, error};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Expr, ExprKind, FunctionId, GlobalId, RecordId, TilesId, Type};
use crate::syntax::ast;

/// How deep the checker may be in expressions and waiting declarations when it starts another.
const MAX_DEPTH: usize = 300;
/// What a waiting declaration counts for, in expressions.
const TASK_DEPTH: usize = 3;

/// Something whose type or value others may have to wait for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Task {
    Global(GlobalId),
    Input(usize),
    Function(FunctionId),
    Tiles(TilesId),
    Default(usize),
}

#[derive(Default)]
pub(super) struct Tasks {
    /// Whether each task that has been started is done.
    started: foldhash::HashMap<Task, bool>,
    /// Each waits for the next.
    waiting: Vec<Task>,
    /// How many expressions and blocks are being checked, one within the other.
    pub depth: usize,
}

impl<'a> Checker<'a> {
    /// Sees that a task is done, and tells whether it could be. `span` is what needs it.
    pub(super) fn demand(&mut self, task: Task, span: Span) -> bool {
        match self.tasks.started.get(&task) {
            Some(true) => return true,
            Some(false) => {
                self.report(self.cycle(task, span));
                return false;
            }
            None => {}
        }
        if self.tasks.depth + TASK_DEPTH * self.tasks.waiting.len() > MAX_DEPTH {
            let message = "too many declarations wait for one that comes after them";
            self.report(error("limit", span, message).help("declare this above its use"));
            return false;
        }
        self.tasks.started.insert(task, false);
        self.tasks.waiting.push(task);
        let scope = std::mem::take(&mut self.scope);
        match task {
            Task::Global(id) => self.define_global(id),
            Task::Input(item) => self.define_input_item(item),
            Task::Function(id) => self.define_function(id),
            Task::Tiles(id) => self.define_tiles(id),
            Task::Default(place) => self.define_default(place),
        }
        self.scope = scope;
        self.tasks.waiting.pop();
        self.tasks.started.insert(task, true);
        true
    }

    pub(super) fn read_global(&mut self, id: GlobalId, span: Span) -> Expr {
        let known = match self.sources.globals[id.index()] {
            GlobalSource::Input(item) => self.demand(Task::Input(item), span),
            _ => self.program[id].ty != Type::Unknown || self.demand(Task::Global(id), span),
        };
        if !known {
            return self.unknown(span);
        }
        Expr::new(ExprKind::Global(id), self.program[id].ty.clone(), span)
    }

    pub(super) fn record_fields(&mut self, id: RecordId, span: Span) -> Slots<'a> {
        let source = &self.sources.records[id.index()];
        if let Some(item) = source.input.filter(|_| source.fields.is_empty()) {
            self.demand(Task::Input(item), span);
        }
        self.sources.records[id.index()].fields.clone()
    }

    pub(super) fn default_value(&mut self, place: usize, span: Span) -> Expr {
        self.demand(Task::Default(place), span);
        self.sources.defaults[place].value.clone().unwrap_or_else(|| self.unknown(span))
    }

    fn cycle(&self, task: Task, span: Span) -> Diagnostic {
        let circle = self.tasks.waiting.iter().skip_while(|&&waiting| waiting != task);
        let name = self.task_name(task);
        let def = circle.clone().find_map(|waiting| match waiting {
            Task::Function(id) => {
                let declaration = &self.sources.functions.get(id.index())?.0.kind;
                matches!(declaration, ast::DeclarationKind::Def(_)).then(|| &self.program[*id])
            }
            _ => None,
        });
        match def {
            Some(def) if circle.clone().all(|task| matches!(task, Task::Function(_))) => {
                let name = &def.name;
                let message =
                    format!("`{name}` calls itself, so the type of its result must be written");
                let help = format!("write it after the parameters, as in `def {name}(...): int`");
                error("needs-type", span, message).at(def.span, "declared here").help(help)
            }
            _ => {
                let names: Vec<_> = circle.skip(1).map(|&task| self.task_name(task)).collect();
                let through = match names.as_slice() {
                    [] => String::new(),
                    names => format!(", through {}", advice::listing(names, "and")),
                };
                error("cycle", span, format!("`{name}` depends on itself{through}"))
            }
        }
    }

    fn task_name(&self, task: Task) -> &str {
        match task {
            Task::Global(id) => &self.program[id].name,
            Task::Input(item) => &self.inputs.items[item].name.text,
            Task::Function(id) => &self.program[id].name,
            Task::Tiles(id) => &self.program[id].name,
            Task::Default(place) => &self.sources.defaults[place].name.text,
        }
    }
}
