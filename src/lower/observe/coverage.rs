//! Notes which rules, alternatives and branches fire.

use crate::diagnostic::Span;
use crate::lower::Lowerer;
use crate::program::Stmt;

impl Lowerer<'_> {
    /// Notes that the rule or the alternative with this span has fired.
    pub fn note_fired(&mut self, span: Span) {
        if let Ok(probe) = self.probes.binary_search_by_key(&span, |probe| probe.span) {
            self.ir.call_infallible("note_fired", [], move |rt, []| rt.fired[probe] = true);
        }
    }

    /// The statements of one branch of an `if` or a `match`, or the `else` of a `try`.
    pub fn take_branch(&mut self, block: &[Stmt]) {
        if let Some(first) = block.first() {
            self.note_fired(first.span);
        }
        self.statements(block);
    }
}
