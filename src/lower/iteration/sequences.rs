//! Lists whose items can be had by index, whether or not they are stored.

use super::pass::Pass;
use crate::builtins::Builtin;
use crate::ir::{CheckedOp, Width, Word, element, field};
use crate::lower::Lowerer;
use crate::lower::emit::{Known, Ring, TripCount, Val};
use crate::program::{Expr, ExprKind, Type};
use crate::runtime::pieces::{kind_header, record};

#[derive(Clone)]
pub(in crate::lower) struct Sequence {
    pub length: Word,
    pub store: Storage,
}

/// Where the items of a [`Sequence`] come from.
#[derive(Clone)]
pub(in crate::lower) enum Storage {
    /// A stored list, whose first item is at `data`.
    Items { data: Word, ty: Type, borrowed: bool },
    /// The items of a stored list at some indices. Each is the address of the first.
    Chosen { data: Word, indices: Word, ty: Type },
    /// A range.
    Numbers { first: Word },
    /// The cells of a chain, from its head.
    Chain(Ring),
    /// The cells whose slots are in this queue of a search.
    Queue(Word),
    /// The cells of a shape that lies in the world. Each pair is a cell's two forms, as a value and
    /// as a slot: those of the corner, and the addresses of the lists of offsets from it.
    Placement { corner: [Word; 2], offsets: [Word; 2] },
}

impl Sequence {
    /// A range is not stored, so memory sets no bound to its length.
    pub(super) fn trips(&self) -> TripCount {
        match self.store {
            Storage::Numbers { .. } => TripCount::Unbounded,
            _ => TripCount::Bounded,
        }
    }
}

impl Lowerer<'_> {
    /// A source as a sequence, which stays as it is whatever the pass does.
    pub(super) fn stable_sequence(&mut self, source: &Expr, pass: Pass<'_>) -> Sequence {
        match &source.kind {
            ExprKind::Builtin(cut @ (Builtin::Take | Builtin::Drop), arguments)
                if self.is_stored(source) =>
            {
                self.cut_sequence(*cut, arguments, pass)
            }
            ExprKind::Range(..) => self.sequence(source),
            _ if pass.is_read_only() => self.sequence(source),
            _ => {
                let list = self.stable_source(source, pass);
                self.stored_sequence(&list, source.ty.item_type())
            }
        }
    }

    pub fn sequence(&mut self, list: &Expr) -> Sequence {
        let list = self.skip_chain(list);
        if let Some(view) = self.view_in(list) {
            return view;
        }
        match &list.kind {
            ExprKind::Range(low, high, inclusive) => {
                let (first, high) = (self.word(low), self.word(high));
                let span = self.ir.checked(CheckedOp::Sub, high, first);
                let length = self.ir.checked(CheckedOp::Add, span, i64::from(*inclusive));
                Sequence { length: self.ir.max(length, 0), store: Storage::Numbers { first } }
            }
            ExprKind::Builtin(Builtin::Cells, piece) if self.program.is_chain(&piece[0].ty) => {
                let chain = self.word(&piece[0]);
                let [slot, length] =
                    [record::SLOT, record::LENGTH].map(|word| self.ir.load(field(chain, word)));
                let store = Storage::Chain(self.world.ring(chain));
                Sequence { length: self.ir.select(slot, length, 0), store }
            }
            ExprKind::AllPieces(kind) => {
                let header = self.schema().kinds[kind.index()].header_at;
                let [data, length] = [kind_header::RECORDS, kind_header::USED]
                    .map(|word| self.ir.load(field(header, word)));
                let ty = Type::Piece(Some(*kind));
                Sequence { length, store: Storage::Items { data, ty, borrowed: false } }
            }
            ExprKind::Builtin(cut @ (Builtin::Take | Builtin::Drop), arguments)
                if self.is_stored(list) =>
            {
                self.cut_sequence(*cut, arguments, Pass::LIGHT)
            }
            _ => {
                let value = self.value(list);
                self.stored_sequence(&value, list.ty.item_type())
            }
        }
    }

    pub fn stored_sequence(&self, list: &Val, ty: &Type) -> Sequence {
        let store = Storage::Items {
            data: self.values.data(list.word()),
            ty: ty.clone(),
            borrowed: list.borrowed,
        };
        Sequence { length: self.values.length(list.word()), store }
    }

    /// The index must be in range.
    pub fn item_of(&self, sequence: &Sequence, index: Word) -> Val {
        match &sequence.store {
            Storage::Items { data, ty, borrowed } => {
                self.values.item(*data, index, ty).borrowed(*borrowed)
            }
            Storage::Chosen { data, indices, ty } => {
                self.values.item(*data, self.ir.load(element(*indices, index, Width::I64)), ty)
            }
            Storage::Numbers { first } => Val::of(self.ir.add(*first, index)),
            Storage::Chain(ring) => Val::of(self.ir.load(self.world.link_address(*ring, index))),
            Storage::Queue(queue) => self
                .world
                .cell_at(self.ir.load(element(*queue, index, Width::U32)), Known::Walkable),
            Storage::Placement { corner, offsets } => {
                let [cell, slot] = [0, 1].map(|form| {
                    self.ir
                        .add(corner[form], self.ir.load(element(offsets[form], index, Width::I64)))
                });
                Val::cell(cell, slot, Known::Inside)
            }
        }
    }

    /// The items from `start` up to, but not including, `end`. The sequence must be stored.
    pub(super) fn slice(&self, sequence: &Sequence, start: Word, end: Word) -> Sequence {
        let mut store = sequence.store.clone();
        if let Storage::Items { data, ty, .. } = &mut store {
            *data =
                self.ir.address_of(self.values.item_address(*data, start, self.values.width(ty)));
        }
        Sequence { length: self.ir.sub(end, start), store }
    }

    /// `list[index]` or `text[index]`
    pub fn index(&mut self, base: &Expr, index: &Expr) -> Val {
        let item = self.item_at(base, index);
        if base.ty == Type::Text { self.values.character(item.word()) } else { item }
    }

    /// The same, but of a text it gives the code of the character.
    pub fn item_at(&mut self, base: &Expr, index: &Expr) -> Val {
        let (sequence, index) = (self.sequence(base), self.word(index));
        self.values.check_index(index, sequence.length);
        self.item_of(&sequence, index)
    }
}
