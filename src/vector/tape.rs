//! Turns a trace into a list of loops: drops the formulas that no effect needs, gives each of the
//! others a buffer, and chooses the width of the lanes.

use super::graph::{Entry, Formula, Graph, Node, NodeId, Window};
use super::lanes::Lane;
use super::trace::Trace;
use super::{Declined, Rows, Speculation, load};
use crate::ir::{BinaryOp, Range};

/// A pass may reach this many rows from its own.
const MOST_ROWS_REACHED: i64 = 32;
/// A total must be in this range, so that what a strip adds to it cannot overflow.
const ROOMY_TOTALS: Range = Range::new(-1 << 62, 1 << 62);

// Costs, counted in the time that a loop takes for one byte of its lanes.
/// One statement of one pass of the ordinary loop, before that is optimised.
const COST_OF_STATEMENT: i64 = 3;
/// Tracing one statement.
const COST_OF_STEP: i64 = 2_000;
/// Copying one byte of a table into a window, or back.
const COST_OF_COPYING: i64 = 1;

/// Where the lanes of an operand are.
#[derive(Clone, Copy)]
pub(super) enum Operand {
    AllLanes,
    Buffer(usize),
    Window(Entry),
}

pub(super) struct Step {
    pub formula: Formula<Operand>,
    /// The buffer for its result, which is none of its operands'.
    pub buffer: usize,
    /// For a mask, how many statements its lanes run.
    pub statements: i64,
}

pub(super) struct Tape {
    pub steps: Vec<Step>,
    /// The first buffers hold these constants.
    pub constants: Vec<i64>,
    pub buffers: usize,
    /// What a lane must be able to hold.
    widest: Range,
    /// How many statements every lane runs, besides those of the steps' masks.
    pub common_statements: i64,
    /// How many statements the ordinary loop would run for 256 slots, when that was last counted.
    pub density: i64,
    /// How many strips it has done.
    pub strips: u64,
    stride: i64,
    trace: Trace,
}

impl Tape {
    pub fn of(mut trace: Trace, strip: Rows) -> Speculation<Self> {
        trace.loads.sort_unstable_by_key(|load| load.0);
        trace.loads.dedup();
        if !trace.graph.windows.iter().all(|window| is_independent(window, &trace, strip)) {
            return Err(Declined);
        }
        let last_uses = last_uses(&trace.graph);
        weigh_live_masks(&mut trace.graph, &last_uses);
        let widest = widest_range(&trace.graph, &last_uses);
        let mut tape = Self {
            steps: Vec::new(),
            constants: Vec::new(),
            buffers: 0,
            widest,
            common_statements: 0,
            density: 0,
            strips: 0,
            stride: strip.stride,
            trace,
        };
        tape.schedule(&last_uses);
        widest.is_within(i32::RANGE).then_some(tape).ok_or(Declined)
    }

    pub fn windows(&self) -> &[Window] {
        &self.trace.graph.windows
    }

    /// Whether all that it was made for is as it was.
    pub fn holds(&self, memory: &[u8], strip: Rows, inputs: &[i64]) -> bool {
        let trace = &self.trace;
        strip.stride == self.stride
            && trace.inputs.iter().all(|&(index, value)| inputs[index] == value)
            && trace.loads.iter().all(|&(at, width, value)| load(memory, at, width) == Some(value))
    }

    pub fn has_room_for(&self, inputs: &[i64]) -> bool {
        self.trace.totals.iter().all(|index| ROOMY_TOTALS.contains(inputs[*index]))
    }

    /// The bytes of the narrowest lanes that will do.
    pub fn lane_size(&self) -> usize {
        1 << [i8::RANGE, i16::RANGE].into_iter().filter(|it| !self.widest.is_within(*it)).count()
    }

    pub fn cost_of_making(&self) -> i64 {
        self.trace.steps * COST_OF_STEP
    }

    /// How much less a strip costs than in the ordinary loop.
    pub fn saving(&self, strip: Rows) -> i64 {
        let copies = self.windows().iter().map(|it| it.column.entry_size << it.writes.min(1));
        let cost =
            (self.steps.len() * self.lane_size()) as i64 + copies.sum::<i64>() * COST_OF_COPYING;
        strip.lanes() as i64 * (self.density * COST_OF_STATEMENT / 256 - cost)
    }

