//! Follows every path through a kernel, and builds the graph of what its lanes do.
//!
//! What is the same in all lanes is worked out on the spot, so the loops over directions and shapes
//! unroll. A path that meets something which has no formula is forbidden, and ends there.

use super::graph::{ALL_LANES, Entry, Formula, Graph, Limit, NodeId, Number};
use super::kernel::{Kernel, Role};
use super::{Column, Declined, Expectations, Speculation, load};
use crate::ir::{Address, BinaryOp, CheckedOp, Label, Op, Range, Reg, Stmt, Width, Word};

/// A trace may take this many statements, so that an inner loop cannot go on for ever.
const MOST_STEPS: i64 = 10_000;

/// What a table of bytes is first expected to hold. Most have only a few values.
const SMALL_BYTES: Range = Range::new(0, 15);

/// A graph, and the values that it was made for.
pub(super) struct Trace {
    pub graph: Graph,
    /// Each input that has been read, by its index, and each address.
    pub inputs: Vec<(usize, i64)>,
    pub loads: Vec<(i64, Width, i64)>,
    /// The inputs that it adds to.
    pub totals: Vec<usize>,
    pub is_unordered: bool,
    pub steps: i64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Value {
    Number(Number),
    /// The lane's slot times `scale`, plus `offset`.
    Slot {
        scale: i64,
        offset: i64,
    },
    /// What an input held at the start of the pass, plus what the pass has added.
    Input {
        index: usize,
        gain: Number,
    },
    /// It may be passed around, but a path is forbidden if it depends on it.
    Unknown,
}

/// The lanes that have come to a point of the body.
#[derive(Clone)]
struct Path {
    mask: NodeId,
    variables: Vec<Value>,
}

struct Tracer<'a> {
    kernel: &'a Kernel,
    memory: &'a [u8],
    inputs: &'a [i64],
    expectations: &'a Expectations,
    trace: Trace,
    /// By register. Each is read only on the path that has written it.
    temporaries: Vec<Value>,
    /// The enclosing labels, each with the lanes that have broken to it.
    labels: Vec<(Label, Option<Path>)>,
    /// The index of the outermost label that the current statement has broken to.
    outermost_break: usize,
}

pub(super) fn trace(
    kernel: &Kernel,
    memory: &[u8],
    inputs: &[i64],
    expectations: &Expectations,
) -> Speculation<Trace> {
    let (graph, is_unordered) = (Graph::new(), kernel.is_unordered);
    let mut tracer = Tracer {
        kernel,
        memory,
        inputs,
        expectations,
        trace: Trace {
            graph,
            inputs: Vec::new(),
            loads: Vec::new(),
            totals: Vec::new(),
            is_unordered,
            steps: 0,
        },
        temporaries: vec![Value::Unknown; kernel.roles.len()],
        labels: Vec::new(),
        outermost_break: usize::MAX,
    };
    tracer.whole_pass().map(|()| tracer.trace)
}

