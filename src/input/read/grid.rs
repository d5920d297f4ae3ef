//! Reads a grid. A row that is laid out as a judge writes it takes a fast path, through a table of
//! bytes. Any other is read value by value, which finds out what is wrong with it, if anything.

use super::Reader;
use super::fast_row::FastRowReader;
use super::layout::Repeat;
use super::scan::{count_values, first_line, is_blank, is_invisible, plain_number, words};
use crate::diagnostic::{Diagnostic, Span};
use crate::input::messages::{self, counted};
use crate::input::spec::{
    Alphabet, GridFace, GridSpec, LEAST_VALUE, Limits, NO_SYMBOL, Placed, RowSink, placing_of,
};

impl Reader {
    /// The rows and columns of a grid that ends at a blank line.
    pub(super) fn measure_grid(&mut self, grid: &GridSpec) -> Result<[i64; 2], Diagnostic> {
        if self.scanner.is_done() {
            return Err(self.cut_short(&grid.spec));
        }
        let (start, packed) = (self.scanner.clone(), grid.spec.packed);
        let (mut rows, mut widths) = (0, Vec::new());
        loop {
            let margin = self.margin(grid);
            let line = first_line(self.scanner.rest());
            if has_space_code(grid) {
                let line = if grid.is_outline { line.trim_end_matches(is_blank) } else { line };
                let cells = line.chars().filter(|&it| !is_invisible(it));
                widths = vec![widths.pop().unwrap_or(0).max(margin + cells.count())];
            } else if rows < 3 {
                widths.push(count_values(line, packed));
            }
            rows += 1;
            self.scanner.advance(line.len());
            if self.scanner.is_done() || self.take_blank_line(true) {
                break;
            }
        }
        self.scanner = start;
        // The first three rows vote on the width, so one damaged row does not decide it.
        let mut columns = match widths[..] {
            [_, second, third] if second == third => second,
            _ => widths[0],
        };
        let first_word = words(self.scanner.rest()).next().map_or(0, |word| word.chars().count());
        // A packed grid that was pasted onto one line has a word for each row.
        if packed && rows == 1 && first_word > 1 && !has_space_code(grid) {
            (rows, columns) = (columns.div_ceil(first_word), first_word);
        }
        self.sized_by_grid = true;
        Ok([rows as i64, columns as i64])
    }

    pub(super) fn read_grid(
        &mut self,
        grid: &GridSpec,
        face: &GridFace,
        sink: RowSink<'_>,
    ) -> Result<Vec<Placed>, Diagnostic> {
        let [levels, height, columns] = face.extent;
        let rows = if columns == 0 { 0 } else { levels * height };
        let (start, deviations) = (self.scanner.at, self.layout.deviations);
        let mut fast = FastRowReader::new(grid, face.limits, self.checks_limits());
        let (mut symbols, mut placed) = (Vec::new(), Vec::new());
        self.close_line()?;
        let blame = |reader: &Self, error| {
            reader.refuse_transposed(grid, start, rows, columns).err().unwrap_or(error)
        };
        for row in 0..rows {
            if self.scanner.is_done() {
                return Err(self.missing_rows(grid, row, rows));
            }
            if grid.has_blank_line_before(row, face) {
                self.read_blank_line(grid.spec.span)?;
            }
            let row_start = self.scanner.at;
            if grid.spec.packed && !has_space_code(grid) {
                self.refuse_indentation(&grid.spec)?;
            }
            let bytes = self.scanner.rest().as_bytes();
            if has_space_code(grid) {
                self.row_with_spaces(grid, columns, &mut symbols)?;
            } else if let Some(length) = fast.row(bytes, columns, &mut symbols) {
                self.enter(&grid.spec, columns, Repeat::Row)?;
                self.scanner.advance(length);
            } else {
                self.row_by_values(grid, face, &mut symbols).map_err(|it| blame(self, it))?;
                fast = FastRowReader::new(grid, face.limits, self.checks_limits());
            }
            if !grid.placings.is_empty() {
                self.take_placings(grid, (row, row_start), face, &mut symbols, &mut placed);
            }
            let row_span = Span::new(row_start, self.scanner.last_end);
            self.close_line().map_err(|it| blame(self, it))?;
            if grid.spec.is_distinct {
                let tokens: Vec<Span> = self.tokens_of_row(grid, row_start).collect();
                for (column, &symbol) in symbols.iter().enumerate() {
                    let token = tokens.get(column).filter(|_| !has_space_code(grid));
                    self.compare_cell(&grid.spec, symbol, *token.unwrap_or(&row_span))?;
                }
            }
            sink(row, &symbols);
        }
        if self.layout.deviations > deviations {
            self.refuse_transposed(grid, start, rows, columns)?;
        }
        if std::mem::take(&mut self.sized_by_grid) && !self.scanner.is_done() {
            self.take_blank_line(true);
        }
        Ok(placed)
    }

