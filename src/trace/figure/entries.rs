//! Chooses the entries of the legend. Its twin is `player/legend.js`, which lists all that a run may
//! show, whereas this lists what the figure does.

use std::collections::BTreeSet;

use super::paint_pieces::PieceStyle;
use super::paint_route;
use super::palette::{PALETTE, Paint, Ramp, Rgb};
use super::picture::Picture;
use super::style::{CellLook, LayerStyle, split_tile};
use crate::report::shortened;
use crate::trace::event::{Kind, KindLook, LayerSort, Look, Piece, Value};

/// A tile with more values than this has one entry for them all.
const MOST_VALUES_LISTED: usize = 6;
const LONGEST_LABEL: usize = 40;

pub(super) enum Swatch {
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
    Route(Rgb),
}

pub(super) type Entry = (Swatch, String);

/// A group for each layer and each kind of piece, and for fences and the route.
pub(super) fn groups(picture: &Picture) -> Vec<Vec<Entry>> {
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
    let way = picture.route.and_then(|route| route.paths.first());
    group(
        "",
        way.iter()
            .map(|way| (Swatch::Route(paint_route::color(picture, way)), "route".into()))
            .collect(),
    );
    groups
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
    for value in picture.view.cells().filter_map(|cell| picture.board.value(style.index, cell)) {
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
