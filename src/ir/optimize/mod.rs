//! The optimiser. It cleans up what lowering emits, so that lowering can stay simple.
//!
//! It runs before every program, most of which are over in milliseconds, so each pass is one walk
//! and nothing is iterated to a fixed point.

mod facts;
mod fold;
mod hoist;
mod loops;
mod range;
mod simplify;
mod sink;

pub(crate) use range::Range;

use super::{Function, Reg, Usage, walk_mut};
use loops::LoopWrites;

/// Keeps each function's effects, results and halts, and leaves its registers densely numbered.
pub(crate) fn optimize(functions: &mut [Function]) {
    for function in functions {
        // Hoisting moves only temporaries, and they stay temporaries, so both passes share these.
        let usage = Usage::of(function);
        let loop_writes = LoopWrites::of(&function.body, &usage);
        hoist::hoist(function, &usage, &loop_writes);
        simplify::simplify(function, &usage, &loop_writes);
        sink::sink(function);
        renumber(function);
    }
}

fn renumber(function: &mut Function) {
    let params = function.params;
    let mut names: Vec<_> =
        (0..function.registers).map(|r| (r < params).then_some(Reg(r))).collect();
    let mut count = params;
    walk_mut(&mut function.body, &mut |stmt| {
        stmt.rename(|reg| {
            *names[reg.index()].get_or_insert_with(|| {
                count += 1;
                Reg(count - 1)
            })
        });
    });
    function.registers = count;
}
