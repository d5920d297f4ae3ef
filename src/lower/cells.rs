//! Cells and their slots.
//!
//! A cell that comes from the board brings its slot along, so most reads need no arithmetic and no
//! test, and the cell itself is never worked out unless something looks at it.

use super::Lowerer;
use super::emit::{element, field};
use super::value::{Hint, Val};
use crate::ir::{Label, Width, Word};
use crate::program::{Extent, Lattice, World};
use crate::runtime::context;
use crate::runtime::world::flag;
use crate::runtime::world::geometry::{
    self, BIAS, FACE_SHIFT, GUARD, PART_MASK, ROW_SHIFT, offset, parts, pitch,
};

#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    pub slot: Word,
    pub known: Known,
}

/// What a cell is sure to be. Each implies those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Known {
    /// It has a slot, which may be padding.
    Table,
    Stand,
    Walk,
    Inside,
}

impl Known {
    fn flag(self) -> i64 {
        match self {
            Self::Table | Self::Stand => flag::STANDABLE,
            Self::Walk => flag::WALKABLE,
            Self::Inside => flag::INSIDE,
        }
    }
}

pub(super) fn spotted(cell: Word, slot: Word, known: Known) -> Val {
    Val::of(cell).hinted(Hint::Cell(Spot { slot, known }))
}

const HALF_PART: i64 = 1 << (ROW_SHIFT - 1);

