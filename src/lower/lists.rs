//! Stored collections: reading, building and reusing them.

use super::Lowerer;
use super::aggregates::is_tally;
use super::cells::{Known, spotted};
use super::emit::{element, field, half};
use super::pass::Pass;
use super::sources::Visit;
use super::survey::item_type;
use super::value::Val;
use crate::builtins::Builtin;
use crate::ir::{Address, CheckedOp, Width, Word};
use crate::program::{Aggregate, Expr, ExprKind, Type};
use crate::runtime::heap::{EMPTY, Heap, header};
use crate::runtime::pieces::{kind_header, record};
use crate::runtime::places::Edit;
use crate::runtime::schema::{Constant, LayoutId};

/// A list whose items can be had by index, without its having to be stored.
#[derive(Clone)]
pub(super) struct Sequence {
    pub length: Word,
    pub store: Store,
}

#[derive(Clone)]
pub(super) enum Store {
    Items {
        data: Word,
        ty: Type,
        borrowed: bool,
    },
    Numbers {
        first: Word,
    },
    Chain(Word),
    /// The cells whose slots are in this queue.
    Queue(Word),
    /// The cells of a shape in the world: its corner and that one's slot, and the addresses of
    /// its offsets as directions and as slots.
    Stamp {
        corner: [Word; 2],
        offsets: [Word; 2],
    },
}

impl<'p> Lowerer<'p> {
    pub(super) fn length(&self, collection: Word) -> Word {
        self.load(half(collection, header::LENGTH))
    }

    pub(super) fn data(&self, collection: Word) -> Word {
        self.load(half(collection, header::DATA))
    }

    pub(super) fn layout_width(&self, layout: LayoutId) -> usize {
        self.schema.layouts[layout.0 as usize].words.len()
    }

    pub(super) fn item_address(&self, data: Word, index: Word, width: usize) -> Address {
        element(data, if width == 1 { index } else { self.mul(index, width as i64) }, Width::I64)
    }

    pub(super) fn item(&self, data: Word, index: Word, ty: &Type) -> Val {
        let width = self.schema.width(ty);
        self.load_value(self.item_address(data, index, width), width)
    }

    pub(super) fn check_index(&mut self, index: Word, length: Word) {
        self.unless(self.below(index, length), |l| {
            l.trap(&[index, length], |_, words| Heap::bad_index(words[0], words[1]));
        });
    }

    /// The address of the entry of a set or a map that has this key, or 0.
    pub(super) fn find_entry(&mut self, table: Word, key: &Val) -> Word {
        let args = [&[table], &key.words[..]].concat();
        self.host_all(&args, |rt, words| Ok(rt.heap.find(words[0], &words[1..])?.unwrap_or(0)))
    }

    pub(super) fn constant(&mut self, layout: LayoutId, words: Vec<i64>) -> Word {
        if words.is_empty() {
            return EMPTY.into();
        }
        let recent = self.schema.constants.iter().rev().take(32);
        let known =
            recent.filter(|it| it.layout == layout && it.words == words).map(|it| it.at).next();
        let at = known.unwrap_or_else(|| {
            let at = self.schema.reserve(1);
            self.schema.constants.push(Constant { at, layout, words });
            at
        });
        self.frozen(at)
    }

    pub(super) fn new_collection(&mut self, layout: LayoutId) -> Word {
        self.make([], move |rt, []| rt.heap.create(layout, 0))
    }

    /// A list, a set or a map of these items.
    pub(super) fn collection(&mut self, ty: &Type, items: &[Val]) -> Val {
        let (layout, words) = (self.schema.item_layout(ty), Val::joined(items).words);
        if items.is_empty() {
            return Val::of(EMPTY);
        }
        let edit = if let Type::List(_) = ty { Edit::Append } else { Edit::Insert };
        // Words alone cannot tell how many items there are, if an item has none.
        if edit == Edit::Append && !words.is_empty() {
            let fixed: Option<Vec<i64>> = words.iter().map(Word::fixed).collect();
            return Val::of(match fixed {
                Some(words) => self.constant(layout, words),
                None => self.make_all(&words, move |rt, words| rt.heap.list_of(layout, words)),
            });
        }
        let table = self.new_collection(layout);
        items.iter().for_each(|item| self.edit_one(table, layout, edit, item));
        Val::of(table)
    }

    /// Changes a collection that nothing else can see by one item.
    pub(super) fn edit_one(&mut self, collection: Word, layout: LayoutId, edit: Edit, item: &Val) {
        if edit != Edit::Append || self.schema.layouts[layout.0 as usize].has_handles {
            let args = [&[collection], &item.words[..]].concat();
            self.host_all(&args, move |rt, words| rt.edit_one(words[0], edit, &words[1..]));
            return;
        }
        let length = self.length(collection);
        self.when(self.eq(length, self.load(half(collection, header::CAPACITY))), |l| {
            l.host([collection], |rt, [list]| rt.heap.reserve(list, rt.heap.len(list).max(8)));
        });
        self.store_value(
            self.item_address(self.data(collection), length, item.words.len()),
            layout,
            item,
        );
        self.store(half(collection, header::LENGTH), self.add(length, 1));
    }

