//! `board()`, and what the set-up must remember for it.

use crate::ir::Word;
use crate::lower::Lowerer;
use crate::lower::emit::Val;
use crate::program::{Expr, ExprKind, FormKind, Placing};

impl Lowerer<'_> {
    pub(super) fn board_text(&mut self, arguments: &[Expr]) -> Val {
        let program = self.program;
        let layer = match arguments {
            [Expr { kind: ExprKind::Layer(layer), .. }] => Some(*layer),
            _ => program.board_layer(),
        };
        let grid = program.grids().find(|(_, grid)| Some(grid.layer) == layer);
        let coded = match grid.map(|(_, grid)| &grid.cell.kind) {
            Some(FormKind::Codes { values, .. }) => self.word(values),
            _ => 0.into(),
        };
        Val::of(self.ir.call_allocating("board", [coded], move |rt, [coded]| {
            let text = rt.board_text(layer, Some(coded).filter(|list| *list != 0))?;
            rt.heap.text_of(&text)
        }))
    }

    /// A piece has been read from this code. Only a run that shows its board takes note.
    pub fn note_code_read(&mut self, placing: &Placing, piece: Word, code: Word) {
        let is_shown = self.program.uses.board || self.is_tracing();
        if is_shown && self.program.codes_of(placing.placement.kind).is_ambiguous() {
            let entry = placing.span;
            self.ir.call_infallible("note_code_read", [piece, code], move |rt, [piece, code]| {
                rt.note_code_read(piece, entry, code)
            });
        }
    }
}
