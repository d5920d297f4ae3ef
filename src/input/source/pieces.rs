//! Remembers where in the text each piece came from, so that an error about it can point there.

use std::collections::BTreeSet;

use super::Source;
use crate::diagnostic::{Diagnostic, Span};
use crate::input::spec::{CodeChoice, GridSpec, Placed};

/// A code of `placing`, with the cell that it stands on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PendingPlacement {
    pub placed: Placed,
    pub choice: CodeChoice,
    pub cell: i64,
    /// The piece, if a generator has placed it already, and otherwise 0.
    pub piece: i64,
}

/// A piece that the input placed.
#[derive(Clone, Copy, Debug)]
pub(super) struct PlacedPiece {
    piece: i64,
    span: Span,
    /// In a draw, the group of the tape that holds its line.
    line: Option<usize>,
}

impl Source {
    /// Says that the next piece is the one whose text runs from the mark to here.
    pub fn locate_piece(&mut self, mark: usize) {
        self.piece_span = self.since(mark);
    }

    pub fn piece_span(&self) -> Span {
        self.piece_span
    }

    /// Records where the text of a piece is, as the last [`Self::locate_piece`] gave it.
    pub fn note_piece(&mut self, piece: i64) {
        let line =
            self.case_generator().and_then(|case_generator| case_generator.tape.current_group());
        self.pieces.push(PlacedPiece { piece, span: self.piece_span, line });
    }

    pub fn noted_pieces(&self) -> BTreeSet<i64> {
        self.pieces.iter().map(|placed| placed.piece).collect()
    }

    /// Notes that a code of the next grid could stand for a piece that its generator has placed.
    pub fn note_fitting_code(&mut self, piece: i64, choice: CodeChoice) {
        self.fitting_codes.insert((piece, choice));
    }

    pub fn code_fits(&self, piece: i64, choice: CodeChoice) -> bool {
        self.fitting_codes.contains(&(piece, choice))
    }

    /// Reports a noted piece that the `blocked` condition at `test` forbids. A draw goes on to find
    /// all such pieces, so that it can redraw just their lines.
    pub fn report_blocked_piece(
        &mut self,
        piece: i64,
        mut error: Diagnostic,
        test: Span,
    ) -> Result<(), Diagnostic> {
        let placed = self.pieces.iter().find(|placed| placed.piece == piece).copied();
        if let Some(placed) = placed {
            error = error.at_input(placed.span, "placed here");
        }
        error = error.at(test, "this keeps it out");
        let Some(case_generator) = self.case_generator() else { return self.breach(error) };
        case_generator.note_blocked(placed.and_then(|placed| placed.line), error);
        Ok(())
    }

    /// Gives the piece just located a name or a number, which no other may have.
    pub fn claim_name(&mut self, name: String, declared: Span) -> Result<(), Diagnostic> {
        let message = format!("the input has `{name}` twice");
        let Some(first) = self.names.insert(name, self.piece_span) else { return Ok(()) };
        Err(Diagnostic::error("repeated-piece", message)
            .at_input(self.piece_span, "the second")
            .at_input(first, "the first")
            .at(declared, "this stands for exactly one piece"))
    }

    pub fn queue_placed(
        &mut self,
        grid: &GridSpec,
        pending: PendingPlacement,
    ) -> Result<(), Diagnostic> {
        self.pending.push_back(pending);
        self.piece_span = pending.placed.span;
        let placing = &grid.placings[pending.placed.placing];
        placing.name.clone().map_or(Ok(()), |name| self.claim_name(name, placing.span))
    }

    /// Takes the next piece that the last grid has yet to place, and locates its text.
    pub fn next_placed(&mut self) -> Option<PendingPlacement> {
        self.pending.pop_front().inspect(|next| self.piece_span = next.placed.span)
    }

    /// After a grid, demands a piece for every name that its `placing` gives.
    pub fn require_named_pieces(&mut self, grid: &GridSpec) -> Result<(), Diagnostic> {
        self.fitting_codes.clear();
        for placing in &grid.placings {
            let is_missing = |name: &&String| !self.names.contains_key(*name);
            let Some(name) = placing.name.as_ref().filter(is_missing) else { continue };
            let message = format!("`{}` has no `{name}`", grid.spec.name);
            let mut error = Diagnostic::error("missing-piece", message);
            let whole = self.since(self.items.last().map_or(0, |item| item.range().start));
            if let Some(reader) = self.reader() {
                error = error.at_input(reader.first_line_of(whole), "the grid starts here");
            }
            return Err(error.at(placing.span, "this code must stand in the grid once"));
        }
        Ok(())
    }
}
