//! The tighter limits of a group of tests, such as `N: 1..10`. They narrow the forms of the input, so
//! that drawing and validating keep to them as they do to any limit.

use super::generators::field_of;
use crate::builtins::Builtin;
use crate::check::Checker;
use crate::check::messages::error;
use crate::check::state::{Entity, FieldSite, GlobalSource, Referent};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::guarantees::Limits;
use crate::program::{
    Assumption, Comparison, Expr, ExprKind, Form, FormKind, LocalId, Repetition, Type,
};
use crate::syntax::ast;

/// The limits of a number as its form declares them.
type Ends = Option<(Expr, Expr)>;

impl<'a> Checker<'a> {
    /// Checks a limit, and puts it into effect if its group `holds`.
    pub(super) fn group_limit(
        &mut self,
        item: &'a ast::Name,
        field: Option<&'a ast::Name>,
        values: &'a ast::Expr,
        holds: bool,
    ) {
        let Some(limits) = self.constant_limits(values) else { return };
        let entity = self.names.entity(&item.text);
        entity.into_iter().for_each(|it| self.mentions.add(item.span, Referent::Entity(it)));
        let declared = match (entity, field) {
            (None, Some(side)) if item.text == "world" => {
                return self.limit_side(side, limits, values.span, holds);
            }
            (Some(Entity::Global(id)), None)
                if matches!(self.sources.globals[id.index()], GlobalSource::Cases) =>
            {
                self.limit_cases(limits, holds)
            }
            _ => match self.limit_numbers(item, field, limits, values.span, holds) {
                Some(declared) => declared,
                None => return,
            },
        };
        // In a check for one group, the forms may have that group's limits already.
        let both = if self.group.is_some() { limits } else { declared.overlap(limits) };
        if both.is_empty() {
            let message = "no value is within both these limits and those of the input";
            self.report(error("bad-range", values.span, message));
        } else if both != limits {
            let message =
                format!("a group cannot widen the input's limits, so these come to {both}");
            self.report(Diagnostic::warning("wider-limits", message).at(values.span, ""));
        }
    }

    fn constant_limits(&mut self, values: &'a ast::Expr) -> Option<Limits> {
        let mut end = |it| self.constant_int(it, "a limit of a group", i64::MIN + 1..=i64::MAX);
        Some(match &values.kind {
            ast::ExprKind::Range { low, high, inclusive } => {
                Limits::new(end(low)?, end(high)? - i64::from(!inclusive))
            }
            _ => end(values).map(|only| Limits::new(only, only))?,
        })
    }

    /// `world.rows` or `world.cols`, which no form declares in a world `as read`.
    fn limit_side(&mut self, side: &ast::Name, limits: Limits, span: Span, holds: bool) {
        self.require_world("this limit", side.span);
        let world = Expr::builtin(Builtin::Given, Vec::new(), Type::Area, side.span);
        let length = self.property(world, side, side.span);
        let length = self.coerce(length, &Type::Int);
        let (low, high) = (Expr::int(limits.low, span), Expr::int(limits.high, span));
        for (less, more) in [(low, length.clone()), (length, high)] {
            let test = ExprKind::Compare(Comparison::LessOrEqual, less.into(), more.into());
            let message = Some(format!("`world.{}` is within {limits}", side.text));
            let condition = Expr::test(test, span);
            self.assume_of_group(Assumption { condition, message, is_convention: false }, holds);
        }
    }

    /// Gives the limits that were declared.
    fn limit_cases(&mut self, tighter: Limits, holds: bool) -> Limits {
        let Repetition::Cases { limits, .. } = &mut self.program.repetition else {
            return Limits::ANY;
        };
        let declared =
            limits.map_or(Limits::new(0, i64::MAX), |(low, high)| Limits::new(low, high));
        if holds {
            let both = declared.overlap(tighter);
            *limits = Some((both.low, both.high));
        }
        declared
    }

    /// Limits a number, the numbers of a list or a grid, or a field of some lines. It gives what is
    /// known of their declared limits, unless it has reported a mistake.
    fn limit_numbers(
        &mut self,
        item: &ast::Name,
        field: Option<&ast::Name>,
        limits: Limits,
        span: Span,
        holds: bool,
    ) -> Option<Limits> {
        let mut declared = None;
        for (position, local) in self.places_of(item, field) {
            let mut form = &mut self.inputs.items[position].typed.as_mut()?.form;
            if let Some(local) = local {
                form = &mut field_of(form, local)?.form;
            }
            let Some((ends, own_span)) = numbers_in(form) else { continue };
            let old = ends.clone();
            if holds {
                (*ends, *own_span) = (Some(narrowed(old.clone(), limits, span)), span);
            }
            let [low, high] = old.map_or([None; 2], |(a, b)| [a, b].map(|it| self.fold_int(&it)));
            declared = Some(Limits::new(low.unwrap_or(i64::MIN), high.unwrap_or(i64::MAX)));
        }
        if declared.is_none() && self.places_of(item, None).is_empty() {
            self.unknown_item(item);
        } else if declared.is_none() {
            let name = field.unwrap_or(item);
            let message = format!("the input reads no number as `{}` here", name.text);
            let help = "limit a field of some lines as in `moves.far: 1..5`, and anything else with \
                        `assume CONDITION`";
            self.report(error("bad-form", item.span.to(name.span), message).help(help));
        }
        declared
    }

    /// The items of the input that a name stands for, each with the local of the field, if that is
    /// read within the item.
    fn places_of(
        &self,
        item: &ast::Name,
        field: Option<&ast::Name>,
    ) -> Vec<(usize, Option<LocalId>)> {
        let is_item = |name: Option<&ast::Name>| name.is_some_and(|it| it.text == item.text);
        let wanted = field.map(|field| &field.text);
        let whole = self.inputs.items.iter().enumerate().filter(|(_, it)| {
            (is_item(Some(it.name)) || is_item(it.alias)) && it.field.map(|it| &it.text) == wanted
        });
        let is_field = |site: &&FieldSite| {
            site.owners.into_iter().any(is_item) && Some(&self.program[site.local].name) == wanted
        };
        let within = self.inputs.field_sites.iter().filter(is_field);
        let within = within.map(|site| (site.item, Some(site.local)));
        whole.map(|(position, _)| (position, None)).chain(within).collect()
    }
}

/// The limits of the numbers that a form reads, and where they are declared.
fn numbers_in(form: &mut Form) -> Option<(&mut Ends, &mut Span)> {
    match &mut form.kind {
        FormKind::Int(ends) => Some((ends, &mut form.span)),
        FormKind::Many { item, .. } => numbers_in(item),
        FormKind::Grid(grid) => numbers_in(&mut grid.cell),
        _ => None,
    }
}

fn narrowed(ends: Ends, limits: Limits, span: Span) -> (Expr, Expr) {
    let (low, high) = ends.unzip();
    let tighter = |old: Option<Expr>, new: i64, builtin, choose: fn(i64, i64) -> i64| match old {
        None => Expr::int(new, span),
        Some(Expr { kind: ExprKind::Int(old), .. }) => Expr::int(choose(old, new), span),
        Some(old) => Expr::builtin(builtin, vec![old, Expr::int(new, span)], Type::Int, span),
    };
    (
        tighter(low, limits.low, Builtin::Greater, i64::max),
        tighter(high, limits.high, Builtin::Lesser, i64::min),
    )
}
