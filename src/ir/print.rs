//! Prints the IR for a person to read. Nothing parses this text.
//!
//! Registers are `r0`, `r1` and so on, functions `f0`, and labels `L0`, counting from the top of
//! each function. `@name` is a fixed address, and `$name` a service.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter, from_fn};

use super::{Address, Function, FunctionId, Label, Module, Op, Reg, ServiceId, Stmt, Word};

const INDENT: usize = 2;

/// The names of fixed addresses, which only the module's host knows.
#[derive(Default)]
pub(crate) struct Symbols(BTreeMap<i64, String>);

impl Symbols {
    pub fn define(&mut self, address: i64, name: String) {
        self.0.insert(address, name);
    }

    /// The address by its name, or else by its number.
    pub fn show(&self, address: i64) -> impl Display {
        from_fn(move |f| match self.0.get(&address) {
            Some(name) => write!(f, "@{name}"),
            None => write!(f, "@{address}"),
        })
    }
}

/// A module as text.
pub(crate) struct Listing<'a, H> {
    pub module: &'a Module<H>,
    pub symbols: &'a Symbols,
}

impl<H> Listing<'_, H> {
    /// Prints each function's heading and braces, and leaves what is between them to `body`.
    pub fn each_function(
        &self,
        f: &mut Formatter,
        mut body: impl FnMut(&mut Formatter, FunctionId, &Function) -> fmt::Result,
    ) -> fmt::Result {
        for (id, function) in (0..).map(FunctionId).zip(&self.module.functions) {
            if id.0 > 0 {
                writeln!(f)?;
            }
            write!(f, "fn {id}({})", comma_separated((0..function.params).map(Reg)))?;
            if function.results > 0 {
                write!(f, " -> {}", comma_separated((0..function.results).map(|_| "word")))?;
            }
            writeln!(f, " {{")?;
            body(f, id, function)?;
            writeln!(f, "}}")?;
        }
        Ok(())
    }

    pub fn service(&self, id: ServiceId) -> impl Display {
        from_fn(move |f| write!(f, "${}", self.module.services[id.0 as usize].name))
    }
}

impl<H> Display for Listing<'_, H> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.each_function(f, |f, _, function| {
            Printer { listing: self, f, labels: Vec::new(), depth: 0 }.body(&function.body)
        })
    }
}

struct Printer<'a, 'f, H> {
    listing: &'a Listing<'a, H>,
    f: &'a mut Formatter<'f>,
    /// The labels met so far. Each is printed as its index here.
    labels: Vec<Label>,
    depth: usize,
}

impl<H> Printer<'_, '_, H> {
    fn body(&mut self, body: &[Stmt]) -> fmt::Result {
        self.depth += 1;
        for stmt in body {
            self.indent()?;
            self.statement(stmt)?;
            writeln!(self.f)?;
        }
        self.depth -= 1;
        Ok(())
    }

    fn braced(&mut self, body: &[Stmt]) -> fmt::Result {
        writeln!(self.f, " {{")?;
        self.body(body)?;
        self.indent()?;
        write!(self.f, "}}")
    }

    fn indent(&mut self) -> fmt::Result {
        write!(self.f, "{:1$}", "", self.depth * INDENT)
    }

    fn statement(&mut self, stmt: &Stmt) -> fmt::Result {
        let listing = self.listing;
        if !stmt.writes().is_empty() {
            write!(self.f, "{} = ", comma_separated(stmt.writes()))?;
        }
        match stmt {
            Stmt::Set(_, op) => self.op(op),
            Stmt::Store(address, value) => {
                self.access("store", address)?;
                write!(self.f, ", {value}")
            }
            Stmt::Checked { op, left, right, trap, .. } => {
                let (op, trap) = (mnemonic(op), listing.service(*trap));
                write!(self.f, "checked_{op} {left}, {right} else {trap}")
            }
            Stmt::If(tested, then, otherwise) => self.branch(*tested, then, otherwise),
            Stmt::Block(label, body) => {
                self.labelled("block", *label)?;
                self.braced(body)
            }
            Stmt::Loop { label, body, polls, .. } => {
                self.labelled(if *polls { "polling loop" } else { "loop" }, *label)?;
                self.braced(body)
            }
            Stmt::Break(label) => self.labelled("break", *label),
            Stmt::Call { function, args, .. } => {
                write!(self.f, "call {function}({})", comma_separated(args))
            }
            Stmt::Return(words) if words.is_empty() => write!(self.f, "return"),
            Stmt::Return(words) => write!(self.f, "return {}", comma_separated(words)),
            Stmt::Host { service, args, .. } => {
                write!(self.f, "call {}({})", listing.service(*service), comma_separated(args))
            }
            Stmt::Trap { service, args, .. } => {
                write!(self.f, "trap {}({})", listing.service(*service), comma_separated(args))
            }
        }
    }

