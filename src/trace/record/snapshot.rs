//! A copy of the state, which says what has changed since it was taken.

use std::collections::BTreeMap;

use super::describe::{cell, layer_value, state_text};
use super::writes::Written;
use crate::program::{KindId, LayerId, Shape, Variable};
use crate::runtime::observer::Value as Words;
use crate::runtime::pieces::{Piece as Record, record};
use crate::runtime::schema::{LayerInfo, LayoutId, WordKind};
use crate::runtime::world::geometry::{self, dir_name};
use crate::runtime::world::{Slot, flag};
use crate::runtime::{Addr, Runtime};
use crate::trace::event::{
    Binding, Changes, Fence, LastState, LayerChange, Mark, Piece, PieceName, Strip, Value,
};
use crate::trace::looks;

#[derive(Clone)]
pub(super) struct Snapshot {
    layers: Vec<LayerCopy>,
    pieces: Vec<KindCopy>,
    variables: BTreeMap<String, String>,
    locals: Vec<Local>,
    fences: Vec<u8>,
    /// Where the output of this case begins in the run's output.
    output_start: usize,
    output: String,
}

#[derive(Clone)]
enum LayerCopy {
    /// A copy of the layer's table, for values that are equal exactly when their bytes are.
    Bytes(Vec<u8>),
    Values(Vec<Value>),
}

/// A `var` of `run`, as the run last signalled it.
#[derive(Clone)]
struct Local {
    binding: Binding,
    /// Its address, while it is known not to have been written since.
    unchanged_at: Option<Addr>,
}

impl Snapshot {
    /// The state with every layer at its default, no pieces and no variables.
    pub fn empty(rt: &Runtime) -> Self {
        let layer = |info: &LayerInfo| match is_self_contained(rt, info.layout) {
            true => LayerCopy::Bytes(Vec::new()),
            false => LayerCopy::Values(Vec::new()),
        };
        Self {
            layers: rt.schema.layers.iter().map(layer).collect(),
            pieces: vec![KindCopy::default(); rt.schema.kinds.len()],
            variables: BTreeMap::new(),
            locals: Vec::new(),
            fences: Vec::new(),
            output_start: rt.output.len(),
            output: String::new(),
        }
    }

    /// About what it costs to clone, where a value that must be copied by itself costs 1.
    pub fn size(&self) -> usize {
        const PIECE_SIZE: usize = 100;
        const BYTES_PER_UNIT: usize = 128;
        let layers = self.layers.iter().map(|layer| match layer {
            LayerCopy::Bytes(bytes) => bytes.len() / BYTES_PER_UNIT,
            LayerCopy::Values(values) => values.len(),
        });
        let pieces = self.pieces.iter().map(|kind| kind.records.len() * PIECE_SIZE);
        layers.chain(pieces).sum::<usize>() + self.output.len() / BYTES_PER_UNIT
    }

    /// Takes the value of a `var` of `run`. `is_written` says whether it may have been written since
    /// the last update.
    pub fn set_local(
        &mut self,
        rt: &Runtime,
        name: &str,
        value: Words,
        at: Option<Addr>,
        is_written: bool,
    ) {
        let text = || state_text(rt, value);
        match self.locals.iter_mut().find(|local| local.binding.name == name) {
            Some(local) if !is_written && local.unchanged_at == at => {
                #[cfg(test)]
                assert_eq!(local.binding.value, text(), "a write to `{name}` was not signalled");
            }
            Some(local) => (local.binding.value, local.unchanged_at) = (text(), at),
            None => {
                let binding = Binding { name: name.into(), value: text() };
                self.locals.push(Local { binding, unchanged_at: at });
            }
        }
    }

    /// Becomes a copy of the state as it is, and gives the difference. That must lie within what is
    /// `written`.
    pub fn update(&mut self, rt: &Runtime, written: &Written) -> Changes {
        for local in &mut self.locals {
            local.unchanged_at.take_if(|at| written.has_variable(*at));
        }
        let changes = self.compare(rt, written);
        #[cfg(test)]
        {
            let missed = self.compare(rt, &Written::everything());
            assert!(missed.is_empty(), "a write was not signalled: {missed:?}");
        }
        changes
    }

    fn compare(&mut self, rt: &Runtime, written: &Written) -> Changes {
        let mut changes = Changes::default();
        for (id, copy) in (0..).map(LayerId).zip(&mut self.layers) {
            let strips = copy.update(rt, id, written);
            if !strips.is_empty() {
                let layer = rt.schema.program[id].name.clone();
                changes.layers.push(LayerChange { layer, strips });
            }
        }
        for (kind, copies) in (0..).map(KindId).zip(&mut self.pieces) {
            update_pieces(rt, kind, copies, written, &mut changes);
        }
        changes.variables = self.update_variables(rt, written);
        changes.fences = self.update_fences(rt, written);
        (changes.unprinted, changes.printed) = self.update_output(rt, written);
        changes
    }

