//! What the code being lowered lies within, and where it goes on a failure, a `break` or a `none`.

use crate::diagnostic::Span;
use crate::ir::{Label, Location, Reg, Word};
use crate::program::LocalId;

/// Passed down the walk by [`Lowerer::within`](super::Lowerer::within).
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    pub on_fail: OnFail,
    /// Whether a failure that is caught can only lead on to one that is not.
    pub is_last_resort: bool,
    /// Whether a write may have to be undone, and so is logged in the journal.
    pub journaled: bool,
    /// How many marks of the journal this function has open.
    pub marks: u32,
    pub exits: Option<LoopExits>,
    /// The enclosing `together`, which defers writes.
    pub together: Option<TogetherId>,
    /// Whether this is code of the entry function that nothing will undo or defer. No caller has
    /// locals then, so `recycle_pieces` can tell from those in scope whether a piece is still held.
    pub outermost: bool,
    /// Whether this is part of reading an item of the input. That changes the state by other means
    /// than statements, so no call made here may rely on what a `memo def` remembers.
    pub reads_input: bool,
    pub watch: Watch,
    /// Whether a trace may explain the values that this code works out.
    pub explains: bool,
    /// In a loop that may keep the best of its what-ifs, how many locals were in scope before it.
    pub outside_trials: Option<usize>,
    /// In a step of a search, where to go to give up all the targets that are left.
    pub no_target: Option<Label>,
    /// While a move is tested before it is made: the piece's name, and the cell and slot of its `at`.
    pub arrival: Option<(LocalId, [Word; 2])>,
}

impl Context {
    /// Whether a failure here ends the run, so that nothing need be undone for it.
    pub fn is_failure_fatal(&self) -> bool {
        self.is_last_resort || !matches!(self.on_fail, OnFail::Catch(..))
    }
}

/// What a failure does.
#[derive(Clone, Copy, Default)]
pub(super) enum OnFail {
    /// Nothing catches it, so it ends the run.
    #[default]
    Error,
    /// It ends the run because a plain `for` passes no failure on, which the message explains.
    ErrorInLoop,
    /// Puts the number of its cause in the register, and jumps.
    Catch(Label, Reg),
}

/// Where `break` and `continue` go.
#[derive(Clone, Copy)]
pub(super) struct LoopExits {
    pub done: Label,
    pub next: Label,
    /// How many marks of the journal were open outside the loop. A jump commits the others.
    pub marks: u32,
}

/// Numbers the `together` blocks in the order in which they are lowered.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct TogetherId(pub usize);

/// How a trace watches the statements being lowered.
#[derive(Clone, Copy, Default)]
pub(super) struct Watch {
    /// Whether each statement is reported. That is not so outside a trace, nor for statements that
    /// only work out a value.
    pub on: bool,
    /// Whether they are written in `run` itself, and not in a rule.
    pub in_run: bool,
    pub in_loop: bool,
    /// How many activities a `break` or a `continue` here leaves, and so must close.
    pub open: u32,
    /// In a `for` with several sources: the first, and the register that counts its items.
    pub rounds: Option<(Span, Reg)>,
}

/// What a `none` does.
#[derive(Clone, Copy)]
pub(super) enum IfNone {
    Jump(Label),
    /// Puts its tag in the register, and jumps.
    Record(Label, Reg),
    /// Ends the run with an error at this location, where a value was needed.
    Error(Location),
}

/// The cause with which a `when` or an `ensure` fails.
pub(crate) const UNMET: &str = "this condition does not hold";
