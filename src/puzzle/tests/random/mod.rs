//! A seeded stream of random well-typed programs, on which the engines must agree.
//!
//! Each is also run in a disguise that cannot change its output, but does change how it is lowered:
//! values pass through opaque calls, rules are not inlined, `together` loops run backwards, plans
//! are spelt out with `after`, and statements that are sure to be undone are slipped in.
//! `SEEDS=1000..5000` runs another stretch of the stream.

mod forms;
mod generator;

use std::env;
use std::ops::Range;

use super::{described, outcome};

const MEMORY_LIMIT: usize = 64 << 20;

fn seeds() -> Range<u64> {
    let Ok(seeds) = env::var("SEEDS") else { return 0..12 };
    let (first, end) = seeds.split_once("..").expect("SEEDS is a range");
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn engines_agree_and_a_disguise_changes_nothing() {
    let mut compared = 0;
    for seed in seeds() {
        let [plain, disguised] = generator::spellings(seed);
        match [&plain, &disguised].map(|source| outcome(source, "", MEMORY_LIMIT)) {
            [Ok(output), Ok(other)] => {
                assert_eq!(output, other, "\n{plain}\nprints something else as\n{disguised}");
                compared += 1;
            }
            // The disguise evaluates all that the plain program does, and some more.
            [Err(error), Ok(_)] => panic!("{plain}\nalone ends in {}", described(&error, &plain)),
            [_, Err(error)] => assert!(
                forms::ERRORS.contains(&error.code()),
                "{disguised}\nends in {}",
                described(&error, &disguised)
            ),
        }
    }
    let count = seeds().count();
    assert!(compared >= count / 2, "only {compared} of {count} programs ran to their end");
}
