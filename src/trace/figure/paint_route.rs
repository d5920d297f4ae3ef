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
    let pieces = &picture.pieces.iter().map(|piece| piece.at).collect();
    let (width, mut stops) = ((3.0 * picture.pixel).max(5.0), Vec::new());
    for (index, way) in route.paths.iter().enumerate() {
        let shown = way.stops.iter().filter(|it| picture.view.shows(it.cell));
        let cells: Vec<_> = shown.clone().map(|stop| stop.cell).collect();
        // The lines of several pieces lie side by side, so that one does not hide another.
        let lanes = route.paths.len().min(MOST_LANES);
        let shift = ((index % lanes) as f64 - (lanes - 1) as f64 / 2.0) * LANE;
        let color = color(picture, way);
        Line { picture, cells, pieces, color, width, shift, is_detailed }.paint(pen);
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

/// One way of a route, as it is drawn.
struct Line<'a> {
    picture: &'a Picture<'a>,
    cells: Vec<Cell>,
    /// The cells that pieces write on.
    pieces: &'a BTreeSet<Cell>,
    color: Rgb,
    width: f64,
    /// How far south and east of the middles of the cells it runs.
    shift: f64,
    is_detailed: bool,
}

impl Line<'_> {
    fn paint(&self, pen: &mut Pen) {
        let steps = self.cells.windows(2).map(|it| [it[0], it[1]]);
        let steps: Vec<_> = steps.filter(|[from, to]| from != to).collect();
        let long_steps: Vec<_> = steps.iter().copied().filter(|it| self.is_long(*it)).collect();
        // If one long step is no slide, the others are straight only by chance.
        let passed: Option<Vec<_>> =
            long_steps.iter().map(|it| slid_over(self.picture, *it)).collect();
        let passed: BTreeSet<_> = passed.into_iter().flatten().flatten().collect();
        let slides = !passed.is_empty();
        self.paint_steps(pen, &steps, slides);
        if self.is_detailed {
            self.paint_labels(pen, &passed);
        }
        let landings = if slides { &steps } else { &long_steps };
        self.paint_stops(pen, &landings.as_flattened().iter().copied().collect());
    }

    fn is_long(&self, [from, to]: [Cell; 2]) -> bool {
        let [a, b] = [from, to].map(|cell| self.picture.centre(cell));
        match from.face == to.face {
            true => !within(a, b, 1.5),
            false => self.picture.layout.hinges.is_empty() || !within(a, b, 1.0 + HINGE),
        }
    }

    fn point(&self, cell: Cell) -> Point {
        self.picture.centre(cell).map(|it| it + self.shift)
    }

    /// The radius of the ring round a stop, if it is the end or has something written on it.
    fn ring(&self, cell: Cell) -> Option<f64> {
        let shown = shown_at(self.picture, cell);
        match cell {
            _ if self.cells.last() == Some(&cell) => Some(LARGE_RING.max(6.0 * self.picture.pixel)),
            _ if !self.is_detailed => None,
            _ if self.pieces.contains(&cell) || shown.iter().any(Shown::has_glyph) => {
                Some(LARGE_RING)
            }
            _ => shown.iter().any(Shown::is_labelled).then_some(SMALL_RING),
        }
    }

    fn paint_steps(&self, pen: &mut Pen, steps: &[[Cell; 2]], slides: bool) {
        let (mut line, mut leaps, mut arrows) = <(Path, Path, Path)>::default();
        let (width, mut trodden) = (self.width, BTreeSet::new());
        for &step in steps {
            let ([from, to], is_leap) =
                (step.map(|it| self.point(it)), !slides && self.is_long(step));
            // A slide back along an earlier one bends aside, so that both can be seen.
            let bow = match slides && !tread(&mut trodden, from, to) {
                true => 0.7 * CELL / distance(from, to),
                false if is_leap => 0.3,
                false => 0.0,
            };
            let [x, y] = midway(from, to);
            let control = [x - bow * (to[1] - from[1]), y + bow * (to[0] - from[0])];
            let [start, end] = step.map(|cell| {
                toward(
                    self.point(cell),
                    control,
                    self.ring(cell).map_or(0.0, |it| it + width / 2.0),
                )
            });
            let mut middle = midway(start, end);
            if is_leap {
                leaps = leaps.curve(start, control, end);
            } else if bow == 0.0 {
                line = line.line(start, end);
            } else {
                (line, middle) = (line.curve(start, control, end), midway(middle, control));
            }
            if slides {
                let angle = (to[1] - from[1]).atan2(to[0] - from[0]) + FRAC_PI_2;
                arrows = arrows.polygon(middle, width * 1.7, 3, angle);
            }
        }
        pen.canvas.dashed(&leaps, self.color, width * 0.7, Some([0.1, width * 1.6]));
        pen.canvas.stroke(&line, PALETTE.cell, width + 2.0);
        pen.canvas.stroke(&line, self.color, width);
        pen.canvas.fill(&arrows, self.color);
    }

    /// Writes again what a slide has passed over. The number of a stop is written on white, since
    /// a route is hard to see among the shades of a ramp.
    fn paint_labels(&self, pen: &mut Pen, passed: &BTreeSet<Cell>) {
        let stops: BTreeSet<_> = self.cells.iter().copied().collect();
        for &cell in stops.union(passed).filter(|cell| !self.pieces.contains(cell)) {
            let shown = shown_at(self.picture, cell);
            let is_number =
                shown.iter().any(Shown::has_text) && !shown.iter().any(Shown::has_glyph);
            let (radius, paint) = match (self.ring(cell), shown.last()) {
                (Some(ring), _) if is_number && stops.contains(&cell) => {
                    (ring, PALETTE.cell.into())
                }
                (_, Some(top)) if passed.contains(&cell) && top.is_labelled() => {
                    (CELL * 0.26, top.look.paint)
                }
                _ => continue,
            };
            pen.canvas.fill(&Path::default().circle(self.picture.centre(cell), radius), paint.fill);
            paint_covered(self.picture, pen, cell, paint.ink);
        }
    }

    /// A stop with no ring has a dot, if it is the start or one of the `landings`.
    fn paint_stops(&self, pen: &mut Pen, landings: &BTreeSet<Cell>) {
        let (mut dots, mut rings, mut end) = <(Path, Path, Path)>::default();
        for cell in self.cells.iter().copied().collect::<BTreeSet<_>>() {
            let centre = self.picture.centre(cell);
            match self.ring(cell) {
                Some(radius) if self.cells.last() == Some(&cell) => {
                    end = end.circle(centre, radius)
                }
                Some(radius) => rings = rings.circle(centre, radius),
                None if cell == self.cells[0] => {
                    dots = dots.circle(self.point(cell), self.width * 1.4)
                }
                None if landings.contains(&cell) => {
                    dots = dots.circle(self.point(cell), self.width)
                }
                None => {}
            }
        }
        pen.canvas.fill(&dots, self.color);
        pen.canvas.stroke(&rings, self.color, self.width * 0.5);
        pen.canvas.stroke(&end, self.color, self.width * 0.8);
    }
}

fn midway(a: Point, b: Point) -> Point {
    [0, 1].map(|axis| (a[axis] + b[axis]) / 2.0)
}

/// The point that is so far from one toward another.
fn toward(from: Point, to: Point, length: f64) -> Point {
    let share = (length / distance(from, to)).min(1.0);
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
}
