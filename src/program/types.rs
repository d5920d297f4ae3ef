//! The types of values.

use std::sync::Arc;

use super::{KindId, Program, RecordId, TilesId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    /// The result of a rule or an action.
    Unit,
    Int,
    Bool,
    Text,
    Cell,
    Dir,
    Turn,
    Area,
    /// All the cells of a world that has several faces or levels. A flat `world` is an `Area`.
    World,
    Shape,
    Tile(TilesId),
    /// A piece of one kind, or of any.
    Piece(Option<KindId>),
    Record(RecordId),
    Tuple(Arc<[Type]>),
    List(Arc<Type>),
    Set(Arc<Type>),
    Map(Arc<Type>, Arc<Type>),
    /// The inner type is never optional itself.
    Optional(Arc<Type>),
    /// What a search without a goal finds. It cannot be compared, printed or used as a key.
    Reach,
    /// What a search with a goal finds, with the members `ROUTE_MEMBERS`.
    Route,
    /// What a plan finds, with the members length, cost, best and moves. The types are those of the
    /// last two. `best` is `Unit` for a plan with no objective. `moves` is a list, or `Unit` if the
    /// steps have no labels or the file never asks for any moves.
    Outcome(Arc<Type>, Arc<Type>),
    /// A whole layer, which only `print` and some built-ins take.
    Layer,
    /// The type of a mistake, which fits everything. No checked program has it.
    Unknown,
}

/// The members of a route: a cell, two ints and two lists of cells.
pub(crate) const ROUTE_MEMBERS: [&str; 5] = ["end", "length", "cost", "path", "cells"];

impl Type {
    pub fn list(item: Self) -> Self {
        Self::List(Arc::new(item))
    }

    /// The type of the items of a list or a set. Those of a text or a shape are plain words.
    pub fn item_type(&self) -> &Self {
        match self {
            Self::List(item) | Self::Set(item) => item,
            _ => &Self::Int,
        }
    }

    /// This type or `none`.
    pub fn optional(self) -> Self {
        match self {
            Self::Optional(_) => self,
            _ => Self::Optional(Arc::new(self)),
        }
    }

    /// This type without its `none`.
    pub fn plain(&self) -> &Self {
        match self {
            Self::Optional(inner) => inner,
            _ => self,
        }
    }
}

impl Program {
    /// Whether a value of the type can hold a piece of this kind, or with `None` of any.
    pub fn holds_pieces(&self, ty: &Type, kind: Option<KindId>) -> bool {
        self.can_hold(ty, &|part| {
            matches!(part, Type::Piece(own) if own.is_none() || kind.is_none() || *own == kind)
        })
    }

    /// Whether the type passes a test, or any type of which its values are made does.
    pub fn can_hold(&self, ty: &Type, test: &dyn Fn(&Type) -> bool) -> bool {
        let holds = |part: &Type| self.can_hold(part, test);
        test(ty)
            || match ty {
                Type::List(inner) | Type::Set(inner) | Type::Optional(inner) => holds(inner),
                Type::Outcome(best, moves) => holds(best) || holds(moves),
                Type::Map(key, value) => holds(key) || holds(value),
                Type::Tuple(members) => members.iter().any(holds),
                Type::Record(id) => self[*id].fields.iter().any(|field| holds(&field.ty)),
                _ => false,
            }
    }

    /// A type as a rules file spells it.
    pub fn type_name(&self, ty: &Type) -> String {
        let name = match ty {
            Type::Unit => "nothing",
            Type::Int => "int",
            Type::Bool => "bool",
            Type::Text => "text",
            Type::Cell => "cell",
            Type::Dir => "dir",
            Type::Turn => "turn",
            Type::Area => "area",
            Type::World => "world",
            Type::Shape => "shape",
            Type::Reach => "reach",
            Type::Route => "route",
            Type::Outcome(..) => "plan",
            Type::Layer => "layer",
            Type::Unknown => "_",
            Type::Piece(None) => "piece",
            Type::Piece(Some(kind)) => &self[*kind].name,
            Type::Tile(tiles) => &self[*tiles].name,
            Type::Record(record) => &self[*record].name,
            Type::Tuple(members) => {
                let names: Vec<_> = members.iter().map(|member| self.type_name(member)).collect();
                return format!("({})", names.join(", "));
            }
            Type::List(item) => return format!("[{}]", self.type_name(item)),
            Type::Set(item) => return format!("{{{}}}", self.type_name(item)),
            Type::Map(key, value) => {
                return format!("{{{}: {}}}", self.type_name(key), self.type_name(value));
            }
            Type::Optional(inner) if **inner == Type::Unknown => "none",
            Type::Optional(inner) => return format!("{}?", self.type_name(inner)),
        };
        name.to_owned()
    }
}
