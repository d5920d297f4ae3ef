//! Going through cells: of the world, an area, a neighbourhood or a ray; squares and placements.

use super::Lowerer;
use super::cells::{Known, Spot, spotted};
use super::control::Length;
use super::lists::{Sequence, Store};
use super::pass::Pass;
use super::sources::Visit;
use super::value::{Hint, Val};
use crate::ir::Word;
use crate::program::{Expr, Lattice, Type};
use crate::runtime::context;
use crate::runtime::places::Edit;
use crate::runtime::schema::LayoutId;
use crate::runtime::world::geometry::{FACE_SHIFT, ROW_SHIFT, pitch};

impl<'p> Lowerer<'p> {
    /// Gives the north-west cell, the first slot, the rows and the columns of each face or level.
    fn each_face(&mut self, visit: impl FnOnce(&mut Self, [Word; 4])) {
        let corner = Word::Const(self.first_cell());
        if self.has_one_face() {
            let [first, rows, columns] =
                [context::FIRST_SLOT, context::ROWS, context::COLUMNS].map(|it| self.frozen(it));
            return visit(self, [corner, first, rows, columns]);
        }
        self.count_up(0, self.frozen(context::FACES), |l, face| {
            let [first, rows, columns] = l.face_extent(face);
            visit(l, [l.add(corner, l.shl(face, FACE_SHIFT)), first, rows, columns]);
        });
    }

    /// The first cell of a row of an area, and how far that is shifted from its corner's column.
    fn row_start(&self, corner: Word, row: Word) -> (Word, Word) {
        let cell = self.add(corner, self.shl(row, ROW_SHIFT));
        let Lattice::Hex { east_parity } = self.schema.lattice else { return (cell, 0.into()) };
        let shift = self.eq(self.and(self.parts(cell)[1], 1), east_parity);
        (self.add(self.and(cell, !1), shift), shift)
    }

    /// Goes through every `step`th row and column of each face, stopping `short` of its far edges.
    fn sweep(&mut self, short: [Word; 2], step: Word, visit: Visit<'_, 'p>) {
        let pitch = pitch(self.schema.lattice);
        self.each_face(|l, [corner, first, rows, columns]| {
            let width = l.mul(l.sub(columns, short[1]), pitch);
            l.stride_up(0.into(), l.sub(rows, short[0]), step, Length::Bounded, |l, row| {
                let (cell, shift) = l.row_start(corner, row);
                let start = l.add(l.add(first, l.mul(row, l.frozen(context::STRIDE))), shift);
                let to_cell = l.sub(cell, start);
                l.stride_up(
                    start,
                    l.add(start, width),
                    l.mul(step, pitch),
                    Length::Bounded,
                    |l, slot| {
                        visit(l, spotted(l.add(slot, to_cell), slot, Known::Inside));
                    },
                );
            });
        });
    }

    pub(super) fn each_in_world(&mut self, visit: Visit<'_, 'p>) {
        self.sweep([0.into(); 2], 1.into(), visit);
    }

    pub(super) fn each_in_area(&mut self, area: &Val, visit: Visit<'_, 'p>) {
        let pitch = pitch(self.schema.lattice);
        let width = self.mul(area.words[2], pitch);
        self.count_up(0, area.words[1], |l, row| {
            let start = l.row_start(area.word(), row).0;
            l.stride_up(start, l.add(start, width), pitch.into(), Length::Bounded, |l, cell| {
                let cell = l.wrapped(Val::of(cell));
                visit(l, cell);
            });
        });
    }

    /// Every square of a size, or with `tiling` those that do not overlap.
    pub(super) fn each_square(&mut self, size: Word, tiling: bool, visit: Visit<'_, 'p>) {
        let step = if tiling { size } else { 1.into() };
        self.sweep([self.sub(size, 1); 2], step, &mut |l, corner| {
            visit(l, Val::from_words([corner.word(), size, size]))
        });
    }

    pub(super) fn each_placement(&mut self, shape: Word, visit: Visit<'_, 'p>) {
        self.act([shape], |rt, [shape]| rt.return_extra(&rt.shape_size(shape)));
        let short = [0, 1].map(|side| self.max(self.sub(self.reply(side), 1), 0));
        let (dirs, length, shelf) =
            (self.data(shape), self.length(shape), self.shelf(LayoutId::WORDS));
        let slots = self.new_collection(LayoutId::WORDS);
        self.each_stored(shape, &Type::Dir, &mut |l, dir| {
            l.edit_one(slots, LayoutId::WORDS, Edit::Append, &Val::of(l.slot_offset(dir.word())));
        });
        let offsets = [dirs, self.data(slots)];
        self.sweep(short, 1.into(), &mut |l, corner| {
            let corner = [corner.word(), l.inside_or_error(&corner)];
            let placement =
                l.view(Sequence { length, store: Store::Stamp { corner, offsets } }, shelf);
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
    pub(super) fn each_step(
        &mut self,
        from: &Val,
        dirs: &Expr,
        pass: Pass<'_>,
        visit: &mut dyn FnMut(&mut Self, Val, Val),
    ) {
        let pass = pass.heavier_by(if self.has_seams() { 12 } else { 4 });
        self.each(dirs, pass, &mut |l, dir| {
            l.labelled(|l, cut| {
                let (to, heading) = l.step(from, &dir, cut);
                visit(l, to, heading);
            });
        });
    }

    pub(super) fn each_on_ray(&mut self, start: &Expr, dir: &Expr, visit: Visit<'_, 'p>) {
        let (start, dir) = (self.value(start), self.value(dir));
        let (cell, heading, slot) =
            (self.variable(start.word()), self.variable(dir.word()), self.register());
        let mut from = Val::of(cell);
        if let Hint::Cell(spot) = start.hint
            && spot.known >= Known::Stand
        {
            self.set(slot, spot.slot);
            from.hint = Hint::Cell(Spot { slot: slot.into(), known: spot.known.min(Known::Walk) });
        }
        self.when(dir.word(), |l| {
            l.looped(if l.has_joins() { Length::Unbounded } else { Length::Bounded }, |l, end| {
                let way =
                    if l.has_joins() { l.as_long_as(&dir, heading.into()) } else { dir.clone() };
                let (to, onward) = l.step(&from, &way, end);
                if l.wraps() || l.has_joins() {
                    l.jump_if(
                        l.and(l.eq(to.word(), start.word()), l.eq(onward.word(), dir.word())),
                        end,
                    );
                }
                let next = l.require(&to, Known::Walk, end);
                visit(l, to.clone());
                l.set(cell, to.word());
                l.set(slot, next);
                l.set(heading, onward.word());
            });
        });
    }
}
