//! How values are flattened into words, and where a program's state lies in memory.
//!
//! An int, bool, tile, turn, cell or dir is one word, and a piece is the address of its record. A
//! list, set, map, text, shape or reach is a handle. An area is its corner, rows and columns. A
//! tuple or record is its members in order. An optional is a tag and then its value. The tag is 0
//! if there is a value. Otherwise it is the number of the [`Cause`] that made the `none`, and the
//! words of the value are all zero.

mod values;

use std::borrow::Cow;
use std::sync::Arc;

use super::memo::{Coordinate, MemoInfo, memo_header};
use super::pieces::record;
use super::together::Assignment;
use super::world::endless;
use super::world::geometry::{Dir, offset, turned};
use super::{Addr, WORD_SIZE, context};
use crate::diagnostic::Span;
use crate::program::{FunctionId, Kind, KindId, Lattice, Program, Resource, Shape, Type};

/// The tag of a `none` that has no particular cause.
pub(crate) const PLAIN_NONE: i64 = 1;

/// How many tiles a layer can have and still keep each in one byte.
const TILES_IN_A_BYTE: usize = 256;

/// What one word of a value is, as far as comparing and freeing go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WordKind {
    /// Compares as a number.
    Plain,
    /// The tag of an optional. All tags but 0 are equal.
    Tag,
    /// The address of a piece's record. Pieces order by kind and then by number.
    Piece,
    /// A counted reference to a collection, which compares by its contents.
    Handle,
}

/// The words of one item of a collection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub words: Box<[WordKind]>,
    /// How many of the words, from the first, are the key of a set or a map. In a list it is 0.
    pub key: usize,
    /// Whether the words of the key are all `Plain`, so that they order as numbers.
    pub has_plain_keys: bool,
    /// Whether they are all `Plain` or `Piece`, so that keys are equal only if their words are.
    pub has_flat_keys: bool,
    /// Whether it has words, and all of them are `Plain`.
    pub is_plain: bool,
    /// How many items fit in a collection's header.
    pub inline_items: i64,
    pub has_handles: bool,
}

impl Layout {
    /// Whether it is that of a set of numbers, cells, pieces or the like.
    #[inline]
    pub fn is_set_of_words(&self) -> bool {
        self.has_flat_keys && self.key == 1 && self.words.len() == 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LayoutId(pub u32);

impl LayoutId {
    /// A list of single plain words: ints, cells, characters.
    pub const WORDS: Self = Self(0);
    /// A list of collections.
    pub const HANDLES: Self = Self(1);
    pub const PIECES: Self = Self(2);
    /// Marks a search record, which has a header like a collection's but holds no items.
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

/// Where a layer lies. Each `_at` field is the fixed address of some words that set-up fills in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LayerInfo {
    /// Holds the address of the layer's table, which has a value for each slot.
    pub base_at: Addr,
    /// Holds the value that every cell starts with.
    pub default_at: Addr,
    /// Holds the value that is read outside the world.
    pub outside_at: Addr,
    /// Holds two addresses: that of the shadow copy which a `together` writes, and that of a byte
    /// for each of its words, which says how that was written (see `together::mark_of`).
    pub shadow_at: Addr,
    /// Holds how many running plans keep a footprint of it, if any plan may.
    pub trackers_at: Option<Addr>,
    /// Whether any `together` needs the shadow copy.
    pub shadowed: bool,
    pub layout: LayoutId,
    /// The bytes of one slot: 1, or whole words.
    pub size: i64,
    /// Whether a slot holds its value xor the default, so that zeroed memory reads as the default.
    pub xor_encoded: bool,
}

impl LayerInfo {
    /// How many words a value has.
    pub fn words(self) -> i64 {
        (self.size + WORD_SIZE - 1) / WORD_SIZE
    }
}

/// How the pieces of a kind on a cell are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lookup {
    /// The program never asks, and rotates no area, so nothing is kept.
    Never,
    /// In the table that all solid kinds share.
    Solid,
    /// In a table of the kind's own, where each slot has a linked list of pieces in order of
    /// arrival.
    Linked,
    /// Likewise, but each piece has several cells, and a cover stands for it in the list of each.
    Covers,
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
    /// The address of its `pieces::kind_header` words.
    pub header_at: Addr,
    pub lookup: Lookup,
    /// Whether a rule can see the order in which its pieces arrived on a cell.
    pub shows_arrivals: bool,
    /// Whether it keeps the number of its pieces on each slot.
    pub counts_lines: bool,
    pub shape: ShapeKind,
    pub has_blocked: bool,
    pub falls_off: bool,
    /// Where each field starts in a record.
    pub fields: Vec<i64>,
    /// The layout of all the fields together.
    pub layout: LayoutId,
    pub fields_start: i64,
    /// Where its `pieces::intent` starts in a record, if `size` leaves room for one.
    pub intent_start: i64,
    /// The bytes of one record.
    pub size: usize,
    /// A picture's offsets when it faces north, east, south and west.
    pub offsets_by_facing: [Vec<Dir>; 4],
}

/// A list that is built from these words when a run begins. Its handle is kept at `at`.
#[derive(Debug)]
pub(crate) struct Constant {
    pub at: Addr,
    pub layout: LayoutId,
    pub words: Vec<i64>,
}

/// A place in the source that makes a `none` or fails, with the text that explains it.
#[derive(Debug)]
pub(crate) struct Cause {
    pub span: Span,
    pub text: Cow<'static, str>,
    /// Whether the runtime's last `Obstacle` explains the failure better than `text` does.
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
    pub memos: Vec<MemoInfo>,
    /// For each tiles type, the address of a word for each variant: the list of its values.
    pub tile_values: Vec<Addr>,
    pub constants: Vec<Constant>,
    pub assignments: Vec<Assignment>,
    /// The tag of a `none`, and the number of a failure, is an index into these plus one.
    pub causes: Vec<Cause>,
    /// How many coverage probes the lowered code has.
    pub probes: usize,
    /// Whether searches record the parent of each cell, from which a path can be rebuilt.
    pub keeps_paths: bool,
    /// The bytes at the start of memory that have fixed addresses.
    pub static_size: Addr,
}

impl Schema {
    pub fn new(program: &Arc<Program>, keeps_paths: bool) -> Self {
        use WordKind::{Handle, Piece, Plain};
        let mut schema = Self {
            program: Arc::clone(program),
            lattice: program.lattice(),
            layouts: Vec::new(),
            globals: Vec::new(),
            layers: Vec::new(),
            kinds: Vec::new(),
            memos: Vec::new(),
            tile_values: Vec::new(),
            constants: Vec::new(),
            assignments: Vec::new(),
            causes: vec![Cause { span: Span::default(), text: "".into(), obstructed: false }],
            probes: 0,
            keeps_paths,
            static_size: context::END,
        };
        if program.is_endless() {
            schema.reserve(endless::header::words(program));
        }
        // These come in the order of the constants of `LayoutId`.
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
        for layer in program.functions.iter().flat_map(|it| program.written_by_cell(&it.body)) {
            if let LayerInfo { xor_encoded: true, trackers_at: None, .. } =
                schema.layers[layer.index()]
            {
                schema.layers[layer.index()].trackers_at = Some(schema.reserve(1));
            }
        }
        for kind in &program.kinds {
            let info = schema.kind_info(kind);
            schema.kinds.push(info);
        }
        for id in (0..program.functions.len() as u32).map(FunctionId) {
            if program[id].is_memo {
                let info = schema.memo_info(id);
                schema.memos.push(info);
            }
        }
        for tiles in &program.tiles {
            let at = schema.reserve(tiles.variants.len());
            schema.tile_values.push(at);
        }
        schema
    }

