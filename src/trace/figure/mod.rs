//! Draws the board at one moment of a run as an SVG file, in the look of the player's light theme.
//!
//! `picker` reads the events and keeps the `moment` that was asked for, and `routes` finds a route
//! among their notes. The rest is the player's drawing in Rust: start with `picture`. A file
//! names any twin that it has in `player/`, and `tests/player/figures.test.js` holds the two together.

mod entries;
mod layout;
mod legend;
mod moment;
mod paint_cells;
mod paint_pieces;
mod paint_route;
mod paint_stops;
mod paint_world;
mod palette;
mod pen;
mod picker;
mod picture;
mod routes;
mod slides;
mod style;
mod svg;
mod view;

use std::sync::mpsc;

use super::{Focus, Options, Subject, record};
use crate::diagnostic::Diagnostic;
use crate::lower::Mode;
use crate::program::Type;
use crate::puzzle::{Runner, Settings};
use moment::Moment;
use picker::{MomentPicker, Picked};
use view::View;

/// What is to be drawn.
#[derive(Clone)]
pub(crate) struct Request {
    pub focus: Focus,
    /// Without one, it is the start, or the first step that has a route if that is wanted.
    pub step: Option<Step>,
    pub route: Option<WantedRoute>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    /// 0 is the start.
    Number(u64),
    Last,
}

#[derive(Clone)]
pub(crate) enum WantedRoute {
    Any,
    /// That of the search or the plan with this name.
    Of(String),
}

pub(crate) struct Figure {
    pub svg: String,
    /// What it shows: `the board after step 3`.
    pub caption: String,
}

/// Runs the puzzle as far as the request needs. If there is no figure, some diagnostic is an error.
pub(crate) fn draw(
    subject: Subject,
    settings: Settings,
    request: &Request,
    run: impl FnOnce(&mut Runner) -> Result<(), Diagnostic>,
) -> (Option<Figure>, Vec<Diagnostic>) {
    // Notes hold the routes, and the imagined moves whose numbers the player's shades allow for.
    let has_numbers = subject.puzzle.program().layers.iter().any(|layer| layer.ty == Type::Int);
    let why = has_numbers || request.route.is_some();
    let options = Options { focus: request.focus.clone(), why, ..Options::replay() };
    let (sender, picked) = mpsc::channel();
    let picker = Box::new(MomentPicker::new(request.clone(), sender));
    let lowered = subject.puzzle.lower(Mode::Trace);
    let mut diagnostics = record(subject, &lowered, settings, &options, picker, run).diagnostics;
    // These speak of the flags of `trace`. The picker has its own words for both.
    diagnostics.retain(|it| !matches!(it.code(), "no-steps" | "trace-cut"));

    let drawn = match picked.try_recv().expect("every trace has an end") {
        Picked::Moment(moment) => {
            if let Some(error) = diagnostics.pop_if(|it| it.is_error()) {
                let message = format!("the run later ends in an error: {}", error.message());
                diagnostics.push(Diagnostic::warning("later-error", message));
            }
            figure(subject.name, &moment, &mut diagnostics)
        }
        Picked::Nothing(problem) => Err(problem),
        Picked::CutShort { steps: None } => return (None, diagnostics),
        Picked::CutShort { steps: Some(steps) } => {
            let message = format!("nothing is drawn: the run ends in an error {}", after(steps));
            let help = format!("`--step {steps}` draws the board before the error");
            Err(Diagnostic::error("no-such-step", message).help(help))
        }
    };
    (drawn.map_err(|problem| diagnostics.push(problem)).ok(), diagnostics)
}

fn figure(
    puzzle: &str,
    moment: &Moment,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Figure, Diagnostic> {
    let view = View::of(moment)?;
    warnings.extend(view.warning.clone());
    let caption = moment.caption();
    Ok(Figure { svg: picture::svg(moment, &view, &format!("{puzzle}: {caption}")), caption })
}

/// When the board is as so many steps leave it.
fn after(steps: u64) -> String {
    if steps == 0 { "at the start".into() } else { format!("after step {steps}") }
}
