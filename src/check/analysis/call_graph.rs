//! Summarises each function over the call graph: its effects, whether it is recursive, and the
//! restricted actions that a call of it may lead to.

use super::traversal;
use crate::builtins::Builtin;
use crate::check::messages::needs_type;
use crate::diagnostic::{Diagnostic, Span};
use crate::graph;
use crate::program::{Body, Expr, ExprKind, Node, Place, Program, Root, StmtKind, Type, Until};

/// Something that code may do, and that some places forbid. `refusals.rs` says which places.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RestrictedAction {
    /// A random choice, which only a generator may make.
    Pick,
    Stop,
    Print,
    /// An action whose result would depend on the order within a `together`.
    OrderDependent,
    /// Any use of a piece, a layer, a step or `world`, which must wait until the world is made.
    UseWorld,
    /// Any use of a cell or an area, which must wait too if the world wraps.
    UseCell,
}

const RESTRICTED_ACTIONS: [RestrictedAction; 6] = [
    RestrictedAction::Pick,
    RestrictedAction::Stop,
    RestrictedAction::Print,
    RestrictedAction::OrderDependent,
    RestrictedAction::UseWorld,
    RestrictedAction::UseCell,
];

/// Where a restricted action is done, and the keyword or built-in that does it.
#[derive(Clone, Copy)]
pub(super) struct ActionSite {
    pub span: Span,
    pub keyword: &'static str,
}

/// For each [`RestrictedAction`], a place where some code does it, if there is one.
pub(super) type ActionSites = [Option<ActionSite>; RESTRICTED_ACTIONS.len()];

impl RestrictedAction {
    /// Where a node does this action, by itself or in a function that it calls. Its children do not
    /// count.
    pub fn site(self, node: Node, functions: &[ActionSites]) -> Option<ActionSite> {
        let called = || match node {
            Node::Expr(Expr { kind: ExprKind::Call(id, _), .. }) => {
                functions[id.index()][self as usize]
            }
            _ => None,
        };
        self.keyword(node).map(|keyword| ActionSite { span: node.span(), keyword }).or_else(called)
    }

    /// The keyword or built-in by which the node itself does this action.
    fn keyword(self, node: Node) -> Option<&'static str> {
        match node {
            Node::Stmt(stmt) => {
                let (keyword, actions) = restricted_actions(&stmt.kind)?;
                actions.contains(&self).then_some(keyword)
            }
            Node::Expr(expr) => match (self, &expr.kind) {
                (Self::Pick, ExprKind::Builtin(Builtin::Pick, _)) => Some("pick"),
                (Self::Pick, ExprKind::Builtin(Builtin::Sized, _)) => Some("sized"),
                (Self::Pick, ExprKind::Builtin(Builtin::Shuffled, _)) => Some("shuffled"),
                (Self::OrderDependent, ExprKind::After(..)) => Some("after"),
                (Self::OrderDependent, ExprKind::Place(_)) => Some("place"),
                // Whether a local is shared depends on where the `together` is: see `refusals.rs`.
                (Self::OrderDependent, ExprKind::TakeFrom(list))
                    if !matches!(list.root, Root::Local(_)) =>
                {
                    Some("take from")
                }
                (Self::OrderDependent, ExprKind::Push(..)) => Some("push"),
                (Self::OrderDependent, ExprKind::Repeat(repeat)) => match repeat.until {
                    Until::Stable => Some("repeat until stable"),
                    Until::Repeated(_) => Some("until repeated"),
                    Until::Failure | Until::Holds(_) | Until::Times(_) => None,
                },
                (Self::OrderDependent, ExprKind::Builtin(builtin, _)) if expr.ty == Type::Unit => {
                    Some(builtin.entry().name)
                }
                (Self::UseWorld, _) if uses_world(expr) => Some("world"),
                (Self::UseCell, _)
                    if expr.ty.holds(&|ty| matches!(ty, Type::Cell | Type::Area)) =>
                {
                    Some("cell")
                }
                _ => None,
            },
        }
    }
}

/// The keyword of a statement, and the restricted actions that it does whatever its operands are.
fn restricted_actions(stmt: &StmtKind) -> Option<(&'static str, &'static [RestrictedAction])> {
    use RestrictedAction::{OrderDependent, Print, Stop, UseWorld};
    match stmt {
        StmtKind::Stop => Some(("stop", &[Stop, OrderDependent])),
        StmtKind::Print(_) => Some(("print", &[Print])),
        StmtKind::Remove(_) | StmtKind::RemoveEvery(_) => Some(("remove", &[OrderDependent])),
        StmtKind::Together(_) => Some(("together", &[OrderDependent])),
        StmtKind::Assign { place: Place { root: Root::Layer(..), .. }, .. }
        | StmtKind::Spread { .. } => Some(("world", &[UseWorld])),
        // Each of these may stand in a `together`, so its lowering must defer whatever it writes.
        StmtKind::Let(..)
        | StmtKind::Assign { .. }
        | StmtKind::Do(..)
        | StmtKind::Require(..)
        | StmtKind::Read(..)
        | StmtKind::Assume(..)
        | StmtKind::If(..)
        | StmtKind::For { .. }
        | StmtKind::Try(..)
        | StmtKind::Break
        | StmtKind::Continue
        | StmtKind::MoveBy(..)
        | StmtKind::MoveAll(..)
        | StmtKind::MoveTo(..)
        | StmtKind::Turn(..)
        | StmtKind::Fold { .. }
        | StmtKind::Join(..) => None,
    }
}