    fn op(&mut self, op: &Op) -> fmt::Result {
        match op {
            Op::Copy(word) => write!(self.f, "{word}"),
            Op::Binary(op, a, b) => write!(self.f, "{} {a}, {b}", mnemonic(op)),
            Op::Select(tested, a, b) => write!(self.f, "select {tested}, {a}, {b}"),
            Op::Load(address) => self.access("load", address),
            Op::Frozen(address) => {
                write!(self.f, "frozen {}", self.listing.symbols.show((*address).into()))
            }
        }
    }

    /// An `If` with an empty first arm is printed negated, and one that only jumps takes one line.
    fn branch(&mut self, tested: Word, then: &[Stmt], otherwise: &[Stmt]) -> fmt::Result {
        let (not, first, second) =
            if then.is_empty() { ("not ", otherwise, then) } else { ("", then, otherwise) };
        write!(self.f, "if {not}{tested}")?;
        if let ([jump], []) = (first, second)
            && jump.is_jump()
        {
            write!(self.f, " ")?;
            return self.statement(jump);
        }
        self.braced(first)?;
        if !second.is_empty() {
            write!(self.f, " else")?;
            self.braced(second)?;
        }
        Ok(())
    }

    fn labelled(&mut self, keyword: &str, label: Label) -> fmt::Result {
        let number = self.labels.iter().rposition(|&met| met == label).unwrap_or_else(|| {
            self.labels.push(label);
            self.labels.len() - 1
        });
        write!(self.f, "{keyword} L{number}")
    }

    fn access(&mut self, verb: &str, address: &Address) -> fmt::Result {
        write!(self.f, "{verb}.{} ", mnemonic(&address.width))?;
        if let Some(fixed) = address.fixed() {
            return write!(self.f, "{}", self.listing.symbols.show(fixed));
        }
        let Address { base, index, offset, width } = *address;
        let index = (index != Word::Const(0)).then_some(index);
        write!(self.f, "{}", memory_operand(base, index, width as u8, offset))
    }
}

/// `[base + index*scale + offset]`, without the parts that add nothing.
pub(crate) fn memory_operand(
    base: impl Display,
    index: Option<impl Display>,
    scale: u8,
    offset: i32,
) -> impl Display {
    from_fn(move |f| {
        write!(f, "[{base}")?;
        match (&index, scale) {
            (None, _) => {}
            (Some(index), 1) => write!(f, " + {index}")?,
            (Some(index), _) => write!(f, " + {index}*{scale}")?,
        }
        match offset {
            0 => write!(f, "]"),
            1.. => write!(f, " + {offset}]"),
            _ => write!(f, " - {}]", offset.unsigned_abs()),
        }
    })
}

pub(crate) fn comma_separated(items: impl IntoIterator<Item: Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// The name of an enum's variant, in snake case.
pub(crate) fn mnemonic(variant: &impl fmt::Debug) -> String {
    let mut name = String::new();
    for letter in format!("{variant:?}").chars().take_while(char::is_ascii_alphanumeric) {
        if letter.is_ascii_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}

impl Display for FunctionId {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "f{}", self.0)
    }
}

impl Display for Reg {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "r{}", self.0)
    }
}

impl Display for Word {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Reg(reg) => reg.fmt(f),
            Self::Const(value) => value.fmt(f),
        }
    }
}
