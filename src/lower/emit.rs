//! Writes IR: words, memory, jumps, and calls on the runtime.

use std::cell::{Cell, RefCell};

use super::Lowerer;
use crate::diagnostic::Diagnostic;
use crate::ir::{
    Address, BinaryOp, CheckedOp, Function, Label, Op, Reg, ServiceId, Stmt, Width, Word,
};
use crate::runtime::together::overflow;
use crate::runtime::{Addr, Fallible, Runtime, context};

/// The function being written. Words are made through a shared reference, so that calls nest.
#[derive(Default)]
pub(super) struct Code {
    body: RefCell<Vec<Stmt>>,
    registers: Cell<u32>,
    labels: u32,
    /// These only go up: the statements so far, those that may leave temporaries, and those that
    /// may take long.
    statements: Cell<usize>,
    pub allocations: u32,
    pub delays: u32,
    arithmetic_traps: [Option<ServiceId>; 5],
}

impl From<i64> for Word {
    fn from(constant: i64) -> Self {
        Self::Const(constant)
    }
}

impl From<Reg> for Word {
    fn from(register: Reg) -> Self {
        Self::Reg(register)
    }
}

impl Word {
    /// The constant that it is, if it is one.
    pub(super) fn fixed(&self) -> Option<i64> {
        if let Self::Const(constant) = *self { Some(constant) } else { None }
    }
}

/// What a service can give back.
pub(super) trait IntoWord {
    fn into_word(self) -> i64;
}

impl IntoWord for i64 {
    fn into_word(self) -> i64 {
        self
    }
}

impl IntoWord for bool {
    fn into_word(self) -> i64 {
        self.into()
    }
}

impl IntoWord for () {
    fn into_word(self) -> i64 {
        0
    }
}

/// The whole word at `base + offset`.
pub(super) fn field(base: impl Into<Word>, offset: i64) -> Address {
    Address { base: base.into(), index: Word::Const(0), offset: offset as i32, width: Width::I64 }
}

/// The 32 bits at `base + offset`.
pub(super) fn half(base: impl Into<Word>, offset: i64) -> Address {
    Address { width: Width::U32, ..field(base, offset) }
}

pub(super) fn element(base: Word, index: impl Into<Word>, width: Width) -> Address {
    Address { base, index: index.into(), offset: 0, width }
}

macro_rules! binary {
    ($($name:ident $op:ident,)*) => {$(
        pub(super) fn $name(&self, a: impl Into<Word>, b: impl Into<Word>) -> Word {
            self.binary(BinaryOp::$op, a.into(), b.into())
        }
    )*};
}

