//! The tree of statements and expressions.

use super::{Name, Type};
use crate::diagnostic::Span;

/// Statements in braces, or the one statement that stands in for them (`try S`, a `match` arm).
/// As a value, it is its last statement, which is then a [`StatementKind::Expr`].
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Block {
    pub statements: Vec<Statement>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum StatementKind {
    /// `let`, or with `mutable`, `var`.
    Let {
        mutable: bool,
        pattern: Pattern,
        ty: Option<Type>,
        value: Expr,
    },
    /// `target = value`, or with an operator, `target += value`. The target is any expression.
    Assign {
        target: Expr,
        operator: Option<BinaryOperator>,
        value: Expr,
    },
    When(Condition),
    /// With the text that says what must hold, if it has one.
    Ensure(Condition, Option<Expr>),
    /// `answer { LINES }`
    Answer(Vec<super::InputLine>),
    Assume(Assumption),
    Try {
        body: Block,
        otherwise: Option<Block>,
    },
    For {
        all: bool,
        clauses: Clauses,
        body: Block,
    },
    Together(Block),
    MoveBy {
        piece: Expr,
        steps: Vec<Expr>,
    },
    MoveTo {
        piece: Expr,
        cell: Expr,
    },
    /// `left`, `right` and `around` are ordinary names.
    Turn {
        piece: Expr,
        to: Expr,
    },
    Remove(Expr),
    RemoveEvery(Name),
    Print(Vec<Expr>),
    Break,
    Continue,
    Stop,
    /// A call, `if`, `match`, `repeat`, `push`, `place`, or the value of a block.
    Expr(Expr),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Condition {
    Test(Expr),
    /// `let PATTERN = OPTIONAL`
    Let {
        pattern: Pattern,
        value: Expr,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Pattern {
    Name(Name),
    /// `_`
    Ignore(Span),
    Tuple(Vec<Pattern>, Span),
    List(Vec<Pattern>, Span),
}

/// The clauses of a loop or a comprehension. The first is a `for`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Clauses {
    pub clauses: Vec<Clause>,
    /// The keys after `by`, if any.
    pub by: Vec<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Clause {
    pub kind: ClauseKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ClauseKind {
    For { pattern: Pattern, source: Expr },
    While(Expr),
    If(Condition),
    Let { pattern: Pattern, value: Expr },
}

/// The span of an expression in parentheses includes them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ExprKind {
    /// Never negative: `-1` is a negation.
    Int(i64),
    /// Text with nothing interpolated, in either kind of quotes, with its escapes decoded.
    Text(String),
    Interpolation(Vec<TextPart>),
    /// `true`, `false`, `none`, `forever` and `world` are names too, since keywords are contextual.
    Name(Name),
    Tuple(Vec<Expr>),
    List(Vec<Expr>),
    /// `{a, b}`: never empty.
    Set(Vec<Expr>),
    /// `{k: v}`: never empty.
    Map(Vec<(Expr, Expr)>),
    /// `{}`: a set or a map, as the context says.
    EmptyBraces,
    Comprehension(Box<Comprehension>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Binary {
        operator: BinaryOperator,
        left: Box<Expr>,
        right: Box<Expr>,
    },
    /// `a < b <= c`: one link or more.
    Compare {
        first: Box<Expr>,
        links: Vec<(Comparison, Expr)>,
    },
    /// `value is Name`, or `value is not Name`.
    Is {
        value: Box<Expr>,
        negated: bool,
        name: Name,
    },
    Range {
        low: Box<Expr>,
        high: Box<Expr>,
        inclusive: bool,
    },
    /// `value after action`; a call stands as a block of one statement.
    After {
        value: Box<Expr>,
        action: Block,
    },
    /// `f(arguments)`, or with a [`ExprKind::Field`] for its callee, `x.f(arguments)`.
    Call {
        callee: Box<Expr>,
        arguments: Vec<Argument>,
    },
    Index {
        base: Box<Expr>,
        index: Box<Expr>,
    },
    Field {
        base: Box<Expr>,
        name: Name,
    },
    If(Box<If>),
    Match {
        subject: Box<Expr>,
        arms: Vec<Arm>,
    },
    /// Braces that hold statements, where an expression stands.
    Block(Block),
    /// This and the next three come only as a statement or as the whole right side of `=`.
    Repeat(Box<Repeat>),
    Place(Box<Place>),
    /// `take from list`
    TakeFrom(Box<Expr>),
    Push {
        piece: Box<Expr>,
        by: Box<Expr>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TextPart {
    Text(String),
    Value(Expr),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Comprehension {
    pub kind: ComprehensionKind,
    /// In a map, the key.
    pub item: Expr,
    pub clauses: Clauses,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ComprehensionKind {
    /// The sole argument of a call: `sum(x for ...)`.
    Argument,
    List,
    Set,
    Map {
        value: Expr,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BinaryOperator {
    Or,
    And,
    In,
    NotIn,
    /// `??`
    Fallback,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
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

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Argument {
    pub name: Option<Name>,
    pub value: Expr,
}

/// `else if` is an `otherwise` block of that one `if`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct If {
    pub condition: Condition,
    pub then: Block,
    pub otherwise: Option<Block>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Arm {
    pub patterns: Vec<ArmPattern>,
    pub body: Block,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ArmPattern {
    /// `_`
    Any(Span),
    /// A constant, a range or the name of a tile.
    Value(Expr),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Repeat {
    pub body: Block,
    pub until: Until,
    pub within: Option<Expr>,
    /// The keys after `alike`, and the variables after `adding`.
    pub alike: Vec<Expr>,
    pub adding: Vec<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Until {
    /// No `until` is written.
    Failure,
    Stable,
    /// `until repeated` is one of these too, since a file may have a variable of that name.
    Condition(Expr),
    /// `times n`
    Times(Expr),
}

/// `place Kind at CELL facing DIRECTION with field = value`
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Place {
    pub kind: Name,
    /// Whether `position` follows `along` rather than `at`.
    pub along: bool,
    pub position: Expr,
    pub facing: Option<Expr>,
    pub fields: Vec<(Name, Expr)>,
}

impl Pattern {
    pub fn has_parts(&self) -> bool {
        matches!(self, Self::Tuple(..) | Self::List(..))
    }

    pub fn span(&self) -> Span {
        match self {
            Self::Name(name) => name.span,
            Self::Ignore(span) | Self::Tuple(_, span) | Self::List(_, span) => *span,
        }
    }
}

impl Block {
    /// The block of one expression.
    pub fn of(value: Expr) -> Self {
        let span = value.span;
        Self { statements: vec![Statement { kind: StatementKind::Expr(value), span }], span }
    }
}

/// `assume CONDITION, "message"`, or for a convention, `usually CONDITION, "message"`
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Assumption {
    pub condition: Expr,
    pub message: Option<Expr>,
    pub is_convention: bool,
}
