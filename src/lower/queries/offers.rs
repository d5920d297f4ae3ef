//! Finds states in a frontier and offers them to it, as `runtime::query::layout` lays it out.

use crate::ir::{Address, Label, Structured, Width, Word, element, field, field_u32};
use crate::lower::Lowerer;
use crate::lower::emit::{Val, extra_result};
use crate::runtime::query::HASH_MULTIPLIER;
use crate::runtime::query::layout::{FrontierOptions, buffer, header, node, offer, plane};

/// An open frontier.
#[derive(Clone, Copy)]
pub(super) struct Frontier {
    pub options: FrontierOptions,
    /// The address of its header.
    pub at: Word,
    /// An entry counts only if it is at least this.
    base: Word,
    /// The only plane, if nothing is carried.
    pub only_plane: Option<Plane>,
}

#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub at: Word,
    /// The address of its table, or 0 if it was sparse when this was read.
    table: Word,
}

/// A way to a state.
#[derive(Clone, Copy)]
pub(super) struct Offer {
    pub slot: Word,
    pub plane: Plane,
    pub cost: Word,
    pub length: Word,
    /// The node that it comes from, unless it is a start.
    pub parent: Option<Word>,
}

impl Lowerer<'_> {
    /// The frontier at an address, which a service has just opened.
    pub(super) fn opened_frontier(&mut self, options: FrontierOptions, at: Word) -> Frontier {
        let [base, plane] = [0, 1].map(|word| extra_result(self.ir, word));
        let only_plane = options.carried.is_none().then(|| self.plane_at(plane));
        Frontier { options, at, base, only_plane }
    }

    pub(super) fn plane_at(&self, at: Word) -> Plane {
        Plane { at, table: self.ir.load(field_u32(at, plane::TABLE)) }
    }

    /// Looks the plane of some carried values up in the cache, and asks the runtime if it is not
    /// there. Equal words are equal values, since the frontier keeps the collections of its planes
    /// alive. Values that are equal in other words only miss.
    pub(super) fn plane_of(&mut self, frontier: Frontier, carried: &Val) -> Plane {
        if let Some(plane) = frontier.only_plane {
            return plane;
        }
        let ir = self.ir;
        let mix = |hash, word: &Word| ir.mul(ir.add(hash, *word), HASH_MULTIPLIER);
        let hash = carried.words.iter().fold(Word::Const(0), mix);
        let index = ir.and(ir.shr(hash, 64 - header::CACHE_BITS), (1 << header::CACHE_BITS) - 1);
        let line =
            Address { offset: header::CACHE as i32, ..element(frontier.at, index, Width::U32) };
        let found = ir.variable(ir.load(line));
        self.or_else(
            |_, missed| {
                ir.jump_unless(found, missed);
                for (index, word) in carried.words.iter().enumerate() {
                    let held = ir.load(field(found, plane::VALUES).words_on(index));
                    ir.jump_if(ir.ne(held, *word), missed);
                }
            },
            |_| {
                let arguments = Val::joined([&Val::of(ir.address_of(line)), carried]);
                let plane = ir.call_variadic("find_plane", &arguments.words, |rt, words| {
                    rt.find_plane(words[0], &words[1..])
                });
                ir.set(found, plane);
            },
        );
        self.plane_at(found.into())
    }

    /// Where the entry of a state is, until that of another is looked for.
    pub(super) fn entry_of(&mut self, frontier: Frontier, plane: Plane, slot: Word) -> Address {
        let in_table = element(plane.table, slot, Width::U32);
        if frontier.only_plane.is_some() && !self.program.is_endless() {
            return in_table;
        }
        let entry = self.ir.variable(self.ir.address_of(in_table));
        self.unless(plane.table, |l| {
            let found = l.ir.call_runtime("find_state", [plane.at, slot], |rt, [plane, slot]| {
                rt.find_state(plane, slot)
            });
            l.ir.set(entry, found);
        });
        field_u32(entry, 0)
    }

    pub(super) fn jump_if_offered(&self, frontier: Frontier, entry: Address, skip: Label) {
        self.ir.jump_unless(self.ir.lt(self.ir.load(entry), frontier.base), skip);
    }

    /// Offers the state that has this entry, or jumps if it has had an offer that is as good.
    pub(super) fn offer(&mut self, frontier: Frontier, entry: Address, way: Offer, skip: Label) {
        let node = if frontier.options.has_nodes() {
            self.relax(frontier, entry, way, skip)
        } else {
            self.jump_if_offered(frontier, entry, skip);
            self.ir.store(entry, frontier.base);
            0.into()
        };
        self.push_offer(frontier, way, node);
    }

    /// Makes a way the best one to its state and gives the node of that, or jumps if it is no better.
    fn relax(&mut self, frontier: Frontier, entry: Address, way: Offer, skip: Label) -> Word {
        let (ir, options) = (self.ir, frontier.options);
        let load_nodes = || ir.load(field_u32(frontier.at, header::NODES + buffer::START));
        let node = ir.variable(ir.sub(ir.load(entry), frontier.base));
        self.if_else(
            ir.lt(node, 0),
            |l| {
                l.push_item(frontier, header::NODES, options.node_size(), |at| {
                    ir.set(node, ir.sub(at, load_nodes()));
                    ir.store(entry, ir.add(frontier.base, node));
                });
            },
            |l| {
                let known = ir.load(field(ir.add(load_nodes(), node), node::COST));
                if let Some(parent) = way.parent.filter(|_| options.keeps_ties) {
                    l.when(ir.eq(way.cost, known), |_| {
                        let tie = [node.into(), parent, way.cost];
                        ir.call_runtime("note_tie", tie, |rt, [node, parent, cost]| {
                            rt.note_tie(node, parent, cost)
                        });
                    });
                }
                ir.jump_unless(
                    if options.weighted { ir.lt(way.cost, known) } else { 0.into() },
                    skip,
                );
            },
        );
        let at = ir.add(load_nodes(), node);
        ir.store(field(at, node::COST), way.cost);
        if options.keeps_parents {
            ir.store(field_u32(at, node::SLOT), way.slot);
            ir.store(field_u32(at, node::PARENT), way.parent.unwrap_or(node::NONE.into()));
        }
        node.into()
    }

    /// Appends an offer, whether or not it is the best.
    pub(super) fn push_offer(&mut self, frontier: Frontier, way: Offer, node: Word) {
        let (ir, options) = (self.ir, frontier.options);
        self.push_item(frontier, header::OFFERS, options.offer_size(), |at| {
            ir.store(field_u32(at, offer::SLOT), way.slot);
            ir.store(field_u32(at, offer::PLANE), way.plane.at);
            if options.has_nodes() {
                ir.store(field_u32(at, offer::NODE), node);
            }
            if options.weighted {
                ir.store(field_u32(at, offer::LENGTH), way.length);
                ir.store(field(at, offer::COST), way.cost);
            }
        });
    }

    /// Appends an item to one of the header's buffers. `write` is given the item's address. Its twin
    /// is the runtime's `Buffer::push`.
    fn push_item(&mut self, frontier: Frontier, which: i64, size: i64, write: impl FnOnce(Word)) {
        let ir = self.ir;
        let at = ir.load(field_u32(frontier.at, which + buffer::END));
        write(at);
        let end = ir.add(at, size);
        ir.store(field_u32(frontier.at, which + buffer::END), end);
        self.when(ir.lt(ir.load(field_u32(frontier.at, which + buffer::LIMIT)), end), |_| {
            ir.call_runtime("grow_buffer", [ir.add(frontier.at, which)], |rt, [buffer]| {
                rt.grow_buffer(buffer)
            });
        });
    }
}
