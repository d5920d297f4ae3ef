//! Finds the items of the input that an assumption is about, for its message to point at.

use crate::program::{Build, FormKind, Item, Named, Program, Resource, Setup, Target};

/// The most items of the input that a false assumption points at.
const ITEMS_SHOWN: usize = 2;

impl Program {
    /// The number and the name of the last few items before a step that give any of these parts of
    /// the state, directly or through top-level `let`s.
    pub fn items_read(&self, step: &Setup, mut reads: Vec<Resource>) -> Vec<(usize, String)> {
        let earlier: Vec<&Setup> =
            self.setup.iter().take_while(|it| !std::ptr::eq(*it, step)).collect();
        for step in earlier.iter().rev() {
            if let Setup::Init(global, value) = step
                && reads.contains(&Resource::Global(*global))
            {
                reads.extend(self.effects_of_expr(value).reads);
            }
        }
        let items = earlier.into_iter().filter_map(Setup::item).filter_map(Item::named).enumerate();
        let mut read: Vec<_> = items.filter(|(_, item)| gives_any(item, &reads)).collect();
        read.drain(..read.len().saturating_sub(ITEMS_SHOWN));
        read.into_iter().rev().map(|(index, item)| (index, item.name.clone())).collect()
    }
}

fn gives_any(item: &Named, reads: &[Resource]) -> bool {
    let has_pieces = |kind| {
        reads
            .iter()
            .any(|it| matches!(*it, Resource::Pieces(of) | Resource::Field(of, _) if of == kind))
    };
    let mut gives =
        matches!(item.target, Target::Global(it) if reads.contains(&Resource::Global(it)));
    item.form.walk(&mut |form| {
        gives |= match &form.kind {
            FormKind::Record { build: Build::Piece(placement, _), .. } => {
                has_pieces(placement.kind)
            }
            FormKind::Grid(grid) => {
                reads.contains(&Resource::Layer(grid.layer))
                    || grid.placing.iter().any(|placing| has_pieces(placing.placement.kind))
            }
            _ => false,
        };
    });
    gives
}
