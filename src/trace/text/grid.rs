//! Draws the faces of a board in characters, side by side as far as they fit.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::iter::repeat_n;

use foldhash::HashMap;
use unicode_width::UnicodeWidthStr;

use super::board::{Board, Extent};
use super::window::{WindowSize, left_out};
use crate::program::initials;
use crate::report::{Colors, printable, shortened};
use crate::trace::event::{Cell, Changes, LayerSort, Piece, Search, Value};

pub(super) const EMPTY: &str = "·";
/// Grids stand side by side up to this many columns.
const PAGE_WIDTH: usize = 100;
const GAP: &str = "   ";
/// The most characters that a cell shows, which is enough for any int.
const LONGEST_CELL: usize = 20;
/// The most of an endless world that one drawing shows.
const WINDOW: WindowSize = [9, 60, 60];

/// Gives the text of a cell, and whether it is highlighted.
type Content<'a> = &'a dyn Fn(Cell) -> (Cow<'a, str>, bool);

/// A rectangle of text. Every line is `width` columns wide, not counting its colour codes.
struct Block {
    lines: Vec<String>,
    width: usize,
}

/// Draws each layer, with the pieces over the first. `vacated` are the cells that pieces have left.
pub(super) fn draw_board(
    board: &Board,
    changes: &Changes,
    vacated: &[Cell],
    colors: Colors,
) -> Vec<String> {
    let (occupied, labels) = piece_labels(board);
    let arrived = changes.pieces.iter().flat_map(|piece| &piece.cells);
    let moved: BTreeSet<Cell> = vacated.iter().chain(arrived).copied().collect();
    let mut shown = board.filled_cells();
    let strips = changes.layers.iter().flat_map(|it| &it.strips);
    shown.extend(strips.flat_map(|it| it.cells()).map(|(cell, _)| cell));
    shown.extend(
        occupied.iter().chain(&moved).copied().chain(changes.fences.iter().map(|it| it.at)),
    );
    let written = changes.layers.iter().flat_map(|it| &it.strips).map(|strip| strip.at);
    let focus = changes.pieces.iter().map(|piece| piece.at).chain(written).next();
    let window = board.is_endless().then(|| board.window(&shown, focus, WINDOW));
    let layers = &board.start.layers;
    let mut order: Vec<Option<usize>> = (0..layers.len()).map(Some).collect();
    order.sort_by_key(|layer| layer.is_some_and(|layer| layers[layer].sort != LayerSort::Tiles));
    if order.is_empty() {
        order.push(None);
    }
    let mut lines = Vec::new();
    let mut blocks = Vec::new();
    for (place, &layer) in order.iter().enumerate() {
        let name = layer.map_or("", |layer| &layers[layer].name);
        let strips = changes.layers.iter().filter(|it| it.layer == name).flat_map(|it| &it.strips);
        let written: BTreeSet<Cell> =
            strips.flat_map(|it| it.cells()).map(|(cell, _)| cell).collect();
        let content = |cell| {
            let marked = written.contains(&cell) || place == 0 && moved.contains(&cell);
            let value = layer.and_then(|layer| Some((&layers[layer], board.value(layer, cell)?)));
            let text = match (labels.get(&cell).filter(|_| place == 0), value) {
                (Some(label), _) => Cow::from(label),
                (None, Some((layer, value))) if !layer.is_ground(value) => {
                    printable(&shortened(layer.drawn(value), LONGEST_CELL)).into()
                }
                _ if board.contains(cell) => EMPTY.into(),
                _ => "".into(),
            };
            (text, marked)
        };
        let title = if order.len() > 1 { name } else { "" };
        let extents = window.clone().unwrap_or_else(|| {
            let pieces = occupied.iter().chain(&moved).copied().filter(|_| place == 0);
            board.extents(pieces).into_iter().map(|it| it.cropped(shown.iter().copied())).collect()
        });
        blocks.extend(extents.iter().map(|extent| block(board, extent, title, &content, colors)));
        if extents.len() > 1 {
            lines.extend(flow(std::mem::take(&mut blocks)));
        }
    }
    lines.extend(flow(blocks));
    lines.extend(window.and_then(|window| left_out(&window, &shown)));
    lines
}

/// The distance or the region of each cell that a search reached, with its route marked.
pub(super) fn draw_search(board: &Board, search: &Search, colors: Colors) -> Vec<String> {
    let reached: BTreeMap<_, _> = search.reached.iter().flat_map(|strip| strip.cells()).collect();
    let route: BTreeSet<Cell> = search.route.iter().flat_map(|it| &it.path).copied().collect();
    let content = |cell| {
        let text = match reached.get(&cell) {
            Some(value) => Cow::from(value.to_string()),
            None if board.contains(cell) => EMPTY.into(),
            None => "".into(),
        };
        (text, route.contains(&cell))
    };
    if board.is_endless() {
        let cells: Vec<Cell> = reached.keys().copied().collect();
        let start = reached.iter().find(|(_, value)| ***value == Value::Number(0)).map(|it| *it.0);
        let window = board.window(&cells, start, WINDOW);
        let blocks = window.iter().map(|extent| block(board, extent, "", &content, colors));
        return flow(blocks.collect()).into_iter().chain(left_out(&window, &cells)).collect();
    }
    let extents = board.extents(reached.keys().copied());
    let extents = extents.into_iter().map(|it| it.cropped(reached.keys().copied()));
    flow(extents.map(|extent| block(board, &extent, "", &content, colors)).collect())
}

/// The cells that have a piece, in order, and the label of each: the piece that is on top, and how
/// many more there are.
fn piece_labels(board: &Board) -> (Vec<Cell>, HashMap<Cell, String>) {
    /// Enough for nearly any label.
    const USUAL_LENGTH: usize = 16;
    let (pieces, kinds) = (board.pieces.values(), &board.start.kinds);
    let mut occupants: Vec<(Cell, &Piece)> =
        pieces.flat_map(|piece| piece.cells.iter().map(move |cell| (*cell, piece))).collect();
    occupants.sort_by_key(|(cell, piece)| (*cell, piece.look.codes.rank));
    let label = |occupants: &[(Cell, &Piece)]| {
        let ((cell, piece), more) = (occupants[0], occupants.len() - 1);
        let mut label = String::with_capacity(USUAL_LENGTH);
        let part = piece.look.parts.iter().find(|part| part.at == cell);
        let own = part.and_then(|part| part.look.symbol.as_ref());
        match own.or(piece.look.look.symbol.as_ref()) {
            Some(symbol) => label += &printable(symbol),
            None => {
                label += initials(&piece.name.kind, kinds.iter().map(|kind| kind.name.as_str()));
                _ = write!(label, "{}", piece.name.number);
            }
        }
        let is_chain = piece.cells.len() > 1
            && kinds.iter().any(|kind| kind.chain && kind.name == piece.name.kind);
        match piece.marks.iter().find(|mark| mark.at == cell) {
            _ if more > 0 => _ = write!(label, "+{more}"),
            Some(mark) if own.is_none() => label.extend(mark.name.chars().take(1)),
            _ if cell == piece.at && board.turns(&piece.name) => label += arrow(&piece.facing),
            _ if is_chain && own.is_none() && cell == piece.at => label.push('h'),
            _ if is_chain && own.is_none() && piece.cells.last() == Some(&cell) => label.push('t'),
            _ => {}
        }
        (cell, label)
    };
    let labels: Vec<_> = occupants.chunk_by(|a, b| a.0 == b.0).map(label).collect();
    (labels.iter().map(|(cell, _)| *cell).collect(), labels.into_iter().collect())
}

fn arrow(facing: &str) -> &'static str {
    match facing {
        "north" => "↑",
        "north_east" => "↗",
        "east" => "→",
        "south_east" => "↘",
        "south" => "↓",
        "south_west" => "↙",
        "west" => "←",
        "north_west" => "↖",
        _ => "",
    }
}

