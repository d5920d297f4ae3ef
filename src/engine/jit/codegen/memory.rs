//! Loads and stores, and the checks of their addresses.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::{Generator, trusted};
use crate::engine::jit::context::HaltReason;
use crate::ir::{Address, Width, Word};

impl Generator<'_> {
    pub fn load(&mut self, address: Address) -> Value {
        let (pointer, offset) = self.address(address);
        match address.width {
            Width::U8 => self.builder.ins().uload8(I64, trusted(), pointer, offset),
            Width::U32 => self.builder.ins().uload32(trusted(), pointer, offset),
            Width::I64 => self.builder.ins().load(I64, trusted(), pointer, offset),
        }
    }

    pub fn store(&mut self, address: Address, word: Word) {
        let (value, (pointer, offset)) = (self.word(word), self.address(address));
        match address.width {
            Width::U8 => self.builder.ins().istore8(trusted(), value, pointer, offset),
            Width::U32 => self.builder.ins().istore32(trusted(), value, pointer, offset),
            Width::I64 => self.builder.ins().store(trusted(), value, pointer, offset),
        };
    }

    /// A pointer and an offset from it. The run ends instead if the address is not in memory.
    fn address(&mut self, address: Address) -> (Value, i32) {
        let is_in_memory =
            |fixed: &i64| (*fixed as u64) < self.vm_context.bridge.address_limit.get();
        if let Some(Ok(offset)) = address.fixed().filter(is_in_memory).map(i32::try_from) {
            return (self.memory(), offset);
        }
        let (mut constant, mut sum) = (i64::from(address.offset), None);
        let scale = (address.width as u32).trailing_zeros();
        for (word, shift) in [(address.base, 0), (address.index, scale)] {
            if let Word::Const(value) = word {
                constant = constant.wrapping_add(value << shift);
                continue;
            }
            let mut term = self.word(word);
            if shift > 0 {
                term = self.builder.ins().ishl_imm_u(term, i64::from(shift));
            }
            sum = Some(sum.map_or(term, |sum| self.builder.ins().iadd(sum, term)));
        }
        let sum = match (sum, constant) {
            (None, _) => self.constant(constant),
            (Some(sum), 0) => sum,
            (Some(sum), _) => self.builder.ins().iadd_imm_s(sum, constant),
        };
        self.check_address(sum);
        let memory = self.memory();
        (self.builder.ins().iadd(memory, sum), 0)
    }

    fn check_address(&mut self, address: Value) {
        let limit = self.builder.use_var(self.address_limit);
        let is_outside = self.builder.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, address, limit);
        let outside = self
            .outside_memory
            .unwrap_or_else(|| self.halt_block(HaltReason::OutsideMemory, Vec::new()));
        self.outside_memory = Some(outside);
        let next = self.builder.create_block();
        self.builder.ins().brif(is_outside, outside, &[], next, &[]);
        self.start_block(next);
    }

    /// Takes a new base of memory, on entry or after a call, and reloads the limit on addresses.
    pub fn set_memory(&mut self, memory: Value) {
        let limit = self.pointer(self.vm_context.bridge.address_limit.as_ptr());
        let limit = self.builder.ins().load(I64, trusted(), limit, 0);
        self.builder.def_var(self.memory, memory);
        self.builder.def_var(self.address_limit, limit);
    }
}
