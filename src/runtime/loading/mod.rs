//! Turns what the input's `Source` gives into the state of a run: cells, pieces and whole grids.

mod grids;
mod painted;
mod ranges;

pub(crate) use grids::{GridArguments, GridSchema, SymbolMeaning};
pub(crate) use ranges::RangeSchema;

use super::pieces::{Piece, kind_header, record};
use super::world::Area;
use super::world::geometry::{COORDINATE_LIMIT, Cell};
use super::{Fallible, Runtime};
use crate::diagnostic::{Diagnostic, Span};
use crate::input::{ANY_COORDINATE, Extent, FormSpec, Limits};
use crate::program::{KindId, Lattice};

impl Runtime {
    /// Reads a cell of `area`. Without one it is a cell of the first face, or in three dimensions
    /// of any level; or any cell at all, if there is no world yet.
    pub fn read_cell(&mut self, spec: &FormSpec, area: Option<Area>) -> Fallible<Cell> {
        let mut axes = match (area, self.board.faces.first()) {
            (Some(area), _) => self.axes_of(area, 1),
            (None, Some(first)) => self.axes_of(*first, self.board.faces.len() as i64),
            (None, None) => [ANY_COORDINATE; 3],
        };
        // A cell of an endless world is drawn among the given ones, but may be read anywhere.
        if area.is_none() && self.board.is_endless && self.input.case_generator().is_none() {
            for (axis, [before, after]) in axes.iter_mut().zip(self.endless_numbers()) {
                axis.low = if before { -COORDINATE_LIMIT } else { axis.low };
                axis.high = if after { COORDINATE_LIMIT - 1 } else { axis.high };
            }
        }
        let is_flat = self.board.lattice != Lattice::Cubic;
        let [level, row, column] = self.input.supply().cell(spec, &axes[usize::from(is_flat)..])?;
        let face = area.or(self.board.faces.first().copied()).unwrap_or_default();
        let face = self.numbers_of(face.corner)[0];
        self.numbered_cell([if is_flat { face } else { level }, row, column])
    }

    /// Ends a `distinct` form. What the reader keeps of its values counts toward the memory limit.
    pub fn end_distinct(&mut self, spec: &FormSpec) -> Fallible<()> {
        self.input.supply().end_distinct(spec)?;
        self.heap.memory.afford(self.input.distinct_size())
    }

    /// The levels, rows and columns of the first face, which are 0 until there is a world.
    pub fn first_extent(&self) -> Extent {
        let Some(face) = self.board.faces.first() else { return [0; 3] };
        let levels = if self.board.lattice == Lattice::Cubic { self.board.faces.len() } else { 1 };
        [levels, face.rows as usize, face.columns as usize]
    }

    /// Reads a number, and gives the piece of this kind that has it.
    pub fn read_piece_number(&mut self, spec: &FormSpec, kind: KindId) -> Fallible<Piece> {
        let highest =
            self.word(self.schema.kinds[kind.index()].header_at + kind_header::HIGHEST_NUMBER);
        let mark = self.input.mark();
        let number = self.input.supply().bounded_int(spec, Limits::new(1, highest))?;
        let has_it = |piece: &Piece| self.word(piece + record::NUMBER) == number;
        let index = number as usize - 1;
        let in_turn = (index < self.records_used(kind)).then(|| self.record_at(kind, index));
        if let Some(piece) = in_turn.filter(has_it).or_else(|| self.records(kind).find(has_it)) {
            return Ok(piece);
        }
        let message = format!("no {} has the number {number}", self.schema.program[kind].name);
        let error = Diagnostic::error("unknown-code", message);
        Err(error.at_input(self.input.since(mark), "").at(spec.span, "declared here"))
    }

    /// Gives the piece that was just read the number that its line states.
    pub fn label_piece(&mut self, piece: Piece, number: i64, declared: Span) -> Fallible<()> {
        let kind = &self.schema.program[self.kind_of(piece)];
        self.input.claim_name(format!("{} {number}", kind.name), declared)?;
        self.set_word(piece + record::NUMBER, number);
        Ok(())
    }

    /// Once the input has given the pieces of a kind their numbers, sorts its list by them, and has
    /// later pieces go on from the highest.
    pub fn finish_labels(&mut self, kind: KindId) -> Fallible<()> {
        let numbers = self.records(kind).map(|piece| self.word(piece + record::NUMBER));
        let highest = numbers.max().unwrap_or(0).max(0);
        self.set_word(
            self.schema.kinds[kind.index()].header_at + kind_header::HIGHEST_NUMBER,
            highest,
        );
        self.sort_records(kind);
        self.rebuild_piece_list(kind)
    }

    /// It is an error if a grid's code gives a piece the number that an earlier one got in its turn.
    /// This comes after [`Self::finish_labels`].
    pub fn refuse_shared_number(&self, kind: KindId, declared: Span) -> Fallible<()> {
        let mut last = None;
        let mut numbers = self.on_board(kind).map(|piece| self.word(piece + record::NUMBER));
        let Some(number) = numbers.find(|&it| last.replace(it) == Some(it)) else { return Ok(()) };
        let message = format!("the input has `{} {number}` twice", self.schema.program[kind].name);
        Err(Diagnostic::error("repeated-piece", message)
            .at(declared, "this gives the number again")
            .help("pieces that are read with no number count from 1; make them another kind"))
    }
}
