//! What a run needs of the system beneath it: zeroed memory, a deep stack and a time limit.
//!
//! Each Cargo feature needs an operating system, so any of them selects `hosted`. Without them the
//! library uses `bare`, which needs only an allocator. Both files offer the same items.

#[cfg_attr(any(feature = "cli", feature = "cranelift", feature = "templates"), path = "hosted.rs")]
#[cfg_attr(
    not(any(feature = "cli", feature = "cranelift", feature = "templates")),
    path = "bare.rs"
)]
mod selected;

pub(crate) use selected::*;
