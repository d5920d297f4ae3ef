//! Reads single values: numbers, codes, text and literals.

use std::num::IntErrorKind;

use super::Reader;
use super::scan::{self, any_number, first_line, is_blank, is_invisible, plain_number};
use crate::diagnostic::{Diagnostic, Span};
use crate::input::messages;
use crate::input::spec::{Codebook, FormSpec, Limits, TextKind};

impl Reader {
    pub(super) fn read_int(&mut self, spec: &FormSpec, limits: Limits) -> Result<i64, Diagnostic> {
        self.enter_value(spec, 1)?;
        let (value, span) = self.take_number(spec)?;
        if !limits.holds(value) {
            self.beyond_limits(spec, value, limits, span)?;
        }
        Ok(value)
    }

    pub(super) fn beyond_limits(
        &mut self,
        spec: &FormSpec,
        value: i64,
        limits: Limits,
        span: Span,
    ) -> Result<(), Diagnostic> {
        if !self.checks_limits() {
            return Ok(());
        }
        self.starts_beyond_limits |= span.range().start == self.first;
        self.note_beyond_limits(spec, messages::beyond_limits(spec, value, limits), limits, span)
    }

    pub(super) fn note_beyond_limits(
        &mut self,
        spec: &FormSpec,
        message: String,
        limits: Limits,
        span: Span,
    ) -> Result<(), Diagnostic> {
        let make = if self.strict { Diagnostic::error } else { Diagnostic::warning };
        let finding = make("beyond-limits", message)
            .at_input(span, messages::known_numbers(limits))
            .at(spec.span, "declared here");
        if self.strict {
            return self.breach(finding);
        }
        self.findings
            .push(finding.help("only the first is shown; `rulesim validate` lists them all"));
        Ok(())
    }

    /// Whether values are still tested against their limits. A lenient reader warns only once.
    pub(super) fn checks_limits(&self) -> bool {
        self.strict || self.findings.is_empty()
    }

    #[inline]
    pub(super) fn take_number(&mut self, spec: &FormSpec) -> Result<(i64, Span), Diagnostic> {
        let bytes = &self.scanner.text().as_bytes()[self.scanner.at..];
        let may_touch = spec.followed_by_character || !spec.terminators.is_empty();
        if let Some((value, length)) = plain_number(bytes).filter(|_| !spec.packed)
            && (may_touch || bytes.get(length).is_none_or(u8::is_ascii_whitespace))
        {
            return Ok((value, self.scanner.advance(length)));
        }
        self.take_unusual_number(spec)
    }

    fn take_unusual_number(&mut self, spec: &FormSpec) -> Result<(i64, Span), Diagnostic> {
        let token = self.scanner.token(spec.packed, &spec.terminators);
        let span = Span::new(self.scanner.at, self.scanner.at + token.len());
        let value = any_number(token).map_err(|error| match error.kind() {
            IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => {
                messages::too_large(spec, token, span)
            }
            _ => self.blame(messages::not_a_number(spec, token, span)),
        })?;
        if self.strict && token != value.to_string() {
            let message = format!("a judge would write {} as `{value}`", messages::quoted(token));
            let breach = Diagnostic::error("unusual-number", message).at_input(span, "here");
            self.breach(breach.help(format!("write `{value}`")))?;
        }
        Ok((value, self.scanner.advance(span.range().len())))
    }

    /// The symbol of the next token if that is a code, and the token's length.
    #[inline]
    pub(super) fn peek_code(&self, spec: &FormSpec, codebook: &Codebook) -> (Option<i64>, usize) {
        if spec.packed
            && let Some((symbol, length)) = codebook.longest_word(self.scanner.rest())
        {
            return (Some(symbol), length);
        }
        let token = self.scanner.token(spec.packed, &spec.terminators);
        let symbol = codebook.of_text(token).or_else(|| {
            let plain = plain_number(token.as_bytes()).filter(|found| found.1 == token.len());
            let unusual = || any_number(token).ok().filter(|_| !self.strict);
            codebook.of_number(plain.map(|found| found.0).or_else(unusual)?)
        });
        (symbol, token.len())
    }

