//! `cases`: how an input shows how many it has, and the limits on that number.

use crate::check::Checker;
use crate::check::messages::error;
use crate::check::state::Entity;
use crate::diagnostic::Span;
use crate::limits::MAX_FIXED_CASES;
use crate::program::{Framing, Repetition};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    pub(super) fn define_cases(&mut self, name: &ast::Name, form: &'a ast::Form, span: Span) {
        let limits = match &form.kind {
            ast::FormKind::Int => None,
            ast::FormKind::Range { low, high, inclusive } => {
                self.case_limits([low, high], *inclusive, form.span)
            }
            _ => {
                let help = "write `int` or a range, as in `cases T: 1..100`";
                return self.report(
                    error("bad-form", form.span, "the number of cases is a number").help(help),
                );
            }
        };
        if let Some(Entity::Global(count)) = self.names.declared_at(name) {
            let (framing, count) = (Framing::Count, Some(count));
            self.program.repetition = Repetition::Cases { framing, count, limits, span };
        }
    }

    pub(super) fn define_uncounted_cases(
        &mut self,
        number: Option<&'a ast::Expr>,
        until: Option<&ast::CasesEnd>,
        span: Span,
    ) {
        let limits = number.and_then(|number| self.number_of_cases(number, until.is_some()));
        let framing = match until {
            None => Framing::Fixed(limits.map_or(1, |(count, _)| count)),
            Some(ast::CasesEnd::EndOfInput) => Framing::EndOfInput,
            Some(ast::CasesEnd::Sentinel(line)) => Framing::Sentinel(self.sentinel(line)),
        };
        if framing != Framing::Fixed(1) {
            self.refuse_rest_in_cases(span);
        }
        self.program.repetition = Repetition::Cases { framing, count: None, limits, span };
    }

    /// Checks what stands straight after `cases`, and gives it as limits.
    fn number_of_cases(&mut self, number: &'a ast::Expr, has_end: bool) -> Option<(i64, i64)> {
        match &number.kind {
            ast::ExprKind::Range { low, high, inclusive } if has_end => {
                return self.case_limits([low, high], *inclusive, number.span);
            }
            ast::ExprKind::Range { .. } => {}
            ast::ExprKind::Name(name) if self.names.entity(&name.text).is_none() => {}
            _ => {
                let count =
                    self.constant_int(number, "the number of cases", 1..=MAX_FIXED_CASES)?;
                return Some((count, count));
            }
        }
        let help = "write `cases T: 1..100` if the input starts with a count; or else `cases 10`, \
                    `cases until \"0 0\"` or `cases until end`";
        let message = "this does not say how many cases there are";
        self.report(error("bad-form", number.span, message).help(help));
        None
    }

    fn case_limits(
        &mut self,
        ends: [&'a ast::Expr; 2],
        inclusive: bool,
        span: Span,
    ) -> Option<(i64, i64)> {
        let [low, high] =
            ends.map(|end| self.constant_int(end, "a limit on the cases", 0..=i64::MAX));
        let (low, high) = (low?, high? - i64::from(!inclusive));
        if low > high {
            self.report(error("bad-range", span, "this range is empty"));
        }
        Some((low, high))
    }

    fn sentinel(&mut self, line: &ast::Literal) -> String {
        let text = line.text.trim();
        if text.is_empty() || text.contains(['\n', '\r']) {
            let help = "if nothing follows the last case, write `cases until end`";
            let message = "the cases must end at one line that is not blank";
            self.report(error("bad-form", line.span, message).help(help));
        }
        text.into()
    }

    fn refuse_rest_in_cases(&mut self, cases: Span) {
        let mut forms = self.inputs.items.iter().map(|item| item.form);
        if let Some(rest) = forms.find(|form| matches!(form.kind, ast::FormKind::Rest(_))) {
            self.report(
                error("bad-form", rest.span, "`rest of` would read the later cases too")
                    .at(cases, "the input has several")
                    .help(
                        "`lines of` ends at a blank line, and `values of` at the end of its line",
                    ),
            );
        }
    }
}
