//! What Cranelift's code is linked against: the table of functions, and the callbacks into Rust.

use std::cell::{Cell, RefCell};
use std::ptr::{from_ref, null};
use std::sync::atomic::AtomicBool;

use crate::engine::bridge::{Bridge, call_service};
use crate::engine::vm::Role;
use crate::engine::{Cause, Halt, Run};
use crate::ir::{FunctionId, Host, Module, ServiceId, SiteId};

/// A compiled function, or the trampoline to one that is still on the VM.
pub(super) type FunctionPointer = unsafe extern "C" fn(
    memory: *mut u8,
    buffer: *mut i64,
    depth_left: i64,
    function_id: u64,
    context: &VmContext,
) -> *mut u8;

/// Compiled code holds the addresses of this and of its fields, so it must not move.
pub(super) struct VmContext {
    pub bridge: Bridge,
    /// The stop flag of the current run.
    pub stop: Cell<*const AtomicBool>,
    /// Every call goes through this table, so a callee can be compiled after its caller.
    pub functions: Box<[Cell<FunctionPointer>]>,
    /// The address of each of the module's services.
    pub services: Box<[usize]>,
    /// [`call_service`], for this engine's host.
    pub call_service: *const (),
    /// [`halt`], for this engine's host.
    pub halt: *const (),
    halt_reasons: RefCell<Vec<HaltReason>>,
}

/// Why one place in the compiled code ends the run.
#[derive(Clone, Copy)]
pub(super) enum HaltReason {
    /// A trap was reached, or checked arithmetic failed. The buffer holds the service's arguments.
    Trap { service: ServiceId, args: u32, site: SiteId },
    /// A loop saw the stop flag.
    Stopped(SiteId),
    /// A function saw the stop flag or was called too deep. The buffer holds the depth left.
    CallRefused,
    /// The callee of this call has halted.
    Unwind(SiteId),
    /// An address was not below the limit.
    OutsideMemory,
}

impl VmContext {
    pub fn new<H: Host>(module: &Module<H>) -> Self {
        let trampoline = |_| Cell::new(interpret::<H> as FunctionPointer);
        Self {
            bridge: Bridge::default(),
            stop: Cell::new(null()),
            functions: module.functions.iter().map(trampoline).collect(),
            services: module.services.iter().map(|it| from_ref(it).expose_provenance()).collect(),
            call_service: call_service::<H> as *const (),
            halt: halt::<H> as *const (),
            halt_reasons: RefCell::default(),
        }
    }

    /// Gives the index that the code passes to [`halt`].
    pub fn add_halt_reason(&self, reason: HaltReason) -> usize {
        let mut reasons = self.halt_reasons.borrow_mut();
        reasons.push(reason);
        reasons.len() - 1
    }
}

/// The [`FunctionPointer`] of every function that has not been compiled.
unsafe extern "C" fn interpret<H: Host>(
    _memory: *mut u8,
    buffer: *mut i64,
    depth_left: i64,
    id: u64,
    context: &VmContext,
) -> *mut u8 {
    let work = |run: &mut Run<H>| {
        let function = &run.engine.module.functions[id as usize];
        run.engine.stack.depth_left = depth_left;
        run.check_call()?;
        run.engine.values.clear();
        // SAFETY: the caller has written the arguments to its buffer.
        let args = unsafe { std::slice::from_raw_parts(buffer, function.params as usize) };
        run.engine.values.extend_from_slice(args);
        run.interpret(FunctionId(id as u32), Role::Callee)?;
        let results = &run.engine.values[..function.results as usize];
        // SAFETY: the caller's buffer has room for the results, and is not `values`.
        unsafe { buffer.copy_from_nonoverlapping(results.as_ptr(), results.len()) };
        Ok(())
    };
    // SAFETY: only this context's code calls this, and `VmContext::new` chose `H`.
    unsafe { context.bridge.callback(work) }
}

/// Ends the run, for the reason of this index. It always returns null.
unsafe extern "C" fn halt<H: Host>(
    context: &VmContext,
    buffer: *mut i64,
    reason: usize,
) -> *mut u8 {
    // SAFETY: the caller has written to its buffer as many words as its reason says.
    let words = |count: u32| unsafe { std::slice::from_raw_parts(buffer, count as usize) };
    let work = |run: &mut Run<H>| {
        Err(match context.halt_reasons.borrow()[reason] {
            HaltReason::Trap { service, args, site } => run.fail(service, words(args), site),
            HaltReason::Stopped(site) => Halt::at(Cause::Stopped, site),
            HaltReason::OutsideMemory => Halt::outside_memory(),
            HaltReason::CallRefused => {
                run.engine.stack.depth_left = words(1)[0];
                let stopped = Halt { cause: Cause::Stopped, sites: Vec::new() };
                run.check_call().err().unwrap_or(stopped)
            }
            HaltReason::Unwind(site) => {
                let mut halt = context.bridge.take_halt();
                halt.sites.push(site);
                halt
            }
        })
    };
    // SAFETY: only this context's code calls this, and `VmContext::new` chose `H`.
    unsafe { context.bridge.callback(work) }
}
