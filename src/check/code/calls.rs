//! Calls of the file's own functions, and of the names of records and tiles.

use super::arguments::{labels, match_arguments};
use crate::builtins::{self, Role};
use crate::check::Checker;
use crate::check::advice::Expected;
use crate::check::messages::error;
use crate::check::state::{Entity, FieldDecl, Referent, Task};
use crate::check::types::item_of;
use crate::diagnostic::Span;
use crate::program::{Expr, ExprKind, FunctionId, Type};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    pub(super) fn call(
        &mut self,
        callee: &'a ast::Expr,
        arguments: &'a [ast::Argument],
        hint: &Type,
        span: Span,
    ) -> Expr {
        let name = match &callee.kind {
            ast::ExprKind::Name(name) => name,
            ast::ExprKind::Field { base, name } => return self.method(base, name, arguments, span),
            _ => {
                let message = "only a name can be called";
                return self.refuse(
                    error("not-callable", callee.span, message).help("to multiply, write `*`"),
                );
            }
        };
        // A variable does not hide a function, so `let count = count(xs)` leaves `count` usable.
        match self.names.entity(&name.text) {
            Some(entity @ Entity::Function(id)) => {
                self.mentions.add(name.span, Referent::Entity(entity));
                self.call_function(id, name, arguments, span)
            }
            Some(entity @ Entity::Record(id)) => {
                self.mentions.add(name.span, Referent::Entity(entity));
                let fields = self.record_fields(id, name.span);
                let members = self.arguments(name, &fields, arguments, span);
                Expr::new(ExprKind::Compound(members), Type::Record(id), span)
            }
            Some(Entity::Tile(..)) => self.make_tile(name, arguments, hint, span),
            Some(Entity::Unreadable) => self.unknown(span),
            _ if builtins::lookup(Role::Function, &name.text).next().is_some() => {
                self.call_builtin(name, arguments, hint, span)
            }
            _ => {
                self.check_arguments_only(arguments);
                match self.advisor().not_callable(name) {
                    Some(mistake) => self.refuse(mistake),
                    None => self.unknown_name(name, Expected::Function),
                }
            }
        }
    }

    /// Checks the arguments of a call that is itself a mistake, since they may have mistakes of
    /// their own.
    pub(super) fn check_arguments_only(&mut self, arguments: &'a [ast::Argument]) {
        for argument in arguments {
            self.operand(&argument.value, &Type::Unknown);
        }
    }

    fn call_function(
        &mut self,
        id: FunctionId,
        name: &ast::Name,
        arguments: &'a [ast::Argument],
        span: Span,
    ) -> Expr {
        let parameters = self.sources.functions[id.index()].1.clone();
        let arguments = self.arguments(name, &parameters, arguments, span);
        if self.program[id].result == Type::Unknown && !self.demand(Task::Function(id), name.span) {
            return self.unknown(span);
        }
        Expr::new(ExprKind::Call(id, arguments), self.program[id].result.clone(), span)
    }

    /// Checks the arguments of a call, and gives a value for each parameter in order, with the
    /// defaults filled in.
    fn arguments(
        &mut self,
        callee: &ast::Name,
        decls: &[FieldDecl<'a>],
        arguments: &'a [ast::Argument],
        span: Span,
    ) -> Vec<Expr> {
        let parameters = decls.iter().map(|decl| (decl.name.text.as_str(), decl.default.is_some()));
        let positions =
            match match_arguments(parameters.clone(), arguments.len(), &labels(arguments)) {
                Ok(positions) => positions,
                Err(mismatch) => {
                    let names: Vec<_> = parameters.map(|(name, _)| name).collect();
                    let mistake = mismatch.explain(callee, &names, arguments, span);
                    let declared =
                        self.names.get(callee.text.as_str()).map_or(span, |declared| declared.span);
                    self.report(mistake.at(declared, "declared here"));
                    self.check_arguments_only(arguments);
                    return Vec::new();
                }
            };
        let mut given: Vec<Option<Expr>> = vec![None; decls.len()];
        for (argument, position) in arguments.iter().zip(positions) {
            given[position] = Some(self.expect(&argument.value, &decls[position].ty));
        }
        let values = given.into_iter().zip(decls);
        values
            .filter_map(|(given, decl)| {
                given.or_else(|| Some(self.default_value(decl.default?, span)))
            })
            .collect()
    }

    pub(super) fn make_tile(
        &mut self,
        name: &ast::Name,
        arguments: &'a [ast::Argument],
        hint: &Type,
        span: Span,
    ) -> Expr {
        let Some((tiles, variant)) = self.tile_named(name, hint) else { return self.unknown(span) };
        let message = match (&self.program[tiles].variants[variant].values, arguments) {
            (Some(values), [argument]) => {
                let value = self.expect(&argument.value, &item_of(&values.ty));
                return Expr::new(
                    ExprKind::MakeTile(tiles, variant, value.into()),
                    Type::Tile(tiles),
                    span,
                );
            }
            (Some(_), _) => format!("the tile `{}` takes one value", name.text),
            (None, _) => {
                format!("the tile `{}` has no value, so it takes no parentheses", name.text)
            }
        };
        self.refuse(error("wrong-arguments", span, message))
    }
}
