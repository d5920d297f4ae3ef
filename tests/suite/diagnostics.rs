//! Holds what each mistake in `tests/diagnostics/` prints to the snapshot beside it.
//!
//! `NAME.rules` is checked, or run on `NAME.in` if there is one, and `NAME.stderr` is the snapshot.
//! A first line such as `# rulesim: validate --multi` gives another command, flags, or both.
//! `BLESS=1` writes the snapshots, and `ONLY=TEXT` keeps to the paths that contain the text.

use std::path::Path;
use std::{env, fs};

use similar::TextDiff;

use crate::support::{ENGINES, Ran, files_under, project, rulesim};

#[test]
fn every_mistake_prints_its_snapshot() {
    let only = env::var("ONLY").unwrap_or_default();
    let mut cases = files_under(&project("tests/diagnostics"), "rules");
    cases.retain(|rules| rules.to_string_lossy().contains(&only));
    assert!(!cases.is_empty(), "no path contains {only:?}");
    let faults: Vec<_> = cases
        .iter()
        .filter_map(|rules| Some(format!("{}: {}", rules.display(), hold(rules).err()?)))
        .collect();
    assert!(faults.is_empty(), "{}\nBLESS=1 accepts new snapshots", faults.join("\n"));
}

#[test]
fn every_snapshot_and_input_has_its_rules_file() {
    for extension in ["stderr", "in"] {
        for file in files_under(&project("tests/diagnostics"), extension) {
            assert!(file.with_extension("rules").exists(), "{} is left over", file.display());
        }
    }
}

fn hold(rules: &Path) -> Result<(), String> {
    let ran = run(rules)?;
    let has_error = ran.stderr.lines().any(|line| line.starts_with("error["));
    if ran.stderr.is_empty() || ran.code != Some(i32::from(has_error)) {
        return Err(format!("ended with {:?} and printed:\n{}", ran.code, ran.stderr));
    }
    if has_error && !ran.stdout.is_empty() {
        return Err(format!("printed a result in spite of an error:\n{}", ran.stdout));
    }
    let snapshot = rules.with_extension("stderr");
    if env::var_os("BLESS").is_some() {
        fs::write(&snapshot, &ran.stderr).unwrap();
    }
    compare(&fs::read_to_string(snapshot).unwrap_or_default(), &ran.stderr, ["snapshot", "now"])
}

/// Runs the case in its own folder, so that the snapshot holds no path.
fn run(rules: &Path) -> Result<Ran, String> {
    let source = String::from_utf8_lossy(&fs::read(rules).unwrap()).into_owned();
    let header = source.lines().next().and_then(|line| line.strip_prefix("# rulesim:"));
    let mut words: Vec<_> = header.unwrap_or_default().split_whitespace().collect();
    let input = Some(rules.with_extension("in")).filter(|input| input.exists());
    if words.first().is_none_or(|word| word.starts_with('-')) {
        words.insert(0, if input.is_some() || !words.is_empty() { "run" } else { "check" });
    }
    let run_with = |flags: &[&str]| {
        let mut command = rulesim();
        command.current_dir(rules.parent().unwrap()).arg(words[0]).args(rules.file_name());
        command.args(input.as_ref().and_then(|input| input.file_name()));
        Ran::of(command.args(&words[1..]).args(flags))
    };
    if ["check", "fmt"].contains(&words[0]) {
        return Ok(run_with(&[]));
    }
    let [first_engine, other_engines @ ..] = ENGINES;
    let first = run_with(&["--engine", first_engine]);
    for engine in other_engines {
        let other = run_with(&["--engine", engine]);
        compare(&first.stderr, &other.stderr, [first_engine, engine])?;
        compare(&first.stdout, &other.stdout, [first_engine, engine])?;
        if first.code != other.code {
            return Err("the engines' exit codes differ".into());
        }
    }
    Ok(first)
}

fn compare(old: &str, new: &str, [old_name, new_name]: [&str; 2]) -> Result<(), String> {
    if old == new {
        return Ok(());
    }
    Err(format!("\n{}", TextDiff::from_lines(old, new).unified_diff().header(old_name, new_name)))
}
