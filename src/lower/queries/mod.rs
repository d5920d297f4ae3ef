//! Searches, regions and plans, and what they have in common.

mod explore;
mod plan;
mod reach;
mod regions;
mod search;

use super::cells::{Known, spotted};
use super::pass::Pass;
use super::value::{Hint, Val};
use super::{Context, Lowerer};
use crate::builtins::Builtin;
use crate::ir::{Label, Word};
use crate::program::{Expr, ExprKind, Node, Step, Type, Way};
use crate::runtime::Runtime;

/// Lowers a step to a cell that can be walked, given its slot and a label that gives the step up.
type Arrive<'a, 'p> = &'a mut dyn FnMut(&mut Lowerer<'p>, Word, Label);

impl<'p> Lowerer<'p> {
    /// Goes through the cells that a step may lead to, with its names bound, but for `at`.
    /// Most have been seen before, so `is_new` is asked of each slot first.
    fn each_target(
        &mut self,
        step: &Step,
        from: &Val,
        is_new: &dyn Fn(&mut Self, Word, Label),
        arrive: Arrive<'_, 'p>,
    ) {
        let tests = step.when.iter().chain(&step.cost).map(|expr| self.weight(Node::Expr(expr)));
        let weight =
            tests.fold(self.weight_of_block(&step.body).saturating_add(12), u32::saturating_add);
        let pass = Pass::reading(weight);
        let mut visit = |l: &mut Self, to: Val, heading: Val| {
            l.labelled(|l, skip| {
                l.scoped(|l| {
                    let slot = match to.hint {
                        Hint::Cell(spot) => spot.slot,
                        _ => l.require(&to, Known::Walk, skip),
                    };
                    is_new(l, slot, skip);
                    let to = match to.hint {
                        Hint::Cell(_) => l.spot(&to, Known::Walk, skip),
                        _ => spotted(to.word(), slot, Known::Walk),
                    };
                    for (local, value) in [(step.to, to), (step.heading, heading)] {
                        if let Some(local) = local {
                            l.fix(local, value);
                        }
                    }
                    arrive(l, slot, skip);
                });
            });
        };
        self.at(step.span, |l| {
            l.scoped(|l| {
                if let Some(local) = step.from {
                    l.fix(local, from.clone());
                }
                let sides = Expr {
                    kind: ExprKind::Builtin(Builtin::Sides, Vec::new()),
                    ty: Type::list(Type::Dir),
                    span: step.span,
                };
                let dirs = match &step.way {
                    Way::Stay => return visit(l, from.clone(), Val::of(0)),
                    Way::In(cells) => {
                        return l.each(cells, pass, &mut |l, to| visit(l, to, Val::of(0)));
                    }
                    Way::Via(dirs) => dirs,
                    Way::Sides => &sides,
                };
                if l.has_seams() {
                    return l.each_step(from, dirs, pass, &mut visit);
                }
                l.each(dirs, pass, &mut |l, dir| {
                    let to = l.shifted(from, &dir);
                    visit(l, to, dir);
                });
            });
        });
    }

    /// Gives a step up unless its `when` holds.
    fn test_step(&mut self, step: &Step, skip: Label) {
        if let Some(condition) = &step.when {
            self.branch(condition, false, skip);
        }
    }

    /// Gives a step up if its body fails. That writes nothing which outlives the step.
    fn run_step(&mut self, step: &Step, skip: Label) {
        let on_fail = super::failure::OnFail::Catch(skip, self.register());
        self.within(Context { on_fail, exits: None, ..self.cx }, |l| l.statements(&step.body));
    }

    /// What a step costs, which is 1 unless it says.
    fn step_cost(&mut self, cost: Option<&Expr>) -> Word {
        let Some(expr) = cost else { return 1.into() };
        let cost = self.word(expr);
        self.at(expr.span, |l| {
            l.when(l.lt(cost, 0), |l| l.trap(&[cost], |_, words| Runtime::negative_cost(words[0])));
        });
        cost
    }
}
