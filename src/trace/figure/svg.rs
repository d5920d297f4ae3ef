//! Writes shapes and text as plain SVG 1.1, and keeps track of the room that they take.

use std::f64::consts::TAU;
use std::fmt::{self, Display, Write};

use unicode_width::UnicodeWidthChar;

use super::palette::Rgb;
use crate::report::printable;

pub(super) type Point = [f64; 2];

#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Default for Bounds {
    /// Holds nothing.
    fn default() -> Self {
        Self { left: f64::MAX, top: f64::MAX, right: f64::MIN, bottom: f64::MIN }
    }
}

impl Bounds {
    pub fn at([x, y]: Point) -> Self {
        Self { left: x, top: y, right: x, bottom: y }
    }

    pub fn union(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self {
            left,
            top,
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn grown(self, by: f64) -> Self {
        let Self { left, top, right, bottom } = self;
        Self { left: left - by, top: top - by, right: right + by, bottom: bottom + by }
    }

    pub fn overlaps(self, other: Self) -> bool {
        let is_across = self.left < other.right && other.left < self.right;
        is_across && self.top < other.bottom && other.top < self.bottom
    }

    pub fn size(self) -> Point {
        [(self.right - self.left).max(0.0), (self.bottom - self.top).max(0.0)]
    }
}

/// Rounded to hundredths, which also hides how systems differ in the last digits of a sine.
struct Number(f64);

impl Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // The nudge settles exact halves, and adding zero makes -0 into 0.
        write!(f, "{}", (self.0 * 100.0 + 1e-4).round() / 100.0 + 0.0)
    }
}

#[derive(Default)]
pub(super) struct Path {
    data: String,
    bounds: Bounds,
}

impl Path {
    fn command(&mut self, letter: char, numbers: &[f64]) {
        for (index, number) in numbers.iter().enumerate() {
            _ = write!(self.data, "{}{}", if index == 0 { letter } else { ' ' }, Number(*number));
        }
    }

    fn through(&mut self, letter: char, point: Point) {
        self.command(letter, &point);
        self.bounds = self.bounds.union(Bounds::at(point));
    }

    pub fn line(mut self, from: Point, to: Point) -> Self {
        self.through('M', from);
        self.through('L', to);
        self
    }

    pub fn curve(mut self, from: Point, control: Point, to: Point) -> Self {
        self.through('M', from);
        self.command('Q', &[control[0], control[1], to[0], to[1]]);
        let middle = [0, 1].map(|axis| (from[axis] + 2.0 * control[axis] + to[axis]) / 4.0);
        self.bounds = self.bounds.union(Bounds::at(middle)).union(Bounds::at(to));
        self
    }

    pub fn rectangle(mut self, [x, y]: Point, [width, height]: Point) -> Self {
        self.through('M', [x, y]);
        self.command('h', &[width]);
        self.command('v', &[height]);
        self.command('h', &[-width]);
        self.data.push('z');
        self.bounds = self.bounds.union(Bounds::at([x + width, y + height]));
        self
    }

    pub fn circle(mut self, [x, y]: Point, radius: f64) -> Self {
        self.through('M', [x - radius, y]);
        for way in [2.0, -2.0] {
            self.command('a', &[radius, radius, 0.0, 1.0, 1.0, way * radius, 0.0]);
        }
        self.data.push('z');
        self.bounds = self.bounds.union(Bounds::at([x, y]).grown(radius));
        self
    }

    /// A regular polygon, whose first corner is `angle` clockwise from the top.
    pub fn polygon(mut self, [x, y]: Point, radius: f64, corners: u32, angle: f64) -> Self {
        for corner in 0..corners {
            let (sin, cos) = (angle + TAU * f64::from(corner) / f64::from(corners)).sin_cos();
            self.through(if corner == 0 { 'M' } else { 'L' }, [x + radius * sin, y - radius * cos]);
        }
        self.data.push('z');
        self
    }
}

#[derive(Clone, Copy)]
pub(super) struct Font {
    pub size: f64,
    pub color: Rgb,
    pub is_bold: bool,
}

impl Font {
    pub fn new(size: f64, color: Rgb) -> Self {
        Self { size, color, is_bold: false }
    }

