//! Turns what the grammar matched into the tree, and keeps its depth within the limits, since every
//! later pass recurses on it. Start with `declarations`. Each method builds one rule of
//! `grammar/rules.pest`, and takes the parts in the order that the rule gives them.

mod declarations;
mod expressions;
mod input;
mod operators;
mod queries;
mod statements;
mod test_set;
mod text;
mod world;

use super::ast::{DeclarationKind, Expr, Name};
use super::docs::Docs;
use super::explain;
use super::grammar::Rule;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::{MAX_CHAIN_LENGTH, MAX_NESTING};

type Pair<'a> = pest::iterators::Pair<'a, Rule>;
type Built<T> = Result<T, Diagnostic>;

/// Builds a declaration. `offset` is where in the file the text of `pair` starts.
pub(super) fn declaration(docs: Docs, offset: u32, pair: Pair) -> Built<DeclarationKind> {
    Builder { docs, offset: offset as usize, nesting: 0, chain: 0 }.declaration(pair)
}

struct Builder<'a> {
    docs: Docs<'a>,
    offset: usize,
    /// How many constructs enclose the one being built.
    nesting: usize,
    /// How many links the enclosing chains have in all. A chain such as `a + b + c` is flat in the
    /// text, but each link is a level of the tree.
    chain: usize,
}

impl Builder<'_> {
    /// The span of a match in the file, without the white space at its ends.
    fn span(&self, pair: &Pair) -> Span {
        let span = pair.as_span();
        let kept = span.as_str().trim_ascii_end();
        let end = self.offset + span.start() + kept.len();
        Span::new(end - kept.trim_ascii_start().len(), end)
    }

    fn name(&self, pair: Pair) -> Name {
        Name { text: pair.as_str().to_owned(), span: self.span(&pair) }
    }

    /// Runs `build` one level of nesting deeper, unless that is too deep.
    fn nested<T>(&mut self, span: Span, build: impl FnOnce(&mut Self) -> Built<T>) -> Built<T> {
        if self.nesting > MAX_NESTING {
            return Err(explain::too_deep(span));
        }
        self.nesting += 1;
        let built = build(self);
        self.nesting -= 1;
        built
    }

    /// Runs `build` inside a chain of this many more links, unless that is too many.
    fn chained<T>(
        &mut self,
        links: usize,
        span: Span,
        build: impl FnOnce(&mut Self) -> Built<T>,
    ) -> Built<T> {
        if self.chain + links > MAX_CHAIN_LENGTH {
            return Err(explain::too_long(span));
        }
        self.chain += links;
        let built = build(self);
        self.chain -= links;
        built
    }

    /// Builds each of `pairs` in turn.
    fn each<'a, T>(
        &mut self,
        pairs: impl Iterator<Item = Pair<'a>>,
        build: impl Fn(&mut Self, Pair<'a>) -> Built<T>,
    ) -> Built<Vec<T>> {
        let mut built = Vec::with_capacity(pairs.size_hint().0);
        for pair in pairs {
            built.push(build(self, pair)?);
        }
        Ok(built)
    }

    /// Builds the next part if `rule` matched it.
    fn optional<'a, T>(
        &mut self,
        parts: &mut Parts<'a>,
        rule: Rule,
        build: impl FnOnce(&mut Self, Pair<'a>) -> Built<T>,
    ) -> Built<Option<T>> {
        parts.next_if(rule).map(|pair| build(self, pair)).transpose()
    }

    /// The expression of a phrase such as `facing EXPRESSION`.
    fn phrase(&mut self, pair: Pair) -> Built<Expr> {
        self.expression(Parts::of(pair).one())
    }

    /// The name of a phrase such as `as NAME`.
    fn phrase_name(&mut self, pair: Pair) -> Built<Name> {
        Ok(self.name(Parts::of(pair).one()))
    }
}

/// The parts of a match, in order.
struct Parts<'a>(pest::iterators::Pairs<'a, Rule>);

impl<'a> Parts<'a> {
    fn of(pair: Pair<'a>) -> Self {
        Self(pair.into_inner())
    }

    /// A part that the grammar requires.
    fn one(&mut self) -> Pair<'a> {
        self.0.next().expect("the grammar requires this part")
    }

    fn next_if(&mut self, rule: Rule) -> Option<Pair<'a>> {
        self.0.peek().filter(|pair| pair.as_rule() == rule).and_then(|_| self.0.next())
    }

    fn skip_if(&mut self, rule: Rule) -> bool {
        self.next_if(rule).is_some()
    }

    fn remaining(&self) -> usize {
        self.0.len()
    }
}

impl<'a> Iterator for Parts<'a> {
    type Item = Pair<'a>;

    fn next(&mut self) -> Option<Pair<'a>> {
        self.0.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

fn unexpected(rule: Rule) -> ! {
    unreachable!("the grammar puts no {rule:?} here")
}
