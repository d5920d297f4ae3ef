//! What the commands and `stress` share of the operating system: files, clocks and processes.

pub(crate) mod files;
pub(crate) mod native;
pub(crate) mod sampler;
pub(crate) mod watchdog;
