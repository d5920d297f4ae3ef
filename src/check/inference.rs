//! Tells the type of a `var` that starts as `[]`, `{}` or `none` from what is assigned to it.
//!
//! A pass that meets such a variable only gathers what it can, and the file is checked again with
//! that knowledge. A file without one is checked once.

use super::code::conversions::item_of;
use super::declare::Entity;
use super::{Checker, error};
use crate::diagnostic::Span;
use crate::program::{Expr, Type};
use crate::syntax::ast;

/// One variable's type may wait for another's, but not for ever.
const MAX_PASSES: usize = 6;

#[derive(Default)]
pub(super) struct Inference {
    /// What is known of the type of each such variable, by the span of its name.
    types: foldhash::HashMap<Span, Type>,
    passes: usize,
    /// Whether no more is to be learnt, so that an open type is a mistake.
    is_last: bool,
    met_open_type: bool,
    learnt: bool,
}

impl Inference {
    /// Whether this pass has let a variable with an open type through.
    pub fn needs_another_pass(&self) -> bool {
        self.met_open_type
    }

    pub fn next_pass(self) -> Self {
        let passes = self.passes + 1;
        let is_last = !self.learnt || passes == MAX_PASSES;
        Self { types: self.types, passes, is_last, ..Self::default() }
    }
}

impl<'a> Checker<'a> {
    /// Settles the type of a value that `keyword` gives a name to.
    pub(super) fn settled(&mut self, value: Expr, name: &ast::Name, keyword: &str) -> Expr {
        if value.is_unknown() || !value.ty.has_hole() {
            return value;
        }
        let value = match self.inference.types.get(&name.span).cloned() {
            Some(ty) if value.ty.fits(&ty) => self.convert(value, &ty),
            _ => value,
        };
        if !value.ty.has_hole() {
            return value;
        }
        if matches!(keyword, "var" | "carry") && !self.inference.is_last {
            self.inference.met_open_type = true;
            return value;
        }
        let example = self.program.type_name(&value.ty).replace("none", "_?").replace('_', "int");
        let colon = if keyword == "def" { "(...):" } else { ":" };
        let help = format!("write it out, as in `{keyword} {}{colon} {example} = ...`", name.text);
        let message = format!("the type of `{}` cannot be told from this", name.text);
        self.refuse(error("needs-type", value.span, message).help(help))
    }

    /// Learns from an assignment to a variable whose type is open, and tells whether it was one.
    pub(super) fn learn_from(
        &mut self,
        target: &'a ast::Expr,
        updates: bool,
        source: &'a ast::Expr,
    ) -> bool {
        let (whole, index) = match &target.kind {
            ast::ExprKind::Index { base, index } => (&**base, Some(index)),
            _ => (target, None),
        };
        let Some((span, open)) = self.open_variable(whole) else { return false };
        let value = self.right_side(source, &Type::Unknown, &mut Vec::new()).ty;
        // What goes into a collection is taken to be there, as `path += [p.at]` means it.
        let seen = match (&open, index) {
            (Type::List(_), Some(_)) => Type::list(value),
            (_, Some(key)) => {
                Type::Map(self.infer(key).ty.definite().into(), value.definite().into())
            }
            (Type::Set(_), None) if updates && !matches!(value, Type::Map(..)) => {
                Type::Set(item_of(&value.definite()).into())
            }
            (Type::List(_), None) if updates => Type::list(item_of(&value.definite())),
            _ => value,
        };
        let known = self.inference.types.get(&span).unwrap_or(&open);
        if let Some(joined) = known.join(&seen).filter(|joined| joined != known) {
            self.inference.types.insert(span, joined);
            self.inference.learnt = true;
        }
        true
    }

    fn open_variable(&mut self, source: &ast::Expr) -> Option<(Span, Type)> {
        let ast::ExprKind::Name(name) = &source.kind else { return None };
        let variable = match (self.find_local(&name.text), self.entity(&name.text)) {
            (Some(id), _) => &self.program[id],
            (None, Some(Entity::Global(id))) if self.program[id].mutable => {
                self.read_global(id, name.span);
                &self.program[id]
            }
            _ => return None,
        };
        let is_open = variable.ty != Type::Unknown && variable.ty.has_hole();
        (is_open && self.inference.met_open_type).then(|| (variable.span, variable.ty.clone()))
    }
}
