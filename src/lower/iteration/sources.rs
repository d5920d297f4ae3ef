//! Goes through the items of any list. Where the pass cannot tell, the list is never stored.

use super::Visit;
use super::aggregates::{counts_a_comparison, is_quick_and_safe};
use super::lazy::is_lazy;
use super::pass::{Pass, UNROLLED_WEIGHT};
use crate::builtins::Builtin;
use crate::ir::{CheckedOp, Structured, Word, field, field_u32};
use crate::lower::Lowerer;
use crate::lower::emit::{Loops, TripCount, Val};
use crate::program::{Aggregate, Body, Expr, ExprKind, Node, Resource, Type};
use crate::runtime::heap::{Order, header};
use crate::runtime::pieces::kind_header;
use crate::runtime::places::Edit;

impl<'p> Lowerer<'p> {
    /// Lowers `visit` for each item of a source.
    pub fn each(&mut self, source: &Expr, pass: Pass<'_>, visit: Visit<'_, 'p>) {
        self.each_or_view(source, pass, &mut |l, item| {
            let item = l.materialize(item);
            visit(l, item);
        });
    }

    /// Like [`each`](Self::each), but an item may be a view, which has no words.
    pub(super) fn each_or_view(&mut self, source: &Expr, pass: Pass<'_>, visit: Visit<'_, 'p>) {
        // The pass is lowered inside the source's code, but belongs to the code around the loop.
        let (cx, location, scopes) =
            (self.cx, self.ir.location(), self.iteration.loop_scopes.len());
        let visit: Visit<'_, 'p> = &mut |l, item| {
            l.within(cx, |l| {
                l.at_location(location, |l| l.outside_source(scopes, |l| visit(l, item)))
            });
        };
        self.with_piece_cursor(self.program.holds_pieces(&source.ty, None), |l| {
            let source = l.skip_chain(source);
            l.at(source.span, |l| l.produce(source, pass.within_source(), visit));
        });
    }

    /// Chooses how to make the items. The arms above `is_stale` are safe whatever the pass writes.
    fn produce(&mut self, source: &Expr, pass: Pass<'_>, visit: Visit<'_, 'p>) {
        if let Some(items) = self.view_in(source) {
            return self.count_up(0, items.length, |l, index| visit(l, l.item_of(&items, index)));
        }
        let is_stale = |l: &Self| {
            !pass.is_read_only() && l.disturbs(pass, &l.program.effects_of_expr(source).reads)
        };
        match &source.kind {
            ExprKind::Range(low, high, inclusive) => {
                let (low, high) = (self.word(low), self.word(high));
                let end = self.ir.checked(CheckedOp::Add, high, i64::from(*inclusive));
                self.stride_up(low, end, 1.into(), TripCount::Unbounded, |l, number| {
                    visit(l, Val::of(number))
                });
            }
            ExprKind::ToList(whole) => {
                self.each_converted(whole, source.ty.item_type(), pass, visit)
            }
            ExprKind::Collection(items) => {
                let items = self.values_before_writes(items, !pass.is_read_only());
                self.each_of_literal(&source.ty, items, pass, visit);
            }
            _ if let Some(list) = self.written_out_in(source) => {
                self.each_of_literal(&list.ty, list.items, pass, visit);
            }
            _ if let Some(dirs) = self.named_directions(source) => {
                self.each_of_literal(&source.ty, dirs, pass, visit);
            }
            _ if let Some(words) = self.short_list_words(source) => {
                self.each_of_short_list(source, words, visit);
            }
            ExprKind::Builtin(Builtin::Neighbors | Builtin::Ray, _)
                if pass.disturbs(&[Resource::Topology]) =>
            {
                self.each_of_value(source, pass, visit);
            }
            ExprKind::Builtin(Builtin::Take | Builtin::Drop, _) if self.is_stored(source) => {
                let items = self.stable_sequence(source, pass);
                self.count_up(0, items.length, |l, index| visit(l, l.item_of(&items, index)));
            }
            ExprKind::Builtin(Builtin::Reversed, list) => {
                self.each_reversed(&list[0], pass, visit);
            }
            // An endless ray cannot be stored, but what is taken of it can.
            ExprKind::Builtin(Builtin::Take, _)
                if self.program.is_endless() && pass.disturbs(&[Resource::Topology]) =>
            {
                self.each_of_value(source, pass, visit);
            }
            ExprKind::Builtin(Builtin::Spiral, arguments) if self.program.is_endless() => {
                self.each_in_spiral(arguments, visit);
            }
            ExprKind::Builtin(builtin, arguments) if is_lazy(*builtin) => {
                self.each_of_builtin(*builtin, arguments, source.ty.item_type(), pass, visit);
            }
            _ if is_stale(self) || self.is_invariant_selection(source) => {
                self.each_of_value(source, pass, visit)
            }
            ExprKind::Builtin(Builtin::Cells, piece) if self.program.is_chain(&piece[0].ty) => {
                self.each_in_sequence(source, visit)
            }
            ExprKind::Builtin(Builtin::Cells, piece)
                if let Some(kind) = self.kind_with_form(&piece[0].ty) =>
            {
                let piece = self.word(&piece[0]);
                self.each_rigid_cell(piece, kind, visit);
            }
            ExprKind::Builtin(Builtin::Concat, parts)
                if self.is_gone_through_in_parts(source, pass) =>
            {
                let pass = pass.heavier_by(pass.weight());
                parts.iter().for_each(|part| self.each(part, pass, visit));
            }
            ExprKind::If(condition, then, otherwise) if self.may_copy(pass) => {
                let pass = pass.heavier_by(pass.weight());
                self.block(|l, done| {
                    l.block(|l, untrue| {
                        l.scoped(|l| {
                            l.branch(condition, false, untrue);
                            l.each(then, pass, visit);
                        });
                        l.ir.jump(done);
                    });
                    l.each(otherwise, pass, visit);
                });
            }
            ExprKind::AllPieces(_) => self.each_in_sequence(source, visit),
            ExprKind::Builtin(Builtin::Used, arguments) if !self.program.is_endless() => {
                let ExprKind::Layer(layer) = arguments[0].kind else {
                    unreachable!("it takes a layer")
                };
                self.each_used(layer, visit);
            }
            ExprKind::Pieces(kind) => self.each_on_board(*kind, false, visit),
            ExprKind::PiecesOn(kind, cell) => {
                let cell = self.value(cell);
                self.each_piece_on(*kind, &cell, visit);
            }
            ExprKind::Aggregate(Aggregate::List, it) => {
                let pass = pass.heavier_by(self.costs.weight(Node::Expr(&it.item)));
                self.observe_items(it, pass, visit);
            }
            ExprKind::Call(function, arguments) if self.should_fuse(*function) => {
                let arguments = self.values_of(arguments);
                self.inline(*function, arguments, |l| match &l.program[*function].body {
                    Body::Regions(regions) => l.each_region(regions, pass, visit),
                    Body::Def(body) => l.each_or_view(body, pass, visit),
                    _ => unreachable!("nothing else gives a list"),
                });
            }
            _ => self.each_of_value(source, pass, visit),
        }
    }

