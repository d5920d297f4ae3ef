//! The built-ins. Most need only the values of their arguments, and have one arm in `strict.rs`,
//! whose match has no wildcard: a new built-in is a compile error there until it is placed.
//!
//! The other groups call `builtin` for a call, `optional_builtin` for one that may give `none`, and
//! `apply` for the operator of an assignment such as `+=`.

mod actions;
mod board;
mod collections;
mod numbers;
mod optional;
mod strict;

use super::Lowerer;
use crate::builtins::Builtin;
use crate::input::Role;
use crate::lower::board::Motion;
use crate::lower::emit::Val;
use crate::lower::iteration::is_lazy;
use crate::program::{Expr, ExprKind, Type};
use collections::is_made_in_parts;
pub(super) use optional::may_give_none;

impl Lowerer<'_> {
    pub fn builtin(&mut self, call: &Expr, builtin: Builtin, arguments: &[Expr]) -> Val {
        match builtin {
            Builtin::Take | Builtin::Drop if self.is_stored(call) => self.cut(builtin, arguments),
            Builtin::Concat if is_made_in_parts(call) => self.join_parts(call),
            Builtin::Union | Builtin::Difference
                if let ExprKind::Collection(items) = &arguments[1].kind =>
            {
                self.copy_with_items(builtin, &arguments[0], items)
            }
            _ if is_lazy(builtin) => self.collect(call),
            Builtin::Spiral if self.program.is_endless() => self.whole_spiral(arguments),
            Builtin::Used if self.program.is_endless() => self.used(arguments),
            Builtin::Used => self.collect(call),
            Builtin::Board | Builtin::BoardOver => self.board_text(arguments),
            Builtin::Count => Val::of(self.count(&arguments[0])),
            Builtin::Intersection => self.intersection(arguments),
            Builtin::Join
                if *arguments[0].ty.item_type() == Type::Text
                    && matches!(&arguments[1].kind, ExprKind::Text(it) if it.is_empty()) =>
            {
                self.run_together(&arguments[0])
            }
            Builtin::Tally => self.tally(&arguments[0], &call.ty),
            Builtin::Pick => self.pick(&arguments[0], Role::Value),
            Builtin::Sized => self.pick(&arguments[0], Role::Count),
            Builtin::Shuffled => self.shuffled(&arguments[0]),
            Builtin::MultiplyAll => self.multiply_all(&arguments[0]),
            Builtin::Grow => {
                self.move_piece(&arguments[0], Motion::Grow, &arguments[1]);
                Val::default()
            }
            _ if call.ty == Type::Unit => {
                self.action(builtin, arguments);
                Val::default()
            }
            _ => {
                let values = self.values_of(arguments);
                let types: Vec<&Type> = arguments.iter().map(|argument| &argument.ty).collect();
                self.apply(builtin, &values, &types, &call.ty)
            }
        }
    }
}