    fn row_by_values(
        &mut self,
        grid: &GridSpec,
        face: &GridFace,
        symbols: &mut Vec<i64>,
    ) -> Result<(), Diagnostic> {
        let (spec, columns) = (&grid.spec, face.extent[2]);
        self.refuse_packed(grid, columns, face.limits)?;
        symbols.clear();
        for _ in 0..columns {
            if self.scanner.is_done() {
                return Err(match self.layout.short_line(&self.scanner, columns) {
                    Some(short) => short.describe(&self.scanner),
                    None => self.cut_short(spec),
                });
            }
            self.enter(spec, 1, Repeat::Row)?;
            symbols.push(self.take_symbol(grid, face.limits)?);
        }
        Ok(())
    }

    fn take_symbol(&mut self, grid: &GridSpec, limits: Limits) -> Result<i64, Diagnostic> {
        let spec = &grid.spec;
        if grid.alphabet == Alphabet::Codes || self.peek_code(spec, &grid.codebook).0.is_some() {
            return self.take_code(spec, &grid.codebook);
        }
        if grid.alphabet == Alphabet::Characters {
            let character = self.scanner.rest().chars().next().unwrap_or(' ');
            self.scanner.advance(character.len_utf8());
            return Ok(i64::from(u32::from(character)));
        }
        let (value, span) = self.take_number(spec)?;
        if value < LEAST_VALUE {
            return Err(messages::too_large(spec, &value.to_string(), span));
        }
        if !limits.holds(value) {
            if grid.alphabet == Alphabet::BoundedNumbers {
                self.unknown_code(
                    spec,
                    span,
                    &messages::known_numbers(limits),
                    !limits.is_empty(),
                )?;
                return Ok(limits.low);
            }
            self.beyond_limits(spec, value, limits, span)?;
        }
        Ok(value)
    }

    /// Reads a row of a grid in which a space is a code. The row is then a line, and the spaces at
    /// its end may have been lost.
    fn row_with_spaces(
        &mut self,
        grid: &GridSpec,
        columns: usize,
        symbols: &mut Vec<i64>,
    ) -> Result<(), Diagnostic> {
        let space = grid.codebook.by_byte[usize::from(b' ')];
        symbols.clear();
        symbols.resize(self.margin(grid).min(columns - 1), space);
        self.enter(&grid.spec, columns, Repeat::Row)?;
        loop {
            symbols.push(self.take_symbol(grid, Limits::ANY)?);
            let spaces = self.scanner.gap().chars().filter(|&it| !is_invisible(it)).count();
            if self.scanner.breaks > 0 || symbols.len() + spaces >= columns {
                symbols.resize(columns, space);
                return Ok(());
            }
            self.refuse_special_space(self.scanner.last_end..self.scanner.at)?;
            symbols.resize(symbols.len() + spaces, space);
        }
    }

    /// How many of the spaces that start the line are cells.
    fn margin(&self, grid: &GridSpec) -> usize {
        if has_space_code(grid) { self.scanner.margin() } else { 0 }
    }

