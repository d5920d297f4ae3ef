//! Paints pieces as shapes, with their number, facing and marks. Its twin is
//! `player/paint-pieces.js`.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::SQRT_2;

use super::layout::{CELL, HEX_RADIUS};
use super::paint_cells::{paint_covered, paint_token};
use super::palette::{PALETTE, Paint, Rgb};
use super::pen::Pen;
use super::picture::{Picture, within};
use super::svg::{Path, Point};
use crate::trace::event::{Cell, Kind, LayerSort, Look, Piece, Start};

// Those of the ends of a chain, in cells.
const HEAD_RADIUS: f64 = 0.43;
const TAIL_RADIUS: f64 = 0.19;

/// How the pieces of a case look.
pub(super) struct PieceStyle<'a> {
    kinds: &'a [Kind],
    /// The colours that kinds and layers have by name.
    named: Vec<&'static str>,
    is_lettered: bool,
}

impl<'a> PieceStyle<'a> {
    pub fn new(Start { kinds, layers, .. }: &'a Start) -> Self {
        let of_kinds = kinds.iter().flat_map(|kind| &kind.looks).map(|it| it.look.color);
        let of_layers = layers.iter().flat_map(|layer| &layer.looks).map(|it| it.look.color);
        let named: BTreeSet<_> = of_kinds.chain(of_layers).flatten().collect();
        let is_lettered = kinds.len() > 1 || layers.iter().any(|it| it.sort == LayerSort::Int);
        Self { kinds, named: named.into_iter().collect(), is_lettered }
    }

    /// Unless the trace says how a piece looks, kinds differ in colour and in letter. Where there
    /// is one kind, its pieces differ in colour, and need no letter unless a layer has numbers too.
    pub fn look(&self, kind: &str, number: i64, stated: &Look) -> (Paint, String) {
        let index = match self.kinds {
            [_] => number.saturating_sub(1),
            kinds => kinds.iter().position(|it| it.name == kind).unwrap_or_default() as i64,
        };
        let color = Rgb::named(stated.color).unwrap_or_else(|| PALETTE.hue(index, &self.named));
        let letter = if self.is_lettered { self.initials(kind) } else { "" };
        (color.into(), stated.symbol.clone().unwrap_or_else(|| format!("{letter}{number}")))
    }

    /// The shortest start of a kind's name that no other has.
    fn initials<'k>(&self, kind: &'k str) -> &'k str {
        let is_shared =
            |start| self.kinds.iter().any(|it| it.name != kind && it.name.starts_with(start));
        let mut starts = kind.char_indices().skip(1).map(|(end, _)| &kind[..end]);
        starts.find(|start| !is_shared(*start)).unwrap_or(kind)
    }
}

/// Where a piece is drawn. Pieces of one cell that share it are drawn smaller, side by side.
struct Spot {
    anchor: Point,
    size: f64,
    /// The middles of its cells.
    points: Vec<Point>,
}

pub(super) fn paint(picture: &Picture, pen: &mut Pen) {
    let style = PieceStyle::new(&picture.board.start);
    let (mut crowds, mut painted) = (BTreeMap::new(), BTreeMap::new());
    for piece in picture.pieces.iter().filter(|piece| piece.cells.len() == 1) {
        *crowds.entry(piece.at).or_insert(0_usize) += 1;
    }
    for piece in &picture.pieces {
        let Some(kind) = style.kinds.iter().find(|it| it.name == piece.name.kind) else { continue };
        let [x, y] = picture.centre(piece.at);
        if piece.cells.len() != 1 {
            let points = piece.cells.iter().map(|cell| picture.centre(*cell)).collect();
            paint_piece(
                picture,
                pen,
                &style,
                (piece, kind),
                &Spot { anchor: [x, y], size: CELL, points },
            );
            continue;
        }
        let (count, place) = (crowds[&piece.at], painted.entry(piece.at).or_insert(0));
        let across = (count - 1).isqrt() + 1;
        let size = CELL / across as f64;
        let shift = |place: usize, of: usize| (place as f64 - (of - 1) as f64 / 2.0) * size;
        let anchor = [
            x + shift(*place % across, across),
            y + shift(*place / across, count.div_ceil(across)),
        ];
        paint_piece(
            picture,
            pen,
            &style,
            (piece, kind),
            &Spot { anchor, size, points: vec![anchor] },
        );
        *place += 1;
        if *place == count && !kind.chain {
            paint_token(picture, pen, piece.at);
        }
    }
}

