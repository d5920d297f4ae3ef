//! A small, structured IR in which every value is a 64-bit word. It knows no grid.
//!
//! Code works on registers and on one linear memory that the [`Host`] owns. Whatever is too big
//! to spell out in words is a [`Service`]: a Rust closure that the code calls.

mod builder;
mod liveness;
mod optimize;
pub(crate) mod print;
mod usage;
mod visit;

pub(crate) use builder::{Builder, FrameId, Location, Structured, Totals};
pub(crate) use liveness::inputs_of;
pub(crate) use optimize::{Range, optimize};
pub(crate) use usage::Usage;
pub(crate) use visit::{walk, walk_mut};

use crate::diagnostic::Diagnostic;

/// The size of a word in bytes.
pub(crate) const WORD_SIZE: i64 = 8;

/// The owner of the memory that a module runs on.
pub(crate) trait Host {
    /// An address is an offset into this, with room for a whole word after it. It may grow and move
    /// during any [`Service`], and never shrinks while an engine lives.
    fn memory(&mut self) -> &mut [u8];

    /// Counts against the memory limit the bytes that the registers of the active calls take. An
    /// error ends the run.
    fn charge_stack(&mut self, _size: usize) -> Result<(), Diagnostic> {
        Ok(())
    }
}

/// A Rust closure that the code calls with some words, and that gives one back.
pub(crate) struct Service<H> {
    /// What a listing of the IR calls it.
    pub name: &'static str,
    closure: Box<ServiceClosure<H>>,
}

type ServiceClosure<H> = dyn Fn(&mut H, &[i64]) -> Result<i64, Diagnostic> + Send + Sync;

impl<H> Service<H> {
    pub fn new(
        name: &'static str,
        closure: impl Fn(&mut H, &[i64]) -> Result<i64, Diagnostic> + Send + Sync + 'static,
    ) -> Self {
        Self { name, closure: Box::new(closure) }
    }

    /// An error ends the run.
    #[inline]
    pub fn call(&self, host: &mut H, args: &[i64]) -> Result<i64, Diagnostic> {
        (self.closure)(host, args)
    }
}

pub(crate) struct Module<H> {
    pub functions: Vec<Function>,
    pub services: Vec<Service<H>>,
}

/// Registers are mutable, and each is written before it is read. The first `params` hold the
/// arguments.
#[derive(Clone, Debug, Default)]
pub(crate) struct Function {
    pub params: u32,
    pub results: u32,
    pub registers: u32,
    /// Whether its calls may nest far past the usual limit, toward which they do not count. Only the
    /// VM may then make them, since its frames are on the heap.
    pub nests_on_heap: bool,
    /// Every path ends in a `Return` or a `Trap`.
    pub body: Vec<Stmt>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FunctionId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ServiceId(pub u32);

/// A place in the source, which an engine hands back when a run halts there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SiteId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Reg(pub u32);

/// Names a `Block` or a `Loop`, and is unique in its module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Label(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Word {
    Reg(Reg),
    Const(i64),
}

