//! Draws a code so that it reads back as itself. Of packed codes the longest wins, so where there
//! is an `ne`, an `e` cannot follow an `n`.

use super::CaseGenerator;
use crate::diagnostic::Diagnostic;
use crate::input::messages::{has_no_code, quoted};
use crate::input::spec::{Codebook, FormSpec, Role};

/// A code that would be read in place of the shorter one at an offset, if the text went on to spell
/// it.
#[derive(Debug)]
pub(super) struct LongerCode {
    offset: usize,
    spelling: String,
}

impl CaseGenerator {
    pub(super) fn draw_code(
        &mut self,
        spec: &FormSpec,
        codebook: &Codebook,
    ) -> Result<i64, Diagnostic> {
        let (entries, positions) = (codebook.entries(), codebook.positions());
        let forced = self.forced.pop_front();
        let wanted = match forced {
            Some(symbol) => codebook.position(symbol).ok_or_else(|| has_no_code(spec))?,
            None => self.choose(spec, Role::Value, positions, positions)? as usize,
        };
        if forced.is_some() {
            self.note_forced(wanted as i64);
        }
        let tries = if forced.is_some() || self.is_in_distinct() { 1 } else { entries.len() };
        let (start, state) = (self.writer.text.len(), self.writer.state);
        let mut position = wanted;
        for next in (wanted..entries.len()).chain(0..wanted).take(tries) {
            self.writer.go_back(start, state);
            self.writer.code(&entries[next].0, spec.packed);
            position = next;
            if self.misread_code().is_none() {
                break;
            }
        }
        if position != wanted {
            self.tape.amend_number(position as i64);
        }
        self.refuse_misread_code()?;
        if spec.packed {
            let written = self.writer.text[start..].trim_start();
            let offset = self.writer.text.len() - written.len();
            let longer = codebook.extensions(written);
            self.longer_codes.extend(longer.map(|it| LongerCode { offset, spelling: it.into() }));
        }
        Ok(entries[position].1)
    }

    /// Refuses the draw if what follows a packed code has made it a longer one, and forgets the
    /// longer codes that the text can no longer spell.
    pub(super) fn refuse_misread_code(&mut self) -> Result<(), Diagnostic> {
        if let Some(longer) = self.misread_code() {
            let longer = quoted(&longer.spelling);
            let message = format!("packed values run together, and would be read as {longer}");
            return Err(Diagnostic::error("cannot-draw", message));
        }
        let text = &self.writer.text;
        self.longer_codes.retain(|longer| longer.spelling.starts_with(&text[longer.offset..]));
        Ok(())
    }

    fn misread_code(&self) -> Option<&LongerCode> {
        let text = &self.writer.text;
        self.longer_codes.iter().find(|longer| text[longer.offset..].starts_with(&longer.spelling))
    }
}
