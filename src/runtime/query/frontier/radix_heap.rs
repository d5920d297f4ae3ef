//! A priority queue for Dijkstra's algorithm, in which nothing is added that costs less than what
//! was last taken. Items of equal cost come out in the order in which they went in.

use crate::runtime::Fallible;
use crate::runtime::memory::Memory;

/// An item is in the bucket that is numbered by how many low bits it takes to tell its cost from
/// `least`. So equal costs always share a bucket, and bucket 0 has those that equal `least`.
#[derive(Default)]
pub(super) struct RadixHeap<T> {
    buckets: Vec<Vec<(i64, T)>>,
    /// A bit for each bucket that holds anything.
    occupied: u64,
    least: i64,
}

impl<T: Copy> RadixHeap<T> {
    pub fn reset(&mut self) {
        self.buckets.resize_with(u64::BITS as usize, Vec::new);
        while self.occupied != 0 {
            self.buckets[self.occupied.trailing_zeros() as usize].clear();
            self.occupied &= self.occupied - 1;
        }
        self.least = 0;
    }

    pub fn is_empty(&self) -> bool {
        self.occupied == 0
    }

    #[inline]
    pub fn push(&mut self, memory: &mut Memory, cost: i64, item: T) -> Fallible<()> {
        let bucket = i64::BITS - (cost ^ self.least).leading_zeros();
        self.occupied |= 1 << bucket;
        memory.push(&mut self.buckets[bucket as usize], (cost, item))
    }

    /// Hands over all the items of the least cost, and gives that cost. It must not be empty.
    #[inline]
    pub fn take_cheapest(
        &mut self,
        memory: &mut Memory,
        mut take: impl FnMut(&mut Memory, i64, T) -> Fallible<()>,
    ) -> Fallible<i64> {
        let lowest = self.occupied.trailing_zeros() as usize;
        self.occupied &= self.occupied - 1;
        let mut items = std::mem::take(&mut self.buckets[lowest]);
        self.least = items.iter().fold(i64::MAX, |least, (cost, _)| least.min(*cost));
        // The others go to lower buckets, which were empty, so they stay in their order.
        for &(cost, item) in &items {
            if cost == self.least {
                take(memory, cost, item)?;
            } else {
                self.push(memory, cost, item)?;
            }
        }
        items.clear();
        self.buckets[lowest] = items;
        Ok(self.least)
    }
}

#[cfg(test)]
mod tests {
    use super::{Memory, RadixHeap};

    #[test]
    fn items_come_out_by_cost_and_then_in_their_order() {
        let (mut heap, memory) = (RadixHeap::default(), &mut Memory::new(1 << 20));
        heap.reset();
        let mut offers = [0, 9, 8, i64::MAX, 1, 9, 1 << 40, 0].into_iter().cycle().take(200);
        let (mut pushed, mut taken) = (Vec::new(), Vec::<(i64, usize)>::new());
        loop {
            for step in offers.by_ref().take(7) {
                let cost = step.saturating_add(taken.last().map_or(0, |last| last.0));
                heap.push(memory, cost, pushed.len()).unwrap();
                pushed.push((cost, pushed.len()));
            }
            if heap.is_empty() {
                break;
            }
            let take = |_: &mut Memory, cost, item| {
                taken.push((cost, item));
                Ok(())
            };
            heap.take_cheapest(memory, take).unwrap();
        }
        pushed.sort_unstable();
        assert_eq!(taken, pushed);
    }
}
