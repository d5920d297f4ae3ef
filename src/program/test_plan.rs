//! The typed `tests` declaration, which says what a puzzle's test set is made of.

use std::time::Duration;

use super::Expr;
use crate::diagnostic::Span;

#[derive(Debug, Default)]
pub(crate) struct TestPlan {
    /// The CPU time that a solution may take over one test.
    pub time: Option<Duration>,
    /// The bytes that it may hold.
    pub memory: Option<u64>,
    pub groups: Vec<GroupPlan>,
    /// The values that draws are steered by. Each is an `int`, worked out when `run` ends.
    pub scores: Vec<Expr>,
    /// The assumptions of the groups. Those of the group that the program was checked for are in
    /// its set-up instead.
    pub conditions: Vec<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) struct GroupPlan {
    pub name: String,
    pub points: u32,
    pub constraints: Vec<Constraint>,
    pub sources: Vec<TestSource>,
}

/// A limit or an assumption, as a statement quotes it.
#[derive(Clone, Debug)]
pub(crate) enum Constraint {
    Words(String),
    Code(Span),
}

#[derive(Clone, Debug)]
pub(crate) enum TestSource {
    /// An input or a folder of them, by its path from the rules file.
    Files(String, Span),
    Draws(Draws),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Draws {
    pub count: usize,
    /// Without one, the sizes are mixed.
    pub size: Option<Size>,
    pub seed: u64,
    /// An index into [`TestPlan::scores`].
    pub score: Option<usize>,
    pub span: Span,
}

/// How large an input to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(playground, derive(serde::Deserialize), serde(rename_all = "camelCase"))]
pub(crate) enum Size {
    /// Small enough to work through on paper
    Small,
    /// Sides up to about 30, and lists up to about 300
    Mid,
    /// At the limits
    Max,
}

impl Size {
    pub const ALL: [Self; 3] = [Self::Small, Self::Mid, Self::Max];

    pub fn name(self) -> &'static str {
        match self {
            Self::Small => "small",
            Self::Mid => "mid",
            Self::Max => "max",
        }
    }
}
