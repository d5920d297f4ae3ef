//! The words at fixed addresses, which the runtime and lowered code both use.
//!
//! The addresses below them stay zero and serve as the header of the empty collection, so a zeroed
//! handle is a valid, empty one.

use super::Addr;

/// How many temporaries are in the heap's pool.
pub(crate) const POOL_TOP: Addr = 64;
/// A counter that goes up as pieces arrive on cells or are removed. It gives them their timestamps.
pub(crate) const CLOCK: Addr = 72;
/// The number of the current case or part.
pub(crate) const CASE_OR_PART: Addr = 80;

// The words from here to `SOLIDS` describe the world, and never change once it is made.

/// The difference between the slot of a cell and the slot of the cell south of it.
pub(crate) const STRIDE: Addr = 88;
/// 2 ** 64 over the stride, rounded up. The high word of a slot times this is the slot divided by
/// the stride.
pub(crate) const RECIPROCAL: Addr = 96;
/// The difference between the slot of a cell and the slot of the cell above it.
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
/// The address of a word for each row of slots. Adding it to a slot of that row gives the cell.
pub(crate) const ROW_TABLE: Addr = 160;
/// The address of a byte of `world::flag`s for each slot.
pub(crate) const FLAGS: Addr = 168;
/// The address of a byte for each slot, with a bit for each side that has a fence.
pub(crate) const FENCES: Addr = 176;
/// The address of 32 bits for each slot: the solid piece on it, or 0.
pub(crate) const SOLIDS: Addr = 184;

/// Eight words for the results of a service other than the one that it returns.
pub(crate) const EXTRA_RESULTS: Addr = 192;

/// How many writes, and how many moves of chains, the current `together` has deferred. They lie in
/// the linear memory so that undoing a failed action drops what it deferred.
pub(crate) const PENDING_WRITES: Addr = 256;
pub(crate) const PENDING_MOVES: Addr = 264;

/// The address of 32 bits for each slot: for a slot of padding, the slot that it wraps to, or 0. It
/// exists only where `world::has_plain_wraps`, and never changes once the world is made.
pub(crate) const WRAPS: Addr = 272;

/// How many passes all loops have made, in code that was lowered to count them.
pub(crate) const PASSES: Addr = 280;

/// The north-west cell of the first face; on a hex grid, as if its row were not shifted. It never
/// changes once the world is made.
pub(crate) const FIRST_CELL: Addr = 288;

/// The address of the journal's entries. The next two words are the position after the last, and
/// the position at which its room ends.
pub(crate) const JOURNAL: Addr = 296;
pub(crate) const JOURNAL_TOP: Addr = 304;
pub(crate) const JOURNAL_END: Addr = 312;
/// The position of the newest mark of the journal, or 0 if nothing is being logged.
pub(crate) const JOURNAL_MARK: Addr = 320;
/// Whether some entry of the journal may own something, and so cannot just be dropped.
pub(crate) const JOURNAL_OWNS: Addr = 328;

/// 32 bits for each ASCII character: its text, or 0 if that has not been made yet.
pub(crate) const CHARACTERS: Addr = 336;
pub(crate) const ASCII_CHARACTERS: i64 = 128;

/// Where the program's own variables start.
pub(crate) const END: Addr = CHARACTERS + ASCII_CHARACTERS * super::U32_SIZE;
