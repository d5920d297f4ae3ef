//! Assignments, and what can be assigned.

use crate::check::Checker;
use crate::check::advice::Expected;
use crate::check::messages::error;
use crate::check::state::{Entity, Referent};
use crate::diagnostic::Span;
use crate::program::{
    Block, Comprehension, Expr, ExprKind, LayerId, PathStep, Pattern, Place, Root, Stmt, StmtKind,
    Type,
};
use crate::syntax::ast;

type Operator = Option<ast::BinaryOperator>;

impl<'a> Checker<'a> {
    pub(super) fn assignment(
        &mut self,
        target: &'a ast::Expr,
        operator: Operator,
        source: &'a ast::Expr,
        span: Span,
        out: &mut Block,
    ) {
        if self.learn_from(target, operator.is_some(), source) {
            return;
        }
        if let (Some((to, Entity::Layer(_))), Some((from, Entity::Layer(_))), None) =
            (self.named_entity(target), self.named_entity(source), operator)
        {
            let help = format!("`{}[world] = {}[world]` copies all its cells", to.text, from.text);
            return self.report(
                error("not-assignable", span, "a layer is assigned cell by cell").help(help),
            );
        }
        let target = match &target.kind {
            ast::ExprKind::Tuple(_) if operator.is_none() => {
                let value = self.right_side(source, &Type::Unknown, out);
                return self.assign_parts(target, value, span, out);
            }
            ast::ExprKind::Index { base, index }
                if let Some((name, entity @ Entity::Layer(layer))) = self.named_entity(base) =>
            {
                self.mentions.add(name.span, Referent::Entity(entity));
                let cells = self.layer_index(layer, index);
                if matches!(cells.ty, Type::List(_)) {
                    return self.assign_cells(layer, cells, operator, source, span, out);
                }
                self.layer_at(layer, cells, target.span)
            }
            _ => self.target(target),
        };
        let place = self.assignable(target, out);
        let value =
            self.right_side(source, place.as_ref().map_or(&Type::Unknown, |place| &place.ty), out);
        out.extend(place.map(|place| self.assign(place, operator, value, span)));
    }

    fn assign(&mut self, place: Place, operator: Operator, value: Expr, span: Span) -> Stmt {
        let Some(operator) = operator else {
            let value = self.coerce(value, &place.ty);
            return Stmt::new(StmtKind::Assign { place, operator: None, value }, span);
        };
        let ty = place.ty.plain();
        // `old` is a placeholder that lets overloading choose the operator. Only the right operand
        // is kept.
        let old = Expr::new(ExprKind::None, ty.clone(), place.span);
        let new = self.operation(operator, old, value, span);
        let (operator, value) = match new.kind {
            ExprKind::Builtin(builtin, mut operands) if new.ty == *ty => {
                (Some(builtin), operands.swap_remove(1))
            }
            _ if new.is_unknown() => (None, new),
            _ => (None, self.refuse(self.advisor().mismatch(&new, ty))),
        };
        Stmt::new(StmtKind::Assign { place, operator, value }, span)
    }

    /// Checks `(a, b) = value`. The whole value is evaluated before any part is assigned.
    fn assign_parts(&mut self, target: &'a ast::Expr, value: Expr, span: Span, out: &mut Block) {
        match &target.kind {
            ast::ExprKind::Name(name) if name.text == "_" => {}
            ast::ExprKind::Tuple(targets) => {
                let value = value.unwrapped();
                let types = self.member_types(&value.ty, targets.len(), target.span);
                let (locals, parts): (Vec<_>, Vec<_>) =
                    types.into_iter().map(|ty| self.temporary(ty, value.span)).unzip();
                let pattern = Pattern::Tuple(locals.into_iter().map(Pattern::Local).collect());
                out.push(Stmt::new(StmtKind::Let(pattern, value), span));
                for (target, part) in targets.iter().zip(parts) {
                    self.assign_parts(target, part, span, out);
                }
            }
            _ => {
                let target = self.target(target);
                let place = self.assignable(target, out);
                out.extend(place.map(|place| self.assign(place, None, value, span)));
            }
        }
    }

    /// Checks an assignment to several cells of a layer, of one value for all or of a list with one
    /// each.
    fn assign_cells(
        &mut self,
        layer: LayerId,
        cells: Expr,
        operator: Operator,
        source: &'a ast::Expr,
        span: Span,
        out: &mut Block,
    ) {
        self.forbid_if_pure("change a layer", span);
        let ty = self.program[layer].ty.clone();
        let value = self.right_side(source, &ty, out);
        if operator.is_none() && !value.ty.fits(&ty) && value.ty.plain().item().is_some() {
            let (cells, values) =
                (self.convert(cells, &Type::list(Type::Cell)), self.listed(value));
            let values = self.coerce(values, &Type::list(ty));
            return out.push(Stmt::new(StmtKind::Spread { layer, cells, values }, span));
        }
        let value = if operator.is_none() { self.coerce(value, &ty) } else { value };
        let value = self.evaluate_once(value, out);
        let Comprehension { item, clauses } = self.each_of(cells);
        let place = Place {
            span: item.span,
            root: Root::Layer(layer, item.unwrapped()),
            path: Vec::new(),
            ty,
        };
        let body = vec![self.assign(place, operator, value, span)];
        out.push(Stmt::new(StmtKind::For { clauses, body, all: false }, span));
    }

