//! `together`: reads see the state as it was at its start, and writes take effect at its end.
//!
//! This file chooses where the writes wait and carries them out; `writes.rs` puts them there.

mod writes;

use crate::builtins::Builtin;
use crate::ir::{Word, field, nth_word};
use crate::lower::Lowerer;
use crate::lower::context::{Context, TogetherId};
use crate::lower::emit::Binding;
use crate::program::{
    Expr, ExprKind, LayerId, Node, Program, Resource, Root, Stmt, StmtKind, Type,
};
use crate::runtime::Addr;
use crate::runtime::schema::{LayoutId, WordKind};
use crate::runtime::together::WRITE_WORDS;

/// The shadows of each `together` that has been lowered. They are kept after it ends, since a rule
/// that it calls is lowered later.
#[derive(Default)]
pub(in crate::lower) struct Togethers(Vec<Vec<(Resource, Shadow)>>);

/// Where the writes to one part of the state wait.
#[derive(Clone, Copy)]
enum Shadow {
    /// In a static word. The next word says whether it has been set or added to.
    Word(Addr),
    /// In a copy of the layer. With `marks`, a byte for each word says how it has been written,
    /// which is needed only if something is done besides adding.
    Layer { marks: bool },
    /// In a list of writes to a layer of single words, whose handle is in this static word.
    LayerWrites(Addr),
    /// In the runtime's list of deferred writes.
    Listed,
    /// In that list, as writes to this static copy of a variable that lives in registers.
    Spilled(Addr),
}

impl Lowerer<'_> {
    fn shadow(&self, resource: Resource) -> Option<Shadow> {
        let shadows = &self.togethers.0[self.cx.together?.0];
        shadows.iter().find(|(own, _)| *own == resource).map(|(_, shadow)| *shadow)
    }

    /// Whether an enclosing `together` puts off the writes to a part of the state.
    pub fn defers(&self, resource: Resource) -> bool {
        self.shadow(resource).is_some()
    }

    pub(super) fn together(&mut self, body: &[Stmt]) {
        let writes = self.program.effects_of(body).writes;
        let shadows: Vec<_> = writes
            .iter()
            .map(|resource| (*resource, self.copy_to_shadow(*resource, body)))
            .collect();
        let moved_kind =
            |it: &Resource| if let Resource::Pieces(kind) = it { Some(*kind) } else { None };
        let moved: Vec<_> = writes.iter().filter_map(moved_kind).collect();
        self.begin_deferred_moves(&moved);
        let lists = shadows.iter().any(|(resource, shadow)| {
            matches!(shadow, Shadow::Listed | Shadow::Spilled(_)) && moved_kind(resource).is_none()
        });
        if lists {
            self.ir.call_infallible("begin_together", [], |rt, []| rt.begin_together());
        }
        let together = Some(TogetherId(self.togethers.0.len()));
        self.togethers.0.push(shadows.clone());
        self.within(
            Context { together, exits: None, outermost: false, journaled: false, ..self.cx },
            |l| l.statements(body),
        );
        self.perform_deferred_moves(&moved);
        if lists {
            self.ir.call_runtime("finish_writes", [], |rt, []| rt.finish_writes());
        }
        for (resource, shadow) in shadows {
            self.commit_shadow(resource, shadow);
        }
    }

    /// Copies what waited in a shadow to its own place.
    fn commit_shadow(&mut self, resource: Resource, shadow: Shadow) {
        match (resource, shadow) {
            (Resource::Local(local), Shadow::Word(at) | Shadow::Spilled(at)) => {
                let value = self
                    .values
                    .load_value(field(at, 0), self.values.width(&self.program[local].ty));
                self.values.write_variable(&self.locals.get(local).clone(), &value);
            }
            (Resource::Global(global), Shadow::Word(at)) => {
                self.store_logged(
                    field(self.schema().globals[global.index()].at, 0),
                    self.ir.load(field(at, 0)),
                );
            }
            (Resource::Layer(layer), Shadow::Layer { .. }) => {
                self.ir.call_runtime("commit_shadow", [], move |rt, []| rt.commit_shadow(layer));
            }
            (Resource::Layer(layer), Shadow::LayerWrites(holder)) => {
                self.ir.call_runtime("commit_layer_writes", [], move |rt, []| {
                    rt.commit_layer_writes(layer, rt.word(holder))
                });
            }
            _ => {}
        }
    }

    /// The layout of the items of a [`Shadow::LayerWrites`].
    fn layout_of_write(&mut self) -> LayoutId {
        self.values.layout_of_words(vec![WordKind::Plain; WRITE_WORDS])
    }

    /// Chooses the cheapest shadow that will do, and starts it as a copy of the state.
    fn copy_to_shadow(&mut self, resource: Resource, body: &[Stmt]) -> Shadow {
        // Only the runtime's list adds up cells and directions, which can wrap or go too far.
        let is_simple = !self.program.finds(body, |node| adds_offset(node, resource));
        let value = match resource {
            Resource::Local(local) if matches!(self.locals.get(local), Binding::Registers(_)) => {
                self.values.read_variable(self.locals.get(local))
            }
            Resource::Global(global)
                if is_simple
                    && self.values.word_kinds(&self.program[global].ty) == [WordKind::Plain] =>
            {
                self.global(global)
            }
            Resource::Layer(layer)
                if is_simple
                    && !self.schema().has_handles(&self.program[layer].ty)
                    && !self.program.is_endless()
                    && sweeps_world(self.program, body) =>
            {
                let marks = self.program.finds(body, |node| does_more_than_add(node, layer));
                self.values.reserve_shadow(layer);
                self.ir.call_infallible("copy_to_shadow", [], move |rt, []| {
                    rt.copy_to_shadow(layer, marks)
                });
                return Shadow::Layer { marks };
            }
            // A trace lists the changes by place, as the runtime's list does.
            Resource::Layer(layer)
                if is_simple
                    && self.schema().layers[layer.index()].xor_encoded
                    && !self.is_tracing() =>
            {
                let (holder, layout) = (self.values.reserve_static(1), self.layout_of_write());
                self.ir.call_runtime("open_layer_writes", [], move |rt, []| {
                    rt.open_layer_writes(holder, layout)
                });
                return Shadow::LayerWrites(holder);
            }
            _ => return Shadow::Listed,
        };
        let at = self.values.reserve_static(value.words.len() + 1);
        for (index, word) in value.words.iter().chain(&[Word::Const(0)]).enumerate() {
            self.ir.store(nth_word(at, index), *word);
        }
        if is_simple && value.words.len() == 1 { Shadow::Word(at) } else { Shadow::Spilled(at) }
    }
}

