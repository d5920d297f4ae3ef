//! Reads a row of a grid that is laid out as a judge writes it, through a table of bytes.

use super::scan::plain_number;
use crate::input::spec::{Alphabet, GridSpec, Limits, NO_SYMBOL};

/// The fast path. It gives up on any row that `Reader::row_by_values`, its twin, might complain of.
pub(super) struct FastRowReader<'a> {
    grid: &'a GridSpec,
    /// The symbol of each value that is one byte, and otherwise `NO_SYMBOL`.
    by_byte: [i64; 256],
    /// The numbers that are their own symbols.
    numbers: Limits,
}

impl<'a> FastRowReader<'a> {
    pub fn new(grid: &'a GridSpec, limits: Limits, checks_limits: bool) -> Self {
        let numbers = match grid.alphabet {
            Alphabet::Numbers if !checks_limits => Limits::ANY,
            Alphabet::Numbers | Alphabet::BoundedNumbers => limits,
            Alphabet::Codes | Alphabet::Characters => Limits::NONE,
        };
        let mut by_byte = *grid.codebook.by_byte;
        for byte in b'!'..=b'~' {
            let (symbol, digit) =
                (&mut by_byte[usize::from(byte)], i64::from(byte) - i64::from(b'0'));
            if *symbol == NO_SYMBOL && grid.alphabet == Alphabet::Characters {
                *symbol = i64::from(byte);
            } else if *symbol == NO_SYMBOL && byte.is_ascii_digit() && numbers.holds(digit) {
                *symbol = digit;
            }
        }
        Self { grid, by_byte, numbers }
    }

    /// Fills in the symbols of the row that the bytes start with, and gives its length in bytes.
    pub fn row(&self, bytes: &[u8], columns: usize, symbols: &mut Vec<i64>) -> Option<usize> {
        let packed = bytes.get(..columns)?;
        symbols.resize(columns, 0);
        if self.grid.spec.packed {
            for (symbol, &byte) in symbols.iter_mut().zip(packed) {
                *symbol = self.by_byte[usize::from(byte)];
                if *symbol == NO_SYMBOL {
                    return None;
                }
            }
            return Some(columns);
        }
        self.narrow_row(bytes, symbols).or_else(|| self.wide_row(bytes, symbols))
    }

    /// A row of single characters, each with one space after it.
    fn narrow_row(&self, bytes: &[u8], symbols: &mut [i64]) -> Option<usize> {
        let (pairs, _) = bytes.get(..2 * symbols.len())?.as_chunks::<2>();
        let (&[last, after], pairs) = pairs.split_last()?;
        for (symbol, &[byte, space]) in symbols.iter_mut().zip(pairs) {
            *symbol = self.by_byte[usize::from(byte)];
            if *symbol == NO_SYMBOL || space != b' ' {
                return None;
            }
        }
        let symbol = self.by_byte[usize::from(last)];
        *symbols.last_mut()? = symbol;
        (symbol != NO_SYMBOL && after.is_ascii_whitespace()).then(|| 2 * pairs.len() + 1)
    }

    /// A row of numbers of any length, with any spaces between them.
    fn wide_row(&self, bytes: &[u8], symbols: &mut [i64]) -> Option<usize> {
        let has_codes = !self.grid.codebook.entries().is_empty();
        let mut at = 0;
        for symbol in symbols {
            while matches!(bytes.get(at)?, b' ' | b'\t') {
                at += 1;
            }
            let (found, length) = match plain_number(&bytes[at..]) {
                Some((number, length)) => {
                    let code = if has_codes { self.grid.codebook.of_number(number) } else { None };
                    (code.or(self.numbers.holds(number).then_some(number))?, length)
                }
                None => (self.by_byte[usize::from(bytes[at])], 1),
            };
            at += length;
            if found == NO_SYMBOL || !bytes.get(at).is_none_or(u8::is_ascii_whitespace) {
                return None;
            }
            *symbol = found;
        }
        Some(at)
    }
}
