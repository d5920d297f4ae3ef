//! Aggregates of comprehensions: `count`, `sum`, `any`, `min` and the like, and the collections.

use super::pass::{APPEND_WEIGHT, Pass};
use crate::builtins::Builtin;
use crate::diagnostic::Diagnostic;
use crate::ir::{Label, Structured, Word, field};
use crate::lower::Lowerer;
use crate::lower::context::IfNone;
use crate::lower::emit::{Order, Val};
use crate::program::{Aggregate, Body, Clause, Comprehension, Expr, ExprKind, Node, Pattern, Type};
use crate::runtime::Style;
use crate::runtime::places::Edit;

/// The weight of what an aggregate does with each item, beyond working it out.
const FOLD_WEIGHT: u32 = 2;

impl Lowerer<'_> {
    /// Any aggregate but those of [`select_item`](Self::select_item).
    pub fn aggregate(&mut self, aggregate: Aggregate, it: &Comprehension, ty: &Type) -> Val {
        use Aggregate::{All, Any, Count, Sum};
        if let (Count | Sum | Any | All, Some(list)) = (aggregate, stored_source(it))
            && let Some(value) = self.observe_through(list, |l, it| l.aggregate(aggregate, it, ty))
        {
            return value;
        }
        let pass = self.pass_of(it);
        match aggregate {
            Count if counts_a_comparison(it) && !self.cx.explains => {
                Val::of(self.count_comparisons(it))
            }
            Sum if let Some(total) =
                stored_source(it).and_then(|it| self.running_total(it, ty)) =>
            {
                Val::of(total)
            }
            Count | Sum => Val::of(self.total(aggregate, it, ty)),
            Any | All => Val::of(self.any_or_all(aggregate, it)),
            Aggregate::Only => self.only(it),
            Aggregate::List | Aggregate::Set if let Some(cells) = self.whole_selection(it) => {
                let layout = self.values.item_layout(ty);
                Val::of(self.selected_cells(cells, layout))
            }
            _ => {
                let layout = self.values.item_layout(ty);
                let edit = if let Type::List(_) = ty { Edit::Append } else { Edit::Insert };
                let growing = self.start_growing(layout);
                let collection = growing.collection;
                self.observe_items(it, pass.heavier_by(APPEND_WEIGHT), &mut |l, item| {
                    l.values.grow(growing, edit, &item);
                });
                if aggregate == Aggregate::Sorted && it.clauses.by.is_empty() {
                    self.ir.call_runtime("sort", [collection], |rt, [list]| {
                        rt.heap.sort(list, rt.heap.width(list))
                    });
                }
                self.values.finish_growing(growing)
            }
        }
    }

    /// `count` or `sum`
    fn total(&mut self, aggregate: Aggregate, it: &Comprehension, ty: &Type) -> Word {
        let (total, survey) = (self.ir.variable(0), self.open_total(aggregate, it));
        self.survey(survey.as_ref(), &it.clauses.list, self.pass_of(it), &mut |l| {
            let item = l.value(&it.item);
            let term = if aggregate == Aggregate::Sum { item.word() } else { 1.into() };
            let sum = match aggregate {
                Aggregate::Sum => l.added(total.into(), term, ty),
                _ => l.ir.add(total, term),
            };
            l.ir.set(total, sum);
            l.observe_term(survey.as_ref(), term);
        });
        self.close_total(survey, total.into());
        total.into()
    }

    fn any_or_all(&mut self, aggregate: Aggregate, it: &Comprehension) -> Word {
        let (pass, witness) = (self.pass_of(it), aggregate == Aggregate::Any);
        let truth = self.ir.variable(i64::from(witness));
        let is_unordered = it.clauses.by.is_empty();
        let contest =
            is_unordered.then(|| self.open_contest(aggregate, it, &[], Order::Least)).flatten();
        self.block(|l, found| {
            let test = &mut |l: &mut Self| {
                l.observe_turn(contest.as_ref());
                l.branch(&it.item, witness, found)
            };
            match &contest {
                Some(contest) => l.survey(Some(&contest.survey), &it.clauses.list, pass, test),
                None => l.clauses(&it.clauses, pass, test),
            }
            l.ir.set(truth, i64::from(!witness));
        });
        if contest.is_some() {
            self.close_contest(contest.as_ref(), self.ir.eq(truth, i64::from(witness)));
        }
        truth.into()
    }

    /// Counts by adding up the last test as 0 or 1, which then costs no branch.
    pub(super) fn count_without_branch(&mut self, it: &Comprehension) -> Word {
        if let Some(cells) = self.whole_selection(it) {
            return self.count_selected(cells);
        }
        let total = self.ir.variable(0);
        if let Some((Clause::If(test), clauses)) = it.clauses.list.split_last() {
            let pass = Pass::reading(self.costs.weight(Node::Expr(test)));
            self.nest(clauses, pass, &mut |l| {
                let holds = l.word(test);
                l.ir.increase(total, holds);
            });
        }
        total.into()
    }

    /// If the size of a new set is compared with 1, gives the lesser of that size and 2, which
    /// compares alike. It takes no set to tell whether some items are all the same.
    pub fn count_beside_one(&mut self, count: &Expr, other: &Expr) -> Option<Word> {
        let (ExprKind::Builtin(Builtin::Count, list), ExprKind::Int(1)) =
            (&count.kind, &other.kind)
        else {
            return None;
        };
        let ExprKind::ToList(set) = &list[0].kind else { return None };
        let ExprKind::Aggregate(Aggregate::Set, it) = &set.kind else { return None };
        if self.are_passes_watched() || self.invariant_in(set).is_some() {
            return None;
        }
        let (ty, distinct) = (&it.item.ty, self.ir.variable(0));
        let (kinds, first) = (self.values.word_kinds(ty), self.values.zeroed_variable(ty));
        self.clauses(&it.clauses, self.pass_of(it).heavier_by(APPEND_WEIGHT), &mut |l| {
            let item = l.value(&it.item);
            l.if_else(
                distinct,
                |l| {
                    let same = l.values.equal(&kinds, &l.values.read_variable(&first), &item);
                    l.ir.set(distinct, l.ir.select(same, distinct, 2));
                },
                |l| {
                    l.values.write_variable(&first, &item);
                    l.ir.set(distinct, 1);
                },
            );
        });
        Some(distinct.into())
    }

    pub(super) fn pass_of(&self, it: &Comprehension) -> Pass<'static> {
        let parts = it.clauses.by.iter().chain([&it.item]);
        Pass::reading(
            parts.fold(FOLD_WEIGHT, |sum, part| {
                self.costs.weight(Node::Expr(part)).saturating_add(sum)
            }),
        )
    }

    /// The one item that there is. It is an error if there are none, or several.
    fn only(&mut self, it: &Comprehension) -> Val {
        let (found, ty) = (self.ir.variable(0), &it.item.ty);
        let only = self.values.zeroed_variable(ty);
        self.nest(&it.clauses.list, Pass::HEAVY, &mut |l| {
            let (item, ty) = (l.value(&it.item), ty.clone());
            l.when(found, |l| {
                l.ir.trap(
                    "not_one",
                    &Val::joined([&l.values.read_variable(&only), &item]).words,
                    move |rt, words| {
                        let (a, b) = words.split_at(words.len() / 2);
                        let [a, b] = [a, b].map(|words| rt.show(&ty, words, Style::Source));
                        Diagnostic::error(
                            "not-one",
                            format!("`find` needs exactly one cell, and both {a} and {b} match"),
                        )
                        .help("`find_all` lists them all")
                    },
                );
            });
            l.ir.set(found, 1);
            l.values.write_variable(&only, &item);
        });
        self.unless(found, |l| {
            l.ir.trap("not_one", &[], |_, _| {
                Diagnostic::error("not-one", "`find` needs exactly one cell, and none matches")
                    .help("`first(find_all(...))` gives `none` when there is none")
            });
        });
        self.values.read_variable(&only)
    }

    /// `min`, `max`, `first` or `last`, as a value of the type `ty`. It jumps if there is no item.
    pub fn select_item(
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
        let select = |l: &mut Self, it: &_| l.select_item(aggregate, it, ty, empty);
        if let Some(list) = stored_source(it).filter(|_| aggregate != Aggregate::Last)
            && let Some(item) = self.observe_through(list, select)
        {
            return item;
        }
        if let Some(table) = stored_source(it).and_then(table_by_key) {
            let greatest = matches!(aggregate, Aggregate::Max | Aggregate::Last);
            if it.item.ty == *ty && !matches!(ty, Type::Optional(_)) {
                return self.extreme_key(table, greatest, ty, empty);
            }
        }
        let (pass, by) = (self.pass_of(it), &it.clauses.by);
        // The items of `first` and `last` may be optional, and the result is no more so than they.
        let item_type = &it.item.ty;
        let chosen = if aggregate == Aggregate::First && by.is_empty() {
            self.first(it, pass.ending_early(), empty)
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

    fn first(&mut self, it: &Comprehension, pass: Pass<'_>, empty: Label) -> Val {
        let first = self.values.phi(&it.item.ty);
        let contest = self.open_contest(Aggregate::First, it, &[], Order::Least);
        let (contest, survey) = (contest.as_ref(), contest.as_ref().map(|it| &it.survey));
        self.block(|l, found| {
            l.survey(survey, &it.clauses.list, pass, &mut |l| {
                let item = l.value(&it.item);
                l.values.set_phi(&first, &item);
                l.observe_turn(contest);
                l.ir.jump(found);
            });
            l.close_empty_contest(contest);
            l.ir.jump(empty);
        });
        self.close_contest(contest, 1);
        first.val()
    }

    /// The least or the greatest item of a set or a map, which is found without sorting.
    fn extreme_key(&mut self, table: &Expr, greatest: bool, ty: &Type, empty: Label) -> Val {
        let table = self.word(table);
        self.ir.jump_unless(self.values.length(table), empty);
        let entry = self.ir.call_runtime("extreme_entry", [table], move |rt, [table]| {
            rt.heap.extreme_entry(table, greatest)
        });
        self.values.load_value(field(entry, 0), self.values.width(ty))
    }

    /// The first or the last item of a call of `sorted`, which is found without sorting.
    fn end_of_sorted(&mut self, list: &Expr, last: bool, empty: Label) -> Option<Val> {
        let order = if last { Order::LastGreatest } else { Order::Least };
        match &list.kind {
            ExprKind::Aggregate(Aggregate::Sorted, it) => Some(self.best_item(it, order, empty)),
            ExprKind::Call(function, arguments) if self.should_fuse(*function) => {
                let Body::Def(Expr { kind: ExprKind::Aggregate(Aggregate::Sorted, it), .. }) =
                    &self.program[*function].body
                else {
                    return None;
                };
                let arguments = self.values_of(arguments);
                Some(self.at(list.span, |l| {
                    l.inline(*function, arguments, |l| l.best_item(it, order, empty))
                }))
            }
            _ => None,
        }
    }

    fn last(&mut self, it: &Comprehension, pass: Pass<'_>, empty: Label) -> Val {
        let is_walked = |list: &&Expr| {
            !self.program.is_endless()
                && matches!(list.kind, ExprKind::Builtin(Builtin::Ray | Builtin::Neighbors, _))
        };
        if let Some(list) = stored_source(it).filter(|list| !is_walked(list)) {
            if let ExprKind::Pieces(kind) = list.kind {
                return self.newest_piece(kind, empty);
            }
            let items = self.sequence(list);
            self.ir.jump_unless(items.length, empty);
            return self.item_of(&items, self.ir.sub(items.length, 1));
        }
        let found = self.ir.variable(0);
        let last = self.values.zeroed_variable(&it.item.ty);
        self.clauses(&it.clauses, pass, &mut |l| {
            let item = l.value(&it.item);
            l.values.write_variable(&last, &item);
            l.ir.set(found, 1);
        });
        self.ir.jump_unless(found, empty);
        self.values.read_variable(&last)
    }
}

/// Whether a comprehension's length is just how often its last clause, a comparison, holds.
pub(super) fn counts_a_comparison(it: &Comprehension) -> bool {
    let is_comparison =
        |test: &Expr| matches!(test.kind, ExprKind::Compare(..) | ExprKind::IsVariant(..));
    matches!(it.item.kind, ExprKind::Local(_))
        && matches!(it.clauses.list.last(), Some(Clause::If(test)) if is_comparison(test))
}

/// Whether an expression takes constant time, and cannot end in an error.
pub(super) fn is_quick_and_safe(expr: &Expr) -> bool {
    use Builtin::{CellCol, CellRow, CellX, CellY, Count, Number};
    match &expr.kind {
        ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::Int(_) => true,
        ExprKind::Member(whole, _) | ExprKind::Field(whole, ..) => is_quick_and_safe(whole),
        ExprKind::Builtin(Count, it) if let ExprKind::ToList(whole) = &it[0].kind => {
            whole.ty != Type::World && is_quick_and_safe(whole)
        }
        ExprKind::Builtin(CellCol | CellRow | CellX | CellY | Count | Number, it) => {
            is_quick_and_safe(&it[0])
        }
        _ => false,
    }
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

/// The set or the map whose keys, or whose entries, a list is.
fn table_by_key(list: &Expr) -> Option<&Expr> {
    let table = match &list.kind {
        ExprKind::ToList(table) => table,
        ExprKind::Builtin(Builtin::Keys, arguments) => &arguments[0],
        _ => return None,
    };
    matches!(table.ty, Type::Set(_) | Type::Map(..)).then_some(table)
}
