//! `plan`: a search over all that its steps change.

use crate::check::Checker;
use crate::check::messages::error;
use crate::program::{Body, FunctionId, Plan, PlanStep, Sense, Type};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    pub(super) fn plan(&mut self, id: FunctionId, source: &'a ast::Plan) -> Body {
        let mut plan =
            Plan { each: None, steps: Vec::new(), goal: None, objective: None, within: None };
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
                ast::PlanItemKind::Each { .. } | ast::PlanItemKind::Step { .. } => {}
            }
        }
        let best = plan.objective.as_ref().map_or(Type::Unit, |(_, value)| value.ty.clone());
        if best != Type::Unknown {
            self.program.functions[id.index()].result = Type::Outcome(best.into()).optional();
        }
        // Only the steps see the item of `each`.
        for item in &source.items {
            if let ast::PlanItemKind::Each { pattern, source } = &item.kind {
                let each = self.each(pattern, source);
                self.only_one(&mut plan.each, each, "`each`", item.span);
            }
        }
        for item in &source.items {
            if let ast::PlanItemKind::Step { clauses, cost, body } = &item.kind {
                plan.steps.push(
                    self.scoped(item.span, |checker| PlanStep {
                        clauses: clauses
                            .as_ref()
                            .map(|clauses| checker.clauses(clauses))
                            .unwrap_or_default(),
                        cost: cost.as_ref().map(|cost| checker.expect(cost, &Type::Int)),
                        body: checker.block(body),
                        span: item.span,
                    }),
                );
            }
        }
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
}
