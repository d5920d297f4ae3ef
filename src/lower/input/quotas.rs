//! Finds how many cells the rules want a value to have, so that a draw need not hope for that.

use crate::builtins::Builtin;
use crate::input::{Limits, Quota};
use crate::program::{
    Aggregate, Clause, Comparison, Comprehension, Expr, ExprKind, LayerId, LocalId, Node, Pattern,
    Program, Resource, Setup, Stmt, StmtKind,
};

struct Search<'p> {
    program: &'p Program,
    layer: LayerId,
    /// The middle terms of chains of comparisons.
    held: Vec<(LocalId, &'p Expr)>,
    quotas: Vec<Quota>,
}

pub(super) fn quotas(program: &Program, layer: LayerId) -> Vec<Quota> {
    let mut search = Search { program, layer, held: Vec::new(), quotas: Vec::new() };
    for step in &program.setup {
        if let Setup::Assume { condition, .. } = step {
            search.assumption(condition);
        }
        if let Setup::Assume { condition: value, .. } | Setup::Init(_, value) = step {
            search.finds(Node::Expr(value));
        }
    }
    // What a run finds in a layer that it changes says nothing of the input.
    if !program.effects_of(&program.run).writes.contains(&Resource::Layer(layer)) {
        program.run.iter().for_each(|stmt| search.finds(Node::Stmt(stmt)));
        program.functions.iter().for_each(|it| it.body.children(&mut |node| search.finds(node)));
    }
    search.quotas
}

impl<'p> Search<'p> {
    fn assumption(&mut self, condition: &'p Expr) {
        match &condition.kind {
            ExprKind::And(first, second) => {
                [first, second].into_iter().for_each(|it| self.assumption(it))
            }
            ExprKind::Block(statements, value) => {
                for Stmt { kind, .. } in statements {
                    if let StmtKind::Let(Pattern::Local(local), value) = kind {
                        self.held.push((*local, value));
                    }
                }
                self.assumption(value);
            }
            ExprKind::Compare(comparison, left, right) => match (&left.kind, &right.kind) {
                (_, &ExprKind::Int(bound)) => self.compared(left, *comparison, bound, false),
                (&ExprKind::Int(bound), _) => self.compared(right, *comparison, bound, true),
                _ => {}
            },
            _ => {}
        }
    }

    fn compared(&mut self, count: &'p Expr, comparison: Comparison, bound: i64, is_flipped: bool) {
        use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        let slack = i64::from(matches!(comparison, Less | Greater));
        let cells = match (comparison, is_flipped) {
            (NotEqual, _) => return,
            (Equal, _) => Limits::new(bound, bound),
            (Less | LessOrEqual, false) | (Greater | GreaterOrEqual, true) => {
                Limits::new(0, bound.saturating_sub(slack))
            }
            _ => Limits::new(bound.saturating_add(slack).max(0), i64::MAX),
        };
        if let Some(symbols) = self.counted(count) {
            self.demand(symbols, cells);
        }
    }

    /// The values whose cells an expression counts.
    fn counted(&self, count: &Expr) -> Option<Limits> {
        match &count.kind {
            ExprKind::Local(local) => self.counted(self.held.iter().find(|it| it.0 == *local)?.1),
            ExprKind::Aggregate(Aggregate::Count, cells) => self.sought(cells),
            ExprKind::Builtin(Builtin::Count, list) => match &list[0].kind {
                ExprKind::Aggregate(Aggregate::List, cells) => self.sought(cells),
                _ => None,
            },
            _ => None,
        }
    }

    fn finds(&mut self, node: Node<'p>) {
        node.walk(&mut |node| {
            if let Node::Expr(Expr { kind: ExprKind::Aggregate(Aggregate::Only, cells), .. }) = node
                && let Some(symbols) = self.sought(cells)
            {
                self.demand(symbols, Limits::new(1, 1));
            }
        });
    }

    /// The values that a comprehension looks for, if it is a `find_all` in the layer.
    fn sought(&self, cells: &Comprehension) -> Option<Limits> {
        let [Clause::For(Pattern::Local(cell), source), Clause::If(test)] = &cells.clauses.list[..]
        else {
            return None;
        };
        let (held, symbols) = match &test.kind {
            ExprKind::Compare(Comparison::Equal, held, value) => match value.kind {
                ExprKind::Int(symbol) => (held, Limits::new(symbol, symbol)),
                _ => return None,
            },
            ExprKind::IsVariant(held, tiles, variant) => {
                let places = &self.program[*tiles].variants[*variant].places;
                (held, Limits::counted(places.start.into(), places.len() as i64))
            }
            _ => return None,
        };
        let is_world = |it: &Expr| matches!(it.kind, ExprKind::Builtin(Builtin::World, _));
        let is_cell = |it: &Expr| matches!(it.kind, ExprKind::Local(local) if local == *cell);
        let everywhere = matches!(&source.kind, ExprKind::ToList(whole) if is_world(whole));
        let in_layer = matches!(&held.kind, ExprKind::LayerAt(layer, at) if *layer == self.layer && is_cell(at));
        (everywhere && in_layer).then_some(symbols)
    }

    fn demand(&mut self, symbols: Limits, cells: Limits) {
        match self.quotas.iter_mut().find(|quota| quota.symbols == symbols) {
            Some(quota) => quota.cells = quota.cells.overlap(cells),
            None => self.quotas.push(Quota { symbols, cells }),
        }
    }
}
