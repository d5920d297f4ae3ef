//! Paints a route, how far along it each stop is, and what it carries. Its twin is `paintSearch`
//! in `player/paint-signs.js`.
//!
//! A reader of a figure cannot hide the route or point at a cell. So here a route goes round what
//! is written on its cells, and a slide is a straight arrow and not an arc.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::FRAC_PI_2;

use super::layout::{CELL, HINGE};
use super::paint_cells::{Shown, shown_at};
use super::palette::{PALETTE, Paint};
use super::pen::Pen;
use super::picture::{Picture, distance, within};
use super::routes::Stop;
use super::svg::{Path, Point};
use crate::report::shortened;
use crate::trace::event::{Cell, Role, Value};

/// A route whose carried values change more often than this would be hidden by their tags.
const MOST_TAGS: usize = 8;
const LONGEST_TAG: usize = 27;
/// On a board whose cells are smaller than this many pixels, the stops are not numbered.
const SMALLEST_NUMBERED: f64 = 24.0;
/// Those of the rings round the end or a piece, and round a cell's label.
const LARGE_RING: f64 = CELL * 0.44;
const SMALL_RING: f64 = CELL * 0.33;

pub(super) fn paint(picture: &Picture, pen: &mut Pen) {
    let Some(route) = picture.route else { return };
    let paths = route.paths.iter();
    let paths: Vec<Vec<_>> =
        paths.map(|path| path.iter().filter(|it| picture.view.shows(it.cell)).collect()).collect();
    let is_detailed = CELL / picture.pixel >= SMALLEST_NUMBERED;
    for path in &paths {
        let cells: Vec<_> = path.iter().map(|stop| stop.cell).collect();
        paint_line(picture, pen, &cells, is_detailed);
    }
    if is_detailed {
        paint_distances(picture, pen, &paths.concat());
        paint_carried(picture, pen, &paths.concat());
    }
}

