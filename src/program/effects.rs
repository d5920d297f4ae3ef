//! What code reads and writes, and how it can fail.

use super::{Expr, GlobalId, KindId, LayerId, LocalId, Program, Stmt};

/// A part of the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Resource {
    /// A `var` that is declared outside the code in question.
    Local(LocalId),
    Global(GlobalId),
    Layer(LayerId),
    /// Which pieces of a kind there are, where they stand and how they face.
    Pieces(KindId),
    /// One field of every piece of a kind.
    Field(KindId, usize),
    /// Joins and fences: read by whatever takes a step.
    Topology,
    Output,
}

/// The effects of some code, those of all that it calls included.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Effects {
    /// Ascending, and each once.
    pub reads: Vec<Resource>,
    /// Ascending, and each once. What an `after` or a `plan` takes back is not here.
    pub writes: Vec<Resource>,
    /// Whether a failure can come out of it.
    pub may_fail: bool,
    /// Whether that failure can follow one of `writes`, which must then be undone. A single
    /// `move`, `turn`, `place`, `push`, `remove` or `grow` fails before it writes.
    pub fails_after_write: bool,
    /// Whether it holds an `after` or a `plan`, and so writes for a while.
    pub supposes: bool,
}

impl Program {
    pub fn effects_of(&self, block: &[Stmt]) -> Effects {
        todo!("{block:?}")
    }

    pub fn effects_of_expr(&self, expr: &Expr) -> Effects {
        todo!("{expr:?}")
    }
}
