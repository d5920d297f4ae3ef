//! Lists, sets, maps and texts that are stored. Each is a handle: the address of a header.

use super::ValueEmitter;
use crate::builtins::Builtin;
use crate::ir::{Address, Structured, Width, Word, element, field, field_u32};
use crate::lower::emit::Val;
use crate::program::Type;
use crate::runtime::Addr;
use crate::runtime::context::{ASCII_CHARACTERS, CHARACTERS};
use crate::runtime::heap::{EMPTY, Heap, header};
use crate::runtime::places::Edit;
use crate::runtime::schema::{Constant, LayoutId, WordKind};

/// How many of the latest constants are searched for an equal one. Searching them all would take
/// quadratic time in a long file, and a miss costs only a copy.
const CONSTANTS_SEARCHED: usize = 32;
/// A full list grows by its own length, and by at least this many items.
const LEAST_GROWTH: i64 = 8;

/// A collection is given room in advance for no more items than this. The copying that growth
/// costs matters less from there on than memory that may not be needed.
const MOST_EXPECTED_ITEMS: i64 = if cfg!(test) { 6 } else { 1 << 12 };

#[derive(Clone, Copy)]
pub(in crate::lower) struct Growing {
    pub collection: Word,
    layout: LayoutId,
    memory: Memory,
}

/// What the code that makes a collection keeps, in a static word, for the next time.
#[derive(Clone, Copy)]
enum Memory {
    /// The length that it gave.
    Length(Addr),
    /// The list itself, which is filled again if nothing else has kept it.
    List(Addr),
}

