//! Writes how far along a route each stop is, and what the route carries. Its twins are
//! `paintDistances` and `paintCarried` in `player/paint-signs.js`.

use std::collections::BTreeMap;

use super::layout::CELL;
use super::paint_cells::{Shown, shown_at};
use super::palette::{PALETTE, Paint};
use super::pen::Pen;
use super::picture::{Picture, distance};
use super::routes::Stop;
use super::svg::{Bounds, Point};
use crate::report::shortened;
use crate::trace::event::{Cell, Value};

/// A route whose carried values change more often than this would be hidden by their tags.
const MOST_TAGS: usize = 8;
const LONGEST_TAG: usize = 27;
/// How far a distance is from the middle of its cell, both ways.
const CORNER: f64 = CELL * 0.31;

pub(super) fn paint_distances(picture: &Picture, pen: &mut Pen, stops: &[&Stop]) {
    let mut visits: BTreeMap<Cell, Vec<&Value>> = BTreeMap::new();
    for (cell, distance) in stops.iter().filter_map(|it| Some((it.cell, it.distance.as_ref()?))) {
        visits.entry(cell).or_default().push(distance);
    }
    let number =
        |value: &Value| if let Value::Number(number) = value { *number as f64 } else { f64::MAX };
    let most = visits.values().flatten().map(|it| number(it)).fold(1.0, f64::max);
    let (corner, radius) = (if pen.is_hex { CELL * 0.24 } else { CORNER }, CELL * 0.17);
    for (cell, mut distances) in visits {
        distances.sort_by(|a, b| number(a).total_cmp(&number(b)));
        distances.dedup();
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

/// Tags each cell at which what the route carries changes, on the side where that hides least.
pub(super) fn paint_carried(picture: &Picture, pen: &mut Pen, stops: &[&Stop]) {
    let tags: Vec<_> = stops.iter().filter_map(|it| Some((it.cell, it.carried.clone()?))).collect();
    if tags.is_empty() || tags.len() > MOST_TAGS {
        return;
    }
    let (radius, board) = (7.0 * picture.pixel, picture.layout.bounds());
    let mut taken = room_of_route(picture, stops);
    for (cell, text) in tags {
        let (text, [x, y]) = (shortened(text, LONGEST_TAG), picture.centre(cell));
        let half = Pen::tag_width(&text, radius) / 2.0;
        let room = |[x, y]: Point| Bounds {
            left: x - half,
            top: y - radius,
            right: x + half,
            bottom: y + radius,
        };
        let cost = |at: &Point| {
            let room = room(*at);
            let sticks_out =
                room.left < board.left || room.right > board.right || room.top < board.top;
            2 * taken.iter().filter(|it| it.overlaps(room)).count() + usize::from(sticks_out)
        };
        let (aside, near) = (half + CELL * 0.16, CELL * 0.42);
        let heights = [near, -near, near + 2.2 * radius, -near - 2.2 * radius];
        let places =
            heights.into_iter().flat_map(|down| [0.0, aside, -aside].map(|it| [x + it, y + down]));
        let place = places.min_by_key(cost).unwrap_or([x, y]);
        // To hide another tag is worse than to cross the line.
        taken.extend([room(place); 10]);
        pen.tag(&text, place, radius, Paint { fill: PALETTE.ink, ink: PALETTE.cell });
    }
}

/// Small boxes that cover the stops' distances and labels, and the straight lines between them.
/// What it would be worse to hide is given several times.
fn room_of_route(picture: &Picture, stops: &[&Stop]) -> Vec<Bounds> {
    const MOST_BOXES_OF_A_STEP: f64 = 40.0;
    let points: Vec<_> = stops.iter().map(|stop| picture.centre(stop.cell)).collect();
    let badge = |point: &Point| [Bounds::at(point.map(|it| it - CORNER)).grown(CELL * 0.17); 3];
    let mut boxes: Vec<_> = points.iter().flat_map(badge).collect();
    for (stop, point) in stops.iter().zip(&points) {
        if shown_at(picture, stop.cell).iter().any(Shown::is_labelled) {
            boxes.extend([Bounds::at(*point).grown(CELL * 0.24); 3]);
        }
    }
    for (from, to) in points.iter().zip(points.iter().skip(1)) {
        let count = (3.0 * distance(*from, *to) / CELL).round().clamp(1.0, MOST_BOXES_OF_A_STEP);
        let along = |share: f64| [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share);
        boxes.extend(
            (0..=count as u32).map(|it| Bounds::at(along(f64::from(it) / count)).grown(4.0)),
        );
    }
    boxes
}
