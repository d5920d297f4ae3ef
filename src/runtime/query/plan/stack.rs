//! The path of a depth-first search, and which of the states behind it are worth keeping.
//!
//! All are kept until there is a sample of them. If few of those recur, a state's children are from
//! then on kept only if the work below it came to a threshold, so to meet a forgotten state again
//! costs less than that. Once the kept states do recur often, all are kept for good.

use super::states::{Extent, NodeId};
use crate::runtime::Fallible;
use crate::runtime::memory::Memory;

/// How many nodes and bytes make a sample. Tests use small ones, so that small plans try it all.
const SAMPLE_NODES: usize = if cfg!(test) { 4 } else { 4096 };
const SAMPLE_BYTES: usize = if cfg!(test) { 0 } else { 1 << 19 };
/// States recur often if there is a repeat for every so many nodes, and the repeats are not few.
const NODES_PER_REPEAT: usize = 8;
const FEW_REPEATS: usize = SAMPLE_NODES / 64;
/// How many visits below a state make its children worth keeping. It must not grow with the search,
/// or it could outrun the evidence that states recur.
const THRESHOLD: u64 = if cfg!(test) { 16 } else { 256 };

/// Some nodes, and the offers among them of states that were known already.
#[derive(Clone, Copy, Default)]
pub(super) struct Sample {
    pub nodes: usize,
    pub bytes: usize,
    pub repeats: usize,
}

impl Sample {
    pub fn is_full(self) -> bool {
        self.nodes >= SAMPLE_NODES && self.bytes > SAMPLE_BYTES
    }

    pub fn recurs_often(self) -> bool {
        self.repeats > FEW_REPEATS && self.repeats >= self.nodes / NODES_PER_REPEAT
    }
}

/// A state on the path.
struct Frame {
    /// What the states held, and how much work had been done, before its children were added.
    before: Extent,
    work_before: u64,
    /// Its children, which lie side by side from `before.nodes`, and how many have been visited.
    children: Sample,
    visited: usize,
}

/// What a depth-first search does next.
pub(super) enum Turn {
    Visit(NodeId),
    /// A state has been left, and all that has been added since this extent is not worth keeping.
    Forget(Extent),
    Finish,
}

/// Which states are kept.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Keeping {
    #[default]
    FirstSample,
    AboveThreshold,
    All,
}

#[derive(Default)]
pub(super) struct Stack {
    frames: Vec<Frame>,
    keeping: Keeping,
    /// The depth of the deepest frame that has come to the threshold.
    deepest_kept: usize,
    kept: Sample,
}

impl Stack {
    pub fn clear(&mut self) {
        self.frames.clear();
        (self.keeping, self.deepest_kept, self.kept) = Default::default();
    }

    /// Whether the children of the newest state may well be kept, and so are worth listing.
    pub fn lists_children(&self) -> bool {
        self.keeping != Keeping::AboveThreshold || self.frames.len() <= self.deepest_kept
    }

    /// Puts a state on the path, before its children are offered.
    pub fn push(&mut self, memory: &mut Memory, before: Extent, work_before: u64) -> Fallible<()> {
        memory.reserve(&mut self.frames, 1)?;
        self.frames.push(Frame { before, work_before, children: Sample::default(), visited: 0 });
        Ok(())
    }

    /// Notes that all the children of the newest state have been offered.
    pub fn close_offers(&mut self, now: Extent, repeats: usize) {
        if let Some(Frame { before, children, .. }) = self.frames.last_mut() {
            let (nodes, bytes) =
                ((now.nodes - before.nodes) as usize, now.bytes() - before.bytes());
            *children = Sample { nodes, bytes, repeats };
        }
    }

    pub fn turn(&mut self, work: u64) -> Turn {
        while let Some(frame) = self.frames.last_mut() {
            if frame.visited < frame.children.nodes {
                frame.visited += 1;
                return Turn::Visit(frame.before.nodes + frame.visited as NodeId - 1);
            }
            let Frame { before, work_before, children, .. } = *frame;
            self.frames.pop();
            if work - work_before >= THRESHOLD {
                self.deepest_kept = self.deepest_kept.max(self.frames.len() + 1);
                self.keep(children);
            } else if self.keeping != Keeping::AboveThreshold {
                self.keep(children);
            } else if children.bytes > 0 {
                return Turn::Forget(before);
            }
        }
        Turn::Finish
    }

    /// Notes that the children of the frame that has just been left are kept.
    fn keep(&mut self, children: Sample) {
        self.kept.nodes += children.nodes;
        self.kept.bytes += children.bytes;
        self.kept.repeats += children.repeats;
        if self.kept.recurs_often() {
            self.keeping = Keeping::All;
        } else if self.kept.is_full() && self.keeping != Keeping::All {
            (self.keeping, self.kept) = (Keeping::AboveThreshold, Sample::default());
        }
    }
}