    /// Moves the codes of `placing` from a row's symbols to `placed`, leaving what lies under each
    /// piece.
    fn take_placings(
        &self,
        grid: &GridSpec,
        (row, start): (usize, usize),
        face: &GridFace,
        symbols: &mut [i64],
        placed: &mut Vec<Placed>,
    ) {
        let mut tokens = self.tokens_of_row(grid, start);
        let mut passed = 0;
        for (column, symbol) in symbols.iter_mut().enumerate() {
            if let Some(placing) = placing_of(*symbol) {
                let token = tokens.nth(column - passed).filter(|_| !has_space_code(grid));
                let span = token.unwrap_or(Span::new(start, self.scanner.last_end));
                if placed.len() <= face.most_pieces {
                    placed.push(Placed { placing, row, column, span });
                }
                (*symbol, passed) = (grid.under(placing, face), column + 1);
            }
        }
    }

    /// Where the values of the row that has just been read lie, spaces aside.
    fn tokens_of_row(&self, grid: &GridSpec, start: usize) -> impl Iterator<Item = Span> {
        let (text, packed) = (&self.scanner.text()[start..self.scanner.last_end], grid.spec.packed);
        words(text).flat_map(move |word| word.split_inclusive(move |_| packed)).map(move |token| {
            let offset = token.as_ptr().addr() - text.as_ptr().addr() + start;
            Span::new(offset, offset + token.len())
        })
    }

    fn missing_rows(&self, grid: &GridSpec, read: usize, rows: usize) -> Diagnostic {
        if self.scanner.last_end == 0 {
            return self.cut_short(&grid.spec);
        }
        let (name, rows) = (&grid.spec.name, counted(rows, "row"));
        let error = self.at_the_end(format!("the input ends in `{name}`, after {read} of {rows}"));
        self.blame(error.at(grid.spec.span, "declared here"))
    }

    /// Refuses a row that should have spaces, but is one word with a character for each column.
    fn refuse_packed(
        &self,
        grid: &GridSpec,
        columns: usize,
        limits: Limits,
    ) -> Result<(), Diagnostic> {
        let word = self.scanner.token(false, &[]);
        let is_only_open_list =
            || self.scanner.breaks > 0 && words(first_line(self.scanner.rest())).count() == 1;
        let spaced = !grid.spec.packed && grid.alphabet != Alphabet::Characters;
        let is_value = || {
            let number = plain_number(word.as_bytes()).filter(|_| grid.alphabet != Alphabet::Codes);
            number.is_some_and(|(number, _)| limits.holds(number))
                || self.peek_code(&grid.spec, &grid.codebook).0.is_some()
        };
        if !spaced
            || columns < 2
            || word.chars().count() != columns
            || is_value()
            || !is_only_open_list()
        {
            return Ok(());
        }
        let message = format!("this row has no spaces between its {columns} values");
        Err(Diagnostic::error("packed-row", message)
            .at_input(Span::new(self.scanner.at, self.scanner.at + word.len()), "one word")
            .at(grid.spec.span, "declared with spaces here")
            .help("put spaces between the values, or declare a `packed grid`"))
    }

    /// Refuses a grid whose rows and columns are swapped. It has the right number of values, so a
    /// lenient reading would otherwise accept it.
    fn refuse_transposed(
        &self,
        grid: &GridSpec,
        start: usize,
        rows: usize,
        columns: usize,
    ) -> Result<(), Diagnostic> {
        let text = &self.scanner.text()[start..];
        let widths = text.split(['\n', '\r']).map(|line| count_values(line, grid.spec.packed));
        let alike = widths.filter(|&width| width > 0).take(columns).take_while(|&it| it == rows);
        if rows.min(columns) < 2 || rows == columns || alike.count() < columns {
            return Ok(());
        }
        let message = format!(
            "this grid has {columns} rows of {rows}, but should have {rows} rows of {columns}"
        );
        Err(Diagnostic::error("grid-transposed", message)
            .at_input(Span::new(start, self.scanner.line_at(start).end), "its first row")
            .at(grid.spec.span, "declared here")
            .help("check which of the sizes comes first, the rows or the columns"))
    }
}

fn has_space_code(grid: &GridSpec) -> bool {
    grid.spec.packed && grid.codebook.by_byte[usize::from(b' ')] != NO_SYMBOL
}