    fn schedule(&mut self, last_uses: &[Option<usize>]) {
        let Graph { nodes, windows, .. } = &self.trace.graph;
        let mut places = vec![Operand::AllLanes; nodes.len()];
        for (index, node) in nodes.iter().enumerate().filter(|it| last_uses[it.0].is_some()) {
            if let Formula::Splat(value) = node.formula {
                places[index] = Operand::Buffer(self.constants.len());
                self.constants.push(value);
            }
        }
        let (mut free, mut fresh) = (Vec::new(), self.constants.len()..);
        for (index, &Node { formula, statements, .. }) in nodes.iter().enumerate() {
            match formula {
                Formula::AllLanes => self.common_statements += statements,
                _ if last_uses[index].is_none() => {}
                Formula::Splat(_) => {}
                Formula::Load(entry, _) if windows[entry.window].writes == 0 => {
                    places[index] = Operand::Window(entry);
                }
                _ => {
                    let buffer = free.pop().or_else(|| fresh.next()).unwrap_or_default();
                    places[index] = Operand::Buffer(buffer);
                    self.steps.push(Step {
                        formula: formula.map(|it| places[it.0]),
                        buffer,
                        statements,
                    });
                    let ended = formula.operands().iter().map(|it| it.0).chain([index]);
                    for node in ended.filter(|node| last_uses[*node] == Some(index)) {
                        if let Operand::Buffer(buffer) = places[node]
                            && buffer >= self.constants.len()
                            && !free.contains(&buffer)
                        {
                            free.push(buffer);
                        }
                    }
                }
            }
        }
        self.buffers = fresh.start;
    }
}

/// Whether a window is small, and no pass reads from it what another writes. Where the passes are
/// unordered, only reading a fixed place would do harm.
fn is_independent(window: &Window, trace: &Trace, strip: Rows) -> bool {
    let (column, reach) = (window.column, MOST_ROWS_REACHED * (strip.stride + 1));
    let (first, last) = window.shifts.clone().into_inner();
    let table = column.table..column.table + strip.slots * column.entry_size;
    let is_read_at_fixed_place = trace.loads.iter().any(|load| table.contains(&load.0));
    (-reach <= first && last <= reach)
        && (window.writes == 0 || (trace.is_unordered || first == last) && !is_read_at_fixed_place)
}

/// For each node that an effect needs, the last node that reads it. An effect reads itself.
fn last_uses(graph: &Graph) -> Vec<Option<usize>> {
    let mut last_uses = vec![None; graph.nodes.len()];
    for (index, Node { formula, .. }) in graph.nodes.iter().enumerate().rev() {
        if formula.is_effect() {
            last_uses[index] = Some(index);
        }
        if last_uses[index].is_some() {
            formula.operands().iter().for_each(|it| _ = last_uses[it.0].get_or_insert(index));
        }
    }
    last_uses
}

/// Puts the statements of each mask that is never worked out down to the one that it is part of,
/// of whose lanes it is taken to have half.
fn weigh_live_masks(graph: &mut Graph, last_uses: &[Option<usize>]) {
    for index in (0..graph.nodes.len()).rev().filter(|index| last_uses[*index].is_none()) {
        let Node { formula, statements, .. } = graph.nodes[index];
        if let Some(outer) = formula.operands().first() {
            graph.nodes[outer.0].statements += statements / 2;
        }
    }
}

/// What a lane must be able to hold. A window is clamped to that, which changes no test against
/// zero, and no comparison with a number that lies strictly within.
fn widest_range(graph: &Graph, last_uses: &[Option<usize>]) -> Range {
    let range = |node: &NodeId| graph.nodes[node.0].range;
    let written = graph.windows.iter().filter(|window| window.writes > 0);
    let mut widest = written.fold(Range::BOOLEAN, |widest, window| widest.union(window.range));
    for (node, _) in graph.nodes.iter().zip(last_uses).filter(|it| it.1.is_some()) {
        let exact = match &node.formula {
            Formula::Load(..) => continue,
            Formula::Restrict(..) => &[],
            Formula::Select([_, values @ ..]) => &values[..],
            Formula::Binary(BinaryOp::Eq | BinaryOp::Ne | BinaryOp::Lt | BinaryOp::Le, [a, b]) => {
                let span = |it: &Range| it.high.abs_diff(it.low);
                let Range { low, high } = std::cmp::min_by_key(range(a), range(b), span);
                widest = widest.union(Range::new(low.saturating_sub(1), high.saturating_add(1)));
                &[]
            }
            Formula::Quotient(_, divisor) => {
                widest = widest.union(Range::only(*divisor));
                node.formula.operands()
            }
            formula => formula.operands(),
        };
        widest = exact.iter().map(range).fold(widest.union(node.range), Range::union);
    }
    widest
}
