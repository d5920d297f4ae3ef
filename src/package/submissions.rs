//! Files solutions under the verdicts that the format expects of them.

use std::collections::BTreeSet;

use super::{Content, Package};
use crate::judge::{SAMPLES, Scorecard, free_name, portable_name};
use crate::stress::{Verdict, proper_file_name};

impl<'a> Package<'a> {
    pub fn file_solutions(&mut self, cards: &'a [Scorecard]) {
        let mut names = BTreeSet::new();
        for card in cards {
            let filed = self
                .folder_for(card)
                .and_then(|folder| Ok((folder, card.source.as_deref().ok_or("it is no source")?)));
            let (folder, source) = match filed {
                Ok(filed) => filed,
                Err(why) => {
                    self.notes.push(format!("`{}` is left out, since {why}.", card.path.display()));
                    continue;
                }
            };
            let stem = portable_name(
                &card.path.file_stem().unwrap_or_default().to_string_lossy(),
                "solution",
            );
            let ending = card.path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
            let name = free_name(&stem, |name| names.insert((name.to_lowercase(), ending.clone())));
            let file = match proper_file_name(&card.path, source) {
                Some(file) => format!("{name}/{file}"),
                None => format!("{name}.{ending}"),
            };
            self.files.push((format!("submissions/{folder}/{file}"), Content::Text(source.into())));
            self.filed += 1;
        }
        if !self.files.iter().any(|(path, _)| path.starts_with("submissions/accepted/")) {
            self.notes.push("the format wants a right solution in `submissions/accepted`.".into());
        }
    }

    /// The folder of its verdict, or else why it has none.
    fn folder_for(&self, card: &Scorecard) -> Result<&'static str, &'static str> {
        if card.problem.is_some() {
            return Err("it cannot be run");
        }
        if !card.notes.is_empty() {
            return Err("it needs allowances that a judge does not make");
        }
        // The format's own comparison takes any spacing, and its scores leave out the samples.
        let fails =
            |verdict: &Verdict| !matches!(verdict, Verdict::Accepted | Verdict::WrongSpacing);
        let mut groups: Vec<_> = self.tests.groups.iter().zip(&card.marks).collect();
        groups.retain(|(group, _)| !self.is_scored || group.name != SAMPLES);
        groups.sort_by_key(|(group, _)| group.name != SAMPLES);
        let failures =
            groups.iter().map(|(_, marks)| marks.iter().map(|it| it.verdict).find(fails));
        let failures: Vec<_> = failures.collect();
        Ok(match failures.iter().flatten().next() {
            None => "accepted",
            Some(_) if self.is_scored && failures.contains(&None) => "partially_accepted",
            Some(Verdict::Timeout) => "time_limit_exceeded",
            Some(Verdict::Crash | Verdict::OutOfMemory) => "run_time_error",
            Some(Verdict::TooMuchOutput) => return Err("the format has no folder for its verdict"),
            Some(_) => "wrong_answer",
        })
    }
}
