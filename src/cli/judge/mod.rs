//! `rulesim judge`: marks solutions on a puzzle's test set.

mod records;
mod text;

use std::path::{Path, PathBuf};

use super::golden::Folder;
use super::load::Rules;
use super::setting::{Setting, SettingOptions, one_line, solutions_at};
use super::{Failure, Outcome, console, save, shell};
use crate::judge::{Scorecard, TestSet, short_name};
use crate::report::counted;
use crate::stress::Verdict;
use crate::system::watchdog;

pub(super) const EXAMPLES: &str = "\
Each solution runs with your own permissions: this is no sandbox.

Examples:
  rulesim judge maze.rules mine.py
  rulesim judge maze.rules class/ --format csv > marks.csv
  rulesim judge maze.rules class/ --timeout 2 --max-memory 256M --runs 0";

#[derive(clap::Args)]
pub(super) struct Args {
    /// A rules file, or the name of a bundled puzzle
    puzzle: PathBuf,
    /// Solutions, or folders of them
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<PathBuf>,
    /// How to write the marks
    #[arg(long, default_value = "text")]
    format: Format,
    /// Stress a solution that passes every test on this many more inputs
    #[arg(long, value_name = "N", default_value_t = 500)]
    runs: usize,
    /// Save the counterexamples of those solutions in this folder
    #[arg(long, value_name = "DIR", default_value = "counterexamples")]
    out: PathBuf,
    #[command(flatten)]
    options: SettingOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A table, and then why each solution failed
    Text,
    /// A row for each solution
    Csv,
    /// An object on a line for each solution, with every test
    Json,
}

/// The results of a class.
struct Marks<'a> {
    tests: &'a TestSet,
    /// Each with the file of its counterexample, if one was saved.
    cards: Vec<(Scorecard, Option<PathBuf>)>,
}

pub(super) fn run(args: Args) -> Outcome {
    let rules = Rules::open(&args.puzzle)?;
    let puzzle = rules.compile()?;
    let solutions = solutions_at(&args.sources)?;
    let setting = Setting::new(&rules, &puzzle, &args.options)?;
    let tests = &setting.test_set()?;

    // The marks are printed even if a counterexample cannot be saved.
    let mut unsaved = None;
    let with_file = |card: Scorecard| {
        let saved = card.slip().and_then(|slip| {
            let name = short_name(&card.path, solutions.iter().map(PathBuf::as_path));
            let files = [("in", slip.run.input.as_str()), ("out", &slip.run.expected)];
            save::save(&args.out, &name, &files).map_err(|error| unsaved = Some(error)).ok()
        });
        (card, saved.map(|mut paths| paths.swap_remove(0)))
    };
    let cards = setting.mark(&solutions, tests, args.runs).into_iter().map(with_file).collect();
    let marks = Marks { tests, cards };
    console::print(match args.format {
        Format::Text => marks.text(console::output_colors()),
        Format::Csv => marks.csv(),
        Format::Json => marks.json(),
    })?;
    if marks.cards.iter().any(|(_, saved)| saved.is_some()) {
        console::note(&format!("\n{}", one_line(&offer(&setting, &args.out))));
    }

    let is_right = |card: &Scorecard| card.verdict() == Verdict::Accepted && card.slip().is_none();
    if watchdog::interrupted() {
        let all = counted(solutions.len(), "solution");
        console::note(&format!("Interrupted, after {} of {all}.", marks.cards.len()));
        Err(Failure::Interrupted)
    } else if let Some(error) = unsaved {
        Err(error.into())
    } else if marks.cards.iter().all(|(card, _)| is_right(card)) {
        Ok(())
    } else {
        Err(Failure::Reported)
    }
}

/// Says how the counterexamples that are in this folder become tests.
fn offer(setting: &Setting, saved: &Path) -> String {
    let rules = setting.rules;
    let Some(path) = &rules.path else {
        let copy = shell::command(&["new", "mine", "--from", rules.stem()].map(String::from));
        return format!(
            "To test with these counterexamples, run `{copy}` and move them to `mine`."
        );
    };
    if setting.declares_groups() {
        let beside = path.parent().unwrap_or(Path::new(""));
        let from_rules = saved.strip_prefix(beside).map(Path::to_owned);
        let folder = from_rules.or_else(|_| std::path::absolute(saved)).unwrap_or_default();
        let folder = folder.to_string_lossy().replace('\\', "/");
        return format!("To test with these counterexamples, add `files \"{folder}\"` to a group.");
    }
    let golden = Folder::of(rules).into_iter().find_map(|folder| match folder {
        Folder::Disk(folder) => Some(folder),
        Folder::Bundled(_) => None,
    });
    let golden = golden.unwrap_or_else(|| path.with_extension(""));
    if golden == saved {
        return "These counterexamples are golden files now, and so will be tests.".into();
    }
    format!("To test with these counterexamples, move them to `{}`.", golden.display())
}
