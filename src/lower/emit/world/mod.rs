//! Cells, slots and directions.
//!
//! As a value, a cell is its face, row and column packed into a word (`runtime::world::geometry`).
//! On the board it is a *slot*: an index into tables that are padded on every side. A cell that
//! comes from the board brings its slot along as a hint, so most reads need no arithmetic and no
//! test, and the packed word is dead code unless something looks at it.

mod areas;
mod coordinates;
mod endless;
mod slots;
mod steps;

use foldhash::HashMap;

use super::Builder;
use super::val::Val;
use crate::builtins::Builtin;
use crate::ir::{Address, Structured, Width, Word, element, field};
use crate::program::{KindId, Lattice, Program};
use crate::runtime::pieces::record;
use crate::runtime::world::geometry::{self, COMPASS, DIAGONALS, Dir, offset, pitch};
use crate::runtime::{Runtime, context};

/// Emits code on cells and directions, leaving out whatever the program's world makes needless.
pub(in crate::lower) struct WorldEmitter<'p> {
    ir: &'p Builder,
    program: &'p Program,
    lattice: Lattice,
    /// Whether this is code of the set-up that runs before the world is made. It must load none of
    /// the world's frozen words, since the optimiser would use what it loaded in later code too.
    pub is_before_world: bool,
    /// What some packed words of this function were made from, so that they need not be unpacked.
    origins: HashMap<Word, Origin>,
}

/// What a packed word was made from. Those words must keep their values while it is used.
#[derive(Clone, Copy)]
pub(in crate::lower) enum Origin {
    /// Its level, its row and its column.
    Parts([Word; 3]),
    /// A word that has an origin, and a direction.
    Sum(Word, Word),
}

/// The ring buffer of a chain's cells, as its record describes it until the chain next changes.
#[derive(Clone, Copy)]
pub(in crate::lower) struct Ring {
    start: Word,
    mask: Word,
    head: Word,
    step: Word,
}

impl Structured for WorldEmitter<'_> {
    type Host = Runtime;

    fn ir(&self) -> &Builder {
        self.ir
    }
}

impl<'p> WorldEmitter<'p> {
    pub fn new(ir: &'p Builder, program: &'p Program) -> Self {
        let origins = HashMap::default();
        Self { ir, program, lattice: program.lattice(), is_before_world: false, origins }
    }

    /// Must come before each function, whose registers are numbered anew.
    pub fn start_function(&mut self) {
        self.origins.clear();
    }

    pub fn lattice(&self) -> Lattice {
        self.lattice
    }

    /// The north-west cell of the first face; on a hex grid, as if its row were not shifted.
    pub fn first_cell(&self) -> Word {
        if !self.program.has_fixed_corner() {
            return self.ir.frozen(context::FIRST_CELL);
        }
        let (origin, lattice) =
            (self.program.world.as_ref().map_or(0, |world| world.origin), self.lattice);
        offset(if lattice == Lattice::Cubic { origin } else { 0 }, origin, origin * pitch(lattice))
            .into()
    }

    /// The first face or level as an area.
    pub fn whole_area(&self) -> Val {
        let origin = self.program.world.as_ref().map_or(0, |world| world.origin);
        let level = if self.lattice == Lattice::Cubic { origin } else { 0 };
        let corner = if self.program.has_fixed_corner() {
            geometry::cell(self.lattice, level, origin, origin).unwrap_or_default().into()
        } else {
            self.row_start(self.first_cell(), 0.into()).0
        };
        Val::from_words([corner, self.ir.frozen(context::ROWS), self.ir.frozen(context::COLUMNS)])
    }

    /// The directions of `sides`, `diagonals`, `compass` or `touching`.
    pub fn directions(&self, list: Builtin) -> &'static [Dir] {
        match list {
            Builtin::Diagonals => &DIAGONALS,
            Builtin::Compass => &COMPASS,
            Builtin::Touching => geometry::touching(self.lattice),
            _ => geometry::sides(self.lattice),
        }
    }

    /// The address of the solid piece on a slot, which holds 0 if there is none.
    pub fn solid_address(&self, slot: Word) -> Address {
        element(self.table(context::SOLIDS), slot, Width::U32)
    }

    pub fn ring(&self, chain: Word) -> Ring {
        let [start, mask, head, step] =
            [record::RING, record::MASK, record::HEAD, record::RING_STEP]
                .map(|word| self.ir.load(field(chain, word)));
        Ring { start, mask, head, step }
    }

    /// The address of a chain's cell, counted from its head.
    pub fn link_address(&self, ring: Ring, index: Word) -> Address {
        let place = self.ir.and(self.ir.add(ring.head, self.ir.mul(index, ring.step)), ring.mask);
        element(ring.start, place, Width::I64)
    }

    /// How far behind a chain's head a place in its ring buffer is.
    pub fn index_at(&self, ring: Ring, place: Word) -> Word {
        self.ir.and(self.ir.mul(self.ir.sub(place, ring.head), ring.step), ring.mask)
    }

    pub fn is_kind(&self, piece: Word, kind: KindId) -> Word {
        self.ir.eq(self.ir.load(field(piece, record::KIND)), i64::from(kind.0))
    }
}
