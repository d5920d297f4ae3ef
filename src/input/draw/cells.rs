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
            return Ok(self.choose_free_cell(spec, axes.len()));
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

    /// Coordinates that nothing limits, each of which goes on the tape as a number. Since they size
    /// the world, fresh ones lie in a box that is as large as a world of this draw.
    fn choose_free_cell(&mut self, spec: &FormSpec, dimensions: usize) -> [i64; 3] {
        let (is_forced, is_distinct) = (!self.forced.is_empty(), self.is_in_distinct());
        let fresh = self.fresh_choices.as_mut().map_or([0; 3], |choices| {
            let extent = match (choices.size, dimensions) {
                (Size::Small, 2) => [1, 7, 7],
                (Size::Mid, 2) => [1, 31, 31],
                (Size::Max, 2) => [1, 1_000, 1_000],
                (Size::Small, _) => [4; 3],
                (Size::Mid, _) => [10; 3],
                (Size::Max, _) => [100; 3],
            };
            self.distributions.cell(&mut choices.random, spec, extent, is_distinct)
        });
        let mut cell = [0; 3];
        for axis in 3 - dimensions..3 {
            cell[axis] = match is_forced {
                true => self.forced.pop_front().inspect(|it| self.note_forced(*it)).unwrap_or(0),
                false => self.free_coordinate(spec, fresh[axis] as i64),
            };
        }
        if cell.iter().all(|number| *number >= 0) {
            self.distributions.note_cell(cell.map(|number| number as usize));
        }
        cell
    }

    /// The next number of the replay, or else the `fresh` one. It goes on the tape.
    fn free_coordinate(&mut self, spec: &FormSpec, fresh: i64) -> i64 {
        let value = match self.replay.next() {
            Some(Entry::Number(old)) => old.value,
            _ => fresh,
        };
        let value = self.choose_free(spec, value, ANY_COORDINATE, Limits::new(value, value));
        let number = Number { value, limits: ANY_COORDINATE, is_size: false };
        self.tape.entries.push(Entry::Number(number));
        value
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
