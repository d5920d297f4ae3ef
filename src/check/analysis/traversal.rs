//! Finds the code of a program: in its functions, its steps of set-up and the forms of its input.

use crate::program::{
    Assumption, Expr, Extent, Face, Form, Generator, Item, Kind, KindId, Named, Node, Program,
    Resource, Setup, Shape, Visit,
};

impl Form {
    pub(in crate::check) fn places_pieces(&self) -> bool {
        let mut places = false;
        self.walk(&mut |form| places |= !form.placements().is_empty());
        places
    }

    pub(in crate::check) fn places(&self, kind: KindId) -> bool {
        let mut places = false;
        self.walk(&mut |form| places |= form.placements().iter().any(|it| it.kind == kind));
        places
    }
}

/// The named item of the input that a step reads.
pub(super) fn item_read(step: &Setup) -> Option<&Named> {
    step.item()?.named()
}

fn exprs<'p>(exprs: impl IntoIterator<Item = &'p Expr>, visit: Visit<'_, 'p>) {
    exprs.into_iter().for_each(|expr| visit(Node::Expr(expr)));
}

/// Visits the outermost nodes of a step, but not its generators or the defaults of layers.
pub(super) fn step_code<'p>(program: &'p Program, step: &'p Setup, visit: Visit<'_, 'p>) {
    match (step, program.world.as_ref().map(|world| &world.extent)) {
        (Setup::Read(Item::Value(named)), _) => named.form.children(visit),
        (Setup::Init(_, value) | Setup::Assume(Assumption { condition: value, .. }), _) => {
            visit(Node::Expr(value))
        }
        (Setup::Joins(block) | Setup::Fields(block), _) => {
            block.iter().for_each(|stmt| visit(Node::Stmt(stmt)))
        }
        (Setup::World, Some(Extent::Sized(sizes))) => exprs(sizes, visit),
        (Setup::World, Some(Extent::Holding(cells))) => visit(Node::Expr(cells)),
        (Setup::World, Some(Extent::Faces(faces))) => {
            for Face { family, rows, columns, .. } in faces {
                exprs(family.iter().map(|(_, keys)| keys).chain([rows, columns]), visit);
            }
        }
        _ => {}
    }
}

/// Visits the default and the `outside` of each layer.
pub(super) fn layer_code<'p>(program: &'p Program, visit: Visit<'_, 'p>) {
    exprs(
        program.layers.iter().flat_map(|layer| layer.default.iter().chain(&layer.outside)),
        visit,
    );
}

/// Visits the `blocked` and the size of a kind of piece.
pub(super) fn kind_code<'p>(kind: &'p Kind, visit: Visit<'_, 'p>) {
    exprs(kind.blocked.iter().map(|(_, test)| test), visit);
    size_code(kind, visit);
}

pub(super) fn size_code<'p>(kind: &'p Kind, visit: Visit<'_, 'p>) {
    if let Shape::Rect(rows, columns) = &kind.shape {
        exprs([rows, columns], visit);
    }
}

/// Visits the generators of a step, with the item or field that each draws.
pub(super) fn generators<'p>(step: &'p Setup, visit: &mut dyn FnMut(&'p Named, &'p Generator)) {
    let Some(item) = item_read(step) else { return };
    let mut own =
        |named: &'p Named| named.generator.iter().for_each(|generator| visit(named, generator));
    own(item);
    item.form.walk(&mut |form| form.fields().for_each(&mut own));
}

pub(super) fn generator_code<'p>(generator: &'p Generator, visit: Visit<'_, 'p>) {
    match generator {
        Generator::Value(value) => visit(Node::Expr(value)),
        Generator::Paint(block) => block.iter().for_each(|stmt| visit(Node::Stmt(stmt))),
    }
}

/// Visits the outermost nodes of the code that is in neither a function nor a generator.
pub(super) fn top_level<'p>(program: &'p Program, visit: Visit<'_, 'p>) {
    program.entry_code().for_each(&mut *visit);
    program.setup.iter().for_each(|step| step_code(program, step, visit));
    layer_code(program, visit);
    program.kinds.iter().for_each(|kind| kind_code(kind, visit));
}

/// Visits the outermost nodes of the code that is in no function.
pub(super) fn outside_functions<'p>(program: &'p Program, visit: Visit<'_, 'p>) {
    top_level(program, visit);
    for step in &program.setup {
        generators(step, &mut |_, generator| generator_code(generator, visit));
    }
}

/// Visits every node of the program.
pub(super) fn everything<'p>(program: &'p Program, visit: Visit<'_, 'p>) {
    outside_functions(program, &mut |node| node.walk(visit));
    program
        .functions
        .iter()
        .for_each(|function| function.body.children(&mut |node| node.walk(visit)));
}

/// All that a node may read, through the functions that it calls too.
pub(super) fn reads_of(program: &Program, root: Node) -> Vec<Resource> {
    match root {
        Node::Expr(expr) => program.effects_of_expr(expr).reads,
        Node::Stmt(stmt) => program.effects_of(std::slice::from_ref(stmt)).reads,
    }
}
