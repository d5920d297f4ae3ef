//! What a finished search over all ways gives: its count or its route, and its cells for a trace.

use std::collections::VecDeque;

use super::Measure;
use super::graph::{NodeId, SOURCE};
use crate::diagnostic::Diagnostic;
use crate::runtime::heap::Handle;
use crate::runtime::observer::Signal;
use crate::runtime::schema::LayoutId;
use crate::runtime::world::geometry::Cell;
use crate::runtime::{Fallible, Runtime};

impl Runtime {
    /// Ends a search. Its record is released, so that the next one reuses all of its buffers.
    pub fn close_count(&mut self, search: Handle) -> i64 {
        let (count, mark) = (self.ways(search).count.total(), self.ways(search).pool_mark);
        self.heap.release_to(mark);
        count
    }

    /// Ends a search in the same way, and says whether it found a way. The members of that route
    /// are the extra results.
    pub fn close_longest(&mut self, search: Handle) -> Fallible<bool> {
        let (cost, mut cells) = (self.ways(search).longest.cost(), self.longest_path(search)?);
        self.heap.release_to(self.ways(search).pool_mark);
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
    pub fn signal_ways(&mut self, search: Handle) -> Fallible<()> {
        if !self.wants_reasons() {
            return Ok(());
        }
        let cells = match self.ways(search).measure {
            Measure::Count => self.nearest_first(search)?,
            Measure::Longest => self.longest_path(search)?.into_iter().zip(0..).collect(),
        };
        self.notify(Signal::Walked(&cells))
    }

    fn cell_of_node(&self, search: Handle, node: NodeId) -> Cell {
        self.cell_of(self.frontier(search).slot(node - 1))
    }

    /// It is empty if there is no way.
    fn longest_path(&self, search: Handle) -> Fallible<Vec<Cell>> {
        let (it, mut fork) = (self.ways(search), SOURCE);
        let mut cells = self.heap.memory.scratch(it.graph.keys)?;
        for edge in it.longest.edges() {
            let nodes = it.graph.steps_of(fork, edge).map(|step| it.graph.original_target(step));
            cells.extend(nodes.map(|node| self.cell_of_node(search, node)));
            fork = it.graph.target(edge);
        }
        Ok(cells)
    }

    /// The cell of each expanded node and its distance, by a breadth-first search.
    fn nearest_first(&self, search: Handle) -> Fallible<Vec<(Cell, i64)>> {
        let graph = &self.ways(search).graph;
        let mut cells = self.heap.memory.scratch(graph.nodes.len())?;
        let mut is_waiting: Vec<bool> = graph.nodes.iter().map(|node| node.is_expanded).collect();
        let mut queue = VecDeque::from([(SOURCE, 0)]);
        while let Some((node, distance)) = queue.pop_front() {
            for next in graph.node(node).edges.clone().map(|edge| graph.original_target(edge)) {
                if std::mem::take(&mut is_waiting[next as usize]) {
                    cells.push((self.cell_of_node(search, next), distance));
                    queue.push_back((next, distance + 1));
                }
            }
        }
        Ok(cells)
    }
}
