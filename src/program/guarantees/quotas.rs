//! Finds how many cells of a layer must hold a value, as when `find` needs exactly one.

use super::bounds::{Bound, bounds, is_world};
use super::{Domain, Limits, PerDomain};
use crate::builtins::Builtin;
use crate::program::{
    Aggregate, Assumption, Clause, Comparison, Comprehension, Expr, ExprKind, LayerId, Node,
    Pattern, Program, Resource, Setup,
};

/// How many cells of a layer the assumptions want to hold certain symbols.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quota {
    pub symbols: Limits,
    pub cells: Limits,
    /// Whether only a `find` in the play asks for it, so that no step of set-up refuses a draw for it.
    pub is_of_play: bool,
}

struct Search<'p> {
    program: &'p Program,
    layer: LayerId,
    quotas: Vec<Quota>,
}

impl Program {
    pub fn quotas(&self, layer: LayerId) -> PerDomain<Vec<Quota>> {
        PerDomain::new(|domain| self.quotas_in(domain, layer))
    }

    fn quotas_in(&self, domain: Domain, layer: LayerId) -> Vec<Quota> {
        let mut search = Search { program: self, layer, quotas: Vec::new() };
        for step in self.setup.iter().filter(|step| domain.meets(step)) {
            for Bound { number, less, limits } in bounds(step) {
                if let Some(symbols) = search.counted(number).filter(|_| less.is_none()) {
                    search.demand(symbols, limits.overlap(Limits::new(0, i64::MAX)));
                }
            }
            if let Setup::Assume(Assumption { condition: value, .. }) | Setup::Init(_, value) = step
            {
                search.finds(Node::Expr(value));
            }
        }
        let of_set_up = search.quotas.len();
        // What a run finds in a layer that it changes says nothing of the input.
        if !self.effects_of(&self.run).writes.contains(&Resource::Layer(layer)) {
            self.run.iter().for_each(|stmt| search.finds(Node::Stmt(stmt)));
            self.functions.iter().for_each(|it| it.body.children(&mut |node| search.finds(node)));
        }
        search.quotas[of_set_up..].iter_mut().for_each(|quota| quota.is_of_play = true);
        search.quotas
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
        let everywhere = match &source.kind {
            ExprKind::ToList(whole) => is_world(whole),
            // This is what `find` goes through in an endless world.
            ExprKind::Builtin(Builtin::Used, arguments) => arguments.len() > 1,
            _ => false,
        };
        let in_layer = matches!(&held.kind, ExprKind::LayerAt(layer, at) if *layer == self.layer && is_cell(at));
        (everywhere && in_layer).then_some(symbols)
    }

    fn demand(&mut self, symbols: Limits, cells: Limits) {
        match self.quotas.iter_mut().find(|quota| quota.symbols == symbols) {
            Some(quota) => quota.cells = quota.cells.overlap(cells),
            None => self.quotas.push(Quota { symbols, cells, is_of_play: false }),
        }
    }
}
