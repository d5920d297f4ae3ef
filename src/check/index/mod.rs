//! What each name in a file stands for, for the editor. The checker records [`Mentions`] as it
//! goes, and the [`IndexBuilder`] makes an [`Index`] of them at the end.

mod builder;
mod mentions;

use std::ops::Range;

pub(super) use self::builder::IndexBuilder;
pub(super) use self::mentions::Mentions;
use crate::diagnostic::Span;

#[derive(Debug, Default)]
pub(crate) struct Index {
    symbols: Vec<Symbol>,
    /// Each name in the file, in order, and the index of its symbol.
    mentions: Vec<(Span, usize)>,
    /// The span within which each local is in scope, and the index of its symbol.
    locals: Vec<(Span, usize)>,
    /// The symbols that can be named anywhere: the file's, then the built-ins.
    global: Vec<usize>,
    /// Each name after a dot, and the symbols that could stand there.
    members: Vec<(Span, Range<usize>)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Symbol {
    pub name: String,
    pub kind: SymbolKind,
    /// Its declaration in short, with its type: `var score: int`.
    pub detail: String,
    pub doc: Option<String>,
    /// The span of its name in its declaration. A built-in has none.
    pub definition: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SymbolKind {
    Variable,
    Constant,
    Function,
    Field,
    Layer,
    Type,
    Tile,
}

impl Index {
    /// The name that holds or ends at an offset.
    pub fn symbol_at(&self, offset: u32) -> Option<(Span, &Symbol)> {
        self.mentions().filter(|(span, _)| (span.start..=span.end).contains(&offset)).last()
    }

    /// Every name in order, declarations too.
    pub fn mentions(&self) -> impl Iterator<Item = (Span, &Symbol)> {
        self.mentions.iter().map(|&(span, symbol)| (span, &self.symbols[symbol]))
    }

    /// The symbols that can be named at an offset, the nearest first, without those that are
    /// shadowed.
    pub fn in_scope(&self, offset: u32) -> Vec<&Symbol> {
        let locals =
            self.locals.iter().rev().filter(|(span, _)| (span.start..=span.end).contains(&offset));
        let all = locals
            .map(|(_, symbol)| symbol)
            .chain(&self.global)
            .map(|&symbol| &self.symbols[symbol]);
        let mut seen = foldhash::HashSet::default();
        all.filter(|symbol| seen.insert((&symbol.name, symbol.kind == SymbolKind::Function)))
            .collect()
    }

    /// What may follow the dot at an offset, or the dot before the name there.
    pub fn members_at(&self, offset: u32) -> &[Symbol] {
        let found = self
            .members
            .iter()
            .rev()
            .find(|(name, _)| (name.start - 1..=name.end).contains(&offset));
        found.map_or(&[], |(_, symbols)| &self.symbols[symbols.clone()])
    }
}
