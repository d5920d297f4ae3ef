//! Reads written types, and tells how types relate.
//!
//! `Type::Unknown` alone is the type of a mistake. Inside another type it is a hole, as in that of
//! `[]` or `none`, which a conversion fills.

use std::sync::Arc;

use super::code::collections::AS_KEY;
use super::declare::Entity;
use super::index::Referent;
use super::{Checker, error};
use crate::diagnostic::Span;
use crate::limits::{MAX_TYPE_DEPTH, MAX_TYPE_WIDTH};
use crate::program::{RecordId, TilesId, Type};
use crate::syntax::ast;

pub(super) const NAMED_TYPES: [(&str, Type); 11] = [
    ("int", Type::Int),
    ("bool", Type::Bool),
    ("text", Type::Text),
    ("cell", Type::Cell),
    ("dir", Type::Dir),
    ("turn", Type::Turn),
    ("area", Type::Area),
    ("shape", Type::Shape),
    ("piece", Type::Piece(None)),
    ("reach", Type::Reach),
    ("route", Type::Route),
];

/// The parts of a type, with those inside its lists, that are looked at before it is too large.
const MAX_TYPE_PARTS: usize = 4 * MAX_TYPE_WIDTH;

pub(super) fn named_type(name: &str) -> Option<Type> {
    NAMED_TYPES.iter().find(|(known, _)| *known == name).map(|(_, ty)| ty.clone())
}

impl Type {
    /// Whether this type, or one that it is made of, passes the test. Records are not opened.
    pub(super) fn holds(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::List(inner)
                | Self::Set(inner)
                | Self::Optional(inner)
                | Self::Outcome(inner) => inner.holds(test),
                Self::Map(key, value) => key.holds(test) || value.holds(test),
                Self::Tuple(members) => members.iter().any(|member| member.holds(test)),
                _ => false,
            }
    }

    pub(super) fn has_hole(&self) -> bool {
        self.holds(&|part| *part == Self::Unknown)
    }

    pub(super) fn is_optional(&self) -> bool {
        matches!(self, Self::Optional(_))
    }

    /// What a loop over a value of this type is given.
    pub(super) fn item(&self) -> Option<Self> {
        match self {
            Self::List(item) | Self::Set(item) => Some(Self::clone(item)),
            Self::Area | Self::World | Self::Reach => Some(Self::Cell),
            Self::Map(key, value) => {
                Some(Self::Tuple([Self::clone(key), Self::clone(value)].into()))
            }
            Self::Text => Some(Self::Text),
            _ => None,
        }
    }

    /// This type with no `none` in it, nor in its lists and tuples.
    pub(super) fn definite(&self) -> Self {
        match self {
            Self::Optional(inner) if **inner != Self::Unknown => inner.definite(),
            Self::List(item) => Self::list(item.definite()),
            Self::Tuple(members) => Self::Tuple(members.iter().map(Self::definite).collect()),
            Self::Map(key, value) => Self::Map(key.clone(), value.definite().into()),
            _ => self.clone(),
        }
    }

    /// The tiles that a value of this type is, or holds.
    pub(super) fn tiles(&self) -> Option<TilesId> {
        match self {
            Self::Tile(id) => Some(*id),
            Self::List(inner) | Self::Set(inner) | Self::Optional(inner) => inner.tiles(),
            _ => None,
        }
    }

    /// How far-fetched it is to use a value of this type as one of `target`, if it can be done.
    pub(super) fn cost(&self, target: &Self) -> Option<u32> {
        match (self, target) {
            _ if self == target => Some(0),
            (Self::Unknown, _) | (_, Self::Unknown) => Some(0),
            (Self::Optional(from), Self::Optional(to))
            | (Self::List(from), Self::List(to))
            | (Self::Set(from), Self::Set(to)) => from.cost(to),
            (Self::Optional(from), _) if **from == Self::Unknown => None,
            (Self::Optional(from), _) => Some(from.cost(target)? + 1),
            (_, Self::Optional(to)) => Some(self.cost(to)? + 1),
            (Self::Piece(None), Self::Piece(_)) | (Self::Piece(_), Self::Piece(None)) => Some(1),
            (Self::Set(item), Self::Map(..)) if **item == Self::Unknown => Some(0),
            (Self::Map(key, value), Self::Map(to_key, to_value)) => {
                Some(key.cost(to_key)? + value.cost(to_value)?)
            }
            (Self::Tuple(from), Self::Tuple(to)) if from.len() == to.len() => {
                from.iter().zip(to.iter()).map(|(from, to)| from.cost(to)).sum()
            }
            (Self::Text, _) => None,
            (_, Self::List(to)) => Some(self.item()?.cost(to)? + 2),
            _ => None,
        }
    }

    pub(super) fn fits(&self, target: &Self) -> bool {
        self.cost(target).is_some()
    }

    /// The type that can hold the values of both.
    pub(super) fn join(&self, other: &Self) -> Option<Self> {
        Some(match (self, other) {
            _ if self == other => self.clone(),
            (Self::Unknown, known) | (known, Self::Unknown) => known.clone(),
            (Self::Optional(_), _) | (_, Self::Optional(_)) => {
                self.plain().join(other.plain())?.optional()
            }
            (Self::Piece(_), Self::Piece(_)) => Self::Piece(None),
            (Self::Set(one), Self::Set(another)) => Self::Set(one.join(another)?.into()),
            (Self::Set(item), map @ Self::Map(..)) | (map @ Self::Map(..), Self::Set(item))
                if **item == Self::Unknown =>
            {
                map.clone()
            }
            (Self::Map(key, value), Self::Map(other_key, other_value)) => {
                Self::Map(key.join(other_key)?.into(), value.join(other_value)?.into())
            }
            (Self::Tuple(one), Self::Tuple(another)) if one.len() == another.len() => {
                let members =
                    one.iter().zip(another.iter()).map(|(one, another)| one.join(another));
                Self::Tuple(members.collect::<Option<_>>()?)
            }
            (Self::Text | Self::Map(..), _) | (_, Self::Text | Self::Map(..)) => return None,
            _ => Self::list(self.item()?.join(&other.item()?)?),
        })
    }
}

