//! Sets the entries of the legend in centred lines, and draws them.

use super::entries::{self, Entry, Swatch};
use super::palette::PALETTE;
use super::pen::Pen;
use super::picture::Picture;
use super::svg::{Anchor, Canvas, Font, Path, Point};

// In pixels.
const SWATCH: f64 = 18.0;
const SCALE: f64 = 64.0;
const TEXT_SIZE: f64 = 12.0;
const LINE: f64 = 25.0;
const AFTER_SWATCH: f64 = 5.0;
const BETWEEN_ENTRIES: f64 = 10.0;
const BETWEEN_GROUPS: f64 = 20.0;
/// Under a narrower board, lines may still be this long.
const SHORTEST_LINE: f64 = 300.0;

pub(super) fn draw(picture: &Picture, board_width: f64) -> Canvas {
    let groups = entries::groups(picture);
    let mut canvas = Canvas::default();
    let mut pen = Pen { canvas: &mut canvas, size: SWATCH, is_hex: false };
    for (index, line) in lines(&groups, board_width.max(SHORTEST_LINE)).iter().enumerate() {
        let length = line.last().map_or(0.0, |(x, entry)| x + width(entry));
        for (x, entry) in line {
            paint_entry(&mut pen, entry, [(x - length / 2.0).round(), index as f64 * LINE]);
        }
    }
    canvas
}

/// Breaks the entries into lines, and gives each its place. A group is broken only if it must be.
fn lines(groups: &[Vec<Entry>], longest: f64) -> Vec<Vec<(f64, &Entry)>> {
    let (mut lines, mut line, mut end) = (Vec::new(), Vec::new(), 0.0);
    for group in groups {
        let whole =
            group.iter().map(|it| width(it) + BETWEEN_ENTRIES).sum::<f64>() - BETWEEN_ENTRIES;
        for (index, entry) in group.iter().enumerate() {
            let (gap, needed) =
                if index == 0 { (BETWEEN_GROUPS, whole) } else { (BETWEEN_ENTRIES, width(entry)) };
            if !line.is_empty() && index != 1 && end + gap + needed > longest {
                lines.push(std::mem::take(&mut line));
            }
            let x = if line.is_empty() { 0.0 } else { end + gap };
            line.push((x, entry));
            end = x + width(entry);
        }
    }
    lines.push(line);
    lines
}

fn font(swatch: &Swatch) -> Font {
    match swatch {
        Swatch::Heading => Font { is_bold: true, ..Font::new(TEXT_SIZE, PALETTE.ink) },
        _ => Font::new(TEXT_SIZE, PALETTE.faint),
    }
}

fn swatch_width(swatch: &Swatch) -> f64 {
    match swatch {
        Swatch::Heading => 0.0,
        Swatch::Scale { least, .. } => font(swatch).width(least) + SCALE + 4.0 * AFTER_SWATCH,
        _ => SWATCH + AFTER_SWATCH,
    }
}

fn width((swatch, label): &Entry) -> f64 {
    swatch_width(swatch) + font(swatch).width(label)
}

fn paint_entry(pen: &mut Pen, (swatch, label): &Entry, [x, y]: Point) {
    let (middle, end) = ([x + SWATCH / 2.0, y], x + swatch_width(swatch));
    let bar = || Path::default().line([x + 2.0, y], [x + SWATCH - 2.0, y]);
    match swatch {
        Swatch::Heading => {}
        Swatch::Cell(look) => {
            pen.fill_cell(middle, look.paint.fill, 0.0);
            let border = pen.cell(Path::default(), middle, 0.0);
            pen.canvas.stroke(&border, look.paint.fill.mix(PALETTE.faint, 0.5), 1.0);
            pen.sign(middle, look, look.paint.ink);
        }
        Swatch::Disc { text, radius, paint } => {
            let rim = Path::default().circle(middle, radius + 0.75);
            pen.canvas.fill(&rim, paint.fill.mix(PALETTE.ink, 0.25));
            pen.badge(text, middle, *radius, *paint);
        }
        Swatch::Scale { least, ramp, shares: [from, to] } => {
            const BANDS: u32 = 16;
            let left = end - AFTER_SWATCH - SCALE;
            pen.canvas.text(least, [left - AFTER_SWATCH, y], font(swatch), Anchor::End);
            // Each band runs to the end, under the later ones, so that no seam shows between two.
            for band in (0..BANDS).map(f64::from) {
                let offset = SCALE * band / f64::from(BANDS);
                let path =
                    Path::default().rectangle([left + offset, y - 5.0], [SCALE - offset, 10.0]);
                let share = from + (to - from) * band / f64::from(BANDS - 1);
                pen.canvas.fill(&path, ramp.along(share).fill);
            }
        }
        Swatch::Fence => pen.canvas.stroke(&bar(), PALETTE.ink, 4.0),
        Swatch::Route(color) => pen.canvas.stroke(&bar(), *color, 4.0),
    }
    if !label.is_empty() {
        pen.canvas.text(label, [end, y], font(swatch), Anchor::Start);
    }
}
