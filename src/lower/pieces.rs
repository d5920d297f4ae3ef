//! Asking about pieces, and placing them.

use super::Lowerer;
use super::cells::{Known, spotted};
use super::control::Length;
use super::emit::{element, field};
use super::optionals::IfNone;
use super::sources::Visit;
use super::value::{Hint, Val};
use crate::ir::{Address, Label, Width, Word};
use crate::program::{
    Effects, Expr, ExprKind, KindId, Lattice, Node, Placement, Resource, Shape, Stmt, Type,
};
use crate::runtime::context;
use crate::runtime::pieces::{Position, kind_header, record};
use crate::runtime::schema::Lookup;
use crate::runtime::world::geometry::sides;

impl<'p> Lowerer<'p> {
    pub(super) fn is_kind(&self, piece: Word, kind: KindId) -> Word {
        self.eq(self.load(field(piece, record::KIND)), i64::from(kind.0))
    }

    pub(super) fn is_chain(&self, piece: &Type) -> bool {
        self.program.kinds_of(piece).all(|kind| matches!(self.program[kind].shape, Shape::Chain))
    }

    pub(super) fn link_address(&self, chain: Word, index: Word) -> Address {
        let [ring, mask, head, sense] =
            [record::RING, record::MASK, record::HEAD, record::RING_STEP]
                .map(|word| self.load(field(chain, word)));
        element(ring, self.and(self.add(head, self.mul(index, sense)), mask), Width::I64)
    }

    pub(super) fn solid_address(&self, slot: Word) -> Address {
        element(self.frozen(context::SOLIDS), slot, Width::U32)
    }

    pub(super) fn anchor(&mut self, piece: Word, exit: IfNone) -> Val {
        let (slot, cause) =
            (self.load(field(piece, record::SLOT)), self.cause("the piece has been removed"));
        self.unless(slot, |l| {
            l.absent_for(exit, cause, &Val::of(piece), |rt, piece| {
                format!("{} has been removed", rt.piece_text(piece[0]))
            })
        });
        spotted(self.load(field(piece, record::AT)), slot, Known::Stand)
    }

    pub(super) fn mark(&mut self, piece: Word, anchor: Word, kind: KindId, mark: usize) -> Val {
        let Shape::Picture(picture) = &self.program[kind].shape else {
            unreachable!("only a picture has marks")
        };
        let index = picture.marks[mark].1;
        if self.wraps() || self.has_joins() {
            return Val::of(self.act([piece], move |rt, [piece]| rt.marked_cell(piece, index)));
        }
        let (facing, forms) = (
            self.load(field(piece, record::FACING)),
            &self.schema.kinds[kind.index()].offsets_by_facing,
        );
        let others = sides(Lattice::Square).iter().zip(forms).skip(1);
        let offset = others.fold(forms[0][index].into(), |rest: Word, (side, form)| {
            self.select(self.eq(facing, *side), form[index], rest)
        });
        Val::of(self.add(anchor, offset))
    }

    /// With `changing`, a pass may remove pieces, which it must then skip, and place others.
    pub(super) fn each_on_board(&mut self, kind: KindId, changing: bool, visit: Visit<'_, 'p>) {
        let roster = self.schema.kinds[kind.index()].header_at;
        let last = changing.then(|| self.load(field(roster, kind_header::HIGHEST_NUMBER)));
        self.piece_cursors += 1;
        self.follow_links(
            self.load(field(roster, kind_header::FIRST)),
            record::NEXT,
            |l, piece, done| {
                if let Some(last) = last {
                    l.jump_if(l.lt(last, l.load(field(piece, record::NUMBER))), done);
                }
                visit(l, Val::of(piece));
            },
        );
        self.piece_cursors -= 1;
    }

    fn follow_links(&mut self, first: Word, link: i64, visit: impl FnOnce(&mut Self, Word, Label)) {
        let piece = self.variable(first);
        self.looped(Length::Bounded, |l, done| {
            l.jump_unless(piece, done);
            visit(l, piece.into(), done);
            l.set(piece, l.load(field(piece, link)));
        });
    }

    /// An optional piece as one word.
    pub(super) fn piece_or_zero(&mut self, optional: &Expr) -> Word {
        let piece = self.variable(0);
        self.labelled(|l, absent| {
            let found = match &optional.kind {
                ExprKind::PieceAt(kind, cell)
                    if l.program[*kind].solid && l.program.solid_kinds().count() == 1 =>
                {
                    let cell = l.value(cell);
                    let slot = l.any_slot(&cell, absent);
                    l.load(l.solid_address(slot))
                }
                _ => l.some(optional, IfNone::Jump(absent)).word(),
            };
            l.set(piece, found);
        });
        piece.into()
    }

    /// A slot for a cell, or a jump if no piece can be there.
    fn any_slot(&mut self, cell: &Val, vacant: Label) -> Word {
        match cell.hint {
            Hint::Cell(spot) => spot.slot,
            _ => self.require(cell, Known::Stand, vacant),
        }
    }

