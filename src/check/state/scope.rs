//! The locals that are in scope, and what the code being checked is allowed to do.

use crate::program::{KindId, LocalId};

#[derive(Default)]
pub(in crate::check) struct Scope<'a> {
    /// The innermost last.
    locals: Vec<(&'a str, LocalId)>,
    /// Inside a `piece`, the kind whose fields can be named without a dot.
    pub piece: Option<KindId>,
    /// Whether `number` can be named so too, as it can in `blocked`.
    pub sees_number: bool,
    pub context: Context,
}

#[derive(Clone, Copy, Default)]
pub(in crate::check) struct Context {
    pub pure: Option<Pure>,
    pub exit: Exit,
    /// Whether the code is in a `generate`, where a failure means that the input is drawn again.
    pub generating: bool,
    /// Whether the code is in `accept`, and in nothing that could undo it.
    pub may_read_answer: bool,
}

/// Code that may change nothing but its own variables.
#[derive(Clone, Copy)]
pub(in crate::check) struct Pure {
    pub owner: PureKind,
    /// The locals with this id or a greater one are its own.
    pub first_local: LocalId,
    /// Whether a `when` is allowed here, because something would catch its failure.
    pub may_fail: bool,
}

/// Why code is pure, for messages.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::check) enum PureKind {
    Def,
    /// A block that gives a value.
    Value,
    SearchStep,
}

/// The innermost construct that a `break` or a `continue` would have to leave.
#[derive(Clone, Copy, Default)]
pub(in crate::check) enum Exit {
    #[default]
    Nothing,
    Loop,
    /// A construct that cannot be left so, as a message names it.
    Barred(&'static str),
}

impl<'a> Scope<'a> {
    /// The locals in scope, the innermost last.
    pub fn locals(&self) -> &[(&'a str, LocalId)] {
        &self.locals
    }

    pub fn find(&self, name: &str) -> Option<LocalId> {
        self.locals.iter().rev().find(|(known, _)| *known == name).map(|&(_, id)| id)
    }

    pub fn push(&mut self, name: &'a str, local: LocalId) {
        self.locals.push((name, local));
    }

    /// Takes all but the outermost `count` locals out of scope.
    pub fn truncate(&mut self, count: usize) {
        self.locals.truncate(count);
    }

    pub fn replace_locals(&mut self, locals: Vec<(&'a str, LocalId)>) {
        self.locals = locals;
    }
}
