//! Runs the IR on three tiers, which give the same output and the same halts.
//!
//! A run starts on the register VM in [`vm`]. Code that proves warm goes to the baseline compiler,
//! which emits a template of machine code for each bytecode instruction, and code that proves hot
//! goes to Cranelift in [`jit`]. [`tiering`] decides when.
//!
//! Each compiler is a Cargo feature, and a stub takes the place of one that is left out.

#![cfg_attr(
    not(all(feature = "cranelift", feature = "templates", target_arch = "x86_64")),
    allow(dead_code, reason = "the VM keeps some records that only the compilers read")
)]

#[cfg(any(feature = "cranelift", all(feature = "templates", target_arch = "x86_64")))]
mod bridge;
mod calls;
#[cfg_attr(not(feature = "cranelift"), path = "no_jit.rs")]
mod jit;
mod reciprocal;
#[cfg(test)]
mod tests;
mod tiering;
mod vm;

pub(crate) use vm::disassemble;

use std::sync::atomic::AtomicBool;

use crate::diagnostic::Diagnostic;
use crate::ir::{FunctionId, Host, Module, ServiceId, SiteId};
use crate::limits::CALL_DEPTH;

/// A function whose machine code needs more stack than this stays on the VM, whose frames are on
/// the heap.
const MAX_NATIVE_FRAME_SIZE: usize = 8 * 1024;
/// A bound on the Rust frames that lead from machine code, through the VM, to machine code again.
const REENTRY_SIZE: usize = 8 * 1024;
/// The stack that is left for services and for the engine's caller, counted in calls.
const SPARE_CALLS: usize = 2_000;

/// The stack that a thread needs to run an [`Engine`]. Only deep recursion touches much of it.
pub(crate) const STACK_SIZE: usize =
    (CALL_DEPTH + SPARE_CALLS) * (MAX_NATIVE_FRAME_SIZE + REENTRY_SIZE);

/// Which tiers run the code. Where a compiler is not built in, the VM does its share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tier {
    /// Compiles code once having done so would have saved about as long as compiling takes.
    #[default]
    Auto,
    /// Compiles nothing.
    Vm,
    /// Gives each loop and each called function to the baseline compiler at once, and never uses
    /// Cranelift.
    Templates,
    /// Gives each loop and each called function to Cranelift when it is first entered.
    Jit,
    /// Like `Auto`, but with thresholds so low that even tiny programs change tiers as they run.
    #[cfg(test)]
    Eager { uses_jit: bool },
}

/// Why and where a run ended early.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Halt {
    pub cause: Cause,
    /// The statement that halted, and then each call that led to it, the innermost first.
    pub sites: Vec<SiteId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// A service gave an error, or the engine found a mistake in the IR.
    Error(Diagnostic),
    /// The stop flag was raised.
    Stopped,
    /// Calls were nested more than [`CALL_DEPTH`] deep, or past the limit of those that nest on the
    /// heap.
    TooDeep,
}

/// Runs one module any number of times, and keeps what it has translated and compiled.
pub(crate) struct Engine<'m, H> {
    module: &'m Module<H>,
    runs_once: bool,
    code: vm::Code,
    registers: vm::RegisterFile,
    stack: calls::CallStack,
    /// Arguments and results on their way from one function to another, or to a service.
    values: Vec<i64>,
    tiering: tiering::Tiering,
    jit: jit::Jit,
}

/// An engine in the middle of a run.
struct Run<'r, 'm, H> {
    engine: &'r mut Engine<'m, H>,
    host: &'r mut H,
    stop: &'r AtomicBool,
}

impl<'m, H: Host> Engine<'m, H> {
    /// `runs_once` promises a single [`run`](Self::run), so that frozen words are constants.
    pub fn new(module: &'m Module<H>, tier: Tier, runs_once: bool) -> Self {
        Self {
            module,
            runs_once,
            code: vm::Code::new(module.functions.len()),
            registers: vm::RegisterFile::default(),
            stack: calls::CallStack::default(),
            values: Vec::new(),
            tiering: tiering::Tiering::new(tier),
            jit: jit::Jit::new(module),
        }
    }

    /// Runs a function that has no parameters and no results.
    pub fn run(&mut self, entry: FunctionId, host: &mut H, stop: &AtomicBool) -> Result<(), Halt> {
        self.code.start_run();
        self.stack.clear();
        self.values.clear();
        Run { engine: self, host, stop }.interpret(entry, vm::Role::Entry)
    }
}

impl<H> Run<'_, '_, H> {
    /// Calls a service that always ends in an error.
    fn fail(&mut self, service: ServiceId, args: &[i64], site: SiteId) -> Halt {
        let cause = match self.engine.module.services[service.0 as usize].call(self.host, args) {
            Err(error) => Cause::Error(error),
            Ok(_) => Cause::internal("a trap gave no error"),
        };
        Halt::at(cause, site)
    }
}

impl Cause {
    fn internal(message: &str) -> Self {
        Self::Error(Diagnostic::internal(message))
    }
}

impl Halt {
    #[cold]
    fn at(cause: Cause, site: SiteId) -> Self {
        Self { cause, sites: vec![site] }
    }

    /// Only a mistake in the lowering leads here.
    #[cold]
    fn outside_memory() -> Self {
        Self { cause: Cause::internal("the program reached outside its memory"), sites: Vec::new() }
    }
}
