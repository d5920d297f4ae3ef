//! Runs the IR. A run starts on a register VM, and code that proves hot is compiled to machine code.

mod bridge;
mod calls;
mod jit;
mod native;
mod outline;
#[cfg(test)]
mod tests;
mod tiering;
mod vm;

use std::rc::Rc;
use std::sync::atomic::AtomicBool;

use foldhash::HashMap;

use crate::diagnostic::Diagnostic;
use crate::ir::{FunctionId, Host, Module, ServiceId, SiteId};
use crate::limits::CALL_DEPTH;

/// The stack that a thread needs to run an [`Engine`]. Only deep recursion touches much of it.
///
/// A call holds at most one compiled frame and the frames that lead from it back to the VM.
pub(crate) const STACK_SIZE: usize = (CALL_DEPTH + 2_000) * (jit::MAX_FRAME_SIZE + 8 * 1024);

/// Which engine runs the code. All give the same output and the same halts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tier {
    /// Moves code up from the VM once that would have saved about as long as it takes.
    #[default]
    Auto,
    Vm,
    /// Pastes templates for each loop and each called function at once, and never uses Cranelift.
    /// On a machine that has no templates it is the same as `Vm`.
    Templates,
    /// Compiles each loop and each called function when it is first entered.
    Jit,
    /// Like `Auto`, but templates, and if asked compiling too, count as so cheap that even tiny
    /// programs change engines as they run.
    #[cfg(test)]
    Hasty {
        compiles: bool,
    },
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
    Error(Diagnostic),
    /// The stop flag was raised.
    Stopped,
    /// Calls were nested more than [`CALL_DEPTH`] deep.
    TooDeep,
}

/// Runs one module any number of times, and keeps what it has translated and compiled.
pub(crate) struct Engine<'m, H> {
    module: &'m Module<H>,
    runs_once: bool,
    code: vm::Code,
    registers: vm::Registers,
    stack: calls::Stack,
    /// Arguments and results on their way from one function to another, or to a service.
    values: Vec<i64>,
    tiering: tiering::Tiering,
    jit: jit::Jit,
    loops: HashMap<tiering::RegionId, Rc<native::CompiledLoop>>,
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
            registers: vm::Registers::default(),
            stack: calls::Stack::default(),
            values: Vec::new(),
            tiering: tiering::Tiering::new(tier),
            jit: jit::Jit::new(module),
            loops: HashMap::default(),
        }
    }

    /// Runs a function that has no parameters and no results.
    pub fn run(&mut self, entry: FunctionId, host: &mut H, stop: &AtomicBool) -> Result<(), Halt> {
        self.code.start_run();
        self.stack.clear();
        self.values.clear();
        self.jit.bridge.publish(host.memory());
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

/// How machine code divides by a constant of 2 or more: it takes the upper half of the product with
/// the first of these, and shifts that by the second. Flipping a negative dividend's bits before and
/// after rounds down, and leaves a dividend of 63 bits, for which a factor of 64 is exact.
fn reciprocal(divisor: i64) -> (i64, u32) {
    let shift = (divisor - 1).ilog2();
    (((1u128 << (64 + shift)) / divisor as u128 + 1) as i64, shift)
}
