//! Makes, reads and fills layers.

use crate::diagnostic::Diagnostic;
use crate::ir::{Address, Structured, WORD_SIZE, Width, Word, element, field};
use crate::lower::Lowerer;
use crate::lower::code::{Change, Target};
use crate::lower::emit::{Known, Val};
use crate::lower::iteration::Pass;
use crate::program::{Expr, ExprKind, LayerId, Stmt};
use crate::runtime::Addr;

impl Lowerer<'_> {
    pub(super) fn make_layers(&mut self) {
        for (id, layer) in (0..).map(LayerId).zip(&self.program.layers) {
            let default = match &layer.default {
                Some(default) => self.value(default),
                None => self.values.zero(&layer.ty),
            };
            self.at(layer.span, |l| {
                l.ir.call_variadic("make_layer", &default.words, move |rt, words| {
                    rt.make_layer(id, words)
                })
            });
            if let Some(outside) = &layer.outside {
                let (value, info) = (self.value(outside), self.schema().layers[id.index()]);
                self.values.store_value(field(info.outside_at, 0), info.layout, &value);
            }
        }
    }

    pub fn layer_address(&self, layer: LayerId, slot: Word) -> Address {
        let info = self.schema().layers[layer.index()];
        let base = self.ir.frozen(info.base_at);
        match info.size {
            1 => element(base, slot, Width::U8),
            size => self.values.item_address(base, slot, (size / WORD_SIZE) as usize),
        }
    }

    /// A biased layer stores each value xor the default, so that zeroed memory reads as the default.
    /// This turns a value into what is stored, or back.
    pub fn unbias(&self, layer: LayerId, word: Word) -> Word {
        match &self.program[layer].default {
            None | Some(Expr { kind: ExprKind::Int(0), .. }) => word,
            Some(Expr { kind: ExprKind::Int(default), .. }) => self.ir.xor(word, *default),
            Some(_) => {
                self.ir.xor(word, self.ir.frozen(self.schema().layers[layer.index()].default_at))
            }
        }
    }

    /// The value on a slot, which must be in the world.
    pub fn layer_value(&self, layer: LayerId, slot: Word) -> Val {
        let (info, at) = (self.schema().layers[layer.index()], self.layer_address(layer, slot));
        match info.xor_encoded {
            true => Val::of(self.unbias(layer, self.ir.load(at))),
            false => self.values.load_value(at, self.values.layout_width(info.layout)),
        }
    }

    /// Loads a layer's default or its `outside` value, which is at this address.
    fn layer_constant(&self, layer: LayerId, at: Addr) -> Val {
        self.values.frozen_value(at, self.values.width(&self.program[layer].ty))
    }

    /// `layer[cell]`
    pub fn layer_at(&mut self, layer: LayerId, cell: &Expr) -> Val {
        let (cell, declared) = (self.value(cell), &self.program[layer]);
        let read = |l: &mut Self, outside| {
            let slot = l.world.slot_or_jump(&cell, Known::Inside, outside);
            l.layer_value(layer, slot)
        };
        if declared.outside.is_some() {
            return self.choose(&declared.ty, read, |l| {
                l.layer_constant(layer, l.schema().layers[layer.index()].outside_at)
            });
        }
        self.or_else(read, |l| {
            l.ir.trap("outside", &cell.words, move |rt, cell| {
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
    pub fn spread(&mut self, stmt: &Stmt, layer: LayerId, cells: &Expr, values: &Expr) {
        let effects = self.program.effects_of(std::slice::from_ref(stmt));
        let (ty, pass) = (&self.program[layer].ty, Pass::running(&effects, u32::MAX));
        let list = self.stable_source(values, pass);
        let (values, index) = (self.stored_sequence(&list, ty), self.ir.variable(0));
        self.each(cells, pass, &mut |l, cell| {
            let slot = l.world.slot_or_error(&cell, Known::Inside);
            let next = |l: &mut Self, used_up| {
                l.ir.jump_unless(l.ir.lt(index, values.length), used_up);
                l.item_of(&values, index.into())
            };
            let value = l.choose(ty, next, |l| {
                l.layer_constant(layer, l.schema().layers[layer.index()].default_at)
            });
            l.apply_change(
                &Target::cell(layer, slot, ty),
                Change { operator: None, value, ty: ty.clone() },
            );
            l.ir.increase(index, 1);
        });
        self.when(self.ir.lt(index, values.length), |l| {
            l.ir.trap("too_many_values", &[values.length, index.into()], |_, counts| {
                let message = format!("{} values do not fit on {} cells", counts[0], counts[1]);
                Diagnostic::error("too-many-values", message)
                    .help("`take(values, n)` keeps the first n")
            });
        });
    }
}
