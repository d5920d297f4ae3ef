//! Finds how many cells the rules want a value to have, and how large they want a world `as read`,
//! so that a draw need not hope for that.

use crate::builtins::Builtin;
use crate::input::{Limits, Quota};
use crate::program::{
    Aggregate, Clause, Comparison, Comprehension, Expr, ExprKind, LayerId, LocalId, Node, Pattern,
    Program, Resource, Setup, Stmt, StmtKind,
};

/// The numbers that the assumptions compare with constants, and the limits that this puts on each.
#[derive(Default)]
struct Bounds<'p> {
    /// The middle terms of chains of comparisons.
    held: Vec<(LocalId, &'p Expr)>,
    found: Vec<(&'p Expr, Limits)>,
}

struct Search<'p> {
    program: &'p Program,
    layer: LayerId,
    quotas: Vec<Quota>,
}

pub(super) fn quotas(program: &Program, layer: LayerId) -> Vec<Quota> {
    let mut search = Search { program, layer, quotas: Vec::new() };
    for step in &program.setup {
        for (count, limits) in Bounds::of(step) {
            if let Some(symbols) = search.counted(count) {
                search.demand(symbols, limits.overlap(Limits::new(0, i64::MAX)));
            }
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

/// The limits that the assumptions put on `world.rows` and `world.cols`.
pub(super) fn assumed_size(program: &Program) -> [Limits; 2] {
    [Builtin::AreaRows, Builtin::AreaCols].map(|side| {
        let is_side = |number: &Expr| {
            matches!(&number.kind, ExprKind::Builtin(own, of) if *own == side && is_world(&of[0]))
        };
        let bounds = program.setup.iter().flat_map(Bounds::of).filter(|it| is_side(it.0));
        bounds.fold(Limits::ANY, |all, (_, limits)| all.overlap(limits))
    })
}

fn is_world(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Builtin(Builtin::World, _))
}

impl<'p> Bounds<'p> {
    fn of(step: &'p Setup) -> Vec<(&'p Expr, Limits)> {
        let mut bounds = Self::default();
        if let Setup::Assume { condition, .. } = step {
            bounds.assumption(condition);
        }
        bounds.found
    }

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
            ExprKind::In(number, range) => {
                if let ExprKind::Range(low, high, inclusive) = &range.kind
                    && let (&ExprKind::Int(low), &ExprKind::Int(high)) = (&low.kind, &high.kind)
                {
                    self.note(number, Limits::new(low, high.saturating_sub(i64::from(!inclusive))));
                }
            }
            _ => {}
        }
    }

    fn compared(&mut self, number: &'p Expr, comparison: Comparison, bound: i64, is_flipped: bool) {
        use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        let slack = i64::from(matches!(comparison, Less | Greater));
        let limits = match (comparison, is_flipped) {
            (NotEqual, _) => return,
            (Equal, _) => Limits::new(bound, bound),
            (Less | LessOrEqual, false) | (Greater | GreaterOrEqual, true) => {
                Limits::new(i64::MIN, bound.saturating_sub(slack))
            }
            _ => Limits::new(bound.saturating_add(slack), i64::MAX),
        };
        self.note(number, limits);
    }

    fn note(&mut self, number: &'p Expr, limits: Limits) {
        let is_it = |local| matches!(number.kind, ExprKind::Local(own) if own == local);
        let held = self.held.iter().find(|it| is_it(it.0));
        self.found.push((held.map_or(number, |it| it.1), limits));
    }
}

impl<'p> Search<'p> {
    /// The values whose cells an expression counts.
    fn counted(&self, count: &Expr) -> Option<Limits> {
        match &count.kind {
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
