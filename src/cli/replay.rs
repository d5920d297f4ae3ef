//! `rulesim replay`: writes a page that plays a run.

use std::path::PathBuf;

use super::trace::Selection;
use super::{Failure, Outcome, console};
use crate::system::files;
use crate::trace::Format;

pub(super) const EXAMPLES: &str = "\
Examples:
  rulesim replay maze.rules input.txt -o maze.html
  rulesim replay maze.rules input.txt -o maze.html --depth 2 --steps 500..900";

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    selection: Selection,
    /// The page to write, in place of any earlier one
    #[arg(short, long, value_name = "FILE.html")]
    output: PathBuf,
}

pub(super) fn run(Args { selection, output }: Args) -> Outcome {
    // A slip such as `-o input.txt` must not cost the user a file.
    let is_page =
        |ending: &str| output.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending));
    if output.is_file() && !is_page("html") && !is_page("htm") {
        let file = output.display();
        return Err(Failure::Usage(format!(
            "`{file}` exists and is not a page; name an .html file"
        )));
    }
    let write = |page: String| {
        files::replace(&output, page.as_bytes())?;
        console::note(&format!("Wrote {}", output.display()));
        Ok(())
    };
    selection.trace(true, |_| Ok(Format::Page), write)
}
