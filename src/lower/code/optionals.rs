//! Optionals. One that is unwrapped where it is made never has a tag: its `none` is a jump.

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Label, Location, Structured, Word, nth_word};
use crate::lower::Lowerer;
use crate::lower::builtins::may_give_none;
use crate::lower::context::IfNone;
use crate::lower::emit::Val;
use crate::program::{Aggregate, Expr, ExprKind, Type};
use crate::runtime::Runtime;

/// Whether an optional is lowered as a jump on `none`. To have it as a value, a tag is then added.
pub(super) fn jumps_on_none(expr: &Expr) -> bool {
    use Aggregate::{First, Last, Max, Min};
    let is_optional = matches!(expr.ty, Type::Optional(_));
    match &expr.kind {
        ExprKind::Index(base, _) => matches!(base.ty, Type::Map(..)),
        ExprKind::Builtin(builtin, _) => is_optional && may_give_none(*builtin),
        ExprKind::Chain { .. }
        | ExprKind::Fallback(..)
        | ExprKind::PieceAt(..)
        | ExprKind::Mark(..)
        | ExprKind::Aggregate(Min | Max | First | Last, _) => is_optional,
        _ => false,
    }
}

impl Lowerer<'_> {
    /// The value in an optional. If there is none, it takes the exit.
    pub fn unwrapped(&mut self, expr: &Expr, exit: IfNone) -> Val {
        self.at(expr.span, |l| match &expr.kind {
            ExprKind::Wrap(inner) => l.value(inner),
            _ if l.invariant_in(expr).is_some() => {
                let value = l.value(expr);
                l.unwrap(&value, exit)
            }
            ExprKind::Call(function, arguments) => l.call_unwrapped(*function, arguments, exit),
            _ if jumps_on_none(expr) => l.unwrapped_in_place(expr, exit),
            _ => {
                let value = l.value(expr);
                l.unwrap(&value, exit)
            }
        })
    }

    /// Rewrites `optional.property`, where a value is needed, as the property of the unwrapped
    /// subject. The caller can then treat the property as it would any other list.
    pub fn skip_chain<'e>(&mut self, expr: &'e Expr) -> &'e Expr {
        if let ExprKind::Unwrap(chain) = &expr.kind
            && let ExprKind::Chain { subject, local, body } = &chain.kind
            && let ExprKind::Wrap(property) = &body.kind
        {
            let subject = self.unwrapped(subject, IfNone::Error(self.location_at(chain.span)));
            self.bind_fixed(*local, subject);
            return property;
        }
        expr
    }

    /// The location of a span of the function that is being lowered.
    pub(super) fn location_at(&self, span: Span) -> Location {
        Location { span, ..self.ir.location() }
    }

    fn unwrapped_in_place(&mut self, expr: &Expr, exit: IfNone) -> Val {
        match &expr.kind {
            ExprKind::Chain { subject, local, body } => self.scoped(|l| {
                let subject = l.unwrapped(subject, exit);
                l.bind_fixed(*local, subject);
                l.unwrapped(body, exit)
            }),
            ExprKind::Fallback(subject, fallback) => self.choose(
                expr.ty.plain(),
                |l, otherwise| l.unwrapped(subject, IfNone::Jump(otherwise)),
                |l| {
                    l.note_fired(fallback.span);
                    l.unwrapped(fallback, exit)
                },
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
                        |l| l.exit_with_none_because(exit, cause, &cell, reason),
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
                self.or_none(exit, cause, |l, empty| {
                    l.select_item(*aggregate, comprehension, expr.ty.plain(), empty)
                })
            }
            ExprKind::Index(map, key) => self.look_up(map, key, exit),
            ExprKind::Builtin(builtin, arguments) => {
                self.optional_builtin(*builtin, arguments, exit)
            }
            _ => unreachable!("nothing else is lowered as a jump on `none`"),
        }
    }

    /// `map[key]`
    fn look_up(&mut self, map: &Expr, key: &Expr, exit: IfNone) -> Val {
        let Type::Map(key_type, ty) = &map.ty else { unreachable!("only a map has keys") };
        let (layout, map, key) =
            (self.values.item_layout(&map.ty), self.word(map), self.value(key));
        let entry = self.values.find_entry(map, layout, &key);
        let cause = self.cause("the map has no entry with this key");
        let key_type = Arc::clone(key_type);
        self.unless(entry, |l| {
            l.exit_with_none_because(exit, cause, &key, move |rt, key| {
                rt.no_entry_text(&key_type, key)
            })
        });
        let value = self.values.load_value(nth_word(entry, key.words.len()), self.values.width(ty));
        if let Type::Optional(_) = **ty { self.unwrap(&value, exit) } else { value }
    }

    /// Makes an optional of the type `ty`, with its tag, from code that takes an exit on `none`.
    pub fn tagged(&mut self, ty: &Type, some: impl FnOnce(&mut Self, IfNone) -> Val) -> Val {
        let tag = self.ir.register();
        self.choose(
            ty,
            |l, absent| Val::joined([&Val::of(0), &some(l, IfNone::Record(absent, tag))]),
            |l| l.values.none(ty, tag.into()),
        )
    }

    /// The value in an optional that has a tag. If there is none, it takes the exit.
    pub fn unwrap(&mut self, optional: &Val, exit: IfNone) -> Val {
        self.when(optional.word(), |l| l.exit_with_none(exit, optional.word()));
        optional.part(1, optional.words.len() - 1)
    }

    /// Lowers code that takes the exit, for this cause, by jumping to its label.
    pub fn or_none<T>(
        &mut self,
        exit: IfNone,
        cause: Word,
        lower: impl FnOnce(&mut Self, Label) -> T,
    ) -> T {
        match exit {
            IfNone::Jump(label) => lower(self, label),
            _ => self.or_else(lower, |l| l.exit_with_none(exit, cause)),
        }
    }

    /// Like [`exit_with_none`](Self::exit_with_none). If the `none` is an error on the hint, the
    /// message can say more than its cause: `reason` words it from the value that led to it.
    pub fn exit_with_none_because(
        &mut self,
        exit: IfNone,
        cause: Word,
        value: &Val,
        reason: impl Fn(&Runtime, &[i64]) -> String + Send + Sync + 'static,
    ) {
        match exit {
            IfNone::Error(Location { span, frame })
                if frame == self.ir.location().frame && self.ir.span().to(span) == span =>
            {
                let span = self.ir.span();
                self.ir.trap("unexpected_none", &value.words, move |rt, words| {
                    none_error().at(span, reason(rt, words))
                });
            }
            _ => self.exit_with_none(exit, cause),
        }
    }

    pub fn exit_with_none(&mut self, exit: IfNone, cause: Word) {
        match exit {
            IfNone::Jump(label) => self.ir.jump(label),
            IfNone::Record(label, tag) => {
                self.ir.set(tag, cause);
                self.ir.jump(label);
            }
            IfNone::Error(Location { span, frame }) => {
                self.at_location(Location { frame, ..self.ir.location() }, |l| {
                    l.ir.trap("unexpected_none", &[cause], move |rt, words| {
                        unexpected_none(rt, words[0], span)
                    });
                })
            }
        }
    }
}

fn none_error() -> Diagnostic {
    Diagnostic::error("unexpected-none", "this is `none`, and a value is needed")
        .help("give it a fallback with `??`, or test it with `if let` or `when let`")
}

fn unexpected_none(rt: &Runtime, tag: i64, span: Span) -> Diagnostic {
    let error = none_error();
    match rt.schema.cause(tag) {
        cause if cause.text.is_empty() => error.at(span, ""),
        cause if cause.span.to(span) == span => error.at(cause.span, cause.text.clone()),
        cause => error
            .at(span, "needed here")
            .at(cause.span, format!("the `none` comes from here: {}", cause.text)),
    }
}
