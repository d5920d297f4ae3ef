//! The limits that the manual states. Passing one gives a diagnostic that names it.

pub(crate) const MAX_INPUT_BYTES: usize = 512 << 20;

/// The size of a rules file.
pub(crate) const MAX_SOURCE_BYTES: usize = 1 << 20;

/// How deep brackets, blocks and other constructs may nest in a rules file.
pub(crate) const MAX_NESTING: usize = 128;

/// The operators, calls, clauses and `else if`s that may follow one another, those of enclosing
/// expressions included. Each is a level of the tree, and so of every pass that walks it.
pub(crate) const MAX_CHAIN_LENGTH: usize = 256;

/// The syntax errors reported for one file. Any more would mostly repeat them.
pub(crate) const MAX_SYNTAX_ERRORS: usize = 20;
/// How deep calls to rules and definitions may be nested.
pub(crate) const CALL_DEPTH: usize = 10_000;
