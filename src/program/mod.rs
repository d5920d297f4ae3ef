//! The typed program: what `check` makes of a file, and all that `lower` needs to know.
//!
//! Names are resolved to ids, every conversion is spelt out, and sugar is gone.

mod code;
mod codes;
mod cost;
mod effects;
pub(crate) mod guarantees;
mod input;
mod legend;
mod lengths;
mod likeness;
mod operands;
mod places;
mod probes;
mod query;
mod test_plan;
mod topology;
mod types;
mod walk;

pub(crate) use code::*;
pub(crate) use codes::*;
pub(crate) use cost::*;
pub(crate) use effects::*;
pub(crate) use input::*;
pub(crate) use legend::*;
pub(crate) use likeness::*;
pub(crate) use probes::*;
pub(crate) use query::*;
pub(crate) use test_plan::*;
pub(crate) use topology::finds_the_default;
pub(crate) use types::*;
pub(crate) use walk::*;

use crate::diagnostic::Span;

#[derive(Debug, Default)]
pub(crate) struct Program {
    pub tiles: Vec<Tiles>,
    pub records: Vec<Record>,
    pub kinds: Vec<Kind>,
    pub layers: Vec<Layer>,
    pub globals: Vec<Variable>,
    /// Every parameter, local and loop variable of the file. Each is bound in one place.
    pub locals: Vec<Variable>,
    pub functions: Vec<Function>,
    pub world: Option<World>,
    pub repetition: Repetition,
    /// Runs before `run`, once for each case or part, each step after those that it depends on.
    pub setup: Vec<Setup>,
    pub run: Block,
    /// Takes the place of `run` to read an answer, and to fail if that is not a right one.
    pub accept: Option<Block>,
    pub tests: TestPlan,
    pub uses: Uses,
    /// The types of the `.moves` that the file asks for.
    pub move_lists: Vec<Type>,
    pub legend: Legend,
    /// See [`Program::codes_of`].
    kind_codes: std::sync::OnceLock<Vec<KindCodes>>,
}

macro_rules! ids {
    ($($id:ident => $table:ident: $item:ty,)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $id(pub u32);

        impl $id {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl std::ops::Index<$id> for Program {
            type Output = $item;
            fn index(&self, id: $id) -> &$item {
                &self.$table[id.index()]
            }
        }
    )*};
}

ids! {
    TilesId => tiles: Tiles,
    RecordId => records: Record,
    KindId => kinds: Kind,
    LayerId => layers: Layer,
    GlobalId => globals: Variable,
    LocalId => locals: Variable,
    FunctionId => functions: Function,
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    /// Empty for a temporary that the checker made.
    pub name: String,
    pub ty: Type,
    /// A `var`, or a value that a search carries.
    pub mutable: bool,
    pub span: Span,
}

#[derive(Debug, Default)]
pub(crate) enum Repetition {
    #[default]
    Once,
    Cases {
        framing: Framing,
        /// Holds their count, if the input gives one.
        count: Option<GlobalId>,
        limits: Option<(i64, i64)>,
        span: Span,
    },
    Parts(u32),
}

#[derive(Debug)]
pub(crate) enum Setup {
    /// One item of a line of `input`. Items and line ends keep their order.
    Read(Item),
    EndLine,
    /// Gives pieces a field or a heading, from the item that has just been read.
    Fields(Block),
    /// Sizes the faces, and makes the layers and the pieces' tables. Whatever needs a cell, and
    /// every layer's default and `outside`, is ordered around this. A world `as read` has this
    /// step just before its first grid.
    World,
    /// The joins and folds of the world, with the loops and tests around them.
    Joins(Block),
    /// A top-level `let` or `var`, or a top-level `shape`.
    Init(GlobalId, Expr),
    /// Comes as early as it can, so that a generator wastes little; but after the last input
    /// item that writes anything it reads.
    Assume(Assumption),
    /// Tests each piece that the input placed against its `blocked`. This step comes last.
    Fit,
}

/// The features that the file uses anywhere. The runtime keeps no tables for the others.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Uses {
    /// `.path` of a route, or `.path(c)` of a reach.
    pub paths: bool,
    /// `.cells` of a route.
    pub route_cells: bool,
    /// Whether a reach is part of some state that is compared, so that it must be made comparable.
    pub compared_reaches: bool,
    pub fences: bool,
    /// Whether it turns an area with the pieces on it.
    pub rotation: bool,
    /// Whether it reads or makes a cell from an x and a y.
    pub points: bool,
    /// Whether it names `up` or `down`.
    pub levels: bool,
    /// Whether it calls `board`.
    pub board: bool,
}

