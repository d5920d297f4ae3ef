//! The register VM: its bytecode, the translation to it, the loop that executes it, and the
//! baseline compiler that turns it into machine code.

mod bytecode;
mod disassemble;
mod dispatch;
mod registers;
#[cfg_attr(not(all(feature = "templates", target_arch = "x86_64")), path = "no_templates.rs")]
mod templates;
mod translate;

pub(super) use bytecode::{CallId, Code, Instruction, Pc};
pub(crate) use disassemble::disassemble;
pub(super) use dispatch::Event;
pub(super) use registers::RegisterFile;
pub(super) use translate::Role;
#[cfg(feature = "cranelift")]
pub(super) use {dispatch::frozen_word, registers::VmReg};
