//! Writes a trace as text: for each step a heading, the reasons, the board and what changed.
//! `board` keeps the state that the events add up to, and `grid` draws it. `notes` writes the
//! reasons, and `codes` is the format of `--layer`. An `excerpt` has only the reasons for one step.

mod board;
mod codes;
mod excerpt;
mod grid;
mod notes;
mod window;

pub(crate) use board::Board;
#[cfg(feature = "cli")]
pub(super) use board::Extent;
pub(super) use codes::LayerCodes;
pub(crate) use excerpt::Excerpt;
pub(super) use excerpt::ExcerptWriter;

use super::Writer;
use super::event::{Action, Attempt, Binding, Call, Cell, Changes, Event, Piece, PieceName, Start};
use crate::report::{Colors, printable};
use notes::{Drawn, failed_for};

/// Beyond this many in one step, changed pieces are only counted.
const MOST_PIECES_LISTED: usize = 12;
/// Once one event has taken this many bytes, its moves are shown without their boards.
const MOST_BYTES_DRAWN: usize = 4 << 20;

pub(super) struct TextWriter {
    board: Board,
    colors: Colors,
}

impl TextWriter {
    pub fn new(colors: Colors) -> Self {
        Self { board: Board::default(), colors }
    }
}

impl Writer for TextWriter {
    fn write(&mut self, event: &Event, out: &mut String) {
        let (board, colors) = (&mut self.board, self.colors);
        let mut printer = EventPrinter::new(out, colors);
        match event {
            Event::Header { .. } | Event::End { .. } => {}
            Event::Start(start) => *board = printer.start(start),
            Event::Setup(Attempt { call, notes }) => {
                printer.heading(&format!("set-up: {call}"), "");
                printer.notes(board, notes);
            }
            Event::Skip { changes } => board.apply(changes),
            Event::Step { step, action, alternative, changes } => {
                let chosen = alternative.as_ref().map(|it| format!(": {it}"));
                printer.action(board, &format!("step {step}"), action, &chosen.unwrap_or_default());
                printer.changes(board, changes);
            }
            Event::Failure { action, reason } => {
                printer.action(board, "failed", action, "");
                if !action.notes.last().is_some_and(|last| failed_for(last, &reason.text)) {
                    printer.marked_line(&colors.red("✗"), &reason.text);
                }
            }
            Event::Cycle { text, .. } => printer.heading(&format!("cycle: {text}"), ""),
            Event::Cut { message } => printer.heading(&format!("cut: {message}"), ""),
            Event::Undo { steps: [first, last], text, changes } => {
                let steps = match first == last {
                    true => format!("step {first}"),
                    false => format!("steps {first} to {last}"),
                };
                printer.heading(&format!("undo {steps}: {text}"), "");
                printer.changes(board, changes);
            }
            Event::Error { message, within, loops, changes, .. } => {
                let place =
                    within.split_last().map(|(last, outer)| format!(" in {}{last}", path(outer)));
                let place = place.unwrap_or_default();
                printer
                    .heading(&format!("error{place}: {message}"), &bracketed(loops, within.last()));
                printer.changes(board, changes);
            }
        }
    }
}

/// Writes the lines of one event.
struct EventPrinter<'a> {
    out: &'a mut String,
    colors: Colors,
    indent: usize,
    drawn: Drawn,
    /// The length of `out` before the event.
    start: usize,
}

impl<'a> EventPrinter<'a> {
    fn new(out: &'a mut String, colors: Colors) -> Self {
        Self { start: out.len(), out, colors, indent: 0, drawn: Drawn::default() }
    }

    fn has_room_to_draw(&self) -> bool {
        self.out.len() - self.start < MOST_BYTES_DRAWN
    }

    /// Writes a line as it is, so the text must already be safe for a terminal.
    fn raw(&mut self, line: &str) {
        *self.out += (" ".repeat(self.indent) + line).trim_end();
        self.out.push('\n');
    }

    fn line(&mut self, text: &str) {
        self.raw(&printable(text));
    }

    fn marked_line(&mut self, sign: &str, text: &str) {
        self.raw(&format!("{sign} {}", printable(text)));
    }

    fn heading(&mut self, title: &str, aside: &str) {
        if !self.out.is_empty() {
            self.out.push('\n');
        }
        self.raw(&format!("{}  {}", self.colors.bold(&printable(title)), printable(aside)));
        self.indent += 2;
    }

