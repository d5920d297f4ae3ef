//! Works out what each number of an input is for, which decides how it is drawn and shrunk.

use crate::program::{
    Build, Count, Expr, ExprKind, Extent, FormKind, Named, Node, Program, Resource, Setup, Target,
};

/// What a number is for, which decides how it is drawn and shrunk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    /// The size of the world depends on it.
    Extent,
    /// The length of a list depends on it.
    Count,
    /// Any other number that stands once, such as how many rounds are played.
    Parameter,
    /// The number of a piece, which no two lines share.
    Label,
    #[default]
    Value,
}

impl Role {
    pub fn is_size(self) -> bool {
        matches!(self, Self::Extent | Self::Count)
    }
}

impl Program {
    pub fn role_of(&self, named: &Named) -> Role {
        let is_number = matches!(named.form.kind, FormKind::Int(_));
        let (variable, otherwise) = match named.target {
            _ if !is_number => return Role::Value,
            Target::Global(global) => (Resource::Global(global), Role::Parameter),
            Target::Local(local) => (Resource::Local(local), Role::Value),
            Target::Nothing => return Role::Value,
        };
        let mut role = otherwise;
        for item in self.named_items() {
            item.form.walk(&mut |form| match &form.kind {
                FormKind::Many { count: Count::Exactly(count), .. }
                    if depends(self, count, variable) =>
                {
                    role = Role::Count;
                }
                FormKind::Record { build: Build::Piece(_, Some(number)), .. }
                    if variable == Resource::Local(*number) =>
                {
                    role = Role::Label;
                }
                _ => {}
            });
        }
        let sizes_world = sides(self).into_iter().any(|side| depends(self, side, variable));
        if sizes_world { Role::Extent } else { role }
    }
}

/// The expressions that give the world its size.
fn sides(program: &Program) -> Vec<&Expr> {
    match program.world.as_ref().map(|world| &world.extent) {
        Some(Extent::Sized(sides)) => sides.iter().collect(),
        Some(Extent::Holding(cells)) => vec![cells],
        Some(Extent::Faces(faces)) => faces.iter().flat_map(|it| [&it.rows, &it.columns]).collect(),
        Some(Extent::AsRead) | None => Vec::new(),
    }
}

/// Whether an expression reads the variable, itself or through top-level `let`s.
fn depends(program: &Program, expr: &Expr, variable: Resource) -> bool {
    let mut reads = program.effects_of_expr(expr).reads;
    Node::Expr(expr).walk(&mut |node| {
        if let Node::Expr(Expr { kind: ExprKind::Local(local), .. }) = node {
            reads.push(Resource::Local(*local));
        }
    });
    for step in program.setup.iter().rev() {
        if let Setup::Init(global, value) = step
            && reads.contains(&Resource::Global(*global))
        {
            reads.extend(program.effects_of_expr(value).reads);
        }
    }
    reads.contains(&variable)
}
