//! The limits that the manual states. Passing one gives a diagnostic that names it.

pub(crate) const MAX_SOURCE_BYTES: usize = 1 << 20;
pub(crate) const MAX_INPUT_BYTES: usize = 512 << 20;
