//! Visits the statements and expressions of typed code.

use super::{
    Body, Build, Clause, Clauses, Count, Expr, ExprKind, Form, FormKind, FunctionId, LocalId,
    PathStep, Pattern, Place, Placement, Program, Root, Step, Stmt, StmtKind, Target, Way,
    named_in,
};
use crate::builtins::Builtin;
use crate::diagnostic::Span;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Node<'a> {
    Expr(&'a Expr),
    Stmt(&'a Stmt),
}

/// A visitor, which is given the nodes in the order in which they first run.
pub(crate) type Visit<'v, 'a> = &'v mut dyn FnMut(Node<'a>);

impl<'a> Node<'a> {
    pub fn span(self) -> Span {
        match self {
            Self::Expr(expr) => expr.span,
            Self::Stmt(stmt) => stmt.span,
        }
    }

    /// Visits this node and then all that it holds, without following calls.
    pub fn walk(self, visit: Visit<'_, 'a>) {
        visit(self);
        self.children(&mut |child| child.walk(visit));
    }

    pub fn children(self, visit: Visit<'_, 'a>) {
        match self {
            Self::Expr(expr) => expr_children(expr, visit),
            Self::Stmt(stmt) => stmt_children(stmt, visit),
        }
    }
}

fn exprs<'a>(exprs: impl IntoIterator<Item = &'a Expr>, visit: Visit<'_, 'a>) {
    exprs.into_iter().for_each(|expr| visit(Node::Expr(expr)));
}

fn block<'a>(block: &'a [Stmt], visit: Visit<'_, 'a>) {
    block.iter().for_each(|stmt| visit(Node::Stmt(stmt)));
}

fn stmt_children<'a>(stmt: &'a Stmt, visit: Visit<'_, 'a>) {
    match &stmt.kind {
        StmtKind::Break | StmtKind::Continue | StmtKind::Stop | StmtKind::RemoveEvery(_) => {}
        StmtKind::Let(_, value)
        | StmtKind::Do(value)
        | StmtKind::Require(value, _)
        | StmtKind::Remove(value) => visit(Node::Expr(value)),
        StmtKind::Spread { cells: first, values: second, .. }
        | StmtKind::MoveBy(first, second)
        | StmtKind::MoveAll(first, second)
        | StmtKind::MoveTo(first, second)
        | StmtKind::Turn(first, second) => exprs([first, second], visit),
        StmtKind::Assume(assumption) => visit(Node::Expr(&assumption.condition)),
        StmtKind::Assign { place, value, .. } => {
            place.children(visit);
            visit(Node::Expr(value));
        }
        StmtKind::If(condition, then, otherwise) => {
            visit(Node::Expr(condition));
            block(then, visit);
            block(otherwise, visit);
        }
        StmtKind::For { clauses, body, .. } => {
            clauses.children(visit);
            block(body, visit);
        }
        StmtKind::Try(body, otherwise) => {
            block(body, visit);
            block(otherwise, visit);
        }
        StmtKind::Together(body) => block(body, visit),
        StmtKind::Print(values) => exprs(values, visit),
        StmtKind::Read(lines) => named_in(lines).for_each(|named| named.form.children(visit)),
        StmtKind::Fold { .. } => {}
        StmtKind::Join(sides) => exprs(sides.iter().flat_map(|(area, way)| [area, way]), visit),
    }
}

fn expr_children<'a>(expr: &'a Expr, visit: Visit<'_, 'a>) {
    match &expr.kind {
        ExprKind::Int(_)
        | ExprKind::Text(_)
        | ExprKind::Shape(_)
        | ExprKind::None
        | ExprKind::Local(_)
        | ExprKind::Global(_)
        | ExprKind::Layer(_)
        | ExprKind::Pieces(_)
        | ExprKind::AllPieces(_) => {}
        ExprKind::LayerAt(_, only)
        | ExprKind::Wrap(only)
        | ExprKind::Unwrap(only)
        | ExprKind::Present(_, only)
        | ExprKind::ToList(only)
        | ExprKind::Not(only)
        | ExprKind::NoMatch(only)
        | ExprKind::Member(only, _)
        | ExprKind::IsVariant(only, ..)
        | ExprKind::TileValue(only, _)
        | ExprKind::MakeTile(_, _, only)
        | ExprKind::PiecesOn(_, only)
        | ExprKind::PieceAt(_, only)
        | ExprKind::IsKind(only, _)
        | ExprKind::Field(only, ..)
        | ExprKind::Mark(only, ..) => visit(Node::Expr(only)),
        ExprKind::Chain { subject: first, body: second, .. }
        | ExprKind::Fallback(first, second)
        | ExprKind::And(first, second)
        | ExprKind::Or(first, second)
        | ExprKind::Compare(_, first, second)
        | ExprKind::In(first, second)
        | ExprKind::Range(first, second, _)
        | ExprKind::Index(first, second)
        | ExprKind::Push(first, second) => exprs([&**first, second], visit),
        ExprKind::If(condition, then, otherwise) => exprs([&**condition, then, otherwise], visit),
        ExprKind::Format(items)
        | ExprKind::Compound(items)
        | ExprKind::Collection(items)
        | ExprKind::Call(_, items)
        | ExprKind::Builtin(_, items) => exprs(items, visit),
        ExprKind::Block(statements, value) | ExprKind::After(value, statements) => {
            block(statements, visit);
            visit(Node::Expr(value));
        }
        ExprKind::Aggregate(_, comprehension) => {
            comprehension.clauses.children(visit);
            visit(Node::Expr(&comprehension.item));
        }
        ExprKind::Place(placement) => placement.children(visit),
        ExprKind::TakeFrom(list) => list.children(visit),
        ExprKind::Repeat(repeat) => {
            exprs(&repeat.within, visit);
            block(&repeat.body, visit);
            exprs(repeat.until.operands(), visit);
        }
    }
}