impl<'a> Checker<'a> {
    pub(super) fn annotation(&mut self, written: &'a ast::Type) -> Type {
        let ty = match &written.kind {
            ast::TypeKind::Named(name) => self.type_named(name),
            ast::TypeKind::List(item) => Type::list(self.annotation(item)),
            ast::TypeKind::Set(item) => Type::Set(self.key_annotation(item)),
            ast::TypeKind::Map(key, value) => {
                Type::Map(self.key_annotation(key), self.annotation(value).into())
            }
            ast::TypeKind::Tuple(members) => {
                Type::Tuple(members.iter().map(|member| self.annotation(member)).collect())
            }
            ast::TypeKind::Optional(inner) => self.annotation(inner).optional(),
        };
        if ty.has_hole() || !self.is_within_limits(&ty, written.span) { Type::Unknown } else { ty }
    }

    fn key_annotation(&mut self, written: &'a ast::Type) -> Arc<Type> {
        let ty = self.annotation(written);
        self.require_data(&ty, AS_KEY, written.span);
        ty.into()
    }

    fn type_named(&mut self, name: &'a ast::Name) -> Type {
        let entity = self.entity(&name.text);
        let ty = match entity {
            Some(Entity::Tiles(id)) => Type::Tile(id),
            Some(Entity::Kind(id)) => Type::Piece(Some(id)),
            Some(Entity::Record(id)) => Type::Record(id),
            Some(Entity::Unreadable) => Type::Unknown,
            _ => {
                return named_type(&name.text).unwrap_or_else(|| {
                    self.unknown_type(name);
                    Type::Unknown
                });
            }
        };
        entity.into_iter().for_each(|entity| self.note(name.span, Referent::Entity(entity)));
        ty
    }

    /// Refuses a type that is too deep or too wide.
    pub(super) fn is_within_limits(&mut self, ty: &Type, span: Span) -> bool {
        let mut parts = MAX_TYPE_PARTS;
        let fits = self.width(ty, 0, &mut parts).is_some();
        if !fits {
            let help = format!(
                "a type may nest {MAX_TYPE_DEPTH} deep and hold {MAX_TYPE_WIDTH} values side by side, and no record may hold itself"
            );
            self.report(error("limit", span, "this type is too large").help(help));
        }
        fits
    }

