//! What a kernel does to all its lanes, as a list of formulas, each made of earlier ones.
//!
//! A formula is kept once, however often it is asked for. It is worked out for every lane, whatever
//! the mask, and has bounds that hold for all. Those show that no arithmetic overflows.

use std::ops::RangeInclusive;

use foldhash::HashMap;

use super::lanes::Lane;
use super::{Column, Declined, Speculation};
use crate::ir::{BinaryOp, CheckedOp, Range};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct NodeId(pub usize);

/// The mask of the lanes that are slots of the loop. A mask is 0 or 1 in each lane.
pub(super) const ALL_LANES: NodeId = NodeId(0);

/// What some IR gives in each lane.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Number {
    Uniform(i64),
    Varying(NodeId),
}

/// For each lane, the entry of a window that lies `shift` slots after the lane's own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Entry {
    pub window: usize,
    pub shift: i64,
}

/// Why no lane may come to some point.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Limit {
    /// Only the ordinary loop can go on from there.
    Event,
    /// An inner loop has made as many passes as were expected.
    Trips,
}

/// Its operands are of the type `T`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Formula<T> {
    AllLanes,
    Splat(i64),
    /// The number counts the earlier writes to the window.
    Load(Entry, u32),
    Binary(BinaryOp, [T; 2]),
    Quotient(T, i64),
    /// A test, and the values for where it is not zero and where it is.
    Select([T; 3]),
    /// The lanes of a mask in which a test has this truth.
    Restrict([T; 2], bool),
    // The others are done for their effects. The first operand of each is a mask.
    Store(Entry, [T; 2]),
    AddTo(Entry, [T; 2]),
    /// Adds the lanes to the input with this index.
    Sum(usize, [T; 2]),
    Forbid(T, Limit),
}

pub(super) struct Node {
    pub formula: Formula<NodeId>,
    /// Only those of a `Load` can be more than 32 bits apart.
    pub range: Range,
    /// For a mask, how many statements its lanes run.
    pub statements: i64,
}

/// The part of a column that a strip works on.
pub(super) struct Window {
    pub column: Column,
    pub shifts: RangeInclusive<i64>,
    /// Bounds on what it holds at the start, and after the writes so far.
    pub expected: Range,
    pub range: Range,
    pub writes: u32,
}

pub(super) struct Graph {
    pub nodes: Vec<Node>,
    pub windows: Vec<Window>,
    known: HashMap<Formula<NodeId>, NodeId>,
}

impl<T: Copy> Formula<T> {
    pub fn operands(&self) -> &[T] {
        match self {
            Self::AllLanes | Self::Splat(_) | Self::Load(..) => &[],
            Self::Quotient(one, _) | Self::Forbid(one, _) => std::slice::from_ref(one),
            Self::Binary(_, two) | Self::Restrict(two, _) | Self::Sum(_, two) => two,
            Self::Store(_, two) | Self::AddTo(_, two) => two,
            Self::Select(three) => three,
        }
    }

    pub fn map<U>(self, f: impl Fn(T) -> U) -> Formula<U> {
        match self {
            Self::AllLanes => Formula::AllLanes,
            Self::Splat(value) => Formula::Splat(value),
            Self::Load(entry, version) => Formula::Load(entry, version),
            Self::Binary(op, two) => Formula::Binary(op, two.map(f)),
            Self::Quotient(one, divisor) => Formula::Quotient(f(one), divisor),
            Self::Select(three) => Formula::Select(three.map(f)),
            Self::Restrict(two, truth) => Formula::Restrict(two.map(f), truth),
            Self::Store(entry, two) => Formula::Store(entry, two.map(f)),
            Self::AddTo(entry, two) => Formula::AddTo(entry, two.map(f)),
            Self::Sum(input, two) => Formula::Sum(input, two.map(f)),
            Self::Forbid(one, limit) => Formula::Forbid(f(one), limit),
        }
    }

    pub fn is_effect(&self) -> bool {
        matches!(self, Self::Store(..) | Self::AddTo(..) | Self::Sum(..) | Self::Forbid(..))
    }
}

/// The methods that give a number give `None` if it may not fit a lane, or has no loop.
impl Graph {
    pub fn new() -> Self {
        let all = Node { formula: Formula::AllLanes, range: Range::BOOLEAN, statements: 0 };
        Self { nodes: vec![all], windows: Vec::new(), known: HashMap::default() }
    }

    pub fn range(&self, number: Number) -> Range {
        match number {
            Number::Uniform(value) => Range::only(value),
            Number::Varying(node) => self.nodes[node.0].range,
        }
    }

