//! Places inside values, such as `table[key].items[3]`, and changing collections where they lie.

use std::cmp::Ordering;
use std::sync::Arc;

use super::heap::Handle;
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

impl Projection {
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

/// What `+=` or `-=` does to a collection: add to a list, add to a set or a map, or take from one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edit {
    Append,
    Insert,
    Delete,
}

impl Runtime {
    /// The address of a part of the value at `at`, with every collection on the way unshared. Only
    /// the first collection's handle is logged, since after that the copy is newer than any mark.
    pub fn place_for_writing(
        &mut self,
        mut at: Addr,
        projections: &[Projection],
        mut keys: &[i64],
        mut logged: bool,
    ) -> Fallible<Addr> {
        for projection in projections {
            let (key, rest) = keys.split_at(self.key_width(projection));
            keys = rest;
            at = match projection {
                Projection::Member(offset) => at + offset,
                Projection::Index(layout) => {
                    let list = self.unshare(at, *layout, std::mem::take(&mut logged))?;
                    self.heap.checked_item_at(list, key[0])?
                }
                Projection::Key(layout, ty, fresh) => {
                    let map = self.unshare(at, *layout, std::mem::take(&mut logged))?;
                    let entry = match (self.heap.find(map, key)?, fresh) {
                        (Some(entry), _) => entry,
                        (None, Some(fresh)) => self.heap.entry(map, &[key, fresh].concat())?,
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
            Edit::Insert => self.heap.insert(target, item),
            Edit::Delete => self.heap.delete(target, item),
        }
    }

    /// Adds or removes all the items of another collection. The target must not be shared.
    pub fn edit(&mut self, target: Handle, edit: Edit, items: Handle) -> Fallible<()> {
        if edit == Edit::Append {
            return self.heap.append(target, items, 0, self.heap.len(items));
        }
        let mut words = self.heap.memory.scratch(self.heap.contents(items).len())?;
        words.extend(self.heap.contents(items));
        words
            .chunks(self.heap.width(items).max(1))
            .try_for_each(|item| self.edit_one(target, edit, item))
    }
}

fn missing_key(message: String) -> Diagnostic {
    Diagnostic::error("missing-key", message)
        .help("assign the whole entry before changing a part of it")
}
