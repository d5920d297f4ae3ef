//! A copy of the state, which says what has changed since it was taken.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::describe::{cell, layer_value, state_text};
use crate::program::{KindId, LayerId, Shape, Variable};
use crate::runtime::observer::Value as Words;
use crate::runtime::pieces::{Piece as Record, record};
use crate::runtime::schema::{LayoutId, WordKind};
use crate::runtime::world::geometry::{self, dir_name};
use crate::runtime::world::{Slot, flag};
use crate::runtime::{Addr, Runtime};
use crate::trace::event::{
    Binding, Changes, Fence, LayerChange, Mark, Piece, PieceName, Strip, Value,
};

#[derive(Clone)]
pub(super) struct Snapshot {
    layers: Vec<LayerCopy>,
    /// For each kind, the pieces that are on the board, in order of number.
    pieces: Vec<Vec<PieceCopy>>,
    variables: BTreeMap<String, String>,
    /// The latest values of the `var`s of `run`. They live in registers, so the run signals them.
    locals: Vec<Binding>,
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
    /// In an endless world, the values on the slots that are in use.
    Used(BTreeMap<Slot, Value>),
}

#[derive(Clone)]
struct PieceCopy {
    number: i64,
    fingerprint: Fingerprint,
    piece: Box<Piece>,
}

/// Words that change whenever a piece does. It is empty if its fields allow no such words.
type Fingerprint = SmallVec<[i64; 6]>;

impl Snapshot {
    /// The state with every layer at its default, no pieces and no variables.
    pub fn empty(rt: &Runtime) -> Self {
        let slots = rt.board.slots as usize;
        let layers =
            (0..rt.schema.layers.len() as u32).map(|id| LayerCopy::blank(rt, LayerId(id), slots));
        Self {
            layers: layers.collect(),
            pieces: vec![Vec::new(); rt.schema.kinds.len()],
            variables: BTreeMap::new(),
            locals: Vec::new(),
            fences: vec![0; if rt.board.fences == 0 { 0 } else { slots }],
            output_start: rt.output.len(),
            output: String::new(),
        }
    }

    pub fn set_local(&mut self, name: &str, value: String) {
        match self.locals.iter_mut().find(|local| local.name == name) {
            Some(local) => local.value = value,
            None => self.locals.push(Binding { name: name.into(), value }),
        }
    }

    /// Becomes a copy of the state as it is, and gives the difference.
    pub fn update(&mut self, rt: &Runtime) -> Changes {
        let mut changes = Changes::default();
        for (id, copy) in (0..).map(LayerId).zip(&mut self.layers) {
            let strips = copy.update(rt, id);
            if !strips.is_empty() {
                let layer = rt.schema.program[id].name.clone();
                changes.layers.push(LayerChange { layer, strips });
            }
        }
        for (kind, copies) in (0..).map(KindId).zip(&mut self.pieces) {
            update_pieces(rt, kind, copies, &mut changes);
        }
        changes.variables = self.update_variables(rt);
        changes.fences = self.update_fences(rt);
        (changes.unprinted, changes.printed) = self.update_output(rt);
        changes
    }

    fn update_variables(&mut self, rt: &Runtime) -> Vec<Binding> {
        let shadowed = |name: &str| self.locals.iter().any(|local| local.name == name);
        let mut now = globals(rt, true);
        now.retain(|global| !shadowed(&global.name));
        now.extend(self.locals.iter().cloned());
        now.retain(|it| self.variables.get(&it.name) != Some(&it.value));
        self.variables.extend(now.iter().map(|it| (it.name.clone(), it.value.clone())));
        now
    }

