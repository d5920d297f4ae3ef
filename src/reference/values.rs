//! "Values". The derived order of each type is the one that "Expressions" gives for `<`.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::areas::Area;
use super::cells::{Cell, Dir, Turn};
use super::errors::{Exit, Flow};
use super::pieces::PieceId;
use super::searches::Reach;
use super::shapes::Shape;
use crate::program::{LayerId, Program, TilesId, Type};

/// An optional is either `None` or its plain value, since no optional holds another.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Value {
    None,
    Int(i64),
    Bool(bool),
    Text(Rc<str>),
    Cell(Cell),
    Dir(Dir),
    Turn(Turn),
    Area(Rc<Area>),
    /// All the cells of a world that has several faces or levels.
    World,
    Shape(Rc<Shape>),
    /// A type of tiles, and the tile's place among them.
    Tile(TilesId, u32),
    Piece(PieceId),
    /// A tuple, a record, a route, or the result of a plan.
    Compound(Rc<Vec<Value>>),
    List(Rc<Vec<Value>>),
    Set(Rc<BTreeSet<Value>>),
    Map(Rc<BTreeMap<Value, Value>>),
    Reach(Rc<Reach>),
    Layer(LayerId),
}

/// Defines the methods that take a value as the type that the checker has found it to have.
macro_rules! accessors {
    ($($name:ident: $result:ty = $pattern:pat => $inner:expr;)*) => {
        impl Value {$(
            pub fn $name(&self) -> $result {
                let $pattern = self else { panic!("{self:?} is no {}", stringify!($name)) };
                $inner
            }
        )*}
    };
}

accessors! {
    int: i64 = Self::Int(number) => *number;
    bool: bool = Self::Bool(truth) => *truth;
    text: &str = Self::Text(text) => text;
    cell: Cell = Self::Cell(cell) => *cell;
    dir: Dir = Self::Dir(dir) => *dir;
    turn: Turn = Self::Turn(turn) => *turn;
    area: Area = Self::Area(area) => **area;
    shape: &Shape = Self::Shape(shape) => shape;
    tile: u32 = Self::Tile(_, place) => *place;
    piece: PieceId = Self::Piece(piece) => *piece;
    members: &[Value] = Self::Compound(members) => members;
    list: &[Value] = Self::List(items) => items;
    set: &BTreeSet<Value> = Self::Set(items) => items;
    map: &BTreeMap<Value, Value> = Self::Map(entries) => entries;
    reach: &Reach = Self::Reach(reach) => reach;
    layer: LayerId = Self::Layer(layer) => *layer;
}

/// Defines how each Rust type stands for a value.
macro_rules! conversions {
    ($($source:ty => $variant:ident,)*) => {$(
        impl From<$source> for Value {
            fn from(source: $source) -> Self {
                Self::$variant(source.into())
            }
        }
    )*};
}

conversions! {
    i64 => Int,
    bool => Bool,
    &str => Text,
    String => Text,
    Cell => Cell,
    Dir => Dir,
    Turn => Turn,
    Area => Area,
    Shape => Shape,
    PieceId => Piece,
    BTreeSet<Value> => Set,
    BTreeMap<Value, Value> => Map,
    Reach => Reach,
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Int(count as i64)
    }
}

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(optional: Option<T>) -> Self {
        optional.map_or(Self::None, T::into)
    }
}

impl<T: Into<Self>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::list_of(items)
    }
}

impl Value {
    pub fn list_of(items: impl IntoIterator<Item: Into<Self>>) -> Self {
        Self::List(Rc::new(items.into_iter().map(Into::into).collect()))
    }

    pub fn compound(members: impl Into<Vec<Self>>) -> Self {
        Self::Compound(Rc::new(members.into()))
    }

    /// The map of these (key, value) tuples. A later value replaces an earlier one.
    pub fn map_of(entries: &[Self]) -> Self {
        let mut map = BTreeMap::new();
        for entry in entries {
            map.insert(entry.members()[0].clone(), entry.members()[1].clone());
        }
        map.into()
    }

    pub fn cells(&self) -> Vec<Cell> {
        self.list().iter().map(Self::cell).collect()
    }

    pub fn dirs(&self) -> Vec<Dir> {
        self.list().iter().map(Self::dir).collect()
    }

    /// "An optional is used as its value, and `none` is a run-time error."
    pub fn unwrapped(self) -> Flow<Self> {
        if self == Self::None { Err(Exit::Error("unexpected-none")) } else { Ok(self) }
    }

    /// The fuel that it takes to build the value from its parts.
    pub fn size(&self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::List(items) => items.len(),
            Self::Set(items) => items.len(),
            Self::Map(entries) => entries.len(),
            _ => 0,
        }
    }

    /// What a layer with no default starts as, and what `+=` on a missing entry starts from.
    pub fn zero(program: &Program, ty: &Type) -> Self {
        let zero = |ty| Self::zero(program, ty);
        match ty {
            Type::Int => Self::Int(0),
            Type::Bool => Self::Bool(false),
            Type::Text => "".into(),
            Type::Cell => Cell::default().into(),
            Type::Dir => Dir::HERE.into(),
            Type::Turn => Turn::Straight.into(),
            Type::Area => Area::new(Cell::default(), 0, 0).into(),
            Type::World => Self::World,
            Type::Shape => Shape::default().into(),
            Type::Tile(tiles) => Self::Tile(*tiles, 0),
            Type::Record(id) => {
                let fields = program[*id].fields.iter();
                Self::compound(fields.map(|field| zero(&field.ty)).collect::<Vec<_>>())
            }
            Type::Tuple(members) => Self::compound(members.iter().map(zero).collect::<Vec<_>>()),
            Type::List(_) => Self::List(Rc::default()),
            Type::Set(_) => Self::Set(Rc::default()),
            Type::Map(..) => Self::Map(Rc::default()),
            Type::Reach => Reach::default().into(),
            Type::Optional(_) => Self::None,
            // These have no zero, and the checker lets nothing read one.
            Type::Piece(_)
            | Type::Route
            | Type::Outcome(..)
            | Type::Layer
            | Type::Unit
            | Type::Unknown => Self::None,
        }
    }
}
