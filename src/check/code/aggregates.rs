//! Clauses, comprehensions, and the aggregates such as `sum` that consume them.

use super::collections::{item_hint, map_of};
use crate::builtins::Builtin;
use crate::check::Checker;
use crate::check::messages::error;
use crate::check::state::Entity;
use crate::check::types::{AS_KEY, item_of};
use crate::diagnostic::Span;
use crate::program::{
    Aggregate, Clause, Clauses, Comparison, Comprehension, Expr, ExprKind, LayerId, Pattern,
    TilesId, Type,
};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    /// Checks the clauses of a loop or a comprehension. The names that they bind stay in scope.
    pub(in crate::check) fn clauses(&mut self, source: &'a ast::Clauses) -> Clauses {
        let mut list = Vec::with_capacity(source.clauses.len());
        for clause in &source.clauses {
            list.push(match &clause.kind {
                ast::ClauseKind::For { pattern, source } => {
                    let (pattern, source) = self.each(pattern, source);
                    Clause::For(pattern, source)
                }
                ast::ClauseKind::While(test) => Clause::While(self.test(test)),
                ast::ClauseKind::If(condition) => Clause::If(self.condition(condition)),
                ast::ClauseKind::Let { pattern, value } => {
                    let value = self.infer(value);
                    let (pattern, value) = self.binding(pattern, value, false);
                    Clause::Let(pattern, value)
                }
            });
        }
        Clauses { list, by: self.keys(&source.by) }
    }

    /// Checks `PATTERN in SOURCE`, and declares the names of the pattern.
    pub(in crate::check) fn each(
        &mut self,
        pattern: &'a ast::Pattern,
        source: &'a ast::Expr,
    ) -> (Pattern, Expr) {
        let source = self.infer(source);
        let mut source = self.listed(source);
        let mut item = item_of(&source.ty);
        if pattern.has_parts() && item.is_optional() && !item.has_hole() {
            item = item.plain().clone();
            source = self.convert(source, &Type::list(item.clone()));
        }
        (self.pattern(pattern, &item, false), source)
    }

    /// Checks the keys after a `by`.
    pub(in crate::check) fn keys(&mut self, sources: &'a [ast::Expr]) -> Vec<Expr> {
        let keys = sources.iter().map(|source| {
            let key = self.infer(source);
            self.definite(key, "be put in order")
        });
        keys.collect()
    }

    fn comprehension(
        &mut self,
        source: &'a ast::Comprehension,
        hint: &Type,
        span: Span,
    ) -> Comprehension {
        self.scoped(span, |checker| {
            let outer = checker.scope.locals().len();
            let clauses = checker.clauses(&source.clauses);
            checker.mentions.add_used_ahead(&checker.scope.locals()[outer..]);
            let item = match &source.kind {
                ast::ComprehensionKind::Map { value } => checker.entry(&source.item, value, hint),
                _ => checker.value(&source.item, &item_hint(hint)),
            };
            Comprehension { item, clauses }
        })
    }

    /// A comprehension in brackets or braces.
    pub(super) fn collect(
        &mut self,
        source: &'a ast::Comprehension,
        hint: &Type,
        span: Span,
    ) -> Expr {
        let aggregate = match source.kind {
            ast::ComprehensionKind::Argument | ast::ComprehensionKind::List => Aggregate::List,
            ast::ComprehensionKind::Set => Aggregate::Set,
            ast::ComprehensionKind::Map { .. } => Aggregate::Map,
        };
        let comprehension = self.comprehension(source, hint, span);
        self.aggregate(aggregate, comprehension, span)
    }

    /// `sum(...)` and its like, of a comprehension or a list.
    pub(super) fn aggregate_call(
        &mut self,
        aggregate: Aggregate,
        argument: &'a ast::Expr,
        hint: &Type,
        span: Span,
    ) -> Expr {
        let hint = hint.tiles().map_or(Type::Unknown, Type::Tile);
        if let ast::ExprKind::Comprehension(source) = &argument.kind
            && source.kind == ast::ComprehensionKind::Argument
        {
            let comprehension = self.comprehension(source, &hint, span);
            if aggregate == Aggregate::Count
                && matches!(
                    source.item.kind,
                    ast::ExprKind::Compare { .. } | ast::ExprKind::Is { .. }
                )
            {
                let message = "`count` counts every item, whether this holds or not";
                let help = "put the test last: `count(x for x in xs if TEST)`";
                self.report(error("count-of-tests", source.item.span, message).help(help));
            }
            return self.aggregate(aggregate, comprehension, span);
        }
        let list = self.value(argument, &hint);
        let list = self.listed(list);
        let comprehension = match list.kind {
            _ if list.is_unknown() => return list,
            ExprKind::Aggregate(Aggregate::List, inner)
                if inner.clauses.by.is_empty() && aggregate != Aggregate::Count =>
            {
                *inner
            }
            _ if aggregate == Aggregate::Count => {
                if let ExprKind::PiecesOn(kind, _) = list.kind {
                    self.program.kinds[kind.index()].counted_on_cells = true;
                }
                return Expr::builtin(Builtin::Count, vec![list], Type::Int, span);
            }
            _ => self.each_of(list),
        };
        self.aggregate(aggregate, comprehension, span)
    }

    fn aggregate(
        &mut self,
        aggregate: Aggregate,
        comprehension: Comprehension,
        span: Span,
    ) -> Expr {
        let Comprehension { item, clauses } = comprehension;
        let item = match aggregate {
            Aggregate::Sum if *item.ty.plain() == Type::Bool => {
                let help = "`count(x for x in xs if TEST)` tells how often a test holds";
                self.refuse(
                    error("type-mismatch", item.span, "`sum` adds numbers, and this is a `bool`")
                        .help(help),
                )
            }
            Aggregate::Sum if *item.ty.plain() == Type::Dir => self.coerce(item, &Type::Dir),
            Aggregate::Sum => self.coerce(item, &Type::Int),
            Aggregate::Any | Aggregate::All => self.truth(item),
            Aggregate::Min | Aggregate::Max | Aggregate::Sorted if clauses.by.is_empty() => {
                self.definite(item, "be put in order")
            }
            Aggregate::Set => self.definite(item, AS_KEY),
            Aggregate::List | Aggregate::Map => item,
            _ => item.unwrapped(),
        };
        let ty = match aggregate {
            Aggregate::Sum if item.ty == Type::Dir => Type::Dir,
            Aggregate::Count | Aggregate::Sum => Type::Int,
            Aggregate::Any | Aggregate::All => Type::Bool,
            _ if item.is_unknown() => return self.unknown(span),
            Aggregate::Min | Aggregate::Max | Aggregate::First | Aggregate::Last => {
                item.ty.clone().optional()
            }
            Aggregate::Only => item.ty.clone(),
            Aggregate::Sorted | Aggregate::List => Type::list(item.ty.clone()),
            Aggregate::Set => Type::Set(item.ty.clone().into()),
            Aggregate::Map => map_of(item.ty.clone()),
        };
        Expr::new(ExprKind::Aggregate(aggregate, Comprehension { item, clauses }.into()), ty, span)
    }

    /// `find` and `find_all`: the cells of the world where a layer holds a value.
    pub(super) fn find(
        &mut self,
        aggregate: Aggregate,
        layer: Option<&'a ast::Expr>,
        sought: &'a ast::Expr,
        span: Span,
    ) -> Expr {
        let layer = match layer.map(|source| self.operand(source, &Type::Unknown)) {
            Some(Expr { kind: ExprKind::Layer(id), .. }) => Some(id),
            Some(other) if other.is_unknown() => return other,
            Some(other) => return self.refuse(self.advisor().mismatch(&other, &Type::Layer)),
            None => None,
        };
        let hint = layer.map_or(Type::Unknown, |id| self.program[id].ty.clone());
        let mut before = Vec::new();
        let sought = match self.named_entity(sought) {
            Some((name, Entity::Tile(..))) => match self.tile_named(name, &hint) {
                Some((tiles, variant))
                    if self.program[tiles].variants[variant].values.is_some() =>
                {
                    Sought::Variant(tiles, variant, name.span)
                }
                Some((tiles, variant)) => Sought::Value(self.tile(tiles, variant, name.span)),
                None => return self.unknown(span),
            },
            _ => {
                let value = self.value(sought, &hint);
                Sought::Value(self.evaluate_once(value, &mut before))
            }
        };
        let Some(layer) = layer.or_else(|| self.layer_holding(&sought)) else {
            return self.unknown(span);
        };
        let cells = match self.sources.geometry().endless {
            true => self.cells_in_use(layer, self.values_of(&sought), span),
            false => self.whole_world(span),
        };
        let (local, cell) = self.temporary(Type::Cell, span);
        let held = self.layer_at(layer, cell.clone(), span);
        let test = match sought {
            Sought::Variant(tiles, variant, _) => {
                let tile = self.coerce(held, &Type::Tile(tiles));
                Expr::test(ExprKind::IsVariant(tile.into(), tiles, variant), span)
            }
            Sought::Value(value) => self.compare(Comparison::Equal, held, value),
        };
        let list = vec![Clause::For(Pattern::Local(local), self.listed(cells)), Clause::If(test)];
        let comprehension = Comprehension { item: cell, clauses: Clauses { list, by: Vec::new() } };
        self.aggregate(aggregate, comprehension, span).preceded_by(before)
    }

    fn values_of(&self, sought: &Sought) -> Vec<Expr> {
        match *sought {
            Sought::Value(ref value) => vec![value.clone()],
            Sought::Variant(tiles, variant, span) => {
                let places = self.program[tiles].variants[variant].places.clone();
                let tile = |place: u32| ExprKind::Int(place.into());
                places.map(|place| Expr::new(tile(place), Type::Tile(tiles), span)).collect()
            }
        }
    }

    /// The only layer that can hold the tile which is sought. `None` means that there is an error.
    fn layer_holding(&mut self, sought: &Sought) -> Option<LayerId> {
        let (ty, span) = match sought {
            Sought::Variant(tiles, _, span) => (Type::Tile(*tiles), *span),
            Sought::Value(value) => (value.ty.plain().clone(), value.span),
        };
        let layers = self.program.layers.iter().zip(0..);
        let mut holding = layers.filter(|(layer, _)| *layer.ty.plain() == ty);
        let mistake = match (&ty, holding.next(), holding.next()) {
            (Type::Unknown, ..) => return None,
            (Type::Tile(_), Some((_, id)), None) => return Some(LayerId(id)),
            (Type::List(item), ..) if matches!(**item, Type::Piece(_)) => {
                error("type-mismatch", span, "this looks for a tile, and these are pieces")
                    .help("a piece `p` stands at `p.at`")
            }
            (Type::List(item), None, _) if matches!(**item, Type::Tile(_)) => {
                error("type-mismatch", span, "this looks for one tile, not a list of them")
                    .help("write `[c for c in world if LAYER[c] in TILES]`")
            }
            (_, Some((layer, _)), _) => error("ambiguous", span, "say which layer to look in")
                .help(format!("name the layer first, as in `find_all({}, ...)`", layer.name)),
            _ if self.errors.has_syntax_error()
                || self.program.layers.iter().any(|layer| layer.ty == Type::Unknown) =>
            {
                return None;
            }
            _ => error(
                "type-mismatch",
                span,
                format!("no layer holds {}", self.program.describe_type(&ty)),
            ),
        };
        self.report(mistake);
        None
    }
}

/// What `find` looks for.
enum Sought {
    Value(Expr),
    /// Any tile of this variant, whatever its value.
    Variant(TilesId, usize, Span),
}
