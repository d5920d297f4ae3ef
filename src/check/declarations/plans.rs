//! `plan`: a search over all that its steps change.

use crate::check::Checker;
use crate::check::messages::error;
use crate::diagnostic::Span;
use crate::program::{Body, Bound, FunctionId, Plan, PlanStep, Sense, Type};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    pub(super) fn plan(&mut self, id: FunctionId, source: &'a ast::Plan) -> Body {
        let mut plan = Plan::default();
        for item in &source.items {
            match &item.kind {
                ast::PlanItemKind::Goal(test) => {
                    let test = self.test(test);
                    self.only_one(&mut plan.goal, test, "`goal`", item.span);
                }
                ast::PlanItemKind::Within(limit) => {
                    let limit = self.expect(limit, &Type::Int);
                    self.only_one(&mut plan.within, limit, "`within`", item.span);
                }
                ast::PlanItemKind::Maximize(value) | ast::PlanItemKind::Minimize(value) => {
                    let sense = if matches!(item.kind, ast::PlanItemKind::Maximize(_)) {
                        Sense::Maximize
                    } else {
                        Sense::Minimize
                    };
                    let value = self.infer(value);
                    let value = self.definite(value, "be put in order");
                    self.only_one(
                        &mut plan.objective,
                        (sense, value),
                        "`maximize` or `minimize`",
                        item.span,
                    );
                }
                ast::PlanItemKind::Each { .. }
                | ast::PlanItemKind::Bound { .. }
                | ast::PlanItemKind::Step(_) => {}
            }
        }
        let best = plan.objective.as_ref().map_or(Type::Unit, |(_, value)| value.ty.clone());
        // The steps may call the plan itself, unless its type must wait for their labels.
        if !self.inference.types_moves() {
            self.set_plan_result(id, &best, Type::Unit);
        }
        // Only the steps and the bound see the item of `each`.
        for item in &source.items {
            if let ast::PlanItemKind::Each { pattern, source } = &item.kind {
                let each = self.each(pattern, source);
                self.only_one(&mut plan.each, each, "`each`", item.span);
            }
        }
        for item in &source.items {
            match &item.kind {
                ast::PlanItemKind::Step(step) => plan.steps.push(self.plan_step(step, item.span)),
                ast::PlanItemKind::Bound { at, value } => {
                    let ty = if best == Type::Unit { &Type::Int } else { &best };
                    let bound = self.scoped(item.span, |checker| Bound {
                        arrival: at.as_ref().map(|name| checker.bind(name, Type::Int, false)),
                        value: checker.expect(value, ty),
                    });
                    self.only_one(&mut plan.bound, bound, "`bound`", item.span);
                }
                _ => {}
            }
        }
        let moves = self.label_steps(&mut plan.steps);
        self.set_plan_result(id, &best, moves);
        let ast::Name { text: name, span } = &source.signature.name;
        if plan.steps.is_empty() {
            let help = "add a line such as `step for d in sides: ACTION(d)`";
            self.report(error("incomplete", *span, format!("`{name}` has no step")).help(help));
        }
        if plan.goal.is_none() && plan.objective.is_none() {
            let help = "add `goal when CONDITION`, `maximize VALUE` or `minimize VALUE`";
            self.report(
                error("incomplete", *span, format!("`{name}` does not say what it looks for"))
                    .help(help),
            );
        }
        Body::Plan(plan.into())
    }

    fn plan_step(&mut self, source: &'a ast::PlanStep, span: Span) -> PlanStep {
        let ast::PlanStep { clauses, label, cost, body } = source;
        self.scoped(span, |checker| PlanStep {
            clauses: clauses.as_ref().map(|clauses| checker.clauses(clauses)).unwrap_or_default(),
            label: label.as_ref().map(|label| {
                let label = checker.infer(label);
                checker.definite(label, "be a label")
            }),
            cost: cost.as_ref().map(|cost| checker.expect(cost, &Type::Int)),
            body: checker.block(body),
            span,
        })
    }

    fn set_plan_result(&mut self, id: FunctionId, best: &Type, moves: Type) {
        if *best != Type::Unknown && moves != Type::Unknown {
            let outcome = Type::Outcome(best.clone().into(), moves.into());
            self.program.functions[id.index()].result = outcome.optional();
        }
    }
}
