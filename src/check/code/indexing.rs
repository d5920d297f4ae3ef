//! `base[index]`, on a list, a map, a text, a tuple, a layer or a kind of piece.

use crate::check::Checker;
use crate::check::messages::error;
use crate::check::state::{Entity, Referent};
use crate::check::types::item_of;
use crate::diagnostic::Span;
use crate::program::{Comprehension, Expr, ExprKind, LayerId, Type};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    pub(super) fn indexing(
        &mut self,
        base: &'a ast::Expr,
        index: &'a ast::Expr,
        span: Span,
    ) -> Expr {
        if let Some((name, entity @ Entity::Kind(kind))) = self.named_entity(base) {
            self.mentions.add(name.span, Referent::Entity(entity));
            self.program.kinds[kind.index()].looked_up = true;
            let cell = self.infer(index);
            if *cell.ty.plain() == Type::Int {
                let help = format!("the piece with the number `n` is `{}.all[n - 1]`", name.text);
                return self.refuse(self.advisor().mismatch(&cell, &Type::Cell).help(help));
            }
            let cell = self.coerce(cell, &Type::Cell);
            return Expr::new(
                ExprKind::PieceAt(kind, cell.into()),
                Type::Piece(Some(kind)).optional(),
                span,
            );
        }
        let base = self.operand(base, &Type::Unknown);
        self.indexed(base, index, span)
    }

    pub(super) fn indexed(&mut self, base: Expr, index: &'a ast::Expr, span: Span) -> Expr {
        if let ExprKind::Layer(layer) = base.kind {
            let cells = self.layer_index(layer, index);
            if !matches!(cells.ty, Type::List(_)) {
                return self.layer_at(layer, cells, span);
            }
            let Comprehension { item, clauses } = self.each_of(cells);
            let item = self.layer_at(layer, item.unwrapped(), span);
            return if item.is_unknown() { item } else { Expr::list_of(item, clauses.list, span) };
        }
        let base = base.unwrapped();
        let (base, key, ty) = match base.ty.clone() {
            Type::Unknown => (base, Type::Unknown, Type::Unknown),
            Type::Text => (base, Type::Int, Type::Text),
            Type::Map(key, value) => (base, Type::clone(&key), Type::clone(&value).optional()),
            Type::Tuple(members) => return self.tuple_member(base, &members, index, span),
            Type::List(item) => (base, Type::Int, Type::clone(&item)),
            Type::Area | Type::Reach | Type::World => (self.listed(base), Type::Int, Type::Cell),
            _ => return self.refuse(self.advisor().not_indexable(&base)),
        };
        let is_position = key == Type::Int && !matches!(base.ty, Type::Map(..));
        if is_position && matches!(index.kind, ast::ExprKind::Range { .. }) {
            let help = "`take(drop(xs, a), n)` is the `n` items from index `a` on";
            return self.refuse(
                error("bad-index", index.span, "an index is one number, not a range").help(help),
            );
        }
        let index = self.expect(index, &key);
        if is_position && matches!(index.kind, ExprKind::Int(..0)) {
            let help = "items count from 0; `last(xs)` is the last one";
            self.report(error("bad-index", index.span, "an index cannot be negative").help(help));
        }
        Expr::new(ExprKind::Index(base.into(), index.into()), ty, span)
    }

    fn tuple_member(
        &mut self,
        tuple: Expr,
        members: &[Type],
        index: &'a ast::Expr,
        span: Span,
    ) -> Expr {
        match self.constant_int(index, "an index of this tuple", 0..=members.len() as i64 - 1) {
            Some(position) => Expr::new(
                ExprKind::Member(tuple.into(), position as usize),
                members[position as usize].clone(),
                span,
            ),
            None => self.unknown(span),
        }
    }

    /// Checks the index of a layer, which is a cell or a list of cells. Those of a list may be
    /// optional.
    pub(super) fn layer_index(&mut self, layer: LayerId, index: &'a ast::Expr) -> Expr {
        let cells = self.value(index, &Type::list(Type::Cell)).unwrapped();
        match &cells.ty {
            Type::Cell | Type::Unknown => cells,
            ty if *item_of(ty).plain() == Type::Cell => self.listed(cells),
            Type::Int | Type::Tuple(_) => {
                let help = format!("write `{}[cell(row, col)]`", self.program[layer].name);
                self.refuse(self.advisor().mismatch(&cells, &Type::Cell).help(help))
            }
            _ => self.coerce(cells, &Type::Cell),
        }
    }

    pub(super) fn layer_at(&mut self, layer: LayerId, cell: Expr, span: Span) -> Expr {
        if cell.is_unknown() {
            return cell;
        }
        Expr::new(ExprKind::LayerAt(layer, cell.into()), self.program[layer].ty.clone(), span)
    }
}
