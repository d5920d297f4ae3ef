//! Loops, comprehensions, and every source of items.
//!
//! A loop has a *source*, which makes the items, and a *pass*, which is the code for one of them.
//! The pass is lowered by a callback, inside whatever loops the source needs. So a comprehension, a
//! ray or a small `def` is *fused* with its consumer, and its list is never stored, unless the pass
//! writes something that the source reads.
//!
//! The other groups call `each` for the items of an expression and `each_stored` for those of a
//! collection; `loop_over` and `clauses` for a list of clauses; `for_loop`, `repeat`, `aggregate`,
//! `count` and `collect` for those constructs; `sequence` and `view` for lists that are indexed
//! without being stored; `look_up_in_list`; and the methods of `invariants.rs`.

mod aggregates;
mod clauses;
mod contests;
mod cycles;
mod endless;
mod invariants;
mod lazy;
mod loops;
mod pass;
mod pieces;
mod questions;
mod rows;
mod selections;
mod sequences;
mod short_lists;
mod slices;
mod sources;
mod stability;
mod sweeps;
mod views;

use std::cell::OnceCell;

use super::Lowerer;
use crate::lower::emit::{Growing, Val};
use crate::program::Resource;
use crate::runtime::schema::LayoutId;
pub(super) use lazy::is_lazy;
pub(super) use pass::Pass;
pub(super) use sequences::{Sequence, Storage};

/// Lowers the pass for one item. It is called more than once if the loop is unrolled.
pub(super) type Visit<'a, 'p> = &'a mut dyn FnMut(&mut Lowerer<'p>, Val);

#[derive(Default)]
pub(super) struct State {
    /// The scopes that enclose the code being lowered, the outermost first.
    loop_scopes: Vec<invariants::LoopScope>,
    /// Every view so far, by its `ViewId`.
    views: Vec<views::View>,
    /// Every list so far that a `let` names and that has not been made.
    written_out: Vec<short_lists::WrittenOut>,
    /// The program's `needed_whole`, once it is wanted.
    needed_whole: OnceCell<Vec<bool>>,
    /// How many of the enclosing loops hold pieces. While any does, no piece's record is reused.
    piece_cursors: u32,
    /// How many of the enclosing loops hold no slot between their passes.
    slotless_loops: usize,
    /// Whether this is a function other than the entry, which may be called many times.
    pub is_in_callee: bool,
    /// The same, but it stays set while an invariant is worked out.
    pub is_past_entry: bool,
    /// Whether that function uses a layer, and so is never called before the world is made.
    pub callee_has_board: bool,
    /// How many kernels have been made for the vectoriser.
    kernels: usize,
}

impl State {
    /// Whether the code being lowered runs once for each pass of some loop of its function.
    pub fn is_in_loop(&self) -> bool {
        self.loop_scopes.iter().any(|scope| scope.repeats)
    }

    /// How many such loops there are.
    fn loop_depth(&self) -> usize {
        self.loop_scopes.iter().filter(|scope| scope.repeats).count()
    }
}

impl Lowerer<'_> {
    /// Whether a pass changes any of these while its loop runs. What a `together` puts off does not
    /// show until that ends.
    fn disturbs(&self, pass: Pass<'_>, reads: &[Resource]) -> bool {
        pass.writes().iter().any(|write| reads.contains(write) && !self.defers(*write))
    }

    /// Starts a collection that a loop is about to fill.
    pub fn start_growing(&mut self, layout: LayoutId) -> Growing {
        let items = &self.schema().layouts[layout.0 as usize];
        let is_flat_list = items.key == 0 && !items.has_handles;
        if is_flat_list && self.iteration.is_in_loop() && !self.iteration.is_past_entry {
            self.values.start_refilling(layout)
        } else {
            self.values.start_growing(layout)
        }
    }

    /// Lowers a loop, which may hold pieces that no local names.
    fn with_piece_cursor(&mut self, holds_pieces: bool, lower: impl FnOnce(&mut Self)) {
        self.iteration.piece_cursors += u32::from(holds_pieces);
        lower(self);
        self.iteration.piece_cursors -= u32::from(holds_pieces);
    }
}
