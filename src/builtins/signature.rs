//! Reads the signatures in the table of built-ins.

/// How a built-in is written where it is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Constant,
    Function,
    Property,
    Method,
    Prefix,
    Infix,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Signature {
    /// A receiver and an operator's operands are parameters with empty names.
    pub parameters: Vec<Parameter>,
    /// An action has none.
    pub result: Option<TypePattern>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Parameter {
    pub name: &'static str,
    pub ty: TypePattern,
    /// A number, a quoted text, `[]` or the name of a constant.
    pub default: Option<&'static str>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum TypePattern {
    Named(&'static str),
    /// `T` is 0 and `U` is 1.
    Variable(usize),
    List(Box<Self>),
    Set(Box<Self>),
    Map(Box<Self>, Box<Self>),
    Tuple(Vec<Self>),
    Optional(Box<Self>),
    Layer(Box<Self>),
}

/// The role and the name that a signature gives.
pub(super) const fn head(signature: &'static str) -> (Role, &'static str) {
    let bytes = signature.as_bytes();
    if bytes[0] == b'-' {
        return (Role::Prefix, "-");
    }
    let (first, rest) = split_word(signature);
    match rest.as_bytes()[0] {
        b':' => (Role::Constant, first),
        b'(' => (Role::Function, first),
        b'.' => {
            let (name, rest) = split_word(rest.split_at(1).1);
            (if rest.as_bytes()[0] == b'(' { Role::Method } else { Role::Property }, name)
        }
        _ => {
            let mut start = 0;
            while !matches!(bytes[start], b'+' | b'-' | b'*' | b'/' | b'%') {
                start += 1;
            }
            let length = if bytes[start + 1] == b' ' { 1 } else { 2 };
            (Role::Infix, signature.split_at(start).1.split_at(length).0)
        }
    }
}

const fn split_word(text: &'static str) -> (&'static str, &'static str) {
    let (bytes, mut end) = (text.as_bytes(), 0);
    while end < bytes.len() && (bytes[end].is_ascii_alphanumeric() || bytes[end] == b'_') {
        end += 1;
    }
    text.split_at(end)
}

impl Signature {
    pub(super) fn parse(text: &'static str, role: Role) -> Self {
        let mut reader = Reader(text);
        let mut parameters = Vec::new();
        if !matches!(role, Role::Constant | Role::Function) {
            reader.eat("-");
            parameters.push(reader.operand());
        }
        if role == Role::Infix {
            reader.0 = reader.0.trim_start_matches([' ', '+', '-', '*', '/', '%']);
            parameters.push(reader.operand());
        }
        reader.eat(".");
        reader.word();
        if reader.eat("(") && !reader.eat(")") {
            parameters.extend(reader.list(Reader::parameter));
        }
        let result = reader.eat(": ").then(|| reader.ty());
        assert!(reader.0.is_empty(), "the signature `{text}` is malformed");
        Self { parameters, result }
    }
}

/// What is left of a signature.
struct Reader(&'static str);

impl Reader {
    fn eat(&mut self, prefix: &str) -> bool {
        self.0.strip_prefix(prefix).map(|rest| self.0 = rest).is_some()
    }

    fn word(&mut self) -> &'static str {
        let word;
        (word, self.0) = split_word(self.0);
        word
    }

    /// Items between commas, and the closing parenthesis.
    fn list<T>(&mut self, item: fn(&mut Self) -> T) -> Vec<T> {
        let mut items = vec![item(self)];
        while self.eat(", ") {
            items.push(item(self));
        }
        self.eat(")");
        items
    }

    fn operand(&mut self) -> Parameter {
        Parameter { name: "", ty: self.ty(), default: None }
    }

    fn parameter(&mut self) -> Parameter {
        let name = self.word();
        self.eat(": ");
        let ty = self.ty();
        let default = self.eat(" = ").then(|| {
            let default;
            (default, self.0) = self.0.split_at(self.0.find([',', ')']).unwrap_or(0));
            default
        });
        Parameter { name, ty, default }
    }

    fn closed_by(&mut self, bracket: &str) -> Box<TypePattern> {
        let inner = Box::new(self.ty());
        self.eat(bracket);
        inner
    }

    fn ty(&mut self) -> TypePattern {
        let plain = if self.eat("[") {
            TypePattern::List(self.closed_by("]"))
        } else if self.eat("layer<") {
            TypePattern::Layer(self.closed_by(">"))
        } else if self.eat("(") {
            TypePattern::Tuple(self.list(Self::ty))
        } else if self.eat("{") {
            let key = Box::new(self.ty());
            if self.eat("}") {
                TypePattern::Set(key)
            } else {
                self.eat(": ");
                TypePattern::Map(key, self.closed_by("}"))
            }
        } else {
            match self.word() {
                "T" => TypePattern::Variable(0),
                "U" => TypePattern::Variable(1),
                name => TypePattern::Named(name),
            }
        };
        if self.eat("?") { TypePattern::Optional(Box::new(plain)) } else { plain }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::builtins::{Builtin, TABLE};

    #[test]
    fn every_signature_parses() {
        for entry in &TABLE {
            let takes_nothing = entry.parsed().parameters.is_empty();
            // The checker takes any other built-in without operands for a constant.
            let is_board = entry.signature == Builtin::Board.entry().signature;
            assert_eq!(
                takes_nothing,
                entry.role == Role::Constant || is_board,
                "{}",
                entry.signature
            );
        }
    }

    #[test]
    fn names_and_roles_come_from_the_signature() {
        for (builtin, role, name) in [
            (Builtin::Power, Role::Infix, "**"),
            (Builtin::MapWithout, Role::Infix, "-"),
            (Builtin::DirNegate, Role::Prefix, "-"),
            (Builtin::NorthEast, Role::Constant, "north_east"),
            (Builtin::Distance2, Role::Function, "distance2"),
            (Builtin::At, Role::Property, "at"),
            (Builtin::Next, Role::Method, "next"),
        ] {
            assert_eq!((builtin.entry().role, builtin.entry().name), (role, name));
        }
    }

    #[test]
    fn a_default_is_kept_as_written() {
        let expected =
            Parameter { name: "at", ty: TypePattern::Named("text"), default: Some("\" \"") };
        assert_eq!(Builtin::Split.entry().parsed().parameters[1], expected);
    }
}
