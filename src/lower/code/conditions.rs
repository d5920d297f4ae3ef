//! Conditions, as jumps.

use crate::builtins::Builtin;
use crate::ir::{Label, Structured, Word};
use crate::lower::Lowerer;
use crate::lower::context::IfNone;
use crate::lower::emit::Val;
use crate::lower::iteration::Pass;
use crate::program::{Aggregate, Body, Comparison, Expr, ExprKind, Node, Pattern, Type};

/// One side of a comparison of texts.
enum Side {
    /// That of its one character.
    Code(Word),
    Text(Val),
}

impl Lowerer<'_> {
    /// Jumps if the condition's value is `when`, and otherwise goes on. The locals that it binds,
    /// as in `if let`, stay in scope.
    pub fn branch(&mut self, condition: &Expr, when: bool, to: Label) {
        self.at(condition.span, |l| l.branch_by_kind(condition, when, to));
    }

    fn branch_by_kind(&mut self, condition: &Expr, when: bool, to: Label) {
        match (&condition.kind, when) {
            _ if self.invariant_in(condition).is_some() => self.branch_on_word(condition, when, to),
            (ExprKind::Not(inner), _) => self.branch(inner, !when, to),
            (ExprKind::And(a, b), false) | (ExprKind::Or(a, b), true) => {
                self.branch(a, when, to);
                self.branch(b, when, to);
            }
            (ExprKind::And(a, b) | ExprKind::Or(a, b), _) => self.block(|l, settled| {
                l.branch(a, !when, settled);
                l.branch(b, when, to);
            }),
            (ExprKind::Present(pattern, optional), _) => self.test(when, to, |l, untrue| {
                let mut value = l.unwrapped(optional, IfNone::Jump(untrue));
                if !matches!(pattern, Pattern::Ignore) {
                    value = l.values.retain(optional.ty.plain(), value);
                }
                l.bind_pattern(pattern, optional.ty.plain(), value);
            }),
            (ExprKind::Compare(comparison, left, right), _)
                if matches!(left.ty, Type::Optional(_)) =>
            {
                self.test(when == (*comparison == Comparison::Equal), to, |l, unequal| {
                    l.optionals_equal(left, right, unequal);
                });
            }
            (ExprKind::In(item, collection), _) => {
                self.test(when, to, |l, missing| l.contains(collection, item, missing))
            }
            (ExprKind::Aggregate(aggregate @ (Aggregate::Any | Aggregate::All), it), _)
                if !self.cx.explains =>
            {
                // Both stop at a witness: a true item for `any`, and a false one for `all`.
                let witness = *aggregate == Aggregate::Any;
                self.test(when != witness, to, |l, found| {
                    let pass = Pass::reading(l.costs.weight(Node::Expr(&it.item)));
                    l.clauses(&it.clauses, pass, &mut |l| l.branch(&it.item, witness, found));
                });
            }
            (ExprKind::Call(function, arguments), _) if self.should_inline(*function) => {
                let arguments = self.values_of(arguments);
                let Body::Def(body) = &self.program[*function].body else {
                    unreachable!("only a def gives a bool")
                };
                self.inline(*function, arguments, |l| l.branch(body, when, to));
            }
            (ExprKind::Block(block, value), _) => {
                self.statements_in_scope(block);
                self.branch(value, when, to);
            }
            _ => self.branch_on_word(condition, when, to),
        }
    }

    fn branch_on_word(&mut self, condition: &Expr, when: bool, to: Label) {
        let truth = self.word(condition);
        if when { self.ir.jump_if(truth, to) } else { self.ir.jump_unless(truth, to) }
    }

    /// Like [`branch`](Self::branch), for a test that is written as a jump if it is false.
    fn test(&mut self, when: bool, to: Label, test: impl FnOnce(&mut Self, Label)) {
        if !when {
            return test(self, to);
        }
        self.block(|l, untrue| {
            test(l, untrue);
            l.ir.jump(to);
        });
    }

    /// A condition as 0 or 1.
    pub(super) fn truth(&mut self, condition: &Expr) -> Word {
        let truth = self.ir.variable(0);
        self.block(|l, untrue| {
            l.scoped(|l| l.branch(condition, false, untrue));
            l.ir.set(truth, 1);
        });
        truth.into()
    }

    fn optionals_equal(&mut self, left: &Expr, right: &Expr, unequal: Label) {
        if let Type::Piece(_) = left.ty.plain() {
            let [a, b] = [left, right].map(|side| self.piece_or_zero(side));
            return self.ir.jump_if(self.ir.ne(a, b), unequal);
        }
        // Where one side cannot be `none`, a `none` on the other settles it with no tag.
        let is_there = |side: &Expr| matches!(side.kind, ExprKind::Wrap(_));
        let (kinds, [a, b]) = if is_there(left) || is_there(right) {
            (
                self.values.word_kinds(left.ty.plain()),
                [left, right].map(|side| self.unwrapped(side, IfNone::Jump(unequal))),
            )
        } else {
            (self.values.word_kinds(&left.ty), [left, right].map(|side| self.value(side)))
        };
        let same = self.values.equal(&kinds, &a, &b);
        self.ir.jump_unless(same, unequal);
    }

    /// A comparison of values that are not optional, as 0 or 1.
    pub(super) fn compare(&mut self, comparison: Comparison, left: &Expr, right: &Expr) -> Word {
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        if is_equality && left.ty == Type::Text {
            let same = self.texts_equal(left, right);
            return if comparison == Comparison::Equal { same } else { self.ir.eq(same, 0) };
        }
        let a = self.count_beside_one(left, right).map_or_else(|| self.value(left), Val::of);
        let (b, kinds) = (self.value(right), self.values.word_kinds(&left.ty));
        let (truth, negated) = match comparison {
            Comparison::Equal => (self.values.equal(&kinds, &a, &b), false),
            Comparison::NotEqual => (self.values.equal(&kinds, &a, &b), true),
            Comparison::Less => (self.values.less(&kinds, &a, &b), false),
            Comparison::Greater => (self.values.less(&kinds, &b, &a), false),
            Comparison::LessOrEqual => (self.values.less(&kinds, &b, &a), true),
            Comparison::GreaterOrEqual => (self.values.less(&kinds, &a, &b), true),
        };
        if negated { self.ir.eq(truth, 0) } else { truth }
    }

    /// A side that is one character is compared by its code, and is never made into a text.
    fn texts_equal(&mut self, left: &Expr, right: &Expr) -> Word {
        let [a, b] = [left, right].map(|side| match &side.kind {
            _ if let Some(code) = character(side) => Side::Code(Word::Const(code as i64)),
            ExprKind::Index(text, index) if text.ty == Type::Text => {
                Side::Code(self.at(side.span, |l| l.item_at(text, index)).word())
            }
            _ => Side::Text(self.value(side)),
        });
        match (a, b) {
            (Side::Code(a), Side::Code(b)) => self.ir.eq(a, b),
            (Side::Code(code), Side::Text(text)) | (Side::Text(text), Side::Code(code)) => {
                self.values.is_character(text.word(), code)
            }
            (Side::Text(a), Side::Text(b)) => self.values.texts_equal(&a, &b),
        }
    }

    /// `item in collection`, which jumps if it is false.
    fn contains(&mut self, collection: &Expr, item: &Expr, missing: Label) {
        let collection = match &collection.kind {
            ExprKind::ToList(inner) if !matches!(inner.ty, Type::Map(..) | Type::Text) => inner,
            _ => collection,
        };
        let wanted = self.value(item);
        let found = match (&collection.kind, &collection.ty) {
            (ExprKind::Builtin(Builtin::World, _), _) => {
                return self.world.jump_unless_inside(&wanted, missing);
            }
            (_, Type::World) if self.program.is_endless() => {
                self.ir.call_infallible("is_given", [wanted.word()], |rt, [cell]| rt.is_given(cell))
            }
            (_, Type::World) => return self.world.jump_unless_inside(&wanted, missing),
            (ExprKind::Range(low, high, inclusive), _) => {
                let (low, high) = (self.word(low), self.word(high));
                self.ir.jump_if(self.ir.lt(wanted.word(), low), missing);
                if *inclusive {
                    self.ir.le(wanted.word(), high)
                } else {
                    self.ir.lt(wanted.word(), high)
                }
            }
            (_, Type::List(_)) => {
                let collection = self.skip_chain(collection);
                if let Some((piece, _)) = self.solid_with_cells(collection) {
                    let piece = self.word(piece);
                    self.slot_under(piece, &wanted, missing);
                    return;
                }
                let kinds = self.values.word_kinds(&item.ty);
                return self.block(|l, found| {
                    l.look_up_in_list(collection, &wanted, [found, missing]);
                    l.each(collection, Pass::LIGHT, &mut |l, candidate| {
                        let same = l.values.equal(&kinds, &candidate, &wanted);
                        l.ir.jump_if(same, found);
                    });
                    l.ir.jump(missing);
                });
            }
            (_, ty) => {
                let whole = self.value(collection);
                match ty {
                    Type::Area => self.world.area_holds(&whole, wanted.word()),
                    Type::Reach => {
                        self.reached(whole.word(), &wanted, missing);
                        return;
                    }
                    Type::Text => self.ir.call_infallible(
                        "contains",
                        [whole.word(), wanted.word()],
                        |rt, [whole, part]| rt.heap.contains_text(whole, part),
                    ),
                    _ => {
                        let layout = self.values.item_layout(ty);
                        self.values.has_key(whole.word(), layout, &wanted)
                    }
                }
            }
        };
        self.ir.jump_unless(found, missing);
    }
}

/// The character that a literal text is, if it has exactly one.
fn character(expr: &Expr) -> Option<char> {
    let ExprKind::Text(text) = &expr.kind else { return None };
    text.parse().ok()
}
