//! Going through the items of any list. Where the pass cannot tell, the list is never stored.

use super::Lowerer;
use super::calls::BUDGET;
use super::control::Length;
use super::lists::{Sequence, Store};
use super::pass::Pass;
use super::survey::item_type;
use super::value::Val;
use crate::builtins::Builtin;
use crate::diagnostic::Diagnostic;
use crate::ir::{CheckedOp, Word};
use crate::program::{Aggregate, Body, Expr, ExprKind, Node, Resource, Type};
use crate::runtime::heap::Choice;

/// The greatest weight that unrolling may give a loop.
const UNROLLED_WEIGHT: u32 = 260;

/// Lowers the pass for one item. It may be called more than once, if the loop is unrolled.
pub(super) type Visit<'a, 'p> = &'a mut dyn FnMut(&mut Lowerer<'p>, Val);

/// Whether a built-in makes its items one at a time.
pub(super) fn is_lazy(builtin: Builtin) -> bool {
    use Builtin::*;
    matches!(
        builtin,
        Neighbors
            | Ray
            | Squares
            | Blocks
            | Placements
            | Take
            | Drop
            | Enumerate
            | Zip
            | Pairwise
            | Runs
            | Chunks
            | Keys
            | Values
            | Combinations
            | Subsets
            | Permutations
            | Arrangements
            | Product
    )
}

impl<'p> Lowerer<'p> {
    pub(super) fn each(&mut self, source: &Expr, pass: Pass<'_>, visit: Visit<'_, 'p>) {
        self.each_viewed(source, pass, &mut |l, item| {
            let item = l.stored(item);
            visit(l, item);
        });
    }

    /// The same, but an item may be a view.
    pub(super) fn each_viewed(&mut self, source: &Expr, pass: Pass<'_>, visit: Visit<'_, 'p>) {
        let (outer, pieces) = (self.cx, u32::from(self.program.holds_pieces(&source.ty, None)));
        let loops = self.stretches.len();
        let visit: Visit<'_, 'p> =
            &mut |l, item| l.within(outer, |l| l.outside_source(loops, |l| visit(l, item)));
        self.piece_cursors += pieces;
        let source = self.unchained(source);
        self.at(source.span, |l| l.produce(source, pass.within_source(), visit));
        self.piece_cursors -= pieces;
    }

    fn produce(&mut self, source: &Expr, pass: Pass<'_>, visit: Visit<'_, 'p>) {
        if let Some(items) = self.view_in(source) {
            return self.count_up(0, items.length, |l, index| visit(l, l.item_of(&items, index)));
        }
        let is_stale = |l: &Self| {
            !pass.is_read_only() && pass.disturbs(&l.program.effects_of_expr(source).reads)
        };
        match &source.kind {
            ExprKind::Range(low, high, inclusive) => {
                let (low, high) = (self.word(low), self.word(high));
                let end = self.checked(CheckedOp::Add, high, i64::from(*inclusive));
                self.stride_up(low, end, 1.into(), Length::Unbounded, |l, number| {
                    visit(l, Val::of(number))
                });
            }
            ExprKind::ToList(whole) => self.each_part(whole, item_type(&source.ty), pass, visit),
            ExprKind::Collection(items) => {
                let items = self.arguments(items, !pass.is_read_only());
                self.each_value(&source.ty, items, pass, visit);
            }
            ExprKind::Builtin(
                builtin @ (Builtin::Sides | Builtin::Diagonals | Builtin::Compass),
                _,
            ) => {
                let dirs = self.directions(*builtin).iter().map(|dir| Val::of(*dir)).collect();
                self.each_value(&source.ty, dirs, pass, visit);
            }
            ExprKind::Builtin(Builtin::Neighbors | Builtin::Ray, _)
                if pass.disturbs(&[Resource::Topology]) =>
            {
                self.each_of_value(source, pass, visit);
            }
            ExprKind::Builtin(builtin, arguments) if is_lazy(*builtin) => {
                self.each_made(*builtin, arguments, item_type(&source.ty), pass, visit);
            }
            _ if is_stale(self) || self.is_steady_selection(source) => {
                self.each_of_value(source, pass, visit)
            }
            ExprKind::Builtin(Builtin::Cells, piece) if self.is_chain(&piece[0].ty) => {
                let cells = self.sequence(source);
                self.count_up(0, cells.length, |l, index| visit(l, l.item_of(&cells, index)));
            }
            ExprKind::Pieces(kind) => self.each_on_board(*kind, false, visit),
            ExprKind::PiecesOn(kind, cell) => {
                let cell = self.value(cell);
                self.each_piece_on(*kind, &cell, visit);
            }
            ExprKind::Aggregate(Aggregate::List, it) => {
                let pass = pass.heavier_by(self.weight(Node::Expr(&it.item)));
                self.clauses(&it.clauses, pass, &mut |l| {
                    let item = l.value(&it.item);
                    visit(l, item);
                });
            }
            ExprKind::Call(function, arguments) if self.streams(*function) => {
                let arguments = self.arguments(arguments, false);
                self.inline(*function, arguments, |l| match &l.program[*function].body {
                    Body::Regions(regions) => l.each_region(regions, pass, visit),
                    Body::Def(body) => l.each_viewed(body, pass, visit),
                    _ => unreachable!("nothing else gives a list"),
                });
            }
            _ => self.each_of_value(source, pass, visit),
        }
    }

