//! "A file", and "Cases and parts" in `docs/input.md`: what happens before `run`, and how often.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Interpreter;
use super::areas::Area;
use super::cells::Cell;
use super::errors::{Exit, Flow, failure_as, require};
use super::state::{Board, State};
use super::values::Value;
use super::world::World;
use crate::program::{
    Assumption, Body, Expr, ExprKind, Extent, Face, Framing, GlobalId, Node, Repetition, Setup,
    Stmt, StmtKind,
};

impl Interpreter<'_> {
    pub(super) fn run_cases(&mut self) -> Flow {
        match self.program.repetition {
            Repetition::Once => self.run_afresh(None)?,
            Repetition::Cases { ref framing, count, .. } => {
                let known = match framing {
                    Framing::Count => Some(self.reader.number()?),
                    Framing::Fixed(cases) => Some(*cases),
                    Framing::Sentinel(_) | Framing::EndOfInput => None,
                };
                self.reader.end_line();
                while !match framing {
                    Framing::Sentinel(line) => self.reader.takes_line(line),
                    Framing::EndOfInput => self.reader.is_at_end(),
                    _ => Some(self.case) > known,
                } {
                    self.run_afresh(count.zip(known))?;
                    self.case += 1;
                }
            }
            Repetition::Parts(parts) => {
                let start = self.reader;
                for part in 1..=parts {
                    (self.part, self.reader) = (part.into(), start);
                    self.run_afresh(None)?;
                }
            }
        }
        self.reader.finish()
    }

    /// With `cases`, it is told the name of their count and its value.
    fn run_afresh(&mut self, cases: Option<(GlobalId, i64)>) -> Flow {
        let program = self.program;
        self.spend(1)?;
        self.world = program.world.as_ref().map(World::new).unwrap_or_default();
        self.backgrounds.clear();
        self.codes_read.clear();
        self.distinct = vec![Vec::new()];
        self.constants = vec![Value::None; program.globals.len()];
        if let Some((name, count)) = cases {
            self.constants[name.index()] = count.into();
        }
        let board = Board {
            variables: Rc::new(vec![Value::None; program.globals.len()]),
            rosters: program.kinds.iter().map(|_| Rc::default()).collect(),
            ..Board::default()
        };
        self.state = State { board, ..State::default() };
        for (index, step) in program.setup.iter().enumerate() {
            self.scoped(|this| this.set_up(step, &program.setup[index + 1..]))?;
        }
        match self.block(&program.run) {
            Err(Exit::Stop) => Ok(()),
            ending => ending,
        }
    }

    fn set_up(&mut self, step: &Setup, later_steps: &[Setup]) -> Flow {
        match step {
            Setup::Read(item) => {
                let next_in_input = later_steps.iter().find_map(|step| match step {
                    Setup::Read(item) => Some(Some(item)),
                    Setup::EndLine => Some(None),
                    _ => None,
                });
                self.read_item(item, next_in_input.flatten(), None)?;
            }
            Setup::EndLine => self.reader.end_line(),
            Setup::World => self.make_world()?,
            Setup::Joins(block) | Setup::Fields(block) => self.block(block)?,
            Setup::Init(id, value) => *self.global_mut(*id) = self.evaluate(value)?,
            Setup::Assume(assumption) if self.plays_the_rules(&assumption.condition) => {}
            Setup::Assume(assumption) => self.assume(assumption)?,
            Setup::Fit => {
                for kind in self.kinds() {
                    for id in self.pieces_of(kind)? {
                        self.ensure_unblocked(id, &self.cells_of_piece(id))
                            .map_err(failure_as("piece-does-not-fit"))?;
                    }
                }
            }
        }
        Ok(())
    }

    /// A run tests no `usually`.
    pub(super) fn assume(&mut self, assumption: &Assumption) -> Flow {
        require(assumption.is_convention || self.holds(&assumption.condition)?, "false-assumption")
    }

    /// A run leaves out an assumption that uses `after` or a plan.
    fn plays_the_rules(&self, condition: &Expr) -> bool {
        let statement =
            Stmt { kind: StmtKind::Require(condition.clone(), None), span: condition.span };
        self.program.finds(&[statement], |node| match node {
            Node::Expr(Expr { kind: ExprKind::Call(function, _), .. }) => {
                matches!(self.program[*function].body, Body::Plan(_))
            }
            node => matches!(node, Node::Expr(Expr { kind: ExprKind::After(..), .. })),
        })
    }

    fn make_world(&mut self) -> Flow {
        let program = self.program;
        match &program.world.as_ref().expect("the file has a world").extent {
            Extent::Sized(sizes) => {
                let sizes: Vec<_> = self.evaluate_all(sizes)?.iter().map(Value::int).collect();
                let (levels, &[rows, cols]) =
                    sizes.split_last_chunk().expect("there are two sizes");
                let levels = levels.first().copied().unwrap_or(1);
                require(levels > 0, "world-size")?;
                (0..levels).try_for_each(|_| self.make_face(rows, cols).map(drop))?;
            }
            Extent::AsRead => {
                let (rows, cols) = self.measure_first_grid()?;
                self.make_face(rows, cols)?;
            }
            Extent::Holding(cells) => {
                let cells = self.evaluate(cells)?.cells();
                let levels = cells.iter().map(|cell| cell.level);
                let (low, high) =
                    levels.clone().min().zip(levels.max()).ok_or(Exit::Error("world-size"))?;
                require(low == high || self.world.is_cubic(), "several-faces")?;
                for level in low..=high {
                    let on_level: Vec<_> =
                        cells.iter().map(|&cell| Cell { level, ..cell }).collect();
                    let face = Area::bounds(&on_level)?;
                    self.spend(face.cell_count())?;
                    self.world.faces.push(face);
                }
            }
            Extent::Faces(faces) => {
                faces.iter().try_for_each(|face| self.make_named_faces(face))?;
                require(!self.world.faces.is_empty(), "world-size")?;
            }
        }
        program.layers.iter().try_for_each(|layer| self.make_layer(layer))
    }

    fn make_face(&mut self, rows: i64, cols: i64) -> Flow<Value> {
        let face = self.world.add_face(rows, cols)?;
        self.spend(face.cell_count()).map(|()| face.into())
    }

    fn make_named_faces(&mut self, face: &Face) -> Flow {
        let make = |this: &mut Self| {
            let (rows, cols) = (this.evaluate(&face.rows)?, this.evaluate(&face.columns)?);
            this.make_face(rows.int(), cols.int())
        };
        *self.global_mut(face.global) = match &face.family {
            None => make(self)?,
            Some((name, keys)) => {
                let mut family = BTreeMap::new();
                for key in self.evaluate(keys)?.list() {
                    self.declare(*name, key.clone());
                    family.insert(key.clone(), make(self)?);
                }
                family.into()
            }
        };
        Ok(())
    }
}
