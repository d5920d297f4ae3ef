//! Finds the token at which a declaration goes wrong, and the statement around it.

use std::ops::Range;

use crate::diagnostic::Span;
use crate::syntax::grammar::furthest_match;
use crate::syntax::layout::{ends_statement, leaves_line_open, normalize};
use crate::syntax::tokens::{Bracket, Token, TokenKind};

/// The place of a mistake, in a declaration whose brackets pair up.
pub(super) struct Site<'a> {
    pub text: &'a str,
    pub tokens: &'a [Token],
    /// The index of the token that does not fit, which may be one past the last.
    pub at: usize,
    /// The index of the first token of its statement.
    pub head: usize,
    /// The indices of the brackets that are open there, the outermost first.
    pub openers: Vec<usize>,
    /// The literals of the grammar that would have fitted. Some stand for a whole class of tokens,
    /// as in [`Site::after_value`].
    pub expected: Vec<String>,
}

impl<'a> Site<'a> {
    pub fn find(text: &'a str, tokens: &'a [Token]) -> Self {
        let offset = tokens[0].span.start + furthest_match(&normalize(text, tokens)).offset as u32;
        let site = Self::at(text, tokens, tokens.partition_point(|token| token.span.end <= offset));
        site.unfinished_line().unwrap_or(site)
    }

    pub fn at(text: &'a str, tokens: &'a [Token], at: usize) -> Self {
        let (mut head, mut outer) = (0, Vec::new());
        for (index, &token) in tokens[..at].iter().enumerate() {
            let in_braces = outer.last().is_none_or(|&(opener, _)| opens_block(tokens[opener]));
            match token.kind {
                TokenKind::Open(_) => {
                    outer.push((index, head));
                    head = if opens_block(token) { index + 1 } else { head };
                }
                TokenKind::Close(_) => head = outer.pop().map_or(head, |(_, head)| head),
                _ if in_braces && ends_statement(text, token) => {
                    let goes_on = index > head
                        && leaves_line_open(text, tokens[index - 1])
                        && tokens[index - 1].text(text) != ",";
                    head = if goes_on { head } else { index + 1 };
                }
                _ => {}
            }
        }
        let openers = outer.into_iter().map(|(opener, _)| opener).collect();
        let mut site = Self { text, tokens, at, head, openers, expected: Vec::new() };
        // The text is cut off here with a NUL, which nothing matches, so the grammar lists what it
        // wanted at just this point. After a number a space comes first, or it would want more
        // digits.
        let touches = site.touches() && site.kind(at - 1) != TokenKind::Number;
        site.expected =
            furthest_match(&(normalize(text, &tokens[..at]) + if touches { "\0" } else { " \0" }))
                .expected;
        site
    }

    /// The site of the token before this one.
    pub fn one_back(&self) -> Self {
        Self::at(self.text, self.tokens, self.at.saturating_sub(1))
    }

    /// The end of an earlier line that is unfinished, if that is the likelier mistake. The grammar
    /// reads on past such a line, and fails only in the next.
    fn unfinished_line(&self) -> Option<Self> {
        let is_break = |index: usize| self.tokens[index].kind == TokenKind::Newline;
        let line_break = (0..self.at).rev().find(|&index| is_break(index))?;
        let line_end = (0..line_break).rev().find(|&index| !is_break(index))? + 1;
        let last = self.tokens[line_end - 1];
        let opens_line = line_break + 1 == self.at;
        let is_unfinished = leaves_line_open(self.text, last) && last.text(self.text) != ",";
        let is_indented = self.column(line_break + 1) > self.column(self.head);
        if !opens_line && (!is_unfinished || is_indented) {
            return None;
        }
        let earlier = Self::at(self.text, self.tokens, line_end);
        let in_braces =
            earlier.openers.last().is_none_or(|&opener| opens_block(self.tokens[opener]));
        (in_braces && !earlier.expects(";")).then_some(earlier)
    }

    fn column(&self, index: usize) -> usize {
        let start = self.tokens.get(index).map_or(0, |token| token.span.start as usize);
        start - self.text[..start].rfind(['\n', '\r']).map_or(0, |line_break| line_break + 1)
    }