    fn update_fences(&mut self, rt: &Runtime) -> Vec<Fence> {
        if !self.fences.is_empty() {
            self.fences.resize(rt.board.slots as usize, 0);
        }
        let (now, lattice) =
            (rt.heap.memory.bytes(rt.board.fences, self.fences.len()), rt.board.lattice);
        let mut fences = Vec::new();
        if now == self.fences {
            return fences;
        }
        for (slot, (old, &new)) in (0..).zip(self.fences.iter_mut().zip(now)) {
            let flipped = std::mem::replace(old, new) ^ new;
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
    fn update_output(&mut self, rt: &Runtime) -> (String, String) {
        let now = &rt.output[self.output_start..];
        let mut kept = self.output.len();
        if !now.starts_with(&self.output) {
            let lines = self.output.split_inclusive('\n').zip(now.split_inclusive('\n'));
            kept = lines.take_while(|(old, new)| old == new).map(|(line, _)| line.len()).sum();
        }
        let gone = self.output.split_off(kept);
        self.output += &now[kept..];
        (gone, now[kept..].into())
    }
}

impl LayerCopy {
    /// So many slots of a layer, each at its default.
    fn blank(rt: &Runtime, id: LayerId, slots: usize) -> Self {
        let (info, default) = (&rt.schema.layers[id.index()], default_words(rt, id));
        if rt.board.is_endless && !is_self_contained(rt, info.layout) {
            Self::Used(BTreeMap::new())
        } else if info.xor_encoded && is_self_contained(rt, info.layout) {
            Self::Bytes(vec![0; slots * info.size as usize])
        } else if is_self_contained(rt, info.layout) {
            let bytes: Vec<u8> = default.iter().flat_map(|word| word.to_le_bytes()).collect();
            Self::Bytes(bytes.repeat(slots))
        } else {
            Self::Values(vec![layer_value(rt, id, &default); slots])
        }
    }

    fn update(&mut self, rt: &Runtime, id: LayerId) -> Vec<Strip> {
        let (info, pitch) = (rt.schema.layers[id.index()], geometry::pitch(rt.board.lattice));
        let value = |slot| layer_value(rt, id, &rt.layer_value(id, slot));
        let slots =
            |(first, count): (Slot, i64)| (0..count).map(move |column| first + column * pitch);
        let mut strips = Vec::new();
        let mut changed =
            |slot, value| Strip::append(&mut strips, cell(rt, rt.cell_of(slot)), value);
        match self {
            Self::Bytes(old) if rt.board.is_endless => {
                let size = info.size as usize;
                if let Self::Bytes(more) =
                    Self::blank(rt, id, rt.board.slots as usize - old.len() / size)
                {
                    old.extend(more);
                }
                let now = rt.heap.memory.bytes(rt.word(info.base_at), old.len());
                let slots = differing_slots(old, now, size);
                in_reading_order(rt, slots).for_each(|slot| changed(slot, value(slot)));
            }
            Self::Used(old) => {
                let now: BTreeMap<_, _> = rt.used_slots(id).map(|it| (it, value(it))).collect();
                let vacated = old.keys().filter(|slot| !now.contains_key(slot));
                let written = now.keys().filter(|slot| old.get(slot) != now.get(slot));
                let slots = vacated.chain(written).copied().collect();
                in_reading_order(rt, slots).for_each(|slot| changed(slot, value(slot)));
                *old = now;
            }
            Self::Bytes(old) => {
                let now = rt.heap.memory.bytes(rt.word(info.base_at), old.len());
                let differs = |first: Slot, count: i64| {
                    let bytes =
                        (first * info.size) as usize..((first + count) * info.size) as usize;
                    old[bytes.clone()] != now[bytes]
                };
                if old != now {
                    let rows =
                        rt.board.rows().filter(|&(first, count)| differs(first, count * pitch));
                    for slot in rows.flat_map(slots).filter(|slot| differs(*slot, 1)) {
                        changed(slot, value(slot));
                    }
                    old.copy_from_slice(now);
                }
            }
            Self::Values(old) => {
                for slot in rt.board.rows().flat_map(slots) {
                    let new = value(slot);
                    if old[slot as usize] != new {
                        old[slot as usize] = new.clone();
                        changed(slot, new);
                    }
                }
            }
        }
        strips
    }
}

/// Brings a copy of a table up to date, and gives the slots that have changed. Each has `size` bytes.
fn differing_slots(old: &mut [u8], now: &[u8], size: usize) -> Vec<Slot> {
    /// How many slots are compared at once.
    const BLOCK: usize = 512;
    let mut slots = Vec::new();
    let blocks = old.chunks_mut(BLOCK * size).zip(now.chunks(BLOCK * size)).enumerate();
    for (block, (old, now)) in blocks.filter(|(_, (old, now))| old != now) {
        let values = ((block * BLOCK) as Slot..).zip(old.chunks(size).zip(now.chunks(size)));
        slots.extend(values.filter(|(_, (old, now))| old != now).map(|(slot, _)| slot));
        old.copy_from_slice(now);
    }
    slots
}

/// The slots of an endless world are handed out in no order.
fn in_reading_order(rt: &Runtime, mut slots: Vec<Slot>) -> impl Iterator<Item = Slot> + use<> {
    slots.sort_unstable_by_key(|slot| rt.cell_of(*slot));
    slots.into_iter()
}

fn update_pieces(rt: &Runtime, kind: KindId, copies: &mut Vec<PieceCopy>, changes: &mut Changes) {
    let mut earlier =
        std::mem::replace(copies, Vec::with_capacity(copies.len())).into_iter().peekable();
    let mut fingerprint = Fingerprint::new();
    for at in rt.on_board(kind) {
        let number = rt.word(at + record::NUMBER);
        while let Some(gone) = earlier.next_if(|copy| copy.number < number) {
            changes.removed.push(gone.piece.name);
        }
        take_fingerprint(rt, kind, at, &mut fingerprint);
        match earlier.next_if(|copy| copy.number == number) {
            Some(copy) if !fingerprint.is_empty() && copy.fingerprint.iter().eq(&fingerprint) => {
                copies.push(copy)
            }
            copy => {
                let piece = describe(rt, kind, at);
                if copy.is_none_or(|copy| *copy.piece != piece) {
                    changes.pieces.push(piece.clone());
                }
                copies.push(PieceCopy {
                    number,
                    fingerprint: fingerprint.clone(),
                    piece: piece.into(),
                });
            }
        }
    }
    changes.removed.extend(earlier.map(|gone| gone.piece.name));
}

/// Fills `words` with a piece's fingerprint, which saves describing every piece at every step.
fn take_fingerprint(rt: &Runtime, kind: KindId, piece: Record, words: &mut Fingerprint) {
    let info = &rt.schema.kinds[kind.index()];
    words.clear();
    if !is_self_contained(rt, info.layout) {
        return;
    }
    let pose = rt.pose(piece);
    words.extend([pose.at, pose.facing]);
    words.extend(
        rt.heap.memory.words(piece + info.fields_start, rt.heap.layout(info.layout).words.len()),
    );
    if !matches!(rt.schema.program[kind].shape, Shape::Single | Shape::Picture(_)) {
        rt.each_cell(piece, |cell| words.push(cell));
    }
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
    let fields = kind.fields.iter().zip(&rt.schema.kinds[id.index()].fields);
    Piece {
        name: PieceName { kind: kind.name.clone(), number: rt.word(piece + record::NUMBER) },
        at: cell(rt, pose.at),
        facing: rt.dir_text(pose.facing),
        marks: marks.iter().map(mark).collect(),
        fields: fields.map(|(field, offset)| binding(rt, field, piece + offset)).collect(),
        cells,
    }
}

/// The top-level `var`s if `mutable`, and otherwise the constants and the named inputs.
pub(super) fn globals(rt: &Runtime, mutable: bool) -> Vec<Binding> {
    let all = rt.schema.program.globals.iter().zip(&rt.schema.globals);
    let chosen = all.filter(|(global, _)| global.mutable == mutable && !global.name.is_empty());
    chosen.map(|(global, place)| binding(rt, global, place.at)).collect()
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