impl Tracer<'_> {
    fn whole_pass(&mut self) -> Speculation<()> {
        let mut variables = vec![Value::Unknown; self.kernel.variables];
        let carried = self.kernel.roles.iter().filter_map(|role| match *role {
            Role::Carried { input, variable } => Some((input, variable)),
            _ => None,
        });
        carried.clone().for_each(|(input, variable)| variables[variable] = unchanged(input));
        let end = self.body(&self.kernel.body, Path { mask: ALL_LANES, variables });
        let end = end.filter(|_| self.trace.steps <= MOST_STEPS).ok_or(Declined)?;
        for (input, variable) in carried.filter(|it| end.variables[it.1] != unchanged(it.0)) {
            // A total that a pass looks at depends on the passes before it.
            let is_observed = self.trace.inputs.iter().any(|read| read.0 == input);
            let (Value::Input { gain, .. }, false) = (end.variables[variable], is_observed) else {
                return Err(Declined);
            };
            let gain = self.trace.graph.node_of(gain).ok_or(Declined)?;
            self.trace.graph.effect(Formula::Sum(input, [ALL_LANES, gain]));
        }
        Ok(())
    }

    /// Gives the lanes that come out of its end, if any may.
    fn body(&mut self, body: &[Stmt], mut path: Path) -> Option<Path> {
        for stmt in body {
            let (mask, depth) = (path.mask, self.labels.len());
            self.trace.steps += 1;
            self.trace.graph.nodes[mask.0].statements += 1;
            let earlier = std::mem::replace(&mut self.outermost_break, usize::MAX);
            let after = self.statement(stmt, path).unwrap_or_else(|Declined| {
                self.trace.graph.effect(Formula::Forbid(mask, Limit::Event));
                None
            });
            let have_all_met = self.outermost_break >= depth;
            self.outermost_break = self.outermost_break.min(earlier);
            path = after?;
            if have_all_met {
                path.mask = mask;
            }
        }
        Some(path)
    }

    fn statement(&mut self, stmt: &Stmt, mut path: Path) -> Speculation<Option<Path>> {
        match *stmt {
            _ if self.trace.steps > MOST_STEPS => return Err(Declined),
            Stmt::Set(to, op) => {
                let value = self.op(op, &path)?;
                self.write(to, value, &mut path)?;
            }
            Stmt::Checked { op, to, left, right, .. } => {
                let value = self.checked(op, self.read(left, &path), self.read(right, &path))?;
                self.write(to, value, &mut path)?;
            }
            Stmt::Store(address, word) => {
                let entry = self.entry(address, &path).ok_or(Declined)?;
                let number = self.number(self.read(word, &path)).ok_or(Declined)?;
                self.trace.graph.store(entry, path.mask, number)?;
            }
            Stmt::If(test, ref then, ref otherwise) => {
                let test = self.number(self.read(test, &path)).ok_or(Declined)?;
                return Ok(self.branch(test, [otherwise, then], path));
            }
            Stmt::Block(label, ref body) => {
                self.labels.push((label, None));
                let end = self.body(body, path);
                let broken = self.labels.pop().and_then(|open| open.1);
                return Ok(self.join(broken, end));
            }
            Stmt::Loop { label, ref body, .. } => return Ok(self.unroll(label, body, path)),
            Stmt::Break(label) => {
                let index = self.labels.iter().rposition(|open| open.0 == label).ok_or(Declined)?;
                let earlier = self.labels[index].1.take();
                self.labels[index].1 = self.join(Some(path), earlier);
                self.outermost_break = index;
                return Ok(None);
            }
            Stmt::Call { .. } | Stmt::Return(_) | Stmt::Host { .. } | Stmt::Trap { .. } => {
                return Err(Declined);
            }
        }
        Ok(Some(path))
    }

    /// The arms are indexed by the truth of the test.
    fn branch(&mut self, test: Number, arms: [&[Stmt]; 2], path: Path) -> Option<Path> {
        let test = match test {
            Number::Uniform(truth) => return self.body(arms[usize::from(truth != 0)], path),
            Number::Varying(test) => test,
        };
        let [otherwise, then] = [false, true].map(|truth| {
            let mask = self.trace.graph.mask(Formula::Restrict([path.mask, test], truth));
            self.body(arms[usize::from(truth)], Path { mask, ..path.clone() })
        });
        self.join(then, otherwise)
    }

    fn unroll(&mut self, label: Label, body: &[Stmt], mut path: Path) -> Option<Path> {
        self.labels.push((label, None));
        let (mut trips, mut mask) = (0, path.mask);
        while let Some(next) = self.body(body, path) {
            // An empty body must count too.
            self.trace.steps += 1;
            trips += u32::from(next.mask != mask);
            if trips >= self.expectations.trips || self.trace.steps > MOST_STEPS {
                self.trace.graph.effect(Formula::Forbid(next.mask, Limit::Trips));
                break;
            }
            (mask, path) = (next.mask, next);
        }
        self.labels.pop().and_then(|open| open.1)
    }

    fn join(&mut self, a: Option<Path>, b: Option<Path>) -> Option<Path> {
        let (mut a, b) = match (a, b) {
            (Some(a), Some(b)) => (a, b),
            (a, b) => return a.or(b),
        };
        for (own, other) in a.variables.iter_mut().zip(b.variables) {
            *own = self.select(a.mask, *own, other);
        }
        Some(Path {
            mask: self.trace.graph.mask(Formula::Binary(BinaryOp::Or, [a.mask, b.mask])),
            ..a
        })
    }

    fn read(&self, word: Word, path: &Path) -> Value {
        match word {
            Word::Const(value) => uniform(value),
            Word::Reg(reg) => match self.kernel.roles[reg.index()] {
                Role::Slot => Value::Slot { scale: 1, offset: 0 },
                Role::Input(input) => unchanged(input),
                Role::Carried { variable, .. } | Role::Variable(variable) => {
                    path.variables[variable]
                }
                Role::Temporary => self.temporaries[reg.index()],
                Role::Foreign => Value::Unknown,
            },
        }
    }

    fn write(&mut self, reg: Reg, value: Value, path: &mut Path) -> Speculation<()> {
        match (self.kernel.roles[reg.index()], value) {
            (Role::Temporary, _) => self.temporaries[reg.index()] = value,
            (Role::Variable(variable), _) => path.variables[variable] = value,
            (Role::Carried { input, variable }, Value::Input { index, .. }) if index == input => {
                path.variables[variable] = value;
            }
            _ => return Err(Declined),
        }
        Ok(())
    }

    /// Makes an input a number, for which the trace is then made. Any other value stays as it is.
    fn observe(&mut self, value: Value) -> Value {
        let Value::Input { index, gain } = value else { return value };
        let input = (index, self.inputs[index]);
        if !self.trace.inputs.contains(&input) {
            self.trace.inputs.push(input);
        }
        known(self.trace.graph.binary(BinaryOp::Add, Number::Uniform(input.1), gain))
    }

    fn number(&mut self, value: Value) -> Option<Number> {
        if let Value::Number(number) = self.observe(value) { Some(number) } else { None }
    }

    fn op(&mut self, op: Op, path: &Path) -> Speculation<Value> {
        Ok(match op {
            Op::Copy(word) => self.read(word, path),
            Op::Binary(op, a, b) => self.binary(op, self.read(a, path), self.read(b, path)),
            Op::Select(test, a, b) => {
                let [test, a, b] = [test, a, b].map(|word| self.read(word, path));
                match self.number(test) {
                    Some(Number::Uniform(0)) => b,
                    Some(Number::Uniform(_)) => a,
                    Some(Number::Varying(test)) => self.select(test, a, b),
                    None => Value::Unknown,
                }
            }
            Op::Frozen(at) => self.load_uniform(at.into(), Width::I64)?,
            Op::Load(address) => {
                let parts =
                    [address.base, address.index].map(|it| self.number(self.read(it, path)));
                if let [Some(Number::Uniform(base)), Some(Number::Uniform(index))] = parts {
                    let fixed =
                        Address { base: base.into(), index: index.into(), ..address }.fixed();
                    return self.load_uniform(fixed.ok_or(Declined)?, address.width);
                }
                known(self.entry(address, path).map(|entry| self.trace.graph.load(entry)))
            }
        })
    }

    fn load_uniform(&mut self, at: i64, width: Width) -> Speculation<Value> {
        let value = load(self.memory, at, width).ok_or(Declined)?;
        self.trace.loads.push((at, width, value));
        Ok(uniform(value))
    }

    /// The entry at an address, if that is in a table and moves with the slot.
    fn entry(&mut self, address: Address, path: &Path) -> Option<Entry> {
        let (Value::Slot { scale, offset }, Number::Uniform(table)) =
            (self.read(address.index, path), self.number(self.read(address.base, path))?)
        else {
            return None;
        };
        let (width, entry_size) = (address.width, scale * address.width as i64);
        let bytes = offset.checked_mul(width as i64)?.checked_add(address.offset.into())?;
        let column = Column { table, entry_size, field: bytes.rem_euclid(entry_size), width };
        let least = if width == Width::U8 { SMALL_BYTES } else { Range::BOOLEAN };
        let expected = self.expectations.bounds.iter().find(|known| known.0 == column);
        let expected = expected.map_or(least, |known| known.1);
        Some(self.trace.graph.entry(column, bytes.div_euclid(entry_size), expected))
    }

    fn binary(&mut self, op: BinaryOp, a: Value, b: Value) -> Value {
        use BinaryOp::{Add, Mul, Sub};
        use Number::Uniform;
        if let Some(total) = self.added_to_total(op, a, b) {
            return total;
        }
        match (op, self.observe(a), self.observe(b)) {
            (Add | Sub, Value::Slot { scale, offset }, Value::Number(Uniform(step)))
            | (Add, Value::Number(Uniform(step)), Value::Slot { scale, offset }) => {
                Value::Slot { scale, offset: op.apply(offset, step) }
            }
            (Mul, Value::Slot { scale: 1, offset }, Value::Number(Uniform(scale @ 1..=64))) => {
                Value::Slot { scale, offset: op.apply(offset, scale) }
            }
            (_, Value::Number(a), Value::Number(b)) => known(self.trace.graph.binary(op, a, b)),
            _ => Value::Unknown,
        }
    }

    /// A sum or a difference whose first operand is an input that passes hand on. It cannot
    /// overflow, since the gain fits a lane and a tape holds only for totals that have room.
    fn added_to_total(&mut self, op: BinaryOp, total: Value, more: Value) -> Option<Value> {
        let (BinaryOp::Add | BinaryOp::Sub, Value::Input { index, gain }) = (op, total) else {
            return None;
        };
        let more = self.kernel.inputs[index].1.then(|| self.number(more))??;
        let gain = self.trace.graph.binary(op, gain, more)?;
        self.trace.graph.node_of(gain)?;
        self.trace.totals.push(index);
        Some(Value::Input { index, gain })
    }

    /// The path is forbidden unless the check is sure to pass.
    fn checked(&mut self, op: CheckedOp, a: Value, b: Value) -> Speculation<Value> {
        let plain = match op {
            CheckedOp::Add => Some(BinaryOp::Add),
            CheckedOp::Sub => Some(BinaryOp::Sub),
            CheckedOp::Mul => Some(BinaryOp::Mul),
            CheckedOp::Div | CheckedOp::Rem => None,
        };
        if let Some(total) = plain.and_then(|plain| self.added_to_total(plain, a, b)) {
            return Ok(total);
        }
        let (a, b) = self.number(a).zip(self.number(b)).ok_or(Declined)?;
        let graph = &mut self.trace.graph;
        match (plain, a, b) {
            (_, Number::Uniform(a), Number::Uniform(b)) => op.apply(a, b).map(uniform),
            (Some(plain), ..) => Range::exact(op, graph.range(a), graph.range(b))
                .map(|_| known(graph.binary(plain, a, b))),
            (None, _, Number::Uniform(divisor @ 1..)) => Some(known(graph.divide(op, a, divisor))),
            (None, ..) => None,
        }
        .ok_or(Declined)
    }

    fn select(&mut self, test: NodeId, a: Value, b: Value) -> Value {
        match (a, b) {
            _ if a == b => a,
            (Value::Input { index, gain: a }, Value::Input { index: other, gain: b })
                if index == other =>
            {
                let gain = self.trace.graph.select(test, a, b);
                gain.map_or(Value::Unknown, |gain| Value::Input { index, gain })
            }
            (Value::Unknown, _) | (_, Value::Unknown) => Value::Unknown,
            _ => {
                let numbers = self.number(a).zip(self.number(b));
                known(numbers.and_then(|(a, b)| self.trace.graph.select(test, a, b)))
            }
        }
    }
}

fn uniform(value: i64) -> Value {
    Value::Number(Number::Uniform(value))
}

fn unchanged(input: usize) -> Value {
    Value::Input { index: input, gain: Number::Uniform(0) }
}

fn known(number: Option<Number>) -> Value {
    number.map_or(Value::Unknown, Value::Number)
}
