//! `min` and `max`, which do as little as they can for an item that is sure to lose.

use super::aggregates::is_quick_and_safe;
use super::clauses::Body as PassBody;
use super::pass::Pass;
use crate::builtins::Builtin;
use crate::ir::{Label, Structured};
use crate::lower::Lowerer;
use crate::lower::emit::{Order, Val};
use crate::program::{
    Aggregate, Body, Clause, Comprehension, Expr, ExprKind, FunctionId, LocalId, Node, Pattern,
};

/// Lists that compete by their lengths, which are known before they are made.
struct MeasuredLists<'a> {
    /// The name of each list.
    local: LocalId,
    /// The comprehension that makes them, and the call that it is the body of, if any.
    maker: &'a Comprehension,
    call: Option<(FunctionId, &'a [Expr])>,
    length: Expr,
}

impl<'p> Lowerer<'p> {
    /// The item with the best keys, or a jump if there is none.
    pub(super) fn best_item(&mut self, it: &Comprehension, order: Order, empty: Label) -> Val {
        let (pass, by, ty) = (self.pass_of(it), &it.clauses.by, &it.item.ty);
        let keys = if by.is_empty() { std::slice::from_ref(&it.item) } else { by };
        let best = self.values.new_best(keys.iter().map(|key| &key.ty), order);
        let chosen = (!by.is_empty()).then(|| self.values.zeroed_variable(ty));
        let aggregate = match order {
            Order::Least => Aggregate::Min,
            Order::Greatest => Aggregate::Max,
            Order::LastGreatest => Aggregate::Last,
        };
        let contest = self.open_contest(aggregate, it, keys, order);
        let (contest, survey) = (contest.as_ref(), contest.as_ref().map(|it| &it.survey));
        let (clauses, test) = self.split_off_costly_test(&it.clauses.list, &keys[0]);
        let pass = pass.heavier_by(test.map_or(0, |test| self.costs.weight(Node::Expr(test))));
        let jump_if_beaten = |l: &mut Self, first: &Val, worse| match keys.len() {
            1 => l.when(best.found, |l| l.values.jump_unless_better(&best, first, worse)),
            _ => l.values.jump_if_first_key_loses(&best, first, worse),
        };
        let mut contend = |l: &mut Self| {
            l.block(|l, worse| {
                let first = l.value(&keys[0]);
                if let Some(test) = test {
                    jump_if_beaten(l, &first, worse);
                    l.branch(test, false, worse);
                }
                if keys.len() > 1 {
                    l.observe_first_key(contest, &first);
                    l.values.jump_if_first_key_loses(&best, &first, worse);
                }
                let keys = Val::joined([&first, &Val::joined(&l.values_of(&keys[1..]))]);
                l.observe_keys(contest, &keys);
                l.values.update_best(&best, &keys, worse);
                if let Some(chosen) = &chosen {
                    let item = l.value(&it.item);
                    l.values.write_variable(chosen, &item);
                }
            });
        };
        match self.measured_lists(clauses, &keys[0]) {
            Some(lists) => self.each_unbeaten(&lists, &jump_if_beaten, &mut contend),
            None => self.survey(survey, clauses, pass, &mut contend),
        }
        self.close_contest(contest, best.found);
        self.ir.jump_unless(best.found, empty);
        self.values.read_variable(chosen.as_ref().unwrap_or(&best.keys))
    }

    /// Takes a costly `if` off the end of some clauses, if the first key can safely be worked out
    /// before it. Only an item that would win need then pass it.
    fn split_off_costly_test<'c>(
        &self,
        clauses: &'c [Clause],
        key: &Expr,
    ) -> (&'c [Clause], Option<&'c Expr>) {
        let Some((Clause::If(test), rest)) =
            clauses.split_last().filter(|_| !self.are_passes_watched())
        else {
            return (clauses, None);
        };
        let (mut is_costly, mut binds) = (false, false);
        Node::Expr(test).walk(&mut |node| match node {
            Node::Expr(Expr {
                kind: ExprKind::Call(..) | ExprKind::Aggregate(..) | ExprKind::After(..),
                ..
            }) => is_costly = true,
            Node::Expr(Expr { kind: ExprKind::Present(pattern, _), .. }) => {
                binds |= !matches!(pattern, Pattern::Ignore)
            }
            _ => {}
        });
        if is_costly && !binds && is_quick_and_safe(key) && !self.schema().has_handles(&key.ty) {
            (rest, Some(test))
        } else {
            (clauses, None)
        }
    }

    /// Recognises `for xs in` a comprehension, where the key is `count(xs)`.
    fn measured_lists<'a>(&self, clauses: &'a [Clause], key: &Expr) -> Option<MeasuredLists<'a>>
    where
        'p: 'a,
    {
        let [Clause::For(Pattern::Local(local), source)] = clauses else { return None };
        let ExprKind::Builtin(Builtin::Count, counted) = &key.kind else { return None };
        if !matches!(counted[0].kind, ExprKind::Local(it) if it == *local)
            || self.are_passes_watched()
        {
            return None;
        }
        let (source, call) = match &source.kind {
            ExprKind::Call(function, arguments) if self.should_fuse(*function) => {
                let Body::Def(body) = &self.program[*function].body else { return None };
                (body, Some((*function, &arguments[..])))
            }
            _ => (source, None),
        };
        let ExprKind::Aggregate(Aggregate::List, maker) = &source.kind else { return None };
        let length = self.program.length_formula(&maker.item)?;
        Some(MeasuredLists { local: *local, maker, call, length })
    }

    /// Makes and names each list, unless `jump_if_beaten` turns its length away.
    fn each_unbeaten(
        &mut self,
        lists: &MeasuredLists<'_>,
        jump_if_beaten: &dyn Fn(&mut Self, &Val, Label),
        body: PassBody<'_, 'p>,
    ) {
        let (cx, location) = (self.cx, self.ir.location());
        let mut each = |l: &mut Self| {
            l.clauses(&lists.maker.clauses, Pass::HEAVY, &mut |l| {
                l.block(|l, beaten| {
                    let length = l.value(&lists.length);
                    jump_if_beaten(l, &length, beaten);
                    let list = l.value(&lists.maker.item);
                    l.scoped(|l| {
                        l.bind_fixed(lists.local, list);
                        l.within(cx, |l| l.at_location(location, &mut *body));
                    });
                });
            })
        };
        let Some((function, arguments)) = lists.call else { return each(self) };
        let arguments = self.values_of(arguments);
        self.inline(function, arguments, each);
    }
}
