//! The writes of a `together`, which take effect only when it ends.
//!
//! Lowered code keeps the writes to variables of one word and to most layers by itself, and `layers`
//! carries the latter out. Every other write is deferred to the list here, which is checked for
//! conflicts and then applied.

mod layers;

pub(crate) use layers::WRITE_WORDS;

use std::ops::{Index, Range};
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::heap::Handle;
use super::journal::Intent;
use super::places::{Edit, Path, Projection};
use super::schema::{LayoutId, Schema};
use super::world::endless::Relocations;
use super::world::geometry;
use super::{Addr, Fallible, Runtime, Style, WORD_SIZE, context};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{LayerId, Resource, Type};

/// The mark that says how a word of a shadow has been written: whether by adding, and at what depth
/// of its value. 0 is not at all.
pub(crate) fn mark_of(update: Update, depth: usize) -> i64 {
    (2 * depth as i64 + 2 + i64::from(update == Update::Add)).min(u8::MAX.into())
}

/// What is known before the run of an assignment inside a `together`.
#[derive(Debug)]
pub(crate) struct Assignment {
    /// The variable, field or layer that is assigned, in whole or in part.
    pub resource: Resource,
    /// The path from the resource to the part that is assigned.
    pub projections: Path,
    pub update: Update,
    pub ty: Type,
    /// The layout of that part.
    pub value: LayoutId,
    /// The layout of the keys and the operand together.
    pub operands: LayoutId,
    /// The layer that is assigned, if its slots are stored xor its default.
    pub xor_encoded: Option<LayerId>,
    /// Whether the journal must be able to undo a write to the resource.
    pub logged: bool,
    /// Whether its collections may be on loan, as [`Runtime::log_change`] means it.
    pub is_lent: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Update {
    Set,
    Add,
    Edit(Edit, LayoutId),
    /// As `Set`, of the collection that is there now with this edit made. That is not worked out
    /// unless another write must agree with it.
    SetEdited(Edit, LayoutId),
}

/// An index into the schema's assignments.
#[derive(Clone, Copy)]
pub(crate) struct AssignmentId(pub u32);

#[derive(Default)]
pub(super) struct Pending {
    writes: Vec<Write>,
    /// The keys and operands of all the writes, end to end.
    words: Vec<i64>,
    /// Lists that keep alive the collections whose handles are among `words`.
    held: Vec<Handle>,
    /// For each slot, 0 or one more than the index of the last write to it. All are 0 between two uses.
    last_writes: Vec<u32>,
}

struct Write {
    assignment: AssignmentId,
    /// The assignment's own, which sorting needs at hand.
    xor_encoded: Option<LayerId>,
    /// The address of the resource, or the slot if it is an xor-encoded layer.
    root: Addr,
    /// For messages: the piece whose field is written, or the slot of the layer.
    holder: i64,
    /// Its part of `Pending::words`.
    words: Range<usize>,
    /// Whether a later write sets the same place to the same value.
    is_repeated: bool,
}

type Value = SmallVec<[i64; 4]>;

impl Update {
    fn is_set(self) -> bool {
        matches!(self, Self::Set | Self::SetEdited(..))
    }
}

impl Index<AssignmentId> for Schema {
    type Output = Assignment;

    fn index(&self, id: AssignmentId) -> &Assignment {
        &self.assignments[id.0 as usize]
    }
}

impl Runtime {
    pub fn begin_together(&mut self) {
        self.set_word(context::PENDING_WRITES, 0);
        self.together.words.clear();
        while let Some(object) = self.together.held.pop() {
            self.heap.release(object);
        }
    }

    /// Defers a write. The words are the keys of its projections, and then its operand.
    pub fn write_later(
        &mut self,
        assignment: AssignmentId,
        [root, holder]: [i64; 2],
        words: &[i64],
    ) -> Fallible<()> {
        let Assignment { xor_encoded, operands, .. } = self.schema[assignment];
        let (count, pending) = (self.word(context::PENDING_WRITES), &mut self.together);
        pending.writes.truncate(count as usize);
        self.heap.memory.reserve(&mut pending.writes, 1)?;
        self.heap.memory.reserve(&mut pending.words, words.len())?;
        let range = pending.words.len()..pending.words.len() + words.len();
        pending.words.extend(words);
        pending.writes.push(Write {
            assignment,
            xor_encoded,
            root,
            holder,
            words: range,
            is_repeated: false,
        });
        if self.heap.layout(operands).has_handles {
            let mark = self.heap.pool_top();
            let holder = self.heap.list_of(operands, words)?;
            self.heap.retain(holder);
            self.heap.release_to(mark);
            self.heap.memory.reserve(&mut self.together.held, 1)?;
            self.together.held.push(holder);
        }
        self.write_word(context::PENDING_WRITES, count + 1)
    }

