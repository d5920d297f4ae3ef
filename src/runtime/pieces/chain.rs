//! Chains, whose cells lie in a ring buffer, so that a move costs the same at any length.

use super::{Obstacle, Piece, record};
use crate::runtime::schema::Lookup;
use crate::runtime::world::Slot;
use crate::runtime::world::geometry::{self, Cell, Dir};
use crate::runtime::{Addr, Fallible, Runtime, WORD_SIZE};

/// The cells that the smallest ring buffer holds. Every size is a power of two.
const SMALLEST_RING: usize = 8;

impl Runtime {
    #[inline]
    pub fn chain_length(&self, chain: Piece) -> i64 {
        self.word(chain + record::LENGTH)
    }

    /// The position in the ring buffer of the cell that is `index` behind the head.
    #[inline]
    fn ring_place(&self, chain: Piece, index: i64) -> i64 {
        (self.word(chain + record::HEAD) + index * self.word(chain + record::RING_STEP))
            & self.word(chain + record::MASK)
    }

    #[inline]
    fn link_at(&self, chain: Piece, index: i64) -> Addr {
        self.word(chain + record::RING) + self.ring_place(chain, index) * WORD_SIZE
    }

    #[inline]
    pub(super) fn chain_tail(&self, chain: Piece) -> Cell {
        self.word(self.link_at(chain, self.chain_length(chain) - 1))
    }

    /// The cells of a chain, from head to tail.
    pub(super) fn chain_cells(&self, chain: Piece) -> impl Iterator<Item = Cell> + '_ {
        (0..self.chain_length(chain)).map(move |index| self.word(self.link_at(chain, index)))
    }

    /// Gives a chain these cells, without touching the tables.
    pub(in crate::runtime) fn lay_chain(&mut self, chain: Piece, cells: &[Cell]) -> Fallible<()> {
        let length = cells.len() as i64;
        if length > self.word(chain + record::MASK) {
            let size = (cells.len() + 1).next_power_of_two().max(SMALLEST_RING) as i64;
            let ring = match self.pieces.rings.get(&(chain, size)) {
                Some(ring) => *ring,
                None => self.heap.memory.zeroed(size as usize * size_of::<i64>())?,
            };
            self.pieces.rings.insert((chain, size), ring);
            self.write_word(chain + record::RING, ring)?;
            self.write_word(chain + record::MASK, size - 1)?;
        }
        let ring = self.word(chain + record::RING);
        for (index, cell) in cells.iter().enumerate() {
            self.write_word(ring + index as i64 * WORD_SIZE, *cell)?;
        }
        self.write_word(chain + record::HEAD, 0)?;
        self.write_word(chain + record::RING_STEP, 1)?;
        self.write_word(chain + record::LENGTH, length)
    }

    /// Gives a chain a new head, and unless it grows drops its tail. Lowering's `advance_chain` is
    /// its twin for a solid chain.
    #[inline]
    pub(super) fn advance(
        &mut self,
        chain: Piece,
        head: Cell,
        slot: Slot,
        grows: bool,
    ) -> Fallible<()> {
        if !grows {
            self.drop_tail(chain)?;
        } else if self.chain_length(chain) > self.word(chain + record::MASK) {
            let cells: Vec<Cell> = self.chain_cells(chain).collect();
            self.lay_chain(chain, &cells)?;
        }
        self.write_word(self.link_at(chain, -1), head)?;
        self.write_word(chain + record::HEAD, self.ring_place(chain, -1))?;
        self.write_word(chain + record::LENGTH, self.chain_length(chain) + 1)?;
        match self.info(chain).lookup {
            Lookup::Solid => self.write_half(self.solid_at(slot), chain),
            _ => self.set_timestamp(chain),
        }
    }

    #[inline]
    fn drop_tail(&mut self, chain: Piece) -> Fallible<()> {
        if self.info(chain).lookup == Lookup::Solid
            && let Some(slot) = self.board.slot(self.chain_tail(chain))
        {
            self.write_half(self.solid_at(slot), 0)?;
        }
        self.write_word(chain + record::LENGTH, self.chain_length(chain) - 1)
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
            _ => self.away_from(head, self.word(self.link_at(chain, length - 2))),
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
