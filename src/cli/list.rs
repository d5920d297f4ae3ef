//! `rulesim list`: lists the bundled puzzles, or those whose opening doc comment has some words.

use unicode_width::UnicodeWidthStr;

use super::{Outcome, console};
use crate::bundled;
use crate::diagnostic::Diagnostic;

pub(super) const EXAMPLES: &str = "\
Examples:
  rulesim list
  rulesim list 16236
  rulesim list 상어";

#[derive(clap::Args)]
pub(super) struct Args {
    /// Words that must all be in the puzzle's name, titles, origin or summary
    #[arg(value_name = "WORD")]
    words: Vec<String>,
}

pub(super) fn run(args: Args) -> Outcome {
    let found = search(&args.words);
    if found.is_empty() {
        let message = format!("no bundled puzzle matches `{}`", args.words.join(" "));
        let help = "`rulesim list` shows them all, and `rulesim new NAME` starts one of your own";
        return Err(Diagnostic::error("no-match", message).help(help).into());
    }
    let rows: Vec<_> = found.iter().map(|(name, comment)| row(name, comment)).collect();
    console::print(table(&rows))
}

/// The name and opening doc comment of each bundled puzzle that has all the words.
pub(super) fn search(words: &[String]) -> Vec<(&'static str, String)> {
    // Korean titles are written with their spaces in differing places.
    let plain = |text: &str| text.to_lowercase().replace(' ', "");
    let puzzles = bundled::puzzles().map(|(name, source)| (name, opening_comment(source)));
    let matching = puzzles.filter(|(name, comment)| {
        let text = plain(&format!("{name}\n{comment}"));
        words.iter().all(|word| text.contains(&plain(word)))
    });
    matching.collect()
}

fn opening_comment(source: &[u8]) -> String {
    let source = String::from_utf8_lossy(source);
    let lines = source.lines().map_while(|line| line.strip_prefix("##"));
    lines.flat_map(|line| [line.trim(), "\n"]).collect()
}

/// The name, the title and the origin.
fn row<'a>(name: &'a str, comment: &'a str) -> [&'a str; 3] {
    let mut lines = comment.lines();
    let title = lines.next().unwrap_or_default();
    [name, title, lines.find_map(|line| line.strip_prefix("Origin: ")).unwrap_or_default()]
}

fn table(rows: &[[&str; 3]]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths = [width(0), width(1), 0];
    let line = |row: &[&str; 3]| {
        let padded = row.iter().zip(widths).map(|(cell, width)| {
            format!("{cell}{}  ", " ".repeat(width.saturating_sub(cell.width())))
        });
        padded.collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_characters_take_two_columns() {
        assert_eq!(table(&[["a", "가나", "x"], ["bb", "abc", "y"]]), "a   가나  x\nbb  abc   y\n");
    }
}
