//! The language server. `server` speaks the protocol, and passes each request to the `document`
//! that it is about, which is the place to start reading. A document is parsed and checked afresh
//! at every change. `completion` works on half-typed text, which `repair` first makes parse.

mod completion;
mod document;
mod outline;
mod positions;
mod repair;
#[cfg(feature = "cli")]
mod server;

#[cfg(playground)]
pub(crate) use document::Document;
#[cfg(feature = "cli")]
pub(crate) use server::serve;
