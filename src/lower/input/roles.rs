//! Works out what each number of an input is for, which decides how it is drawn and shrunk.

use super::{named_items, named_of};
use crate::input::Role;
use crate::lower::{Lowerer, Mode};
use crate::program::{
    Build, Count, Expr, ExprKind, Extent, Form, FormKind, Named, Node, Program, Resource, Setup,
    Target,
};

impl Lowerer<'_> {
    pub(super) fn role_of(&self, named: &Named) -> Role {
        let (program, is_number) = (self.program, matches!(named.form.kind, FormKind::Int(_)));
        let (variable, otherwise) = match named.target {
            _ if self.mode != Mode::Generate || !is_number => return Role::Value,
            Target::Global(global) => (Resource::Global(global), Role::Parameter),
            Target::Local(local) => (Resource::Local(local), Role::Value),
            Target::Nothing => return Role::Value,
        };
        let mut role = otherwise;
        for item in named_items(program) {
            each_form(&item.form, &mut |form| match &form.kind {
                FormKind::Many { count: Count::Exactly(count), .. }
                    if depends(program, count, variable) =>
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
        let sizes_world = sides(program).into_iter().any(|side| depends(program, side, variable));
        if sizes_world { Role::Extent } else { role }
    }
}

/// Visits a form and all the forms in it.
pub(super) fn each_form<'a>(form: &'a Form, visit: &mut dyn FnMut(&'a Form)) {
    visit(form);
    match &form.kind {
        FormKind::Many { item, .. } => each_form(item, visit),
        FormKind::Record { lines, .. } => {
            lines.iter().flatten().filter_map(named_of).for_each(|it| each_form(&it.form, visit));
        }
        _ => {}
    }
}

fn sides(program: &Program) -> Vec<&Expr> {
    match program.world.as_ref().map(|world| &world.extent) {
        Some(Extent::Sized(sides)) => sides.iter().collect(),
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
