//! Stands in for a second thread in a browser's worker, which has only one: the work itself calls
//! the timer now and then, as it polls its stop flag.

use std::cell::Cell;

/// The timer reads the page's clock, which takes about as long as a few passes of a loop.
const POLLS_PER_CALL: u32 = 256;

thread_local! {
    static TIMER: Cell<fn()> = const { Cell::new(|| ()) };
    static POLLS: Cell<u32> = const { Cell::new(0) };
}

pub(crate) fn set_timer(timer: fn()) {
    TIMER.set(timer);
}

#[inline]
pub(super) fn tick() {
    POLLS.set((POLLS.get() + 1) % POLLS_PER_CALL);
    if POLLS.get() == 0 {
        TIMER.get()();
    }
}
