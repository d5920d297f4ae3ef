//! The codes that an input writes, and the symbols that they are read as.

use std::cmp::Reverse;

use super::spec::{FormSpec, Limits};
use crate::program::Code;

/// Maps the codes that the input writes to symbols. A symbol is the number by which a source gives
/// a value: the number of a tile, an index into a list of values, or a [`placing_symbol`].
#[derive(Clone, Debug)]
pub(crate) struct Codebook {
    /// Each code and its symbol, in the order of their declaration.
    pub(super) entries: Vec<(Code, i64)>,
    /// The codes that are numbers, in ascending order, each with its symbol.
    numbers: Vec<(i64, i64)>,
    /// The symbols of the codes that are one ASCII character, and otherwise `NO_SYMBOL`.
    pub(super) by_byte: Box<[i64; 256]>,
    /// The codes that are texts of several characters, the longest first, each with its symbol.
    words: Vec<(String, i64)>,
}

pub(super) const NO_SYMBOL: i64 = i64::MIN;
/// No value of a grid is below this, which leaves room for the symbols of `placing`.
pub(super) const LEAST_VALUE: i64 = i64::MIN + (1 << 20);

/// The symbol of a grid's code that places a piece.
pub(crate) fn placing_symbol(placing: usize) -> i64 {
    NO_SYMBOL + 1 + placing as i64
}

/// The inverse of [`placing_symbol`].
pub(super) fn placing_of(symbol: i64) -> Option<usize> {
    (symbol < LEAST_VALUE).then(|| symbol.abs_diff(placing_symbol(0)) as usize)
}

impl Codebook {
    /// The codes that can be read in a form which is not a grid.
    pub fn of_form(spec: &FormSpec, mut entries: Vec<(Code, i64)>) -> Self {
        entries.retain(|(code, _)| !spec.packed || code.can_be_packed(false));
        Self::new(entries)
    }

    pub(super) fn new(entries: Vec<(Code, i64)>) -> Self {
        let mut by_byte = Box::new([NO_SYMBOL; 256]);
        let (mut numbers, mut words) = (Vec::new(), Vec::new());
        for (code, symbol) in &entries {
            if let [byte] = *spelling(code).as_bytes() {
                by_byte[usize::from(byte)] = *symbol;
            }
            match code {
                Code::Int(number) => numbers.push((*number, *symbol)),
                Code::Text(text) if text.chars().count() > 1 => words.push((text.clone(), *symbol)),
                Code::Text(_) => {}
            }
        }
        numbers.sort_unstable();
        words.sort_by_key(|(word, _)| Reverse(word.len()));
        Self { entries, numbers, by_byte, words }
    }

    pub(super) fn entries(&self) -> &[(Code, i64)] {
        &self.entries
    }

    #[inline]
    pub(super) fn of_number(&self, number: i64) -> Option<i64> {
        // Codes are nearly always consecutive numbers, which saves the search.
        let guess = number.wrapping_sub(self.numbers.first()?.0) as usize;
        if let Some(&(_, symbol)) = self.numbers.get(guess).filter(|entry| entry.0 == number) {
            return Some(symbol);
        }
        let index = self.numbers.binary_search_by_key(&number, |entry| entry.0).ok()?;
        Some(self.numbers[index].1)
    }

    pub(super) fn of_text(&self, token: &str) -> Option<i64> {
        if let &[byte] = token.as_bytes()
            && self.by_byte[usize::from(byte)] != NO_SYMBOL
        {
            return Some(self.by_byte[usize::from(byte)]);
        }
        let spelt = |code: &Code| matches!(code, Code::Text(text) if text == token);
        self.entries.iter().find(|entry| spelt(&entry.0)).map(|entry| entry.1)
    }

    /// The symbol and the length of the longest code of several characters that a text starts with.
    pub(super) fn longest_word(&self, text: &str) -> Option<(i64, usize)> {
        let (word, symbol) = self.words.iter().find(|(word, _)| text.starts_with(word))?;
        Some((*symbol, word.len()))
    }

    /// The longer codes that start with this one.
    pub(super) fn extensions(&self, code: &str) -> impl Iterator<Item = &str> {
        let words = self.words.iter().map(|(word, _)| word.as_str());
        words.filter(move |word| word.len() > code.len() && word.starts_with(code))
    }

    /// The range of what `position` gives.
    pub(super) fn positions(&self) -> Limits {
        Limits::counted(0, self.entries.len() as i64)
    }

    /// The index among the entries of the first code for a symbol.
    pub(super) fn position(&self, symbol: i64) -> Option<usize> {
        self.entries.iter().position(|entry| entry.1 == symbol)
    }
}

pub(super) fn spelling(code: &Code) -> String {
    match code {
        Code::Int(number) => number.to_string(),
        Code::Text(text) => text.clone(),
    }
}
