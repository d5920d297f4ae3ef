//! Goes through the cells of a world without end: its given levels, and rays and spirals, which go
//! on until the loop is left. Between the passes of a loop, its empty chunks are taken back.

use super::Visit;
use crate::diagnostic::Diagnostic;
use crate::ir::{Structured, field};
use crate::lower::Lowerer;
use crate::lower::context::Context;
use crate::lower::emit::{Binding, Hint, Loops, TripCount, Val};
use crate::program::{Effects, Expr, Lattice, Resource};
use crate::runtime::context;
use crate::runtime::heap::EMPTY;
use crate::runtime::world::endless::header;
use crate::runtime::world::geometry::{self, BIAS, FACE_SHIFT, GUARD};

impl<'p> Lowerer<'p> {
    /// At the start of a pass that changes the board, has the runtime take back the empty chunks
    /// once there may be many, if no code around holds a slot. That keeps memory flat over rounds.
    pub(super) fn reclaim_chunks(&mut self, effects: &Effects) {
        let is_board = |it: &Resource| matches!(it, Resource::Layer(_) | Resource::Pieces(_));
        let Context { outermost, journaled, marks, .. } = self.cx;
        let is_safe_point = outermost
            && (!journaled && marks == 0 && !self.is_tracing())
            && self.iteration.slotless_loops == self.iteration.loop_depth();
        if !self.program.is_endless() || !is_safe_point || !effects.writes.iter().any(is_board) {
            return;
        }
        let holds_slot = |local| {
            matches!(self.locals.get(local), Binding::Fixed(Val { hint: Hint::Cell(_), .. }))
        };
        if !self.locals.in_scope().any(holds_slot) {
            let is_due = self.ir.le(self.ir.load(field(header::CLAIMS_LEFT, 0)), 0);
            self.when(is_due, |l| {
                l.ir.call_runtime("reclaim_chunks", [], |rt, []| rt.reclaim_chunks());
            });
        }
    }

    /// `world.given`, where it has levels.
    pub(super) fn each_given(&mut self, visit: Visit<'_, 'p>) {
        let first = self.world.whole_area();
        self.count_up(0, self.ir.frozen(context::FACES), |l, level| {
            let corner = l.ir.add(first.word(), l.ir.shl(level, FACE_SHIFT));
            l.each_in_any_area(&Val::from_words([corner, first.words[1], first.words[2]]), visit);
        });
    }

    pub(super) fn each_on_endless_ray(&mut self, start: &Expr, dir: &Expr, visit: Visit<'_, 'p>) {
        let (start, dir) = (self.word(start), self.value(dir));
        let cell = self.ir.variable(start);
        self.when(dir.word(), |l| {
            l.emit_loop(TripCount::Unbounded, |l, end| {
                let is_too_far = l.ir.and(l.ir.add(l.ir.add(cell, dir.word()), BIAS), GUARD);
                l.when(is_too_far, |l| l.ir.trap("endless_ray", &[], |_, _| endless_ray()));
                let (to, _) = l.world.step(&Val::of(cell), &dir, end);
                if l.program.wraps() {
                    l.ir.jump_if(l.ir.eq(to.word(), start), end);
                }
                visit(l, to.clone());
                l.ir.set(cell, to.word());
            });
        });
    }

    /// `spiral` where the whole list is needed, which is an error.
    pub fn whole_spiral(&mut self, arguments: &[Expr]) -> Val {
        self.each_in_spiral(arguments, &mut |l, _| {
            l.ir.trap("endless_spiral", &[], |_, _| endless_spiral())
        });
        Val::of(EMPTY)
    }

    /// `spiral`, which the checker allows only where all its cells exist.
    pub(super) fn each_in_spiral(&mut self, arguments: &[Expr], visit: Visit<'_, 'p>) {
        let [centre, heading, turn] = [0, 1, 2].map(|index| self.word(&arguments[index]));
        self.or_else(
            |l, outside| l.world.jump_unless_inside(&Val::of(centre), outside),
            |l| l.ir.trap("outside", &[centre], |rt, cell| rt.outside(cell[0])),
        );
        self.ir.call_runtime("check_spiral", [heading, turn], |rt, [heading, turn]| {
            rt.check_spiral(heading, turn)
        });
        let (cell, heading) = (self.ir.variable(centre), self.ir.variable(heading));
        // The legs are 1, 1, 2, 2, 3, 3, ... cells long, which is `leg / 2`.
        self.stride_up(2.into(), i64::MAX.into(), 1.into(), TripCount::Unbounded, |l, leg| {
            l.count_up(0, l.ir.shr(leg, 1), |l, _| {
                let next = l.world.check_packed(l.ir.add(cell, heading));
                visit(l, Val::of(next));
                l.ir.set(cell, next);
            });
            let turned =
                l.ir.call_infallible("turned", [heading.into(), turn], |_, [dir, turn]| {
                    geometry::turned(Lattice::Square, dir, turn)
                });
            l.ir.set(heading, turned);
        });
    }
}

fn endless_ray() -> Diagnostic {
    Diagnostic::error("too-far", "this ray never meets an edge, since the world is endless").help(
        "go through it only as far as is needed, as in `first(c for c in ray(...) if TEST)`, \
         `for c in ray(...) while TEST` or `take(ray(...), n)`",
    )
}

fn endless_spiral() -> Diagnostic {
    Diagnostic::error("too-far", "this spiral never ends, since the world is endless").help(
        "go through it only as far as is needed, as in `first(c for c in spiral(...) if TEST)` or \
         `take(spiral(...), n)`",
    )
}
