//! Pieces: their records, the list of each kind, and the tables that say what stands on a cell.
//!
//! A piece is the address of its [`record`]. Whatever changes where pieces stand goes in three
//! phases. First `moves`, `placing` or `rotation` works the change out on the `stage`, writing
//! nothing that a rule can see. Then lowered code tests the staged cells against `blocked`. Last,
//! [`Runtime::perform`] makes the change. A failure before that leaves an [`Obstacle`] to explain
//! it. `deferred` holds the moves of a `together`, `registry` says which pieces exist,
//! and `lookup` which stand on a cell.

mod chain;
mod deferred;
mod lookup;
mod moves;
mod obstacle;
mod placing;
mod registry;
mod rotation;
mod stage;

pub(crate) use moves::Action;
pub(crate) use obstacle::Obstacle;
pub(crate) use placing::Position;

use foldhash::HashMap;

use super::heap::Handle;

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
    /// For `Lookup::Linked`, its neighbours in the list of the pieces on its cell, in order of
    /// arrival. The last piece's next is 0, and the first piece's previous is the last.
    pub const NEXT_ON_CELL: i64 = 56;
    pub const PREVIOUS_ON_CELL: i64 = 64;
    /// The value of `context::CLOCK` when it last arrived on a cell, or was removed.
    pub const TIMESTAMP: i64 = 72;
    /// The serial number of the last stage that it was on.
    pub const STAGE_SERIAL: i64 = 80;
    /// One more than the index of its latest deferred move. It may be left from an earlier
    /// `together`.
    pub const LAST_DEFERRED: i64 = 88;
    /// How far its `FORM` has turned.
    pub const SPIN: i64 = 96;
    /// A rectangle's rows and columns as an offset, or the list of the offsets of its cells.
    pub const FORM: i64 = 104;

    /// A chain has these words in place of `FORM`. Its cells lie in a ring buffer at `RING`, where
    /// cell `i` is word `(HEAD + i * RING_STEP) & MASK`. `RING_STEP` is 1 or -1.
    pub const RING: i64 = 104;
    pub const MASK: i64 = 112;
    pub const HEAD: i64 = 120;
    pub const LENGTH: i64 = 128;
    pub const RING_STEP: i64 = 136;
    pub const CHAIN_END: i64 = 144;
}

/// The offsets of the words that each kind of piece has, from `KindInfo::header_at`.
pub(crate) mod kind_header {
    /// The ends of the list of its pieces that are on the board, which is in order of number.
    pub const FIRST: i64 = 0;
    pub const LAST: i64 = 8;
    pub const COUNT: i64 = 16;
    /// The highest number that a piece of the kind has been given.
    pub const HIGHEST_NUMBER: i64 = 24;
    /// How many of `Pieces::records` are in use, or are on one of the two lists below.
    pub const USED: i64 = 32;
    /// The head of the list of records that can be reused. It is linked through `PREVIOUS`.
    pub const FREE: i64 = 40;
    /// The head of the list of removed pieces that a variable may still hold, linked likewise.
    pub const REMOVED: i64 = 48;
    /// For `Lookup::Linked`, the address of 32 bits for each slot: the first piece on it.
    /// Only the words before this are ever logged, since an endless world's tables move for good.
    pub const TABLE: i64 = 56;
    pub const WORDS: usize = 8;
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
    /// Every record that each kind has had. Undoing a placement leaves its record for the next.
    records: Vec<Vec<Piece>>,
    /// The ring buffer of each size that each chain has had. Undoing its growth leaves the larger
    /// one here for the next time.
    rings: HashMap<(Piece, i64), Addr>,
    stage: stage::Stage,
    /// The moves of the current `together`. Only the first `context::PENDING_MOVES` are live.
    deferred: Vec<deferred::Deferred>,
    /// The move that `stage_later` has staged, and that `defer` adds unless `blocked` forbids it.
    proposed: Option<deferred::Deferred>,

    obstacle: Obstacle,
    /// A buffer of cells or slots, kept only to save allocating it.
    scratch: Vec<i64>,
}

impl Pieces {
    pub fn new(kinds: usize) -> Self {
        Self { records: vec![Vec::new(); kinds], ..Self::default() }
    }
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
