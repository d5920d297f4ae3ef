//! The loops over the lanes of a strip. They are plain Rust, which the compiler vectorises.

use crate::ir::{BinaryOp, Range};

/// A number that is narrower than a word.
pub(super) trait Lane: Copy + Default + Ord + Into<i64> {
    const BITS: u32;
    const RANGE: Range = Range::new(-1 << (Self::BITS - 1), (1 << (Self::BITS - 1)) - 1);

    /// Keeps the low bits.
    fn wrap(word: i64) -> Self;

    /// The upper half of the unsigned product, shifted right.
    fn scale(self, factor: Self, shift: u32) -> Self;
}

macro_rules! lane {
    ($signed:ty, $unsigned:ty, $double:ty) => {
        impl Lane for $signed {
            const BITS: u32 = <$signed>::BITS;

            #[inline(always)]
            fn wrap(word: i64) -> Self {
                word as Self
            }

            #[inline(always)]
            fn scale(self, factor: Self, shift: u32) -> Self {
                let [a, b] = [self as $unsigned as $double, factor as $unsigned as $double];
                (((a * b) >> Self::BITS) as $unsigned >> (shift % Self::BITS)) as Self
            }
        }
    };
}
lane!(i16, u16, u32);
lane!(i32, u32, u64);

/// Runs code that has been compiled for the widest vectors that this processor has. The closure
/// must be inlined.
#[inline(always)]
fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        #[allow(unsafe_code)]
        // SAFETY: the processor has just been found to have these instructions.
        return unsafe { with_avx2(work) };
    }
    work()
}

/// No result may overflow a lane. There is no loop for a shift or for `MulHigh`.
pub(super) fn binary<L: Lane>(op: BinaryOp, to: &mut [L], a: &[L], b: &[L]) {
    vectorized(
        #[inline(always)]
        || {
            macro_rules! loops {
        ($($op:ident)*) => {
            match op {
                $(BinaryOp::$op => for (to, (&a, &b)) in to.iter_mut().zip(a.iter().zip(b)) {
                    *to = L::wrap(BinaryOp::$op.apply(a.into(), b.into()));
                })*
                _ => unreachable!("{op:?} has no loop"),
            }
        };
    }
            loops!(Add Sub Mul And Or Xor Min Max Eq Ne Lt Le Below)
        },
    )
}

pub(super) fn select<L: Lane>(to: &mut [L], test: &[L], a: &[L], b: &[L]) {
    vectorized(
        #[inline(always)]
        || {
            for ((to, &test), (&a, &b)) in to.iter_mut().zip(test).zip(a.iter().zip(b)) {
                *to = if test != L::default() { a } else { b };
            }
        },
    )
}

/// Writes only the lanes of the mask.
pub(super) fn blend<L: Lane>(to: &mut [L], mask: &[L], from: &[L]) {
    vectorized(
        #[inline(always)]
        || {
            for (to, (&mask, &from)) in to.iter_mut().zip(mask.iter().zip(from)) {
                *to = std::hint::select_unpredictable(mask != L::default(), from, *to);
            }
        },
    )
}

/// Makes the mask of the lanes of `outer` in which `test` is not zero, and counts them.
pub(super) fn restrict<L: Lane>(to: &mut [L], outer: &[L], test: &[L]) -> i64 {
    vectorized(
        #[inline(always)]
        || {
            let mut count = L::default();
            for (to, (&outer, &test)) in to.iter_mut().zip(outer.iter().zip(test)) {
                *to = L::wrap(outer.into() & i64::from(test != L::default()));
                count = L::wrap(count.into() + (*to).into());
            }
            count.into()
        },
    )
}

/// Rounds down. The divisor is at least 2, and the method is that of `engine::reciprocal`.
pub(super) fn divide<L: Lane>(to: &mut [L], dividends: &[L], divisor: i64) {
    vectorized(
        #[inline(always)]
        || {
            let shift = (divisor - 1).ilog2();
            let factor = L::wrap(((1_u64 << (L::BITS + shift)) / divisor as u64 + 1) as i64);
            for (to, &dividend) in to.iter_mut().zip(dividends) {
                let flip = dividend.into() >> L::BITS;
                *to = L::wrap(L::wrap(dividend.into() ^ flip).scale(factor, shift).into() ^ flip);
            }
        },
    )
}

pub(super) fn masked_sum<L: Lane>(mask: &[L], lanes: &[L]) -> i64 {
    vectorized(
        #[inline(always)]
        || {
            let masked = |(&mask, &lane): (&L, &L)| L::wrap(lane.into() & -mask.into()).into();
            mask.iter().zip(lanes).map(masked).sum()
        },
    )
}

/// Reads numbers of `N` bytes, each `step` of those after the last, and gives their bounds. Any
/// that does not fit a lane is clamped, and the bounds then say only that.
pub(super) fn load<L: Lane, const N: usize>(to: &mut [L], from: &[[u8; N]], step: usize) -> Range {
    vectorized(
        #[inline(always)]
        || {
            let mut excess = 0;
            let mut narrow = |(to, from): (&mut L, &[u8; N])| {
                *to = L::wrap(widen(from));
                excess |= widen(from).wrapping_sub(L::RANGE.low) >> L::BITS;
            };
            match step {
                1 => to.iter_mut().zip(from).for_each(&mut narrow),
                _ => to.iter_mut().zip(from.iter().step_by(step)).for_each(&mut narrow),
            }
            if excess != 0 {
                let clamp = |(to, from): (&mut L, &[u8; N])| {
                    *to = L::wrap(widen(from).clamp(L::RANGE.low, L::RANGE.high));
                };
                match step {
                    1 => to.iter_mut().zip(from).for_each(clamp),
                    _ => to.iter_mut().zip(from.iter().step_by(step)).for_each(clamp),
                }
                return Range::ANY;
            }
            let zero = L::default();
            let (low, high) =
                to.iter().fold((zero, zero), |(low, high), &it| (low.min(it), high.max(it)));
            Range::new(low.into(), high.into())
        },
    )
}

/// The inverse of [`load`].
pub(super) fn store<L: Lane, const N: usize>(to: &mut [[u8; N]], step: usize, from: &[L]) {
    vectorized(
        #[inline(always)]
        || {
            let write = |(to, &from): (&mut [u8; N], &L)| {
                to.copy_from_slice(&from.into().to_le_bytes()[..N]);
            };
            match step {
                1 => to.iter_mut().zip(from).for_each(write),
                _ => to.iter_mut().step_by(step).zip(from).for_each(write),
            }
        },
    )
}

#[inline(always)]
fn widen<const N: usize>(bytes: &[u8; N]) -> i64 {
    let mut word = [0; size_of::<i64>()];
    word[..N].copy_from_slice(bytes);
    i64::from_le_bytes(word)
}
