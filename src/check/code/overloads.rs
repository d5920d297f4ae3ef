//! Chooses among the built-ins of one name, and fits the arguments to the choice.

use super::arguments::{ArgumentMismatch, Label, match_arguments};
use crate::builtins::{Builtin, Entry, Meaning, Role, TypePattern};
use crate::check::Checker;
use crate::check::types::{AS_KEY, SPLIT_TEXT_COST, item_of, named_type};
use crate::diagnostic::Span;
use crate::program::{Comprehension, Expr, ExprKind, Type};

/// What the type variables `T` and `U` of a built-in's signature stand for.
type TypeVariables = [Type; 2];

pub(super) fn parameters_of(
    entry: &'static Entry,
) -> impl ExactSizeIterator<Item = (&'static str, bool)> + Clone {
    entry.parsed().parameters.iter().map(|parameter| (parameter.name, parameter.default.is_some()))
}

/// The type that a built-in gives whatever its arguments are.
pub(super) fn plain_result(entry: &Entry) -> Type {
    result(entry, &[Type::Unknown, Type::Unknown])
}

fn result(entry: &Entry, variables: &TypeVariables) -> Type {
    entry.parsed().result.as_ref().map_or(Type::Unit, |result| instantiate(result, variables))
}

fn instantiate(pattern: &TypePattern, variables: &TypeVariables) -> Type {
    let inner = |pattern| instantiate(pattern, variables);
    match pattern {
        TypePattern::Named(name) => named_type(name).unwrap_or(Type::Unknown),
        TypePattern::Variable(variable) => variables[*variable].clone(),
        TypePattern::List(item) => Type::list(inner(item)),
        TypePattern::Set(item) => Type::Set(inner(item).into()),
        TypePattern::Map(key, value) => Type::Map(inner(key).into(), inner(value).into()),
        TypePattern::Tuple(members) => Type::Tuple(members.iter().map(inner).collect()),
        TypePattern::Optional(plain) => inner(plain).optional(),
        TypePattern::Layer(_) => Type::Layer,
    }
}

/// Binds the type variables in a parameter's type from an argument's type. The first binding
/// stands, unless it has a hole or a later argument does not convert to it, and then the two are
/// joined.
fn bind_variables(pattern: &TypePattern, ty: &Type, variables: &mut TypeVariables) {
    match (pattern, ty.plain()) {
        (TypePattern::Variable(variable), _) => {
            let known = &mut variables[*variable];
            if (known.has_hole() || !ty.fits(known))
                && let Some(joined) = known.join(ty)
            {
                *known = joined;
            }
        }
        (TypePattern::List(item), plain) | (TypePattern::Set(item), plain @ Type::Set(_)) => {
            bind_variables(item, &item_of(plain), variables);
        }
        (TypePattern::Map(key, value), Type::Map(keys, values)) => {
            bind_variables(key, keys, variables);
            bind_variables(value, values, variables);
        }
        _ => {}
    }
}

/// One overload, with its parameters matched to the arguments and its type variables bound.
pub(super) struct Candidate {
    pub entry: &'static Entry,
    positions: Vec<usize>,
    variables: TypeVariables,
}

impl Candidate {
    /// The type that the argument at this position must be converted to.
    pub fn target(&self, position: usize, argument: &Expr) -> Type {
        let pattern = &self.entry.parsed().parameters[self.positions[position]].ty;
        match (instantiate(pattern, &self.variables), argument.ty.plain()) {
            (Type::Piece(None), piece @ Type::Piece(_)) => piece.clone(),
            (ty, _) => ty,
        }
    }

    /// The cost of converting an argument, or `None` if it cannot be converted.
    pub fn cost(&self, position: usize, argument: &Expr) -> Option<u32> {
        let target = self.target(position, argument);
        if (argument.ty == Type::Layer) != (target == Type::Layer) {
            return None;
        }
        // An operator does not take text apart, or `names += "ab"` would add two names.
        let spelt =
            || characters(&argument.ty, &target).filter(|_| self.entry.role == Role::Function);
        argument
            .ty
            .conversion_cost(&target)
            .or_else(|| Some(spelt()?.conversion_cost(&target)? + SPLIT_TEXT_COST))
    }
}

/// A text as a list of characters, or a list of texts as a list of those, as `target` asks.
fn characters(ty: &Type, target: &Type) -> Option<Type> {
    match (ty.plain(), target) {
        (Type::Text, Type::List(_)) => Some(Type::list(Type::Text)),
        (Type::List(item), Type::List(inner)) => characters(item, inner).map(Type::list),
        _ => None,
    }
}