    fn update_variables(&mut self, rt: &Runtime, written: &Written) -> Vec<Binding> {
        let locals = self.locals.iter().map(|local| &local.binding);
        let shadowed = |name: &str| locals.clone().any(|local| local.name == name);
        let globals = named_globals(rt)
            .filter(|(it, at)| it.mutable && written.has_variable(*at) && !shadowed(&it.name));
        let is_new = |it: &Binding| self.variables.get(&it.name) != Some(&it.value);
        let mut now: Vec<_> = globals.map(|(it, at)| binding(rt, it, at)).filter(is_new).collect();
        now.extend(locals.filter(|it| is_new(it)).cloned());
        self.variables.extend(now.iter().map(|it| (it.name.clone(), it.value.clone())));
        now
    }

    fn update_fences(&mut self, rt: &Runtime, written: &Written) -> Vec<Fence> {
        let (slots, lattice) = (rt.board.slots, rt.board.lattice);
        let mut fences = Vec::new();
        if rt.board.fences == 0 {
            return fences;
        }
        self.fences.resize(slots as usize, 0);
        for slot in written.entries(rt.board.fences, 1, slots) {
            let new = rt.heap.memory.byte(rt.board.fences + slot) as u8;
            let flipped = std::mem::replace(&mut self.fences[slot as usize], new) ^ new;
            for (bit, &side) in geometry::sides(lattice).iter().enumerate() {
                if flipped >> bit & 1 != 0 && rt.flags(slot) & flag::WALKABLE != 0 {
                    let (at, side) =
                        (cell(rt, rt.cell_of(slot)), dir_name(lattice, side).unwrap_or_default());
                    fences.push(Fence { at, side, standing: new >> bit & 1 != 0 });
                }
            }
        }
        fences.sort_by_key(|fence| fence.at);
        fences
    }

    /// What has gone from the end of the output, and what has come.
    fn update_output(&mut self, rt: &Runtime, written: &Written) -> (String, String) {
        let now = &rt.output[self.output_start..];
        let sure = written.output_start.saturating_sub(self.output_start).min(self.output.len());
        let (old, new) = (&self.output[sure..], &now[sure..]);
        let mut kept = self.output.len();
        if !new.starts_with(old) {
            let lines = old.split_inclusive('\n').zip(new.split_inclusive('\n'));
            kept = lines.take_while(|(old, new)| old == new).fold(sure, |at, it| at + it.0.len());
        }
        let gone = self.output.split_off(kept);
        self.output += &now[kept..];
        (gone, now[kept..].into())
    }
}

impl LayerCopy {
    /// Gives the default to the slots that it lacks: all at first, and those that an endless world
    /// adds.
    fn lengthen(&mut self, rt: &Runtime, id: LayerId) {
        let (info, slots) = (rt.schema.layers[id.index()], rt.board.slots as usize);
        let size = info.size as usize;
        match self {
            Self::Bytes(bytes) if info.xor_encoded => bytes.resize(slots * size, 0),
            Self::Bytes(bytes) => {
                let default = rt.heap.memory.bytes(info.default_at, size);
                bytes.extend(default.iter().cycle().take(slots * size - bytes.len()));
            }
            Self::Values(values) if values.len() < slots => {
                values.resize(slots, layer_value(rt, id, &default_words(rt, id)))
            }
            Self::Values(_) => {}
        }
    }

    fn update(&mut self, rt: &Runtime, id: LayerId, written: &Written) -> Vec<Strip> {
        self.lengthen(rt, id);
        let info = rt.schema.layers[id.index()];
        let (table, size) = (rt.word(info.base_at), info.size as usize);
        let value = |slot| layer_value(rt, id, &rt.layer_value(id, slot));
        let update_slot = |slot: Slot| match self {
            Self::Bytes(bytes) => {
                let old = &mut bytes[slot as usize * size..][..size];
                let new = rt.heap.memory.bytes(table + slot * info.size, size);
                (old != new).then(|| {
                    old.copy_from_slice(new);
                    (rt.cell_of(slot), value(slot))
                })
            }
            Self::Values(values) => {
                let (old, new) = (&mut values[slot as usize], value(slot));
                (*old != new).then(|| {
                    *old = new.clone();
                    (rt.cell_of(slot), new)
                })
            }
        };
        let slots = written.entries(table, info.size, rt.board.slots);
        let mut changed: Vec<_> = slots.filter_map(update_slot).collect();
        // The slots of an endless world are handed out in no order.
        changed.sort_unstable_by_key(|(at, _)| *at);
        let mut strips = Vec::new();
        changed.into_iter().for_each(|(at, value)| Strip::append(&mut strips, cell(rt, at), value));
        strips
    }
}

#[derive(Clone, Default)]
struct KindCopy {
    /// Every record that has been given out, and its index among them.
    records: BTreeMap<Record, usize>,
    on_board: BTreeMap<Record, Piece>,
}

