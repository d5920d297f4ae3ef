//! Built-ins on directions, cells, areas and shapes.

use crate::builtins::Builtin;
use crate::diagnostic::Diagnostic;
use crate::ir::Word;
use crate::lower::Lowerer;
use crate::lower::value::Val;
use crate::program::{Lattice, Type};
use crate::runtime::schema::LayoutId;
use crate::runtime::world::Area;
use crate::runtime::world::geometry::{
    self, COMPASS, COORDINATE_LIMIT, DIAGONALS, Dir, EAST, FACE_LIMIT, NORTH, SOUTH, UP, WEST,
    full_turn, pitch,
};
use crate::runtime::{Fallible, Runtime, context};

impl Lowerer<'_> {
    pub(in crate::lower) fn directions(&self, list: Builtin) -> &'static [Dir] {
        match list {
            Builtin::Diagonals => &DIAGONALS,
            Builtin::Compass => &COMPASS,
            _ => geometry::sides(self.schema.lattice),
        }
    }

    pub(super) fn geometric_constant(&mut self, builtin: Builtin) -> Val {
        let lattice = self.schema.lattice;
        Val::of(match builtin {
            Builtin::North => NORTH,
            Builtin::NorthEast => DIAGONALS[0],
            Builtin::East => EAST * pitch(lattice),
            Builtin::SouthEast => DIAGONALS[1],
            Builtin::South => SOUTH,
            Builtin::SouthWest => DIAGONALS[2],
            Builtin::West => WEST * pitch(lattice),
            Builtin::NorthWest => DIAGONALS[3],
            Builtin::Up => UP,
            Builtin::Down => -UP,
            Builtin::Here | Builtin::Straight => 0,
            Builtin::Right => 1,
            Builtin::Around => full_turn(lattice) / 2,
            Builtin::Left => full_turn(lattice) - 1,
            list => return Val::of(self.constant(LayoutId::WORDS, self.directions(list).to_vec())),
        })
    }

    fn opposite(&self, dir: &Val) -> Val {
        self.as_long_as(dir, self.sub(0, dir.word()))
    }

    pub(in crate::lower) fn turned(&mut self, dir: &Val, turn: Word) -> Val {
        let lattice = self.schema.lattice;
        let word = match (dir.word().fixed(), turn.fixed()) {
            (Some(dir), Some(turn)) => geometry::turned(lattice, dir, turn).into(),
            (_, Some(turn @ (1 | 3))) if pitch(lattice) == 1 => {
                let ([level, row, column], sign) = (self.parts(dir.word()), 2 - turn);
                self.offset([level, self.mul(column, sign), self.mul(row, -sign)])
            }
            _ => self.act([dir.word(), turn], move |_, [dir, turn]| {
                geometry::turned(lattice, dir, turn)
            }),
        };
        self.as_long_as(dir, word)
    }

    /// A cell or a direction from its parts.
    fn checked_offset(&mut self, parts: [Word; 3]) -> Word {
        for (part, reach) in parts.into_iter().zip([FACE_LIMIT, COORDINATE_LIMIT, COORDINATE_LIMIT])
        {
            self.unless(self.below(self.add(part, reach), 2 * reach), |l| {
                l.trap(&[], |_, _| geometry::too_far())
            });
        }
        self.offset(parts)
    }

    pub(super) fn direction(&mut self, builtin: Builtin, values: &[Val]) -> Val {
        let (first, word) = (&values[0], |index: usize| values[index].word());
        Val::of(match builtin {
            Builtin::MakeDir => self.checked_offset([0.into(), word(0), word(1)]),
            Builtin::MakeDir3 => self.checked_offset([word(0), word(1), word(2)]),
            Builtin::DirLevel => self.parts(word(0))[0],
            Builtin::DirRow => self.parts(word(0))[1],
            Builtin::DirCol => self.parts(word(0))[2],
            Builtin::DirLeft => {
                return self.turned(first, (full_turn(self.schema.lattice) - 1).into());
            }
            Builtin::DirRight => return self.turned(first, 1.into()),
            Builtin::DirTurned => return self.turned(first, word(1)),
            Builtin::DirNegate => return self.opposite(first),
            Builtin::DirAdd => self.within_reach(self.add(word(0), word(1))),
            Builtin::DirSubtract => self.within_reach(self.sub(word(0), word(1))),
            Builtin::DirScale => {
                // No part but 0 stays in reach when scaled this far, and none overflows.
                let times =
                    self.max(self.min(word(1), 2 * COORDINATE_LIMIT), -2 * COORDINATE_LIMIT);
                self.checked_offset(self.parts(word(0)).map(|part| self.mul(part, times)))
            }
            _ => {
                let mut signs = self.parts(self.sub(word(1), word(0))).map(|part| self.sign(part));
                if self.schema.lattice != Lattice::Cubic {
                    signs[0] = 0.into();
                }
                return self.unit(self.offset(signs));
            }
        })
    }

    pub(super) fn cell(&mut self, builtin: Builtin, values: &[Val]) -> Val {
        let (lattice, word) = (self.schema.lattice, |index: usize| values[index].word());
        let cell = match builtin {
            Builtin::MakeCell => {
                self.make_cell([geometry::parts(self.first_cell())[0].into(), word(0), word(1)])
            }
            Builtin::MakeCell3 => self.make_cell([word(0), word(1), word(2)]),
            Builtin::MakeCellOn => self.make_cell([self.parts(word(0))[0], word(1), word(2)]),
            Builtin::CellAdd => self.shifted(&values[0], &values[1]),
            Builtin::CellRetreat => self.shifted(&values[0], &self.opposite(&values[1])),
            Builtin::CellLevel => return Val::of(self.parts(word(0))[0]),
            Builtin::CellRow => return Val::of(self.parts(word(0))[1]),
            Builtin::CellCol => {
                return Val::of(self.shr(self.parts(word(0))[2], pitch(lattice) - 1));
            }
            Builtin::CellSubtract => return Val::of(self.within_reach(self.sub(word(0), word(1)))),
            _ => return Val::of(self.distance(builtin == Builtin::Distance2, word(0), word(1))),
        };
        self.wrapped(cell)
    }

    fn make_cell(&mut self, parts: [Word; 3]) -> Val {
        Val::of(match self.schema.lattice {
            lattice @ Lattice::Hex { .. } => self.host(parts, move |_, [face, row, column]| {
                geometry::cell(lattice, face, row, column)
            }),
            _ => self.checked_offset(parts),
        })
    }

    fn distance(&mut self, squared: bool, a: Word, b: Word) -> Word {
        let size = |l: &Self, part: Word| {
            if squared { l.mul(part, part) } else { l.max(part, l.sub(0, part)) }
        };
        let parts = self.parts(self.sub(a, b));
        let [levels, rows, columns] = parts.map(|part| size(self, part));
        match self.schema.lattice {
            Lattice::Hex { .. } => {
                self.add(rows, self.shr(self.max(self.sub(columns, rows), 0), 1))
            }
            Lattice::Cubic => self.add(self.add(rows, columns), levels),
            Lattice::Square => {
                if self.program.world.is_some() && !self.has_one_face() {
                    self.when(parts[0], |l| {
                        l.trap(&[a, b], |rt, cells| {
                            let [a, b] = [0, 1].map(|index| rt.cell_text(cells[index]));
                            Diagnostic::error(
                                "several-faces",
                                format!("{a} and {b} have no distance: they lie on two faces"),
                            )
                            .help("a search counts the steps across joins")
                        });
                    });
                }
                self.add(rows, columns)
            }
        }
    }

    pub(super) fn area(&mut self, builtin: Builtin, values: &[Val], result: &Type) -> Val {
        let make: fn(&Runtime, &[i64]) -> Fallible<Area> = match builtin {
            Builtin::World if *result == Type::World => return Val::default(),
            Builtin::World => {
                let origin = self.program.world.as_ref().map_or(0, |world| world.origin);
                let corner =
                    geometry::cell(self.schema.lattice, 0, origin, origin).unwrap_or_default();
                return Val::from_words([
                    corner.into(),
                    self.frozen(context::ROWS),
                    self.frozen(context::COLUMNS),
                ]);
            }
            Builtin::AreaCorner => return values[0].part(0, 1),
            Builtin::AreaRows => return values[0].part(1, 1),
            Builtin::AreaCols => return values[0].part(2, 1),
            Builtin::Rect => |rt, words| Area::new(rt.schema.lattice, words[0], words[1], words[2]),
            Builtin::Bounds => |rt, words| rt.bounds(words[0]),
            Builtin::Overlap => |rt, words| {
                Area::from_words(words)
                    .intersection(rt.schema.lattice, Area::from_words(&words[3..]))
            },
            Builtin::Edge => |rt, words| rt.edge(Area::from_words(words), words[3]),
            _ => |rt, words| rt.beyond(Area::from_words(words), words[3]),
        };
        self.host_all(&Val::joined(values).words, move |rt, words| {
            make(rt, words).map(|area| rt.return_extra(&area.words()))
        });
        Val::from_words([0, 1, 2].map(|word| self.reply(word)))
    }

    /// Lines of cells, and shapes.
    pub(super) fn figure(&mut self, builtin: Builtin, arguments: &Val) -> Word {
        let make: fn(&mut Runtime, &[i64]) -> Fallible<i64> = match builtin {
            Builtin::Spiral => |rt, words| rt.spiral(words[0], words[1], words[2]),
            Builtin::Lanes => |rt, words| rt.lane_lists(words[0]),
            Builtin::Ring => |rt, words| rt.ring(Area::from_words(words)),
            Builtin::MakeShape => |rt, words| rt.shape(words[0], false, 0),
            Builtin::ShapeRows => |rt, words| Ok(rt.shape_size(words[0])[0]),
            Builtin::ShapeCols => |rt, words| Ok(rt.shape_size(words[0])[1]),
            Builtin::ShapeTurned => |rt, words| rt.shape(words[0], false, words[1]),
            Builtin::ShapeMirrored => |rt, words| rt.shape(words[0], true, 0),
            Builtin::Rotations => |rt, words| rt.symmetries(words[0], false),
            Builtin::Symmetries => |rt, words| rt.symmetries(words[0], true),
            _ => |rt, words| rt.stamp(words[0], words[1]),
        };
        self.make_all(&arguments.words, make)
    }
}
