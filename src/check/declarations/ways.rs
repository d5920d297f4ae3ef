//! The lines that make a search one over all ways: `count ways`, `longest way` and `distinct`.

use crate::check::Checker;
use crate::check::messages::error;
use crate::diagnostic::Span;
use crate::program::{AllWays, Distinct, Goal, Type, WaysResult};
use crate::syntax::ast::{self, SearchItemKind};

/// What a search gives, which its lines tell before any is checked.
pub(super) fn result_of_search(search: &ast::Search) -> Type {
    let has = |test: fn(&SearchItemKind) -> bool| search.items.iter().any(|it| test(&it.kind));
    if has(|line| matches!(line, SearchItemKind::CountWays { .. })) {
        Type::Int
    } else if has(|line| matches!(line, SearchItemKind::Goal { .. } | SearchItemKind::LongestWay)) {
        Type::Route.optional()
    } else {
        Type::Reach
    }
}

impl<'a> Checker<'a> {
    /// Checks `count ways` or `longest way`, if the search has one. Nothing carried is in scope.
    pub(super) fn ways_result(&mut self, source: &'a ast::Search) -> Option<(WaysResult, Span)> {
        let mut found = None;
        for item in &source.items {
            let result = match &item.kind {
                SearchItemKind::CountWays { modulus } => WaysResult::Count {
                    modulus: modulus.as_ref().map(|modulus| self.expect(modulus, &Type::Int)),
                },
                SearchItemKind::LongestWay => WaysResult::Longest,
                _ => continue,
            };
            let what = "`count ways` or `longest way`";
            self.only_one(&mut found, (result, item.span), what, item.span);
        }
        found
    }

    /// Checks `distinct`, and how the other lines go with the result.
    pub(super) fn all_ways(
        &mut self,
        source: &'a ast::Search,
        result: Option<(WaysResult, Span)>,
        goal: Option<&Goal>,
    ) -> Option<AllWays> {
        let distinct = self.distinct(source);
        let Some((result, span)) = result else {
            let message = "`distinct` says what a way may not repeat, in a search over all ways";
            let help = "add `count ways` or `longest way`; any other search visits each state once";
            self.report(error("misplaced", distinct?.1, message).help(help));
            return None;
        };
        if let (WaysResult::Count { .. }, Some(key)) = (&result, goal.and_then(|it| it.by.first()))
        {
            let help = "every way to every goal is counted; to count fewer, narrow the `when`";
            self.report(error("misplaced", key.span, "`count ways` picks no goal").help(help));
        }
        let distinct = distinct.map_or_else(|| self.distinct_cells(source, span), |(it, _)| it);
        Some(AllWays { result, distinct, span })
    }

    fn distinct(&mut self, source: &'a ast::Search) -> Option<(Distinct, Span)> {
        let mut found = None;
        for item in &source.items {
            if let SearchItemKind::Distinct { cell, at, by } = &item.kind {
                let distinct = self.scoped(item.span, |checker| Distinct {
                    cell: checker.bind(cell, Type::Cell, false),
                    arrival: at.as_ref().map(|name| checker.bind(name, Type::Int, false)),
                    by: checker.keys(by),
                });
                self.only_one(&mut found, (distinct, item.span), "`distinct`", item.span);
            }
        }
        found
    }

    /// What a search with no `distinct` means: `distinct c by c`.
    fn distinct_cells(&mut self, source: &ast::Search, span: Span) -> Distinct {
        for item in &source.items {
            // One with no body is refused in any search.
            if let SearchItemKind::Step(step) = &item.kind
                && step.way == ast::Way::Stay
                && step.body.is_some()
            {
                let message = "a way repeats no cell, so a step that stays put is never taken";
                let help = "say what it may not repeat instead, as in `distinct c by c, clock`";
                self.report(error("useless-step", item.span, message).help(help));
            }
        }
        let (cell, key) = self.temporary(Type::Cell, span);
        Distinct { cell, arrival: None, by: vec![key] }
    }
}