    /// The value of a source, which stays as it is whatever a pass does.
    pub(super) fn fixed_source(&mut self, source: &Expr, pass: Pass<'_>) -> Val {
        let value = self.value(source);
        if pass.is_read_only() { value } else { self.keep(&source.ty, value) }
    }

    fn each_of_value(&mut self, source: &Expr, pass: Pass<'_>, visit: Visit<'_, 'p>) {
        let list = self.fixed_source(source, pass);
        self.each_stored(list.word(), item_type(&source.ty), &mut |l, item| {
            visit(l, item.borrowed(list.borrowed))
        });
    }

    fn each_value(&mut self, list: &Type, items: Vec<Val>, pass: Pass<'_>, visit: Visit<'_, 'p>) {
        let weight = pass.weight().saturating_mul(items.len() as u32);
        if items.len() == 1 || (weight <= UNROLLED_WEIGHT && self.emitted() < BUDGET) {
            return items.into_iter().for_each(|item| visit(self, item));
        }
        let are_units = *item_type(list) == Type::Dir && items.iter().all(|dir| self.is_unit(dir));
        let stored = self.collection(list, &items);
        self.each_stored(stored.word(), item_type(list), &mut |l, item| {
            visit(l, if are_units { l.unit(item.word()) } else { item });
        });
    }

    /// The items of something that is not a list.
    fn each_part(&mut self, whole: &Expr, ty: &Type, pass: Pass<'_>, visit: Visit<'_, 'p>) {
        if whole.ty == Type::World || matches!(whole.kind, ExprKind::Builtin(Builtin::World, _)) {
            return self.each_in_world(visit);
        }
        let value = self.fixed_source(whole, pass);
        match whole.ty {
            Type::Area => self.each_in_area(&value, visit),
            Type::Reach => self.each_reached(value.word(), visit),
            Type::Text => self.each_stored(value.word(), &Type::Int, &mut |l, code| {
                let character = l.character(code.word());
                visit(l, character);
            }),
            _ => {
                self.host([value.word()], |rt, [table]| rt.heap.put_in_order(table));
                self.each_stored(value.word(), ty, visit);
            }
        }
    }

    fn each_made(
        &mut self,
        builtin: Builtin,
        arguments: &[Expr],
        ty: &Type,
        pass: Pass<'_>,
        visit: Visit<'_, 'p>,
    ) {
        let source = &arguments[0];
        match builtin {
            Builtin::Neighbors => self.each_neighbor(source, &arguments[1], pass, visit),
            Builtin::Ray => self.each_on_ray(source, &arguments[1], visit),
            Builtin::Squares | Builtin::Blocks => {
                let size = self.positive(source, "a square's size");
                self.each_square(size, builtin == Builtin::Blocks, visit);
            }
            Builtin::Placements => {
                let shape = self.fixed_source(source, pass).word();
                self.each_placement(shape, visit);
            }
            Builtin::Take => self.labelled(|l, done| {
                let left = l.counter(&arguments[1]);
                l.jump_if(l.le(left, 0), done);
                l.each(source, pass, &mut |l, item| {
                    visit(l, item);
                    l.increase(left, -1);
                    l.jump_unless(left, done);
                });
            }),
            Builtin::Drop => {
                let left = self.counter(&arguments[1]);
                self.each(source, pass, &mut |l, item| {
                    l.either(l.lt(0, left), |l| l.increase(left, -1), |l| visit(l, item));
                });
            }
            Builtin::Enumerate => {
                let index = self.counter(&arguments[1]);
                self.each(source, pass, &mut |l, item| {
                    visit(l, Val::joined([&Val::of(l.variable(index)), &item]));
                    let next = l.checked(CheckedOp::Add, index, 1);
                    l.set(index, next);
                });
            }
            Builtin::Zip => self.labelled(|l, done| {
                let (other, index) = (l.fixed_sequence(&arguments[1], pass), l.variable(0));
                l.each(source, pass, &mut |l, item| {
                    l.jump_unless(l.lt(index, other.length), done);
                    visit(l, Val::joined([&item, &l.item_of(&other, index.into())]));
                    l.increase(index, 1);
                });
            }),
            Builtin::Pairwise => {
                let items = self.fixed_sequence(source, pass);
                // A range is not stored, so memory sets no bound to its length.
                let is_range = matches!(items.store, Store::Numbers { .. });
                let length = if is_range { Length::Unbounded } else { Length::Bounded };
                self.stride_up(1.into(), items.length, 1.into(), length, |l, index| {
                    visit(
                        l,
                        Val::joined([
                            &l.item_of(&items, l.sub(index, 1)),
                            &l.item_of(&items, index),
                        ]),
                    );
                });
            }
            Builtin::Runs | Builtin::Chunks => {
                self.each_stretch(source, arguments.get(1), pass, visit)
            }
            Builtin::Keys | Builtin::Values => {
                let Type::Map(key, value) = &source.ty else { unreachable!("these take a map") };
                let start = if builtin == Builtin::Keys { 0 } else { self.schema.width(key) };
                let (entry, width) = (
                    Type::Tuple([(**key).clone(), (**value).clone()].into()),
                    self.schema.width(ty),
                );
                self.each_part(source, &entry, pass, &mut |l, entry| {
                    visit(l, entry.part(start, width))
                });
            }
            _ => self.each_selection(builtin, arguments, pass, visit),
        }
    }

