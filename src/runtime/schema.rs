//! How values are flattened into words, and where a program's state lies in memory.
//!
//! An int, bool, tile, turn, cell or dir is one word, and a piece is the address of its record.
//! A list, set, map, text, shape or reach is a handle. An area is its corner, rows and columns.
//! A tuple or record is its members in order. An optional is a tag and then its value: the tag is
//! 0 if there is one, and otherwise says where the `none` came from, the value being all zeros.

use std::borrow::Cow;
use std::sync::Arc;

use super::pieces::record;
use super::world::geometry::{Dir, offset, turned};
use super::{Addr, context};
use crate::diagnostic::Span;
use crate::program::{Kind, Lattice, Program, Shape, Type};

/// The tag of a `none` that comes from nowhere in particular.
pub(crate) const PLAIN_NONE: i64 = 1;

/// What one word of a value is, as far as comparing and freeing go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WordKind {
    Plain,
    Tag,
    Piece,
    Handle,
}

/// The words of one item of a collection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub words: Box<[WordKind]>,
    /// How many of them are the key of a set or a map; 0 in a list.
    pub key: usize,
    /// Whether equal items are equal word for word, and order so.
    pub plain: bool,
    pub has_handles: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LayoutId(pub u32);

impl LayoutId {
    /// A list of single plain words: ints, cells, characters.
    pub const WORDS: Self = Self(0);
    /// A list of collections.
    pub const HANDLES: Self = Self(1);
    pub const PIECES: Self = Self(2);
    /// A reach, which is no ordinary list.
    pub const SEARCH: Self = Self(3);
    /// A set of collections of any type, each after a number that tells the types apart.
    pub const INTERNED: Self = Self(4);
}

/// A value at a fixed address.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Static {
    pub at: Addr,
    pub layout: LayoutId,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct LayerInfo {
    /// Holds the address of slot 0.
    pub base_at: Addr,
    pub default_at: Addr,
    pub outside_at: Addr,
    /// Holds the address of the layer's copy in a `together`, and the next word that of a byte for
    /// each slot, which says how it was written there.
    pub shadow_at: Addr,
    /// Whether any `together` needs that copy.
    pub shadowed: bool,
    pub layout: LayoutId,
    /// The bytes of one slot: 1, or whole words.
    pub size: i64,
    /// Whether a slot holds its value xor the default, so that untouched memory is the default.
    pub xor_encoded: bool,
}

/// How the pieces of a kind on a cell are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lookup {
    Never,
    /// In the table that all solid kinds share.
    Solid,
    /// In a table of rings, in order of arrival.
    Linked,
    /// By asking every piece.
    Scanned,
}

/// A kind's shape, without the details.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ShapeKind {
    Single,
    Picture,
    Rect,
    Cells,
    Chain,
}

#[derive(Debug)]
pub(crate) struct KindInfo {
    /// The address of its `pieces::roster` words.
    pub header_at: Addr,
    pub lookup: Lookup,
    pub shape: ShapeKind,
    /// Whether it has a `blocked`.
    pub has_blocked: bool,
    pub falls_off: bool,
    /// Where each field starts in a record.
    pub fields: Vec<i64>,
    /// All the fields together.
    pub layout: LayoutId,
    pub fields_start: i64,
    pub size: usize,
    /// A picture's offsets when it faces north, east, south and west.
    pub offsets_by_facing: [Vec<Dir>; 4],
}

#[derive(Debug)]
pub(crate) struct Constant {
    pub at: Addr,
    pub layout: LayoutId,
    pub words: Vec<i64>,
}

/// A place in the source that makes a `none` or fails, and how to say so.
#[derive(Debug)]
pub(crate) struct Cause {
    pub span: Span,
    pub text: Cow<'static, str>,
    /// Whether the runtime's last obstacle tells more.
    pub obstructed: bool,
}