impl Checker<'_> {
    pub(super) fn candidate(
        &self,
        entry: &'static Entry,
        arguments: &[Expr],
        labels: &[Label],
    ) -> Result<Candidate, ArgumentMismatch> {
        let positions = match_arguments(parameters_of(entry), arguments.len(), labels)?;
        let mut variables = [Type::Unknown, Type::Unknown];
        for (argument, &position) in arguments.iter().zip(&positions) {
            match (&entry.parsed().parameters[position].ty, &argument.kind) {
                (TypePattern::Layer(held), ExprKind::Layer(id)) => {
                    bind_variables(held, &self.program[*id].ty, &mut variables)
                }
                (pattern, _) => bind_variables(pattern, &argument.ty, &mut variables),
            }
        }
        if usage(entry).is_some() {
            variables[0] = variables[0].definite();
        }
        Ok(Candidate { entry, positions, variables })
    }

    /// Calls the overload that fits best, or else gives the arguments back.
    pub(super) fn overload(
        &mut self,
        entries: impl Iterator<Item = &'static Entry>,
        arguments: Vec<Expr>,
        labels: &[Label],
        span: Span,
    ) -> Result<(&'static Entry, Expr), Vec<Expr>> {
        let candidates = entries.filter_map(|entry| {
            let Meaning::Builtin(builtin) = entry.meaning else { return None };
            let candidate = self.candidate(entry, &arguments, labels).ok()?;
            let costs = arguments
                .iter()
                .enumerate()
                .map(|(position, argument)| candidate.cost(position, argument));
            Some((costs.sum::<Option<u32>>()?, builtin, candidate))
        });
        let Some((_, builtin, candidate)) = candidates.min_by_key(|(cost, ..)| *cost) else {
            return Err(arguments);
        };
        let parameters = &candidate.entry.parsed().parameters;
        let mut given: Vec<Option<Expr>> = vec![None; parameters.len()];
        for (position, argument) in arguments.into_iter().enumerate() {
            let target = candidate.target(position, &argument);
            let argument = self.split_text(argument, &target);
            given[candidate.positions[position]] = Some(self.convert(argument, &target));
        }
        let arguments = given.into_iter().zip(parameters).map(|(given, parameter)| {
            given.unwrap_or_else(|| {
                default(
                    parameter.default.unwrap_or_default(),
                    instantiate(&parameter.ty, &candidate.variables),
                    span,
                )
            })
        });
        let value = Expr::builtin(
            builtin,
            arguments.collect(),
            result(candidate.entry, &candidate.variables),
            span,
        );
        if let Some(usage) = usage(candidate.entry).or(matches!(
            builtin,
            Builtin::Runs
                | Builtin::IndexOf
                | Builtin::Settle
                | Builtin::SettleArea
                | Builtin::Slide
        )
        .then_some("be compared"))
        {
            self.require_data(&candidate.variables[0], usage, span);
        }
        self.require_geometry(builtin, span);
        Ok((candidate.entry, value))
    }

    /// Takes text apart where lists of characters are wanted.
    fn split_text(&mut self, value: Expr, target: &Type) -> Expr {
        match value.ty.plain() {
            _ if value.ty.fits(target) => value,
            Type::Text => self.listed(value),
            _ => {
                let span = value.span;
                let Comprehension { item, clauses } = self.each_of(value.unwrapped());
                Expr::list_of(self.split_text(item, &item_of(target)), clauses.list, span)
            }
        }
    }
}

/// What a built-in does with its `T`, if that rules out `none`. It completes "`none` cannot ...".
fn usage(entry: &Entry) -> Option<&'static str> {
    match entry.meaning {
        Meaning::Builtin(Builtin::Lesser | Builtin::Greater) => Some("be put in order"),
        Meaning::Builtin(Builtin::ToText | Builtin::Join) => Some("be printed"),
        Meaning::Builtin(Builtin::Tally) => Some(AS_KEY),
        _ => None,
    }
}

/// The default of a parameter, from its text in the table of built-ins.
fn default(written: &str, ty: Type, span: Span) -> Expr {
    match (written, written.parse()) {
        (_, Ok(number)) => Expr::int(number, span),
        ("[]", _) => Expr::new(ExprKind::Collection(Vec::new()), ty, span),
        ("forever", _) => Expr::builtin(Builtin::Forever, Vec::new(), ty, span),
        ("sides", _) => Expr::builtin(Builtin::Sides, Vec::new(), ty, span),
        _ => Expr::text(written.trim_matches('"'), span),
    }
}
