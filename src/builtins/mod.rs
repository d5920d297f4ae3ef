//! The table of built-ins, which the checker, the manual and the editor all read.

#[cfg(test)]
mod manual;
mod signature;
mod table;

use std::sync::OnceLock;

pub(crate) use signature::{Role, Signature, TypePattern};
use table::SIGNATURES;
pub(crate) use table::{Builtin, Sugar, TABLE};

/// The value of `forever`.
pub(crate) const FOREVER: i64 = 1_000_000_000_000_000_000;

/// One built-in, or one overload of one.
#[derive(Debug)]
pub(crate) struct Entry {
    pub meaning: Meaning,
    /// The heading that it stands under in the manual.
    #[cfg_attr(not(test), expect(dead_code, reason = "a test writes the manual's page"))]
    pub section: &'static str,
    /// `name: T` is a constant, `name(a: A): T` a function, `A.name: T` a property,
    /// `A.name(b: B): T` a method and `A + B: T` an operator. A function with no result is an
    /// action.
    pub signature: &'static str,
    pub doc: &'static str,
    /// Its name, or an operator's sign. This and `role` are cut from the signature at compile time.
    pub name: &'static str,
    pub role: Role,
    parsed: OnceLock<Signature>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    Builtin(Builtin),
    Sugar(Sugar),
}

impl Entry {
    const fn new(
        meaning: Meaning,
        section: &'static str,
        signature: &'static str,
        doc: &'static str,
    ) -> Self {
        let (role, name) = signature::head(signature);
        Self { meaning, section, signature, doc, name, role, parsed: OnceLock::new() }
    }

    /// Its parameters and result, which are parsed when first asked for.
    pub fn parsed(&self) -> &Signature {
        self.parsed.get_or_init(|| Signature::parse(self.signature, self.role))
    }

    /// What stands before the dot of a property or a method.
    pub fn receiver(&self) -> Option<&'static str> {
        let is_member = matches!(self.role, Role::Property | Role::Method);
        self.signature.split('.').next().filter(|_| is_member)
    }
}

impl Builtin {
    pub fn entry(self) -> &'static Entry {
        &TABLE[self as usize]
    }
}

/// An index of the table. The entries whose names start with one byte form a linked list, in order.
struct Chains {
    first: [Option<u8>; 256],
    next: [Option<u8>; SIGNATURES.len()],
}

static CHAINS: Chains = {
    assert!(SIGNATURES.len() <= 256);
    let mut chains = Chains { first: [None; 256], next: [None; SIGNATURES.len()] };
    let mut place = SIGNATURES.len();
    while place > 0 {
        place -= 1;
        let initial = signature::head(SIGNATURES[place]).1.as_bytes()[0];
        chains.next[place] = chains.first[initial as usize].replace(place as u8);
    }
    chains
};

/// The overloads of a name, in order.
pub(crate) fn lookup(role: Role, name: &str) -> impl Iterator<Item = &'static Entry> + Clone {
    let first = name.bytes().next().and_then(|initial| CHAINS.first[usize::from(initial)]);
    std::iter::successors(first, |&place| CHAINS.next[usize::from(place)])
        .map(|place| &TABLE[usize::from(place)])
        .filter(move |entry| entry.role == role && entry.name == name)
}

/// The properties and methods of what the table calls `receiver`.
pub(crate) fn members(receiver: &str) -> impl Iterator<Item = &'static Entry> {
    TABLE.iter().filter(move |entry| entry.receiver() == Some(receiver))
}
