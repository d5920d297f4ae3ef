//! Pieces: their records, the list of each kind, and the tables that say what stands on a cell.
//!
//! A piece is the address of its [`record`]. Whatever changes where pieces stand goes in three
//! phases. First `moves`, `placing` or `rotation` works the change out on the `stage`, writing
//! nothing that a rule can see, and `room` says whether the solid pieces fit. Then lowered code
//! tests the staged cells against `blocked`. Last, [`Runtime::perform`] makes the change. A failure
//! before that leaves an [`Obstacle`] to explain it. `deferred` holds the moves of a `together`,
//! `registry` says which pieces exist, and `lookup` and `covers` which stand on a cell.

mod chain;
mod covers;
mod deferred;
mod lookup;
mod moves;
mod obstacle;
mod placing;
mod registry;
mod room;
mod rotation;
mod stage;

pub(crate) use covers::cover;
pub(crate) use deferred::{acted, intent};
pub(crate) use moves::Action;
pub(crate) use obstacle::Obstacle;
pub(crate) use placing::Position;

use foldhash::HashMap;

use super::heap::Handle;
use super::memory::size_of_items;
use super::schema::{KindInfo, LayoutId, ShapeKind};
use super::world::geometry::{Cell, Dir, Turn, offset, parts, side_index, turned};
use super::{Addr, Fallible, Runtime};
use crate::program::{KindId, Lattice};

pub(crate) type Piece = Addr;

/// The offsets of the words of a piece's record. The declared fields come after the last word that
/// its shape uses.
pub(crate) mod record {
    pub const NUMBER: i64 = 0;
    /// The cell of its anchor.
    pub const AT: i64 = 8;
    /// The slot of its anchor, or 0 once it is removed.
    pub const SLOT: i64 = 16;
    pub const FACING: i64 = 24;
    pub const KIND: i64 = 32;
    /// Its neighbours in the list of its kind. A removed piece keeps `NEXT`, so that a loop can go
    /// on from it.
    pub const NEXT: i64 = 40;
    pub const PREVIOUS: i64 = 48;
    /// For `Lookup::Linked`, its neighbours in the line on its slot.
    pub const NEXT_ON_CELL: i64 = 56;
    pub const PREVIOUS_ON_CELL: i64 = 64;
    /// For a rigid piece with `Lookup::Covers`, the same words hold the address of its covers, and
    /// how many it has. A chain's covers follow its ring buffer, one for each place.
    pub const COVERS: i64 = NEXT_ON_CELL;
    pub const COVER_COUNT: i64 = PREVIOUS_ON_CELL;
    /// The value of `context::CLOCK` when it last arrived on a cell, or was removed.
    pub const TIMESTAMP: i64 = 72;
    /// The serial number of the last stage that it was on.
    pub const STAGE_SERIAL: i64 = 80;
    /// How far its `FORM` has turned.
    pub const SPIN: i64 = 88;
    /// A rectangle's rows and columns as an offset, or the list of the offsets of its cells.
    pub const FORM: i64 = 96;

    /// A chain has these words in place of `FORM`. Its cells lie in a ring buffer at `RING`, where
    /// cell `i` is word `(HEAD + i * RING_STEP) & MASK`. `RING_STEP` is 1 or -1.
    pub const RING: i64 = 96;
    pub const MASK: i64 = 104;
    pub const HEAD: i64 = 112;
    pub const LENGTH: i64 = 120;
    pub const RING_STEP: i64 = 128;
    pub const CHAIN_END: i64 = 136;
}

/// The offsets of the words that each kind of piece has, from `KindInfo::header_at`.
pub(crate) mod kind_header {
    /// The ends of the list of its pieces that are on the board, which is in order of number.
    pub const FIRST: i64 = 0;
    pub const LAST: i64 = 8;
    pub const COUNT: i64 = 16;
    /// The highest number that a piece of the kind has been given.
    pub const HIGHEST_NUMBER: i64 = 24;
    /// How many of its `RECORDS` are in use, or are on one of the two lists below.
    pub const USED: i64 = 32;
    /// The head of the list of records that can be reused. It is linked through `PREVIOUS`.
    pub const FREE: i64 = 40;
    /// The head of the list of removed pieces that a variable may still hold, linked likewise.
    pub const REMOVED: i64 = 48;
    /// The address of 32 bits for each slot: the first member of the line on it. For a solid chain
    /// it is the place in the ring buffer at which the slot's cell was last seen, which is only a
    /// hint. A plan logs only the words before this, since tables move for good.
    pub const TABLE: i64 = 56;
    /// If the kind `counts_lines`, the address of 32 bits for each slot: how long its line is.
    pub const LINE_LENGTHS: i64 = 64;
    /// The address of a word for each record that the kind has had, and how many those are. Undoing
    /// a placement leaves its record for the next. Unless records are reused, which `Kind.all`
    /// forbids, they are in order of number.
    pub const RECORDS: i64 = 72;
    pub const RECORD_COUNT: i64 = 80;
    /// Goes up by `acted::END` as each `together` starts, so that no intent need be reset.
    pub const INTENT_BASE: i64 = 88;
    /// The list of its pieces that have an intent: the first, and the address of the link that the
    /// next will be written to. That link is set to 0 only when the `together` ends.
    pub const FIRST_INTENT: i64 = 96;
    pub const INTENTS_END: i64 = 104;
    pub const WORDS: usize = 14;
}

/// A rectangle's spin packs two counts of quarter turns. `spin % SEAM_SPIN` counts the turns of
/// `rotate`, which swap its sides. `spin / SEAM_SPIN` counts those of the seams that it has
/// crossed, which turn it about its anchor.
const SEAM_SPIN: Turn = 4;

