//! Runs the grammar on one declaration, and finds out where and why it stops.

use std::sync::{Mutex, PoisonError};

use pest::Parser;
use pest::error::ErrorVariant;
use pest::iterators::Pair;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/rules.pest"]
struct Grammar;

/// Why a declaration was not read.
pub(super) enum ParseFailure {
    /// The text does not match the grammar.
    Mistake,
    /// It nests too deep without brackets, as `try try try ...` does.
    TooDeep,
}

pub(super) fn read(normalized: &str) -> Result<Pair<'_, Rule>, ParseFailure> {
    match Grammar::parse(Rule::declaration, normalized) {
        Ok(mut pairs) => pairs.next().ok_or(ParseFailure::Mistake),
        Err(error) => Err(match error.variant {
            ErrorVariant::ParsingError { negatives, .. } if negatives.contains(&Rule::too_deep) => {
                ParseFailure::TooDeep
            }
            ErrorVariant::ParsingError { .. } => ParseFailure::Mistake,
            // Pest has found the stack running out, as it can on some platforms.
            ErrorVariant::CustomError { .. } => ParseFailure::TooDeep,
        }),
    }
}

/// How far the grammar gets in a text that it does not match.
#[derive(Default)]
pub(super) struct FurthestMatch {
    pub offset: usize,
    /// The literals that would have taken it further.
    pub expected: Vec<String>,
}

pub(super) fn furthest_match(normalized: &str) -> FurthestMatch {
    // Pest's switch for detailed errors is global and slows every parse. So it is on only while a
    // text that has failed is parsed again, by one thread at a time.
    static DETAIL: Mutex<()> = Mutex::new(());
    let _turn = DETAIL.lock().unwrap_or_else(PoisonError::into_inner);
    pest::set_error_detail(true);
    let outcome = Grammar::parse(Rule::declaration, normalized);
    pest::set_error_detail(false);
    let attempts = outcome.err().and_then(|error| error.parse_attempts());
    attempts.map_or_else(FurthestMatch::default, |attempts| FurthestMatch {
        offset: attempts.max_position,
        expected: attempts.expected_tokens().iter().map(ToString::to_string).collect(),
    })
}
