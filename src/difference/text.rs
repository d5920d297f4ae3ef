//! Writes a first difference for a terminal.

use super::boards::{Boards, Comparison, window};
use super::finding::Difference;
use super::writes::Writes;
use crate::report::{Colors, Document, counted, printable, shortened};

/// Two boards side by side are cut down to fit in this many characters and rows.
const WIDTH: usize = 110;
const MOST_ROWS: i32 = 16;
const GAP: &str = "      ";
const MOST_REASONS: usize = 24;
const LONGEST_LINE: usize = 160;

impl Difference {
    /// The body of its section of a report. `source` is that of the solution.
    pub fn text(&self, source: Option<Document>, colors: Colors) -> String {
        let safe = |text: &str| printable(&shortened(text.into(), LONGEST_LINE));
        let mut paragraphs = vec![vec![safe(&self.headline), safe(&self.explanation)]];
        paragraphs[0].extend(self.caveat.as_deref().map(safe));
        paragraphs.extend(self.boards.as_ref().map(|boards| side_by_side(boards, colors)));
        paragraphs.push(self.values.iter().map(|value| safe(value)).collect());

        let mut titled = |title: &str, lines: Vec<String>| {
            let title = (!lines.is_empty()).then(|| printable(title));
            paragraphs.push(
                title.into_iter().chain(lines.iter().map(|it| format!("  {}", safe(it)))).collect(),
            );
        };
        let mut reasons: Vec<_> =
            self.reasons.lines().filter(|it| !it.is_empty()).map(String::from).collect();
        if let left_out @ 2.. = reasons.len().saturating_sub(MOST_REASONS) {
            reasons.truncate(MOST_REASONS);
            reasons.push(format!("… and {} on the page", counted(left_out, "more line")));
        }
        titled("Why the rules did so:", reasons);
        if let Some(Document { name, text }) = source {
            let Writes { lines, are_there } = &self.writes;
            let width = lines.iter().max().map_or(0, |it| it.to_string().len());
            let quoted = lines.iter().filter_map(|number| {
                let line = text.lines().nth(*number as usize - 1)?;
                Some(format!("{number:width$}  {}", line.trim()))
            });
            let title = match are_there {
                true => format!("Lines of {name} that wrote there:"),
                false => format!("No line of {name} wrote there. These wrote beside it:"),
            };
            titled(&title, quoted.collect());
        }

        let indented =
            |lines: &Vec<String>| lines.iter().map(|it| format!("  {it}\n")).collect::<String>();
        let paragraphs = paragraphs.iter().filter(|lines| !lines.is_empty());
        paragraphs.map(indented).collect::<Vec<_>>().join("\n")
    }
}

/// The cells that differ are in brackets.
fn side_by_side(boards: &Boards, colors: Colors) -> Vec<String> {
    let Boards { title, rows, columns, cells } = boards;
    let length = |text: &String| text.chars().count();
    let texts = cells.iter().flatten().flat_map(|it| [&it.expected, &it.actual]).map(length);
    let digits = |numbers: &[i64]| numbers.iter().map(|it| it.to_string().len()).max().unwrap_or(1);
    let (inner, margin) = (texts.max().unwrap_or(1).max(digits(columns)), digits(rows));

    let differing = (0..)
        .zip(cells)
        .find_map(|(row, cells)| Some([row, cells.iter().position(|it| it.differs)? as i32]));
    let [row, column] = differing.unwrap_or_default();
    let most_columns = ((WIDTH - GAP.len()) / 2 - margin) / (inner + 2);
    let indices = |count: usize, centre, most| {
        let kept = window(0..count as i32, centre, most);
        kept.start as usize..kept.end as usize
    };
    let kept_rows = indices(rows.len(), row, MOST_ROWS);
    let kept_columns = indices(columns.len(), column, most_columns.max(1) as i32);

    const TRUE: &str = "The rules";
    let width = margin + 1 + kept_columns.len() * (inner + 2);
    let gap = " ".repeat(TRUE.len().saturating_sub(width)) + GAP;
    let numbers = columns[kept_columns.clone()].iter().map(|it| format!(" {it:>inner$} "));
    let header = " ".repeat(margin + 1) + &numbers.collect::<String>();
    let mut lines = vec![
        format!("{TRUE:width$}{GAP}Yours: {}", printable(title)),
        format!("{header}{gap}{header}"),
    ];
    for index in kept_rows.clone() {
        let drawn = |text: fn(&Comparison) -> &str, paint: fn(Colors, &str) -> String| {
            let cell = |it: &Comparison| match it.differs {
                true => paint(colors, &format!("[{:>inner$}]", printable(text(it)))),
                false => format!(" {:>inner$} ", printable(text(it))),
            };
            let cells: String = cells[index][kept_columns.clone()].iter().map(cell).collect();
            format!("{:>margin$} {cells}", rows[index])
        };
        let (expected, actual) =
            (drawn(|it| &it.expected, Colors::green), drawn(|it| &it.actual, Colors::red));
        lines.push(format!("{expected}{gap}{actual}"));
    }
    if kept_rows.len() < rows.len() || kept_columns.len() < columns.len() {
        lines.push("The page shows more of the boards.".into());
    }
    lines.iter().map(|line| line.trim_end().into()).collect()
}
