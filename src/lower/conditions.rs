//! Conditions, as jumps, and comparisons of values of any type.

use super::Lowerer;
use super::cells::Known;
use super::emit::field;
use super::optionals::IfNone;
use super::pass::Pass;
use super::value::Val;
use crate::builtins::Builtin;
use crate::ir::{Label, Word};
use crate::program::{Aggregate, Body, Comparison, Expr, ExprKind, Node, Pattern, Type};
use crate::runtime::schema::WordKind;

impl Lowerer<'_> {
    /// Jumps if the condition is `when`, and else goes on. What it binds stays in scope.
    pub(super) fn branch(&mut self, condition: &Expr, when: bool, to: Label) {
        let span = std::mem::replace(&mut self.cx.span, condition.span);
        match (&condition.kind, when) {
            _ if self.steady_loop(condition).is_some() => self.branch_on_word(condition, when, to),
            (ExprKind::Not(inner), _) => self.branch(inner, !when, to),
            (ExprKind::And(a, b), false) | (ExprKind::Or(a, b), true) => {
                self.branch(a, when, to);
                self.branch(b, when, to);
            }
            (ExprKind::And(a, b) | ExprKind::Or(a, b), _) => self.labelled(|l, settled| {
                l.branch(a, !when, settled);
                l.branch(b, when, to);
            }),
            (ExprKind::Present(pattern, optional), _) => self.test(when, to, |l, untrue| {
                let mut value = l.some(optional, IfNone::Jump(untrue));
                if !matches!(pattern, Pattern::Ignore) {
                    value = l.keep(optional.ty.plain(), value);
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
            (ExprKind::Aggregate(aggregate @ (Aggregate::Any | Aggregate::All), it), _) => {
                // Both stop at a witness: a true item for `any`, and a false one for `all`.
                let witness = *aggregate == Aggregate::Any;
                self.test(when != witness, to, |l, found| {
                    let pass = Pass::reading(l.weight(Node::Expr(&it.item)));
                    l.clauses(&it.clauses, pass, &mut |l| l.branch(&it.item, witness, found));
                });
            }
            (ExprKind::Call(function, arguments), _) if self.inlines(*function) => {
                let arguments = self.arguments(arguments, false);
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
        self.cx.span = span;
    }

    fn branch_on_word(&mut self, condition: &Expr, when: bool, to: Label) {
        let truth = self.word(condition);
        if when { self.jump_if(truth, to) } else { self.jump_unless(truth, to) }
    }

    /// Branches on a test that jumps to its label if it is false.
    fn test(&mut self, when: bool, to: Label, test: impl FnOnce(&mut Self, Label)) {
        if !when {
            return test(self, to);
        }
        self.labelled(|l, untrue| {
            test(l, untrue);
            l.jump(to);
        });
    }

    /// A condition as 0 or 1.
    pub(super) fn truth(&mut self, condition: &Expr) -> Word {
        let truth = self.variable(0);
        self.labelled(|l, untrue| {
            l.scoped(|l| l.branch(condition, false, untrue));
            l.set(truth, 1);
        });
        truth.into()
    }

    fn optionals_equal(&mut self, left: &Expr, right: &Expr, unequal: Label) {
        if let Type::Piece(_) = left.ty.plain() {
            let [a, b] = [left, right].map(|side| self.piece_or_zero(side));
            return self.jump_if(self.ne(a, b), unequal);
        }
        let is_there = |side: &Expr| matches!(side.kind, ExprKind::Wrap(_));
        let (kinds, [a, b]) = if is_there(left) || is_there(right) {
            (
                self.schema.words(left.ty.plain()),
                [left, right].map(|side| self.some(side, IfNone::Jump(unequal))),
            )
        } else {
            (self.schema.words(&left.ty), [left, right].map(|side| self.value(side)))
        };
        let same = self.equal(&kinds, &a, &b);
        self.jump_unless(same, unequal);
    }

    pub(super) fn compare(&mut self, comparison: Comparison, left: &Expr, right: &Expr) -> Word {
        let (a, b, kinds) = (self.value(left), self.value(right), self.schema.words(&left.ty));
        let (truth, negated) = match comparison {
            Comparison::Equal | Comparison::NotEqual => {
                let same = match [(left, &b), (right, &a)]
                    .iter()
                    .find_map(|(it, other)| Some((character(it)?, other)))
                {
                    Some((code, text)) => self.is_character(text.word(), code),
                    None => self.equal(&kinds, &a, &b),
                };
                (same, comparison == Comparison::NotEqual)
            }
            Comparison::Less => (self.less(&kinds, &a, &b), false),
            Comparison::Greater => (self.less(&kinds, &b, &a), false),
            Comparison::LessOrEqual => (self.less(&kinds, &b, &a), true),
            Comparison::GreaterOrEqual => (self.less(&kinds, &a, &b), true),
        };
        if negated { self.eq(truth, 0) } else { truth }
    }

    fn is_character(&self, text: Word, code: char) -> Word {
        self.and(
            self.eq(self.length(text), 1),
            self.eq(self.load(field(self.data(text), 0)), code as i64),
        )
    }

    pub(super) fn equal(&mut self, kinds: &[WordKind], a: &Val, b: &Val) -> Word {
        let mut all = Word::Const(1);
        for (index, (kind, (&a, &b))) in kinds.iter().zip(a.words.iter().zip(&b.words)).enumerate()
        {
            let same = match kind {
                WordKind::Plain | WordKind::Piece => self.eq(a, b),
                WordKind::Tag => self.eq(self.eq(a, 0), self.eq(b, 0)),
                WordKind::Handle => {
                    let same = self.variable(self.eq(a, b));
                    self.when(
                        self.and(self.ne(a, b), self.eq(self.length(a), self.length(b))),
                        |l| {
                            let alike =
                                l.act([a, b], |rt, [a, b]| rt.heap.compare_objects(a, b).is_eq());
                            l.set(same, alike);
                        },
                    );
                    same.into()
                }
            };
            all = if index == 0 { same } else { self.and(all, same) };
        }
        all
    }

    /// Whether `a` comes before `b`, word by word.
    pub(super) fn less(&mut self, kinds: &[WordKind], a: &Val, b: &Val) -> Word {
        if kinds.iter().any(|kind| *kind != WordKind::Plain) {
            let (layout, width) = (self.schema.layout(kinds.to_vec(), 0), kinds.len());
            return self.host_all(&Val::joined([a, b]).words, move |rt, words| {
                let (a, b) = words.split_at(width);
                Ok(rt.heap.compare(layout, a.iter().copied(), b.iter().copied()).is_lt())
            });
        }
        let words = a.words.iter().zip(&b.words).rev();
        let verdict = words.fold(None, |later, (&a, &b)| match later {
            None => Some(self.lt(a, b)),
            Some(later) => Some(self.select(self.eq(a, b), later, self.lt(a, b))),
        });
        verdict.unwrap_or(Word::Const(0))
    }

    fn contains(&mut self, collection: &Expr, item: &Expr, missing: Label) {
        let collection = match &collection.kind {
            ExprKind::ToList(inner) if !matches!(inner.ty, Type::Map(..) | Type::Text) => inner,
            _ => collection,
        };
        let wanted = self.value(item);
        let found = match (&collection.kind, &collection.ty) {
            (ExprKind::Builtin(Builtin::World, _), _) | (_, Type::World) => {
                self.require(&wanted, Known::Inside, missing);
                return;
            }
            (ExprKind::Range(low, high, inclusive), _) => {
                let (low, high) = (self.word(low), self.word(high));
                self.jump_if(self.lt(wanted.word(), low), missing);
                if *inclusive { self.le(wanted.word(), high) } else { self.lt(wanted.word(), high) }
            }
            (_, Type::List(_)) => {
                let kinds = self.schema.words(&item.ty);
                return self.labelled(|l, found| {
                    l.each(collection, Pass::LIGHT, &mut |l, candidate| {
                        let same = l.equal(&kinds, &candidate, &wanted);
                        l.jump_if(same, found);
                    });
                    l.jump(missing);
                });
            }
            (_, ty) => {
                let whole = self.value(collection);
                match ty {
                    Type::Area => self.area_holds(&whole, wanted.word()),
                    Type::Reach => {
                        self.reached(whole.word(), &wanted, missing);
                        return;
                    }
                    Type::Text => self.act([whole.word(), wanted.word()], |rt, [whole, part]| {
                        rt.heap.string(whole).contains(&rt.heap.string(part))
                    }),
                    _ => self.find_entry(whole.word(), &wanted),
                }
            }
        };
        self.jump_unless(found, missing);
    }
}

fn character(expr: &Expr) -> Option<char> {
    let ExprKind::Text(text) = &expr.kind else { return None };
    text.parse().ok()
}
