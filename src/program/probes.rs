//! Finds the rules, alternatives and branches whose firing is counted as coverage.

use super::{Body, Expr, ExprKind, Function, Node, Program, Stmt, StmtKind};
use crate::diagnostic::Span;

/// A rule, an alternative or a branch, which may or may not fire in a run.
#[derive(Clone, Debug)]
pub(crate) struct Probe {
    pub name: String,
    pub span: Span,
}

impl Program {
    /// The probes that `run` can reach, in the order of the file. What only a generator calls is
    /// left out, since no input fires it.
    pub fn probes(&self) -> Vec<Probe> {
        let (mut probes, mut is_reached) = (Vec::new(), vec![false; self.functions.len()]);
        let mut pending: Vec<_> = self.run.iter().map(|stmt| (Node::Stmt(stmt), "run")).collect();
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
                    let function = &self[*id];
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

/// A branch is known by its first statement. An `else if` is not one itself, but has its own.
fn branch(block: &[Stmt], owner: &str) -> Option<Probe> {
    match block {
        [] | [Stmt { kind: StmtKind::If(..), .. }] => None,
        [first, ..] => Some(Probe { name: format!("a branch in {owner}"), span: first.span }),
    }
}
