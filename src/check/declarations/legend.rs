//! `legend`: how tiles, the values of layers and pieces look. Nothing in it runs.

use std::cmp::Reverse;

use crate::check::Checker;
use crate::check::messages::{error, suggest};
use crate::check::state::{Entity, Referent};
use crate::diagnostic::Span;
use crate::limits::MAX_LEGEND_SUBJECTS;
use crate::program::{
    Attribute, Color, Condition, Expr, ExprKind, GlobalId, KindId, LayerId, Part, PieceEntry,
    Pieces, Shape, SymbolPart, TilesId, Type, ValueEntry, Values,
};
use crate::syntax::ast;

/// What is on the left of a line of the legend.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Subject {
    Values(Values),
    Pieces(Pieces),
}

impl<'a> Checker<'a> {
    pub(super) fn define_legend(&mut self, lines: &'a [ast::LegendLine], span: Span) {
        self.require_world("a legend", span);
        if let Some(extra) = lines.iter().flat_map(|line| &line.subjects).nth(MAX_LEGEND_SUBJECTS) {
            let message = format!("a legend can give at most {MAX_LEGEND_SUBJECTS} things a look");
            return self.report(error("limit", extra.span, message));
        }
        let mut given = foldhash::HashMap::default();
        for line in lines {
            let color = line.color.as_ref().and_then(|name| self.color(name));
            for source in &line.subjects {
                let Some(subject) = self.legend_subject(source) else { continue };
                self.add_entry(&subject, color, line.symbol.as_ref());
                let gives = [("colour", line.color.is_some()), ("symbol", line.symbol.is_some())];
                for (what, _) in gives.into_iter().filter(|(_, is_given)| *is_given) {
                    if let Some(first) = given.insert((subject.clone(), what), source.span) {
                        let mistake =
                            error("duplicate", source.span, format!("this has a {what} already"));
                        self.report(mistake.at(first, "first here"));
                        break;
                    }
                }
            }
        }
        let legend = &mut self.program.legend;
        legend.values.sort_by_key(|entry| match &entry.subject {
            Values::Tiles(_, places) => places.len(),
            Values::Layer(_, value) => usize::from(value.is_none()),
        });
        legend.pieces.sort_by_key(|PieceEntry { subject, .. }| {
            Reverse((subject.name.is_some(), subject.conditions.len()))
        });
    }

    fn color(&mut self, name: &ast::Name) -> Option<Color> {
        let color = Color::named(&name.text);
        if color.is_none() {
            let message = format!("`{}` is not a colour", name.text);
            let mistake = error("unknown-colour", name.span, message);
            let lead = "a symbol is a number or quoted text, and the colours are";
            self.report(suggest(mistake, &name.text, &Color::NAMES, lead));
        }
        color
    }

    fn add_entry(
        &mut self,
        subject: &Subject,
        color: Option<Color>,
        symbol: Option<&'a ast::Expr>,
    ) {
        match subject {
            Subject::Values(subject) => {
                let symbol = symbol.and_then(|source| self.fixed_symbol(source));
                let entry = ValueEntry { subject: subject.clone(), color, symbol };
                self.program.legend.values.push(entry);
            }
            Subject::Pieces(subject) => {
                let symbol = symbol.and_then(|source| self.piece_symbol(subject.kind, source));
                let entry = PieceEntry { subject: subject.clone(), color, symbol };
                self.program.legend.pieces.push(entry);
            }
        }
    }

    fn legend_subject(&mut self, source: &'a ast::LegendSubject) -> Option<Subject> {
        let (whole, part) = match &source.what.kind {
            ast::ExprKind::Field { base, name } => (&**base, Some(name)),
            _ => (&source.what, None),
        };
        if let Some((kind, name)) = self.pieces_named(whole) {
            let part = match part {
                Some(name) => Some(self.piece_part(kind, name)?),
                None => None,
            };
            let conditions = self.conditions(kind, source)?;
            return Some(Subject::Pieces(Pieces { kind, name, conditions, part }));
        }
        let values = self.legend_values(&source.what)?;
        if source.facing.is_some() || !source.fields.is_empty() {
            let message = "`facing` and `with` choose among pieces, and this is not one";
            self.report(error("misplaced", source.span, message));
        }
        Some(Subject::Values(values))
    }

    /// The kind that a name stands for; or the kind of the piece that it does, and its constant.
    fn pieces_named(&mut self, source: &'a ast::Expr) -> Option<(KindId, Option<GlobalId>)> {
        let (name, entity) = self.named_entity(source)?;
        let found = match entity {
            Entity::Kind(kind) => (kind, None),
            Entity::Global(id) if !self.program[id].mutable => {
                let Type::Piece(Some(kind)) = self.program[id].ty else { return None };
                (kind, Some(id))
            }
            _ => return None,
        };
        self.mentions.add(name.span, Referent::Entity(entity));
        Some(found)
    }

