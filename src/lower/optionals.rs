//! Optionals. One that is unwrapped where it is made never has a tag: its `none` is a jump.

use std::sync::Arc;

use super::emit::field;
use super::pass::Pass;
use super::sites::FrameId;
use super::value::Val;
use super::{Context, Lowerer};
use crate::builtins::Builtin;
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Label, Reg, Word};
use crate::program::{Aggregate, Expr, ExprKind, Type};
use crate::runtime::Runtime;

/// What a `none` does.
#[derive(Clone, Copy)]
pub(super) enum IfNone {
    Jump(Label),
    /// Puts its tag in the register first.
    Record(Label, Reg),
    /// An error at the place where a value was needed.
    Error(Span, Option<FrameId>),
}

/// Whether `some` has a way of its own for an expression, which `value` should use too.
pub(super) fn decides_presence(expr: &Expr) -> bool {
    matches!(expr.ty, Type::Optional(_))
        && matches!(
            expr.kind,
            ExprKind::Chain { .. }
                | ExprKind::Fallback(..)
                | ExprKind::PieceAt(..)
                | ExprKind::Mark(..)
                | ExprKind::Aggregate(
                    Aggregate::Min | Aggregate::Max | Aggregate::First | Aggregate::Last,
                    _
                )
                | ExprKind::Builtin(
                    Builtin::At
                        | Builtin::Next
                        | Builtin::ReachDistance
                        | Builtin::ReachPath
                        | Builtin::IndexOf
                        | Builtin::ToInt,
                    _
                )
        )
        || matches!(&expr.kind, ExprKind::Index(base, _) if matches!(base.ty, Type::Map(..)))
}