fn paint_piece(
    picture: &Picture,
    pen: &mut Pen,
    style: &PieceStyle,
    (piece, kind): (&Piece, &Kind),
    spot: &Spot,
) {
    let (&Spot { anchor, size, ref points }, own) = (spot, &piece.look.look);
    let (paint, text) = style.look(&kind.name, piece.name.number, own);
    let shadow = if own.color == Some("black") { PALETTE.ink } else { Rgb([0; 3]) };
    let rim = (size * 0.06).min(1.0);
    for (color, grow) in [(paint.fill.mix(shadow, 0.25), 2.0 * rim), (paint.fill, 0.0)] {
        if kind.chain {
            paint_chain(pen, spot, color, grow);
        } else if points.len() == 1 {
            pen.canvas.fill(&Path::default().circle(points[0], size * 0.39 + grow / 2.0), color);
        } else {
            let body = body(points, pen.is_hex);
            pen.canvas.fill(&body, color);
            pen.canvas.stroke(&body, color, size * 0.44 + grow);
        }
    }
    for &cell in piece.cells.iter().filter(|_| !kind.chain && points.len() > 1) {
        match cell == piece.at || piece.marks.iter().any(|mark| mark.at == cell) {
            true => paint_token(picture, pen, cell),
            false => paint_covered(picture, pen, cell, paint.fill.mix(paint.ink, 0.45)),
        }
    }

    let part = |cell: Cell| {
        let look = piece.look.parts.iter().rfind(|part| part.at == cell).map(|part| &part.look);
        let paint = Rgb::named(look.and_then(|it| it.color)).map(Paint::from);
        (paint, look.and_then(|it| it.symbol.as_deref()))
    };
    let (head_paint, head_symbol) = if kind.chain { part(piece.at) } else { (None, None) };
    if let Some(head) = head_paint {
        pen.badge("", anchor, size * HEAD_RADIUS, head);
    }
    let ink = head_paint.unwrap_or(paint).ink;
    let angle = picture.layout.panel_of(piece.at).angle(&piece.facing).filter(|_| kind.turns);
    if let Some(angle) = angle {
        let tip = [anchor[0] + size * 0.28 * angle.sin(), anchor[1] - size * 0.28 * angle.cos()];
        pen.canvas.fill(&Path::default().polygon(tip, size * 0.1, 3, angle), ink);
    }
    let width = size * if points.len() > 2 { 0.95 } else { 0.7 };
    let height = size * if angle.is_some() { 0.36 } else { 0.5 };
    let is_written = pen.fit_text(head_symbol.unwrap_or(&text), anchor, ink, [width, height]);
    if !is_written && style.kinds.len() > 1 {
        pen.fit_text(style.initials(&kind.name), anchor, ink, [size, size * 0.6]);
    }
    for &cell in piece.cells.iter().skip(1).filter(|_| kind.chain) {
        let (color, symbol) = part(cell);
        let symbol = symbol.or(own.symbol.as_deref()).unwrap_or_default();
        if !symbol.is_empty() || color.is_some() {
            pen.badge(symbol, picture.centre(cell), size * 0.24, color.unwrap_or(paint));
        }
    }
    for mark in piece.marks.iter().filter(|mark| picture.view.shows(mark.at)) {
        let (color, symbol) = part(mark.at);
        let initial: String = mark.name.chars().take(1).flat_map(char::to_uppercase).collect();
        let color = color.unwrap_or(Paint { fill: paint.ink, ink: paint.fill });
        pen.badge(symbol.unwrap_or(&initial), picture.centre(mark.at), size * 0.29, color);
    }
}

/// A path that, stroked thickly with round joins, is the body: a square on each cell, bridged to
/// its neighbours.
fn body(points: &[Point], is_hex: bool) -> Path {
    let key =
        |point: Point| [0, 1].map(|i| (2.0 * (point[i] - points[0][i]) / CELL).round() as i64);
    let taken: BTreeSet<_> = points.iter().copied().map(key).collect();
    let (half, mut path) = (CELL * 0.2, Path::default());
    let pitch = CELL * 1.5 * HEX_RADIUS;
    for &[x, y] in points {
        if is_hex {
            path = path.polygon([x, y], half, 6, 0.0);
            let below = [[x - CELL / 2.0, y + pitch], [x + CELL / 2.0, y + pitch]];
            for next in below.into_iter().chain([[x + CELL, y]]) {
                if taken.contains(&key(next)) {
                    path = path.line([x, y], next);
                }
            }
            continue;
        }
        let has = |east: f64, south: f64| taken.contains(&key([x + east * CELL, y + south * CELL]));
        let (east, south, corner) = (has(1.0, 0.0), has(0.0, 1.0), [x - half, y - half]);
        path = path.rectangle(corner, [2.0 * half + if east { CELL } else { 0.0 }, 2.0 * half]);
        if south {
            path = path.rectangle(corner, [2.0 * half, 2.0 * half + CELL]);
        }
        if east && south && has(1.0, 1.0) {
            path = path.rectangle([x, y], [CELL; 2]);
        }
    }
    path
}

/// Beads on a string. The head is the largest, and the chain tapers to its tail.
fn paint_chain(pen: &mut Pen, Spot { size, points, .. }: &Spot, color: Rgb, grow: f64) {
    let (mut string, mut tail, mut beads) = <(Path, Path, Path)>::default();
    for (index, &point) in points.iter().enumerate() {
        let is_last = index + 1 == points.len();
        match index.checked_sub(1).map(|it| points[it]).filter(|it| within(*it, point, SQRT_2)) {
            Some(previous) if is_last => tail = tail.line(previous, point),
            Some(previous) => string = string.line(previous, point),
            None => {}
        }
        let radius = match index {
            0 => HEAD_RADIUS,
            _ if is_last => TAIL_RADIUS,
            _ => 0.31,
        };
        beads = beads.circle(point, size * radius + grow / 2.0);
    }
    pen.canvas.stroke(&string, color, size * 0.46 + grow);
    pen.canvas.stroke(&tail, color, size * 0.2 + grow);
    pen.canvas.fill(&beads, color);
}
