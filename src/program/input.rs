//! The typed `input` declaration, which reads, validates and generates.

use super::{
    Block, Code, Expr, GlobalId, LayerId, LocalId, Placement, Program, Setup, TilesId, Type,
};
use crate::diagnostic::Span;

/// How an input shows how many cases it has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Framing {
    /// It starts with their count.
    Count,
    /// It always has this many.
    Fixed(i64),
    /// It ends with this line.
    Sentinel(String),
    EndOfInput,
}

#[derive(Debug)]
pub(crate) enum Item {
    Literal(String, Span),
    BlankLine(Span),
    Value(Box<Named>),
}

#[derive(Debug)]
pub(crate) struct Named {
    pub name: String,
    pub target: Target,
    pub form: Form,
    pub generator: Option<Generator>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Target {
    Global(GlobalId),
    /// A field of a line, which the later fields can see.
    Local(LocalId),
    /// A grid, or pieces with no name of their own.
    Nothing,
}

/// What `generate` puts in the place of a draw.
#[derive(Debug)]
pub(crate) enum Generator {
    /// Has the type of the item. One for a field sees the earlier fields of its line.
    Value(Expr),
    /// Fills a layer and places pieces. It belongs to the layer's first grid, and serves all of
    /// them.
    Paint(Block),
}

#[derive(Debug)]
pub(crate) struct Form {
    pub kind: FormKind,
    /// Whether a value is one character or one code, with no space needed after it.
    pub packed: bool,
    /// Whether all that it reads within the nearest list or grid must differ.
    pub distinct: bool,
    pub ty: Type,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum FormKind {
    /// The limits, both included.
    Int(Option<(Expr, Expr)>),
    /// On this face, or else the first.
    Cell(Option<Expr>, CellSyntax),
    /// `values` is a list with an item for each code.
    Codes {
        codes: Codes,
        values: Expr,
    },
    Tile(TilesId),
    /// A piece of the form's kind, by its number.
    PieceNumber,
    Word,
    Char,
    Text,
    /// Lines whose items bind locals. The last line is ended by whatever holds this form.
    Record {
        lines: Vec<Vec<Item>>,
        build: Build,
    },
    Many {
        count: Count,
        layout: Layout,
        item: Box<Form>,
    },
    Grid(Box<Grid>),
}

/// How the coordinates of a cell are written.
#[derive(Clone, Debug, Default)]
pub(crate) struct CellSyntax {
    /// Whether they are x, y and z: the column first, and the level last.
    pub is_point: bool,
    /// What stands between them, if that is more than space.
    pub separator: Option<String>,
}

#[derive(Debug)]
pub(crate) enum Codes {
    /// Numbers, counted from this one.
    From(i64),
    Listed(Vec<Code>),
}

#[derive(Debug)]
pub(crate) enum Build {
    /// A `Compound` of the locals.
    Value(Expr),
    /// A piece, from the locals, and the local that holds its number if the input gives that.
    Piece(Box<Placement>, Option<LocalId>),
}

#[derive(Debug)]
pub(crate) enum Count {
    Exactly(Expr),
    /// Lines up to a blank one, or values up to the end of the line.
    Open,
    /// Up to the end of the input.
    Rest,
}

#[derive(Debug)]
pub(crate) enum Layout {
    Lines,
    /// With what separates them, if that is more than space.
    Values(Option<String>),
}

#[derive(Debug)]
pub(crate) struct Grid {
    pub layer: LayerId,
    /// An `Int`, `Codes`, `Tile` or `Char` form of the layer's type.
    pub cell: Form,
    /// Areas. Without any, it covers the world.
    pub faces: Vec<Expr>,
    /// How many rows and columns each value covers.
    pub scale: Option<(Expr, Expr)>,
    /// Whether a blank line parts its levels or faces.
    pub is_separated: bool,
    pub placing: Vec<Placing>,
}

#[derive(Debug)]
pub(crate) struct Placing {
    pub codes: PlacingCodes,
    /// Holds the cell, for `placement` to read.
    pub cell: LocalId,
    pub placement: Placement,
    /// Names the piece, of which there must be exactly one.
    pub name: Option<GlobalId>,
    /// A piece of the kind, and the test of whether it is as the code would place it. This finds the
    /// code for a piece that a generator has placed.
    pub stands_for: (LocalId, Expr),
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum PlacingCodes {
    One(Code),
    /// Yields to every single code, and to an earlier range.
    Range(Box<CodeRange>),
}

#[derive(Debug)]
pub(crate) struct CodeRange {
    /// Ints, both included. For characters they are the Unicode numbers.
    pub low: Expr,
    pub high: Expr,
    /// Holds the code, as an int or a text, for the placement to read.
    pub code: LocalId,
    /// Whether each code is its piece's number, and so stands exactly once.
    pub numbers_pieces: bool,
}

impl Placing {
    pub fn code(&self) -> Option<&Code> {
        if let PlacingCodes::One(code) = &self.codes { Some(code) } else { None }
    }

    pub fn range(&self) -> Option<&CodeRange> {
        if let PlacingCodes::Range(range) = &self.codes { Some(range) } else { None }
    }
}

impl Grid {
    pub fn code_ranges(&self) -> impl Iterator<Item = &CodeRange> {
        self.placing.iter().filter_map(Placing::range)
    }
}

impl Setup {
    /// The item that the step reads, if it reads one.
    pub fn item(&self) -> Option<&Item> {
        if let Self::Read(item) = self { Some(item) } else { None }
    }

    pub fn is_convention(&self) -> bool {
        matches!(self, Self::Assume(assumption) if assumption.is_convention)
    }

    /// Whether the input can be read to its end without the step, if no other needs its result.
    pub fn can_be_skipped(&self) -> bool {
        matches!(self, Self::Init(..) | Self::Assume(_) | Self::Fit)
    }
}

impl Item {
    pub fn named(&self) -> Option<&Named> {
        if let Self::Value(named) = self { Some(named) } else { None }
    }
}

impl Form {
    /// Visits this form and those within it.
    pub fn walk<'p>(&'p self, visit: &mut dyn FnMut(&'p Self)) {
        visit(self);
        match &self.kind {
            FormKind::Many { item, .. } => item.walk(visit),
            FormKind::Grid(grid) => grid.cell.walk(visit),
            _ => self.fields().for_each(|field| field.form.walk(visit)),
        }
    }

    /// Whether it or a form within it is `distinct`.
    pub fn has_distinct(&self) -> bool {
        let mut has = false;
        self.walk(&mut |form| has |= form.distinct);
        has
    }

    /// The named items of a record. Any other form has none.
    pub fn fields(&self) -> impl Iterator<Item = &Named> {
        let lines: &[_] = if let FormKind::Record { lines, .. } = &self.kind { lines } else { &[] };
        named_in(lines)
    }
}

/// The items of some lines that have a name.
pub(crate) fn named_in(lines: &[Vec<Item>]) -> impl Iterator<Item = &Named> {
    lines.iter().flatten().filter_map(Item::named)
}

impl Program {
    /// The top-level items of `input` that have a name. A source numbers them in this order.
    pub fn named_items(&self) -> impl Iterator<Item = &Named> {
        self.setup.iter().filter_map(Setup::item).filter_map(Item::named)
    }

    /// The grids among the lines of `input`, each with the item that it is.
    pub fn grids(&self) -> impl Iterator<Item = (&Named, &Grid)> {
        self.named_items().filter_map(|named| match &named.form.kind {
            FormKind::Grid(grid) => Some((named, &**grid)),
            _ => None,
        })
    }
}
