//! Chains, whose cells lie in a ring buffer, so that a move costs the same at any length.

use super::{Obstacle, Piece, cover, record};
use crate::runtime::schema::Lookup;
use crate::runtime::world::Slot;
use crate::runtime::world::geometry::{self, Cell, Dir};
use crate::runtime::{Addr, Fallible, Runtime, WORD_SIZE};

/// The cells that the smallest ring buffer holds. Every size is a power of two.
const SMALLEST_RING: usize = if cfg!(test) { 2 } else { 8 };

impl Runtime {
    #[inline]
    pub fn chain_length(&self, chain: Piece) -> i64 {
        self.word(chain + record::LENGTH)
    }

    /// The position in the ring buffer of the cell that is `index` behind the head.
    #[inline]
    pub(super) fn ring_place(&self, chain: Piece, index: i64) -> i64 {
        (self.word(chain + record::HEAD) + index * self.word(chain + record::RING_STEP))
            & self.word(chain + record::MASK)
    }

    #[inline]
    fn link_at(&self, chain: Piece, index: i64) -> Addr {
        self.word(chain + record::RING) + self.ring_place(chain, index) * WORD_SIZE
    }

    /// The address just after the ring buffer.
    #[inline]
    pub(super) fn ring_end(&self, chain: Piece) -> Addr {
        self.word(chain + record::RING) + (self.word(chain + record::MASK) + 1) * WORD_SIZE
    }

    /// The bytes that a chain has for each place in its ring buffer, with any cover.
    fn link_size(&self, chain: Piece) -> i64 {
        WORD_SIZE + if self.info(chain).lookup == Lookup::Covers { cover::SIZE } else { 0 }
    }

    /// Logs all of a chain's ring buffer, with any covers.
    pub(in crate::runtime) fn log_ring(&mut self, chain: Piece) -> Fallible<()> {
        let size = (self.word(chain + record::MASK) + 1) * self.link_size(chain);
        self.log_bytes(self.word(chain + record::RING), size)
    }

    #[inline]
    pub(super) fn chain_cell(&self, chain: Piece, index: i64) -> Cell {
        self.word(self.link_at(chain, index))
    }

    #[inline]
    pub(super) fn chain_tail(&self, chain: Piece) -> Cell {
        self.chain_cell(chain, self.chain_length(chain) - 1)
    }

    /// The index of a cell of a solid chain. The hints of all its cells are renewed on the way.
    pub fn find_link(&mut self, chain: Piece, cell: Cell) -> i64 {
        self.with_slots(chain, |rt, slots| {
            (0..).zip(slots).for_each(|(index, slot)| rt.hint_link(chain, index, *slot))
        });
        self.chain_cells(chain).take_while(|link| *link != cell).count() as i64
    }

    /// Notes where in its ring buffer a solid chain has the cell of a slot.
    #[inline]
    fn hint_link(&mut self, chain: Piece, index: i64, slot: Slot) {
        let (at, place) = (self.entry_at(self.kind_of(chain), slot), self.ring_place(chain, index));
        self.heap.memory.set_u32(at, place);
    }

