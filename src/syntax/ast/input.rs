//! The tree of an `input` declaration.

use super::{Expr, Name};
use crate::diagnostic::Span;

pub(crate) const DISTINCT: &str = "distinct";

/// One line of the declaration, which is one line of the input.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct InputLine {
    pub doc: Option<String>,
    pub items: Vec<InputItem>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum InputItem {
    /// `name as alias: FORM`
    Named { name: Name, alias: Option<Name>, form: Form, span: Span },
    /// `Kind.field: FORM`, for pieces that an earlier item has placed.
    Field { owner: Name, field: Name, form: Form, span: Span },
    /// Text that must appear there.
    Literal(Literal),
    /// `blank line`, which is alone on its line.
    BlankLine(Span),
}

/// What follows `cases until`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum CasesEnd {
    Sentinel(Literal),
    EndOfInput,
}

/// Quoted text in which braces mean nothing, with its escapes decoded.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Literal {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Form {
    pub kind: FormKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FormKind {
    Int,
    Range {
        low: Box<Expr>,
        high: Box<Expr>,
        inclusive: bool,
    },
    /// A bare `point` is a [`Self::Named`], since a file may have a type of that name.
    Cell(CellForm),
    Codes(Codes),
    Word,
    Char,
    Text,
    /// A kind of piece or a tiles type.
    Named(Name),
    /// `Name { FIELD: FORM, ... }`
    Record {
        name: Option<Name>,
        lines: Vec<InputLine>,
    },
    /// `COUNT lines of FORM`
    Lines {
        count: Option<Box<Expr>>,
        of: Box<Form>,
    },
    /// `COUNT values of FORM`, all on one line.
    Values {
        count: Option<Box<Expr>>,
        of: Box<Form>,
        separator: Option<Literal>,
    },
    /// A form that repeats to the end of the input.
    Rest(Box<Form>),
    /// `packed FORM`. A packed grid is not written so, but has [`Grid::packed`] set.
    Packed(Box<Form>),
    /// `distinct FORM`. `N distinct values of FORM` is built as `N values of distinct FORM`. With
    /// no `N`, the word is taken for the count, since an item may have that name.
    Distinct {
        word: Name,
        of: Box<Form>,
    },
    Grid(Box<Grid>),
}

/// `cell on FACE split by SEPARATOR`, or the same with `point`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct CellForm {
    pub is_point: bool,
    pub face: Option<Box<Expr>>,
    pub separator: Option<Literal>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Codes {
    /// `codes LIST from N`
    List { values: Box<Expr>, from: Option<Box<Expr>> },
    /// `codes { CODE: VALUE }`
    Map(Vec<(Expr, Expr)>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Grid {
    pub packed: bool,
    pub of: Option<Form>,
    /// `on FACE, FACE`
    pub faces: Vec<Expr>,
    /// `scaled HEIGHT x WIDTH`
    pub scale: Option<(Expr, Expr)>,
    /// `separated by blank lines`
    pub separated: Option<Span>,
    pub placings: Vec<Placing>,
}

/// `CODE: Kind facing DIRECTION with FIELD = VALUE as alias`
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Placing {
    pub code: Expr,
    pub kind: Name,
    pub facing: Option<Expr>,
    pub fields: Vec<(Name, Expr)>,
    pub alias: Option<Name>,
    pub span: Span,
}