    /// The reader's font is not known, so this goes by a wide one, DejaVu Sans.
    pub fn width(self, text: &str) -> f64 {
        let width = |character: char| match character {
            'i' | 'j' | 'l' | ' ' | '.' | ',' | ':' | ';' | '\'' | 'I' | 'J' => 0.31,
            'f' | 'r' | 't' | '(' | ')' | '-' | '[' | ']' | '!' => 0.39,
            'm' | 'w' | 'M' | 'W' | '@' | '%' => 0.97,
            '=' | '+' | '<' | '>' | '#' | '&' | '^' | '~' => 0.84,
            'A'..='Z' => 0.7,
            '0'..='9' => 0.64,
            '!'..='~' => 0.61,
            _ => [0.0, 0.8, 1.1][character.width().unwrap_or(1).min(2)],
        };
        text.chars().map(width).sum::<f64>() * self.size * if self.is_bold { 1.14 } else { 1.0 }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Default)]
pub(super) struct Canvas {
    elements: String,
    pub bounds: Bounds,
}

impl Canvas {
    fn path(&mut self, path: &Path, reach: f64, attributes: fmt::Arguments) {
        if !path.data.is_empty() {
            _ = writeln!(self.elements, r#"<path {attributes} d="{}"/>"#, path.data);
            self.bounds = self.bounds.union(path.bounds.grown(reach));
        }
    }

    pub fn fill(&mut self, path: &Path, color: Rgb) {
        self.path(path, 0.0, format_args!(r#"fill="{color}""#));
    }

    pub fn stroke(&mut self, path: &Path, color: Rgb, width: f64) {
        self.dashed(path, color, width, None);
    }

    /// `dashes` are the lengths of a dash and of a gap.
    pub fn dashed(&mut self, path: &Path, color: Rgb, width: f64, dashes: Option<[f64; 2]>) {
        let pattern =
            |[on, off]: Point| format!(r#" stroke-dasharray="{} {}""#, Number(on), Number(off));
        let (line, dashes) = (Number(width), dashes.map(pattern).unwrap_or_default());
        let attributes =
            format_args!(r#"fill="none" stroke="{color}" stroke-width="{line}"{dashes}"#);
        self.path(path, width / 2.0, attributes);
    }

    /// Writes a line of text, whose middle is at the height of the point.
    pub fn text(&mut self, text: &str, [x, y]: Point, font: Font, anchor: Anchor) {
        let (anchor, share) = match anchor {
            Anchor::Start => (r#" text-anchor="start""#, 0.0),
            Anchor::Middle => ("", 0.5),
            Anchor::End => (r#" text-anchor="end""#, 1.0),
        };
        let weight = if font.is_bold { r#" font-weight="bold""# } else { "" };
        // Few programs other than browsers know `dominant-baseline`.
        let [across, baseline, size] = [x, y + font.size * 0.36, font.size].map(Number);
        _ = writeln!(
            self.elements,
            r#"<text x="{across}" y="{baseline}" font-size="{size}" fill="{}"{anchor}{weight}>{}</text>"#,
            font.color,
            escaped(text)
        );
        let (width, half) = (font.width(text), font.size * 0.6);
        let left = x - share * width;
        let room = Bounds { left, top: y - half, right: left + width, bottom: y + half };
        self.bounds = self.bounds.union(room);
    }

    /// Adds another drawing, scaled, with the top left corner of its bounds at a point.
    pub fn place(&mut self, id: &str, other: &Self, [x, y]: Point, scale: f64) {
        if other.elements.is_empty() {
            return;
        }
        // Whole pixels keep the grid's lines sharp.
        let across = Number((x - other.bounds.left * scale).round() + 0.5);
        let down = Number((y - other.bounds.top * scale).round() + 0.5);
        let transform = format!("translate({across} {down}) scale({scale})");
        _ = write!(
            self.elements,
            "<g id=\"{id}\" transform=\"{transform}\">\n{}</g>\n",
            other.elements
        );
        let [width, height] = other.bounds.size().map(|length| length * scale);
        self.bounds = self.bounds.union(Bounds::at([x + width, y + height]));
    }

    /// The whole file, from the origin to `padding` beyond the drawing.
    pub fn document(&self, title: &str, padding: f64) -> String {
        let [width, height] =
            [self.bounds.right, self.bounds.bottom].map(|it| (it + padding).ceil());
        format!(
            r##"<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" version="1.1" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="system-ui, sans-serif" font-weight="500" text-anchor="middle" stroke-linecap="round" stroke-linejoin="round">
<title>{}</title>
<rect width="{width}" height="{height}" fill="#ffffff"/>
{}</svg>
"##,
            escaped(title),
            self.elements
        )
    }
}

/// XML has no way to write most control characters, so each becomes its picture.
fn escaped(text: &str) -> String {
    let text = printable(text).replace('\n', "␊").replace('\t', "␉");
    let text = text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
