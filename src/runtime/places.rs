//! Places inside values, such as `table[key].items[3]`, and changing collections where they lie.

use std::cmp::Ordering;
use std::sync::Arc;

use smallvec::SmallVec;

use super::heap::{Handle, Heap};
use super::schema::{Layout, LayoutId, WordKind};
use super::{Addr, Fallible, Runtime, Style, WORD_SIZE};
use crate::diagnostic::Diagnostic;
use crate::program::Type;

/// One step from a value to a part of it.
#[derive(Clone, Debug)]
pub(crate) enum Projection {
    /// A member of a tuple, a record or an optional, which lies this many bytes from its start.
    Member(i64),
    /// An item of a list. It consumes one word of the keys, the index.
    Index(LayoutId),
    /// The value of a map's entry. It consumes a key of this type. A missing entry is added with
    /// the given value, and without one it is an error.
    Key(LayoutId, Arc<Type>, Option<Vec<i64>>),
}

/// The steps from a variable, a field or a cell to a part of its value.
pub(crate) type Path = Arc<[Projection]>;

impl Projection {
    /// How many bytes on it leads, unless it leads into a collection.
    pub fn offset(&self) -> Option<i64> {
        if let Self::Member(offset) = self { Some(*offset) } else { None }
    }

    /// The kinds of the words that it consumes from the keys.
    pub fn key_kinds<'a>(&self, layouts: &'a [Layout]) -> &'a [WordKind] {
        match self {
            Self::Member(_) => &[],
            Self::Index(_) => &[WordKind::Plain],
            Self::Key(layout, ..) => {
                &layouts[layout.0 as usize].words[..layouts[layout.0 as usize].key]
            }
        }
    }
}

/// What an assignment does to a collection in place: add to either end of a list, add to a set or a
/// map, or take from one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edit {
    Append,
    Prepend,
    Insert,
    Delete,
}

/// The words of one item of a collection.
type Item = SmallVec<[i64; 8]>;

impl Runtime {
    /// Copy on write: gives a collection that may be changed in place, equal to the one whose
    /// handle is at `at`. If that is shared, a copy takes its place, which needs no undoing.
    #[inline]
    pub fn unshare(&mut self, at: Addr, layout: LayoutId) -> Fallible<Handle> {
        let object = self.word(at);
        if self.is_sole_owner(object) {
            return Ok(object);
        }
        self.replace_collection(at, |heap| heap.duplicate(layout, object, 0))
    }

    /// Keeps the items from `start` up to `end` of the list whose handle is at `at`.
    pub fn keep(&mut self, at: Addr, start: i64, end: i64) -> Fallible<()> {
        let list = self.word(at);
        if self.is_sole_owner(list) {
            self.heap.keep(list, start, end);
            return Ok(());
        }
        self.replace_collection(at, |heap| heap.slice(list, start, end)).map(drop)
    }

    #[inline]
    fn is_sole_owner(&mut self, object: Handle) -> bool {
        self.heap.take_over(object);
        self.heap.owners(object) == 1
    }

    /// Puts the temporary that `make` gives in the place of the collection at `at`.
    fn replace_collection(
        &mut self,
        at: Addr,
        make: impl FnOnce(&mut Heap) -> Fallible<Handle>,
    ) -> Fallible<Handle> {
        let mark = self.heap.pool_top();
        let new = make(&mut self.heap)?;
        self.heap.overwrite(at, LayoutId::HANDLES, &[new]);
        self.heap.release_to(mark);
        Ok(new)
    }

    /// The address of a part of the value at `at`, with every collection on the way unshared.
    pub fn place_for_writing(
        &mut self,
        mut at: Addr,
        projections: &[Projection],
        mut keys: &[i64],
    ) -> Fallible<Addr> {
        for projection in projections {
            let (key, rest) = keys.split_at(self.key_width(projection));
            keys = rest;
            at = match projection {
                Projection::Member(offset) => at + offset,
                Projection::Index(layout) => {
                    let list = self.unshare(at, *layout)?;
                    self.heap.checked_item_at(list, key[0])?
                }
                Projection::Key(layout, ty, fresh) => {
                    let map = self.unshare(at, *layout)?;
                    let entry = match (self.heap.find(map, key)?, fresh) {
                        (Some(entry), _) => entry,
                        (None, Some(fresh)) => {
                            let entry: Item = key.iter().chain(fresh).copied().collect();
                            self.heap.entry(map, &entry)?
                        }
                        (None, None) => return Err(missing_key(self.no_entry_text(ty, key))),
                    };
                    entry + key.len() as i64 * WORD_SIZE
                }
            };
        }
        Ok(at)
    }

