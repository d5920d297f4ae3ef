//! Goes through cells: of the world, an area, a neighbourhood or a ray; and squares and placements.

use super::Visit;
use super::pass::Pass;
use super::rows::{Selection, Sweep};
use super::sequences::{Sequence, Storage};
use crate::ir::{Structured, Word};
use crate::lower::Lowerer;
use crate::lower::emit::{CellSlot, Hint, Known, Loops, TripCount, Val, extra_result};
use crate::program::{Expr, Type};
use crate::runtime::context;
use crate::runtime::places::Edit;
use crate::runtime::schema::LayoutId;
use crate::runtime::world::geometry::{FACE_SHIFT, ROW_SHIFT, pitch};

/// The weight of one step from a cell, where it is an addition and where it may cross a seam.
const STEP_WEIGHT: u32 = 4;
const SEAM_STEP_WEIGHT: u32 = 12;
/// A pass over an area that weighs no more than this is lowered twice.
const COPIED_WEIGHT: u32 = 30;

impl<'p> Lowerer<'p> {
    /// Gives the north-west cell, the first slot, the rows and the columns of each face or level.
    fn each_face(&mut self, visit: impl FnOnce(&mut Self, [Word; 4])) {
        let corner = self.world.first_cell();
        if self.program.has_one_face() {
            let [first, rows, columns] =
                [context::FIRST_SLOT, context::ROWS, context::COLUMNS].map(|it| self.ir.frozen(it));
            return visit(self, [corner, first, rows, columns]);
        }
        self.count_up(0, self.ir.frozen(context::FACES), |l, face| {
            let [first, rows, columns] = l.world.face_extent(face);
            visit(l, [l.ir.add(corner, l.ir.shl(face, FACE_SHIFT)), first, rows, columns]);
        });
    }

    /// Goes through every `step`th row and column of each face, in reading order. It leaves out the
    /// last `short[0]` rows and the last `short[1]` columns.
    pub(super) fn sweep(
        &mut self,
        short: [Word; 2],
        step: Word,
        selection: Option<Selection>,
        visit: Visit<'_, 'p>,
    ) {
        self.each_face(|l, [corner, first_slot, rows, columns]| {
            let (rows, columns) = (l.ir.sub(rows, short[0]), l.ir.sub(columns, short[1]));
            l.sweep_face(Sweep { corner, first_slot, rows, columns, step, selection }, visit);
        });
    }

    pub(super) fn each_in_world(&mut self, visit: Visit<'_, 'p>) {
        if self.program.is_endless() {
            return self.each_given(visit);
        }
        self.sweep([0.into(); 2], 1.into(), None, visit);
    }

    /// An area that lies in the world is swept as the world is, by a second copy of a light pass.
    pub(super) fn each_in_area(&mut self, area: &Val, pass: Pass<'_>, visit: Visit<'_, 'p>) {
        let program = self.program;
        let has_board = if self.iteration.is_in_callee {
            self.iteration.callee_has_board
        } else {
            self.iteration.is_in_loop() && !self.world.is_before_world
        };
        let is_plain =
            program.has_one_face() && !program.is_endless() && pitch(self.world.lattice()) == 1;
        if !has_board
            || !is_plain
            || self.are_passes_watched()
            || pass.weight() > COPIED_WEIGHT
            || !self.has_room_to_copy()
        {
            return self.each_in_any_area(area, visit);
        }
        let (corner, rows, columns) = (area.word(), area.words[1], area.words[2]);
        self.block(|l, done| {
            l.block(|l, outside| {
                let diagonal =
                    l.ir.add(l.ir.shl(l.ir.sub(rows, 1), ROW_SHIFT), l.ir.sub(columns, 1));
                l.world.slot_or_jump(&Val::of(l.ir.add(corner, diagonal)), Known::Inside, outside);
                let first_slot = l.world.slot_or_jump(&Val::of(corner), Known::Inside, outside);
                let sweep =
                    Sweep { corner, first_slot, rows, columns, step: 1.into(), selection: None };
                l.sweep_face(sweep, visit);
                l.ir.jump(done);
            });
            l.each_in_any_area(area, visit);
        });
    }

    pub(super) fn each_in_any_area(&mut self, area: &Val, visit: Visit<'_, 'p>) {
        let pitch = pitch(self.world.lattice());
        let width = self.ir.mul(area.words[2], pitch);
        self.count_up(0, area.words[1], |l, row| {
            let start = l.world.row_start(area.word(), row).0;
            l.stride_up(
                start,
                l.ir.add(start, width),
                pitch.into(),
                TripCount::Bounded,
                |l, cell| {
                    let cell = l.world.wrapped(Val::of(cell));
                    visit(l, cell);
                },
            );
        });
    }

    /// Every square of a size, or with `tiling` only those that tile the world without overlap.
    pub(super) fn each_square(&mut self, size: Word, tiling: bool, visit: Visit<'_, 'p>) {
        let step = if tiling { size } else { 1.into() };
        self.sweep([self.ir.sub(size, 1); 2], step, None, &mut |l, corner| {
            visit(l, Val::from_words([corner.word(), size, size]))
        });
    }

