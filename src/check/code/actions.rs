//! The statements that act on pieces: `move`, `turn`, `push` and `remove`.

use crate::check::Checker;
use crate::check::messages::error;
use crate::check::types::item_of;
use crate::diagnostic::Span;
use crate::program::{Aggregate, Block, Comprehension, Expr, ExprKind, Stmt, StmtKind, Type};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    /// Checks the piece that an action is done to, and that the action is allowed here.
    pub(super) fn acted_on(&mut self, piece: &'a ast::Expr, action: &str, span: Span) -> Expr {
        self.forbid_if_pure(action, span);
        let piece = self.infer(piece);
        self.one_piece(piece)
    }

    /// Explains what to write in place of cells or several pieces.
    fn one_piece(&mut self, subject: Expr) -> Expr {
        let ty = subject.ty.plain();
        let help = if piece_among(ty).is_some() {
            "only `move ... by` and `remove` take several; for the rest, write `for p in pieces { ... }`"
        } else if *ty == Type::Cell || *item_of(ty).plain() == Type::Cell {
            "cells do not move, but what a layer holds on them can: write `slide(layer, cells, d)`, with `limit: 1` for one step"
        } else {
            return self.piece(subject);
        };
        let message = format!("this needs a piece, not {}", self.program.describe_type(ty));
        self.refuse(error("type-mismatch", subject.span, message).help(help))
    }

    /// Checks a `remove` of one piece, or of a collection of them, which becomes a loop.
    pub(super) fn remove(&mut self, source: &'a ast::Expr, span: Span) -> StmtKind {
        self.forbid_if_pure("remove a piece", span);
        let pieces = self.infer(source);
        let Some(piece) = piece_among(&pieces.ty) else {
            return StmtKind::Remove(self.piece(pieces));
        };
        let pieces = self.listed(pieces);
        let pieces = self.convert(pieces, &Type::list(piece));
        let Comprehension { item, clauses } = self.each_of(pieces);
        let body = vec![Stmt::new(StmtKind::Remove(item), span)];
        StmtKind::For { clauses, body, all: true }
    }

    pub(super) fn move_by(
        &mut self,
        piece: &'a ast::Expr,
        steps: &'a [ast::Expr],
        span: Span,
        out: &mut Block,
    ) {
        self.forbid_if_pure("move a piece", span);
        let subject = self.infer(piece);
        let (mut subject, step): (_, fn(Expr, Expr) -> StmtKind) = match piece_among(&subject.ty) {
            Some(piece) => (self.distinct_pieces(subject, piece), StmtKind::MoveAll),
            None => (self.one_piece(subject), StmtKind::MoveBy),
        };
        let Some((last, earlier)) = steps.split_last() else { return };
        if !earlier.is_empty() {
            subject = self.evaluate_once(subject, out);
        }
        for dir in earlier {
            out.push(Stmt::new(step(subject.clone(), self.expect(dir, &Type::Dir)), span));
        }
        out.push(Stmt::new(step(subject, self.expect(last, &Type::Dir)), span));
    }

    /// The pieces of a collection as a list, ascending and each once.
    fn distinct_pieces(&mut self, pieces: Expr, piece: Type) -> Expr {
        let (span, pieces) = (pieces.span, self.listed(pieces));
        let pieces = self.convert(pieces, &Type::list(piece.clone()));
        if let ExprKind::Pieces(_) = pieces.kind {
            return pieces;
        }
        let set = ExprKind::Aggregate(Aggregate::Set, self.each_of(pieces).into());
        self.listed(Expr::new(set, Type::Set(piece.into()), span))
    }

    pub(super) fn turn(&mut self, piece: &'a ast::Expr, to: &'a ast::Expr, span: Span) -> StmtKind {
        let piece = self.acted_on(piece, "turn a piece", span);
        let to = self.infer(to).unwrapped();
        StmtKind::Turn(piece, if to.ty == Type::Dir { to } else { self.coerce(to, &Type::Turn) })
    }

    pub(super) fn push(&mut self, piece: &'a ast::Expr, by: &'a ast::Expr, span: Span) -> Expr {
        let (piece, by) = (self.acted_on(piece, "push a piece", span), self.expect(by, &Type::Dir));
        if let Type::Piece(Some(kind)) = piece.ty
            && !self.program[kind].solid
        {
            let name = &self.program[kind].name;
            let message = format!("`{name}` is not solid, so nothing is ever in its way");
            let help = format!("write `solid` in `piece {name}`, or use `move`");
            self.report(error("not-solid", piece.span, message).help(help));
        }
        // A push may move pieces of any solid kind, so their kind is known only if there is just
        // one.
        let mut solid = self.program.solid_kinds();
        let moved = Type::Piece(solid.next().filter(|_| solid.next().is_none()));
        Expr::new(ExprKind::Push(piece.into(), by.into()), Type::list(moved), span)
    }
}

/// The type of a collection's items, if they are pieces.
fn piece_among(collection: &Type) -> Option<Type> {
    Some(item_of(collection.plain()).plain().clone()).filter(|item| matches!(item, Type::Piece(_)))
}
