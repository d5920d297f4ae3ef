//! `tiles`: their codes and their values.

use crate::builtins::Builtin;
use crate::check::Checker;
use crate::check::messages::error;
use crate::check::state::Entity;
use crate::check::types::item_of;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::MAX_TILES;
use crate::program::{Code, Codes, Expr, ExprKind, Tiles, TilesId, Type, Variant};
use crate::syntax::ast;

// The lengths of the built-in lists `compass` and `diagonals`.
const COMPASS_POINTS: i64 = 8;
const DIAGONALS: i64 = 4;

impl<'a> Checker<'a> {
    pub(in crate::check) fn declare_tiles(&mut self, source: &'a ast::Tiles, doc: Option<&'a str>) {
        let id = TilesId(self.program.tiles.len() as u32);
        self.program.tiles.push(Tiles {
            name: source.name.text.clone(),
            variants: Vec::new(),
            codes: Vec::new(),
        });
        self.sources.tiles.push(source);
        self.add_name(&source.name, doc, Entity::Tiles(id));
        for (position, tile) in source.tiles.iter().enumerate() {
            self.add_name(&tile.name, tile.doc.as_deref(), Entity::Tile(id, position));
        }
    }

    pub(in crate::check) fn define_tiles(&mut self, id: TilesId) {
        let source = self.sources.tiles[id.index()];
        if source.tiles.is_empty() {
            self.report(error(
                "incomplete",
                source.name.span,
                format!("`{}` has no tiles", source.name.text),
            ));
        }
        let (mut variants, mut codes) = (Vec::<Variant>::new(), Vec::new());
        let earlier: usize = self.program.tiles.iter().map(|tiles| tiles.codes.len()).sum();
        let mut owners = foldhash::HashMap::default();
        let mut first_values: Option<(Type, Span)> = None;
        for tile in &source.tiles {
            let room = MAX_TILES.saturating_sub(earlier + codes.len());
            let (own, values) =
                tile.code.as_ref().and_then(|code| self.tile_codes(code, room)).unwrap_or_default();
            if let Some(first) = own.iter().find_map(|code| owners.insert(code.clone(), tile.span))
            {
                self.report(
                    error("duplicate", tile.span, "a code can stand for only one tile")
                        .at(first, "it is used here"),
                );
            }
            if let Some(values) = &values
                && let (ty, first) =
                    first_values.get_or_insert_with(|| (values.ty.clone(), tile.span))
                && *ty != values.ty
            {
                let mistake = Diagnostic::error(
                    "type-mismatch",
                    "the values of these tiles are not of one type",
                )
                .at(
                    tile.span,
                    format!("this has {}", self.program.describe_type(&item_of(&values.ty))),
                )
                .at(*first, format!("this has {}", self.program.describe_type(&item_of(ty))))
                .help("`.value` has one type for them all; write the others as a plain tile for each code");
                self.report(mistake);
            }
            let start = codes.len() as u32;
            codes.extend(own.is_empty().then_some(None));
            codes.extend(own.into_iter().map(Some));
            variants.push(Variant {
                name: tile.name.text.clone(),
                places: start..codes.len() as u32,
                values,
            });
        }
        let tiles = &mut self.program.tiles[id.index()];
        (tiles.variants, tiles.codes) = (variants, codes);
    }

    /// A variant's codes, of which there may be at most `room`, and its values if it has any.
    fn tile_codes(
        &mut self,
        source: &'a ast::TileCode,
        room: usize,
    ) -> Option<(Vec<Code>, Option<Expr>)> {
        let (codes, values) = match source {
            ast::TileCode::Expr(range @ ast::Expr { kind: ast::ExprKind::Range { .. }, .. }) => {
                (None, self.infer(range))
            }
            ast::TileCode::Expr(code) => return Some((vec![self.code(code)?], None)),
            ast::TileCode::Codes(codes) => {
                let (codes, values) = self.codes(codes, &Type::Unknown)?;
                (Some(codes), values)
            }
        };
        let values = self.constant(&values, "the values of a tile")?;
        let (first, count) = match &values.kind {
            ExprKind::Range(low, high, inclusive) => {
                let (low, high) = (self.fold_int(low)?, self.fold_int(high)?);
                (low, high.saturating_sub(low).saturating_add(i64::from(*inclusive)))
            }
            ExprKind::Collection(items) => (0, items.len() as i64),
            ExprKind::Builtin(Builtin::Compass, _) => (0, COMPASS_POINTS),
            ExprKind::Builtin(Builtin::Sides, _) => (0, self.sources.geometry().sides()),
            ExprKind::Builtin(Builtin::Touching, _) => (0, self.sources.geometry().touching()),
            // The only other constant list is `diagonals`.
            _ => (0, DIAGONALS),
        };
        if !(1..=room as i64).contains(&count) {
            let message = if count < 1 {
                "this tile has no values".into()
            } else {
                format!("a file can have at most {MAX_TILES} tiles, each value counted")
            };
            self.report(error("bad-range", values.span, message));
            return None;
        }
        let counted = |first: i64| {
            (0..count).map(|position| Code::Int(first.saturating_add(position))).collect()
        };
        let codes = match (codes, &values.kind) {
            (Some(Codes::Listed(codes)), _) => codes,
            (Some(Codes::From(first)), _) => counted(first),
            (None, ExprKind::Collection(characters)) => super::forms::own_codes(characters),
            (None, _) => counted(first),
        };
        Some((codes, Some(values)))
    }
}
