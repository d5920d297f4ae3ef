//! Two fuzzers that share the [`properties`] which they check. `docs/fuzzing.md` says how to run them.
//!
//! The typed mutator is seeded, and runs as tests. The coverage-guided targets are in the crate
//! `fuzz/`, and call [`guided`], which exists only when `cargo fuzz` builds the library.

#[cfg(test)]
mod campaign;
#[cfg(test)]
mod corpus;
#[cfg(fuzzing)]
pub mod guided;
#[cfg(test)]
mod mutate;
mod properties;
#[cfg(test)]
mod targets;