impl Place {
    pub fn children<'a>(&'a self, visit: Visit<'_, 'a>) {
        if let Root::Field(subject, ..) | Root::Layer(_, subject) = &self.root {
            visit(Node::Expr(subject));
        }
        for step in &self.path {
            if let PathStep::Index(index) | PathStep::Key(index) = step {
                visit(Node::Expr(index));
            }
        }
    }
}

impl Pattern {
    pub fn list_locals(&self, locals: &mut Vec<LocalId>) {
        match self {
            Self::Ignore => {}
            Self::Local(local) => locals.push(*local),
            Self::Tuple(members) | Self::List(members, _) => {
                members.iter().for_each(|member| member.list_locals(locals))
            }
        }
    }
}

/// The locals that a condition has bound when it holds.
fn condition_locals(condition: &Expr, locals: &mut Vec<LocalId>) {
    match &condition.kind {
        ExprKind::Present(pattern, _) => pattern.list_locals(locals),
        ExprKind::And(a, b) => [a, b].into_iter().for_each(|side| condition_locals(side, locals)),
        _ => {}
    }
}

impl Stmt {
    /// The locals that it binds for the statements after it.
    pub fn bound_locals(&self) -> Vec<LocalId> {
        let mut locals = Vec::new();
        match &self.kind {
            StmtKind::Let(pattern, _) => pattern.list_locals(&mut locals),
            StmtKind::Require(condition, _) => condition_locals(condition, &mut locals),
            StmtKind::Read(lines) => {
                locals.extend(named_in(lines).filter_map(|it| match it.target {
                    Target::Local(local) => Some(local),
                    Target::Global(_) | Target::Nothing => None,
                }))
            }
            StmtKind::Assume(it) => condition_locals(&it.condition, &mut locals),
            _ => {}
        }
        locals
    }
}

impl Clauses {
    /// The locals that they bind for the body.
    pub fn locals(&self) -> Vec<LocalId> {
        let mut locals = Vec::new();
        for clause in &self.list {
            match clause {
                Clause::For(pattern, _) | Clause::Let(pattern, _) => {
                    pattern.list_locals(&mut locals)
                }
                Clause::If(test) | Clause::While(test) => condition_locals(test, &mut locals),
            }
        }
        locals
    }

    pub fn children<'a>(&'a self, visit: Visit<'_, 'a>) {
        for clause in &self.list {
            let (Clause::For(_, expr)
            | Clause::While(expr)
            | Clause::If(expr)
            | Clause::Let(_, expr)) = clause;
            visit(Node::Expr(expr));
        }
        exprs(&self.by, visit);
    }
}

impl Placement {
    pub fn children<'a>(&'a self, visit: Visit<'_, 'a>) {
        exprs([&self.at].into_iter().chain(&self.facing).chain(&self.fields), visit);
    }
}

impl Form {
    /// The pieces that this form itself places.
    pub fn placements(&self) -> Vec<&Placement> {
        match &self.kind {
            FormKind::Record { build: Build::Piece(placement, _), .. } => vec![placement],
            FormKind::Grid(grid) => grid.placing.iter().map(|placing| &placing.placement).collect(),
            _ => Vec::new(),
        }
    }

    /// Visits the outermost nodes of this form and of those within it, but not their generators.
    pub fn children<'a>(&'a self, visit: Visit<'_, 'a>) {
        self.walk(&mut |form| {
            form.placements().into_iter().for_each(|placement| placement.children(visit));
            match &form.kind {
                FormKind::Int(Some((low, high))) => exprs([low, high], visit),
                FormKind::Cell(Some(only), _)
                | FormKind::Codes { values: only, .. }
                | FormKind::Record { build: Build::Value(only), .. }
                | FormKind::Many { count: Count::Exactly(only), .. } => visit(Node::Expr(only)),
                FormKind::Grid(grid) => {
                    exprs(&grid.faces, visit);
                    exprs(grid.scale.iter().flat_map(|(rows, columns)| [rows, columns]), visit);
                    exprs(grid.code_ranges().flat_map(|range| [&range.low, &range.high]), visit);
                }
                _ => {}
            }
        });
    }
}

