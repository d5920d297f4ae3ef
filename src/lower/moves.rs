//! Moving, turning and pushing pieces, which the runtime stages and `blocked` then judges.

use super::Lowerer;
use super::cells::{Known, spotted};
use super::control::Length;
use super::shortcuts::Mover;
use super::value::Val;
use crate::ir::{Label, Word};
use crate::program::{Expr, KindId, Type};
use crate::runtime::pieces::{Action, Obstacle};
use crate::runtime::{Fallible, Runtime};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Motion {
    By,
    To,
    Turn,
    Face,
    Grow,
}

impl Motion {
    pub fn turning(operand: &Type) -> Self {
        if *operand == Type::Turn { Self::Turn } else { Self::Face }
    }

    fn action(self, operand: i64) -> Action {
        match self {
            Self::By => Action::By(operand),
            Self::To => Action::To(operand),
            Self::Turn => Action::Turn(operand),
            Self::Face => Action::Face(operand),
            Self::Grow => Action::Grow(operand),
        }
    }

    fn failure(self) -> &'static str {
        match self {
            Self::By | Self::To => "the piece cannot move",
            Self::Turn | Self::Face => "the piece cannot turn",
            Self::Grow => "the chain cannot grow",
        }
    }
}

const CANNOT_PUSH: &str = "the piece cannot be pushed";

impl Lowerer<'_> {
    /// Fails, for the runtime's last obstacle, unless the word is true.
    pub(super) fn fail_unless(&mut self, fits: Word, failure: &'static str) {
        let cause = self.obstructed(failure);
        self.unless(fits, |l| l.fail(cause));
    }

    pub(super) fn move_piece(&mut self, subject: &Expr, motion: Motion, operand: &Expr) {
        let (piece, operand) = (self.word(subject), self.value(operand));
        let kinds: Vec<KindId> = self.program.kinds_of(&subject.ty).collect();
        let args = [piece, operand.word()];
        if self.cx.together.is_some() {
            let fits = self.host(args, move |rt, [piece, operand]| {
                rt.stage_later(piece, motion.action(operand))
            });
            self.fail_unless(fits, motion.failure());
            self.hold_to_blocked(motion.failure(), &kinds);
            self.host([], |rt, []| rt.defer());
            return;
        }
        let stage = |l: &mut Self| {
            l.stage_and_perform(motion.failure(), &kinds, args, move |rt, [piece, operand]| {
                rt.stage(piece, motion.action(operand))
            });
        };
        let kind = match kinds[..] {
            [kind] if self.has_shortcut(kind, motion, &operand) => kind,
            _ => return stage(self),
        };
        self.move_or_stage(
            Mover { piece, kind, pushes: false },
            motion,
            &operand,
            motion.failure(),
            stage,
        );
    }

    /// A push whose list of pieces nobody wants. With nothing in its way it is just a move.
    pub(super) fn shove(&mut self, subject: &Expr, dir: &Expr) {
        let (piece, dir) = (self.word(subject), self.value(dir));
        let push = |l: &mut Self| l.push(&subject.ty, [piece, dir.word()]);
        match subject.ty {
            Type::Piece(Some(kind))
                if self.program[kind].solid && self.has_shortcut(kind, Motion::By, &dir) =>
            {
                self.move_or_stage(
                    Mover { piece, kind, pushes: true },
                    Motion::By,
                    &dir,
                    CANNOT_PUSH,
                    push,
                );
            }
            _ => push(self),
        }
    }

    /// The arguments are a piece of the type, and a direction.
    pub(super) fn push(&mut self, subject: &Type, args: [Word; 2]) {
        let kinds: Vec<KindId> = self.program.pushed_kinds(subject).collect();
        self.stage_and_perform(CANNOT_PUSH, &kinds, args, |rt, [piece, dir]| {
            rt.stage_push(piece, dir)
        });
    }

    /// Stages pieces of these kinds, holds them to their `blocked`, and moves them; or fails.
    pub(super) fn stage_and_perform<const N: usize>(
        &mut self,
        failure: &'static str,
        kinds: &[KindId],
        args: [Word; N],
        stage: impl Fn(&mut Runtime, [i64; N]) -> Fallible<bool> + Send + Sync + 'static,
    ) {
        let at_once = kinds.iter().all(|kind| self.program[*kind].blocked.is_none());
        let fits = self.host(args, move |rt, words| {
            let fits = stage(rt, words)?;
            if fits && at_once {
                rt.perform()?;
            }
            Ok(fits)
        });
        self.fail_unless(fits, failure);
        if !at_once {
            self.hold_to_blocked(failure, kinds);
            self.host([], |rt, []| rt.perform());
        }
    }

    /// Fails if `blocked` bars any staged cell of a piece of these kinds.
    pub(super) fn hold_to_blocked(&mut self, failure: &'static str, kinds: &[KindId]) {
        let tested_kinds: Vec<KindId> =
            kinds.iter().copied().filter(|kind| self.program[*kind].blocked.is_some()).collect();
        if tested_kinds.is_empty() {
            return;
        }
        let (tests, cause) =
            (self.host([], |rt, []| rt.staged_cells_to_test()), self.obstructed(failure));
        let data = self.data(tests);
        self.stride_up(0.into(), self.length(tests), 3.into(), Length::Bounded, |l, index| {
            let test = l.load_value(l.item_address(data, index, 1), 3).words;
            let (piece, cell) = (test[0], spotted(test[1], test[2], Known::Stand));
            l.or_else(
                |l, barred| {
                    for &kind in &tested_kinds {
                        let is_its_kind =
                            if tested_kinds.len() == 1 { 1.into() } else { l.is_kind(piece, kind) };
                        l.when(is_its_kind, |l| l.jump_if_blocked(piece, kind, &cell, barred));
                    }
                },
                |l| {
                    l.act([cell.word()], |rt, [cell]| rt.obstruct(Obstacle::Blocked(cell)));
                    l.fail(cause);
                },
            );
        });
    }

    pub(super) fn jump_if_blocked(&mut self, piece: Word, kind: KindId, cell: &Val, barred: Label) {
        let declared = &self.program[kind];
        let Some((local, condition)) = &declared.blocked else { return };
        self.scoped(|l| {
            l.fix(declared.this, Val::of(piece));
            l.fix(*local, cell.clone());
            l.branch(condition, true, barred);
        });
    }
}
