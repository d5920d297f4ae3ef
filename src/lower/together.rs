//! `together`: writes go to shadows or to a list, and take effect at its end.

use std::sync::Arc;

use super::assign::{Change, Target, edit_of};
use super::emit::{element, field};
use super::optionals::IfNone;
use super::survey::sources;
use super::value::{Binding, Val};
use super::{Context, Lowerer};
use crate::builtins::Builtin;
use crate::ir::{Address, CheckedOp, Width, Word};
use crate::program::{Expr, ExprKind, LayerId, Node, Resource, Root, Stmt, StmtKind, Type};
use crate::runtime::Addr;
use crate::runtime::places::Projection;
use crate::runtime::schema::WordKind;
use crate::runtime::together::{Assignment, Update, mixed_writes, written};

pub(super) struct Together {
    shadows: Vec<(Resource, Shadow)>,
}

/// Where the writes to one part of the state wait.
#[derive(Clone, Copy)]
pub(super) enum Shadow {
    /// In a word, with another after it that says how it has been written.
    Word(Addr),
    /// In a copy of the layer. Marks are needed only if something is done besides adding.
    Layer { marks: bool },
    /// In the runtime's list.
    Listed,
    /// In that list, as writes to this copy of a variable that lives in registers.
    Spilled(Addr),
}

