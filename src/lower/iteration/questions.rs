//! Questions that each pass of a loop asks about one long list which the loop does not change.
//!
//! Taken as written they cost the whole list on every pass, so the loop is quadratic. Here
//! `x in xs` and `count(x for x in xs if f(x) < t)` are answered from a *rank table*
//! (`runtime::heap::ranks`), and `sum(take(xs, n))` goes on from the last sum.

use super::invariants::LoopScopeId;
use super::pass::Pass;
use crate::builtins::Builtin;
use crate::ir::{CheckedOp, Label, Structured, Word, nth_word};
use crate::lower::Lowerer;
use crate::lower::emit::{Loops, Val};
use crate::program::{
    Aggregate, Clause, Clauses, Comparison, Comprehension, Expr, ExprKind, Node, Type,
};
use crate::runtime::context;
use crate::runtime::heap::RANKS_HEADER;
use crate::runtime::places::Edit;
use crate::runtime::schema::LayoutId;

/// A list of no more items than this is quicker to go through than to ask about.
const SHORT_LIST: i64 = if cfg!(test) { 1 } else { 24 };
/// The table of a longer one might take more memory than the run can spare.
const LONGEST_LIST: i64 = 1 << 22;
/// A table is made once the list has been gone through so often. A sweep of the world is many
/// times quicker than making one, since it takes many cells at once.
const SCANS_OF_LIST: i64 = 1;
const SCANS_OF_WORLD: i64 = if cfg!(test) { 1 } else { 32 };
/// A table has surely paid once it has stood for this many times as many scans.
const SCANS_PER_TABLE: i64 = 2;
/// A comprehension that weighs more than this is not lowered a second time.
const HEAVIEST_COUNT: u32 = 150;

/// A loop's question about a list whose keys stay the same.
#[derive(Clone, Copy)]
struct Question<'a> {
    scope: LoopScopeId,
    /// The list, set or world that the keys come from, which has no fewer items than they.
    whole: &'a Expr,
}

