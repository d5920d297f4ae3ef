//! The moves and turns of a `together`, which add up and are made when it ends.
//!
//! Until then every piece stays where it is, even one that is going to fall off. Where its actions
//! will leave it is kept in its [`intent`], and each kind lists the pieces that have one. Lowering's
//! `deferred_moves` is the twin of this file for pieces of one cell.

use super::stage::Change;
use super::{Action, Obstacle, Piece, Pose, kind_header, record};
use crate::diagnostic::Diagnostic;
use crate::program::KindId;
use crate::runtime::schema::{Lookup, ShapeKind};
use crate::runtime::world::flag;
use crate::runtime::world::geometry::{self, Cell, Turn};
use crate::runtime::{Addr, Fallible, Runtime, context};

/// The offsets of the words of a piece's intent, which starts at `KindInfo::intent_start` in its
/// record. Only a kind that some `together` moves has room for one.
pub(crate) mod intent {
    use super::record;

    /// The sum of `kind_header::INTENT_BASE` and the flags of [`acted`](super::acted). Anything
    /// less than the base is left from an earlier `together`, and stands for no flags.
    pub const ACTED: i64 = 0;
    /// These two count only once it has `MOVED`. `SLOT` is 0 if its anchor is off the board.
    pub const AT: i64 = record::AT;
    pub const SLOT: i64 = record::SLOT;
    /// This and `SPIN` count only once it is `ORIENTED`.
    pub const FACING: i64 = record::FACING;
    /// The next piece of its kind that has an intent.
    pub const NEXT: i64 = 32;
    /// When it last acted, which orders solid pieces that have the same number.
    pub const TIMESTAMP: i64 = 40;
    pub const SPIN: i64 = 48;
    /// These three are for chains: see the fields of `Intent`.
    pub const TURN: i64 = 56;
    pub const LATEST_HEAD: i64 = 64;
    pub const STEPS_OUTSIDE: i64 = 72;
    pub const SIZE: usize = 80;
}

/// The flags that say what a piece has done in the current `together`.
pub(crate) mod acted {
    /// `move by` and `move to`.
    pub const STEPPED: i64 = 1;
    pub const SENT: i64 = 2;
    pub const MOVED: i64 = STEPPED | SENT;
    /// A turn by an amount, and one to face a direction.
    pub const TURNED: i64 = 4;
    pub const FACED: i64 = 8;
    /// Its intent has a facing, which a turn or a seam may have changed.
    pub const ORIENTED: i64 = 16;
    /// More than all the flags together.
    pub const END: i64 = 32;
}

/// Where a piece's actions so far will leave it, which may be off the board.
#[derive(Clone, Copy)]
pub(super) struct Intent {
    piece: Piece,
    pose: Pose,
    acted: i64,
    /// The sum of a chain's turns. They count from the heading that its steps leave it with, so
    /// that the order of turns and steps does not matter.
    turn: Turn,
    /// The number, from 1, of the latest [`Head`] that a chain has gained, or 0.
    latest_head: i64,
    /// How many more steps would bring all of a chain back onto the board.
    steps_outside: i64,
    /// Whether the action that is being staged gives a chain a new head at `pose.at`.
    adds_head: bool,
}

/// A cell that a chain steps to.
#[derive(Clone, Copy)]
pub(super) struct Head {
    cell: Cell,
    /// The number of the same chain's head before it, or 0.
    previous: i64,
}

/// How much of a chain is staged when the `together` ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ChainPart {
    NewHeads,
    Whole,
}

impl Intent {
    fn has(&self, flags: i64) -> bool {
        self.acted & flags != 0
    }

    /// Adds an action to those before it. Gives `false` if they contradict each other.
    fn note(&mut self, action: Action) -> bool {
        let (flag, conflicts) = match action {
            Action::By(_) | Action::Grow(_) => (acted::STEPPED, acted::SENT),
            Action::To(_) => (acted::SENT, acted::MOVED),
            Action::Turn(turn) => {
                self.turn += turn;
                (acted::TURNED, acted::FACED)
            }
            Action::Face(dir) if dir == self.pose.facing => (acted::FACED, acted::TURNED),
            Action::Face(_) => (acted::FACED, acted::TURNED | acted::FACED),
        };
        let agrees = !self.has(conflicts);
        self.acted |= flag;
        agrees
    }
}

