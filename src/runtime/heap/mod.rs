//! Collections: counted, copy-on-write objects in the linear memory.
//!
//! Variables, fields and items each own a count. A new object is owned by the pool of temporaries,
//! which lowered code releases to a mark on each pass of a loop, so no failure needs clean-up code.

mod choices;
mod compare;
mod lists;
mod tables;
mod text;

pub(crate) use choices::Choice;

use super::memory::Memory;
use super::schema::{Layout, LayoutId, WordKind};
use super::{Addr, Fallible, context};

/// The address of an object's header.
pub(crate) type Handle = i64;

/// The empty list, set, map and text. It is never counted and never written, and since it stands
/// for every type, no new object may take its layout from it.
pub(crate) const EMPTY: Handle = 0;

/// The fields of a header, each 32 bits but for `BIRTH`.
pub(crate) mod header {
    pub const OWNERS: i64 = 0;
    pub const LENGTH: i64 = 4;
    pub const DATA: i64 = 8;
    pub const CAPACITY: i64 = 12;
    pub const LAYOUT: i64 = 16;
    /// Whether a set or a map may be out of order.
    pub const SHUFFLED: i64 = 20;
    /// The hash index of a set or a map, if it has one now, and how many buckets that has.
    pub const INDEX: i64 = 24;
    pub const BUCKETS: i64 = 28;
    /// The heap's epoch when the object was made.
    pub const BIRTH: i64 = 32;
    /// A short list keeps its items here.
    pub const INLINE: i64 = 40;
    /// A reach has no items there. This word of it is a list that is equal when the reaches are, or
    /// `EMPTY` in a program that compares none.
    pub const DESCRIPTION: i64 = 56;
    pub const SIZE: usize = 64;
}

pub(crate) struct Heap {
    pub memory: Memory,
    /// Goes up with each mark of the journal.
    pub epoch: i64,
    /// Reaches that nobody holds, kept for their tables.
    pub spare_walks: Vec<Handle>,
    layouts: Vec<Layout>,
    pool: Vec<u32>,
    /// The texts of one ASCII character that have been made.
    characters: [u32; 128],
}

impl Heap {
    pub fn new(layouts: Vec<Layout>, memory_limit: usize) -> Self {
        let memory = Memory::new(memory_limit);
        Self { memory, epoch: 0, spare_walks: vec![], layouts, pool: vec![], characters: [0; 128] }
    }

    pub fn reset(&mut self, reserved: Addr) -> Fallible<()> {
        (self.epoch, self.characters) = (0, [0; 128]);
        self.spare_walks.clear();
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
        LayoutId(self.memory.half(object + header::LAYOUT) as u32)
    }

    /// The words of one item.
    #[inline]
    pub fn width(&self, object: Handle) -> usize {
        self.layout(self.layout_id(object)).words.len()
    }

    #[inline]
    pub fn len(&self, object: Handle) -> i64 {
        self.memory.half(object + header::LENGTH)
    }

    #[inline]
    pub fn data(&self, object: Handle) -> Addr {
        self.memory.half(object + header::DATA)
    }

    #[inline]
    pub fn item_at(&self, object: Handle, index: i64) -> Addr {
        self.data(object) + index * self.width(object) as i64 * 8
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
        let object = self.memory.block(header::SIZE)?;
        let room = (header::SIZE - header::INLINE as usize) / 8;
        let inline = room.checked_div(self.layout(layout).words.len()).unwrap_or(room) as i64;
        let data = object + header::INLINE;
        self.memory.set_words(object, &[0, data | inline << 32, layout.0.into(), 0, self.epoch]);
        self.add_temporary(object)?;
        if capacity > inline {
            self.enlarge(object, capacity)?;
        }
        Ok(object)
    }

    /// Makes room for `more` items.
    #[inline]
    pub fn reserve(&mut self, object: Handle, more: i64) -> Fallible<()> {
        let needed = self.len(object).saturating_add(more);
        if needed > self.memory.half(object + header::CAPACITY) {
            self.enlarge(object, needed)?;
        }
        Ok(())
    }

    fn enlarge(&mut self, object: Handle, capacity: i64) -> Fallible<()> {
        let item = self.width(object).max(1) * 8;
        let size = (capacity as usize).saturating_mul(item);
        let data = self.memory.block(size)?;
        self.memory.copy(self.data(object), data, self.len(object) as usize * item);
        self.free_data(object);
        self.memory.set_half(object + header::DATA, data);
        self.memory.set_half(object + header::CAPACITY, (Memory::block_size(size) / item) as i64);
        Ok(())
    }

    #[inline]
    fn free_data(&mut self, object: Handle) {
        let data = self.data(object);
        if data != object + header::INLINE {
            let capacity = self.memory.half(object + header::CAPACITY) as usize;
            self.memory.free_block(data, capacity * self.width(object).max(1) * 8);
        }
    }

    #[inline]
    pub fn retain(&mut self, object: Handle) {
        if object != EMPTY {
            self.memory.set_half(object + header::OWNERS, self.owners(object) + 1);
        }
    }

    #[inline]
    pub fn release(&mut self, object: Handle) {
        if object != EMPTY {
            let owners = self.owners(object) - 1;
            self.memory.set_half(object + header::OWNERS, owners);
            if owners == 0 {
                self.destroy(object);
            }
        }
    }

    #[inline]
    pub fn owners(&self, object: Handle) -> i64 {
        self.memory.half(object + header::OWNERS)
    }

    fn destroy(&mut self, object: Handle) {
        let layout = self.layout_id(object);
        if layout == LayoutId::SEARCH {
            self.overwrite(object + header::DESCRIPTION, LayoutId::HANDLES, &[EMPTY]);
            return self.spare_walks.push(object);
        }
        self.each_handle(layout, self.data(object), self.len(object), Self::release);
        self.drop_index(object);
        self.free_data(object);
        self.memory.free_block(object, header::SIZE);
    }

    /// Acts on each handle in `count` items that lie from `at` on.
    #[inline]
    pub fn each_handle(
        &mut self,
        layout: LayoutId,
        at: Addr,
        count: i64,
        act: fn(&mut Self, Handle),
    ) {
        if !self.layout(layout).has_handles {
            return;
        }
        let width = self.layout(layout).words.len();
        for word in 0..width {
            if self.layout(layout).words[word] == WordKind::Handle {
                for item in 0..count {
                    act(self, self.memory.word(at + (item * width as i64 + word as i64) * 8));
                }
            }
        }
    }

    /// Keeps an object alive and unchanged as a temporary.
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

    /// Lets go of the temporaries made since the pool was this high.
    #[inline]
    pub fn release_to(&mut self, mark: i64) {
        while let Some(object) = (self.pool_top() > mark).then(|| self.pool.pop()).flatten() {
            self.release(object.into());
        }
        self.memory.set_word(context::POOL_TOP, self.pool_top());
    }

    /// The same, except that these objects become temporaries, if they were not.
    pub fn release_all_but(&mut self, mark: i64, kept: &[Handle]) -> Fallible<()> {
        kept.iter().for_each(|object| self.retain(*object));
        self.release_to(mark);
        kept.iter()
            .try_for_each(|object| self.add_temporary(*object).map(|()| self.release(*object)))
    }

    /// Writes a value over another, past the journal.
    pub fn overwrite(&mut self, at: Addr, layout: LayoutId, words: &[i64]) {
        for (index, &word) in words.iter().enumerate() {
            if self.layout(layout).words[index] == WordKind::Handle {
                self.retain(word);
            }
        }
        self.each_handle(layout, at, 1, Self::release);
        self.memory.set_words(at, words);
    }
}
