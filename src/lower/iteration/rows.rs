//! Goes through the slots of the rows of a face, as many at a time as it can.
//!
//! The loop offers its rows to the vectoriser (`crate::vector`), and does those that come back one
//! slot at a time. If only cells with a certain value can matter, it has the runtime find those.

use smallvec::SmallVec;

use super::Visit;
use crate::ir::{self, Reg, Structured, WORD_SIZE, Width, Word, element, nth_word};
use crate::lower::emit::{Known, Loops, Origin, TripCount, Val};
use crate::lower::{Lowerer, Mode};
use crate::program::LayerId;
use crate::runtime::context;
use crate::runtime::schema::LayoutId;
use crate::runtime::selection::{SLOTS_PER_MASK, Wanted};
use crate::runtime::world::geometry::pitch;
use crate::vector::{FEWEST_SLOTS, Kernel, Rows};

/// Multiplying a power of two by this leaves a different number in the top six bits for each.
const DE_BRUIJN: i64 = 0x03f7_9d71_b4cb_0a89;
const DE_BRUIJN_SHIFT: i64 = 58;

/// The part of a face that is swept: every `step`th of so many rows and columns from its corner.
#[derive(Clone, Copy)]
pub(super) struct Sweep {
    pub corner: Word,
    pub first_slot: Word,
    pub rows: Word,
    pub columns: Word,
    pub step: Word,
    /// The pass may be left out on any other cells. The whole face is swept then.
    pub selection: Option<Selection>,
}

/// The cells on which a layer of single words holds some values.
#[derive(Clone, Copy)]
pub(super) struct Selection {
    pub layer: LayerId,
    pub wanted: Wanted<Word>,
}

impl<'p> Lowerer<'p> {
    pub(super) fn sweep_face(&mut self, sweep: Sweep, visit: Visit<'_, 'p>) {
        let is_dense = sweep.step == Word::Const(1) && pitch(self.world.lattice()) == 1;
        let selection = sweep.selection.filter(|_| is_dense);
        let slots = self.ir.mul(sweep.rows, sweep.columns);
        // The row at which the vectoriser is next asked.
        let resume = self.ir.variable(sweep.rows);
        let (row, first_register) = (self.ir.variable(0), self.ir.next_register());
        let mut kernel = None;
        let mut pass = |l: &mut Self, slot: Reg, cell: Val| {
            let of_loop = first_register..l.ir.next_register();
            let (body, ()) = l.capture(|l| visit(l, cell));
            if is_dense && l.may_vectorize(&body, selection.is_some()) {
                let is_unordered = l.cx.together.is_some();
                kernel = Kernel::new(l.iteration.kernels, &body, slot, of_loop, is_unordered);
                l.iteration.kernels += 1;
            }
            l.ir.append(body);
        };
        let before = self.ir.totals();
        let (band, ()) = self.capture(|l| match selection {
            Some(selection) => l.selected_slots(sweep, selection, [row, resume], &mut pass),
            None => l.slots_of_row(sweep, row, &mut pass),
        });
        if kernel.is_some() {
            self.ir.set(resume, self.ir.select(self.ir.lt(slots, FEWEST_SLOTS), resume, 0));
        }
        self.emit_loop_since(before, TripCount::Bounded, |l, done| {
            l.ir.jump_unless(l.ir.lt(row, sweep.rows), done);
            if let Some(kernel) = kernel {
                l.when(l.ir.eq(row, resume), |l| {
                    l.vectorize(kernel, sweep, [row, resume]);
                    l.ir.jump_unless(l.ir.lt(row, sweep.rows), done);
                });
            }
            l.ir.append(band);
        });
    }

    /// Code that counts its passes or reports them is not vectorised. Nor is a selection whose
    /// passes make calls, as listing its cells does.
    fn may_vectorize(&self, body: &[ir::Stmt], is_selection: bool) -> bool {
        let mut calls = false;
        if is_selection {
            ir::walk(body, &mut |stmt| calls |= matches!(stmt, ir::Stmt::Host { .. }));
        }
        !calls && !self.mode.counts_passes() && self.mode != Mode::Trace
    }

