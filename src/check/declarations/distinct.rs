//! `distinct`, which says that a form reads something different each time within a list or a grid.
//!
//! The word is also a good name. Where it could be either, an item of that name wins.

use super::forms::FormContext;
use crate::builtins::Builtin;
use crate::check::Checker;
use crate::check::messages::error;
use crate::check::state::Entity;
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Count, Expr, Form, FormKind, Type};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    /// Checks `distinct FORM` outside a grid.
    pub(super) fn distinct_form(
        &mut self,
        word: &'a ast::Name,
        of: &'a ast::Form,
        context: FormContext<'a>,
    ) -> Option<Form> {
        let form = self.form(of, context)?;
        let form = self.after_distinct(word, of, form);
        if form.distinct && !context.is_in_list {
            let help = "write `N distinct values of FORM`, `N distinct lines { ... }`, or in the \
                        lines of a list, `FIELD: distinct FORM`";
            let message = "this is read only once, so there is nothing for it to differ from";
            self.report(error("misplaced", word.span, message).help(help));
        }
        Some(form)
    }

    /// Marks a form that follows the word. But if that names a number, `distinct -1..9` subtracts.
    pub(super) fn after_distinct(
        &mut self,
        word: &'a ast::Name,
        source: &ast::Form,
        form: Form,
    ) -> Form {
        let is_subtraction = self.names_a_value(word)
            && matches!(&source.kind, ast::FormKind::Range { low, .. } if starts_with_minus(low));
        match form.kind {
            FormKind::Int(Some((low, high))) if is_subtraction => {
                let (name, span) = (self.name(word, &Type::Int), word.span.to(low.span));
                let terms = vec![self.coerce(name, &Type::Int), low];
                let low = Expr::builtin(Builtin::Add, terms, Type::Int, span);
                Form { kind: FormKind::Int(Some((low, high))), ..form }
            }
            _ => Form { distinct: true, ..form },
        }
    }

    /// Whether what stands before `values` or `lines` is the keyword, and no count.
    pub(super) fn is_distinct_keyword(&self, count: &ast::Expr) -> bool {
        matches!(&count.kind, ast::ExprKind::Name(word) if word.text == ast::DISTINCT && !self.names_a_value(word))
    }

    /// Refuses a list that is always longer than its distinct items allow.
    pub(super) fn refuse_too_few_values(&mut self, count: &Count, item: &Form, span: Span) {
        let (Count::Exactly(count), true, FormKind::Int(Some((low, high)))) =
            (count, item.distinct, &item.kind)
        else {
            return;
        };
        if let [Some(count), Some(low), Some(high)] = [count, low, high].map(|it| self.fold_int(it))
            && low <= high
            && i128::from(count) > i128::from(high) - i128::from(low) + 1
        {
            let message = format!("there are not {count} different numbers in {low}..{high}");
            self.report(error("bad-range", span, message).help("widen the range"));
        }
    }

    /// Warns of `lines of distinct { ... }`, which declares a record.
    pub(super) fn warn_of_record_named_distinct(&mut self, item: &ast::Form) {
        if let ast::FormKind::Record { name: Some(name), .. } = &item.kind
            && name.text == ast::DISTINCT
            && self.names.declared_at(name).is_some()
        {
            self.report(
                Diagnostic::warning("bad-name", "this gives the record the name `distinct`")
                    .at(name.span, "")
                    .help("if no two lines are alike, write `N distinct lines { ... }`"),
            );
        }
    }

    fn names_a_value(&self, word: &ast::Name) -> bool {
        self.scope.find(&word.text).is_some()
            || matches!(self.names.entity(&word.text), Some(Entity::Global(_) | Entity::Unreadable))
    }
}

fn starts_with_minus(expr: &ast::Expr) -> bool {
    match &expr.kind {
        ast::ExprKind::Binary { left, .. } => starts_with_minus(left),
        kind => matches!(kind, ast::ExprKind::Negate(_)),
    }
}