/// Whether an expression itself, apart from its operands, needs the tables of the board.
fn uses_world(expr: &Expr) -> bool {
    use Builtin::*;
    match expr.kind {
        ExprKind::LayerAt(..) => true,
        ExprKind::TakeFrom(ref list) if matches!(list.root, Root::Layer(..)) => true,
        ExprKind::Builtin(World | Given | Next | Neighbors | Ray | Spiral | Lanes, _) => true,
        ExprKind::Builtin(Squares | Blocks | Placements | Stamp, _) => true,
        ExprKind::Builtin(Rotate | Fence | Unfence | Board, _) => true,
        _ => expr.ty.holds(&is_in_world),
    }
}

fn is_in_world(ty: &Type) -> bool {
    matches!(
        ty,
        Type::World | Type::Piece(_) | Type::Reach | Type::Route | Type::Layer | Type::Outcome(..)
    )
}

/// Fills in each function's callers, recursion and effects, and gives its restricted actions. Since
/// it visits every expression, it also reports the first whose type still has a hole.
pub(super) fn summarize(program: &mut Program) -> Result<Vec<ActionSites>, Diagnostic> {
    let count = program.functions.len();
    let mut actions = vec![ActionSites::default(); count];
    let (mut first_open_type, mut edges, mut top_level_calls, mut blocked_calls) =
        (None, Vec::with_capacity(count), Vec::new(), Vec::new());
    let mut note_call = |node: Node, calls: &mut Vec<usize>| {
        let Node::Expr(expr) = node else { return };
        if let ExprKind::Call(id, _) = expr.kind {
            calls.push(id.index());
        }
        if first_open_type.is_none() && expr.ty.has_hole() {
            first_open_type = Some(expr.span);
        }
    };
    for (function, own) in program.functions.iter().zip(&mut actions) {
        let mut calls = Vec::new();
        function.body.children(&mut |root| {
            root.walk(&mut |node| {
                note_call(node, &mut calls);
                for (action, site) in RESTRICTED_ACTIONS
                    .into_iter()
                    .zip(own.iter_mut())
                    .filter(|(_, site)| site.is_none())
                {
                    *site = action
                        .keyword(node)
                        .map(|keyword| ActionSite { span: node.span(), keyword });
                }
            });
        });
        if let Body::Plan(_) = function.body {
            own[RestrictedAction::OrderDependent as usize] =
                Some(ActionSite { span: function.span, keyword: "plan" });
        }
        if let Body::Search(_) | Body::Regions(_) = function.body {
            own[RestrictedAction::UseWorld as usize] =
                Some(ActionSite { span: function.span, keyword: "world" });
        }
        edges.push(calls);
    }
    traversal::outside_functions(program, &mut |root| {
        root.walk(&mut |node| note_call(node, &mut top_level_calls))
    });
    // The effects of a move include those of `blocked`, so the functions that it calls come first.
    for kind in &program.kinds {
        traversal::kind_code(kind, &mut |root| {
            root.walk(&mut |node| note_call(node, &mut blocked_calls))
        });
    }
    if let Some(span) = first_open_type {
        return Err(needs_type(span));
    }
    for &callee in edges.iter().flatten().chain(&top_level_calls) {
        program.functions[callee].callers += 1;
    }
    for component in graph::components(&edges, blocked_calls.into_iter().chain(0..count)) {
        summarize_component(program, &component, &edges, &mut actions);
    }
    Ok(actions)
}

/// Summarises functions that call each other, iterating to a fixed point. All else that they call
/// must be summarised already.
fn summarize_component(
    program: &mut Program,
    component: &[usize],
    edges: &[Vec<usize>],
    actions: &mut [ActionSites],
) {
    let recursive = component.len() > 1 || edges[component[0]].contains(&component[0]);
    let mut shared = actions[component[0]];
    for &function in component.iter().flat_map(|member| &edges[*member]) {
        shared.iter_mut().zip(actions[function]).for_each(|(own, other)| *own = own.or(other));
    }
    for &function in component {
        actions[function] = shared;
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
