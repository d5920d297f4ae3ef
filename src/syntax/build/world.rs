//! Builds a `world` declaration.

use super::{Builder, Built, Pair, Parts, Rule, unexpected};
use crate::syntax::ast::*;

impl Builder<'_> {
    pub(super) fn world(&mut self, parts: Parts) -> Built<World> {
        let mut world =
            World { hex: None, cubic: false, extent: Extent::AsRead, options: Vec::new() };
        for part in parts {
            match part.as_rule() {
                Rule::hex => world.hex = Some(self.span(&part)),
                Rule::cubic => world.cubic = true,
                Rule::as_read => {}
                Rule::sizes => world.extent = Extent::Sized(self.expressions(part)?),
                Rule::holding => world.extent = Extent::Holding(self.phrase(part)?),
                Rule::world_items => world.extent = Extent::Faces(self.world_items(part)?),
                _ => world.options.push(self.world_option(part)?),
            }
        }
        Ok(world)
    }

    fn world_option(&mut self, pair: Pair) -> Built<WorldOption> {
        let (rule, span) = (pair.as_rule(), self.span(&pair));
        let kind = match rule {
            Rule::origin => WorldOptionKind::From(self.phrase(pair)?),
            Rule::wrap => WorldOptionKind::Wrap(self.expressions(pair)?.pop()),
            Rule::margin => WorldOptionKind::Margin(self.phrase(pair)?),
            Rule::open => WorldOptionKind::Open(self.phrase(pair)?),
            Rule::endless => {
                WorldOptionKind::Endless(Parts::of(pair).map(|side| self.side(side)).collect())
            }
            Rule::odd_rows | Rule::even_rows => WorldOptionKind::ShiftedRows {
                odd: rule == Rule::odd_rows,
                toward: self.phrase(pair)?,
            },
            Rule::y_axis => WorldOptionKind::YAxis { up: Parts::of(pair).next().is_some() },
            Rule::folding => {
                let mut parts = Parts::of(pair);
                let cube = parts.next_if(Rule::cube).is_some();
                let condition = self.optional(&mut parts, Rule::expression, Self::expression)?;
                WorldOptionKind::Folding { cube, condition }
            }
            _ => unexpected(rule),
        };
        Ok(WorldOption { kind, span })
    }

    fn side(&self, pair: Pair) -> Name {
        Name { text: pair.as_str().trim_end().into(), span: self.span(&pair) }
    }

    fn world_items(&mut self, pair: Pair) -> Built<Vec<WorldItem>> {
        self.nested(self.span(&pair), |builder| match pair.as_rule() {
            Rule::world_if => Ok(vec![builder.world_item(pair)?]),
            _ => builder.each(Parts::of(pair), Self::world_item),
        })
    }

    fn world_item(&mut self, pair: Pair) -> Built<WorldItem> {
        let (rule, span) = (pair.as_rule(), self.span(&pair));
        let mut parts = Parts::of(pair);
        let kind = match rule {
            Rule::face => WorldItemKind::Face {
                name: self.name(parts.one()),
                family: self.optional(&mut parts, Rule::family, Self::name_and_expression)?,
                sizes: self.expressions(parts.one())?,
            },
            Rule::join => WorldItemKind::Join {
                from: self.expression(parts.one())?,
                to: self.expression(parts.one())?,
            },
            Rule::world_for => {
                let (clauses, items) =
                    self.clauses_around(parts.one(), |builder| builder.world_items(parts.one()))?;
                WorldItemKind::For { clauses, items }
            }
            Rule::world_if => WorldItemKind::If {
                condition: self.condition(parts.one())?,
                then: self.world_items(parts.one())?,
                otherwise: parts.next().map_or(Ok(Vec::new()), |items| self.world_items(items))?,
            },
            _ => unexpected(rule),
        };
        Ok(WorldItem { kind, span })
    }
}
