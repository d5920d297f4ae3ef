//! The two sets of inputs that a draw can aim at.

use crate::program::Setup;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Domain {
    /// The valid inputs that keep to every convention, which is what a `usually` states.
    Usual,
    /// Every valid input.
    Valid,
}

impl Domain {
    /// Whether what this step of set-up demands is true of every input in the domain.
    pub(super) fn meets(self, step: &Setup) -> bool {
        self == Self::Usual || !step.is_convention()
    }
}

/// One value for each domain, since the set-up is lowered once for both.
#[derive(Clone, Debug, Default)]
pub(crate) struct PerDomain<T> {
    usual: T,
    valid: T,
}

impl<T> PerDomain<T> {
    pub(super) fn new(value: impl Fn(Domain) -> T) -> Self {
        Self { usual: value(Domain::Usual), valid: value(Domain::Valid) }
    }

    pub fn get(&self, domain: Domain) -> &T {
        match domain {
            Domain::Usual => &self.usual,
            Domain::Valid => &self.valid,
        }
    }
}
