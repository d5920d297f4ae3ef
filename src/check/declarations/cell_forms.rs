//! Cells in the input: the forms `cell` and `point`, and the coordinates on a piece's line.

use crate::builtins::Builtin;
use crate::check::Checker;
use crate::check::state::Entity;
use crate::diagnostic::Span;
use crate::program::{CellSyntax, Expr, FormKind, Type};
use crate::syntax::ast;

/// The names of the items that can stand for `at`, and the built-in that makes a cell of them.
const FLAT: [(&[&str], Builtin); 2] =
    [(&["row", "col"], Builtin::MakeCell), (&["x", "y"], Builtin::MakePoint)];
const CUBIC: [(&[&str], Builtin); 2] =
    [(&["level", "row", "col"], Builtin::MakeCell3), (&["x", "y", "z"], Builtin::MakePoint3)];

static BARE_POINT: ast::CellForm = ast::CellForm { is_point: true, face: None, separator: None };

impl<'a> Checker<'a> {
    /// The form, if it reads a cell. The file's own tiles or kind of piece named `point` come first.
    pub(super) fn as_cell_form(&self, form: &'a ast::Form) -> Option<&'a ast::CellForm> {
        match &form.kind {
            ast::FormKind::Cell(cell) => Some(cell),
            ast::FormKind::Named(name) if name.text == "point" => {
                match self.names.entity("point") {
                    Some(Entity::Tiles(_) | Entity::Kind(_)) => None,
                    _ => Some(&BARE_POINT),
                }
            }
            _ => None,
        }
    }

    pub(super) fn cell_form(&mut self, source: &'a ast::CellForm, span: Span) -> FormKind {
        self.require_world("a cell", span);
        self.program.uses.points |= source.is_point;
        let separator = source.separator.as_ref().map(|literal| literal.text.clone());
        let separator = separator.filter(|text| !text.trim().is_empty());
        FormKind::Cell(
            source.face.as_ref().map(|face| self.expect(face, &Type::Area)),
            CellSyntax { is_point: source.is_point, separator },
        )
    }

    /// The ways in which a piece's line can give its cell as numbers, in this world.
    pub(super) fn coordinate_items(&self) -> [(&'static [&'static str], Builtin); 2] {
        if self.sources.geometry().cubic { CUBIC } else { FLAT }
    }

    /// Makes a cell of the items of a piece's line.
    pub(super) fn cell_of_items(&mut self, make: Builtin, items: Vec<Expr>) -> Expr {
        let span = items.iter().map(|item| item.span).reduce(Span::to).unwrap_or_default();
        self.require_geometry(make, span);
        let numbers = items.into_iter().map(|item| self.coerce(item, &Type::Int)).collect();
        Expr::builtin(make, numbers, Type::Cell, span)
    }
}
