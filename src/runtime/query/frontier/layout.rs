//! The parts of a frontier that lowered code reads and writes. The constants are offsets of fields,
//! which have 32 bits unless they are said to be words.

use crate::runtime::schema::LayoutId;

/// The frontier itself.
pub(crate) mod header {
    /// The [`buffer`](super::buffer) of the offers that have been made since the batch was taken.
    pub const OFFERS: i64 = 0;
    /// The buffer of the offers whose states are being expanded.
    pub const BATCH: i64 = 12;
    /// The buffer of the nodes.
    pub const NODES: i64 = 24;
    /// In a search without costs, the distance of the batch.
    pub const DISTANCE: i64 = 36;
    /// A direct-mapped cache of planes. Each line has the address of one, or 0.
    pub const CACHE: i64 = 40;
    pub const CACHE_BITS: i64 = if cfg!(test) { 2 } else { 12 };
    pub const SIZE: usize = CACHE as usize + (size_of::<u32>() << CACHE_BITS);
}

/// A growable array, which always has room for one more item.
pub(crate) mod buffer {
    pub const START: i64 = 0;
    /// Where the next item goes.
    pub const END: i64 = 4;
    /// Once `END` is past this, the buffer must grow.
    pub const LIMIT: i64 = 8;
}

/// One distinct tuple of carried values, and the *entries* of the states that carry it. An entry is
/// the frontier's base plus the state's node, or less than the base if it has not been offered.
pub(crate) mod plane {
    /// The address of an entry for each slot, or 0 if the plane is sparse.
    pub const TABLE: i64 = 0;
    /// In a sparse plane, the address of a `SlotMap` of the entries, and how many those are.
    pub const MAP: i64 = 4;
    pub const COUNT: i64 = 8;
    /// The words that are carried.
    pub const VALUES: i64 = 16;
}

/// A way to a state that was the best when it was found. It may lack the later fields.
pub(crate) mod offer {
    pub const SLOT: i64 = 0;
    pub const PLANE: i64 = 4;
    pub const NODE: i64 = 8;
    /// The number of steps from a start.
    pub const LENGTH: i64 = 12;
    /// A word.
    pub const COST: i64 = 16;
    pub const SIZE: i64 = 24;
}

/// The best way to a state so far. A node is named by its offset in their buffer. It may lack the
/// fields after the first.
pub(crate) mod node {
    /// A word.
    pub const COST: i64 = 0;
    pub const SLOT: i64 = 8;
    pub const PARENT: i64 = 12;
    pub const SIZE: i64 = 16;
    /// The parent of a start.
    pub const NONE: i64 = u32::MAX as i64;
}

/// What a search needs of its frontier.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FrontierOptions {
    /// The layout of a set of the carried values, if there are any.
    pub carried: Option<LayoutId>,
    /// Whether steps have costs.
    pub weighted: bool,
    /// Whether the preferred way to each state is kept.
    pub keeps_parents: bool,
    /// Whether every other best way is kept as well.
    pub keeps_ties: bool,
    /// Whether the search fills a search record.
    pub gives_reach: bool,
}

impl FrontierOptions {
    /// Without nodes, an entry tells only whether its state has been offered.
    pub fn has_nodes(self) -> bool {
        self.weighted || self.keeps_parents
    }

    pub fn node_size(self) -> i64 {
        if self.keeps_parents { node::SIZE } else { node::SLOT }
    }

    pub fn offer_size(self) -> i64 {
        match (self.weighted, self.keeps_parents) {
            (true, _) => offer::SIZE,
            (false, true) => offer::COST,
            (false, false) => offer::NODE,
        }
    }
}