impl Lowerer<'_> {
    binary! {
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

    pub(super) fn select(&self, test: Word, a: impl Into<Word>, b: impl Into<Word>) -> Word {
        match test {
            Word::Const(0) => b.into(),
            Word::Const(_) => a.into(),
            _ => self.compute(Op::Select(test, a.into(), b.into())),
        }
    }

    pub(super) fn checked(
        &mut self,
        op: CheckedOp,
        left: impl Into<Word>,
        right: impl Into<Word>,
    ) -> Word {
        let (left, right) = (left.into(), right.into());
        if let (Word::Const(a), Word::Const(b)) = (left, right)
            && let Some(result) = op.apply(a, b)
        {
            return Word::Const(result);
        }
        let trap = match self.code.arithmetic_traps[op as usize] {
            Some(trap) => trap,
            None => self.service(move |_, words| Err(arithmetic_error(op, words[0], words[1]))),
        };
        self.code.arithmetic_traps[op as usize] = Some(trap);
        let (to, site) = (self.register(), self.site());
        self.emit(Stmt::Checked { op, to, left, right, trap, site });
        to.into()
    }

    pub(super) fn emit(&self, stmt: Stmt) {
        self.code.statements.set(self.emitted() + 1);
        self.code.body.borrow_mut().push(stmt);
    }

    /// How many statements the module has so far.
    pub(super) fn emitted(&self) -> usize {
        self.code.statements.get()
    }

    pub(super) fn register(&self) -> Reg {
        Reg(self.code.registers.replace(self.code.registers.get() + 1))
    }

    fn compute(&self, op: Op) -> Word {
        let to = self.register();
        self.emit(Stmt::Set(to, op));
        to.into()
    }

    /// A new register that starts as this word.
    pub(super) fn variable(&self, word: impl Into<Word>) -> Reg {
        let register = self.register();
        self.set(register, word);
        register
    }

    pub(super) fn set(&self, register: Reg, word: impl Into<Word>) {
        self.emit(Stmt::Set(register, Op::Copy(word.into())));
    }

    pub(super) fn increase(&self, register: Reg, by: impl Into<Word>) {
        self.emit(Stmt::Set(register, Op::Binary(BinaryOp::Add, register.into(), by.into())));
    }

    pub(super) fn load(&self, address: Address) -> Word {
        self.compute(Op::Load(address))
    }

    /// A word that does not change once the set-up has written it.
    pub(super) fn frozen(&self, at: Addr) -> Word {
        self.compute(Op::Frozen(at as u32))
    }

    /// Writes past the journal.
    pub(super) fn store(&self, address: Address, word: impl Into<Word>) {
        self.emit(Stmt::Store(address, word.into()));
    }

    pub(super) fn address_word(&self, Address { base, index, offset, width }: Address) -> Word {
        self.add(self.add(base, self.mul(index, width as i64)), i64::from(offset))
    }

    /// One of the further results of the last service.
    pub(super) fn reply(&self, index: i64) -> Word {
        self.load(field(context::EXTRA_RESULTS, index * 8))
    }

    pub(super) fn jump(&self, label: Label) {
        self.emit(Stmt::Break(label));
    }

    pub(super) fn jump_if(&self, test: impl Into<Word>, label: Label) {
        self.emit(Stmt::If(test.into(), vec![Stmt::Break(label)], Vec::new()));
    }

    pub(super) fn jump_unless(&self, test: impl Into<Word>, label: Label) {
        self.emit(Stmt::If(test.into(), Vec::new(), vec![Stmt::Break(label)]));
    }

    /// Adds statements that were captured.
    pub(super) fn append(&mut self, statements: Vec<Stmt>) {
        self.code.body.get_mut().extend(statements);
    }

    /// Lowers code aside.
    pub(super) fn capture<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> (Vec<Stmt>, T) {
        let start = self.code.body.get_mut().len();
        let result = lower(self);
        (self.code.body.get_mut().split_off(start), result)
    }

    pub(super) fn label(&mut self) -> Label {
        self.code.labels += 1;
        Label(self.code.labels)
    }

    /// Writes a whole function. Its parameters are the first registers.
    pub(super) fn function(
        &mut self,
        params: usize,
        lower: impl FnOnce(&mut Self) -> Vec<Word>,
    ) -> Function {
        self.code.registers.set(params as u32);
        let (mut body, results) = self.capture(lower);
        let count = results.len() as u32;
        body.push(Stmt::Return(results));
        Function {
            params: params as u32,
            results: count,
            registers: self.code.registers.get(),
            body,
        }
    }

    pub(super) fn emit_call(&mut self, call: Stmt, allocates: bool) {
        self.code.delays += 1;
        self.code.allocations += u32::from(allocates);
        self.emit(call);
    }

    fn service(
        &mut self,
        service: impl Fn(&mut Runtime, &[i64]) -> Fallible<i64> + Send + Sync + 'static,
    ) -> ServiceId {
        self.services.push(crate::ir::Service::new("service", service));
        ServiceId(self.services.len() as u32 - 1)
    }

    /// Calls a service that leaves no temporaries, on any number of words.
    pub(super) fn host_all<R: IntoWord>(
        &mut self,
        args: &[Word],
        service: impl Fn(&mut Runtime, &[i64]) -> Fallible<R> + Send + Sync + 'static,
    ) -> Word {
        let service = self.service(move |rt, words| service(rt, words).map(R::into_word));
        let (result, site) = (self.register(), self.site());
        self.emit_call(
            Stmt::Host { service, args: args.to_vec(), result: Some(result), site },
            false,
        );
        result.into()
    }

    /// Calls a service that leaves no temporaries.
    pub(super) fn host<const N: usize, R: IntoWord>(
        &mut self,
        args: [Word; N],
        service: impl Fn(&mut Runtime, [i64; N]) -> Fallible<R> + Send + Sync + 'static,
    ) -> Word {
        self.host_all(&args, move |rt, words| {
            service(rt, std::array::from_fn(|index| words[index]))
        })
    }

    /// Calls a service that cannot go wrong and leaves no temporaries.
    pub(super) fn act<const N: usize, R: IntoWord>(
        &mut self,
        args: [Word; N],
        service: impl Fn(&mut Runtime, [i64; N]) -> R + Send + Sync + 'static,
    ) -> Word {
        self.host(args, move |rt, words| Ok(service(rt, words)))
    }

    /// Calls a service that may leave temporaries, on any number of words.
    pub(super) fn make_all<R: IntoWord>(
        &mut self,
        args: &[Word],
        service: impl Fn(&mut Runtime, &[i64]) -> Fallible<R> + Send + Sync + 'static,
    ) -> Word {
        self.code.allocations += 1;
        self.host_all(args, service)
    }

    /// Calls a service that may leave temporaries.
    pub(super) fn make<const N: usize, R: IntoWord>(
        &mut self,
        args: [Word; N],
        service: impl Fn(&mut Runtime, [i64; N]) -> Fallible<R> + Send + Sync + 'static,
    ) -> Word {
        self.code.allocations += 1;
        self.host(args, service)
    }

    /// Ends the run with an error.
    pub(super) fn trap(
        &mut self,
        args: &[Word],
        error: impl Fn(&Runtime, &[i64]) -> Diagnostic + Send + Sync + 'static,
    ) {
        let (service, site) = (self.service(move |rt, words| Err(error(rt, words))), self.site());
        self.emit(Stmt::Trap { service, args: args.to_vec(), site });
    }
}

fn arithmetic_error(op: CheckedOp, left: i64, right: i64) -> Diagnostic {
    let sign = ["+", "-", "*", "/", "%"][op as usize];
    match op {
        CheckedOp::Div | CheckedOp::Rem if right == 0 => {
            Diagnostic::error("division-by-zero", format!("{left} {sign} 0 divides by zero"))
        }
        _ => overflow(left, sign, right),
    }
}