    /// The tokens of the statement at fault, if the declaration can be read without them.
    pub fn statement(&self) -> Option<Range<usize>> {
        self.openers.iter().find(|&&opener| opens_block(self.tokens[opener]))?;
        let (mut depth, mut end) = (0_usize, self.head);
        while let Some(&token) = self.tokens.get(end) {
            match token.kind {
                TokenKind::Open(_) => depth += 1,
                TokenKind::Close(_) if depth == 0 => break,
                TokenKind::Close(_) => depth -= 1,
                TokenKind::Newline
                    if depth == 0 && end >= self.at && !self.continues_statement(end + 1) =>
                {
                    break;
                }
                _ => {}
            }
            end += 1;
        }
        let is_picture = self.expects("|") || self.kind(self.head) == TokenKind::Picture;
        (end > self.head && !is_picture).then_some(self.head..end)
    }

    /// Whether the line that `first` opens is a part of the statement at fault.
    fn continues_statement(&self, first: usize) -> bool {
        matches!(self.word(first), "else" | "\n" | "\r\n" | "\r")
            || self.column(first) > self.column(self.head)
    }

    /// The text of a token, which is empty past the end.
    pub fn word(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text(self.text))
    }

    pub fn kind(&self, index: usize) -> TokenKind {
        self.tokens.get(index).map_or(TokenKind::Newline, |token| token.kind)
    }

    pub fn found(&self) -> &'a str {
        self.word(self.at)
    }

    pub fn previous(&self) -> &'a str {
        self.at.checked_sub(1).map_or("", |previous| self.word(previous))
    }

    pub fn at_line_end(&self) -> bool {
        self.kind(self.at) == TokenKind::Newline
    }

    /// Whether no space lies between the token at fault and the one before it.
    pub fn touches(&self) -> bool {
        let next = self.tokens.get(self.at).filter(|_| self.at > 0);
        next.is_some_and(|next| next.span.start == self.tokens[self.at - 1].span.end)
    }

    /// The token at fault, or at the end of a line, the last one before it.
    pub fn span(&self) -> Span {
        self.tokens[if self.at_line_end() { self.at.saturating_sub(1) } else { self.at }].span
    }

    pub fn expects(&self, literal: &str) -> bool {
        self.expected.iter().any(|expected| expected == literal)
    }

    /// Whether an expression ends just before, so that an operator would have fitted.
    pub fn after_value(&self) -> bool {
        self.expects("**")
    }

    /// Whether an expression has to start here.
    pub fn wants_value(&self) -> bool {
        self.expects("match")
    }

    pub fn wants_name(&self) -> bool {
        self.expects("_")
    }

    /// The texts of the tokens from this one to the end of the line.
    pub fn rest_of_line(&self) -> impl Iterator<Item = &'a str> {
        let rest =
            self.tokens[self.at..].iter().take_while(|token| token.kind != TokenKind::Newline);
        rest.map(|token| token.text(self.text))
    }

    /// The text of the innermost open bracket, which is empty if there is none.
    pub fn opener(&self) -> &'a str {
        self.openers.last().map_or("", |&opener| self.word(opener))
    }

    /// Whether the innermost open bracket is the `[` of an index.
    pub fn in_index(&self) -> bool {
        let Some(&opener @ 1..) = self.openers.last() else { return false };
        let before = self.tokens[opener - 1];
        self.opener() == "["
            && before.span.end == self.tokens[opener].span.start
            && matches!(before.kind, TokenKind::Word | TokenKind::Close(_))
    }

    /// Whether this is in the list of parameters of its declaration.
    pub fn in_signature(&self) -> bool {
        let keyword = usize::from(self.word(0) == "memo");
        self.openers.first() == Some(&(keyword + 2))
            && self.word(keyword + 2) == "("
            && matches!(
                self.word(keyword),
                "rule" | "def" | "priority" | "search" | "regions" | "plan"
            )
    }
}

fn opens_block(token: Token) -> bool {
    token.kind == TokenKind::Open(Bracket::Curly) && !token.quoted
}
