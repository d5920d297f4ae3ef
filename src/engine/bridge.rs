//! The crossing between Rust and machine code, in both directions.
//!
//! Words cross in a buffer on the caller's side: the arguments go in, and the results come back in
//! their place. Every call returns the base of memory, which may have moved, or null on a halt.
//!
//! Machine code does not trust the lowering: it holds every address to [`Bridge::address_limit`], so
//! it can reach no memory but the run's own.

#![allow(unsafe_code)]

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr::{from_mut, from_ref, null, null_mut};
use std::rc::Rc;
use std::sync::atomic::AtomicBool;

use super::vm::Role;
use super::{Cause, Halt, Run};
use crate::ir::{FunctionId, Host, Module, Service, ServiceId, SiteId};

/// A compiled function, or the way to one that is still on the VM. It takes the base of memory,
/// the buffer, how many more calls may be nested, the function's id and the bridge.
pub(super) type Entry = unsafe extern "C" fn(*mut u8, *mut i64, i64, u64, &Bridge) -> *mut u8;

/// A compiled function, which lives as long as the JIT that made it.
#[derive(Clone, Copy)]
pub(super) struct Native {
    pub entry: Entry,
    pub params: u32,
    pub results: u32,
}

/// What compiled code shares with Rust. The code holds its address, so it must not move.
pub(super) struct Bridge {
    pub stop: Cell<*const AtomicBool>,
    /// A whole word fits in memory at every address below this. It is brought up to date at each
    /// crossing and never falls, so a constant address needs checking only when it is compiled.
    pub address_limit: Cell<u64>,
    pub functions: Box<[Cell<Entry>]>,
    /// The address of each of the module's services.
    pub services: Box<[usize]>,
    /// [`serve`] and [`halt`], for this engine's host.
    pub serve: *const (),
    pub halt: *const (),
    requests: RefCell<Vec<Request>>,
    /// The `Run` that entered the innermost compiled code.
    run: Cell<*mut ()>,
    failure: Cell<Option<Failure>>,
}

/// Why one place in the code ends the run.
#[derive(Clone, Copy)]
pub(super) enum Request {
    Trap {
        service: ServiceId,
        args: u32,
        site: SiteId,
    },
    /// A loop saw the stop flag.
    Stopped(SiteId),
    /// A function saw the stop flag or was called too deep. The buffer holds the room left.
    NotAdmitted,
    /// A call halted.
    Unwind(SiteId),
    /// An address was not below the limit.
    OutsideMemory,
}

enum Failure {
    Halt(Halt),
    /// It is carried past the compiled frames, which cannot be unwound.
    Panic(Box<dyn Any + Send>),
}

impl Bridge {
    pub fn new<H: Host>(module: &Module<H>) -> Self {
        let on_vm = |_| Cell::new(interpret::<H> as Entry);
        Self {
            stop: Cell::new(null()),
            address_limit: Cell::new(0),
            functions: module.functions.iter().map(on_vm).collect(),
            services: module.services.iter().map(|it| from_ref(it).expose_provenance()).collect(),
            serve: serve::<H> as *const (),
            halt: halt::<H> as *const (),
            requests: RefCell::default(),
            run: Cell::new(null_mut()),
            failure: Cell::new(None),
        }
    }

    pub fn register(&self, request: Request) -> usize {
        let mut requests = self.requests.borrow_mut();
        requests.push(request);
        requests.len() - 1
    }

    /// Notes how large memory is now, and gives its base.
    #[inline(always)]
    pub fn publish(&self, memory: &mut [u8]) -> *mut u8 {
        let limit = memory.len().saturating_sub(size_of::<i64>() - 1) as u64;
        assert!(limit >= self.address_limit.replace(limit), "memory never shrinks");
        memory.as_mut_ptr()
    }

    /// Does work on behalf of compiled code, and gives what that code expects back.
    ///
    /// # Safety
    ///
    /// The caller must have been called by this bridge's code, and `H` must be its engine's host.
    #[inline(always)]
    unsafe fn with_run<H: Host>(
        &self,
        work: impl FnOnce(&mut Run<H>) -> Result<(), Halt>,
    ) -> *mut u8 {
        // SAFETY: `across_bridge` lent its `Run` for as long as the code runs, and does not touch it.
        let run = unsafe { &mut *self.run.get().cast::<Run<H>>() };
        let outcome =
            catch_unwind(AssertUnwindSafe(|| work(run).map(|()| self.publish(run.host.memory()))));
        match outcome {
            Ok(Ok(memory)) => memory,
            Ok(Err(halt)) => self.fail(Failure::Halt(halt)),
            Err(panic) => self.fail(Failure::Panic(panic)),
        }
    }