    /// Whether a loop over `a + b` can be one over each. The pass is then lowered for both, and a
    /// loop that ends early does not make the second, so that must not be able to end in an error.
    fn is_gone_through_in_parts(&self, list: &Expr, pass: Pass<'_>) -> bool {
        fn is_safe(l: &Lowerer<'_>, part: &Expr) -> bool {
            match &part.kind {
                ExprKind::Builtin(Builtin::Concat, parts) => parts.iter().all(|it| is_safe(l, it)),
                ExprKind::Builtin(Builtin::Neighbors, it) => {
                    is_quick_and_safe(&it[0]) && is_safe(l, &it[1])
                }
                ExprKind::Collection(items) => items.iter().all(is_quick_and_safe),
                _ => is_quick_and_safe(part) || l.named_directions(part).is_some(),
            }
        }
        let ExprKind::Builtin(_, parts) = &list.kind else { return false };
        self.may_copy(pass) && is_safe(self, &parts[1]) && self.invariant_in(list).is_none()
    }

    /// Whether a pass may be lowered twice.
    fn may_copy(&self, pass: Pass<'_>) -> bool {
        pass.weight().saturating_mul(2) <= UNROLLED_WEIGHT
            && self.has_room_to_copy()
            && !self.are_passes_watched()
    }

    fn each_in_sequence(&mut self, source: &Expr, visit: Visit<'_, 'p>) {
        let items = self.sequence(source);
        self.count_up(0, items.length, |l, index| visit(l, l.item_of(&items, index)));
    }

    /// The value of a source, retained if the pass may assign anything.
    pub fn stable_source(&mut self, source: &Expr, pass: Pass<'_>) -> Val {
        let value = self.value(source);
        if pass.is_read_only() { value } else { self.values.retain(&source.ty, value) }
    }

    /// Works the whole list out first, and then goes through it.
    fn each_of_value(&mut self, source: &Expr, pass: Pass<'_>, visit: Visit<'_, 'p>) {
        let list = self.stable_source(source, pass);
        self.each_stored(list.word(), source.ty.item_type(), &mut |l, item| {
            visit(l, item.borrowed(list.borrowed))
        });
    }

    /// Goes through a stored collection, which must stay as it is meanwhile.
    pub fn each_stored(&mut self, collection: Word, ty: &Type, visit: Visit<'_, 'p>) {
        let data = self.values.data(collection);
        self.with_piece_cursor(self.program.holds_pieces(ty, None), |l| {
            l.count_up(0, l.values.length(collection), |l, index| {
                visit(l, l.values.item(data, index, ty))
            });
        });
    }