    /// Stores the items of a source.
    pub(super) fn collect(&mut self, source: &Expr) -> Val {
        let layout = self.schema.item_layout(&source.ty);
        let list = match source.kind {
            // Reserving at once refuses a range that cannot fit before any memory is touched.
            ExprKind::Range(..) => {
                let numbers = self.sequence(source);
                let list =
                    self.make([numbers.length], move |rt, [length]| rt.heap.create(layout, length));
                self.count_up(0, numbers.length, |l, index| {
                    l.edit_one(list, layout, Edit::Append, &l.item_of(&numbers, index));
                });
                return Val::of(list);
            }
            _ => self.new_collection(layout),
        };
        self.each(source, Pass::reading(20), &mut |l, item| {
            l.edit_one(list, layout, Edit::Append, &item)
        });
        Val::of(list)
    }

    /// Goes through a stored collection that stays as it is meanwhile.
    pub(super) fn each_stored(&mut self, collection: Word, ty: &Type, visit: Visit<'_, 'p>) {
        let (data, pieces) =
            (self.data(collection), u32::from(self.program.holds_pieces(ty, None)));
        self.piece_cursors += pieces;
        self.count_up(0, self.length(collection), |l, index| visit(l, l.item(data, index, ty)));
        self.piece_cursors -= pieces;
    }

    pub(super) fn sequence(&mut self, list: &Expr) -> Sequence {
        let list = self.unchained(list);
        if let Some(view) = self.view_in(list) {
            return view;
        }
        match &list.kind {
            ExprKind::Range(low, high, inclusive) => {
                let (first, high) = (self.word(low), self.word(high));
                let span = self.checked(CheckedOp::Sub, high, first);
                let length = self.checked(CheckedOp::Add, span, i64::from(*inclusive));
                Sequence { length: self.max(length, 0), store: Store::Numbers { first } }
            }
            ExprKind::Builtin(Builtin::Cells, piece) if self.is_chain(&piece[0].ty) => {
                let chain = self.word(&piece[0]);
                let [slot, length] =
                    [record::SLOT, record::LENGTH].map(|word| self.load(field(chain, word)));
                Sequence { length: self.select(slot, length, 0), store: Store::Chain(chain) }
            }
            _ => {
                let value = self.value(list);
                self.stored_sequence(&value, item_type(&list.ty))
            }
        }
    }

    pub(super) fn stored_sequence(&self, list: &Val, ty: &Type) -> Sequence {
        let store =
            Store::Items { data: self.data(list.word()), ty: ty.clone(), borrowed: list.borrowed };
        Sequence { length: self.length(list.word()), store }
    }

    /// The index must be in range.
    pub(super) fn item_of(&self, sequence: &Sequence, index: Word) -> Val {
        match &sequence.store {
            Store::Items { data, ty, borrowed } => self.item(*data, index, ty).borrowed(*borrowed),
            Store::Numbers { first } => Val::of(self.add(*first, index)),
            Store::Chain(chain) => Val::of(self.load(self.link_address(*chain, index))),
            Store::Queue(queue) => {
                self.cell_at(self.load(element(*queue, index, Width::U32)), Known::Walk)
            }
            Store::Stamp { corner, offsets } => {
                let [cell, slot] = [0, 1].map(|form| {
                    self.add(corner[form], self.load(element(offsets[form], index, Width::I64)))
                });
                spotted(cell, slot, Known::Inside)
            }
        }
    }

    /// A part of a stored sequence.
    pub(super) fn slice(&self, sequence: &Sequence, start: Word, end: Word) -> Sequence {
        let mut store = sequence.store.clone();
        if let Store::Items { data, ty, .. } = &mut store {
            *data = self.address_word(self.item_address(*data, start, self.schema.width(ty)));
        }
        Sequence { length: self.sub(end, start), store }
    }

    pub(super) fn index(&mut self, base: &Expr, index: &Expr) -> Val {
        let (sequence, index) = (self.sequence(base), self.word(index));
        self.check_index(index, sequence.length);
        let item = self.item_of(&sequence, index);
        if base.ty == Type::Text { self.character(item.word()) } else { item }
    }

    pub(super) fn character(&mut self, code: Word) -> Val {
        Val::of(self.make([code], |rt, [code]| rt.heap.character(code)))
    }

    /// How many items a list has, which is found without storing it where that can be done.
    pub(super) fn count(&mut self, list: &Expr) -> Word {
        let list = self.unchained(list);
        match &list.kind {
            ExprKind::Pieces(kind) => {
                self.load(field(self.schema.kinds[kind.index()].header_at, kind_header::COUNT))
            }
            ExprKind::ToList(inner) if inner.ty != Type::World => {
                let whole = self.value(inner);
                match inner.ty {
                    Type::Area => self.mul(whole.words[1], whole.words[2]),
                    _ => self.length(whole.word()),
                }
            }
            ExprKind::Aggregate(Aggregate::List, it) if is_tally(it) => self.tally_tests(it),
            ExprKind::ToList(_)
            | ExprKind::PiecesOn(..)
            | ExprKind::Aggregate(Aggregate::List, _) => self.count_items(list),
            ExprKind::Builtin(builtin, _) if super::sources::is_lazy(*builtin) => {
                self.count_items(list)
            }
            ExprKind::Call(function, _) if self.streams(*function) => self.count_items(list),
            _ => self.sequence(list).length,
        }
    }

    fn count_items(&mut self, source: &Expr) -> Word {
        let count = self.variable(0);
        self.each_viewed(source, Pass::LIGHT, &mut |l, _| l.increase(count, 1));
        count.into()
    }
}
