//! Refuses what would never end in an endless world, and warns where one seems to be meant.

use super::{Analyzer, traversal};
use crate::builtins::Builtin;
use crate::diagnostic::Diagnostic;
use crate::program::{Body, Expr, ExprKind, Node, Program, World, finds_the_default};

impl Analyzer<'_> {
    pub(super) fn refuse_endless_lists(&mut self) {
        let program = self.program;
        let Some(world) = program.world.as_ref().filter(|world| world.is_endless()) else { return };
        traversal::everything(program, &mut |node| {
            if let Node::Expr(expr) = node {
                self.found.extend(mistake(program, world, expr).map(|it| it.at(expr.span, "")));
            }
        });
    }

    /// A search cannot leave a world of one cell, though arithmetic on cells can.
    pub(super) fn lint_search_in_one_cell(&mut self) {
        let is_one_cell = |world: &&World| {
            let sizes = world.written_sizes();
            !world.is_endless() && world.margin == 0 && sizes.is_some_and(|it| it == [1, 1])
        };
        let Some(world) = self.program.world.as_ref().filter(is_one_cell) else { return };
        let mut functions = self.program.functions.iter();
        if let Some(search) =
            functions.find(|it| matches!(it.body, Body::Search(_) | Body::Regions(_)))
        {
            let message = format!("`{}` can take no step in a world of one cell", search.name);
            let warning = Diagnostic::warning("one-cell", message)
                .at(search.span, "")
                .at(world.span, "the world")
                .help("for a plane without edges, add `, endless` to the world");
            self.found.push(warning);
        }
    }
}

fn mistake(program: &Program, world: &World, expr: &Expr) -> Option<Diagnostic> {
    let ExprKind::Builtin(builtin, arguments) = &expr.kind else { return None };
    let name = builtin.entry().name;
    let refusal =
        |message: String, help| Some(Diagnostic::error("endless-world", message).help(help));
    let unending = |help| refusal(format!("`{name}` would never end in an endless world"), help);
    match (builtin, &arguments[..]) {
        (Builtin::Lanes, _) => unending("name an area, as in `lanes(world.given, d)`"),
        (Builtin::Squares | Builtin::Blocks, _) => {
            unending("choose the corners, as in `[rect(c, 2, 2) for c in world.given]`")
        }
        (Builtin::Placements, _) => {
            unending("choose the corners, as in `[stamp(s, c) for c in world.given]`")
        }
        (Builtin::Spiral, _) if world.endless[..4] != [true; 4] => refusal(
            "`spiral` needs a world that is endless on all four sides, or on none".into(),
            "write `endless` with no side after it",
        ),
        (Builtin::Used, [Expr { kind: ExprKind::Layer(layer), .. }, sought]) => {
            let (layer, ExprKind::Collection(sought)) = (&program[*layer], &sought.kind) else {
                return None;
            };
            let default = layer.default.as_ref().map_or(Some(0), number)?;
            let is_sought = sought.iter().any(|value| number(value) == Some(default));
            is_sought.then(|| finds_the_default(layer))
        }
        _ => None,
    }
}

/// The word of a literal number, bool or tile.
fn number(expr: &Expr) -> Option<i64> {
    if let ExprKind::Int(number) = expr.kind { Some(number) } else { None }
}
