//! `search` and `regions`.

use crate::builtins::Builtin;
use crate::check::messages::{declared_twice, error};
use crate::check::state::{Context, Pure, PureKind};
use crate::check::types::item_of;
use crate::check::{Checker, build};
use crate::diagnostic::Span;
use crate::program::{
    Body, Clause, Expr, Goal, LocalId, Pattern, Regions, Search, Step, Type, Way,
};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    pub(super) fn search(&mut self, source: &'a ast::Search) -> Option<Body> {
        self.require_world("a search", source.signature.name.span);
        let (mut starts, mut within, mut carried) = (Vec::new(), None, Vec::new());
        for item in &source.items {
            match &item.kind {
                ast::SearchItemKind::From { name, cells, filter } => {
                    let (start, from, filter) =
                        self.starts(name.as_ref(), cells, filter.as_ref(), item.span);
                    starts.push(match filter {
                        None => from,
                        Some(filter) => {
                            let clauses =
                                vec![Clause::For(Pattern::Local(start), from), Clause::If(filter)];
                            Expr::list_of(self.read_local(start, item.span), clauses, item.span)
                        }
                    });
                }
                ast::SearchItemKind::Within(limit) => {
                    let limit = self.expect(limit, &Type::Int);
                    self.only_one(&mut within, limit, "`within`", item.span);
                }
                ast::SearchItemKind::Carry { name, ty, start, each } => {
                    carried.push((name, self.carried(name, ty.as_ref(), start, *each)))
                }
                _ => {}
            }
        }
        let result = self.ways_result(source);
        let first_local = self.next_local();
        let carry = carried
            .into_iter()
            .map(|(name, starts)| (self.bind(name, item_of(&starts.ty), true), starts))
            .collect();
        let (steps, mut goal) = (self.steps(source, first_local), None);
        for item in &source.items {
            if let ast::SearchItemKind::Goal { cell, at, condition, by } = &item.kind {
                let found = self.scoped(item.span, |checker| Goal {
                    cell: checker.bind(cell, Type::Cell, false),
                    arrival: at.as_ref().map(|name| checker.bind(name, Type::Int, false)),
                    when: checker.test(condition),
                    by: checker.keys(by),
                });
                self.only_one(&mut goal, found, "`goal`", item.span);
            }
        }
        let ways = self.all_ways(source, result, goal.as_ref());
        let from = build::balanced(starts, &|one, other| {
            let (ty, span) = (one.ty.clone(), one.span.to(other.span));
            Expr::builtin(Builtin::Concat, vec![one, other], ty, span)
        });
        let from = self.require_start(from, source, "from CELL")?;
        Some(Body::Search(Search { from, carry, steps, goal, within, ways }.into()))
    }

    pub(super) fn regions(&mut self, source: &'a ast::Search) -> Option<Body> {
        self.require_world("`regions`", source.signature.name.span);
        let mut starts = None;
        for item in &source.items {
            let what = match &item.kind {
                ast::SearchItemKind::From { name, cells, filter } => {
                    let found = self.starts(name.as_ref(), cells, filter.as_ref(), item.span);
                    // Unlike a search, the steps see which start they have come from.
                    name.iter().for_each(|name| self.scope.push(&name.text, found.0));
                    self.only_one(&mut starts, found, "`from`", item.span);
                    continue;
                }
                ast::SearchItemKind::Step(step) if step.cost.is_some() => "a `cost`",
                ast::SearchItemKind::Step(step) if step.body.is_some() => "a step with a body",
                ast::SearchItemKind::Step(_) => continue,
                ast::SearchItemKind::Carry { .. } => "`carry`",
                ast::SearchItemKind::Goal { .. } => "a `goal`",
                ast::SearchItemKind::Within(_) => "`within`",
                ast::SearchItemKind::CountWays { .. } => "`count ways`",
                ast::SearchItemKind::LongestWay => "`longest way`",
                ast::SearchItemKind::Distinct { .. } => "`distinct`",
            };
            let help = "`regions` only tells which cells hang together; a `search` can do this";
            self.report(
                error("misplaced", item.span, format!("`regions` cannot have {what}")).help(help),
            );
            return None;
        }
        let (start, from, filter) = self.require_start(starts, source, "from s in world")?;
        let steps = self.steps(source, self.next_local());
        Some(Body::Regions(Regions { start, from, filter, steps }.into()))
    }

    fn require_start<T>(
        &mut self,
        start: Option<T>,
        source: &ast::Search,
        example: &str,
    ) -> Option<T> {
        if start.is_none() {
            let name = &source.signature.name;
            let message = format!("`{}` does not say where it starts", name.text);
            self.report(
                error("incomplete", name.span, message).help(format!("add a line `{example}`")),
            );
        }
        start
    }

    /// Checks `from NAME in CELLS if FILTER`, and gives the local for the name, the cells and the
    /// filter.
    fn starts(
        &mut self,
        name: Option<&'a ast::Name>,
        cells: &'a ast::Expr,
        filter: Option<&'a ast::Expr>,
        span: Span,
    ) -> (LocalId, Expr, Option<Expr>) {
        let cells = self.one_or_many(cells, Type::Cell);
        self.scoped(span, |checker| {
            let start = match name {
                Some(name) => checker.bind(name, Type::Cell, false),
                None => checker.temporary(Type::Cell, span).0,
            };
            (start, cells, filter.map(|filter| checker.test(filter)))
        })
    }

    /// The list of the values that a carried variable starts with.
    fn carried(
        &mut self,
        name: &ast::Name,
        ty: Option<&'a ast::Type>,
        start: &'a ast::Expr,
        each: bool,
    ) -> Expr {
        let ty = ty.map_or(Type::Unknown, |ty| self.annotation(ty));
        let starts = if each {
            let starts = self.value(start, &Type::list(ty.clone()));
            let starts = self.listed(starts);
            if ty == Type::Unknown { starts } else { self.coerce(starts, &Type::list(ty)) }
        } else {
            let start = self.expect(start, &ty);
            self.close_type(start, name, "carry").singleton_list()
        };
        self.require_data(&item_of(&starts.ty), "be carried", start.span);
        starts
    }

    /// Checks the steps. Their bodies may assign the locals from `first_local` on, which include
    /// the carried ones.
    fn steps(&mut self, source: &'a ast::Search, first_local: LocalId) -> Vec<Step> {
        let mut steps = Vec::new();
        let may_revisit = (source.items.iter())
            .any(|item| matches!(item.kind, ast::SearchItemKind::Distinct { at: Some(_), .. }));
        for item in &source.items {
            if let ast::SearchItemKind::Step(step) = &item.kind {
                steps.push(self.scoped(item.span, |checker| {
                    checker.step(step, first_local, may_revisit, item.span)
                }));
            }
        }
        if steps.is_empty() {
            let name = &source.signature.name;
            let help = "add a line such as `step a -> b when b in world`";
            self.report(
                error("incomplete", name.span, format!("`{}` has no step", name.text)).help(help),
            );
        }
        steps
    }

    /// `may_revisit` is whether the search can come to one state twice.
    fn step(
        &mut self,
        source: &'a ast::SearchStep,
        first_local: LocalId,
        may_revisit: bool,
        span: Span,
    ) -> Step {
        let from = source.ends.as_ref().map(|(from, _)| self.bind(from, Type::Cell, false));
        let way = match &source.way {
            ast::Way::Neighbors => Way::Sides,
            ast::Way::Via(directions) => Way::Via(self.one_or_many(directions, Type::Dir)),
            ast::Way::In(cells) => Way::In(self.one_or_many(cells, Type::Cell)),
            ast::Way::Stay => Way::Stay,
        };
        if let (Way::In(_) | Way::Stay, Some(name)) = (&way, &source.direction) {
            let help = "`by` goes with a step to the neighbours, or one with `via`";
            self.report(
                error("misplaced", name.span, "this step has no direction to name").help(help),
            );
        }
        if matches!(way, Way::Stay) && source.body.is_none() && !may_revisit {
            let help = "time is not part of a search's state: `carry` a clock, and advance it in each step's body";
            self.report(
                error(
                    "useless-step",
                    span,
                    "this step stays put and changes nothing, so it is never taken",
                )
                .help(help),
            );
        }
        if let Some((from, to)) =
            source.ends.as_ref().filter(|(from, to)| from.text == to.text && to.text != "_")
        {
            self.report(declared_twice(to, from.span));
        }
        let to = source.ends.as_ref().map(|(_, to)| self.bind(to, Type::Cell, false));
        let heading = source.direction.as_ref().map(|name| self.bind(name, Type::Dir, false));
        let cost = source.cost.as_ref().map(|cost| self.expect(cost, &Type::Int));
        let arrival = source.at.as_ref().map(|name| self.bind(name, Type::Int, false));
        let when = source.when.as_ref().map(|test| self.test(test));
        let pure = Some(Pure { owner: PureKind::SearchStep, first_local, may_fail: true });
        let body = source.body.as_ref().map(|body| {
            self.in_context(Context { pure, ..Context::default() }, |checker| checker.block(body))
        });
        Step { from, to, way, heading, arrival, when, cost, body: body.unwrap_or_default(), span }
    }
}
