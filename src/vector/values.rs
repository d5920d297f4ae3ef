//! The numbers that differ from lane to lane, as a graph of formulas.
//!
//! A formula is kept once, however often it is asked for, and its lanes are worked out only if
//! something needs them. All lanes are, whatever the mask, so each has bounds that hold for all.
//! Those show that it fits its lanes, and so that no arithmetic overflows.

use foldhash::HashMap;

use super::lanes::{self, Lane};
use super::{Declined, Speculation};
use crate::ir::{BinaryOp, CheckedOp, Range};

/// The buffers of one strip may take this many bytes.
const MOST_BYTES: usize = 8 << 20;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct NodeId(u32);

/// What some IR gives in each lane.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Number {
    Uniform(i64),
    Varying(NodeId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Formula {
    /// The lanes were there when the node was made.
    Given,
    Splat(i64),
    Binary(BinaryOp, NodeId, NodeId),
    Quotient(NodeId, i64),
    Select(NodeId, NodeId, NodeId),
}

/// A buffer, and the index in it of the first lane.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub buffer: usize,
    pub start: usize,
}

struct Node {
    formula: Formula,
    /// Only given lanes can have bounds that do not fit. They are clamped then, and can still be
    /// compared with smaller numbers.
    range: Range,
    place: Option<Place>,
}

#[derive(Default)]
pub(super) struct Values<L> {
    nodes: Vec<Node>,
    known: HashMap<Formula, NodeId>,
    /// The first `in_use` belong to this strip.
    buffers: Vec<Vec<L>>,
    in_use: usize,
    bytes: usize,
    pub lanes: usize,
    /// How many loops over the lanes this strip has run.
    pub loops: i64,
    /// Whether some number has not fitted its lanes.
    pub has_overflowed: bool,
}

/// The methods that give a number give `None` if it does not fit, or has no loop.
impl<L: Lane> Values<L> {
    pub fn start_strip(&mut self, lanes: usize) {
        self.nodes.clear();
        self.known.clear();
        (self.in_use, self.bytes, self.lanes, self.loops) = (0, 0, lanes, 0);
        self.has_overflowed = false;
    }

    pub fn range(&self, number: Number) -> Range {
        match number {
            Number::Uniform(value) => Range::only(value),
            Number::Varying(node) => self.nodes[node.0 as usize].range,
        }
    }

    pub fn binary(&mut self, op: BinaryOp, a: Number, b: Number) -> Option<Number> {
        use BinaryOp::*;
        let (left, right) = (self.range(a), self.range(b));
        let range = match op {
            And | Or | Xor if left.low < 0 || right.low < 0 => bitwise_range(left.union(right)),
            _ => Range::binary(op, left, right),
        };
        let inner = Range::new(L::RANGE.low + 1, L::RANGE.high - 1);
        let may_be_clamped =
            matches!(op, Eq | Ne | Lt | Le) && (left.is_within(inner) || right.is_within(inner));
        match (op, a, b) {
            (_, Number::Uniform(a), Number::Uniform(b)) => Some(Number::Uniform(op.apply(a, b))),
            _ if range.constant().is_some() => Some(Number::Uniform(range.low)),
            (Add | Sub | Or | Xor | Shl | Shr, same, Number::Uniform(0))
            | (Add | Or | Xor, Number::Uniform(0), same) => Some(same),
            (Shl, _, Number::Uniform(by @ 1..32)) => self.binary(Mul, a, Number::Uniform(1 << by)),
            (Shr, _, Number::Uniform(by @ 1..32)) => self.divide(CheckedOp::Div, a, 1 << by),
            (Shl | Shr | MulHigh, ..) => None,
            _ => {
                let [a, b] = [a, b].map(|operand| match operand {
                    Number::Varying(node) if may_be_clamped => Some(node),
                    _ => self.exact(operand),
                });
                self.node(Formula::Binary(op, a?, b?), range).map(Number::Varying)
            }
        }
    }

    /// A quotient or a remainder. The divisor must be positive.
    pub fn divide(&mut self, op: CheckedOp, dividend: Number, divisor: i64) -> Option<Number> {
        if divisor == 1 {
            return Some(if op == CheckedOp::Div { dividend } else { Number::Uniform(0) });
        }
        let (node, factor) = (self.exact(dividend)?, self.exact(Number::Uniform(divisor))?);
        let bounds = |op| Range::checked(op, self.range(dividend), Range::only(divisor));
        let (of_quotient, range) = (bounds(CheckedOp::Div), bounds(op));
        let mut result = self.node(Formula::Quotient(node, divisor), of_quotient)?;
        if op == CheckedOp::Rem {
            // The product may wrap, and the difference is right all the same.
            let product = self.node(Formula::Binary(BinaryOp::Mul, result, factor), L::RANGE)?;
            result = self.push(Formula::Binary(BinaryOp::Sub, node, product), range, None);
        }
        Some(Number::Varying(result))
    }

    /// Gives `a` in the lanes where the test is not zero, and otherwise `b`.
    pub fn select(&mut self, test: NodeId, a: Number, b: Number) -> Option<Number> {
        if a == b {
            return Some(a);
        }
        let (range, a, b) = (self.range(a).union(self.range(b)), self.exact(a)?, self.exact(b)?);
        self.node(Formula::Select(test, a, b), range).map(Number::Varying)
    }