    /// The cells of a chain, from head to tail.
    pub(super) fn chain_cells(&self, chain: Piece) -> impl Iterator<Item = Cell> + '_ {
        (0..self.chain_length(chain)).map(move |index| self.chain_cell(chain, index))
    }

    /// Gives a chain these cells, without touching the tables.
    pub(in crate::runtime) fn lay_chain(&mut self, chain: Piece, cells: &[Cell]) -> Fallible<()> {
        let length = cells.len() as i64;
        if length > self.word(chain + record::MASK) {
            let size = (cells.len() + 1).next_power_of_two().max(SMALLEST_RING);
            let ring = self.block_for(chain, size, self.link_size(chain))?;
            self.write_word(chain + record::RING, ring)?;
            self.write_word(chain + record::MASK, size as i64 - 1)?;
        }
        let ring = self.word(chain + record::RING);
        for (index, cell) in cells.iter().enumerate() {
            self.write_word(ring + index as i64 * WORD_SIZE, *cell)?;
        }
        self.write_word(chain + record::HEAD, 0)?;
        self.write_word(chain + record::RING_STEP, 1)?;
        self.write_word(chain + record::LENGTH, length)
    }

    /// Gives a chain a new head. Lowering's `advance_chain` is the twin of this and
    /// [`Self::drop_tail`] for a solid chain.
    #[inline]
    pub(super) fn add_head(&mut self, chain: Piece, head: Cell, slot: Slot) -> Fallible<()> {
        if self.chain_length(chain) > self.word(chain + record::MASK) {
            self.enlarge_ring(chain)?;
        }
        self.write_word(self.link_at(chain, -1), head)?;
        self.write_word(chain + record::HEAD, self.ring_place(chain, -1))?;
        self.write_word(chain + record::LENGTH, self.chain_length(chain) + 1)?;
        match self.info(chain).lookup {
            Lookup::Solid => {
                self.hint_link(chain, 0, slot);
                self.write_half(self.solid_at(slot), chain)
            }
            Lookup::Covers => {
                self.lay_cover(chain, 0, slot)?;
                self.set_timestamp(chain)
            }
            Lookup::Never | Lookup::Linked => Ok(()),
        }
    }

    #[cold]
    fn enlarge_ring(&mut self, chain: Piece) -> Fallible<()> {
        let cells: Vec<Cell> = self.chain_cells(chain).collect();
        self.lift(chain)?;
        self.lay_chain(chain, &cells)?;
        self.set_down(chain)
    }

    #[inline]
    pub(super) fn drop_tail(&mut self, chain: Piece) -> Fallible<()> {
        let last = self.chain_length(chain) - 1;
        match self.info(chain).lookup {
            Lookup::Solid => {
                let slot = self.board.slot(self.chain_tail(chain)).unwrap_or_default();
                self.write_half(self.solid_at(slot), 0)?;
            }
            Lookup::Covers => self.lift_cover(chain, last)?,
            Lookup::Never | Lookup::Linked => {}
        }
        self.write_word(chain + record::LENGTH, last)
    }

    pub fn shrink(&mut self, chain: Piece) -> Fallible<bool> {
        if !self.is_placed(chain) || self.chain_length(chain) == 1 {
            return self.remove(chain);
        }
        self.drop_tail(chain)?;
        Ok(true)
    }

    pub fn reverse(&mut self, chain: Piece) -> Fallible<bool> {
        if !self.is_placed(chain) {
            return Ok(self.obstruct(Obstacle::Removed(chain)));
        }
        let (length, head) = (self.chain_length(chain), self.chain_tail(chain));
        let facing = match length {
            1 => -self.word(chain + record::FACING),
            _ => self.away_from(head, self.chain_cell(chain, length - 2)),
        };
        self.write_word(chain + record::HEAD, self.ring_place(chain, length - 1))?;
        self.write_word(chain + record::RING_STEP, -self.word(chain + record::RING_STEP))?;
        self.write_word(chain + record::AT, head)?;
        self.write_word(chain + record::SLOT, self.board.slot(head).unwrap_or_default())?;
        self.write_word(chain + record::FACING, facing)?;
        Ok(true)
    }

    /// The direction in which a head faces away from the cell behind it, which may be across a
    /// seam.
    pub(super) fn away_from(&self, head: Cell, behind: Cell) -> Dir {
        let (sides, straight) = (geometry::sides(self.board.lattice), head - behind);
        let leads_back = |side: &Dir| self.cross_unhindered(head, *side).0 == behind;
        if sides.contains(&straight) && leads_back(&-straight) {
            return straight;
        }
        sides.iter().copied().find(leads_back).map_or(straight, |side| -side)
    }
}
