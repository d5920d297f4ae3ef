//! Built-ins that change the board. `program/effects.rs` must say what each writes.

use crate::builtins::Builtin;
use crate::ir::{Structured, Word};
use crate::lower::Lowerer;
use crate::lower::emit::Val;
use crate::program::{Expr, ExprKind, LayerId};
use crate::runtime::world::Area;
use crate::runtime::{Fallible, Runtime};

impl Lowerer<'_> {
    pub(super) fn action(&mut self, builtin: Builtin, arguments: &[Expr]) {
        let words = Val::joined(&self.values_of(arguments)).words;
        let turns_only_layers = builtin == Builtin::RotateLayer
            || builtin == Builtin::Rotate && self.program.kinds.is_empty();
        self.block(|l, done| {
            // Turning one cell changes nothing, and a loop over `blocks(1)` does it very often.
            if turns_only_layers && !l.is_tracing() {
                l.block(|l, more| {
                    l.ir.jump_if(l.ir.ne(l.ir.mul(words[1], words[2]), 1), more);
                    l.world.jump_unless_inside(&Val::of(words[0]), more);
                    l.ir.jump(done);
                });
            }
            l.call_action(builtin, arguments, &words);
        });
    }

    /// `words` are those of the arguments.
    fn call_action(&mut self, builtin: Builtin, arguments: &[Expr], words: &[Word]) {
        let name = builtin.entry().name;
        let on_layer = |change: fn(&mut Runtime, LayerId, &[i64]) -> Fallible<()>| {
            let ExprKind::Layer(layer) = arguments[0].kind else {
                unreachable!("`{name}` takes a layer")
            };
            self.ir.call_variadic(name, words, move |rt, words| change(rt, layer, words));
        };
        match builtin {
            Builtin::Settle => on_layer(|rt, layer, words| rt.settle(layer, words[0], words[1])),
            Builtin::Shift => on_layer(|rt, layer, words| rt.shift(layer, words[0], words[1])),
            Builtin::Slide => {
                on_layer(|rt, layer, words| rt.slide(layer, words[0], words[1], words[2]))
            }
            Builtin::SettleArea => on_layer(|rt, layer, words| {
                let rest = &words[Area::WORDS..];
                rt.settle_area(layer, Area::from_words(words), rest[0], rest[1])
            }),
            Builtin::ShiftArea => on_layer(|rt, layer, words| {
                let rest = &words[Area::WORDS..];
                rt.shift_area(layer, Area::from_words(words), rest[0], rest[1])
            }),
            Builtin::Flip => on_layer(|rt, layer, words| {
                rt.flip(layer, Area::from_words(words), words[Area::WORDS])
            }),
            Builtin::RotateLayer => on_layer(|rt, layer, words| {
                rt.rotate_layers(&[layer], Area::from_words(words), words[Area::WORDS])
            }),
            Builtin::Shrink => {
                let done = self.ir.call_variadic(name, words, |rt, words| rt.shrink(words[0]));
                self.fail_unless(done, "the chain cannot shrink");
            }
            Builtin::Reverse => {
                let done = self.ir.call_variadic(name, words, |rt, words| rt.reverse(words[0]));
                self.fail_unless(done, "the chain cannot be reversed");
            }
            Builtin::Rotate => {
                let layers: Vec<LayerId> =
                    (0..self.program.layers.len() as u32).map(LayerId).collect();
                let has_no_pieces = self.program.kinds.is_empty();
                let done = self.ir.call_variadic(name, words, move |rt, words| {
                    let (area, turn) = (Area::from_words(words), words[Area::WORDS]);
                    Ok((has_no_pieces || rt.rotate_pieces(area, turn)?)
                        && rt.rotate_layers(&layers, area, turn).map(|()| true)?)
                });
                self.fail_unless(done, "the area cannot turn");
            }
            Builtin::Fence | Builtin::Unfence => {
                self.ir.call_variadic(name, words, move |rt, words| {
                    rt.set_fence(words[0], words[1], builtin == Builtin::Fence)
                });
            }
            _ => unreachable!("the action `{name}` has no arm"),
        }
    }
}
