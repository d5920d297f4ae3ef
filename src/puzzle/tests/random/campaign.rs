//! Runs a stretch of seeds on every core, and saves each disagreement once it is reduced.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{fmt, fs, mem, thread};

use super::compare::{Disagreement, Outcome, Stopwatch, Verdict, WAYS, judge};
use super::program::{self, Case};
use super::reduce::reduce;
use crate::puzzle;

/// A run that takes this long is told to stop, and one that takes six times as long ends the test.
const PATIENCE: Duration = Duration::from_secs(10);
const TIME_TO_REDUCE: Duration = Duration::from_secs(30);
/// The last of the ways runs Cranelift a second time, so only one seed in so many takes it.
const SEEDS_PER_LAST_WAY: u64 = 4;

#[derive(Default)]
pub(super) struct Summary {
    pub programs: usize,
    pub ended: usize,
    pub skipped: usize,
    /// How many programs ended in each error.
    pub errors: BTreeMap<String, usize>,
    /// Why each program that does not check was refused.
    pub refusals: Vec<String>,
    /// How long it took to find each disagreement, and where it is saved.
    pub disagreements: Vec<(Duration, PathBuf)>,
    elapsed: Duration,
}

struct Campaign {
    seeds: Mutex<Range<u64>>,
    max_disagreements: usize,
    start: Instant,
    summary: Mutex<Summary>,
}

pub(super) fn run(seeds: Range<u64>, max_disagreements: usize) -> Summary {
    fs::create_dir_all(folder()).unwrap();
    let (seeds, start, summary) = (Mutex::new(seeds), Instant::now(), Mutex::default());
    let campaign = Arc::new(Campaign { seeds, max_disagreements, start, summary });
    // The workers are not scoped, since one that hangs could never be joined.
    let spawn = |core: usize| {
        let (campaign, stopwatch) = (Arc::clone(&campaign), Arc::<Stopwatch>::default());
        let running = folder().join(format!("running-{}-{core}.rules", std::process::id()));
        let shared = (Arc::clone(&stopwatch), running.clone());
        let worker = puzzle::worker().spawn(move || campaign.work(&shared.0, &shared.1));
        (worker.unwrap(), stopwatch, running)
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let workers: Vec<_> = (0..cores).map(spawn).collect();
    while !workers.iter().all(|(worker, ..)| worker.is_finished()) {
        thread::park_timeout(Duration::from_millis(50));
        for (_, stopwatch, running) in &workers {
            assert!(stopwatch.stop_after(PATIENCE) < 6 * PATIENCE, "{} hangs", running.display());
        }
    }
    workers.into_iter().for_each(|(worker, ..)| worker.join().unwrap());
    let summary = mem::take(&mut *campaign.summary.lock().unwrap());
    Summary { elapsed: start.elapsed(), ..summary }
}

impl Campaign {
    fn work(&self, stopwatch: &Stopwatch, running: &Path) {
        while let Some(seed) = self.next_seed() {
            let case = program::draw(seed);
            // A crash of the whole process leaves no other trace.
            save(running, seed, &case, "");
            let ways = &WAYS[..WAYS.len() - usize::from(seed % SEEDS_PER_LAST_WAY != 0)];
            let verdict = judge(&case, ways, stopwatch);
            let mut summary = self.summary.lock().unwrap();
            summary.programs += 1;
            match verdict {
                Verdict::Refused(reason) => {
                    save(&folder().join(format!("refused-{seed}.rules")), seed, &case, &reason);
                    summary.refusals.push(format!("seed {seed}: {reason}"));
                }
                Verdict::Skipped => summary.skipped += 1,
                Verdict::Agreed(Outcome::Error(code)) => {
                    *summary.errors.entry(code).or_default() += 1
                }
                Verdict::Agreed(_) => summary.ended += 1,
                Verdict::Disagreed(found) => {
                    let (elapsed, path) =
                        (self.start.elapsed(), folder().join(format!("{seed}.rules")));
                    println!(
                        "after {elapsed:.1?}, {} disagrees on {:?}",
                        path.display(),
                        found.way
                    );
                    summary.disagreements.push((elapsed, path.clone()));
                    drop(summary);
                    save_reduced(&path, seed, case, found, stopwatch);
                }
            }
        }
        _ = fs::remove_file(running);
    }

    fn next_seed(&self) -> Option<u64> {
        let has_room = self.summary.lock().unwrap().disagreements.len() < self.max_disagreements;
        self.seeds.lock().unwrap().next().filter(|_| has_room)
    }
}

/// Saves each smaller program that disagrees in the same way, so that a crash loses nothing.
fn save_reduced(path: &Path, seed: u64, case: Case, first: Disagreement, stopwatch: &Stopwatch) {
    let character = |it: &Disagreement| [&it.expected, &it.actual].map(mem::discriminant);
    let start = Instant::now();
    save(path, seed, &case, &first.to_string());
    reduce(&case.source, |source| {
        let case = Case { source: source.into(), input: case.input.clone() };
        let verdict =
            (start.elapsed() < TIME_TO_REDUCE).then(|| judge(&case, &[first.way], stopwatch));
        let Some(Verdict::Disagreed(found)) = verdict else { return false };
        let is_alike = character(&found) == character(&first);
        if is_alike {
            save(path, seed, &case, &found.to_string());
        }
        is_alike
    });
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("target/random")
}

fn save(path: &Path, seed: u64, case: &Case, remarks: &str) {
    let remarks = format!("seed {seed}, input {:?}\n{remarks}", case.input.trim_end());
    let comments: String = remarks.lines().map(|line| format!("# {line}\n")).collect();
    fs::write(path, format!("{}\n{comments}", case.source)).unwrap();
}

impl fmt::Display for Disagreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sides =
            [("the reference".into(), &self.expected), (format!("{:?}", self.way), &self.actual)];
        sides.iter().try_for_each(|(side, outcome): &(String, _)| match outcome {
            Outcome::Output(output) => write!(f, "--- {side} prints\n{output}"),
            Outcome::Error(code) => writeln!(f, "--- {side} ends in {code}"),
            Outcome::Panic(message) => writeln!(f, "--- {side} panics: {message}"),
        })
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { programs, ended, skipped, errors, refusals, disagreements, elapsed } = self;
        writeln!(f, "{programs} programs in {elapsed:.1?}")?;
        writeln!(f, "{ended} ran to their end")?;
        writeln!(f, "{} ended in an error: {errors:?}", errors.values().sum::<usize>())?;
        writeln!(f, "{skipped} were skipped")?;
        writeln!(f, "{} did not check", refusals.len())?;
        refusals.iter().take(10).try_for_each(|reason| writeln!(f, "  {reason}"))?;
        writeln!(f, "{} disagreed", disagreements.len())?;
        let mut found = disagreements.iter();
        found.try_for_each(|(time, path)| writeln!(f, "  after {time:.1?}: {}", path.display()))
    }
}
