//! Grids in the input, which fill a layer and may place pieces.

use super::forms::FormContext;
use crate::check::Checker;
use crate::check::messages::error;
use crate::diagnostic::Span;
use crate::program::{Codes, Expr, ExprKind, Form, FormKind, Grid, LayerId, Type};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    pub(super) fn grid(
        &mut self,
        layer: LayerId,
        source: &'a ast::Grid,
        context: FormContext<'a>,
        span: Span,
    ) -> Option<Form> {
        let cell = self.grid_cell(layer, source, context, span);
        let faces = source.faces.iter().map(|face| self.expect(face, &Type::Area)).collect();
        let scale = source.scale.as_ref().map(|(rows, columns)| {
            (self.expect(rows, &Type::Int), self.expect(columns, &Type::Int))
        });
        let placing = self.placings(&source.placings, context);
        let cell = cell?;
        self.check_packed_codes(&cell, Some(&placing));
        if let Some(first) = source.placings.first().filter(|_| cell.distinct) {
            let help = "place the piece in `run`, on the cell that `find(LAYER, VALUE)` gives";
            let message = "a grid of `distinct` values cannot place pieces";
            self.report(error("bad-form", first.span, message).help(help));
        }
        let (packed, is_separated) = (cell.packed, source.separated.is_some());
        let kind = FormKind::Grid(Grid { layer, cell, faces, scale, is_separated, placing }.into());
        Some(Form { kind, packed, distinct: false, ty: Type::Unit, span })
    }

    pub(super) fn grid_cell(
        &mut self,
        layer: LayerId,
        source: &'a ast::Grid,
        context: FormContext<'a>,
        span: Span,
    ) -> Option<Form> {
        let (ty, packed) = (self.program[layer].ty.clone(), source.packed);
        let name = &context.owner.text;
        let Some(of) = &source.of else {
            let kind = match ty {
                Type::Unknown => return None,
                Type::Int => FormKind::Int(None),
                Type::Text => FormKind::Char,
                Type::Tile(tiles) => self.tile_form(tiles, span)?.0,
                Type::Bool => {
                    let values =
                        ExprKind::Collection(vec![Expr::bool(false, span), Expr::bool(true, span)]);
                    FormKind::Codes {
                        codes: Codes::From(0),
                        values: Expr::new(values, Type::list(Type::Bool), span),
                    }
                }
                _ => {
                    let message = format!(
                        "say how {} is written in this grid",
                        self.program.describe_type(&ty)
                    );
                    self.report(
                        error("bad-form", span, message)
                            .help("write `grid of codes { CODE: VALUE, ... }`"),
                    );
                    return None;
                }
            };
            return Some(Form { kind, packed, distinct: false, ty, span });
        };
        let form = self.single(of, &ty, packed)?;
        let kind = match form.kind {
            FormKind::Codes { codes, values } if form.ty.fits(&ty) => {
                FormKind::Codes { codes, values: self.convert(values, &Type::list(ty.clone())) }
            }
            FormKind::Int(_) | FormKind::Tile(_) | FormKind::Char if form.ty == ty => form.kind,
            _ if ty == Type::Unknown => return None,
            _ => {
                let help = match (&ty, &form.ty) {
                    (Type::Tile(_), _) => {
                        "write `grid` alone: the tiles' own codes tell how they are written"
                    }
                    (Type::Text, Type::Text) => "write `grid of char`",
                    _ => {
                        "change the layer's type, or say what each code means: `grid of codes { CODE: VALUE, ... }`"
                    }
                };
                let message = format!(
                    "a cell of `{name}` holds {}, and cannot be read in this form",
                    self.program.describe_type(&ty)
                );
                self.report(
                    error("type-mismatch", of.span, message)
                        .at(self.program[layer].span, "the layer")
                        .help(help),
                );
                return None;
            }
        };
        Some(Form { kind, ty, ..form })
    }
}
