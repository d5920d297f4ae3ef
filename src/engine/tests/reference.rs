//! The IR's meaning, as a walk over its tree. It panics on reading a register that was never
//! written.

use std::sync::atomic::Ordering;

use super::{ENTRY, Machine};
use crate::engine::{Cause, Halt};
use crate::ir::{Address, FunctionId, Label, Module, Op, ServiceId, SiteId, Stmt, Width, Word};
use crate::limits::CALL_DEPTH;

pub(super) fn run(module: &Module<Machine>, machine: &mut Machine) -> Result<(), Halt> {
    Evaluator { module, machine, registers: Vec::new(), depth: 0 }.call(ENTRY, &[]).map(drop)
}

struct Evaluator<'a> {
    module: &'a Module<Machine>,
    machine: &'a mut Machine,
    registers: Vec<Option<i64>>,
    depth: usize,
}

enum Jump {
    Break(Label),
    Return(Vec<i64>),
    Halt(Halt),
}

impl Evaluator<'_> {
    fn call(&mut self, id: FunctionId, args: &[i64]) -> Result<Vec<i64>, Halt> {
        let function = &self.module.functions[id.0 as usize];
        let registers =
            (0..function.registers as usize).map(|reg| args.get(reg).copied()).collect();
        let callers = std::mem::replace(&mut self.registers, registers);
        let jump = self.body(&function.body);
        self.registers = callers;
        match jump {
            Err(Jump::Return(results)) => Ok(results),
            Err(Jump::Halt(halt)) => Err(halt),
            _ => panic!("the function neither returned nor halted"),
        }
    }

    fn body(&mut self, body: &[Stmt]) -> Result<(), Jump> {
        body.iter().try_for_each(|stmt| match self.statement(stmt) {
            Err(Jump::Break(target)) => match stmt {
                Stmt::Block(label, _) | Stmt::Loop { label, .. } if *label == target => Ok(()),
                _ => Err(Jump::Break(target)),
            },
            other => other,
        })
    }

    fn statement(&mut self, stmt: &Stmt) -> Result<(), Jump> {
        let results = match stmt {
            Stmt::Set(_, op) => vec![self.op(op)],
            Stmt::Store(address, word) => {
                let (at, bytes) = (self.bytes(address), self.word(word).to_le_bytes());
                self.machine.memory[at].copy_from_slice(&bytes[..address.width as usize]);
                return Ok(());
            }
            Stmt::Checked { op, left, right, trap, site, .. } => {
                match op.apply(self.word(left), self.word(right)) {
                    Some(result) => vec![result],
                    None => vec![self.service(*trap, &[*left, *right], *site)?],
                }
            }
            Stmt::If(tested, then, otherwise) => {
                return self.body(if self.word(tested) != 0 { then } else { otherwise });
            }
            Stmt::Block(_, body) => return self.body(body),
            Stmt::Loop { body, site, polls, .. } => loop {
                self.body(body)?;
                if *polls {
                    self.poll(*site)?;
                }
            },
            Stmt::Break(label) => return Err(Jump::Break(*label)),
            Stmt::Call { function, args, site, .. } => {
                self.poll(*site)?;
                if self.depth == CALL_DEPTH {
                    return Err(Jump::Halt(Halt::at(Cause::TooDeep, *site)));
                }
                self.depth += 1;
                let results = self.call(*function, &self.words(args));
                self.depth -= 1;
                results.map_err(|mut halt| {
                    halt.sites.push(*site);
                    Jump::Halt(halt)
                })?
            }
            Stmt::Return(words) => return Err(Jump::Return(self.words(words))),
            Stmt::Host { service, args, site, .. } | Stmt::Trap { service, args, site } => {
                vec![self.service(*service, args, *site)?]
            }
        };
        for (reg, value) in stmt.writes().iter().zip(results) {
            self.registers[reg.index()] = Some(value);
        }
        Ok(())
    }

    fn op(&self, op: &Op) -> i64 {
        let load = |at: std::ops::Range<usize>| {
            self.machine.memory[at].iter().rfold(0, |word, &byte| word << 8 | i64::from(byte))
        };
        match op {
            Op::Copy(word) => self.word(word),
            Op::Binary(op, a, b) => op.apply(self.word(a), self.word(b)),
            Op::Select(tested, a, b) => self.word(if self.word(tested) != 0 { a } else { b }),
            Op::Load(address) => load(self.bytes(address)),
            Op::Frozen(at) => load(*at as usize..*at as usize + Width::I64 as usize),
        }
    }

    fn service(&mut self, id: ServiceId, args: &[Word], site: SiteId) -> Result<i64, Jump> {
        let args = self.words(args);
        self.module.services[id.0 as usize]
            .call(self.machine, &args)
            .map_err(|error| Jump::Halt(Halt::at(Cause::Error(error), site)))
    }

    fn poll(&self, site: SiteId) -> Result<(), Jump> {
        if self.machine.stop.load(Ordering::Relaxed) {
            return Err(Jump::Halt(Halt::at(Cause::Stopped, site)));
        }
        Ok(())
    }

    fn bytes(&self, Address { base, index, offset, width }: &Address) -> std::ops::Range<usize> {
        let start = self.word(base) + self.word(index) * *width as i64 + i64::from(*offset);
        start as usize..start as usize + *width as usize
    }

    fn words(&self, words: &[Word]) -> Vec<i64> {
        words.iter().map(|word| self.word(word)).collect()
    }

    fn word(&self, word: &Word) -> i64 {
        match word {
            Word::Const(value) => *value,
            Word::Reg(reg) => self.registers[reg.index()].expect("the register has been written"),
        }
    }
}
