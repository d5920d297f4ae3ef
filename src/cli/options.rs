//! The flags that every command which runs a puzzle takes.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::thread;
use std::time::Duration;

use clap::ValueEnum;

use crate::diagnostic::Diagnostic;
use crate::engine::Tier;
use crate::limits::{DEFAULT_MEMORY, DEFAULT_TIMEOUT, MAX_MEMORY};
use crate::program::Repetition;
use crate::puzzle::{NO_SUCH_PART, Puzzle, Settings};

#[derive(clap::Args)]
pub(super) struct RunOptions {
    /// The input starts with a count of cases, and each answer with `#t `
    #[arg(long)]
    pub multi: bool,
    /// Keep to this part of the puzzle, or to this line of the answer if it declares no parts
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub part: Option<u32>,
    /// Stop a run after this many seconds of CPU time [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// Stop a run that needs more memory, such as 512M; at most 4G [default: 2G]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub max_memory: Option<usize>,
    #[arg(long, hide = true)]
    engine: Option<EngineName>,
}

#[derive(clap::Args)]
pub(super) struct Jobs {
    /// How many runs go on at once [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
}

impl Jobs {
    pub fn count(&self) -> usize {
        let cores = || thread::available_parallelism().map_or(1, NonZeroUsize::get);
        self.jobs.map_or_else(cores, usize::from)
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum EngineName {
    Auto,
    Vm,
    Templates,
    Jit,
}

impl RunOptions {
    pub fn settings(&self, puzzle: &Puzzle) -> Result<Settings, Diagnostic> {
        if let (Some(part), Repetition::Parts(parts)) = (self.part, &puzzle.program().repetition)
            && part > *parts
        {
            let message = format!("there is no part {part}: the puzzle has {parts}");
            return Err(Diagnostic::error(NO_SUCH_PART, message));
        }
        Ok(Settings {
            multi: self.multi,
            part: self.part,
            unusual: false,
            timeout: self.timeout.unwrap_or(DEFAULT_TIMEOUT),
            memory_limit: self.max_memory.unwrap_or(DEFAULT_MEMORY),
            tier: match self.engine {
                None | Some(EngineName::Auto) => Tier::Auto,
                Some(EngineName::Vm) => Tier::Vm,
                Some(EngineName::Templates) => Tier::Templates,
                Some(EngineName::Jit) => Tier::Jit,
            },
        })
    }
}

/// A seed for when the user gives none, short enough to type.
pub(super) fn new_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.strip_suffix('s').unwrap_or(text).trim().parse();
    let time = seconds.ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a number above 0, such as 10 or 0.5")
}

pub(super) fn size(text: &str) -> Result<usize, String> {
    const EXPECTED: &str = "expected a number and a unit (B, K, M or G), such as 512M or 1.5G";
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let number: f64 = number.trim().parse().map_err(|_| EXPECTED)?;
    let unit: usize = match unit.to_lowercase().as_str() {
        // A bare 512 is far more likely to mean megabytes, as on a judge, than bytes.
        "" if number < f64::from(1 << 16) => return Err(EXPECTED.into()),
        "" | "b" => 1,
        "k" | "kb" | "kib" => 1 << 10,
        "m" | "mb" | "mib" => 1 << 20,
        "g" | "gb" | "gib" => 1 << 30,
        _ => return Err(EXPECTED.into()),
    };
    match number * unit as f64 {
        bytes if bytes > MAX_MEMORY as f64 => {
            Err(format!("a run can use at most {} GiB", MAX_MEMORY >> 30))
        }
        bytes if bytes >= 1.0 => Ok(bytes as usize),
        _ => Err("expected a size above 0".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_take_units() {
        assert_eq!(size("512M"), Ok(512 << 20));
        assert_eq!(size("1.5 GiB"), Ok(3 << 29));
        assert_eq!(size("100000"), Ok(100_000));
        for refused in ["", "M", "512", "0M", "-1G", "5G", "1T", "nan", "1e9"] {
            assert!(size(refused).is_err(), "{refused}");
        }
    }

    #[test]
    fn times_are_positive_and_finite() {
        assert_eq!(seconds("0.25"), Ok(Duration::from_millis(250)));
        assert_eq!(seconds("2s"), Ok(Duration::from_secs(2)));
        for refused in ["", "0", "-1", "inf", "nan", "1e99"] {
            assert!(seconds(refused).is_err(), "{refused}");
        }
    }
}
