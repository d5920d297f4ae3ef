//! Keeps, for a trace, the item that decides a `min`, a `max`, a `first`, an `any` or an `all`, and
//! the runner-up of the first two.

use super::aggregates::{Survey, is_what_if};
use crate::ir::{Structured, Word};
use crate::lower::Lowerer;
use crate::lower::emit::{Best, Binding, Order, Val};
use crate::program::{Aggregate, Body, Comprehension, Expr, ExprKind, Type};
use crate::runtime::observer::{AggregateSite, Choice, Signal};

/// An aggregate that one item decides, while it is being lowered.
pub(in crate::lower) struct Contest<'a> {
    pub survey: Survey<'a>,
    /// The types of the keys and of the locals, each as a tuple.
    keys: Type,
    locals: Type,
    leader: Entrant,
    runner_up: Entrant,
}

/// An item: its keys, and the values of the locals.
struct Entrant {
    best: Best,
    locals: Binding,
}

impl Lowerer<'_> {
    /// Comes before an aggregate that ranks its items by these keys, or else takes them as they come.
    /// It gives nothing if no trace will explain it.
    pub fn open_contest<'a>(
        &mut self,
        aggregate: Aggregate,
        it: &'a Comprehension,
        keys: &[Expr],
        order: Order,
    ) -> Option<Contest<'a>> {
        if !self.cx.explains {
            return None;
        }
        let is_query = |expr: &Expr| match expr.kind {
            ExprKind::Call(function, _) => matches!(
                self.program[function].body,
                Body::Search(_) | Body::Regions(_) | Body::Plan(_)
            ),
            _ => false,
        };
        let site = self.site(aggregate, it, keys);
        let has_play = self.items_hold(it, |expr| is_what_if(expr) || is_query(expr));
        let site = AggregateSite { is_plain: !site.has_by && !has_play, ..site };
        let is_telling = |(name, ty): &(String, Type)| {
            !name.is_empty() || *ty == Type::Cell && !matches!(it.item.kind, ExprKind::Local(_))
        };
        if site.is_plain && !site.locals.iter().any(is_telling) {
            return None;
        }
        let hushes = self.items_hold(it, |expr| {
            matches!(expr.kind, ExprKind::After(..) | ExprKind::Call(..) | ExprKind::Aggregate(..))
        });
        let locals = Type::Tuple(site.locals.iter().map(|(_, ty)| ty.clone()).collect());
        let survey = self.open_survey(it, site, hushes);
        let [leader, runner_up] = [(); 2].map(|()| Entrant {
            best: self.values.new_best(keys.iter().map(|key| &key.ty), order),
            locals: self.values.zeroed_variable(&locals),
        });
        let keys = Type::Tuple(keys.iter().map(|key| key.ty.clone()).collect());
        Some(Contest { survey, keys, locals, leader, runner_up })
    }

    /// An item is about to be looked at. The last to be so is the one that decides.
    pub fn observe_turn(&mut self, contest: Option<&Contest<'_>>) {
        let Some(Contest { survey, leader, .. }) = contest else { return };
        self.when(survey.wanted, |l| {
            l.signal_item(survey, 0.into());
            let locals = l.locals_of(survey);
            l.set_entrant(leader, &Val::default(), &locals);
        });
    }

    /// An item has this first key. If it loses by that alone, its other keys are never worked out.
    /// It then enters with those of the runner-up, so that they cannot put it ahead.
    pub fn observe_first_key(&mut self, contest: Option<&Contest<'_>>, first: &Val) {
        let Some(contest) = contest else { return };
        self.when(contest.survey.wanted, |l| {
            l.or_else(
                |l, loses| l.values.jump_if_first_key_loses(&contest.leader.best, first, loses),
                |l| {
                    let rival = l.values.read_variable(&contest.runner_up.best.keys);
                    let later =
                        rival.part(first.words.len(), rival.words.len() - first.words.len());
                    l.rank(contest, &Val::joined([first, &later]));
                },
            );
        });
    }

    /// An item has these keys.
    pub fn observe_keys(&mut self, contest: Option<&Contest<'_>>, keys: &Val) {
        if let Some(contest) = contest {
            self.when(contest.survey.wanted, |l| l.rank(contest, keys));
        }
    }

    /// Comes after the aggregate. `is_decided` says whether its leader gives it its result.
    pub fn close_contest(&mut self, contest: Option<&Contest<'_>>, is_decided: impl Into<Word>) {
        let Some(contest @ Contest { survey, leader, runner_up, .. }) = contest else { return };
        self.hush(survey, false);
        self.when(survey.wanted, |l| {
            l.signal_choice(contest, is_decided.into(), runner_up.best.found.into());
            if survey.hushes {
                l.when(leader.best.found, |l| l.scoped(|l| l.show_leader(contest)));
            }
        });
    }

    /// The same, where there has been no item.
    pub fn close_empty_contest(&mut self, contest: Option<&Contest<'_>>) {
        let Some(contest) = contest else { return };
        self.hush(&contest.survey, false);
        self.when(contest.survey.wanted, |l| l.signal_choice(contest, 0.into(), 0.into()));
    }

    fn rank(&mut self, contest: &Contest<'_>, keys: &Val) {
        let Contest { survey, leader, runner_up, .. } = contest;
        self.signal_item(survey, keys.words.first().copied().unwrap_or(0.into()));
        let locals = self.locals_of(survey);
        self.or_else(
            |l, behind| {
                l.when(leader.best.found, |l| {
                    l.values.jump_unless_better(&leader.best, keys, behind);
                    let [keys, locals] = l.entrant(leader);
                    l.set_entrant(runner_up, &keys, &locals);
                });
                l.set_entrant(leader, keys, &locals);
            },
            |l| {
                l.block(|l, behind| {
                    l.values.update_best(&runner_up.best, keys, behind);
                    l.values.write_variable(&runner_up.locals, &locals);
                })
            },
        );
    }

    fn entrant(&self, entrant: &Entrant) -> [Val; 2] {
        [&entrant.best.keys, &entrant.locals].map(|it| self.values.read_variable(it))
    }

    fn set_entrant(&mut self, entrant: &Entrant, keys: &Val, locals: &Val) {
        self.values.set_best(&entrant.best, keys);
        self.values.write_variable(&entrant.locals, locals);
    }

    fn signal_choice(&mut self, contest: &Contest<'_>, has_winner: Word, has_runner_up: Word) {
        let [winner, runner_up] = [&contest.leader, &contest.runner_up].map(|it| self.entrant(it));
        let tied_keys = self.ir.variable(0);
        self.block(|l, parted| {
            l.ir.jump_unless(has_runner_up, parted);
            for index in 0..l.schema().members(&contest.keys).len() {
                let [(ty, own), (_, other)] =
                    [&winner[0], &runner_up[0]].map(|it| l.values.member(&contest.keys, it, index));
                let is_tied = l.values.equal(&l.values.word_kinds(&ty), &own, &other);
                l.ir.jump_unless(is_tied, parted);
                l.ir.increase(tied_keys, 1);
            }
        });
        let flags = Val::from_words([has_winner, has_runner_up, tied_keys.into()]);
        let args = Val::joined([&flags].into_iter().chain(&winner).chain(&runner_up)).words;
        self.ir.call_variadic("signal_choice", &args, |rt, words| {
            let (flags, rows) = words.split_at(3);
            let (winner, runner_up) = rows.split_at(rows.len() / 2);
            rt.notify(Signal::Chose(Choice {
                winner: (flags[0] != 0).then_some(winner),
                runner_up: (flags[1] != 0).then_some(runner_up),
                tied_keys: flags[2] as usize,
            }))
        });
    }

    fn show_leader(&mut self, Contest { survey, locals, leader, .. }: &Contest<'_>) {
        let values = self.values.read_variable(&leader.locals).borrowed(false);
        for (index, local) in survey.locals.iter().enumerate() {
            self.bind_fixed(*local, self.values.member(locals, &values, index).1);
        }
        self.show_item(survey.it);
    }
}
