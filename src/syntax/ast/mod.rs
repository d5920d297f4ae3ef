//! The tree of a rules file: what was written, and where. Nothing here has been resolved or typed.
//!
//! An `Error` declaration stands where a syntax error has been reported already, so later passes
//! say nothing more about it.

mod code;
mod input;
mod test_set;

pub(crate) use code::*;
pub(crate) use input::*;
pub(crate) use test_set::*;

use crate::diagnostic::Span;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct File {
    /// The `##` lines that open the file, if a blank line parts them from the first declaration.
    pub doc: Option<String>,
    pub declarations: Vec<Declaration>,
}

/// A name where it is declared or used.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Declaration {
    /// The `##` lines just above, without their markers and joined by `\n`.
    pub doc: Option<String>,
    pub kind: DeclarationKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum DeclarationKind {
    Input(Vec<InputLine>),
    /// `cases T: 1..100`
    Cases {
        name: Name,
        form: Form,
    },
    /// `cases 10`, `cases until end` or `cases 1..100 until "0 0"`. It has at least one of the two.
    UncountedCases {
        number: Option<Expr>,
        until: Option<CasesEnd>,
    },
    /// `parts 2`
    Parts(Expr),
    Assume(Assumption),
    World(World),
    Tiles(Tiles),
    Layer(Layer),
    /// `shape NAME facing north { picture }`
    Shape {
        name: Name,
        facing: Option<Expr>,
        picture: Picture,
    },
    Piece(Piece),
    Record(Record),
    Rule(Function),
    /// The body of `def f() = EXPR` is a block of that one expression.
    Def(Function),
    Priority(Priority),
    Search(Search),
    Regions(Search),
    Plan(Plan),
    Global(Global),
    Run(Block),
    Generate(Generate),
    Legend(Vec<LegendLine>),
    Accept(Block),
    Tests(Vec<TestsItem>),
    /// A declaration that could not be read, with its opening word (`rule`) and its name if it got
    /// that far. It may have declared more names than this one.
    Error {
        keyword: Option<Name>,
        name: Option<Name>,
    },
}

