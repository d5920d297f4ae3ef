//! Files solutions under the verdicts that the format expects of them.

use std::collections::BTreeSet;

use super::{Content, Package};
use crate::judge::{SAMPLES, Scorecard, free_name, has_helper, portable_name, short_name};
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
            let own_name = short_name(&card.path, cards.iter().map(|card| card.path.as_path()));
            let stem = portable_name(&own_name, "solution");
            let ending = card.path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
            let name = free_name(&stem, |name| names.insert((name.to_lowercase(), ending.clone())));
            let file = match proper_file_name(&card.path, source) {
                Some(file) => format!("{name}/{file}"),
                None => format!("{name}.{ending}"),
            };
            let path = format!("submissions/{folder}/{file}");
            self.notes.extend(
                (name != own_name).then(|| format!("`{}` is `{path}`.", card.path.display())),
            );
            self.files.push((path, Content::Text(source.into())));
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
        if has_helper(&card.path) {
            return Err("it is made of several files");
        }
        if card.marks.iter().flatten().any(|mark| mark.verdict == Verdict::WrongSpacing) {
            return Err("the format's own comparison would overlook its wrong spacing");
        }
        // A score leaves out the samples.
        let mut groups: Vec<_> = self.tests.groups.iter().enumerate().collect();
        groups.retain(|(_, group)| !self.is_scored || group.name != SAMPLES);
        groups.sort_by_key(|(_, group)| group.name != SAMPLES);
        let verdicts: Vec<_> = groups.iter().map(|(index, _)| card.verdict_in(*index)).collect();
        Ok(match verdicts.iter().find(|verdict| **verdict != Verdict::Accepted) {
            None => "accepted",
            Some(_) if self.is_scored && verdicts.contains(&Verdict::Accepted) => {
                "partially_accepted"
            }
            Some(Verdict::Timeout) => "time_limit_exceeded",
            Some(Verdict::Crash | Verdict::OutOfMemory) => "run_time_error",
            Some(Verdict::TooMuchOutput) => return Err("the format has no folder for its verdict"),
            Some(_) => "wrong_answer",
        })
    }
}
