//! What both compilers need of Rust: entering machine code, and being called back from it.
//!
//! Words are passed in a buffer on the caller's stack: the arguments go in, and the results come
//! back in their place. Every call returns the base of memory, which may have moved, or null if the
//! run has halted.
//!
//! Machine code does not trust the lowering. It checks addresses against
//! [`Bridge::address_limit`], so it can reach no memory but the run's own.

#![allow(unsafe_code)]

use std::any::Any;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr::{from_mut, null_mut};

use super::{Cause, Halt, Run};
use crate::ir::{Host, Service, SiteId};

/// The size of a word in bytes, as a displacement in machine code.
pub(super) const WORD_SIZE: i32 = crate::ir::WORD_SIZE as i32;

/// The state that one compiler's code shares with Rust.
#[derive(Default)]
pub(super) struct Bridge {
    /// A whole word fits in memory at every address below this. It is brought up to date whenever
    /// control passes to machine code. It never falls, so an address that is below it when code is
    /// compiled needs no check when that code runs.
    pub address_limit: Cell<u64>,
    /// The `Run` that entered the innermost machine code.
    run: Cell<*mut ()>,
    /// Why the last callback returned null.
    failure: Cell<Option<Failure>>,
}

enum Failure {
    Halt(Halt),
    /// Frames of machine code cannot be unwound, so a panic is caught before them and resumed
    /// after them.
    Panic(Box<dyn Any + Send>),
}

impl Bridge {
    /// Updates the limit on addresses, and gives the base of memory.
    #[inline(always)]
    pub fn sync_memory(&self, memory: &mut [u8]) -> *mut u8 {
        let limit = memory.len().saturating_sub(size_of::<i64>() - 1) as u64;
        assert!(limit >= self.address_limit.replace(limit), "memory never shrinks");
        memory.as_mut_ptr()
    }

    /// Calls `machine_code` with the base of memory, and lends the run to its callbacks meanwhile.
    /// It must give `None` if, and only if, a callback has returned null.
    #[inline]
    pub fn enter<H: Host, T>(
        &self,
        run: &mut Run<H>,
        machine_code: impl FnOnce(*mut u8) -> Option<T>,
    ) -> Result<T, Halt> {
        let memory = self.sync_memory(run.host.memory());
        let outer_run = self.run.replace(from_mut(run).cast());
        let outcome = machine_code(memory);
        self.run.set(outer_run);
        outcome.ok_or_else(|| self.take_halt())
    }

    /// Does the work of a callback, and gives the base of memory, or null on a halt or a panic.
    ///
    /// # Safety
    ///
    /// The caller must have been called by machine code inside [`Self::enter`], with the same `H`.
    #[inline(always)]
    pub unsafe fn callback<H: Host>(
        &self,
        work: impl FnOnce(&mut Run<H>) -> Result<(), Halt>,
    ) -> *mut u8 {
        // SAFETY: `enter` lent its `Run` for as long as the code runs, and does not touch it.
        let run = unsafe { &mut *self.run.get().cast::<Run<H>>() };
        let work = || work(run).map(|()| self.sync_memory(run.host.memory()));
        match catch_unwind(AssertUnwindSafe(work)) {
            Ok(Ok(memory)) => memory,
            Ok(Err(halt)) => self.fail(Failure::Halt(halt)),
            Err(panic) => self.fail(Failure::Panic(panic)),
        }
    }

    /// The halt that made a callback return null.
    #[cold]
    pub fn take_halt(&self) -> Halt {
        match self.failure.take().expect("null is returned only after a failure") {
            Failure::Halt(halt) => halt,
            Failure::Panic(panic) => resume_unwind(panic),
        }
    }

    #[cold]
    fn fail(&self, failure: Failure) -> *mut u8 {
        self.failure.set(Some(failure));
        null_mut()
    }
}

/// The callback that runs a service on the first `args` words of the buffer, and leaves its result
/// in the first.
///
/// # Safety
///
/// As for [`Bridge::callback`]. The buffer must hold the arguments, and have room for one word.
#[inline(always)]
pub(super) unsafe extern "C" fn call_service<H: Host>(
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
    // SAFETY: this function's caller makes the same promise.
    unsafe { bridge.callback(work) }
}
