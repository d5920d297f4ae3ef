//! Expressions, for their values.

use super::optionals::jumps_on_none;
use crate::diagnostic::Diagnostic;
use crate::ir::{Label, Structured, Word, field};
use crate::lower::Lowerer;
use crate::lower::context::IfNone;
use crate::lower::emit::Val;
use crate::program::{Expr, ExprKind, GlobalId, Node, Type};
use crate::runtime::Style;
use crate::runtime::schema::LayoutId;
use crate::runtime::world::geometry::offset;
use crate::runtime::world::shape_of;

impl Lowerer<'_> {
    pub fn value(&mut self, expr: &Expr) -> Val {
        if let Some(invariance) = self.invariant_in(expr) {
            return self.cached(invariance, expr);
        }
        self.at(expr.span, |l| match jumps_on_none(expr) {
            true => l.tagged(&expr.ty, |l, exit| l.unwrapped(expr, exit)),
            false => l.evaluate(expr),
        })
    }

    /// The value of an expression that is one word.
    pub fn word(&mut self, expr: &Expr) -> Word {
        self.value(expr).word()
    }

    /// The values of several expressions, in order.
    pub fn values_of(&mut self, exprs: &[Expr]) -> Vec<Val> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    /// The value of an expression, safe from whatever is assigned while it is in use.
    pub fn retained(&mut self, expr: &Expr) -> Val {
        let value = self.value(expr);
        self.values.retain(&expr.ty, value)
    }

    /// Like [`values_of`](Self::values_of), but each is retained if an assignment may follow.
    pub fn values_before_writes(&mut self, exprs: &[Expr], may_write: bool) -> Vec<Val> {
        let lower = if may_write { Self::retained } else { Self::value };
        exprs.iter().map(|expr| lower(self, expr)).collect()
    }

    fn evaluate(&mut self, expr: &Expr) -> Val {
        match &expr.kind {
            ExprKind::Int(value) => Val::of(*value),
            ExprKind::Text(text) => Val::of(
                self.values.constant(LayoutId::WORDS, text.chars().map(|it| it as i64).collect()),
            ),
            ExprKind::Format(parts) => self.format(parts),
            ExprKind::Shape(cells) => {
                let shape = shape_of(cells.iter().map(|&(row, column)| offset(0, row, column)));
                Val::of(self.values.constant(LayoutId::WORDS, shape))
            }
            ExprKind::None => {
                let cause = self.cause("it is written here");
                self.values.none(&expr.ty, cause)
            }
            ExprKind::Local(local) => self.local(*local),
            ExprKind::Global(global) => self.global(*global),
            ExprKind::Layer(_) => Val::default(),
            ExprKind::LayerAt(layer, cell) => self.layer_at(*layer, cell),
            ExprKind::Wrap(inner) => Val::joined([&Val::of(0), &self.value(inner)]),
            ExprKind::Unwrap(inner) => {
                self.unwrapped(inner, IfNone::Error(self.location_at(inner.span)))
            }
            ExprKind::Fallback(subject, fallback) => self.choose(
                &expr.ty,
                |l, otherwise| l.unwrapped(subject, IfNone::Jump(otherwise)),
                |l| l.branch_value(fallback),
            ),
            ExprKind::Compare(comparison, left, right) if !matches!(left.ty, Type::Optional(_)) => {
                Val::of(self.compare(*comparison, left, right))
            }
            ExprKind::Not(inner) => {
                let truth = self.word(inner);
                Val::of(self.ir.eq(truth, 0))
            }
            ExprKind::Present(..)
            | ExprKind::And(..)
            | ExprKind::Or(..)
            | ExprKind::Compare(..)
            | ExprKind::In(..) => Val::of(self.truth(expr)),
            // A processor cannot guess the outcome of most tests of the state, so this has no branch.
            ExprKind::If(test, then, otherwise) if self.is_selection(test, [then, otherwise]) => {
                let (truth, [a, b]) = (self.word(test), [then, otherwise].map(|it| self.word(it)));
                Val::of(self.ir.select(truth, a, b)).borrowed(true)
            }
            ExprKind::If(condition, then, otherwise) => self.choose(
                &expr.ty,
                |l, untrue| {
                    l.branch(condition, false, untrue);
                    l.branch_value(then)
                },
                |l| l.branch_value(otherwise),
            ),
            ExprKind::Block(block, value) => self.scoped(|l| {
                l.statements_in_scope(block);
                l.value(value)
            }),
            ExprKind::NoMatch(subject) => {
                let (value, ty) = (self.value(subject), subject.ty.clone());
                self.ir.trap("no_match", &value.words, move |rt, words| {
                    let message = format!(
                        "no arm of this `match` is for {}",
                        rt.show(&ty, words, Style::Source)
                    );
                    Diagnostic::error("no-match", message)
                        .help("add an arm for it, or a last arm `_: ...`")
                });
                self.values.zero(&expr.ty)
            }
            ExprKind::Compound(members) => Val::joined(&self.values_of(members)),
            ExprKind::Member(whole, index) => {
                let value = self.value(whole);
                self.values.member(&whole.ty, &value, *index).1
            }
            ExprKind::Collection(items) => {
                let items = self.values_of(items);
                self.values.collection(&expr.ty, &items)
            }
            ExprKind::Index(base, index) => self.index(base, index),
            ExprKind::Aggregate(aggregate, it) => self.aggregate(*aggregate, it, &expr.ty),
            ExprKind::ToList(_)
            | ExprKind::Range(..)
            | ExprKind::Pieces(_)
            | ExprKind::PiecesOn(..) => self.collect(expr),
            ExprKind::IsVariant(tile, tiles, variant) => {
                let (tile, places) =
                    (self.word(tile), &self.program[*tiles].variants[*variant].places);
                Val::of(
                    self.ir.below(self.ir.sub(tile, i64::from(places.start)), places.len() as i64),
                )
            }
            ExprKind::TileValue(tile, tiles) => self.tile_value(tile, *tiles, &expr.ty),
            ExprKind::MakeTile(tiles, variant, value) => self.make_tile(*tiles, *variant, value),
            ExprKind::AllPieces(kind) => {
                let kind = *kind;
                Val::of(
                    self.ir.call_allocating("all_pieces", [], move |rt, []| rt.all_pieces(kind)),
                )
            }
            ExprKind::IsKind(piece, kind) => {
                let piece = self.word(piece);
                Val::of(self.world.is_kind(piece, *kind))
            }
            ExprKind::Field(piece, kind, index) => {
                let at = field(self.word(piece), self.schema().kinds[kind.index()].fields[*index]);
                self.values.load_value(at, self.values.width(&expr.ty))
            }
            ExprKind::Call(function, arguments) => self.call(*function, arguments),
            ExprKind::Builtin(builtin, arguments) => self.builtin(expr, *builtin, arguments),
            ExprKind::After(value, action) => self.observe_after(expr, value, action),
            ExprKind::Place(placement) => Val::of(self.place(placement, true)),
            ExprKind::TakeFrom(list) => self.take_from(list),
            ExprKind::Push(piece, dir) => {
                let args = [self.word(piece), self.word(dir)];
                self.push(&piece.ty, args);
                Val::of(self.ir.call_allocating("staged_pieces", [], |rt, []| rt.staged_pieces()))
            }
            ExprKind::Repeat(repeat) => {
                self.observe_trials(Node::Expr(expr), |l| l.repeat(repeat, &expr.ty))
            }
            ExprKind::Chain { .. } | ExprKind::PieceAt(..) | ExprKind::Mark(..) => {
                unreachable!("`value` lowers these as jumps")
            }
        }
    }

    /// Whether an `if` only picks one of two words that are at hand, by one comparison.
    fn is_selection(&self, test: &Expr, arms: [&Expr; 2]) -> bool {
        let is_at_hand = |arm: &Expr| match arm.kind {
            ExprKind::Int(_) | ExprKind::Text(_) => true,
            ExprKind::Local(_) | ExprKind::Global(_) => {
                matches!(arm.ty, Type::Int | Type::Bool | Type::Tile(_) | Type::Dir)
            }
            _ => false,
        };
        let is_comparison = match &test.kind {
            ExprKind::Compare(_, left, _) => !matches!(left.ty, Type::Optional(_)),
            kind => matches!(kind, ExprKind::IsVariant(..) | ExprKind::LayerAt(..)),
        };
        is_comparison && arms.into_iter().all(is_at_hand) && !self.are_passes_watched()
    }

    /// The value of one branch of an `if` or a `match`, or the fallback of a `??`.
    fn branch_value(&mut self, value: &Expr) -> Val {
        self.note_fired(value.span);
        self.value(value)
    }

    /// The value of `first`, unless that jumps to its label, and then the value of `second`.
    pub fn choose(
        &mut self,
        ty: &Type,
        first: impl FnOnce(&mut Self, Label) -> Val,
        second: impl FnOnce(&mut Self) -> Val,
    ) -> Val {
        let result = self.values.phi(ty);
        self.or_else(
            |l, otherwise| {
                let value = l.scoped(|l| first(l, otherwise));
                l.values.set_phi(&result, &value);
            },
            |l| {
                let value = second(l);
                l.values.set_phi(&result, &value);
            },
        );
        result.val()
    }

    pub fn global(&self, global: GlobalId) -> Val {
        let (at, variable) = (self.schema().globals[global.index()].at, &self.program[global]);
        let width = self.values.width(&variable.ty);
        match variable.mutable {
            true => self.values.load_value(field(at, 0), width),
            false => self.values.frozen_value(at, width),
        }
    }

    /// A text with values in it.
    fn format(&mut self, parts: &[Expr]) -> Val {
        let words = Val::joined(&self.values_of(parts)).words;
        let types: Vec<_> =
            parts.iter().map(|part| (part.ty.clone(), self.values.width(&part.ty))).collect();
        Val::of(self.ir.call_allocating_variadic("format", &words, move |rt, mut words| {
            let mut text = String::new();
            for (ty, width) in &types {
                rt.write_shown(&mut text, ty, words, Style::Output);
                words = &words[*width..];
            }
            rt.heap.text_of(&text)
        }))
    }
}
