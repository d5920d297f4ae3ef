//! Interprets a kernel for one strip, following every path that some lane takes.

use super::kernel::{Kernel, Role};
use super::lanes::{self, Lane};
use super::values::{NodeId, Number, Values};
use super::windows::{Column, Windows};
use super::{Declined, Rows, Speculation};
use crate::ir::{Address, BinaryOp, CheckedOp, Label, Op, Range, Reg, Stmt, Width, Word};

/// A strip may take this many statements, so that an inner loop cannot go on for ever.
const MOST_STEPS: u32 = 20_000;
/// One statement of one pass of the ordinary loop takes about as long as a loop over lanes does
/// for this many bytes.
const BYTES_PER_STATEMENT: i64 = 8;
/// A total and what one pass adds to it are kept in these, so that no sum can overflow.
const SAFE_TOTALS: Range = Range::new(-1 << 62, 1 << 62);
const SAFE_GAINS: Range = Range::new(-1 << 32, 1 << 32);

#[derive(Clone, Copy)]
pub(super) enum Outcome {
    Paid,
    /// It is done, but so few lanes had work that the ordinary loop would have been faster.
    Wasteful,
    /// It was declined, and wider lanes may help.
    TooWide,
    Declined,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Value {
    Number(Number),
    /// The lane's slot times `scale`, plus `offset`.
    Slot {
        scale: i64,
        offset: i64,
    },
    /// What a carried input held at the start of the pass, plus what the pass has added.
    Total {
        input: usize,
        gain: Number,
    },
    /// It may be passed around, but the strip is declined if anything depends on it.
    Unknown,
}

/// The lanes that have come to a point of the body, of which there is at least one.
#[derive(Clone)]
struct Path {
    mask: NodeId,
    count: i64,
    variables: Vec<Value>,
}

struct Walk<'a, L> {
    kernel: &'a Kernel,
    values: &'a mut Values<L>,
    windows: Windows<'a>,
    inputs: &'a [i64],
    /// For each input, whether a pass has done more with it than add to it.
    is_observed: Vec<bool>,
    /// By register. Each is read only on the path that has written it.
    temporaries: Vec<Value>,
    /// The enclosing labels, each with the lanes that have broken to it.
    labels: Vec<(Label, Option<Path>)>,
    steps: u32,
    /// How many statements the ordinary loop would have run.
    scalar_work: i64,
}

pub(super) fn run<L: Lane>(
    kernel: &Kernel,
    values: &mut Values<L>,
    memory: &mut [u8],
    strip: Rows,
    inputs: &mut [i64],
) -> Outcome {
    values.start_strip(strip.lanes());
    let walk = Walk {
        kernel,
        values,
        windows: Windows::new(memory, strip),
        inputs,
        is_observed: vec![false; inputs.len()],
        temporaries: vec![Value::Unknown; kernel.roles.len()],
        labels: Vec::new(),
        steps: 0,
        scalar_work: 0,
    };
    match walk.whole_strip(strip) {
        Ok((gains, scalar_work)) => {
            gains.into_iter().for_each(|(input, gain)| inputs[input] += gain);
            let bytes = values.loops * (strip.lanes() * size_of::<L>()) as i64;
            if bytes <= scalar_work * BYTES_PER_STATEMENT {
                Outcome::Paid
            } else {
                Outcome::Wasteful
            }
        }
        Err(Declined) if values.has_overflowed => Outcome::TooWide,
        Err(Declined) => Outcome::Declined,
    }
}

