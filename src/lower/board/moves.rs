//! Moves, turns and pushes pieces.
//!
//! The runtime *stages* a move: it works out the new cells and tests that they are free, and writes
//! nothing. Lowered code then tests each new cell against `blocked`, and has the runtime *perform*
//! the move. So a single move that fails has nothing to undo.

use super::fast_moves::Mover;
use crate::ir::{Label, Structured, Word};
use crate::lower::Lowerer;
use crate::lower::emit::{Known, Loops, TripCount, Val};
use crate::program::{Expr, KindId, LocalId, Shape, Type};
use crate::runtime::pieces::{Action, Obstacle};
use crate::runtime::{Fallible, Runtime};

/// What is done to a piece, given an operand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::lower) enum Motion {
    /// It moves by a direction.
    By,
    /// It moves to a cell.
    To,
    /// It turns left, right or around.
    Turn,
    /// It turns to face a direction.
    Face,
    /// A chain grows in a direction.
    Grow,
}

impl Motion {
    pub fn turning(operand: &Type) -> Self {
        if *operand == Type::Turn { Self::Turn } else { Self::Face }
    }

    pub(super) fn action(self, operand: i64) -> Action {
        match self {
            Self::By => Action::By(operand),
            Self::To => Action::To(operand),
            Self::Turn => Action::Turn(operand),
            Self::Face => Action::Face(operand),
            Self::Grow => Action::Grow(operand),
        }
    }

    pub(super) fn failure(self) -> &'static str {
        match self {
            Self::By | Self::To => "the piece cannot move",
            Self::Turn | Self::Face => "the piece cannot turn",
            Self::Grow => "the chain cannot grow",
        }
    }
}

const CANNOT_MOVE_ALL: &str = "the pieces cannot all move";
const CANNOT_PUSH: &str = "the piece cannot be pushed";
/// An entry of `Runtime::staged_cells_to_test` has a piece, a cell that it would enter, and that
/// cell's slot.
const TEST_WORDS: usize = 3;

/// A test that follows a move of the piece with this name, and fails if it does not hold.
#[derive(Clone, Copy)]
pub(in crate::lower) struct Guard<'a, 'p> {
    pub mover: LocalId,
    /// Lowers it before anything is written, with the context's `arrival` for the piece's `at`.
    pub before: &'a dyn Fn(&mut Lowerer<'p>),
    /// Lowers it after a move that the runtime has made.
    pub after: &'a dyn Fn(&mut Lowerer<'p>),
}

impl<'p> Lowerer<'p> {
    pub fn move_piece(&mut self, subject: &Expr, motion: Motion, operand: &Expr) {
        self.move_and_test(subject, motion, operand, None);
    }

    /// Whether the moves of a kind can have a [`Guard`] here, if they fail silently.
    pub fn can_guard_move(&self, kind: KindId) -> bool {
        matches!(self.program[kind].shape, Shape::Single) && self.cx.together.is_none()
    }

    pub fn move_and_test(
        &mut self,
        subject: &Expr,
        motion: Motion,
        operand: &Expr,
        guard: Option<Guard<'_, 'p>>,
    ) {
        let (piece, operand) = (self.word(subject), self.value(operand));
        let kinds: Vec<KindId> = self.program.kinds_of(&subject.ty).collect();
        if self.cx.together.is_some() {
            return self.defer_motion(&kinds, piece, motion, &operand);
        }
        let args = [piece, operand.word()];
        let stage = |l: &mut Self| {
            l.stage_and_perform(motion.failure(), &kinds, args, move |rt, [piece, operand]| {
                rt.stage(piece, motion.action(operand))
            });
            guard.inspect(|guard| (guard.after)(l));
        };
        match kinds[..] {
            [kind] if self.has_fast_move(kind, motion) => self.fast_or_staged(
                Mover { piece, kind, pushes: false },
                motion.failure(),
                |l, it| l.fast_move(it, motion, &operand, guard),
                stage,
            ),
            _ => stage(self),
        }
    }

    /// `move pieces by dir`
    pub fn move_all(&mut self, pieces: &Expr, dir: &Expr) {
        let (list, dir) = (self.word(pieces), self.value(dir));
        let kinds: Vec<KindId> = self.program.kinds_of(pieces.ty.item_type()).collect();
        if self.cx.together.is_none() {
            return self.stage_and_perform(
                CANNOT_MOVE_ALL,
                &kinds,
                [list, dir.word()],
                |rt, [list, dir]| rt.stage_all(list, dir),
            );
        }
        let list = self.stored_sequence(&Val::of(list), pieces.ty.item_type());
        self.count_up(0, list.length, |l, index| {
            let piece = l.item_of(&list, index).word();
            l.defer_motion(&kinds, piece, Motion::By, &dir);
        });
    }

