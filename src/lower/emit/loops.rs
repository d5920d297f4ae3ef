//! Loops, and the release of temporaries.
//!
//! A new collection belongs to the runtime's pool of temporaries, which is a stack. Code notes the
//! pool's top before it starts and releases back down to it, so a jump needs no clean-up code.

use super::Builder;
use crate::ir::{self, Label, Structured, Totals, Word, field};
use crate::runtime::schema::WordKind;
use crate::runtime::{Runtime, context};

/// So few temporaries cost a function less to leave to its caller than to release.
const FEW_TEMPORARIES: i64 = 8;

/// What is known of how many passes a loop makes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::lower) enum TripCount {
    /// No more than there are cells, or items in memory. With quick passes it is sure to end soon.
    Bounded,
    /// It may run for ever, so each pass polls the stop flag.
    Unbounded,
}

pub(in crate::lower) trait Loops: Structured<Host = Runtime> {
    /// A loop, which ends by a jump to its label. Each pass releases the last one's temporaries.
    fn emit_loop(&mut self, trips: TripCount, pass: impl FnOnce(&mut Self, Label)) {
        self.emit_loop_since(self.ir().totals(), trips, pass);
    }

    /// The same for a pass that adds statements which were captured after `before` was read.
    fn emit_loop_since(
        &mut self,
        before: Totals,
        trips: TripCount,
        pass: impl FnOnce(&mut Self, Label),
    ) {
        let label = self.ir().label();
        let (body, ()) = self.capture(|this| pass(this, label));
        finish_loop(self.ir(), label, body, trips, before);
    }

    /// A pass for each number from `start` up to, but not including, `end`.
    fn count_up(&mut self, start: impl Into<Word>, end: Word, pass: impl FnOnce(&mut Self, Word)) {
        self.stride_up(start.into(), end, 1.into(), TripCount::Bounded, pass);
    }

    /// Like [`count_up`](Self::count_up), in steps of `step`.
    fn stride_up(
        &mut self,
        start: Word,
        end: Word,
        step: Word,
        trips: TripCount,
        pass: impl FnOnce(&mut Self, Word),
    ) {
        let index = self.ir().variable(start);
        self.emit_loop(trips, |this, done| {
            this.ir().jump_unless(this.ir().lt(index, end), done);
            pass(this, index.into());
            this.ir().increase(index, step);
        });
    }

    /// Code whose temporaries are released at its end.
    fn with_temporaries<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.ir().totals();
        let (body, result) = self.capture(build);
        if has_allocated(self.ir(), before) {
            self.releasing(body)
        } else {
            self.ir().append(body)
        }
        result
    }

    /// Adds captured statements, and releases their temporaries after them.
    fn releasing(&mut self, body: Vec<ir::Stmt>) {
        let mark = pool_top(self.ir());
        self.ir().append(body);
        release_to(self.ir(), mark);
    }

    /// Like [`with_temporaries`](Self::with_temporaries), but the collections in the result stay.
    /// The result's words are of these kinds.
    fn with_temporaries_but_result(
        &mut self,
        kinds: &[WordKind],
        build: impl FnOnce(&mut Self) -> Vec<Word>,
    ) -> Vec<Word> {
        if !kinds.contains(&WordKind::Handle) {
            return self.with_temporaries(build);
        }
        let mark = pool_top(self.ir());
        let words = build(self);
        let handles = kinds.iter().zip(&words).filter(|(kind, _)| **kind == WordKind::Handle);
        let args: Vec<Word> = [mark].into_iter().chain(handles.map(|(_, word)| *word)).collect();
        let mut ir = self.ir();
        ir.when(ir.lt(ir.add(mark, FEW_TEMPORARIES), pool_top(ir)), |ir| {
            ir.call_variadic("release_all_but", &args, |rt, words| {
                rt.heap.release_all_but(words[0], &words[1..])
            });
        });
        words
    }
}

impl<T: Structured<Host = Runtime>> Loops for T {}

/// `before` was read before the body was built.
fn finish_loop(
    mut ir: &Builder,
    label: Label,
    mut body: Vec<ir::Stmt>,
    trips: TripCount,
    before: Totals,
) {
    let polls =
        trips == TripCount::Unbounded || ir.totals().slow_statements != before.slow_statements;
    if has_allocated(ir, before) {
        let mark = pool_top(ir);
        body.splice(0..0, ir.capture(|ir| release_to(ir, mark)).0);
    }
    ir.emit_loop_statement(label, body, polls);
}

fn has_allocated(ir: &Builder, since: Totals) -> bool {
    ir.totals().allocating_calls != since.allocating_calls
}

pub(in crate::lower) fn pool_top(ir: &Builder) -> Word {
    ir.load(field(context::POOL_TOP, 0))
}

pub(in crate::lower) fn release_to(mut ir: &Builder, mark: Word) {
    ir.when(ir.ne(pool_top(ir), mark), |ir| {
        ir.call_infallible("release_to", [mark], |rt, [mark]| rt.heap.release_to(mark));
    });
}
