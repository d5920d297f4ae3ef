//! The forward pass: copy and constant propagation, value numbering, branch folding, and the
//! removal of unreachable code.

use std::mem::take;

use super::facts::{Expression, Facts};
use super::loops::LoopWrites;
use super::range::Range;
use crate::ir::{Function, Label, Op, Reg, Stmt, Usage, Width, Word};

pub(super) fn simplify(function: &mut Function, usage: &Usage, loop_writes: &LoopWrites) {
    let mut pass = Simplifier {
        facts: Facts::new(function.registers),
        output: Vec::new(),
        labels: Vec::new(),
        usage,
        loop_writes,
    };
    pass.nested(&mut function.body);
}

struct Simplifier<'a> {
    usage: &'a Usage,
    loop_writes: &'a LoopWrites,
    facts: Facts,
    /// The finished statements of all the bodies that are open, end to end.
    output: Vec<Stmt>,
    /// The enclosing labels, each with the number of breaks to it so far.
    labels: Vec<(Label, u32)>,
}

/// Whether control can come out of the end of some code.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    /// It may fall through.
    Continues,
    /// Every path ends in a jump.
    Leaves,
}

impl Simplifier<'_> {
    /// Simplifies a body in place.
    fn nested(&mut self, body: &mut Vec<Stmt>) -> Flow {
        let start = self.output.len();
        let flow = self.inline(body);
        body.extend(self.output.drain(start..));
        flow
    }

    /// Simplifies the statements of a body, and moves them to the end of `output`.
    fn inline(&mut self, body: &mut Vec<Stmt>) -> Flow {
        let mut rest = body.drain(..);
        while let Some(mut stmt) = rest.next() {
            // Coalesces `t = …; x = t` into `x = …`, where nothing else reads `t`.
            if let Some(&Stmt::Set(variable, Op::Copy(Word::Reg(source)))) = rest.as_slice().first()
                && let [result] = stmt.writes_mut()
                && *result == source
                && self.usage.reads(source) == 1
            {
                *result = variable;
                rest.next();
            }
            if self.statement(stmt) == Flow::Leaves {
                return Flow::Leaves;
            }
        }
        Flow::Continues
    }

    fn statement(&mut self, mut stmt: Stmt) -> Flow {
        stmt.each_operand_mut(|word| *word = self.facts.resolve(*word));
        match stmt {
            Stmt::Set(to, op) => self.set(to, op),
            Stmt::Checked { op, to, left, right, .. } => {
                let expression = Expression::Checked(op, left, right);
                let plain = self.facts.unchecked(op, left, right);
                if let Some(plain) = plain.or_else(|| self.facts.find(&expression).map(Op::Copy)) {
                    self.set(to, plain);
                } else {
                    let range = Range::checked(op, self.facts.range(left), self.facts.range(right));
                    self.facts.define(to, expression, range);
                    self.output.push(stmt);
                }
            }
            Stmt::Store(address, value) => {
                let address = self.facts.fold_address(address);
                self.facts.write_memory();
                if address.width == Width::I64 {
                    self.facts.equate(Op::Load(address), value);
                }
                self.output.push(Stmt::Store(address, value));
            }
            Stmt::If(condition, then, otherwise) => return self.branch(condition, then, otherwise),
            Stmt::Block(label, body) => return self.block(label, body),
            Stmt::Loop { label, ref mut body, .. } => {
                // What the loop writes anywhere is unknown at its head.
                self.loop_writes.variables(label).iter().for_each(|&reg| self.facts.write(reg));
                if self.loop_writes.writes_memory(label) {
                    self.facts.write_memory();
                }
                let mark = self.facts.mark();
                self.labels.push((label, 0));
                let repeats = self.nested(body) == Flow::Continues;
                let breaks = self.close_label();
                self.facts.forget_since(mark);
                let stmt = if repeats { stmt } else { Stmt::Block(label, take(body)) };
                self.output.push(stmt);
                return if breaks == 0 { Flow::Leaves } else { Flow::Continues };
            }
            Stmt::Call { .. } | Stmt::Host { .. } => {
                self.facts.write_memory();
                stmt.writes().iter().for_each(|&reg| self.facts.write(reg));
                self.output.push(stmt);
            }
            Stmt::Break(_) | Stmt::Return(_) | Stmt::Trap { .. } => {
                if let Stmt::Break(target) = stmt
                    && let Some(open) = self.labels.iter_mut().rfind(|open| open.0 == target)
                {
                    open.1 += 1;
                }
                self.output.push(stmt);
                return Flow::Leaves;
            }
        }
        Flow::Continues
    }

    fn set(&mut self, to: Reg, op: Op) {
        let (mut op, mut range) = self.facts.fold(op);
        if !matches!(op, Op::Copy(_))
            && let Some(holder) = self.facts.find(&Expression::Op(op))
            // A comparison is not reused: done again it fuses with its branch, and needs no
            // register.
            && (matches!(holder, Word::Const(_)) || !is_comparison(&op))
        {
            (op, range) = (Op::Copy(holder), self.facts.range(holder));
        }
        if matches!(op, Op::Copy(Word::Reg(source)) if source == to) {
            return;
        }
        self.facts.define(to, Expression::Op(op), range);
        // Every read of a temporary that copies a constant or another temporary will be replaced.
        let is_propagated = match op {
            Op::Copy(Word::Const(_)) => true,
            Op::Copy(Word::Reg(source)) => self.usage.is_temporary(source),
            _ => false,
        };
        if !(is_propagated && self.usage.is_temporary(to)) {
            self.output.push(Stmt::Set(to, op));
        }
    }

    fn branch(&mut self, condition: Word, then: Vec<Stmt>, otherwise: Vec<Stmt>) -> Flow {
        let (tested, negated) = self.facts.fold_condition(condition);
        // The arms are indexed by the truth of `tested`.
        let mut arms = if negated { [then, otherwise] } else { [otherwise, then] };
        if let Some(truth) = self.facts.truth(tested) {
            return self.inline(&mut arms[usize::from(truth)]);
        }
        // An arm that leaves goes first, so that the other can follow the `If` and keep its facts.
        let first = !arms[0].last().is_some_and(Stmt::is_jump);
        let flow = self.arm(tested, first, &mut arms[usize::from(first)]);
        if flow == Flow::Leaves {
            let mut rest = take(&mut arms[usize::from(!first)]);
            self.push_if(tested, arms);
            self.facts.assume(tested, !first);
            return self.inline(&mut rest);
        }
        self.arm(tested, !first, &mut arms[usize::from(!first)]);
        self.push_if(tested, arms);
        Flow::Continues
    }

    fn arm(&mut self, condition: Word, truth: bool, body: &mut Vec<Stmt>) -> Flow {
        if body.is_empty() {
            return Flow::Continues;
        }
        let mark = self.facts.mark();
        self.facts.assume(condition, truth);
        let flow = self.nested(body);
        self.facts.forget_since(mark);
        flow
    }

    fn push_if(&mut self, condition: Word, [otherwise, then]: [Vec<Stmt>; 2]) {
        self.output.push(Stmt::If(condition, then, otherwise));
    }

    fn block(&mut self, label: Label, mut body: Vec<Stmt>) -> Flow {
        let (mark, start) = (self.facts.mark(), self.output.len());
        self.labels.push((label, 0));
        let mut flow = self.inline(&mut body);
        let mut breaks = self.close_label();
        if matches!(self.output[start..].last(), Some(&Stmt::Break(target)) if target == label) {
            self.output.pop();
            (flow, breaks) = (Flow::Continues, breaks - 1);
        }
        if breaks == 0 {
            return flow;
        }
        self.facts.forget_since(mark);
        body.extend(self.output.drain(start..));
        self.output.push(Stmt::Block(label, body));
        Flow::Continues
    }

    fn close_label(&mut self) -> u32 {
        self.labels.pop().map_or(0, |(_, breaks)| breaks)
    }
}

fn is_comparison(op: &Op) -> bool {
    matches!(op, Op::Binary(op, ..) if op.is_comparison())
}
