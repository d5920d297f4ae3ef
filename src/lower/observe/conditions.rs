//! Says why a `when` does not hold, by working out again the parts that decided it.
//!
//! A condition changes nothing, and only what it did work out is worked out again, so this can
//! neither change a run nor meet an error that the run would not.

use crate::lower::Lowerer;
use crate::lower::calls::BUDGET;
use crate::lower::pass::Pass;
use crate::lower::statements::UNMET;
use crate::lower::survey::{is_worth_telling, operands};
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
                let wanted = l.act([], |rt, []| rt.wants_reasons());
                l.when(wanted, |l| {
                    let aside = l.entry_of(Role::Explanation, "", named, &[]);
                    l.observed(Some(aside), |l| l.explain(condition, false));
                    l.signal(Signal::ConditionFailed(named));
                });
                l.fail(cause);
            },
        );
    }

    /// Tells the facts that make a condition as true as it is known to be.
    fn explain(&mut self, condition: &Expr, truth: bool) {
        // A condition can hold another, by way of `after`, and each would double the code.
        if self.emitted() > BUDGET {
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
                l.tell_operand(optional);
                operands(optional).into_iter().for_each(|operand| l.tell_operand(operand));
            }
            _ => operands(condition).into_iter().for_each(|operand| l.tell_operand(operand)),
        });
    }

    /// The second is not looked at if the first has the value `decisive`.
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

    /// Tells the first item that decides an `any` or an `all`.
    fn explain_witness(&mut self, Comprehension { item, clauses }: &Comprehension, truth: bool) {
        self.labelled(|l, found| {
            l.clauses(clauses, Pass::HEAVY, &mut |l| {
                l.labelled(|l, next| {
                    l.scoped(|l| l.branch(item, !truth, next));
                    for local in clauses.locals() {
                        let variable = &l.program[local];
                        if !variable.name.is_empty() {
                            let value = l.local(local);
                            l.tell_fact(variable.span, &variable.ty, &value);
                        }
                    }
                    l.explain(item, truth);
                    l.jump(found);
                });
            });
        });
    }

    fn tell_operand(&mut self, operand: &Expr) {
        if is_worth_telling(operand) {
            let value = self.value(operand);
            self.tell_fact(operand.span, &operand.ty, &value);
        }
    }
}
