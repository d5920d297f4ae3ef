//! Making and cutting lists. A function that returns a handle returns a temporary.

use super::{EMPTY, Handle, Heap, header};
use crate::diagnostic::Diagnostic;
use crate::runtime::memory::size_of_items;
use crate::runtime::schema::LayoutId;
use crate::runtime::{Addr, Fallible, WORD_SIZE};

impl Heap {
    /// A list of plain words, of which there are `length`.
    #[inline]
    pub fn list_from(&mut self, length: i64, words: impl Iterator<Item = i64>) -> Fallible<Handle> {
        let list = self.create(LayoutId::WORDS, length)?;
        let items = self.memory.bytes_mut(self.data(list), length as usize * size_of::<i64>());
        let mut items = items.as_chunks_mut().0.iter_mut();
        words.for_each(|word| *items.next().expect("there are that many") = word.to_le_bytes());
        self.memory.set_u32(list + header::LENGTH, length);
        Ok(list)
    }

    /// A list of the items whose words these are, end to end.
    pub fn list_of(&mut self, layout: LayoutId, words: &[i64]) -> Fallible<Handle> {
        let width = self.layout(layout).words.len() as u32;
        let count = (words.len() as u32).checked_div(width).unwrap_or(0).into();
        let list = self.create(layout, count)?;
        self.memory.set_words(self.data(list), words);
        self.commit_items(list, count);
        Ok(list)
    }

    /// Fails unless there is memory for this many words twice: in a vector, and in a list made of
    /// it.
    pub fn afford_copy(&self, words: i64) -> Fallible<()> {
        self.memory.afford(size_of_items(words, 2 * size_of::<i64>()))
    }

    /// Adds one item to an object, which must not be shared.
    #[inline]
    pub fn push(&mut self, list: Handle, words: &[i64]) -> Fallible<()> {
        self.push_all(list, words, 1)
    }

    /// The same for `count` items, whose words these are.
    #[inline(always)]
    pub fn push_all(&mut self, list: Handle, words: &[i64], count: i64) -> Fallible<()> {
        self.reserve(list, count)?;
        self.memory.set_words(self.item_at(list, self.len(list)), words);
        self.commit_items(list, count);
        Ok(())
    }

    /// Adds `count` items of another list, from the index `start`.
    #[inline]
    pub fn append(&mut self, list: Handle, from: Handle, start: i64, count: i64) -> Fallible<()> {
        self.reserve(list, count)?;
        let item = self.width(list) as i64 * WORD_SIZE;
        let (first, end) =
            (self.data(from) + start * item, self.data(list) + self.len(list) * item);
        self.memory.copy(first, end, (count * item) as usize);
        self.commit_items(list, count);
        Ok(())
    }

    /// Makes the `count` items that have been written past the end a part of the list, retaining
    /// their handles.
    #[inline(always)]
    fn commit_items(&mut self, list: Handle, count: i64) {
        let length = self.len(list);
        if self.layout_of(list).has_handles {
            let first = self.item_at(list, length);
            self.visit_handles(self.layout_id(list), first, count, Self::retain);
        }
        self.memory.set_u32(list + header::LENGTH, length + count);
    }

    /// A copy that can be changed, with room for `more` items.
    pub fn duplicate(&mut self, layout: LayoutId, object: Handle, more: i64) -> Fallible<Handle> {
        let copy = self.create(layout, self.len(object) + more)?;
        self.append(copy, object, 0, self.len(object))?;
        self.set_order(copy, self.order(object));
        Ok(copy)
    }

    pub fn repeated(&mut self, list: Handle, times: i64) -> Fallible<Handle> {
        let length = self.len(list);
        if times <= 0 || length == 0 {
            return Ok(EMPTY);
        }
        let result = self.create(self.layout_id(list), length.saturating_mul(times))?;
        self.append(result, list, 0, length)?;
        while let missing @ 1.. = length * times - self.len(result) {
            self.append(result, result, 0, missing.min(self.len(result)))?;
        }
        Ok(result)
    }

    /// The items at these indices.
    pub fn gather(
        &mut self,
        list: Handle,
        indices: impl ExactSizeIterator<Item = i64>,
    ) -> Fallible<Handle> {
        let (width, count) = (self.width(list) as i64, indices.len() as i64);
        let result = self.create(self.layout_id(list), count)?;
        let (from, mut to) = (self.data(list), self.data(result));
        for index in indices {
            for word in index * width..(index + 1) * width {
                self.memory.set_word(to, self.memory.word(from + word * WORD_SIZE));
                to += WORD_SIZE;
            }
        }
        self.commit_items(result, count);
        Ok(result)
    }

    pub fn reversed(&mut self, list: Handle) -> Fallible<Handle> {
        if list == EMPTY {
            return Ok(EMPTY);
        }
        self.gather(list, (0..self.len(list) as u32).rev().map(i64::from))
    }

    pub fn without(&mut self, list: Handle, index: i64) -> Fallible<Handle> {
        let length = self.len(list);
        self.checked_item_at(list, index)?;
        let result = self.create(self.layout_id(list), length - 1)?;
        self.append(result, list, 0, index)?;
        self.append(result, list, index + 1, length - index - 1)?;
        Ok(result)
    }

    pub fn transposed(&mut self, rows: Handle) -> Fallible<Handle> {
        let rows: Vec<Handle> = self.contents(rows).collect();
        let Some(&first) = rows.first() else { return Ok(EMPTY) };
        let length = self.len(first);
        if let Some(other) = rows.iter().map(|row| self.len(*row)).find(|other| *other != length) {
            let message = format!("one row has {length} items and another {other}");
            return Err(Diagnostic::error("ragged-rows", message));
        }
        let columns = self.create(LayoutId::HANDLES, length)?;
        for index in 0..length {
            let column = self.create(self.layout_id(first), rows.len() as i64)?;
            rows.iter().try_for_each(|row| self.append(column, *row, index, 1))?;
            self.push(columns, &[column])?;
        }
        Ok(columns)
    }

    pub fn checked_item_at(&self, list: Handle, index: i64) -> Fallible<Addr> {
        if !(0..self.len(list)).contains(&index) {
            return Err(Self::bad_index(index, self.len(list)));
        }
        Ok(self.item_at(list, index))
    }

    pub fn bad_index(index: i64, length: i64) -> Diagnostic {
        let message = match length {
            0 => format!("there is no item {index}: the list is empty"),
            _ => format!("there is no item {index}: the items are numbered 0 to {}", length - 1),
        };
        let error = Diagnostic::error("index-out-of-range", message);
        if index < 0 { error.help("the last item is `last(items)`") } else { error }
    }
}
