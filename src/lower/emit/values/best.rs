//! Keeps the best keys that a loop has met, for `min`, `max`, a search's goal or a plan's
//! objective.

use super::ValueEmitter;
use super::variables::Binding;
use crate::ir::{Label, Reg, Structured, Word};
use crate::lower::emit::Val;
use crate::program::Type;
use crate::runtime::schema::WordKind;

/// Which keys are the best.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::lower) enum Order {
    /// The earliest wins a tie.
    Least,
    /// The earliest wins a tie.
    Greatest,
    /// The latest wins a tie, as at the end of a list that a stable sort has ordered.
    LastGreatest,
}

/// The best keys so far.
pub(in crate::lower) struct Best {
    /// Is 0 until there are any.
    pub found: Reg,
    pub keys: Binding,
    kinds: Vec<WordKind>,
    order: Order,
}

impl ValueEmitter<'_> {
    pub fn new_best<'t>(&mut self, keys: impl Iterator<Item = &'t Type>, order: Order) -> Best {
        let ty = Type::Tuple(keys.cloned().collect());
        let kinds = self.schema.words(&ty);
        Best { found: self.ir.variable(0), keys: self.zeroed_variable(&ty), kinds, order }
    }

    /// Jumps if a first key loses outright, so that the others need not be worked out.
    pub fn jump_if_first_key_loses(&mut self, best: &Best, first: &Val, worse: Label) {
        if first.words.is_empty() || best.kinds[0] != WordKind::Plain {
            return;
        }
        self.when(best.found, |e| {
            let (old, new) = (e.read_variable(&best.keys).word(), first.word());
            e.ir.jump_if(
                if best.order == Order::Least { e.ir.lt(old, new) } else { e.ir.lt(new, old) },
                worse,
            );
        });
    }

    /// Makes these keys the best if they are better, and otherwise jumps.
    pub fn update_best(&mut self, best: &Best, keys: &Val, worse: Label) {
        self.when(best.found, |e| e.jump_unless_better(best, keys, worse));
        self.set_best(best, keys);
    }

    /// There must be a best so far.
    pub fn jump_unless_better(&mut self, best: &Best, keys: &Val, worse: Label) {
        let old = self.read_variable(&best.keys);
        let (a, b) = if best.order == Order::Greatest { (&old, keys) } else { (keys, &old) };
        let less = self.less(&best.kinds, a, b);
        if best.order == Order::LastGreatest {
            self.ir.jump_if(less, worse)
        } else {
            self.ir.jump_unless(less, worse)
        }
    }

    pub fn set_best(&mut self, best: &Best, keys: &Val) {
        self.ir.set(best.found, 1);
        self.write_variable(&best.keys, keys);
    }

    pub fn ties_with_best(&mut self, best: &Best, keys: &Val) -> Word {
        self.equal(&best.kinds, &self.read_variable(&best.keys), keys)
    }
}