    /// How many words a value takes, unless it is too large.
    fn width(&self, ty: &Type, depth: usize, parts: &mut usize) -> Option<usize> {
        *parts = parts.checked_sub(1).filter(|_| depth <= MAX_TYPE_DEPTH)?;
        let mut width = |inner: &Type| self.width(inner, depth + 1, parts);
        let words = match ty {
            Type::List(item) | Type::Set(item) => width(item).map(|_| 1),
            Type::Map(key, value) => width(key).and(width(value)).map(|_| 1),
            Type::Optional(inner) => Some(width(inner)? + 1),
            Type::Outcome(best) => Some(width(best)? + 2),
            Type::Tuple(members) => members.iter().map(width).sum(),
            Type::Record(id) => self.program[*id].fields.iter().map(|field| width(&field.ty)).sum(),
            Type::Area | Type::Route => Some(5),
            _ => Some(1),
        };
        words.filter(|&words| words <= MAX_TYPE_WIDTH)
    }

    /// Refuses records that hold themselves or are too large, and empties them.
    pub(super) fn refuse_recursive_records(&mut self) {
        for id in (0..self.program.records.len() as u32).map(RecordId) {
            let Some(field) = self.program[id].fields.first() else { continue };
            let first = field.span;
            let own = self.program[id]
                .fields
                .iter()
                .find(|field| field.ty.holds(&|part| *part == Type::Record(id)));
            if let Some(field) = own {
                let message = format!("the record `{}` holds itself", self.program[id].name);
                let help = "keep the records in a list, and let each hold the index of another";
                self.report(error("recursive-record", field.span, message).help(help));
            } else if self.is_within_limits(&Type::Record(id), first) {
                continue;
            }
            self.program.records[id.index()].fields.clear();
        }
    }

    /// Refuses the results of searches and plans, which can only be asked about.
    pub(super) fn require_data(&mut self, ty: &Type, usage: &str, span: Span) {
        let Some(result) = self.search_result(ty) else { return };
        let help = match result {
            Type::Reach => {
                "list its cells with `[c for c in REACH]`, or ask for `.depth` or `.distance(c)`"
            }
            Type::Route => "ask for its `.length`, `.cost`, `.end` or `.path`",
            _ => "ask for its `.length`, `.cost` or `.best`",
        };
        let message = format!("{} cannot {usage}", self.describe(&result));
        self.report(error("type-mismatch", span, message).help(help));
    }

    fn search_result(&self, ty: &Type) -> Option<Type> {
        match ty {
            Type::Reach | Type::Route | Type::Outcome(_) => Some(ty.clone()),
            Type::List(inner) | Type::Optional(inner) | Type::Map(_, inner) => {
                self.search_result(inner)
            }
            Type::Tuple(members) => members.iter().find_map(|member| self.search_result(member)),
            Type::Record(id) => {
                self.program[*id].fields.iter().find_map(|field| self.search_result(&field.ty))
            }
            _ => None,
        }
    }

    /// A type as a sentence names it: "an `int`".
    pub(super) fn describe(&self, ty: &Type) -> String {
        match ty {
            Type::Optional(inner) if **inner == Type::Unknown => "`none`".into(),
            Type::List(item) if **item == Type::Unknown => "a list".into(),
            Type::Set(item) if **item == Type::Unknown => "a set".into(),
            Type::Map(key, _) if **key == Type::Unknown => "a map".into(),
            Type::List(_) => format!("a list `{}`", self.program.type_name(ty)),
            Type::Set(_) => format!("a set `{}`", self.program.type_name(ty)),
            Type::Map(..) => format!("a map `{}`", self.program.type_name(ty)),
            Type::Tuple(_) => format!("a tuple `{}`", self.program.type_name(ty)),
            Type::Tile(id) => format!("a tile of `{}`", self.program[*id].name),
            Type::World => "a world of several faces or levels".into(),
            Type::Layer => "a whole layer".into(),
            Type::Outcome(_) => "the result of a plan".into(),
            _ => {
                let name = self.program.type_name(ty);
                let vowel = name.starts_with(['a', 'e', 'i', 'o', 'A', 'E', 'I', 'O']);
                format!("{} `{name}`", if vowel { "an" } else { "a" })
            }
        }
    }
}
