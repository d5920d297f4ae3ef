//! Expressions, for their values.

use super::Lowerer;
use super::emit::field;
use super::optionals::{IfNone, decides_presence};
use super::survey::item_type;
use super::value::Val;
use crate::builtins::Builtin;
use crate::diagnostic::Diagnostic;
use crate::ir::Word;
use crate::program::{Expr, ExprKind, GlobalId, TilesId, Type};
use crate::runtime::Style;
use crate::runtime::schema::LayoutId;
use crate::runtime::world::geometry::offset;
use crate::runtime::world::shape_of;

impl Lowerer<'_> {
    pub(super) fn value(&mut self, expr: &Expr) -> Val {
        if let Some(stretch) = self.steady_loop(expr) {
            return self.cached(stretch, expr);
        }
        self.at(expr.span, |l| match decides_presence(expr) {
            true => l.optional(&expr.ty, |l, exit| l.some(expr, exit)),
            false => l.evaluate(expr),
        })
    }

    /// The value of an expression that is one word.
    pub(super) fn word(&mut self, expr: &Expr) -> Word {
        self.value(expr).word()
    }

    fn evaluate(&mut self, expr: &Expr) -> Val {
        match &expr.kind {
            ExprKind::Int(value) => Val::of(*value),
            ExprKind::Text(text) => {
                Val::of(self.constant(LayoutId::WORDS, text.chars().map(|it| it as i64).collect()))
            }
            ExprKind::Format(parts) => self.format(parts),
            ExprKind::Shape(cells) => {
                let shape = shape_of(cells.iter().map(|&(row, column)| offset(0, row, column)));
                Val::of(self.constant(LayoutId::WORDS, shape))
            }
            ExprKind::None => {
                let cause = self.cause("it is written here");
                self.none(&expr.ty, cause)
            }
            ExprKind::Local(local) => self.local(*local),
            ExprKind::Global(global) => self.global(*global),
            ExprKind::Layer(_) => Val::default(),
            ExprKind::LayerAt(layer, cell) => self.layer_at(*layer, cell),
            ExprKind::Wrap(inner) => Val::joined([&Val::of(0), &self.value(inner)]),
            ExprKind::Unwrap(inner) => self.some(inner, IfNone::Error(inner.span, self.cx.frame)),
            ExprKind::Fallback(subject, fallback) => self.choose(
                &expr.ty,
                |l, otherwise| l.some(subject, IfNone::Jump(otherwise)),
                |l| l.value(fallback),
            ),
            ExprKind::Compare(comparison, left, right) if !matches!(left.ty, Type::Optional(_)) => {
                Val::of(self.compare(*comparison, left, right))
            }
            ExprKind::Not(inner) => {
                let truth = self.word(inner);
                Val::of(self.eq(truth, 0))
            }
            ExprKind::Present(..)
            | ExprKind::And(..)
            | ExprKind::Or(..)
            | ExprKind::Compare(..)
            | ExprKind::In(..) => Val::of(self.truth(expr)),
            ExprKind::If(condition, then, otherwise) => self.choose(
                &expr.ty,
                |l, untrue| {
                    l.branch(condition, false, untrue);
                    l.value(then)
                },
                |l| l.value(otherwise),
            ),
            ExprKind::Block(block, value) => self.scoped(|l| {
                l.statements_in_scope(block);
                l.value(value)
            }),
            ExprKind::NoMatch(subject) => {
                let (value, ty) = (self.value(subject), subject.ty.clone());
                self.trap(&value.words, move |rt, words| {
                    let message = format!(
                        "no arm of this `match` is for {}",
                        rt.show(&ty, words, Style::Source)
                    );
                    Diagnostic::error("no-match", message)
                        .help("add an arm for it, or a last arm `_: ...`")
                });
                self.zero(&expr.ty)
            }
            ExprKind::Compound(members) => Val::joined(&self.arguments(members, false)),
            ExprKind::Member(whole, index) => {
                let value = self.value(whole);
                self.member(&whole.ty, &value, *index).1
            }
            ExprKind::Collection(items) => {
                let items = self.arguments(items, false);
                self.collection(&expr.ty, &items)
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
                Val::of(self.below(self.sub(tile, i64::from(places.start)), places.len() as i64))
            }
            ExprKind::TileValue(tile, tiles) => self.tile_value(tile, *tiles, &expr.ty),
            ExprKind::MakeTile(tiles, variant, value) => self.make_tile(*tiles, *variant, value),
            ExprKind::AllPieces(kind) => {
                let kind = *kind;
                Val::of(self.make([], move |rt, []| rt.all_pieces(kind)))
            }
            ExprKind::IsKind(piece, kind) => {
                let piece = self.word(piece);
                Val::of(self.is_kind(piece, *kind))
            }
            ExprKind::Field(piece, kind, index) => {
                let at = field(self.word(piece), self.schema.kinds[kind.index()].fields[*index]);
                self.load_value(at, self.schema.width(&expr.ty))
            }
            ExprKind::Call(function, arguments) => self.call(*function, arguments),
            ExprKind::Builtin(builtin, arguments) => self.builtin(expr, *builtin, arguments),
            ExprKind::After(value, action) => self.observe_after(expr, value, action),
            ExprKind::Place(placement) => Val::of(self.place(placement, true)),
            ExprKind::Push(piece, dir) => {
                let args = [self.word(piece), self.word(dir)];
                self.push(&piece.ty, args);
                Val::of(self.make([], |rt, []| rt.staged_pieces()))
            }
            ExprKind::Repeat(repeat) => self.repeat(repeat, &expr.ty),
            ExprKind::Chain { .. } | ExprKind::PieceAt(..) | ExprKind::Mark(..) => {
                unreachable!("these decide their own presence")
            }
        }
    }

    /// The value of the first, unless that jumps to the label, and then of the second.
    pub(super) fn choose(
        &mut self,
        ty: &Type,
        first: impl FnOnce(&mut Self, crate::ir::Label) -> Val,
        second: impl FnOnce(&mut Self) -> Val,
    ) -> Val {
        let result = self.merge(ty);
        self.or_else(
            |l, otherwise| {
                let value = l.scoped(|l| first(l, otherwise));
                l.give(&result, &value);
            },
            |l| {
                let value = second(l);
                l.give(&result, &value);
            },
        );
        result.val()
    }

    pub(super) fn global(&self, global: GlobalId) -> Val {
        let (at, variable) = (self.schema.globals[global.index()].at, &self.program[global]);
        let width = self.schema.width(&variable.ty);
        match variable.mutable {
            true => self.load_value(field(at, 0), width),
            false => Val::from_words((0..width as i64).map(|word| self.frozen(at + word * 8))),
        }
    }

    fn format(&mut self, parts: &[Expr]) -> Val {
        let words = Val::joined(&self.arguments(parts, false)).words;
        let types: Vec<_> =
            parts.iter().map(|part| (part.ty.clone(), self.schema.width(&part.ty))).collect();
        Val::of(self.make_all(&words, move |rt, mut words| {
            let mut text = String::new();
            for (ty, width) in &types {
                rt.write_shown(&mut text, ty, words, Style::Output);
                words = &words[*width..];
            }
            rt.heap.text_of(&text)
        }))
    }

    fn variant_values(&self, tiles: TilesId, variant: usize) -> Word {
        self.frozen(self.schema.tile_values[tiles.index()] + variant as i64 * 8)
    }

    fn tile_value(&mut self, tile: &Expr, tiles: TilesId, ty: &Type) -> Val {
        let (tile, result) = (self.word(tile), self.merge(ty));
        self.labelled(|l, found| {
            for (index, variant) in l.program[tiles].variants.iter().enumerate() {
                if variant.values.is_some() {
                    let place = l.sub(tile, i64::from(variant.places.start));
                    l.when(l.below(place, variant.places.len() as i64), |l| {
                        l.give(&result, &l.item(l.data(l.variant_values(tiles, index)), place, ty));
                        l.jump(found);
                    });
                }
            }
            l.trap(&[tile], move |rt, tile| {
                let message =
                    format!("{} has no value", rt.show(&Type::Tile(tiles), tile, Style::Source));
                Diagnostic::error("no-tile-value", message).help("test the tile with `is` first")
            });
        });
        let value = result.val().borrowed(false);
        let lists =
            self.program[tiles].variants.iter().filter_map(|variant| variant.values.as_ref());
        if lists.clone().all(lists_units) { self.unit(value.word()) } else { value }
    }

    fn make_tile(&mut self, tiles: TilesId, index: usize, value: &Expr) -> Val {
        let variant = &self.program[tiles].variants[index];
        let ty = variant.values.as_ref().map_or(&value.ty, |values| item_type(&values.ty)).clone();
        let (wanted, tile) = (self.value(value), self.register());
        let (data, kinds) = (self.data(self.variant_values(tiles, index)), self.schema.words(&ty));
        self.labelled(|l, found| {
            l.count_up(0, (variant.places.len() as i64).into(), |l, place| {
                let same = l.equal(&kinds, &l.item(data, place, &ty), &wanted);
                l.set(tile, l.add(place, i64::from(variant.places.start)));
                l.jump_if(same, found);
            });
            let name = variant.name.clone();
            l.trap(&wanted.words, move |rt, words| {
                let message =
                    format!("no `{name}` has the value {}", rt.show(&ty, words, Style::Source));
                Diagnostic::error("no-such-tile", message)
            });
        });
        Val::of(tile)
    }
}

/// Whether a list is plainly one of directions to neighbours.
fn lists_units(list: &Expr) -> bool {
    use Builtin::*;
    let is_unit = |dir: &Expr| {
        matches!(
            dir.kind,
            ExprKind::Builtin(
                East | West | North | South | NorthEast | NorthWest | SouthEast | SouthWest,
                _
            )
        )
    };
    match &list.kind {
        ExprKind::Collection(dirs) => dirs.iter().all(is_unit),
        kind => matches!(kind, ExprKind::Builtin(Sides | Diagonals | Compass, _)),
    }
}
