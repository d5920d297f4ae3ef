//! `rulesim gen`: prints valid inputs, or writes them to a folder.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use super::load::Rules;
use super::options::{RunOptions, new_seed};
use super::{Failure, Outcome, console};
use crate::input::{Domain, Limits, Setting, Size, Undrawn};
use crate::puzzle::{Inputs, Settings};
use crate::report;
use crate::system::files::{self, NewFiles};
use crate::system::watchdog;

pub(super) const EXAMPLES: &str = "\
Examples:
  rulesim gen maze.rules
  rulesim gen maze.rules --seed 7 --size max
  rulesim gen maze.rules --set N=5 --set K=1..3
  rulesim gen maze.rules --count 100 --out cases";

#[derive(clap::Args)]
pub(super) struct Args {
    /// A rules file, or the name of a bundled puzzle
    puzzle: PathBuf,
    /// The same seed gives the same input [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How large an input to make
    #[arg(long, default_value = "small")]
    size: Size,
    /// Hold a number of the input to a value or a range, such as N=5 or N=2..4; may be repeated
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = setting)]
    settings: Vec<Setting>,
    /// Also make inputs that the rules mark, with `usually`, as ones that the judge does not use
    #[arg(long)]
    unusual: bool,
    /// Make this many inputs, with one seed after another
    #[arg(long, value_name = "N", requires = "out", value_parser = clap::value_parser!(u32).range(1..))]
    count: Option<u32>,
    /// Write each input to SEED.in in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    options: RunOptions,
}

pub(super) fn run(args: Args) -> Outcome {
    let rules = Rules::open(&args.puzzle)?;
    let puzzle = rules.compile()?;
    let limits = Settings { unusual: args.unusual, ..args.options.settings(&puzzle)? };
    let mut inputs = puzzle.inputs(limits);
    let cases = inputs.cases.iter().map(|cases| cases.name.as_str());
    refuse_unknown(&args.settings, &cases.chain(puzzle.parameters()).collect::<Vec<_>>())?;

    let first = args.seed.unwrap_or_else(new_seed);
    let seeds = (0..args.count.unwrap_or(1)).map(|index| first.wrapping_add(index.into()));
    let mut draw = |seed| {
        let attempt = |inputs: &mut Inputs| {
            watchdog::limit(limits.timeout, inputs.stop(), || {
                inputs.draw(seed, args.size, &args.settings)
            })
        };
        let mut drawn = attempt(&mut inputs);
        // To set numbers that no usual input has is to ask for an unusual one.
        let may_ask = !args.settings.is_empty() && puzzle.has_conventions();
        if may_ask && inputs.domain == Domain::Usual && matches!(drawn, Err(Undrawn::Refused(_))) {
            inputs.domain = Domain::Valid;
            drawn = attempt(&mut inputs).inspect(|_| {
                console::note(
                    "No usual input was found with these settings, so `--unusual` is implied.",
                );
            });
        }
        drawn.map_err(|undrawn| {
            rules.report(&[report::undrawn(undrawn, seed)], None);
            Failure::Reported
        })
    };
    let Some(folder) = &args.out else {
        if args.seed.is_none() && io::stderr().is_terminal() {
            console::note(&format!("Seed {first}:"));
        }
        return console::print(draw(first)?.text());
    };
    let mut paths = seeds.clone().map(|seed| file(folder, seed));
    if let Some(path) = paths.clone().find(|path| files::is_taken(path)) {
        return Err(files::already_exists(&path).into());
    }
    let mut new_files = NewFiles::default();
    for seed in seeds {
        new_files.create(&file(folder, seed), draw(seed)?.text().as_bytes())?;
    }
    new_files.keep();
    paths.try_for_each(|path| console::print(format!("{}\n", path.display())))
}

fn file(folder: &Path, seed: u64) -> PathBuf {
    folder.join(format!("{seed}.in"))
}

fn refuse_unknown(settings: &[Setting], known: &[&str]) -> Outcome {
    let Some(unknown) = settings.iter().find(|it| !known.contains(&it.name.as_str())) else {
        return Ok(());
    };
    let choice = match known {
        [] => "it has none".into(),
        _ => format!("it has {}", known.join(", ")),
    };
    let name = &unknown.name;
    Err(Failure::Usage(format!("the input has no number `{name}` to set; {choice}")))
}

fn setting(text: &str) -> Result<Setting, &'static str> {
    const EXPECTED: &str = "expected a name and a whole number or a range, such as N=5 or N=2..4";
    let (name, values) = text.split_once('=').ok_or(EXPECTED)?;
    let (low, high) = values.split_once("..").unwrap_or((values, values));
    let number = |text: &str| text.trim().parse().map_err(|_| EXPECTED);
    let limits = Limits::new(number(low)?, number(high)?);
    if limits.is_empty() {
        return Err("the range is empty: put its lower end first");
    }
    Ok(Setting { name: name.trim().into(), limits })
}