#[derive(Debug)]
pub(crate) struct Schema {
    pub program: Arc<Program>,
    pub lattice: Lattice,
    pub layouts: Vec<Layout>,
    pub globals: Vec<Static>,
    pub layers: Vec<LayerInfo>,
    pub kinds: Vec<KindInfo>,
    /// For each tiles type, the address of a word for each variant: the list of its values.
    pub tile_values: Vec<Addr>,
    pub constants: Vec<Constant>,
    /// A tag or a failure's number is an index into these, plus one.
    pub causes: Vec<Cause>,
    pub probes: usize,
    /// Whether searches keep the way to each cell.
    pub keeps_paths: bool,
    pub static_size: Addr,
}

impl Schema {
    pub fn new(program: &Arc<Program>, keeps_paths: bool) -> Self {
        use WordKind::{Handle, Piece, Plain};
        let mut schema = Self {
            program: Arc::clone(program),
            lattice: program.world.as_ref().map(|world| world.lattice).unwrap_or_default(),
            layouts: Vec::new(),
            globals: Vec::new(),
            layers: Vec::new(),
            kinds: Vec::new(),
            tile_values: Vec::new(),
            constants: Vec::new(),
            causes: vec![Cause { span: Span::default(), text: "".into(), obstructed: false }],
            probes: 0,
            keeps_paths,
            static_size: context::END,
        };
        for words in [&[Plain][..], &[Handle], &[Piece], &[]] {
            schema.layout(words.to_vec(), 0);
        }
        schema.layout(vec![Plain, Handle], 2);
        for global in &program.globals {
            let (at, layout) =
                (schema.reserve(schema.width(&global.ty)), schema.layout_of(&global.ty));
            schema.globals.push(Static { at, layout });
        }
        for layer in &program.layers {
            let info = schema.layer_info(&layer.ty);
            schema.layers.push(info);
        }
        for kind in &program.kinds {
            let info = schema.kind_info(kind);
            schema.kinds.push(info);
        }
        for tiles in &program.tiles {
            let at = schema.reserve(tiles.variants.len());
            schema.tile_values.push(at);
        }
        schema
    }

    /// Sets words aside at a fixed address.
    pub fn reserve(&mut self, words: usize) -> Addr {
        let at = self.static_size;
        self.static_size += words as i64 * 8;
        at
    }

    pub fn layout(&mut self, words: Vec<WordKind>, key: usize) -> LayoutId {
        let known = self.layouts.iter().position(|old| *old.words == *words && old.key == key);
        LayoutId(known.unwrap_or_else(|| {
            let plain = words.iter().all(|kind| *kind == WordKind::Plain);
            let has_handles = words.contains(&WordKind::Handle);
            self.layouts.push(Layout { words: words.into(), key, plain, has_handles });
            self.layouts.len() - 1
        }) as u32)
    }

    /// The layout of a list of this type.
    pub fn layout_of(&mut self, ty: &Type) -> LayoutId {
        self.layout(self.words(ty), 0)
    }

    /// The layout of the items of this collection.
    pub fn item_layout(&mut self, collection: &Type) -> LayoutId {
        match collection {
            Type::List(item) => self.layout_of(item),
            Type::Set(item) => self.layout(self.words(item), self.width(item)),
            Type::Map(key, value) => {
                self.layout([self.words(key), self.words(value)].concat(), self.width(key))
            }
            _ => LayoutId::WORDS,
        }
    }

    pub fn words(&self, ty: &Type) -> Vec<WordKind> {
        let mut words = Vec::new();
        self.flatten(ty, &mut |kind| words.push(kind));
        words
    }

    /// The value that is 0, false, the first tile, `none` or empty throughout.
    pub fn zero(&self, ty: &Type) -> Vec<i64> {
        match ty {
            Type::Optional(inner) => [vec![PLAIN_NONE], vec![0; self.width(inner)]].concat(),
            Type::Tuple(_) | Type::Record(_) => {
                self.members(ty).iter().flat_map(|member| self.zero(member)).collect()
            }
            _ => vec![0; self.width(ty)],
        }
    }

    pub fn width(&self, ty: &Type) -> usize {
        let mut width = 0;
        self.flatten(ty, &mut |_| width += 1);
        width
    }

    pub fn has_handles(&self, ty: &Type) -> bool {
        let mut found = false;
        self.flatten(ty, &mut |kind| found |= kind == WordKind::Handle);
        found
    }

