//! Builds declarations, and the types and fields in them.

use super::{Builder, Built, Pair, Parts, Rule, unexpected};
use crate::syntax::ast::*;

impl Builder<'_> {
    pub(super) fn declaration(&mut self, pair: Pair) -> Built<DeclarationKind> {
        let rule = pair.as_rule();
        let mut parts = Parts::of(pair);
        Ok(match rule {
            Rule::input => DeclarationKind::Input(self.input_lines(parts.one())?),
            Rule::cases => self.cases(parts)?,
            Rule::parts => DeclarationKind::Parts(self.expression(parts.one())?),
            Rule::assume | Rule::usually => DeclarationKind::Assume(self.assumption(rule, parts)?),
            Rule::world => DeclarationKind::World(self.world(parts)?),
            Rule::tiles => DeclarationKind::Tiles(Tiles {
                name: self.name(parts.one()),
                tiles: self.each(parts, Self::tile)?,
            }),
            Rule::layer => DeclarationKind::Layer(Layer {
                name: self.name(parts.one()),
                ty: self.type_name(parts.one())?,
                default: self.optional(&mut parts, Rule::default, Self::phrase)?,
                outside: self.optional(&mut parts, Rule::outside, Self::phrase)?,
            }),
            Rule::shape => DeclarationKind::Shape {
                name: self.name(parts.one()),
                facing: self.optional(&mut parts, Rule::facing, Self::phrase)?,
                picture: self.picture(parts.one()),
            },
            Rule::piece => DeclarationKind::Piece(Piece {
                name: self.name(parts.one()),
                members: self.each(parts, Self::member)?,
            }),
            Rule::record => DeclarationKind::Record(Record {
                name: self.name(parts.one()),
                fields: self.each(parts, Self::field)?,
            }),
            Rule::named_rule => DeclarationKind::Rule(self.function(parts)?),
            Rule::def => DeclarationKind::Def(self.function(parts)?),
            Rule::priority => DeclarationKind::Priority(Priority {
                signature: self.signature(parts.one())?,
                alternatives: self.each(parts, Self::alternative)?,
            }),
            Rule::search => DeclarationKind::Search(self.search(parts)?),
            Rule::regions => DeclarationKind::Regions(self.search(parts)?),
            Rule::plan => DeclarationKind::Plan(self.plan(parts)?),
            Rule::global => DeclarationKind::Global(Global {
                mutable: parts.skip_if(Rule::mutable),
                name: self.name(parts.one()),
                ty: self.optional(&mut parts, Rule::type_name, Self::type_name)?,
                value: self.expression(parts.one())?,
            }),
            Rule::legend => DeclarationKind::Legend(self.each(parts, Self::legend_line)?),
            Rule::run => DeclarationKind::Run(self.body(parts.one())?),
            Rule::accept => DeclarationKind::Accept(self.body(parts.one())?),
            Rule::tests => DeclarationKind::Tests(self.each(parts, Self::tests_item)?),
            Rule::generate => DeclarationKind::Generate(Generate {
                item: self.name(parts.one()),
                field: parts.next_if(Rule::name).map(|name| self.name(name)),
                body: match parts.next_if(Rule::block) {
                    Some(block) => GenerateBody::Block(self.body(block)?),
                    None => GenerateBody::Value(self.expression(parts.one())?),
                },
            }),
            _ => unexpected(rule),
        })
    }

    pub(super) fn signature(&mut self, pair: Pair) -> Built<Signature> {
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let name = self.name(parts.one());
        Ok(Signature { name, parameters: self.each(parts, Self::field)?, span })
    }

    pub(super) fn type_name(&mut self, pair: Pair) -> Built<Type> {
        let whole = self.span(&pair);
        let mut parts = Parts::of(pair);
        let plain = parts.one();
        let (rule, span) = (plain.as_rule(), self.span(&plain));
        let kind = if rule == Rule::name {
            TypeKind::Named(self.name(plain))
        } else {
            let mut inner = self.each(Parts::of(plain), Self::type_name)?;
            match (rule, inner.len()) {
                (Rule::list_type, _) => TypeKind::List(Box::new(inner.remove(0))),
                (Rule::set_type, 1) => TypeKind::Set(Box::new(inner.remove(0))),
                (Rule::set_type, _) => {
                    TypeKind::Map(Box::new(inner.remove(0)), Box::new(inner.remove(0)))
                }
                (_, 1) => inner.remove(0).kind,
                _ => TypeKind::Tuple(inner),
            }
        };
        let plain = Type { kind, span };
        Ok(match parts.next() {
            Some(_) => Type { kind: TypeKind::Optional(Box::new(plain)), span: whole },
            None => plain,
        })
    }

    fn function(&mut self, mut parts: Parts) -> Built<Function> {
        let is_memo = parts.skip_if(Rule::memo);
        let signature = self.signature(parts.one())?;
        let result = self.optional(&mut parts, Rule::type_name, Self::type_name)?;
        let body = parts.one();
        let body = match body.as_rule() {
            Rule::block => self.body(body)?,
            _ => self.definition(body)?,
        };
        Ok(Function { is_memo, signature, result, body })
    }

    fn field(&mut self, pair: Pair) -> Built<Field> {
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        Ok(Field {
            doc: self.docs.above(span.start),
            name: self.name(parts.one()),
            ty: self.type_name(parts.one())?,
            default: self.optional(&mut parts, Rule::default, Self::phrase)?,
            span,
        })
    }

    fn tile(&mut self, pair: Pair) -> Built<Tile> {
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let name = self.name(parts.one());
        let code = match parts.next() {
            Some(code) if code.as_rule() == Rule::codes => Some(TileCode::Codes(self.codes(code)?)),
            Some(code) => Some(TileCode::Expr(self.expression(code)?)),
            None => None,
        };
        Ok(Tile { doc: self.docs.above(span.start), name, code, span })
    }

    fn member(&mut self, pair: Pair) -> Built<Member> {
        let (rule, span) = (pair.as_rule(), self.span(&pair));
        let mut parts = Parts::of(pair.clone());
        let kind = match rule {
            Rule::field => MemberKind::Field(self.field(pair)?),
            Rule::solid => MemberKind::Solid,
            Rule::falls_off => MemberKind::FallsOff,
            Rule::blocked => MemberKind::Blocked {
                cell: self.name(parts.one()),
                condition: self.expression(parts.one())?,
            },
            Rule::mark => MemberKind::Mark {
                name: self.name(parts.one()),
                letter: self.expression(parts.one())?,
            },
            Rule::own_shape => {
                let before = self.optional(&mut parts, Rule::facing, Self::phrase)?;
                let shape = self.piece_shape(parts.one())?;
                let after = self.optional(&mut parts, Rule::facing, Self::phrase)?;
                MemberKind::Shape { shape, facing: before.or(after) }
            }
            _ => unexpected(rule),
        };
        Ok(Member { kind, span })
    }

    fn piece_shape(&mut self, pair: Pair) -> Built<PieceShape> {
        Ok(match (pair.as_rule(), pair.as_str()) {
            (Rule::picture, _) => PieceShape::Picture(self.picture(pair)),
            (Rule::rect, _) => {
                let (height, width) = self.two_expressions(pair)?;
                PieceShape::Rect { height, width }
            }
            (_, "cells") => PieceShape::Cells,
            (_, "chain") => PieceShape::Chain,
            _ => PieceShape::Named(self.name(pair)),
        })
    }

    fn picture(&self, pair: Pair) -> Picture {
        let cell = |cell: Pair| Some((cell.as_str().chars().next()?, self.span(&cell)));
        let row = |row: Pair| PictureRow {
            span: self.span(&row),
            cells: Parts::of(row).filter_map(cell).collect(),
        };
        Picture { span: self.span(&pair), rows: Parts::of(pair).map(row).collect() }
    }

    fn legend_line(&mut self, pair: Pair) -> Built<LegendLine> {
        let mut parts = Parts::of(pair);
        let subjects = std::iter::from_fn(|| parts.next_if(Rule::legend_subject));
        Ok(LegendLine {
            subjects: self.each(subjects, Self::legend_subject)?,
            color: parts.next_if(Rule::name).map(|name| self.name(name)),
            symbol: self.optional(&mut parts, Rule::symbol, Self::phrase)?,
        })
    }

    fn legend_subject(&mut self, pair: Pair) -> Built<LegendSubject> {
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        Ok(LegendSubject {
            what: self.expression(parts.one())?,
            facing: self.optional(&mut parts, Rule::facing, Self::phrase)?,
            fields: self.each(parts, Self::name_and_expression)?,
            span,
        })
    }

    fn alternative(&mut self, pair: Pair) -> Built<Alternative> {
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        Ok(Alternative {
            name: self.name(parts.one()),
            clauses: self.optional(&mut parts, Rule::clauses, Self::clauses)?,
            body: self.body(parts.one())?,
            span,
        })
    }
}
