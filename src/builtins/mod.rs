//! The table of built-ins, which the checker, the manual and the editor all read.

mod table;

pub(crate) use table::{Builtin, TABLE};

/// One built-in, or one overload of one.
#[derive(Debug)]
pub(crate) struct Entry {
    pub builtin: Builtin,
    /// The heading that it stands under in the manual.
    pub section: &'static str,
    /// `name: T` is a constant, `name(a: A): T` a function, `A.name: T` a property,
    /// `A.name(b: B): T` a method and `A + B: T` an operator. A function with no result is an action.
    pub signature: &'static str,
    pub doc: &'static str,
}
