//! Builds a module, one statement after another. It knows nothing of the rules language.
//!
//! [`Builder`] has the straight-line statements, and [`Structured`] the blocks and branches.

mod services;
mod structured;

use std::cell::{Cell, RefCell};

pub(crate) use structured::Structured;

use super::{
    Address, BinaryOp, CheckedOp, FunctionId, Label, Op, Reg, Service, ServiceId, SiteId, Stmt,
    Word,
};
use crate::diagnostic::{Diagnostic, Span};

/// The module that is being built, and the statements of its current function.
///
/// Every method takes a shared reference, so that calls nest, as in `ir.add(ir.mul(a, b), c)`.
/// Arithmetic on constants is folded on the spot.
pub(crate) struct Builder<H> {
    body: RefCell<Vec<Stmt>>,
    /// How many registers the current function has.
    registers: Cell<u32>,
    labels: Cell<u32>,
    totals: Cell<Totals>,
    location: Cell<Location>,
    /// The location of each `SiteId`.
    sites: RefCell<Vec<Location>>,
    services: RefCell<Vec<Service<H>>>,
    /// The one service that reports the errors of each `CheckedOp`, once it is needed.
    arithmetic_traps: [Cell<Option<ServiceId>>; CheckedOp::COUNT],
    arithmetic_error: ArithmeticError,
    /// If there is one, every loop adds each of its passes to the word at this address.
    pass_counter: Option<i64>,
}

/// Words the error of an operation on two operands that overflows or divides by zero.
type ArithmeticError = fn(CheckedOp, i64, i64) -> Diagnostic;

/// Counts of what has been emitted. They only go up, so the difference between two readings says
/// what the code between them contains.
#[derive(Clone, Copy, Default)]
pub(crate) struct Totals {
    pub statements: usize,
    /// The calls that may leave temporaries for the caller to release.
    pub allocating_calls: u32,
    /// The statements whose running time has no bound: calls and loops.
    pub slow_statements: u32,
}

/// The source of a statement, which an error at run time points at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Location {
    pub span: Span,
    /// The innermost call that was inlined to get here.
    pub frame: Option<FrameId>,
}

/// Numbers a call in the source. What the number stands for is up to the builder's user.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FrameId(pub u32);

macro_rules! binary_operations {
    ($($name:ident $op:ident,)*) => {$(
        pub fn $name(&self, a: impl Into<Word>, b: impl Into<Word>) -> Word {
            self.binary(BinaryOp::$op, a.into(), b.into())
        }
    )*};
}

impl<H> Builder<H> {
    pub fn new(arithmetic_error: ArithmeticError) -> Self {
        Self {
            body: RefCell::default(),
            registers: Cell::default(),
            labels: Cell::default(),
            totals: Cell::default(),
            location: Cell::default(),
            sites: RefCell::default(),
            services: RefCell::default(),
            arithmetic_traps: Default::default(),
            arithmetic_error,
            pass_counter: None,
        }
    }

    /// Has every loop count its passes in the word at this address.
    pub fn counting_passes(self, at: i64) -> Self {
        Self { pass_counter: Some(at), ..self }
    }

    pub fn counts_passes(&self) -> bool {
        self.pass_counter.is_some()
    }

    /// Gives the module's services, and the location of each `SiteId`.
    pub fn finish(self) -> (Vec<Service<H>>, Vec<Location>) {
        (self.services.into_inner(), self.sites.into_inner())
    }

    pub fn totals(&self) -> Totals {
        self.totals.get()
    }

    /// The source of the statements that are emitted next.
    pub fn location(&self) -> Location {
        self.location.get()
    }

    pub fn span(&self) -> Span {
        self.location().span
    }

    fn site(&self) -> SiteId {
        let mut sites = self.sites.borrow_mut();
        if sites.last() != Some(&self.location()) {
            sites.push(self.location());
        }
        SiteId(sites.len() as u32 - 1)
    }

    fn emit(&self, stmt: Stmt) {
        let mut totals = self.totals();
        totals.statements += 1;
        totals.slow_statements +=
            u32::from(matches!(stmt, Stmt::Call { .. } | Stmt::Host { .. } | Stmt::Loop { .. }));
        self.totals.set(totals);
        self.body.borrow_mut().push(stmt);
    }

    /// Adds statements that [`Structured::capture`] set aside.
    pub fn append(&self, statements: Vec<Stmt>) {
        self.body.borrow_mut().extend(statements);
    }

