//! The register VM: its bytecode, the translation to it, and the loop that executes it.

mod bytecode;
mod dispatch;
mod registers;
#[cfg_attr(not(target_arch = "x86_64"), path = "no_templates.rs")]
mod templates;
mod translate;

pub(super) use bytecode::{CallId, Code, Instruction, Pc};
pub(super) use dispatch::{Event, frozen_word};
pub(super) use registers::{Registers, Slot};
pub(super) use translate::Role;