fn paint_line(picture: &Picture, pen: &mut Pen, cells: &[Cell], is_detailed: bool) {
    let (Some(&first), Some(&last)) = (cells.first(), cells.last()) else { return };
    let width = (2.0 * picture.pixel).max(5.0);
    let pieces: BTreeSet<_> = picture.pieces.iter().map(|piece| piece.at).collect();
    let ring = |cell: Cell| match cell {
        _ if cell == last => LARGE_RING.max(4.0 * picture.pixel),
        _ if !is_detailed => 0.0,
        _ if pieces.contains(&cell) => LARGE_RING,
        _ if shown_at(picture, cell).iter().any(Shown::is_labelled) => SMALL_RING,
        _ => 0.0,
    };
    let steps: Vec<_> = cells.windows(2).map(|it| [it[0], it[1]]).filter(|[a, b]| a != b).collect();
    let is_long = |&[from, to]: &[Cell; 2]| {
        let reach = if from.face == to.face { 1.5 } else { 1.0 + HINGE };
        let is_level = from.face == to.face || !picture.layout.hinges.is_empty();
        !is_level || !within(picture.centre(from), picture.centre(to), reach)
    };
    let slides = steps.iter().any(is_long)
        && steps.iter().filter(|it| is_long(it)).all(|it| is_slide(picture, *it));

    let (mut line, mut leaps, mut solids) = <(Path, Path, Path)>::default();
    let mut trodden = BTreeSet::new();
    for step in &steps {
        let [from, to] = step.map(|cell| picture.centre(cell));
        let is_leap = !slides && is_long(step);
        // A slide back along an earlier one bends aside, so that both can be seen.
        let bow = match slides && !tread(&mut trodden, from, to) {
            true => (0.7 * CELL / distance(from, to)).min(0.45),
            false if is_leap => 0.3,
            false => 0.0,
        };
        let control = [
            (from[0] + to[0]) / 2.0 - bow * (to[1] - from[1]),
            (from[1] + to[1]) / 2.0 + bow * (to[0] - from[0]),
        ];
        let (start, end) =
            (toward(from, control, ring(step[0])), toward(to, control, ring(step[1])));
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
    for cell in cells.iter().copied().collect::<BTreeSet<_>>() {
        let (centre, radius) = (picture.centre(cell), ring(cell));
        if cell == last {
            end_ring = end_ring.circle(centre, radius);
        } else if radius > 0.0 {
            small_rings = small_rings.circle(centre, radius);
        } else if cell == first || slides {
            solids = solids.circle(centre, width * if cell == first { 1.4 } else { 1.0 });
        }
    }
    pen.canvas.dashed(&leaps, PALETTE.route, width * 0.7, Some([0.1, width * 1.6]));
    pen.canvas.stroke(&line, PALETTE.cell, width + 2.0);
    pen.canvas.stroke(&line, PALETTE.route, width);
    pen.canvas.fill(&solids, PALETTE.route);
    pen.canvas.stroke(&small_rings, PALETTE.route, width * 0.4);
    pen.canvas.stroke(&end_ring, PALETTE.route, width * 0.8);
}

/// Whether a step of several cells can be taken to pass over those between its ends. The trace
/// gives only the ends, so it must run straight, meet no wall and have no seam to go round by.
fn is_slide(picture: &Picture, [from, to]: [Cell; 2]) -> bool {
    let (world, board) = (picture.view.world, picture.board);
    if from.face != to.face || !world.wraps.is_empty() || !world.joins.is_empty() {
        return false;
    }
    // On a hex grid, columns are counted along an axis that leans with the rows.
    let lean = |row: i32| match world.east_rows {
        Some("odd") => row.div_euclid(2),
        Some(_) => (row + 1).div_euclid(2),
        None => 0,
    };
    let (down, across) =
        (to.row - from.row, to.column - lean(to.row) - from.column + lean(from.row));
    let is_diagonal = down == -across || down == across && world.east_rows.is_none();
    let is_wall = |cell| {
        board.start.layers.iter().enumerate().any(|(index, layer)| {
            let mut walls =
                layer.looks.iter().filter(|it| it.role.is_some_and(|it| it != Role::Ground));
            walls.any(|wall| wall.value.as_ref() == board.value(index, cell))
        })
    };
    let between = (1..down.abs().max(across.abs())).map(|count| {
        let row = from.row + count * down.signum();
        let column = from.column - lean(from.row) + count * across.signum() + lean(row);
        Cell { row, column, ..from }
    });
    (down == 0 || across == 0 || is_diagonal) && !between.into_iter().any(is_wall)
}

/// Notes the edges between cells that a straight step crosses, and says whether all are new.
fn tread(trodden: &mut BTreeSet<[i64; 2]>, from: Point, to: Point) -> bool {
    let longest = (to[0] - from[0]).abs().max((to[1] - from[1]).abs());
    let is_square = longest % CELL == 0.0;
    let count = (if is_square { longest } else { distance(from, to) } / CELL).round().max(1.0);
    let (before, shares) = (trodden.len(), (0..count as usize).map(|it| (it as f64 + 0.5) / count));
    trodden
        .extend(shares.map(|it| [0, 1].map(|i| (from[i] + (to[i] - from[i]) * it).round() as i64)));
    trodden.len() == before + count as usize
}

/// The point that is so far from one toward another.
fn toward(from: Point, to: Point, length: f64) -> Point {
    let share = (length / distance(from, to)).min(1.0);
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
}

fn paint_distances(picture: &Picture, pen: &mut Pen, stops: &[&Stop]) {
    let mut visits: BTreeMap<Cell, Vec<&Value>> = BTreeMap::new();
    for (cell, distance) in stops.iter().filter_map(|it| Some((it.cell, it.distance.as_ref()?))) {
        visits.entry(cell).or_default().push(distance);
    }
    let number =
        |value: &Value| if let Value::Number(number) = value { *number as f64 } else { f64::MAX };
    let most = visits.values().flatten().map(|it| number(it)).fold(1.0, f64::max);
    let (corner, radius) = (CELL * if pen.is_hex { 0.24 } else { 0.31 }, CELL * 0.17);
    for (cell, distances) in visits {
        let text = match distances[..] {
            [first, second] => format!("{first},{second}"),
            [first, _, .., last] => format!("{first}…{last}"),
            _ => distances[0].to_string(),
        };
        let ([x, y], paint) =
            (picture.centre(cell), PALETTE.reach.along(number(distances[0]) / most));
        match text.chars().count() {
            ..=2 => pen.badge(&text, [x - corner, y - corner], radius, paint),
            3..=7 => pen.tag(&text, [x - corner / 2.0, y - corner], radius * 0.85, paint),
            _ => {}
        }
    }
}

/// Tags each cell at which what the route carries changes. Tags that would meet are stacked.
fn paint_carried(picture: &Picture, pen: &mut Pen, stops: &[&Stop]) {
    let tags: Vec<_> = stops.iter().filter_map(|it| Some((it.cell, it.carried.clone()?))).collect();
    if tags.len() > MOST_TAGS {
        return;
    }
    let (radius, mut placed) = (7.0 * picture.pixel, Vec::<(Point, f64)>::new());
    for (cell, text) in tags {
        let (text, [x, y]) = (shortened(text, LONGEST_TAG), picture.centre(cell));
        let half = Pen::tag_width(&text, radius) / 2.0;
        let mut y = y + CELL * 0.47;
        while placed
            .iter()
            .any(|(at, other)| (at[0] - x).abs() < half + other && (at[1] - y).abs() < 2.0 * radius)
        {
            y += 2.0 * radius + 1.0;
        }
        placed.push(([x, y], half));
        pen.tag(&text, [x, y], radius, Paint { fill: PALETTE.ink, ink: PALETTE.cell });
    }
}
