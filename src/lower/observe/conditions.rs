//! Says why a `when` does not hold, by working out again the parts that decided it.
//!
//! A condition changes nothing, and only the parts that it did evaluate are evaluated again. So
//! this can neither change a run nor meet an error that the run would not.

use crate::ir::Structured;
use crate::lower::Lowerer;
use crate::lower::context::{Context, UNMET};
use crate::lower::iteration::Pass;
use crate::program::{Aggregate, Comprehension, Expr, ExprKind};
use crate::runtime::observer::{Role, Signal};

impl Lowerer<'_> {
    /// Of conditions joined by `and`, only the one that is false is named.
    pub(super) fn require_with_reasons(&mut self, condition: &Expr) {
        let named = match &condition.kind {
            ExprKind::And(a, b) if a.span.end <= b.span.start => {
                self.require_with_reasons(a);
                return self.require_with_reasons(b);
            }
            ExprKind::Present(_, optional) => optional.span,
            _ => condition.span,
        };
        let cause = self.cause(UNMET);
        self.or_else(
            |l, untrue| l.branch(condition, false, untrue),
            |l| {
                let wanted = l.ir.call_infallible("wants_reasons", [], |rt, []| rt.wants_reasons());
                l.when(wanted, |l| {
                    let aside = l.activity(Role::Explanation, "", named, &[]);
                    l.within(Context { explains: false, ..l.cx }, |l| {
                        l.observed(Some(aside), |l| l.explain(condition, false))
                    });
                    l.signal(Signal::ConditionFailed(named));
                });
                l.fail(cause);
            },
        );
    }

    /// Sends the facts that give a condition the value `truth`, which it is known to have.
    fn explain(&mut self, condition: &Expr, truth: bool) {
        // A condition can hold another, by way of `after`, and each would double the code.
        if !self.has_room_to_copy() {
            return;
        }
        self.scoped(|l| match &condition.kind {
            ExprKind::Not(inner) => l.explain(inner, !truth),
            ExprKind::And(a, b) => l.explain_pair([a, b], false, truth),
            ExprKind::Or(a, b) => l.explain_pair([a, b], true, truth),
            ExprKind::Block(block, value) => {
                l.statements_in_scope(block);
                l.explain(value, truth);
            }
            ExprKind::Aggregate(Aggregate::All, it) if !truth => l.explain_witness(it, false),
            ExprKind::Aggregate(Aggregate::Any, it) if truth => l.explain_witness(it, true),
            ExprKind::Present(_, optional) => {
                l.signal_operand(optional);
                optional.operands().into_iter().for_each(|operand| l.signal_operand(operand));
            }
            _ => condition.operands().into_iter().for_each(|operand| l.signal_operand(operand)),
        });
    }

    /// Explains an `and` or an `or`. The second operand is skipped if the first is `decisive`.
    fn explain_pair(&mut self, [first, second]: [&Expr; 2], decisive: bool, truth: bool) {
        self.or_else(
            |l, decided| {
                l.branch(first, decisive, decided);
                if truth != decisive {
                    l.explain(first, truth);
                }
                l.explain(second, truth);
            },
            |l| {
                if truth == decisive {
                    l.explain(first, truth);
                }
            },
        );
    }

    /// Sends the first item that decides an `any` or an `all`.
    fn explain_witness(&mut self, Comprehension { item, clauses }: &Comprehension, truth: bool) {
        self.block(|l, found| {
            l.clauses(clauses, Pass::HEAVY, &mut |l| {
                l.block(|l, next| {
                    l.scoped(|l| l.branch(item, !truth, next));
                    for local in clauses.locals() {
                        let variable = &l.program[local];
                        if !variable.name.is_empty() {
                            let value = l.local(local);
                            l.signal_fact(variable.span, &variable.ty, &value);
                        }
                    }
                    l.explain(item, truth);
                    l.ir.jump(found);
                });
            });
        });
    }

    fn signal_operand(&mut self, operand: &Expr) {
        if operand.is_worth_showing() {
            let value = self.value(operand);
            self.signal_fact(operand.span, &operand.ty, &value);
        }
    }
}
