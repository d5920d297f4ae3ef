//! Finds the variables, layers and fields whose collections may be *on loan* while an `after` changes
//! them.
//!
//! An expression writes nothing, so code around one holds a collection without retaining it: as the
//! source of a loop, an argument or an operand. But an `after` does write, for a while. It must
//! leave a collection that is on loan as it is, and change a copy.

use std::collections::BTreeSet;
use std::slice;

use crate::program::{Effects, Expr, ExprKind, Node, Program, Resource, Shape, Type};

pub(in crate::lower) struct Loans {
    lent: BTreeSet<Resource>,
    /// The expressions of the set-up are not searched, so all that they suppose counts as lent.
    pub(super) is_setting_up: bool,
}

impl Loans {
    pub fn of(program: &Program, has_handles: &dyn Fn(&Type) -> bool) -> Self {
        let mut search = Search { program, has_handles, lent: BTreeSet::new() };
        for function in program.functions.iter().filter(|it| !it.effects.supposes.is_empty()) {
            function.body.children(&mut |part| {
                // The parts of a query or a priority work on each other's values.
                search.note(part, &function.effects);
                search.within(part);
            });
        }
        program.entry_code().for_each(|node| search.within(node));
        for kind in &program.kinds {
            kind.blocked.iter().for_each(|(_, test)| search.within(Node::Expr(test)));
            if let Shape::Rect(rows, columns) = &kind.shape {
                [rows, columns].into_iter().for_each(|size| search.within(Node::Expr(size)));
            }
        }
        Self { lent: search.lent, is_setting_up: true }
    }

    pub(super) fn includes(&self, resource: Resource) -> bool {
        self.lent.contains(&resource)
    }

    /// Comes before the lowering of code that writes these in an `after`.
    pub(super) fn before_supposing(&mut self, resources: &[Resource]) {
        if self.is_setting_up {
            self.lent.extend(resources);
        }
    }
}

struct Search<'a> {
    program: &'a Program,
    has_handles: &'a dyn Fn(&Type) -> bool,
    lent: BTreeSet<Resource>,
}

impl Search<'_> {
    fn within(&mut self, node: Node<'_>) {
        let effects = match node {
            Node::Expr(expr) => self.program.effects_of_expr(expr),
            Node::Stmt(stmt) => self.program.effects_of(slice::from_ref(stmt)),
        };
        if effects.supposes.is_empty() {
            return;
        }
        // An `after` asks for its value once its action is over, and retains that.
        if !matches!(node, Node::Expr(Expr { kind: ExprKind::After(..), .. })) {
            node.children(&mut |operand| self.note(operand, &effects));
        }
        node.children(&mut |child| self.within(child));
    }

    /// Notes what an operand may lend to code with these effects.
    fn note(&mut self, operand: Node<'_>, effects: &Effects) {
        if let Node::Expr(expr) = operand
            && (self.has_handles)(&expr.ty)
            && !matches!(expr.kind, ExprKind::After(..) | ExprKind::Range(..))
        {
            let reads = self.program.effects_of_expr(expr).reads;
            self.lent.extend(reads.into_iter().filter(|it| effects.supposes.contains(it)));
        }
    }
}
