//! The `step` and `goal` lines, which every kind of query shares.

use crate::builtins::Builtin;
use crate::ir::{Label, Structured, Word};
use crate::lower::Lowerer;
use crate::lower::context::{Context, OnFail};
use crate::lower::emit::{Hint, Known, Val};
use crate::lower::iteration::Pass;
use crate::program::{Expr, ExprKind, Goal, Node, Step, Type, Way};
use crate::runtime::Runtime;

/// The weight of looking a cell up in a search's table and queueing it.
pub(super) const VISIT_WEIGHT: u32 = 12;

/// Lowers a step to a walkable cell, given its slot and a label that gives the step up.
type Arrive<'a, 'p> = &'a mut dyn FnMut(&mut Lowerer<'p>, Word, Label);

impl<'p> Lowerer<'p> {
    /// Goes through the cells that a step may lead to, with all of its names bound but that of
    /// `at`. `is_new` jumps if a slot has been seen. Most have, so that is tested before anything
    /// else.
    pub(super) fn each_target(
        &mut self,
        step: &Step,
        from: &Val,
        is_new: &dyn Fn(&mut Self, Word, Label),
        arrive: Arrive<'_, 'p>,
    ) {
        let tests =
            step.when.iter().chain(&step.cost).map(|expr| self.costs.weight(Node::Expr(expr)));
        let weight = tests.fold(
            self.costs.weight_of_block(&step.body).saturating_add(VISIT_WEIGHT),
            u32::saturating_add,
        );
        let pass = Pass::reading(weight);
        let mut visit = |l: &mut Self, to: Val, heading: Val| {
            l.block(|l, skip| {
                l.scoped(|l| {
                    let slot = match to.hint {
                        Hint::Cell(hint) => hint.slot,
                        _ => l.world.slot_or_jump(&to, Known::Walkable, skip),
                    };
                    is_new(l, slot, skip);
                    let to = match to.hint {
                        Hint::Cell(_) => l.world.with_slot(&to, Known::Walkable, skip),
                        _ => Val::cell(to.word(), slot, Known::Walkable),
                    };
                    for (local, value) in [(step.to, to), (step.heading, heading)] {
                        if let Some(local) = local {
                            l.bind_fixed(local, value);
                        }
                    }
                    arrive(l, slot, skip);
                });
            });
        };
        self.at(step.span, |l| {
            l.scoped(|l| {
                if let Some(local) = step.from {
                    l.bind_fixed(local, from.clone());
                }
                // What is costly and does not depend on the target is worked out once for them all.
                l.loop_scope(&[], |l, scope| {
                    l.block(|l, no_target| {
                        let cx = Context { no_target: Some(no_target), ..l.cx };
                        l.each_way(step, from, pass, &mut |l, to, heading| {
                            l.within(cx, |l| l.in_pass(scope, |l| visit(l, to, heading)))
                        })
                    })
                });
            });
        });
    }

    /// Goes through the cells that a step points to, each with the heading there. They may not exist.
    fn each_way(
        &mut self,
        step: &Step,
        from: &Val,
        pass: Pass<'_>,
        visit: &mut dyn FnMut(&mut Self, Val, Val),
    ) {
        let sides = Expr {
            kind: ExprKind::Builtin(Builtin::Sides, Vec::new()),
            ty: Type::list(Type::Dir),
            span: step.span,
        };
        let dirs = match &step.way {
            Way::Stay => return visit(self, from.clone(), Val::of(0)),
            Way::In(cells) => return self.each(cells, pass, &mut |l, to| visit(l, to, Val::of(0))),
            Way::Via(dirs) => dirs,
            Way::Sides => &sides,
        };
        if self.program.has_seams() {
            return self.each_step(from, dirs, pass, visit);
        }
        self.each(dirs, pass, &mut |l, dir| {
            let to = l.world.shifted(from, &dir);
            visit(l, to, dir);
        });
    }

    /// Gives a step up unless its `when` holds.
    pub(super) fn test_step(&mut self, step: &Step, skip: Label) {
        let Some(condition) = &step.when else { return };
        // Nothing that could end in an error may be left undone for the other targets.
        let are_known = match &step.way {
            Way::Via(dirs) => {
                self.named_directions(dirs).is_some()
                    || matches!(dirs.kind, ExprKind::Collection(_))
            }
            way => matches!(way, Way::Sides),
        };
        let may_leave = are_known && step.arrival.is_none() && !self.mode.counts_passes();
        let mut no_target = self.cx.no_target.filter(|_| may_leave);
        self.test_parts(step, condition, skip, &mut no_target);
    }

    /// A part that comes before any mention of the target rules out the other targets too.
    fn test_parts(&mut self, step: &Step, test: &Expr, skip: Label, no_target: &mut Option<Label>) {
        if let (ExprKind::And(first, second), Some(_)) = (&test.kind, *no_target) {
            self.test_parts(step, first, skip, no_target);
            return self.test_parts(step, second, skip, no_target);
        }
        Node::Expr(test).walk(&mut |node| {
            if let Node::Expr(Expr { kind: ExprKind::Local(local), .. }) = node
                && [step.to, step.heading].contains(&Some(*local))
            {
                *no_target = None;
            }
        });
        self.branch(test, false, no_target.unwrap_or(skip));
    }

    /// Runs a step's body, and gives the step up if that fails. The body writes only what the
    /// search carries, so there is nothing to undo.
    pub(super) fn run_step(&mut self, step: &Step, skip: Label) {
        let on_fail = OnFail::Catch(skip, self.ir.register());
        let cx = Context { on_fail, is_last_resort: false, exits: None, ..self.cx };
        self.within(cx, |l| l.statements(&step.body));
        self.note_fired(step.span);
    }

    /// What a step costs: 1, unless it says otherwise. A negative cost is an error.
    pub(super) fn step_cost(&mut self, cost: Option<&Expr>) -> Word {
        let Some(expr) = cost else { return 1.into() };
        let cost = self.word(expr);
        self.at(expr.span, |l| {
            l.when(l.ir.lt(cost, 0), |l| {
                l.ir.trap("negative_cost", &[cost], |_, words| Runtime::negative_cost(words[0]))
            });
        });
        cost
    }

    /// Tests whether a cell is a goal. If it is, `found` lowers what follows, given the goal's keys
    /// and a label that goes on with the search.
    pub(super) fn at_goal(
        &mut self,
        goal: &Goal,
        cell: &Val,
        distance: Word,
        found: impl FnOnce(&mut Self, Val, Label),
    ) {
        self.block(|l, onward| {
            l.scoped(|l| {
                l.bind_fixed(goal.cell, cell.clone());
                if let Some(arrival) = goal.arrival {
                    l.bind_fixed(arrival, Val::of(distance));
                }
                l.branch(&goal.when, false, onward);
                l.note_fired(goal.when.span);
                let keys = l.values_of(&goal.by);
                l.observe_goal(goal, cell, &keys);
                found(l, Val::joined(&keys), onward);
            });
        });
    }
}
