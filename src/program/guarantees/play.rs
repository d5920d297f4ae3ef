//! Finds the guarantees that only playing the game can test.

use crate::program::{Assumption, Node, Program, Stmt, StmtKind};

impl Program {
    /// Whether `run`, or a rule that it leads to, has an `assume` or a `usually` that passes the test.
    pub fn assumes_in_play(&self, test: impl Fn(&Assumption) -> bool) -> bool {
        self.finds(
            &self.run,
            |node| matches!(node, Node::Stmt(Stmt { kind: StmtKind::Assume(it), .. }) if test(it)),
        )
    }
}
