//! Paints a route. Its twin is `paintRoute` in `player/paint-signs.js`.
//!
//! A reader of a figure cannot hide the route or point at a cell. So here a route goes round what
//! is written on its cells, and a slide is a straight arrow and not an arc.

use std::collections::BTreeSet;
use std::f64::consts::FRAC_PI_2;

use super::layout::{CELL, HINGE};
use super::paint_cells::{Shown, paint_covered, shown_at};
use super::paint_pieces::PieceStyle;
use super::paint_stops::{paint_carried, paint_distances};
use super::palette::{PALETTE, Rgb};
use super::pen::Pen;
use super::picture::{Picture, distance, within};
use super::routes::Way;
use super::slides::{slid_over, tread};
use super::svg::{Path, Point};
use crate::trace::event::Cell;

/// On a board whose cells are smaller than this many pixels, the stops are not numbered.
const SMALLEST_NUMBERED: f64 = 24.0;
const MOST_LANES: usize = 3;
const LANE: f64 = 8.0;
/// The radii of the rings round the end, a piece or a glyph, and round a number or a shape.
const LARGE_RING: f64 = CELL * 0.44;
const SMALL_RING: f64 = CELL * 0.33;

pub(super) fn paint(picture: &Picture, pen: &mut Pen) {
    let Some(route) = picture.route else { return };
    let is_detailed = CELL / picture.pixel >= SMALLEST_NUMBERED;
    let mut stops = Vec::new();
    for (index, way) in route.paths.iter().enumerate() {
        let shown = way.stops.iter().filter(|it| picture.view.shows(it.cell));
        let cells: Vec<_> = shown.clone().map(|stop| stop.cell).collect();
        // The lines of several pieces lie side by side, so that one does not hide another.
        let lanes = route.paths.len().min(MOST_LANES);
        let shift = ((index % lanes) as f64 - (lanes - 1) as f64 / 2.0) * LANE;
        paint_line(picture, pen, &cells, Line { color: color(picture, way), shift, is_detailed });
        stops.extend(shown);
    }
    if is_detailed {
        paint_carried(picture, pen, &stops);
        paint_distances(picture, pen, &stops);
    }
}

/// Where a plan moves several pieces, the way of each has its colour.
pub(super) fn color(picture: &Picture, way: &Way) -> Rgb {
    let is_one_of_several = picture.route.is_some_and(|route| route.paths.len() > 1);
    let name = way.piece.as_ref().filter(|_| is_one_of_several);
    name.and_then(|name| picture.board.pieces.get(name)).map_or(PALETTE.route, |piece| {
        let style = PieceStyle::new(&picture.board.start);
        let (paint, _) = style.look(&piece.name.kind, piece.name.number, &piece.look.look);
        paint.fill.mix(PALETTE.ink, 0.2)
    })
}

struct Line {
    color: Rgb,
    /// How far south and east of the middles of the cells it runs.
    shift: f64,
    is_detailed: bool,
}

