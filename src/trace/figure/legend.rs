//! The key under the board. Its twin is `player/legend.js`, which lists all that a run may show,
//! whereas this lists what the figure does.

use std::collections::BTreeSet;

use super::paint_pieces::PieceStyle;
use super::palette::{PALETTE, Paint, Ramp};
use super::pen::Pen;
use super::picture::Picture;
use super::style::{CellLook, LayerStyle, split_tile};
use super::svg::{Anchor, Canvas, Font, Path, Point};
use crate::report::shortened;
use crate::trace::event::{Kind, KindLook, LayerSort, Look, Piece, Value};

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

/// A tile with more values than this has one entry for them all.
const MOST_VALUES_LISTED: usize = 6;
const LONGEST_LABEL: usize = 40;

enum Swatch {
    /// The label is the name of a group.
    Heading,
    Cell(CellLook),
    Disc {
        text: String,
        radius: f64,
        paint: Paint,
    },
    /// A number, and then the shades from one share of a ramp to another.
    Scale {
        least: String,
        ramp: Ramp,
        shares: [f64; 2],
    },
    Fence,
    Route,
}

type Entry = (Swatch, String);

pub(super) fn draw(picture: &Picture, board_width: f64) -> Canvas {
    let (start, mut groups) = (&picture.board.start, Vec::new());
    let mut group = |name: &str, entries: Vec<Entry>| {
        if !entries.is_empty() {
            let heading = (!name.is_empty()).then(|| (Swatch::Heading, name.into()));
            let shorten = |(swatch, label)| (swatch, shortened(label, LONGEST_LABEL));
            groups.push(heading.into_iter().chain(entries).map(shorten).collect::<Vec<Entry>>());
        }
    };
    for style in &picture.styles {
        group(&style.layer.name, layer_entries(picture, style));
    }
    let style = PieceStyle::new(start);
    for kind in &start.kinds {
        group(&kind.name, kind_entries(picture, kind, &style));
    }
    if picture.board.fences.iter().any(|(cell, _)| picture.view.shows(*cell)) {
        group("", vec![(Swatch::Fence, "fence".into())]);
    }
    group("", picture.route.iter().map(|_| (Swatch::Route, "route".into())).collect());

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
        Swatch::Scale { least, .. } => font(swatch).width(least) + SCALE + 2.0 * AFTER_SWATCH,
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
        Swatch::Route => pen.canvas.stroke(&bar(), PALETTE.route, 4.0),
    }
    if !label.is_empty() {
        pen.canvas.text(label, [end, y], font(swatch), Anchor::Start);
    }
}

fn kind_entries(picture: &Picture, kind: &Kind, style: &PieceStyle) -> Vec<Entry> {
    let pieces: Vec<_> = picture.pieces.iter().filter(|it| it.name.kind == kind.name).collect();
    let Some(number) = pieces.iter().map(|piece| piece.name.number).min() else {
        return Vec::new();
    };
    let disc = |look: &Look, radius, label: &str| {
        let (paint, text) = style.look(&kind.name, number, look);
        (Swatch::Disc { text, radius, paint }, label.to_owned())
    };
    let plain = [KindLook::default()];
    match if kind.looks.is_empty() { &plain[..] } else { &kind.looks } {
        [KindLook { look, .. }] if kind.chain => {
            let blank = Look { symbol: Some(String::new()), ..look.clone() };
            vec![disc(look, 8.5, "head"), disc(&blank, 4.0, "tail")]
        }
        looks => {
            let is_worn = |key: &Look, piece: &Piece| {
                let mut parts = piece.look.parts.iter().map(|part| &part.look);
                piece.look.look.color == key.color
                    || parts.any(|it| it.color.is_none_or(|_| it.color == key.color))
            };
            let worn = looks.iter().filter(|it| {
                looks.len() == 1 || pieces.iter().any(|piece| is_worn(&it.look, piece))
            });
            worn.map(|it| disc(&it.look, 8.5, &it.name)).collect()
        }
    }
}

/// Nothing, for a layer that holds only the ground and leaves it blank.
fn layer_entries(picture: &Picture, style: &LayerStyle) -> Vec<Entry> {
    let layer = style.layer;
    let (mut has_ground, mut others, mut own) = (false, Vec::new(), BTreeSet::new());
    for value in picture.cells().filter_map(|cell| picture.board.value(style.index, cell)) {
        match value.to_string() {
            _ if layer.is_ground(value) => has_ground = true,
            name if style.own.contains_key(&name) => _ = own.insert(name),
            _ => others.push(value),
        }
    }
    let cell = |label: &str, look: &CellLook| (Swatch::Cell(look.clone()), label.to_owned());
    let mut entries = Vec::new();
    let is_blank = own.is_empty() && others.is_empty() && style.ground_tint.is_none();
    if let Some(ground) = layer.ground.as_ref().filter(|_| has_ground && !is_blank) {
        let paint = style.ground_tint.unwrap_or(PALETTE.cell.into());
        entries.push(cell(&ground.to_string(), &paint.into()));
    }

    let stated = layer.looks.iter().filter_map(|it| Some(it.value.as_ref()?.to_string()));
    let mut names: Vec<_> = match layer.sort {
        LayerSort::Tiles => layer.tiles.iter().map(|tile| tile.name.clone()).collect(),
        _ => stated.collect(),
    };
    names.retain(|name| own.remove(name));
    for values in names.chunk_by(|a, b| split_tile(a).0 == split_tile(b).0) {
        let first = &style.own[&values[0]];
        let is_alike = values.iter().all(|it| speak_for_themselves(first, &style.own[it]));
        if values.len() > MOST_VALUES_LISTED || values.len() > 1 && is_alike {
            entries.push(cell(split_tile(&values[0]).0, first));
        } else {
            entries.extend(values.iter().map(|name| cell(name, &style.own[name])));
        }
    }

    let numbers =
        others.iter().filter_map(|it| if let Value::Number(n) = it { Some(*n) } else { None });
    match (numbers.clone().min().zip(numbers.max()), others.first()) {
        (Some((least, most)), _) if least == most => {
            entries.push(cell(&least.to_string(), &style.look(&Value::Number(least))));
        }
        (Some((least, most)), _) => {
            let (ramp, shares) = (style.ramp, [least, most].map(|it| style.share(it)));
            entries
                .push((Swatch::Scale { least: least.to_string(), ramp, shares }, most.to_string()));
        }
        (None, Some(first)) if others.iter().all(|it| it == first) => {
            entries.push(cell(&first.to_string(), &style.look(first)));
        }
        (None, Some(_)) => {
            entries.push(cell(if entries.is_empty() { "any" } else { "other" }, &style.other))
        }
        (None, None) => {}
    }
    entries
}

/// Whether two looks differ only in a number or an arrow.
fn speak_for_themselves(a: &CellLook, b: &CellLook) -> bool {
    let is_plain =
        |glyph: &String| glyph.chars().all(|it| matches!(it, '-' | '0'..='9' | '←'..='↙'));
    a.paint.fill == b.paint.fill && [a, b].iter().all(|it| it.glyph.as_ref().is_some_and(is_plain))
}
