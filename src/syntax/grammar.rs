//! Runs the grammar on one declaration, and finds out where and why it stops.

use std::sync::{Mutex, PoisonError};

use pest::Parser;
use pest::error::ErrorVariant;
use pest::iterators::Pair;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/rules.pest"]
struct Grammar;

/// Why a declaration was not read.
pub(super) enum Refusal {
    Mistake,
    /// The parser ran short of stack, on nesting that has no brackets to count: `try try try ...`.
    TooDeep,
}

pub(super) fn read(laid_out: &str) -> Result<Pair<'_, Rule>, Refusal> {
    match Grammar::parse(Rule::declaration, laid_out) {
        Ok(mut pairs) => pairs.next().ok_or(Refusal::Mistake),
        Err(error) => Err(match error.variant {
            ErrorVariant::ParsingError { .. } => Refusal::Mistake,
            ErrorVariant::CustomError { .. } => Refusal::TooDeep,
        }),
    }
}

/// The furthest that the grammar gets in a text.
#[derive(Default)]
pub(super) struct Halt {
    pub offset: usize,
    /// The literals that would have taken it further.
    pub expected: Vec<String>,
}

pub(super) fn halt(laid_out: &str) -> Halt {
    // The switch is global and slows every parse, so it is on for one thread's second reading only.
    static DETAIL: Mutex<()> = Mutex::new(());
    let _turn = DETAIL.lock().unwrap_or_else(PoisonError::into_inner);
    pest::set_error_detail(true);
    let outcome = Grammar::parse(Rule::declaration, laid_out);
    pest::set_error_detail(false);
    let attempts = outcome.err().and_then(|error| error.parse_attempts());
    attempts.map_or_else(Halt::default, |attempts| Halt {
        offset: attempts.max_position,
        expected: attempts.expected_tokens().iter().map(ToString::to_string).collect(),
    })
}