impl<L: Lane> Walk<'_, L> {
    /// Gives what was added to each input that has changed, and `scalar_work`.
    fn whole_strip(mut self, strip: Rows) -> Speculation<(Vec<(usize, i64)>, i64)> {
        let (mask, ()) = self.values.mask(|_, mask| strip.fill_mask(mask))?;
        let mut variables = vec![Value::Unknown; self.kernel.variables];
        let carried = self.kernel.roles.iter().filter_map(|role| match *role {
            Role::Carried { input, variable } => Some((input, variable)),
            _ => None,
        });
        for (input, variable) in carried.clone() {
            variables[variable] = Value::Total { input, gain: Number::Uniform(0) };
        }
        let all = Path { mask, count: strip.count * strip.width, variables };
        let end = self.body(&self.kernel.body, all)?.ok_or(Declined)?;
        let mut gains = Vec::new();
        for (input, variable) in carried {
            let Value::Total { gain, .. } = end.variables[variable] else { return Err(Declined) };
            if gain == Number::Uniform(0) {
                continue;
            }
            if self.is_observed[input] || !SAFE_TOTALS.contains(self.inputs[input]) {
                return Err(Declined);
            }
            let gain = self.values.exact(gain).ok_or(Declined)?;
            self.values.evaluate(gain)?;
            gains.push((input, lanes::masked_sum(self.values.of(mask), self.values.of(gain))));
        }
        self.windows.commit(self.values, self.kernel.is_unordered)?;
        Ok((gains, self.scalar_work))
    }

    /// Gives the lanes that come out of its end, if any do.
    fn body(&mut self, body: &[Stmt], mut path: Path) -> Speculation<Option<Path>> {
        for stmt in body {
            (self.steps, self.scalar_work) = (self.steps + 1, self.scalar_work + path.count);
            if self.steps > MOST_STEPS {
                return Err(Declined);
            }
            match self.statement(stmt, path)? {
                Some(next) => path = next,
                None => return Ok(None),
            }
        }
        Ok(Some(path))
    }

    fn statement(&mut self, stmt: &Stmt, mut path: Path) -> Speculation<Option<Path>> {
        let (mask, count) = (path.mask, path.count);
        let after = match *stmt {
            Stmt::Set(to, op) => {
                let value = self.op(op, &path)?;
                return self.write(to, value, &mut path).map(|()| Some(path));
            }
            Stmt::Checked { op, to, left, right, .. } => {
                let value = self.checked(op, self.read(left, &path), self.read(right, &path))?;
                return self.write(to, value, &mut path).map(|()| Some(path));
            }
            Stmt::Store(address, word) => {
                let place = self.column(address, &path).ok_or(Declined)?;
                let number = self.number(self.read(word, &path)).ok_or(Declined)?;
                return self.windows.store(self.values, place, mask, number).map(|()| Some(path));
            }
            Stmt::If(test, ref then, ref otherwise) => {
                self.branch(test, [then, otherwise], path)?
            }
            Stmt::Block(label, ref body) => {
                self.labels.push((label, None));
                let end = self.body(body, path)?;
                let broken = self.labels.pop().and_then(|open| open.1);
                self.join(end, broken)
            }
            Stmt::Loop { label, ref body, .. } => {
                self.labels.push((label, None));
                while let Some(next) = self.body(body, path)? {
                    // An empty body must count too.
                    (path, self.steps) = (next, self.steps + 1);
                    if self.steps > MOST_STEPS {
                        return Err(Declined);
                    }
                }
                self.labels.pop().and_then(|open| open.1)
            }
            Stmt::Break(label) => {
                let index = self.labels.iter().rposition(|open| open.0 == label).ok_or(Declined)?;
                let earlier = self.labels[index].1.take();
                self.labels[index].1 = self.join(earlier, Some(path));
                None
            }
            Stmt::Call { .. } | Stmt::Return(_) | Stmt::Host { .. } | Stmt::Trap { .. } => {
                return Err(Declined);
            }
        };
        // Where all the lanes have met again, their old mask will do.
        Ok(after.map(|after| if after.count == count { Path { mask, ..after } } else { after }))
    }

    fn branch(&mut self, test: Word, arms: [&[Stmt]; 2], path: Path) -> Speculation<Option<Path>> {
        let test = match self.number(self.read(test, &path)).ok_or(Declined)? {
            Number::Uniform(truth) => return self.body(arms[usize::from(truth == 0)], path),
            Number::Varying(test) => test,
        };
        [path.mask, test].into_iter().try_for_each(|node| self.values.evaluate(node))?;
        let (mask, count) = (self.values)
            .mask(|values, mask| lanes::restrict(mask, values.of(path.mask), values.of(test)))?;
        if count == 0 || count == path.count {
            return self.body(arms[usize::from(count == 0)], path);
        }
        let taken = Path { mask, count, variables: path.variables.clone() };
        let mask = self.values.combine_masks(BinaryOp::Xor, path.mask, mask);
        let others = Path { mask, count: path.count - count, ..path };
        let (taken, others) = (self.body(arms[0], taken)?, self.body(arms[1], others)?);
        Ok(self.join(taken, others))
    }

    fn join(&mut self, a: Option<Path>, b: Option<Path>) -> Option<Path> {
        let (mut a, b) = match (a, b) {
            (Some(a), Some(b)) => (a, b),
            (a, b) => return a.or(b),
        };
        for (own, other) in a.variables.iter_mut().zip(b.variables) {
            *own = self.select(a.mask, *own, other);
        }
        let mask = self.values.combine_masks(BinaryOp::Or, a.mask, b.mask);
        Some(Path { mask, count: a.count + b.count, ..a })
    }

    fn read(&self, word: Word, path: &Path) -> Value {
        let Word::Reg(reg) = word else { return uniform(word.as_const().unwrap_or_default()) };
        match self.kernel.roles[reg.index()] {
            Role::Slot => Value::Slot { scale: 1, offset: 0 },
            Role::Input(input) => uniform(self.inputs[input]),
            Role::Carried { variable, .. } | Role::Variable(variable) => path.variables[variable],
            Role::Temporary => self.temporaries[reg.index()],
            Role::Foreign => Value::Unknown,
        }
    }

    fn write(&mut self, reg: Reg, value: Value, path: &mut Path) -> Speculation<()> {
        match (self.kernel.roles[reg.index()], value) {
            (Role::Temporary, _) => self.temporaries[reg.index()] = value,
            (Role::Variable(variable), _) => path.variables[variable] = value,
            (Role::Carried { input, variable }, Value::Total { input: own, .. })
                if own == input =>
            {
                path.variables[variable] = value;
            }
            _ => return Err(Declined),
        }
        Ok(())
    }

    /// A total is a number only if no pass changes it, which is tested at the end of the strip.
    fn number(&mut self, value: Value) -> Option<Number> {
        match value {
            Value::Number(number) => Some(number),
            Value::Total { input, gain } => {
                self.is_observed[input] = true;
                self.values.binary(BinaryOp::Add, Number::Uniform(self.inputs[input]), gain)
            }
            Value::Slot { .. } | Value::Unknown => None,
        }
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
            Op::Frozen(at) => uniform(self.windows.load_uniform(at.into(), Width::I64)?),
            Op::Load(address) => {
                if let Some((column, shift)) = self.column(address, path) {
                    return self.windows.load(self.values, column, shift).map(Value::Number);
                }
                let [base, index] = [address.base, address.index].map(|it| self.read(it, path));
                let (Some(Number::Uniform(base)), Some(Number::Uniform(index))) =
                    (self.number(base), self.number(index))
                else {
                    return Ok(Value::Unknown);
                };
                let fixed = Address { base: base.into(), index: index.into(), ..address }.fixed();
                uniform(self.windows.load_uniform(fixed.ok_or(Declined)?, address.width)?)
            }
        })
    }

    /// If an address is in a table's entry for a slot, gives the column, and how far that slot lies
    /// from each lane's own.
    fn column(&self, address: Address, path: &Path) -> Option<(Column, i64)> {
        let (Value::Number(Number::Uniform(table)), Value::Slot { scale, offset }) =
            (self.read(address.base, path), self.read(address.index, path))
        else {
            return None;
        };
        let (width, size) = (address.width, address.width as i64);
        let entry_size = scale * size;
        let bytes = offset.checked_mul(size)?.checked_add(address.offset.into())?;
        let column = Column { table, entry_size, field: bytes.rem_euclid(entry_size), width };
        Some((column, bytes.div_euclid(entry_size)))
    }

    fn binary(&mut self, op: BinaryOp, a: Value, b: Value) -> Value {
        use BinaryOp::{Add, Mul, Sub};
        use Number::Uniform;
        match (op, a, b) {
            (Add | Sub, Value::Slot { scale, offset }, Value::Number(Uniform(step)))
            | (Add, Value::Number(Uniform(step)), Value::Slot { scale, offset }) => {
                Value::Slot { scale, offset: op.apply(offset, step) }
            }
            (Mul, Value::Slot { scale: 1, offset }, Value::Number(Uniform(scale @ 1..=64))) => {
                Value::Slot { scale, offset: op.apply(offset, scale) }
            }
            (Add | Sub, Value::Total { input, gain }, Value::Number(more)) => {
                let gain = self.values.binary(op, gain, more);
                let gain = gain.filter(|gain| self.values.range(*gain).is_within(SAFE_GAINS));
                gain.map_or(Value::Unknown, |gain| Value::Total { input, gain })
            }
            _ => {
                let operands = self.number(a).zip(self.number(b));
                known(operands.and_then(|(a, b)| self.values.binary(op, a, b)))
            }
        }
    }

    /// The strip is declined unless the check is sure to pass.
    fn checked(&mut self, op: CheckedOp, a: Value, b: Value) -> Speculation<Value> {
        let plain = match op {
            CheckedOp::Add => Some(BinaryOp::Add),
            CheckedOp::Sub => Some(BinaryOp::Sub),
            CheckedOp::Mul => Some(BinaryOp::Mul),
            CheckedOp::Div | CheckedOp::Rem => None,
        };
        if let (Some(plain @ (BinaryOp::Add | BinaryOp::Sub)), Value::Total { input, .. }) =
            (plain, a)
            && SAFE_TOTALS.contains(self.inputs[input])
            && let total @ Value::Total { .. } = self.binary(plain, a, b)
        {
            return Ok(total);
        }
        let (a, b) = self.number(a).zip(self.number(b)).ok_or(Declined)?;
        match (plain, a, b) {
            (_, Number::Uniform(a), Number::Uniform(b)) => {
                op.apply(a, b).map(uniform).ok_or(Declined)
            }
            (Some(plain), ..) => {
                let result = known(self.values.binary(plain, a, b));
                let exact = Range::exact(op, self.values.range(a), self.values.range(b));
                exact.map(|_| result).ok_or(Declined)
            }
            (None, _, Number::Uniform(divisor @ 1..)) => {
                Ok(known(self.values.divide(op, a, divisor)))
            }
            (None, ..) => Err(Declined),
        }
    }

    fn select(&mut self, test: NodeId, a: Value, b: Value) -> Value {
        match (a, b) {
            _ if a == b => a,
            (Value::Number(a), Value::Number(b)) => known(self.values.select(test, a, b)),
            (Value::Total { input, gain: a }, Value::Total { input: other, gain: b })
                if input == other =>
            {
                let gain = self.values.select(test, a, b);
                gain.map_or(Value::Unknown, |gain| Value::Total { input, gain })
            }
            _ => Value::Unknown,
        }
    }
}

fn uniform(value: i64) -> Value {
    Value::Number(Number::Uniform(value))
}

fn known(number: Option<Number>) -> Value {
    number.map_or(Value::Unknown, Value::Number)
}
