//! What the coverage-guided targets in `fuzz/` call. Each call panics at a fault.

use std::sync::Arc;

use super::properties;
use crate::engine::Tier;
use crate::lower::{Lowered, Mode};
use crate::puzzle::{Puzzle, Runner, Runs};
use crate::syntax::ast::DeclarationKind;
use crate::{syntax, text};

/// Decodes, parses, checks, lowers and formats a rules file.
pub fn rules_file(bytes: &[u8]) {
    if let Ok(rules) = text::decode(bytes.to_vec()) {
        properties::checks(&rules);
        properties::formats(&rules);
    }
}

/// A puzzle with an empty `run` block, so that no time goes on playing it.
pub struct InputReader {
    rules: String,
    puzzle: Puzzle,
    lowered: Lowered,
}

impl InputReader {
    /// `None` if the rules have errors.
    pub fn new(rules: &str) -> Option<Self> {
        let declarations = syntax::parse(rules).file.declarations;
        let run = declarations.iter().find(|it| matches!(it.kind, DeclarationKind::Run(_)))?;
        let mut rules = rules.to_owned();
        rules.replace_range(run.span.range(), "run {}");
        let puzzle = Puzzle::check(&rules).ok()?;
        Some(Self { lowered: puzzle.lower(Mode::Run), rules, puzzle })
    }

    /// Reads an input as `validate` does, and as `run` does, which must accept all that it accepts.
    pub fn read(&self, bytes: &[u8]) {
        let Ok(input) = text::decode(bytes.to_vec()) else { return };
        // Nothing raises the flag, since libFuzzer reports a case that takes too long.
        let stop = Arc::default();
        let is_valid = properties::validates(&self.puzzle, &self.rules, &input, &stop);
        let settings = properties::settings(Tier::Vm);
        let runner = Runner::new(&self.puzzle, &self.lowered, settings, Runs::One);
        if let Err(error) = properties::run(runner, &self.rules, &input, &stop) {
            assert!(!is_valid, "`run` refuses a valid input: {error}");
        }
    }
}