impl Lowerer<'_> {
    /// How often the last clause of a comprehension holds, which is a comparison.
    pub(super) fn count_comparisons(&mut self, it: &Comprehension) -> Word {
        let Some((Clause::If(test), clauses)) = it.clauses.list.split_last() else {
            unreachable!("it ends in a comparison")
        };
        let ExprKind::Compare(comparison, left, right) = &test.kind else {
            return self.count_without_branch(it);
        };
        let sides = [&**left, &**right];
        let asked = |key: usize| {
            let question = self.question_of_keys(clauses, sides[key], sides[1 - key])?;
            Some((question, key))
        };
        let Some((question, key)) = asked(0).or_else(|| asked(1)) else {
            return self.count_without_branch(it);
        };
        // Both sides are worked out for each item, so that any error comes in its place.
        let list_keys = |l: &mut Self| {
            let keys = l.start_growing(LayoutId::WORDS);
            l.nest(clauses, Pass::HEAVY, &mut |l| {
                let values = sides.map(|side| l.value(side));
                l.values.grow(keys, Edit::Append, &values[key]);
            });
            l.values.finish_growing(keys).word()
        };
        let comparison = if key == 0 { *comparison } else { comparison.mirrored() };
        let from_table = |l: &mut Self, scan| {
            let table = l.rank_table(question, scan, list_keys);
            // With no items, the other side is not worked out.
            l.ir.jump_if(l.ir.eq(l.values.length(table), RANKS_HEADER), scan);
            let bound = l.word(sides[1 - key]);
            Val::of(l.count_ranked(table, comparison, bound))
        };
        self.choose(&Type::Int, from_table, |l| Val::of(l.count_without_branch(it))).word()
    }

    /// Jumps to one label or the other if a table tells whether a list has an item. Otherwise it
    /// goes on, and the list must be searched.
    pub fn look_up_in_list(&mut self, list: &Expr, item: &Val, [found, missing]: [Label; 2]) {
        if !self.is_stored_whole(list) || !is_ranked(list.ty.item_type()) {
            return;
        }
        let Some(question) = self.question(list, list) else { return };
        self.block(|l, scan| {
            let table = l.rank_table(question, scan, |l| l.word(list));
            l.ir.jump_if(l.count_ranked(table, Comparison::Equal, item.word()), found);
            l.ir.jump(missing);
        });
    }

    /// The sum of a list, if that is `take(xs, n)`. It adds only the items that the last pass did
    /// not, unless that took more.
    pub(super) fn running_total(&mut self, list: &Expr, ty: &Type) -> Option<Word> {
        let ExprKind::Builtin(Builtin::Take, arguments) = &list.kind else { return None };
        let (whole, count) = (&arguments[0], &arguments[1]);
        let scope = self.is_stored_whole(whole).then(|| self.question(whole, whole))??.scope;
        let [taken, total] = self.before_loop(scope, |l| [0, 0].map(|zero| l.ir.variable(zero)));
        let (count, items) = (self.word(count), self.sequence(whole));
        let [_, end] = self.kept_by(Builtin::Take, count, items.length);
        self.when(self.ir.lt(end, taken), |l| {
            l.ir.set(taken, 0);
            l.ir.set(total, 0);
        });
        self.count_up(taken, end, |l, index| {
            let term = l.item_of(&items, index).word();
            let sum = l.added(total.into(), term, ty);
            l.ir.set(total, sum);
        });
        self.ir.set(taken, end);
        Some(self.ir.variable(total).into())
    }

    /// One step of a sum of ints or of directions.
    pub(super) fn added(&mut self, total: Word, term: Word, ty: &Type) -> Word {
        match ty {
            Type::Dir => self.world.check_packed(self.ir.add(total, term)),
            _ => self.ir.checked(CheckedOp::Add, total, term),
        }
    }

    /// The question, if some clauses and a `key` give the same keys on each pass of a loop, and
    /// `bound` is the same for all of them.
    fn question_of_keys<'a>(
        &self,
        clauses: &'a [Clause],
        key: &Expr,
        bound: &Expr,
    ) -> Option<Question<'a>> {
        let whole = self.whole_of(clauses).filter(|_| is_ranked(&key.ty))?;
        let weight = self.costs.weight_of_clauses(clauses, self.costs.weight(Node::Expr(key)));
        let clauses = Clauses { list: clauses.to_vec(), by: Vec::new() };
        let (own, mut is_unfit) = (clauses.locals(), false);
        Node::Expr(bound).walk(&mut |node| match node {
            Node::Expr(Expr { kind: ExprKind::Local(it), .. }) => is_unfit |= own.contains(it),
            // It might replace the table just before that is asked.
            Node::Expr(Expr { kind: ExprKind::Call(it, _), .. }) => {
                is_unfit |= self.program[*it].recursive
            }
            _ => {}
        });
        if is_unfit || weight.saturating_add(self.costs.weight(Node::Expr(bound))) > HEAVIEST_COUNT
        {
            return None;
        }
        let keys = Box::new(Comprehension { item: key.clone(), clauses });
        let kind = ExprKind::Aggregate(Aggregate::List, keys);
        self.question(&Expr { kind, ty: Type::list(key.ty.clone()), span: key.span }, whole)
    }

    /// A run that counts its passes or explains them makes them all.
    fn question<'a>(&self, keys: &Expr, whole: &'a Expr) -> Option<Question<'a>> {
        let may_ask = !self.are_passes_watched() && self.has_room_to_copy();
        may_ask.then(|| self.loop_keeping(keys))?.map(|scope| Question { scope, whole })
    }

    /// What some clauses go through, if they give at most one binding for each of its items, and it
    /// is in memory already. A table of anything else might not fit.
    fn whole_of<'a>(&self, clauses: &'a [Clause]) -> Option<&'a Expr> {
        let [Clause::For(_, source), rest @ ..] = clauses else { return None };
        match &source.kind {
            _ if rest.iter().any(|clause| matches!(clause, Clause::For(..))) => None,
            ExprKind::Aggregate(Aggregate::List, it) => self.whole_of(&it.clauses.list),
            ExprKind::Pieces(_) => Some(source),
            ExprKind::ToList(whole) if let Type::Set(_) | Type::Map(..) = whole.ty => {
                self.is_stored_whole(whole).then_some(source)
            }
            _ if is_world(source) => (!self.program.is_endless()).then_some(source),
            _ => self.is_stored_whole(source).then_some(source),
        }
    }

    /// Whether a collection is that of a variable, so that it costs nothing and cannot be an error.
    fn is_stored_whole(&self, list: &Expr) -> bool {
        matches!(list.kind, ExprKind::Local(_) | ExprKind::Global(_)) && self.is_stored(list)
    }

    /// Gives the table of some keys, or jumps while it is quicker to go through them.
    ///
    /// The table is kept in a static word, so that a loop which never needs one pays nothing. A
    /// recursive call may put its own there, so the next word counts those that have been made.
    /// The third counts the loop's questions. If it had many the last time, it starts with a table.
    fn rank_table(
        &mut self,
        Question { scope, whole }: Question<'_>,
        scan: Label,
        list_keys: impl FnOnce(&mut Self) -> Word,
    ) -> Word {
        let (length, first_scans) = if is_world(whole) {
            let sizes =
                [context::FACES, context::ROWS, context::COLUMNS].map(|it| self.ir.frozen(it));
            (self.ir.mul(self.ir.mul(sizes[0], sizes[1]), sizes[2]), SCANS_OF_WORLD)
        } else {
            (self.count(whole), SCANS_OF_LIST)
        };
        let past_short = self.ir.sub(length, SHORT_LIST + 1);
        self.ir.jump_unless(self.ir.below(past_short, LONGEST_LIST - SHORT_LIST), scan);
        let holder = self.values.reserve_static(3);
        let asked = nth_word(holder, 2);
        // Below 0 it counts the scans that are left, and above 0 it is the number of its own table.
        let own = self.before_loop(scope, |l| {
            let were_many = l.ir.lt(SCANS_PER_TABLE * first_scans, l.ir.load(asked));
            l.ir.store(asked, 0);
            l.ir.variable(l.ir.select(were_many, 0, -first_scans))
        });
        self.ir.store(asked, self.ir.add(self.ir.load(asked), 1));
        self.when(self.ir.lt(own, 0), |l| {
            l.ir.increase(own, 1);
            l.ir.jump(scan);
        });
        let made = self.ir.load(nth_word(holder, 1));
        self.when(self.ir.or(self.ir.eq(own, 0), self.ir.ne(own, made)), |l| {
            let keys = list_keys(l);
            let number = l.ir.call_runtime("make_ranks", [keys], move |rt, [keys]| {
                rt.heap.make_ranks(holder, keys)
            });
            l.ir.set(own, number);
        });
        self.ir.load(nth_word(holder, 0))
    }

    /// How many keys of a table compare so with a number.
    fn count_ranked(&self, table: Word, comparison: Comparison, bound: Word) -> Word {
        self.ir.call_runtime("count_ranked", [table, bound], move |rt, [table, bound]| {
            rt.heap.count_ranked(table, comparison, bound)
        })
    }
}

/// Whether the values of a type are single words, and compare as those do.
fn is_ranked(ty: &Type) -> bool {
    matches!(ty, Type::Int | Type::Cell | Type::Dir | Type::Tile(_))
}

fn is_world(source: &Expr) -> bool {
    matches!(&source.kind, ExprKind::ToList(it) if matches!(it.kind, ExprKind::Builtin(Builtin::World, _)))
}
