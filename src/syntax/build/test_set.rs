//! Builds the items of a `tests` declaration.

use super::{Builder, Built, Pair, Parts, Rule, unexpected};
use crate::syntax::ast::*;

impl Builder<'_> {
    pub(super) fn tests_item(&mut self, pair: Pair) -> Built<TestsItem> {
        let rule = pair.as_rule();
        let mut parts = Parts::of(pair);
        Ok(match rule {
            Rule::time_limit => TestsItem::Time {
                amount: self.primary(parts.one(), false)?,
                unit: if parts.one().as_str().starts_with("ms") { 1 } else { 1000 },
            },
            Rule::memory_limit => TestsItem::Memory(self.primary(parts.one(), false)?),
            _ => TestsItem::Group(TestGroup {
                name: self.name(parts.one()),
                points: self.optional(&mut parts, Rule::worth, Self::phrase_number)?,
                items: self.each(parts, Self::group_item)?,
            }),
        })
    }

    fn group_item(&mut self, pair: Pair) -> Built<GroupItem> {
        let (rule, span) = (pair.as_rule(), self.span(&pair));
        let mut parts = Parts::of(pair);
        Ok(match rule {
            Rule::tighter => GroupItem::Limit {
                item: self.name(parts.one()),
                field: self.optional(&mut parts, Rule::property, Self::phrase_name)?,
                values: self.expression(parts.one())?,
            },
            Rule::assume => GroupItem::Assume(self.assumption(rule, parts)?),
            Rule::files => GroupItem::Files(self.primary(parts.one(), false)?),
            Rule::draw => GroupItem::Draw {
                count: self.primary(parts.one(), false)?,
                size: (parts.next_if(Rule::draw_size))
                    .map(|size| Name { text: size.as_str().trim().into(), span: self.span(&size) }),
                seed: self.optional(&mut parts, Rule::draw_seed, Self::phrase_number)?,
                score: self.optional(&mut parts, Rule::maximize, Self::phrase)?,
                span,
            },
            _ => unexpected(rule),
        })
    }

    /// The number of a phrase such as `worth 30`.
    fn phrase_number(&mut self, pair: Pair) -> Built<Expr> {
        self.primary(Parts::of(pair).one(), false)
    }
}
