//! Enumerates combinations, permutations and products one at a time. The state of an enumeration is
//! a list of indices into the items.

use super::{EMPTY, Handle, Heap, header};
use crate::runtime::schema::LayoutId;
use crate::runtime::{Fallible, WORD_SIZE};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Choice {
    Combination,
    Permutation,
    /// One item from each of a list of lists.
    Product,
}

impl Heap {
    /// The indices of the first choice of `size` items, if there is one.
    pub fn first_choice(
        &mut self,
        choice: Choice,
        items: Handle,
        size: i64,
    ) -> Fallible<Option<Handle>> {
        let impossible = match choice {
            Choice::Product => self.contents(items).any(|list| self.len(list) == 0),
            _ => !(0..=self.len(items)).contains(&size),
        };
        if impossible {
            return Ok(None);
        }
        self.afford_copy(if choice == Choice::Permutation { self.len(items) } else { size })?;
        let indices: Vec<i64> = match choice {
            Choice::Combination => (0..size).collect(),
            // The indices that are not chosen follow the others, ascending.
            Choice::Permutation => (0..self.len(items)).collect(),
            Choice::Product => vec![0; size as usize],
        };
        self.list_of(LayoutId::WORDS, &indices).map(Some)
    }

    /// The items that the indices choose.
    pub fn chosen(
        &mut self,
        choice: Choice,
        items: Handle,
        size: i64,
        indices: Handle,
    ) -> Fallible<Handle> {
        if size == 0 {
            return Ok(EMPTY);
        }
        let first =
            if choice == Choice::Product { self.memory.word(self.data(items)) } else { items };
        let result = self.create(self.layout_id(first), size)?;
        for place in 0..size {
            let from = match choice {
                Choice::Product => self.memory.word(self.data(items) + place * WORD_SIZE),
                _ => items,
            };
            self.append(result, from, self.memory.word(self.data(indices) + place * WORD_SIZE), 1)?;
        }
        Ok(result)
    }

    /// Moves the indices on to the next choice, if there is one.
    pub fn next_choice(
        &mut self,
        choice: Choice,
        items: Handle,
        size: i64,
        indices: Handle,
    ) -> bool {
        let (data, count) = (self.data(indices), self.memory.u32_at(indices + header::LENGTH));
        if choice == Choice::Permutation {
            let words =
                self.memory.bytes_mut(data, count as usize * size_of::<i64>()).as_chunks_mut().0;
            return next_permutation(words, size as usize);
        }
        let highest = |place: i64| match choice {
            Choice::Product => self.len(self.memory.word(self.data(items) + place * WORD_SIZE)) - 1,
            _ => self.len(items) - size + place,
        };
        let index = |place: i64| self.memory.word(data + place * WORD_SIZE);
        let Some(place) = (0..size).rfind(|place| index(*place) < highest(*place)) else {
            return false;
        };
        let raised = index(place) + 1;
        for later in place..size {
            let restarts = choice == Choice::Product && later > place;
            self.memory.set_word(
                data + later * WORD_SIZE,
                if restarts { 0 } else { raised + later - place },
            );
        }
        true
    }
}

fn next_permutation(indices: &mut [[u8; 8]], size: usize) -> bool {
    let value = |word: &[u8; 8]| i64::from_le_bytes(*word);
    indices[size..].reverse();
    let Some(pivot) = indices.windows(2).rposition(|pair| value(&pair[0]) < value(&pair[1])) else {
        return false;
    };
    let larger = indices.iter().rposition(|word| value(word) > value(&indices[pivot]));
    indices.swap(pivot, larger.unwrap_or(pivot));
    indices[pivot + 1..].reverse();
    true
}
