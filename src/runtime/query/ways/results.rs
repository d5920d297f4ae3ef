//! What a finished search over all ways gives: its count or its route, and its cells for a trace.

use std::collections::VecDeque;

use super::Measure;
use super::graph::{NodeId, SOURCE};
use crate::diagnostic::Diagnostic;
use crate::runtime::observer::{Activity, Signal};
use crate::runtime::query::layout::plane;
use crate::runtime::schema::LayoutId;
use crate::runtime::world::geometry::Cell;
use crate::runtime::{Fallible, Runtime};

impl Runtime {
    /// Ends the innermost search, and releases what it has made.
    fn close_ways(&mut self) {
        self.heap.release_to(self.ways().pool_mark);
        self.close_frontier(self.ways().graph.ids().end.into());
    }

    /// Ends a search, and gives its count.
    pub fn close_count(&mut self) -> i64 {
        let count = self.ways().count.total();
        self.close_ways();
        count
    }

    /// Ends a search, and says whether it found a way. The members of that route are the extra
    /// results.
    pub fn close_longest(&mut self) -> Fallible<bool> {
        let (cost, mut cells) = (self.ways().longest.cost(), self.longest_path()?);
        self.close_ways();
        let Some(cost) = cost else { return Ok(false) };
        let cost = i64::try_from(cost).map_err(|_| {
            Diagnostic::error("overflow", "the cost of the longest way does not fit in 64 bits")
        })?;
        let (end, length) = (cells[cells.len() - 1], cells.len() as i64 - 1);
        let path = self.heap.list_of(LayoutId::WORDS, &cells)?;
        cells.sort_unstable();
        cells.dedup();
        let cells = self.heap.list_of(LayoutId::WORDS, &cells)?;
        self.return_extra(&[end, length, cost, path, cells]);
        Ok(true)
    }

    /// Tells the observer the cells of the longest way, each with the steps that lead to it. For a
    /// count, they are the cells that any way comes to, each with its fewest steps from a start.
    /// It also tells what the longest way carries.
    pub fn signal_ways(&mut self, carried: Option<&Activity>) -> Fallible<()> {
        if !self.wants_reasons() {
            return Ok(());
        }
        let cells = match self.ways().options.measure {
            Measure::Count => self.nearest_first()?,
            Measure::Longest => self.longest_path()?.into_iter().zip(0..).collect(),
        };
        if let Some(carried) = carried.filter(|_| self.ways().options.measure == Measure::Longest) {
            let plane = |node: NodeId| i64::from(self.ways().states[node as usize - 1][1]);
            let values = self.along_longest(|node| plane(node) + plane::VALUES)?;
            self.notify(Signal::Carried(carried, &(0..).zip(values).collect::<Vec<_>>()))?;
        }
        self.notify(Signal::Walked(&cells))
    }

    fn cell_of_node(&self, node: NodeId) -> Cell {
        self.cell_of(self.ways().states[node as usize - 1][0].into())
    }

    fn longest_path(&self) -> Fallible<Vec<Cell>> {
        self.along_longest(|node| self.cell_of_node(node))
    }

    /// A word for each node of the longest way. It is empty if there is no way.
    fn along_longest(&self, word_of: impl Fn(NodeId) -> i64) -> Fallible<Vec<i64>> {
        let (it, mut fork) = (self.ways(), SOURCE);
        let mut words = self.heap.memory.scratch(it.graph.keys)?;
        for edge in it.longest.edges() {
            let nodes = it.graph.steps_of(fork, edge).map(|step| it.graph.original_target(step));
            words.extend(nodes.map(&word_of));
            fork = it.graph.target(edge);
        }
        Ok(words)
    }

    /// The cell of each expanded node and its distance, by a breadth-first search.
    fn nearest_first(&self) -> Fallible<Vec<(Cell, i64)>> {
        let graph = &self.ways().graph;
        let mut cells = self.heap.memory.scratch(graph.nodes.len())?;
        let mut is_waiting: Vec<bool> = graph.nodes.iter().map(|node| node.is_expanded).collect();
        let mut queue = VecDeque::from([(SOURCE, 0)]);
        while let Some((node, distance)) = queue.pop_front() {
            for next in graph.node(node).edges.clone().map(|edge| graph.original_target(edge)) {
                if std::mem::take(&mut is_waiting[next as usize]) {
                    cells.push((self.cell_of_node(next), distance));
                    queue.push_back((next, distance + 1));
                }
            }
        }
        Ok(cells)
    }
}
