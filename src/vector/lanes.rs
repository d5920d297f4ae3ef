//! The loops over the lanes of a strip. They are plain Rust, which the compiler vectorises.
//!
//! Those of the steps are inlined into a caller that is [`vectorized`]. A mask is 0 or 1 in each lane.

use crate::ir::{BinaryOp, Range};

/// A number that is narrower than a word.
pub(super) trait Lane: Copy + Default + Ord + Into<i64> {
    const BITS: u32;
    const RANGE: Range = Range::new(-1 << (Self::BITS - 1), (1 << (Self::BITS - 1)) - 1);

    /// Keeps the low bits.
    fn wrap(word: i64) -> Self;

    /// Divides by way of a reciprocal, and rounds down.
    fn divide(self, factor: Self, shift: u32) -> Self;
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
            fn divide(self, factor: Self, shift: u32) -> Self {
                let flip = self >> (Self::BITS - 1);
                let (a, b) =
                    ((self ^ flip) as $unsigned as $double, factor as $unsigned as $double);
                (((a * b) >> Self::BITS) as $unsigned >> (shift % Self::BITS)) as Self ^ flip
            }
        }
    };
}
lane!(i8, u8, u16);
lane!(i16, u16, u32);
lane!(i32, u32, u64);

/// Runs code that has been compiled for the widest vectors that this processor has. The closure
/// must be inlined.
#[inline(always)]
pub(crate) fn vectorized<T>(work: impl FnOnce() -> T) -> T {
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
#[inline(always)]
pub(super) fn binary<L: Lane>(op: BinaryOp, to: &mut [L], a: &[L], b: &[L]) {
    macro_rules! loops {
        ($($op:ident)*) => {
            match op {
                $(BinaryOp::$op => update(to, a, b, |_, a, b| BinaryOp::$op.apply(a, b)),)*
                _ => unreachable!("{op:?} has no loop"),
            }
        };
    }
    loops!(Add Sub Mul And Or Xor Min Max Eq Ne Lt Le Below)
}

#[inline(always)]
pub(super) fn select<L: Lane>(to: &mut [L], test: &[L], a: &[L], b: &[L]) {
    for ((to, &test), (&a, &b)) in to.iter_mut().zip(test).zip(a.iter().zip(b)) {
        *to = if test != L::default() { a } else { b };
    }
}

#[inline(always)]
pub(super) fn restrict<L: Lane>(to: &mut [L], mask: &[L], test: &[L], truth: bool) {
    match truth {
        true => update(to, mask, test, |_, mask, test| if test != 0 { mask } else { 0 }),
        false => update(to, mask, test, |_, mask, test| if test == 0 { mask } else { 0 }),
    }
}

/// Writes only the lanes of the mask.
#[inline(always)]
pub(super) fn blend<L: Lane>(to: &mut [L], mask: &[L], from: &[L]) {
    update(to, mask, from, |old, mask, new| old ^ (old ^ new) & -mask);
}

#[inline(always)]
pub(super) fn add_masked<L: Lane>(to: &mut [L], mask: &[L], more: &[L]) {
    update(to, mask, more, |old, mask, more| old + (more & -mask));
}

/// Rounds down. The divisor is at least 2, and the method is that of `engine::reciprocal`.
#[inline(always)]
pub(super) fn divide<L: Lane>(to: &mut [L], dividends: &[L], divisor: i64) {
    let shift = (divisor - 1).ilog2();
    let factor = L::wrap(((1_u64 << (L::BITS + shift)) / divisor as u64 + 1) as i64);
    for (to, dividend) in to.iter_mut().zip(dividends) {
        *to = dividend.divide(factor, shift);
    }
}

#[inline(always)]
pub(super) fn masked_sum<L: Lane>(mask: &[L], lanes: &[L]) -> i64 {
    let mut sum = 0;
    for (&mask, &lane) in mask.iter().zip(lanes) {
        sum += L::wrap(lane.into() & -mask.into()).into();
    }
    sum
}

#[inline(always)]
pub(super) fn any<L: Lane>(mask: &[L]) -> bool {
    let mut greatest = L::default();
    for &lane in mask {
        greatest = greatest.max(lane);
    }
    greatest != L::default()
}

/// Gives each lane a function of itself and of two others. The compiler sees that words which come
/// from lanes and go back to them need not be words.
#[inline(always)]
fn update<L: Lane>(to: &mut [L], a: &[L], b: &[L], new: impl Fn(i64, i64, i64) -> i64) {
    for (to, (&a, &b)) in to.iter_mut().zip(a.iter().zip(b)) {
        *to = L::wrap(new((*to).into(), a.into(), b.into()));
    }
}

/// Reads numbers of `N` bytes, each `step` of those after the last. It gives bounds that take no
/// more bits than the numbers do. Unless it `clamps`, one that does not fit a lane wraps.
pub(super) fn load<L: Lane, const N: usize>(
    to: &mut [L],
    from: &[[u8; N]],
    step: usize,
    clamps: bool,
) -> Range {
    #[inline(always)]
    fn convert<'a, L: Lane, const N: usize>(
        to: &mut [L],
        from: impl Iterator<Item = &'a [u8; N]>,
        narrow: impl Fn(i64) -> i64,
    ) -> i64 {
        let mut bits = 0;
        for (to, from) in to.iter_mut().zip(from) {
            *to = L::wrap(narrow(widen(from)));
            bits |= widen(from);
        }
        bits
    }
    let clamp = |number: i64| number.clamp(L::RANGE.low, L::RANGE.high);
    vectorized(
        #[inline(always)]
        || {
            let bits = match (step, clamps) {
                (1, false) => convert(to, from.iter(), |number| number),
                (1, true) => convert(to, from.iter(), clamp),
                _ => convert(to, from.iter().step_by(step), clamp),
            };
            if bits >= 0 {
                return Range::new(0, bits);
            }
            let magnitudes =
                from.iter().step_by(step).map(|it| widen(it) ^ widen(it) >> (i64::BITS - 1));
            let bits = magnitudes.fold(0, |bits, magnitude| bits | magnitude);
            Range::new(!bits, bits)
        },
    )
}

/// The inverse of [`load`].
pub(super) fn store<L: Lane, const N: usize>(to: &mut [[u8; N]], step: usize, from: &[L]) {
    let bytes = |lane: L| *lane.into().to_le_bytes().first_chunk().expect("a word is the widest");
    vectorized(
        #[inline(always)]
        || match step {
            1 => {
                for (to, &from) in to.iter_mut().zip(from) {
                    *to = bytes(from);
                }
            }
            _ => to.iter_mut().step_by(step).zip(from).for_each(|(to, &from)| *to = bytes(from)),
        },
    );
}

#[inline(always)]
fn widen<const N: usize>(bytes: &[u8; N]) -> i64 {
    let mut word = [0; size_of::<i64>()];
    // `copy_from_slice` would be a call in a build without LTO, and then no loop is vectorised.
    *word.first_chunk_mut().expect("a word is the widest") = *bytes;
    i64::from_le_bytes(word)
}
