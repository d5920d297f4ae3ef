//! "Grids" in `docs/input.md`, and the pieces that a grid places.

use std::iter;
use std::ops::RangeInclusive;

use super::Interpreter;
use super::areas::Area;
use super::cells::Cell;
use super::errors::{Flow, require};
use super::input::UNCLEAN;
use super::pieces::PieceId;
use super::printing::spelling;
use super::text::characters;
use super::values::Value;
use crate::program::{CodeRange, FormKind, Grid, Placing, PlacingCodes, Type};

impl Interpreter<'_> {
    /// The rows and columns of `world as read`, whose grid comes next and ends at a blank line.
    pub(super) fn measure_first_grid(&mut self) -> Flow<(i64, i64)> {
        let (_, grid) = self.program.grids().next().expect("the input has a grid");
        let (mut reader, mut widths) = (self.reader, Vec::new());
        while widths.is_empty() || !reader.is_at_blank_line() {
            reader.end_line();
            let line = reader.line();
            widths.push(match (grid.cell.packed, self.has_space_as_code(grid)) {
                (false, _) => line.split_whitespace().count(),
                (true, false) => line.trim().chars().count(),
                (true, true) if self.program.has_joins() => line.trim_end().chars().count(),
                (true, true) => line.chars().count(),
            });
        }
        let (tall, wide) = self.scale(grid)?;
        let width = widths.iter().copied().max().unwrap_or(0);
        Ok((widths.len() as i64 * tall, width as i64 * wide))
    }

    fn has_space_as_code(&self, grid: &Grid) -> bool {
        grid.cell.packed && self.listed_codes(&grid.cell).iter().flatten().any(|code| code == " ")
    }

    /// How many rows and columns each value covers.
    fn scale(&mut self, grid: &Grid) -> Flow<(i64, i64)> {
        let Some((rows, cols)) = &grid.scale else { return Ok((1, 1)) };
        let (rows, cols) = (self.evaluate(rows)?.int(), self.evaluate(cols)?.int());
        if rows > 0 && cols > 0 { Ok((rows, cols)) } else { Err(UNCLEAN) }
    }

    pub(super) fn read_grid(&mut self, grid: &Grid) -> Flow {
        let named: Vec<_> = self.evaluate_all(&grid.faces)?.iter().map(Value::area).collect();
        let areas = if named.is_empty() { self.world.faces.clone() } else { named };
        let (tall, wide) = self.scale(grid)?;
        for area in areas {
            self.spend(area.cell_count())?;
            for row in 0..area.rows / tall {
                for (col, token) in (0..).zip(self.read_row(grid, area.cols / wide)?) {
                    let corner = self.world.cell_from(area.corner, (row * tall, col * wide));
                    self.scoped(|this| this.fill(grid, Area::new(corner, tall, wide), &token))?;
                }
            }
        }
        for placing in &grid.placing {
            let Some(range) = placing.range().filter(|it| it.numbers_pieces) else { continue };
            let (kind, mut numbers) = (placing.placement.kind, self.codes_of(range)?);
            let stands = |number| self.roster(kind).is_on_board(PieceId { kind, number });
            require(numbers.all(stands), "missing-piece")?;
        }
        let mut names = grid.placing.iter().filter_map(|placing| placing.name);
        require(names.all(|name| self.global(name) != Value::None), "missing-piece")
    }

    fn read_row(&mut self, grid: &Grid, width: i64) -> Flow<Vec<String>> {
        if self.has_space_as_code(grid) {
            self.reader.end_line();
            let padded = characters(self.reader.line()).into_iter().chain(iter::repeat(" ".into()));
            return Ok(padded.take(width as usize).collect());
        }
        let reader = &mut self.reader;
        let mut token = || if grid.cell.packed { reader.character() } else { reader.word(None) };
        (0..width).map(|_| token().map(String::from)).collect()
    }

    /// Gives the cells that one value covers their meaning.
    fn fill(&mut self, grid: &Grid, covered: Area, token: &str) -> Flow {
        let meaning = self.meaning(&grid.cell, token)?;
        let value = match self.placing_for(grid, token)? {
            None => meaning.ok_or(UNCLEAN)?,
            Some(placing) => {
                self.place_by_code(placing, covered.corner, token)?;
                let under = self.value_under_piece(grid, meaning)?;
                under.unwrap_or_else(|| self.backgrounds[grid.layer.index()].default.clone())
            }
        };
        self.keep_distinct(&grid.cell, &value)?;
        for cell in self.world.cells_of(covered) {
            self.write_layer(grid.layer, cell, value.clone())?;
        }
        Ok(())
    }

    /// A single code comes before the ranges. If it is a range that has the token, this sets `code`.
    fn placing_for<'g>(&mut self, grid: &'g Grid, token: &str) -> Flow<Option<&'g Placing>> {
        let is_it =
            |it: &&Placing| matches!(&it.codes, PlacingCodes::One(code) if spelling(code) == token);
        if let Some(placing) = grid.placing.iter().find(is_it) {
            return Ok(Some(placing));
        }
        for placing in &grid.placing {
            let Some(range) = placing.range() else { continue };
            let code = match self.program[range.code].ty {
                Type::Text => {
                    token.parse().ok().map(|it: char| (u32::from(it).into(), token.into()))
                }
                _ => token.parse().ok().map(|number: i64| (number, Value::from(number))),
            };
            let codes = self.codes_of(range)?;
            if let Some((_, code)) = code.filter(|(number, _)| codes.contains(number)) {
                self.declare(range.code, code);
                return Ok(Some(placing));
            }
        }
        Ok(None)
    }

    fn codes_of(&mut self, range: &CodeRange) -> Flow<RangeInclusive<i64>> {
        Ok(self.evaluate(&range.low)?.int()..=self.evaluate(&range.high)?.int())
    }

    fn place_by_code(&mut self, placing: &Placing, cell: Cell, token: &str) -> Flow {
        self.declare(placing.cell, cell.into());
        let numbering = placing.range().filter(|range| range.numbers_pieces);
        let number = numbering.map(|range| self.local(range.code).int());
        let piece = self.place_from_input(&placing.placement, number)?;
        self.codes_read.insert(piece.piece(), (placing.span, token.into()));
        if let Some(name) = placing.name {
            require(self.global(name) == Value::None, "repeated-piece")?;
            *self.global_mut(name) = piece;
        }
        Ok(())
    }

    /// The cell keeps the meaning of a piece's code if that "is a tile's, one of the grid's
    /// `codes`, or within the grid's stated range".
    fn value_under_piece(&mut self, grid: &Grid, meaning: Option<Value>) -> Flow<Option<Value>> {
        Ok(match &grid.cell.kind {
            FormKind::Tile(_) | FormKind::Codes { .. } => meaning,
            FormKind::Int(Some((low, high))) => {
                let range = self.evaluate(low)?..=self.evaluate(high)?;
                meaning.filter(|number| range.contains(number))
            }
            _ => None,
        })
    }
}
