//! `rulesim fmt`: lays rules files out in the one style, or says which are not.

use std::path::{Path, PathBuf};
use std::time::Duration;

use similar::TextDiff;

use super::load::Rules;
use super::{Failure, Outcome, console, for_each};
use crate::diagnostic::Diagnostic;
use crate::limits::MAX_SOURCE_BYTES;
use crate::syntax;
use crate::system::files;

/// The shortest diff takes quadratic time to find. After this long, a longer one will do.
const DIFF_PATIENCE: Duration = Duration::from_secs(1);

pub(super) const EXAMPLES: &str = "\
Examples:
  rulesim fmt maze.rules
  rulesim fmt --check rules/        Show what would change, and fail if anything would";

const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(clap::Args)]
pub(super) struct Args {
    /// Rules files, or folders to look for them in
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write nothing: print the changes as a diff, and fail if there are any
    #[arg(long)]
    check: bool,
}

pub(super) fn run(args: Args) -> Outcome {
    for_each(&args.paths, |path| {
        let found = if path.is_dir() { rules_files_under(path)? } else { vec![path.clone()] };
        if found.is_empty() {
            let message = format!("there is no .rules file in `{}`", path.display());
            return Err(Diagnostic::error("no-rules-file", message).into());
        }
        for_each(&found, |file| format_file(file, args.check))
    })
}

/// Hidden folders and links to folders are left out.
fn rules_files_under(folder: &Path) -> Outcome<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in files::list(folder)? {
        let hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        if path.is_dir() && !hidden && !path.is_symlink() {
            found.extend(rules_files_under(&path)?);
        } else if path.is_file() && path.extension().is_some_and(|extension| extension == "rules") {
            found.push(path);
        }
    }
    Ok(found)
}

fn format_file(path: &Path, check: bool) -> Outcome {
    let rules = Rules::read(path)?;
    let formatted = syntax::format(&rules.text).map_err(|mistakes| {
        rules.report(&mistakes, None);
        Failure::Reported
    })?;
    if formatted == rules.text {
        return Ok(());
    }
    if check {
        let diff = TextDiff::configure().timeout(DIFF_PATIENCE).diff_lines(&rules.text, &formatted);
        console::print(diff.unified_diff().header(&rules.name, &rules.name).to_string())?;
        let unformatted =
            Diagnostic::error("unformatted", format!("`{}` is not formatted", rules.name));
        return Err(unformatted.help("`rulesim fmt` without `--check` makes these changes").into());
    }
    let saved = files::read(path, MAX_SOURCE_BYTES)?;
    let mark = if saved.starts_with(BYTE_ORDER_MARK.as_bytes()) { BYTE_ORDER_MARK } else { "" };
    files::replace(path, [mark, &formatted].concat().as_bytes())?;
    if str::from_utf8(&saved).is_err() {
        console::note(&format!("`{}` is now saved as UTF-8", rules.name));
    }
    Ok(())
}
