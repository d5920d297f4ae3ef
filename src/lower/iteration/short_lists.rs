//! Goes through an `if` or a `match` whose arms are short lists. The items wait in registers, so no
//! list is made.

use super::Visit;
use crate::builtins::Builtin;
use crate::ir::{Reg, Structured};
use crate::lower::Lowerer;
use crate::lower::emit::{Loops, TripCount, Val};
use crate::program::{Expr, ExprKind, Type};

/// The items of the longest arm may have this many words in all.
const MOST_WORDS: usize = 8;

/// The items that are still to come, the next first.
struct Queue {
    length: Reg,
    words: Vec<Reg>,
    /// Whether each item of each arm is a direction that leads to a neighbour.
    holds_units: bool,
}

impl<'p> Lowerer<'p> {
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
        (words <= MOST_WORDS && !self.schema().has_handles(ty)).then_some(words)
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
        let ty = list.ty.item_type();
        let (width, length) = (self.values.width(ty), self.ir.variable(0));
        let words = (0..words.max(width)).map(|_| self.ir.variable(0)).collect();
        let mut queue = Queue { length, words, holds_units: *ty == Type::Dir };
        self.fill_queue(list, &mut queue);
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
        queue.holds_units = queue.holds_units && items.iter().all(|dir| self.world.is_unit(dir));
        self.values.set_registers(&queue.words, &Val::joined(&items));
        self.ir.set(queue.length, items.len() as i64);
    }
}
