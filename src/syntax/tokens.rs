//! Cuts a text into tokens, for layout, error messages and formatting. The grammar does not use
//! them: it reads characters.

use pest::unicode::{XID_CONTINUE, XID_START};

use crate::diagnostic::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token {
    pub kind: TokenKind,
    pub span: Span,
    /// Whether this lies within quoted text that an earlier token opened, as in an interpolation.
    pub quoted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Word,
    Number,
    /// Quoted text, or a stretch of it beside an interpolation.
    Text,
    Symbol,
    Open(Bracket),
    Close(Bracket),
    /// The `|` of a picture's row, or one of its cells.
    Picture,
    Newline,
    Comment,
    /// A comment as C writes it.
    ForeignComment,
    /// From a quote that is never closed to the end of its line.
    UnclosedText,
    /// A character that the language has no use for.
    Stray,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bracket {
    Round,
    Square,
    Curly,
}

impl Token {
    pub fn text(self, text: &str) -> &str {
        &text[self.span.range()]
    }

    pub fn is_comment(self) -> bool {
        matches!(self.kind, TokenKind::Comment | TokenKind::ForeignComment)
    }
}

/// Cuts a text into tokens. It never fails: anything unknown becomes a token for a later pass to
/// explain.
pub(crate) fn tokenize(text: &str) -> Vec<Token> {
    let tokens = Vec::with_capacity(text.len() / 3);
    let mut lexer = Lexer { text, position: 0, tokens, interpolations: Vec::new(), text_start: 0 };
    while let Some(character) = lexer.rest().chars().next() {
        if is_space(character) {
            lexer.position += character.len_utf8();
        } else {
            lexer.token(character);
        }
    }
    if !lexer.interpolations.is_empty() {
        lexer.abandon_text();
    }
    lexer.tokens
}

/// White space within a line, with the invisible characters that editors and web pages leave.
pub(crate) fn is_space(character: char) -> bool {
    match character {
        ' ' | '\t' | '\u{b}' | '\u{c}' | '\u{1a}' => true,
        '\0'..='\u{7f}' => false,
        _ => character.is_whitespace() || is_invisible(character),
    }
}

pub(super) fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

pub(crate) fn is_name_character(character: char) -> bool {
    match character {
        '\0'..='\u{7f}' => character.is_ascii_alphanumeric() || character == '_',
        _ => XID_CONTINUE(character) && !is_invisible(character),
    }
}

pub(crate) fn is_line_break(character: char) -> bool {
    matches!(character, '\n' | '\r')
}

struct Lexer<'a> {
    text: &'a str,
    position: usize,
    tokens: Vec<Token>,
    /// For each open interpolation, how many braces are open in it, its own included.
    interpolations: Vec<u32>,
    /// The index of the token that opened the outermost quoted text.
    text_start: usize,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    fn length_while(&self, keep: impl Fn(char) -> bool) -> usize {
        self.rest().find(|character| !keep(character)).unwrap_or(self.rest().len())
    }

    fn rest_of_line(&self) -> usize {
        self.length_while(|character| !is_line_break(character))
    }

    fn push(&mut self, kind: TokenKind, length: usize) {
        let span = Span::new(self.position, self.position + length);
        self.tokens.push(Token { kind, span, quoted: !self.interpolations.is_empty() });
        self.position += length;
    }

    fn token(&mut self, first: char) {
        let quoted = !self.interpolations.is_empty();
        match first {
            'a'..='z' | 'A'..='Z' | '_' => {
                self.push(TokenKind::Word, self.length_while(is_name_character))
            }
            '0'..='9' => self.push(TokenKind::Number, self.length_while(is_name_character)),
            '\n' | '\r' if quoted => self.abandon_text(),
            '\r' if self.rest().starts_with("\r\n") => self.push(TokenKind::Newline, 2),
            '\n' | '\r' => self.push(TokenKind::Newline, 1),
            '#' if !quoted => self.push(TokenKind::Comment, self.rest_of_line()),
            '"' | '\'' => {
                if !quoted {
                    self.text_start = self.tokens.len();
                }
                self.quoted_text(first as u8, 1);
            }
            '(' => self.push(TokenKind::Open(Bracket::Round), 1),
            '[' => self.push(TokenKind::Open(Bracket::Square), 1),
            ')' => self.push(TokenKind::Close(Bracket::Round), 1),
            ']' => self.push(TokenKind::Close(Bracket::Square), 1),
            '{' => self.open_brace(),
            '}' => self.close_brace(),
            '|' if !quoted && !self.rest().starts_with("||") && self.follows(&["{", ";"]) => {
                self.picture_rows()
            }
            '/' if !quoted && self.rest().starts_with("//") && self.follows(&["{", "}", ";"]) => {
                self.push(TokenKind::ForeignComment, self.rest_of_line())
            }
            '/' if !quoted && self.rest().starts_with("/*") => {
                let length = self.rest()[2..].find("*/").map_or(self.rest().len(), |end| end + 4);
                self.push(TokenKind::ForeignComment, length);
            }
            _ if first.is_ascii_punctuation() => {
                self.push(TokenKind::Symbol, symbol_length(self.rest().as_bytes()))
            }
            _ if XID_START(first) => {
                self.push(TokenKind::Word, self.length_while(is_name_character))
            }
            _ => self.push(TokenKind::Stray, first.len_utf8()),
        }
    }

    /// Whether the next token opens its line or comes just after one of `symbols`.
    fn follows(&self, symbols: &[&str]) -> bool {
        self.tokens.last().is_none_or(|last| {
            last.kind == TokenKind::Newline || symbols.contains(&last.text(self.text))
        })
    }

    fn open_brace(&mut self) {
        self.push(TokenKind::Open(Bracket::Curly), 1);
        if let Some(open) = self.interpolations.last_mut() {
            *open += 1;
        }
    }

    fn close_brace(&mut self) {
        self.push(TokenKind::Close(Bracket::Curly), 1);
        match self.interpolations.last_mut() {
            Some(1) => {
                self.interpolations.pop();
                self.quoted_text(b'"', 0);
            }
            Some(open) => *open -= 1,
            None => {}
        }
    }

    /// Takes quoted text up to its closing quote or its next interpolation. `opening` is the length
    /// of the opening quote, which is 0 after an interpolation.
    fn quoted_text(&mut self, quote: u8, opening: usize) {
        let bytes = self.rest().as_bytes();
        let mut length = opening;
        loop {
            match bytes.get(length) {
                None | Some(b'\n' | b'\r') => {
                    self.push(TokenKind::Text, length);
                    return self.abandon_text();
                }
                Some(b'\\') if bytes.get(length + 1).is_some_and(u8::is_ascii_graphic) => {
                    length += 2
                }
                Some(b'{') if quote == b'"' => break,
                Some(&byte) if byte == quote => break,
                Some(_) => length += 1,
            }
        }
        let closed = bytes[length] == quote;
        self.push(TokenKind::Text, length + usize::from(closed));
        if let (0, Some(piece)) = (opening, self.tokens.last_mut()) {
            piece.quoted = true;
        }
        if !closed {
            self.interpolations.push(0);
            self.open_brace();
        }
    }

    /// Replaces the tokens of quoted text that its line has not closed by one `UnclosedText`.
    fn abandon_text(&mut self) {
        self.interpolations.clear();
        // The apostrophe of `x = 1 // don't` is no quote: the mistake there is the `//`.
        let line = self.tokens[..self.text_start].iter().rev();
        let slashes = line
            .take_while(|token| token.kind != TokenKind::Newline)
            .position(|token| token.text(self.text) == "//");
        let (first, kind) = match slashes {
            Some(back) => (self.text_start - 1 - back, TokenKind::ForeignComment),
            None => (self.text_start, TokenKind::UnclosedText),
        };
        self.position = self.tokens[first].span.start as usize;
        self.tokens.truncate(first);
        self.push(kind, self.rest_of_line());
    }

    /// Takes the rest of a line of a picture, in which `#` and quotes are cells like any other.
    fn picture_rows(&mut self) {
        loop {
            self.position += self.length_while(is_space);
            let length = match self.rest().chars().next() {
                None | Some('\n' | '\r' | '}') => return,
                Some('|') => 1,
                Some(_) => self.length_while(|next| {
                    !is_space(next) && !matches!(next, '\n' | '\r' | '|' | '}')
                }),
            };
            self.push(TokenKind::Picture, length);
        }
    }
}

/// The length of the operator that the bytes start with. Those of other languages are kept whole
/// too, so that a message can quote them.
fn symbol_length(bytes: &[u8]) -> usize {
    match bytes {
        [b'.', b'.', b'<' | b'=' | b'.', ..] | [b'=' | b'!', b'=', b'=', ..] => 3,
        [b'*', b'*', b'=', ..] | [b'/', b'/', b'=', ..] => 3,
        [b'=' | b'!' | b'<' | b'>' | b'+' | b'-' | b'*' | b'/' | b'%' | b':', b'=', ..] => 2,
        [b'-' | b'=' | b'<', b'>', ..] | [b'=', b'<', ..] => 2,
        [
            first @ (b'.' | b'?' | b'*' | b'/' | b'&' | b'|' | b'+' | b'<' | b'>' | b':'),
            second,
            ..,
        ] if first == second => 2,
        _ => 1,
    }
}
