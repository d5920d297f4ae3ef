//! Constant folding and algebraic simplification of one operation, whose operands are resolved.

use super::facts::Facts;
use super::range::Range;
use crate::ir::BinaryOp::{Add, And, Below, Eq, Le, Lt, Max, Min, Mul, Ne, Or, Shl, Shr, Sub, Xor};
use crate::ir::Word::Const;
use crate::ir::{Address, BinaryOp, CheckedOp, Op, Word};

impl BinaryOp {
    pub fn is_comparison(self) -> bool {
        matches!(self, Eq | Ne | Lt | Le | Below)
    }

    fn commutes(self) -> bool {
        !matches!(self, Sub | Shl | Shr | Lt | Le | Below)
    }
}

impl Facts {
    /// The simplest form of the operation, and the range of its result.
    pub fn fold(&self, op: Op) -> (Op, Range) {
        let (op, range) = match op {
            Op::Copy(word) => self.copy(word),
            Op::Binary(op, a, b) => self.fold_binary(op, a, b),
            Op::Select(condition, a, b) => self.fold_select(condition, a, b),
            Op::Load(address) => {
                (Op::Load(self.fold_address(address)), Range::loaded(address.width))
            }
            Op::Frozen(_) => (op, Range::ANY),
        };
        (range.constant().map_or(op, |value| Op::Copy(Const(value))), range)
    }

    /// The same arithmetic without its check, where that cannot fail.
    pub fn unchecked(&self, op: CheckedOp, a: Word, b: Word) -> Option<Op> {
        let (left, right) = (self.range(a), self.range(b));
        if let (Const(a), Const(b)) = (a, b) {
            return op.apply(a, b).map(|value| Op::Copy(Const(value)));
        }
        let exact = |plain| Range::exact(op, left, right).map(|_| Op::Binary(plain, a, b));
        match op {
            CheckedOp::Add => exact(Add),
            CheckedOp::Sub => exact(Sub),
            CheckedOp::Mul => exact(Mul),
            CheckedOp::Div => Some(Op::Binary(Shr, a, Const(exponent(b)?))),
            CheckedOp::Rem if left.low >= 0 && left.high < right.low => Some(Op::Copy(a)),
            CheckedOp::Rem => Some(Op::Binary(And, a, Const((1 << exponent(b)?) - 1))),
        }
    }

    /// Moves the constant parts into the offset.
    pub fn fold_address(&self, mut address: Address) -> Address {
        let Address { base, index, offset, width } = &mut address;
        for (word, scale) in [(base, 1), (index, *width as i64)] {
            let (rest, constant) = self.split_sum(*word);
            let moved = constant.wrapping_mul(scale).wrapping_add((*offset).into());
            if let Ok(moved) = i32::try_from(moved) {
                (*word, *offset) = (rest, moved);
            }
        }
        address
    }

    /// Strips comparisons with zero from a condition, and says whether that has negated it.
    pub fn fold_condition(&self, mut condition: Word) -> (Word, bool) {
        let mut negated = false;
        while let Some(&Op::Binary(op @ (Eq | Ne), tested, Const(0))) = self.definition(condition) {
            condition = tested;
            negated ^= op == Eq;
        }
        (condition, negated)
    }

    fn copy(&self, word: Word) -> (Op, Range) {
        (Op::Copy(word), self.range(word))
    }

    /// The word as another word plus a constant.
    fn split_sum(&self, word: Word) -> (Word, i64) {
        match (word, self.definition(word)) {
            (Const(constant), _) => (Const(0), constant),
            (_, Some(&Op::Binary(Add, rest, Const(constant)))) => (rest, constant),
            _ => (word, 0),
        }
    }

    fn fold_select(&self, condition: Word, a: Word, b: Word) -> (Op, Range) {
        let (condition, negated) = self.fold_condition(condition);
        let (a, b) = if negated { (b, a) } else { (a, b) };
        match (self.truth(condition), a, b) {
            (Some(truth), ..) => self.copy(if truth { a } else { b }),
            _ if a == b => self.copy(a),
            (_, Const(1), Const(0)) => self.fold_binary(Ne, condition, Const(0)),
            (_, Const(0), Const(1)) => self.fold_binary(Eq, condition, Const(0)),
            _ => (Op::Select(condition, a, b), self.range(a).union(self.range(b))),
        }
    }

    fn fold_binary(&self, op: BinaryOp, a: Word, b: Word) -> (Op, Range) {
        let (a, b) = if op.commutes() && matches!(a, Const(_)) { (b, a) } else { (a, b) };
        let (left, right) = (self.range(a), self.range(b));
        let range = Range::binary(op, left, right);
        let boolean = left.is_within(Range::BOOLEAN);
        let simpler = match (op, b) {
            _ if range.constant().is_some() => Op::Copy(Const(range.low)),
            (Add | Sub | Or | Xor | Shl | Shr, Const(0)) | (Mul, Const(1)) | (And, Const(-1)) => {
                Op::Copy(a)
            }
            (Add | Sub, Const(constant)) => match self.split_sum(a) {
                (rest, earlier) if op.apply(earlier, constant) == 0 => Op::Copy(rest),
                (rest, earlier) => Op::Binary(Add, rest, Const(op.apply(earlier, constant))),
            },
            (Mul, _) => exponent(b).map_or(Op::Binary(Mul, a, b), |n| Op::Binary(Shl, a, Const(n))),
            (And, Const(mask)) if is_low_mask(mask) && left.is_within(Range::new(0, mask)) => {
                Op::Copy(a)
            }
            (Ne, Const(0)) | (Eq, Const(1)) if boolean => Op::Copy(a),
            (Eq, Const(0)) | (Ne | Xor, Const(1)) if boolean => self.negation(a),
            (Eq | Ne, Const(0)) if self.truth(a) == Some(true) => {
                Op::Copy(Const((op == Ne).into()))
            }
            (Sub | Xor | Eq | Ne | Lt | Le | Below, _) if a == b => Op::Copy(Const(op.apply(0, 0))),
            (Min, _) if left.high <= right.low => Op::Copy(a),
            (Max, _) if left.low >= right.high => Op::Copy(a),
            _ => Op::Binary(op, a, b),
        };
        match simpler {
            Op::Copy(word) => self.copy(word),
            _ => (simpler, range),
        }
    }

    fn negation(&self, boolean: Word) -> Op {
        match self.definition(boolean) {
            Some(&Op::Binary(Eq, a, b)) => Op::Binary(Ne, a, b),
            Some(&Op::Binary(Ne, a, b)) => Op::Binary(Eq, a, b),
            Some(&Op::Binary(Lt, a, b)) => Op::Binary(Le, b, a),
            Some(&Op::Binary(Le, a, b)) => Op::Binary(Lt, b, a),
            _ => Op::Binary(Eq, boolean, Const(0)),
        }
    }
}

/// The base-2 logarithm of a constant power of two.
fn exponent(word: Word) -> Option<i64> {
    match word {
        Const(value) if value > 0 && value.count_ones() == 1 => Some(value.trailing_zeros().into()),
        _ => None,
    }
}

fn is_low_mask(mask: i64) -> bool {
    mask >= 0 && mask & mask.wrapping_add(1) == 0
}
