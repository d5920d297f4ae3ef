//! Runs one target of the typed mutator as a test: a few cases, or as many as there is time for.
#![allow(
    clippy::disallowed_types,
    clippy::disallowed_macros,
    reason = "a long run keeps time, saves its findings and reports"
)]

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use super::corpus::Case;
use super::mutate::Mutator;
use crate::puzzle;

/// A mutant may well loop for ever. After this long it is told to stop, and proves nothing.
const PATIENCE: Duration = Duration::from_millis(300);
/// A case that takes this long, though told to stop, is a hang.
const HANG: Duration = Duration::from_secs(30);
/// How many mutants are kept beside the corpus, to be mutated again.
const OFFSPRING: usize = 2_000;

#[derive(Clone, Copy)]
pub(super) struct Target {
    pub name: &'static str,
    /// How many cases a plain `cargo test` tries.
    pub quick_cases: u64,
    pub corpus: fn() -> Vec<Case>,
    pub mutate: fn(&mut Mutator, &mut Case),
    /// Panics at a fault. Otherwise it says whether the case was accepted, and so went all the way.
    pub test: fn(&Case, &Arc<AtomicBool>) -> bool,
}

/// What the fuzzing thread shares with the one that watches it.
#[derive(Default)]
struct Progress {
    stop: Arc<AtomicBool>,
    running: Mutex<Option<(Instant, Case)>>,
}

pub(super) fn fuzz(target: Target) {
    let progress = Arc::new(Progress::default());
    let shared = Arc::clone(&progress);
    let worker = puzzle::worker().spawn(move || campaign(target, &shared)).unwrap();
    while !worker.is_finished() {
        thread::sleep(PATIENCE / 10);
        if let Some((start, case)) = &*progress.running.lock().unwrap() {
            progress.stop.store(start.elapsed() > PATIENCE, Ordering::Relaxed);
            assert!(start.elapsed() < HANG, "{} hangs", save(case, target.name, "hang").display());
        }
    }
    let faults = worker.join().unwrap();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Gives a report of the first fault of each kind.
fn campaign(target: Target, progress: &Progress) -> Vec<String> {
    let setting = |name: &str| env::var(name).ok().map(|value| value.parse::<u64>().expect(name));
    let (seed, seconds) = (setting("FUZZ_SEED").unwrap_or(0), setting("FUZZ_SECONDS"));
    let mut pool = (target.corpus)();
    let (originals, start) = (pool.len(), Instant::now());
    let mut mutator = Mutator::new(seed, &pool);
    let (mut tried, mut accepted, mut faults) = (0, 0, BTreeMap::new());
    while seconds.map_or(tried < target.quick_cases, |limit| start.elapsed().as_secs() < limit) {
        let parents = if mutator.one_in(3) { originals } else { pool.len() };
        let mut case = mutator.pick(&pool[..parents]).clone();
        (target.mutate)(&mut mutator, &mut case);
        if seconds.is_some() {
            // A crash of the whole process leaves no other trace.
            save(&case, target.name, "latest");
        }
        *progress.running.lock().unwrap() = Some((Instant::now(), case.clone()));
        progress.stop.store(false, Ordering::Relaxed);
        tried += 1;
        match panic::catch_unwind(AssertUnwindSafe(|| (target.test)(&case, &progress.stop))) {
            Ok(false) => {}
            Ok(true) => {
                accepted += 1;
                // Whether a run is stopped depends on the clock, which a quick test must not.
                if seconds.is_some() && case.is_small() {
                    pool.push(case);
                }
                if pool.len() > originals + OFFSPRING {
                    pool.swap_remove(originals + mutator.below(OFFSPRING));
                }
            }
            Err(payload) => {
                let message = (payload.downcast_ref::<String>().map(String::as_str))
                    .or_else(|| payload.downcast_ref::<&str>().copied())
                    .unwrap_or_default();
                let kind: String = message.chars().filter(|it| !it.is_numeric()).take(60).collect();
                faults.entry(kind).or_insert_with(|| {
                    let path = save(&case, target.name, &format!("{seed}-{tried}"));
                    format!("{}: {message}", path.display())
                });
            }
        }
    }
    let (name, seconds, kinds) = (target.name, start.elapsed().as_secs(), faults.len());
    println!("{name}: {tried} cases in {seconds} s, {accepted} accepted, {kinds} kinds of fault");
    faults.into_values().collect()
}

/// Writes a case under `target/fuzz/`, and gives the path of its rules file.
fn save(case: &Case, target: &str, name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/fuzz");
    let path = folder.join(format!("{target}-{name}.rules"));
    fs::create_dir_all(folder).unwrap();
    fs::write(&path, &case.rules).unwrap();
    fs::write(path.with_extension("in"), &case.input).unwrap();
    path
}