impl Runtime {
    /// Stages an action in a `together`, from where the piece's earlier actions there leave it.
    pub fn stage_later(&mut self, piece: Piece, action: Action) -> Fallible<bool> {
        self.clear_stage();
        if !self.is_placed(piece) {
            return Ok(self.obstruct(Obstacle::Removed(piece)));
        }
        let mut next = self.intent(piece);
        if next.has(acted::SENT) && action == Action::To(next.pose.at) {
            // Two writes that agree count as one, so a chain's tail does not follow twice.
            self.pieces.proposed = Some(next);
            return Ok(true);
        }
        if !next.note(action) {
            let message = format!("{} is sent two ways at once", self.piece_text(piece));
            return Err(Diagnostic::error("conflict", message).help(
                "in `together`, steps and turns add up, and any other two moves must agree",
            ));
        }
        let was_off_board = self.is_off_board(&next);
        let pose = match action {
            Action::By(dir) if was_off_board => {
                // Off the board, nothing else bounds how far its steps can take it.
                geometry::sum(next.pose.at, dir)?;
                let arrival = self.cross_unhindered(next.pose.at, dir);
                Some(self.stepped(piece, next.pose, dir, arrival))
            }
            _ => self.pose_after(piece, next.pose, action)?,
        };
        let Some(pose) = pose else { return Ok(false) };
        let is_chain = self.info(piece).shape == ShapeKind::Chain;
        next.pose = match action {
            // A step gives a chain a new heading, and a seam may turn any piece.
            Action::By(_) if is_chain && next.has(acted::TURNED) => {
                self.spun(piece, pose, next.turn)
            }
            Action::By(_) if next.has(acted::FACED) => self.faced(piece, pose, next.pose.facing)?,
            _ => pose,
        };
        self.claim_pose(piece, next.pose)?;
        if is_chain && !action.is_turn() {
            next.adds_head = true;
            next.steps_outside = match self.can_stand_on(next.pose.at) {
                true => (next.steps_outside - 1).max(0),
                false => self.chain_length(piece),
            };
        }
        self.pieces.proposed = Some(next);
        // Nothing blocks a piece while it is off the board. The stage sees that for itself, unless
        // the piece turns there, or is a chain whose head is back on the board.
        let is_untested = if action.is_turn() { was_off_board } else { is_chain };
        Ok(is_untested && self.is_off_board(&next)
            || self.stage_pose(piece, next.pose, action, None))
    }

    #[inline]
    fn intent_at(&self, piece: Piece) -> Addr {
        piece + self.info(piece).intent_start
    }

    #[inline]
    fn acted(&self, piece: Piece) -> i64 {
        let base = self.word(self.info(piece).header_at + kind_header::INTENT_BASE);
        (self.word(self.intent_at(piece) + intent::ACTED) - base).max(0)
    }

    fn intent(&self, piece: Piece) -> Intent {
        let (at, acted, present) = (self.intent_at(piece), self.acted(piece), self.pose(piece));
        let read = |word: i64, flags: i64, otherwise: i64| match acted & flags {
            0 => otherwise,
            _ => self.word(at + word),
        };
        Intent {
            piece,
            pose: Pose {
                at: read(intent::AT, acted::MOVED, present.at),
                facing: read(intent::FACING, acted::ORIENTED, present.facing),
                spin: read(intent::SPIN, acted::ORIENTED, present.spin),
            },
            acted,
            turn: read(intent::TURN, acted::TURNED, 0),
            latest_head: read(intent::LATEST_HEAD, acted::MOVED, 0),
            steps_outside: read(intent::STEPS_OUTSIDE, acted::MOVED, 0),
            adds_head: false,
        }
    }

    /// Whether a piece would fall off the board, if the `together` ended now.
    fn is_off_board(&self, it: &Intent) -> bool {
        let info = self.info(it.piece);
        info.falls_off
            && match info.shape {
                ShapeKind::Chain => it.steps_outside > 0,
                _ => self.rigid_cell_outside(it.piece, it.pose).is_some(),
            }
    }

    /// Defers the action that `stage_later` has staged.
    pub fn defer(&mut self) -> Fallible<()> {
        let mut it =
            self.pieces.proposed.take().expect("an action is staged before it is deferred");
        let (at, kind_at) = (self.intent_at(it.piece), self.info(it.piece).header_at);
        if self.acted(it.piece) == 0 {
            self.set_word(self.word(kind_at + kind_header::INTENTS_END), it.piece);
            self.write_word(kind_at + kind_header::INTENTS_END, at + intent::NEXT)?;
        }
        if it.adds_head {
            let head = Head { cell: it.pose.at, previous: it.latest_head };
            let count = self.word(context::PENDING_MOVES);
            self.pieces.heads.truncate(count as usize);
            self.heap.memory.push(&mut self.pieces.heads, head)?;
            it.latest_head = count + 1;
            self.write_word(context::PENDING_MOVES, it.latest_head)?;
        }
        let base = self.word(kind_at + kind_header::INTENT_BASE);
        let words = [
            (intent::ACTED, base + (it.acted | acted::ORIENTED)),
            (intent::AT, it.pose.at),
            (intent::SLOT, self.slot_with(it.pose.at, flag::STANDABLE).unwrap_or(0)),
            (intent::FACING, it.pose.facing),
            (intent::TIMESTAMP, self.tick()),
            (intent::SPIN, it.pose.spin),
            (intent::TURN, it.turn),
            (intent::LATEST_HEAD, it.latest_head),
            (intent::STEPS_OUTSIDE, it.steps_outside),
        ];
        words.into_iter().try_for_each(|(word, value)| self.update_word(at + word, value))
    }

