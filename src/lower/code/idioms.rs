//! Runs of statements that cost less when they are lowered as one.

use crate::ir::Structured;
use crate::lower::Lowerer;
use crate::lower::board::{Guard, Motion};
use crate::program::{
    Expr, ExprKind, LocalId, Node, Pattern, Place, Resource, Root, Stmt, StmtKind, Type,
};

/// A condition that weighs more than this is not lowered twice for the sake of a move.
const HEAVIEST_GUARD: u32 = 60;

impl Lowerer<'_> {
    /// How many of the first statements make an idiom, which is 0 if they make none.
    pub(super) fn idiom_length(&self, block: &[Stmt]) -> usize {
        match block {
            _ if self.starts_with_guarded_move(block) => 2,
            [pair, first, second, ..] if self.exchanged(pair, [first, second]).is_some() => 3,
            _ => 0,
        }
    }

    pub(super) fn starts_with_guarded_move(&self, block: &[Stmt]) -> bool {
        self.fails_silently()
            && matches!(block, [step, test, ..] if self.guarded_move(step, test).is_some())
    }

    /// Lowers just the statements that [`idiom_length`](Self::idiom_length) has counted.
    pub(super) fn idiom(&mut self, block: &[Stmt]) {
        match block {
            [step, test] if let Some(it) = self.guarded_move(step, test) => {
                let require = |l: &mut Self| l.at(test.span, |l| l.statement(test));
                let require_after_move = |l: &mut Self| {
                    l.outdate_memos_after(step);
                    require(l)
                };
                let guard = Guard { mover: it.mover, before: &require, after: &require_after_move };
                self.move_and_test(it.piece, it.motion, it.operand, Some(guard));
            }
            [pair, first, second] if let Some(places) = self.exchanged(pair, [first, second]) => {
                self.exchange(places)
            }
            _ => unreachable!("these statements make no idiom"),
        }
        block.iter().for_each(|stmt| self.outdate_memos_after(stmt));
    }

    /// Whether an attempt can fail only up to the guard of a move, and so before any write. Near a
    /// seam or off the board the runtime makes the move, and the guard comes after it.
    pub(super) fn fails_only_by_guard(&self, body: &[Stmt]) -> bool {
        let is_move = |it: &Stmt| matches!(it.kind, StmtKind::MoveBy(..) | StmtKind::MoveTo(..));
        let (before, rest) = body.split_at(body.iter().position(is_move).unwrap_or(0));
        let [step, test, after @ ..] = rest else { return false };
        let Some(GuardedMove { piece, .. }) = self.guarded_move(step, test) else { return false };
        let after = match after {
            [turn, others @ ..] if self.program.turn_must_succeed(step, turn) => others,
            _ => after,
        };
        !self.is_tracing()
            && !self.program.has_seams()
            && self.program.kinds_of(&piece.ty).all(|kind| !self.program[kind].falls_off)
            && self.program.effects_of(before).writes.is_empty()
            && !self.program.effects_of(after).may_fail
    }

    /// A move and then an `ensure` that sees nothing of it but where the piece has come to. That can
    /// be tested first, so a move that it refuses need not be made and undone.
    fn guarded_move<'s>(&self, step: &'s Stmt, test: &Stmt) -> Option<GuardedMove<'s>> {
        let (piece, motion, operand) = match &step.kind {
            StmtKind::MoveBy(piece, dir) => (piece, Motion::By, dir),
            StmtKind::MoveTo(piece, cell) => (piece, Motion::To, cell),
            _ => return None,
        };
        let (ExprKind::Local(mover), &Type::Piece(Some(kind)), StmtKind::Require(condition, _)) =
            (&piece.kind, &piece.ty, &test.kind)
        else {
            return None;
        };
        let is_guard = self.can_guard_move(kind)
            && test.bound_locals().is_empty()
            && self.costs.weight(Node::Expr(condition)) <= HEAVIEST_GUARD
            && self.sees_only_anchor(condition, *mover, Resource::Pieces(kind));
        is_guard.then_some(GuardedMove { piece, mover: *mover, motion, operand })
    }

    /// Whether an expression reads no more of some pieces than the `at` of this one.
    fn sees_only_anchor(&self, expr: &Expr, piece: LocalId, pieces: Resource) -> bool {
        use crate::builtins::Builtin::{At, Board, BoardOver, Cells, Facing, Placed};
        use ExprKind::*;
        let is_blind_itself = match &expr.kind {
            Builtin(At, it) if matches!(it[0].kind, Local(own) if own == piece) => return true,
            _ if !self.program.effects_of_expr(expr).reads.contains(&pieces) => return true,
            Builtin(builtin, _) => {
                !matches!(builtin, At | Board | BoardOver | Cells | Facing | Placed)
            }
            Call(function, _) => !self.program[*function].effects.reads.contains(&pieces),
            PieceAt(kind, _) => Resource::Pieces(*kind) != pieces,
            LayerAt(..) | IsVariant(..) | Index(..) | Member(..) | Compound(_) | Compare(..)
            | In(..) => true,
            Wrap(_) | Unwrap(_) | Present(..) | Chain { .. } | Fallback(..) => true,
            Not(_) | And(..) | Or(..) | If(..) => true,
            _ => false,
        };
        let mut holds = is_blind_itself;
        Node::Expr(expr).children(&mut |child| {
            holds = holds
                && matches!(child, Node::Expr(it) if self.sees_only_anchor(it, piece, pieces));
        });
        holds
    }

    /// The places of `(a, b) = (b, a)`, as the checker spells that out, if they are two variables
    /// that each hold a collection.
    fn exchanged<'s>(&self, pair: &Stmt, assignments: [&'s Stmt; 2]) -> Option<[&'s Place; 2]> {
        let StmtKind::Let(Pattern::Tuple(parts), Expr { kind: ExprKind::Compound(values), .. }) =
            &pair.kind
        else {
            return None;
        };
        let place = |index: usize| {
            let StmtKind::Assign { place, operator: None, value } = &assignments[index].kind else {
                return None;
            };
            let resource = place.root.resource();
            let takes_its_part = assignments[index].span == pair.span
                && matches!((&parts[..], &value.kind), (parts @ [_, _], ExprKind::Local(local))
                    if matches!(parts[index], Pattern::Local(own) if own == *local));
            let is_variable =
                matches!(place.root, Root::Local(_) | Root::Global(_)) && place.path.is_empty();
            (takes_its_part
                && is_variable
                && matches!(place.ty, Type::List(_) | Type::Set(_) | Type::Map(..))
                && place.is_read_by(&values[1 - index])
                && !self.defers(resource)
                && !self.loans.includes(resource))
            .then_some(place)
        };
        let places = [place(0)?, place(1)?];
        // A write to a local is not logged for the marks that it was declared in. So an undo could
        // hand its collection back changed, unless the other variable is in the same marks.
        let [first, second] = places.map(|place| match place.root {
            Root::Local(local) => Some(self.locals.marks_at(local)),
            _ => None,
        });
        (first == second && !self.is_tracing()).then_some(places)
    }

    /// The references only change places, so the journal need not hold one to either collection,
    /// which would have the next write copy it.
    fn exchange(&mut self, places: [&Place; 2]) {
        let targets = places.map(|place| self.target(place));
        let addresses = [0, 1].map(|index| self.root_address(&targets[index]));
        if targets.each_ref().map(|target| self.prepare_to_log(target)).contains(&true) {
            let words = addresses.map(|at| self.ir.address_of(at));
            self.ir.call_runtime("log_exchange", words, |rt, [a, b]| rt.log_exchange(a, b));
        }
        let [a, b] = addresses.map(|at| self.ir.load(at));
        self.ir.store(addresses[0], b);
        self.ir.store(addresses[1], a);
    }
}

struct GuardedMove<'s> {
    piece: &'s Expr,
    mover: LocalId,
    motion: Motion,
    operand: &'s Expr,
}