impl DeclarationKind {
    /// The name and the parameters, if this declares something that can be called.
    pub fn signature(&self) -> Option<&Signature> {
        match self {
            Self::Rule(function) | Self::Def(function) => Some(&function.signature),
            Self::Priority(priority) => Some(&priority.signature),
            Self::Search(search) | Self::Regions(search) => Some(&search.signature),
            Self::Plan(plan) => Some(&plan.signature),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct World {
    /// Where `hex` is written, if it is.
    pub hex: Option<Span>,
    /// `cubic as read`: the grid is the one level of a world in three dimensions.
    pub cubic: bool,
    pub extent: Extent,
    pub options: Vec<WorldOption>,
}

/// How a world gets its size.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Extent {
    /// `R x C`: two sizes or more.
    Sized(Vec<Expr>),
    /// `as read`: from the first grid of the input.
    AsRead,
    /// `holding CELLS`
    Holding(Expr),
    Faces(Vec<WorldItem>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct WorldOption {
    pub kind: WorldOptionKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum WorldOptionKind {
    From(Expr),
    Wrap(Option<Expr>),
    Margin(Expr),
    Open(Expr),
    /// The sides that are named, if any are.
    Endless(Vec<Name>),
    /// `odd rows east` or `even rows west`.
    ShiftedRows {
        odd: bool,
        toward: Expr,
    },
    /// `y up` or `y down`.
    YAxis {
        up: bool,
    },
    /// `fold cube` or `wrap over blanks`, with its `if`.
    Folding {
        cube: bool,
        condition: Option<Expr>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct WorldItem {
    pub kind: WorldItemKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum WorldItemKind {
    /// `floor: N x N`, or the family `side[d in sides]: M x M`.
    Face {
        name: Name,
        family: Option<(Name, Expr)>,
        sizes: Vec<Expr>,
    },
    Join {
        from: Expr,
        to: Expr,
    },
    For {
        clauses: Clauses,
        items: Vec<WorldItem>,
    },
    If {
        condition: Condition,
        then: Vec<WorldItem>,
        otherwise: Vec<WorldItem>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tiles {
    pub name: Name,
    pub tiles: Vec<Tile>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tile {
    pub doc: Option<String>,
    pub name: Name,
    pub code: Option<TileCode>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TileCode {
    /// One code, or an [`ExprKind::Range`] of them for a tile with a value.
    Expr(Expr),
    Codes(Codes),
}

/// `layer name: TYPE = DEFAULT, outside VALUE`
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Layer {
    pub name: Name,
    pub ty: Type,
    pub default: Option<Expr>,
    pub outside: Option<Expr>,
}

/// Rows of one character a cell. They need not be of one length.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Picture {
    pub rows: Vec<PictureRow>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PictureRow {
    pub cells: Vec<(char, Span)>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Piece {
    pub name: Name,
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Member {
    pub kind: MemberKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum MemberKind {
    Solid,
    FallsOff,
    /// `blocked c when CONDITION`
    Blocked {
        cell: Name,
        condition: Expr,
    },
    Field(Field),
    /// `facing` is the heading at which the shape is drawn.
    Shape {
        shape: PieceShape,
        facing: Option<Expr>,
    },
    /// `mark exit = 'E'`
    Mark {
        name: Name,
        letter: Expr,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PieceShape {
    Picture(Picture),
    Named(Name),
    Rect { height: Expr, width: Expr },
    Cells,
    Chain,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Record {
    pub name: Name,
    pub fields: Vec<Field>,
}

/// `name: TYPE = DEFAULT`, in a piece, a record or a list of parameters.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    pub doc: Option<String>,
    pub name: Name,
    pub ty: Type,
    pub default: Option<Expr>,
    pub span: Span,
}

/// `name(parameters)`
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Signature {
    pub name: Name,
    pub parameters: Vec<Field>,
    pub span: Span,
}

/// A `rule` or a `def`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Function {
    /// Whether it is a `memo def`.
    pub is_memo: bool,
    pub signature: Signature,
    /// Only a `def` has one.
    pub result: Option<Type>,
    pub body: Block,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Priority {
    pub signature: Signature,
    pub alternatives: Vec<Alternative>,
}

/// `name for d in sides: statements`
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Alternative {
    pub name: Name,
    pub clauses: Option<Clauses>,
    pub body: Block,
    pub span: Span,
}

/// A `search` or `regions`. Which items may come, and how often, is for the checker to judge.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Search {
    pub signature: Signature,
    pub items: Vec<SearchItem>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SearchItem {
    pub kind: SearchItemKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum SearchItemKind {
    /// `from CELLS`, or `from NAME in CELLS if FILTER`.
    From {
        name: Option<Name>,
        cells: Expr,
        filter: Option<Expr>,
    },
    /// `carry NAME: TYPE = START`, or with `each`, `carry NAME in START`.
    Carry {
        name: Name,
        ty: Option<Type>,
        start: Expr,
        each: bool,
    },
    Step(Box<SearchStep>),
    /// `goal c at t when CONDITION by KEYS`
    Goal {
        cell: Name,
        at: Option<Name>,
        condition: Expr,
        by: Vec<Expr>,
    },
    Within(Expr),
    /// `count ways modulo MODULUS`
    CountWays {
        modulus: Option<Expr>,
    },
    LongestWay,
    /// `distinct c at t by KEYS`
    Distinct {
        cell: Name,
        at: Option<Name>,
        by: Vec<Expr>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SearchStep {
    /// `a -> b`, which `step stay` does without.
    pub ends: Option<(Name, Name)>,
    pub way: Way,
    /// `by d`
    pub direction: Option<Name>,
    /// `at t`
    pub at: Option<Name>,
    pub when: Option<Expr>,
    pub cost: Option<Expr>,
    pub body: Option<Block>,
}

/// Where a step of a search may go.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Way {
    /// No direction is written, so it may go to any of the `sides`.
    Neighbors,
    /// `via DIRECTIONS`
    Via(Expr),
    /// `in CELLS`
    In(Expr),
    Stay,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Plan {
    pub signature: Signature,
    pub items: Vec<PlanItem>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PlanItem {
    pub kind: PlanItemKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PlanItemKind {
    Step(Box<PlanStep>),
    Each { pattern: Pattern, source: Expr },
    Goal(Expr),
    Maximize(Expr),
    Minimize(Expr),
    Bound { at: Option<Name>, value: Expr },
    Within(Expr),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PlanStep {
    pub clauses: Option<Clauses>,
    pub label: Option<Expr>,
    pub cost: Option<Expr>,
    pub body: Block,
}

/// A top-level `let` or `var`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Global {
    pub mutable: bool,
    pub name: Name,
    pub ty: Option<Type>,
    pub value: Expr,
}

/// `generate item.field ...`
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Generate {
    pub item: Name,
    pub field: Option<Name>,
    pub body: GenerateBody,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum GenerateBody {
    Block(Block),
    Value(Expr),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Type {
    pub kind: TypeKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TypeKind {
    Named(Name),
    List(Box<Type>),
    Set(Box<Type>),
    Map(Box<Type>, Box<Type>),
    Tuple(Vec<Type>),
    Optional(Box<Type>),
}

/// `SUBJECT, SUBJECT: COLOUR SYMBOL`, with at least one of the last two.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LegendLine {
    pub subjects: Vec<LegendSubject>,
    pub color: Option<Name>,
    pub symbol: Option<Expr>,
}

/// `WHAT facing DIRECTION with FIELD = VALUE`
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LegendSubject {
    pub what: Expr,
    pub facing: Option<Expr>,
    pub fields: Vec<(Name, Expr)>,
    pub span: Span,
}
