//! Chooses among the built-ins of one name, and fits the arguments to the choice.

use crate::builtins::{Builtin, Entry, Meaning, Role, TypePattern};
use crate::check::Checker;
use crate::check::code::conversions::item_of;
use crate::check::types::named_type;
use crate::diagnostic::Span;
use crate::program::{Comprehension, Expr, ExprKind, Type};
use crate::syntax::ast;

/// What `T` and `U` stand for.
type Variables = [Type; 2];

/// The name that an argument is given, if any.
pub(super) type Label<'a> = Option<&'a ast::Name>;

/// Why arguments do not go with parameters, whatever their types.
pub(super) enum Misfit {
    /// This argument has no parameter left.
    Extra(usize),
    UnknownLabel(usize),
    Twice(usize),
    Missing(usize),
}

/// The parameter that each of `count` arguments is for. A parameter is a name, and whether it
/// has a default.
pub(super) fn arrange<'p>(
    parameters: impl ExactSizeIterator<Item = (&'p str, bool)> + Clone,
    count: usize,
    labels: &[Label],
) -> Result<Vec<usize>, Misfit> {
    let mut places = Vec::with_capacity(count);
    for argument in 0..count {
        let place = match labels.get(argument).copied().flatten() {
            Some(label) => parameters
                .clone()
                .position(|(name, _)| name == label.text)
                .ok_or(Misfit::UnknownLabel(argument))?,
            None if argument < parameters.len() => argument,
            None => return Err(Misfit::Extra(argument)),
        };
        if places.contains(&place) {
            return Err(Misfit::Twice(argument));
        }
        places.push(place);
    }
    let mut missing = parameters.enumerate();
    match missing.find(|(place, (_, optional))| !optional && !places.contains(place)) {
        Some((place, _)) => Err(Misfit::Missing(place)),
        None => Ok(places),
    }
}

pub(super) fn parameters_of(
    entry: &'static Entry,
) -> impl ExactSizeIterator<Item = (&'static str, bool)> + Clone {
    entry.parsed().parameters.iter().map(|parameter| (parameter.name, parameter.default.is_some()))
}

/// The type that a built-in gives whatever its arguments are.
pub(super) fn plain_result(entry: &Entry) -> Type {
    result(entry, &[Type::Unknown, Type::Unknown])
}

fn result(entry: &Entry, variables: &Variables) -> Type {
    entry.parsed().result.as_ref().map_or(Type::Unit, |result| instantiate(result, variables))
}

fn instantiate(pattern: &TypePattern, variables: &Variables) -> Type {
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

/// Learns what the variables are from an argument's type. The first to tell is believed, unless a
/// later one cannot be made to fit.
fn learn(pattern: &TypePattern, ty: &Type, variables: &mut Variables) {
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
            learn(item, &item_of(plain), variables);
        }
        (TypePattern::Map(key, value), Type::Map(keys, values)) => {
            learn(key, keys, variables);
            learn(value, values, variables);
        }
        _ => {}
    }
}

/// One overload, fitted to the arguments.
pub(super) struct Fit {
    pub entry: &'static Entry,
    places: Vec<usize>,
    variables: Variables,
}

impl Fit {
    /// The type that an argument must be given.
    pub fn target(&self, place: usize, argument: &Expr) -> Type {
        let pattern = &self.entry.parsed().parameters[self.places[place]].ty;
        match (instantiate(pattern, &self.variables), argument.ty.plain()) {
            (Type::Piece(None), piece @ Type::Piece(_)) => piece.clone(),
            (ty, _) => ty,
        }
    }

