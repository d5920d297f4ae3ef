//! `tests`: the limits of a solution, and the groups with what they are made of.

use std::time::Duration;

use crate::check::Checker;
use crate::check::messages::{declared_twice, error};
use crate::limits::{MAX_DRAWS, MAX_MEMORY, MAX_POINTS, MAX_TEST_TIME};
use crate::program::{
    Assumption, Constraint, Draws, Expr, ExprKind, GroupPlan, Setup, Size, TestSource, Type,
};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    pub(super) fn define_tests(&mut self, items: &'a [ast::TestsItem]) {
        let (mut time, mut memory, mut names) = (None, None, Vec::<&ast::Name>::new());
        for item in items {
            match item {
                ast::TestsItem::Time { amount, unit } => {
                    let most = MAX_TEST_TIME.as_millis() as i64 / unit;
                    let count = self.constant_int(amount, "a time limit", 1..=most).unwrap_or(1);
                    let limit = Duration::from_millis((count * unit) as u64);
                    self.only_one(&mut time, limit, "`time`", amount.span);
                }
                ast::TestsItem::Memory(amount) => {
                    let most = (MAX_MEMORY >> 20) as i64;
                    let count = self.constant_int(amount, "a memory limit", 1..=most).unwrap_or(1);
                    self.only_one(&mut memory, (count as u64) << 20, "`memory`", amount.span);
                }
                ast::TestsItem::Group(group) => {
                    // The names become those of folders, which on some systems know no case.
                    let is_same = |it: &&&ast::Name| it.text.eq_ignore_ascii_case(&group.name.text);
                    if let Some(first) = names.iter().find(is_same) {
                        self.report(declared_twice(&group.name, first.span));
                    }
                    let plan = self.group(group, self.group == Some(names.len()));
                    self.program.tests.groups.push(plan);
                    names.push(&group.name);
                }
            }
        }
        (self.program.tests.time, self.program.tests.memory) = (time, memory);
    }

    /// If the group `holds`, its limits and assumptions become those of the input.
    fn group(&mut self, source: &'a ast::TestGroup, holds: bool) -> GroupPlan {
        let points = source.points.as_ref();
        let points = points.and_then(|it| self.constant_int(it, "a group's worth", 0..=MAX_POINTS));
        let mut plan = GroupPlan {
            name: source.name.text.clone(),
            points: points.unwrap_or(0) as u32,
            constraints: Vec::new(),
            sources: Vec::new(),
        };
        for item in &source.items {
            match item {
                ast::GroupItem::Limit { item, field, values } => {
                    plan.constraints.push(Constraint::Code(item.span.to(values.span)));
                    self.group_limit(item, field.as_ref(), values, holds);
                }
                ast::GroupItem::Assume(source) => {
                    let assumption = self.scoped(source.condition.span, |it| it.assumption(source));
                    let words = assumption.message.clone().map(Constraint::Words);
                    plan.constraints.push(words.unwrap_or(Constraint::Code(source.condition.span)));
                    self.assume_of_group(assumption, holds);
                }
                ast::GroupItem::Files(path) => {
                    let help = "give the path in quotes, with no `{...}`";
                    let text = self.plain_text(path, help).unwrap_or_default();
                    plan.sources.push(TestSource::Files(text, path.span));
                }
                ast::GroupItem::Draw { count, size, seed, score, span } => {
                    let count = self.constant_int(count, "a number of draws", 1..=MAX_DRAWS);
                    let seed =
                        seed.as_ref().and_then(|it| self.constant_int(it, "a seed", 0..=i64::MAX));
                    let is_named =
                        |it: &Size| size.as_ref().is_some_and(|size| size.text == it.name());
                    plan.sources.push(TestSource::Draws(Draws {
                        count: count.unwrap_or(1) as usize,
                        size: Size::ALL.into_iter().find(is_named),
                        seed: seed.unwrap_or(0) as u64,
                        score: score.as_ref().map(|score| self.score(score)),
                        span: *span,
                    }));
                }
            }
        }
        if plan.sources.is_empty() {
            let help = "add `draw 10`, or `files \"PATH\"`";
            self.report(
                error("incomplete", source.name.span, "this group has no tests").help(help),
            );
        }
        plan
    }

    pub(super) fn assume_of_group(&mut self, assumption: Assumption, holds: bool) {
        if holds {
            self.setup.push(Setup::Assume(assumption));
        } else {
            self.program.tests.conditions.push(assumption.condition);
        }
    }

    /// Checks the value after `maximize`, in which `none` is the least of all, and gives its index.
    fn score(&mut self, source: &'a ast::Expr) -> usize {
        let value = self.value(source, &Type::Int);
        let value = if value.ty == Type::Int.optional() {
            let least = Expr::int(i64::MIN, source.span);
            value.inside(Type::Int, |value| ExprKind::Fallback(value, least.into()))
        } else {
            self.coerce(value, &Type::Int)
        };
        self.program.tests.scores.push(value);
        self.program.tests.scores.len() - 1
    }
}
