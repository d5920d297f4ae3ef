//! The limits that the manual states. Passing one gives a diagnostic that names it.

use std::time::Duration;

/// How much CPU time a run may take, unless `--timeout` says otherwise.
pub(crate) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

/// How much a solution may take, unless `--timeout` or a `tests` declaration says otherwise. That is
/// several times what a judge allows, yet short enough to wait for.
pub(crate) const SOLUTION_TIME: Duration = Duration::from_secs(5);

/// The memory of a run, unless `--max-memory` says otherwise.
pub(crate) const DEFAULT_MEMORY: usize = 2 << 30;

/// The most that `--max-memory` can allow.
pub(crate) const MAX_MEMORY: u64 = 4 << 30;

pub(crate) const MAX_INPUT_BYTES: usize = 512 << 20;

/// The size of a rules file.
pub(crate) const MAX_SOURCE_BYTES: usize = 1 << 20;

/// How deep brackets, blocks and other constructs may nest in a rules file.
pub(crate) const MAX_NESTING: usize = 128;

/// The operators, calls, clauses and `else if`s that may follow one another, those of enclosing
/// expressions included. Each is a level of the tree, and so of every pass that walks it.
pub(crate) const MAX_CHAIN_LENGTH: usize = 256;

/// The things that a `legend` gives a look, each of which a trace goes through for every piece.
pub(crate) const MAX_LEGEND_SUBJECTS: usize = 1000;

/// The syntax errors reported for one file. Any more would mostly repeat them.
pub(crate) const MAX_SYNTAX_ERRORS: usize = 20;

/// How deep calls to rules and definitions may be nested.
pub(crate) const CALL_DEPTH: usize = 10_000;

/// The same for a recursive `memo def`, whose calls do not count toward [`CALL_DEPTH`].
pub(crate) const MEMO_CALL_DEPTH: usize = 2_000_000;

/// The size past which a trace is cut, unless `--max-size` says otherwise.
pub(crate) const DEFAULT_TRACE_BYTES: usize = 64 << 20;

/// The cells of a world that can be traced.
pub(crate) const MAX_TRACED_CELLS: i64 = 4_000_000;

/// The cells of a figure, and the things that it draws: values, fences, cells of pieces, stops of a
/// route, and the lines or the hexagons of its grid.
pub(crate) const MAX_FIGURE_CELLS: i64 = 250_000;
pub(crate) const MAX_FIGURE_MARKS: usize = 50_000;

/// How many broken limits and assumptions `validate` lists for one input.
pub(crate) const MAX_BREACHES: usize = 50;

/// How many items a list may have if reading an item takes up no text.
pub(crate) const MAX_EMPTY_ITEMS: i64 = 1_000_000;

/// How many values of one list or grid can be held to `distinct`.
pub(crate) const MAX_DISTINCT_VALUES: usize = 25_000_000;

/// The values of one drawn case.
pub(crate) const MAX_DRAWN_VALUES: usize = 50_000_000;

/// How many attempts at drawing an input may fail, and how many bytes they may write in all.
pub(crate) const MAX_DRAW_ATTEMPTS: u32 = 20_000;
pub(crate) const MAX_DRAW_WORK: usize = 200 << 20;

/// How often one line is drawn again, before the attempt counts as failed.
pub(crate) const MAX_LINE_REDRAWS: u32 = 40;

/// How many `pick`s one run of a generator may make, and how many of them beyond the end of a tape
/// that is being replayed.
pub(crate) const MAX_PICKS: usize = 20_000_000;
pub(crate) const MAX_UNRECORDED_PICKS: usize = 100_000;

/// How many errors that are not of syntax, and how many warnings, are reported for one file.
pub(crate) const MAX_CHECK_ERRORS: usize = 50;

/// How deep a type may nest, and how many values it may hold side by side.
pub(crate) const MAX_TYPE_DEPTH: usize = 32;
pub(crate) const MAX_TYPE_WIDTH: usize = 256;

/// The characters in a range such as `'a'..'z'`.
pub(crate) const MAX_CHARACTER_RANGE: usize = 256;

/// The codes in one range of a grid's `placing`.
pub(crate) const MAX_PLACING_CODES: i64 = 10_000;

/// The tiles of a file, each value of a tile counted.
pub(crate) const MAX_TILES: usize = 65_536;

/// How far from 0 the number of a world's first row may be.
pub(crate) const MAX_ORIGIN: i64 = 100_000;
pub(crate) const MAX_MARGIN: i64 = 1_000;
pub(crate) const MAX_PARTS: i64 = 100;
pub(crate) const MAX_FIXED_CASES: i64 = 1_000_000;

/// What a `tests` declaration may ask for: the tests of one `draw`, the points of one group, and the
/// time limit of a solution.
pub(crate) const MAX_DRAWS: i64 = 1_000;
pub(crate) const MAX_POINTS: i64 = 1_000_000;
pub(crate) const MAX_TEST_TIME: Duration = Duration::from_secs(600);