    /// Checks the left side of an assignment as an expression. Unlike in a value, an optional
    /// before a dot is unwrapped and does not pass `none` on.
    pub(super) fn target(&mut self, source: &'a ast::Expr) -> Expr {
        match &source.kind {
            ast::ExprKind::Name(name) if self.is_undeclared(&name.text) => {
                self.unknown_name(name, Expected::Variable)
            }
            ast::ExprKind::Field { base, name } if !self.names_kind(base) => {
                let subject = self.target_base(base).unwrapped();
                self.property(subject, name, source.span)
            }
            ast::ExprKind::Index { base, index } if !self.names_kind(base) => {
                let base = self.target_base(base);
                self.indexed(base, index, source.span)
            }
            _ => self.operand(source, &Type::Unknown),
        }
    }

    fn target_base(&mut self, source: &'a ast::Expr) -> Expr {
        match source.kind {
            ast::ExprKind::Name(_) => self.operand(source, &Type::Unknown),
            _ => self.target(source),
        }
    }

    fn names_kind(&self, source: &'a ast::Expr) -> bool {
        matches!(self.named_entity(source), Some((_, Entity::Kind(_))))
    }

    fn is_undeclared(&self, name: &str) -> bool {
        self.scope.find(name).is_none() && self.names.entity(name).is_none()
    }

    /// Turns a checked left side into the place that it reads. `None` means that an error has been
    /// reported.
    pub(super) fn assignable(&mut self, target: Expr, out: &mut Block) -> Option<Place> {
        let Expr { kind, ty, span } = target;
        let root = match kind {
            _ if ty == Type::Unknown => return None,
            ExprKind::Local(id) if self.program[id].mutable => {
                if self.scope.context.pure.is_some_and(|pure| id < pure.first_local) {
                    self.forbid_if_pure(
                        &format!(
                            "change `{}`, which is declared outside it",
                            self.program[id].name
                        ),
                        span,
                    );
                }
                Root::Local(id)
            }
            ExprKind::Global(id) if self.program[id].mutable => {
                self.forbid_if_pure(&format!("change `{}`", self.program[id].name), span);
                Root::Global(id)
            }
            ExprKind::LayerAt(layer, cell) => {
                self.forbid_if_pure("change a layer", span);
                Root::Layer(layer, *cell)
            }
            ExprKind::Field(piece, kind, field) => {
                self.forbid_if_pure("change a piece", span);
                Root::Field(*piece, kind, field)
            }
            ExprKind::Member(whole, member)
                if matches!(whole.ty, Type::Tuple(_) | Type::Record(_)) =>
            {
                return self.part_of(*whole, PathStep::Member(member), ty, span, out);
            }
            ExprKind::Index(whole, index) if whole.ty != Type::Text => {
                return match whole.ty.clone() {
                    Type::Map(_, value) => {
                        self.part_of(*whole, PathStep::Key(*index), Type::clone(&value), span, out)
                    }
                    _ => self.part_of(*whole, PathStep::Index(*index), ty, span, out),
                };
            }
            // A map's entry is optional to read, but not to write.
            ExprKind::Unwrap(entry) if is_plain_entry(&entry) => {
                return self.assignable(*entry, out);
            }
            ExprKind::Unwrap(optional) => {
                let optional = self.with_operands_evaluated(*optional, out);
                out.push(Stmt::new(
                    StmtKind::Let(Pattern::Ignore, optional.clone().unwrapped()),
                    span,
                ));
                return self.part_of(optional, PathStep::Present, ty, span, out);
            }
            kind => {
                self.report(self.advisor().not_assignable(&Expr::new(kind, ty, span)));
                return None;
            }
        };
        Some(Place { root, path: Vec::new(), ty, span })
    }

    /// Evaluates the cell, the piece, the indices and the keys of a left side in `out`, and gives a
    /// left side that may be copied.
    fn with_operands_evaluated(&mut self, target: Expr, out: &mut Block) -> Expr {
        let kind = match target.kind {
            ExprKind::LayerAt(layer, cell) => {
                ExprKind::LayerAt(layer, self.evaluate_once(*cell, out).into())
            }
            ExprKind::Field(piece, kind, field) => {
                ExprKind::Field(self.evaluate_once(*piece, out).into(), kind, field)
            }
            ExprKind::Index(whole, index) => ExprKind::Index(
                self.with_operands_evaluated(*whole, out).into(),
                self.evaluate_once(*index, out).into(),
            ),
            ExprKind::Member(whole, member) => {
                ExprKind::Member(self.with_operands_evaluated(*whole, out).into(), member)
            }
            ExprKind::Unwrap(optional) => {
                ExprKind::Unwrap(self.with_operands_evaluated(*optional, out).into())
            }
            variable => variable,
        };
        Expr { kind, ..target }
    }

    fn part_of(
        &mut self,
        whole: Expr,
        step: PathStep,
        ty: Type,
        span: Span,
        out: &mut Block,
    ) -> Option<Place> {
        let mut place = self.assignable(whole, out)?;
        place.path.push(step);
        Some(Place { ty, span, ..place })
    }
}

/// Whether this reads an entry of a map whose values are not themselves optional.
fn is_plain_entry(entry: &Expr) -> bool {
    matches!(&entry.kind, ExprKind::Index(map, _) if matches!(&map.ty, Type::Map(_, value) if !value.is_optional()))
}
