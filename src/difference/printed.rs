//! Finds the boards among what a solution prints for debugging.

use std::collections::BTreeMap;

use super::placement::MOST_PADDING;
use super::recording::{Form, Origin, Recording, Stream, View};
use super::table::{Datum, Key, Shape, Table, Visits};
use super::truth::Truth;
use crate::trace::history::Time;

/// A round may print this many boards that no label tells apart.
const MOST_UNLABELLED: usize = 4;
/// Later boards are not read.
const MOST_BOARDS: usize = 2_000;
/// A longer word, unless it is a number or a truth value, is part of a label and not a cell.
const LONGEST_CELL: usize = 3;

struct Board {
    /// The words of the lines before it, without their numbers.
    label: String,
    /// The number of its first line.
    line: Time,
    rows: Vec<Vec<Datum>>,
}

impl Recording {
    /// `is_whole` says whether the texts go up to the end of the run.
    pub fn add_prints(&mut self, output: &str, errors: &str, is_whole: bool, cases: &[Truth]) {
        let world = cases.first().and_then(|case| case.history.start.world.as_ref());
        let Some(face) = world.and_then(|world| world.faces.first()) else { return };
        for (stream, text) in [(Stream::Output, output), (Stream::Errors, errors)] {
            let boards = boards(text, [face.rows as i32, face.columns as i32]);
            let is_whole = is_whole && boards.len() < MOST_BOARDS;
            let mut series: BTreeMap<Option<&str>, Vec<&Board>> = BTreeMap::new();
            for board in &boards {
                series.entry(None).or_default().push(board);
                series.entry(Some(&board.label)).or_default().push(board);
            }
            for (label, boards) in series {
                self.add_series(stream, label, &boards, is_whole);
            }
        }
    }

    /// Adds every board, every second and so on, from each start. One may come before the rounds.
    fn add_series(&mut self, stream: Stream, label: Option<&str>, all: &[&Board], is_whole: bool) {
        for stride in 1..=MOST_UNLABELLED {
            for skipped in 0..=stride {
                let (mut table, mut times) = (Table::default(), Vec::new());
                for board in all.iter().skip(skipped).step_by(stride) {
                    for (row, cells) in (0..).zip(&board.rows) {
                        for (column, datum) in (0..).zip(cells) {
                            table.set([row, column], board.line, *datum);
                        }
                    }
                    times.push(board.line);
                }
                if !times.is_empty() {
                    let code = format!("{stream} {label:?} {stride} {skipped}");
                    let count = is_whole.then_some(times.len());
                    self.prints.insert(code.clone(), Visits { times, count });
                    let view = View {
                        shape: Shape::Grid,
                        origin: Origin::Printed(stream),
                        form: Form::Code(code),
                    };
                    self.views.insert(view, table);
                }
            }
        }
    }
}

/// The boards in a text that are large enough to hold a world of this size.
fn boards(text: &str, [rows, columns]: Key) -> Vec<Board> {
    let mut lines = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        // A list of lists may be printed on one line, after its label.
        let (label, lists) = line.split_at(line.find("[[").unwrap_or(line.len()));
        let parts = lists.split_inclusive("],");
        let parts =
            Some(label).filter(|it| lists.is_empty() || !it.is_empty()).into_iter().chain(parts);
        lines.extend(parts.map(|part| (number, part, cells(part, columns as usize))));
    }
    let (mut found, mut label) = (Vec::new(), String::new());
    let width = |cells: &Option<Vec<Datum>>| cells.as_ref().map(Vec::len);
    for block in lines.chunk_by(|a, b| width(&a.2) == width(&b.2)) {
        let Some(width) = width(&block[0].2).filter(|_| block.len() >= rows as usize) else {
            let words = block.iter().flat_map(|(_, line, _)| line.chars());
            label.extend(words.filter(|it| it.is_alphabetic()));
            continue;
        };
        // Boards with no line between them are told apart by their height.
        let paddings = [width as i32 - columns].into_iter().chain(0..=2 * MOST_PADDING);
        let mut heights = paddings.map(|padding| (rows + padding) as usize);
        let height = heights.find(|it| block.len().is_multiple_of(*it)).unwrap_or(rows as usize);
        found.extend(block.chunks_exact(height.max(1)).map(|lines| Board {
            label: std::mem::take(&mut label),
            line: lines[0].0,
            rows: lines.iter().filter_map(|(_, _, cells)| cells.clone()).collect(),
        }));
    }
    found.truncate(MOST_BOARDS);
    found
}

/// The cells of a line that can be a row of so many columns.
fn cells(line: &str, columns: usize) -> Option<Vec<Datum>> {
    let is_gap = |it: char| it.is_whitespace() || ",[]{}|'\"".contains(it);
    let words: Vec<_> = line.split(is_gap).filter(|word| !word.is_empty()).collect();
    let is_cell = |word: &&str| {
        word.chars().count() <= LONGEST_CELL
            || word.parse::<i64>().is_ok()
            || ["true", "false", "none", "null"].iter().any(|it| word.eq_ignore_ascii_case(it))
    };
    let cells: Vec<_> = match words[..] {
        [packed] if columns > 1 => packed.chars().map(Datum::of_character).collect(),
        _ if words.iter().all(is_cell) => words.into_iter().map(Datum::of_text).collect(),
        _ => return None,
    };
    (cells.len() >= columns.max(1)).then_some(cells)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<String> {
        let row = |cells: &Vec<Datum>| cells.iter().map(Datum::to_string).collect::<String>();
        let shown = |board: Board| {
            let rows: Vec<_> = board.rows.iter().map(row).collect();
            format!("{}@{} {}", board.label, board.line, rows.join("/"))
        };
        boards(text, [2, 2]).into_iter().map(shown).collect()
    }

    #[test]
    fn boards_are_read_in_the_forms_that_people_print() {
        assert_eq!(found("after 3\n1 2\n3 4\n\n7\n"), ["after@2 12/34"]);
        assert_eq!(found("[1, 2]\n[3, -4]\n"), ["@1 12/3-4"]);
        assert_eq!(found("map: [[1, 2], [3, 4]]\n"), ["map@1 12/34"]);
        assert_eq!(found("-----\n#.\n.#\n"), ["@2 #./.#"]);
        assert_eq!(found("['a', 'b']\n['c', 'd']\n"), ["@1 ab/cd"]);
        assert_eq!(found("true\tfalse\nfalse\tfalse\n"), ["@1 truefalse/falsefalse"]);
    }

    #[test]
    fn boards_that_touch_are_told_apart_by_their_height() {
        assert_eq!(found("1 2\n3 4\n5 6\n7 8\n"), ["@1 12/34", "@3 56/78"]);
        assert_eq!(found(&"0 0 0\n0 1 2\n0 3 4\n".repeat(2)), ["@1 000/012/034", "@4 000/012/034"]);
    }

    #[test]
    fn answers_and_sentences_are_no_boards() {
        assert!(found("12\n").is_empty());
        assert!(found("moved east\nmoved west\n").is_empty());
    }
}