    fn piece_part(&mut self, kind: KindId, name: &ast::Name) -> Option<Part> {
        let parts: Vec<_> = match &self.program[kind].shape {
            Shape::Chain => vec![("head", Part::Head), ("tail", Part::Tail)],
            Shape::Picture(picture) => {
                let marks = picture.marks.iter().enumerate();
                marks.map(|(index, (mark, _))| (mark.as_str(), Part::Mark(index))).collect()
            }
            _ => Vec::new(),
        };
        if let Some(&(_, part)) = parts.iter().find(|(known, _)| *known == name.text) {
            if let Part::Mark(index) = part {
                self.mentions.add(name.span, Referent::Mark(kind, index));
            }
            return Some(part);
        }
        let message = format!("`{}` has no part `{}`", self.program[kind].name, name.text);
        let mistake = error("unknown-member", name.span, message);
        let names: Vec<_> = parts.iter().map(|(known, _)| *known).collect();
        self.report(match self.program[kind].fields.iter().any(|field| field.name == name.text) {
            true => {
                mistake.help(format!("to choose by a field, write `with {} = VALUE`", name.text))
            }
            false if names.is_empty() => {
                mistake.help("a part is a chain's `head` or `tail`, or a mark")
            }
            false => suggest(mistake, &name.text, &names, "its parts are"),
        });
        None
    }

    /// The tests after `facing` and `with`.
    fn conditions(
        &mut self,
        kind: KindId,
        source: &'a ast::LegendSubject,
    ) -> Option<Vec<Condition>> {
        let mut conditions = Vec::new();
        if let Some(facing) = &source.facing {
            conditions.push((Attribute::Facing, self.legend_constant(facing, &Type::Dir)?));
        }
        for (name, value) in &source.fields {
            let (attribute, ty) = self.attribute(kind, name)?;
            conditions.push((attribute, self.legend_constant(value, &ty)?));
        }
        conditions.sort();
        Some(conditions)
    }

    fn attribute(&mut self, kind: KindId, name: &ast::Name) -> Option<(Attribute, Type)> {
        let fields = &self.program[kind].fields;
        let Some(index) = fields.iter().position(|field| field.name == name.text) else {
            match name.text.as_str() {
                "number" => return Some((Attribute::Number, Type::Int)),
                "facing" => return Some((Attribute::Facing, Type::Dir)),
                _ => {}
            }
            let message = format!("`{}` has no field `{}`", self.program[kind].name, name.text);
            let names: Vec<_> = fields.iter().map(|it| &*it.name).chain(["number"]).collect();
            let mistake = error("unknown-member", name.span, message);
            self.report(suggest(mistake, &name.text, &names, "it has"));
            return None;
        };
        let ty = fields[index].ty.clone();
        self.mentions.add(name.span, Referent::PieceField(kind, index));
        self.require_simple(&ty, name.span).then_some((Attribute::Field(index), ty))
    }

    /// Refuses a type whose values a legend can neither name nor show.
    fn require_simple(&mut self, ty: &Type, span: Span) -> bool {
        use Type::*;
        let is_simple = matches!(ty, Int | Bool | Text | Dir | Turn | Tile(_));
        if !is_simple && *ty != Unknown {
            let message = format!("a legend cannot go by {}", self.program.describe_type(ty));
            let help = "it takes numbers, truth values, texts, directions, turns and tiles";
            self.report(error("type-mismatch", span, message).help(help));
        }
        is_simple
    }

    /// A constant, as `print` writes it.
    fn legend_constant(&mut self, source: &'a ast::Expr, ty: &Type) -> Option<String> {
        let value = self.expect(source, ty);
        let value = self.folded_tile(value)?;
        let text = self.program.literal_text(&value);
        if text.is_none() {
            self.refuse_as_unwritten(&value);
        }
        text
    }

    /// Folds a constant as far as it can be, the value of a tile included.
    fn folded_tile(&mut self, mut value: Expr) -> Option<Expr> {
        if let ExprKind::MakeTile(_, _, inner) = &mut value.kind {
            **inner = self.fold(inner).unwrap_or_else(|| Expr::clone(inner));
        }
        (!value.is_unknown()).then(|| self.fold(&value).unwrap_or(value))
    }

    fn refuse_as_unwritten(&mut self, value: &Expr) {
        let mistake = match &value.kind {
            ExprKind::MakeTile(tiles, variant, inner)
                if self.program.literal_text(inner).is_some() =>
            {
                let name = &self.program[*tiles].variants[*variant].name;
                error("bad-range", inner.span, format!("the tile `{name}` has no such value"))
            }
            _ => error("not-constant", value.span, "a value in a legend must be a constant")
                .help("write it out, as in `3`, `true` or `north`"),
        };
        self.report(mistake);
    }

