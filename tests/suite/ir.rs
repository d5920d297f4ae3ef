//! Holds what `run --dump-ir` prints for each file in `tests/ir/` to the snapshots beside it.
//!
//! `NAME.STAGE` is the listing of `NAME.rules` at that stage, and `BLESS=1` writes it.

use std::{env, fs};

use similar::TextDiff;

use crate::support::{Ran, assert_has, files_under, project, rulesim};

const STAGES: [&str; 3] = ["lowered", "optimized", "bytecode"];

fn dump(args: &[&str]) -> Ran {
    Ran::of(rulesim().arg("run").args(args))
}

#[test]
fn every_stage_prints_its_snapshot() {
    let files = files_under(&project("tests/ir"), "rules");
    assert!(!files.is_empty());
    for rules in files {
        for stage in STAGES {
            let actual = dump(&[&format!("--dump-ir={stage}"), rules.to_str().unwrap()]).success();
            let snapshot = rules.with_extension(stage);
            if env::var_os("BLESS").is_some() {
                fs::write(&snapshot, &actual).unwrap();
            }
            let expected = fs::read_to_string(&snapshot).unwrap_or_default().replace("\r\n", "\n");
            assert!(
                actual == expected,
                "{} has changed:\n{}BLESS=1 accepts new snapshots",
                snapshot.display(),
                TextDiff::from_lines(&expected, &actual).unified_diff(),
            );
        }
    }
}

#[test]
fn the_plain_flag_prints_optimized_ir_and_reads_no_input() {
    let optimized = dump(&["--dump-ir=optimized", "forest"]).success();
    assert_has(&optimized, "fn f0() {");
    assert_eq!(dump(&["--dump-ir", "forest"]).success(), optimized);
    assert_eq!(dump(&["forest", "no-such-input", "--dump-ir"]).success(), optimized);
}

#[test]
fn the_flag_is_hidden_and_names_its_stages() {
    assert!(!dump(&["--help"]).success().contains("dump-ir"));
    assert_has(&dump(&["--dump-ir=machine", "forest"]).stderr, &STAGES.join(", "));
}
