//! The values that a `distinct` form has had, kept so that a free one is quick to find.
//!
//! A value is a sequence of choices: one for a number, several for a line. The sequences form a
//! trie, in which a choice is *spent* once every value that goes on from it has been taken. A draw
//! that makes no spent choice therefore ends in a new value, even if only one is left.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;

/// A node of the trie, as a hash of the choices that lead to it.
type Node = u64;

#[derive(Debug, Default)]
pub(super) struct Taken {
    /// For each spent choice, the end of a run of spent ones that starts with it. This is a
    /// disjoint-set forest with path compression.
    spent: HashMap<(Node, i64), i64>,
    /// The choices of the value that is being drawn, and the node that they lead to.
    path: Vec<Step>,
    node: Node,
}

#[derive(Debug)]
struct Step {
    from: Node,
    choice: i64,
    /// Whether no other choice was free there.
    is_last: bool,
}

impl Taken {
    /// Starts a value, and drops the one before unless that was committed.
    pub fn restart(&mut self) {
        self.path.clear();
        self.node = Node::default();
    }

    pub fn has_begun(&self) -> bool {
        !self.path.is_empty()
    }

    pub fn is_spent(&self, choice: i64) -> bool {
        self.spent.contains_key(&(self.node, choice))
    }

    /// The least choice from `first` on that is not spent.
    pub fn free_from(&mut self, first: i64) -> Option<i64> {
        let mut free = first;
        while let Some(end) = self.spent.get(&(self.node, free)) {
            free = end.checked_add(1)?;
        }
        let mut passed = first;
        while passed < free {
            passed = self.spent.insert((self.node, passed), free - 1)? + 1;
        }
        Some(free)
    }

    pub fn choose(&mut self, choice: i64, is_last: bool) {
        self.path.push(Step { from: self.node, choice, is_last });
        self.node = FixedState::default().hash_one((self.node, choice));
    }

    /// Takes the value that has been drawn.
    pub fn commit(&mut self) {
        for Step { from, choice, is_last } in self.path.drain(..).rev() {
            self.spent.entry((from, choice)).or_insert(choice);
            if !is_last {
                break;
            }
        }
    }
}
