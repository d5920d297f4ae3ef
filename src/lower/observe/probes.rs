//! Notes which rules and alternatives fire, for coverage.

use crate::diagnostic::Span;
use crate::lower::{Lowerer, Mode};
use crate::program::{Body, Program};

/// A rule or an alternative, which may or may not fire in a run.
#[derive(Clone, Debug)]
pub(crate) struct Probe {
    pub name: String,
    pub span: Span,
}

pub(in crate::lower) fn probes(program: &Program) -> Vec<Probe> {
    let mut probes = Vec::new();
    for function in &program.functions {
        match &function.body {
            Body::Rule(_) => {
                probes.push(Probe { name: function.name.clone(), span: function.span })
            }
            Body::Priority(alternatives) => {
                probes.extend(alternatives.iter().map(|alternative| Probe {
                    name: format!("{}.{}", function.name, alternative.name),
                    span: alternative.span,
                }))
            }
            _ => {}
        }
    }
    probes
}

impl Lowerer<'_> {
    /// Notes that the rule or the alternative with this span has fired.
    pub(in crate::lower) fn note_fired(&mut self, span: Span) {
        if self.mode == Mode::Cover
            && let Some(probe) = self.probes.iter().position(|probe| probe.span == span)
        {
            self.act([], move |rt, []| rt.fired[probe] = true);
        }
    }
}