#[derive(Debug)]
pub(crate) struct World {
    pub lattice: Lattice,
    pub extent: Extent,
    /// The lowest number of a row, a column and a level, unless the world is `holding` cells.
    pub origin: i64,
    /// Which way the numbers of the rows rise, if the file says.
    pub y_axis: Option<YAxis>,
    /// Whether the north and south edges meet; the east and west; the top and bottom.
    pub wraps: [bool; 3],
    pub margin: u32,
    /// Whether pieces may stand beyond the north, east, south and west edge.
    pub open: [bool; 4],
    /// Whether the cells go on for ever to the north, east, south and west, and up and down.
    pub endless: [bool; 6],
    pub has_joins: bool,
    /// If it has a `fold cube`, the tile that is a blank in its grid.
    pub net_blank: Option<i64>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum YAxis {
    /// Toward the south, as in a world that does not say.
    Down,
    Up,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Lattice {
    #[default]
    Square,
    /// Rows whose number has this parity (0 or 1) lie half a cell east of the others.
    Hex {
        east_parity: i64,
    },
    Cubic,
}

#[derive(Debug)]
pub(crate) enum Extent {
    /// Rows and columns; or levels, rows and columns.
    Sized(Vec<Expr>),
    AsRead,
    /// The bounds of this list of cells.
    Holding(Expr),
    Faces(Vec<Face>),
}

/// One face, or a family of them.
#[derive(Debug)]
pub(crate) struct Face {
    /// Holds the face's area, or for a family a map from each key to its area.
    pub global: GlobalId,
    /// `side[d in sides]`: a face for each item of the list, in its order.
    pub family: Option<(LocalId, Expr)>,
    pub rows: Expr,
    pub columns: Expr,
}

/// A tile's value is its place among all the tiles of its type, counted from 0 through the
/// variants in order, a valued variant taking one place for each of its values.
#[derive(Debug)]
pub(crate) struct Tiles {
    pub name: String,
    pub variants: Vec<Variant>,
    /// How each tile is written in the input, by its place.
    pub codes: Vec<Option<Code>>,
}

#[derive(Debug)]
pub(crate) struct Variant {
    pub name: String,
    /// The values of its tiles: see [`Tiles`].
    pub places: std::ops::Range<u32>,
    /// A constant list with a value for each place: a `Range` of `Int`s, a `List` of constants,
    /// or a built-in list of directions. All valued variants of a type have one type of value.
    pub values: Option<Expr>,
}

/// How a value is written in the input.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Code {
    Int(i64),
    Text(String),
}

impl Code {
    /// Whether it can be read where values have no spaces between them. A number must then be one
    /// digit, and the cell of a grid one character.
    pub fn can_be_packed(&self, is_in_grid: bool) -> bool {
        match self {
            Self::Int(number) => (0..=9).contains(number),
            Self::Text(text) => !is_in_grid || text.chars().count() == 1,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Record {
    pub name: String,
    pub fields: Vec<Variable>,
}

#[derive(Debug)]
pub(crate) struct Layer {
    pub name: String,
    pub ty: Type,
    /// Without one, the layer starts as the zero of its type: 0, false, the first tile, `none`,
    /// or empty.
    pub default: Option<Expr>,
    pub outside: Option<Expr>,
    pub span: Span,
}

/// A kind of piece.
#[derive(Debug)]
pub(crate) struct Kind {
    pub name: String,
    pub solid: bool,
    pub falls_off: bool,
    pub shape: Shape,
    pub fields: Vec<Variable>,
    /// Stands for the piece in `blocked` and in a `Shape::Rect`, whose bare field names are
    /// `Field`s of it.
    pub this: LocalId,
    /// A cell and the test that bars it. Several `blocked` lines are joined by `or`.
    pub blocked: Option<(LocalId, Expr)>,
    /// Whether the file asks what is on a cell, by `Kind[c]` or `Kind.on(c)`.
    pub looked_up: bool,
    /// Whether it asks how many are on a cell, by `count(Kind.on(c))`.
    pub counted_on_cells: bool,
    /// Whether the file lists the removed pieces too, by `Kind.all`.
    pub listed_whole: bool,
}

#[derive(Debug)]
pub(crate) enum Shape {
    Single,
    Picture(Picture),
    /// Rows and columns, from the anchor in the north-west corner. It does not turn with the
    /// piece, and the fields that it reads cannot be assigned.
    Rect(Expr, Expr),
    /// The cells given when it is placed, the first being the anchor. It turns with the piece.
    Cells,
    Chain,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Picture {
    /// The rows and columns of each cell from the anchor (`@`, or else the first), in reading
    /// order.
    pub cells: Vec<(i64, i64)>,
    /// The way that it faces as drawn, in quarter turns clockwise from north.
    pub facing: u8,
    /// Each mark's name and its index in `cells`.
    pub marks: Vec<(String, usize)>,
}

#[derive(Debug)]
pub(crate) struct Function {
    pub name: String,
    pub params: Vec<LocalId>,
    /// `Type::Unit` for a rule or a priority.
    pub result: Type,
    pub body: Body,
    /// What a call does, leaving out the function's own locals.
    pub effects: Effects,
    /// Whether it is a `memo def`.
    pub is_memo: bool,
    /// Whether a call can lead to another call of it.
    pub recursive: bool,
    /// How many places in the file call it.
    pub callers: u32,
    /// The span of its name.
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum Body {
    Def(Expr),
    Rule(Block),
    Priority(Vec<Alternative>),
    Search(Box<Search>),
    Regions(Box<Regions>),
    Plan(Box<Plan>),
}

/// One way for a `priority` to fire. With clauses, each binding of them is an alternative.
#[derive(Debug)]
pub(crate) struct Alternative {
    pub name: String,
    pub clauses: Clauses,
    pub body: Block,
    pub span: Span,
}

impl Body {
    /// The word that declares it.
    pub fn keyword(&self) -> &'static str {
        match self {
            Self::Def(_) => "def",
            Self::Rule(_) => "rule",
            Self::Priority(_) => "priority",
            Self::Search(_) => "search",
            Self::Regions(_) => "regions",
            Self::Plan(_) => "plan",
        }
    }
}