    /// A push whose list of pieces is not used. With nothing in its way it is just a move.
    pub fn push_for_effect(&mut self, subject: &Expr, dir: &Expr) {
        let (piece, dir) = (self.word(subject), self.value(dir));
        let push = |l: &mut Self| l.push(&subject.ty, [piece, dir.word()]);
        match subject.ty {
            Type::Piece(Some(kind))
                if self.program[kind].solid && self.has_fast_move(kind, Motion::By) =>
            {
                self.fast_or_staged(
                    Mover { piece, kind, pushes: true },
                    CANNOT_PUSH,
                    |l, it| l.fast_move(it, Motion::By, &dir, None),
                    push,
                );
            }
            _ => push(self),
        }
    }

    /// The arguments are a piece of the type `subject`, and a direction.
    pub fn push(&mut self, subject: &Type, args: [Word; 2]) {
        let kinds: Vec<KindId> = self.program.pushed_kinds(subject).collect();
        self.stage_and_perform(CANNOT_PUSH, &kinds, args, |rt, [piece, dir]| {
            rt.stage_push(piece, dir)
        });
    }

    /// Has `stage` stage pieces of these kinds, tests their `blocked`, and moves them; or fails.
    pub(super) fn stage_and_perform<const N: usize>(
        &mut self,
        failure: &'static str,
        kinds: &[KindId],
        args: [Word; N],
        stage: impl Fn(&mut Runtime, [i64; N]) -> Fallible<bool> + Send + Sync + 'static,
    ) {
        if self.blocked_kinds(kinds).is_empty() {
            return self.stage_and_test(failure, kinds, args, move |rt, words| {
                Ok(stage(rt, words)? && rt.perform().map(|()| true)?)
            });
        }
        self.stage_and_test(failure, kinds, args, stage);
        self.ir.call_runtime("perform", [], |rt, []| rt.perform());
    }

    /// Has `stage` stage pieces of these kinds, and tests their `blocked`; or fails.
    pub(super) fn stage_and_test<const N: usize>(
        &mut self,
        failure: &'static str,
        kinds: &[KindId],
        args: [Word; N],
        stage: impl Fn(&mut Runtime, [i64; N]) -> Fallible<bool> + Send + Sync + 'static,
    ) {
        let tested_kinds = self.blocked_kinds(kinds);
        if tested_kinds.is_empty() {
            let fits = self.ir.call_runtime("stage", args, stage);
            return self.fail_unless(fits, failure);
        }
        let tests = self.ir.call_runtime("stage", args, move |rt, words| {
            if stage(rt, words)? { rt.staged_cells_to_test() } else { Ok(0) }
        });
        self.fail_unless(tests, failure);
        self.test_cells(failure, &tested_kinds, tests);
    }

    /// Fails if `blocked` bars any cell on which a piece stands.
    pub fn check_blocked(&mut self, failure: &'static str, piece: Word, kind: KindId) {
        self.stage_and_test(failure, &[kind], [piece], |rt, [piece]| {
            rt.stage_standing(piece);
            Ok(true)
        });
    }

    /// Those of the kinds that have a `blocked`.
    fn blocked_kinds(&self, kinds: &[KindId]) -> Vec<KindId> {
        kinds.iter().copied().filter(|kind| self.program[*kind].blocked.is_some()).collect()
    }

    /// Fails if `blocked` bars any cell in the list from `Runtime::staged_cells_to_test`.
    fn test_cells(&mut self, failure: &'static str, kinds: &[KindId], tests: Word) {
        let (cause, data) = (self.obstacle_cause(failure), self.values.data(tests));
        let (end, step) = (self.values.length(tests), Word::Const(TEST_WORDS as i64));
        self.stride_up(0.into(), end, step, TripCount::Bounded, |l, index| {
            let test = l.values.load_value(l.values.item_address(data, index, 1), TEST_WORDS).words;
            let (piece, cell) = (test[0], Val::cell(test[1], test[2], Known::Standable));
            l.or_else(
                |l, barred| l.jump_if_blocked_among(piece, kinds, &cell, barred),
                |l| {
                    l.ir.call_infallible("obstruct", [cell.word()], |rt, [cell]| {
                        rt.obstruct(Obstacle::Blocked(cell))
                    });
                    l.fail(cause);
                },
            );
        });
    }

    /// Like [`jump_if_blocked`](Self::jump_if_blocked), for a piece of any of these kinds.
    fn jump_if_blocked_among(&mut self, piece: Word, kinds: &[KindId], cell: &Val, barred: Label) {
        for &kind in kinds {
            let is_its_kind =
                if kinds.len() == 1 { 1.into() } else { self.world.is_kind(piece, kind) };
            self.when(is_its_kind, |l| l.jump_if_blocked(piece, kind, cell, barred));
        }
    }

    /// Jumps if the `blocked` of the piece's kind bars the cell.
    pub(super) fn jump_if_blocked(&mut self, piece: Word, kind: KindId, cell: &Val, barred: Label) {
        let declared = &self.program[kind];
        let Some((local, condition)) = &declared.blocked else { return };
        self.scoped(|l| {
            l.bind_fixed(declared.this, Val::of(piece));
            l.bind_fixed(*local, cell.clone());
            l.branch(condition, true, barred);
        });
    }
}
