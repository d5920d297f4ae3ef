//! "`together`": writes and moves are noted as they come, and made when the block ends.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Interpreter;
use super::assignments::Location;
use super::errors::{ErrorCode, Exit, Flow, ensure, require};
use super::moves::MoveOperand;
use super::pieces::PieceId;
use super::poses::{Pose, Turning, turns_bodily};
use super::values::Value;
use crate::builtins::Builtin;
use crate::program::Stmt;

#[derive(Clone, Default)]
pub(super) struct Pending {
    /// The value that each place will have. None of the places lies within another.
    writes: BTreeMap<Location, (WriteKind, Value)>,
    /// The first write that cannot be made. It may go unnoticed until the block ends.
    error: Option<ErrorCode>,
    motions: BTreeMap<PieceId, Motion>,
}

/// All the writes to one place must be of one kind.
#[derive(Clone, Copy, PartialEq, Eq)]
enum WriteKind {
    /// The writes must give the same value.
    Replace,
    /// The writes add up.
    Add,
    /// The writes take items out of a set or a map.
    TakeOut,
}

impl WriteKind {
    fn of(operator: Option<Builtin>) -> Self {
        use Builtin::*;
        match operator {
            Some(
                Add | Subtract | DirAdd | DirSubtract | CellAdd | CellRetreat | Concat | TextConcat
                | Union | Merge,
            ) => Self::Add,
            Some(Difference | MapWithout) => Self::TakeOut,
            _ => Self::Replace,
        }
    }
}

/// What one piece has been told so far.
#[derive(Clone)]
struct Motion {
    /// Where its moves alone leave it, which for a piece that `falls off` may be outside.
    moved: Pose,
    latest_move: Option<MoveOperand>,
    /// All its turns. They count from the heading that the moves leave.
    turning: Option<Turning>,
}

impl Interpreter<'_> {
    pub(super) fn together(&mut self, body: &[Stmt]) -> Flow {
        self.state.pending = Some(Rc::default());
        let ending = self.block(body);
        let pending = self.state.pending.take().expect("no `together` holds another");
        ending?;
        // The motions are in the order of the pieces' numbers, and so they arrive.
        let mut destinations = Vec::new();
        for (&id, motion) in &pending.motions {
            let pose = self.pose_after(id, motion)?;
            if motion.latest_move.is_some() || turns_bodily(&self.program[id.kind].shape) {
                destinations.push((id, self.world.holds_body(&pose.body).then_some(pose)));
            } else {
                self.pivot(id, pose);
            }
        }
        self.relocate(destinations)?;
        if let Some(code) = pending.error {
            return Err(Exit::Error(code));
        }
        pending
            .writes
            .iter()
            .try_for_each(|(location, (_, value))| self.store(location, value.clone()))
    }

    fn pending(&self) -> &Pending {
        self.state.pending.as_ref().expect("this is inside `together`")
    }

    fn pending_mut(&mut self) -> &mut Pending {
        Rc::make_mut(self.state.pending.as_mut().expect("this is inside `together`"))
    }

    /// `before` is what the place holds now, or the error in reading it.
    pub(super) fn write_later(
        &mut self,
        location: Location,
        before: Flow<Value>,
        operator: Option<Builtin>,
        value: Value,
    ) -> Flow {
        if self.pending().error.is_some() {
            // The write that could not be made may also conflict with this one.
            self.possible_errors.insert("conflict");
        }
        let kind = WriteKind::of(operator);
        let written = self.skippable(|this| {
            let writes = &this.pending().writes;
            let earlier = writes.get(&location).cloned();
            // A place comes just before its parts in the order of the map.
            let below = writes.range(..&location).next_back();
            let above = writes.range(&location..).find(|&(other, _)| *other != location);
            let overlaps = below.is_some_and(|(other, _)| other.holds(&location))
                || above.is_some_and(|(other, _)| location.holds(other));
            require(!overlaps, "conflict")?;
            match earlier {
                None => this.combine(before?, operator, value),
                Some((other, _)) if other != kind => Err(Exit::Error("conflict")),
                Some((WriteKind::Replace, earlier)) => {
                    let value = this.combine(before?, operator, value)?;
                    require(value == earlier, "conflict").map(|()| value)
                }
                Some((WriteKind::Add | WriteKind::TakeOut, sum)) => {
                    this.combine(sum, operator, value)
                }
            }
        })?;
        let pending = self.pending_mut();
        match written {
            Ok(value) => _ = pending.writes.insert(location, (kind, value)),
            Err(code) => _ = pending.error.get_or_insert(code),
        }
        Ok(())
    }

    fn motion(&self, id: PieceId) -> Flow<Motion> {
        let at_rest = Motion { moved: self.pose(id)?, latest_move: None, turning: None };
        Ok(self.pending().motions.get(&id).cloned().unwrap_or(at_rest))
    }

    fn pose_after(&self, id: PieceId, motion: &Motion) -> Flow<Pose> {
        let turning = motion.turning.unwrap_or(Turning::By(0));
        self.world.turned_pose(&motion.moved, &self.program[id.kind].shape, turning)
    }

    pub(super) fn move_later(&mut self, id: PieceId, operand: MoveOperand) -> Flow {
        let mut motion = self.motion(id)?;
        match (motion.latest_move, operand) {
            (None, _) | (Some(MoveOperand::By(_)), MoveOperand::By(_)) => {}
            (Some(earlier), _) => return require(earlier == operand, "conflict"),
        }
        let before = self.pose_after(id, &motion)?;
        if self.world.holds_body(&before.body) {
            self.ensure_unfenced(&before.body, operand)?;
        }
        (motion.moved, motion.latest_move) =
            (self.moved_pose(&motion.moved, operand), Some(operand));
        self.ensure_ground(id, &motion, self.program[id.kind].falls_off)?;
        self.pending_mut().motions.insert(id, motion);
        Ok(())
    }

    pub(super) fn turn_later(&mut self, id: PieceId, turning: Turning) -> Flow {
        let mut motion = self.motion(id)?;
        let was_outside = !self.world.holds_body(&self.pose_after(id, &motion)?.body);
        motion.turning = Some(match (motion.turning, turning) {
            (None, _) => turning,
            (Some(Turning::By(earlier)), Turning::By(rotation)) => Turning::By(earlier + rotation),
            (Some(earlier), _) => return require(earlier == turning, "conflict"),
        });
        if turns_bodily(&self.program[id.kind].shape) {
            self.ensure_ground(id, &motion, was_outside)?;
        }
        self.pending_mut().motions.insert(id, motion);
        Ok(())
    }

    /// Fails at an edge or a `blocked` cell. Nothing blocks a piece while it is partly outside.
    fn ensure_ground(&mut self, id: PieceId, motion: &Motion, may_be_outside: bool) -> Flow {
        let body = self.pose_after(id, motion)?.body;
        if self.world.holds_body(&body) {
            self.ensure_unblocked(id, &self.entered_cells(&body))
        } else {
            ensure(may_be_outside)
        }
    }
}
