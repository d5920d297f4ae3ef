//! Finds the rules, alternatives, steps and branches whose firing is counted as coverage.

use std::collections::BTreeSet;

use super::{
    Alternative, Body, Expr, ExprKind, Extent, Function, FunctionId, GlobalId, KindId, Node,
    Program, Setup, Stmt, StmtKind,
};
use crate::builtins::Builtin;
use crate::diagnostic::Span;

/// A part of the rules that may or may not fire in a run.
#[derive(Clone, Debug)]
pub(crate) struct Probe {
    pub name: String,
    pub span: Span,
}

/// The probes in the code that an answer can depend on. What only generators and assumptions reach
/// is left out, since it says nothing about a solution.
#[derive(Default)]
pub(crate) struct Probes {
    /// In the order of the file.
    pub list: Vec<Probe>,
    /// The top-level variables that this code reads.
    globals: BTreeSet<GlobalId>,
}

impl Probes {
    /// Whether an answer can depend on what fires in this step. An assumption may call the same
    /// search as `run` does, and must not cover it.
    pub fn are_counted_in(&self, step: &Setup) -> bool {
        match step {
            Setup::World | Setup::Joins(_) => true,
            Setup::Init(global, _) => self.globals.contains(global),
            Setup::Read(_) | Setup::EndLine | Setup::Fields(_) | Setup::Assume(_) | Setup::Fit => {
                false
            }
        }
    }
}

impl Program {
    pub fn probes(&self) -> Probes {
        let mut finder = Finder {
            program: self,
            found: Probes::default(),
            pending: self.run.iter().map(|stmt| (Node::Stmt(stmt), "run")).collect(),
            functions: BTreeSet::new(),
            kinds: BTreeSet::new(),
        };
        finder.reach_world();
        while let Some((node, owner)) = finder.pending.pop() {
            if let Node::Stmt(Stmt { kind: StmtKind::Assume(_), .. }) = node {
                continue;
            }
            node.children(&mut |child| finder.pending.push((child, owner)));
            finder.found.list.extend(branches(node, owner));
            finder.follow(node);
        }
        let mut probes = finder.found;
        probes.list.sort_by_key(|probe| probe.span);
        probes.list.dedup_by_key(|probe| probe.span);
        probes
    }
}

/// A walk over all the code that `run` and the world lead to.
struct Finder<'p> {
    program: &'p Program,
    found: Probes,
    /// The nodes still to visit, each with the name of the declaration that holds it.
    pending: Vec<(Node<'p>, &'p str)>,
    /// The functions that have been reached.
    functions: BTreeSet<FunctionId>,
    /// The kinds whose `blocked` has been reached.
    kinds: BTreeSet<KindId>,
}

impl<'p> Finder<'p> {
    fn reach(&mut self, exprs: impl IntoIterator<Item = &'p Expr>, owner: &'p str) {
        self.pending.extend(exprs.into_iter().map(|expr| (Node::Expr(expr), owner)));
    }

    fn reach_world(&mut self) {
        let program = self.program;
        match program.world.as_ref().map(|world| &world.extent) {
            Some(Extent::Sized(sizes)) => self.reach(sizes, "world"),
            Some(Extent::Holding(cells)) => self.reach([cells], "world"),
            Some(Extent::Faces(faces)) => faces.iter().for_each(|face| {
                let keys = face.family.iter().map(|(_, keys)| keys);
                self.reach(keys.chain([&face.rows, &face.columns]), "world");
            }),
            Some(Extent::AsRead) | None => {}
        }
        for step in &program.setup {
            if let Setup::Joins(joins) = step {
                self.pending.extend(joins.iter().map(|stmt| (Node::Stmt(stmt), "world")));
            }
        }
        for layer in &program.layers {
            self.reach(layer.default.iter().chain(&layer.outside), &layer.name);
        }
    }