fn steps<'a>(steps: &'a [Step], visit: Visit<'_, 'a>) {
    for step in steps {
        if let Way::Via(list) | Way::In(list) = &step.way {
            visit(Node::Expr(list));
        }
        exprs(step.when.iter().chain(&step.cost), visit);
        block(&step.body, visit);
    }
}

impl Body {
    pub fn children<'a>(&'a self, visit: Visit<'_, 'a>) {
        match self {
            Self::Def(value) => visit(Node::Expr(value)),
            Self::Rule(body) => block(body, visit),
            Self::Priority(alternatives) => {
                for alternative in alternatives {
                    alternative.clauses.children(visit);
                    block(&alternative.body, visit);
                }
            }
            Self::Search(search) => {
                exprs([&search.from].into_iter().chain(&search.within), visit);
                exprs(search.carry.iter().map(|(_, starts)| starts), visit);
                steps(&search.steps, visit);
                if let Some(goal) = &search.goal {
                    exprs([&goal.when].into_iter().chain(&goal.by), visit);
                }
                if let Some(ways) = &search.ways {
                    exprs(ways.result.modulus().into_iter().chain(&ways.distinct.by), visit);
                }
            }
            Self::Regions(regions) => {
                exprs([&regions.from].into_iter().chain(&regions.filter), visit);
                steps(&regions.steps, visit);
            }
            Self::Plan(plan) => {
                exprs(plan.each.iter().map(|(_, list)| list).chain(&plan.within), visit);
                exprs(plan.bound.iter().map(|bound| &bound.value), visit);
                for step in &plan.steps {
                    step.clauses.children(visit);
                    exprs(step.cost.iter().chain(&step.label), visit);
                    block(&step.body, visit);
                }
                exprs(plan.goal.iter().chain(plan.objective.iter().map(|(_, value)| value)), visit);
            }
        }
    }
}

impl Program {
    /// The outermost nodes of `run`, `accept` and `tests`: all that may follow the set-up.
    pub fn entry_code(&self) -> impl Iterator<Item = Node<'_>> {
        let statements = self.run.iter().chain(self.accept.iter().flatten()).map(Node::Stmt);
        statements.chain(self.tests.scores.iter().chain(&self.tests.conditions).map(Node::Expr))
    }

    /// For each local, whether it is used for more than to be gone through, searched or counted.
    pub fn needed_whole(&self) -> Vec<bool> {
        let mut other_uses = vec![0; self.locals.len()];
        let mut tally = |expr: &Expr, change: i32| {
            if let ExprKind::Local(local) = expr.kind {
                other_uses[local.index()] += change;
            }
        };
        let mut visit = |node: Node<'_>| match node {
            Node::Stmt(Stmt { kind: StmtKind::For { clauses, .. }, .. }) => {
                clauses.sources().for_each(|source| tally(source, -1))
            }
            Node::Stmt(_) => {}
            Node::Expr(expr) => match &expr.kind {
                ExprKind::Aggregate(_, it) => it.clauses.sources().for_each(|it| tally(it, -1)),
                ExprKind::In(_, list) => tally(list, -1),
                ExprKind::Builtin(Builtin::Count, list) => tally(&list[0], -1),
                _ => tally(expr, 1),
            },
        };
        self.functions.iter().for_each(|it| it.body.children(&mut |node| node.walk(&mut visit)));
        self.entry_code().for_each(|node| node.walk(&mut visit));
        other_uses.into_iter().map(|uses| uses > 0).collect()
    }

    /// Whether the test holds of any node of the statements, or of a function that they lead to.
    pub fn finds(&self, block: &[Stmt], test: impl FnMut(Node<'_>) -> bool) -> bool {
        self.finds_from(block.iter().map(Node::Stmt), test)
    }

    /// Whether some code may `pick` or shuffle, and so go another way each time.
    pub fn leaves_to_chance<'a>(&self, code: impl IntoIterator<Item = Node<'a>>) -> bool {
        self.finds_from(code, |node| {
            let Node::Expr(Expr { kind, .. }) = node else { return false };
            matches!(kind, ExprKind::Builtin(Builtin::Pick | Builtin::Sized | Builtin::Shuffled, _))
        })
    }

    /// As [`Self::finds`], from any nodes.
    pub fn finds_from<'a>(
        &self,
        roots: impl IntoIterator<Item = Node<'a>>,
        mut test: impl FnMut(Node<'_>) -> bool,
    ) -> bool {
        let (mut found, mut callees) = (false, Vec::<FunctionId>::new());
        let mut visit = |node: Node<'_>, callees: &mut Vec<FunctionId>| {
            found |= test(node);
            if let Node::Expr(Expr { kind: ExprKind::Call(function, _), .. }) = node
                && !callees.contains(function)
            {
                callees.push(*function);
            }
        };
        roots.into_iter().for_each(|root| root.walk(&mut |node| visit(node, &mut callees)));
        let mut done = 0;
        while let Some(&function) = callees.get(done) {
            self[function]
                .body
                .children(&mut |child| child.walk(&mut |node| visit(node, &mut callees)));
            done += 1;
        }
        found
    }
}
