//! For each id of the program, the syntax that declares it and what else only the checker needs.

use crate::program::{Expr, GlobalId, Type, Variable};
use crate::syntax::ast;

/// How the name of a record starts, if the input declares the record without naming it.
pub(in crate::check) const UNNAMED_RECORD: &str = "line of ";

/// `globals`, `functions`, `tiles`, `kinds` and `records` are indexed by id, as the program's lists
/// are.
#[derive(Default)]
pub(in crate::check) struct Sources<'a> {
    pub globals: Vec<GlobalSource<'a>>,
    /// The declaration and the parameters of each function.
    pub functions: Vec<(&'a ast::Declaration, FieldDecls<'a>)>,
    pub tiles: Vec<&'a ast::Tiles>,
    /// The fields of each kind of piece.
    pub kinds: Vec<FieldDecls<'a>>,
    pub records: Vec<RecordSource<'a>>,
    pub defaults: Vec<DefaultValue<'a>>,
    pub world: Option<Geometry>,
    /// The typed keys of each family of faces, until the world takes them.
    pub families: Vec<(GlobalId, Expr)>,
    /// The value of each top-level `let` that is known before the input is.
    pub constants: foldhash::HashMap<GlobalId, Expr>,
}

#[derive(Clone, Copy)]
pub(in crate::check) enum GlobalSource<'a> {
    /// A top-level `let` or `var`.
    Value(&'a ast::Global),
    /// The item of the input with this index reads it.
    Input(usize),
    /// The count that `cases` names.
    Cases,
    /// A face of the world, or with keys a family of faces.
    Face(Option<&'a ast::Expr>),
    /// A top-level `shape`, and the way that it faces.
    Shape(&'a ast::Picture, Option<&'a ast::Expr>),
}

pub(in crate::check) struct RecordSource<'a> {
    pub fields: FieldDecls<'a>,
    /// The item of the input that declares its fields, if no `record` does.
    pub input: Option<usize>,
}

pub(in crate::check) type FieldDecls<'a> = std::rc::Rc<[FieldDecl<'a>]>;

/// A parameter, or a field of a record or a piece.
pub(in crate::check) struct FieldDecl<'a> {
    pub name: &'a ast::Name,
    pub ty: Type,
    /// An index into [`Sources::defaults`].
    pub default: Option<usize>,
    pub doc: Option<&'a str>,
}

/// The default of a parameter or a field.
pub(in crate::check) struct DefaultValue<'a> {
    pub name: &'a ast::Name,
    pub source: &'a ast::Expr,
    pub ty: Type,
    /// The typed value, once it has been checked. It declares no local, so it may be copied to each
    /// use.
    pub value: Option<Expr>,
}

/// What the syntax alone tells of the world, before anything is typed.
#[derive(Clone, Copy, Default)]
pub(in crate::check) struct Geometry {
    pub hex: bool,
    pub cubic: bool,
    pub several_faces: bool,
    pub endless: bool,
}

impl Geometry {
    pub fn sides(self) -> i64 {
        if self.hex || self.cubic { 6 } else { 4 }
    }

    /// The length of `touching`.
    pub fn touching(self) -> i64 {
        match self {
            Self { hex: true, .. } => 6,
            Self { cubic: true, .. } => 26,
            _ => 8,
        }
    }
}

impl FieldDecl<'_> {
    pub fn variable(&self) -> Variable {
        let (name, span) = (self.name.text.clone(), self.name.span);
        Variable { name, ty: self.ty.clone(), mutable: false, span }
    }
}

impl Sources<'_> {
    /// A file without a world is checked as if it had a flat, square one.
    pub fn geometry(&self) -> Geometry {
        self.world.unwrap_or_default()
    }
}
