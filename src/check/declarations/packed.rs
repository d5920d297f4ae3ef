//! Finds the codes that cannot be read where values have no spaces between them.

use crate::check::Checker;
use crate::check::state::Task;
use crate::diagnostic::Diagnostic;
use crate::program::{Code, Codes, Form, FormKind, Placing};

impl Checker<'_> {
    /// Warns of a code that a packed form can never read, or refuses the form if it can read none.
    /// `placing` is given for the cell of a grid.
    pub(super) fn check_packed_codes(&mut self, form: &Form, placing: Option<&[Placing]>) {
        if !form.packed {
            return;
        }
        if let FormKind::Tile(tiles) = form.kind {
            self.demand(Task::Tiles(tiles), form.span);
        }
        let mut codes: Vec<&Code> = match &form.kind {
            FormKind::Codes { codes: Codes::Listed(codes), .. } => codes.iter().collect(),
            FormKind::Tile(tiles) => self.program[*tiles].codes.iter().flatten().collect(),
            _ => Vec::new(),
        };
        let lists_its_values = !codes.is_empty();
        codes.extend(placing.into_iter().flatten().filter_map(Placing::code));
        let is_readable = |code: &&Code| code.can_be_packed(placing.is_some());
        let is_useless = lists_its_values && !codes.iter().any(is_readable);
        // A tile may count on past 9 during the run, as a brick's strength does.
        let is_excused = |code: &&Code| {
            !is_useless && matches!((&form.kind, code), (FormKind::Tile(_), Code::Int(_)))
        };
        let (message, help) = match codes.iter().find(|it| !is_readable(it) && !is_excused(it)) {
            None => return,
            Some(Code::Int(number)) => (
                format!(
                    "the code `{number}` can never be read, since a packed number is one digit"
                ),
                "leave out `packed` if the input has spaces between its values",
            ),
            Some(Code::Text(text)) => (
                format!(
                    "the code `{text}` can never be read, since a cell of a packed grid is one \
                     character"
                ),
                "leave out `packed` if the cells have spaces between them, or else read the rows \
                 as `lines of values of packed ...`",
            ),
        };
        let make = if is_useless { Diagnostic::error } else { Diagnostic::warning };
        self.report(make("bad-code", message).at(form.span, "").help(help));
    }
}
