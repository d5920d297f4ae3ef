//! The words at fixed addresses, which the runtime and lowered code both use.
//!
//! The addresses below them are the header of the empty collection, so a zeroed handle is empty.

use super::Addr;

/// How many temporaries are alive.
pub(crate) const POOL_TOP: Addr = 64;
/// Counts removals and arrivals of pieces, so that they can be put in order.
pub(crate) const CLOCK: Addr = 72;
/// The number of the case or part.
pub(crate) const CASE_OR_PART: Addr = 80;

// The world, frozen once it is made.

/// The slots from a cell to the one south of it.
pub(crate) const STRIDE: Addr = 88;
/// 2 ** 64 over the stride, rounded up, which divides a slot by it.
pub(crate) const RECIPROCAL: Addr = 96;
/// The slots from a cell to the one above it.
pub(crate) const LEVEL_STRIDE: Addr = 104;
/// The rows and columns of the first face.
pub(crate) const ROWS: Addr = 112;
pub(crate) const COLUMNS: Addr = 120;
/// How many faces or levels there are.
pub(crate) const FACES: Addr = 128;
/// The slot of the first face's north-west corner.
pub(crate) const FIRST_SLOT: Addr = 136;
/// The cell that slot 0 would hold.
pub(crate) const CORNER: Addr = 144;
/// The address of three words for each face: its first slot, rows and columns.
pub(crate) const FACE_TABLE: Addr = 152;
/// The address of a word for each row of slots: what turns a slot of that row into its cell.
pub(crate) const ROW_TABLE: Addr = 160;
/// The address of a byte of `world::flag`s for each slot.
pub(crate) const FLAGS: Addr = 168;
/// The address of a byte for each slot, with a bit for each side that has a fence.
pub(crate) const FENCES: Addr = 176;
/// The address of 32 bits for each slot: the solid piece on it, or 0.
pub(crate) const SOLIDS: Addr = 184;

/// Eight words for the results of a service beyond its first.
pub(crate) const EXTRA_RESULTS: Addr = 192;

/// How many writes, and how many moves, a `together` has put off.
pub(crate) const PENDING_WRITES: Addr = 256;
pub(crate) const PENDING_MOVES: Addr = 264;

/// The address of 32 bits for each slot: for one just beyond a plain wrap, the slot that it stands
/// for. This is frozen too.
pub(crate) const WRAPS: Addr = 272;

/// Where the program's own variables start.
pub(crate) const END: Addr = 280;