    /// Each place at which a shape fits in the world, as a view of its cells.
    pub(super) fn each_placement(&mut self, shape: Word, visit: Visit<'_, 'p>) {
        self.ir.call_infallible("shape_size", [shape], |rt, [shape]| {
            rt.return_extra(&rt.shape_size(shape))
        });
        let short = [0, 1].map(|side| self.ir.max(self.ir.sub(extra_result(self.ir, side), 1), 0));
        let (dirs, length, buffer) =
            (self.values.data(shape), self.values.length(shape), self.view_buffer(LayoutId::WORDS));
        let slots = self.values.new_collection(LayoutId::WORDS);
        self.each_stored(shape, &Type::Dir, &mut |l, dir| {
            l.values.edit_one(
                slots,
                LayoutId::WORDS,
                Edit::Append,
                &Val::of(l.world.slot_offset(dir.word())),
            );
        });
        let offsets = [dirs, self.values.data(slots)];
        self.sweep(short, 1.into(), None, &mut |l, corner| {
            let corner = [corner.word(), l.world.slot_or_error(&corner, Known::Inside)];
            let placement =
                l.view(Sequence { length, store: Storage::Placement { corner, offsets } }, buffer);
            visit(l, placement);
        });
    }

    pub(super) fn each_neighbor(
        &mut self,
        cell: &Expr,
        dirs: &Expr,
        pass: Pass<'_>,
        visit: Visit<'_, 'p>,
    ) {
        let cell = self.value(cell);
        self.each_step(&cell, dirs, pass, &mut |l, to, _| visit(l, to));
    }

    /// Gives each cell that a step leads to, and the heading there.
    pub fn each_step(
        &mut self,
        from: &Val,
        dirs: &Expr,
        pass: Pass<'_>,
        visit: &mut dyn FnMut(&mut Self, Val, Val),
    ) {
        let pass =
            pass.heavier_by(if self.program.has_seams() { SEAM_STEP_WEIGHT } else { STEP_WEIGHT });
        self.each(dirs, pass, &mut |l, dir| {
            l.block(|l, cut| {
                let (to, heading) = l.world.step(from, &dir, cut);
                visit(l, to, heading);
            });
        });
    }

    /// The ray ends at an edge or a fence, or when it is back at its start with the same heading.
    pub(super) fn each_on_ray(&mut self, start: &Expr, dir: &Expr, visit: Visit<'_, 'p>) {
        if self.program.is_endless() {
            return self.each_on_endless_ray(start, dir, visit);
        }
        let (start, dir) = (self.value(start), self.value(dir));
        self.each_on_finite_ray(&start, &dir, visit);
    }

    /// Whether every ray is straight, and ends at the edge of one rectangle of squares.
    pub(super) fn rays_end_at_edges(&self) -> bool {
        let program = self.program;
        program.is_flat()
            && program.world_is(|world| world.margin == 0 && pitch(world.lattice) == 1)
            && !(program.has_seams() || program.is_endless() || self.are_passes_watched())
    }

    /// In such a world, a ray that goes from neighbour to neighbour is as long as the room ahead.
    pub(super) fn ray_length(&mut self, start: &Expr, dir: &Expr) -> Word {
        let (start, dir) = (self.value(start), self.value(dir));
        let measured = |l: &mut Self, walk| {
            let ir = l.ir;
            ir.jump_unless(dir.word(), walk);
            l.world.jump_unless_inside(&start, walk);
            let steps = l.world.unpack(dir.word());
            let places = l.world.unpack(ir.sub(start.word(), l.world.first_cell()));
            let [down, across] = [(1, context::ROWS), (2, context::COLUMNS)].map(|(axis, size)| {
                let (step, place) = (steps[axis], places[axis]);
                ir.jump_unless(ir.below(ir.add(step, 1), 3), walk);
                let beyond = ir.sub(ir.sub(ir.frozen(size), 1), place);
                ir.select(step, ir.select(ir.lt(step, 0), place, beyond), i64::MAX)
            });
            Val::of(ir.min(down, across))
        };
        let walked = |l: &mut Self| {
            let count = l.ir.variable(0);
            l.each_on_finite_ray(&start, &dir, &mut |l, _| l.ir.increase(count, 1));
            Val::of(count)
        };
        self.choose(&Type::Int, measured, walked).word()
    }

    fn each_on_finite_ray(&mut self, start: &Val, dir: &Val, visit: Visit<'_, 'p>) {
        let (cell, heading, slot) =
            (self.ir.variable(start.word()), self.ir.variable(dir.word()), self.ir.register());
        let mut from = Val::of(cell);
        if let Hint::Cell(hint) = start.hint
            && hint.known >= Known::Standable
        {
            self.ir.set(slot, hint.slot);
            from.hint =
                Hint::Cell(CellSlot { slot: slot.into(), known: hint.known.min(Known::Walkable) });
        }
        self.when(dir.word(), |l| {
            l.emit_loop(
                if l.program.has_joins() { TripCount::Unbounded } else { TripCount::Bounded },
                |l, end| {
                    let way = if l.program.has_joins() {
                        l.world.unit_like(dir, heading.into())
                    } else {
                        dir.clone()
                    };
                    let (to, onward) = l.world.step(&from, &way, end);
                    if l.program.wraps() || l.program.has_joins() {
                        l.ir.jump_if(
                            l.ir.and(
                                l.ir.eq(to.word(), start.word()),
                                l.ir.eq(onward.word(), dir.word()),
                            ),
                            end,
                        );
                    }
                    let next = l.world.slot_or_jump(&to, Known::Walkable, end);
                    visit(l, to.clone());
                    l.ir.set(cell, to.word());
                    l.ir.set(slot, next);
                    l.ir.set(heading, onward.word());
                },
            );
        });
    }
}
