//! Built-ins on numbers.

use crate::builtins::{Builtin, FOREVER};
use crate::diagnostic::Diagnostic;
use crate::ir::{CheckedOp, Word};
use crate::lower::Lowerer;
use crate::lower::value::Val;
use crate::program::{Repetition, Type};
use crate::runtime::together::overflow;
use crate::runtime::{Fallible, context};

impl Lowerer<'_> {
    pub(super) fn number(&mut self, builtin: Builtin, values: &[Val]) -> Word {
        let [a, b] = [0, 1].map(|index| values.get(index).map_or(Word::Const(0), Val::word));
        match builtin {
            Builtin::Add => self.checked(CheckedOp::Add, a, b),
            Builtin::Subtract => self.checked(CheckedOp::Sub, a, b),
            Builtin::Multiply => self.checked(CheckedOp::Mul, a, b),
            Builtin::Divide => self.checked(CheckedOp::Div, a, b),
            Builtin::Remainder => self.checked(CheckedOp::Rem, a, b),
            Builtin::Power if b == Word::Const(2) => self.checked(CheckedOp::Mul, a, a),
            Builtin::Power => self.host([a, b], |_, [base, exponent]| power(base, exponent)),
            Builtin::Negate => self.checked(CheckedOp::Sub, 0, a),
            Builtin::Forever => FOREVER.into(),
            Builtin::Abs => {
                let opposite = self.checked(CheckedOp::Sub, 0, a);
                self.max(a, opposite)
            }
            Builtin::Sign => self.sign(a),
            Builtin::Gcd => self.host([a, b], |_, [a, b]| fitting(gcd(a, b).into(), "gcd", a, b)),
            Builtin::Lcm => self.host([a, b], |_, [a, b]| {
                let product = u128::from(a.unsigned_abs()) * u128::from(b.unsigned_abs());
                fitting(product.checked_div(gcd(a, b).into()).unwrap_or(0), "lcm", a, b)
            }),
            Builtin::BitAnd => self.and(a, b),
            Builtin::BitOr => self.or(a, b),
            Builtin::BitXor => self.xor(a, b),
            Builtin::Case | Builtin::Part => {
                let has_parts = matches!(self.program.repetition, Repetition::Parts(_));
                if has_parts == (builtin == Builtin::Part) {
                    self.frozen(context::CASE_OR_PART)
                } else {
                    1.into()
                }
            }
            _ => a,
        }
    }

    pub(super) fn sign(&self, number: Word) -> Word {
        self.sub(self.lt(0, number), self.lt(number, 0))
    }

    /// `min` or `max` of two values. A tie goes to the first.
    pub(super) fn extreme(&mut self, greatest: bool, values: &[Val], ty: &Type) -> Val {
        let (a, b) = (&values[0], &values[1]);
        if *ty == Type::Int {
            return Val::of(if greatest {
                self.max(a.word(), b.word())
            } else {
                self.min(a.word(), b.word())
            });
        }
        let kinds = self.schema.words(ty);
        let second = if greatest { self.less(&kinds, a, b) } else { self.less(&kinds, b, a) };
        Val::from_words(a.words.iter().zip(&b.words).map(|(a, b)| self.select(second, *b, *a)))
            .borrowed(true)
    }
}

fn power(base: i64, exponent: i64) -> Fallible<i64> {
    if exponent < 0 {
        let message = format!("{base} ** {exponent} is not a whole number");
        return Err(Diagnostic::error("negative-exponent", message));
    }
    // Only 0, 1 and -1 survive a larger exponent, and for those its parity is all that counts.
    let small = exponent.min(64 + exponent % 2);
    base.checked_pow(small as u32).ok_or_else(|| overflow(base, "**", exponent))
}

fn gcd(a: i64, b: i64) -> u64 {
    let (mut a, mut b) = (a.unsigned_abs(), b.unsigned_abs());
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

fn fitting(result: u128, name: &str, a: i64, b: i64) -> Fallible<i64> {
    let too_large =
        |_| Diagnostic::error("overflow", format!("{name}({a}, {b}) does not fit in 64 bits"));
    i64::try_from(result).map_err(too_large)
}
