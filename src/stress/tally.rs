//! Counts the answers of the inputs that were made, since a search in which nearly all are the
//! same says little: a solution that prints that answer whatever it reads would pass most of it.

use foldhash::HashMap;

use super::novelty::fingerprint;
use crate::report::{counted, quoted};

/// Fewer inputs than this may well share an answer by chance.
const LEAST_INPUTS: usize = 20;
/// Where the answer is yes or no, one of the two is bound to have half.
const WARNING_PERCENT: usize = 70;

#[derive(Default)]
pub(super) struct Tally {
    /// How many inputs have had the answer with each fingerprint.
    counts: HashMap<u64, usize>,
    total: usize,
    commonest: String,
    most: usize,
}

impl Tally {
    /// Counts the answer to one case of an input. The `#t` that may number it is no part of it.
    pub fn add(&mut self, answer: &str) {
        let answer = without_case_number(answer);
        let count = self.counts.entry(fingerprint(answer)).or_default();
        *count += 1;
        self.total += 1;
        if *count > self.most {
            self.most = *count;
            answer.clone_into(&mut self.commonest);
        }
    }

    /// Tells the user if most of the answers were the same.
    pub fn warning(&self) -> Option<String> {
        let percent = (100 * self.most).checked_div(self.total)?;
        let shown = quoted(&self.commonest);
        let answer = match self.commonest.trim_end().lines().count() {
            0 => "an empty answer".into(),
            1 => format!("the answer `{}`", shown.trim()),
            lines => format!("the same answer of {}", counted(lines, "line")),
        };
        (self.total >= LEAST_INPUTS && percent >= WARNING_PERCENT).then(|| {
            format!(
                "{percent}% of the cases that were made have {answer}, so this search says little \
                 about any other. A `generate` in the rules, or `--gen`, can make better inputs."
            )
        })
    }
}

pub(crate) fn without_case_number(answer: &str) -> &str {
    match answer.strip_prefix('#').and_then(|it| it.split_once(char::is_whitespace)) {
        Some((number, rest)) if number.parse::<u64>().is_ok() => rest,
        _ => answer,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn warning(answer: impl Fn(usize) -> String) -> String {
        let mut tally = Tally::default();
        (0..40).for_each(|input| tally.add(&answer(input)));
        tally.warning().unwrap_or_default()
    }

    #[test]
    fn the_number_of_a_case_is_left_out() {
        let mostly = |input| format!("#{} {}\n", input % 3 + 1, if input < 4 { 5 } else { -1 });
        assert!(
            warning(mostly).starts_with("90% of the cases that were made have the answer `-1`")
        );
        assert!(warning(|input| format!("#{input}\n")).contains("an empty answer"));
        assert_eq!(warning(|input| format!("#.{input} #\n")), "");
    }

    #[test]
    fn an_answer_of_several_lines_is_not_shown() {
        assert!(warning(|_| "0 0\n0 0\n".into()).contains("the same answer of 2 lines"));
    }
}
