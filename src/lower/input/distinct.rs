//! Tells the source where a `distinct` form starts and ends. It compares what lies between.

use crate::input::FormSpec;
use crate::ir::Label;
use crate::lower::{Lowerer, Mode};

impl Lowerer<'_> {
    /// Lowers `read`, which reads the form.
    pub(super) fn keeping_distinct<T>(
        &mut self,
        spec: &FormSpec,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if !spec.is_distinct {
            return read(self);
        }
        let (id, spec) = (spec.id, spec.clone());
        self.ir.call_infallible("begin_distinct", [], move |rt, []| {
            rt.input.supply().begin_distinct(id)
        });
        let value = read(self);
        self.ir.call_runtime("end_distinct", [], move |rt, []| rt.end_distinct(&spec));
        value
    }

    /// Ends an item of a list. If a draw takes it back for repeating another, this jumps to `again`.
    pub(super) fn redraw_if_repeated(&mut self, again: Label) {
        if self.mode == Mode::Generate {
            let is_taken_back = self.ir.call_runtime("redraw_if_repeated", [], |rt, []| {
                rt.input.case_generator().map_or(Ok(false), |it| it.redraw_if_repeated())
            });
            self.ir.jump_if(is_taken_back, again);
        }
    }
}
