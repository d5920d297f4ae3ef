//! Prints bytecode for a person to read, in the notation of [`crate::ir::print`].
//!
//! A function's own registers have the numbers that they have in the IR. A register that holds a
//! constant is shown as the constant, and one that caches a frozen word as `{@name}`. Instructions
//! are numbered from the start of their function.

use std::fmt::{self, Formatter, from_fn};

use super::bytecode::{BytecodeFunction, Instruction, MemOperand, Pc, RegList, ServiceCallId};
use super::registers::VmReg;
use super::translate::Role;
use crate::engine::{Engine, Tier};
use crate::ir::print::{Listing, comma_separated, memory_operand, mnemonic};
use crate::ir::{FunctionId, Host, Reg, Width};

/// Translates every function as a run from `entry` would, and gives the bytecode as text.
pub(crate) fn disassemble<H: Host>(listing: &Listing<H>, entry: FunctionId) -> String {
    let mut engine = Engine::new(listing.module, Tier::Vm, false);
    for id in (0..listing.module.functions.len() as u32).map(FunctionId) {
        engine.translate(id, if id == entry { Role::Entry } else { Role::Callee });
    }
    let text = from_fn(|f| {
        listing.each_function(f, |f, id, _| {
            Disassembler { listing, engine: &engine, function: engine.code.function(id) }.body(f)
        })
    });
    text.to_string()
}

struct Disassembler<'a, H> {
    listing: &'a Listing<'a, H>,
    engine: &'a Engine<'a, H>,
    function: &'a BytecodeFunction,
}

impl<H> Disassembler<'_, H> {
    fn body(&self, f: &mut Formatter) -> fmt::Result {
        for pc in self.function.start..self.function.end {
            let instruction = self.engine.code.instructions[pc as usize];
            let (number, operands) = (pc - self.function.start, self.operands(instruction));
            let line = format!("{number:4}  {:18} {operands}", mnemonic(&instruction));
            writeln!(f, "{}", line.trim_end())?;
        }
        Ok(())
    }

    #[rustfmt::skip]
    fn operands(&self, instruction: Instruction) -> String {
        use Instruction::*;
        let code = &self.engine.code;
        match instruction {
            Copy(to, from) => self.registers(&[to, from]),
            Select(to, test, a, b) => self.registers(&[to, test, a, b]),
            Add(to, a, b) | Sub(to, a, b) | Mul(to, a, b) | MulHigh(to, a, b) | And(to, a, b)
            | Or(to, a, b) | Xor(to, a, b) | Shl(to, a, b) | Shr(to, a, b) | Min(to, a, b)
            | Max(to, a, b) | Eq(to, a, b) | Ne(to, a, b) | Lt(to, a, b) | Le(to, a, b)
            | Below(to, a, b) => self.registers(&[to, a, b]),
            CheckedAdd(to, a, b, trap) | CheckedSub(to, a, b, trap) | CheckedMul(to, a, b, trap)
            | CheckedDiv(to, a, b, trap) | CheckedRem(to, a, b, trap) => {
                let trap = self.listing.service(code.service_calls[trap.0 as usize].service);
                format!("{} else {trap}", self.registers(&[to, a, b]))
            }

            LoadU8(reg, at) | StoreU8(reg, at) => self.access(reg, at, Width::U8),
            LoadU32(reg, at) | StoreU32(reg, at) => self.access(reg, at, Width::U32),
            LoadI64(reg, at) | StoreI64(reg, at) => self.access(reg, at, Width::I64),
            LoadFixed(reg, address) | StoreFixed(reg, address) => {
                format!("{}, {}", self.register(reg), self.listing.symbols.show(address.into()))
            }

            Jump(target) | JumpBack(target, _) | PollAndJumpBack(target, ..) => self.target(target),
            JumpIfEq(a, b, target) | JumpIfNe(a, b, target) | JumpIfLt(a, b, target)
            | JumpIfLe(a, b, target) | JumpIfBelow(a, b, target)
            | JumpUnlessBelow(a, b, target) => {
                format!("{} {}", self.registers(&[a, b]), self.target(target))
            }

            CallService(to, call) => format!("{}, {}", self.register(to), self.service_call(call)),
            Trap(call) => self.service_call(call),
            Call(call) => {
                let call = code.calls[call.0 as usize];
                let results = code.list(call.results).iter().map(|&reg| self.register(reg));
                let callee = format!("{}({})", call.function, self.list(call.args));
                comma_separated(results.chain([callee]))
            }
            Return(results) => self.list(results),
            LoadFrozen(group) => {
                let words = &code.frozen_groups[group.0 as usize].words;
                let mut addresses: Vec<_> = words.iter().map(|word| i64::from(word.1)).collect();
                addresses.sort_unstable();
                addresses.dedup();
                comma_separated(addresses.into_iter().map(|at| self.listing.symbols.show(at)))
            }
            EnterJit(_) => unreachable!("only a run patches the code"),
        }
    }

    fn access(&self, reg: VmReg, at: MemOperand, width: Width) -> String {
        let file = &self.engine.registers;
        let is_indexed = !(file.is_constant(at.index) && file[at.index] == 0);
        let index = is_indexed.then(|| self.register(at.index));
        let operand = memory_operand(self.register(at.base), index, width as u8, at.offset);
        format!("{}, {operand}", self.register(reg))
    }

    fn target(&self, pc: Pc) -> String {
        format!("-> {}", pc - self.function.start)
    }

    fn service_call(&self, id: ServiceCallId) -> String {
        let call = self.engine.code.service_calls[id.0 as usize];
        format!("{}({})", self.listing.service(call.service), self.list(call.args))
    }

    fn list(&self, list: RegList) -> String {
        self.registers(self.engine.code.list(list))
    }

    fn registers(&self, registers: &[VmReg]) -> String {
        comma_separated(registers.iter().map(|&reg| self.register(reg)))
    }

    fn register(&self, reg: VmReg) -> String {
        let own = &self.function.own_registers;
        if reg.0 + 1 == own.end {
            return "_".into();
        }
        if own.contains(&reg.0) {
            return Reg(reg.0 - own.start).to_string();
        }
        let mut frozen = self.engine.code.frozen_groups.iter().flat_map(|group| &group.words);
        match frozen.find(|word| word.0 == reg) {
            Some(word) => format!("{{{}}}", self.listing.symbols.show(word.1.into())),
            None => self.engine.registers[reg].to_string(),
        }
    }
}
