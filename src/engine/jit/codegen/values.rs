//! Maps the IR's registers and constants to Cranelift's values.

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self as clif, InstBuilder, Value};
use cranelift_frontend::Variable;

use super::Generator;
use crate::ir::{Reg, Word};

/// Where a register's value is.
#[derive(Clone, Copy)]
pub(super) enum Binding {
    /// The register has not been met yet.
    Unbound,
    /// It is a temporary, which is in SSA form already and so needs no costly variable.
    Value(Value),
    /// Cranelift's SSA builder tracks it.
    Variable(Variable),
}

/// A word as it was at some point.
#[derive(Clone, Copy)]
pub(super) enum Operand {
    Value(Value),
    /// It is materialised only where it is used, so that it can become an immediate.
    Const(i64),
}

impl Generator<'_> {
    pub fn write(&mut self, reg: Reg, value: Value) {
        if self.usage.is_temporary(reg) {
            self.bindings[reg.index()] = Binding::Value(value);
        } else {
            let variable = self.variable(reg);
            self.builder.def_var(variable, value);
        }
    }

    fn variable(&mut self, reg: Reg) -> Variable {
        if let Binding::Variable(variable) = self.bindings[reg.index()] {
            return variable;
        }
        let variable = self.builder.declare_var(I64);
        self.bindings[reg.index()] = Binding::Variable(variable);
        variable
    }

    pub fn operand(&mut self, word: Word) -> Operand {
        match word {
            Word::Const(value) => Operand::Const(value),
            Word::Reg(reg) => Operand::Value(match self.bindings[reg.index()] {
                Binding::Value(value) => value,
                _ => {
                    let variable = self.variable(reg);
                    self.builder.use_var(variable)
                }
            }),
        }
    }

    /// The word, or the comparison that it was extended from, which Cranelift fuses with a branch.
    pub fn condition(&mut self, word: Word) -> Value {
        let value = self.word(word);
        let graph = &self.builder.func.dfg;
        match graph.value_def(value).inst().map(|inst| graph.insts[inst]) {
            Some(clif::InstructionData::Unary { opcode: clif::Opcode::Uextend, arg }) => arg,
            _ => value,
        }
    }

    pub fn word(&mut self, word: Word) -> Value {
        let operand = self.operand(word);
        self.value(operand)
    }

    pub fn value(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Value(value) => value,
            Operand::Const(value) => self.constant(value),
        }
    }

    pub fn constant(&mut self, value: i64) -> Value {
        self.builder.ins().iconst(I64, value)
    }

    pub fn pointer<T>(&mut self, pointer: *const T) -> Value {
        self.constant(pointer.expose_provenance() as i64)
    }

    pub fn memory(&mut self) -> Value {
        self.builder.use_var(self.memory)
    }
}
