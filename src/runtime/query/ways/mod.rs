//! Searches over all ways: `count ways` and `longest way`.
//!
//! A state's steps depend on nothing but the state, so lowered code works them out once, and they
//! are kept in a `graph`. The search's frontier only finds the states and takes the offers of
//! steps. All else is done here, which asks lowered code for one [`Task`] at a time:
//!
//! 1. A survey (`walk`) expands the states along the first ways that lead to them.
//! 2. If that has shown that no way can repeat a key, the states are tallied from the last to the
//!    first, for `count` or for `longest`, and that is all.
//! 3. If it has left none out, the graph is parted into `components`, and its `corridors` are
//!    contracted. Otherwise it stays one component, and grows as the next step needs.
//! 4. A `walk` goes through the ways, for the same tallies.

mod components;
mod corridors;
mod count;
mod graph;
mod longest;
mod results;
mod walk;

use count::Count;
use graph::{Graph, NodeId, SOURCE};
use longest::Longest;
use walk::{MOVES_PER_PAUSE, Progress, Tally, Walk};

use super::frontier::Frontier;
use super::layout::{FrontierOptions, offer};
use crate::runtime::heap::{EMPTY, Handle, Heap};
use crate::runtime::memory::Memory;
use crate::runtime::schema::LayoutId;
use crate::runtime::{Addr, Fallible, Runtime, context};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Measure {
    #[default]
    Count,
    Longest,
}

/// The layouts are those of sets.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WaysOptions {
    pub measure: Measure,
    pub frontier: FrontierOptions,
    /// The keys that a way may not repeat, unless each state is a key of its own.
    pub keys: Option<LayoutId>,
    /// Without a goal, a way may end anywhere.
    pub has_goal: bool,
    /// The keys of the goal's `by`, if it has any.
    pub goal_keys: Option<LayoutId>,
}

/// What lowered code is to do next.
#[derive(Clone, Copy)]
pub(crate) enum Task {
    /// Read the result.
    Finish,
    /// Only look at the time limit.
    Pause,
    /// Give the keys of a state to [`Runtime::set_way_keys`].
    Keys,
    /// Call [`Runtime::note_way_goal`] if a state is a goal, and make an offer for each of its steps.
    Expand,
}

#[derive(Default)]
pub(super) struct Ways {
    options: WaysOptions,
    /// How many temporaries there were before the search.
    pool_mark: i64,
    graph: Graph,
    /// The slot and the plane of each node but the source.
    states: Vec<[u32; 2]>,
    /// The sets of the keys of the states and of the goals. They are never sorted, so an index into
    /// one is a number for its entry.
    keys: Handle,
    goal_keys: Handle,
    /// The first node whose keys are not known.
    unkeyed: NodeId,
    /// The node that was last expanded.
    current: NodeId,
    is_surveyed: bool,
    walk: Walk,
    count: Count,
    longest: Longest,
}

impl Ways {
    /// Makes an edge of each offer, from the node that was last expanded.
    #[inline]
    fn add_offers(&mut self, memory: &mut Memory, frontier: &mut Frontier) -> Fallible<()> {
        for at in frontier.take_offers(memory) {
            let [slot, plane] = [offer::SLOT, offer::PLANE].map(|field| memory.u32_at(at + field));
            let entry = frontier.planes.entry(memory, plane, slot)?;
            let mut to = memory.u32_at(entry) - frontier.planes.base;
            if to < 0 {
                to = self.graph.add_node(memory)?.into();
                memory.push(&mut self.states, [slot as u32, plane as u32])?;
                memory.set_u32(entry, frontier.planes.base + to);
                frontier.planes.states += 1;
            } else if self.current == SOURCE {
                continue;
            }
            let is_weighted = self.options.frontier.weighted;
            let cost = is_weighted.then(|| memory.word(at + offer::COST).unsigned_abs());
            self.graph.add_edge(memory, [self.current, to as NodeId], cost)?;
        }
        if self.options.keys.is_none() {
            (self.graph.keys, self.unkeyed) = (self.graph.nodes.len(), self.graph.ids().end);
        }
        Ok(())
    }

    #[inline]
    fn advance(&mut self, heap: &mut Heap) -> Fallible<Progress> {
        let Self { graph, walk, count, longest, .. } = self;
        heap.memory.lengthen(&mut walk.is_taken, graph.keys, false)?;
        let has_begun = self.is_surveyed;
        if !has_begun && let Some(node) = walk.survey(&mut heap.memory, graph, self.current)? {
            return Ok(Progress::Needs(node));
        }
        self.is_surveyed = true;
        match self.options.measure {
            Measure::Count => tally_ways(heap, graph, walk, count, has_begun),
            Measure::Longest => tally_ways(heap, graph, walk, longest, has_begun),
        }
    }
}