fn paint_line(picture: &Picture, pen: &mut Pen, cells: &[Cell], manner: Line) {
    let Line { color, shift, is_detailed } = manner;
    let (Some(&first), Some(&last)) = (cells.first(), cells.last()) else { return };
    let width = (3.0 * picture.pixel).max(5.0);
    let pieces: BTreeSet<_> = picture.pieces.iter().map(|piece| piece.at).collect();
    let has_glyph = |cell| shown_at(picture, cell).iter().any(|it| it.look.glyph.is_some());

    let ring = |cell: Cell| match cell {
        _ if cell == last => LARGE_RING.max(6.0 * picture.pixel),
        _ if !is_detailed => 0.0,
        _ if pieces.contains(&cell) => LARGE_RING,
        _ if has_glyph(cell) => LARGE_RING,
        _ if shown_at(picture, cell).iter().any(Shown::is_labelled) => SMALL_RING,
        _ => 0.0,
    };
    let gap = |cell| if ring(cell) > 0.0 { ring(cell) + width / 2.0 } else { 0.0 };
    let steps: Vec<_> = cells.windows(2).map(|it| [it[0], it[1]]).filter(|[a, b]| a != b).collect();
    let is_long = |&[from, to]: &[Cell; 2]| {
        let reach = if from.face == to.face { 1.5 } else { 1.0 + HINGE };
        let is_level = from.face == to.face || !picture.layout.hinges.is_empty();
        !is_level || !within(picture.centre(from), picture.centre(to), reach)
    };
    let long_steps = steps.iter().filter(|it| is_long(it));
    let passed: Option<Vec<_>> = long_steps.map(|it| slid_over(picture, *it)).collect();
    let passed: BTreeSet<_> = passed.into_iter().flatten().flatten().collect();
    let slides = !passed.is_empty();

    let (mut line, mut leaps, mut solids) = <(Path, Path, Path)>::default();
    let (mut trodden, mut landings) = (BTreeSet::new(), BTreeSet::new());
    for step in &steps {
        let [from, to] = step.map(|cell| picture.centre(cell).map(|it| it + shift));
        let is_leap = !slides && is_long(step);
        if is_leap {
            landings.extend(*step);
        }
        // A slide back along an earlier one bends aside, so that both can be seen.
        let bow = match slides && !tread(&mut trodden, from, to) {
            true => (0.7 * CELL / distance(from, to)).min(0.7),
            false if is_leap => 0.3,
            false => 0.0,
        };
        let control = [
            (from[0] + to[0]) / 2.0 - bow * (to[1] - from[1]),
            (from[1] + to[1]) / 2.0 + bow * (to[0] - from[0]),
        ];
        let (start, end) = (toward(from, control, gap(step[0])), toward(to, control, gap(step[1])));
        match is_leap {
            true => leaps = leaps.curve(start, control, end),
            false if bow == 0.0 => line = line.line(start, end),
            false => line = line.curve(start, control, end),
        }
        if slides {
            let middle = [0, 1].map(|i| (start[i] + end[i]) / 2.0);
            let middle =
                if bow == 0.0 { middle } else { [0, 1].map(|i| (middle[i] + control[i]) / 2.0) };
            let angle = (to[1] - from[1]).atan2(to[0] - from[0]) + FRAC_PI_2;
            solids = solids.polygon(middle, width * 1.7, 3, angle);
        }
    }
    let (mut small_rings, mut end_ring) = <(Path, Path)>::default();
    let stops: BTreeSet<_> = cells.iter().copied().collect();
    for &cell in &stops {
        let (centre, radius) = (picture.centre(cell), ring(cell));
        if cell == last {
            end_ring = end_ring.circle(centre, radius);
        } else if radius > 0.0 {
            small_rings = small_rings.circle(centre, radius);
        } else if cell == first || slides || landings.contains(&cell) {
            solids = solids
                .circle(centre.map(|it| it + shift), width * if cell == first { 1.4 } else { 1.0 });
        }
    }
    pen.canvas.dashed(&leaps, color, width * 0.7, Some([0.1, width * 1.6]));
    pen.canvas.stroke(&line, PALETTE.cell, width + 2.0);
    pen.canvas.stroke(&line, color, width);
    pen.canvas.fill(&solids, color);
    for &cell in stops.union(&passed).filter(|it| is_detailed && !pieces.contains(it)) {
        let shown = shown_at(picture, cell);
        let (radius, paint) = match shown.last() {
            // A number is written on white, since a route is hard to see among the shades of a ramp.
            _ if stops.contains(&cell) && !has_glyph(cell) && shown.iter().any(Shown::has_text) => {
                (ring(cell), PALETTE.cell.into())
            }
            Some(top) if passed.contains(&cell) && top.is_labelled() => {
                (CELL * 0.26, top.look.paint)
            }
            _ => continue,
        };
        pen.canvas.fill(&Path::default().circle(picture.centre(cell), radius), paint.fill);
        paint_covered(picture, pen, cell, paint.ink);
    }
    pen.canvas.stroke(&small_rings, color, width * 0.5);
    pen.canvas.stroke(&end_ring, color, width * 0.8);
}

/// The point that is so far from one toward another.
fn toward(from: Point, to: Point, length: f64) -> Point {
    let share = (length / distance(from, to)).min(1.0);
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
}
