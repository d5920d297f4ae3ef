//! The core as the playground's workers see it: a WebAssembly module that answers requests in JSON.
//! `playground/src/core/contract.ts` describes them.
//!
//! It is built with `--cfg playground`, which is no Cargo feature, since nothing here is public.
//! A request ends with a message `done`. Before that it may tell its `progress`, and await a reply to
//! a `load` of a puzzle's files or a `run` of the solution.

mod job;
mod library;
mod stress;

use std::cell::Cell;
use std::panic;
use std::pin::Pin;
use std::task::{Context, Waker};

use gen_lsp_types::Position;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::input::Size;
use crate::lsp::Document;
use crate::platform;
use crate::system::{browser, watchdog};
use job::Job;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Message {
    Request(Request),
    Reply(Value),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Request {
    Search { query: String },
    Open { id: String },
    Answer { job: Job, input: String },
    Replay { job: Job, input: String },
    Draw { job: Job, seed: u64, size: Size },
    Stress { job: Job, seed: u64, solution: stress::Source },
    Diagnostics { rules: String },
    Hover { rules: String, position: Position },
    Completions { rules: String, position: Position },
    Formatting { rules: String },
}

type Task = Pin<Box<dyn Future<Output = ()>>>;

thread_local! {
    static MAILBOX: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
    /// The request that awaits a reply.
    static WAITING: Cell<Option<Task>> = const { Cell::new(None) };
}

/// The worker calls this once, before all else.
#[allow(unsafe_code, reason = "an export needs a plain name")]
#[unsafe(no_mangle)]
extern "C" fn start() {
    panic::set_hook(Box::new(|panic| browser::send(&json!({ "panic": panic.to_string() }))));
    platform::set_timer(watchdog::look);
}

/// Where the worker is to write a message of this length.
#[allow(unsafe_code, reason = "an export needs a plain name")]
#[unsafe(no_mangle)]
extern "C" fn mailbox(length: usize) -> *mut u8 {
    let mut bytes = vec![0; length];
    let start = bytes.as_mut_ptr();
    MAILBOX.set(bytes);
    start
}

/// Acts on the message in the mailbox, until the request is done or needs a reply.
#[allow(unsafe_code, reason = "an export needs a plain name")]
#[unsafe(no_mangle)]
extern "C" fn receive() {
    let message = serde_json::from_slice(&MAILBOX.take()).expect("the page keeps to the contract");
    let mut task: Task = match message {
        Message::Request(request) => {
            Box::pin(async { browser::send(&json!({ "done": respond(request).await })) })
        }
        Message::Reply(reply) => {
            browser::deliver(reply);
            WAITING.take().expect("a reply was asked for")
        }
    };
    if task.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending() {
        WAITING.set(Some(task));
    }
}

async fn respond(request: Request) -> Value {
    let document = |rules| Document::new("playground:".into(), rules);
    match request {
        Request::Search { query } => json!(library::search(&query)),
        Request::Open { id } => json!(library::open(&id).await),
        Request::Answer { job, input } => json!(job.answer(input)),
        Request::Replay { job, input } => json!(job.replay(input)),
        Request::Draw { job, seed, size } => json!(job.draw(seed, size)),
        Request::Stress { job, seed, solution } => json!(stress::run(job, seed, solution).await),
        Request::Diagnostics { rules } => json!(document(rules).diagnostics()),
        Request::Hover { rules, position } => json!(document(rules).hover(position)),
        Request::Completions { rules, position } => json!(document(rules).completions(position)),
        Request::Formatting { rules } => json!(document(rules).formatting()),
    }
}
