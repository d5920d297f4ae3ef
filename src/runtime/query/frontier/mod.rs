//! The frontier of a search that carries values, has costs, or must know all its best ways. With
//! costs this is Dijkstra's algorithm, and without them a breadth-first search.
//!
//! Lowered code does the work for each state and step, on the structures of [`layout`]. Start
//! reading there. It takes a *batch* of the waiting states that are nearest, and appends an *offer*
//! for each step that finds a new state or a cheaper way. It calls in here for the next batch, and
//! where a `buffer` is full or `planes` has no table for it. Offers with costs wait in a
//! `radix_heap`, and `routes` follows the best ways back.

mod buffer;
pub(crate) mod layout;
mod planes;
mod radix_heap;
mod routes;

use std::ops::Range;

use buffer::Buffer;
use layout::{FrontierOptions, header, offer};
use planes::Planes;
use radix_heap::RadixHeap;
pub(super) use routes::Nodes;
use routes::Tie;

use super::reach::Arrivals;
use crate::diagnostic::Diagnostic;
use crate::runtime::heap::{EMPTY, Handle};
use crate::runtime::memory::Memory;
use crate::runtime::world::Slot;
use crate::runtime::{Addr, Fallible, Runtime};

/// The first `running` are in use, the innermost last. The others are kept to reuse their buffers.
#[derive(Default)]
pub(super) struct Frontiers {
    all: Vec<Frontier>,
    running: usize,
}

impl Frontiers {
    /// How many running searches are around the innermost.
    #[inline]
    pub fn depth(&self) -> usize {
        self.running - 1
    }

    fn innermost(&self) -> &Frontier {
        &self.all[self.depth()]
    }

    #[inline]
    pub fn innermost_mut(&mut self) -> &mut Frontier {
        &mut self.all[self.running - 1]
    }
}

#[derive(Default)]
pub(super) struct Frontier {
    pub planes: Planes,
    /// The address of its [`header`].
    at: Addr,
    options: FrontierOptions,
    /// The distance of the batch, which is -1 before the first.
    distance: i64,
    /// With costs, the offers for later batches: the words of each before its cost.
    waiting: RadixHeap<[i64; 2]>,
    ties: Vec<Tie>,
    /// The nodes of the best goals so far, if parents are kept.
    goals: Vec<i64>,
    arrivals: Arrivals,
    /// In a trace, the plane of each node that has been taken.
    node_planes: Vec<u32>,
}

impl Frontier {
    fn new(memory: &mut Memory) -> Fallible<Self> {
        let at = memory.zeroed(header::SIZE)?;
        for field in [header::OFFERS, header::BATCH, header::NODES] {
            Buffer(at + field).allocate(memory)?;
        }
        Ok(Self { at, ..Self::default() })
    }

    #[inline]
    fn buffer(&self, field: i64) -> Buffer {
        Buffer(self.at + field)
    }

    #[inline]
    fn nodes(&self, memory: &Memory) -> Nodes {
        Nodes(self.buffer(header::NODES).contents(memory).start)
    }

    /// How many bytes the nodes take.
    fn nodes_size(&self, memory: &Memory) -> i64 {
        let nodes = self.buffer(header::NODES).contents(memory);
        nodes.end - nodes.start
    }

    /// The address of each offer in a range.
    #[inline]
    fn offers_in(&self, range: Range<Addr>) -> impl Iterator<Item = Addr> + use<> {
        let size = self.options.offer_size();
        std::iter::successors(Some(range.start), move |at| Some(at + size))
            .take_while(move |at| *at < range.end)
    }

    /// Takes the offers out of their buffer. Their addresses are good until another is made.
    #[inline]
    pub fn take_offers(&self, memory: &mut Memory) -> impl Iterator<Item = Addr> + use<> {
        let offers = self.buffer(header::OFFERS).contents(memory);
        self.buffer(header::OFFERS).clear(memory);
        self.offers_in(offers)
    }

    /// Without costs, the offers that one batch has made are the next batch.
    #[inline]
    fn take_next_level(&mut self, memory: &mut Memory) {
        self.buffer(header::BATCH).swap(memory, self.buffer(header::OFFERS));
        self.distance += 1;
        memory.set_u32(self.at + header::DISTANCE, self.distance);
    }

    /// With costs, the next batch is the cheapest offers, less those that have been bettered.
    fn take_cheapest(&mut self, memory: &mut Memory) -> Fallible<()> {
        for at in self.take_offers(memory) {
            let words = [offer::SLOT, offer::NODE].map(|field| memory.word(at + field));
            self.waiting.push(memory, memory.word(at + offer::COST), words)?;
        }
        let (batch, nodes) = (self.buffer(header::BATCH), self.nodes(memory));
        while batch.contents(memory).is_empty() && !self.waiting.is_empty() {
            self.distance = self.waiting.take_cheapest(memory, |memory, cost, [state, way]| {
                // The node is the low half of its word.
                let is_best = nodes.cost(memory, (way as u32).into()) == cost;
                if is_best { batch.push(memory, &[state, way, cost]) } else { Ok(()) }
            })?;
        }
        Ok(())
    }

