//! Asks which pieces stand on a cell, from the tables that the runtime's `lookup` keeps.

use crate::builtins::Builtin;
use crate::ir::{Address, Label, Structured, Width, Word, element, field};
use crate::lower::Lowerer;
use crate::lower::context::IfNone;
use crate::lower::emit::{Hint, Known, Val};
use crate::program::{Expr, ExprKind, KindId, Type};
use crate::runtime::pieces::{cover, kind_header, record};
use crate::runtime::schema::{Lookup, ShapeKind};

impl Lowerer<'_> {
    /// An optional piece as one word, which is 0 for `none`.
    pub fn piece_or_zero(&mut self, optional: &Expr) -> Word {
        let piece = self.ir.variable(0);
        self.block(|l, absent| {
            let found = match &optional.kind {
                ExprKind::PieceAt(kind, cell)
                    if l.program[*kind].solid && l.program.solid_kinds().count() == 1 =>
                {
                    let cell = l.value(cell);
                    let slot = l.any_slot(&cell, absent);
                    l.ir.load(l.world.solid_address(slot))
                }
                _ => l.unwrapped(optional, IfNone::Jump(absent)).word(),
            };
            l.ir.set(piece, found);
        });
        piece.into()
    }

    /// A slot at which to look for a piece, or a jump if none can be on the cell. A slot of the
    /// padding will do, since no piece is ever there.
    fn any_slot(&mut self, cell: &Val, vacant: Label) -> Word {
        match cell.hint {
            Hint::Cell(hint) => hint.slot,
            _ => self.world.slot_to_read(cell, Known::Standable, vacant),
        }
    }

    /// A slot's entry in the table whose address is in this word of a kind's header.
    pub(super) fn kind_entry(&self, kind: KindId, word: i64, slot: Word) -> Address {
        let table = self.world.table(self.schema().kinds[kind.index()].header_at + word);
        element(table, slot, Width::U32)
    }

    /// The first member of a kind's line on a cell, or a jump if that is empty.
    pub fn first_in_line(&mut self, kind: KindId, cell: &Val, vacant: Label) -> Word {
        let slot = self.any_slot(cell, vacant);
        let first = self.ir.load(self.kind_entry(kind, kind_header::TABLE, slot));
        self.ir.jump_unless(first, vacant);
        first
    }

    /// The piece of a kind that came to a cell first, or a jump if there is none.
    pub fn first_piece_on(&mut self, kind: KindId, cell: &Val, vacant: Label) -> Word {
        let info = &self.schema().kinds[kind.index()];
        let (lookup, shape) = (info.lookup, info.shape);
        if lookup == Lookup::Solid {
            let slot = self.any_slot(cell, vacant);
            let piece = self.ir.load(self.world.solid_address(slot));
            self.ir.jump_unless(piece, vacant);
            if self.program.solid_kinds().count() > 1 {
                self.ir.jump_unless(self.world.is_kind(piece, kind), vacant);
            }
            return piece;
        }
        let first = self.first_in_line(kind, cell, vacant);
        match shape {
            ShapeKind::Single => first,
            ShapeKind::Chain => {
                self.ir.call_infallible("earliest_chain", [first], |rt, [first]| {
                    rt.earliest_chain(first)
                })
            }
            _ => self.ir.load(field(first, cover::PIECE)),
        }
    }

    /// `count(Kind.on(cell))`, for a kind that `counts_lines`.
    pub fn line_length(&mut self, kind: KindId, cell: &Expr) -> Word {
        let (cell, length) = (self.value(cell), self.ir.variable(0));
        self.block(|l, vacant| {
            let slot = l.any_slot(&cell, vacant);
            l.ir.set(length, l.ir.load(l.kind_entry(kind, kind_header::LINE_LENGTHS, slot)));
        });
        length.into()
    }

    /// The piece and its kind, if a list is the cells of a solid piece.
    pub fn solid_with_cells<'e>(&self, list: &'e Expr) -> Option<(&'e Expr, KindId)> {
        let ExprKind::Builtin(Builtin::Cells, piece) = &list.kind else { return None };
        let Type::Piece(Some(kind)) = piece[0].ty else { return None };
        self.program[kind].solid.then_some((&piece[0], kind))
    }

    /// The slot of a cell, or a jump if this solid piece does not stand on it.
    pub fn slot_under(&mut self, piece: Word, cell: &Val, elsewhere: Label) -> Word {
        let slot = self.any_slot(cell, elsewhere);
        self.ir.jump_if(self.ir.ne(self.ir.load(self.world.solid_address(slot)), piece), elsewhere);
        slot
    }

    /// How far behind the head of a solid chain a cell is, or a jump if it is no cell of it.
    pub fn index_in_chain(&mut self, chain: Word, kind: KindId, cell: &Val, absent: Label) -> Word {
        let slot = self.slot_under(chain, cell, absent);
        let (ring, index) = (self.world.ring(chain), self.ir.register());
        self.or_else(
            |l, stale| {
                let hint = l.ir.load(l.kind_entry(kind, kind_header::TABLE, slot));
                l.ir.set(index, l.world.index_at(ring, hint));
                l.ir.jump_unless(l.ir.lt(index, l.ir.load(field(chain, record::LENGTH))), stale);
                let found = l.ir.load(l.world.link_address(ring, index.into()));
                l.ir.jump_if(l.ir.ne(found, cell.word()), stale);
            },
            |l| {
                let args = [chain, cell.word()];
                let found = l.ir.call_infallible("find_link", args, |rt, [chain, cell]| {
                    rt.find_link(chain, cell)
                });
                l.ir.set(index, found);
            },
        );
        index.into()
    }
}