/// Draws one face, with the numbers of its rows and columns and its fences.
fn block(board: &Board, extent: &Extent, layer: &str, content: Content, colors: Colors) -> Block {
    let Extent { face, rows, columns } = extent;
    let cell = |row, column| Cell { face: *face, row, column };
    let measured = |cell| {
        let (text, marked) = content(cell);
        (text.width(), text, marked)
    };
    let table: Vec<Vec<_>> = rows
        .clone()
        .map(|row| columns.clone().map(|column| measured(cell(row, column))).collect())
        .collect();
    let ends = [
        board.numbers(*rows.start(), *columns.start()),
        board.numbers(*rows.end(), *columns.end()),
    ];
    let [row_digits, column_digits] =
        [0, 1].map(|axis| ends[0][axis].to_string().len().max(ends[1][axis].to_string().len()));
    let east_parity =
        board.start.world.as_ref().and_then(|it| it.east_rows).map(|it| i32::from(it == "odd"));
    let fenced = !board.fences.is_empty();
    let widest = table.iter().flatten().map(|(width, ..)| *width).max().unwrap_or(0);
    let mut inner = widest.max(column_digits);
    // A hex row is set in by half a cell, so the cell's whole width must be even.
    inner += usize::from(east_parity.is_some() && (inner + usize::from(fenced)) % 2 == 1);
    let (pitch, gutter) = (inner + 2 + usize::from(fenced), row_digits + 1);
    let width = gutter + pitch * columns.clone().count() + east_parity.map_or(0, |_| pitch / 2);

    let face_name: &str = &board.face_name(*face);
    let title = printable(&[layer, face_name].join(if layer.is_empty() || face_name.is_empty() {
        ""
    } else {
        ", "
    }));
    let width = width.max(title.width());
    let mut lines = Vec::new();
    let mut push = |line: String, used: usize| lines.push(line + &" ".repeat(width - used));
    if !title.is_empty() {
        push(colors.bold(&title), title.width());
    }
    let numbers: String = columns
        .clone()
        .map(|column| board.numbers(0, column)[1])
        .map(|column| format!("{:pitch$}", format!(" {column:>inner$}")))
        .collect();
    push(format!("{:gutter$}{}", "", colors.cyan(&numbers)), gutter + numbers.len());
    for (row, contents) in rows.clone().zip(&table) {
        let indent = if east_parity == Some(row & 1) { pitch / 2 } else { 0 };
        let has_fence = |column, side| board.fences.contains(&(cell(row, column), side));
        let [number, _] = board.numbers(row, 0);
        let mut line = colors.cyan(&format!("{number:>width$} {:indent$}", "", width = gutter - 1));
        for (column, (width, text, marked)) in columns.clone().zip(contents) {
            let (width, text) = if text.is_empty() { (1, " ") } else { (*width, &**text) };
            line.extend(repeat_n(' ', inner.saturating_sub(width)));
            match marked {
                true => line += &colors.yellow(&format!("[{text}]")),
                false => line.extend([" ", text, " "]),
            }
            if fenced {
                line.push(if has_fence(column, "east") { '│' } else { ' ' });
            }
        }
        let used = gutter + indent + pitch * contents.len();
        push(line, used);
        let below = |column| {
            let half = |sides: [_; 2], count| {
                if sides.iter().any(|side| has_fence(column, *side)) { "─" } else { " " }
                    .repeat(count)
            };
            half(["south", "south_west"], pitch / 2)
                + &half(["south", "south_east"], pitch - 1 - pitch / 2)
                + " "
        };
        let fences: String =
            if fenced { columns.clone().map(below).collect() } else { String::new() };
        if !fences.trim().is_empty() {
            push(" ".repeat(gutter + indent) + &fences, used);
        }
    }
    Block { lines, width }
}

/// Sets blocks side by side, in as many rows as they need.
fn flow(blocks: Vec<Block>) -> Vec<String> {
    let mut rows: Vec<Block> = Vec::new();
    for block in blocks {
        match rows.last_mut() {
            Some(row) if row.width + GAP.len() + block.width <= PAGE_WIDTH => {
                let height = row.lines.len().max(block.lines.len());
                row.lines.resize(height, " ".repeat(row.width));
                let blank = " ".repeat(block.width);
                for (index, line) in row.lines.iter_mut().enumerate() {
                    *line += GAP;
                    *line += block.lines.get(index).unwrap_or(&blank);
                }
                row.width += GAP.len() + block.width;
            }
            _ => rows.push(block),
        }
    }
    rows.into_iter().flat_map(|row| row.lines).collect()
}
