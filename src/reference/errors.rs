//! "Errors", "What may be skipped" and "Limits": the ways in which evaluation can end early.

use super::{Interpreter, STACK_SIZE};

pub(super) type ErrorCode = &'static str;

/// What passes outward in place of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Exit {
    /// Whatever catches a failure undoes what was done; the statement that fails need not.
    Failure,
    Break,
    Continue,
    Stop,
    Error(ErrorCode),
    /// An error in making an item of a list. It counts as any other, unless the list is given to
    /// something that may never ask for that item.
    ErrorInItem(ErrorCode),
    OutOfFuel,
    Unspecified,
}

pub(super) type Flow<T = ()> = Result<T, Exit>;

/// Fails, as `ensure` does, unless the test holds.
pub(super) fn ensure(holds: bool) -> Flow {
    if holds { Ok(()) } else { Err(Exit::Failure) }
}

/// Ends the run in an error unless the test holds.
pub(super) fn require(holds: bool, code: ErrorCode) -> Flow {
    if holds { Ok(()) } else { Err(Exit::Error(code)) }
}

/// Marks an error as one in making the items of a list.
pub(super) fn in_item(exit: Exit) -> Exit {
    if let Exit::Error(code) = exit { Exit::ErrorInItem(code) } else { exit }
}

/// Turns a failure into an error, where nothing may catch it.
pub(super) fn failure_as(code: ErrorCode) -> impl Fn(Exit) -> Exit {
    move |exit| if exit == Exit::Failure { Exit::Error(code) } else { exit }
}

pub(super) fn stack_position() -> usize {
    let marker = 0_u8;
    (&raw const marker).addr()
}

impl Interpreter<'_> {
    pub(super) fn spend(&mut self, fuel: impl TryInto<u64>) -> Flow {
        let left = fuel.try_into().ok().and_then(|fuel| self.fuel.checked_sub(fuel));
        self.fuel = left.ok_or(Exit::OutOfFuel)?;
        Ok(())
    }

    /// A recursion that would overflow the native stack counts as running out of fuel.
    pub(super) fn require_stack(&self) -> Flow {
        let used = self.stack_base.abs_diff(stack_position());
        if used < STACK_SIZE / 8 * 7 { Ok(()) } else { Err(Exit::OutOfFuel) }
    }

    /// Does work that an engine is free to skip or to put off, and so gives its error back rather
    /// than end the run. Unless the run goes on to end in that error, its outcome is unspecified.
    pub(super) fn skippable<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<Result<T, ErrorCode>> {
        match work(self) {
            Err(Exit::Error(code) | Exit::ErrorInItem(code)) => {
                self.possible_errors.insert(code);
                Ok(Err(code))
            }
            ending => ending.map(Ok),
        }
    }
}
