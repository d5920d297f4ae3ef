//! Collections: reference-counted, copy-on-write objects in the linear memory.
//!
//! Each variable, field or item that holds a handle owns one reference. A new object is owned by
//! the pool of temporaries, a stack that lowered code cuts back on each pass of a loop, so a
//! failure needs no clean-up code.
//!
//! This file has the object header and the counting. `lists`, `slices`, `tables` (sets and maps)
//! with their `index`, `ordering`, `bitmap` and `members`, `text`, `choices` and `ranks` are the
//! operations, and `compare` orders and hashes any value.

mod bitmap;
mod choices;
mod compare;
mod index;
mod lists;
mod members;
mod ordering;
mod ranks;
mod slices;
mod tables;
mod text;

pub(crate) use choices::Choice;
pub(crate) use compare::{HASH_FACTOR, HASH_SEED};
pub(crate) use members::members_header;
pub(crate) use ordering::Order;
pub(crate) use ranks::RANKS_HEADER;
pub(crate) use tables::MOST_UNINDEXED;

use super::memory::{Memory, size_of_items};
use super::schema::{Layout, LayoutId, WordKind};
use super::{Addr, Fallible, WORD_SIZE, context};

/// The address of an object's header.
pub(crate) type Handle = i64;

/// The empty list, set, map and text. It is never counted and never written, and since it stands
/// for every type, no new object may take its layout from it.
pub(crate) const EMPTY: Handle = 0;

/// The offsets of the fields of an object's header. Those before `INLINE` are 32 bits each.
pub(crate) mod header {
    /// The reference count, plus [`BORROWS`](super::BORROWS) if the items are another list's.
    pub const OWNERS: i64 = 0;
    pub const LENGTH: i64 = 4;
    /// The address of the items.
    pub const DATA: i64 = 8;
    pub const CAPACITY: i64 = 12;
    pub const LAYOUT: i64 = 16;
    /// How the entries of a set or a map lie: see `ordering`.
    pub const ORDER: i64 = 20;
    /// The hash index of a set or a map, if it has one now, and how many buckets that has. With no
    /// buckets, the first counts the searches that have done without.
    pub const INDEX: i64 = 24;
    pub const BUCKETS: i64 = 28;
    /// Where the journal may have logged the collection that this one is a copy of.
    pub const LOGGED_AT: i64 = 32;
    /// The bitmap of a set's `members`, if it has one now.
    pub const MEMBERS: i64 = 36;
    /// A short list keeps its items here.
    pub const INLINE: i64 = 40;
    /// Any other has these words instead: the address and the size of the block that holds its
    /// items. There may be room in the block before `DATA`, which `CAPACITY` leaves out.
    pub const BLOCK: i64 = 40;
    pub const BLOCK_SIZE: i64 = 48;
    /// Or, if it is a slice, the list that its items belong to.
    pub const STORE: i64 = 40;
    /// Only in a search record, which has no inline items: a list that is equal for two reaches
    /// exactly when they are equal. It is `EMPTY` in a program that compares no reaches.
    pub const CANONICAL_FORM: i64 = 56;
    pub const SIZE: usize = 64;
}

/// A flag in the reference count of a list that borrows its items: see `slices`. Such a list thus
/// never seems to have one owner, and so is never written in place.
const BORROWS: i64 = 1 << 31;

pub(crate) struct Heap {
    pub memory: Memory,
    /// Search records that nothing refers to, kept so that their tables can be used again.
    pub spare_searches: Vec<Handle>,
    layouts: Vec<Layout>,
    /// The handles of the temporaries, oldest first.
    pool: Vec<u32>,
    bitmap: bitmap::Bitmap,
}

impl Heap {
    pub fn new(layouts: Vec<Layout>, memory_limit: usize) -> Self {
        let memory = Memory::new(memory_limit);
        Self {
            memory,
            spare_searches: vec![],
            layouts,
            pool: vec![],
            bitmap: bitmap::Bitmap::default(),
        }
    }

    pub fn reset(&mut self, reserved: Addr) -> Fallible<()> {
        self.spare_searches.clear();
        // The pool is charged as it grows, so it keeps no room from an earlier run.
        self.pool = Vec::new();
        self.memory.reset(reserved)
    }

    #[inline]
    pub fn layout(&self, id: LayoutId) -> &Layout {
        &self.layouts[id.0 as usize]
    }

    #[inline]
    pub fn layout_id(&self, object: Handle) -> LayoutId {
        LayoutId(self.memory.u32_at(object + header::LAYOUT) as u32)
    }

