//! Loops over the cells on which a layer holds certain values: `used`, `find_all`, and any loop over
//! the world whose first test is of that kind.

use super::Visit;
use super::pass::Pass;
use super::rows::Selection;
use crate::builtins::Builtin;
use crate::ir::{Structured, Word};
use crate::lower::Lowerer;
use crate::lower::emit::Known;
use crate::program::{
    Clause, Comparison, Comprehension, Expr, ExprKind, LayerId, LocalId, Pattern, Resource, Type,
};
use crate::runtime::schema::LayoutId;
use crate::runtime::selection::Wanted;
use crate::runtime::world::geometry::pitch;

impl<'p> Lowerer<'p> {
    /// `used(layer)` in a finite world. The pass must not write the layer.
    pub(super) fn each_used(&mut self, layer: LayerId, visit: Visit<'_, 'p>) {
        let info = self.schema().layers[layer.index()];
        let default = self.layer_constant(layer, info.default_at);
        let kinds = self.values.word_kinds(&self.program[layer].ty);
        let selection = info.xor_encoded.then(|| {
            let wanted = Wanted { low: self.ir.add(default.word(), 1), count: (-1).into() };
            Selection { layer, wanted }
        });
        self.sweep([0.into(); 2], 1.into(), selection, &mut |l, cell| {
            let slot = l.world.slot_or_error(&cell, Known::Inside);
            let value = l.layer_value(layer, slot);
            let is_default = l.values.equal(&kinds, &value, &default);
            l.unless(is_default, |l| visit(l, cell));
        });
    }

    /// The selection that a comprehension is, if it is just `c for c in world if TEST`.
    pub(super) fn whole_selection(&mut self, it: &Comprehension) -> Option<Selection> {
        let [Clause::For(pattern, source), rest @ Clause::If(test)] = &it.clauses.list[..] else {
            return None;
        };
        let is_whole = matches!((pattern, &it.item.kind), (Pattern::Local(a), ExprKind::Local(b)) if a == b)
            && it.clauses.by.is_empty()
            && !matches!(test.kind, ExprKind::And(..))
            && !self.are_passes_watched()
            // On a hex grid only every other slot is a cell's, which its flags do not tell.
            && pitch(self.world.lattice()) == 1;
        is_whole
            .then(|| self.selection((pattern, source), std::slice::from_ref(rest), Pass::LIGHT))?
    }

    /// The cells of a selection, as a list or a set that has this layout.
    pub(super) fn selected_cells(&mut self, it: Selection, layout: LayoutId) -> Word {
        let Selection { layer, wanted: Wanted { low, count } } = it;
        self.ir.call_allocating("selected_cells", [low, count], move |rt, [low, count]| {
            rt.selected_cells(layer, Wanted { low, count }, layout)
        })
    }

    pub(super) fn count_selected(&mut self, it: Selection) -> Word {
        let Selection { layer, wanted: Wanted { low, count } } = it;
        self.ir.call_infallible("count_selected", [low, count], move |rt, [low, count]| {
            rt.count_selected(layer, Wanted { low, count })
        })
    }

    /// The only cells that can pass the clauses after `for pattern in source`, if that is a loop
    /// over the world and the next clause says.
    pub(super) fn selection(
        &mut self,
        (pattern, source): (&Pattern, &Expr),
        rest: &[Clause],
        pass: Pass<'_>,
    ) -> Option<Selection> {
        let (Pattern::Local(cell), ExprKind::ToList(whole), [Clause::If(test), ..]) =
            (pattern, &source.kind, rest)
        else {
            return None;
        };
        if !matches!(whole.kind, ExprKind::Builtin(Builtin::World, _)) || self.program.is_endless()
        {
            return None;
        }
        let mut test = test;
        while let ExprKind::And(first, _) = &test.kind {
            test = first;
        }
        let (read, low, count): (_, Word, _) = match &test.kind {
            ExprKind::LayerAt(..) => (test, 1.into(), 1),
            ExprKind::IsVariant(read, tiles, variant) => {
                let places = &self.program[*tiles].variants[*variant].places;
                (&**read, i64::from(places.start).into(), places.len() as i64)
            }
            ExprKind::Compare(Comparison::Equal, read, value) if self.is_fixed(value, *cell) => {
                (&**read, self.word(value), 1)
            }
            _ => return None,
        };
        let ExprKind::LayerAt(layer, ref at) = read.kind else { return None };
        let is_selectable = matches!(at.kind, ExprKind::Local(own) if own == *cell)
            && self.schema().layers[layer.index()].xor_encoded
            && !self.disturbs(pass, &[Resource::Layer(layer)]);
        is_selectable.then_some(Selection { layer, wanted: Wanted { low, count: count.into() } })
    }

    /// Whether an expression is a number or a tile that no pass of a loop over `cell` can change.
    fn is_fixed(&self, expr: &Expr, cell: LocalId) -> bool {
        matches!(expr.ty, Type::Int | Type::Tile(_))
            && match expr.kind {
                ExprKind::Int(_) => true,
                ExprKind::Local(local) => local != cell && !self.program[local].mutable,
                ExprKind::Global(global) => !self.program[global].mutable,
                _ => false,
            }
    }
}
