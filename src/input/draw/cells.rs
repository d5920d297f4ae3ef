//! Draws a cell, on a face or before there is a world.

use super::{CaseGenerator, Size};
use crate::diagnostic::Diagnostic;
use crate::input::messages::undrawable;
use crate::input::spec::{ANY_COORDINATE, FormSpec, Limits, extent_of};
use crate::input::tape::{Entry, Number, flatten, unflatten};

impl CaseGenerator {
    /// A level, a row and a column within the axes.
    pub(super) fn choose_cell(
        &mut self,
        spec: &FormSpec,
        axes: &[Limits],
    ) -> Result<[i64; 3], Diagnostic> {
        if axes.contains(&ANY_COORDINATE) {
            return Ok(self.choose_free_cell(spec));
        }
        let (first, extent) = extent_of(axes);
        let off_board = || undrawable(spec, format!("`{}` is off the board", spec.name));
        let mut at = [0; 3];
        if self.forced.is_empty() {
            let (cut, is_distinct) = (self.replay.cut, self.is_in_distinct());
            at = match (self.replay.next(), &mut self.fresh_choices) {
                _ if extent.contains(&0) => return Err(off_board()),
                (Some(Entry::Cell { at, extent: old }), _) => cut.moved(*at, *old, extent),
                (_, Some(fresh_choices)) => {
                    self.distributions.cell(&mut fresh_choices.random, spec, extent, is_distinct)
                }
                (_, None) => at,
            };
            let cells = Limits::counted(0, extent.iter().product::<usize>() as i64);
            let free = self.choose_free(spec, flatten(at, extent) as i64, cells, cells);
            at = unflatten(free as usize, extent);
            self.tape.entries.push(Entry::Cell { at, extent });
        } else {
            for axis in 3 - axes.len()..3 {
                let offset = usize::try_from(self.forced.pop_front().unwrap_or(0) - first[axis]);
                at[axis] = offset.ok().filter(|&it| it < extent[axis]).ok_or_else(off_board)?;
            }
            self.note_forced(flatten(at, extent) as i64);
        }
        self.distributions.note_cell(at);
        Ok([0, 1, 2].map(|axis| first[axis] + at[axis] as i64))
    }

    /// A row and a column that nothing limits, which go on the tape as two numbers. Since they
    /// size the world, fresh ones lie in a square that is as large as a world of this draw.
    fn choose_free_cell(&mut self, spec: &FormSpec) -> [i64; 3] {
        if let Some(row) = self.forced.pop_front() {
            let column = self.forced.pop_front().unwrap_or(0);
            [row, column].into_iter().for_each(|number| self.note_forced(number));
            return [0, row, column];
        }
        let is_distinct = self.is_in_distinct();
        let fresh = self.fresh_choices.as_mut().map_or([0; 3], |choices| {
            let side = match choices.size {
                Size::Small => 7,
                Size::Mid => 31,
                Size::Max => 1_000,
            };
            self.distributions.cell(&mut choices.random, spec, [1, side, side], is_distinct)
        });
        let [row, column] = [fresh[1], fresh[2]].map(|fresh| {
            let value = match self.replay.next() {
                Some(Entry::Number(old)) => old.value,
                _ => fresh as i64,
            };
            let value = self.choose_free(spec, value, ANY_COORDINATE, Limits::new(value, value));
            let number = Number { value, limits: ANY_COORDINATE, is_size: false };
            self.tape.entries.push(Entry::Number(number));
            value
        });
        if let (Ok(row), Ok(column)) = (row.try_into(), column.try_into()) {
            self.distributions.note_cell([0, row, column]);
        }
        [0, row, column]
    }

    pub(super) fn write_cell(&mut self, spec: &FormSpec, cell: [i64; 3], dimensions: usize) {
        for (index, axis) in spec.axes_as_written(dimensions).enumerate() {
            if let Some(separator) = spec.cell_syntax.separator.as_ref().filter(|_| index > 0) {
                self.writer.literal(separator);
            }
            self.writer.number(cell[axis], spec.packed);
        }
    }
}