    /// A new register, which must be set before it is read.
    pub fn register(&self) -> Reg {
        Reg(self.registers.replace(self.registers.get() + 1))
    }

    /// The register that will be given out next. They are given out in order.
    pub fn next_register(&self) -> Reg {
        Reg(self.registers.get())
    }

    /// A new register that starts as this word.
    pub fn variable(&self, word: impl Into<Word>) -> Reg {
        let register = self.register();
        self.set(register, word);
        register
    }

    pub fn set(&self, register: Reg, word: impl Into<Word>) {
        self.emit(Stmt::Set(register, Op::Copy(word.into())));
    }

    pub fn increase(&self, register: Reg, by: impl Into<Word>) {
        self.emit(Stmt::Set(register, Op::Binary(BinaryOp::Add, register.into(), by.into())));
    }

    fn compute(&self, op: Op) -> Word {
        let to = self.register();
        self.emit(Stmt::Set(to, op));
        to.into()
    }

    binary_operations! {
        add Add, sub Sub, mul Mul, mul_high MulHigh, and And, or Or, xor Xor, shl Shl, shr Shr,
        min Min, max Max, eq Eq, ne Ne, lt Lt, le Le, below Below,
    }

    fn binary(&self, op: BinaryOp, a: Word, b: Word) -> Word {
        match (op, a, b) {
            (_, Word::Const(a), Word::Const(b)) => Word::Const(op.apply(a, b)),
            (BinaryOp::Mul, Word::Const(0), _) | (BinaryOp::Mul, _, Word::Const(0)) => {
                Word::Const(0)
            }
            _ => self.compute(Op::Binary(op, a, b)),
        }
    }

    /// Gives -1, 0 or 1.
    pub fn sign(&self, number: Word) -> Word {
        self.sub(self.lt(0, number), self.lt(number, 0))
    }

    /// Gives `a` unless the test is zero, and then `b`.
    pub fn select(&self, test: Word, a: impl Into<Word>, b: impl Into<Word>) -> Word {
        match test {
            Word::Const(0) => b.into(),
            Word::Const(_) => a.into(),
            _ => self.compute(Op::Select(test, a.into(), b.into())),
        }
    }

    /// Arithmetic that ends the run on overflow or a zero divisor.
    pub fn checked(&self, op: CheckedOp, left: impl Into<Word>, right: impl Into<Word>) -> Word {
        let (left, right) = (left.into(), right.into());
        if let (Word::Const(a), Word::Const(b)) = (left, right)
            && let Some(result) = op.apply(a, b)
        {
            return Word::Const(result);
        }
        let (trap, to, site) = (self.arithmetic_trap(op), self.register(), self.site());
        self.emit(Stmt::Checked { op, to, left, right, trap, site });
        to.into()
    }

    pub fn load(&self, address: Address) -> Word {
        self.compute(Op::Load(address))
    }

    /// Loads a word that does not change once it has been written: see [`Op::Frozen`].
    pub fn frozen(&self, at: i64) -> Word {
        self.compute(Op::Frozen(at as u32))
    }

    pub fn store(&self, address: Address, word: impl Into<Word>) {
        self.emit(Stmt::Store(address, word.into()));
    }

    /// Works an address out as a word, for a service to take.
    pub fn address_of(&self, Address { base, index, offset, width }: Address) -> Word {
        self.add(self.add(base, self.mul(index, width as i64)), i64::from(offset))
    }

    /// Leaves the block or the loop that has this label.
    pub fn jump(&self, label: Label) {
        self.emit(Stmt::Break(label));
    }

    pub fn jump_if(&self, test: impl Into<Word>, label: Label) {
        self.emit(Stmt::If(test.into(), vec![Stmt::Break(label)], Vec::new()));
    }

    pub fn jump_unless(&self, test: impl Into<Word>, label: Label) {
        self.emit(Stmt::If(test.into(), Vec::new(), vec![Stmt::Break(label)]));
    }

    /// Calls a function of the module, and gives the registers of its results.
    pub fn call(&self, function: FunctionId, args: Vec<Word>, results: usize) -> Vec<Reg> {
        let results: Vec<Reg> = (0..results).map(|_| self.register()).collect();
        self.emit(Stmt::Call { function, args, results: results.clone(), site: self.site() });
        results
    }
}
