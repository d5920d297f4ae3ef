//! `rulesim run --dump-ir`: prints what a puzzle is compiled to, for those who work on rulesim.

use clap::ValueEnum;

use crate::engine::disassemble;
use crate::ir::print::Listing;
use crate::lower::Mode;
use crate::puzzle::Puzzle;

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Stage {
    /// The IR as lowering emits it
    Lowered,
    /// The IR that the engines are given
    #[value(alias = "optimised")]
    Optimized,
    /// What the VM runs
    Bytecode,
}

pub(super) fn listing(puzzle: &Puzzle, stage: Stage) -> String {
    let lowered = match stage {
        Stage::Lowered => puzzle.lower_unoptimized(Mode::Run),
        Stage::Optimized | Stage::Bytecode => puzzle.lower(Mode::Run),
    };
    let symbols = lowered.schema.symbols();
    let listing = Listing { module: &lowered.module, symbols: &symbols };
    match stage {
        Stage::Lowered | Stage::Optimized => listing.to_string(),
        Stage::Bytecode => disassemble(&listing, lowered.entry),
    }
}
