//! Notes which rules, alternatives and branches fire, for coverage.

use crate::diagnostic::Span;
use crate::lower::{Lowerer, Mode};
use crate::program::{Body, Expr, ExprKind, Function, Node, Program, Stmt, StmtKind};

/// A rule, an alternative or a branch, which may or may not fire in a run.
#[derive(Clone, Debug)]
pub(crate) struct Probe {
    pub name: String,
    pub span: Span,
}

/// Those that `run` can reach, in the order of the file. No input fires what only a generator calls.
pub(in crate::lower) fn probes(program: &Program, mode: Mode) -> Vec<Probe> {
    if mode != Mode::Cover {
        return Vec::new();
    }
    let (mut probes, mut is_reached) = (Vec::new(), vec![false; program.functions.len()]);
    let mut pending: Vec<_> = program.run.iter().map(|stmt| (Node::Stmt(stmt), "run")).collect();
    while let Some((node, owner)) = pending.pop() {
        node.children(&mut |child| pending.push((child, owner)));
        match node {
            Node::Stmt(Stmt { kind: StmtKind::If(_, then, otherwise), .. }) => {
                probes.extend([then, otherwise].into_iter().filter_map(|it| branch(it, owner)));
            }
            Node::Stmt(Stmt { kind: StmtKind::Try(_, otherwise), .. }) => {
                probes.extend(branch(otherwise, owner));
            }
            Node::Expr(Expr { kind: ExprKind::Call(id, _), .. }) if !is_reached[id.index()] => {
                is_reached[id.index()] = true;
                let function = &program[*id];
                probes.extend(ways_to_fire(function));
                function.body.children(&mut |child| pending.push((child, &function.name)));
            }
            _ => {}
        }
    }
    probes.sort_by_key(|probe| probe.span);
    probes.dedup_by_key(|probe| probe.span);
    probes
}

fn ways_to_fire(Function { name, body, span, .. }: &Function) -> Vec<Probe> {
    match body {
        Body::Rule(_) => vec![Probe { name: format!("rule {name}"), span: *span }],
        Body::Priority(alternatives) => (alternatives.iter())
            .map(|it| Probe { name: format!("alternative {} of {name}", it.name), span: it.span })
            .collect(),
        _ => Vec::new(),
    }
}

/// A branch is known by its first statement. An `else if` is none, but has its own.
fn branch(block: &[Stmt], owner: &str) -> Option<Probe> {
    match block {
        [] | [Stmt { kind: StmtKind::If(..), .. }] => None,
        [first, ..] => Some(Probe { name: format!("a branch in {owner}"), span: first.span }),
    }
}

impl Lowerer<'_> {
    /// Notes that the rule or the alternative with this span has fired.
    pub(in crate::lower) fn note_fired(&mut self, span: Span) {
        if let Ok(probe) = self.probes.binary_search_by_key(&span, |probe| probe.span) {
            self.act([], move |rt, []| rt.fired[probe] = true);
        }
    }

    /// The statements of one branch of an `if` or a `match`, or the `else` of a `try`.
    pub(in crate::lower) fn take_branch(&mut self, block: &[Stmt]) {
        if let Some(first) = block.first() {
            self.note_fired(first.span);
        }
        self.statements(block);
    }
}
