//! Finds the value that a name stands for.

use crate::builtins::{self, Builtin, Entry, Meaning, Role, Sugar};
use crate::check::Checker;
use crate::check::advice::Expected;
use crate::check::messages::error;
use crate::check::state::{Entity, Referent, Task};
use crate::diagnostic::Span;
use crate::program::{Expr, ExprKind, KindId, TilesId, Type, Variant};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    /// Looks a name up among the locals, then the fields of the enclosing piece, then the top-level
    /// names, and last the built-in constants.
    pub(in crate::check) fn name(&mut self, name: &'a ast::Name, hint: &Type) -> Expr {
        let (text, span) = (name.text.as_str(), name.span);
        if let Some(id) = self.scope.find(text) {
            self.mentions.add(span, Referent::Local(id));
            return self.read_local(id, span);
        }
        if let Some(kind) = self.scope.piece
            && let Some(field) = self
                .own_member(self.read_local(self.program[kind].this, span), kind, name, span)
                .ok()
        {
            return field;
        }
        let entity = self.names.entity(text);
        if let (None, "number", Some(kind)) = (entity, text, self.scope.piece)
            && self.scope.sees_number
        {
            return self.property(self.read_local(self.program[kind].this, span), name, span);
        }
        if let None | Some(Entity::Function(_)) = entity
            && let Some(entry) = builtins::lookup(Role::Constant, text).next()
        {
            self.mentions.add(span, Referent::Builtin(entry));
            return self.builtin_constant(entry, hint, span);
        }
        let Some(entity) = entity else { return self.unknown_name(name, Expected::Value) };
        if let Entity::Tile(..) = entity {
            return match self.tile_named(name, hint) {
                Some((tiles, variant)) => self.tile(tiles, variant, span),
                None => self.unknown(span),
            };
        }
        self.mentions.add(span, Referent::Entity(entity));
        match entity {
            Entity::Global(id) => self.read_global(id, span),
            Entity::Layer(id) => Expr::new(ExprKind::Layer(id), Type::Layer, span),
            Entity::Kind(id) => {
                Expr::new(ExprKind::Pieces(id), Type::list(Type::Piece(Some(id))), span)
            }
            Entity::Unreadable => self.unknown(span),
            _ => self.refuse(self.advisor().not_a_value(name, entity)),
        }
    }

    /// What an expression names, if it is a top-level name that no local hides.
    pub(in crate::check) fn named_entity(
        &self,
        source: &'a ast::Expr,
    ) -> Option<(&'a ast::Name, Entity)> {
        let ast::ExprKind::Name(name) = &source.kind else { return None };
        let entity =
            self.names.entity(&name.text).filter(|_| self.scope.find(&name.text).is_none())?;
        Some((name, entity))
    }

    /// The kind of piece that a name stands for. `None` means that an error has been reported.
    pub(in crate::check) fn kind_named(&mut self, name: &'a ast::Name) -> Option<KindId> {
        match self.names.entity(&name.text) {
            Some(entity @ Entity::Kind(id)) => {
                self.mentions.add(name.span, Referent::Entity(entity));
                return Some(id);
            }
            Some(Entity::Unreadable) => {}
            _ => self.report_unknown(name, Expected::Kind),
        }
        None
    }

    /// The type and the variant that a tile's name stands for. If several types have such a tile,
    /// the hint decides. `None` means that an error has been reported.
    pub(in crate::check) fn tile_named(
        &mut self,
        name: &ast::Name,
        hint: &Type,
    ) -> Option<(TilesId, usize)> {
        let mut found = self.sources.tiles.iter().zip(0..).filter_map(|(tiles, id)| {
            Some((TilesId(id), tiles.tiles.iter().position(|tile| tile.name.text == name.text)?))
        });
        let hinted = found.clone().find(|&(tiles, _)| hint.tiles() == Some(tiles));
        let (tiles, variant) = match (hinted, found.next()?, found.next()) {
            (Some(tile), ..) | (None, tile, None) => tile,
            (None, (one, _), Some((other, _))) => {
                let (one, other, text) =
                    (&self.program[one].name, &self.program[other].name, &name.text);
                let message = format!("`{text}` is a tile of both `{one}` and `{other}`");
                let help = format!("write `{one}.{text}` or `{other}.{text}`");
                self.report(error("ambiguous", name.span, message).help(help));
                return None;
            }
        };
        self.mentions.add(name.span, Referent::Entity(Entity::Tile(tiles, variant)));
        self.demand(Task::Tiles(tiles), name.span).then_some((tiles, variant))
    }

    /// The constant for a variant, which must be one without values.
    pub(super) fn tile(&mut self, tiles: TilesId, variant: usize, span: Span) -> Expr {
        let Variant { name, places, values } = &self.program[tiles].variants[variant];
        if values.is_some() {
            let message = format!("`{name}` stands for several tiles, one for each value");
            let help = format!("`{name}(VALUE)` is one of them, and `t is {name}` tests for any");
            return self.refuse(error("tile-needs-value", span, message).help(help));
        }
        Expr::new(ExprKind::Int(places.start.into()), Type::Tile(tiles), span)
    }

    fn builtin_constant(&mut self, entry: &'static Entry, hint: &Type, span: Span) -> Expr {
        match entry.meaning {
            Meaning::Sugar(Sugar::True) => Expr::bool(true, span),
            Meaning::Sugar(Sugar::False) => Expr::bool(false, span),
            Meaning::Sugar(_) => {
                let ty = if hint.is_optional() { hint.clone() } else { Type::Unknown.optional() };
                Expr::new(ExprKind::None, ty, span)
            }
            Meaning::Builtin(Builtin::World) if self.sources.geometry().endless => {
                self.refuse_endless_world(span)
            }
            Meaning::Builtin(Builtin::World) => self.whole_world(span),
            Meaning::Builtin(builtin) => {
                self.require_geometry(builtin, span);
                Expr::builtin(builtin, Vec::new(), super::overloads::plain_result(entry), span)
            }
        }
    }
}
