//! Walks: the tables of one search, which then serve as its reach.
//!
//! A walk is counted like a collection, and is kept for the next search when nobody holds it. Its
//! table is never cleared: each search counts from a higher base, so it costs only what it visits.

use foldhash::HashMap;

use crate::runtime::heap::{Handle, header};
use crate::runtime::schema::LayoutId;
use crate::runtime::world::Slot;
use crate::runtime::world::geometry::Cell;
use crate::runtime::{Fallible, Runtime};

/// How many cells were reached. This and the four below are 32 bits.
pub(crate) const LENGTH: i64 = header::LENGTH;
/// The address of their slots in order, 32 bits each.
pub(crate) const QUEUE: i64 = header::DATA;
/// The address of 32 bits for each slot: the base plus its distance, or less if it was not reached.
pub(crate) const TABLE: i64 = header::CAPACITY;
/// The address of 32 bits for each slot: the slot that it was reached from, or 0 for a start.
pub(crate) const PARENTS: i64 = header::INDEX;
pub(crate) const BASE: i64 = header::BUCKETS;
pub(crate) const DEPTH: i64 = 32;
/// Whether a frontier made it. The table then counts places in the queue instead of steps.
pub(crate) const USES_FRONTIER: i64 = 40;
/// The number of its frontier, from 1.
pub(super) const FRONTIER: i64 = 48;

impl Runtime {
    /// A temporary walk that has reached nothing, with its tables if asked.
    #[inline]
    pub fn open_search(&mut self, tables: bool) -> Fallible<Handle> {
        let memory = &mut self.heap.memory;
        let walk = match self.heap.spare_walks.pop() {
            Some(walk) => walk,
            None => memory.zeroed(header::SIZE)?,
        };
        memory.set_half(walk + header::LAYOUT, LayoutId::SEARCH.0.into());
        let mut base = memory.half(walk + BASE) + memory.half(walk + LENGTH) + 1;
        if base + self.board.slots >= u32::MAX.into() {
            let table = memory.half(walk + TABLE);
            memory
                .bytes_mut(table, if table == 0 { 0 } else { self.board.slots as usize * 4 })
                .fill(0);
            base = 1;
        }
        memory.set_half(walk + BASE, base);
        memory.set_half(walk + LENGTH, 0);
        memory.set_words(walk + DEPTH, &[0, 0]);
        if tables && memory.half(walk + TABLE) == 0 {
            for field in [TABLE, QUEUE, PARENTS] {
                if field != PARENTS || self.schema.keeps_paths {
                    let table = self.slot_table(4)?;
                    self.heap.memory.set_half(walk + field, table);
                }
            }
        }
        self.heap.add_temporary(walk)?;
        Ok(walk)
    }

    /// What the table says of a slot, if it was reached.
    #[inline]
    pub(super) fn walk_entry(&self, walk: Handle, slot: Slot) -> Option<i64> {
        let memory = &self.heap.memory;
        Some(memory.half(memory.half(walk + TABLE) + slot * 4) - memory.half(walk + BASE))
            .filter(|entry| *entry >= 0)
    }

    /// The distance of a slot, if it was reached.
    pub fn reach_distance(&self, walk: Handle, slot: Slot) -> Option<i64> {
        let entry = self.walk_entry(walk, slot)?;
        Some(if self.word(walk + USES_FRONTIER) == 0 {
            entry
        } else {
            self.explored_distance(walk, entry)
        })
    }

    /// The slots that were reached, nearest first.
    pub fn walk_slots(&self, walk: Handle) -> impl Iterator<Item = Slot> + '_ {
        let memory = &self.heap.memory;
        (0..memory.half(walk + LENGTH))
            .map(move |index| memory.half(memory.half(walk + QUEUE) + index * 4))
    }

    /// Gives a finished walk its [`header::DESCRIPTION`]: each cell in order, with its distance and
    /// the way to it. Ways share their beginnings, so each distinct beginning is numbered and spelt
    /// out only once, and the list is no longer than the search was.
    pub fn make_reach_comparable(&mut self, walk: Handle) -> Fallible<()> {
        let (mut words, mut of_node, mut of_step) =
            (Vec::new(), HashMap::default(), HashMap::default());
        for slot in self.walk_slots(walk) {
            let (mut way, mut rest) = (0, Vec::new());
            for (node, slot) in self.way_back(walk, slot) {
                if let Some(known) = of_node.get(&node) {
                    way = *known;
                    break;
                }
                rest.push((node, slot));
            }
            for (node, slot) in rest.into_iter().rev() {
                let (before, next) = (way, of_step.len() as i64 + 1);
                way = *of_step.entry((before, slot)).or_insert_with(|| {
                    words.extend([before, slot]);
                    next
                });
                of_node.insert(node, way);
            }
            words.extend([-way, self.reach_distance(walk, slot).unwrap_or_default()]);
            // The two tables take several times the room of the words.
            self.heap.memory.afford(4 * size_of_val(&words[..]))?;
        }
        let description = self.heap.list_of(LayoutId::WORDS, &words)?;
        self.heap.overwrite(walk + header::DESCRIPTION, LayoutId::HANDLES, &[description]);
        Ok(())
    }

    /// The states on the preferred way to a slot that was reached, from there back to its start.
    /// Each is a number that tells it from the walk's other states, and its slot.
    fn way_back(&self, walk: Handle, slot: Slot) -> Box<dyn Iterator<Item = (i64, Slot)> + '_> {
        if self.word(walk + USES_FRONTIER) != 0 {
            return Box::new(
                self.explored_way_back(walk, self.walk_entry(walk, slot).unwrap_or_default()),
            );
        }
        let parents = self.heap.memory.half(walk + PARENTS);
        let parent = move |slot: &Slot| {
            Some(self.heap.memory.half(parents + slot * 4)).filter(|slot| *slot != 0)
        };
        Box::new(std::iter::successors(Some(slot), parent).map(|slot| (slot, slot)))
    }

    /// The preferred way to a slot that was reached.
    pub fn reach_path(&mut self, walk: Handle, slot: Slot) -> Fallible<Handle> {
        let mut cells: Vec<Cell> =
            self.way_back(walk, slot).map(|(_, slot)| self.cell_of(slot)).collect();
        cells.reverse();
        self.heap.list_of(LayoutId::WORDS, &cells)
    }
}
