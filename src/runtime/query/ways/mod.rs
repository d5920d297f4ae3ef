//! Searches over all ways: `count ways` and `longest way`.
//!
//! A state's steps depend on nothing but the state, so lowered code works them out once, and they
//! are kept in a `graph`. The search's frontier only numbers the states. All else is done here,
//! which asks lowered code for one [`Task`] at a time:
//!
//! 1. A survey (`walk`) expands the states along the first ways that lead to them.
//! 2. If that has left none out, the graph is parted into `components`, and its `corridors` are
//!    contracted. Otherwise it stays one component, and grows as the next step needs.
//! 3. A `walk` goes through the ways, for the tally of `count` or of `longest`.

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
use walk::{MOVES_PER_PAUSE, Progress, Walk};

use super::FrontierOptions;
use crate::runtime::heap::{EMPTY, Handle, Heap};
use crate::runtime::schema::LayoutId;
use crate::runtime::world::Slot;
use crate::runtime::{Fallible, Runtime, context};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Measure {
    #[default]
    Count,
    Longest,
}

/// The layouts are those of sets.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WaysOptions {
    pub measure: Measure,
    /// What a state holds besides its cell, if anything.
    pub carried: Option<LayoutId>,
    /// The keys that a way may not repeat.
    pub keys: LayoutId,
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
    /// Call [`Runtime::note_way_goal`] if a state is a goal, and [`Runtime::add_way_step`] for each
    /// of its steps.
    Expand,
}

#[derive(Default)]
pub(super) struct Ways {
    measure: Measure,
    /// How many temporaries there were before the search.
    pool_mark: i64,
    graph: Graph,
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
    fn advance(&mut self, heap: &mut Heap) -> Fallible<Progress> {
        let Self { graph, walk, count, longest, .. } = self;
        let memory = &mut heap.memory;
        memory.lengthen(&mut walk.is_taken, graph.keys, false)?;
        if !self.is_surveyed {
            if let Some(node) = walk.survey(memory, graph, self.current)? {
                return Ok(Progress::Needs(node));
            }
            self.is_surveyed = true;
            if graph.is_complete() {
                graph.simplify(memory)?;
            }
            match self.measure {
                Measure::Count => walk.start(memory, graph, count)?,
                Measure::Longest => walk.start(memory, graph, longest)?,
            }
        }
        match self.measure {
            Measure::Count => walk.advance(heap, graph, count),
            Measure::Longest => walk.advance(heap, graph, longest),
        }
    }
}

impl Runtime {
    fn ways(&self, search: Handle) -> &Ways {
        &self.queries.ways[self.frontier_index(search)]
    }

    #[inline]
    fn ways_and_heap(&mut self, search: Handle) -> (&mut Ways, &mut Heap) {
        let index = self.frontier_index(search);
        (&mut self.queries.ways[index], &mut self.heap)
    }

    /// Begins a search that has no starts yet, and gives its record as a temporary.
    pub fn open_ways(&mut self, options: WaysOptions, modulus: Option<i64>) -> Fallible<Handle> {
        let pool_mark = self.heap.pool_top();
        let search = self.open_frontier(FrontierOptions {
            carried: options.carried,
            weighted: false,
            keeps_ties: false,
            gives_reach: false,
        })?;
        while self.queries.ways.len() <= self.frontier_index(search) {
            self.queries.ways.push(Ways::default());
        }
        let (it, heap) = self.ways_and_heap(search);
        it.keys = heap.create(options.keys, 0)?;
        it.goal_keys = options.goal_keys.map_or(Ok(EMPTY), |layout| heap.create(layout, 0))?;
        (it.measure, it.pool_mark, it.is_surveyed) = (options.measure, pool_mark, false);
        (it.current, it.unkeyed) = (SOURCE, SOURCE + 1);
        it.graph.reset();
        it.longest.reset(it.goal_keys);
        it.count.reset(modulus)?;
        Ok(search)
    }

    /// Adds a step from the state that is being expanded, or before the first task, a start.
    #[inline]
    pub fn add_way_step(
        &mut self,
        search: Handle,
        slot: Slot,
        cost: i64,
        carried: &[i64],
    ) -> Fallible<()> {
        let to = self.number_state(search, slot, carried)? + 1;
        let (it, heap) = self.ways_and_heap(search);
        if it.current == SOURCE && it.graph.ids().contains(&to) {
            return Ok(());
        }
        let cost = (it.measure == Measure::Longest).then_some(cost.unsigned_abs());
        it.graph.add_edge(&mut heap.memory, [it.current, to], cost)
    }

    /// Works until there is something for lowered code to do. If that concerns a state, the extra
    /// results are its slot and the address of what it carries.
    pub fn next_way_task(&mut self, search: Handle) -> Fallible<Task> {
        let (it, heap) = self.ways_and_heap(search);
        let (task, node) = if it.graph.ids().contains(&it.unkeyed) {
            (Task::Keys, it.unkeyed)
        } else {
            match it.advance(heap)? {
                Progress::Needs(node) => {
                    it.graph.start_expanding(node);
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
        let state = self.numbered_state(search, node - 1);
        self.return_extra(&state);
        Ok(task)
    }

    pub fn set_way_keys(&mut self, search: Handle, keys: &[i64]) -> Fallible<()> {
        let (it, heap) = self.ways_and_heap(search);
        // Key 0 is the source's.
        let key = heap.place_of(it.keys, keys)? as usize + 1;
        it.graph.nodes[it.unkeyed as usize].key = key as u32;
        it.graph.keys = it.graph.keys.max(key + 1);
        it.unkeyed += 1;
        Ok(())
    }

    /// Notes that the state which is being expanded is a goal, with these keys.
    pub fn note_way_goal(&mut self, search: Handle, keys: &[i64]) -> Fallible<()> {
        let (it, heap) = self.ways_and_heap(search);
        let goal = if keys.is_empty() { 0 } else { heap.place_of(it.goal_keys, keys)? };
        it.graph.nodes[it.current as usize].goal = Some(goal as u32);
        Ok(())
    }
}
