//! Checks each declaration when it is first needed, so that they may come in any order.

use super::Checker;
use super::messages::{error, listing};
use super::state::{FieldDecls, GlobalSource, Start, Task};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Expr, ExprKind, GlobalId, RecordId, Type};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    /// Does a task unless it is done already. Gives `false`, having reported why, if it cannot be
    /// done. `span` is the code that needs it.
    pub(super) fn demand(&mut self, task: Task, span: Span) -> bool {
        match self.tasks.start(task) {
            Start::Started => {}
            Start::AlreadyDone => return true,
            Start::Cycle => {
                self.report(self.cycle(task, span));
                return false;
            }
            Start::TooDeep => {
                let message = "too many declarations wait for one that comes after them";
                self.report(error("limit", span, message).help("declare this above its use"));
                return false;
            }
        }
        let scope = std::mem::take(&mut self.scope);
        match task {
            Task::Global(id) => self.define_global(id),
            Task::Input(item) => self.define_input_item(item),
            Task::Function(id) => self.define_function(id),
            Task::Tiles(id) => self.define_tiles(id),
            Task::Default(position) => self.define_default(position),
        }
        self.scope = scope;
        self.tasks.finish();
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

    pub(super) fn record_fields(&mut self, id: RecordId, span: Span) -> FieldDecls<'a> {
        let source = &self.sources.records[id.index()];
        if let Some(item) = source.input.filter(|_| source.fields.is_empty()) {
            self.demand(Task::Input(item), span);
        }
        self.sources.records[id.index()].fields.clone()
    }

    pub(super) fn default_value(&mut self, position: usize, span: Span) -> Expr {
        self.demand(Task::Default(position), span);
        self.sources.defaults[position].value.clone().unwrap_or_else(|| self.unknown(span))
    }

    /// The error for a task that is needed while it is in progress.
    fn cycle(&self, task: Task, span: Span) -> Diagnostic {
        let cycle = self.tasks.cycle_from(task);
        let name = self.task_name(task);
        let def = cycle.clone().find_map(|waiting| match waiting {
            Task::Function(id) => {
                let declaration = &self.sources.functions.get(id.index())?.0.kind;
                matches!(declaration, ast::DeclarationKind::Def(_)).then(|| &self.program[*id])
            }
            _ => None,
        });
        match def {
            Some(def) if cycle.clone().all(|task| matches!(task, Task::Function(_))) => {
                let name = &def.name;
                let message =
                    format!("`{name}` calls itself, so the type of its result must be written");
                let help = format!("write it after the parameters, as in `def {name}(...): int`");
                error("needs-type", span, message).at(def.span, "declared here").help(help)
            }
            _ => {
                let names: Vec<_> = cycle.skip(1).map(|&task| self.task_name(task)).collect();
                let through = match names.as_slice() {
                    [] => String::new(),
                    names => format!(", through {}", listing(names, "and")),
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
            Task::Default(position) => &self.sources.defaults[position].name.text,
        }
    }
}
