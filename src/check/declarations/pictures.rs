//! Reads the pictures of shapes.

use crate::check::Checker;
use crate::check::messages::error;
use crate::program::{Expr, ExprKind, Picture, Type};
use crate::syntax::ast;

/// A mark's name, and the letter that stands for it in the picture.
pub(super) type Mark<'a> = (&'a ast::Name, char);

impl<'a> Checker<'a> {
    /// Reads a picture as if it faced north.
    pub(super) fn picture(&mut self, source: &ast::Picture, marks: &[Mark]) -> Picture {
        let (mut cells, mut anchor, mut places) = (Vec::new(), None, vec![None; marks.len()]);
        for (row, drawn) in (0..).zip(&source.rows) {
            for (column, &(sign, span)) in (0..).zip(&drawn.cells) {
                let place = match (sign, marks.iter().position(|&(_, letter)| letter == sign)) {
                    ('.', _) => continue,
                    ('#', _) => None,
                    ('@', _) => Some(&mut anchor),
                    (_, Some(mark)) => Some(&mut places[mark]),
                    (_, None) => {
                        let help = format!(
                            "`#` is a cell, `@` the anchor and `.` a gap; a piece can name a cell with `mark NAME = '{sign}'`"
                        );
                        self.report(
                            error(
                                "bad-picture",
                                span,
                                format!("`{sign}` means nothing in this picture"),
                            )
                            .help(help),
                        );
                        None
                    }
                };
                if place.is_some_and(|place| place.replace(cells.len()).is_some()) {
                    self.report(error(
                        "bad-picture",
                        span,
                        format!("a picture can have only one `{sign}`"),
                    ));
                }
                cells.push((row, column));
            }
        }
        let Some(&(top, left)) = cells.get(anchor.unwrap_or(0)) else {
            self.report(
                error("bad-picture", source.span, "this picture has no cell")
                    .help("draw cells with `#`"),
            );
            return Picture::default();
        };
        let marks = marks.iter().zip(places).map(|(&(name, letter), place)| {
            if place.is_none() {
                self.report(error(
                    "bad-picture",
                    name.span,
                    format!("the picture has no `{letter}` for this mark"),
                ));
            }
            (name.text.clone(), place.unwrap_or(0))
        });
        let cells = cells.iter().map(|(row, column)| (row - top, column - left)).collect();
        Picture { cells, facing: 0, marks: marks.collect() }
    }

    /// The value of a top-level `shape`.
    pub(super) fn shape_value(
        &mut self,
        source: &ast::Picture,
        facing: Option<&'a ast::Expr>,
    ) -> Expr {
        self.require_squares("a picture", source.span);
        facing.and_then(|facing| self.constant_side(facing));
        let mut cells = self.picture(source, &[]).cells;
        let top = cells.iter().map(|cell| cell.0).min().unwrap_or(0);
        let left = cells.iter().map(|cell| cell.1).min().unwrap_or(0);
        cells.iter_mut().for_each(|(row, column)| (*row, *column) = (*row - top, *column - left));
        Expr::new(ExprKind::Shape(cells), Type::Shape, source.span)
    }
}