impl ValueEmitter<'_> {
    pub fn length(&self, collection: Word) -> Word {
        self.ir.load(field_u32(collection, header::LENGTH))
    }

    /// The address of a collection's first item.
    pub fn data(&self, collection: Word) -> Word {
        self.ir.load(field_u32(collection, header::DATA))
    }

    /// `width` is that of an item, in words.
    pub fn item_address(&self, data: Word, index: Word, width: usize) -> Address {
        element(data, if width == 1 { index } else { self.ir.mul(index, width as i64) }, Width::I64)
    }

    /// Loads an item. The index must be in range.
    pub fn item(&self, data: Word, index: Word, ty: &Type) -> Val {
        let width = self.schema.width(ty);
        self.load_value(self.item_address(data, index, width), width)
    }

    pub fn check_index(&mut self, index: Word, length: Word) {
        self.unless(self.ir.below(index, length), |e| {
            e.ir.trap("bad_index", &[index, length], |_, words| {
                Heap::bad_index(words[0], words[1])
            });
        });
    }

    /// A list that is made once, at the start of a run.
    pub fn constant(&mut self, layout: LayoutId, words: Vec<i64>) -> Word {
        if words.is_empty() {
            return EMPTY.into();
        }
        let recent = self.schema.constants.iter().rev().take(CONSTANTS_SEARCHED);
        let known =
            recent.filter(|it| it.layout == layout && it.words == words).map(|it| it.at).next();
        let at = known.unwrap_or_else(|| {
            let at = self.schema.reserve(1);
            self.schema.constants.push(Constant { at, layout, words });
            at
        });
        self.ir.frozen(at)
    }

    pub fn new_collection(&mut self, layout: LayoutId) -> Word {
        self.ir.call_allocating("new_collection", [], move |rt, []| rt.heap.create(layout, 0))
    }

    /// A collection that is about to be filled by a loop, which [`Self::finish_growing`] must
    /// follow. It has room for as many items as this code made the last time.
    pub fn start_growing(&mut self, layout: LayoutId) -> Growing {
        let last_length = self.schema.reserve(1);
        let collection = self.ir.call_allocating("new_collection", [], move |rt, []| {
            rt.heap.create(layout, rt.word(last_length).min(MOST_EXPECTED_ITEMS))
        });
        Growing { collection, layout, memory: Memory::Length(last_length) }
    }

    /// The same for a list of flat items, in a loop of a function that has only one activation. The
    /// last list that this code made would have been released by now, so it can be used again.
    pub fn start_refilling(&mut self, layout: LayoutId) -> Growing {
        let holder = self.schema.reserve(1);
        let owners = field_u32(self.ir.load(field(holder, 0)), header::OWNERS);
        self.when(self.ir.ne(self.ir.load(owners), 1), |e| {
            e.ir.call_runtime("renew_list", [], move |rt, []| {
                let expected = rt.heap.len(rt.word(holder)).min(MOST_EXPECTED_ITEMS);
                rt.heap.renew(holder, layout, expected).map(drop)
            });
        });
        let collection = self.ir.load(field(holder, 0));
        self.ir.store(field_u32(collection, header::LENGTH), 0);
        Growing { collection, layout, memory: Memory::List(holder) }
    }

    /// Adds an item to a collection that is being filled. A set of single words is filled as a list
    /// is, and loses its repeats all at once.
    pub fn grow(&mut self, Growing { collection, layout, .. }: Growing, edit: Edit, item: &Val) {
        if !self.schema.layouts[layout.0 as usize].is_set_of_words() {
            return self.edit_one(collection, layout, edit, item);
        }
        self.append(collection, layout, item, |e| {
            e.ir.call_runtime("extend_set", [collection], |rt, [set]| {
                rt.heap.extend_unchecked_set(set)
            });
        });
    }

    pub fn finish_growing(&mut self, Growing { collection, layout, memory }: Growing) -> Val {
        let length = self.length(collection);
        match memory {
            Memory::Length(at) => self.ir.store(field(at, 0), length),
            // A long list is not worth its memory once it is dead.
            Memory::List(holder) => self.when(self.ir.lt(MOST_EXPECTED_ITEMS, length), |e| {
                e.ir.call_allocating("hand_to_pool", [], move |rt, []| {
                    rt.heap.add_temporary(rt.word(holder))?;
                    rt.heap.overwrite(holder, LayoutId::HANDLES, &[EMPTY]);
                    Ok(())
                });
            }),
        }
        if self.schema.layouts[layout.0 as usize].is_set_of_words() {
            self.ir.call_runtime("finish_set", [collection], |rt, [set]| {
                rt.heap.finish_unchecked_set(set)
            });
        }
        Val::of(collection)
    }

    /// A list, a set or a map of these items.
    pub fn collection(&mut self, ty: &Type, items: &[Val]) -> Val {
        let (layout, words) = (self.schema.item_layout(ty), Val::joined(items).words);
        if items.is_empty() {
            return Val::of(EMPTY);
        }
        let edit = if let Type::List(_) = ty { Edit::Append } else { Edit::Insert };
        // Words alone cannot tell how many items there are, if an item has none.
        if edit == Edit::Append && !words.is_empty() {
            let constants: Option<Vec<i64>> = words.iter().map(Word::as_const).collect();
            return Val::of(match constants {
                Some(words) => self.constant(layout, words),
                None => self.ir.call_allocating_variadic("list_of", &words, move |rt, words| {
                    rt.heap.list_of(layout, words)
                }),
            });
        }
        let table = self.new_collection(layout);
        items.iter().for_each(|item| self.edit_one(table, layout, edit, item));
        Val::of(table)
    }

    /// Adds or removes one item in place. Nothing else may be able to see the collection.
    pub fn edit_one(&mut self, collection: Word, layout: LayoutId, edit: Edit, item: &Val) {
        if edit != Edit::Append {
            let args = [&[collection], &item.words[..]].concat();
            self.ir.call_variadic("edit_one", &args, move |rt, words| {
                rt.edit_one(words[0], edit, &words[1..])
            });
            return;
        }
        self.append(collection, layout, item, |e| {
            e.ir.call_runtime("reserve", [collection], |rt, [list]| {
                rt.heap.reserve(list, rt.heap.len(list).max(LEAST_GROWTH))
            });
        });
    }

    /// Adds an item at the end. `make_room` comes first if the collection is full.
    fn append(
        &mut self,
        collection: Word,
        layout: LayoutId,
        item: &Val,
        make_room: impl FnOnce(&mut Self),
    ) {
        let length = self.ir.variable(self.length(collection));
        self.when(self.ir.eq(length, self.ir.load(field_u32(collection, header::CAPACITY))), |e| {
            make_room(e);
            e.ir.set(length, e.length(collection));
        });
        let length = Word::from(length);
        let at = self.item_address(self.data(collection), length, item.words.len());
        for (index, &word) in item.words.iter().enumerate() {
            self.ir.store(at.words_on(index), word);
            // This is the twin of `Heap::retain`.
            if self.schema.layouts[layout.0 as usize].words[index] == WordKind::Handle {
                let owners = field_u32(word, header::OWNERS);
                self.when(word, |e| e.ir.store(owners, e.ir.add(e.ir.load(owners), 1)));
            }
        }
        self.ir.store(field_u32(collection, header::LENGTH), self.ir.add(length, 1));
    }

    /// The text that is one character with this code.
    pub fn character(&mut self, code: Word) -> Val {
        let (ir, text) = (self.ir, self.ir.register());
        self.or_else(
            |_, unknown| {
                ir.jump_unless(ir.below(code, ASCII_CHARACTERS), unknown);
                ir.set(text, ir.load(element(CHARACTERS.into(), code, Width::U32)));
                ir.jump_unless(text, unknown);
            },
            |_| {
                let made =
                    ir.call_allocating("character", [code], |rt, [code]| rt.heap.character(code));
                ir.set(text, made)
            },
        );
        Val::of(text)
    }
}

/// The change in place that an operator makes to a collection.
pub(in crate::lower) fn edit_of(operator: Builtin) -> Option<Edit> {
    match operator {
        Builtin::Concat | Builtin::TextConcat => Some(Edit::Append),
        Builtin::Union | Builtin::Merge => Some(Edit::Insert),
        Builtin::Difference | Builtin::MapWithout => Some(Edit::Delete),
        _ => None,
    }
}
