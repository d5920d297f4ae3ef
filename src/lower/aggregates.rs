//! Aggregates of comprehensions.

use super::Lowerer;
use super::optionals::IfNone;
use super::pass::Pass;
use super::value::{Binding, Val};
use crate::diagnostic::Diagnostic;
use crate::ir::{CheckedOp, Label, Reg, Word};
use crate::program::{Aggregate, Body, Clause, Comprehension, Expr, ExprKind, Node, Pattern, Type};
use crate::runtime::Style;
use crate::runtime::places::Edit;
use crate::runtime::schema::WordKind;

/// Which keys are the best. The earliest wins a tie, unless it says otherwise.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    Least,
    Greatest,
    LastGreatest,
}

/// The best keys so far.
pub(super) struct Best {
    pub found: Reg,
    pub keys: Binding,
    kinds: Vec<WordKind>,
    order: Order,
}

impl Lowerer<'_> {
    /// Any aggregate whose result is not a choice among the items.
    pub(super) fn aggregate(&mut self, aggregate: Aggregate, it: &Comprehension, ty: &Type) -> Val {
        let pass = self.pass_of(it);
        match aggregate {
            Aggregate::Count if is_tally(it) => Val::of(self.tally_tests(it)),
            Aggregate::Count | Aggregate::Sum => {
                let total = self.variable(0);
                self.nest(&it.clauses.list, pass, &mut |l| {
                    let item = l.value(&it.item);
                    let sum = match aggregate {
                        Aggregate::Sum => l.checked(CheckedOp::Add, total, item.word()),
                        _ => l.add(total, 1),
                    };
                    l.set(total, sum);
                });
                Val::of(total)
            }
            Aggregate::Any | Aggregate::All => {
                let witness = aggregate == Aggregate::Any;
                let truth = self.variable(i64::from(witness));
                self.labelled(|l, found| {
                    l.clauses(&it.clauses, pass, &mut |l| l.branch(&it.item, witness, found));
                    l.set(truth, i64::from(!witness));
                });
                Val::of(truth)
            }
            Aggregate::Only => self.only(it),
            _ => {
                let layout = self.schema.item_layout(ty);
                let edit = if let Type::List(_) = ty { Edit::Append } else { Edit::Insert };
                let collection = self.new_collection(layout);
                self.clauses(&it.clauses, pass.heavier_by(20), &mut |l| {
                    let item = l.value(&it.item);
                    l.edit_one(collection, layout, edit, &item);
                });
                if aggregate == Aggregate::Sorted && it.clauses.by.is_empty() {
                    self.host([collection], |rt, [list]| rt.heap.sort(list, rt.heap.width(list)));
                }
                Val::of(collection)
            }
        }
    }

    /// Counts by adding up the last test, which then costs no branch.
    pub(super) fn tally_tests(&mut self, it: &Comprehension) -> Word {
        let total = self.variable(0);
        if let Some((Clause::If(test), clauses)) = it.clauses.list.split_last() {
            let pass = Pass::reading(self.weight(Node::Expr(test)));
            self.nest(clauses, pass, &mut |l| {
                let holds = l.word(test);
                l.increase(total, holds);
            });
        }
        total.into()
    }

    fn pass_of(&self, it: &Comprehension) -> Pass<'static> {
        let parts = it.clauses.by.iter().chain([&it.item]);
        Pass::reading(parts.fold(2, |sum, part| self.weight(Node::Expr(part)).saturating_add(sum)))
    }

    fn only(&mut self, it: &Comprehension) -> Val {
        let (found, ty) = (self.variable(0), &it.item.ty);
        let only = self.mutable(&self.schema.words(ty), &self.zero(ty));
        self.nest(&it.clauses.list, Pass::HEAVY, &mut |l| {
            let (item, ty) = (l.value(&it.item), ty.clone());
            l.when(found, |l| {
                l.trap(&Val::joined([&l.read(&only), &item]).words, move |rt, words| {
                    let (a, b) = words.split_at(words.len() / 2);
                    let [a, b] = [a, b].map(|words| rt.show(&ty, words, Style::Source));
                    Diagnostic::error(
                        "not-one",
                        format!("`find` needs exactly one cell, and both {a} and {b} match"),
                    )
                    .help("`find_all` lists them all")
                });
            });
            l.set(found, 1);
            l.replace(&only, &item);
        });
        self.unless(found, |l| {
            l.trap(&[], |_, _| {
                Diagnostic::error("not-one", "`find` needs exactly one cell, and none matches")
                    .help("`first(find_all(...))` gives `none` when there is none")
            });
        });
        self.read(&only)
    }

    /// `min`, `max`, `first` or `last`, as a value of the type `ty`.
    pub(super) fn select_item(
        &mut self,
        aggregate: Aggregate,
        it: &Comprehension,
        ty: &Type,
        empty: Label,
    ) -> Val {
        if let (Aggregate::First | Aggregate::Last, Some(list)) = (aggregate, stored_source(it))
            && list.ty == Type::list(ty.clone())
            && let Some(end) = self.end_of_sorted(list, aggregate == Aggregate::Last, empty)
        {
            return end;
        }
        let (pass, by) = (self.pass_of(it), &it.clauses.by);
        // The items of `first` and `last` may be optional, and the result is no more so than they.
        let item_type = &it.item.ty;
        let chosen = if aggregate == Aggregate::First && by.is_empty() {
            let first = self.merge(item_type);
            self.labelled(|l, found| {
                l.nest(&it.clauses.list, pass, &mut |l| {
                    let item = l.value(&it.item);
                    l.give(&first, &item);
                    l.jump(found);
                });
                l.jump(empty);
            });
            first.val()
        } else if aggregate == Aggregate::Last {
            self.last(it, pass, empty)
        } else {
            let order = if aggregate == Aggregate::Max { Order::Greatest } else { Order::Least };
            self.best_item(it, order, empty)
        };
        if item_type == ty || !matches!(item_type, Type::Optional(_)) {
            chosen
        } else {
            self.unwrap(&chosen, IfNone::Jump(empty))
        }
    }

    fn best_item(&mut self, it: &Comprehension, order: Order, empty: Label) -> Val {
        let (pass, by, ty) = (self.pass_of(it), &it.clauses.by, &it.item.ty);
        let keys = if by.is_empty() { std::slice::from_ref(&it.item) } else { by };
        let best = self.best(keys, order);
        let chosen = (!by.is_empty()).then(|| self.mutable(&self.schema.words(ty), &self.zero(ty)));
        self.nest(&it.clauses.list, pass, &mut |l| {
            l.labelled(|l, worse| {
                let first = l.value(&keys[0]);
                if keys.len() > 1 {
                    l.rule_out(&best, &first, worse);
                }
                let keys = Val::joined([&first, &Val::joined(&l.arguments(&keys[1..], false))]);
                l.improve(&best, &keys, worse);
                if let Some(chosen) = &chosen {
                    let item = l.value(&it.item);
                    l.replace(chosen, &item);
                }
            });
        });
        self.jump_unless(best.found, empty);
        self.read(chosen.as_ref().unwrap_or(&best.keys))
    }

    /// The first or the last item of a list that is plainly `sorted`, which then need not be.
    fn end_of_sorted(&mut self, list: &Expr, last: bool, empty: Label) -> Option<Val> {
        let order = if last { Order::LastGreatest } else { Order::Least };
        match &list.kind {
            ExprKind::Aggregate(Aggregate::Sorted, it) => Some(self.best_item(it, order, empty)),
            ExprKind::Call(function, arguments) if self.streams(*function) => {
                let Body::Def(Expr { kind: ExprKind::Aggregate(Aggregate::Sorted, it), .. }) =
                    &self.program[*function].body
                else {
                    return None;
                };
                let arguments = self.arguments(arguments, false);
                Some(self.at(list.span, |l| {
                    l.inline(*function, arguments, |l| l.best_item(it, order, empty))
                }))
            }
            _ => None,
        }
    }

    fn last(&mut self, it: &Comprehension, pass: Pass<'_>, empty: Label) -> Val {
        if let Some(list) = stored_source(it) {
            let items = self.sequence(list);
            self.jump_unless(items.length, empty);
            return self.item_of(&items, self.sub(items.length, 1));
        }
        let found = self.variable(0);
        let last = self.mutable(&self.schema.words(&it.item.ty), &self.zero(&it.item.ty));
        self.clauses(&it.clauses, pass, &mut |l| {
            let item = l.value(&it.item);
            l.replace(&last, &item);
            l.set(found, 1);
        });
        self.jump_unless(found, empty);
        self.read(&last)
    }

    pub(super) fn best(&mut self, keys: &[Expr], order: Order) -> Best {
        let ty = Type::Tuple(keys.iter().map(|key| key.ty.clone()).collect());
        let kinds = self.schema.words(&ty);
        Best { found: self.variable(0), keys: self.mutable(&kinds, &self.zero(&ty)), kinds, order }
    }

    /// Jumps if a first key is so bad that the others need not be worked out.
    fn rule_out(&mut self, best: &Best, first: &Val, worse: Label) {
        if first.words.is_empty() || best.kinds[0] != WordKind::Plain {
            return;
        }
        self.when(best.found, |l| {
            let (old, new) = (l.read(&best.keys).word(), first.word());
            l.jump_if(
                if best.order == Order::Least { l.lt(old, new) } else { l.lt(new, old) },
                worse,
            );
        });
    }

    /// Takes the keys as the best, or else jumps.
    pub(super) fn improve(&mut self, best: &Best, keys: &Val, worse: Label) {
        self.when(best.found, |l| {
            let old = l.read(&best.keys);
            let (a, b) = if best.order == Order::Greatest { (&old, keys) } else { (keys, &old) };
            let less = l.less(&best.kinds, a, b);
            if best.order == Order::LastGreatest {
                l.jump_if(less, worse)
            } else {
                l.jump_unless(less, worse)
            }
        });
        self.set(best.found, 1);
        self.replace(&best.keys, keys);
    }

    pub(super) fn ties_with(&mut self, best: &Best, keys: &Val) -> Word {
        self.equal(&best.kinds, &self.read(&best.keys), keys)
    }
}

/// Whether all that a count needs of a comprehension is how often its last clause, a comparison, holds.
pub(super) fn is_tally(it: &Comprehension) -> bool {
    let is_comparison =
        |test: &Expr| matches!(test.kind, ExprKind::Compare(..) | ExprKind::IsVariant(..));
    matches!(it.item.kind, ExprKind::Local(_))
        && matches!(it.clauses.list.last(), Some(Clause::If(test)) if is_comparison(test))
}

/// The list of a comprehension that is just `x for x in list`.
fn stored_source(it: &Comprehension) -> Option<&Expr> {
    match (&it.clauses.list[..], &it.item.kind) {
        ([Clause::For(Pattern::Local(bound), list)], ExprKind::Local(item))
            if bound == item && it.clauses.by.is_empty() =>
        {
            Some(list)
        }
        _ => None,
    }
}
