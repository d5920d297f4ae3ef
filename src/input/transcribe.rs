//! Reads an input onto tapes, so that one which was not drawn can be shrunk all the same.

use std::sync::Arc;

use super::nets::{FACES, Net, NetShape};
use super::read::Reader;
use super::spec::{ANY_COORDINATE, extent_of, placing_symbol};
use super::spec::{
    Codebook, FormId, FormSpec, GridFace, GridSpec, Limits, ListSpec, Placed, RowSink, TextKind,
};
use super::tape::{Entry, GridSymbols, Number, Tape};
use super::{SizeAssumptions, Supply};
use crate::diagnostic::{Diagnostic, Span};

/// The limits of the count of a list, or of a side of a grid, that the input does not state.
pub(super) const OPEN_SIZE: Limits = Limits::new(1, i64::MAX);

#[derive(Debug)]
pub(super) struct Transcriber {
    pub reader: Reader,
    /// One for each case so far.
    pub tapes: Vec<Tape>,
    /// For each open list, where its count is on the tape if it needs one, and that count so far.
    lists: Vec<(Option<usize>, i64)>,
}

impl Transcriber {
    pub fn new(reader: Reader) -> Self {
        Self { reader, tapes: Vec::new(), lists: Vec::new() }
    }

    fn tape(&mut self) -> &mut Tape {
        self.tapes.last_mut().expect("a case starts before anything in it is read")
    }

    fn number(&mut self, value: i64, limits: Limits, is_size: bool) -> i64 {
        self.tape().entries.push(Entry::Number(Number { value, limits, is_size }));
        value
    }

    /// If a map is a net, records it as `draw::nets` does, in place of its rows and columns.
    fn net(&mut self, grid: &GridSpec, map: &GridFace, symbols: &[i64]) -> Option<()> {
        let (blank, columns) = (grid.net_blank?, map.extent[2]);
        let net = Net::of_map(symbols, columns, blank)?;
        let shapes = NetShape::all();
        let shape = shapes.binary_search(&net.shape).ok()?;
        let entries = &mut self.tape().entries;
        entries.truncate(entries.len().checked_sub(2)?);
        self.number(shape as i64, Limits::counted(0, shapes.len() as i64), false);
        self.number(net.side as i64, OPEN_SIZE, true);
        let faces = GridFace { extent: [FACES, net.side, net.side], ..map.clone() };
        let symbols = net.cells().map(|[row, column]| symbols[row * columns + column]).collect();
        let faces = GridSymbols::new(&grid.without(blank), &faces, symbols);
        self.tape().entries.push(Entry::Grid(Box::new(faces)));
        Some(())
    }
}

impl Supply for Transcriber {
    fn int(&mut self, spec: &FormSpec, limits: Limits) -> Result<i64, Diagnostic> {
        let value = self.reader.int(spec, limits)?;
        Ok(self.number(value, limits, spec.role.is_size()))
    }

    fn bounded_int(&mut self, spec: &FormSpec, limits: Limits) -> Result<i64, Diagnostic> {
        let value = self.reader.bounded_int(spec, limits)?;
        Ok(self.number(value, limits, false))
    }

    fn code(&mut self, spec: &FormSpec, codebook: &Codebook) -> Result<i64, Diagnostic> {
        let symbol = self.reader.code(spec, codebook)?;
        self.number(codebook.position(symbol).unwrap_or(0) as i64, codebook.positions(), false);
        Ok(symbol)
    }

    fn cell(&mut self, spec: &FormSpec, axes: &[Limits]) -> Result<[i64; 3], Diagnostic> {
        let cell = self.reader.cell(spec, axes)?;
        if axes.contains(&ANY_COORDINATE) {
            for &number in &cell[3 - axes.len()..] {
                self.number(number, ANY_COORDINATE, false);
            }
            return Ok(cell);
        }
        let (first, extent) = extent_of(axes);
        let at = [0, 1, 2].map(|axis| (cell[axis] - first[axis]) as usize);
        self.tape().entries.push(Entry::Cell { at, extent });
        Ok(cell)
    }

    fn text(&mut self, spec: &FormSpec, kind: TextKind) -> Result<String, Diagnostic> {
        let text = self.reader.text(spec, kind)?;
        self.tape().entries.push(Entry::Text(text.clone()));
        Ok(text)
    }

    fn literal(&mut self, spec: &FormSpec) -> Result<(), Diagnostic> {
        self.reader.literal(spec)
    }

    fn open_list(&mut self, list: &Arc<ListSpec>, count: Option<i64>) -> Result<(), Diagnostic> {
        let at = self.tape().entries.len();
        if count.is_none() {
            self.number(0, OPEN_SIZE, true);
        }
        if list.is_wrapped {
            let lines = self.reader.lines_left() as i64;
            self.number(OPEN_SIZE.nearest(lines), OPEN_SIZE, false);
        }
        self.lists.push((count.is_none().then_some(at), 0));
        self.tape().begin_group();
        self.reader.open_list(list, count)
    }

    fn next_item(&mut self, list: &ListSpec) -> Result<bool, Diagnostic> {
        let more = self.reader.next_item(list)?;
        let (count_at, begun) = self.lists.pop().unwrap_or_default();
        if begun > 0 {
            self.tape().end_group();
        }
        if more {
            self.lists.push((count_at, begun + 1));
            self.tape().begin_group();
            return Ok(true);
        }
        self.tape().end_group();
        if let Some(Entry::Number(count)) = count_at.map(|at| &mut self.tape().entries[at]) {
            count.value = begun;
            count.limits.low = begun.min(OPEN_SIZE.low);
        }
        Ok(false)
    }

    fn end_line(&mut self) -> Result<(), Diagnostic> {
        self.reader.end_line()
    }

    fn blank_line(&mut self, declared: Span) -> Result<(), Diagnostic> {
        self.reader.blank_line(declared)
    }

    fn begin_distinct(&mut self, form: FormId) {
        self.reader.begin_distinct(form);
    }

    fn end_distinct(&mut self, spec: &FormSpec) -> Result<(), Diagnostic> {
        self.reader.end_distinct(spec)
    }

    fn grid_size(
        &mut self,
        grid: &GridSpec,
        assumed: &SizeAssumptions,
    ) -> Result<[i64; 2], Diagnostic> {
        Ok(self.reader.grid_size(grid, assumed)?.map(|size| self.number(size, OPEN_SIZE, true)))
    }

    fn grid(
        &mut self,
        grid: &GridSpec,
        face: &GridFace,
        sink: RowSink<'_>,
    ) -> Result<Vec<Placed>, Diagnostic> {
        let mut symbols = Vec::new();
        let placed = self.reader.grid(grid, face, &mut |index, row| {
            symbols.extend_from_slice(row);
            sink(index, row);
        })?;
        for piece in &placed {
            symbols[piece.row * face.extent[2] + piece.column] = placing_symbol(piece.placing);
        }
        if self.net(grid, face, &symbols).is_none() {
            self.tape().entries.push(Entry::Grid(Box::new(GridSymbols::new(grid, face, symbols))));
        }
        Ok(placed)
    }

    fn position(&self) -> (usize, usize) {
        self.reader.position()
    }
}
