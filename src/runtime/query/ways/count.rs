//! The tally of `count ways`.

use super::graph::{EdgeId, Graph, NodeId, SOURCE};
use super::walk::{Frame, Tally};
use crate::diagnostic::Diagnostic;
use crate::runtime::Fallible;
use crate::runtime::heap::Heap;
use crate::runtime::memory::Memory;

#[derive(Default)]
pub(super) struct Count {
    modulus: Option<u64>,
    /// The ways so far from the innermost open root, and from each of those around it.
    ways: u64,
    outer: Vec<u64>,
    /// The ways from each closed root.
    closed: Vec<Option<u64>>,
}

impl Count {
    pub fn reset(&mut self, modulus: Option<i64>) -> Fallible<()> {
        if let Some(modulus @ ..=0) = modulus {
            let message = format!("ways cannot be counted modulo {modulus}");
            return Err(Diagnostic::error("bad-modulus", message).help("it must be 1 or more"));
        }
        self.modulus = modulus.map(i64::unsigned_abs);
        self.closed.clear();
        Ok(())
    }

    pub fn total(&self) -> i64 {
        self.ways_from(SOURCE).unwrap_or(0) as i64
    }

    fn ways_from(&self, root: NodeId) -> Option<u64> {
        *self.closed.get(root as usize)?
    }

    /// `ways` is no more than the modulus. Every way from a root is the end of a whole way, so if
    /// those overflow, the total does.
    #[inline]
    fn add(&mut self, ways: u64) -> Fallible<()> {
        self.ways += ways;
        match self.modulus {
            Some(modulus) if self.ways >= modulus => self.ways -= modulus,
            None if i64::try_from(self.ways).is_err() => return Err(too_many()),
            _ => {}
        }
        Ok(())
    }
}

#[cold]
fn too_many() -> Diagnostic {
    Diagnostic::error("overflow", "the number of ways does not fit in 64 bits")
        .help("if a remainder will do, write `count ways modulo 1_000_000_007`")
}

impl Tally for Count {
    #[inline]
    fn open_root(&mut self, memory: &mut Memory, _depth: usize) -> Fallible<()> {
        memory.push(&mut self.outer, std::mem::take(&mut self.ways))
    }

    #[inline]
    fn add_way(&mut self, _heap: &mut Heap, _way: &mut [Frame], _goal: u32) -> Fallible<()> {
        self.add(1)
    }

    #[inline]
    fn add_ways_through(
        &mut self,
        _heap: &mut Heap,
        graph: &Graph,
        _way: &mut [Frame],
        edge: EdgeId,
    ) -> Fallible<()> {
        self.add(self.ways_from(graph.target(edge)).unwrap_or(0))
    }

    #[inline]
    fn close_root(&mut self, memory: &mut Memory, root: NodeId) -> Fallible<()> {
        memory.lengthen(&mut self.closed, root as usize + 1, None)?;
        self.closed[root as usize] = Some(self.ways);
        self.ways = self.outer.pop().unwrap_or(0);
        Ok(())
    }

    fn is_closed(&self, root: NodeId) -> bool {
        self.ways_from(root).is_some()
    }
}
