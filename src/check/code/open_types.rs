//! Infers the type of a `var` that starts as `[]`, `{}` or `none` from what is assigned to it.
//! `Inference` carries what is learnt from one pass to the next.

use crate::check::Checker;
use crate::check::messages::error;
use crate::check::state::Entity;
use crate::check::types::item_of;
use crate::diagnostic::Span;
use crate::program::{Expr, Type};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    /// Fills the holes in the type of a value that a `let`, a `var`, a `carry` or a `def` names,
    /// with what earlier passes have learnt. `keyword` says which. A hole that no later pass can
    /// fill is an error.
    pub(in crate::check) fn close_type(
        &mut self,
        value: Expr,
        name: &ast::Name,
        keyword: &str,
    ) -> Expr {
        if value.is_unknown() || !value.ty.has_hole() {
            return value;
        }
        let value = match self.inference.type_of(name.span).cloned() {
            Some(ty) if value.ty.fits(&ty) => self.convert(value, &ty),
            _ => value,
        };
        if !value.ty.has_hole() {
            return value;
        }
        if matches!(keyword, "var" | "carry") && self.inference.postpone() {
            return value;
        }
        let example = self.program.type_name(&value.ty).replace("none", "_?").replace('_', "int");
        let colon = if keyword == "def" { "(...):" } else { ":" };
        let help = format!("write it out, as in `{keyword} {}{colon} {example} = ...`", name.text);
        let message = format!("the type of `{}` cannot be told from this", name.text);
        self.refuse(error("needs-type", value.span, message).help(help))
    }

    /// If an assignment is to a variable whose type is open, learns from it and gives `true`. The
    /// assignment is then not checked until a later pass. `updates` says that it is `+=` or the
    /// like.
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
        // An optional that goes into a collection is taken to be unwrapped, as in `path += [p.at]`.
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
        self.inference.learn(span, &open, &seen);
        true
    }

    /// The span of the declaration and the type of the variable that an expression names, if that
    /// type is open.
    fn open_variable(&mut self, source: &ast::Expr) -> Option<(Span, Type)> {
        let ast::ExprKind::Name(name) = &source.kind else { return None };
        let variable = match (self.scope.find(&name.text), self.names.entity(&name.text)) {
            (Some(id), _) => &self.program[id],
            (None, Some(Entity::Global(id))) if self.program[id].mutable => {
                self.read_global(id, name.span);
                &self.program[id]
            }
            _ => return None,
        };
        let is_open = variable.ty != Type::Unknown && variable.ty.has_hole();
        (is_open && self.inference.needs_another_pass())
            .then(|| (variable.span, variable.ty.clone()))
    }
}