    pub(super) fn take_code(
        &mut self,
        spec: &FormSpec,
        codebook: &Codebook,
    ) -> Result<i64, Diagnostic> {
        let (symbol, length) = self.peek_code(spec, codebook);
        let span = self.scanner.advance(length);
        if let Some(symbol) = symbol {
            return Ok(symbol);
        }
        let stand_in = codebook.entries().first().map(|entry| entry.1);
        self.unknown_code(spec, span, &messages::known_codes(codebook), stand_in.is_some())?;
        Ok(stand_in.unwrap_or(0))
    }

    /// Reports an unknown code. If the caller `has_stand_in` to give for it, a strict reader goes
    /// on.
    pub(super) fn unknown_code(
        &mut self,
        spec: &FormSpec,
        span: Span,
        known: &str,
        has_stand_in: bool,
    ) -> Result<(), Diagnostic> {
        let error = messages::unknown_code(spec, &self.scanner.text()[span.range()], span, known);
        let error = self.explain(self.blame(error));
        if !has_stand_in || error.code() != "unknown-code" {
            return Err(error);
        }
        self.used_stand_in = true;
        self.breach(error)
    }

    pub(super) fn read_text(
        &mut self,
        spec: &FormSpec,
        kind: TextKind,
    ) -> Result<String, Diagnostic> {
        let starts_line = !self.layout.is_mid_line();
        if kind == TextKind::Line && !starts_line && self.scanner.breaks > 0 {
            return Ok(String::new());
        }
        self.enter_value(spec, 1)?;
        if kind == TextKind::Line && !spec.packed {
            return self.take_line(spec);
        }
        let token =
            self.scanner.token(spec.packed || kind == TextKind::Character, &spec.terminators);
        let token = token.to_owned();
        self.refuse_indented_word(spec)?;
        self.scanner.advance(token.len());
        Ok(token)
    }

    /// Takes a literal. A space in it matches any amount of space in the text, or none.
    pub(super) fn read_literal(
        &mut self,
        spec: &FormSpec,
        literal: &str,
    ) -> Result<(), Diagnostic> {
        if literal.is_empty() {
            return self.refuse_space(spec);
        }
        for (index, word) in literal.split_whitespace().enumerate() {
            self.enter_value(spec, 0)?;
            if !self.scanner.rest().starts_with(word) {
                let token = self.scanner.token(false, &[]);
                let span = Span::new(self.scanner.at, self.scanner.at + token.len());
                let found = messages::quoted(token);
                let message = format!("the input should have `{word}` here, but has {found}");
                let error = Diagnostic::error("missing-text", message)
                    .at_input(span, format!("expected `{word}`"))
                    .at(spec.span, "declared here");
                return Err(self.blame(error));
            }
            if index > 0 || literal.starts_with(' ') {
                self.demand_space(spec, literal)?;
            }
            self.scanner.advance(word.len());
        }
        if literal.ends_with(' ') {
            self.demand_space(spec, literal)?;
        }
        Ok(())
    }

    /// Takes the rest of the line. Text that starts a line keeps whatever indentation the other
    /// lines do not share.
    fn take_line(&mut self, spec: &FormSpec) -> Result<String, Diagnostic> {
        let mut indent = self.scanner.margin();
        if indent > 0 {
            let shared = *self.indentation.get_or_insert_with(|| self.scanner.indentation());
            indent = indent.saturating_sub(shared);
            if shared > 0 {
                self.refuse_indentation(spec)?;
            }
        }
        let line = first_line(self.scanner.rest());
        let terminators =
            |&(at, _): &(usize, char)| scan::starts_with_any(&line[at..], &spec.terminators);
        let end = line.char_indices().find(terminators).map_or(line.len(), |(at, _)| at);
        let line = line[..end].trim_end_matches(is_blank);
        let visible = line.chars().filter(|&it| !is_invisible(it));
        let plain = visible.map(|it| if is_blank(it) { ' ' } else { it });
        let text = std::iter::repeat_n(' ', indent).chain(plain).collect();
        let line = self.scanner.advance(line.len());
        self.refuse_special_space(line.range())?;
        Ok(text)
    }
}
