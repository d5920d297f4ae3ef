//! A seeded stream of small random programs, on which every engine must agree with the reference.
//!
//! A program is grown from `forms`, each of which is one feature with holes for any others, so the
//! combinations come about by chance. `docs/fuzzing.md` says how to run more seeds.
#![allow(
    clippy::disallowed_types,
    clippy::disallowed_macros,
    reason = "a long run keeps time, saves its findings and reports"
)]

mod calls;
mod campaign;
mod compare;
mod forms;
mod generator;
mod holes;
mod program;
mod reduce;
mod sorts;
mod spelling;
mod stores;
mod world;

use std::env;

#[test]
fn every_engine_agrees_with_the_reference() {
    let seeds = env::var("SEEDS").unwrap_or("0..40".into());
    let (first, end) = seeds.split_once("..").expect("SEEDS is a range");
    let cap = env::var("DISAGREEMENTS").map_or(20, |cap| cap.parse().expect("a number"));
    let summary = campaign::run(first.parse().unwrap()..end.parse().unwrap(), cap);
    println!("{summary}");
    assert!(summary.disagreements.is_empty(), "an engine disagrees with the reference");
    assert!(summary.refusals.len() <= summary.programs.div_ceil(100), "too few programs check");
    assert!(summary.ended >= summary.programs * 3 / 4, "too few programs run to their end");
}
