//! What the commands and `stress` share of the operating system: files, clocks and processes. The
//! playground has only the `browser` in their place.

#[cfg(playground)]
pub(crate) mod browser;
#[cfg(feature = "cli")]
pub(crate) mod files;
#[cfg(feature = "cli")]
pub(crate) mod native;
#[cfg(feature = "cli")]
pub(crate) mod sampler;
pub(crate) mod watchdog;

#[cfg(playground)]
pub(crate) use browser::{Instant, ThreadClock};
#[cfg(feature = "cli")]
pub(crate) use {native::ThreadClock, std::time::Instant};
