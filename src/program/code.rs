//! Typed statements and expressions.

use std::sync::Arc;

use super::{
    FunctionId, GlobalId, Item, KindId, LayerId, Likeness, LocalId, Resource, TilesId, Type,
};
use crate::builtins::Builtin;
use crate::diagnostic::Span;

pub(crate) type Block = Vec<Stmt>;

#[derive(Clone, Debug)]
pub(crate) struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum StmtKind {
    /// Binds a `let` or starts a `var`.
    Let(Pattern, Expr),
    /// With an operator, the place becomes `operator(place, value)`: an optional place is
    /// unwrapped for that and wrapped again, and a missing map entry counts as zero or empty.
    /// Without one, the value has the type of the place.
    Assign {
        place: Place,
        operator: Option<Builtin>,
        value: Expr,
    },
    /// `layer[cells] = values`: a list written in order, and padded with the default.
    /// Writing one value to many cells is a `For` of `Assign`s.
    Spread {
        layer: LayerId,
        cells: Expr,
        values: Expr,
    },
    /// Runs a call of a rule, a built-in action, a `Place`, a `Push` or a `Repeat` for its effect.
    Do(Expr),
    /// `when` and `ensure`, with the words for what must hold if the file has any.
    Require(Expr, Option<String>),
    /// `answer`: reads these lines of the answer that is being judged, and binds their locals.
    Read(Arc<Vec<Vec<Item>>>),
    /// A guarantee about the play. A false one is the input's fault, and nothing catches it.
    Assume(Box<Assumption>),
    If(Expr, Block, Block),
    /// With `all`, a failure in the body fails the loop; without, it is an error.
    For {
        clauses: Clauses,
        body: Block,
        all: bool,
    },
    Try(Block, Block),
    Together(Block),
    /// Leaves the nearest `For` (all its clauses) or `Repeat`, keeping what has been done.
    /// No `Break`, `Continue` or `Stop` leaves a `Together` or an `After`.
    Break,
    Continue,
    Stop,
    /// Prints a line of values with spaces between them. None is optional.
    Print(Vec<Expr>),
    /// Moves a piece by one direction. `move p by a, b` is a `Let` for the piece and two of these.
    MoveBy(Expr, Expr),
    /// Moves a list of different pieces by one direction, all at once or not at all.
    MoveAll(Expr, Expr),
    MoveTo(Expr, Expr),
    /// Turns a piece by a `Turn`, or to face a `Dir`.
    Turn(Expr, Expr),
    /// Fails if the piece is already removed.
    Remove(Expr),
    RemoveEvery(KindId),
    /// Joins two edges of the world. Each is given as an area and the direction of its side.
    Join([(Expr, Expr); 2]),
    /// Joins all the edges of a map, which is the cells where the layer does not hold the tile
    /// `blank`.
    Fold {
        folding: Folding,
        layer: LayerId,
        blank: i64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Folding {
    /// `fold cube`
    Cube,
    /// `wrap over blanks`
    Wrap,
}

#[derive(Clone, Debug)]
pub(crate) struct Assumption {
    pub condition: Expr,
    pub message: Option<String>,
    /// Whether it is a `usually`. An input that breaks one is valid, but unusual.
    pub is_convention: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Pattern {
    Ignore,
    Local(LocalId),
    Tuple(Vec<Pattern>),
    /// A list of any other length is a run-time error.
    List(Vec<Pattern>, Span),
}

/// Something that can be assigned.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub root: Root,

    pub path: Vec<PathStep>,
    /// The type at the end of the path; for a map entry, that of the map's values.
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Root {
    Local(LocalId),
    Global(GlobalId),
    Field(Expr, KindId, usize),
    Layer(LayerId, Expr),
}

#[derive(Clone, Debug)]
pub(crate) enum PathStep {
    Index(Expr),
    Key(Expr),
    /// A member of a record or a tuple.
    Member(usize),
    /// The value of an optional, which an earlier statement has unwrapped to see that it is there.
    Present,
}

/// The clauses of a comprehension or a `for`. With `by`, the bindings are visited in the order of
/// those keys, ties in their own order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Clauses {
    pub list: Vec<Clause>,
    pub by: Vec<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) enum Clause {
    /// The source is a `List`.
    For(Pattern, Expr),
    /// Ends the nearest `For` before it.
    While(Expr),
    If(Expr),
    Let(Pattern, Expr),
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    /// An int, a bool (0 or 1) or a tile (its place).
    Int(i64),
    Text(String),
    /// Joins the pieces as `print` would write each. None is optional.
    Format(Vec<Expr>),
    /// The rows and columns of a top-level shape's cells.
    Shape(Vec<(i64, i64)>),
    None,
    Local(LocalId),
    Global(GlobalId),
    /// A whole layer.
    Layer(LayerId),
    /// One cell of a layer. Reading many is an `Aggregate::List` of these.
    LayerAt(LayerId, Box<Expr>),

    /// Makes a value optional.
    Wrap(Box<Expr>),
    /// The value of an optional, or else a run-time error.
    Unwrap(Box<Expr>),
    /// Whether an optional has a value, which the pattern then binds: `if let`, `when let`, a
    /// test against `none`, or an optional as a condition.
    Present(Pattern, Box<Expr>),
    /// A property of an optional: `body`, which is optional and sees the value as `local`, or
    /// else the subject's `none`.
    Chain {
        subject: Box<Expr>,
        local: LocalId,
        body: Box<Expr>,
    },
    /// `??`. The fallback has the type of the whole, which may be optional too.
    Fallback(Box<Expr>, Box<Expr>),
    /// The cells of an area, a world or a reach; the items of a set; the (key, value) pairs of a
    /// map; the characters of a text.
    ToList(Box<Expr>),

    Not(Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    /// Both sides have one type, but for two pieces of which one may be of any kind. Only
    /// `Equal` and `NotEqual` take optionals.
    Compare(Comparison, Box<Expr>, Box<Expr>),
    /// An item and a list, a set or a map (its keys) of that type; a cell and an area, a world or
    /// a reach; or a text and a text that may hold it.
    In(Box<Expr>, Box<Expr>),
    /// A list of ints, the upper end included if the flag is set.
    Range(Box<Expr>, Box<Expr>, bool),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    /// Statements that write only locals declared among them, then a value.
    Block(Block, Box<Expr>),
    /// The run-time error of a `match` with no arm for this value. It may have any type.
    NoMatch(Box<Expr>),

    /// A tuple or a record, from all its members in order.
    Compound(Vec<Expr>),
    /// A member of a tuple, a record, a route or an outcome.
    Member(Box<Expr>, usize),
    /// A list or a set of these items, or a map of these (key, value) tuples.
    Collection(Vec<Expr>),
    /// An item of a list or a text by its index, or the optional value of a map by its key.
    Index(Box<Expr>, Box<Expr>),
    Aggregate(Aggregate, Box<Comprehension>),

    /// Whether a tile is of this variant.
    IsVariant(Box<Expr>, TilesId, usize),
    TileValue(Box<Expr>, TilesId),
    /// The tile of this variant that has the value.
    MakeTile(TilesId, usize, Box<Expr>),

    /// `Kind`: those on the board.
    Pieces(KindId),
    /// `Kind.all`
    AllPieces(KindId),
    /// `Kind.on(c)`
    PiecesOn(KindId, Box<Expr>),
    /// `Kind[c]`, which is optional.
    PieceAt(KindId, Box<Expr>),
    IsKind(Box<Expr>, KindId),
    Field(Box<Expr>, KindId, usize),
    /// The cell of a mark, which is optional.
    Mark(Box<Expr>, KindId, usize),

    /// A call, with all its arguments in the order of the parameters.
    Call(FunctionId, Vec<Expr>),
    /// A built-in with all its arguments, each converted to the type in its signature.
    /// A property's subject is its first argument.
    Builtin(Builtin, Vec<Expr>),
    /// `value after action`. The value has the type of the whole, which is optional.
    After(Box<Expr>, Block),

    /// `Place`, `TakeFrom`, `Push` and `Repeat` have effects, and stand only as the whole value of
    /// a `Do` or a `Let`.
    Place(Box<Placement>),
    /// Removes the first item of a list and gives it. It fails, having written nothing, if the list
    /// is empty or lies in an entry that a map does not have.
    TakeFrom(Box<Place>),
    /// Gives the list of the pieces that moved, the subject first.
    Push(Box<Expr>, Box<Expr>),
    /// Gives the number of passes that fired, which is optional if there is an `until` and a
    /// `within`.
    Repeat(Box<Repeat>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// An aggregate of a plain list `xs` is that of `x for x in xs`, but for `Builtin::Count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aggregate {
    Count,
    /// The items are ints.
    Sum,
    /// `Min`, `Max`, `First` and `Last` are optional. Without `by`, the first two compare the
    /// items.
    Min,
    Max,
    First,
    Last,
    /// The one item, or else a run-time error: `find`.
    Only,
    Any,
    All,
    Sorted,
    List,
    Set,
    /// The items are (key, value) tuples. A later value replaces an earlier one.
    Map,
}

#[derive(Clone, Debug)]
pub(crate) struct Comprehension {
    pub item: Expr,
    pub clauses: Clauses,
}

#[derive(Clone, Debug)]
pub(crate) struct Placement {
    pub kind: KindId,
    /// A cell, or for `Shape::Cells` and `Shape::Chain` a list of them.
    pub at: Expr,
    /// Without one, it faces as drawn, or a chain away from its second cell, or else the first of
    /// the world's `sides`.
    pub facing: Option<Expr>,
    /// A value for every field, defaults included.
    pub fields: Vec<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) struct Repeat {
    pub body: Block,
    pub until: Until,
    pub within: Option<Expr>,
}

/// What ends a `repeat`, besides a pass that fails or breaks.
#[derive(Clone, Debug)]
pub(crate) enum Until {
    Failure,
    /// Tested after each pass. It does not see the body's locals.
    Holds(Expr),
    /// A pass that leaves layers and pieces as they were, which is not counted.
    Stable,
    /// A state that has been before, the start included.
    Repeated(Likeness),
    /// `times n`, whose count is the loop's `within`. It ends as `Failure` does, but may skip laps.
    Times(Likeness),
}

impl Comparison {
    /// The comparison that gives the same with its sides exchanged.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Equal | Self::NotEqual => self,
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
        }
    }
}

impl Root {
    /// The part of the state that an assignment to it writes.
    pub fn resource(&self) -> Resource {
        match *self {
            Self::Local(local) => Resource::Local(local),
            Self::Global(global) => Resource::Global(global),
            Self::Field(_, kind, field) => Resource::Field(kind, field),
            Self::Layer(layer, _) => Resource::Layer(layer),
        }
    }
}

impl Clause {
    pub fn expr(&self) -> &Expr {
        match self {
            Self::For(_, expr) | Self::While(expr) | Self::If(expr) | Self::Let(_, expr) => expr,
        }
    }
}

impl Clauses {
    /// The sources of the `for` clauses.
    pub fn sources(&self) -> impl Iterator<Item = &Expr> {
        self.list.iter().filter(|clause| matches!(clause, Clause::For(..))).map(Clause::expr)
    }
}
