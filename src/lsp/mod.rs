//! The language server. A `document` answers what an editor asks about one file, and is the place
//! to start reading. It is parsed and checked afresh at every change. `completion` works on
//! half-typed text, which `repair` first makes parse.
//!
//! The protocol lies in layers around that: `transport` reads messages, `session` keeps their
//! order, `server` passes them to documents, and `client` fits the answers to the editor.

#[cfg(feature = "cli")]
mod client;
mod completion;
mod document;
mod outline;
mod positions;
mod repair;
#[cfg(feature = "cli")]
mod server;
#[cfg(feature = "cli")]
mod session;
#[cfg(feature = "cli")]
mod transport;

#[cfg(playground)]
pub(crate) use document::Document;
#[cfg(feature = "cli")]
pub(crate) use session::serve;
