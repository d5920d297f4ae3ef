//! Short lists whose items wait in registers, so that no list is made: one that is written out, a
//! name for such a list, and an `if` or a `match` whose arms are such lists.

use super::Visit;
use super::pass::{Pass, UNROLLED_WEIGHT};
use crate::builtins::Builtin;
use crate::ir::{Reg, Structured};
use crate::lower::Lowerer;
use crate::lower::emit::{Binding, Hint, Loops, TripCount, Val};
use crate::program::{Expr, ExprKind, Pattern, Type};

/// The items of the longest arm may have this many words in all.
const MOST_WORDS: usize = 8;

/// The items that are still to come, the next first.
struct Queue {
    length: Reg,
    words: Vec<Reg>,
    /// Whether each item of each arm is a direction that leads to a neighbour.
    holds_units: bool,
}

/// A list that a `let` names, and that has not been made.
#[derive(Clone)]
pub(super) struct WrittenOut {
    pub ty: Type,
    pub items: Vec<Val>,
}

impl<'p> Lowerer<'p> {
    /// The value of a `let`. A short list is not made if its name is only gone through or counted.
    pub fn value_to_name(&mut self, pattern: &Pattern, value: &Expr) -> Val {
        let (Pattern::Local(local), ExprKind::Collection(items), Type::List(_)) =
            (pattern, &value.kind, &value.ty)
        else {
            return self.retained(value);
        };
        // An endless world must see from the locals which slots are held.
        let may_stay_unmade = !self.program[*local].mutable
            && !self.is_tracing()
            && !self.program.is_endless()
            && self.short_list_words(value).is_some()
            && !self.iteration.needed_whole.get_or_init(|| self.program.needed_whole())
                [local.index()];
        if !may_stay_unmade {
            return self.retained(value);
        }
        let list = WrittenOut { ty: value.ty.clone(), items: self.values_of(items) };
        self.iteration.written_out.push(list);
        Val::default().hinted(Hint::WrittenOut(self.iteration.written_out.len() - 1))
    }

    /// The list that a local names, if that has not been made.
    pub(super) fn written_out_in(&self, list: &Expr) -> Option<WrittenOut> {
        let ExprKind::Local(local) = list.kind else { return None };
        let Binding::Fixed(Val { hint: Hint::WrittenOut(index), .. }) = self.locals.get(local)
        else {
            return None;
        };
        Some(self.iteration.written_out[*index].clone())
    }

    /// Goes through items that are written out, and unrolls the loop if that is cheap.
    pub(super) fn each_of_literal(
        &mut self,
        list: &Type,
        items: Vec<Val>,
        pass: Pass<'_>,
        visit: Visit<'_, 'p>,
    ) {
        let weight = pass.weight().saturating_mul(items.len() as u32);
        if items.len() == 1 || (weight <= UNROLLED_WEIGHT && self.has_room_to_copy()) {
            return items.into_iter().for_each(|item| visit(self, item));
        }
        let (ty, words) = (list.item_type(), Val::joined(&items).words);
        // A list of constants is made only once.
        if self.fits_queue(ty, words.len()) && words.iter().any(|it| it.as_const().is_none()) {
            return self.each_queued_item(
                ty,
                words.len(),
                |l, queue| l.enqueue(&items, queue),
                visit,
            );
        }
        let are_units = *ty == Type::Dir && items.iter().all(|dir| self.world.is_unit(dir));
        let stored = self.values.collection(list, &items);
        self.each_stored(stored.word(), ty, &mut |l, item| {
            visit(l, if are_units { l.world.as_unit(item.word()) } else { item });
        });
    }

    /// How many words the longest arm has, if all the arms are written out and short.
    pub(super) fn short_list_words(&self, list: &Expr) -> Option<usize> {
        let ty = list.ty.item_type();
        let words = match &list.kind {
            ExprKind::If(_, a, b) => self.short_list_words(a)?.max(self.short_list_words(b)?),
            ExprKind::Block(_, value) => self.short_list_words(value)?,
            ExprKind::NoMatch(_) => 0,
            ExprKind::Collection(items) => items.len() * self.values.width(ty),
            _ => self.named_directions(list)?.len(),
        };
        self.fits_queue(ty, words).then_some(words)
    }

    fn fits_queue(&self, item: &Type, words: usize) -> bool {
        words <= MOST_WORDS && !self.schema().has_handles(item)
    }

    /// The items of `sides`, `diagonals`, `compass` or `touching`.
    pub fn named_directions(&self, list: &Expr) -> Option<Vec<Val>> {
        use Builtin::{Compass, Diagonals, Sides, Touching};
        let ExprKind::Builtin(name @ (Sides | Diagonals | Compass | Touching), _) = list.kind
        else {
            return None;
        };
        Some(self.world.directions(name).iter().map(|dir| Val::of(*dir)).collect())
    }

    pub(super) fn each_of_short_list(&mut self, list: &Expr, words: usize, visit: Visit<'_, 'p>) {
        let fill = |l: &mut Self, queue: &mut Queue| l.fill_queue(list, queue);
        self.each_queued_item(list.ty.item_type(), words, fill, visit);
    }

    /// Goes through the items that `fill` puts in a queue of so many words.
    fn each_queued_item(
        &mut self,
        ty: &Type,
        words: usize,
        fill: impl FnOnce(&mut Self, &mut Queue),
        visit: Visit<'_, 'p>,
    ) {
        let (width, length) = (self.values.width(ty), self.ir.variable(0));
        let words = (0..words.max(width)).map(|_| self.ir.variable(0)).collect();
        let mut queue = Queue { length, words, holds_units: *ty == Type::Dir };
        fill(self, &mut queue);
        self.emit_loop(TripCount::Bounded, |l, done| {
            l.ir.jump_unless(length, done);
            let item = Val::from_words(queue.words[..width].iter().map(|it| l.ir.variable(*it)));
            l.values.set_registers(&queue.words, &Val::from_words(queue.words[width..].to_vec()));
            l.ir.increase(length, -1);
            let item = if queue.holds_units { l.world.as_unit(item.word()) } else { item };
            visit(l, item);
        });
    }

    fn fill_queue(&mut self, list: &Expr, queue: &mut Queue) {
        let items = match &list.kind {
            ExprKind::If(condition, then, otherwise) => {
                return self.block(|l, done| {
                    l.block(|l, untrue| {
                        l.scoped(|l| {
                            l.branch(condition, false, untrue);
                            l.note_fired(then.span);
                            l.fill_queue(then, queue);
                        });
                        l.ir.jump(done);
                    });
                    l.note_fired(otherwise.span);
                    l.fill_queue(otherwise, queue);
                });
            }
            ExprKind::Block(block, value) => {
                return self.scoped(|l| {
                    l.statements_in_scope(block);
                    l.fill_queue(value, queue);
                });
            }
            ExprKind::NoMatch(_) => return drop(self.value(list)),
            ExprKind::Collection(items) => self.values_of(items),
            _ => self.named_directions(list).expect("`short_list_words` allows nothing else"),
        };
        self.enqueue(&items, queue);
    }

    fn enqueue(&self, items: &[Val], queue: &mut Queue) {
        queue.holds_units = queue.holds_units && items.iter().all(|dir| self.world.is_unit(dir));
        self.values.set_registers(&queue.words, &Val::joined(items));
        self.ir.set(queue.length, items.len() as i64);
    }
}
