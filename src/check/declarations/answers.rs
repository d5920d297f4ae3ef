//! `accept`, and the `answer` statements in it, which read lines as `input` does.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::forms::FormContext;
use crate::builtins::Builtin;
use crate::check::Checker;
use crate::check::messages::{error, keyword};
use crate::check::state::{Context, Entity, Geometry, Referent};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{
    Block, Clause, Count, Expr, ExprKind, FormKind, Item, LayerId, Layout, Named, Node, Pattern,
    Stmt, StmtKind, Target, Type, named_in,
};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    pub(super) fn define_accept(&mut self, source: &'a ast::Block, span: Span) {
        let context = Context { may_read_answer: true, ..Context::default() };
        let block = self.in_context(context, |checker| checker.block(source));
        self.lint_accept(&block, span);
        self.program.accept = Some(block);
    }

    /// Reports what would let wrong answers through unnoticed.
    fn lint_accept(&mut self, block: &Block, span: Span) {
        let (mut reads, mut used, mut found) = (Vec::new(), BTreeSet::new(), Vec::new());
        for stmt in block {
            Node::Stmt(stmt).walk(&mut |node| match node {
                Node::Stmt(Stmt { kind: StmtKind::Read(lines), .. }) => reads.push(lines),
                Node::Stmt(Stmt { kind: StmtKind::Print(_), span }) => {
                    let help = "refuse an answer with `ensure CONDITION, \"what must hold\"`";
                    found.push(
                        error("misplaced", *span, "nobody sees what `accept` prints").help(help),
                    );
                }
                Node::Expr(Expr { kind: ExprKind::Local(local), .. }) => _ = used.insert(*local),
                _ => {}
            });
        }
        if reads.is_empty() {
            let help = "declare its form as you do the input's: `answer { steps: int }`";
            found.push(error("incomplete", span, "this `accept` reads no answer").help(help));
        }
        for Named { name, target, form, span, .. } in reads.into_iter().flat_map(|it| named_in(it))
        {
            let is_open =
                matches!(form.kind, FormKind::Int(None) | FormKind::Word | FormKind::Text);
            let is_unused = matches!(target, Target::Local(local) if !used.contains(local));
            let (code, message, help) = if let Some(Entity::Global(_)) = self.names.entity(name) {
                (
                    "hidden-name",
                    format!("this hides the file's own `{name}`"),
                    "give it another name",
                )
            } else if is_open && is_unused && !name.starts_with('_') {
                (
                    "unused",
                    format!("any `{name}` is accepted"),
                    "`ensure` what must hold of it, or name it `_`",
                )
            } else {
                continue;
            };
            found.push(Diagnostic::warning(code, message).at(*span, "").help(help));
        }
        found.into_iter().for_each(|diagnostic| self.report(diagnostic));
    }

    /// Appends to `out` the reading of the lines, and then the filling of each layer that they name.
    pub(in crate::check) fn answer(
        &mut self,
        source: &'a [ast::InputLine],
        span: Span,
        out: &mut Block,
    ) {
        let Context { may_read_answer, pure, .. } = self.scope.context;
        if !may_read_answer || pure.is_some() {
            let help = "it stands in `accept`, or in an `if`, a `match` or a `for` there, since \
                        reading cannot be undone";
            let message = "an answer cannot be read here";
            self.report(error("misplaced", keyword(span, "answer"), message).help(help));
        }
        if source.is_empty() {
            let help = "name what each line holds, as in `answer { steps: int }`";
            self.report(error("bad-form", span, "these braces read nothing").help(help));
        }
        let (mut lines, mut given, mut fillings) = (Vec::new(), Vec::new(), Vec::new());
        for line in source {
            let items = line.items.iter().filter_map(|item| {
                let ast::InputItem::Named { name, form, span, .. } = item else {
                    return self.literal_of_answer(item);
                };
                let context = FormContext::of_answer(name);
                match (self.names.entity(&name.text), &form.kind) {
                    (Some(Entity::Layer(layer)), ast::FormKind::Grid(grid)) => {
                        self.grid_of_answer(layer, grid, context, *span, &mut fillings)
                    }
                    _ if self.refuse_new_names(form) => {
                        self.bind(name, Type::Unknown, false);
                        None
                    }
                    _ => self.field(item, None, context, &mut given),
                }
            });
            lines.push(items.collect());
        }
        out.push(Stmt::new(StmtKind::Read(Arc::new(lines)), span));
        out.extend(fillings);
    }

    fn literal_of_answer(&mut self, item: &ast::InputItem) -> Option<Item> {
        match item {
            ast::InputItem::Literal(it) => Some(Item::Literal(it.text.clone(), it.span)),
            ast::InputItem::BlankLine(span) => Some(Item::BlankLine(*span)),
            ast::InputItem::Field { span, .. } | ast::InputItem::Named { span, .. } => {
                let help = "read the values under a name of their own, and then assign them";
                let message = "an answer cannot be read into the fields of pieces";
                self.report(error("misplaced", *span, message).help(help));
                None
            }
        }
    }

    /// Refuses a form that would place a piece or declare a record, and says whether it did.
    fn refuse_new_names(&mut self, form: &'a ast::Form) -> bool {
        match &form.kind {
            ast::FormKind::Record { name: Some(name), .. }
                if !matches!(self.names.entity(&name.text), Some(Entity::Record(_))) =>
            {
                let message = format!("`{}` is not a `record` of this file", name.text);
                let help = "leave the name out. To make a piece, read its cell and `place` it";
                self.report(error("bad-form", name.span, message).help(help));
                true
            }
            ast::FormKind::Record { lines, .. } => {
                lines.iter().flat_map(|line| &line.items).any(|item| {
                    matches!(item, ast::InputItem::Named { form, .. } if self.refuse_new_names(form))
                })
            }
            ast::FormKind::Lines { of, .. }
            | ast::FormKind::Values { of, .. }
            | ast::FormKind::Rest(of)
            | ast::FormKind::Distinct { of, .. }
            | ast::FormKind::Packed(of) => self.refuse_new_names(of),
            _ => false,
        }
    }

    /// Spells a grid out as a list of rows, and adds to `fillings` what writes those to the layer.
    fn grid_of_answer(
        &mut self,
        layer: LayerId,
        source: &'a ast::Grid,
        context: FormContext<'a>,
        span: Span,
        fillings: &mut Block,
    ) -> Option<Item> {
        self.mentions.add(context.owner.span, Referent::Entity(Entity::Layer(layer)));
        let Geometry { cubic, several_faces, .. } = self.sources.geometry();
        let cell = self.grid_cell(layer, source, context, span)?;
        if cubic
            || several_faces
            || cell.distinct
            || !(source.faces.is_empty() && source.scale.is_none() && source.placings.is_empty())
        {
            let message = "a grid in an answer is one plain rectangle that covers the world";
            let help = "read any other as `N lines of M values of FORM`, and assign its cells";
            self.report(error("bad-form", span, message).help(help));
            return None;
        }
        self.check_packed_codes(&cell, Some(&[]));

        let area = Expr::builtin(Builtin::Given, Vec::new(), Type::Area, span);
        let side = |side| Count::Exactly(Expr::builtin(side, vec![area.clone()], Type::Int, span));
        let row = cell.repeated(side(Builtin::AreaCols), Layout::Values(None), span);
        let form = row.repeated(side(Builtin::AreaRows), Layout::Lines, span);

        let (rows, each_row) = self.temporary(form.ty.clone(), span);
        let (row, each_value) = self.temporary(each_row.ty.item_type().clone(), span);
        let (value, item) = self.temporary(each_value.ty.item_type().clone(), span);
        let clauses = [(row, each_row), (value, each_value)];
        let clauses = clauses.map(|(local, list)| Clause::For(Pattern::Local(local), list));
        let values = Expr::list_of(item, clauses.into(), span);
        let cells = area.inside(Type::list(Type::Cell), ExprKind::ToList);
        fillings.push(Stmt::new(StmtKind::Spread { layer, cells, values }, span));

        let (name, target) = (context.owner.text.clone(), Target::Local(rows));
        Some(Item::Value(Named { name, target, form, generator: None, span }.into()))
    }
}