impl Lowerer<'_> {
    /// The value in an optional.
    pub(super) fn some(&mut self, expr: &Expr, exit: IfNone) -> Val {
        self.at(expr.span, |l| match &expr.kind {
            ExprKind::Wrap(inner) => l.value(inner),
            _ if l.steady_loop(expr).is_some() => {
                let value = l.value(expr);
                l.unwrap(&value, exit)
            }
            ExprKind::Call(function, arguments) => l.call_for_some(*function, arguments, exit),
            _ if decides_presence(expr) => l.decide_presence(expr, exit),
            _ => {
                let value = l.value(expr);
                l.unwrap(&value, exit)
            }
        })
    }

    /// Sees through a property of an optional that is then unwrapped, by unwrapping its subject.
    pub(super) fn unchained<'e>(&mut self, expr: &'e Expr) -> &'e Expr {
        if let ExprKind::Unwrap(chain) = &expr.kind
            && let ExprKind::Chain { subject, local, body } = &chain.kind
            && let ExprKind::Wrap(property) = &body.kind
        {
            let subject = self.some(subject, IfNone::Error(chain.span, self.cx.frame));
            self.fix(*local, subject);
            return property;
        }
        expr
    }

    fn decide_presence(&mut self, expr: &Expr, exit: IfNone) -> Val {
        match &expr.kind {
            ExprKind::Chain { subject, local, body } => self.scoped(|l| {
                let subject = l.some(subject, exit);
                l.fix(*local, subject);
                l.some(body, exit)
            }),
            ExprKind::Fallback(subject, fallback) => self.choose(
                expr.ty.plain(),
                |l, otherwise| l.some(subject, IfNone::Jump(otherwise)),
                |l| l.some(fallback, exit),
            ),
            ExprKind::PieceAt(kind, cell) => {
                let cell = self.value(cell);
                let cause = self.cause("no such piece is on this cell");
                let kind = *kind;
                let reason = move |rt: &Runtime, cell: &[i64]| {
                    format!("no {} is on {}", rt.schema.program[kind].name, rt.cell_text(cell[0]))
                };
                Val::of(match exit {
                    IfNone::Jump(vacant) => self.first_piece_on(kind, &cell, vacant),
                    _ => self.or_else(
                        |l, vacant| l.first_piece_on(kind, &cell, vacant),
                        |l| l.absent_for(exit, cause, &cell, reason),
                    ),
                })
            }
            ExprKind::Mark(piece, kind, mark) => {
                let piece = self.word(piece);
                let anchor = self.anchor(piece, exit);
                self.mark(piece, anchor.word(), *kind, *mark)
            }
            ExprKind::Aggregate(aggregate, comprehension) => {
                let cause = self.cause("there is no item to choose from");
                self.or_absent(exit, cause, |l, empty| {
                    l.select_item(*aggregate, comprehension, expr.ty.plain(), empty)
                })
            }
            ExprKind::Index(map, key) => self.look_up(map, key, exit),
            ExprKind::Builtin(builtin, arguments) => {
                self.optional_builtin(*builtin, arguments, exit)
            }
            _ => unreachable!("nothing else decides its presence"),
        }
    }

    fn look_up(&mut self, map: &Expr, key: &Expr, exit: IfNone) -> Val {
        let Type::Map(key_type, ty) = &map.ty else { unreachable!("only a map has keys") };
        let (map, key) = (self.word(map), self.value(key));
        let (entry, cause) =
            (self.find_entry(map, &key), self.cause("the map has no entry with this key"));
        let key_type = Arc::clone(key_type);
        self.unless(entry, |l| {
            l.absent_for(exit, cause, &key, move |rt, key| rt.no_entry_text(&key_type, key))
        });
        let value =
            self.load_value(field(entry, key.words.len() as i64 * 8), self.schema.width(ty));
        if let Type::Optional(_) = **ty { self.unwrap(&value, exit) } else { value }
    }

    fn optional_builtin(&mut self, builtin: Builtin, arguments: &[Expr], exit: IfNone) -> Val {
        if builtin == Builtin::IndexOf {
            let (wanted, index) = (self.value(&arguments[1]), self.variable(0));
            let kinds = self.schema.words(&arguments[1].ty);
            self.labelled(|l, found| {
                l.each(&arguments[0], Pass::LIGHT, &mut |l, item| {
                    let same = l.equal(&kinds, &item, &wanted);
                    l.jump_if(same, found);
                    l.increase(index, 1);
                });
                let cause = l.cause("the item is not in the list");
                l.absent(exit, cause);
            });
            return Val::of(index);
        }
        let values = self.arguments(arguments, false);
        let subject = values[0].word();
        match builtin {
            Builtin::At => self.anchor(subject, exit),
            Builtin::Next => {
                let cause = self.cause("the step meets an edge or a fence");
                self.or_absent(exit, cause, |l, cut| l.step(&values[0], &values[1], cut).0)
            }
            Builtin::ReachDistance | Builtin::ReachPath => {
                let cause = self.cause("the search did not reach this cell");
                let (slot, distance) =
                    self.or_absent(exit, cause, |l, missed| l.reached(subject, &values[1], missed));
                Val::of(match builtin {
                    Builtin::ReachPath => {
                        self.make([subject, slot], |rt, [walk, slot]| rt.reach_path(walk, slot))
                    }
                    _ => self.reach_distance(subject, slot, distance),
                })
            }
            _ => {
                let parsed = self.act([subject], |rt, [text]| {
                    let number = rt.heap.string(text).trim().parse();
                    number.map(|number| rt.return_extra(&[number])).is_ok()
                });
                let cause = self.cause("the text is not a number");
                self.unless(parsed, |l| l.absent(exit, cause));
                Val::of(self.reply(0))
            }
        }
    }

    /// Makes an optional of the type `ty`, tag and all.
    pub(super) fn optional(
        &mut self,
        ty: &Type,
        some: impl FnOnce(&mut Self, IfNone) -> Val,
    ) -> Val {
        let tag = self.register();
        self.choose(
            ty,
            |l, absent| Val::joined([&Val::of(0), &some(l, IfNone::Record(absent, tag))]),
            |l| l.none(ty, tag.into()),
        )
    }

    pub(super) fn none(&self, ty: &Type, tag: Word) -> Val {
        Val::from_words(
            std::iter::once(tag)
                .chain(std::iter::repeat_n(Word::Const(0), self.schema.width(ty) - 1)),
        )
    }

    pub(super) fn unwrap(&mut self, optional: &Val, exit: IfNone) -> Val {
        self.when(optional.word(), |l| l.absent(exit, optional.word()));
        optional.part(1, optional.words.len() - 1)
    }

    /// Goes on unless the code jumps to the label, which gives `none`.
    pub(super) fn or_absent<T>(
        &mut self,
        exit: IfNone,
        cause: Word,
        lower: impl FnOnce(&mut Self, Label) -> T,
    ) -> T {
        match exit {
            IfNone::Jump(label) => lower(self, label),
            _ => self.or_else(lower, |l| l.absent(exit, cause)),
        }
    }

    /// A `none` that is due to a value, which an error can name if it comes at once.
    pub(super) fn absent_for(
        &mut self,
        exit: IfNone,
        cause: Word,
        value: &Val,
        reason: impl Fn(&Runtime, &[i64]) -> String + Send + Sync + 'static,
    ) {
        match exit {
            IfNone::Error(span, frame)
                if frame == self.cx.frame && self.cx.span.to(span) == span =>
            {
                let span = self.cx.span;
                self.trap(&value.words, move |rt, words| none_error().at(span, reason(rt, words)));
            }
            _ => self.absent(exit, cause),
        }
    }

    pub(super) fn absent(&mut self, exit: IfNone, cause: Word) {
        match exit {
            IfNone::Jump(label) => self.jump(label),
            IfNone::Record(label, tag) => {
                self.set(tag, cause);
                self.jump(label);
            }
            IfNone::Error(span, frame) => self.within(Context { frame, ..self.cx }, |l| {
                l.trap(&[cause], move |rt, words| unexpected_none(rt, words[0], span));
            }),
        }
    }
}

fn none_error() -> Diagnostic {
    Diagnostic::error("unexpected-none", "this is `none`, and a value is needed")
        .help("give it a fallback with `??`, or test it with `if let` or `when let`")
}

fn unexpected_none(rt: &Runtime, tag: i64, span: Span) -> Diagnostic {
    let error = none_error();
    match &rt.schema.causes[tag as usize - 1] {
        cause if cause.text.is_empty() => error.at(span, ""),
        cause if cause.span.to(span) == span => error.at(cause.span, cause.text.clone()),
        cause => error
            .at(span, "needed here")
            .at(cause.span, format!("the `none` comes from here: {}", cause.text)),
    }
}