impl Lowerer<'_> {
    pub(super) fn world_is(&self, test: impl FnOnce(&World) -> bool) -> bool {
        self.program.world.as_ref().is_some_and(test)
    }

    pub(super) fn wraps(&self) -> bool {
        self.world_is(|world| world.wraps != [false; 3])
    }

    pub(super) fn has_joins(&self) -> bool {
        self.world_is(|world| world.has_joins)
    }

    /// Whether a step is ever more than an addition.
    pub(super) fn has_seams(&self) -> bool {
        self.wraps() || self.has_joins() || self.program.uses.fences
    }

    pub(super) fn has_one_face(&self) -> bool {
        self.world_is(|world| match &world.extent {
            Extent::Faces(faces) => faces.len() == 1 && faces[0].family.is_none(),
            _ => world.lattice != Lattice::Cubic,
        })
    }

    /// The most that this world lets one conclude.
    fn strengthened(&self, mut known: Known) -> Known {
        if known == Known::Stand && !self.world_is(|world| world.open != [false; 4]) {
            known = Known::Walk;
        }
        if known == Known::Walk && !self.world_is(|world| world.margin > 0) {
            known = Known::Inside;
        }
        known
    }

    /// The north-west cell of the first face; on a hex grid, as if its row were not shifted.
    pub(super) fn first_cell(&self) -> i64 {
        let (origin, lattice) =
            (self.program.world.as_ref().map_or(0, |world| world.origin), self.schema.lattice);
        offset(if lattice == Lattice::Cubic { origin } else { 0 }, origin, origin * pitch(lattice))
    }

    /// The face or level, the row and the column of a cell or a direction.
    pub(super) fn parts(&self, word: Word) -> [Word; 3] {
        let rounded = self.add(word, HALF_PART);
        [
            self.shr(self.add(rounded, HALF_PART << ROW_SHIFT), FACE_SHIFT),
            self.shr(self.shl(rounded, 64 - FACE_SHIFT), 64 - ROW_SHIFT),
            self.shr(self.shl(word, 64 - ROW_SHIFT), 64 - ROW_SHIFT),
        ]
    }

    pub(super) fn offset(&self, [face, row, column]: [Word; 3]) -> Word {
        self.add(self.add(self.shl(face, FACE_SHIFT), self.shl(row, ROW_SHIFT)), column)
    }

    pub(super) fn flags(&self, slot: Word) -> Word {
        self.load(element(self.frozen(context::FLAGS), slot, Width::U8))
    }

    /// Not zero if a slot is what is wanted. One with any flag at all can be stood on.
    pub(super) fn is_known(&self, slot: Word, wanted: Known) -> Word {
        let flags = self.flags(slot);
        if self.strengthened(Known::Stand) >= wanted {
            flags
        } else {
            self.and(flags, wanted.flag())
        }
    }

    pub(super) fn cell_at(&self, slot: Word, known: Known) -> Val {
        let row = self.mul_high(slot, self.frozen(context::RECIPROCAL));
        spotted(
            self.add(slot, self.load(element(self.frozen(context::ROW_TABLE), row, Width::I64))),
            slot,
            known,
        )
    }

    /// The slot of a cell, or a jump if it is not what is wanted.
    pub(super) fn require(&mut self, cell: &Val, wanted: Known, otherwise: Label) -> Word {
        if let Hint::Cell(Spot { slot, known }) = cell.hint {
            if self.strengthened(known) < wanted {
                self.jump_unless(self.is_known(slot, wanted), otherwise);
            }
            return slot;
        }
        if self.strengthened(wanted) == Known::Inside {
            return self.locate_inside(cell.word(), otherwise);
        }
        let slot = self.register();
        self.or_else(
            |l, outside| l.set(slot, l.locate_inside(cell.word(), outside)),
            |l| {
                let found = l.act([cell.word()], move |rt, [cell]| {
                    rt.slot_with(cell, wanted.flag()).unwrap_or(0)
                });
                l.jump_unless(found, otherwise);
                l.set(slot, found);
            },
        );
        slot.into()
    }

    /// The same, as a cell that knows its slot.
    pub(super) fn spot(&mut self, cell: &Val, wanted: Known, otherwise: Label) -> Val {
        let known = if let Hint::Cell(spot) = cell.hint { spot.known.max(wanted) } else { wanted };
        spotted(cell.word(), self.require(cell, wanted, otherwise), known)
    }

    pub(super) fn require_or_error(&mut self, cell: &Val, wanted: Known) -> Word {
        self.or_else(
            |l, outside| l.require(cell, wanted, outside),
            |l| l.trap(&cell.words, |rt, cell| rt.outside(cell[0])),
        )
    }

    pub(super) fn inside_or_error(&mut self, cell: &Val) -> Word {
        self.require_or_error(cell, Known::Inside)
    }

    /// A part below zero borrows from the next, and so looks too large.
    fn locate_inside(&self, cell: Word, outside: Label) -> Word {
        let from_first = self.sub(cell, self.first_cell());
        let (mut row, column) = (self.shr(from_first, ROW_SHIFT), self.and(from_first, PART_MASK));
        let [first, rows, columns] = if self.has_one_face() {
            [context::FIRST_SLOT, context::ROWS, context::COLUMNS].map(|word| self.frozen(word))
        } else {
            let face = self.shr(from_first, FACE_SHIFT);
            self.jump_unless(self.below(face, self.frozen(context::FACES)), outside);
            row = self.and(row, PART_MASK);
            self.face_extent(face)
        };
        self.jump_unless(self.below(row, rows), outside);
        self.jump_unless(
            self.below(column, self.mul(columns, pitch(self.schema.lattice))),
            outside,
        );
        self.add(self.add(self.mul(row, self.frozen(context::STRIDE)), column), first)
    }

    /// The first slot, the rows and the columns of a face or a level.
    pub(super) fn face_extent(&self, face: Word) -> [Word; 3] {
        let entry = self.add(self.frozen(context::FACE_TABLE), self.mul(face, 24));
        [0, 8, 16].map(|word| self.load(field(entry, word)))
    }

    pub(super) fn is_unit(&self, dir: &Val) -> bool {
        let lattice = self.schema.lattice;
        match dir.word().fixed().map(parts) {
            Some([level, row, column]) => {
                level.abs() <= i64::from(lattice == Lattice::Cubic)
                    && row.abs() <= 1
                    && column.abs() <= pitch(lattice)
            }
            None => matches!(dir.hint, Hint::Unit(_)),
        }
    }

    /// A direction that is known to lead no further than a neighbour.
    pub(super) fn unit(&self, dir: Word) -> Val {
        Val::of(dir).hinted(if dir.fixed().is_some() {
            Hint::None
        } else {
            Hint::Unit(self.slot_offset(dir))
        })
    }

    /// A direction that is no longer than another.
    pub(super) fn as_long_as(&self, other: &Val, dir: Word) -> Val {
        if self.is_unit(other) { self.unit(dir) } else { Val::of(dir) }
    }

    /// The slot at an offset from another.
    pub(super) fn slot_beyond(&self, slot: Word, dir: &Val) -> Word {
        match (dir.hint, dir.word().fixed().map(parts)) {
            (Hint::Unit(slots), _) => self.add(slot, slots),
            (_, Some([0, -1, column])) => {
                self.add(self.sub(slot, self.frozen(context::STRIDE)), column)
            }
            (_, Some([0, 1, column])) => {
                self.add(self.add(slot, self.frozen(context::STRIDE)), column)
            }
            _ => self.add(slot, self.slot_offset(dir.word())),
        }
    }

    /// How many slots on an offset leads.
    pub(super) fn slot_offset(&self, dir: Word) -> Word {
        let [level, row, column] = self.parts(dir);
        let flat = self.add(self.mul(row, self.frozen(context::STRIDE)), column);
        match self.schema.lattice {
            Lattice::Cubic => self.add(flat, self.mul(level, self.frozen(context::LEVEL_STRIDE))),
            _ => flat,
        }
    }

    /// The sum of a cell or a direction and a direction, with no regard to wraps.
    pub(super) fn shifted(&mut self, from: &Val, dir: &Val) -> Val {
        let sum = self.add(from.word(), dir.word());
        match from.hint {
            Hint::Cell(spot) if spot.known >= Known::Stand && self.is_unit(dir) => {
                spotted(sum, self.slot_beyond(spot.slot, dir), Known::Table)
            }
            _ => Val::of(self.within_reach(sum)),
        }
    }

    pub(super) fn within_reach(&mut self, word: Word) -> Word {
        self.when(self.and(self.add(word, BIAS), GUARD), |l| {
            l.trap(&[], |_, _| geometry::too_far())
        });
        word
    }

    pub(super) fn area_holds(&mut self, area: &Val, cell: Word) -> Word {
        if self.wraps() || pitch(self.schema.lattice) > 1 {
            let args = [area.words[0], area.words[1], area.words[2], cell];
            return self.act(args, |rt, words| {
                rt.place_in_area(crate::runtime::world::Area::from_words(&words), words[3])
                    .is_some()
            });
        }
        let from_corner = self.sub(cell, area.word());
        let (row, column) = (self.shr(from_corner, ROW_SHIFT), self.and(from_corner, PART_MASK));
        self.and(self.below(row, area.words[1]), self.below(column, area.words[2]))
    }
}