    /// Adds the states of the batch that lie before `end` to the reach, and empties the batch.
    #[inline]
    fn retire_batch(&mut self, memory: &mut Memory, end: Addr) -> Fallible<()> {
        let batch = self.buffer(header::BATCH);
        if self.options.gives_reach {
            let taken = self.offers_in(batch.contents(memory).start..end);
            self.arrivals.add(memory, taken, self.distance, self.options.keeps_parents)?;
        }
        batch.clear(memory);
        Ok(())
    }
}

impl Runtime {
    /// Starts a search with an empty frontier, and gives the address of its header. The extra results
    /// are the base of its entries and, if nothing is carried, its one plane.
    pub fn open_frontier(&mut self, options: FrontierOptions) -> Fallible<Addr> {
        let record = if options.gives_reach { self.open_search()? } else { EMPTY };
        let (frontiers, memory) = (&mut self.queries.frontiers, &mut self.heap.memory);
        if frontiers.running == frontiers.all.len() {
            let frontier = Frontier::new(memory)?;
            memory.push(&mut frontiers.all, frontier)?;
        }
        frontiers.running += 1;
        let it = frontiers.innermost_mut();
        (it.options, it.distance) = (options, -1);
        for field in [header::OFFERS, header::BATCH, header::NODES] {
            it.buffer(field).clear(memory);
        }
        if options.weighted {
            it.waiting.reset();
        }
        it.ties.clear();
        it.goals.clear();
        it.arrivals.record = record;
        it.planes.open(&mut self.heap, &self.board, options.carried)?;
        let plane =
            if options.carried.is_none() { it.planes.only(&mut self.heap.memory)? } else { 0 };
        let (at, base) = (it.at, it.planes.base);
        self.return_extra(&[base, plane]);
        Ok(at)
    }

    /// Gives the address of the next batch, or 0 if no state is waiting. The extra result is where
    /// it ends.
    #[inline]
    pub fn next_batch(&mut self) -> Fallible<Addr> {
        let (it, memory) = (self.queries.frontiers.innermost_mut(), &mut self.heap.memory);
        it.retire_batch(memory, it.buffer(header::BATCH).contents(memory).end)?;
        if it.options.weighted {
            it.take_cheapest(memory)?;
        } else {
            it.take_next_level(memory);
        }
        let Range { start, end } = it.buffer(header::BATCH).contents(memory);
        it.planes.states += i64::from((end - start) as u32 / it.options.offer_size() as u32);
        self.return_extra(&[end]);
        Ok(if start < end { start } else { 0 })
    }

    /// The plane of some carried values, which were not found in this line of the cache.
    pub fn find_plane(&mut self, line: Addr, carried: &[i64]) -> Fallible<Addr> {
        self.queries.frontiers.innermost_mut().planes.find(&mut self.heap, line, carried)
    }

    /// The address of a state's entry, which is good until another is asked for.
    #[inline]
    pub fn find_state(&mut self, plane: Addr, slot: Slot) -> Fallible<Addr> {
        self.queries.frontiers.innermost_mut().planes.entry(&mut self.heap.memory, plane, slot)
    }

    pub fn grow_buffer(&mut self, buffer: Addr) -> Fallible<()> {
        Buffer(buffer).grow(&mut self.heap.memory)
    }

    /// Ends a search that has taken the states of its batch before `taken`, and gives its record if
    /// it has one. The extra results are the path and the cells of its route.
    pub fn finish_search(&mut self, taken: Addr) -> Fallible<Handle> {
        let route = self.route_lists()?;
        let (it, heap) = (self.queries.frontiers.innermost_mut(), &mut self.heap);
        it.retire_batch(&mut heap.memory, taken)?;
        let (record, size) = (it.arrivals.record, it.nodes_size(&heap.memory));
        if it.options.gives_reach {
            let kept = if it.options.keeps_parents { size } else { 0 };
            it.arrivals.finish(heap, it.nodes(&heap.memory), kept)?;
        }
        self.close_frontier(size);
        self.return_extra(&route);
        Ok(record)
    }

    /// No entry has been set to more than the base plus `span`.
    pub(super) fn close_frontier(&mut self, span: i64) {
        self.queries.frontiers.innermost_mut().planes.close(&mut self.heap, span);
        self.queries.frontiers.running -= 1;
    }

    pub fn negative_cost(cost: i64) -> Diagnostic {
        Diagnostic::error("negative-cost", format!("a step cannot cost {cost}"))
            .help("the cheapest way can be found only where no cost is below zero")
    }
}
