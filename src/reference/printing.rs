//! "Printing": how each value is written.

use super::Interpreter;
use super::areas::Area;
use super::cells::{Cell, Dir, Turn};
use super::errors::{Exit, Flow};
use super::shapes::Shape;
use super::values::Value;
use crate::program::{Code, Expr, LayerId, Type};

/// A code as the input and the output spell it.
pub(super) fn spelling(code: &Code) -> String {
    match code {
        Code::Int(number) => number.to_string(),
        Code::Text(text) => text.clone(),
    }
}

impl Interpreter<'_> {
    pub(super) fn print(&mut self, values: &[Expr]) -> Flow {
        let line = self.format(values, " ")?;
        self.output += &(line + "\n");
        Ok(())
    }

    pub(super) fn format(&mut self, parts: &[Expr], between: &str) -> Flow<String> {
        let values = self.evaluate_all(parts)?;
        self.show_all(&values, between)
    }

    pub(super) fn show_all<'v>(
        &mut self,
        values: impl IntoIterator<Item = &'v Value>,
        between: &str,
    ) -> Flow<String> {
        let shown: Vec<_> = values.into_iter().map(|it| self.show(it)).collect::<Flow<_>>()?;
        self.spend(shown.len() * between.len())?;
        Ok(shown.join(between))
    }

    pub(super) fn show(&mut self, value: &Value) -> Flow<String> {
        self.spend(1 + value.size())?;
        Ok(match value {
            Value::None => "none".into(),
            Value::Int(number) => number.to_string(),
            Value::Bool(truth) => truth.to_string(),
            Value::Text(text) => text.to_string(),
            Value::Cell(cell) => self.coordinates(*cell).join(" "),
            Value::Dir(dir) => self.show_dir(*dir),
            Value::Turn(Turn::Straight) => "straight".into(),
            Value::Turn(Turn::Right) => "right".into(),
            Value::Turn(Turn::Around) => "around".into(),
            Value::Turn(Turn::Left) => "left".into(),
            Value::Area(area) => self.show_area(**area)?,
            Value::World => self.show(&self.world.cells().into())?,
            Value::Shape(shape) => self.show_shape(shape)?,
            Value::Tile(tiles, place) => match &self.program[*tiles].codes[*place as usize] {
                Some(code) => spelling(code),
                None => self.variant_of(*tiles, *place).name.clone(),
            },
            Value::Piece(piece) => format!("{} {}", self.program[piece.kind].name, piece.number),
            Value::Compound(members) => self.show_all(members.iter(), " ")?,
            Value::List(items) => self.show_all(items.iter(), separator(items.first()))?,
            Value::Set(items) => self.show_all(items.iter(), separator(items.first()))?,
            Value::Map(entries) => {
                let lines = entries.iter().map(|(key, value)| self.show_all([key, value], " "));
                lines.collect::<Flow<Vec<_>>>()?.join("\n")
            }
            Value::Layer(layer) => self.show_layer(*layer)?,
            Value::Reach(_) => unreachable!("the checker refuses to print a reach"),
        })
    }

    fn coordinates(&self, Cell { level, row, col }: Cell) -> Vec<String> {
        let shown = usize::from(!self.world.is_cubic())..;
        let numbers = [level, self.world.renumbered(row), col].map(|number| number.to_string());
        match self.world.y_axis {
            Some(_) => numbers[shown].iter().rev().cloned().collect(),
            None => numbers[shown].to_vec(),
        }
    }

    fn show_dir(&self, dir: Dir) -> String {
        let opposites = [
            (Dir::HERE, "here", "here"),
            (Dir::NORTH, "north", "south"),
            (Dir::NORTH_EAST, "north_east", "south_west"),
            (self.world.east(), "east", "west"),
            (Dir::SOUTH_EAST, "south_east", "north_west"),
            (Dir::UP, "up", "down"),
        ];
        let mut names = opposites.iter().flat_map(|&(dir, to, from)| [(dir, to), (-dir, from)]);
        let numbered = Dir { row: self.world.renumbered(dir.row), ..dir };
        match (names.find(|&(named, _)| named == dir), numbered) {
            (Some((_, name)), _) => name.into(),
            (None, Dir { level: 0, row, col }) => format!("dir({row}, {col})"),
            (None, Dir { level, row, col }) => format!("dir({level}, {row}, {col})"),
        }
    }

    /// The manual does not say how the face of an area is named, where there are several.
    fn show_area(&self, Area { corner, rows, cols }: Area) -> Flow<String> {
        if self.world.faces.len() > 1 && !self.world.is_cubic() {
            return Err(Exit::Unspecified);
        }
        Ok(format!("rect(({}), {rows}, {cols})", self.coordinates(corner).join(", ")))
    }

    fn show_shape(&mut self, shape: &Shape) -> Flow<String> {
        let (rows, cols) = (shape.rows(), shape.cols());
        self.spend(rows * cols)?;
        let mark = |row, col| if shape.0.contains(&(row, col)) { '#' } else { '.' };
        let lines = (0..rows).map(|row| (0..cols).map(|col| mark(row, col)).collect());
        Ok(lines.collect::<Vec<String>>().join("\n"))
    }

    /// A blank line parts one face or level from the next.
    fn show_layer(&mut self, layer: LayerId) -> Flow<String> {
        let between = if self.is_packed(layer) { "" } else { " " };
        let mut faces = Vec::new();
        let used = self.state.board.layers[layer.index()].keys().copied();
        for face in self.faces_holding(used.collect()) {
            let cells = self.list_area(face)?.into_iter();
            let values: Vec<_> = cells.map(|it| self.read_layer(layer, it)).collect::<Flow<_>>()?;
            let rows = values.chunks(face.cols as usize).map(|row| self.show_all(row, between));
            faces.push(rows.collect::<Flow<Vec<_>>>()?.join("\n"));
        }
        Ok(faces.join("\n\n"))
    }

    fn is_packed(&self, layer: LayerId) -> bool {
        let is_character =
            |code: &Option<Code>| matches!(code, Some(Code::Text(it)) if it.chars().count() == 1);
        self.program.grids().any(|(item, grid)| grid.layer == layer && item.form.packed)
            || matches!(self.program[layer].ty, Type::Tile(tiles)
                if self.program[tiles].codes.iter().all(is_character))
    }
}

/// What stands between the items of a list or a set, if they are like this one.
fn separator(item: Option<&Value>) -> &'static str {
    if matches!(item, Some(Value::List(_) | Value::Set(_) | Value::Shape(_))) { "\n" } else { " " }
}
