//! Goes through pieces, and reuses the records of removed ones once no loop can come to them.

use super::Visit;
use crate::ir::{Label, Structured, Word, field};
use crate::lower::Lowerer;
use crate::lower::emit::{Loops, TripCount, Val};
use crate::program::{Effects, Expr, ExprKind, KindId, Node, Resource, Stmt, Type};
use crate::runtime::pieces::{cover, kind_header, record};
use crate::runtime::schema::{Lookup, ShapeKind};

impl<'p> Lowerer<'p> {
    /// The pieces of a kind, in the order of their numbers. `changing` says that a pass may place
    /// more, at which the loop then stops.
    pub fn each_on_board(&mut self, kind: KindId, changing: bool, visit: Visit<'_, 'p>) {
        let header = self.schema().kinds[kind.index()].header_at;
        let last = changing.then(|| self.ir.load(field(header, kind_header::HIGHEST_NUMBER)));
        self.with_piece_cursor(true, |l| {
            l.follow_links(
                l.ir.load(field(header, kind_header::FIRST)),
                record::NEXT,
                |l, piece, done| {
                    if let Some(last) = last {
                        l.ir.jump_if(l.ir.lt(last, l.ir.load(field(piece, record::NUMBER))), done);
                    }
                    visit(l, Val::of(piece));
                },
            );
        });
    }

    /// `last(Kind)`, or a jump if there is none.
    pub(super) fn newest_piece(&mut self, kind: KindId, none: Label) -> Val {
        let header = self.schema().kinds[kind.index()].header_at;
        let piece = self.ir.load(field(header, kind_header::LAST));
        self.ir.jump_unless(piece, none);
        Val::of(piece)
    }

    /// The pieces of a kind on a cell, in the order of their arrival.
    pub(super) fn each_piece_on(&mut self, kind: KindId, cell: &Val, visit: Visit<'_, 'p>) {
        let info = &self.schema().kinds[kind.index()];
        let (lookup, shape) = (info.lookup, info.shape);
        self.block(|l, vacant| {
            if lookup == Lookup::Solid {
                let piece = l.first_piece_on(kind, cell, vacant);
                return visit(l, Val::of(piece));
            }
            let first = l.first_in_line(kind, cell, vacant);
            match shape {
                ShapeKind::Single => l.follow_links(first, record::NEXT_ON_CELL, |l, piece, _| {
                    visit(l, Val::of(piece))
                }),
                ShapeKind::Chain => {
                    let chains = l.ir.call_allocating("chains_in_line", [first], |rt, [first]| {
                        rt.chains_in_line(first)
                    });
                    l.each_stored(chains, &Type::Piece(Some(kind)), visit);
                }
                _ => l.follow_links(first, cover::NEXT, |l, at, _| {
                    visit(l, Val::of(l.ir.load(field(at, cover::PIECE))))
                }),
            }
        });
    }

    /// Goes along a linked list. `link` is the word of each member that leads to the next.
    pub fn follow_links(
        &mut self,
        first: Word,
        link: i64,
        visit: impl FnOnce(&mut Self, Word, Label),
    ) {
        let piece = self.ir.variable(first);
        self.emit_loop(TripCount::Bounded, |l, done| {
            l.ir.jump_unless(piece, done);
            visit(l, piece.into(), done);
            l.ir.set(piece, l.ir.load(field(piece, link)));
        });
    }

    /// At the start of a pass that places pieces, frees the records of removed ones, if nothing in
    /// the run can still name one. That keeps memory flat over rounds.
    pub(super) fn recycle_pieces(&mut self, body: &[Stmt], effects: &Effects) {
        if !self.cx.outermost || self.cx.journaled || self.iteration.piece_cursors > 0 {
            return;
        }
        for resource in &effects.writes {
            let Resource::Pieces(kind) = *resource else { continue };
            let places = |node: Node<'_>| match node {
                Node::Expr(Expr { kind: ExprKind::Place(placement), .. }) => placement.kind == kind,
                _ => false,
            };
            if !self.may_hold(kind) && self.program.finds(body, places) {
                let removed = self
                    .ir
                    .load(field(self.schema().kinds[kind.index()].header_at, kind_header::REMOVED));
                self.when(removed, |l| {
                    l.ir.call_infallible("recycle", [], move |rt, []| rt.recycle(kind));
                });
            }
        }
    }

    /// Whether any variable, field or layer in scope has a type that can hold a piece of the kind.
    pub(super) fn may_hold(&self, kind: KindId) -> bool {
        let program = self.program;
        let fields = program.kinds.iter().flat_map(|kind| &kind.fields);
        let locals = self.locals.in_scope().map(|local| &program[local]);
        let variables = program.globals.iter().chain(fields).chain(locals);
        let mut types =
            variables.map(|it| &it.ty).chain(program.layers.iter().map(|layer| &layer.ty));
        program[kind].listed_whole || types.any(|ty| program.holds_pieces(ty, Some(kind)))
    }
}