    fn legend_values(&mut self, source: &'a ast::Expr) -> Option<Values> {
        let (whole, value) = match &source.kind {
            ast::ExprKind::Compare { first, links }
                if let [(ast::Comparison::Equal, value)] = &links[..] =>
            {
                (&**first, Some(value))
            }
            _ => (source, None),
        };
        if let Some((name, entity @ Entity::Layer(layer))) = self.named_entity(whole) {
            self.mentions.add(name.span, Referent::Entity(entity));
            return self.layer_values(layer, value, source.span);
        }
        if let Some((tiles, variant)) = self.variant_named(source) {
            let places = self.program[tiles].variants.get(variant)?.places.clone();
            return Some(Values::Tiles(tiles, places));
        }
        let unfit = error("misplaced", source.span, "a legend cannot say how this looks").help(
            "name a tile, a kind of piece, a named piece or a layer, or write `LAYER == VALUE`",
        );
        if let ast::ExprKind::Compare { .. } = source.kind {
            self.report(unfit);
            return None;
        }
        let tile = self.infer(source);
        let tile = self.folded_tile(tile)?;
        match (&tile.ty, self.program.literal_place(&tile)) {
            (Type::Tile(tiles), Some(place)) => {
                return Some(Values::Tiles(*tiles, place..place + 1));
            }
            (Type::Tile(_), None) => self.refuse_as_unwritten(&tile),
            _ => self.report(unfit),
        }
        None
    }

    /// The tile that `Name` or `Type.Name` stands for, with all its values.
    fn variant_named(&mut self, source: &'a ast::Expr) -> Option<(TilesId, usize)> {
        let ast::ExprKind::Field { base, name } = &source.kind else {
            let (name, Entity::Tile(..)) = self.named_entity(source)? else { return None };
            return self.tile_named(name, &Type::Unknown);
        };
        let (owner, entity @ Entity::Tiles(tiles)) = self.named_entity(base)? else { return None };
        self.program[tiles].variants.iter().find(|variant| variant.name == name.text)?;
        self.mentions.add(owner.span, Referent::Entity(entity));
        self.tile_named(name, &Type::Tile(tiles))
    }

    fn layer_values(
        &mut self,
        layer: LayerId,
        value: Option<&'a ast::Expr>,
        span: Span,
    ) -> Option<Values> {
        let ty = self.program[layer].ty.clone();
        if let Type::Tile(_) = ty {
            let message =
                format!("`{}` holds tiles, which have their own looks", self.program[layer].name);
            self.report(
                error("misplaced", span, message).help("name a tile alone, as in `Wall: grey`"),
            );
            return None;
        }
        let Some(value) = value else { return Some(Values::Layer(layer, None)) };
        self.require_simple(&ty, span).then_some(())?;
        Some(Values::Layer(layer, Some(self.legend_constant(value, &ty)?)))
    }

    fn fixed_symbol(&mut self, source: &'a ast::Expr) -> Option<String> {
        if let ast::ExprKind::Interpolation(_) = source.kind {
            let message = "only the symbol of a piece can hold values";
            self.report(error("bad-symbol", source.span, message).help("for a brace, write `'{'`"));
            return None;
        }
        let symbol = match &source.kind {
            ast::ExprKind::Text(text) if !text.is_empty() => text.clone(),
            ast::ExprKind::Int(number) => number.to_string(),
            ast::ExprKind::Negate(operand) if let ast::ExprKind::Int(number) = operand.kind => {
                format!("-{number}")
            }
            _ => {
                let message = "a symbol is one number, or quoted text that is not empty";
                self.report(error("bad-symbol", source.span, message));
                return None;
            }
        };
        self.require_one_word(&symbol, source.span).then_some(symbol)
    }

    fn piece_symbol(&mut self, kind: KindId, source: &'a ast::Expr) -> Option<Vec<SymbolPart>> {
        let ast::ExprKind::Interpolation(parts) = &source.kind else {
            return Some(vec![SymbolPart::Text(self.fixed_symbol(source)?)]);
        };
        let parts = parts.iter().map(|part| match part {
            ast::TextPart::Text(text) => {
                self.require_one_word(text, source.span).then(|| SymbolPart::Text(text.clone()))
            }
            ast::TextPart::Value(ast::Expr { kind: ast::ExprKind::Name(name), .. }) => {
                Some(SymbolPart::Attribute(self.attribute(kind, name)?.0))
            }
            ast::TextPart::Value(other) => {
                let message = "a symbol can hold only a field, `number` or `facing`, by its name";
                self.report(error("bad-symbol", other.span, message));
                None
            }
        });
        parts.collect()
    }

    /// Spaces part the cells of a printed board.
    fn require_one_word(&mut self, symbol: &str, span: Span) -> bool {
        let is_word = !symbol.contains(|it: char| it.is_whitespace() || it.is_control());
        if !is_word {
            let message = "a symbol cannot hold a space or a control character";
            self.report(error("bad-symbol", span, message));
        }
        is_word
    }
}