/// Goes on with the ways of a graph that has been surveyed.
#[inline(never)]
fn tally_ways(
    heap: &mut Heap,
    graph: &mut Graph,
    walk: &mut Walk,
    tally: &mut impl Tally,
    has_begun: bool,
) -> Fallible<Progress> {
    if walk.is_acyclic {
        return walk.tally_backwards(heap, graph, tally).map(|()| Progress::Done);
    }
    if !has_begun {
        if graph.is_complete() {
            graph.simplify(&mut heap.memory)?;
        }
        walk.start(&mut heap.memory, graph, tally)?;
    }
    walk.advance(heap, graph, tally)
}

impl Runtime {
    /// Those of the innermost search.
    fn ways(&self) -> &Ways {
        &self.queries.ways[self.queries.frontiers.depth()]
    }

    #[inline]
    fn ways_and_heap(&mut self) -> (&mut Ways, &mut Heap) {
        (&mut self.queries.ways[self.queries.frontiers.depth()], &mut self.heap)
    }

    /// Begins a search, and gives what [`Self::open_frontier`] does. Its first offers are its starts.
    pub fn open_ways(&mut self, options: WaysOptions, modulus: Option<i64>) -> Fallible<Addr> {
        let pool_mark = self.heap.pool_top();
        let frontier = self.open_frontier(options.frontier)?;
        while self.queries.ways.len() <= self.queries.frontiers.depth() {
            self.queries.ways.push(Ways::default());
        }
        let (it, heap) = self.ways_and_heap();
        it.keys = options.keys.map_or(Ok(EMPTY), |layout| heap.create(layout, 0))?;
        it.goal_keys = options.goal_keys.map_or(Ok(EMPTY), |layout| heap.create(layout, 0))?;
        (it.options, it.pool_mark, it.is_surveyed) = (options, pool_mark, false);
        (it.current, it.unkeyed) = (SOURCE, SOURCE + 1);
        it.states.clear();
        it.graph.reset();
        it.walk.reset(options.keys.is_none());
        it.longest.reset(it.goal_keys);
        it.count.reset(modulus)?;
        Ok(frontier)
    }

    /// Works until there is something for lowered code to do. If that concerns a state, the extra
    /// results are its slot and its plane.
    pub fn next_way_task(&mut self) -> Fallible<Task> {
        let (frontiers, heap) = (&mut self.queries.frontiers, &mut self.heap);
        let it = &mut self.queries.ways[frontiers.depth()];
        it.add_offers(&mut heap.memory, frontiers.innermost_mut())?;
        let (task, node) = if it.graph.ids().contains(&it.unkeyed) {
            (Task::Keys, it.unkeyed)
        } else {
            match it.advance(heap)? {
                Progress::Needs(node) => {
                    it.graph.start_expanding(node, (!it.options.has_goal).then_some(0));
                    it.current = node;
                    (Task::Expand, node)
                }
                Progress::Paused => {
                    self.set_word(context::PASSES, self.word(context::PASSES) + MOVES_PER_PAUSE);
                    return Ok(Task::Pause);
                }
                Progress::Done => return Ok(Task::Finish),
            }
        };
        let state = it.states[node as usize - 1].map(i64::from);
        self.return_extra(&state);
        Ok(task)
    }

    pub fn set_way_keys(&mut self, keys: &[i64]) -> Fallible<()> {
        let (it, heap) = self.ways_and_heap();
        // Key 0 is the source's.
        let key = heap.place_of(it.keys, keys)? as usize + 1;
        it.graph.nodes[it.unkeyed as usize].key = key as u32;
        it.graph.keys = it.graph.keys.max(key + 1);
        it.unkeyed += 1;
        Ok(())
    }

    /// Notes that the state which is being expanded is a goal, with these keys.
    pub fn note_way_goal(&mut self, keys: &[i64]) -> Fallible<()> {
        let (it, heap) = self.ways_and_heap();
        let goal = if keys.is_empty() { 0 } else { heap.place_of(it.goal_keys, keys)? };
        it.graph.nodes[it.current as usize].goal = Some(goal as u32);
        Ok(())
    }
}
