//! Notes which rules, alternatives, steps and branches fire.

use crate::diagnostic::Span;
use crate::lower::Lowerer;
use crate::program::{Setup, Stmt};

impl Lowerer<'_> {
    /// Notes that the probe with this span has fired, if there is one.
    pub fn note_fired(&mut self, span: Span) {
        if let Ok(probe) = self.probes.list.binary_search_by_key(&span, |probe| probe.span) {
            self.ir.call_infallible("note_fired", [], move |rt, []| rt.coverage.hit(probe));
        }
    }

    /// The statements of one branch of an `if` or a `match`, or the `else` of a `try`.
    pub fn take_branch(&mut self, block: &[Stmt]) {
        if let Some(first) = block.first() {
            self.note_fired(first.span);
        }
        self.statements(block);
    }

    /// Lowers a step of the set-up, in which nothing counts unless an answer can depend on it.
    pub fn covering(&mut self, step: &Setup, lower: impl FnOnce(&mut Self)) {
        if self.probes.list.is_empty() || self.probes.are_counted_in(step) {
            return lower(self);
        }
        self.ir.call_infallible("pause_coverage", [], |rt, []| rt.coverage.is_paused = true);
        lower(self);
        self.ir.call_infallible("resume_coverage", [], |rt, []| rt.coverage.is_paused = false);
    }
}