/// Compares the pieces whose records are written. A number may have passed to another record.
fn update_pieces(
    rt: &Runtime,
    kind: KindId,
    KindCopy { records, on_board: copies }: &mut KindCopy,
    written: &Written,
    changes: &mut Changes,
) {
    let used = rt.records_used(kind);
    records.extend((records.len()..used).map(|index| (rt.record_at(kind, index), index)));
    let size = rt.schema.kinds[kind.index()].size as Addr;
    let (mut earlier, mut present) = (BTreeMap::new(), Vec::new());
    for part in written.within(0..Addr::MAX) {
        let starts = part.start - size + 1..part.end;
        let taken = copies.extract_if(starts.clone(), |_, _| true);
        earlier.extend(taken.map(|(at, piece)| (piece.name.number, (at, piece))));
        let placed = records.range(starts).map(|(at, _)| at).filter(|at| rt.is_placed(**at));
        present.extend(placed.map(|&at| (rt.word(at + record::NUMBER), at)));
    }
    present.sort_unstable();
    present.dedup();
    for (number, at) in present {
        let piece = describe(rt, kind, at);
        if earlier.remove(&number).is_none_or(|(_, old)| old != piece) {
            changes.pieces.push(piece.clone());
        }
        copies.insert(at, piece);
    }
    for (number, (at, gone)) in earlier {
        // The record is no longer the piece's if it has been reused, or if its placing was undone.
        if records[&at] < used && !rt.is_placed(at) && rt.word(at + record::NUMBER) == number {
            changes.last_states.extend(last_state(rt, kind, at, &gone));
        }
        changes.removed.push(gone.name);
    }
}

fn last_state(rt: &Runtime, kind: KindId, piece: Record, shown: &Piece) -> Option<LastState> {
    let (pose, fields) = (rt.pose(piece), fields(rt, kind, piece));
    let (at, facing) = (cell(rt, pose.at), rt.dir_text(pose.facing));
    let has_changed = at != shown.at || facing != shown.facing || fields != shown.fields;
    has_changed.then(|| LastState { name: shown.name.clone(), at, facing, fields })
}

fn fields(rt: &Runtime, kind: KindId, piece: Record) -> Vec<Binding> {
    let fields = rt.schema.program[kind].fields.iter().zip(&rt.schema.kinds[kind.index()].fields);
    fields.map(|(field, offset)| binding(rt, field, piece + offset)).collect()
}

fn describe(rt: &Runtime, id: KindId, piece: Record) -> Piece {
    let (kind, pose) = (&rt.schema.program[id], rt.pose(piece));
    let mut cells = Vec::new();
    rt.each_cell(piece, |covered| cells.push(cell(rt, covered)));
    let marks = match &kind.shape {
        Shape::Picture(picture) => picture.marks.as_slice(),
        _ => &[],
    };
    let mark = |(name, index): &(String, usize)| Mark { name: name.clone(), at: cells[*index] };
    Piece {
        name: PieceName { kind: kind.name.clone(), number: rt.word(piece + record::NUMBER) },
        at: cell(rt, pose.at),
        facing: rt.dir_text(pose.facing),
        marks: marks.iter().map(mark).collect(),
        fields: fields(rt, id, piece),
        look: looks::of_piece(rt, piece, &cells),
        cells,
    }
}

/// The top-level variables that the file names, each with its address.
fn named_globals(rt: &Runtime) -> impl Iterator<Item = (&Variable, Addr)> {
    let addresses = rt.schema.globals.iter().map(|place| place.at);
    rt.schema.program.globals.iter().zip(addresses).filter(|(global, _)| !global.name.is_empty())
}

/// The top-level `let`s and the named inputs.
pub(super) fn constants(rt: &Runtime) -> Vec<Binding> {
    let fixed = named_globals(rt).filter(|(global, _)| !global.mutable);
    fixed.map(|(global, at)| binding(rt, global, at)).collect()
}

fn binding(rt: &Runtime, variable: &Variable, at: Addr) -> Binding {
    let words: Vec<i64> = rt.heap.memory.words(at, rt.schema.width(&variable.ty)).collect();
    Binding {
        name: variable.name.clone(),
        value: state_text(rt, Words { ty: &variable.ty, words: &words }),
    }
}

pub(super) fn default_words(rt: &Runtime, layer: LayerId) -> Vec<i64> {
    let info = rt.schema.layers[layer.index()];
    rt.heap.memory.words(info.default_at, rt.heap.layout(info.layout).words.len()).collect()
}

/// Whether values of this layout are equal exactly when their words are. That is not so for a
/// handle or a piece, whose contents can change, nor for an optional, since `none`s have different
/// tags.
fn is_self_contained(rt: &Runtime, layout: LayoutId) -> bool {
    rt.heap.layout(layout).words.iter().all(|word| *word == WordKind::Plain)
}
