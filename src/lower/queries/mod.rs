//! Searches, regions and plans.
//!
//! A search whose state is just a cell is a breadth-first search in plain IR (`search.rs`). One
//! that carries values or has costs (`frontier.rs`) makes `offers.rs` to the runtime's frontier.
//! Both fill a *search record*, whose tables then serve as the reach. A search over all ways
//! (`ways.rs`) only tells the runtime the steps of each state.
//!
//! The other groups call `reach`, `route`, `count_ways`, `longest_way`, `plan`, `region_list` and
//! `each_region` for the body of a query, and the methods of `reach.rs` to ask a reach about its
//! cells.

mod frontier;
mod offers;
mod plan;
mod reach;
mod regions;
mod search;
mod states;
mod steps;
mod tables;
mod ways;