    /// Reaches the code that a node runs or reads, but that is written elsewhere.
    fn follow(&mut self, node: Node<'p>) {
        let program = self.program;
        match node {
            Node::Stmt(stmt) => match &stmt.kind {
                StmtKind::MoveBy(piece, _)
                | StmtKind::MoveTo(piece, _)
                | StmtKind::Turn(piece, _) => self.reach_blocked(program.kinds_of(&piece.ty)),
                StmtKind::MoveAll(pieces, _) => {
                    self.reach_blocked(program.kinds_of(pieces.ty.item_type()))
                }
                _ => {}
            },
            Node::Expr(expr) => match &expr.kind {
                ExprKind::Call(id, _) if self.functions.insert(*id) => {
                    let function = &program[*id];
                    self.found.list.extend(ways_to_fire(function));
                    function.body.children(&mut |child| self.pending.push((child, &function.name)));
                }
                ExprKind::Global(id) if self.found.globals.insert(*id) => {
                    let values = program.setup.iter().filter_map(|step| match step {
                        Setup::Init(global, value) if global == id => Some(value),
                        _ => None,
                    });
                    self.reach(values, &program[*id].name);
                }
                ExprKind::Place(placement) => self.reach_blocked([placement.kind]),
                ExprKind::Push(piece, _) => self.reach_blocked(program.pushed_kinds(&piece.ty)),
                ExprKind::Builtin(Builtin::Grow, arguments) => {
                    self.reach_blocked(program.kinds_of(&arguments[0].ty))
                }
                _ => {}
            },
        }
    }

    fn reach_blocked(&mut self, kinds: impl IntoIterator<Item = KindId>) {
        for id in kinds {
            let kind = &self.program[id];
            if self.kinds.insert(id) {
                self.reach(kind.blocked.iter().map(|(_, test)| test), &kind.name);
            }
        }
    }
}

fn ways_to_fire(Function { name, body, span, .. }: &Function) -> Vec<Probe> {
    let (steps, goal): (Vec<Span>, _) = match body {
        Body::Def(_) => return Vec::new(),
        Body::Rule(_) => return vec![Probe { name: format!("rule {name}"), span: *span }],
        Body::Priority(alternatives) => {
            let probe = |it: &Alternative| Probe {
                name: format!("alternative {} of {name}", it.name),
                span: it.span,
            };
            return alternatives.iter().map(probe).collect();
        }
        Body::Search(search) => (
            search.steps.iter().map(|step| step.span).collect(),
            search.goal.as_ref().map(|goal| &goal.when),
        ),
        Body::Regions(regions) => (regions.steps.iter().map(|step| step.span).collect(), None),
        Body::Plan(plan) => (plan.steps.iter().map(|step| step.span).collect(), plan.goal.as_ref()),
    };
    let step = |(number, &span)| match steps.len() {
        1 => Probe { name: format!("the step of {name}"), span },
        _ => Probe { name: format!("step {number} of {name}"), span },
    };
    let goal = goal.map(|goal| Probe { name: format!("the goal of {name}"), span: goal.span });
    (1..).zip(&steps).map(step).chain(goal).collect()
}

/// The branches of one node. A `match` is a chain of `if`s by now.
fn branches(node: Node, owner: &str) -> Vec<Probe> {
    let (what, spans) = match node {
        Node::Stmt(Stmt { kind: StmtKind::If(_, then, otherwise), .. }) => {
            ("a branch", [block_branch(then), block_branch(otherwise)])
        }
        Node::Stmt(Stmt { kind: StmtKind::Try(_, otherwise), .. }) => {
            ("a branch", [block_branch(otherwise), None])
        }
        Node::Expr(Expr { kind: ExprKind::If(_, then, otherwise), span, .. }) => {
            ("a branch", [value_branch(then, *span), value_branch(otherwise, *span)])
        }
        Node::Expr(Expr { kind: ExprKind::Fallback(_, fallback), .. }) => {
            ("the fallback of a `??`", [Some(fallback.span), None])
        }
        _ => return Vec::new(),
    };
    let probe = |span| Probe { name: format!("{what} in {owner}"), span };
    spans.into_iter().flatten().map(probe).collect()
}

/// A branch is known by its first statement. An `else if` is not one itself, but has its own.
fn block_branch(block: &[Stmt]) -> Option<Span> {
    match block {
        [] | [Stmt { kind: StmtKind::If(..), .. }] => None,
        [first, ..] => Some(first.span),
    }
}

/// A value that has the span of the whole choice was not written by the user: it is the rest of a
/// `match`, its error for a missing arm, or a part of a conversion.
fn value_branch(value: &Expr, whole: Span) -> Option<Span> {
    (value.span != whole && !matches!(value.kind, ExprKind::If(..))).then_some(value.span)
}
