//! The marks for a spreadsheet or a program.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Marks;
use crate::cli::setting::one_line;
use crate::judge::{Group, Scorecard};
use crate::stress::{Mark, Test};

const MEBIBYTE: f64 = (1 << 20) as f64;

impl Marks<'_> {
    pub(super) fn csv(&self) -> String {
        let groups = self.tests.groups.iter().map(|group| group.name.as_str());
        let heading = ["solution", "verdict", "score"].into_iter().chain(groups);
        let heading = heading.chain(["seconds", "memory_mib", "failed", "stress", "reason"]);
        let mut csv = heading.collect::<Vec<_>>().join(",") + "\n";
        for (card, _) in &self.cards {
            let failures = card.failures(self.tests);
            let failed: Vec<_> = failures.iter().map(|(name, ..)| name.as_str()).collect();
            let mut row = vec![text_cell(&as_text(&card.path)), card.verdict().names().0.into()];
            row.push(card.score(self.tests).to_string());
            row.extend(
                (0..card.marks.len()).map(|group| card.score_in(group, self.tests).to_string()),
            );
            row.push(card.time().map(|it| format!("{:.3}", it.as_secs_f64())).unwrap_or_default());
            row.push(
                card.memory().map(|it| format!("{:.1}", it as f64 / MEBIBYTE)).unwrap_or_default(),
            );
            row.push(text_cell(&failed.join(" ")));
            row.push(stress_verdict(card).unwrap_or_default().into());
            row.push(text_cell(&self.reason(card).unwrap_or_default()));
            csv += &(row.join(",") + "\n");
        }
        // Without a byte order mark, Excel reads a file in the system's code page.
        if csv.is_ascii() { csv } else { format!("\u{FEFF}{csv}") }
    }

    pub(super) fn json(&self) -> String {
        let record = |(card, saved): &(Scorecard, Option<PathBuf>)| {
            let group = |(index, group): (usize, &Group)| {
                let tests: Vec<_> =
                    group.tests.iter().zip(&card.marks[index]).map(test_record).collect();
                json!({
                    "name": group.name,
                    "verdict": card.verdict_in(index).names().0,
                    "score": card.score_in(index, self.tests),
                    "points": group.points,
                    "tests": tests,
                })
            };
            let groups: Vec<_> = self.tests.groups.iter().enumerate().map(group).collect();
            let record = json!({
                "solution": card.path.to_string_lossy(),
                "verdict": card.verdict().names().0,
                "reason": self.reason(card),
                "score": card.score(self.tests),
                "seconds": card.time().map(|time| time.as_secs_f64()),
                "bytes": card.memory(),
                "groups": groups,
                "stress": stress_verdict(card),
                "counterexample": saved.as_deref().map(Path::to_string_lossy),
                "notes": card.notes,
            });
            format!("{record}\n")
        };
        self.cards.iter().map(record).collect()
    }

    /// The reason for its verdict, or else for its failure under stress.
    fn reason(&self, card: &Scorecard) -> Option<String> {
        if let Some(problem) = &card.problem {
            let mut said = problem.details().help.iter().flat_map(|help| help.lines());
            let error = said.find(|line| line.contains("error") || line.contains("Error"));
            return Some(format!(
                "{problem}{}",
                error.map(|it| format!(": {}", it.trim())).unwrap_or_default()
            ));
        }
        let failed = card.failures(self.tests).first().map(|(.., mark)| &mark.reason);
        failed.or(card.slip().map(|slip| &slip.reason)).cloned()
    }
}

fn test_record((test, mark): (&Test, &Mark)) -> Value {
    json!({
        "name": test.name,
        "verdict": mark.verdict.names().0,
        "reason": Some(&mark.reason).filter(|reason| !reason.is_empty()),
        "seconds": mark.time.as_secs_f64(),
        "bytes": mark.memory,
    })
}

fn stress_verdict(card: &Scorecard) -> Option<&'static str> {
    let slip = card.stressed.as_ref()?.as_ref().ok()?;
    Some(slip.as_ref().map_or("accepted", |slip| slip.verdict.names().0))
}

/// A path that no spreadsheet takes for a formula, a number or a date. It still names the same file.
fn as_text(path: &Path) -> String {
    let text = path.to_string_lossy();
    let is_plain = text.starts_with(|it: char| it.is_alphabetic() || "./\\".contains(it));
    if is_plain { text.into() } else { format!("./{text}") }
}

/// Some spreadsheets part cells at a semicolon too, whatever the quotes, and so a formula could
/// start after one.
fn text_cell(text: &str) -> String {
    let mut text = one_line(text);
    for sign in ['=', '+', '-', '@', '"'] {
        text = text.replace(&format!(";{sign}"), &format!(";'{sign}"));
    }
    if text.starts_with(['=', '+', '-', '@']) {
        text.insert(0, '\'');
    }
    if text.contains([',', ';', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cell_starts_a_formula() {
        for (name, cell) in [
            ("class/김.py", "class/김.py"),
            ("=1+1.py", "./=1+1.py"),
            ("\t@a.py", "./ @a.py"),
            ("2024-01", "./2024-01"),
            ("a,\"b\"\n=1.py", r#""a,""b""␊=1.py""#),
            ("a;=1.py", r#""a;'=1.py""#),
        ] {
            assert_eq!(text_cell(&as_text(Path::new(name))), cell);
        }
        assert_eq!(text_cell("-1 is wrong"), "'-1 is wrong");
    }
}