    /// The cause that a failure or the tag of a `none` names by this number.
    pub fn cause(&self, number: i64) -> &Cause {
        &self.causes[number as usize - 1]
    }

    /// Sets words aside at a fixed address.
    pub fn reserve(&mut self, words: usize) -> Addr {
        let at = self.static_size;
        self.static_size += words as i64 * WORD_SIZE;
        at
    }

    fn layer_info(&mut self, ty: &Type) -> LayerInfo {
        let width = self.width(ty);
        let narrow = match ty {
            Type::Tile(tiles) => self.program[*tiles].codes.len() <= TILES_IN_A_BYTE,
            _ => *ty == Type::Bool,
        };
        LayerInfo {
            base_at: self.reserve(1),
            default_at: self.reserve(width),
            outside_at: self.reserve(width),
            shadow_at: self.reserve(2),
            trackers_at: None,
            shadowed: false,
            layout: self.layout_of(ty),
            size: if narrow { 1 } else { width as i64 * WORD_SIZE },
            xor_encoded: width == 1 && !self.has_handles(ty),
        }
    }

    fn memo_info(&mut self, id: FunctionId) -> MemoInfo {
        let program = Arc::clone(&self.program);
        let params = || program[id].params.iter().map(|param| &program[*param].ty);
        let key: Vec<_> = params().flat_map(|ty| self.words(ty)).collect();
        let entry = [&key[..], &[WordKind::Plain], &self.words(&program[id].result)].concat();
        // A key holds the address of a piece's record, which a later piece may be given.
        let is_argument = |kind: &KindId| params().any(|ty| program.holds_pieces(ty, Some(*kind)));
        let held = program.kinds_of(&Type::Piece(None)).filter(is_argument).map(Resource::Pieces);
        let is_plain =
            self.width(&program[id].result) > 0 && !self.has_handles(&program[id].result);
        MemoInfo {
            axes: if is_plain { Coordinate::of(&program, params()) } else { Vec::new() },
            function: id,
            header_at: self.reserve(memo_header::WORDS),
            layout: self.layout(entry, key.len()),
            reads: program[id].effects.reads.iter().copied().chain(held).collect(),
        }
    }

    fn kind_info(&mut self, kind: &Kind) -> KindInfo {
        let fields_start = match kind.shape {
            Shape::Single | Shape::Picture(_) => record::FORM,
            Shape::Rect(..) | Shape::Cells => record::FORM + WORD_SIZE,
            Shape::Chain => record::CHAIN_END,
        };
        let (mut words, mut fields) = (Vec::new(), Vec::new());
        for field in &kind.fields {
            fields.push(fields_start + words.len() as i64 * WORD_SIZE);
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
        let fields_end = fields_start + words.len() as i64 * WORD_SIZE;
        KindInfo {
            header_at: self.reserve(super::pieces::kind_header::WORDS),
            lookup: match kind.shape {
                _ if kind.solid => Lookup::Solid,
                _ if !kind.looked_up && !self.program.uses.rotation => Lookup::Never,
                Shape::Single => Lookup::Linked,
                _ => Lookup::Covers,
            },
            shows_arrivals: kind.looked_up && !kind.solid,
            // A chain is in a line once for each time that it crosses the cell.
            counts_lines: kind.counted_on_cells
                && !kind.solid
                && !matches!(kind.shape, Shape::Chain),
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
            intent_start: fields_end,
            size: fields_end as usize,
            layout: self.layout(words, 0),
            fields_start,
            offsets_by_facing,
        }
    }
}