    /// The node of a number whose lanes hold it as it is.
    pub fn exact(&mut self, number: Number) -> Option<NodeId> {
        match number {
            Number::Uniform(value) => self.node(Formula::Splat(value), Range::only(value)),
            Number::Varying(node) => self.fits(self.range(number)).then_some(node),
        }
    }

    pub fn fits(&mut self, range: Range) -> bool {
        self.has_overflowed |= !range.is_within(L::RANGE);
        range.is_within(L::RANGE)
    }

    /// A node for lanes that are in a buffer already.
    pub fn given(&mut self, place: Place, range: Range) -> NodeId {
        self.push(Formula::Given, range, Some(place))
    }

    /// A mask, whose lanes `fill` makes 0 or 1.
    pub fn mask<T>(&mut self, fill: impl FnOnce(&Self, &mut [L]) -> T) -> Speculation<(NodeId, T)> {
        let place = self.new_buffer(self.lanes)?;
        let result = self.write(place, self.lanes, fill);
        Ok((self.given(place, Range::BOOLEAN), result))
    }

    /// A mask whose lanes are worked out only if they are needed.
    pub fn combine_masks(&mut self, op: BinaryOp, a: NodeId, b: NodeId) -> NodeId {
        self.push(Formula::Binary(op, a, b), Range::BOOLEAN, None)
    }

    /// Works the lanes of a node out, unless that has been done.
    pub fn evaluate(&mut self, node: NodeId) -> Speculation<()> {
        let Node { formula, place: None, .. } = self.nodes[node.0 as usize] else { return Ok(()) };
        let operands: &[NodeId] = match formula {
            Formula::Given | Formula::Splat(_) => &[],
            Formula::Quotient(a, _) => &[a],
            Formula::Binary(_, a, b) => &[a, b],
            Formula::Select(test, a, b) => &[test, a, b],
        };
        operands.iter().try_for_each(|operand| self.evaluate(*operand))?;
        self.relocate(node, |this, to| match formula {
            Formula::Given => unreachable!("it has its lanes"),
            Formula::Splat(value) => to.fill(L::wrap(value)),
            Formula::Binary(op, a, b) => lanes::binary(op, to, this.of(a), this.of(b)),
            Formula::Quotient(a, divisor) => lanes::divide(to, this.of(a), divisor),
            Formula::Select(test, a, b) => lanes::select(to, this.of(test), this.of(a), this.of(b)),
        })
    }

    /// Gives a node a copy of its lanes, whose buffer is about to be written.
    pub fn detach(&mut self, node: NodeId) -> Speculation<()> {
        self.relocate(node, |this, to| to.copy_from_slice(this.of(node)))
    }

    /// The lanes of a node that has been evaluated.
    pub fn of(&self, node: NodeId) -> &[L] {
        self.read(self.nodes[node.0 as usize].place.expect("it has been evaluated"), self.lanes)
    }

    pub fn read(&self, Place { buffer, start }: Place, length: usize) -> &[L] {
        &self.buffers[buffer][start..start + length]
    }

    /// Runs a loop that writes part of a buffer, and may read any other.
    pub fn write<T>(
        &mut self,
        Place { buffer, start }: Place,
        length: usize,
        work: impl FnOnce(&Self, &mut [L]) -> T,
    ) -> T {
        let mut own = std::mem::take(&mut self.buffers[buffer]);
        let result = work(self, &mut own[start..start + length]);
        self.buffers[buffer] = own;
        self.loops += 1;
        result
    }

    /// A buffer of any content.
    pub fn new_buffer(&mut self, length: usize) -> Speculation<Place> {
        self.bytes += length * size_of::<L>();
        if self.bytes > MOST_BYTES {
            return Err(Declined);
        }
        self.buffers.resize_with(self.buffers.len().max(self.in_use + 1), Vec::new);
        if self.buffers[self.in_use].len() < length {
            self.buffers[self.in_use] = vec![L::default(); length];
        }
        self.in_use += 1;
        Ok(Place { buffer: self.in_use - 1, start: 0 })
    }

    fn relocate(&mut self, node: NodeId, fill: impl FnOnce(&Self, &mut [L])) -> Speculation<()> {
        let place = self.new_buffer(self.lanes)?;
        self.write(place, self.lanes, fill);
        self.nodes[node.0 as usize].place = Some(place);
        Ok(())
    }

    fn node(&mut self, formula: Formula, range: Range) -> Option<NodeId> {
        if !self.fits(range) {
            return None;
        }
        let next = NodeId(self.nodes.len() as u32);
        let node = *self.known.entry(formula).or_insert(next);
        Some(if node == next { self.push(formula, range, None) } else { node })
    }

    fn push(&mut self, formula: Formula, range: Range, place: Option<Place>) -> NodeId {
        self.nodes.push(Node { formula, range, place });
        NodeId(self.nodes.len() as u32 - 1)
    }
}

/// Bounds on a bitwise operation on numbers in a range: it takes no more bits than they do.
fn bitwise_range(operands: Range) -> Range {
    let magnitude = (!operands.low).max(operands.high).max(1);
    let high = i64::MAX >> (magnitude.leading_zeros() - 1);
    Range::new(!high, high)
}
