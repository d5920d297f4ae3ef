//! Answers the `pick`s of one run of a generator from an earlier run's.
//!
//! Each `pick` in the file has its own queue, so that one more or one fewer at one place does not
//! shift the answers at the others.

use std::collections::BTreeMap;

use crate::input::spec::Extent;
use crate::input::tape::{Cut, Pick, Picks, flatten, unflatten};

#[derive(Debug, Default)]
pub(super) struct ReplayedPicks {
    /// The indices that each `pick` chose, in reverse order so that the next can be popped.
    by_site: BTreeMap<u32, Vec<usize>>,
}

impl ReplayedPicks {
    pub fn new(old: &Picks, extent: Extent, cut: Cut) -> Self {
        let mut queues: BTreeMap<u32, Vec<Pick>> = BTreeMap::new();
        for pick in &old.picks {
            queues.entry(pick.site).or_default().push(*pick);
        }
        let cells: usize = old.extent.iter().product();
        let resized = old.extent != extent && cells > 0;
        // If the world has been resized, picks are moved with their cells. A `pick` among as many
        // items as there are cells is taken to choose a cell, and one that ran for every cell to
        // paint a grid.
        let index = |pick: &Pick| match resized && pick.of == cells {
            true => {
                flatten(cut.moved(unflatten(pick.index, old.extent), old.extent, extent), extent)
            }
            false => pick.index,
        };
        let replayed = |(site, picks): (u32, Vec<Pick>)| {
            let mut indices: Vec<usize> = picks.iter().map(index).collect();
            if resized && indices.len() >= cells {
                let cropped =
                    cut.crop(old.extent, extent).map(|from| from.map_or(0, |it| indices[it]));
                indices = cropped.chain(indices[cells..].iter().copied()).collect();
            }
            indices.reverse();
            (site, indices)
        };
        Self { by_site: queues.into_iter().map(replayed).collect() }
    }

    pub fn next(&mut self, site: u32) -> Option<usize> {
        self.by_site.get_mut(&site)?.pop()
    }
}
