//! Calls of built-in functions and methods.

use super::arguments::{labels, match_arguments};
use super::overloads::parameters_of;
use crate::builtins::{self, Builtin, Entry, Meaning, Role, Sugar};
use crate::check::messages::{error, listing};
use crate::check::state::Referent;
use crate::check::{Checker, build};
use crate::diagnostic::Span;
use crate::program::{Aggregate, Expr, ExprKind, Shape, Type};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    pub(super) fn call_builtin(
        &mut self,
        name: &'a ast::Name,
        arguments: &'a [ast::Argument],
        hint: &Type,
        span: Span,
    ) -> Expr {
        let entries = builtins::lookup(Role::Function, &name.text);
        // Aggregates such as `sum`, and `find`, are sugar for comprehensions, and are not
        // overloaded by type.
        for entry in entries.clone() {
            if let Meaning::Sugar(sugar) = entry.meaning
                && let Ok(positions) =
                    match_arguments(parameters_of(entry), arguments.len(), &labels(arguments))
            {
                self.mentions.add(name.span, Referent::Builtin(entry));
                let argument = |position| {
                    positions
                        .iter()
                        .position(|&given| given == position)
                        .map(|given| &arguments[given].value)
                };
                let Some(last) = argument(positions.len() - 1) else { break };
                let layer = argument(0).filter(|_| positions.len() > 1);
                return match aggregate_of(sugar) {
                    aggregate @ (Aggregate::List | Aggregate::Only) => {
                        self.find(aggregate, layer, last, span)
                    }
                    aggregate => self.aggregate_call(aggregate, last, hint, span),
                };
            }
        }
        let mut hint = hint.tiles().map_or(Type::Unknown, Type::Tile);
        let mut values = Vec::with_capacity(arguments.len());
        for argument in arguments {
            let value = self.operand(&argument.value, &hint);
            let held =
                if let ExprKind::Layer(id) = value.kind { &self.program[id].ty } else { &value.ty };
            hint = held.tiles().map_or(hint, Type::Tile);
            values.push(value);
        }
        match name.text.as_str() {
            "min" if values.len() > 2 => self.extreme(Builtin::Lesser, values, span),
            "max" if values.len() > 2 => self.extreme(Builtin::Greater, values, span),
            _ => self.call_overloaded(name, entries, values, arguments, span),
        }
    }

    /// `min` or `max` of many values.
    fn extreme(&mut self, builtin: Builtin, values: Vec<Expr>, span: Span) -> Expr {
        let values = values.into_iter().map(|value| match value.ty {
            Type::Layer => self.coerce(value, &Type::Int),
            _ => self.definite(value, "be put in order"),
        });
        let values = values.collect();
        let extreme = self.unify(values, "values").and_then(|(values, ty)| {
            build::balanced(values, &|a, b| Expr::builtin(builtin, vec![a, b], ty.clone(), span))
        });
        extreme.unwrap_or_else(|| self.unknown(span))
    }

    /// Calls the one of `entries` that fits best, or explains why none does. `values` are the
    /// checked `arguments`, preceded by the receiver if this is a method.
    pub(super) fn call_overloaded(
        &mut self,
        name: &ast::Name,
        entries: impl Iterator<Item = &'static Entry> + Clone,
        values: Vec<Expr>,
        arguments: &'a [ast::Argument],
        span: Span,
    ) -> Expr {
        let subjects = values.len() - arguments.len();
        let mut labels = labels(arguments);
        if subjects > 0 && !labels.is_empty() {
            labels.insert(0, None);
        }
        let chosen = if values.iter().any(Expr::is_unknown) {
            Err(values)
        } else {
            self.overload(entries.clone(), values, &labels, span)
        };
        let values = match chosen {
            Ok((entry, value)) => {
                self.mentions.add(name.span, Referent::Builtin(entry));
                self.note_builtin_use(&value);
                return value;
            }
            Err(values) => values,
        };
        entries
            .clone()
            .take(1)
            .for_each(|entry| self.mentions.add(name.span, Referent::Builtin(entry)));
        if values.iter().any(Expr::is_unknown) {
            return self.unknown(span);
        }
        let mut signatures: Vec<_> = entries.clone().map(|entry| entry.signature).collect();
        signatures.dedup();
        let forms = format!("it is written {}", listing(&signatures, "or"));
        let mut candidates =
            entries.clone().filter_map(|entry| self.candidate(entry, &values, &labels).ok());
        let mistake = match (candidates.next(), candidates.next(), entries.clone().next()) {
            (Some(candidate), None, _)
                if let Some(position) = (0..values.len())
                    .find(|&position| candidate.cost(position, &values[position]).is_none()) =>
            {
                self.advisor()
                    .mismatch(&values[position], &candidate.target(position, &values[position]))
            }
            (None, _, Some(entry))
                if signatures.len() == 1
                    && let Err(mismatch) = match_arguments(
                        parameters_of(entry).skip(subjects),
                        arguments.len(),
                        &self::labels(arguments),
                    ) =>
            {
                let names: Vec<_> =
                    parameters_of(entry).skip(subjects).map(|(name, _)| name).collect();
                mismatch.explain(name, &names, arguments, span)
            }
            _ => {
                let types: Vec<_> =
                    values.iter().map(|value| self.program.type_name(&value.ty)).collect();
                error(
                    "wrong-arguments",
                    span,
                    format!("`{}` does not take `({})`", name.text, types.join(", ")),
                )
            }
        };
        self.refuse(if mistake.details().help.is_some() { mistake } else { mistake.help(forms) })
    }

    /// Records the features that a call of a built-in uses, and refuses a chain's action on other
    /// pieces.
    fn note_builtin_use(&mut self, call: &Expr) {
        match &call.kind {
            ExprKind::Builtin(Builtin::ReachPath, _) => self.program.uses.paths = true,
            ExprKind::Builtin(Builtin::Board | Builtin::BoardOver, arguments) => {
                self.program.uses.board = true;
                self.require_world("`board`", call.span);
                if let [Expr { kind: ExprKind::Layer(layer), span, .. }] = arguments[..] {
                    self.require_data(&self.program[layer].ty.clone(), "be printed", span);
                } else {
                    self.bare_board.get_or_insert(call.span);
                }
            }
            ExprKind::Builtin(Builtin::Rotate, _) => self.program.uses.rotation = true,
            ExprKind::Builtin(Builtin::Fence | Builtin::Unfence, _) => {
                self.program.uses.fences = true
            }
            ExprKind::Builtin(
                builtin @ (Builtin::Grow | Builtin::Shrink | Builtin::Reverse),
                arguments,
            ) => {
                let mut kinds = self.program.kinds_of(&arguments[0].ty);
                if let Some(kind) =
                    kinds.find(|&kind| !matches!(self.program[kind].shape, Shape::Chain))
                {
                    let (action, kind) = (builtin.entry().name, &self.program[kind].name);
                    let message = format!("`{action}` takes a chain, and `{kind}` is not one");
                    self.report(
                        error("not-a-chain", arguments[0].span, message)
                            .help(format!("write `shape chain` in `piece {kind}`")),
                    );
                }
            }
            _ => {}
        }
    }
}

fn aggregate_of(function: Sugar) -> Aggregate {
    match function {
        Sugar::Count => Aggregate::Count,
        Sugar::Sum => Aggregate::Sum,
        Sugar::Min => Aggregate::Min,
        Sugar::Max => Aggregate::Max,
        Sugar::First => Aggregate::First,
        Sugar::Last => Aggregate::Last,
        Sugar::Any => Aggregate::Any,
        Sugar::All => Aggregate::All,
        Sugar::Sorted => Aggregate::Sorted,
        Sugar::Set => Aggregate::Set,
        Sugar::Find | Sugar::FindIn => Aggregate::Only,
        _ => Aggregate::List,
    }
}
