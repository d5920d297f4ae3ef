//! `rulesim pack`: writes a problem package.

use std::env;
use std::path::{Path, PathBuf};

use super::load::Rules;
use super::setting::{Setting, SettingOptions, one_line, solutions_at};
use super::{Failure, Outcome, console};
use crate::diagnostic::Diagnostic;
use crate::judge::{Group, SAMPLES};
use crate::package::{Content, Package};
use crate::report::counted;
use crate::system::files::{self, NewFiles};
use crate::system::watchdog;

pub(super) const EXAMPLES: &str = "\
Examples:
  rulesim pack maze.rules --out maze2027
  rulesim pack maze.rules right.cpp wrong/ --out maze2027";

#[derive(clap::Args)]
pub(super) struct Args {
    /// A rules file, or the name of a bundled puzzle
    puzzle: PathBuf,
    /// Solutions, or folders of them, to be judged and filed by their verdicts
    #[arg(value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// The package's folder, which must be new or empty
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    options: SettingOptions,
}

pub(super) fn run(args: Args) -> Outcome {
    let out = &args.out;
    if files::is_taken(out) && !files::list(out).is_ok_and(|paths| paths.is_empty()) {
        let help = "nothing is overwritten: choose a new folder, or remove that one";
        return Err(files::already_exists(out).help(help).into());
    }
    let rules = Rules::open(&args.puzzle)?;
    let puzzle = rules.compile()?;
    let solutions = solutions_at(&args.sources)?;
    let setting = Setting::new(&rules, &puzzle, &args.options)?;
    let mut tests = setting.test_set()?;
    if tests.groups.iter().all(|group| group.name == SAMPLES) {
        let help = "add a group with another name than `sample`";
        return Err(Diagnostic::error("no-tests", "a package needs secret tests")
            .help(help)
            .into());
    }
    if tests.groups.iter().all(|group| group.name != SAMPLES) {
        tests
            .groups
            .insert(0, Group { name: SAMPLES.into(), points: 0, tests: setting.drawn_sample()? });
    }
    let cards = setting.mark(&solutions, &tests, 0);

    let (subject, settings) = (setting.subject, setting.settings);
    let mut package = Package::new(subject, settings, &tests, cfg!(target_os = "linux"));
    package.file_solutions(&cards);
    write(&package, out)?;
    let (tests, solutions) = (counted(tests.count(), "test"), counted(package.filed, "solution"));
    console::note(&one_line(&format!("Wrote {}, with {tests} and {solutions}.", out.display())));
    let name = std::path::absolute(out).unwrap_or_default();
    let name = name.file_name().unwrap_or_default().to_string_lossy();
    let is_short_name = name.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit());
    let rename = "the format wants a folder whose name has only small ASCII letters and digits.";
    for note in package.notes.iter().map(String::as_str).chain((!is_short_name).then_some(rename)) {
        console::note(&format!("{} {}", console::error_colors().yellow("Note:"), one_line(note)));
    }
    Ok(())
}

/// Writes all the files or none.
fn write(package: &Package, folder: &Path) -> Outcome {
    let mut new_files = NewFiles::default();
    for (name, content) in &package.files {
        if watchdog::interrupted() {
            return Err(Failure::Interrupted);
        }
        let path = folder.join(name);
        match content {
            Content::Text(text) => new_files.create(&path, text.as_bytes())?,
            Content::Script(text) => new_files.create_program(&path, text.as_bytes())?,
            Content::Rulesim => {
                let own = env::current_exe()
                    .map_err(|error| files::cannot_read(Path::new("rulesim"), &error))?;
                new_files.create_program(&path, &files::read(&own, usize::MAX >> 1)?)?
            }
        }
    }
    new_files.keep();
    Ok(())
}
