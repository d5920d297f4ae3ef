//! "Pieces": which there are, what stands on a cell, and when a piece fits.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Interpreter;
use super::areas::Area;
use super::cells::{Cell, Dir};
use super::errors::{Exit, Flow, ensure, require};
use super::poses::{Body, Pose, Turning};
use super::values::Value;
use crate::program::{KindId, Placement, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PieceId {
    pub kind: KindId,
    pub number: i64,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Piece {
    pub id: PieceId,
    pub facing: Dir,
    /// `None` once it is removed.
    pub body: Option<Body>,
    pub fields: Vec<Value>,
}

/// The pieces of one kind.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Roster {
    /// By number, the removed ones too.
    pub all: Vec<Rc<Piece>>,
    /// Those on each cell that has any, in order of arrival.
    pub occupants: BTreeMap<Cell, Vec<PieceId>>,
}

impl Roster {
    pub fn on_board(&self) -> impl Iterator<Item = &Rc<Piece>> {
        self.all.iter().filter(|piece| piece.body.is_some())
    }

    fn find(&self, id: PieceId) -> Result<usize, usize> {
        self.all.binary_search_by_key(&id, |piece| piece.id)
    }

    pub fn is_on_board(&self, id: PieceId) -> bool {
        self.find(id).is_ok_and(|index| self.all[index].body.is_some())
    }
}

impl Interpreter<'_> {
    pub(super) fn roster(&self, kind: KindId) -> &Roster {
        &self.state.board.rosters[kind.index()]
    }

    pub(super) fn roster_mut(&mut self, kind: KindId) -> &mut Roster {
        Rc::make_mut(&mut self.state.board.rosters[kind.index()])
    }

    pub(super) fn piece(&self, id: PieceId) -> &Piece {
        let roster = self.roster(id.kind);
        &roster.all[roster.find(id).expect("the piece has been placed")]
    }

    pub(super) fn piece_mut(&mut self, id: PieceId) -> &mut Piece {
        let roster = self.roster_mut(id.kind);
        let index = roster.find(id).expect("the piece has been placed");
        Rc::make_mut(&mut roster.all[index])
    }

    /// Fails if the piece has been removed, as every action on it does.
    pub(super) fn pose(&self, id: PieceId) -> Flow<Pose> {
        let Piece { facing, body, .. } = self.piece(id);
        Ok(Pose { facing: *facing, body: body.clone().ok_or(Exit::Failure)? })
    }

    /// `Kind`
    pub(super) fn pieces_of(&mut self, kind: KindId) -> Flow<Vec<PieceId>> {
        self.spend(self.roster(kind).all.len())?;
        Ok(self.roster(kind).on_board().map(|piece| piece.id).collect())
    }

    /// `Kind.on(cell)`
    pub(super) fn pieces_on(&self, kind: KindId, cell: Cell) -> &[PieceId] {
        self.roster(kind).occupants.get(&cell).map_or(&[], Vec::as_slice)
    }

    /// `piece.cells`
    pub(super) fn cells_of_piece(&self, id: PieceId) -> Vec<Cell> {
        self.piece(id).body.as_ref().map_or_else(Vec::new, |body| self.world.covered(body))
    }

    pub(super) fn kinds(&self) -> impl Iterator<Item = KindId> + use<> {
        (0..self.program.kinds.len() as u32).map(KindId)
    }

    pub(super) fn solid_on(&self, cell: Cell) -> Option<PieceId> {
        let mut solid = self.kinds().filter(|&kind| self.program[kind].solid);
        solid.find_map(|kind| self.pieces_on(kind, cell).first().copied())
    }

    /// Fails if any of the cells is `blocked` for the piece.
    pub(super) fn ensure_unblocked(&mut self, id: PieceId, cells: &[Cell]) -> Flow {
        let kind = &self.program[id.kind];
        let Some((name, test)) = &kind.blocked else { return Ok(()) };
        cells.iter().try_for_each(|&cell| {
            self.scoped(|this| {
                this.declare(kind.this, id.into());
                this.declare(*name, cell.into());
                ensure(!this.holds(test)?)
            })
        })
    }

    /// Takes a piece off the board. That removes it, unless it is set down again.
    pub(super) fn lift(&mut self, id: PieceId) {
        for cell in self.cells_of_piece(id) {
            self.vacate(id, cell);
        }
        self.piece_mut(id).body = None;
    }

    pub(super) fn vacate(&mut self, id: PieceId, cell: Cell) {
        let occupants = &mut self.roster_mut(id.kind).occupants;
        let mut others = occupants.remove(&cell).unwrap_or_default();
        others.retain(|&other| other != id);
        if !others.is_empty() {
            occupants.insert(cell, others);
        }
    }

    /// Makes a lifted piece the latest to arrive on each of its cells. A solid one fails on a cell
    /// of another solid piece, and a solid chain on one of its own as well.
    pub(super) fn set_down(&mut self, id: PieceId, Pose { facing, body }: Pose) -> Flow {
        let is_chain = matches!(body, Body::Chain(_));
        for cell in self.world.covered(&body) {
            self.spend(1)?;
            let is_in_the_way = |other| other != id || is_chain;
            ensure(
                !(self.program[id.kind].solid && self.solid_on(cell).is_some_and(is_in_the_way)),
            )?;
            let occupants = self.roster_mut(id.kind).occupants.entry(cell).or_default();
            if !occupants.contains(&id) {
                occupants.push(id);
            }
        }
        let piece = self.piece_mut(id);
        (piece.facing, piece.body) = (facing, Some(body));
        Ok(())
    }

    /// `place`
    pub(super) fn place(&mut self, placement: &Placement) -> Flow<PieceId> {
        let (id, pose) = self.make_piece(placement, None)?;
        let cells = self.world.covered(&pose.body);
        self.being_placed.push(id);
        let entered = self.enter(&[(id, cells)], |this| this.set_down(id, pose));
        self.being_placed.pop();
        entered.map(|()| id)
    }

    /// Makes a piece that is not yet on the board, and says how it is to lie. Fails if that is
    /// outside the world.
    pub(super) fn make_piece(
        &mut self,
        placement: &Placement,
        number: Option<i64>,
    ) -> Flow<(PieceId, Pose)> {
        let kind = placement.kind;
        let at = self.evaluate(&placement.at)?;
        let facing = self.evaluate_if_given(placement.facing.as_ref())?.map(|it| it.dir());
        let fields = self.evaluate_all(&placement.fields)?;

        let roster = self.roster_mut(kind);
        let next_number = roster.all.last().map_or(1, |piece| piece.id.number + 1);
        let id = PieceId { kind, number: number.unwrap_or(next_number) };
        let index = roster.find(id).err().ok_or(Exit::Error("repeated-piece"))?;
        roster.all.insert(index, Rc::new(Piece { id, facing: Dir::HERE, body: None, fields }));

        let pose = self.first_pose(id, &at, facing)?;
        ensure(self.world.holds_body(&pose.body))?;
        Ok((id, pose))
    }

    fn first_pose(&mut self, id: PieceId, at: &Value, facing: Option<Dir>) -> Flow<Pose> {
        let (kind, sides) = (&self.program[id.kind], self.world.sides());
        let anchored = |offsets| Body::Rigid { anchor: at.cell(), offsets };
        let along = || require(!at.list().is_empty(), "no-cells").map(|()| at.cells());
        let (body, natural_facing) = match &kind.shape {
            Shape::Single => (anchored(vec![Dir::HERE]), None),
            Shape::Picture(picture) => {
                let offsets = picture.cells.iter().map(|&(row, col)| Dir::flat(row, col));
                let drawn = sides[usize::from(picture.facing)];
                let pose = Pose { facing: drawn, body: anchored(offsets.collect()) };
                let turning = Turning::ToFace(facing.unwrap_or(drawn));
                return self.world.turned_pose(&pose, &kind.shape, turning);
            }
            Shape::Rect(rows, cols) => {
                let area = self.scoped(|this| {
                    this.declare(kind.this, id.into());
                    Ok(Area::new(at.cell(), this.evaluate(rows)?.int(), this.evaluate(cols)?.int()))
                })?;
                require(area.rows > 0, "no-cells")?;
                self.spend(area.cell_count())?;
                (anchored(area.places().map(|(row, col)| Dir::flat(row, col)).collect()), None)
            }
            Shape::Cells => (self.world.body_along(&along()?)?, None),
            Shape::Chain => (Body::Chain(along()?), self.world.away_from_second(&along()?)),
        };
        Ok(Pose { facing: facing.or(natural_facing).unwrap_or(sides[0]), body })
    }

    /// Carries out an action that takes pieces to these cells, and fails if any is `blocked`. That
    /// is tested on the board as it was, and may be skipped if the action fails anyway.
    pub(super) fn enter(
        &mut self,
        entered: &[(PieceId, Vec<Cell>)],
        action: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let tested = self.skippable(|this| {
            entered.iter().try_for_each(|(id, cells)| this.ensure_unblocked(*id, cells))
        })?;
        action(self)?;
        tested.map_err(Exit::Error)
    }
}
