//! Draws the small things that the board and its legend are made of, at a given size of cell. Its
//! twin is `player/pen.js`.

use unicode_width::UnicodeWidthStr;

use super::layout::HEX_RADIUS;
use super::palette::{Paint, Rgb};
use super::style::CellLook;
use super::svg::{Anchor, Canvas, Font, Path, Point};

/// Smaller than the player's, since a figure can be enlarged but has no tooltip.
const SMALLEST_TEXT: f64 = 4.0;
const LARGEST_TEXT: f64 = 20.0;

/// The corners of each small shape, and whether it is filled. No corners make a circle.
const SHAPES: [(u32, bool); 7] =
    [(0, false), (4, true), (3, true), (0, true), (4, false), (3, false), (5, true)];

pub(super) struct Pen<'a> {
    pub canvas: &'a mut Canvas,
    /// The width of a cell.
    pub size: f64,
    pub is_hex: bool,
}

impl Pen<'_> {
    /// Adds the outline of a cell to a path.
    pub fn cell(&self, path: Path, [x, y]: Point, inset: f64) -> Path {
        let half = self.size / 2.0 - inset;
        match self.is_hex {
            true => path.polygon([x, y], 2.0 * half * HEX_RADIUS, 6, 0.0),
            false => path.rectangle([x - half, y - half], [2.0 * half; 2]),
        }
    }

    pub fn fill_cell(&mut self, centre: Point, color: Rgb, inset: f64) {
        let path = self.cell(Path::default(), centre, inset);
        self.canvas.fill(&path, color);
    }

    /// Draws a look's glyph, or else its shape.
    pub fn sign(&mut self, centre: Point, look: &CellLook, ink: Rgb) {
        let height = (self.size * 0.62).floor();
        match &look.glyph {
            Some(glyph) if glyph.width() <= 2 && height > LARGEST_TEXT => {
                self.canvas.text(glyph, centre, Font::new(height, ink), Anchor::Middle)
            }
            Some(glyph) if self.fit_text(glyph, centre, ink, [self.size * 0.86, height]) => {}
            _ => self.shape(centre, look, ink),
        }
    }

    pub fn shape(&mut self, centre: Point, look: &CellLook, ink: Rgb) {
        let Some(shape) = look.shape else { return };
        let (corners, is_solid) = SHAPES[shape as usize % SHAPES.len()];
        let radius = (self.size * 0.17).min(4.0 + self.size * 0.06);
        let (path, radius) = match corners {
            0 => (Path::default().circle(centre, radius), radius),
            _ => (Path::default().polygon(centre, radius * 1.3, corners, 0.0), radius * 1.3),
        };
        match is_solid {
            true => self.canvas.fill(&path, ink),
            false => self.canvas.stroke(&path, ink, (radius * 0.36).max(1.0)),
        }
    }

    /// Writes text as large as fits a width and a height, unless that is too small to read. Says
    /// whether it was written.
    pub fn fit_text(
        &mut self,
        text: &str,
        centre: Point,
        ink: Rgb,
        [width, height]: Point,
    ) -> bool {
        let fitting = width / (0.62 * text.width().max(1) as f64);
        let size = height.min(LARGEST_TEXT).min(fitting).floor();
        if size >= SMALLEST_TEXT && !text.is_empty() {
            self.canvas.text(text, centre, Font::new(size, ink), Anchor::Middle);
        }
        size >= SMALLEST_TEXT
    }

    /// A letter on a disc.
    pub fn badge(&mut self, letter: &str, centre: Point, radius: f64, paint: Paint) {
        self.canvas.fill(&Path::default().circle(centre, radius), paint.fill);
        // The player's largest text would leave the badges of a large board unreadable.
        let size =
            (radius * 1.35).min(radius * 2.0 / (0.62 * letter.width().max(1) as f64)).floor();
        if size >= SMALLEST_TEXT && !letter.is_empty() {
            self.canvas.text(letter, centre, Font::new(size, paint.ink), Anchor::Middle);
        }
    }

    /// A text on a badge that is as wide as it needs.
    pub fn tag(&mut self, text: &str, [x, y]: Point, radius: f64, paint: Paint) {
        let font = Font::new((radius * 1.45).floor(), paint.ink);
        let half = (Self::tag_width(text, radius) / 2.0 - radius).max(0.1);
        let line = Path::default().line([x - half, y], [x + half, y]);
        self.canvas.stroke(&line, paint.fill, 2.0 * radius);
        self.canvas.text(text, [x, y], font, Anchor::Middle);
    }

    pub fn tag_width(text: &str, radius: f64) -> f64 {
        Font::new((radius * 1.45).floor(), Rgb([0; 3])).width(text) + radius
    }

    /// A tile, drawn small in the corner of its cell.
    pub fn token(&mut self, [x, y]: Point, look: &CellLook) {
        let (size, is_hex) = (self.size, self.is_hex);
        let corner = [x, y].map(|it| it + size * if is_hex { 0.24 } else { 0.32 });
        let mut small = Pen { canvas: self.canvas, size: size * 0.32, is_hex };
        small.fill_cell(corner, look.paint.fill, 0.0);
        small.size = size * if look.glyph.is_some() { 0.36 } else { 0.5 };
        small.sign(corner, look, look.paint.ink);
    }
}
