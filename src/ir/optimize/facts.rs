//! What is known of the registers at one point of a forward walk.
//!
//! A write does not search for the facts that it invalidates. Each fact has a timestamp instead,
//! and is stale if anything that it mentions has been written since. The tables are scoped: leaving
//! a branch drops what was learnt in it.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::range::Range;
use crate::ir::{BinaryOp, CheckedOp, Op, Reg, Word};

/// A computation whose result can be reused.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Expression {
    Op(Op),
    /// If it has been done once without a trap, doing it again cannot trap.
    Checked(CheckedOp, Word, Word),
}

pub(super) struct Facts {
    /// The clock for timestamps, which ticks at each write.
    now: u32,
    /// When memory was last written.
    memory_written: u32,
    registers: Vec<Register>,
    bounds: Vec<Bound>,
    values: Vec<Value>,
    /// A hash table of `values`, chained through `shadowed`. Its length is a power of two.
    buckets: Vec<Link>,
}

/// The start of a scope, for [`Facts::forget_since`].
#[derive(Clone, Copy)]
pub(super) struct Mark {
    bounds: usize,
    values: usize,
}

/// An index into `bounds` or `values`. [`NO_LINK`] is past the end of both.
type Link = u32;
const NO_LINK: Link = Link::MAX;

#[derive(Clone, Copy)]
struct Register {
    /// When it was last written.
    written: u32,
    /// Its newest bound.
    bound: Link,
    /// The value that it was last given. The link dangles once that value's scope has been left, so
    /// it is valid only if the value's time is `written`.
    definition: Link,
}

/// A range that a register has been known to be in since `time`.
struct Bound {
    reg: Reg,
    time: u32,
    range: Range,
    /// It is known not to be zero, which a range that spans zero cannot say.
    nonzero: bool,
    /// The register's bound before this one.
    shadowed: Link,
}

/// An available expression: `holder` has held its result since `time`.
struct Value {
    expression: Expression,
    holder: Word,
    time: u32,
    /// `NO_LINK` for a copy, which is never looked up.
    bucket: Link,
    /// The bucket's value before this one.
    shadowed: Link,
}

impl Facts {
    pub fn new(registers: u32) -> Self {
        let unknown = Register { written: 0, bound: NO_LINK, definition: NO_LINK };
        Self {
            now: 1,
            memory_written: 0,
            registers: vec![unknown; registers as usize],
            bounds: Vec::new(),
            values: Vec::new(),
            buckets: vec![NO_LINK; (registers as usize).next_power_of_two()],
        }
    }

    pub fn mark(&self) -> Mark {
        Mark { bounds: self.bounds.len(), values: self.values.len() }
    }

    pub fn forget_since(&mut self, mark: Mark) {
        for bound in self.bounds.drain(mark.bounds..).rev() {
            self.registers[bound.reg.index()].bound = bound.shadowed;
        }
        for value in self.values.drain(mark.values..).rev() {
            if let Some(bucket) = self.buckets.get_mut(value.bucket as usize) {
                *bucket = value.shadowed;
            }
        }
    }

    pub fn write(&mut self, reg: Reg) {
        self.now += 1;
        self.registers[reg.index()].written = self.now;
    }

    pub fn write_memory(&mut self) {
        self.now += 1;
        self.memory_written = self.now;
    }

    /// Notes that the register is assigned the expression, whose result is in the range.
    pub fn define(&mut self, reg: Reg, expression: Expression, range: Range) {
        self.write(reg);
        if range != Range::ANY {
            self.push_bound(reg, range, false);
        }
        if range.constant().is_none() {
            self.registers[reg.index()].definition = self.values.len() as Link;
            self.push_value(expression, Word::Reg(reg));
        }
    }

    /// Notes that the expression would now give the word.
    pub fn equate(&mut self, op: Op, word: Word) {
        self.now += 1;
        self.push_value(Expression::Op(op), word);
    }

    pub fn range(&self, word: Word) -> Range {
        match word {
            Word::Const(value) => Range::only(value),
            Word::Reg(reg) => self.bound(reg).map_or(Range::ANY, |bound| bound.range),
        }
    }

    /// Whether the word is other than zero, if that is known.
    pub fn truth(&self, word: Word) -> Option<bool> {
        let bound = match word {
            Word::Const(value) => return Some(value != 0),
            Word::Reg(reg) => self.bound(reg)?,
        };
        if bound.nonzero || !bound.range.contains(0) {
            return Some(true);
        }
        bound.range.constant().map(|_| false)
    }

    /// The constant or the earlier register that the word stands for, or else the word.
    pub fn resolve(&self, word: Word) -> Word {
        let word = match self.last_assignment(word) {
            Some(value @ &Value { expression: Expression::Op(Op::Copy(source)), .. })
                if self.is_fresh(value) =>
            {
                source
            }
            _ => word,
        };
        self.range(word).constant().map_or(word, Word::Const)
    }

    /// The operation that gave the word its value, if it would give the same again.
    pub fn definition(&self, word: Word) -> Option<&Op> {
        let value = self.last_assignment(word)?;
        match &value.expression {
            Expression::Op(op) if self.is_fresh(value) => Some(op),
            _ => None,
        }
    }

