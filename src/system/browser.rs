//! All that passes between the playground's WebAssembly and its worker: messages in JSON, and the
//! time. `playground/src/core/module.ts` is the other side.

use std::cell::Cell;
use std::future::poll_fn;
use std::task::Poll;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::Value;

#[allow(unsafe_code, reason = "an import cannot be declared without it")]
#[link(wasm_import_module = "worker")]
unsafe extern "C" {
    /// Milliseconds since some moment in the past.
    safe fn now() -> f64;
    /// The worker copies these bytes out of the module's memory, and writes nothing there.
    safe fn post(start: *const u8, length: usize);
}

thread_local! {
    static REPLY: Cell<Option<Value>> = const { Cell::new(None) };
}

pub(crate) fn send(message: &Value) {
    let text = message.to_string();
    post(text.as_ptr(), text.len());
}

/// Sends a message, and waits for the reply. Whoever [delivers](deliver) that must poll again.
pub(crate) async fn ask<Reply: DeserializeOwned>(message: &Value) -> Reply {
    send(message);
    let reply = poll_fn(|_| REPLY.take().map_or(Poll::Pending, Poll::Ready)).await;
    serde_json::from_value(reply).expect("the page keeps to the contract")
}

pub(crate) fn deliver(reply: Value) {
    REPLY.set(Some(reply));
}

#[derive(Clone, Copy)]
pub(crate) struct Instant(Duration);

impl Instant {
    pub fn now() -> Self {
        Self(ThreadClock.read())
    }

    pub fn elapsed(&self) -> Duration {
        ThreadClock.read().saturating_sub(self.0)
    }
}

/// A browser tells no CPU time, so this is the wall clock.
pub(crate) struct ThreadClock;

impl ThreadClock {
    pub fn of_this_thread() -> Self {
        Self
    }

    pub fn read(&self) -> Duration {
        Duration::from_secs_f64(now() / 1000.0)
    }
}
