//! The language server. `server` speaks the protocol; the others answer its questions, and need no
//! operating system.

mod completion;
mod document;
mod outline;
mod positions;
mod repair;
#[cfg(feature = "cli")]
mod server;

#[cfg(feature = "cli")]
pub(crate) use server::serve;
