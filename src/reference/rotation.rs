//! "Pieces", and `rotate` in `docs/builtins.md`: turning an area with all that is on it.

use std::collections::BTreeMap;

use super::Interpreter;
use super::areas::Area;
use super::cells::{Cell, Dir, Rotation, Turn};
use super::errors::{Flow, ensure, require};
use super::layers::Permutation;
use super::pieces::PieceId;
use super::poses::Body;
use crate::program::{LayerId, Shape};

fn require_room_to_turn(area: Area, turn: Turn) -> Flow {
    let is_quarter = matches!(turn, Turn::Left | Turn::Right);
    require(!is_quarter || area.rows == area.cols, "not-square")
}

impl Interpreter<'_> {
    fn rotation_of(&mut self, area: Area, turn: Turn) -> Flow<Permutation> {
        require_room_to_turn(area, turn)?;
        let (bottom, right) = (area.rows - 1, area.cols - 1);
        self.permutation_of(area, |(row, col)| match turn {
            Turn::Straight => (row, col),
            Turn::Right => (col, bottom - row),
            Turn::Around => (bottom - row, right - col),
            Turn::Left => (right - col, row),
        })
    }

    pub(super) fn rotate_layer(&mut self, layer: LayerId, area: Area, turn: Turn) -> Flow {
        let permutation = self.rotation_of(area, turn)?;
        self.permute(layer, &permutation)
    }

    /// The pieces keep their order of arrival, and are not held to `blocked`. Fences stay.
    pub(super) fn rotate(&mut self, area: Area, turn: Turn) -> Flow {
        require_room_to_turn(area, turn)?;
        self.ensure_none_straddles(area)?;
        let permutation = self.rotation_of(area, turn)?;
        for layer in 0..self.program.layers.len() {
            self.permute(LayerId(layer as u32), &permutation)?;
        }
        let images: BTreeMap<Cell, Cell> = permutation.into_iter().collect();
        let image = |cell: &Cell| images.get(cell).copied().unwrap_or(*cell);
        for kind in self.kinds() {
            for id in self.pieces_of(kind)? {
                let cells = self.cells_of_piece(id);
                if cells.iter().any(|cell| images.contains_key(cell)) {
                    self.carry_round(id, image, self.world.rotation(turn))?;
                }
            }
            let occupants = &mut self.roster_mut(kind).occupants;
            *occupants = occupants.iter().map(|(cell, ids)| (image(cell), ids.clone())).collect();
        }
        Ok(())
    }

    /// This failure comes before the error for an area that reaches outside the world.
    fn ensure_none_straddles(&mut self, area: Area) -> Flow {
        let within = self.list_area(area)?;
        for kind in self.kinds() {
            for id in self.pieces_of(kind)? {
                let cells = self.cells_of_piece(id);
                let inside = cells.iter().filter(|cell| within.contains(cell)).count();
                ensure(inside == 0 || inside == cells.len())?;
            }
        }
        Ok(())
    }

    /// Takes each cell of a piece to its image. That can tear a piece which lies across a wrap
    /// within the area, and then it fails.
    fn carry_round(
        &mut self,
        id: PieceId,
        image: impl Fn(&Cell) -> Cell,
        rotation: Rotation,
    ) -> Flow {
        let (pose, world) = (self.pose(id)?, &self.world);
        let cells = world.covered(&pose.body);
        let images: Vec<_> = cells.iter().map(&image).collect();
        let turned = world.turned_body(&pose.body.moved_to(image(&pose.body.at())), rotation);
        let is_rigid = world.covered(&turned) == images;
        let touch = |cells: &[Cell], from: usize, to: usize| {
            let leads_there = |side| world.step_unhindered(cells[from], side).cell == cells[to];
            world.sides().into_iter().any(leads_there)
        };
        let body = match self.program[id.kind].shape {
            Shape::Single | Shape::Picture(_) => ensure(is_rigid).map(|()| turned)?,
            Shape::Rect(..) => {
                let body = self.anchored_north_west(turned);
                let [mut covered, mut images] = [world.covered(&body), images];
                covered.sort();
                images.sort();
                ensure(covered == images).map(|()| body)?
            }
            Shape::Cells if is_rigid => turned,
            Shape::Cells => {
                // At a join a cell may touch itself, and nothing can part it from that.
                let all = || 0..cells.len();
                let pairs = all().flat_map(|from| all().map(move |to| (from, to)));
                let mut pairs = pairs.filter(|&(from, to)| touch(&cells, from, to));
                ensure(
                    pairs.all(|(from, to)| cells[from] == cells[to] || touch(&images, from, to)),
                )?;
                world.body_along(&images)?
            }
            Shape::Chain => {
                let mut links = (1..cells.len()).filter(|&link| touch(&cells, link - 1, link));
                ensure(links.all(|link| touch(&images, link - 1, link)))?;
                Body::Chain(images)
            }
        };
        let facing = world.turned(pose.facing, rotation);
        let piece = self.piece_mut(id);
        (piece.facing, piece.body) = (facing, Some(body));
        Ok(())
    }

    /// The same rectangle, with its cells in reading order from an anchor on the first of them.
    fn anchored_north_west(&self, rectangle: Body) -> Body {
        let Body::Rigid { anchor, mut offsets } = rectangle else { return rectangle };
        offsets.sort();
        let corner = offsets[0];
        let offsets: Vec<Dir> = offsets.iter().map(|offset| offset.plus(-corner)).collect();
        Body::Rigid { anchor: self.world.add(anchor, corner), offsets }
    }
}