impl Lowerer<'_> {
    pub(super) fn shadow(&self, resource: Resource) -> Option<Shadow> {
        let shadows = &self.togethers[self.cx.together?].shadows;
        shadows.iter().find(|(own, _)| *own == resource).map(|(_, shadow)| *shadow)
    }

    pub(super) fn defers(&self, resource: Resource) -> bool {
        self.shadow(resource).is_some()
    }

    pub(super) fn together(&mut self, body: &[Stmt]) {
        let writes = self.program.effects_of(body).writes;
        let shadows: Vec<_> = writes
            .iter()
            .map(|resource| (*resource, self.copy_to_shadow(*resource, body)))
            .collect();
        let moves = writes.iter().any(|resource| matches!(resource, Resource::Pieces(_)));
        let lists =
            shadows.iter().any(|(_, shadow)| matches!(shadow, Shadow::Listed | Shadow::Spilled(_)));
        if lists {
            self.act([], |rt, []| rt.begin_together());
        }
        self.togethers.push(Together { shadows: shadows.clone() });
        let together = Some(self.togethers.len() - 1);
        self.within(
            Context { together, exits: None, outermost: false, journaled: false, ..self.cx },
            |l| l.statements(body),
        );
        if moves {
            let fits = self.host([], |rt, []| rt.perform_deferred());
            self.fail_unless(fits, "the pieces cannot all move at once");
        }
        if lists {
            self.host([], |rt, []| rt.finish_writes());
        }
        for (resource, shadow) in shadows {
            match (resource, shadow) {
                (Resource::Local(local), Shadow::Word(at) | Shadow::Spilled(at)) => {
                    let value =
                        self.load_value(field(at, 0), self.schema.width(&self.program[local].ty));
                    self.replace(&self.scope.get(local).clone(), &value);
                }
                (Resource::Global(global), Shadow::Word(at)) => {
                    self.write(
                        field(self.schema.globals[global.index()].at, 0),
                        self.load(field(at, 0)),
                    );
                }
                (Resource::Layer(layer), Shadow::Layer { .. }) => {
                    self.host([], move |rt, []| rt.commit_shadow(layer));
                }
                _ => {}
            }
        }
    }

    fn copy_to_shadow(&mut self, resource: Resource, body: &[Stmt]) -> Shadow {
        // Only the runtime's list adds up cells and directions, which can wrap or go too far.
        let is_simple = !self.program.finds(body, |node| adds_offset(node, resource));
        let value = match resource {
            Resource::Local(local) if matches!(self.scope.get(local), Binding::Registers(_)) => {
                self.read(self.scope.get(local))
            }
            Resource::Global(global)
                if is_simple
                    && self.schema.words(&self.program[global].ty) == [WordKind::Plain] =>
            {
                self.global(global)
            }
            Resource::Layer(layer)
                if is_simple
                    && self.schema.layers[layer.index()].xor_encoded
                    && self.sweeps(body) =>
            {
                let marks = self.program.finds(body, |node| does_more_than_add(node, layer));
                self.schema.layers[layer.index()].shadowed = true;
                self.act([], move |rt, []| rt.copy_to_shadow(layer, marks));
                return Shadow::Layer { marks };
            }
            _ => return Shadow::Listed,
        };
        let at = self.schema.reserve(value.words.len() + 1);
        for (index, word) in (0..).zip(value.words.iter().chain(&[Word::Const(0)])) {
            self.store(field(at, index * 8), *word);
        }
        if is_simple && value.words.len() == 1 { Shadow::Word(at) } else { Shadow::Spilled(at) }
    }

    /// Whether the code goes through the whole world, so that copying a layer adds little to it.
    fn sweeps(&self, body: &[Stmt]) -> bool {
        let is_world = |node: Node<'_>| {
            matches!(node, Node::Expr(Expr { kind: ExprKind::Builtin(Builtin::World, _), .. }))
        };
        self.program.finds(body, |node| {
            let Node::Stmt(Stmt { kind: StmtKind::For { clauses, .. }, .. }) = node else {
                return false;
            };
            let mut found = false;
            sources(clauses)
                .take(1)
                .for_each(|source| Node::Expr(source).walk(&mut |node| found |= is_world(node)));
            found
        })
    }

    pub(super) fn change_later(&mut self, target: &Target, change: Change) {
        if let (Type::Optional(inner), Some(_)) = (&target.ty, change.operator) {
            let before = self.value_before(target);
            self.unwrap(&before, IfNone::Error(self.cx.span, self.cx.frame));
            let projections = [&target.projections[..], &[Projection::Member(8)]].concat();
            let present =
                Target { projections, keys: target.keys.clone(), ty: (**inner).clone(), ..*target };
            return self.change_later(&present, change);
        }
        let shadow = self.shadow(target.resource).unwrap_or(Shadow::Listed);
        let edit = change.operator.and_then(edit_of);
        let (update, operand) = match (change.operator, edit) {
            (Some(Builtin::Add | Builtin::DirAdd | Builtin::CellAdd), _) => {
                (Update::Add, change.value)
            }
            (Some(Builtin::Subtract | Builtin::DirSubtract | Builtin::CellRetreat), _) => {
                (Update::Add, Val::of(self.checked(CheckedOp::Sub, 0, change.value.word())))
            }
            (_, Some(edit)) => {
                (Update::Edit(edit, self.schema.item_layout(&target.ty)), change.value)
            }
            _ => (Update::Set, self.changed(&target.ty, change, |l| l.value_before(target))),
        };
        match (shadow, target.resource) {
            (Shadow::Word(at), _) => {
                self.write_shadow(
                    field(at, 0),
                    Some(field(at, 8)),
                    0.into(),
                    target,
                    update,
                    operand.word(),
                );
            }
            (Shadow::Layer { marks }, Resource::Layer(layer)) => {
                let info = self.schema.layers[layer.index()];
                let at = Address {
                    base: self.frozen(info.shadow_at),
                    ..self.layer_address(layer, target.holder)
                };
                let mark = marks
                    .then(|| element(self.frozen(info.shadow_at + 8), target.holder, Width::U8));
                self.write_shadow(
                    at,
                    mark,
                    self.unbias(layer, 0.into()),
                    target,
                    update,
                    operand.word(),
                );
            }
            _ => self.list_write(target, shadow, update, &operand),
        }
    }

    fn write_shadow(
        &mut self,
        at: Address,
        mark: Option<Address>,
        bias: Word,
        target: &Target,
        update: Update,
        operand: Word,
    ) {
        let old = self.xor(self.load(at), bias);
        if let Some(mark) = mark {
            let (how, before) = (
                if update == Update::Add { written::ADDED } else { written::SET },
                self.load(mark),
            );
            self.when(before, |l| {
                let (resource, ty) = (target.resource, target.ty.clone());
                l.when(l.ne(before, how), |l| {
                    l.trap(&[target.holder], move |rt, holder| {
                        mixed_writes(&rt.place_text(resource, holder[0]))
                    })
                });
                if update == Update::Set {
                    l.when(l.ne(old, operand), |l| {
                        l.trap(&[old, operand, target.holder], move |rt, words| {
                            let place = rt.place_text(resource, words[2]);
                            rt.disagreement(&place, &ty, &words[..1], &words[1..2])
                        });
                    });
                }
            });
            self.write(mark, how);
        }
        let new = if update == Update::Add {
            self.checked(CheckedOp::Add, old, operand)
        } else {
            operand
        };
        self.write(at, self.xor(new, bias));
    }

    fn list_write(&mut self, target: &Target, shadow: Shadow, update: Update, operand: &Val) {
        let xor_encoded = match target.resource {
            Resource::Layer(layer) if self.schema.layers[layer.index()].xor_encoded => Some(layer),
            _ => None,
        };
        let (root, logged) = match shadow {
            Shadow::Spilled(at) => (at.into(), false),
            _ if xor_encoded.is_some() => (target.holder, true),
            _ => {
                let (at, logged) = self.root_address(target);
                // The write is made outside the `together`, where a mark may be open.
                (self.address_word(at), logged || !matches!(target.resource, Resource::Local(_)))
            }
        };
        let mut kinds = Vec::new();
        for projection in &target.projections {
            kinds.extend(projection.key_kinds(&self.schema.layouts));
        }
        kinds.extend(self.schema.words(&target.ty));
        let assignment = Arc::new(Assignment {
            resource: target.resource,
            projections: target.projections.clone(),
            update,
            ty: target.ty.clone(),
            value: self.schema.layout_of(&target.ty),
            operands: self.schema.layout(kinds, 0),
            xor_encoded,
            logged,
            span: self.cx.span,
        });
        let args = [&[root, target.holder], &target.keys.words[..], &operand.words[..]].concat();
        self.host_all(&args, move |rt, words| {
            rt.write_later(&assignment, [words[0], words[1]], &words[2..])
        });
    }

    /// What a target holds, which for a missing entry of a map is zero.
    fn value_before(&mut self, target: &Target) -> Val {
        let width = self.schema.width(&target.ty);
        match target.resource {
            Resource::Local(local) if target.offset().is_some() => {
                return self
                    .read(self.scope.get(local))
                    .part(target.offset().unwrap_or(0) as usize / 8, width);
            }
            Resource::Layer(layer) if self.schema.layers[layer.index()].xor_encoded => {
                return self.layer_value(layer, target.holder);
            }
            _ => {}
        }
        let (root, projections) = (self.root_address(target).0, target.projections.clone());
        let args = [&[self.address_word(root)], &target.keys.words[..]].concat();
        let at = self.host_all(&args, move |rt, words| {
            Ok(rt.place_for_reading(words[0], &projections, &words[1..])?.unwrap_or(0))
        });
        let value = self.merge(&target.ty);
        self.either(
            at,
            |l| l.give(&value, &l.load_value(field(at, 0), width)),
            |l| l.give(&value, &l.zero(&target.ty)),
        );
        value.val()
    }
}

fn adds_offset(node: Node<'_>, resource: Resource) -> bool {
    let Node::Stmt(Stmt { kind: StmtKind::Assign { place, operator: Some(_), .. }, .. }) = node
    else {
        return false;
    };
    let root = match place.root {
        Root::Local(local) => Resource::Local(local),
        Root::Global(global) => Resource::Global(global),
        Root::Layer(layer, _) => Resource::Layer(layer),
        Root::Field(_, kind, index) => Resource::Field(kind, index),
    };
    root == resource && matches!(place.ty, Type::Cell | Type::Dir)
}

fn does_more_than_add(node: Node<'_>, layer: LayerId) -> bool {
    match node {
        Node::Stmt(Stmt { kind: StmtKind::Assign { place, operator, .. }, .. }) => {
            matches!(place.root, Root::Layer(own, _) if own == layer)
                && !matches!(operator, Some(Builtin::Add | Builtin::Subtract))
        }
        Node::Stmt(Stmt { kind: StmtKind::Spread { layer: own, .. }, .. }) => *own == layer,
        _ => false,
    }
}
