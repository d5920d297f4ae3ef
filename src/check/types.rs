//! How types relate, and how messages name them.
//!
//! `Type::Unknown` alone is the type of an expression with a mistake. Inside another type it is a
//! hole, as in the type of `[]` or `none`, which a conversion fills. A type with a hole is open.

use crate::program::{Program, TilesId, Type};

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

/// Completes "a reach cannot ...", where a type is used as a key.
pub(super) const AS_KEY: &str = "be a key or be in a set";

// The costs of the implicit conversions: see `Type::conversion_cost`.
const OPTIONAL_COST: u32 = 1;
const PIECE_CAST_COST: u32 = 1;
const TO_LIST_COST: u32 = 2;
pub(super) const SPLIT_TEXT_COST: u32 = 3;

pub(super) fn named_type(name: &str) -> Option<Type> {
    NAMED_TYPES.iter().find(|(known, _)| *known == name).map(|(_, ty)| ty.clone())
}

impl Type {
    /// Whether this type, or one that it is made of, passes the test. Records are not opened.
    pub(super) fn holds(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::List(inner) | Self::Set(inner) | Self::Optional(inner) => inner.holds(test),
                Self::Outcome(best, moves) => best.holds(test) || moves.holds(test),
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

    /// The type of the items that a loop over a value of this type goes through.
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

    /// This type without its optionals, at the top and within lists, tuples and the values of maps.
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

    /// How far-fetched the implicit conversion to `target` is, or `None` if there is none. Of
    /// several overloads, the one whose arguments cost least is chosen.
    pub(super) fn conversion_cost(&self, target: &Self) -> Option<u32> {
        match (self, target) {
            _ if self == target => Some(0),
            (Self::Unknown, _) | (_, Self::Unknown) => Some(0),
            (Self::Optional(from), Self::Optional(to))
            | (Self::List(from), Self::List(to))
            | (Self::Set(from), Self::Set(to)) => from.conversion_cost(to),
            (Self::Optional(from), _) if **from == Self::Unknown => None,
            (Self::Optional(from), _) => Some(from.conversion_cost(target)? + OPTIONAL_COST),
            (_, Self::Optional(to)) => Some(self.conversion_cost(to)? + OPTIONAL_COST),
            (Self::Piece(None), Self::Piece(_)) | (Self::Piece(_), Self::Piece(None)) => {
                Some(PIECE_CAST_COST)
            }
            (Self::Set(item), Self::Map(..)) if **item == Self::Unknown => Some(0),
            (Self::Map(key, value), Self::Map(to_key, to_value)) => {
                Some(key.conversion_cost(to_key)? + value.conversion_cost(to_value)?)
            }
            (Self::Tuple(from), Self::Tuple(to)) if from.len() == to.len() => {
                from.iter().zip(to.iter()).map(|(from, to)| from.conversion_cost(to)).sum()
            }
            (Self::Text, _) => None,
            (_, Self::List(to)) => Some(self.item()?.conversion_cost(to)? + TO_LIST_COST),
            _ => None,
        }
    }

    pub(super) fn fits(&self, target: &Self) -> bool {
        self.conversion_cost(target).is_some()
    }

    /// The least type to which values of both convert, if there is one.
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

impl Program {
    /// A type as a sentence names it: "an `int`".
    pub(super) fn describe_type(&self, ty: &Type) -> String {
        match ty {
            Type::Optional(inner) if **inner == Type::Unknown => "`none`".into(),
            Type::List(item) if **item == Type::Unknown => "a list".into(),
            Type::Set(item) if **item == Type::Unknown => "a set".into(),
            Type::Map(key, _) if **key == Type::Unknown => "a map".into(),
            Type::List(_) => format!("a list `{}`", self.type_name(ty)),
            Type::Set(_) => format!("a set `{}`", self.type_name(ty)),
            Type::Map(..) => format!("a map `{}`", self.type_name(ty)),
            Type::Tuple(_) => format!("a tuple `{}`", self.type_name(ty)),
            Type::Tile(id) => format!("a tile of `{}`", self[*id].name),
            Type::World => "a world of several faces or levels".into(),
            Type::Layer => "a whole layer".into(),
            Type::Outcome(..) => "the result of a plan".into(),
            _ => {
                let name = self.type_name(ty);
                let vowel = name.starts_with(['a', 'e', 'i', 'o', 'A', 'E', 'I', 'O']);
                format!("{} `{name}`", if vowel { "an" } else { "a" })
            }
        }
    }
}

/// The type of a collection's items, or `Unknown` if it is no collection.
pub(super) fn item_of(collection: &Type) -> Type {
    collection.item().unwrap_or(Type::Unknown)
}

/// The name under which the table of built-ins lists the members of a type.
pub(super) fn receiver(ty: &Type) -> &'static str {
    match ty {
        Type::Cell => "cell",
        Type::Dir => "dir",
        Type::Area => "area",
        Type::Shape => "shape",
        Type::Piece(_) => "piece",
        Type::Tile(_) => "tile",
        Type::Reach => "reach",
        Type::Route => "route",
        Type::Outcome(..) => "plan",
        _ => "",
    }
}
