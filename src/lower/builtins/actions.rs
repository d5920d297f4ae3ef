//! Built-ins that change the board.

use crate::builtins::Builtin;
use crate::lower::Lowerer;
use crate::lower::value::Val;
use crate::program::{Expr, ExprKind, LayerId};
use crate::runtime::world::Area;
use crate::runtime::{Fallible, Runtime};

impl Lowerer<'_> {
    pub(super) fn action(&mut self, builtin: Builtin, arguments: &[Expr]) {
        let words = Val::joined(&self.arguments(arguments, false)).words;
        if let ExprKind::Layer(layer) = arguments[0].kind {
            let act: fn(&mut Runtime, LayerId, &[i64]) -> Fallible<()> = match builtin {
                Builtin::Settle => |rt, layer, words| rt.settle(layer, words[0], words[1]),
                Builtin::Shift => |rt, layer, words| rt.shift(layer, words[0], words[1]),
                Builtin::Flip => {
                    |rt, layer, words| rt.flip(layer, Area::from_words(words), words[3])
                }
                _ => {
                    |rt, layer, words| rt.rotate_layers(&[layer], Area::from_words(words), words[3])
                }
            };
            self.host_all(&words, move |rt, words| act(rt, layer, words));
            return;
        }
        let (done, failure) = match builtin {
            Builtin::Shrink => {
                (self.host_all(&words, |rt, words| rt.shrink(words[0])), "the chain cannot shrink")
            }
            Builtin::Reverse => (
                self.host_all(&words, |rt, words| rt.reverse(words[0])),
                "the chain cannot be reversed",
            ),
            Builtin::Rotate => {
                let layers: Vec<LayerId> =
                    (0..self.program.layers.len() as u32).map(LayerId).collect();
                let turned = self.host_all(&words, move |rt, words| {
                    let (area, turn) = (Area::from_words(words), words[3]);
                    Ok(rt.rotate_pieces(area, turn)?
                        && rt.rotate_layers(&layers, area, turn).map(|()| true)?)
                });
                (turned, "the area cannot turn")
            }
            _ => {
                self.host_all(&words, move |rt, words| {
                    rt.set_fence(words[0], words[1], builtin == Builtin::Fence)
                });
                return;
            }
        };
        self.fail_unless(done, failure);
    }
}
