//! Works out what a call of each function may come to do.

use super::{cycles, forms};
use crate::builtins::Builtin;
use crate::check::advice;
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Body, Expr, ExprKind, Node, Program, StmtKind, Type, Until};

/// Something that code may do, and that some places forbid.
#[derive(Clone, Copy)]
pub(super) enum Deed {
    Pick,
    Stop,
    Print,
    /// An action whose result would depend on the order within a `together`.
    Sequence,
    /// Needs the world to have its size.
    UseWorld,
}

const DEEDS: [Deed; 5] = [Deed::Pick, Deed::Stop, Deed::Print, Deed::Sequence, Deed::UseWorld];

/// Where a deed is done, and the word for it.
#[derive(Clone, Copy)]
pub(super) struct Cause {
    pub span: Span,
    pub word: &'static str,
}

pub(super) type Deeds = [Option<Cause>; DEEDS.len()];

impl Deed {
    /// What makes a node do this, by itself or through a call.
    pub fn cause(self, node: Node, functions: &[Deeds]) -> Option<Cause> {
        let called = || match node {
            Node::Expr(Expr { kind: ExprKind::Call(id, _), .. }) => {
                functions[id.index()][self as usize]
            }
            _ => None,
        };
        self.word(node).map(|word| Cause { span: node.span(), word }).or_else(called)
    }

    fn word(self, node: Node) -> Option<&'static str> {
        match node {
            Node::Stmt(stmt) => match (self, &stmt.kind) {
                (Self::Stop | Self::Sequence, StmtKind::Stop) => Some("stop"),
                (Self::Print, StmtKind::Print(_)) => Some("print"),
                (Self::Sequence, StmtKind::Remove(_) | StmtKind::RemoveEvery(_)) => Some("remove"),
                (Self::Sequence, StmtKind::Together(_)) => Some("together"),
                _ => None,
            },
            Node::Expr(expr) => match (self, &expr.kind) {
                (Self::Pick, ExprKind::Builtin(Builtin::Pick, _)) => Some("pick"),
                (Self::Pick, ExprKind::Builtin(Builtin::Shuffled, _)) => Some("shuffled"),
                (Self::Sequence, ExprKind::After(..)) => Some("after"),
                (Self::Sequence, ExprKind::Place(_)) => Some("place"),
                (Self::Sequence, ExprKind::Push(..)) => Some("push"),
                (Self::Sequence, ExprKind::Repeat(repeat))
                    if matches!(repeat.until, Until::Stable) =>
                {
                    Some("repeat until stable")
                }
                (Self::Sequence, ExprKind::Builtin(builtin, _)) if expr.ty == Type::Unit => {
                    Some(builtin.entry().name)
                }
                (Self::UseWorld, _) if expr.ty.holds(&is_in_world) => Some("world"),
                _ => None,
            },
        }
    }
}

fn is_in_world(ty: &Type) -> bool {
    matches!(
        ty,
        Type::Cell
            | Type::Area
            | Type::World
            | Type::Piece(_)
            | Type::Reach
            | Type::Route
            | Type::Layer
            | Type::Outcome(_)
    )
}

/// Fills in each function's callers, recursion and effects, and gives its deeds.
pub(super) fn summarize(program: &mut Program) -> Result<Vec<Deeds>, Diagnostic> {
    let count = program.functions.len();
    let mut deeds = vec![Deeds::default(); count];
    let (mut open, mut edges, mut outer, mut first) =
        (None, Vec::with_capacity(count), Vec::new(), Vec::new());
    let mut survey = |node: Node, calls: &mut Vec<usize>| {
        let Node::Expr(expr) = node else { return };
        if let ExprKind::Call(id, _) = expr.kind {
            calls.push(id.index());
        }
        if open.is_none() && expr.ty.has_hole() {
            open = Some(expr.span);
        }
    };
    for (function, own) in program.functions.iter().zip(&mut deeds) {
        let mut calls = Vec::new();
        function.body.children(&mut |root| {
            root.walk(&mut |node| {
                survey(node, &mut calls);
                for (deed, cause) in
                    DEEDS.into_iter().zip(own.iter_mut()).filter(|(_, cause)| cause.is_none())
                {
                    *cause = deed.word(node).map(|word| Cause { span: node.span(), word });
                }
            });
        });
        if let Body::Plan(_) = function.body {
            own[Deed::Sequence as usize] = Some(Cause { span: function.span, word: "plan" });
        }
        edges.push(calls);
    }
    super::outside_functions(program, &mut |root| root.walk(&mut |node| survey(node, &mut outer)));
    // Every move reads what `blocked` does, so the functions that it calls are summed up first.
    for kind in &program.kinds {
        forms::kind_code(kind, &mut |root| root.walk(&mut |node| survey(node, &mut first)));
    }
    if let Some(span) = open {
        return Err(advice::needs_type(span));
    }
    for &callee in edges.iter().flatten().chain(&outer) {
        program.functions[callee].callers += 1;
    }
    for component in cycles::components(&edges, first.into_iter().chain(0..count)) {
        settle(program, &component, &edges, &mut deeds);
    }
    Ok(deeds)
}

/// Sums up functions that call each other, once all else that they call is known.
fn settle(program: &mut Program, component: &[usize], edges: &[Vec<usize>], deeds: &mut [Deeds]) {
    let recursive = component.len() > 1 || edges[component[0]].contains(&component[0]);
    let mut shared = deeds[component[0]];
    for &function in component.iter().flat_map(|member| &edges[*member]) {
        shared.iter_mut().zip(deeds[function]).for_each(|(own, other)| *own = own.or(other));
    }
    for &function in component {
        deeds[function] = shared;
        program.functions[function].recursive = recursive;
    }
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &function in component {
            let effects = program.effects_of_body(&program.functions[function].body);
            changed |= recursive && effects != program.functions[function].effects;
            program.functions[function].effects = effects;
        }
    }
}
