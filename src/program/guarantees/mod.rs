//! What a program says of its input beyond its form: which numbers are sizes, and which limits the
//! assumptions set. Drawing an input aims at these, where blind draws would seldom meet them.

mod bounds;
mod domain;
mod formulas;
mod items;
mod limits;
mod play;
mod quotas;
mod roles;

pub(crate) use bounds::{SizeAssumptions, SizeConstraint};
pub(crate) use domain::{Domain, PerDomain};
pub(crate) use limits::Limits;
pub(crate) use quotas::Quota;
pub(crate) use roles::Role;