    /// The members of a tuple, a record, a route or an outcome.
    pub fn members(&self, ty: &Type) -> Vec<Type> {
        match ty {
            Type::Tuple(members) => members.to_vec(),
            Type::Record(id) => self.program[*id].fields.iter().map(|f| f.ty.clone()).collect(),
            Type::Route => {
                let cells = Type::list(Type::Cell);
                vec![Type::Cell, Type::Int, Type::Int, cells.clone(), cells]
            }
            Type::Outcome(best) => vec![Type::Int, Type::Int, (**best).clone()],
            _ => Vec::new(),
        }
    }

    fn flatten(&self, ty: &Type, word: &mut dyn FnMut(WordKind)) {
        match ty {
            Type::Unit | Type::World | Type::Layer | Type::Unknown => {}
            Type::Int | Type::Bool | Type::Cell | Type::Dir | Type::Turn | Type::Tile(_) => {
                word(WordKind::Plain);
            }
            Type::Area => (0..3).for_each(|_| word(WordKind::Plain)),
            Type::Piece(_) => word(WordKind::Piece),
            Type::Text
            | Type::Shape
            | Type::List(_)
            | Type::Set(_)
            | Type::Map(..)
            | Type::Reach => {
                word(WordKind::Handle);
            }
            Type::Optional(inner) => {
                word(WordKind::Tag);
                self.flatten(inner, word);
            }
            Type::Tuple(_) | Type::Record(_) | Type::Route | Type::Outcome(_) => {
                self.members(ty).iter().for_each(|member| self.flatten(member, word));
            }
        }
    }

    fn layer_info(&mut self, ty: &Type) -> LayerInfo {
        let width = self.width(ty);
        let narrow = match ty {
            Type::Tile(tiles) => self.program[*tiles].codes.len() <= 256,
            _ => *ty == Type::Bool,
        };
        LayerInfo {
            base_at: self.reserve(1),
            default_at: self.reserve(width),
            outside_at: self.reserve(width),
            shadow_at: self.reserve(2),
            shadowed: false,
            layout: self.layout_of(ty),
            size: if narrow { 1 } else { width as i64 * 8 },
            xor_encoded: width == 1 && !self.has_handles(ty),
        }
    }

    fn kind_info(&mut self, kind: &Kind) -> KindInfo {
        let fields_start = match kind.shape {
            Shape::Single | Shape::Picture(_) => record::FORM,
            Shape::Rect(..) | Shape::Cells => record::FORM + 8,
            Shape::Chain => record::CHAIN_END,
        };
        let (mut words, mut fields) = (Vec::new(), Vec::new());
        for field in &kind.fields {
            fields.push(fields_start + words.len() as i64 * 8);
            words.extend(self.words(&field.ty));
        }
        let offsets_by_facing = std::array::from_fn(|side| match &kind.shape {
            Shape::Picture(picture) => {
                let turn = side as i64 - i64::from(picture.facing);
                let cells = picture.cells.iter().map(|&(row, column)| offset(0, row, column));
                cells.map(|cell| turned(Lattice::Square, cell, turn)).collect()
            }
            _ => Vec::new(),
        });
        KindInfo {
            header_at: self.reserve(super::pieces::kind_header::WORDS),
            lookup: match kind.shape {
                _ if kind.solid => Lookup::Solid,
                _ if !kind.looked_up => Lookup::Never,
                Shape::Single => Lookup::Linked,
                _ => Lookup::Scanned,
            },
            shape: match kind.shape {
                Shape::Single => ShapeKind::Single,
                Shape::Picture(_) => ShapeKind::Picture,
                Shape::Rect(..) => ShapeKind::Rect,
                Shape::Cells => ShapeKind::Cells,
                Shape::Chain => ShapeKind::Chain,
            },
            has_blocked: kind.blocked.is_some(),
            falls_off: kind.falls_off,
            fields,
            size: fields_start as usize + words.len() * 8,
            layout: self.layout(words, 0),
            fields_start,
            offsets_by_facing,
        }
    }
}
