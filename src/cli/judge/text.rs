//! The marks for a person: a table, and then why each solution failed.

use std::fmt::Write;
use std::path::Path;

use unicode_width::UnicodeWidthStr;

use super::Marks;
use crate::cli::setting::one_line;
use crate::judge::Scorecard;
use crate::report::{Colors, counted, printable, quoted};
use crate::stress::Verdict;

/// How many of the tests that a solution failed are named.
const MOST_NAMED: usize = 6;
/// An input is shown if it has at most this many lines, and bytes.
const SHORT_INPUT: (usize, usize) = (12, 400);
/// How many lines are shown of what a compiler says.
const COMPILER_LINES: usize = 8;
/// The columns before these hold words, and so are aligned to the left.
const FIRST_FIGURE: usize = 2;

impl Marks<'_> {
    pub(super) fn text(&self, colors: Colors) -> String {
        let mut text = format!(
            "{} in {}, each within {} s and {} MiB.\n\n{}",
            counted(self.tests.count(), "test"),
            counted(self.tests.groups.len(), "group"),
            self.tests.time.as_secs_f64(),
            self.tests.memory >> 20,
            self.table(colors),
        );
        for (card, saved) in &self.cards {
            let remarks = self.remarks(card, saved.as_deref());
            if !remarks.is_empty() {
                _ = writeln!(text, "\n{}", colors.bold(&one_line(&card.path.to_string_lossy())));
                remarks.lines().for_each(|line| _ = writeln!(text, "  {line}"));
            }
        }
        text
    }

    fn table(&self, colors: Colors) -> String {
        let has_points = self.tests.points() > 0;
        let mut heading = vec!["Solution".to_owned(), "Verdict".into()];
        heading.extend(has_points.then(|| "Score".into()));
        heading.extend(self.tests.groups.iter().map(|group| group.name.clone()));
        heading.extend(["Time".into(), "Memory".into()]);
        let row = |card: &Scorecard| {
            let star = if card.slip().is_some() { "*" } else { "" };
            let verdict = format!("{}{star}", card.verdict().names().0);
            let mut row = vec![one_line(&card.path.to_string_lossy()), verdict];
            row.extend(has_points.then(|| card.score(self.tests).to_string()));
            row.extend(self.tests.groups.iter().enumerate().map(|(index, group)| {
                match card.verdict_in(index) {
                    Verdict::Accepted if group.points > 0 => group.points.to_string(),
                    Verdict::NotRun => "-".into(),
                    verdict => verdict.names().1.into(),
                }
            }));
            row.push(card.time().map_or("-".into(), |time| format!("{:.2} s", time.as_secs_f64())));
            row.push(
                card.memory().map_or("-".into(), |it| format!("{} MiB", it.div_ceil(1 << 20))),
            );
            row
        };
        let rows: Vec<_> = self.cards.iter().map(|(card, _)| row(card)).collect();

        let width_of =
            |column: usize| rows.iter().chain([&heading]).map(|row| row[column].width()).max();
        let widths: Vec<_> = (0..heading.len()).filter_map(width_of).collect();
        let line = |row: &[String], paint_verdict: &dyn Fn(&str) -> String| {
            let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
                let padding = " ".repeat(width - cell.width());
                match column {
                    FIRST_FIGURE.. => format!("{padding}{cell}"),
                    0 => format!("{cell}{padding}"),
                    _ => format!("{}{padding}", paint_verdict(cell)),
                }
            });
            cells.collect::<Vec<_>>().join("  ")
        };
        let mut table = colors.bold(&line(&heading, &str::to_owned)) + "\n";
        for (row, (card, _)) in rows.iter().zip(&self.cards) {
            let paint = |word: &str| match card.verdict() {
                Verdict::Accepted if card.slip().is_some() => colors.yellow(word),
                Verdict::Accepted => colors.green(word),
                _ => colors.red(word),
            };
            _ = writeln!(table, "{}", line(row, &paint));
        }
        if self.cards.iter().any(|(card, _)| card.slip().is_some()) {
            table += "* It passed every test, but fails under stress.\n";
        }
        table
    }

    /// Why a solution failed, and what else its marker should know.
    fn remarks(&self, card: &Scorecard, saved: Option<&Path>) -> String {
        let mut remarks = String::new();
        if let Some(problem) = &card.problem {
            let help = problem.details().help.iter().flat_map(|help| help.lines());
            _ = writeln!(remarks, "{}", one_line(problem.message()));
            help.take(COMPILER_LINES).for_each(|line| _ = writeln!(remarks, "{}", printable(line)));
        }
        let failures = card.failures(self.tests);
        if let Some((name, test, mark)) =
            failures.iter().min_by_key(|(_, test, _)| test.input.len())
        {
            let names: Vec<_> =
                failures.iter().take(MOST_NAMED).map(|(name, ..)| name.as_str()).collect();
            let more = if failures.len() > MOST_NAMED { " …" } else { "" };
            let tests = counted(failures.len(), "test");
            _ = writeln!(remarks, "Failed {tests}: {}{more}", names.join(" "));
            remarks += &failure(name, &mark.reason, &test.input);
            if let Some(output) = &mark.refused {
                _ = write!(remarks, "It printed:\n{}", quoted(output));
            }
            if failures.len() == self.tests.count() && failures.len() > 1 {
                remarks +=
                    "It passed no test. If that is for a habit, `rulesim stress` will name it.\n";
            }
        }
        if let Some(slip) = card.slip() {
            let place = saved.map_or("an input of stress".into(), Path::to_string_lossy);
            _ = writeln!(remarks, "Under stress: {}", slip.verdict.names().0);
            remarks += &failure(&place, &slip.reason, &slip.run.input);
        }
        if let Some(Err(error)) = &card.stressed {
            _ = writeln!(remarks, "Note: stress did not finish: {}.", one_line(error.message()));
        }
        card.notes.iter().for_each(|note| _ = writeln!(remarks, "Note: {}", one_line(note)));
        remarks
    }
}

fn failure(test: &str, reason: &str, input: &str) -> String {
    let (lines, bytes) = SHORT_INPUT;
    let is_short = input.len() <= bytes && input.lines().count() <= lines;
    let shown = if is_short { quoted(input) } else { String::new() };
    format!("On {}, {}\n{shown}", one_line(test), one_line(reason))
}
