//! Text, which is a list of Unicode code points.

use super::{Handle, Heap};
use crate::diagnostic::Diagnostic;
use crate::runtime::Fallible;
use crate::runtime::schema::LayoutId;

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

    /// The text of one character.
    pub fn character(&mut self, code: i64) -> Fallible<Handle> {
        let Some(&known) = usize::try_from(code).ok().and_then(|code| self.characters.get(code))
        else {
            if u32::try_from(code).ok().and_then(char::from_u32).is_none() {
                let message = format!("no character has the number {code}");
                return Err(Diagnostic::error("bad-character", message));
            }
            return self.list_of(LayoutId::WORDS, &[code]);
        };
        if known == 0 {
            let text = self.list_of(LayoutId::WORDS, &[code])?;
            self.retain(text);
            self.characters[code as usize] = text as u32;
        }
        Ok(self.characters[code as usize].into())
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