    fn counter(&mut self, start: &Expr) -> crate::ir::Reg {
        let start = self.word(start);
        self.variable(start)
    }

    fn positive(&mut self, number: &Expr, what: &'static str) -> Word {
        let number = self.word(number);
        self.when(self.le(number, 0), |l| {
            l.trap(&[number], move |_, words| {
                Diagnostic::error("bad-size", format!("{what} is at least 1, not {}", words[0]))
            });
        });
        number
    }

    fn fixed_sequence(&mut self, source: &Expr, pass: Pass<'_>) -> Sequence {
        if pass.is_read_only() || matches!(source.kind, ExprKind::Range(..)) {
            return self.sequence(source);
        }
        let list = self.fixed_source(source, pass);
        self.stored_sequence(&list, item_type(&source.ty))
    }

    /// The stretches of a given size, or without one those of equal items.
    fn each_stretch(
        &mut self,
        source: &Expr,
        size: Option<&Expr>,
        pass: Pass<'_>,
        visit: Visit<'_, 'p>,
    ) {
        let (list, ty) = (self.fixed_source(source, pass), item_type(&source.ty));
        let size = size.map(|size| self.positive(size, "a chunk's size"));
        let (items, kinds, layout) =
            (self.stored_sequence(&list, ty), self.schema.words(ty), self.schema.layout_of(ty));
        let shelf = (!self.schema.has_handles(ty)).then(|| self.shelf(layout));
        let end = self.variable(0);
        self.looped(Length::Bounded, |l, done| {
            let start = Word::from(l.variable(end));
            l.jump_unless(l.lt(start, items.length), done);
            if let Some(size) = size {
                l.increase(end, l.min(size, l.sub(items.length, start)));
            } else {
                let first = l.item_of(&items, start);
                l.looped(Length::Bounded, |l, ended| {
                    l.increase(end, 1);
                    l.jump_unless(l.lt(end, items.length), ended);
                    let same = l.equal(&kinds, &first, &l.item_of(&items, end.into()));
                    l.jump_unless(same, ended);
                });
            }
            let stretch = match shelf {
                Some(shelf) => l.view(l.slice(&items, start, end.into()), shelf),
                None => {
                    Val::of(l.make([list.word(), start, end.into()], |rt, [list, start, end]| {
                        rt.heap.slice(list, start, end)
                    }))
                }
            };
            visit(l, stretch);
        });
    }

    /// Combinations, subsets, permutations and products.
    fn each_selection(
        &mut self,
        builtin: Builtin,
        arguments: &[Expr],
        pass: Pass<'_>,
        visit: Visit<'_, 'p>,
    ) {
        let items = self.fixed_source(&arguments[0], pass).word();
        let choice = match builtin {
            Builtin::Combinations | Builtin::Subsets => Choice::Combination,
            Builtin::Product => Choice::Product,
            _ => Choice::Permutation,
        };
        let mut of_size = |l: &mut Self, size: Word| {
            let indices = l.make([items, size], move |rt, [items, size]| {
                Ok(rt.heap.first_choice(choice, items, size)?.unwrap_or(0))
            });
            l.when(indices, |l| {
                l.looped(Length::Unbounded, |l, done| {
                    let args = [items, size, indices];
                    let chosen = l.make(args, move |rt, [items, size, indices]| {
                        rt.heap.chosen(choice, items, size, indices)
                    });
                    visit(l, Val::of(chosen));
                    let more = l.act(args, move |rt, [items, size, indices]| {
                        rt.heap.next_choice(choice, items, size, indices)
                    });
                    l.jump_unless(more, done);
                });
            });
        };
        let size = match arguments.get(1) {
            Some(size) => self.word(size),
            None => self.length(items),
        };
        match builtin {
            Builtin::Subsets => self.count_up(0, self.add(size, 1), of_size),
            _ => of_size(self, size),
        }
    }
}