    /// The items of something that is not a list: the world, an area, a reach, a text, a set or a
    /// map.
    pub(super) fn each_converted(
        &mut self,
        whole: &Expr,
        ty: &Type,
        pass: Pass<'_>,
        visit: Visit<'_, 'p>,
    ) {
        if whole.ty == Type::World || matches!(whole.kind, ExprKind::Builtin(Builtin::World, _)) {
            return self.each_in_world(visit);
        }
        let value = self.stable_source(whole, pass);
        match whole.ty {
            Type::Area => self.each_in_area(&value, pass, visit),
            Type::Reach => self.each_reached(value.word(), visit),
            Type::Text => self.each_stored(value.word(), &Type::Int, &mut |l, code| {
                let character = l.values.character(code.word());
                visit(l, character);
            }),
            _ if pass.ends_early => self.each_by_rank(value.word(), ty, visit),
            _ => {
                let order = self.ir.load(field_u32(value.word(), header::ORDER));
                self.when(self.ir.ne(order, Order::Sorted as i64), |l| {
                    l.ir.call_runtime("put_in_order", [value.word()], |rt, [table]| {
                        rt.heap.put_in_order(table)
                    });
                });
                self.each_stored(value.word(), ty, visit);
            }
        }
    }

    /// Goes through a set or a map in order, and has it sorted only if the loop goes far.
    fn each_by_rank(&mut self, table: Word, ty: &Type, visit: Visit<'_, 'p>) {
        let (width, entry) = (self.values.width(ty), self.ir.register());
        self.count_up(0, self.values.length(table), |l, rank| {
            l.ir.set(
                entry,
                l.ir.address_of(l.values.item_address(l.values.data(table), rank, width)),
            );
            let order = l.ir.load(field_u32(table, header::ORDER));
            l.when(l.ir.ne(order, Order::Sorted as i64), |l| {
                let found =
                    l.ir.call_runtime("entry_of_rank", [table, rank], |rt, [table, rank]| {
                        rt.heap.entry_of_rank(table, rank)
                    });
                l.ir.set(entry, found);
            });
            visit(l, l.values.load_value(field(entry, 0), width));
        });
    }

    /// Stores the items of a source.
    pub fn collect(&mut self, source: &Expr) -> Val {
        let layout = self.values.item_layout(&source.ty);
        if let ExprKind::Range(..) = source.kind {
            // Reserving at once refuses a range that cannot fit before any memory is touched.
            let numbers = self.sequence(source);
            let list =
                self.ir.call_allocating("new_collection", [numbers.length], move |rt, [length]| {
                    rt.heap.create(layout, length)
                });
            self.count_up(0, numbers.length, |l, index| {
                l.values.edit_one(list, layout, Edit::Append, &l.item_of(&numbers, index));
            });
            return Val::of(list);
        }
        let growing = self.start_growing(layout);
        self.each(source, Pass::APPENDING, &mut |l, item| {
            l.values.edit_one(growing.collection, layout, Edit::Append, &item)
        });
        self.values.finish_growing(growing)
    }

    /// How many items a list has. It is not stored if that can be helped.
    pub fn count(&mut self, list: &Expr) -> Word {
        let list = self.skip_chain(list);
        let count_each = |l: &mut Self, it: &_| l.aggregate(Aggregate::Count, it, &Type::Int);
        if let Some(count) = self.observe_through(list, count_each) {
            return count.word();
        }
        match &list.kind {
            _ if let Some(list) = self.written_out_in(list) => (list.items.len() as i64).into(),
            ExprKind::Pieces(kind) => {
                self.ir.load(field(self.schema().kinds[kind.index()].header_at, kind_header::COUNT))
            }
            ExprKind::PiecesOn(kind, cell) if self.schema().kinds[kind.index()].counts_lines => {
                self.line_length(*kind, cell)
            }
            ExprKind::ToList(set) if let Some(count) = self.count_in_common(set) => count,
            ExprKind::ToList(inner) if inner.ty != Type::World => {
                let whole = self.value(inner);
                match inner.ty {
                    Type::Area => self.ir.mul(whole.words[1], whole.words[2]),
                    _ => self.values.length(whole.word()),
                }
            }
            ExprKind::Aggregate(Aggregate::List, it) if counts_a_comparison(it) => {
                self.count_comparisons(it)
            }
            ExprKind::ToList(_)
            | ExprKind::PiecesOn(..)
            | ExprKind::Aggregate(Aggregate::List, _) => self.count_items(list),
            ExprKind::Builtin(Builtin::Used, _) => self.count_items(list),
            ExprKind::Builtin(Builtin::Ray, it) if self.rays_end_at_edges() => {
                self.ray_length(&it[0], &it[1])
            }
            ExprKind::Builtin(builtin, _) if is_lazy(*builtin) && !self.is_stored(list) => {
                self.count_items(list)
            }
            ExprKind::Call(function, _) if self.should_fuse(*function) => self.count_items(list),
            _ => self.sequence(list).length,
        }
    }

    fn count_items(&mut self, source: &Expr) -> Word {
        let count = self.ir.variable(0);
        self.each_or_view(source, Pass::LIGHT, &mut |l, _| l.ir.increase(count, 1));
        count.into()
    }
}
