//! Warns of what is allowed, but is likely a slip.

use super::{Analyzer, traversal};
use crate::builtins::Builtin;
use crate::check::messages::keyword;
use crate::diagnostic::Diagnostic;
use crate::program::{
    Alternative, Body, Expr, ExprKind, Lattice, Node, Pattern, Place, Plan, Resource, Root, Sense,
    Setup, Stmt, StmtKind, Variable,
};

impl Analyzer<'_> {
    /// `declared` is how many of the functions the file declares.
    pub(super) fn lint(&mut self, declared: usize) {
        for function in &self.program.functions[..declared] {
            if function.callers == 0 && !function.name.starts_with('_') {
                let message =
                    format!("the {} `{}` is never used", function.body.keyword(), function.name);
                let help = "nothing happens unless `run` calls it; a name that starts with `_` may go unused";
                self.found
                    .push(Diagnostic::warning("unused", message).at(function.span, "").help(help));
            }
            if let Body::Priority(alternatives) = &function.body {
                self.lint_priority(alternatives);
            }
            if let Body::Plan(plan) = &function.body {
                self.lint_bound(plan);
            }
        }
        self.lint_variables();
        self.lint_cycles();
        self.lint_lost_gains();
        self.lint_search_in_one_cell();
        self.lint_flat_directions();
    }

    /// In three dimensions, `compass` and `diagonals` are easily taken for all the cells around.
    fn lint_flat_directions(&mut self) {
        if self.program.lattice() != Lattice::Cubic {
            return;
        }
        traversal::everything(self.program, &mut |node| {
            let Node::Expr(Expr { kind: ExprKind::Builtin(list, _), span, .. }) = node else {
                return;
            };
            let flat = match list {
                Builtin::Compass => "[d for d in touching if d.level == 0]",
                Builtin::Diagonals => "[north_east, south_east, south_west, north_west]",
                _ => return,
            };
            let name = list.entry().name;
            let message =
                format!("`{name}` keeps to one level, and this world has three dimensions");
            let help = format!(
                "`touching` leads to all 26 cells around; if one level is meant, write `{flat}`"
            );
            self.found.push(Diagnostic::warning("one-level", message).at(*span, "").help(help));
        });
    }

    fn lint_priority(&mut self, alternatives: &[Alternative]) {
        let always_fires = |it: &Alternative| {
            it.clauses.list.is_empty() && !self.program.effects_of(&it.body).may_fail
        };
        if let Some([first, next]) = alternatives.windows(2).find(|pair| always_fires(&pair[0])) {
            let warning =
                Diagnostic::warning("unreachable", format!("`{}` is never tried", next.name))
                    .at(keyword(next.span, &next.name), "")
                    .at(keyword(first.span, &first.name), "this always fires")
                    .help(format!("say with `when` what `{}` needs", first.name));
            self.found.push(warning);
        }
    }

    /// A score that the steps add to is no bound on itself, and would prune them all at the start.
    fn lint_bound(&mut self, plan: &Plan) {
        let (Some((sense, score)), Some(bound)) = (&plan.objective, &plan.bound) else { return };
        let ExprKind::Global(id) = score.kind else { return };
        let gain = if *sense == Sense::Maximize { Builtin::Add } else { Builtin::Subtract };
        let gains = |node: Node<'_>| {
            matches!(node, Node::Stmt(Stmt { kind: StmtKind::Assign { place, operator, .. }, .. })
                if place.root.resource() == Resource::Global(id) && *operator == Some(gain))
        };
        if bound.value.store() == score.store()
            && plan.steps.iter().any(|step| self.program.finds(&step.body, gains))
        {
            let message = format!("the steps can take `{}` past this bound", self.program[id].name);
            let help = "a bound is the best that the value could yet become, so allow for what the \
                        steps that are left may gain";
            self.found.push(
                Diagnostic::warning("wrong-bound", message).at(bound.value.span, "").help(help),
            );
        }
    }

    fn lint_variables(&mut self) {
        let program = self.program;
        let (mut locals, mut globals) =
            (vec![false; program.locals.len()], vec![false; program.globals.len()]);
        let mut declared = Vec::new();
        let mut note_written = |place: &Place| match place.root {
            Root::Local(id) => locals[id.index()] = true,
            Root::Global(id) => globals[id.index()] = true,
            Root::Field(..) | Root::Layer(..) => {}
        };
        traversal::everything(program, &mut |node| match node {
            Node::Stmt(Stmt { kind: StmtKind::Assign { place, .. }, .. }) => note_written(place),
            Node::Expr(Expr { kind: ExprKind::TakeFrom(list), .. }) => note_written(list),
            Node::Stmt(Stmt { kind: StmtKind::Let(Pattern::Local(id), _), .. })
                if program[*id].mutable =>
            {
                declared.push(*id)
            }
            _ => {}
        });
        let mut unchanged: Vec<_> =
            declared.into_iter().filter(|id| !locals[id.index()]).map(|id| &program[id]).collect();
        for step in &program.setup {
            // A `var` that keeps the first value of something that changes cannot be a `let`: see
            // `refuse_stale`.
            if let Setup::Init(id, value) = step
                && program[*id].mutable
                && !globals[id.index()]
                && self.stale_read(value).is_none()
            {
                unchanged.push(&program[*id]);
            }
        }
        for Variable { name, span, .. } in unchanged {
            let warning = Diagnostic::warning(
                "never-changed",
                format!("`{name}` is a `var`, but nothing changes it"),
            );
            self.found.push(warning.at(*span, "").help("if that is meant, write `let`"));
        }
    }
}
