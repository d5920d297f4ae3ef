//! What has been learnt of the variables whose types are open: those that start as `[]`, `{}` or
//! `none`, with no type written.
//!
//! A pass that meets such a variable only learns from what is assigned to it, and the file is then
//! checked again with that knowledge. A file without one is checked once.
//!
//! So it is with the first `.moves` of a plan. Only in a file that has one are the labels of a plan
//! part of its type, so in any other the results of plans with unlike steps can be mixed.

use crate::diagnostic::Span;
use crate::program::Type;

/// One variable's type may depend on another's, which costs a pass for each link of the chain.
const MAX_PASSES: usize = 6;

#[derive(Default)]
pub(in crate::check) struct Inference {
    /// What is known of the type of each such variable, by the span of its name.
    types: foldhash::HashMap<Span, Type>,
    passes: usize,
    /// Whether no more is to be learnt, so that an open type is now an error.
    is_last_pass: bool,
    met_open_type: bool,
    learnt_in_this_pass: bool,
    /// Whether an earlier pass has met a `.moves`.
    types_moves: bool,
    /// Whether this is the first pass to meet one.
    met_moves: bool,
}

impl Inference {
    /// Whether this pass has let a variable with an open type through, or a `.moves` with none.
    pub fn needs_another_pass(&self) -> bool {
        self.met_open_type || self.met_moves
    }

    pub fn next_pass(self) -> Self {
        let passes = self.passes + 1;
        let is_last_pass = !(self.learnt_in_this_pass || self.met_moves) || passes >= MAX_PASSES;
        let types_moves = self.types_moves || self.met_moves;
        Self { types: self.types, passes, is_last_pass, types_moves, ..Self::default() }
    }

    /// Whether the result of a plan has moves.
    pub fn types_moves(&self) -> bool {
        self.types_moves
    }

    /// Leaves a `.moves` for a later pass, in which plans will have moves.
    pub fn postpone_moves(&mut self) {
        self.met_moves = true;
    }

    pub fn type_of(&self, variable: Span) -> Option<&Type> {
        self.types.get(&variable)
    }

    /// Leaves an open type for a later pass to settle, and says whether there will be one.
    pub fn postpone(&mut self) -> bool {
        self.met_open_type |= !self.is_last_pass;
        !self.is_last_pass
    }

    /// Notes that a variable whose type is `open` must also hold values of the type `assigned`.
    pub fn learn(&mut self, variable: Span, open: &Type, assigned: &Type) {
        let known = self.types.get(&variable).unwrap_or(open);
        if let Some(joined) = known.join(assigned).filter(|joined| joined != known) {
            self.types.insert(variable, joined);
            self.learnt_in_this_pass = true;
        }
    }
}
