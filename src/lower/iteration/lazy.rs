//! The built-ins that make their items one at a time.

use super::Visit;
use super::pass::Pass;
use super::sequences::{Sequence, Storage};
use crate::builtins::Builtin;
use crate::diagnostic::Diagnostic;
use crate::ir::{CheckedOp, Label, Reg, Structured, Word};
use crate::lower::Lowerer;
use crate::lower::emit::{Loops, TripCount, Val};
use crate::program::{Expr, Type};
use crate::runtime::heap::Choice;

/// Whether [`Lowerer::each_of_builtin`] has an arm for a built-in.
pub(in crate::lower) fn is_lazy(builtin: Builtin) -> bool {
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
    /// `ty` is the type of an item.
    pub(super) fn each_of_builtin(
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
                let shape = self.stable_source(source, pass).word();
                self.each_placement(shape, visit);
            }
            Builtin::Take => self.block(|l, done| {
                let left = l.counter(&arguments[1]);
                l.ir.jump_if(l.ir.le(left, 0), done);
                l.each(source, pass, &mut |l, item| {
                    visit(l, item);
                    l.ir.increase(left, -1);
                    l.ir.jump_unless(left, done);
                });
            }),
            Builtin::Drop => {
                let left = self.counter(&arguments[1]);
                self.each(source, pass, &mut |l, item| {
                    l.if_else(l.ir.lt(0, left), |l| l.ir.increase(left, -1), |l| visit(l, item));
                });
            }
            Builtin::Enumerate => {
                let index = self.counter(&arguments[1]);
                self.each(source, pass, &mut |l, item| {
                    visit(l, Val::joined([&Val::of(l.ir.variable(index)), &item]));
                    let next = l.ir.checked(CheckedOp::Add, index, 1);
                    l.ir.set(index, next);
                });
            }
            Builtin::Zip => self.block(|l, done| {
                let (other, index) = (l.stable_sequence(&arguments[1], pass), l.ir.variable(0));
                l.each(source, pass, &mut |l, item| {
                    l.ir.jump_unless(l.ir.lt(index, other.length), done);
                    visit(l, Val::joined([&item, &l.item_of(&other, index.into())]));
                    l.ir.increase(index, 1);
                });
            }),
            Builtin::Pairwise => {
                let items = self.stable_sequence(source, pass);
                self.stride_up(1.into(), items.length, 1.into(), items.trips(), |l, index| {
                    visit(
                        l,
                        Val::joined([
                            &l.item_of(&items, l.ir.sub(index, 1)),
                            &l.item_of(&items, index),
                        ]),
                    );
                });
            }
            Builtin::Runs | Builtin::Chunks => {
                self.each_sublist(source, arguments.get(1), pass, visit)
            }
            Builtin::Keys | Builtin::Values => {
                let Type::Map(key, value) = &source.ty else { unreachable!("these take a map") };
                let start = if builtin == Builtin::Keys { 0 } else { self.values.width(key) };
                let (entry, width) = (
                    Type::Tuple([(**key).clone(), (**value).clone()].into()),
                    self.values.width(ty),
                );
                self.each_converted(source, &entry, pass, &mut |l, entry| {
                    visit(l, entry.part(start, width))
                });
            }
            Builtin::Combinations | Builtin::Subsets => {
                self.each_selection(builtin, Choice::Combination, arguments, pass, visit)
            }
            Builtin::Permutations | Builtin::Arrangements => {
                self.each_selection(builtin, Choice::Permutation, arguments, pass, visit)
            }
            Builtin::Product => {
                self.each_selection(builtin, Choice::Product, arguments, pass, visit)
            }
            _ => unreachable!("`is_lazy` lists `{}`, which has no arm", builtin.entry().name),
        }
    }

    fn counter(&mut self, start: &Expr) -> Reg {
        let start = self.word(start);
        self.ir.variable(start)
    }

    /// The value of a size. It is an error if that is less than 1.
    fn positive(&mut self, number: &Expr, what: &'static str) -> Word {
        let number = self.word(number);
        self.when(self.ir.le(number, 0), |l| {
            l.ir.trap("bad_size", &[number], move |_, words| {
                Diagnostic::error("bad-size", format!("{what} is at least 1, not {}", words[0]))
            });
        });
        number
    }

    /// `chunks` of a given size, or without one the `runs` of equal items.
    fn each_sublist(
        &mut self,
        source: &Expr,
        size: Option<&Expr>,
        pass: Pass<'_>,
        visit: Visit<'_, 'p>,
    ) {
        let (list, ty) = (self.stable_source(source, pass), source.ty.item_type());
        let size = size.map(|size| self.positive(size, "a chunk's size"));
        let (items, kinds, layout) = (
            self.stored_sequence(&list, ty),
            self.values.word_kinds(ty),
            self.values.layout_of(ty),
        );
        let buffer = (!self.schema().has_handles(ty)).then(|| self.view_buffer(layout));
        let end = self.ir.variable(0);
        self.emit_loop(TripCount::Bounded, |l, done| {
            let start = Word::from(l.ir.variable(end));
            l.ir.jump_unless(l.ir.lt(start, items.length), done);
            if let Some(size) = size {
                l.ir.increase(end, l.ir.min(size, l.ir.sub(items.length, start)));
            } else {
                let first = l.item_of(&items, start);
                l.emit_loop(TripCount::Bounded, |l, ended| {
                    l.ir.increase(end, 1);
                    l.ir.jump_unless(l.ir.lt(end, items.length), ended);
                    let same = l.values.equal(&kinds, &first, &l.item_of(&items, end.into()));
                    l.ir.jump_unless(same, ended);
                });
            }
            let sublist = match buffer {
                Some(buffer) => l.view(l.slice(&items, start, end.into()), buffer),
                None => Val::of(l.ir.call_allocating(
                    "slice",
                    [list.word(), start, end.into()],
                    |rt, [list, start, end]| rt.heap.slice(list, start, end),
                )),
            };
            visit(l, sublist);
        });
    }

    /// Combinations, subsets, permutations and products. The runtime steps a list of indices.
    fn each_selection(
        &mut self,
        builtin: Builtin,
        choice: Choice,
        arguments: &[Expr],
        pass: Pass<'_>,
        visit: Visit<'_, 'p>,
    ) {
        let items = self.stable_source(&arguments[0], pass).word();

        let ty = arguments[0].ty.item_type();
        let is_viewed = choice != Choice::Product && !self.schema().has_handles(ty);
        let layout = self.values.layout_of(ty);
        let buffer = is_viewed.then(|| self.view_buffer(layout));
        let mut of_size = |l: &mut Self, size: Word| {
            let indices =
                l.ir.call_allocating("first_choice", [items, size], move |rt, [items, size]| {
                    Ok(rt.heap.first_choice(choice, items, size)?.unwrap_or(0))
                });
            l.when(indices, |l| {
                l.emit_loop(TripCount::Unbounded, |l, done| {
                    let args = [items, size, indices];
                    let chosen = match buffer {
                        Some(buffer) => {
                            let [data, indices] = [items, indices].map(|it| l.values.data(it));
                            let store = Storage::Chosen { data, indices, ty: ty.clone() };
                            l.view(Sequence { length: size, store }, buffer)
                        }
                        None => Val::of(l.ir.call_allocating(
                            "chosen",
                            args,
                            move |rt, [items, size, indices]| {
                                rt.heap.chosen(choice, items, size, indices)
                            },
                        )),
                    };
                    visit(l, chosen);
                    l.next_choice(choice, args, done);
                });
            });
        };
        let size = match arguments.get(1) {
            Some(size) => self.word(size),
            None => self.values.length(items),
        };
        match builtin {
            Builtin::Subsets => self.count_up(0, self.ir.add(size, 1), of_size),
            _ => of_size(self, size),
        }
    }

    /// Moves the indices on, or jumps after the last choice. Most combinations follow from raising
    /// the last index, which needs no call.
    fn next_choice(&mut self, choice: Choice, args: [Word; 3], done: Label) {
        let [items, size, indices] = args;
        self.or_else(
            |l, carries| {
                l.ir.jump_unless(
                    if choice == Choice::Combination { size } else { 0.into() },
                    carries,
                );
                let last = l.values.item_address(l.values.data(indices), l.ir.sub(size, 1), 1);
                let raised = l.ir.add(l.ir.load(last), 1);
                l.ir.jump_unless(l.ir.lt(raised, l.values.length(items)), carries);
                l.ir.store(last, raised);
            },
            |l| {
                let more =
                    l.ir.call_infallible("next_choice", args, move |rt, [items, size, at]| {
                        rt.heap.next_choice(choice, items, size, at)
                    });
                l.ir.jump_unless(more, done);
            },
        );
    }
}