    #[cold]
    fn fail(&self, failure: Failure) -> *mut u8 {
        self.failure.set(Some(failure));
        null_mut()
    }

    /// The halt that made compiled code return null.
    #[cold]
    fn take_halt(&self) -> Halt {
        match self.failure.take().expect("null is returned only after a failure") {
            Failure::Halt(halt) => halt,
            Failure::Panic(panic) => resume_unwind(panic),
        }
    }
}

impl<H: Host> Run<'_, '_, H> {
    /// Runs this engine's code on the arguments in `values`, and leaves its results there.
    pub(super) fn call_native(&mut self, native: Native) -> Result<(), Halt> {
        let mut buffer = std::mem::take(&mut self.engine.values);
        buffer.resize(native.params.max(native.results) as usize, 0);
        let room = self.engine.stack.room;
        let outcome = self.across_bridge(|bridge, memory| {
            // SAFETY: the code lives as long as the engine, and the buffer holds its arguments and its
            // results. It checks each address against the limit that goes with `memory`.
            let memory = unsafe { (native.entry)(memory, buffer.as_mut_ptr(), room, 0, bridge) };
            (!memory.is_null()).then_some(())
        });
        buffer.truncate(native.results as usize);
        (self.engine.values, self.engine.stack.room) = (buffer, room);
        outcome
    }

    /// Lends the run to machine code, along with the base of memory. `None` is for a halt.
    #[inline]
    pub(super) fn across_bridge<T>(
        &mut self,
        enter: impl FnOnce(&Bridge, *mut u8) -> Option<T>,
    ) -> Result<T, Halt> {
        let bridge = Rc::clone(&self.engine.jit.bridge);
        let memory = bridge.publish(self.host.memory());
        bridge.stop.set(from_ref(self.stop));
        let outer_run = bridge.run.replace(from_mut(self).cast());
        let outcome = enter(&bridge, memory);
        bridge.run.set(outer_run);
        outcome.ok_or_else(|| bridge.take_halt())
    }
}

/// The [`Entry`] of a function that has not been compiled.
unsafe extern "C" fn interpret<H: Host>(
    _memory: *mut u8,
    buffer: *mut i64,
    room: i64,
    id: u64,
    bridge: &Bridge,
) -> *mut u8 {
    let work = |run: &mut Run<H>| {
        let function = &run.engine.module.functions[id as usize];
        run.engine.stack.room = room;
        run.admit_call()?;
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
    // SAFETY: only the bridge's code calls this, and `Bridge::new` chose `H`.
    unsafe { bridge.with_run(work) }
}

/// Calls a service on the first `args` words of the buffer, and leaves its result there.
///
/// # Safety
///
/// Only the bridge's code may call this, and `H` must be its engine's host.
#[inline(always)]
pub(super) unsafe extern "C" fn serve<H: Host>(
    bridge: &Bridge,
    buffer: *mut i64,
    service: &Service<H>,
    args: u32,
    site: u32,
) -> *mut u8 {
    let work = |run: &mut Run<H>| {
        // SAFETY: the caller has written that many arguments to its buffer.
        let args = unsafe { std::slice::from_raw_parts(buffer, args as usize) };
        let result = service.call(run.host, args);
        let result = result.map_err(|error| Halt::at(Cause::Error(error), SiteId(site)))?;
        // SAFETY: every buffer has room for a word.
        unsafe { buffer.write(result) };
        Ok(())
    };
    // SAFETY: only the bridge's code calls this, and `Bridge::new` chose `H`.
    unsafe { bridge.with_run(work) }
}

/// Takes an index into the bridge's requests.
unsafe extern "C" fn halt<H: Host>(bridge: &Bridge, buffer: *mut i64, request: usize) -> *mut u8 {
    // SAFETY: the caller has written to its buffer as many words as its request says.
    let words = |count: u32| unsafe { std::slice::from_raw_parts(buffer, count as usize) };
    let work = |run: &mut Run<H>| {
        Err(match bridge.requests.borrow()[request] {
            Request::Trap { service, args, site } => run.fail(service, words(args), site),
            Request::Stopped(site) => Halt::at(Cause::Stopped, site),
            Request::OutsideMemory => Halt::outside_memory(),
            Request::NotAdmitted => {
                run.engine.stack.room = words(1)[0];
                let stopped = Halt { cause: Cause::Stopped, sites: Vec::new() };
                run.admit_call().err().unwrap_or(stopped)
            }
            Request::Unwind(site) => {
                let mut halt = bridge.take_halt();
                halt.sites.push(site);
                halt
            }
        })
    };
    // SAFETY: only the bridge's code calls this, and `Bridge::new` chose `H`.
    unsafe { bridge.with_run(work) }
}
