//! Built-ins that may give `none`, which is lowered as a jump.

use crate::builtins::Builtin;
use crate::ir::Structured;
use crate::lower::Lowerer;
use crate::lower::context::IfNone;
use crate::lower::emit::{Known, Val, extra_result};
use crate::lower::iteration::Pass;
use crate::program::{Expr, ExprKind};

pub(in crate::lower) fn may_give_none(builtin: Builtin) -> bool {
    use Builtin::{At, IndexOf, Next, ReachDistance, ReachPath, ToInt};
    matches!(builtin, At | Next | ReachDistance | ReachPath | IndexOf | ToInt)
}

impl Lowerer<'_> {
    /// The value in the result. If there is none, it takes the exit.
    pub fn optional_builtin(&mut self, builtin: Builtin, arguments: &[Expr], exit: IfNone) -> Val {
        if builtin == Builtin::IndexOf {
            return self.index_of(&arguments[0], &arguments[1], exit);
        }
        if let (Builtin::At, Some((mover, [cell, slot]))) = (builtin, self.cx.arrival)
            && matches!(arguments[0].kind, ExprKind::Local(piece) if piece == mover)
        {
            return Val::cell(cell, slot, Known::Standable);
        }
        let values = self.values_of(arguments);
        let subject = values[0].word();
        match builtin {
            Builtin::At => self.anchor(subject, exit),
            Builtin::Next => {
                let cause = self.cause("the step meets an edge or a fence");
                self.or_none(exit, cause, |l, cut| l.world.step(&values[0], &values[1], cut).0)
            }
            Builtin::ReachDistance | Builtin::ReachPath => {
                let cause = self.cause("the search did not reach this cell");
                let (slot, distance) =
                    self.or_none(exit, cause, |l, missed| l.reached(subject, &values[1], missed));
                Val::of(match builtin {
                    Builtin::ReachPath => self.ir.call_allocating(
                        "reach_path",
                        [subject, slot],
                        |rt, [record, slot]| rt.reach_path(record, slot),
                    ),
                    _ => self.reach_distance(subject, distance),
                })
            }
            Builtin::ToInt => {
                let parsed = self.ir.call_infallible("parse_int", [subject], |rt, [text]| {
                    let number = rt.heap.string(text).trim().parse();
                    number.map(|number| rt.return_extra(&[number])).is_ok()
                });
                let cause = self.cause("the text is not a number");
                self.unless(parsed, |l| l.exit_with_none(exit, cause));
                Val::of(extra_result(self.ir, 0))
            }
            _ => unreachable!("`may_give_none` lists `{}`, which has no arm", builtin.entry().name),
        }
    }

    fn index_of(&mut self, list: &Expr, item: &Expr, exit: IfNone) -> Val {
        const ABSENT: &str = "the item is not in the list";
        let (wanted, list) = (self.value(item), self.skip_chain(list));
        if let Some((chain, kind)) = self.solid_with_cells(list)
            && self.program.is_chain(&chain.ty)
        {
            let (chain, cause) = (self.word(chain), self.cause(ABSENT));
            let index = |l: &mut Self, absent| l.index_in_chain(chain, kind, &wanted, absent);
            return Val::of(self.or_none(exit, cause, index));
        }
        let index = self.ir.variable(0);
        let kinds = self.values.word_kinds(&item.ty);
        self.block(|l, found| {
            l.each(list, Pass::LIGHT, &mut |l, item| {
                let same = l.values.equal(&kinds, &item, &wanted);
                l.ir.jump_if(same, found);
                l.ir.increase(index, 1);
            });
            let cause = l.cause(ABSENT);
            l.exit_with_none(exit, cause);
        });
        Val::of(index)
    }
}
