//! The tally of `longest way`.
//!
//! The best way from a root is kept as a *trail*: its edges up to its end, or up to the next root,
//! whose own trail goes on from there.

use std::ops::Range;

use super::graph::{EdgeId, Graph, NodeId, SOURCE};
use super::walk::{Frame, Tally};
use crate::runtime::Fallible;
use crate::runtime::heap::{Handle, Heap};
use crate::runtime::memory::Memory;

/// The best way from a root.
#[derive(Clone, Copy)]
struct Best {
    cost: u64,
    goal: u32,
    /// The root that its trail ends at, if the way goes on.
    onward: Option<NodeId>,
}

#[derive(Clone, Copy, Default)]
struct OpenRoot {
    /// The index of its frame.
    depth: usize,
    /// Where its trail starts in `open_trails`.
    trail: usize,
    best: Option<Best>,
}

#[derive(Clone)]
struct ClosedRoot {
    best: Option<Best>,
    /// Where its trail lies in `closed_trails`.
    trail: Range<u32>,
}

#[derive(Default)]
pub(super) struct Longest {
    /// The set of the keys of the goal's `by`. It is never sorted, and a goal is an index into it.
    goals: Handle,
    root: OpenRoot,
    outer: Vec<OpenRoot>,
    open_trails: Vec<EdgeId>,
    closed: Vec<Option<ClosedRoot>>,
    closed_trails: Vec<EdgeId>,
}

impl Longest {
    pub fn reset(&mut self, goals: Handle) {
        self.goals = goals;
        self.closed.clear();
        self.closed_trails.clear();
    }

    /// The cost of the longest way, if there is a way. It saturates.
    pub fn cost(&self) -> Option<u64> {
        Some(self.closed_root(SOURCE)?.best?.cost)
    }

    /// The edges of the longest way, from the source on.
    pub fn edges(&self) -> impl Iterator<Item = EdgeId> {
        let onward = |root: &&ClosedRoot| self.closed_root(root.best?.onward?);
        let roots = std::iter::successors(self.closed_root(SOURCE), onward);
        roots.flat_map(|root| root.trail.clone()).map(|at| self.closed_trails[at as usize])
    }

    fn closed_root(&self, root: NodeId) -> Option<&ClosedRoot> {
        self.closed.get(root as usize)?.as_ref()
    }

    /// Ways come in their order, so one that ties in everything is no better.
    #[inline]
    fn is_better(&self, heap: &Heap, way: Best) -> bool {
        let Some(best) = self.root.best else { return true };
        if way.cost != best.cost || way.goal == best.goal {
            return way.cost > best.cost;
        }
        let [keys, best_keys] = [way, best].map(|it| heap.item_at(self.goals, it.goal.into()));
        heap.compare_at(heap.layout_id(self.goals), heap.width(self.goals), keys, best_keys).is_lt()
    }

    /// Makes the way so far the root's best. Only the frames that are new since the last best are
    /// copied, so a way that gets better with each step does not cost the square of its length.
    #[inline]
    fn save(&mut self, memory: &mut Memory, way: &mut [Frame], best: Best) -> Fallible<()> {
        let steps = &mut way[self.root.depth + 1..];
        let saved = steps.iter().rposition(|frame| frame.is_saved).map_or(0, |last| last + 1);
        self.open_trails.truncate(self.root.trail + saved);
        self.root.best = Some(best);
        steps[saved..].iter_mut().try_for_each(|frame| {
            frame.is_saved = true;
            memory.push(&mut self.open_trails, frame.edge)
        })
    }
}

#[inline]
fn distance(way: &[Frame]) -> u64 {
    way.last().map_or(0, |last| last.distance)
}

impl Tally for Longest {
    #[inline]
    fn open_root(&mut self, memory: &mut Memory, depth: usize) -> Fallible<()> {
        let root = OpenRoot { depth, trail: self.open_trails.len(), best: None };
        memory.push(&mut self.outer, std::mem::replace(&mut self.root, root))
    }

    #[inline]
    fn add_way(&mut self, heap: &mut Heap, way: &mut [Frame], goal: u32) -> Fallible<()> {
        let best = Best { cost: distance(way), goal, onward: None };
        if self.is_better(heap, best) { self.save(&mut heap.memory, way, best) } else { Ok(()) }
    }

    #[inline]
    fn add_ways_through(
        &mut self,
        heap: &mut Heap,
        graph: &Graph,
        way: &mut [Frame],
        edge: EdgeId,
    ) -> Fallible<()> {
        let next = graph.target(edge);
        let Some(rest) = self.closed_root(next).and_then(|root| root.best) else { return Ok(()) };
        let cost = distance(way).saturating_add(graph.cost(edge)).saturating_add(rest.cost);
        let best = Best { cost, goal: rest.goal, onward: Some(next) };
        if self.is_better(heap, best) {
            self.save(&mut heap.memory, way, best)?;
            heap.memory.push(&mut self.open_trails, edge)?;
        }
        Ok(())
    }

    #[inline]
    fn close_root(&mut self, memory: &mut Memory, root: NodeId) -> Fallible<()> {
        let OpenRoot { trail, best, .. } = self.root;
        let start = self.closed_trails.len() as u32;
        memory.reserve(&mut self.closed_trails, self.open_trails.len() - trail)?;
        self.closed_trails.extend(self.open_trails.drain(trail..));
        memory.lengthen(&mut self.closed, root as usize + 1, None)?;
        let trail = start..self.closed_trails.len() as u32;
        self.closed[root as usize] = Some(ClosedRoot { best, trail });
        self.root = self.outer.pop().unwrap_or_default();
        Ok(())
    }

    fn is_closed(&self, root: NodeId) -> bool {
        self.closed_root(root).is_some()
    }

    /// Its trail is at most one edge, so nothing need be saved on the way.
    fn add_lone_root(&mut self, heap: &mut Heap, graph: &Graph, root: NodeId) -> Fallible<()> {
        heap.memory.lengthen(&mut self.closed, graph.nodes.len(), None)?;
        let node = graph.node(root);
        self.root.best = node.goal.map(|goal| Best { cost: 0, goal, onward: None });
        let mut taken = None;
        for edge in node.edges.clone() {
            let next = graph.target(edge);
            let Some(rest) = self.closed_root(next).and_then(|root| root.best) else { continue };
            let way = Best {
                cost: graph.cost(edge).saturating_add(rest.cost),
                onward: Some(next),
                ..rest
            };
            if self.is_better(heap, way) {
                (self.root.best, taken) = (Some(way), Some(edge));
            }
        }
        let start = self.closed_trails.len() as u32;
        taken.map_or(Ok(()), |edge| heap.memory.push(&mut self.closed_trails, edge))?;
        let trail = start..self.closed_trails.len() as u32;
        self.closed[root as usize] = Some(ClosedRoot { best: self.root.best.take(), trail });
        Ok(())
    }
}
