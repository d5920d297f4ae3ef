//! Tells a trace what an aggregate went through, and which item decided it.
//!
//! Recording every item's searches and what-ifs would cost far more than the run. So the items are
//! worked out *hushed*, and the one that decides is then worked out again as an *example*. That
//! changes nothing, and evaluates only what the run has evaluated, so it can meet no new error.

use std::sync::Arc;

use super::ActivityStart;
use crate::ir::{Reg, Structured, Word};
use crate::lower::Lowerer;
use crate::lower::context::Context;
use crate::lower::emit::Val;
use crate::lower::iteration::{Pass, Visit};
use crate::program::{Aggregate, Body, Clause, Comprehension, Expr, ExprKind, LocalId, Node, Type};
use crate::runtime::observer::{AggregateSite, Role, Signal, Topic};

/// A count, a sum or a list of what-ifs shows so many of its items.
const EXAMPLES_OF_A_TOTAL: i64 = 3;

/// An aggregate that is being lowered, and that a trace may explain.
pub(in crate::lower) struct Survey<'a> {
    pub(super) it: &'a Comprehension,
    /// Whether the observer wants it explained this time.
    pub(super) wanted: Word,
    /// The locals of its clauses.
    pub(super) locals: Vec<LocalId>,
    /// Whether its items are hushed, and so need examples.
    pub(super) hushes: bool,
    examples: Reg,
}

impl<'p> Lowerer<'p> {
    /// If a list is a comprehension, or a call that is fused with one, lowers that in its place. Its
    /// clauses say where each item comes from, which the list does not.
    pub fn observe_through<T>(
        &mut self,
        list: &Expr,
        lower: impl FnOnce(&mut Self, &Comprehension) -> T,
    ) -> Option<T> {
        if !self.cx.explains {
            return None;
        }
        match &list.kind {
            ExprKind::Call(function, arguments) if self.should_fuse(*function) => {
                let Body::Def(body) = &self.program[*function].body else { return None };
                let (it, span) = (unordered_list(body)?, self.ir.span());
                let arguments = self.values_of(arguments);
                Some(self.inline(*function, arguments, |l| l.at(span, |l| lower(l, it))))
            }
            _ => Some(lower(self, unordered_list(list)?)),
        }
    }