#[derive(Clone, Debug)]
pub(crate) enum Stmt {
    /// Has no effect but on the register, so it may be dropped or sunk toward its use.
    Set(Reg, Op),
    Store(Address, Word),
    /// Arithmetic that, on overflow or a zero divisor, calls `trap` with its two operands.
    Checked {
        op: CheckedOp,
        to: Reg,
        left: Word,
        right: Word,
        trap: ServiceId,
        site: SiteId,
    },
    /// Takes the first branch unless the word is zero.
    If(Word, Vec<Stmt>, Vec<Stmt>),
    Block(Label, Vec<Stmt>),
    /// Runs until something breaks out of it. If `polls`, each pass looks at the stop flag;
    /// a loop that is sure to be short need not.
    Loop {
        label: Label,
        body: Vec<Stmt>,
        site: SiteId,
        polls: bool,
    },
    /// Leaves the enclosing block or loop of that label.
    Break(Label),
    /// Calls a function of the module. It polls the stop flag, and counts the depth of calls.
    Call {
        function: FunctionId,
        args: Vec<Word>,
        results: Vec<Reg>,
        site: SiteId,
    },
    Return(Vec<Word>),
    /// Calls a service.
    Host {
        service: ServiceId,
        args: Vec<Word>,
        result: Option<Reg>,
        site: SiteId,
    },
    /// Calls a service that always ends in an error. Such code is cold.
    Trap {
        service: ServiceId,
        args: Vec<Word>,
        site: SiteId,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Copy(Word),
    Binary(BinaryOp, Word, Word),
    /// Gives the second word if the first is not zero, and otherwise the third.
    Select(Word, Word, Word),
    Load(Address),
    /// The word at this address. It is written before any code that reads it is entered, and not
    /// again until the entry function returns, so the JIT may fold it if that is called just once.
    Frozen(u32),
}

/// The bytes at `base + index * width + offset`, little-endian. Narrow loads extend with zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Address {
    pub base: Word,
    pub index: Word,
    pub offset: i32,
    pub width: Width,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Width {
    U8 = 1,
    U32 = 4,
    I64 = 8,
}

/// Arithmetic wraps, shifts count modulo 64, and a comparison gives 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BinaryOp {
    Add,
    Sub,
    Mul,
    /// The upper half of the unsigned product.
    MulHigh,
    And,
    Or,
    Xor,
    Shl,
    /// An arithmetic shift, which keeps the sign.
    Shr,
    Min,
    Max,
    Eq,
    Ne,
    Lt,
    Le,
    /// Less than, as unsigned words: both ends of a range in one test.
    Below,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum CheckedOp {
    Add,
    Sub,
    Mul,
    /// Rounds down.
    Div,
    /// The remainder, which is never negative.
    Rem,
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
    pub fn as_const(&self) -> Option<i64> {
        if let Self::Const(constant) = *self { Some(constant) } else { None }
    }
}

impl Address {
    /// The address so many words further on.
    pub fn words_on(self, words: usize) -> Self {
        Self { offset: self.offset + words as i32 * WORD_SIZE as i32, ..self }
    }
}

/// The word that lies `offset` bytes after `base`.
pub(crate) fn field(base: impl Into<Word>, offset: i64) -> Address {
    Address { base: base.into(), index: Word::Const(0), offset: offset as i32, width: Width::I64 }
}

/// The 32 bits that lie `offset` bytes after `base`.
pub(crate) fn field_u32(base: impl Into<Word>, offset: i64) -> Address {
    Address { width: Width::U32, ..field(base, offset) }
}

/// The word that lies `index` words after `base`.
pub(crate) fn nth_word(base: impl Into<Word>, index: usize) -> Address {
    field(base, 0).words_on(index)
}

/// An element of the array at `base`.
pub(crate) fn element(base: Word, index: impl Into<Word>, width: Width) -> Address {
    Address { base, index: index.into(), offset: 0, width }
}

impl BinaryOp {
    #[inline]
    pub fn apply(self, a: i64, b: i64) -> i64 {
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            Self::MulHigh => ((u128::from(a as u64) * u128::from(b as u64)) >> 64) as i64,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Shl => a.wrapping_shl(b as u32),
            Self::Shr => a.wrapping_shr(b as u32),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Eq => i64::from(a == b),
            Self::Ne => i64::from(a != b),
            Self::Lt => i64::from(a < b),
            Self::Le => i64::from(a <= b),
            Self::Below => i64::from((a as u64) < (b as u64)),
        }
    }
}

impl CheckedOp {
    const COUNT: usize = Self::Rem as usize + 1;

    /// `None` on overflow or a zero divisor.
    #[inline]
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Sub => a.checked_sub(b),
            Self::Mul => a.checked_mul(b),
            Self::Div => a.checked_div(b).map(|q| q - i64::from(a % b != 0 && (a < 0) != (b < 0))),
            Self::Rem => (b != 0).then(|| a.wrapping_rem_euclid(b)),
        }
    }
}
