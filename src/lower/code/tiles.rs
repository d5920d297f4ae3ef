//! Tiles that have values. A tile is its place among those of its type, and each variant with
//! values has a list of them, in the order of its places.

use crate::builtins::Builtin;
use crate::diagnostic::Diagnostic;
use crate::ir::{Structured, WORD_SIZE, Word, nth_word};
use crate::lower::Lowerer;
use crate::lower::emit::{Loops, Val};
use crate::program::{Expr, ExprKind, TilesId, Type};
use crate::runtime::Style;

impl Lowerer<'_> {
    /// Works out those lists, at the start of the set-up.
    pub(super) fn list_tile_values(&mut self) {
        for (id, tiles) in self.program.tiles.iter().enumerate() {
            for (index, variant) in tiles.variants.iter().enumerate() {
                if let Some(values) = &variant.values {
                    let list = self.value(values);
                    self.ir.store(nth_word(self.schema().tile_values[id], index), list.word());
                }
            }
        }
    }

    fn variant_values(&self, tiles: TilesId, variant: usize) -> Word {
        self.ir.frozen(self.schema().tile_values[tiles.index()] + variant as i64 * WORD_SIZE)
    }

    /// `tile.value`
    pub(super) fn tile_value(&mut self, tile: &Expr, tiles: TilesId, ty: &Type) -> Val {
        let (tile, result) = (self.word(tile), self.values.phi(ty));
        self.block(|l, found| {
            for (index, variant) in l.program[tiles].variants.iter().enumerate() {
                if variant.values.is_some() {
                    let place = l.ir.sub(tile, i64::from(variant.places.start));
                    l.when(l.ir.below(place, variant.places.len() as i64), |l| {
                        l.values.set_phi(
                            &result,
                            &l.values.item(
                                l.values.data(l.variant_values(tiles, index)),
                                place,
                                ty,
                            ),
                        );
                        l.ir.jump(found);
                    });
                }
            }
            l.ir.trap("no_tile_value", &[tile], move |rt, tile| {
                let message =
                    format!("{} has no value", rt.show(&Type::Tile(tiles), tile, Style::Source));
                Diagnostic::error("no-tile-value", message).help("test the tile with `is` first")
            });
        });
        let value = result.val().borrowed(false);
        let lists =
            self.program[tiles].variants.iter().filter_map(|variant| variant.values.as_ref());
        if lists.clone().all(holds_only_units) { self.world.as_unit(value.word()) } else { value }
    }

    /// The tile of a variant that has this value.
    pub(super) fn make_tile(&mut self, tiles: TilesId, index: usize, value: &Expr) -> Val {
        let variant = &self.program[tiles].variants[index];
        let ty = variant.values.as_ref().map_or(&value.ty, |values| values.ty.item_type()).clone();
        let (wanted, tile) = (self.value(value), self.ir.register());
        let (data, kinds) =
            (self.values.data(self.variant_values(tiles, index)), self.values.word_kinds(&ty));
        self.block(|l, found| {
            l.count_up(0, (variant.places.len() as i64).into(), |l, place| {
                let same = l.values.equal(&kinds, &l.values.item(data, place, &ty), &wanted);
                l.ir.set(tile, l.ir.add(place, i64::from(variant.places.start)));
                l.ir.jump_if(same, found);
            });
            let name = variant.name.clone();
            l.ir.trap("no_such_tile", &wanted.words, move |rt, words| {
                let message =
                    format!("no `{name}` has the value {}", rt.show(&ty, words, Style::Source));
                Diagnostic::error("no-such-tile", message)
            });
        });
        Val::of(tile)
    }
}

/// Whether a list is sure to hold only directions that lead to neighbours.
fn holds_only_units(list: &Expr) -> bool {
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
        kind => matches!(kind, ExprKind::Builtin(Sides | Diagonals | Compass | Touching, _)),
    }
}
