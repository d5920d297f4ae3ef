//! Tells a trace which parts of the state are written, so that it need look at no others.
//!
//! Services do that through the runtime's `log` methods. This file does it for lowered code.

use crate::ir::{Address, WORD_SIZE, Word, field};
use crate::lower::Lowerer;
use crate::lower::emit::Binding;
use crate::runtime::observer::Signal;

impl Lowerer<'_> {
    /// The word at this address is about to be written, or some part of the value that starts there.
    pub fn observe_write(&mut self, root: Address) {
        if self.is_tracing() {
            self.ir.call_runtime("signal_write", [self.ir.address_of(root)], |rt, [at]| {
                rt.signal_write(at, WORD_SIZE)
            });
        }
    }

    /// Counts as written the variables that are in scope beyond this depth, which are new. One may
    /// lie where an earlier one did.
    pub(super) fn observe_declarations(&mut self, depth: usize) {
        for local in self.locals.in_scope().skip(depth).collect::<Vec<_>>() {
            if let Binding::Boxed { at, .. } = *self.locals.get(local) {
                self.observe_write(field(at, 0));
            }
        }
    }

    /// A mark of the journal is about to be opened. In a trace, this gives what `observe_undo` needs.
    pub fn observe_mark(&mut self) -> Option<Word> {
        self.is_tracing()
            .then(|| self.ir.call_infallible("signal_mark", [], |rt, []| rt.signal_mark()))
    }

    /// What was done since a mark has been undone.
    pub fn observe_undo(&mut self, position: Option<Word>) {
        if let Some(position) = position {
            self.ir.call_runtime("signal_undone", [position], |rt, [position]| {
                rt.notify(Signal::Undone(position as usize))
            });
        }
    }
}
