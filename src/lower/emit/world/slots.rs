//! Goes from a cell to its slot and back, with only those bounds tests that [`Known`] leaves open.

use super::endless::Access;
use super::{Origin, WorldEmitter};
use crate::ir::{Label, Structured, WORD_SIZE, Width, Word, element, nth_word};
use crate::lower::emit::{CellSlot, Hint, Known, Val};
use crate::program::Lattice;
use crate::runtime::context;
use crate::runtime::world::geometry::{FACE_SHIFT, PART_MASK, ROW_SHIFT, parts, pitch};

/// An entry of `context::FACE_TABLE` has the face's first slot, its rows and its columns.
const FACE_ENTRY_WORDS: i64 = 3;

impl WorldEmitter<'_> {
    /// The most that follows in this world. With no open edge a standable cell is walkable, and
    /// with no margin a walkable one is inside.
    fn strengthened(&self, mut known: Known) -> Known {
        if known == Known::Standable && !self.program.world_is(|world| world.open != [false; 4]) {
            known = Known::Walkable;
        }
        if known == Known::Walkable && !self.program.world_is(|world| world.margin > 0) {
            known = Known::Inside;
        }
        known
    }

    pub(super) fn flags(&self, slot: Word) -> Word {
        self.ir.load(element(self.table(context::FLAGS), slot, Width::U8))
    }

    /// Not zero if a slot is as `wanted`. A slot with any flag at all is standable, so where that
    /// is enough the flags need no mask.
    pub(super) fn slot_is(&self, slot: Word, wanted: Known) -> Word {
        let flags = self.flags(slot);
        if self.strengthened(Known::Standable) >= wanted {
            flags
        } else {
            self.ir.and(flags, wanted.flag())
        }
    }

    /// The cell of a slot. Its row is the slot over the stride, found by a multiplication.
    pub fn cell_at(&self, slot: Word, known: Known) -> Val {
        let row = self.ir.mul_high(slot, self.ir.frozen(context::RECIPROCAL));
        Val::cell(
            self.ir
                .add(slot, self.ir.load(element(self.table(context::ROW_TABLE), row, Width::I64))),
            slot,
            known,
        )
    }

    /// The slot of a cell, or a jump if the cell is not as `wanted`.
    pub fn slot_or_jump(&mut self, cell: &Val, wanted: Known, otherwise: Label) -> Word {
        if let Hint::Cell(CellSlot { slot, known }) = cell.hint {
            if self.strengthened(known) < wanted {
                self.ir.jump_unless(self.slot_is(slot, wanted), otherwise);
            }
            return slot;
        }
        if self.program.is_endless() {
            self.jump_unless_exists(cell.word(), otherwise);
            return self.chunk_slot(cell.word(), Access::Claim);
        }
        if self.strengthened(wanted) == Known::Inside {
            return self.locate_inside(cell.word(), otherwise);
        }
        let slot = self.ir.register();
        self.or_else(
            |e, outside| e.ir.set(slot, e.locate_inside(cell.word(), outside)),
            |e| {
                let found = e.ir.call_infallible("slot_with", [cell.word()], move |rt, [cell]| {
                    rt.slot_with(cell, wanted.flag()).unwrap_or(0)
                });
                e.ir.jump_unless(found, otherwise);
                e.ir.set(slot, found);
            },
        );
        slot.into()
    }

    /// Like [`slot_or_jump`](Self::slot_or_jump), but gives the cell with its slot as a hint.
    pub fn with_slot(&mut self, cell: &Val, wanted: Known, otherwise: Label) -> Val {
        let known = if let Hint::Cell(hint) = cell.hint { hint.known.max(wanted) } else { wanted };
        Val::cell(cell.word(), self.slot_or_jump(cell, wanted, otherwise), known)
    }

    /// The slot of a cell, or an error if the cell is not as `wanted`.
    pub fn slot_or_error(&mut self, cell: &Val, wanted: Known) -> Word {
        self.or_else(
            |e, outside| e.slot_or_jump(cell, wanted, outside),
            |e| e.ir.trap("outside", &cell.words, |rt, cell| rt.outside(cell[0])),
        )
    }

    /// Works out the slot of a cell that has no hint, or jumps if it is not in the world. A
    /// negative part borrows from the part above it and so looks too large: one unsigned test
    /// checks both ends.
    fn locate_inside(&self, cell: Word, outside: Label) -> Word {
        let from_first = self.ir.sub(cell, self.first_cell());
        let [mut row, column] = match self.origins.get(&cell) {
            Some(_) if self.program.is_flat() => {
                let [parts, first] = [cell, self.first_cell()].map(|word| self.unpack(word));
                [1, 2].map(|axis| self.ir.sub(parts[axis], first[axis]))
            }
            _ => [self.ir.shr(from_first, ROW_SHIFT), self.ir.and(from_first, PART_MASK)],
        };
        let [first, rows, columns] = if self.program.has_one_face() {
            [context::FIRST_SLOT, context::ROWS, context::COLUMNS].map(|word| self.ir.frozen(word))
        } else {
            let face = self.ir.shr(from_first, FACE_SHIFT);
            self.ir.jump_unless(self.ir.below(face, self.ir.frozen(context::FACES)), outside);
            row = self.ir.and(row, PART_MASK);
            self.face_extent(face)
        };
        self.ir.jump_unless(self.ir.below(row, rows), outside);
        self.ir
            .jump_unless(self.ir.below(column, self.ir.mul(columns, pitch(self.lattice))), outside);
        self.ir.add(self.ir.add(self.ir.mul(row, self.ir.frozen(context::STRIDE)), column), first)
    }

    /// The first slot, the rows and the columns of a face or a level.
    pub fn face_extent(&self, face: Word) -> [Word; 3] {
        let entry = self.ir.add(
            self.ir.frozen(context::FACE_TABLE),
            self.ir.mul(face, FACE_ENTRY_WORDS * WORD_SIZE),
        );
        [0, 1, 2].map(|word| self.ir.load(nth_word(entry, word)))
    }

    /// Whether a direction is known to lead no further than a neighbour.
    pub fn is_unit(&self, dir: &Val) -> bool {
        let lattice = self.lattice;
        match dir.word().as_const().map(parts) {
            Some([level, row, column]) => {
                level.abs() <= i64::from(lattice == Lattice::Cubic)
                    && row.abs() <= 1
                    && column.abs() <= pitch(lattice)
            }
            None => matches!(dir.hint, Hint::Unit(_)),
        }
    }

    /// Marks a direction as one that leads no further than a neighbour.
    pub fn as_unit(&self, dir: Word) -> Val {
        Val::of(dir).hinted(if dir.as_const().is_some() || self.is_before_world {
            Hint::None
        } else {
            Hint::Unit(self.slot_offset(dir))
        })
    }

    /// Marks `dir`, which is `other` turned or reversed, as a unit if that is one.
    pub fn unit_like(&self, other: &Val, dir: Word) -> Val {
        if self.is_unit(other) { self.as_unit(dir) } else { Val::of(dir) }
    }

    /// The slot that a direction leads to from another, with no test.
    pub fn slot_beyond(&self, slot: Word, dir: &Val) -> Word {
        match (dir.hint, dir.word().as_const().map(parts)) {
            (Hint::Unit(slots), _) => self.ir.add(slot, slots),
            (_, Some([0, -1, column])) => {
                self.ir.add(self.ir.sub(slot, self.ir.frozen(context::STRIDE)), column)
            }
            (_, Some([0, 1, column])) => {
                self.ir.add(self.ir.add(slot, self.ir.frozen(context::STRIDE)), column)
            }
            _ => self.ir.add(slot, self.slot_offset(dir.word())),
        }
    }

    /// What a direction adds to a slot.
    pub fn slot_offset(&self, dir: Word) -> Word {
        let [level, row, column] = self.unpack(dir);
        let stride = self.ir.frozen(context::STRIDE);
        if self.program.is_flat() && dir.as_const().is_none() {
            // The word is the row and the column already, but for the size of a row.
            return self.ir.add(dir, self.ir.mul(row, self.ir.sub(stride, 1 << ROW_SHIFT)));
        }
        let flat = self.ir.add(self.ir.mul(row, stride), column);
        match self.lattice {
            Lattice::Cubic => {
                self.ir.add(flat, self.ir.mul(level, self.ir.frozen(context::LEVEL_STRIDE)))
            }
            _ => flat,
        }
    }

    /// A cell plus a direction, with no regard to wraps. It keeps its slot where that is safe.
    pub fn shifted(&mut self, from: &Val, dir: &Val) -> Val {
        let sum = self.ir.add(from.word(), dir.word());
        self.note_origin(sum, Origin::Sum(from.word(), dir.word()));
        match from.hint {
            _ if self.program.is_endless() => Val::of(self.check_packed(sum)),
            Hint::Cell(hint) if hint.known >= Known::Standable && self.is_unit(dir) => {
                Val::cell(sum, self.slot_beyond(hint.slot, dir), Known::InTables)
            }
            _ => Val::of(self.check_packed(sum)),
        }
    }
}
