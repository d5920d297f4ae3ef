//! Arithmetic on cells and directions as packed words.

use super::{Origin, WorldEmitter};
use crate::diagnostic::Diagnostic;
use crate::ir::{Structured, Word};
use crate::lower::emit::Val;
use crate::program::Lattice;
use crate::runtime::world::Area;
use crate::runtime::world::geometry::{
    self, BIAS, COORDINATE_LIMIT, FACE_LIMIT, FACE_SHIFT, GUARD, PART_MASK, ROW_SHIFT, pitch,
};

/// Half the range of a column or a row. Adding it makes up for what a negative part has borrowed
/// from the part above it.
const HALF_PART: i64 = 1 << (ROW_SHIFT - 1);
const WORD_BITS: i64 = i64::BITS as i64;
/// How many directions may be added to a word before its origin is forgotten.
const LONGEST_SUM: usize = 3;

impl WorldEmitter<'_> {
    /// Unpacks a cell or a direction into its face or level, its row and its column.
    pub fn unpack(&self, word: Word) -> [Word; 3] {
        let ir = self.ir;
        match self.origins.get(&word) {
            Some(Origin::Parts(parts)) => return *parts,
            Some(Origin::Sum(a, b)) => {
                let [a, b] = [*a, *b].map(|word| self.unpack(word));
                return std::array::from_fn(|axis| ir.add(a[axis], b[axis]));
            }
            None => {}
        }
        let rounded = ir.add(word, HALF_PART);
        let column = ir.shr(ir.shl(word, WORD_BITS - ROW_SHIFT), WORD_BITS - ROW_SHIFT);
        if self.program.is_flat() {
            return [0.into(), ir.shr(rounded, ROW_SHIFT), column];
        }
        [
            ir.shr(ir.add(rounded, HALF_PART << ROW_SHIFT), FACE_SHIFT),
            ir.shr(ir.shl(rounded, WORD_BITS - FACE_SHIFT), WORD_BITS - ROW_SHIFT),
            column,
        ]
    }

    pub fn note_origin(&mut self, word: Word, origin: Origin) {
        // Each use of a sum unpacks its terms again, so a chain of sums is kept short.
        let terms = |word: &Word| match self.origins.get(word)? {
            Origin::Sum(first, _) => Some(*first),
            Origin::Parts(_) => None,
        };
        let is_kept = match origin {
            Origin::Parts(_) => true,
            Origin::Sum(first, second) => {
                self.origins.contains_key(&first)
                    && terms(&second).is_none()
                    && std::iter::successors(Some(first), terms).count() <= LONGEST_SUM
            }
        };
        if is_kept && word.as_const().is_none() {
            self.origins.insert(word, origin);
        }
    }

    /// The parts of `a - b`.
    fn difference(&self, a: Word, b: Word) -> [Word; 3] {
        if !self.origins.contains_key(&a) && !self.origins.contains_key(&b) {
            return self.unpack(self.ir.sub(a, b));
        }
        let [a, b] = [a, b].map(|word| self.unpack(word));
        std::array::from_fn(|axis| self.ir.sub(a[axis], b[axis]))
    }

    pub(super) fn pack(&self, [face, row, column]: [Word; 3]) -> Word {
        self.ir.add(self.ir.add(self.ir.shl(face, FACE_SHIFT), self.ir.shl(row, ROW_SHIFT)), column)
    }

    fn pack_noting_origin(&mut self, parts: [Word; 3]) -> Word {
        let word = self.pack(parts);
        self.note_origin(word, Origin::Parts(parts));
        word
    }

    /// Packs parts that a user's code worked out. It is an error if one is too large.
    pub fn pack_checked(&mut self, parts: [Word; 3]) -> Word {
        for (part, reach) in parts.into_iter().zip([FACE_LIMIT, COORDINATE_LIMIT, COORDINATE_LIMIT])
        {
            self.unless(self.ir.below(self.ir.add(part, reach), 2 * reach), |e| {
                e.ir.trap("too_far", &[], |_, _| geometry::too_far())
            });
        }
        self.pack_noting_origin(parts)
    }

    /// Gives the word back. It is an error if a part of it has grown too large to pack.
    pub fn check_packed(&mut self, word: Word) -> Word {
        self.when(self.ir.and(self.ir.add(word, BIAS), GUARD), |e| {
            e.ir.trap("too_far", &[], |_, _| geometry::too_far())
        });
        word
    }

    /// The cell that a rules file means by a face or level, a row and a column, brought back across
    /// any wrap.
    pub fn make_cell(&mut self, [face, row, column]: [Word; 3]) -> Val {
        let parts = [face, self.renumbered(row), column];
        let cell = match self.lattice {
            lattice @ Lattice::Hex { .. } => {
                self.ir.call_runtime("make_cell", parts, move |_, [face, row, column]| {
                    geometry::cell(lattice, face, row, column)
                })
            }
            _ => self.pack_checked(parts),
        };
        self.wrapped(Val::of(cell))
    }

    /// The direction that a rules file means by so many levels, rows and columns.
    pub fn make_dir(&mut self, [levels, rows, columns]: [Word; 3]) -> Word {
        self.pack_checked([levels, self.renumbered(rows), columns])
    }

    /// The row of a cell or a direction, as a rules file counts it.
    pub fn row(&self, word: Word) -> Word {
        self.renumbered(self.unpack(word)[1])
    }

    /// Takes a row from the file's numbering to that of a packed word, or back.
    pub(super) fn renumbered(&self, row: Word) -> Word {
        if self.program.row_sign() < 0 { self.ir.sub(0, row) } else { row }
    }

    /// The column as a rules file counts it, which on a hex grid is in whole cells.
    pub fn column(&self, cell: Word) -> Word {
        self.ir.shr(self.unpack(cell)[2], pitch(self.lattice) - 1)
    }

    pub fn opposite(&self, dir: &Val) -> Val {
        self.unit_like(dir, self.ir.sub(0, dir.word()))
    }

    pub fn turned(&mut self, dir: &Val, turn: Word) -> Val {
        let lattice = self.lattice;
        let word = match (dir.word().as_const(), turn.as_const()) {
            (Some(dir), Some(turn)) => geometry::turned(lattice, dir, turn).into(),
            // A quarter turn swaps the row and the column and negates one. A half negates both.
            _ if pitch(lattice) == 1 => {
                let ([level, row, column], ir) = (self.unpack(dir.word()), self.ir);
                let (is_quarter, sign) = (ir.and(turn, 1), ir.sub(1, ir.and(turn, 2)));
                let new_row = ir.mul(ir.select(is_quarter, column, row), sign);
                let new_column = ir.mul(ir.select(is_quarter, ir.sub(0, row), column), sign);
                self.pack_noting_origin([level, new_row, new_column])
            }
            _ => self.ir.call_infallible("turned", [dir.word(), turn], move |_, [dir, turn]| {
                geometry::turned(lattice, dir, turn)
            }),
        };
        self.unit_like(dir, word)
    }

    pub fn scaled(&mut self, dir: Word, times: Word) -> Word {
        // Clamping the factor keeps the products from overflowing. A part other than 0 that is
        // scaled by the clamped factor is out of range still, so no error is lost.
        let times = self.ir.max(self.ir.min(times, 2 * COORDINATE_LIMIT), -2 * COORDINATE_LIMIT);
        self.pack_checked(self.unpack(dir).map(|part| self.ir.mul(part, times)))
    }

    /// The direction to the neighbour of `from` that is nearer to `to` on every axis.
    pub fn toward(&self, from: Word, to: Word) -> Val {
        let mut signs = self.difference(to, from).map(|part| self.ir.sign(part));
        if self.lattice != Lattice::Cubic {
            signs[0] = 0.into();
        }
        self.as_unit(self.pack(signs))
    }

    /// The fewest steps between two cells, or if `squared` the square of the straight line.
    pub fn distance(&mut self, squared: bool, a: Word, b: Word) -> Word {
        let size = |e: &Self, part: Word| {
            if squared { e.ir.mul(part, part) } else { e.ir.max(part, e.ir.sub(0, part)) }
        };
        let parts = self.difference(a, b);
        let [levels, rows, columns] = parts.map(|part| size(self, part));
        match self.lattice {
            Lattice::Hex { .. } => {
                self.ir.add(rows, self.ir.shr(self.ir.max(self.ir.sub(columns, rows), 0), 1))
            }
            Lattice::Cubic => self.ir.add(self.ir.add(rows, columns), levels),
            Lattice::Square => {
                if self.program.world.is_some() && !self.program.has_one_face() {
                    self.when(parts[0], |e| {
                        e.ir.trap("several_faces", &[a, b], |rt, cells| {
                            let [a, b] = [0, 1].map(|index| rt.cell_text(cells[index]));
                            Diagnostic::error(
                                "several-faces",
                                format!("{a} and {b} have no distance: they lie on two faces"),
                            )
                            .help("a search counts the steps across joins")
                        });
                    });
                }
                self.ir.add(rows, columns)
            }
        }
    }

    pub fn area_holds(&mut self, area: &Val, cell: Word) -> Word {
        if self.program.wraps() || pitch(self.lattice) > 1 {
            let args = [area.words[0], area.words[1], area.words[2], cell];
            return self.ir.call_infallible("place_in_area", args, |rt, words| {
                rt.place_in_area(Area::from_words(&words), words[Area::WORDS]).is_some()
            });
        }
        let from_corner = self.ir.sub(cell, area.word());
        let (row, column) =
            (self.ir.shr(from_corner, ROW_SHIFT), self.ir.and(from_corner, PART_MASK));
        self.ir.and(self.ir.below(row, area.words[1]), self.ir.below(column, area.words[2]))
    }

    /// The first cell of a row of an area, and how many half cells east that row lies on a hex
    /// grid.
    pub fn row_start(&self, corner: Word, row: Word) -> (Word, Word) {
        let cell = self.ir.add(corner, self.ir.shl(row, ROW_SHIFT));
        let Lattice::Hex { east_parity } = self.lattice else { return (cell, 0.into()) };
        let shift = self.ir.eq(self.ir.and(self.unpack(cell)[1], 1), east_parity);
        (self.ir.add(self.ir.and(cell, !1), shift), shift)
    }
}
