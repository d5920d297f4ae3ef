//! The reader as a [`Supply`]. Each value is also noted for any `distinct` form that it lies in.

use std::sync::Arc;

use super::Reader;
use crate::diagnostic::{Diagnostic, Span};
use crate::input::spec::{
    Codebook, FormId, FormSpec, GridFace, GridSpec, Limits, ListSpec, Placed, RowSink, TextKind,
};
use crate::input::{SizeAssumptions, Supply, messages};

impl Supply for Reader {
    fn int(&mut self, spec: &FormSpec, limits: Limits) -> Result<i64, Diagnostic> {
        self.read_int(spec, limits).inspect(|&number| self.seen.note([number]))
    }

    fn bounded_int(&mut self, spec: &FormSpec, limits: Limits) -> Result<i64, Diagnostic> {
        self.enter_value(spec, 1)?;
        let (number, span) = self.take_number(spec)?;
        self.seen.note([number]);
        if limits.holds(number) {
            return Ok(number);
        }
        self.unknown_code(spec, span, &messages::known_numbers(limits), !limits.is_empty())?;
        Ok(limits.low)
    }

    fn code(&mut self, spec: &FormSpec, codebook: &Codebook) -> Result<i64, Diagnostic> {
        self.enter_value(spec, 1)?;
        self.refuse_indented_word(spec)?;
        self.take_code(spec, codebook).inspect(|&symbol| self.seen.note([symbol]))
    }

    fn cell(&mut self, spec: &FormSpec, axes: &[Limits]) -> Result<[i64; 3], Diagnostic> {
        let (mut cell, start) = ([0; 3], self.scanner.at);
        for (index, axis) in spec.axes_as_written(axes.len()).enumerate() {
            if let Some(separator) = spec.cell_syntax.separator.as_ref().filter(|_| index > 0) {
                self.read_literal(spec, separator)?;
            }
            self.enter_value(spec, 1)?;
            cell[axis] = self.take_number(spec)?.0;
        }
        self.seen.note(cell);
        let limits = |axis: usize| axes[axis + axes.len() - 3];
        let Some(axis) = spec.axes_as_written(axes.len()).find(|&it| !limits(it).holds(cell[it]))
        else {
            return Ok(cell);
        };
        let span = Span::new(start, self.scanner.last_end);
        Err(self.blame(messages::off_board(spec, axis, cell[axis], limits(axis), span)))
    }

    fn text(&mut self, spec: &FormSpec, kind: TextKind) -> Result<String, Diagnostic> {
        self.read_text(spec, kind).inspect(|text| self.seen.note_text(text))
    }

    fn literal(&mut self, spec: &FormSpec) -> Result<(), Diagnostic> {
        self.read_literal(spec, &spec.name)
    }

    fn open_list(&mut self, list: &Arc<ListSpec>, count: Option<i64>) -> Result<(), Diagnostic> {
        self.begin_list(list, count)
    }

    fn next_item(&mut self, list: &ListSpec) -> Result<bool, Diagnostic> {
        self.continue_list(list)
    }

    fn end_line(&mut self) -> Result<(), Diagnostic> {
        self.close_line()
    }

    fn blank_line(&mut self, declared: Span) -> Result<(), Diagnostic> {
        self.read_blank_line(declared)
    }

    fn begin_distinct(&mut self, _: FormId) {
        self.seen.begin(self.scanner.at);
    }

    fn end_distinct(&mut self, spec: &FormSpec) -> Result<(), Diagnostic> {
        self.compare_form(spec)
    }

    fn grid_size(&mut self, grid: &GridSpec, _: &SizeAssumptions) -> Result<[i64; 2], Diagnostic> {
        self.measure_grid(grid)
    }

    fn grid(
        &mut self,
        grid: &GridSpec,
        face: &GridFace,
        sink: RowSink<'_>,
    ) -> Result<Vec<Placed>, Diagnostic> {
        self.read_grid(grid, face, sink)
    }

    fn position(&self) -> (usize, usize) {
        (self.scanner.last_end, self.scanner.at)
    }
}
