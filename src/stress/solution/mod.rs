//! The program under test: how it is started, and how each input reaches it.
//!
//! A `local` solution is a process, and one in a `browser` runs in a worker of the page. Both offer
//! the same methods. `complaints` reads what a failed run said, and `names` tells which names of
//! files may stand for an input.

#[cfg(playground)]
mod browser;
mod complaints;
#[cfg(feature = "cli")]
mod folder;
#[cfg(feature = "cli")]
mod launch;
#[cfg(feature = "cli")]
mod local;
pub(super) mod names;
#[cfg(feature = "cli")]
mod served;

#[cfg(playground)]
pub(crate) use browser::{RunFolder, Solution};
#[cfg(feature = "cli")]
pub(crate) use local::Solution;
#[cfg(feature = "cli")]
pub(super) use {
    folder::{INPUT_FILE, RunFolder},
    launch::{Launch, has_folder, unalias},
    local::{absolute, temporary_folder},
};
