//! What a run needs of the system beneath it: zeroed memory, a deep stack and a time limit.
//!
//! Each Cargo feature needs an operating system, so any of them selects `hosted`. Without them the
//! library uses `bare`, which needs only an allocator. Both files offer the same items.

#[cfg_attr(any(feature = "cli", feature = "cranelift", feature = "templates"), path = "hosted.rs")]
#[cfg_attr(
    not(any(feature = "cli", feature = "cranelift", feature = "templates")),
    path = "bare.rs"
)]
mod selected;
#[cfg(playground)]
mod timer;

pub(crate) use selected::*;
#[cfg(playground)]
pub(crate) use timer::set_timer;

use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Waker};

/// Polls a flag that ends some work. All long work comes here often.
#[inline]
pub(crate) fn is_raised(stop: &AtomicBool) -> bool {
    #[cfg(playground)]
    timer::tick();
    stop.load(Ordering::Relaxed)
}

/// Runs code that is `async` only for a browser's sake. With threads it blocks, and never awaits.
pub(crate) fn block_on<T>(work: impl Future<Output = T>) -> T {
    match pin!(work).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => result,
        Poll::Pending => unreachable!("only a browser's solution is awaited"),
    }
}