    /// Comes before a `count` or a `sum`, and gives nothing if no trace will explain it.
    pub fn open_total<'a>(
        &mut self,
        aggregate: Aggregate,
        it: &'a Comprehension,
    ) -> Option<Survey<'a>> {
        let is_told = aggregate == Aggregate::Count || it.item.ty == Type::Int;
        (self.cx.explains && is_told).then(|| {
            let supposes = self.items_hold(it, is_what_if);
            let site = AggregateSite { is_plain: !supposes, ..self.site(aggregate, it, &[]) };
            self.open_survey(it, site, supposes)
        })
    }

    /// An item has been counted, or this amount has been added for it.
    pub fn observe_term(&mut self, survey: Option<&Survey<'_>>, amount: Word) {
        let Some(survey) = survey else { return };
        self.when(survey.wanted, |l| l.signal_item(survey, amount));
        self.show_early_item(survey);
    }

    pub fn close_total(&mut self, survey: Option<Survey<'_>>, total: Word) {
        let Some(survey) = survey else { return };
        self.when(survey.wanted, |l| {
            l.ir.call_runtime("signal_total", [total], |rt, [total]| {
                rt.notify(Signal::Total(total))
            });
        });
    }

    /// Goes through the items of a collection. If they come from what-ifs, a trace shows the first
    /// few that are kept.
    pub fn observe_items(&mut self, it: &Comprehension, pass: Pass<'_>, visit: Visit<'_, 'p>) {
        if !(self.cx.explains && it.clauses.by.is_empty() && self.items_hold(it, is_what_if)) {
            return self.clauses(&it.clauses, pass, &mut |l| {
                let item = l.value(&it.item);
                visit(l, item);
            });
        }
        let (wanted, examples) = (self.wants(Topic::Example), self.ir.variable(0));
        let survey = Survey { it, wanted, locals: Vec::new(), hushes: true, examples };
        self.survey(Some(&survey), &it.clauses.list, pass, &mut |l| {
            let item = l.retained(&it.item);
            l.show_early_item(&survey);
            l.hush(&survey, false);
            visit(l, item);
            l.hush(&survey, true);
        });
    }

    /// Runs the body for each binding of the clauses. The first source is not hushed, since it is
    /// worked out only once.
    pub fn survey(
        &mut self,
        survey: Option<&Survey<'_>>,
        clauses: &[Clause],
        pass: Pass<'_>,
        body: &mut dyn FnMut(&mut Self),
    ) {
        let Some(survey) = survey.filter(|survey| survey.hushes) else {
            return self.nest(clauses, pass, body);
        };
        let (head, rest) = clauses.split_at(outer_loop_length(clauses));
        let outer = pass.with_weight(self.costs.weight_of_clauses(rest, pass.weight()));
        self.nest(head, outer, &mut |l| {
            l.hush(survey, true);
            l.within(Context { explains: false, ..l.cx }, |l| l.nest(rest, pass, body));
            l.hush(survey, false);
        });
    }

    pub(super) fn open_survey<'a>(
        &mut self,
        it: &'a Comprehension,
        site: AggregateSite,
        hushes: bool,
    ) -> Survey<'a> {
        let site = Arc::new(site);
        let wanted = self.ir.call_infallible("wants_aggregate", [], move |rt, []| {
            rt.wants(Topic::Aggregate(&site))
        });
        let clauses = it.clauses.list.iter().map(Clause::expr);
        let code = clauses.chain(&it.clauses.by).chain([&it.item]).map(Node::Expr);
        let (mut used, locals) = (self.locals_used(code), it.clauses.locals());
        used.retain(|local| !locals.contains(local));
        self.when(wanted, |l| {
            let ActivityStart { activity, words } =
                l.activity(Role::Statement, "", l.ir.span(), &used);
            l.ir.call_variadic("signal_arguments", &words, move |rt, words| {
                rt.notify(Signal::Arguments(&activity, words))
            });
        });
        Survey { it, wanted, locals, hushes, examples: self.ir.variable(0) }
    }

    pub(super) fn site(
        &self,
        aggregate: Aggregate,
        it: &Comprehension,
        keys: &[Expr],
    ) -> AggregateSite {
        AggregateSite {
            aggregate,
            span: self.ir.span(),
            is_plain: true,
            has_by: !it.clauses.by.is_empty(),
            keys: keys.iter().map(|key| (key.span, key.ty.clone())).collect(),
            locals: self.named_types(it.clauses.locals().into_iter()),
        }
    }

    /// Whether the code that runs for each item leads to an expression which passes the test.
    pub(super) fn items_hold(&self, it: &Comprehension, test: impl Fn(&Expr) -> bool) -> bool {
        let clauses = it.clauses.list.iter().skip(1).map(Clause::expr);
        let code = clauses.chain(&it.clauses.by).chain([&it.item]).map(Node::Expr);
        self.program.finds_from(code, |node| matches!(node, Node::Expr(expr) if test(expr)))
    }

    pub(super) fn locals_of(&mut self, survey: &Survey<'_>) -> Val {
        let values: Vec<_> = survey.locals.iter().map(|local| self.local(*local)).collect();
        Val::joined(&values)
    }

    pub(super) fn signal_item(&mut self, survey: &Survey<'_>, amount: Word) {
        let args = Val::joined([&Val::of(amount), &self.locals_of(survey)]).words;
        self.ir.call_variadic("signal_item", &args, |rt, words| {
            rt.notify(Signal::Item(&words[1..], words[0]))
        });
    }

    pub(super) fn hush(&mut self, survey: &Survey<'_>, is_hushed: bool) {
        if survey.hushes {
            self.when(survey.wanted, |l| l.signal(Signal::Hush(is_hushed)));
        }
    }

    /// Makes an example of the present item, if it is among the first.
    fn show_early_item(&mut self, survey: &Survey<'_>) {
        if survey.hushes {
            self.when(self.ir.lt(survey.examples, EXAMPLES_OF_A_TOTAL), |l| {
                l.ir.increase(survey.examples, 1);
                l.hush(survey, false);
                l.when(survey.wanted, |l| l.show_item(survey.it));
                l.hush(survey, true);
            });
        }
    }

    /// Works out again what an aggregate did for the item that its locals are bound to.
    pub(super) fn show_item(&mut self, it: &Comprehension) {
        self.observe_example(|l| {
            l.block(|l, end| {
                for clause in &it.clauses.list[outer_loop_length(&it.clauses.list)..] {
                    match clause {
                        Clause::If(test) | Clause::While(test) => l.branch(test, false, end),
                        Clause::Let(_, value) => drop(l.value(value)),
                        Clause::For(_, source) => l.block(|l, started| {
                            l.each(source, Pass::LIGHT, &mut |l, _| l.ir.jump(started))
                        }),
                    }
                }
                l.values_of(&it.clauses.by);
                l.value(&it.item);
            })
        });
    }
}

pub(super) fn is_what_if(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::After(..))
}

fn unordered_list(expr: &Expr) -> Option<&Comprehension> {
    match &expr.kind {
        ExprKind::Aggregate(Aggregate::List, it) if it.clauses.by.is_empty() => Some(it),
        _ => None,
    }
}

/// How many clauses must stay with the first `for`: those up to the last `while` that ends it.
fn outer_loop_length(clauses: &[Clause]) -> usize {
    let is_for = |clause: &Clause| matches!(clause, Clause::For(..));
    let Some(first) = clauses.iter().position(is_for) else { return 0 };
    let own = clauses[first + 1..].split(is_for).next().unwrap_or_default();
    let last_while = own.iter().rposition(|clause| matches!(clause, Clause::While(_)));
    first + last_while.map_or(1, |index| index + 2)
}
