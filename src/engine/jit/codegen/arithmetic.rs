//! The machine code for arithmetic, with the IR's rounding and its checks.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::Generator;
use super::values::Operand;
use crate::engine::jit::context::HaltReason;
use crate::engine::reciprocal::Reciprocal;
use crate::ir::{BinaryOp, CheckedOp};

/// An arithmetic shift by this fills a word with its sign.
const SIGN_BIT: i64 = 63;

impl Generator<'_> {
    pub fn binary(&mut self, op: BinaryOp, a: Operand, b: Operand) -> Value {
        let (a, b) = (self.value(a), self.value(b));
        let ins = self.builder.ins();
        let comparison = match op {
            BinaryOp::Add => return ins.iadd(a, b),
            BinaryOp::Sub => return ins.isub(a, b),
            BinaryOp::Mul => return ins.imul(a, b),
            BinaryOp::MulHigh => return ins.umulhi(a, b),
            BinaryOp::And => return ins.band(a, b),
            BinaryOp::Or => return ins.bor(a, b),
            BinaryOp::Xor => return ins.bxor(a, b),
            BinaryOp::Shl => return ins.ishl(a, b),
            BinaryOp::Shr => return ins.sshr(a, b),
            BinaryOp::Min => return ins.smin(a, b),
            BinaryOp::Max => return ins.smax(a, b),
            BinaryOp::Eq => ins.icmp(IntCC::Equal, a, b),
            BinaryOp::Ne => ins.icmp(IntCC::NotEqual, a, b),
            BinaryOp::Lt => ins.icmp(IntCC::SignedLessThan, a, b),
            BinaryOp::Le => ins.icmp(IntCC::SignedLessThanOrEqual, a, b),
            BinaryOp::Below => ins.icmp(IntCC::UnsignedLessThan, a, b),
        };
        self.builder.ins().uextend(I64, comparison)
    }

    pub fn checked(
        &mut self,
        op: CheckedOp,
        left: Operand,
        right: Operand,
        trap: HaltReason,
    ) -> Value {
        let a = self.value(left);
        if let (CheckedOp::Div | CheckedOp::Rem, Operand::Const(divisor @ 2..)) = (op, right) {
            return self.divide_by_constant(op, a, divisor);
        }
        let b = self.value(right);
        let words = vec![left, right];
        let (result, overflows) = match op {
            CheckedOp::Add => self.builder.ins().sadd_overflow(a, b),
            CheckedOp::Sub => self.builder.ins().ssub_overflow(a, b),
            CheckedOp::Mul => self.builder.ins().smul_overflow(a, b),
            CheckedOp::Div => {
                let undefined = self.has_no_quotient(a, b);
                self.halt_if(undefined, trap, words);
                return self.quotient(a, b);
            }
            CheckedOp::Rem => {
                let undefined = self.builder.ins().icmp_imm_s(IntCC::Equal, b, 0);
                self.halt_if(undefined, trap, words);
                return self.remainder(a, b);
            }
        };
        self.halt_if(overflows, trap, words);
        result
    }

    fn has_no_quotient(&mut self, a: Value, b: Value) -> Value {
        let by_zero = self.builder.ins().icmp_imm_s(IntCC::Equal, b, 0);
        let lowest = self.builder.ins().icmp_imm_s(IntCC::Equal, a, i64::MIN);
        let negates = self.builder.ins().icmp_imm_s(IntCC::Equal, b, -1);
        let overflows = self.builder.ins().band(lowest, negates);
        self.builder.ins().bor(by_zero, overflows)
    }

    /// The machine rounds toward zero, which is one too high if it left a remainder whose sign
    /// is not the divisor's.
    fn quotient(&mut self, a: Value, b: Value) -> Value {
        let truncated = self.builder.ins().sdiv(a, b);
        let product = self.builder.ins().imul(truncated, b);
        let remainder = self.builder.ins().isub(a, product);
        let signs = self.builder.ins().bxor(remainder, b);
        let minus_one_if_unlike = self.builder.ins().sshr_imm_u(signs, SIGN_BIT);
        let lowered = self.builder.ins().iadd(truncated, minus_one_if_unlike);
        self.builder.ins().select(remainder, lowered, truncated)
    }

    fn remainder(&mut self, a: Value, b: Value) -> Value {
        let signed = self.builder.ins().srem(a, b);
        let all_ones_if_negative = self.builder.ins().sshr_imm_u(signed, SIGN_BIT);
        let size = self.builder.ins().iabs(b);
        let correction = self.builder.ins().band(size, all_ones_if_negative);
        self.builder.ins().iadd(signed, correction)
    }

    fn divide_by_constant(&mut self, op: CheckedOp, a: Value, divisor: i64) -> Value {
        let Reciprocal { factor, shift } = Reciprocal::of(divisor);
        let factor = self.constant(factor);
        let flip = self.builder.ins().sshr_imm_u(a, SIGN_BIT);
        let natural = self.builder.ins().bxor(a, flip);
        let scaled = self.builder.ins().umulhi(natural, factor);
        let shifted = self.builder.ins().ushr_imm_u(scaled, i64::from(shift));
        let quotient = self.builder.ins().bxor(shifted, flip);
        if op == CheckedOp::Div {
            return quotient;
        }
        let product = self.builder.ins().imul_imm_s(quotient, divisor);
        self.builder.ins().isub(a, product)
    }
}