    /// How far-fetched an argument is, if it can serve at all.
    pub fn cost(&self, place: usize, argument: &Expr) -> Option<u32> {
        let target = self.target(place, argument);
        if (argument.ty == Type::Layer) != (target == Type::Layer) {
            return None;
        }
        // An operator does not take text apart, or `names += "ab"` would add two names.
        let spelt =
            || characters(&argument.ty, &target).filter(|_| self.entry.role == Role::Function);
        argument.ty.cost(&target).or_else(|| Some(spelt()?.cost(&target)? + 3))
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
    pub(super) fn fit(
        &self,
        entry: &'static Entry,
        arguments: &[Expr],
        labels: &[Label],
    ) -> Result<Fit, Misfit> {
        let places = arrange(parameters_of(entry), arguments.len(), labels)?;
        let mut variables = [Type::Unknown, Type::Unknown];
        for (argument, &place) in arguments.iter().zip(&places) {
            match (&entry.parsed().parameters[place].ty, &argument.kind) {
                (TypePattern::Layer(held), ExprKind::Layer(id)) => {
                    learn(held, &self.program[*id].ty, &mut variables)
                }
                (pattern, _) => learn(pattern, &argument.ty, &mut variables),
            }
        }
        if usage(entry).is_some() {
            variables[0] = variables[0].definite();
        }
        Ok(Fit { entry, places, variables })
    }

    /// Calls the overload that fits best, or else gives the arguments back.
    pub(super) fn overload(
        &mut self,
        entries: impl Iterator<Item = &'static Entry>,
        arguments: Vec<Expr>,
        labels: &[Label],
        span: Span,
    ) -> Result<(&'static Entry, Expr), Vec<Expr>> {
        let fits = entries.filter_map(|entry| {
            let Meaning::Builtin(builtin) = entry.meaning else { return None };
            let fit = self.fit(entry, &arguments, labels).ok()?;
            let costs =
                arguments.iter().enumerate().map(|(place, argument)| fit.cost(place, argument));
            Some((costs.sum::<Option<u32>>()?, builtin, fit))
        });
        let Some((_, builtin, fit)) = fits.min_by_key(|(cost, ..)| *cost) else {
            return Err(arguments);
        };
        let parameters = &fit.entry.parsed().parameters;
        let mut given: Vec<Option<Expr>> = vec![None; parameters.len()];
        for (place, argument) in arguments.into_iter().enumerate() {
            let target = fit.target(place, &argument);
            let argument = self.spell_out(argument, &target);
            given[fit.places[place]] = Some(self.convert(argument, &target));
        }
        let arguments = given.into_iter().zip(parameters).map(|(given, parameter)| {
            given.unwrap_or_else(|| {
                default(
                    parameter.default.unwrap_or_default(),
                    instantiate(&parameter.ty, &fit.variables),
                    span,
                )
            })
        });
        let value =
            Expr::builtin(builtin, arguments.collect(), result(fit.entry, &fit.variables), span);
        if let Some(usage) = usage(fit.entry).or(matches!(
            builtin,
            Builtin::Runs | Builtin::IndexOf | Builtin::Settle
        )
        .then_some("be compared"))
        {
            self.require_data(&fit.variables[0], usage, span);
        }
        self.require_geometry(builtin, span);
        Ok((fit.entry, value))
    }

    /// Takes text apart where lists of characters are wanted.
    fn spell_out(&mut self, value: Expr, target: &Type) -> Expr {
        match value.ty.plain() {
            _ if value.ty.fits(target) => value,
            Type::Text => self.listed(value),
            _ => {
                let span = value.span;
                let Comprehension { item, clauses } = self.each_of(value.unwrapped());
                Expr::list_of(self.spell_out(item, &item_of(target)), clauses.list, span)
            }
        }
    }
}

/// What a built-in does with its `T`, if that rules out `none`.
fn usage(entry: &Entry) -> Option<&'static str> {
    match entry.meaning {
        Meaning::Builtin(Builtin::Lesser | Builtin::Greater) => Some("be put in order"),
        Meaning::Builtin(Builtin::ToText | Builtin::Join) => Some("be printed"),
        Meaning::Builtin(Builtin::Tally) => Some(super::collections::AS_KEY),
        _ => None,
    }
}

fn default(written: &str, ty: Type, span: Span) -> Expr {
    match (written, written.parse()) {
        (_, Ok(number)) => Expr::int(number, span),
        ("[]", _) => Expr::new(ExprKind::Collection(Vec::new()), ty, span),
        ("sides", _) => Expr::builtin(Builtin::Sides, Vec::new(), ty, span),
        _ => Expr::text(written.trim_matches('"'), span),
    }
}
