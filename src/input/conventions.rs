//! A convention is what a `usually` states of the judge's inputs. An input that breaks one is
//! valid, but unusual.

use std::sync::Arc;

use super::sample::Sampler;
use super::spec::Domain;
use super::trial::SetUp;
use crate::diagnostic::{Diagnostic, Origin, Span};

/// The code of the warning for a broken convention.
pub(crate) const UNUSUAL: &str = "unusual-input";

/// One warning for each convention that an input breaks.
#[derive(Debug, Default)]
pub(super) struct BrokenConventions(Vec<Diagnostic>);

impl BrokenConventions {
    /// Keeps the warning, unless an earlier case or part has broken the same convention.
    pub fn note(&mut self, warning: Diagnostic) {
        if !self.has(&warning) {
            self.0.push(warning);
        }
    }

    pub fn is_subset(&self, other: &Self) -> bool {
        self.0.iter().all(|warning| other.has(warning))
    }

    /// The narrowest domain that holds the input.
    pub fn domain(&self) -> Domain {
        if self.0.is_empty() { Domain::Usual } else { Domain::Valid }
    }

    /// Why the input is outside a domain, if it is.
    pub fn refusal_in(self, domain: Domain) -> Option<Diagnostic> {
        self.0.into_iter().next().filter(|_| domain == Domain::Usual)
    }

    pub fn into_warnings(self) -> Vec<Diagnostic> {
        self.0
    }

    fn has(&self, warning: &Diagnostic) -> bool {
        self.0.iter().any(|own| condition_of(own) == condition_of(warning))
    }
}

/// The place of a convention in the rules, which identifies it.
fn condition_of(warning: &Diagnostic) -> Option<Span> {
    let mut labels = warning.details().labels.iter();
    labels.find(|label| label.origin == Origin::Rules).map(|label| label.span)
}

impl<S: SetUp> Sampler<S> {
    /// As [`Self::is_valid`], but an unusual input passes only if such inputs are drawn too.
    pub fn is_in_domain(&mut self, text: &Arc<String>) -> Result<bool, Diagnostic> {
        let (trial, broken) = self.examine(text);
        if broken.refusal_in(self.domain).is_some() { Ok(false) } else { trial.validity() }
    }

    /// A sentence for each convention that an input breaks.
    pub fn unusual(&mut self, text: &Arc<String>) -> Vec<String> {
        self.examine(text).1.0.iter().map(|warning| format!("{warning}.")).collect()
    }
}
