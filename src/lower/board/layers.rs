//! Makes and reads layers.

use crate::ir::{Address, Structured, WORD_SIZE, Width, Word, element, field};
use crate::lower::Lowerer;
use crate::lower::emit::{Known, Val};
use crate::program::{Expr, ExprKind, LayerId};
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
        let base = self.world.table(info.base_at);
        match info.size {
            1 => element(base, slot, Width::U8),
            size => self.values.item_address(base, slot, (size / WORD_SIZE) as usize),
        }
    }

    /// A layer of single words stores each value xor the default, so that zeroed memory reads as
    /// the default. This turns a value into what is stored, or back.
    pub fn xor_with_default(&self, layer: LayerId, word: Word) -> Word {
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
            true => Val::of(self.xor_with_default(layer, self.ir.load(at))),
            false => self.values.load_value(at, self.values.layout_width(info.layout)),
        }
    }

    /// Comes before a write to a slot, of which a running plan may need to know.
    pub fn add_to_footprint(&mut self, layer: LayerId, slot: Word) {
        let Some(trackers) = self.schema().layers[layer.index()].trackers_at else { return };
        self.when(self.ir.load(field(trackers, 0)), |l| {
            l.ir.call_runtime("add_to_footprint", [slot], move |rt, [slot]| {
                rt.add_to_footprint(layer, slot)
            });
        });
    }

    /// Loads a layer's default or its `outside` value, which is at this address.
    pub fn layer_constant(&self, layer: LayerId, at: Addr) -> Val {
        self.values.frozen_value(at, self.values.width(&self.program[layer].ty))
    }

    /// `used(layer)` in an endless world. For `find`, the checker adds the list of what is sought.
    pub fn used(&mut self, arguments: &[Expr]) -> Val {
        let ExprKind::Layer(layer) = arguments[0].kind else { unreachable!("it takes a layer") };
        if let Some(sought) = arguments.get(1) {
            let sought = self.word(sought);
            self.ir.call_runtime("refuse_default", [sought], move |rt, [sought]| {
                rt.refuse_default(layer, sought)
            });
        }
        Val::of(self.ir.call_allocating("used", [], move |rt, []| rt.used(layer)))
    }

    /// `layer[cell]`
    pub fn layer_at(&mut self, layer: LayerId, cell: &Expr) -> Val {
        let (cell, declared) = (self.value(cell), &self.program[layer]);
        let read = |l: &mut Self, outside| {
            let slot = l.world.slot_to_read(&cell, Known::Inside, outside);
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
}