    /// The pieces of these kinds that have an intent, in the order in which they arrive: that of
    /// their numbers, whatever the order of the loop that moved them. The lists must be ended, and
    /// the caller must put the buffer back.
    fn take_movers(&mut self, kinds: &[KindId]) -> Fallible<Vec<Piece>> {
        let mut movers = std::mem::take(&mut self.pieces.movers);
        movers.clear();
        for &kind in kinds {
            let mut piece = self.word(self.kind_word(kind, kind_header::FIRST_INTENT));
            while piece != 0 {
                self.heap.memory.push(&mut movers, piece)?;
                piece = self.word(self.intent_at(piece) + intent::NEXT);
            }
        }
        let number = |piece: Piece| self.word(piece + record::NUMBER);
        let time = |piece: Piece| self.word(self.intent_at(piece) + intent::TIMESTAMP);
        movers.sort_unstable_by(|&a, &b| {
            number(a).cmp(&number(b)).then_with(|| time(a).cmp(&time(b)))
        });
        Ok(movers)
    }

    /// Puts a kind's list of intents in order of number.
    pub fn sort_intents(&mut self, kind: KindId) -> Fallible<()> {
        let movers = self.take_movers(&[kind])?;
        let mut link = self.kind_word(kind, kind_header::FIRST_INTENT);
        for &piece in &movers {
            self.set_word(link, piece);
            link = self.intent_at(piece) + intent::NEXT;
        }
        self.set_word(link, 0);
        self.pieces.movers = movers;
        Ok(())
    }

    /// Makes the deferred moves of these kinds, if the solid pieces then have room.
    pub fn perform_deferred(&mut self, kinds: &[KindId]) -> Fallible<bool> {
        let movers = self.take_movers(kinds)?;
        // Only whole chains give the right obstacle.
        let fits = self.stage_intents(&movers, ChainPart::NewHeads)?
            || self.stage_intents(&movers, ChainPart::Whole)?;
        self.pieces.movers = movers;
        if fits {
            self.perform()?;
        }
        Ok(fits)
    }

    /// Lowered code has found a clash while it moved solid pieces of one cell in their table. This
    /// puts them back, and notes the obstacle.
    pub fn refuse_deferred(&mut self, kinds: &[KindId]) -> Fallible<()> {
        let movers = self.take_movers(kinds)?;
        for &piece in &movers {
            let slot = self.word(self.intent_at(piece) + intent::SLOT);
            if self.solid_on(slot) == piece {
                self.heap.memory.set_u32(self.solid_at(slot), 0);
            }
        }
        for &piece in &movers {
            self.heap.memory.set_u32(self.solid_at(self.word(piece + record::SLOT)), piece);
        }
        self.stage_intents(&movers, ChainPart::Whole)?;
        self.pieces.movers = movers;
        Ok(())
    }

    /// Stages the pieces where their intents leave them, and says whether the solid ones have room.
    fn stage_intents(&mut self, movers: &[Piece], part: ChainPart) -> Fallible<bool> {
        self.clear_stage();
        for &piece in movers {
            let (it, info) = (self.intent(piece), self.info(piece));
            let stays = !it.has(acted::MOVED)
                && info.lookup != Lookup::Solid
                && self.schema.program[self.kind_of(piece)].shape.turns_in_place();
            match info.shape {
                _ if stays => self.stage_cells(piece, it.pose, Change::Pivots, 0),
                ShapeKind::Chain => self.stage_chain(&it, part),
                _ => self.stage_rigid(piece, it.pose, Change::Shifts),
            };
            self.charge_stage(0)?;
        }
        Ok(self.stage_has_room_behind_tails())
    }

    /// A chain will have the heads that its steps add, the latest first, and then as many of its
    /// present cells as keep its length.
    fn stage_chain(&mut self, it: &Intent, part: ChainPart) -> bool {
        let mut cells = std::mem::take(&mut self.pieces.stage.cells);
        let (start, length) = (cells.len(), self.chain_length(it.piece) as usize);
        let head = |number: i64| (number > 0).then(|| self.pieces.heads[number as usize - 1]);
        let heads = std::iter::successors(head(it.latest_head), |it| head(it.previous));
        cells.extend(heads.map(|head| head.cell).take(length));
        let kept = length - (cells.len() - start);
        let change = if part == ChainPart::NewHeads && kept > 0 && it.steps_outside == 0 {
            Change::Follows
        } else {
            cells.extend(self.chain_cells(it.piece).take(kept));
            Change::Shifts
        };
        self.pieces.stage.cells = cells;
        self.stage_cells(it.piece, it.pose, change, 0)
    }
}
