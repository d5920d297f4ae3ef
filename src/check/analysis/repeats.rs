//! Checks the loops that look for a cycle: `times` and `until repeated`.

use super::refusals::resource_name;
use super::{Analyzer, traversal};
use crate::builtins::Builtin;
use crate::check::messages::{error, keyword};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{
    Body, Expr, ExprKind, Likeness, Node, Program, Repeat, Resource, Stmt, StmtKind, Until,
};

impl Analyzer<'_> {
    /// Refuses an `alike` or an `adding` that names only what the loop leaves as it is.
    pub(super) fn refuse_idle_likeness(&mut self) {
        let program = self.program;
        each_cycle(program, |repeat, likeness, _| {
            let writes = program.effects_of(&repeat.body).writes;
            let changes = |expr: &Expr| {
                program.effects_of_expr(expr).reads.iter().any(|read| writes.contains(read))
            };
            if let [first, ..] = &likeness.keys[..]
                && !likeness.keys.iter().any(changes)
            {
                let message = "the loop changes none of these keys, so all its states are alike";
                let help = "name what decides the passes to come, or leave out `alike`";
                let span = likeness.keys.iter().fold(first.span, |span, key| span.to(key.span));
                self.found.push(error("constant-key", span, message).help(help));
            }
            for counter in likeness.adding.iter().filter(|counter| !changes(counter)) {
                let message = "the loop never changes this, so there is nothing to add up";
                self.found.push(error("never-changed", counter.span, message).help("leave it out"));
            }
        });
    }

    /// Warns of a number that a `times` loop changes and other code reads, though it is neither a
    /// key of the loop's `alike` nor a counter.
    pub(super) fn lint_lost_gains(&mut self) {
        let program = self.program;
        each_cycle(program, |repeat, likeness, span| {
            if likeness.keys.is_empty() || !matches!(repeat.until, Until::Times(_)) {
                return;
            }
            let (counters, mut writes) =
                (program.counters(repeat), program.effects_of(&repeat.body).writes);
            writes.retain(|it| !counters.contains(it) && !is_key(&likeness.keys, *it));
            for variable in writes.into_iter().filter(|it| program.is_int_variable(*it)) {
                let Some(read) = read_outside(program, repeat, variable) else { continue };
                let name = resource_name(program, variable);
                let message = format!("the laps that are skipped leave {name} as it is");
                let help = format!(
                    "if it grows from lap to lap, name it in `adding`; if {name} comes round, \
                     make it a key of `alike`"
                );
                self.found.push(
                    Diagnostic::warning("lost-gain", message)
                        .at(keyword(span, "repeat"), "this changes it")
                        .at(read, "this reads it")
                        .help(help),
                );
            }
        });
    }

    /// Warns of a count that only goes one way, and so keeps a loop's state from coming round.
    pub(super) fn lint_cycles(&mut self) {
        let program = self.program;
        each_cycle(program, |repeat, likeness, span| {
            if !likeness.keys.is_empty() {
                return;
            }
            let (body, counters) = (&repeat.body, program.counters(repeat));
            let writes = program.effects_of(body).writes.into_iter();
            let drifting = writes.filter(|it| !counters.contains(it)).find_map(|count| {
                let step = one_way_step(program, body, count)?;
                let is_sure = always_assigns(program, body, count) || program.is_tally(count, body);
                is_sure.then_some((count, step))
            });
            self.found.extend(drifting.map(|(count, step)| {
                let name = resource_name(program, count);
                let message =
                    format!("{name} only goes one way, so the state may never come round");
                Diagnostic::warning("no-cycle", message)
                    .at(keyword(span, "repeat"), "this looks for a cycle")
                    .at(step, "this makes each state new")
                    .help(advice(program, repeat, count))
            }));
        });
    }
}

fn each_cycle(program: &Program, mut check: impl FnMut(&Repeat, &Likeness, Span)) {
    traversal::everything(program, &mut |node| {
        if let Node::Expr(Expr { kind: ExprKind::Repeat(repeat), span, .. }) = node
            && let Some(likeness) = repeat.until.likeness()
        {
            check(repeat, likeness, *span);
        }
    });
}

fn is_key(keys: &[Expr], variable: Resource) -> bool {
    keys.iter().any(|key| match &key.kind {
        ExprKind::Compound(members) | ExprKind::Collection(members) => is_key(members, variable),
        _ => key.store() == Some(variable),
    })
}

/// A place where a variable is read by code that a loop does not lead to.
fn read_outside(program: &Program, repeat: &Repeat, variable: Resource) -> Option<Span> {
    let read = |node: Node<'_>| match node {
        Node::Expr(expr) if expr.store() == Some(variable) => Some(expr.span),
        _ => None,
    };
    let code = repeat.body.iter().map(Node::Stmt).chain(repeat.until.operands().map(Node::Expr));
    let (mut inside, mut outside) = (Vec::new(), None);
    program.finds_from(code, |node| {
        inside.extend(read(node));
        false
    });
    traversal::everything(program, &mut |node| {
        outside = outside.or(read(node).filter(|span| !inside.contains(span)));
    });
    outside
}

fn advice(program: &Program, repeat: &Repeat, count: Resource) -> String {
    let mut advice = match count {
        Resource::Local(_) | Resource::Global(_) => {
            let name = resource_name(program, count).replace('`', "");
            format!(
                "if it has no bearing on the passes, write `adding {name}`; \
                 if its remainder has, write `alike {name} % N, ... adding {name}`"
            )
        }
        _ => "name what makes two states alike, with `alike KEY, KEY`".to_owned(),
    };
    if let Until::Times(_) = repeat.until {
        advice += "; to run every pass, write `within` in place of `times`";
    }
    advice
}

/// An assignment to a count, if all that the code does to it is to add constants, or to subtract
/// them.
fn one_way_step(program: &Program, code: &[Stmt], count: Resource) -> Option<Span> {
    let mut first: Option<(Builtin, Span)> = None;
    let goes_back = program.finds(code, |node| match node {
        Node::Stmt(Stmt { kind: StmtKind::Assign { place, operator, value }, span })
            if place.root.resource() == count =>
        {
            match (*operator, &value.kind) {
                (Some(way @ (Builtin::Add | Builtin::Subtract)), ExprKind::Int(1..)) => {
                    first.get_or_insert((way, *span)).0 != way
                }
                _ => true,
            }
        }
        Node::Stmt(Stmt { kind: StmtKind::Spread { layer, .. }, .. })
        | Node::Expr(Expr { kind: ExprKind::Layer(layer), .. }) => count == Resource::Layer(*layer),
        Node::Expr(Expr { kind: ExprKind::Place(placement), .. }) => {
            matches!(count, Resource::Field(kind, _) if kind == placement.kind)
        }
        _ => false,
    });
    first.filter(|_| !goes_back).map(|(_, span)| span)
}

/// Whether a block, or a rule that it is sure to call, assigns to this outside any `if` or loop.
fn always_assigns(program: &Program, block: &[Stmt], count: Resource) -> bool {
    let (mut blocks, mut called) = (vec![block], Vec::new());
    while let Some(block) = blocks.pop() {
        for stmt in block {
            match &stmt.kind {
                StmtKind::Assign { place, .. } if place.root.resource() == count => return true,
                StmtKind::Together(body) => blocks.push(body),
                StmtKind::Do(Expr { kind: ExprKind::Call(id, _), .. }) if !called.contains(id) => {
                    called.push(*id);
                    if let Body::Rule(body) = &program[*id].body {
                        blocks.push(body);
                    }
                }
                _ => {}
            }
        }
    }
    false
}
