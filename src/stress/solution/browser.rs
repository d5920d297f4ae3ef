//! A solution that the playground's page runs. `playground/src/solution/contract.ts` describes the
//! request and the reply.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::complaints;
use crate::diagnostic::Diagnostic;
use crate::report::Document;
use crate::stress::execution::{Finished, ResourceLimits, StderrPolicy, Termination};
use crate::stress::exit::Exit;
use crate::system::{browser, watchdog};
use crate::trace::history::Detail;

pub(crate) struct Solution {
    name: String,
    text: String,
    notes: Mutex<BTreeSet<String>>,
}

/// The page serves the input under any name that is opened, so a run needs no folder.
pub(crate) struct RunFolder;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reply {
    ending: Ending,
    code: i32,
    output: String,
    errors: String,
    seconds: f64,
    read_stdin: bool,
    read_input: bool,
    variables: String,
    notes: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Ending {
    Exited,
    TimedOut,
    OutOfMemory,
    TooMuchOutput,
    Interrupted,
}

impl Solution {
    pub fn new(name: String, text: String) -> Self {
        Self { name, text, notes: Mutex::default() }
    }

    pub(in crate::stress) async fn run(
        &self,
        _: &RunFolder,
        input: &str,
        limits: ResourceLimits,
        watch: Option<Detail>,
    ) -> Result<Finished, Diagnostic> {
        let request = json!({
            "input": input,
            "seconds": limits.time.as_secs_f64(),
            "outputLimit": limits.output,
            "errors": match limits.errors {
                StderrPolicy::Discard => "discard",
                StderrPolicy::KeepStart => "start",
                StderrPolicy::KeepEnd => "end",
            },
            "watch": watch.map(|detail| match detail {
                Detail::Brief => "brief",
                Detail::Full => "full",
            }),
        });
        let reply: Reply = browser::ask(&json!({ "run": request })).await;
        self.notes.lock().expect("no holder panics").extend(reply.notes);
        let termination = match reply.ending {
            Ending::Exited => Termination::Exited(Exit::Code(reply.code)),
            Ending::TimedOut => Termination::TimedOut,
            Ending::OutOfMemory => Termination::OutOfMemory,
            Ending::TooMuchOutput => Termination::TooMuchOutput,
            Ending::Interrupted => {
                watchdog::interrupt();
                Termination::Interrupted
            }
        };
        watchdog::look();
        Ok(Finished {
            memory: 0,
            termination,
            output: reply.output.into(),
            errors: reply.errors.into(),
            time: Duration::from_secs_f64(reply.seconds),
            read_stdin: reply.read_stdin,
            read_input: reply.read_input,
            variables: reply.variables.into(),
        })
    }

    pub fn serve_missing_file(&self, _said: &str) -> bool {
        false
    }

    /// The page finds out for itself whether the solution wants one.
    pub fn pass_input_as_argument(&self, _on: bool) {}

    pub fn missing(&self, said: &str) -> Option<Diagnostic> {
        complaints::set_up_problem(said)
    }

    pub fn source(&self) -> Option<Document<'_>> {
        Some(Document { name: &self.name, text: &self.text })
    }

    pub fn notes(&self) -> Vec<String> {
        self.notes.lock().expect("no holder panics").iter().cloned().collect()
    }
}
