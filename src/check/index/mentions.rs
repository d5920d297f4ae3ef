//! What the checker records for the index as it resolves names.

use crate::check::state::Referent;
use crate::diagnostic::Span;
use crate::program::LocalId;

/// Records nothing unless it is enabled, since only the editor needs an index.
#[derive(Default)]
pub(in crate::check) struct Mentions {
    is_enabled: bool,
    pub(super) names: Vec<(Span, Referent)>,
    /// The block or construct that each local belongs to.
    pub(super) regions: Vec<(LocalId, Span)>,
    /// The locals of comprehensions, which the item can use although it is written before them.
    pub(super) used_ahead: foldhash::HashSet<LocalId>,
    /// Each name after a dot, and all that could stand there.
    pub(super) members: Vec<(Span, Vec<Referent>)>,
}

impl Mentions {
    pub fn new(is_enabled: bool) -> Self {
        Self { is_enabled, ..Self::default() }
    }

    pub fn is_enabled(&self) -> bool {
        self.is_enabled
    }

    /// Records what the name at `span` stands for.
    pub fn add(&mut self, span: Span, referent: Referent) {
        if self.is_enabled {
            self.names.push((span, referent));
        }
    }

    /// Records that these locals are in scope from their declarations to the end of `region`.
    pub fn add_scope(&mut self, locals: &[(&str, LocalId)], region: Span) {
        if self.is_enabled {
            self.regions.extend(locals.iter().map(|&(_, id)| (id, region)));
        }
    }

    /// Records that these locals are in scope from the very start of their regions.
    pub fn add_used_ahead(&mut self, locals: &[(&str, LocalId)]) {
        if self.is_enabled {
            self.used_ahead.extend(locals.iter().map(|&(_, id)| id));
        }
    }

    /// Records what could stand in place of the name at `span`, which follows a dot.
    pub fn add_members(&mut self, span: Span, members: impl FnOnce() -> Vec<Referent>) {
        if self.is_enabled {
            self.members.push((span, members()));
        }
    }
}