    /// The address of a part of the value at `at`, or `None` if a map on the way has no such entry.
    pub fn place_for_reading(
        &mut self,
        mut at: Addr,
        projections: &[Projection],
        mut keys: &[i64],
    ) -> Fallible<Option<Addr>> {
        for projection in projections {
            let (key, rest) = keys.split_at(self.key_width(projection));
            keys = rest;
            at = match projection {
                Projection::Member(offset) => at + offset,
                Projection::Index(_) => self.heap.checked_item_at(self.word(at), key[0])?,
                Projection::Key(..) => match self.heap.find(self.word(at), key)? {
                    Some(entry) => entry + key.len() as i64 * WORD_SIZE,
                    None => return Ok(None),
                },
            };
        }
        Ok(Some(at))
    }

    pub fn no_entry_text(&self, ty: &Type, key: &[i64]) -> String {
        format!("the map has no entry for {}", self.show(ty, key, Style::Source))
    }

    pub(super) fn key_width(&self, projection: &Projection) -> usize {
        projection.key_kinds(&self.schema.layouts).len()
    }

    /// Orders two paths into one value, each with its keys. A path equals any that it is a prefix
    /// of.
    pub(super) fn compare_paths(
        &self,
        a: (&[Projection], &[i64]),
        b: (&[Projection], &[i64]),
    ) -> Ordering {
        let mut used = 0;
        for (projection, other) in a.0.iter().zip(b.0) {
            let keys = used..used + self.key_width(projection);
            used = keys.end;
            let order = match (projection, other) {
                (Projection::Member(a), Projection::Member(b)) => a.cmp(b),
                (Projection::Key(layout, ..), Projection::Key(..)) => self.heap.compare(
                    *layout,
                    a.1[keys.clone()].iter().copied(),
                    b.1[keys].iter().copied(),
                ),
                _ => a.1.get(keys.clone()).cmp(&b.1.get(keys)),
            };
            if order.is_ne() {
                return order;
            }
        }
        Ordering::Equal
    }

    /// Adds or removes one item. The collection must not be shared.
    #[inline]
    pub fn edit_one(&mut self, target: Handle, edit: Edit, item: &[i64]) -> Fallible<()> {
        match edit {
            Edit::Append => self.heap.push(target, item),
            Edit::Prepend => self.heap.push_all_in_front(target, item, 1),
            Edit::Insert => self.heap.insert(target, item),
            Edit::Delete => self.heap.delete(target, item),
        }
    }

    /// Adds or removes all the items of another collection. The target must not be shared.
    pub fn edit(&mut self, target: Handle, edit: Edit, items: Handle) -> Fallible<()> {
        let is_many = self.heap.len(items) > self.heap.len(target) / 4 + 1;
        let layout = self.heap.layout_id(target);
        match edit {
            Edit::Append => self.heap.append(target, items, 0, self.heap.len(items)),
            Edit::Prepend => self.heap.prepend(target, items),
            Edit::Delete if is_many => self.heap.delete_all(target, items),
            Edit::Insert if is_many && self.heap.layout(layout).is_set_of_words() => {
                self.heap.append(target, items, 0, self.heap.len(items))?;
                self.heap.finish_unchecked_set(target)
            }
            _ => self.each_item(items, |rt, item| rt.edit_one(target, edit, item)),
        }
    }

    /// Visits the words of each item of a collection, which must stay as it is meanwhile.
    #[inline]
    pub(super) fn each_item(
        &mut self,
        items: Handle,
        mut visit: impl FnMut(&mut Self, &[i64]) -> Fallible<()>,
    ) -> Fallible<()> {
        let (data, width) = (self.heap.data(items), self.heap.width(items));
        let mut item = Item::from_elem(0, width);
        for index in 0..self.heap.len(items) {
            let words = self.heap.memory.words(data + index * width as i64 * WORD_SIZE, width);
            item.iter_mut().zip(words).for_each(|(to, word)| *to = word);
            visit(self, &item)?;
        }
        Ok(())
    }
}

fn missing_key(message: String) -> Diagnostic {
    Diagnostic::error("missing-key", message)
        .help("assign the whole entry before changing a part of it")
}