    /// The word that already holds the result.
    pub fn find(&self, expression: &Expression) -> Option<Word> {
        let mut link = self.buckets[self.bucket(expression)];
        while let Some(value) = self.values.get(link as usize) {
            if value.expression == *expression {
                return self.is_fresh(value).then(|| self.resolve(value.holder));
            }
            link = value.shadowed;
        }
        None
    }

    /// Learns from taking one side of a branch.
    pub fn assume(&mut self, condition: Word, truth: bool) {
        let definition = self.definition(condition).copied();
        self.assume_equality(condition, Word::Const(0), !truth);
        let Some(Op::Binary(op, a, b)) = definition else { return };
        let boolean = |word| self.range(word).is_within(Range::BOOLEAN);
        match (op, truth) {
            (BinaryOp::Eq, _) => self.assume_equality(a, b, truth),
            (BinaryOp::Ne, _) => self.assume_equality(a, b, !truth),
            (BinaryOp::Lt, true) => self.assume_order(a, b, 1),
            (BinaryOp::Lt, false) => self.assume_order(b, a, 0),
            (BinaryOp::Le, true) => self.assume_order(a, b, 0),
            (BinaryOp::Le, false) => self.assume_order(b, a, 1),
            (BinaryOp::Below, true) if self.range(b).low >= 0 => {
                self.narrow(a, Range::new(0, (self.range(b).high - 1).max(0)), false);
            }
            // Only the newer operand is followed, so that shared operands cost no repeated work.
            (BinaryOp::And, true) | (BinaryOp::Or, false) if boolean(a) && boolean(b) => {
                self.assume_equality(a, Word::Const(0), !truth);
                self.assume(b, truth);
            }
            _ => {}
        }
    }

    fn assume_equality(&mut self, a: Word, b: Word, equal: bool) {
        match b {
            _ if equal => self.narrow(a, self.range(b), false),
            Word::Const(value) => self.narrow(a, self.range(a).without(value), value == 0),
            Word::Reg(_) => {}
        }
    }

    /// Learns that `small + gap <= large`.
    fn assume_order(&mut self, small: Word, large: Word, gap: i64) {
        let (low, high) = (self.range(small).low, self.range(large).high);
        self.narrow(small, Range::new(i64::MIN, high.saturating_sub(gap)), false);
        self.narrow(large, Range::new(low.saturating_add(gap), i64::MAX), false);
    }

    fn narrow(&mut self, word: Word, range: Range, nonzero: bool) {
        let Word::Reg(reg) = word else { return };
        let before = self.bound(reg).map_or((Range::ANY, false), |old| (old.range, old.nonzero));
        let after = (before.0.intersection(range), before.1 || nonzero);
        if after != before {
            self.push_bound(reg, after.0, after.1);
        }
    }

    /// What the register was last assigned, if that is in scope. Its operands may have changed.
    fn last_assignment(&self, word: Word) -> Option<&Value> {
        let Word::Reg(reg) = word else { return None };
        let register = self.registers[reg.index()];
        self.values.get(register.definition as usize).filter(|value| value.time == register.written)
    }

    fn bound(&self, reg: Reg) -> Option<&Bound> {
        let register = self.registers[reg.index()];
        self.bounds.get(register.bound as usize).filter(|bound| register.written <= bound.time)
    }

    fn push_bound(&mut self, reg: Reg, range: Range, nonzero: bool) {
        let link = self.bounds.len() as Link;
        let shadowed = std::mem::replace(&mut self.registers[reg.index()].bound, link);
        self.bounds.push(Bound { reg, time: self.now, range, nonzero, shadowed });
    }

    fn push_value(&mut self, expression: Expression, holder: Word) {
        let (mut bucket, mut shadowed) = (NO_LINK, NO_LINK);
        if !matches!(expression, Expression::Op(Op::Copy(_))) {
            let index = self.bucket(&expression);
            bucket = index as Link;
            shadowed = std::mem::replace(&mut self.buckets[index], self.values.len() as Link);
        }
        self.values.push(Value { expression, holder, time: self.now, bucket, shadowed });
    }

    fn bucket(&self, expression: &Expression) -> usize {
        FixedState::default().hash_one(expression) as usize & (self.buckets.len() - 1)
    }

    fn is_fresh(&self, value: &Value) -> bool {
        let written = |word| match word {
            Word::Reg(reg) => self.registers[reg.index()].written,
            Word::Const(_) => 0,
        };
        let operands_written = match value.expression {
            Expression::Op(Op::Frozen(_)) => 0,
            Expression::Op(Op::Copy(a)) => written(a),
            Expression::Op(Op::Binary(_, a, b)) | Expression::Checked(_, a, b) => {
                written(a).max(written(b))
            }
            Expression::Op(Op::Select(a, b, c)) => written(a).max(written(b)).max(written(c)),
            Expression::Op(Op::Load(address)) => {
                written(address.base).max(written(address.index)).max(self.memory_written)
            }
        };
        operands_written < value.time && written(value.holder) <= value.time
    }
}