    pub(super) fn first_piece_on(&mut self, kind: KindId, cell: &Val, vacant: Label) -> Word {
        let info = &self.schema.kinds[kind.index()];
        let (lookup, roster) = (info.lookup, info.header_at);
        if lookup == Lookup::Scanned {
            let pieces = self.make([cell.word()], move |rt, [cell]| rt.scan_pieces(kind, cell));
            self.jump_unless(self.length(pieces), vacant);
            return self.load(field(self.data(pieces), 0));
        }
        let slot = self.any_slot(cell, vacant);
        let piece = self.load(match lookup {
            Lookup::Solid => self.solid_address(slot),
            _ => element(self.frozen(roster + kind_header::TABLE), slot, Width::U32),
        });
        self.jump_unless(piece, vacant);
        if lookup == Lookup::Solid && self.program.solid_kinds().count() > 1 {
            self.jump_unless(self.is_kind(piece, kind), vacant);
        }
        piece
    }

    pub(super) fn each_piece_on(&mut self, kind: KindId, cell: &Val, visit: Visit<'_, 'p>) {
        let lookup = self.schema.kinds[kind.index()].lookup;
        if lookup == Lookup::Scanned {
            let pieces = self.make([cell.word()], move |rt, [cell]| rt.scan_pieces(kind, cell));
            return self.each_stored(pieces, &Type::Piece(Some(kind)), visit);
        }
        self.labelled(|l, vacant| {
            let first = l.first_piece_on(kind, cell, vacant);
            match lookup {
                Lookup::Solid => visit(l, Val::of(first)),
                _ => l.follow_links(first, record::NEXT_ON_CELL, |l, piece, _| {
                    visit(l, Val::of(piece))
                }),
            }
        });
    }

    /// Places a piece and gives it, or fails. Without `tested`, its `blocked` is left for later.
    pub(super) fn place(&mut self, placement: &Placement, tested: bool) -> Word {
        let (kind, declared) = (placement.kind, &self.program[placement.kind]);
        let at = self.word(&placement.at);
        let facing = placement.facing.as_ref().map(|facing| self.word(facing));
        let fields = Val::joined(&self.arguments(&placement.fields, false));
        if matches!(declared.shape, Shape::Single) && !(tested && declared.blocked.is_some()) {
            let facing = facing.unwrap_or(sides(self.schema.lattice)[0].into());
            let args = [&[at, facing], &fields.words[..]].concat();
            let piece = self.host_all(&args, move |rt, words| {
                rt.place_single(kind, words[0], words[1], &words[2..])
            });
            self.fail_unless(piece, "the piece cannot be placed");
            return piece;
        }
        let piece = self.host_all(&fields.words, move |rt, fields| rt.draft_piece(kind, fields));
        let [rows, columns] = match &declared.shape {
            Shape::Rect(rows, columns) => self.scoped(|l| {
                l.fix(declared.this, Val::of(piece));
                [rows, columns].map(|side| l.word(side))
            }),
            _ => [0.into(); 2],
        };
        let position: fn([i64; 3]) -> Position = match declared.shape {
            Shape::Single | Shape::Picture(_) => |[cell, ..]| Position::At(cell),
            Shape::Rect(..) => |[corner, rows, columns]| Position::Rect { corner, rows, columns },
            Shape::Cells | Shape::Chain => |[cells, ..]| Position::Along(cells),
        };
        let (faces, kinds) = (facing.is_some(), if tested { vec![kind] } else { Vec::new() });
        let args = [piece, at, rows, columns, facing.unwrap_or(0.into())];
        self.stage_and_perform(
            "the piece cannot be placed",
            &kinds,
            args,
            move |rt, [piece, at, rows, columns, facing]| {
                rt.stage_placement(piece, position([at, rows, columns]), faces.then_some(facing))
            },
        );
        piece
    }

    /// At the start of a pass that places pieces, frees the records of removed ones, if nothing
    /// in the run can hold one.
    pub(super) fn recycle_pieces(&mut self, body: &[Stmt], effects: &Effects) {
        if !self.cx.outermost || self.cx.journaled || self.piece_cursors > 0 {
            return;
        }
        let program = self.program;
        for resource in &effects.writes {
            let Resource::Pieces(kind) = *resource else { continue };
            let variables =
                program.globals.iter().chain(program.kinds.iter().flat_map(|kind| &kind.fields));
            let mut types = (variables
                .chain(self.scope.locals().map(|local| &program[local]))
                .map(|it| &it.ty))
            .chain(program.layers.iter().map(|layer| &layer.ty));
            let is_held = program[kind].listed_whole
                || types.any(|ty| self.program.holds_pieces(ty, Some(kind)));
            drop(types);
            let places = |node: Node<'_>| matches!(node, Node::Expr(Expr { kind: ExprKind::Place(it), .. }) if it.kind == kind);
            if !is_held && self.program.finds(body, places) {
                self.when(
                    self.load(field(
                        self.schema.kinds[kind.index()].header_at,
                        kind_header::REMOVED,
                    )),
                    |l| {
                        l.act([], move |rt, []| rt.recycle(kind));
                    },
                );
            }
        }
    }
}
