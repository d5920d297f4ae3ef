//! The statements that act on pieces: `move`, `turn`, `push` and `remove`.

use crate::check::Checker;
use crate::check::messages::error;
use crate::check::types::item_of;
use crate::diagnostic::Span;
use crate::program::{Block, Comprehension, Expr, ExprKind, Stmt, StmtKind, Type};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    /// Checks the piece that an action is done to, and that the action is allowed here.
    pub(super) fn acted_on(&mut self, piece: &'a ast::Expr, action: &str, span: Span) -> Expr {
        self.forbid_if_pure(action, span);
        let piece = self.infer(piece);
        self.piece(piece)
    }

    /// Checks a `remove` of one piece, or of a collection of them, which becomes a loop.
    pub(super) fn remove(&mut self, source: &'a ast::Expr, span: Span) -> StmtKind {
        self.forbid_if_pure("remove a piece", span);
        let pieces = self.infer(source);
        let piece = item_of(pieces.ty.plain()).plain().clone();
        if !matches!(piece, Type::Piece(_)) {
            return StmtKind::Remove(self.piece(pieces));
        }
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
        let mut piece = self.acted_on(piece, "move a piece", span);
        let Some((last, earlier)) = steps.split_last() else { return };
        if !earlier.is_empty() {
            piece = self.evaluate_once(piece, out);
        }
        for step in earlier {
            out.push(Stmt::new(
                StmtKind::MoveBy(piece.clone(), self.expect(step, &Type::Dir)),
                span,
            ));
        }
        out.push(Stmt::new(StmtKind::MoveBy(piece, self.expect(last, &Type::Dir)), span));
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
