//! `rulesim replay`: writes a page that plays a run.

use std::path::{Path, PathBuf};

use super::trace::Selection;
use super::{Failure, Outcome, console};
use crate::system::files;
use crate::trace::Format;

pub(super) const EXAMPLES: &str = "\
Examples:
  rulesim replay maze.rules input.txt -o maze.html
  rulesim replay maze.rules input.txt -o maze.html --depth 2 --steps 500..900";

/// Endings that name another format, and the advice for those who want it. Any other name may hold a page.
const OTHER_FORMATS: [(&str, &str); 6] = [
    ("svg svgz", ", or use `rulesim draw` for a figure"),
    (
        "apng avif bmp eps gif heic ico jpeg jpg pdf png ps tif tiff webp",
        ", and take a screenshot of it",
    ),
    ("avi m4v mkv mov mp4 mpeg mpg ogv webm wmv", ", and record it as it plays"),
    ("json jsonl ndjson", ", or use `rulesim trace --format json`"),
    ("csv log md tsv txt", ", or use `rulesim trace` for text"),
    ("7z doc docx gz ppt pptx rtf tar tex toml xls xlsx xml yaml yml zip", ""),
];

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    selection: Selection,
    /// The page to write, in place of any earlier one
    #[arg(short, long, value_name = "FILE.html")]
    output: PathBuf,
}

pub(super) fn run(Args { selection, output }: Args) -> Outcome {
    check_name(&output)?;
    let write = |page: String| {
        files::replace(&output, page.as_bytes())?;
        console::note(&format!("Wrote {}", output.display()));
        Ok(())
    };
    selection.trace(true, |_| Ok(Format::Page), write)
}

fn check_name(output: &Path) -> Outcome {
    let file = output.display();
    let ending = output.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    // A slip such as `-o input.txt` must not cost the user a file.
    if output.is_file() && ending != "html" && ending != "htm" {
        return Err(Failure::Usage(format!(
            "`{file}` exists and is not a page; name an .html file"
        )));
    }
    match OTHER_FORMATS.iter().find(|(endings, _)| endings.split(' ').any(|it| it == ending)) {
        Some((_, advice)) => Err(Failure::Usage(format!(
            "a replay is an HTML page, not a .{ending} file; name it `{}`{advice}",
            output.with_extension("html").display()
        ))),
        None => Ok(()),
    }
}
