//! Reads the events of a run, and keeps the moment that was asked for.

use std::mem;
use std::sync::mpsc::Sender;

use super::moment::Moment;
use super::{Request, Step, WantedRoute, routes, view};
use crate::diagnostic::Diagnostic;
use crate::limits::{MAX_FIGURE_CELLS, MAX_TRACED_CELLS};
use crate::trace::Writer;
use crate::trace::event::{Changes, Event, LayerSort, Note, Start};

/// The shades of a layer's numbers span all that it holds in the case, as in the player, so that the
/// figures of one run match. The run is followed past the moment for about as long as a replay
/// would last: for so many values of cells, of which each event counts as a few.
const MOST_VALUES_READ_ON: usize = 10_000_000;
const VALUES_PER_EVENT: usize = 100;

pub(super) enum Picked {
    Moment(Box<Moment>),
    /// The run ended in an error first: after so many steps, or before it had a board.
    CutShort {
        steps: Option<u64>,
    },
    Nothing(Diagnostic),
}

pub(super) struct MomentPicker {
    request: Request,
    sender: Sender<Picked>,
    current: Option<Moment>,
    /// The end of the latest earlier case that had any steps.
    earlier: Option<Moment>,
    steps: u64,
    /// Once the moment has come, how many more values are read for their ranges.
    values_left: Option<usize>,
    /// What the latest search that found no route came to.
    miss: Option<String>,
    problem: Option<Diagnostic>,
}

impl Writer for MomentPicker {
    fn write(&mut self, event: &Event, _: &mut String) {
        match event {
            Event::Start(start) => self.start(start),
            Event::Setup(attempt) => self.advance(None, &attempt.notes, &Changes::default()),
            Event::Step { step, action, changes, .. } => {
                self.advance(Some(*step), &action.notes, changes)
            }
            Event::Failure { action, .. } => {
                self.read(&action.notes, &Changes::default());
                self.note_miss(&action.notes);
            }
            Event::Skip { changes } | Event::Undo { changes, .. } => {
                self.read(&[], changes);
                if let (Some(moment), None) = (&mut self.current, self.values_left) {
                    moment.pending.push(changes.clone());
                }
            }
            // Nothing is written, so only the size of the world can cut the trace.
            Event::Cut { .. } if self.values_left.is_none() => {
                self.problem = Some(view::too_large(format!("over {MAX_TRACED_CELLS}")));
            }
            Event::End { finished, .. } => {
                let picked = self.finish(*finished);
                self.sender.send(picked).expect("the receiver outlives the run");
            }
            _ => {}
        }
    }

    fn has_enough(&self) -> bool {
        self.values_left == Some(0) || self.problem.is_some()
    }
}

impl MomentPicker {
    pub fn new(request: Request, sender: Sender<Picked>) -> Self {
        let (current, earlier, values_left, miss, problem) = Default::default();
        Self { request, sender, current, earlier, steps: 0, values_left, miss, problem }
    }

    fn start(&mut self, start: &Start) {
        if self.values_left.is_some() {
            self.values_left = Some(0);
            return;
        }
        let Request { step, route, .. } = &self.request;
        let is_wanted = route.is_none() && matches!(step, None | Some(Step::Number(0)));
        let bounded = start.world.iter().filter(|world| world.endless.is_empty());
        let cells: i64 = bounded.flat_map(|it| &it.faces).map(|it| it.rows * it.columns).sum();
        // The step may lie in a later case, whose board is smaller.
        if cells > MAX_FIGURE_CELLS && (is_wanted || start.case.is_none()) {
            self.problem = Some(view::too_large(cells));
            return;
        }
        let ended = self.current.replace(Moment::at(start));
        self.earlier = ended.filter(|it| it.step > 0).or(self.earlier.take());
        if is_wanted {
            self.freeze();
        }
    }

    /// Reads a step, or a part of the set-up.
    fn advance(&mut self, step: Option<u64>, notes: &[Note], changes: &Changes) {
        // The route of step 0 is in the set-up, which comes after the start.
        if step.is_some() && self.request.step == Some(Step::Number(0)) {
            self.freeze();
        }
        self.read(notes, changes);
        let (Some(moment), None) = (&mut self.current, self.values_left) else { return };
        mem::take(&mut moment.pending).iter().for_each(|changes| moment.apply(changes));
        if let Some(step) = step {
            (self.steps, moment.step) = (step, step);
            moment.route.take_if(|it| it.imagined.is_some());
        }
        if let Some(wanted) = &self.request.route {
            moment.route =
                routes::find(notes, wanted, &moment.board, moment.step).or(moment.route.take());
        }
        moment.apply(changes);
        let has_come = match self.request.step {
            Some(Step::Number(number)) => step == Some(number),
            Some(Step::Last) => false,
            None => moment.route.is_some(),
        };
        self.note_miss(notes);
        if has_come {
            self.freeze();
        }
    }

    fn note_miss(&mut self, notes: &[Note]) {
        if let (Some(wanted), None) = (&self.request.route, self.values_left) {
            self.miss = routes::miss(notes, wanted).or(self.miss.take());
        }
    }

    fn read(&mut self, notes: &[Note], changes: &Changes) {
        let Some(moment) = &mut self.current else { return };
        let count = moment.widen_ranges(changes) + moment.widen_ranges_by_notes(notes);
        if let Some(left) = &mut self.values_left {
            *left = left.saturating_sub(count + VALUES_PER_EVENT);
        }
    }

    /// Keeps the board as it now is.
    fn freeze(&mut self) {
        let mut layers = self.current.iter().flat_map(|it| &it.board.start.layers);
        let has_numbers = layers.any(|layer| layer.sort == LayerSort::Int);
        self.values_left.get_or_insert(if has_numbers { MOST_VALUES_READ_ON } else { 0 });
    }

    fn finish(&mut self, has_finished: bool) -> Picked {
        let has_come = self.values_left.is_some();
        let nothing = |code, message: String| Picked::Nothing(Diagnostic::error(code, message));
        if let Some(problem) = self.problem.take() {
            return Picked::Nothing(problem);
        } else if !has_come && !has_finished {
            return Picked::CutShort { steps: self.current.as_ref().map(|_| self.steps) };
        }
        let moment = match (self.current.take(), self.earlier.take()) {
            (Some(current), Some(earlier)) if current.step == 0 && !has_come => earlier,
            (Some(current), _) => current,
            (None, _) => return nothing("no-board", "the input has no case to draw".into()),
        };
        match (self.request.step, &self.request.route) {
            (Some(Step::Number(number)), _) if number > self.steps => {
                let message = match self.steps {
                    0 => format!("there is no step {number}: the run has no steps"),
                    last => format!("there is no step {number}: the last is {last}"),
                };
                nothing("no-such-step", message)
            }
            (_, Some(wanted)) if moment.route.is_none() => Picked::Nothing(self.no_route(wanted)),
            _ => Picked::Moment(Box::new(moment)),
        }
    }

    fn no_route(&self, wanted: &WantedRoute) -> Diagnostic {
        let when = match self.request.step {
            Some(Step::Number(0)) => " at the start".into(),
            Some(_) => format!(" at step {}", self.steps),
            None => String::new(),
        };
        let why = self.miss.clone().unwrap_or_else(|| match wanted {
            WantedRoute::Any => "the trace shows no search so far".into(),
            WantedRoute::Of(name) => format!("the trace shows no call of `{name}` so far"),
        });
        Diagnostic::error("no-route", format!("there is no route to draw{when}: {why}")).help(
            "leave out `--route` to draw the board alone; `rulesim trace --why` shows each search",
        )
    }
}