    #[inline]
    fn layout_of(&self, object: Handle) -> &Layout {
        self.layout(self.layout_id(object))
    }

    /// How many words one item has.
    #[inline]
    pub fn width(&self, object: Handle) -> usize {
        self.layout_of(object).words.len()
    }

    #[inline]
    pub fn len(&self, object: Handle) -> i64 {
        self.memory.u32_at(object + header::LENGTH)
    }

    #[inline]
    pub fn data(&self, object: Handle) -> Addr {
        self.memory.u32_at(object + header::DATA)
    }

    #[inline]
    pub fn item_at(&self, object: Handle, index: i64) -> Addr {
        self.data(object) + index * self.width(object) as i64 * WORD_SIZE
    }

    /// The words of all the items.
    #[inline]
    pub fn contents(
        &self,
        object: Handle,
    ) -> impl DoubleEndedIterator<Item = i64> + ExactSizeIterator + Clone + '_ {
        self.memory.words(self.data(object), self.len(object) as usize * self.width(object))
    }

    /// An empty temporary with room for `capacity` items.
    #[inline]
    pub fn create(&mut self, layout: LayoutId, capacity: i64) -> Fallible<Handle> {
        let Layout { inline_items, ref words, .. } = *self.layout(layout);
        let width = words.len();
        self.memory.reserve(&mut self.pool, 1)?;
        let object = self.memory.block(header::SIZE)?;
        let (mut data, mut room, mut size) = (object + header::INLINE, inline_items, 0);
        if capacity > room {
            (data, size, room) = self.block_for(capacity, width)?;
        }
        // These are the fields of `header` up to `MEMBERS`, two to a word, and then its block.
        let fields = [1, data | room << 32, layout.0.into(), 0, 0, data, size];
        self.memory.set_words(object, &fields);
        self.pool.push(object as u32);
        self.memory.set_word(context::POOL_TOP, self.pool_top());
        Ok(object)
    }

    /// Puts a new, empty collection in the place of the one whose handle is at `holder`.
    pub fn renew(&mut self, holder: Addr, layout: LayoutId, capacity: i64) -> Fallible<Handle> {
        let mark = self.pool_top();
        let object = self.create(layout, capacity)?;
        self.overwrite(holder, LayoutId::HANDLES, &[object]);
        self.release_to(mark);
        Ok(object)
    }

    /// The address and the size of a new block for so many items, and how many it has room for.
    #[inline(always)]
    fn block_for(&mut self, items: i64, width: usize) -> Fallible<(Addr, i64, i64)> {
        let item = width.max(1) * size_of::<i64>();
        let size = size_of_items(items, item);
        let block = self.memory.block(size)?;
        let words = (Memory::block_size(size) / size_of::<i64>()) as u32;
        Ok((block, size as i64, i64::from(if width > 1 { words / width as u32 } else { words })))
    }

    /// Makes room for `more` items.
    #[inline]
    pub fn reserve(&mut self, object: Handle, more: i64) -> Fallible<()> {
        let needed = self.len(object).saturating_add(more);
        if needed > self.capacity(object) {
            self.enlarge(object, needed)?;
        }
        Ok(())
    }

    #[inline]
    fn capacity(&self, object: Handle) -> i64 {
        self.memory.u32_at(object + header::CAPACITY)
    }

    fn enlarge(&mut self, object: Handle, capacity: i64) -> Fallible<()> {
        // A queue that has crept to the end of its block may need no larger one. Room to spare
        // keeps it from moving again at once.
        let least = if self.room_in_front(object) > 0 { 2 * self.len(object) } else { 0 };
        self.relocate(object, 0, capacity.max(least))
    }

    /// Moves the items to a new block, with room for `front` more before them.
    fn relocate(&mut self, object: Handle, front: i64, capacity: i64) -> Fallible<()> {
        let width = self.width(object);
        let item = width.max(1) as i64 * WORD_SIZE;
        let (block, size, room) = self.block_for(capacity.saturating_add(front), width)?;
        let data = block + front * item;
        self.memory.copy(self.data(object), data, (self.len(object) * item) as usize);
        self.free_data(object);
        self.memory.set_u32(object + header::DATA, data);
        self.memory.set_u32(object + header::CAPACITY, room - front);
        self.memory.set_words(object + header::BLOCK, &[block, size]);
        Ok(())
    }

    #[inline(always)]
    fn free_data(&mut self, object: Handle) {
        if !self.is_inline(object) {
            let size = self.memory.word(object + header::BLOCK_SIZE) as usize;
            self.memory.free_block(self.memory.word(object + header::BLOCK), size);
        }
    }

    #[inline]
    fn is_inline(&self, object: Handle) -> bool {
        self.data(object) == object + header::INLINE
    }

    /// Lowering's `append` does the same by itself.
    #[inline]
    pub fn retain(&mut self, object: Handle) {
        if object != EMPTY {
            self.memory.set_u32(object + header::OWNERS, self.owners(object) + 1);
        }
    }

    #[inline]
    pub fn release(&mut self, object: Handle) {
        if object != EMPTY {
            let owners = self.owners(object) - 1;
            self.memory.set_u32(object + header::OWNERS, owners);
            if owners & !BORROWS == 0 {
                self.destroy(object);
            }
        }
    }

    #[inline]
    pub fn owners(&self, object: Handle) -> i64 {
        self.memory.u32_at(object + header::OWNERS)
    }

    fn destroy(&mut self, object: Handle) {
        let layout = self.layout_id(object);
        if layout == LayoutId::SEARCH {
            self.overwrite(object + header::CANONICAL_FORM, LayoutId::HANDLES, &[EMPTY]);
            return self.spare_searches.push(object);
        }
        if let Some(store) = self.store(object) {
            self.release(store);
        } else {
            self.each_handle(layout, self.data(object), self.len(object), Self::release);
            self.drop_index(object);
            self.drop_members(object);
            self.free_data(object);
        }
        self.memory.free_block(object, header::SIZE);
    }

    /// Calls `act` on each handle in the `count` items that start at `at`.
    #[inline]
    pub fn each_handle(
        &mut self,
        layout: LayoutId,
        at: Addr,
        count: i64,
        act: fn(&mut Self, Handle),
    ) {
        if self.layout(layout).has_handles {
            self.visit_handles(layout, at, count, act);
        }
    }

    fn visit_handles(
        &mut self,
        layout: LayoutId,
        at: Addr,
        count: i64,
        act: fn(&mut Self, Handle),
    ) {
        let width = self.layout(layout).words.len();
        for word in 0..width {
            if self.layout(layout).words[word] == WordKind::Handle {
                for item in 0..count {
                    act(
                        self,
                        self.memory.word(at + (item * width as i64 + word as i64) * WORD_SIZE),
                    );
                }
            }
        }
    }

    /// Gives the pool a reference to an object, which keeps it alive and makes any write copy it.
    #[inline]
    pub fn add_temporary(&mut self, object: Handle) -> Fallible<()> {
        self.memory.reserve(&mut self.pool, 1)?;
        self.retain(object);
        self.pool.push(object as u32);
        self.memory.set_word(context::POOL_TOP, self.pool.len() as i64);
        Ok(())
    }

    /// How many temporaries are alive.
    #[inline]
    pub fn pool_top(&self) -> i64 {
        self.pool.len() as i64
    }

    /// Releases the temporaries that were added since [`Self::pool_top`] was `mark`.
    #[inline]
    pub fn release_to(&mut self, mark: i64) {
        while let Some(object) = (self.pool_top() > mark).then(|| self.pool.pop()).flatten() {
            self.release(object.into());
        }
        self.memory.set_word(context::POOL_TOP, self.pool_top());
    }

    /// As [`Self::release_to`], but the objects in `kept` survive, as temporaries.
    pub fn release_all_but(&mut self, mark: i64, kept: &[Handle]) -> Fallible<()> {
        kept.iter().for_each(|object| self.retain(*object));
        self.release_to(mark);
        kept.iter()
            .try_for_each(|object| self.add_temporary(*object).map(|()| self.release(*object)))
    }

    /// Replaces a value and adjusts the reference counts, without logging it in the journal.
    #[inline]
    pub fn overwrite(&mut self, at: Addr, layout: LayoutId, words: &[i64]) {
        if self.layout(layout).has_handles {
            self.exchange_references(at, layout, words);
        }
        self.memory.set_words(at, words);
    }

    /// Retains the collections among some words, and releases those of the value at an address.
    fn exchange_references(&mut self, at: Addr, layout: LayoutId, words: &[i64]) {
        for (index, &word) in words.iter().enumerate() {
            if self.layout(layout).words[index] == WordKind::Handle {
                self.retain(word);
            }
        }
        self.each_handle(layout, at, 1, Self::release);
    }
}
