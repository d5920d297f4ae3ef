//! Calls of the file's own functions, of built-ins, and of the names of records and tiles.

use super::overloads::{ArgumentMismatch, Label, match_arguments, parameters_of};
use crate::builtins::{self, Builtin, Entry, Meaning, Role, Sugar};
use crate::check::advice::Expected;
use crate::check::messages::{error, listing, suggest};
use crate::check::state::{Entity, FieldDecl, Referent, Task};
use crate::check::types::item_of;
use crate::check::{Checker, build};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Aggregate, Expr, ExprKind, FunctionId, Shape, Type};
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

    fn call_builtin(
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

/// The label of each argument, or nothing at all if none has one.
fn labels(arguments: &[ast::Argument]) -> Vec<Label<'_>> {
    if arguments.iter().all(|argument| argument.name.is_none()) {
        return Vec::new();
    }
    arguments.iter().map(|argument| argument.name.as_ref()).collect()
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

impl ArgumentMismatch {
    fn explain(
        self,
        callee: &ast::Name,
        names: &[&str],
        arguments: &[ast::Argument],
        span: Span,
    ) -> Diagnostic {
        let callee = &callee.text;
        let label = |position: usize| arguments[position].name.as_ref();
        let whole = |position: usize| {
            label(position).map_or(arguments[position].value.span, |label| label.span)
        };
        match self {
            Self::Extra(position) => {
                let takes = match names.len() {
                    0 => "no arguments".to_owned(),
                    _ => format!("only {}", listing(names, "and")),
                };
                Diagnostic::error("wrong-arguments", format!("`{callee}` takes {takes}"))
                    .at(whole(position), "one too many")
            }
            Self::UnknownLabel(position) => {
                let label = label(position).map_or("", |label| &label.text);
                let mistake = error(
                    "wrong-arguments",
                    whole(position),
                    format!("`{callee}` takes nothing named `{label}`"),
                );
                suggest(mistake, label, names, "it takes")
            }
            Self::Twice(position) => {
                error("wrong-arguments", whole(position), "this argument has been given already")
            }
            Self::Missing(position) => error(
                "wrong-arguments",
                span,
                format!("`{callee}` needs a value for `{}`", names[position]),
            ),
        }
    }
}