    /// Follows the tables of an endless world, which have moved.
    pub(super) fn relocate_pending_writes(&mut self, relocations: &Relocations) {
        for write in &mut self.together.writes {
            if write.xor_encoded.is_none() {
                write.root = relocations.apply(write.root);
            }
        }
    }

    /// Applies the deferred writes, or reports two that conflict.
    pub fn finish_writes(&mut self) -> Fallible<()> {
        let mut pending = std::mem::take(&mut self.together);
        pending.writes.truncate(self.word(context::PENDING_WRITES) as usize);
        let schema = Arc::clone(&self.schema);
        self.sort_and_compare(&schema, &mut pending)?;
        for write in pending.writes.iter().filter(|write| !write.is_repeated) {
            let assignment = &schema[write.assignment];
            self.apply(assignment, write, &pending.words[write.words.clone()])
                .map_err(|error| error.at(assignment.span, ""))?;
        }
        self.together = pending;
        self.begin_together();
        Ok(())
    }

    /// Reports two writes that conflict, and marks those that a later one repeats. Sorting by place
    /// makes the writes to one place neighbours.
    fn sort_and_compare(&mut self, schema: &Schema, pending: &mut Pending) -> Fallible<()> {
        let words = &pending.words;
        let root = |write: &Write| (write.xor_encoded, write.root);
        let path = |it: &Write| (&schema[it.assignment].projections[..], &words[it.words.clone()]);
        // A stable sort takes room for half the items.
        self.heap.memory.afford(size_of_val(&pending.writes[..]) / 2)?;
        pending.writes.sort_by(|a, b| {
            root(a).cmp(&root(b)).then_with(|| {
                let (a, b) = (path(a), path(b));
                self.compare_paths(a, b).then(a.0.len().cmp(&b.0.len()))
            })
        });
        let mark = self.heap.pool_top();
        for index in 1..pending.writes.len() {
            let [a, b] = [index - 1, index].map(|index| &pending.writes[index]);
            if root(a) == root(b) && self.compare_paths(path(a), path(b)).is_eq() {
                self.check_agreement(schema, [a, b], words)?;
                self.heap.release_to(mark);
                // They agree, so the later one is enough, and an edit is not made twice.
                pending.writes[index - 1].is_repeated = schema[a.assignment].update.is_set();
            }
        }
        Ok(())
    }

