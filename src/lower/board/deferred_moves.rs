//! The moves and turns of a `together`: noting them, and making them all at its end.
//!
//! For pieces of one cell both are spelt out in IR, as the twin of the runtime's `deferred`, which
//! explains intents. The runtime serves every other shape, and the rare cases of these.

use super::fast_moves::{FastMove, Mover, anchor_writes};
use super::moves::Motion;
use crate::ir::{Label, Structured, Word, field};
use crate::lower::Lowerer;
use crate::lower::emit::{Known, Val};
use crate::program::KindId;
use crate::runtime::context;
use crate::runtime::pieces::{acted, intent, kind_header, record};
use crate::runtime::schema::{Lookup, ShapeKind};

const CANNOT_MOVE_AT_ONCE: &str = "the pieces cannot all move at once";

/// A piece that has acted in the `together`, and the address of its intent.
#[derive(Clone, Copy)]
struct Intending {
    piece: Word,
    kind: KindId,
    intent: Word,
}

impl Lowerer<'_> {
    /// Starts a `together` that may move pieces of these kinds.
    pub fn begin_deferred_moves(&mut self, kinds: &[KindId]) {
        for &kind in kinds {
            self.values.reserve_intent(kind);
            let info = &self.schema().kinds[kind.index()];
            let base = field(info.header_at, kind_header::INTENT_BASE);
            self.ir.store(base, self.ir.add(self.ir.load(base), acted::END));
            self.ir.store(
                field(info.header_at, kind_header::INTENTS_END),
                info.header_at + kind_header::FIRST_INTENT,
            );
            if info.shape == ShapeKind::Chain {
                self.ir.store(field(context::PENDING_MOVES, 0), 0);
            }
        }
    }

    /// Tests an action on a piece of one of these kinds, and puts it off.
    pub(super) fn defer_motion(
        &mut self,
        kinds: &[KindId],
        piece: Word,
        motion: Motion,
        operand: &Val,
    ) {
        let stage = |l: &mut Self| {
            let args = [piece, operand.word()];
            l.stage_and_test(motion.failure(), kinds, args, move |rt, [piece, operand]| {
                rt.stage_later(piece, motion.action(operand))
            });
            l.ir.call_runtime("defer", [], |rt, []| rt.defer());
        };
        match *kinds {
            [kind] if self.has_one_cell(kind) => self.fast_or_staged(
                Mover { piece, kind, pushes: false },
                motion.failure(),
                |l, it| l.note_intent(it, motion, operand),
                stage,
            ),
            _ => stage(self),
        }
    }

    fn has_one_cell(&self, kind: KindId) -> bool {
        self.schema().kinds[kind.index()].shape == ShapeKind::Single
    }

    fn intending(&self, piece: Word, kind: KindId) -> Intending {
        let intent = self.ir.add(piece, self.schema().kinds[kind.index()].intent_start);
        Intending { piece, kind, intent }
    }

    /// Adds an action to the intent of a piece of one cell.
    fn note_intent(&mut self, it: FastMove, motion: Motion, operand: &Val) {
        let Intending { piece, kind, intent } = self.intending(it.piece, it.kind);
        let header = self.schema().kinds[kind.index()].header_at;
        self.ir.jump_unless(self.ir.load(field(piece, record::SLOT)), it.refused);
        let base = self.ir.load(field(header, kind_header::INTENT_BASE));
        let before = self.ir.max(self.ir.sub(self.ir.load(field(intent, intent::ACTED)), base), 0);
        let (flags, may_conflict) = match motion {
            Motion::By | Motion::Grow => (acted::STEPPED, acted::SENT),
            Motion::To => (acted::SENT, acted::MOVED),
            Motion::Turn => (acted::TURNED | acted::ORIENTED, acted::FACED),
            Motion::Face => (acted::FACED | acted::ORIENTED, acted::TURNED | acted::FACED),
        };
        self.ir.jump_if(self.ir.and(before, may_conflict), it.unsure);
        // An intent has its pose at the same offsets as a record.
        let latest = |l: &Self, flag: i64| l.ir.select(l.ir.and(before, flag), intent, piece);
        match motion {
            Motion::By | Motion::Grow => {
                let to = self.deferred_step(it, latest(self, acted::STEPPED), operand);
                self.intend_to_enter(it, intent, &to);
            }
            Motion::To => self.intend_to_enter(it, intent, operand),
            Motion::Turn => {
                let facing = self.ir.load(field(latest(self, acted::ORIENTED), intent::FACING));
                let turned = self.world.turned(&Val::of(facing), operand.word());
                self.store_logged(field(intent, intent::FACING), turned.word());
            }
            Motion::Face => self.store_logged(field(intent, intent::FACING), operand.word()),
        }
        self.store_logged(
            field(intent, intent::ACTED),
            self.ir.add(base, self.ir.or(before, flags)),
        );
        self.unless(before, |l| {
            let end = field(header, kind_header::INTENTS_END);
            l.ir.store(field(l.ir.load(end), 0), piece);
            l.store_logged(end, l.ir.add(intent, intent::NEXT));
        });
        if self.program[kind].solid && self.program.solid_kinds().count() > 1 {
            let now = self.ir.add(self.ir.load(field(context::CLOCK, 0)), 1);
            self.ir.store(field(context::CLOCK, 0), now);
            self.store_logged(field(intent, intent::TIMESTAMP), now);
        }
    }

    /// Where a step leads from the pose in a record or an intent.
    fn deferred_step(&mut self, it: FastMove, pose: Word, dir: &Val) -> Val {
        let [at, slot] = [intent::AT, intent::SLOT].map(|word| self.ir.load(field(pose, word)));
        if self.program[it.kind].falls_off {
            self.ir.jump_unless(slot, it.unsure);
        }
        self.jump_unless_plain_step(it, slot, dir);
        // A step that goes beyond the limit of coordinates fails here, and is no error.
        let to = if self.world.is_unit(dir) && !self.program.is_endless() {
            self.world.shifted(&Val::cell(at, slot, Known::Standable), dir)
        } else {
            Val::of(self.ir.add(at, dir.word()))
        };
        self.across_wraps(it, to)
    }

    fn intend_to_enter(&mut self, it: FastMove, intent: Word, cell: &Val) {
        let (cell, slot) = self.standing_room(it, cell);
        self.jump_if_blocked(it.piece, it.kind, &cell, it.refused);
        self.store_logged(field(intent, intent::AT), cell.word());
        self.store_logged(field(intent, intent::SLOT), slot);
    }

    /// Ends a `together`: makes the moves of these kinds, or fails before it has made any.
    pub fn perform_deferred_moves(&mut self, kinds: &[KindId]) {
        for &kind in kinds {
            let header = self.schema().kinds[kind.index()].header_at;
            self.ir.store(field(self.ir.load(field(header, kind_header::INTENTS_END)), 0), 0);
        }
        // Solid pieces must find room all at once, so the runtime moves either all or none of them.
        let is_solid = |kind: &KindId| self.program[*kind].solid;
        let has_large_solid = kinds.iter().any(|kind| is_solid(kind) && !self.has_one_cell(*kind));
        let (spelt_out, staged): (Vec<KindId>, Vec<KindId>) = (kinds.iter())
            .partition(|kind| self.has_one_cell(**kind) && !(has_large_solid && is_solid(kind)));
        let solids: Vec<KindId> = spelt_out.iter().copied().filter(is_solid).collect();
        if !solids.is_empty() {
            let cause = self.obstacle_cause(CANNOT_MOVE_AT_ONCE);
            self.or_else(
                |l, clash| l.move_in_solid_table(&solids, clash),
                |l| {
                    let solids = solids.clone();
                    l.ir.call_runtime("refuse_deferred", [], move |rt, []| {
                        rt.refuse_deferred(&solids)
                    });
                    l.fail(cause);
                },
            );
        }
        if !staged.is_empty() {
            let fits = self
                .ir
                .call_runtime("perform_deferred", [], move |rt, []| rt.perform_deferred(&staged));
            self.fail_unless(fits, CANNOT_MOVE_AT_ONCE);
        }
        for kind in spelt_out {
            if self.schema().kinds[kind.index()].shows_arrivals {
                self.order_intents(kind);
            }
            self.each_intending(kind, Self::land);
        }
    }

    fn each_intending(&mut self, kind: KindId, visit: impl FnOnce(&mut Self, Intending)) {
        let info = &self.schema().kinds[kind.index()];
        let first = self.ir.load(field(info.header_at, kind_header::FIRST_INTENT));
        self.follow_links(first, info.intent_start + intent::NEXT, |l, piece, _| {
            visit(l, l.intending(piece, kind))
        });
    }

    /// Not zero if a piece has any of these flags. The base has none of their bits.
    fn has_acted(&self, it: Intending, flags: i64) -> Word {
        self.ir.and(self.ir.load(field(it.intent, intent::ACTED)), flags)
    }

    /// Lifts the solid pieces that move out of their table, and enters them where they arrive.
    fn move_in_solid_table(&mut self, kinds: &[KindId], clash: Label) {
        for &kind in kinds {
            self.each_intending(kind, |l, it| {
                l.when(l.has_acted(it, acted::MOVED), |l| {
                    let slot = l.ir.load(field(it.piece, record::SLOT));
                    l.store_logged(l.world.solid_address(slot), 0);
                })
            });
        }
        for &kind in kinds {
            self.each_intending(kind, |l, it| {
                l.block(|l, next| {
                    l.ir.jump_unless(l.has_acted(it, acted::MOVED), next);
                    let slot = l.ir.load(field(it.intent, intent::SLOT));
                    if l.program[kind].falls_off {
                        l.ir.jump_unless(slot, next);
                    }
                    l.ir.jump_if(l.ir.load(l.world.solid_address(slot)), clash);
                    l.store_logged(l.world.solid_address(slot), it.piece);
                })
            });
        }
    }

    /// Has the runtime sort a kind's intents, unless they are in order of number already.
    fn order_intents(&mut self, kind: KindId) {
        let last = self.ir.variable(i64::MIN);
        self.or_else(
            |l, unsorted| {
                l.each_intending(kind, |l, it| {
                    let number = l.ir.load(field(it.piece, record::NUMBER));
                    l.ir.jump_if(l.ir.lt(number, last), unsorted);
                    l.ir.set(last, number);
                })
            },
            |l| {
                l.ir.call_runtime("sort_intents", [], move |rt, []| rt.sort_intents(kind));
            },
        );
    }

    /// Gives a piece the pose of its intent. A solid one has moved in its table already.
    fn land(&mut self, it: Intending) {
        let lookup = self.schema().kinds[it.kind.index()].lookup;
        let is_oriented = self.has_acted(it, acted::ORIENTED);
        self.block(|l, fallen| {
            l.when(l.has_acted(it, acted::MOVED), |l| {
                let [at, slot] =
                    [intent::AT, intent::SLOT].map(|word| l.ir.load(field(it.intent, word)));
                if l.program[it.kind].falls_off {
                    l.unless(slot, |l| {
                        l.ir.call_runtime(
                            "fall_off",
                            [it.piece],
                            move |rt, [piece]| match lookup {
                                Lookup::Solid => rt.unregister(piece),
                                _ => rt.remove(piece).map(drop),
                            },
                        );
                        l.ir.jump(fallen);
                    });
                }
                if lookup == Lookup::Linked {
                    l.relink(it.piece, it.kind, l.ir.load(field(it.piece, record::SLOT)), slot);
                }
                l.store_all_logged(&anchor_writes(it.piece, at, slot));
            });
            l.when(is_oriented, |l| {
                let facing = l.ir.load(field(it.intent, intent::FACING));
                l.store_logged(field(it.piece, record::FACING), facing);
            });
        });
    }
}
