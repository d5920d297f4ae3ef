//! Paints the shape of the world: borders, names, coordinates, joins and fences. Its twin is
//! `player/paint-world.js`.

use std::f64::consts::PI;

use super::layout::{CELL, HEX_RADIUS, HINGE, Panel, SIDES};
use super::palette::PALETTE;
use super::pen::Pen;
use super::picture::Picture;
use super::svg::{Anchor, Bounds, Font, Path, Point};
use crate::trace::event::Edge;

// In pixels.
const TEXT_SIZE: f64 = 12.0;
const BADGE_RADIUS: f64 = 8.0;

pub(super) fn paint(picture: &Picture, pen: &mut Pen) {
    let Picture { layout, pixel, .. } = picture;
    for [edge, _] in &layout.hinges {
        let ([near, _], [_, far]) =
            (beside(picture, edge, 0.0), beside(picture, edge, HINGE * CELL));
        let hinge = Path::default().rectangle(near, [far[0] - near[0], far[1] - near[1]]);
        pen.canvas.fill(&hinge, PALETTE.cell.mix(PALETTE.grid, 0.5));
    }
    for panel in &layout.panels {
        if !pen.is_hex {
            paint_border(picture, pen, panel);
        }
        let mut bounds = with_badges(picture, panel);
        // Unfolded faces lie turned, and have no room between them for numbers.
        if layout.hinges.is_empty() {
            paint_coordinates(picture, pen, panel, bounds);
            bounds.top -= 1.6 * TEXT_SIZE * pixel;
        }
        let name = picture.board.face_name(panel.extent.face);
        let Bounds { left, right, .. } = panel.bounds();
        let font = Font::new(TEXT_SIZE * pixel, PALETTE.faint);
        let font = Font { is_bold: layout.hinges.is_empty(), ..font };
        if !name.is_empty() {
            let at = [(left + right) / 2.0, bounds.top - 0.8 * font.size];
            pen.canvas.text(&name, at, font, Anchor::Middle);
        }
    }
    for (index, join) in layout.seams.iter().enumerate() {
        let (hue, radius) = (PALETTE.hue(index as i64, &[]), BADGE_RADIUS * pixel);
        let letter = char::from(b'A' + (index % 26) as u8).to_string();
        for edge in join {
            let [from, to] = beside(picture, edge, 0.0);
            pen.canvas.stroke(&Path::default().line(from, to), hue, 3.5 * pixel.sqrt());
            let [from, to] = beside(picture, edge, radius + pixel);
            pen.badge(
                &letter,
                [0, 1].map(|axis| (from[axis] + to[axis]) / 2.0),
                radius,
                hue.into(),
            );
        }
    }
    paint_fences(picture, pen);
}

/// The two ends of a line that runs beside an edge, so far out from it.
fn beside(picture: &Picture, edge: &Edge, distance: f64) -> [Point; 2] {
    let out = picture.layout.panel_of(edge.first).outward(edge);
    let (a, b) = (picture.centre(edge.first), picture.centre(edge.last));
    let shift = |axis: usize| out[axis] * (CELL / 2.0 + distance);
    let along = |axis: usize| out[1 - axis].abs() * CELL / 2.0;
    [
        [0, 1].map(|axis| a[axis].min(b[axis]) - along(axis) + shift(axis)),
        [0, 1].map(|axis| a[axis].max(b[axis]) + along(axis) + shift(axis)),
    ]
}

/// A panel's bounds, with the letters of the seams above it and to its left.
fn with_badges(picture: &Picture, panel: &Panel) -> Bounds {
    let has_seam = |out: Point| {
        let mut edges = picture.layout.seams.as_flattened().iter();
        edges.any(|edge| {
            edge.first.face == panel.extent.face
                && panel.ends_at(edge)
                && panel.outward(edge) == out
        })
    };
    let room = |out| if has_seam(out) { 2.0 * BADGE_RADIUS * picture.pixel } else { 0.0 };
    let bounds = panel.bounds();
    Bounds { left: bounds.left - room([-1.0, 0.0]), top: bounds.top - room([0.0, -1.0]), ..bounds }
}

/// An edge that can be crossed is dashed.
fn paint_border(picture: &Picture, pen: &mut Pen, panel: &Panel) {
    let Bounds { left, top, right, bottom } = panel.bounds_of(&picture.inner(panel));
    let corners = [[left, top], [right, top], [right, bottom], [left, bottom]];
    let (world, pixel) = (picture.view.world, picture.pixel);
    for dashes in [None, Some([3.0 * pixel, 5.0 * pixel])] {
        let mut path = Path::default();
        for (index, side) in SIDES.iter().enumerate() {
            let is_crossed =
                [&world.open, &world.wraps, &world.endless].iter().any(|it| it.contains(side));
            if is_crossed == dashes.is_some() {
                let first = index + panel.turns;
                path = path.line(corners[first % 4], corners[(first + 1) % 4]);
            }
        }
        pen.canvas.dashed(&path, PALETTE.cell.mix(PALETTE.faint, 0.8), 1.25 * pixel, dashes);
    }
}

/// Numbers every row and column, or as many as there is room for.
fn paint_coordinates(picture: &Picture, pen: &mut Pen, panel: &Panel, bounds: Bounds) {
    let (board, inner) = (picture.board, picture.inner(panel));
    let (top, left) = (*inner.rows.start(), *inner.columns.start());
    let font = Font::new(TEXT_SIZE * picture.pixel, PALETTE.faint);
    let ends = [board.numbers(top, left), board.numbers(*inner.rows.end(), *inner.columns.end())];
    let digits = ends.as_flattened().iter().map(|end| end.to_string().len()).fold(1, usize::max);
    let room = font.size * (0.7 * digits as f64 + 0.3);
    let every = [1, 2, 5, 10, 20].into_iter().find(|it| *it as f64 * CELL >= room).unwrap_or(50);
    for row in inner.rows {
        let ([number, _], [_, y]) = (board.numbers(row, left), panel.centre(row, left));
        if number % every == 0 {
            pen.canvas.text(
                &number.to_string(),
                [bounds.left - 0.6 * font.size, y],
                font,
                Anchor::End,
            );
        }
    }
    for column in inner.columns {
        let ([_, number], [x, _]) = (board.numbers(top, column), panel.centre(top, column));
        if number % every == 0 {
            pen.canvas.text(&number.to_string(), [x, bounds.top - font.size], font, Anchor::Middle);
        }
    }
}

/// A fence toward another level is a short bar in the cell: high if it is above, and low if below.
fn paint_fences(picture: &Picture, pen: &mut Pen) {
    let mut path = Path::default();
    for &(cell, side) in picture.board.fences.iter().filter(|it| picture.view.shows(it.0)) {
        let (angle, out, half) = match picture.layout.panel_of(cell).angle(side) {
            Some(angle) => (angle, 0.5, if pen.is_hex { HEX_RADIUS / 2.0 } else { 0.5 }),
            None => (if side == "up" { 0.0 } else { PI }, 0.3, 0.15),
        };
        let ([x, y], sin, cos) = (picture.centre(cell), CELL * angle.sin(), CELL * angle.cos());
        let end = |along: f64| [x + out * sin + along * cos, y - out * cos + along * sin];
        path = path.line(end(-half), end(half));
    }
    pen.canvas.stroke(&path, PALETTE.ink, (1.5 * picture.pixel).max(5.0));
}
