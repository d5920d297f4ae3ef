//! Code that only watches a run, and is lowered in only when asked for.
//!
//! For a trace, code is wrapped in *activities*, which signal their start and their end to the
//! runtime's observer. Rules and queries are not inlined then, so each is wrapped in one place. For
//! coverage, each probe counts how often it fires. For a profile, `regions` marks out what is timed.
//!
//! The other groups call the `observe` methods, `observed` with one of the `activity` methods, and
//! those of `aggregates`, `choices` and `coverage`. In any other mode these add nothing to the code.

mod activities;
mod aggregates;
mod choices;
mod conditions;
mod coverage;
mod queries;
mod regions;
mod statements;
mod values;
mod writes;

pub(super) use activities::ActivityStart;
pub(crate) use regions::Region;
pub(super) use regions::Regions;
