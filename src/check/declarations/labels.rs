//! The labels of a plan's steps, which its `.moves` lists.

use crate::check::Checker;
use crate::check::messages::error;
use crate::diagnostic::Span;
use crate::program::{Clause, Expr, ExprKind, PlanStep, Type};

impl Checker<'_> {
    /// Gives every step a label, and all of one type, if that can be done and moves are wanted. It
    /// then gives the type of the plan's moves, and otherwise `Unit`.
    pub(super) fn label_steps(&mut self, steps: &mut [PlanStep]) -> Type {
        let written: Vec<Expr> = steps.iter().filter_map(|step| step.label.clone()).collect();
        if !written.is_empty() && self.unify(written, "labels").is_none() {
            return Type::Unknown;
        }
        if !self.inference.types_moves() || steps.is_empty() {
            return Type::Unit;
        }
        let label_of = |step: &PlanStep| step.label.clone().or_else(|| self.items_of_step(step));
        let Some(labels) = steps.iter().map(label_of).collect::<Option<Vec<_>>>() else {
            return Type::Unit;
        };
        let Some(ty) = labels.iter().try_fold(Type::Unknown, |ty, label| ty.join(&label.ty)) else {
            return Type::Unit;
        };
        for (step, label) in steps.iter_mut().zip(labels) {
            step.label = Some(self.convert(label, &ty));
        }
        Type::list(ty)
    }

    /// The label of a step with no `as`: what its `for`s name, as a tuple if there are several.
    fn items_of_step(&self, step: &PlanStep) -> Option<Expr> {
        let mut locals = Vec::new();
        for clause in &step.clauses.list {
            if let Clause::For(pattern, _) = clause {
                pattern.list_locals(&mut locals);
            }
        }
        let mut items: Vec<_> =
            locals.iter().map(|it| self.read_local(*it, self.program[*it].span)).collect();
        if items.len() < 2 {
            return items.pop();
        }
        let ty = Type::Tuple(items.iter().map(|item| item.ty.clone()).collect());
        Some(Expr::new(ExprKind::Compound(items), ty, step.span))
    }

    /// The type of `.moves`, given what the plan's result says of them. With `None`, either a
    /// mistake has been reported or the file will be checked again.
    pub(in crate::check) fn moves_type(&mut self, moves: &Type, span: Span) -> Option<Type> {
        if !self.inference.types_moves() {
            self.inference.postpone_moves();
            return None;
        }
        if *moves == Type::Unit {
            let message = "this plan has no moves to list, since its steps lack labels of one type";
            let help = "give each step a label with `as`: `step as \"wait\": ...`, or `step for d in sides as \"go {d}\": ...`";
            self.report(error("unlabelled", span, message).help(help));
            return None;
        }
        self.program.move_lists.push(moves.clone());
        Some(moves.clone())
    }
}