    pub fn binary(&mut self, op: BinaryOp, a: Number, b: Number) -> Option<Number> {
        use BinaryOp::*;
        let (left, right) = (self.range(a), self.range(b));
        let range = match op {
            And | Or | Xor if left.low < 0 || right.low < 0 => bitwise_range(left.union(right)),
            _ => Range::binary(op, left, right),
        };
        match (op, a, b) {
            _ if range.constant().is_some() => Some(Number::Uniform(range.low)),
            (_, Number::Uniform(a), Number::Uniform(b)) => Some(Number::Uniform(op.apply(a, b))),
            (Add | Sub | Or | Xor | Shl | Shr, same, Number::Uniform(0))
            | (Add | Or | Xor, Number::Uniform(0), same) => Some(same),
            (Shl, _, Number::Uniform(by @ 1..32)) => self.binary(Mul, a, Number::Uniform(1 << by)),
            (Shr, _, Number::Uniform(by @ 1..32)) => self.divide(CheckedOp::Div, a, 1 << by),
            (Shl | Shr | MulHigh, ..) => None,
            _ => {
                let operands = [self.node_of(a)?, self.node_of(b)?];
                self.number(Formula::Binary(op, operands), range)
            }
        }
    }

    /// A quotient or a remainder. The divisor must be positive.
    pub fn divide(&mut self, op: CheckedOp, dividend: Number, divisor: i64) -> Option<Number> {
        let range = Range::checked(op, self.range(dividend), Range::only(divisor));
        match op {
            CheckedOp::Div if divisor == 1 => Some(dividend),
            CheckedOp::Div => {
                let dividend = self.node_of(dividend)?;
                self.number(Formula::Quotient(dividend, divisor), range)
            }
            _ => {
                let quotient = self.divide(CheckedOp::Div, dividend, divisor)?;
                let product = self.binary(BinaryOp::Mul, quotient, Number::Uniform(divisor))?;
                let operands = [self.node_of(dividend)?, self.node_of(product)?];
                self.number(Formula::Binary(BinaryOp::Sub, operands), range)
            }
        }
    }

    /// Gives `a` in the lanes where the test is not zero, and otherwise `b`.
    pub fn select(&mut self, test: NodeId, a: Number, b: Number) -> Option<Number> {
        if a == b {
            return Some(a);
        }
        if (a, b) == (Number::Uniform(1), Number::Uniform(0))
            && self.nodes[test.0].range == Range::BOOLEAN
        {
            return Some(Number::Varying(test));
        }
        let range = self.range(a).union(self.range(b));
        let operands = [test, self.node_of(a)?, self.node_of(b)?];
        self.number(Formula::Select(operands), range)
    }

    pub fn mask(&mut self, formula: Formula<NodeId>) -> NodeId {
        self.intern(formula, Range::BOOLEAN)
    }

    /// The entries of a column, which is taken to start within these bounds.
    pub fn entry(&mut self, column: Column, shift: i64, expected: Range) -> Entry {
        let known = self.windows.iter().position(|window| window.column == column);
        let window = known.unwrap_or_else(|| {
            let (shifts, range) = (shift..=shift, expected);
            self.windows.push(Window { column, shifts, expected, range, writes: 0 });
            self.windows.len() - 1
        });
        let shifts = &mut self.windows[window].shifts;
        *shifts = shift.min(*shifts.start())..=shift.max(*shifts.end());
        Entry { window, shift }
    }

    pub fn load(&mut self, entry: Entry) -> Number {
        let Window { writes, range, .. } = self.windows[entry.window];
        Number::Varying(self.intern(Formula::Load(entry, writes), range))
    }

    pub fn store(&mut self, entry: Entry, mask: NodeId, number: Number) -> Speculation<()> {
        let (value, range) = (self.node_of(number).ok_or(Declined)?, self.range(number));
        let window = &mut self.windows[entry.window];
        let widened = window.range.union(range);
        if !widened.is_within(i32::RANGE) || !range.is_within(Range::loaded(window.column.width)) {
            return Err(Declined);
        }
        let old = Formula::Load(entry, window.writes);
        (window.range, window.writes) = (widened, window.writes + 1);
        self.effect(match self.nodes[value.0].formula {
            Formula::Binary(BinaryOp::Add, [a, b]) if self.nodes[a.0].formula == old => {
                Formula::AddTo(entry, [mask, b])
            }
            _ => Formula::Store(entry, [mask, value]),
        });
        Ok(())
    }

    pub fn effect(&mut self, formula: Formula<NodeId>) {
        self.nodes.push(Node { formula, range: Range::BOOLEAN, statements: 0 });
    }

    pub fn node_of(&mut self, number: Number) -> Option<NodeId> {
        match number {
            Number::Varying(node) => Some(node),
            Number::Uniform(value) => (i32::RANGE.contains(value))
                .then(|| self.intern(Formula::Splat(value), Range::only(value))),
        }
    }

    fn number(&mut self, formula: Formula<NodeId>, range: Range) -> Option<Number> {
        range.is_within(i32::RANGE).then(|| Number::Varying(self.intern(formula, range)))
    }

    fn intern(&mut self, formula: Formula<NodeId>, range: Range) -> NodeId {
        *self.known.entry(formula).or_insert_with(|| {
            self.nodes.push(Node { formula, range, statements: 0 });
            NodeId(self.nodes.len() - 1)
        })
    }
}

/// Bounds on a bitwise operation on numbers in a range: it takes no more bits than they do.
pub(super) fn bitwise_range(operands: Range) -> Range {
    let magnitude = (!operands.low).max(operands.high).max(1);
    let high = i64::MAX >> (magnitude.leading_zeros() - 1);
    Range::new(if operands.low < 0 { !high } else { 0 }, high)
}