    fn operand<'w>(&self, assignment: &Assignment, words: &'w [i64]) -> &'w [i64] {
        &words[assignment.projections.iter().map(|projection| self.key_width(projection)).sum()..]
    }

    /// The words of the value that a write sets. A collection among them may be a new temporary.
    fn value_set(&mut self, it: &Assignment, root: Addr, words: &[i64]) -> Fallible<Value> {
        let operand = self.operand(it, words);
        let Update::SetEdited(edit, layout) = it.update else { return Ok(operand.into()) };
        let offset: Addr = it.projections.iter().filter_map(Projection::offset).sum();
        let copy = self.heap.duplicate(layout, self.word(root + offset), 0)?;
        self.edit(copy, edit, operand[0]).map(|()| smallvec![copy])
    }

    fn check_agreement(
        &mut self,
        schema: &Schema,
        [a, b]: [&Write; 2],
        words: &[i64],
    ) -> Fallible<()> {
        let (first, second) = (&schema[a.assignment], &schema[b.assignment]);
        let depths = [first, second].map(|it| it.projections.len());
        let are_sets = first.update.is_set() && second.update.is_set();
        let error = if depths[0] != depths[1] || !are_sets && first.update != second.update {
            self.clash(first.resource, a.holder, depths)
        } else if are_sets {
            let x = self.value_set(first, a.root, &words[a.words.clone()])?;
            let y = self.value_set(second, b.root, &words[b.words.clone()])?;
            if self.heap.compare(first.value, x.iter().copied(), y.iter().copied()).is_eq() {
                return Ok(());
            }
            let place = self.part_text(first.resource, a.holder, depths[0]);
            self.disagreement(&place, &first.ty, &x, &y)
        } else {
            return Ok(());
        };
        let error = error.at(second.span, "");
        Err(if first.span == second.span {
            error
        } else {
            error.at(first.span, "also written here")
        })
    }

    /// The error for two writes to one word of a shadow that have different marks.
    pub fn clash_of_marks(&self, resource: Resource, holder: i64, marks: [i64; 2]) -> Diagnostic {
        self.clash(resource, holder, marks.map(|mark| mark as usize / 2 - 1))
    }

    /// The error for two writes, at these depths of one value, that are not of one kind.
    fn clash(&self, resource: Resource, holder: i64, [a, b]: [usize; 2]) -> Diagnostic {
        let place = self.part_text(resource, holder, a.min(b));
        conflict(match a == b {
            true => format!("{place} is changed in two different ways at once"),
            false => format!("{place} is written both whole and in part at once"),
        })
    }

    pub fn part_text(&self, resource: Resource, holder: i64, depth: usize) -> String {
        let part = if depth == 0 { "" } else { "a part of " };
        format!("{part}{}", self.place_text(resource, holder))
    }

    /// Names a variable, the field of a piece, or the slot of a layer.
    fn place_text(&self, resource: Resource, holder: i64) -> String {
        let program = &self.schema.program;
        match resource {
            Resource::Local(local) => format!("`{}`", program[local].name),
            Resource::Global(global) => format!("`{}`", program[global].name),
            Resource::Field(kind, index) => {
                format!("`{}` of {}", program[kind].fields[index].name, self.piece_text(holder))
            }
            Resource::Layer(layer) => {
                format!("`{}` at {}", program[layer].name, self.cell_text(self.cell_of(holder)))
            }
            _ => unreachable!("nothing else is assigned"),
        }
    }

    pub fn disagreement(&self, place: &str, ty: &Type, a: &[i64], b: &[i64]) -> Diagnostic {
        let [a, b] = [a, b].map(|words| self.show(ty, words, Style::Source));
        conflict(format!("{place} is given both {a} and {b} at once"))
    }

    fn apply(&mut self, assignment: &Assignment, write: &Write, words: &[i64]) -> Fallible<()> {
        let Assignment { projections, update, ty, value, xor_encoded, logged, .. } = assignment;
        let operand = self.operand(assignment, words);
        let sum = |rt: &Self, old: i64| match ty {
            Type::Cell => geometry::sum(old, operand[0]).map(|cell| rt.board.wrap(cell)),
            Type::Dir => geometry::sum(old, operand[0]),
            _ => old.checked_add(operand[0]).ok_or_else(|| overflow(old, "+", operand[0])),
        };
        if let Some(layer) = *xor_encoded {
            let new = match update {
                Update::Add => sum(self, self.xor_encoded_value(layer, write.root))?,
                _ => operand[0],
            };
            return self.set_layer_value(layer, write.root, &[new]);
        }
        if let Resource::Layer(layer) = assignment.resource {
            self.note_written(layer, write.holder)?;
        }
        self.signal_write(write.root, WORD_SIZE)?;
        if *logged {
            let intent = match *update {
                Update::Edit(edit, layout) | Update::SetEdited(edit, layout) => {
                    Intent::EditAll(layout, edit, operand[0])
                }
                _ => Intent::Overwrite(*value),
            };
            self.log_change(write.root, projections, words, intent, assignment.is_lent)?;
        }
        let at = self.place_for_writing(write.root, projections, words)?;
        if let Update::Edit(edit, layout) | Update::SetEdited(edit, layout) = *update {
            let target = self.unshare(at, layout)?;
            return self.edit(target, edit, operand[0]);
        }
        match update {
            Update::Add => self.set_word(at, sum(self, self.word(at))?),
            _ => self.heap.overwrite(at, *value, operand),
        }
        Ok(())
    }
}

fn conflict(message: String) -> Diagnostic {
    Diagnostic::error("conflict", message).help(
        "in `together`, `+=` and `-=` add up, and any other two writes to one place must agree",
    )
}

pub(crate) fn overflow(left: i64, sign: &str, right: i64) -> Diagnostic {
    Diagnostic::error("overflow", format!("{left} {sign} {right} does not fit in 64 bits"))
}
