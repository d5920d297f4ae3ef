//! Looks a key up in a set or a map with no call, where keys are equal only if their words are.
//!
//! This is the twin of `Heap::probe`.

use super::ValueEmitter;
use crate::ir::{
    Address, Label, Reg, Structured, Width, Word, element, field, field_u32, nth_word,
};
use crate::lower::emit::{Loops, TripCount, Val};
use crate::runtime::heap::{HASH_FACTOR, HASH_SEED, MOST_UNINDEXED, header, members_header};
use crate::runtime::schema::LayoutId;
use crate::runtime::world::geometry::{PART_MASK, ROW_SHIFT};

/// A key of more words than this is left to the runtime.
const LONGEST_KEY: usize = 6;
/// A set of single words with no index is gone through up to this length. Backtracking copies such
/// a set at every step, and asks each copy too little to pay for a bitmap.
const MOST_SCANNED_WORDS: i64 = MOST_UNINDEXED * 3 / 2;

impl ValueEmitter<'_> {
    /// Whether a set or a map has a key, as 0 or 1.
    pub fn has_key(&mut self, table: Word, layout: LayoutId, key: &Val) -> Word {
        let ir = self.ir;
        if !self.schema.layouts[layout.0 as usize].is_set_of_words() {
            return ir.ne(self.find_entry(table, layout, key), 0);
        }
        let (members, is_there) = (ir.load(field_u32(table, header::MEMBERS)), ir.variable(0));
        self.if_else(
            members,
            |e| e.test_member(members, key.word(), is_there),
            |e| {
                let found = e.probe_or(table, layout, &key.words, false, |_| {
                    ir.call_runtime("contains", [table, key.word()], |rt, [set, item]| {
                        rt.heap.contains(set, item)
                    })
                });
                ir.set(is_there, ir.ne(found, 0));
            },
        );
        is_there.into()
    }

    /// Puts an item's bit in a register, if a set's bitmap covers it. Its twin is `Heap::is_member`.
    fn test_member(&mut self, members: Word, item: Word, bit: Reg) {
        use members_header::{COLUMNS, CORNER, ROWS, SIZE};
        let ir = self.ir;
        let [corner, rows, columns] = [CORNER, ROWS, COLUMNS].map(|at| ir.load(field(members, at)));
        let offset = ir.sub(item, corner);
        let (row, column) = (ir.shr(offset, ROW_SHIFT), ir.and(offset, PART_MASK));
        self.block(|_, outside| {
            ir.jump_unless(ir.below(row, rows), outside);
            ir.jump_unless(ir.below(column, columns), outside);
            let place = ir.add(ir.mul(row, columns), column);
            let byte =
                Address { offset: SIZE as i32, ..element(members, ir.shr(place, 3), Width::U8) };
            ir.set(bit, ir.and(ir.shr(ir.load(byte), ir.and(place, 7)), 1));
        });
    }

    /// The address of the entry that has this key, or 0.
    pub fn find_entry(&mut self, table: Word, layout: LayoutId, key: &Val) -> Word {
        let args = [&[table], &key.words[..]].concat();
        self.probe_or(table, layout, &key.words, false, |e| {
            e.ir.call_variadic("find_entry", &args, |rt, words| {
                Ok(rt.heap.find(words[0], &words[1..])?.unwrap_or(0))
            })
        })
    }

    /// The address of the entry that has this key, or 0. It is what `call` gives wherever only the
    /// runtime can tell, and also for a missing key if the call `adds` that.
    pub fn probe_or(
        &mut self,
        table: Word,
        layout: LayoutId,
        key: &[Word],
        adds: bool,
        call: impl FnOnce(&mut Self) -> Word,
    ) -> Word {
        let has_flat_keys = self.schema.layouts[layout.0 as usize].has_flat_keys;
        // The cost of a draw is counted in passes, and must not depend on where keys happen to lie.
        if !has_flat_keys || !(1..=LONGEST_KEY).contains(&key.len()) || self.ir.counts_passes() {
            return call(self);
        }
        let entry = self.ir.variable(0);
        self.block(|e, done| {
            e.block(|e, unsure| {
                let missing = if adds { unsure } else { done };
                let found = e.probe(table, layout, key, [missing, unsure]);
                e.ir.set(entry, found);
                e.ir.jump(done);
            });
            let found = call(e);
            e.ir.set(entry, found);
        });
        entry.into()
    }

    fn probe(&mut self, table: Word, layout: LayoutId, key: &[Word], exits: [Label; 2]) -> Word {
        let ([missing, unsure], ir, width) = (exits, self.ir, self.layout_width(layout));
        let (data, buckets) = (self.data(table), ir.load(field_u32(table, header::BUCKETS)));
        let entry = ir.register();
        let is_set_of_words = self.schema.layouts[layout.0 as usize].is_set_of_words();
        let most_scanned = if is_set_of_words { MOST_SCANNED_WORDS } else { MOST_UNINDEXED };
        let jump_if_at = |e: &mut Self, position: Word, found: Label| {
            ir.set(entry, ir.address_of(e.item_address(data, position, width)));
            e.block(|_, other| {
                for (index, word) in key.iter().enumerate() {
                    ir.jump_if(ir.ne(ir.load(nth_word(entry, index)), *word), other);
                }
                ir.jump(found);
            });
        };
        self.block(|e, found| {
            e.unless(buckets, |e| {
                let length = e.length(table);
                ir.jump_if(ir.lt(most_scanned, length), unsure);
                e.count_up(0, length, |e, position| jump_if_at(e, position, found));
                ir.jump(missing);
            });
            let (index, mask) = (ir.load(field_u32(table, header::INDEX)), ir.sub(buckets, 1));
            let bucket = ir.variable(e.hash(key));
            e.emit_loop(TripCount::Bounded, |e, _| {
                let held = ir.load(element(index, ir.and(bucket, mask), Width::U32));
                ir.jump_unless(held, missing);
                jump_if_at(e, ir.sub(held, 1), found);
                ir.increase(bucket, 1);
            });
        });
        entry.into()
    }

    fn hash(&self, key: &[Word]) -> Word {
        let (ir, factor) = (self.ir, HASH_FACTOR as i64);
        key.iter().fold(Word::Const(0), |hash, word| {
            let mixed = ir.xor(ir.xor(hash, HASH_SEED as i64), *word);
            ir.xor(ir.mul(mixed, factor), ir.mul_high(mixed, factor))
        })
    }
}
