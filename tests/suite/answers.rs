//! The programs in `tests/answers/` each mix features that are easy to get wrong together. Each
//! prints its `.out` on every engine, and under `trace`.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use crate::support::{ENGINES, Ran, files_under, project, rulesim};

/// Each program, with its input and its output.
fn programs() -> impl Iterator<Item = (PathBuf, String, String)> {
    let programs = files_under(&project("tests/answers"), "rules");
    assert!(!programs.is_empty());
    programs.into_iter().map(|rules| {
        let [input, output] = ["in", "out"].map(|it| fs::read_to_string(rules.with_extension(it)));
        (rules, input.unwrap_or_default(), output.unwrap())
    })
}

#[test]
fn every_engine_prints_the_answer() {
    for (rules, input, output) in programs() {
        for engine in ENGINES.into_iter().chain(["auto"]) {
            let mut command = rulesim();
            command.args(["run", "--engine", engine]).arg(&rules).write_stdin(input.clone());
            assert_eq!(Ran::of(&mut command).success(), output, "{rules:?} on {engine}");
        }
    }
}

#[test]
fn a_trace_prints_the_answer() {
    for (rules, input, output) in programs() {
        let mut command = rulesim();
        command.args(["trace", "--format", "json"]).arg(&rules).write_stdin(input);
        let mut printed = String::new();
        for line in Ran::of(&mut command).success().lines() {
            let event: Value = serde_json::from_str(line).unwrap();
            printed += event["changes"]["printed"].as_str().unwrap_or_default();
        }
        assert_eq!(printed, output, "{rules:?}");
    }
}
