//! Text, which is a list of Unicode code points.

use memchr::memmem;

use super::{EMPTY, Handle, Heap, header};
use crate::diagnostic::Diagnostic;
use crate::runtime::context::{ASCII_CHARACTERS, CHARACTERS};
use crate::runtime::schema::LayoutId;
use crate::runtime::{Fallible, U32_SIZE, WORD_SIZE};

impl Heap {
    pub fn text_of(&mut self, text: &str) -> Fallible<Handle> {
        let length = text.chars().count() as i64;
        self.list_from(length, text.chars().map(|character| character as i64))
    }

    pub fn string(&self, text: Handle) -> String {
        self.characters_of(text).collect()
    }

    pub fn characters_of(&self, text: Handle) -> impl Iterator<Item = char> + '_ {
        self.contents(text).filter_map(|code| char::from_u32(code as u32))
    }

    /// Whether a text holds another.
    pub fn contains_text(&self, whole: Handle, part: Handle) -> bool {
        let bytes =
            |text| self.memory.bytes(self.data(text), (self.len(text) * WORD_SIZE) as usize);
        let (whole, part) = (bytes(whole), bytes(part));
        // A match that straddles two characters is none, and may hide one that overlaps it.
        let mut from = 0;
        while let Some(found) = memmem::find(&whole[from..], part) {
            if found.is_multiple_of(size_of::<i64>()) {
                return true;
            }
            from += found.next_multiple_of(size_of::<i64>());
        }
        false
    }

    /// The texts of a list end to end, with another between each two.
    pub fn joined_texts(&mut self, texts: Handle, between: Handle) -> Fallible<Handle> {
        let gaps = (self.len(texts) - 1).max(0).saturating_mul(self.len(between));
        let length = self.contents(texts).fold(gaps, |sum, it| sum.saturating_add(self.len(it)));
        let whole = self.create(LayoutId::WORDS, length)?;
        let (items, mut at) = (self.data(texts), self.data(whole));
        for index in 0..self.len(texts) {
            let item = self.memory.word(items + index * WORD_SIZE);
            for part in [if index > 0 { between } else { EMPTY }, item] {
                let (from, size) = (self.data(part), self.len(part) * WORD_SIZE);
                match size {
                    0 => {}
                    WORD_SIZE => self.memory.set_word(at, self.memory.word(from)),
                    _ => self.memory.copy(from, at, size as usize),
                }
                at += size;
            }
        }
        self.memory.set_u32(whole + header::LENGTH, length);
        Ok(whole)
    }

    /// The text of one character. Lowered code looks in [`CHARACTERS`] by itself first.
    pub fn character(&mut self, code: i64) -> Fallible<Handle> {
        if !(0..ASCII_CHARACTERS).contains(&code) {
            if u32::try_from(code).ok().and_then(char::from_u32).is_none() {
                let message = format!("no character has the number {code}");
                return Err(Diagnostic::error("bad-character", message));
            }
            return self.list_of(LayoutId::WORDS, &[code]);
        }
        let known = CHARACTERS + code * U32_SIZE;
        if self.memory.u32_at(known) == EMPTY {
            let text = self.list_of(LayoutId::WORDS, &[code])?;
            self.retain(text);
            self.memory.set_u32(known, text);
        }
        Ok(self.memory.u32_at(known))
    }

    pub fn not_one_character(&self, text: Handle) -> Diagnostic {
        Diagnostic::error("bad-character", format!("{:?} is not one character", self.string(text)))
    }

    pub fn split(&mut self, text: Handle, separator: Handle) -> Fallible<Handle> {
        let (text, separator) = (self.string(text), self.string(separator));
        let parts = self.create(LayoutId::HANDLES, 0)?;
        for part in text.split(&separator).filter(|part| !part.is_empty()) {
            let part = self.text_of(part)?;
            self.push(parts, &[part])?;
        }
        Ok(parts)
    }

    /// Every whole number in a text. A minus sign right after a digit is a dash: `2-4`.
    pub fn numbers(&mut self, text: Handle) -> Fallible<Handle> {
        let text = self.string(text);
        let (bytes, mut end) = (text.as_bytes(), 0);
        let numbers = self.create(LayoutId::WORDS, 0)?;
        while let Some(gap) = bytes[end..].iter().position(u8::is_ascii_digit) {
            let first = end + gap;
            let signed = gap > usize::from(end > 0) && bytes[first - 1] == b'-';
            end = first + bytes[first..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            let digits = &text[first - usize::from(signed)..end];
            let number = digits.parse().map_err(|_| {
                Diagnostic::error("overflow", format!("{digits} does not fit in 64 bits"))
            })?;
            self.push(numbers, &[number])?;
        }
        Ok(numbers)
    }
}
