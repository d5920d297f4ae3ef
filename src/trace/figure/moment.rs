//! One moment of a run: the board, and what else decides how it is drawn.

use super::after;
use super::routes::{self, Found};
use crate::trace::Board;
use crate::trace::event::{Cell, Changes, Note, Start, Value};

/// The least and the greatest of a layer's numbers, without its default.
pub(super) type Range = Option<(i64, i64)>;

#[derive(Default)]
pub(super) struct Moment {
    pub board: Board,
    /// The latest step of this case, or 0.
    pub step: u64,
    /// One for each layer.
    pub ranges: Vec<Range>,
    pub route: Option<Found>,
    /// Where something last happened.
    pub focus: Option<Cell>,
    /// What has changed since the latest step. It is applied only if another step follows.
    pub pending: Vec<Changes>,
}

impl Moment {
    pub fn at(start: &Start) -> Self {
        let ranges = vec![None; start.layers.len()];
        let mut moment = Self { board: Board::empty(start), ranges, ..Self::default() };
        moment.widen_ranges(&start.changes);
        moment.apply(&start.changes);
        moment
    }

    pub fn apply(&mut self, changes: &Changes) {
        self.board.apply(changes);
        let written = || changes.layers.first()?.strips.first().map(|strip| strip.at);
        self.focus = changes.pieces.first().map(|it| it.at).or_else(written).or(self.focus);
    }

    /// Gives how many values it has read.
    pub fn widen_ranges(&mut self, changes: &Changes) -> usize {
        let mut count = 0;
        for change in &changes.layers {
            let Some(layer) = self.board.layer_named(&change.layer) else { continue };
            let (empty, range) = (&self.board.start.layers[layer].empty, &mut self.ranges[layer]);
            for value in change.strips.iter().flat_map(|strip| &strip.values) {
                count += 1;
                if let (&Value::Number(number), true) = (value, value != empty) {
                    let (least, most) = range.unwrap_or((number, number));
                    *range = Some((least.min(number), most.max(number)));
                }
            }
        }
        count
    }

    /// The same for the moves of plans and what-ifs.
    pub fn widen_ranges_by_notes(&mut self, notes: &[Note]) -> usize {
        let mut count = 0;
        for note in notes {
            if let Note::Search(search) | Note::Regions(search) = note {
                count += search.reached.iter().map(|strip| strip.values.len()).sum::<usize>();
            }
            let (moves, inner) = routes::contents(note);
            for made in moves {
                count += self.widen_ranges(&made.changes) + self.widen_ranges_by_notes(&made.notes);
            }
            count += self.widen_ranges_by_notes(inner);
        }
        count
    }

    /// The board that is drawn, which is an imagined one if the route was found on that.
    pub fn shown(&self) -> &Board {
        self.route.as_ref().and_then(|it| it.imagined.as_ref()).unwrap_or(&self.board)
    }

    pub fn caption(&self) -> String {
        let Start { case, part, .. } = &self.board.start;
        let mut caption = match &self.route {
            Some(Found { call, imagined: Some(_), step: 0, .. }) => {
                format!("the route of {call}, on a board that the set-up imagines")
            }
            Some(Found { call, imagined: Some(_), step, .. }) => {
                format!("the route of {call}, on a board that step {step} imagines")
            }
            Some(Found { call, step, .. }) if *step != self.step && *step > 0 => {
                format!("the route of {call} in step {step}, on the board {}", after(self.step))
            }
            Some(Found { call, .. }) => {
                format!("the route of {call}, on the board {}", after(self.step))
            }
            None => format!("the board {}", after(self.step)),
        };
        caption.extend(case.map(|case| format!(", in case {case}")));
        caption.extend(part.map(|part| format!(", in part {part}")));
        caption
    }
}