/// Where and how a piece stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pose {
    pub at: Cell,
    pub facing: Dir,
    pub spin: Turn,
}

#[derive(Default)]
pub(super) struct Pieces {
    /// The block of each size that each record has had, for its ring buffer or its covers. Undoing
    /// a chain's growth leaves the larger one here for the next time.
    blocks: HashMap<(Piece, usize), Addr>,
    stage: stage::Stage,
    /// The steps of chains in the current `together`. Only the first `context::PENDING_MOVES` are
    /// live.
    heads: Vec<deferred::Head>,
    /// What `stage_later` has staged, and `defer` makes a piece's intent unless `blocked` forbids it.
    proposed: Option<deferred::Intent>,
    obstacle: Obstacle,
    /// A buffer of cells or slots, kept only to save allocating it.
    scratch: Vec<i64>,
    /// A buffer of the pieces that move at once, kept likewise.
    movers: Vec<Piece>,
}

impl Runtime {
    #[inline]
    pub fn kind_of(&self, piece: Piece) -> KindId {
        KindId(self.word(piece + record::KIND) as u32)
    }

    #[inline]
    fn info(&self, piece: Piece) -> &KindInfo {
        &self.schema.kinds[self.kind_of(piece).index()]
    }

    /// Like `write_word`, but logs nothing if the word stays the same.
    #[inline]
    fn update_word(&mut self, at: Addr, value: i64) -> Fallible<()> {
        if self.word(at) == value { Ok(()) } else { self.write_word(at, value) }
    }

    /// A block for `capacity` items, which is always the same one for the same record.
    fn block_for(&mut self, piece: Piece, capacity: usize, item_size: i64) -> Fallible<Addr> {
        let (blocks, memory) = (&mut self.pieces.blocks, &mut self.heap.memory);
        if let Some(&block) = blocks.get(&(piece, capacity)) {
            return Ok(block);
        }
        memory.charge_table::<((Piece, usize), Addr)>(blocks.len(), blocks.capacity())?;
        let block = memory.zeroed(size_of_items(capacity as i64, item_size as usize))?;
        blocks.insert((piece, capacity), block);
        Ok(block)
    }

    #[inline]
    pub fn is_placed(&self, piece: Piece) -> bool {
        self.word(piece + record::SLOT) != 0
    }

    #[inline]
    pub fn pose(&self, piece: Piece) -> Pose {
        let [at, facing, spin] =
            [record::AT, record::FACING, record::SPIN].map(|word| self.word(piece + word));
        Pose { at, facing, spin }
    }

    /// Visits the cells that a piece covers, if it is on the board.
    #[inline]
    pub fn each_cell(&self, piece: Piece, visit: impl FnMut(Cell)) {
        match self.info(piece).shape {
            _ if !self.is_placed(piece) => {}
            ShapeKind::Chain => self.chain_cells(piece).for_each(visit),
            _ => self.each_rigid_cell(piece, self.pose(piece), visit),
        }
    }

    /// Visits the cells that a piece which is no chain would cover in a pose.
    #[inline]
    fn each_rigid_cell(&self, piece: Piece, pose: Pose, mut visit: impl FnMut(Cell)) {
        match self.info(piece).shape {
            ShapeKind::Single | ShapeKind::Chain => visit(pose.at),
            _ => {
                self.each_offset(piece, pose, |offset| visit(self.cell_at_offset(pose.at, offset)))
            }
        }
    }

    /// Visits the offsets from its anchor of the cells that a piece covers in a pose. Of a chain it
    /// visits only the head.
    #[inline]
    fn each_offset(&self, piece: Piece, pose: Pose, mut at_offset: impl FnMut(Dir)) {
        let info = self.info(piece);
        match info.shape {
            ShapeKind::Single | ShapeKind::Chain => at_offset(0),
            ShapeKind::Picture => {
                let side = side_index(Lattice::Square, pose.facing).unwrap_or(0);
                info.offsets_by_facing[side].iter().copied().for_each(at_offset);
            }
            ShapeKind::Rect => {
                let ([rows, columns], turn) =
                    (self.rect_size(piece, pose.spin), pose.spin / SEAM_SPIN);
                for row in 0..rows {
                    (0..columns).for_each(|column| {
                        at_offset(turned(Lattice::Square, offset(0, row, column), turn))
                    });
                }
            }
            ShapeKind::Cells => {
                let form = self.heap.contents(self.word(piece + record::FORM));
                form.for_each(|offset| at_offset(turned(self.board.lattice, offset, pose.spin)));
            }
        }
    }

    fn rect_size(&self, piece: Piece, spin: Turn) -> [i64; 2] {
        let [_, rows, columns] = parts(self.word(piece + record::FORM));
        if spin % 2 == 0 { [rows, columns] } else { [columns, rows] }
    }

    pub fn piece_cells(&mut self, piece: Piece) -> Fallible<Handle> {
        let mut cells = std::mem::take(&mut self.pieces.scratch);
        cells.clear();
        self.each_cell(piece, |cell| cells.push(cell));
        let list = self.heap.list_of(LayoutId::WORDS, &cells);
        self.pieces.scratch = cells;
        list
    }

    /// The cell of a piece that has this index among the cells of its picture.
    pub fn marked_cell(&self, piece: Piece, index: usize) -> Cell {
        let pose = self.pose(piece);
        let side = side_index(Lattice::Square, pose.facing).unwrap_or(0);
        self.cell_at_offset(pose.at, self.info(piece).offsets_by_facing[side][index])
    }
}
