//! `docs/builtins.md`, in its order: one arm for each built-in.

use std::collections::BTreeSet;

use super::Interpreter;
use super::areas::Area;
use super::cells::{Cell, Dir, Turn};
use super::errors::{Exit, Flow};
use super::lists::{self, amount};
use super::poses::Body;
use super::shapes::Shape;
use super::values::Value;
use super::{numbers, text};
use crate::builtins::{Builtin, FOREVER};
use crate::program::{Expr, Extent};

impl Interpreter<'_> {
    /// These few need not go through all of a list. Any other has its arguments worked out first.
    pub(super) fn builtin(&mut self, builtin: Builtin, arguments: &[Expr]) -> Flow<Value> {
        match builtin {
            Builtin::Count => self.count(&arguments[0]).map(Value::from),
            Builtin::Take => {
                let items = self.skippable(|this| this.walk(&arguments[0]))?;
                match amount(self.evaluate(&arguments[1])?.int()) {
                    0 => self.gather(std::iter::empty()),
                    count => self.gather(items.map_err(Exit::Error)?.take(count)),
                }
            }
            Builtin::Zip => {
                let pairs = self.walk(&arguments[0])?.zip(self.walk(&arguments[1])?);
                self.gather(pairs.map(|(a, b)| Value::compound([a, b])))
            }
            Builtin::IndexOf => self
                .position_in(&arguments[0], |this| this.evaluate(&arguments[1]))
                .map(Value::from),
            _ => {
                let arguments = self.evaluate_all(arguments)?;
                self.apply(builtin, &arguments)
            }
        }
    }

    /// An action gives `Value::None`.
    pub(super) fn apply(&mut self, builtin: Builtin, arguments: &[Value]) -> Flow<Value> {
        let argument = |index| arguments.get(index).unwrap_or(&Value::None);
        let result = self.result_of(builtin, [0, 1, 2, 3].map(argument))?;
        self.spend(result.size())?;
        Ok(result)
    }

    fn result_of(&mut self, builtin: Builtin, [a, b, c, d]: [&Value; 4]) -> Flow<Value> {
        use Builtin::*;
        let world = &self.world;
        let cell_on = |level, row: &Value, col: &Value| {
            world.checked_cell(Cell { level, row: world.renumbered(row.int()), col: col.int() })
        };
        let offset = |level, row: &Value, col: &Value| {
            Dir { level, row: world.renumbered(row.int()), col: col.int() }.within_limits()
        };
        let turned = |turn| world.turned(a.dir(), world.rotation(turn));
        let done = |()| Value::None;
        Ok(match builtin {
            // Numbers
            Add => numbers::add(a.int(), b.int())?.into(),
            Subtract => numbers::subtract(a.int(), b.int())?.into(),
            Multiply => numbers::multiply(a.int(), b.int())?.into(),
            Divide => numbers::divide(a.int(), b.int())?.into(),
            Remainder => numbers::remainder(a.int(), b.int())?.into(),
            Power => numbers::power(a.int(), b.int())?.into(),
            Negate => numbers::subtract(0, a.int())?.into(),
            Forever => FOREVER.into(),
            Abs => numbers::multiply(a.int(), a.int().signum())?.into(),
            Sign => a.int().signum().into(),
            Lesser => a.min(b).clone(),
            Greater => a.max(b).clone(),
            Gcd => numbers::gcd(a.int(), b.int())?.into(),
            Lcm => numbers::lcm(a.int(), b.int())?.into(),
            MultiplyAll => a.list().iter().map(Value::int).try_fold(1, numbers::multiply)?.into(),
            BitAnd => (a.int() & b.int()).into(),
            BitOr => (a.int() | b.int()).into(),
            BitXor => (a.int() ^ b.int()).into(),
            Case => self.case.into(),
            Part => self.part.into(),

            // Directions
            North => Dir::NORTH.into(),
            NorthEast => Dir::NORTH_EAST.into(),
            East => world.east().into(),
            SouthEast => Dir::SOUTH_EAST.into(),
            South => (-Dir::NORTH).into(),
            SouthWest => (-Dir::NORTH_EAST).into(),
            West => (-world.east()).into(),
            NorthWest => (-Dir::SOUTH_EAST).into(),
            Up => Dir::UP.into(),
            Down => (-Dir::UP).into(),
            Here => Dir::HERE.into(),
            Sides => world.sides().into(),
            Diagonals => world.diagonals().into(),
            Compass => world.compass().into(),
            Touching => world.touching_dirs().into(),
            Left => Turn::Left.into(),
            Right => Turn::Right.into(),
            Around => Turn::Around.into(),
            Straight => Turn::Straight.into(),
            MakeDir => offset(0, a, b)?.into(),
            MakeDir3 => offset(a.int(), b, c)?.into(),
            DirRow | DirY => world.renumbered(a.dir().row).into(),
            DirCol | DirX => a.dir().col.into(),
            DirLevel | DirZ => a.dir().level.into(),
            DirLeft => turned(Turn::Left).into(),
            DirRight => turned(Turn::Right).into(),
            DirTurned => turned(b.turn()).into(),
            DirNegate => (-a.dir()).into(),
            DirAdd => a.dir().plus(b.dir()).within_limits()?.into(),
            DirSubtract => a.dir().plus(-b.dir()).within_limits()?.into(),
            DirScale => a.dir().times(b.int()).within_limits()?.into(),
            Toward => world.toward(a.cell(), b.cell()).into(),

            // Cells
            MakeCell => cell_on(0, a, b)?.into(),
            MakeCell3 => cell_on(a.int(), b, c)?.into(),
            MakeCellOn => cell_on(a.area().corner.level, b, c)?.into(),
            MakePoint => cell_on(0, b, a)?.into(),
            MakePoint3 => cell_on(c.int(), b, a)?.into(),
            CellRow | CellY => world.renumbered(a.cell().row).into(),
            CellCol | CellX => a.cell().col.into(),
            CellLevel | CellZ => a.cell().level.into(),
            CellAdd => world.checked_cell(world.add(a.cell(), b.dir()))?.into(),
            CellRetreat => world.checked_cell(world.add(a.cell(), -b.dir()))?.into(),
            CellSubtract => world.offset(b.cell(), a.cell()).within_limits()?.into(),
            Next => self.next(a.cell(), b.dir()).map(|(cell, _)| cell).into(),
            Distance => world.distance(a.cell(), b.cell())?.into(),
            Distance2 => world.squared_distance(a.cell(), b.cell())?.into(),
            Neighbors => self.neighbors(a.cell(), &b.dirs()).into(),
            Ray => self.ray(a.cell(), b.dir())?.into(),
            Spiral => self.spiral(a.cell(), b.dir(), c.turn())?.into(),
            Lanes => self.lanes(a.dir())?.into(),

            // Areas
            World if self.is_one_rectangle() && !world.is_endless() => world.faces[0].into(),
            World => Value::World,
            Given => world.faces[0].into(),
            Rect => Area::new(a.cell(), b.int(), c.int()).within_limits()?.into(),
            Bounds => Area::bounds(&a.cells())?.into(),
            Overlap => a.area().intersection(b.area()).into(),
            AreaCorner => a.area().corner.into(),
            AreaRows => a.area().rows.into(),
            AreaCols => a.area().cols.into(),
            Edge => world.edge(a.area(), b.dir())?.into(),
            Beyond => world.beyond(a.area(), b.dir())?.into(),
            AreaRow => world.row_of(a.area(), b.int())?.into(),
            AreaCol => world.col_of(a.area(), b.int())?.into(),
            AreaLanes => self.lanes_of_area(a.area(), b.dir())?.into(),
            Ring => self.ring(a.area())?.into(),
            Squares => self.squares(a.int(), 1)?.into(),
            Blocks => self.squares(a.int(), a.int())?.into(),

            // Shapes
            MakeShape => Shape::of_cells(&a.cells()).into(),
            ShapeRows => a.shape().rows().into(),
            ShapeCols => a.shape().cols().into(),
            ShapeTurned => a.shape().turned(world.rotation(b.turn())).into(),
            ShapeMirrored => a.shape().mirrored().into(),
            Rotations => Shape::rotations(&[a.shape().clone()]).into(),
            Symmetries => Shape::rotations(&[a.shape().clone(), a.shape().mirrored()]).into(),
            Stamp => self.stamp(a.shape(), b.cell())?.into(),
            Placements => self.placements(a.shape())?.into(),

            // Pieces
            At => self.piece(a.piece()).body.as_ref().map(Body::at).into(),
            Facing => self.piece(a.piece()).facing.into(),
            Cells => self.cells_of_piece(a.piece()).into(),
            Number => a.piece().number.into(),
            Placed => self.piece(a.piece()).body.is_some().into(),
            Grow => self.grow(a.piece(), b.dir()).map(done)?,
            Shrink => self.shrink(a.piece()).map(done)?,
            Reverse => self.reverse(a.piece()).map(done)?,

            // Layers
            Used => self.used(a.layer(), b)?.into(),
            Board => self.show_board(self.program.board_layer())?.into(),
            BoardOver => self.show_board(Some(a.layer()))?.into(),
            Settle => self.settle(a.layer(), b.dir(), c.list()).map(done)?,
            SettleArea => self.settle_area(a.layer(), b.area(), c.dir(), d.list()).map(done)?,
            Slide => self.slide(a.layer(), &b.cells(), c.dir(), d.int()).map(done)?,
            ShiftArea => self.shift_area(a.layer(), b.area(), c.dir(), d.int()).map(done)?,
            Shift => self.shift(a.layer(), &b.cells(), c.int()).map(done)?,
            Rotate => self.rotate(a.area(), b.turn()).map(done)?,
            RotateLayer => self.rotate_layer(a.layer(), b.area(), c.turn()).map(done)?,
            Flip => self.flip(a.layer(), b.area(), c.dir()).map(done)?,
            Fence => self.set_fence(a.cell(), b.dir(), true).map(done)?,
            Unfence => self.set_fence(a.cell(), b.dir(), false).map(done)?,

            // Searches
            ReachDistance => a.reach().distance(b.cell()).into(),
            ReachPath => a.reach().path(b.cell()).into(),
            ReachDepth => a.reach().depth().into(),

            // Lists
            Count | Take | Zip | IndexOf => unreachable!("`builtin` works out {builtin:?}"),
            Concat => [a.list(), b.list()].concat().into(),
            Repeated => self.repeated(a.list(), b.int())?.into(),
            Drop => Value::list_of(a.list().iter().skip(amount(b.int())).cloned()),
            Reversed => Value::list_of(a.list().iter().rev().cloned()),
            Without => lists::without(a.list(), b.int())?.into(),
            Enumerate => lists::enumerate(a.list(), b.int())?.into(),
            Pairwise => Value::list_of(a.list().windows(2).map(Value::compound)),
            Runs => Value::list_of(a.list().chunk_by(Value::eq).map(<[Value]>::to_vec)),
            Chunks => lists::chunks(a.list(), b.int())?.into(),
            Transposed => lists::transposed(a.list())?.into(),
            Tally => lists::tally(a.list()).into(),
            Combinations => self.combinations(a.list(), b.int())?.into(),
            Subsets => self.subsets(a.list())?.into(),
            Permutations => self.permutations(a.list(), a.size() as i64)?.into(),
            Arrangements => self.permutations(a.list(), b.int())?.into(),
            Product => self.product(a.list())?.into(),

            // Sets and maps
            Union => (a.set() | &as_set(b)).into(),
            Difference => (a.set() - &as_set(b)).into(),
            Intersection => (a.set() & &as_set(b)).into(),
            Merge => {
                let mut entries = a.map().clone();
                entries.extend(b.map().clone());
                entries.into()
            }
            MapWithout => {
                let (mut entries, keys) = (a.map().clone(), as_set(b));
                entries.retain(|key, _| !keys.contains(key));
                entries.into()
            }
            Keys => Value::list_of(a.map().keys().cloned()),
            Values => Value::list_of(a.map().values().cloned()),

            // Text
            TextConcat => [a.text(), b.text()].concat().into(),
            TextRepeated => self.repeated(&text::characters(a.text()), b.int())?.concat().into(),
            ToText => self.show(a)?.into(),
            ToInt => a.text().trim().parse::<i64>().ok().into(),
            BoolToInt => i64::from(a.bool()).into(),
            Join => self.show_all(a.list(), b.text())?.into(),
            Split => text::split(a.text(), b.text()).into(),
            Numbers => text::numbers_in(a.text())?.into(),
            Ord => text::ord(a.text())?.into(),
            Chr => text::chr(a.int())?.into(),

            // Generating input
            Pick | Sized | Shuffled => {
                unreachable!("only a generator takes chances, and none is run")
            }
        })
    }

    /// Whether `world` is an area. A family of faces is not, even if it has only one.
    fn is_one_rectangle(&self) -> bool {
        match &self.program.world.as_ref().expect("the file has a world").extent {
            Extent::Sized(_) | Extent::AsRead | Extent::Holding(_) => !self.world.is_cubic(),
            Extent::Faces(faces) => matches!(&faces[..], [face] if face.family.is_none()),
        }
    }
}

fn as_set(list: &Value) -> BTreeSet<Value> {
    list.list().iter().cloned().collect()
}