    /// Has the vectoriser do what it can from `row` on, and moves both rows on.
    fn vectorize(&mut self, kernel: Kernel, sweep: Sweep, [row, resume]: [Reg; 2]) {
        let inputs = kernel.inputs.clone();
        let results = self.values.reserve_static(1 + inputs.len());
        let own = [row.into(), sweep.first_slot, sweep.rows, sweep.columns];
        let args: Vec<Word> = own.into_iter().chain(inputs.iter().map(|it| it.0.into())).collect();
        let next = self.ir.call_variadic("vectorize", &args, move |rt, words| {
            let (&[row, first_slot, rows, width], inputs) =
                words.split_first_chunk().expect("it was given these");
            let (stride, slots) = (rt.board.stride, rt.board.slots);
            let first_slot = first_slot + row * stride;
            let rows = Rows { first_slot, count: rows - row, width, stride, slots };
            let mut inputs = SmallVec::<[i64; 16]>::from_slice(inputs);
            let progress = rt.vectorizer.run(&kernel, rt.heap.memory.all_mut(), rows, &mut inputs);
            rt.set_word(results, row + progress.resume);
            rt.heap.memory.set_words(results + WORD_SIZE, &inputs);
            Ok(row + progress.done)
        });
        self.ir.set(row, next);
        self.ir.set(resume, self.ir.load(nth_word(results, 0)));
        for (index, (input, is_written)) in inputs.into_iter().enumerate() {
            if is_written {
                self.ir.set(input, self.ir.load(nth_word(results, 1 + index)));
            }
        }
    }

    /// Goes through one row, and moves on to the next.
    fn slots_of_row(&mut self, sweep: Sweep, row: Reg, pass: &mut impl FnMut(&mut Self, Reg, Val)) {
        let pitch = pitch(self.world.lattice());
        let (cell, shift) = self.world.row_start(sweep.corner, row.into());
        let start = self.ir.add(self.first_slot_of(sweep, row), shift);
        let (to_cell, slot) = (self.ir.sub(cell, start), self.ir.variable(start));
        let end = self.ir.add(start, self.ir.mul(sweep.columns, pitch));
        let [level, row_part, first_column] = self.world.unpack(cell);
        let to_column = self.ir.sub(first_column, start);
        self.emit_loop(TripCount::Bounded, |l, done| {
            l.ir.jump_unless(l.ir.lt(slot, end), done);
            let cell = Val::cell(l.ir.add(slot, to_cell), slot.into(), Known::Inside);
            let parts = [level, row_part, l.ir.add(slot, to_column)];
            l.world.note_origin(cell.word(), Origin::Parts(parts));
            pass(l, slot, cell);
            l.ir.increase(slot, l.ir.mul(sweep.step, pitch));
        });
        self.ir.increase(row, sweep.step);
    }

    /// Goes through the selected slots of the rows up to `resume`, and moves on to that.
    fn selected_slots(
        &mut self,
        sweep: Sweep,
        Selection { layer, wanted }: Selection,
        [row, resume]: [Reg; 2],
        pass: &mut impl FnMut(&mut Self, Reg, Val),
    ) {
        let mut bit_numbers = vec![0; SLOTS_PER_MASK as usize];
        for bit in 0..SLOTS_PER_MASK {
            bit_numbers[(DE_BRUIJN << bit >> DE_BRUIJN_SHIFT & (SLOTS_PER_MASK - 1)) as usize] =
                bit;
        }
        let bit_numbers = self.values.constant(LayoutId::WORDS, bit_numbers);
        let bit_numbers = self.values.data(bit_numbers);
        let [start, end] = [row, resume].map(|row| self.first_slot_of(sweep, row));
        self.stride_up(start, end, SLOTS_PER_MASK.into(), TripCount::Bounded, |l, first| {
            let args = [first, end, wanted.low, wanted.count];
            let mask = l.ir.call_infallible("select", args, move |rt, [first, end, low, count]| {
                rt.select(layer, first..end, Wanted { low, count })
            });
            let mask = l.ir.variable(mask);
            l.emit_loop(TripCount::Bounded, |l, done| {
                l.ir.jump_unless(mask, done);
                let lowest = l.ir.and(mask, l.ir.sub(0, mask));
                l.ir.set(mask, l.ir.xor(mask, lowest));
                let hash = l.ir.shr(l.ir.mul(lowest, DE_BRUIJN), DE_BRUIJN_SHIFT);
                let bit = element(bit_numbers, l.ir.and(hash, SLOTS_PER_MASK - 1), Width::I64);
                let slot = l.ir.variable(l.ir.add(first, l.ir.load(bit)));
                let cell = l.world.cell_at(slot.into(), Known::Inside);
                pass(l, slot, cell);
            });
        });
        self.ir.set(row, resume);
    }

    fn first_slot_of(&self, sweep: Sweep, row: Reg) -> Word {
        self.ir.add(sweep.first_slot, self.ir.mul(row, self.ir.frozen(context::STRIDE)))
    }
}
