//! Patterns, which take a tuple, a record or a list apart.

use crate::check::Checker;
use crate::check::messages::error;
use crate::diagnostic::Span;
use crate::program::{Pattern, Type};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    /// Declares the names of a pattern that takes a value of this type apart.
    pub(in crate::check) fn pattern(
        &mut self,
        pattern: &'a ast::Pattern,
        ty: &Type,
        mutable: bool,
    ) -> Pattern {
        match pattern {
            ast::Pattern::Ignore(_) => Pattern::Ignore,
            ast::Pattern::Name(name) => Pattern::Local(self.bind(name, ty.clone(), mutable)),
            ast::Pattern::Tuple(members, span) => {
                let types = self.member_types(ty, members.len(), *span);
                let members = members.iter().zip(&types);
                Pattern::Tuple(
                    members.map(|(member, ty)| self.pattern(member, ty, mutable)).collect(),
                )
            }
            ast::Pattern::List(items, span) => {
                let ty = self.list_item_type(ty, *span);
                let items = items.iter().map(|item| self.pattern(item, &ty, mutable));
                Pattern::List(items.collect(), *span)
            }
        }
    }

    /// The type of each part of a list pattern.
    fn list_item_type(&mut self, ty: &Type, span: Span) -> Type {
        let help = match ty {
            Type::List(item) => return Type::clone(item),
            Type::Unknown => return Type::Unknown,
            Type::Tuple(_) | Type::Record(_) => "name its parts in parentheses: `(a, b)`",
            _ if ty.plain().item().is_some() => {
                "give it one name, and then write `let [a, b] = NAME`"
            }
            _ => "give it one name",
        };
        let message = format!(
            "square brackets take a list apart, and this is {}",
            self.program.describe_type(ty)
        );
        self.report(error("pattern-mismatch", span, message).help(help));
        Type::Unknown
    }

    /// The types of the members of a tuple or a record, which is refused unless it has `count` of
    /// them.
    pub(in crate::check) fn member_types(
        &mut self,
        ty: &Type,
        count: usize,
        span: Span,
    ) -> Vec<Type> {
        let types: Vec<Type> = match ty {
            Type::Tuple(members) => members.to_vec(),
            Type::Record(id) => {
                self.record_fields(*id, span).iter().map(|decl| decl.ty.clone()).collect()
            }
            _ => Vec::new(),
        };
        if types.len() == count {
            return types;
        }
        if *ty != Type::Unknown {
            let message = format!(
                "{} cannot be taken apart into {count} names",
                self.program.describe_type(ty)
            );
            let help = match ty {
                Type::Cell | Type::Dir => "give it one name, and read its `.row` and `.col`".into(),
                Type::List(_) => "name its items in square brackets: `[a, b]`".into(),
                _ if types.is_empty() => "only a tuple or a record has parts".into(),
                _ => {
                    format!("it has {} parts; write `_` for one that you do not need", types.len())
                }
            };
            self.report(error("pattern-mismatch", span, message).help(help));
        }
        vec![Type::Unknown; count]
    }
}
