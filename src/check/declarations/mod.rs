//! The second phase: types what each declaration holds.
//!
//! `define` goes through the file, and each kind of declaration has a file here. `input` is spread
//! over `input` (its items), `forms`, `cell_forms`, `records`, `grids`, `packed`, `distinct`,
//! `placings`, `later_fields` and `generators`. A method named `declare_...` belongs to the first
//! phase, and one named `define_...` to this one.

mod answers;
mod cases;
mod cell_forms;
mod distinct;
mod folds;
mod forms;
mod functions;
mod generators;
mod geometry;
mod grids;
mod group_limits;
mod input;
mod labels;
mod later_fields;
mod legend;
mod packed;
mod pictures;
mod pieces;
mod placings;
mod plans;
mod records;
mod searches;
mod test_set;
mod tiles;
mod ways;
mod world;

use crate::check::Checker;
use crate::check::build::MAX_COPIED_TEXT;
use crate::check::messages::{error, keyword};
use crate::check::state::{Entity, GlobalSource, Task};
use crate::diagnostic::Diagnostic;
use crate::limits::{MAX_PARTS, MAX_TYPE_DEPTH};
use crate::program::{Expr, ExprKind};
use crate::program::{GlobalId, Repetition, Setup, Type};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    /// Checks every declaration that nothing has asked for yet, in the order of the file.
    pub(super) fn define(&mut self, file: &'a ast::File) {
        self.expect_generators(file);
        for declaration in &file.declarations {
            self.define_one(declaration);
        }
        for position in 0..self.sources.defaults.len() {
            self.demand(Task::Default(position), self.sources.defaults[position].name.span);
        }
        for declaration in &file.declarations {
            match &declaration.kind {
                ast::DeclarationKind::Generate(generator) => self.define_generator(generator),
                ast::DeclarationKind::World(world) => self.define_folds(&world.options),
                ast::DeclarationKind::Legend(lines) => {
                    self.define_legend(lines, keyword(declaration.span, "legend"))
                }
                ast::DeclarationKind::Accept(block) => {
                    self.define_accept(block, keyword(declaration.span, "accept"))
                }
                ast::DeclarationKind::Tests(items) => self.define_tests(items),
                _ => {}
            }
        }
        let mut kinds = file.declarations.iter().map(|declaration| &declaration.kind);
        if !self.errors.has_syntax_error()
            && !kinds.any(|kind| matches!(kind, ast::DeclarationKind::Run(_)))
        {
            let help = "add one that says what happens and prints the answer: `run { print 0 }`";
            self.report(Diagnostic::error("no-run", "this file has no `run` block").help(help));
        }
    }

    fn define_one(&mut self, declaration: &'a ast::Declaration) {
        let span = declaration.span;
        match &declaration.kind {
            ast::DeclarationKind::Input(_) => {
                for item in 0..self.inputs.items.len() {
                    self.demand(Task::Input(item), span);
                }
            }
            ast::DeclarationKind::Cases { name, form } => self.define_cases(name, form, span),
            ast::DeclarationKind::UncountedCases { number, until } => {
                self.define_uncounted_cases(number.as_ref(), until.as_ref(), span)
            }
            ast::DeclarationKind::Parts(count) => {
                let count = self.constant_int(count, "the number of parts", 1..=MAX_PARTS);
                self.program.repetition = Repetition::Parts(count.unwrap_or(1) as u32);
            }
            ast::DeclarationKind::Assume(source) => {
                let assumption = self.assumption(source);
                self.setup.push(Setup::Assume(assumption))
            }
            ast::DeclarationKind::World(world) => self.define_world(world, span),
            ast::DeclarationKind::Layer(layer) => self.define_layer(layer),
            ast::DeclarationKind::Piece(piece) => self.define_piece(piece),
            ast::DeclarationKind::Run(block) => self.program.run = self.block(block),
            ast::DeclarationKind::Tiles(ast::Tiles { name, .. })
            | ast::DeclarationKind::Shape { name, .. }
            | ast::DeclarationKind::Global(ast::Global { name, .. }) => self.define_named(name),
            other => other.signature().into_iter().for_each(|it| self.define_named(&it.name)),
        }
    }

    fn define_named(&mut self, name: &ast::Name) {
        let task = match self.names.declared_at(name) {
            Some(Entity::Tiles(id)) => Task::Tiles(id),
            Some(Entity::Global(id)) => Task::Global(id),
            Some(Entity::Function(id)) => Task::Function(id),
            _ => return,
        };
        self.demand(task, name.span);
    }

    pub(super) fn define_global(&mut self, id: GlobalId) {
        let value = match self.sources.globals[id.index()] {
            GlobalSource::Value(global) if global.ty.is_some() => {
                self.expect(&global.value, &self.program[id].ty.clone())
            }
            GlobalSource::Value(global) => {
                let value = self.infer(&global.value);
                let value = self.close_type(
                    value,
                    &global.name,
                    if global.mutable { "var" } else { "let" },
                );
                self.program.globals[id.index()].ty = value.ty.clone();
                value
            }
            GlobalSource::Shape(picture, facing) => self.shape_value(picture, facing),
            GlobalSource::Face(Some(keys)) => return self.define_family(id, keys),
            GlobalSource::Input(_) | GlobalSource::Cases | GlobalSource::Face(None) => return,
        };
        if !self.program[id].mutable
            && is_small(&value)
            && let Some(constant) = self.fold(&value)
        {
            self.sources.constants.insert(id, constant);
        }
        self.setup.push(Setup::Init(id, value));
    }

    fn define_layer(&mut self, source: &'a ast::Layer) {
        let Some(Entity::Layer(id)) = self.names.declared_at(&source.name) else { return };
        self.require_world("a layer", source.name.span);
        let ty = self.program[id].ty.clone();
        if source.default.is_none() && !self.has_zero(&ty, 0) {
            let name = self.program.type_name(&ty);
            let message = format!("there is no `{name}` for the cells to start with");
            self.report(
                error("needs-default", source.ty.span, message)
                    .help(format!("write `{name}?`, which starts as `none`")),
            );
        }
        let [default, outside] = [&source.default, &source.outside]
            .map(|value| value.as_ref().map(|value| self.expect(value, &ty)));
        let layer = &mut self.program.layers[id.index()];
        (layer.default, layer.outside) = (default, outside);
    }

    /// Whether a type has a value for the cells of a layer to start with: 0, `false`, `none` or
    /// empty.
    fn has_zero(&self, ty: &Type, depth: usize) -> bool {
        let has_zero = |inner: &Type| depth > MAX_TYPE_DEPTH || self.has_zero(inner, depth + 1);
        match ty {
            Type::Piece(_) | Type::Reach | Type::Route | Type::Shape => false,
            Type::Tuple(members) => members.iter().all(has_zero),
            Type::Record(id) => self.program[*id].fields.iter().all(|field| has_zero(&field.ty)),
            _ => true,
        }
    }
}

/// Whether a constant is small enough to be copied to each use. Copies of a long one could fill the
/// memory.
fn is_small(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Text(text) => text.len() <= MAX_COPIED_TEXT,
        ExprKind::Global(_) => !matches!(value.ty, Type::List(_)),
        _ => true,
    }
}
