//! Making, reading and filling layers.

use super::Lowerer;
use super::assign::{Change, Target};
use super::cells::Known;
use super::emit::{element, field};
use super::pass::Pass;
use super::value::Val;
use crate::diagnostic::Diagnostic;
use crate::ir::{Address, Width, Word};
use crate::program::{Expr, ExprKind, LayerId, Stmt};

impl Lowerer<'_> {
    pub(super) fn make_layers(&mut self) {
        for (id, layer) in (0..).map(LayerId).zip(&self.program.layers) {
            let default = match &layer.default {
                Some(default) => self.value(default),
                None => self.zero(&layer.ty),
            };
            self.at(layer.span, |l| {
                l.host_all(&default.words, move |rt, words| rt.make_layer(id, words))
            });
            if let Some(outside) = &layer.outside {
                let (value, info) = (self.value(outside), self.schema.layers[id.index()]);
                self.store_value(field(info.outside_at, 0), info.layout, &value);
            }
        }
    }

    pub(super) fn layer_address(&self, layer: LayerId, slot: Word) -> Address {
        let info = self.schema.layers[layer.index()];
        let base = self.frozen(info.base_at);
        match info.size {
            1 => element(base, slot, Width::U8),
            size => self.item_address(base, slot, size as usize / 8),
        }
    }

    /// Turns a value into what a slot of a biased layer stores, or back.
    pub(super) fn unbias(&self, layer: LayerId, word: Word) -> Word {
        match &self.program[layer].default {
            None | Some(Expr { kind: ExprKind::Int(0), .. }) => word,
            Some(Expr { kind: ExprKind::Int(default), .. }) => self.xor(word, *default),
            Some(_) => self.xor(word, self.frozen(self.schema.layers[layer.index()].default_at)),
        }
    }

    pub(super) fn layer_value(&self, layer: LayerId, slot: Word) -> Val {
        let (info, at) = (self.schema.layers[layer.index()], self.layer_address(layer, slot));
        match info.xor_encoded {
            true => Val::of(self.unbias(layer, self.load(at))),
            false => self.load_value(at, self.layout_width(info.layout)),
        }
    }

    fn layer_constant(&self, layer: LayerId, at: i64) -> Val {
        let width = self.schema.width(&self.program[layer].ty) as i64;
        Val::from_words((0..width).map(|word| self.frozen(at + word * 8)))
    }

    pub(super) fn layer_at(&mut self, layer: LayerId, cell: &Expr) -> Val {
        let (cell, declared) = (self.value(cell), &self.program[layer]);
        let read = |l: &mut Self, outside| {
            let slot = l.require(&cell, Known::Inside, outside);
            l.layer_value(layer, slot)
        };
        if declared.outside.is_some() {
            return self.choose(&declared.ty, read, |l| {
                l.layer_constant(layer, l.schema.layers[layer.index()].outside_at)
            });
        }
        self.or_else(read, |l| {
            l.trap(&cell.words, move |rt, cell| {
                let mut error = rt.outside(cell[0]);
                let (name, help) =
                    (&rt.schema.program[layer].name, error.details_mut().help.take());
                error.help(format!(
                    "{}; test `in world` first, or give `{name}` an `outside` value",
                    help.unwrap_or_default()
                ))
            });
        })
    }

    /// `layer[cells] = values`
    pub(super) fn spread(&mut self, stmt: &Stmt, layer: LayerId, cells: &Expr, values: &Expr) {
        let effects = self.program.effects_of(std::slice::from_ref(stmt));
        let (ty, pass) = (&self.program[layer].ty, Pass::running(&effects, u32::MAX));
        let list = self.fixed_source(values, pass);
        let (values, index) = (self.stored_sequence(&list, ty), self.variable(0));
        self.each(cells, pass, &mut |l, cell| {
            let slot = l.inside_or_error(&cell);
            let next = |l: &mut Self, used_up| {
                l.jump_unless(l.lt(index, values.length), used_up);
                l.item_of(&values, index.into())
            };
            let value = l.choose(ty, next, |l| {
                l.layer_constant(layer, l.schema.layers[layer.index()].default_at)
            });
            l.change(
                &Target::cell(layer, slot, ty),
                Change { operator: None, value, ty: ty.clone() },
            );
            l.increase(index, 1);
        });
        self.when(self.lt(index, values.length), |l| {
            l.trap(&[values.length, index.into()], |_, counts| {
                let message = format!("{} values do not fit on {} cells", counts[0], counts[1]);
                Diagnostic::error("too-many-values", message)
                    .help("`take(values, n)` keeps the first n")
            });
        });
    }
}
