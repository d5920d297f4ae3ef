//! Builds `search`, `regions` and `plan` declarations.

use super::{Builder, Built, Pair, Parts, Rule, unexpected};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::*;

impl Builder<'_> {
    pub(super) fn search(&mut self, mut parts: Parts) -> Built<Search> {
        let signature = self.signature(parts.one())?;
        Ok(Search { signature, items: self.each(parts, Self::search_item)? })
    }

    pub(super) fn plan(&mut self, mut parts: Parts) -> Built<Plan> {
        let signature = self.signature(parts.one())?;
        Ok(Plan { signature, items: self.each(parts, Self::plan_item)? })
    }

    fn search_item(&mut self, pair: Pair) -> Built<SearchItem> {
        let (rule, span) = (pair.as_rule(), self.span(&pair));
        let mut parts = Parts::of(pair);
        let kind = match rule {
            Rule::from => SearchItemKind::From {
                name: parts.next_if(Rule::name).map(|name| self.name(name)),
                cells: self.expression(parts.one())?,
                filter: self.optional(&mut parts, Rule::expression, Self::expression)?,
            },
            Rule::carry => SearchItemKind::Carry {
                name: self.name(parts.one()),
                ty: self.optional(&mut parts, Rule::type_name, Self::type_name)?,
                each: parts.skip_if(Rule::carry_each),
                start: self.expression(parts.one())?,
            },
            Rule::step => SearchItemKind::Step(Box::new(self.search_step(parts)?)),
            Rule::goal => SearchItemKind::Goal {
                cell: self.name(parts.one()),
                at: self.optional(&mut parts, Rule::step_at, Self::phrase_name)?,
                condition: self.expression(parts.one())?,
                by: self.optional(&mut parts, Rule::keys, Self::expressions)?.unwrap_or_default(),
            },
            Rule::within => SearchItemKind::Within(self.expression(parts.one())?),
            Rule::count_ways => SearchItemKind::CountWays {
                modulus: self.optional(&mut parts, Rule::expression, Self::expression)?,
            },
            Rule::longest_way => SearchItemKind::LongestWay,
            Rule::way_keys => SearchItemKind::Distinct {
                cell: self.name(parts.one()),
                at: self.optional(&mut parts, Rule::step_at, Self::phrase_name)?,
                by: self.expressions(parts.one())?,
            },
            _ => unexpected(rule),
        };
        Ok(SearchItem { kind, span })
    }

    fn search_step(&mut self, mut parts: Parts) -> Built<SearchStep> {
        let ends = parts.next_if(Rule::ends).map(Parts::of);
        let mut step = SearchStep {
            ends: ends.map(|mut names| (self.name(names.one()), self.name(names.one()))),
            way: Way::Neighbors,
            direction: None,
            at: None,
            when: None,
            cost: None,
            body: None,
        };
        let mut said: Vec<(&str, Span)> = Vec::new();
        for part in parts {
            let (subject, span) = (modifier_subject(part.as_rule()), self.span(&part));
            if let Some(&(_, earlier)) = said.iter().find(|(earlier, _)| *earlier == subject) {
                return Err(Diagnostic::error(
                    "repeated-modifier",
                    format!("this step says {subject} twice"),
                )
                .at(span, "again here")
                .at(earlier, "first here")
                .help("keep one; conditions join with `and`, and a search may have many steps"));
            }
            said.push((subject, span));
            match part.as_rule() {
                Rule::via => step.way = Way::Via(self.phrase(part)?),
                Rule::step_in => step.way = Way::In(self.phrase(part)?),
                Rule::stay => step.way = Way::Stay,
                Rule::step_by => step.direction = Some(self.phrase_name(part)?),
                Rule::step_at => step.at = Some(self.phrase_name(part)?),
                Rule::step_when => step.when = Some(self.phrase(part)?),
                Rule::cost => step.cost = Some(self.phrase(part)?),
                _ => step.body = Some(self.body(part)?),
            }
        }
        Ok(step)
    }

    fn plan_item(&mut self, pair: Pair) -> Built<PlanItem> {
        let (rule, span) = (pair.as_rule(), self.span(&pair));
        let mut parts = Parts::of(pair);
        let kind = match rule {
            Rule::plan_step => PlanItemKind::Step(Box::new(self.plan_step(parts)?)),
            Rule::each => PlanItemKind::Each {
                pattern: self.pattern(parts.one()),
                source: self.expression(parts.one())?,
            },
            Rule::plan_goal => PlanItemKind::Goal(self.expression(parts.one())?),
            Rule::maximize => PlanItemKind::Maximize(self.expression(parts.one())?),
            Rule::minimize => PlanItemKind::Minimize(self.expression(parts.one())?),
            Rule::bound => PlanItemKind::Bound {
                at: self.optional(&mut parts, Rule::step_at, Self::phrase_name)?,
                value: self.expression(parts.one())?,
            },
            Rule::within => PlanItemKind::Within(self.expression(parts.one())?),
            _ => unexpected(rule),
        };
        Ok(PlanItem { kind, span })
    }

    fn plan_step(&mut self, mut parts: Parts) -> Built<PlanStep> {
        let clauses = self.optional(&mut parts, Rule::clauses, Self::clauses)?;
        let before_cost = self.optional(&mut parts, Rule::step_as, Self::phrase)?;
        let cost = self.optional(&mut parts, Rule::cost, Self::phrase)?;
        let label = before_cost.or(self.optional(&mut parts, Rule::step_as, Self::phrase)?);
        Ok(PlanStep { clauses, label, cost, body: self.body(parts.one())? })
    }
}

/// What a part of a step decides, as a message names it. No two parts may decide the same thing.
fn modifier_subject(rule: Rule) -> &'static str {
    match rule {
        Rule::via | Rule::step_in | Rule::stay => "where it goes",
        Rule::step_by => "`by`",
        Rule::step_at => "`at`",
        Rule::step_when => "`when`",
        Rule::cost => "`cost`",
        _ => "what it does",
    }
}