    fn start(&mut self, start: &Start) -> Board {
        let title = match (start.case, start.part) {
            (Some(case), Some(part)) => format!("start of case {case}, part {part}"),
            (Some(case), None) => format!("start of case {case}"),
            (None, Some(part)) => format!("start of part {part}"),
            (None, None) => "start".into(),
        };
        self.heading(&title, "");
        let mut board = Board::empty(start);
        board.apply(&start.changes);
        for line in grid::draw_board(&board, &Changes::default(), &[], self.colors) {
            self.raw(&line);
        }
        start.layers.iter().filter_map(|layer| layer.key()).for_each(|key| self.line(&key));
        let lines_below =
            Changes { layers: Vec::new(), fences: Vec::new(), ..start.changes.clone() };
        self.change_lines(&Board::empty(start), &lines_below)
            .iter()
            .for_each(|line| self.line(line));
        board
    }

    fn action(&mut self, board: &Board, label: &str, action: &Action, suffix: &str) {
        let Action { call, within, loops, notes, .. } = action;
        self.heading(
            &format!("{label}: {}{call}{suffix}", path(within)),
            &bracketed(loops, Some(call)),
        );
        self.notes(board, notes);
    }

    fn changes(&mut self, board: &mut Board, changes: &Changes) {
        let touched = changes.removed.iter().chain(changes.pieces.iter().map(|piece| &piece.name));
        let vacated: Vec<Cell> = touched
            .filter_map(|name| board.pieces.get(name))
            .flat_map(|it| it.cells.clone())
            .collect();
        let lines_below = self.change_lines(board, changes);
        board.apply(changes);
        if changes.touch_the_board() && (self.indent <= 2 || self.has_room_to_draw()) {
            grid::draw_board(board, changes, &vacated, self.colors)
                .iter()
                .for_each(|line| self.raw(line));
        }
        lines_below.iter().for_each(|line| self.line(line));
    }

    /// Lines that describe the changes which a grid does not show in full.
    fn change_lines(&self, before: &Board, changes: &Changes) -> Vec<String> {
        let pieces = changes.pieces.iter().map(|piece| piece_change(before, piece));
        let removed = changes.removed.iter().map(|name| removal(before, changes, name));
        let mut lines: Vec<_> = pieces.chain(removed).take(MOST_PIECES_LISTED).collect();
        let unlisted = changes.pieces.len() + changes.removed.len() - lines.len();
        if unlisted > 0 {
            lines.push(format!("… and {unlisted} more"));
        }
        for Binding { name, value } in &changes.variables {
            lines.push(match before.variables.get(name) {
                Some(old) => format!("{name} = {value} (was {old})"),
                None => format!("{name} = {value}"),
            });
        }
        lines.extend(changes.unprinted.lines().map(|line| format!("takes back: {line}")));
        lines.extend(changes.printed.lines().map(|line| format!("prints: {line}")));
        lines
    }
}

/// The calls that enclose a step, each written as `outer(a = 1) › `.
fn path(within: &[Call]) -> String {
    within.iter().map(|call| format!("{call} › ")).collect()
}

/// The loop variables in brackets, without those that the call shows already.
fn bracketed(loops: &[Binding], call: Option<&Call>) -> String {
    let is_new = |binding: &&Binding| call.is_none_or(|call| !call.arguments.contains(binding));
    let loops: Vec<_> = loops.iter().filter(is_new).cloned().collect();
    if loops.is_empty() { String::new() } else { format!("[{}]", Binding::list(&loops)) }
}

fn removal(before: &Board, changes: &Changes, name: &PieceName) -> String {
    let last = changes.last_states.iter().find(|last| last.name == *name);
    let Some((last, old)) = last.zip(before.pieces.get(name)) else {
        return format!("{name}: removed");
    };
    let (facing, fields) = (last.facing.clone(), last.fields.clone());
    piece_change(before, &Piece { at: last.at, facing, fields, ..old.clone() }) + ", then removed"
}

fn piece_change(before: &Board, piece: &Piece) -> String {
    let old = before.pieces.get(&piece.name);
    let mut parts = Vec::new();
    match old {
        None => parts.push(format!("placed at {}", before.cell_name(piece.at))),
        Some(old) if old.at != piece.at => {
            parts.push(format!("{} → {}", before.cell_name(old.at), before.cell_name(piece.at)));
        }
        Some(_) => {}
    }
    if old.is_some_and(|old| old.cells.len() != piece.cells.len()) {
        parts.push(format!("length {}", piece.cells.len()));
    }
    if old.map_or(before.turns(&piece.name), |old| old.facing != piece.facing) {
        parts.push(format!("facing {}", piece.facing));
    }
    for (index, Binding { name, value }) in piece.fields.iter().enumerate() {
        match old.map(|old| &old.fields[index].value) {
            None => parts.push(format!("{name} = {value}")),
            Some(was) if was != value => parts.push(format!("{name} = {value} (was {was})")),
            Some(_) => {}
        }
    }
    if parts.is_empty() {
        parts.push("covers other cells".into());
    }
    format!("{}: {}", piece.name, parts.join(", "))
}
