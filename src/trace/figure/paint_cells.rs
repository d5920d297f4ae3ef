//! Paints what lies on the cells: the ground and the layers. Its twin is `player/paint-cells.js`.

use std::collections::BTreeMap;
use std::mem::take;

use super::layout::CELL;
use super::palette::{PALETTE, Rgb};
use super::pen::Pen;
use super::picture::Picture;
use super::style::{CellLook, LayerStyle};
use super::svg::Path;
use crate::trace::event::Cell;

/// Half the width of the grid's lines.
const INSET: f64 = 0.5;

/// What one layer shows on a cell.
pub(super) struct Shown {
    pub look: CellLook,
    text: Option<String>,
}

impl Shown {
    pub fn has_glyph(&self) -> bool {
        self.look.glyph.is_some()
    }

    pub fn has_text(&self) -> bool {
        self.text.is_some()
    }

    pub fn is_labelled(&self) -> bool {
        self.text.is_some() || self.look.shape.is_some()
    }
}

/// From the lowest layer up.
pub(super) fn shown_at(picture: &Picture, cell: Cell) -> Vec<Shown> {
    let shown = |style: &LayerStyle| {
        let value =
            picture.board.value(style.index, cell).filter(|it| !style.layer.is_ground(it))?;
        let look = style.look(value);
        Some(Shown { text: style.text(value, &look), look })
    };
    picture.styles.iter().filter_map(shown).collect()
}

pub(super) fn paint(picture: &Picture, pen: &mut Pen) {
    // All the cells of one colour make one path, which keeps the file small. The key is the order.
    let mut fills: BTreeMap<(usize, Rgb), Path> = BTreeMap::new();
    let mut fill = |order, color, cell, inset| {
        let path = fills.entry((order, color)).or_default();
        *path = pen.cell(take(path), picture.centre(cell), inset);
    };
    let mut labels = Vec::new();
    for cell in picture.view.cells() {
        if !picture.board.contains(cell) {
            fill(0, PALETTE.page.mix(PALETTE.grid, 0.45), cell, 2.0 * INSET);
        }
        let tint = |style: &LayerStyle| {
            let value = picture.board.value(style.index, cell)?;
            style
                .ground_tint
                .filter(|_| style.layer.is_ground(value) && picture.board.contains(cell))
        };
        if let Some(tint) = picture.styles.iter().rev().find_map(tint) {
            fill(0, tint.fill, cell, INSET);
        }
        let shown = shown_at(picture, cell);
        // Layers that share a cell lie one within another.
        for (depth, Shown { look, .. }) in shown.iter().enumerate() {
            fill(1 + depth, look.paint.fill, cell, INSET + depth.min(3) as f64 * CELL * 0.11);
        }
        labels.extend(shown.last().map(|it| it.look.paint.ink).map(|ink| (cell, shown, ink)));
    }
    paint_grid(picture, pen);
    for ((_, color), path) in fills {
        pen.canvas.fill(&path, color);
    }
    for (cell, shown, ink) in labels {
        label(picture, pen, cell, &shown, ink);
    }
}

fn paint_grid(picture: &Picture, pen: &mut Pen) {
    let mut grid = Path::default();
    if pen.is_hex {
        for cell in picture.view.cells().filter(|cell| picture.board.contains(*cell)) {
            grid = pen.cell(grid, picture.centre(cell), 0.0);
        }
    } else {
        for panel in &picture.layout.panels {
            let bounds = panel.bounds_of(&picture.inner(panel));
            let [columns, rows] = bounds.size().map(|length| (length / CELL).round() as u32);
            for x in (0..=columns).map(|column| bounds.left + f64::from(column) * CELL) {
                grid = grid.line([x, bounds.top], [x, bounds.bottom]);
            }
            for y in (0..=rows).map(|row| bounds.top + f64::from(row) * CELL) {
                grid = grid.line([bounds.left, y], [bounds.right, y]);
            }
        }
    }
    pen.canvas.stroke(&grid, PALETTE.grid, 2.0 * INSET * picture.pixel.min(3.0));
}

/// Writes the value of each layer that has one on a cell, one above another.
fn label(picture: &Picture, pen: &mut Pen, cell: Cell, shown: &[Shown], ink: Rgb) {
    let labelled: Vec<_> = shown.iter().filter(|it| it.is_labelled()).collect();
    let ([x, y], count) = (picture.centre(cell), labelled.len() as f64);
    let is_shared = labelled.len() > 1;
    let height = CELL * if is_shared { 0.66 / count } else { 0.38 };
    for (index, Shown { look, text }) in labelled.into_iter().enumerate() {
        let at = [x, y + (index as f64 - (count - 1.0) / 2.0) * height];
        match text.as_ref().or(look.glyph.as_ref().filter(|_| is_shared)) {
            None => pen.sign(at, look, ink),
            Some(text) if pen.fit_text(text, at, ink, [CELL * 0.86, height]) => {}
            Some(_) => pen.shape(at, look, ink),
        }
    }
}

/// Shows in a corner what a piece hides of a cell.
pub(super) fn paint_token(picture: &Picture, pen: &mut Pen, cell: Cell) {
    if let Some(Shown { look, text }) = shown_at(picture, cell).pop() {
        pen.token(picture.centre(cell), &CellLook { glyph: look.glyph.or(text), ..look });
    }
}

/// Writes a cell's values again, over something that hides them.
pub(super) fn paint_covered(picture: &Picture, pen: &mut Pen, cell: Cell, ink: Rgb) {
    label(picture, pen, cell, &shown_at(picture, cell), ink);
}