/// Whether the code goes through the whole world, so that copying a layer adds little to its cost.
fn sweeps_world(program: &Program, body: &[Stmt]) -> bool {
    let is_world = |node: Node<'_>| {
        matches!(
            node,
            Node::Expr(Expr { kind: ExprKind::Builtin(Builtin::World | Builtin::Used, _), .. })
        )
    };
    program.finds(body, |node| {
        let Node::Stmt(Stmt { kind: StmtKind::For { clauses, .. }, .. }) = node else {
            return false;
        };
        let mut found = false;
        clauses
            .sources()
            .take(1)
            .for_each(|source| Node::Expr(source).walk(&mut |node| found |= is_world(node)));
        found
    })
}

/// Whether a node adds a direction to a cell or to a direction in this part of the state.
fn adds_offset(node: Node<'_>, resource: Resource) -> bool {
    let Node::Stmt(Stmt { kind: StmtKind::Assign { place, operator: Some(_), .. }, .. }) = node
    else {
        return false;
    };

    place.root.resource() == resource && matches!(place.ty, Type::Cell | Type::Dir)
}

/// Whether a node writes to a layer in any way but `+=` or `-=`, so that two writes may clash.
fn does_more_than_add(node: Node<'_>, layer: LayerId) -> bool {
    let Node::Stmt(stmt) = node else { return false };
    match &stmt.kind {
        StmtKind::Assign { place, operator, .. } => {
            matches!(place.root, Root::Layer(own, _) if own == layer)
                && !matches!(operator, Some(Builtin::Add | Builtin::Subtract))
        }
        StmtKind::Spread { layer: own, .. } => *own == layer,
        StmtKind::Let(..)
        | StmtKind::Do(..)
        | StmtKind::Require(..)
        | StmtKind::Read(..)
        | StmtKind::Assume(..)
        | StmtKind::If(..)
        | StmtKind::For { .. }
        | StmtKind::Try(..)
        | StmtKind::Together(..)
        | StmtKind::Break
        | StmtKind::Continue
        | StmtKind::Stop
        | StmtKind::Print(..)
        | StmtKind::MoveBy(..)
        | StmtKind::MoveAll(..)
        | StmtKind::MoveTo(..)
        | StmtKind::Turn(..)
        | StmtKind::Remove(..)
        | StmtKind::RemoveEvery(..)
        | StmtKind::Fold { .. }
        | StmtKind::Join(..) => false,
    }
}
