//! What the grammar knows of a token that its neighbours cannot tell: which `-` negates, which `(`
//! calls, which `{` is a set, and where each statement starts.

use std::collections::{BTreeMap, BTreeSet};

use pest::iterators::Pair;

use crate::syntax::grammar::{self, Rule};
use crate::syntax::layout::{normalize, split_declarations};
use crate::syntax::tokens::Token;

/// Each token is identified by its offset in the file.
#[derive(Default)]
pub(super) struct Roles {
    /// The first tokens of declarations, statements and whatever else is listed a line each.
    items: BTreeSet<u32>,
    /// For an item such as `name: body`, where its colon is.
    labels: BTreeMap<u32, u32>,
    /// For a block's `{` and for an `else`, where their construct starts.
    anchors: BTreeMap<u32, u32>,
    /// Brackets that touch what they follow.
    attached: BTreeSet<u32>,
    /// A `-` or a `{` that touches what follows it.
    tight: BTreeSet<u32>,
    /// The opening brackets of collections, as opposed to blocks.
    collections: BTreeSet<u32>,
}

impl Roles {
    /// The text must have no syntax errors.
    pub fn of(text: &str, tokens: &[Token]) -> Self {
        let code: Vec<_> = tokens.iter().copied().filter(|token| !token.is_comment()).collect();
        let mut roles = Self::default();
        for chunk in split_declarations(text, &code) {
            let offset = chunk.tokens[0].span.start;
            roles.items.insert(offset);
            if let Ok(declaration) = grammar::read(&normalize(text, chunk.tokens)) {
                for pair in
                    [declaration.clone()].into_iter().chain(declaration.into_inner().flatten())
                {
                    let node = Node { pair, offset };
                    roles.note_lines(&node);
                    roles.note_spacing(&node);
                }
            }
        }
        roles
    }

    pub fn starts_item(&self, token: Token) -> bool {
        self.items.contains(&token.span.start)
    }

    pub fn is_labelled(&self, first: Token, colon: Token) -> bool {
        self.labels.get(&first.span.start) == Some(&colon.span.start)
    }

    pub fn anchor(&self, token: Token) -> Option<u32> {
        self.anchors.get(&token.span.start).copied()
    }

    pub fn is_attached(&self, token: Token) -> bool {
        self.attached.contains(&token.span.start)
    }

    pub fn is_tight(&self, token: Token) -> bool {
        self.tight.contains(&token.span.start)
    }

    pub fn is_collection(&self, token: Token) -> bool {
        self.collections.contains(&token.span.start)
    }

    /// Notes what decides how the parts of a construct are indented and aligned.
    fn note_lines(&mut self, node: &Node) {
        let start = node.start();
        let is_block =
            |part: &Node| matches!(part.rule(), Rule::block | Rule::picture | Rule::world_items);
        self.anchors.extend(node.parts().filter(is_block).map(|block| (block.start(), start)));
        let starts = || node.parts().map(|part| part.start());
        match node.rule() {
            Rule::block
            | Rule::braces
            | Rule::picture
            | Rule::input_lines
            | Rule::world_items
            | Rule::placings
            | Rule::codes
            | Rule::legend
            | Rule::tests => {
                self.items.extend(starts());
            }
            Rule::input | Rule::answer => self.anchors.extend(starts().map(|brace| (brace, start))),
            Rule::tiles
            | Rule::piece
            | Rule::record
            | Rule::priority
            | Rule::search
            | Rule::regions
            | Rule::plan
            | Rule::r#match => {
                self.items.extend(starts().skip(1));
                self.anchors.extend(node.after_parts("{").take(1).map(|brace| (brace, start)));
            }
            Rule::test_group => {
                let items = node.parts().skip(1).filter(|part| part.rule() != Rule::worth);
                self.items.extend(items.map(|item| item.start()));
                self.anchors.extend(node.after_parts("{").take(1).map(|brace| (brace, start)));
            }
            Rule::if_else | Rule::r#try | Rule::world_if => {
                self.anchors.extend(node.after_parts("else").map(|word| (word, start)));
            }
            Rule::alternative
            | Rule::arm
            | Rule::field
            | Rule::code
            | Rule::placing
            | Rule::face
            | Rule::legend_line
            | Rule::input_item => {
                self.labels.extend(node.after_parts(":").take(1).map(|colon| (start, colon)));
            }
            _ => {}
        }
    }

    /// Notes which tokens of a construct touch their neighbours.
    fn note_spacing(&mut self, node: &Node) {
        let (start, written) = (node.start(), node.pair.as_str());
        let has = |rule: Rule| node.parts().any(|part| part.rule() == rule);
        let parenthesis = || written.find('(').map(|at| start + at as u32);
        let is_tight = match node.rule() {
            Rule::prefix => written == "-",
            Rule::set_type => true,
            // `{x}` may be a set or a block, so the author's spacing is kept.
            Rule::braces if !has(Rule::set_tail) && !has(Rule::map_tail) => {
                node.parts().count() == 1 && !written[1..].starts_with([' ', '\n'])
            }
            Rule::collection | Rule::braces => {
                self.collections.insert(start);
                !has(Rule::map_tail)
            }
            _ => false,
        };
        self.tight.extend(is_tight.then_some(start));
        self.attached.extend(match node.rule() {
            Rule::call | Rule::index | Rule::family => Some(start),
            Rule::signature | Rule::rect => parenthesis(),
            Rule::print if written.starts_with("print(") => parenthesis(),
            _ => None,
        });
    }
}

/// A match of the grammar, in a declaration that starts at `offset` of the file.
struct Node<'a> {
    pair: Pair<'a, Rule>,
    offset: u32,
}

impl Node<'_> {
    fn rule(&self) -> Rule {
        self.pair.as_rule()
    }

    fn start(&self) -> u32 {
        self.offset
            + (self.pair.as_span().end() - self.pair.as_str().trim_ascii_start().len()) as u32
    }

    fn parts(&self) -> impl Iterator<Item = Self> {
        self.pair.clone().into_inner().map(|pair| Self { pair, offset: self.offset })
    }

    /// The offset of each `token` that comes right after a part.
    fn after_parts(&self, token: &str) -> impl Iterator<Item = u32> {
        let within = &self.pair.get_input()[..self.pair.as_span().end()];
        self.parts().filter_map(move |part| {
            let rest = within[part.pair.as_span().end()..].trim_ascii_start();
            rest.starts_with(token).then(|| self.offset + (within.len() - rest.len()) as u32)
        })
    }
}
