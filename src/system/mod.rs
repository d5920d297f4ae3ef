//! What the commands and `stress` share of the operating system: files and the clock.

pub(crate) mod files;
pub(crate) mod watchdog;
