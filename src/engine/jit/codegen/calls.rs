//! Calls of functions and services, and the cold blocks that end the run.

use std::ptr::from_ref;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{Block, InstBuilder, SigRef, Value};

use super::values::Operand;
use super::{Generator, trusted};
use crate::engine::bridge::WORD_SIZE;
use crate::engine::jit::context::HaltReason;
use crate::ir::{FunctionId, Reg, ServiceId, SiteId, Word};

impl Generator<'_> {
    pub fn call(&mut self, function: FunctionId, args: &[Word], results: &[Reg], site: SiteId) {
        let buffer = self.fill_buffer(args, results.len());
        let entry = self.pointer(self.vm_context.functions[function.0 as usize].as_ptr());
        let entry = self.builder.ins().load(I64, trusted(), entry, 0);
        let depth_left = self.builder.ins().iadd_imm_s(self.depth_left, -1);
        let id = self.constant(function.0.into());
        let args = [self.memory(), buffer, depth_left, id, self.pointer(from_ref(self.vm_context))];
        let call = self.builder.ins().call_indirect(self.function_signature, entry, &args);
        let failed = self.halt_block(HaltReason::Unwind(site), Vec::new());
        self.finish_call(self.builder.inst_results(call)[0], failed, results);
    }

    pub fn call_service(
        &mut self,
        service: ServiceId,
        args: &[Word],
        result: Option<Reg>,
        site: SiteId,
    ) {
        let buffer = self.fill_buffer(args, 1);
        let service = self.constant(self.vm_context.services[service.0 as usize] as i64);
        let (count, site) = (self.constant(args.len() as i64), self.constant(site.0.into()));
        let args = [self.pointer(from_ref(&self.vm_context.bridge)), buffer, service, count, site];
        let memory = self.call_helper(self.vm_context.call_service, self.function_signature, &args);
        let failed = *self.halted.get_or_insert_with(|| self.builder.create_block());
        self.finish_call(memory, failed, result.as_slice());
    }

    /// Halts if the stop flag is raised or calls are nested too deep.
    pub fn check_call(&mut self) {
        let stop = self.stop_flag();
        let too_deep = self.builder.ins().icmp_imm_s(IntCC::SignedLessThan, self.depth_left, 0);
        let refused = self.builder.ins().bor(stop, too_deep);
        self.halt_if(refused, HaltReason::CallRefused, vec![Operand::Value(self.depth_left)]);
    }

    pub fn stop_flag(&mut self) -> Value {
        let pointer = self.pointer(self.vm_context.stop.as_ptr());
        let flag = self.builder.ins().load(I64, trusted(), pointer, 0);
        self.builder.ins().atomic_load(I8, trusted(), flag)
    }

    pub fn halt_if(&mut self, condition: Value, reason: HaltReason, words: Vec<Operand>) {
        let (failed, next) = (self.halt_block(reason, words), self.builder.create_block());
        self.builder.ins().brif(condition, failed, &[], next, &[]);
        self.start_block(next);
    }

    /// A cold block that will end the run, with these words in the buffer.
    pub fn halt_block(&mut self, reason: HaltReason, words: Vec<Operand>) -> Block {
        let block = self.builder.create_block();
        self.halt_blocks.push((block, reason, words));
        block
    }

    /// Fills the halt blocks. Each stores its words in the buffer, and all share one call of
    /// `halt`.
    pub fn cold_blocks(&mut self) {
        if let Some(halted) = self.halted {
            self.start_cold_block(halted);
            let null = self.constant(0);
            self.builder.ins().return_(&[null]);
        }
        if self.halt_blocks.is_empty() {
            return;
        }
        let halt = self.builder.create_block();
        let reason_param = self.builder.append_block_param(halt, I64);
        for (block, reason, words) in std::mem::take(&mut self.halt_blocks) {
            self.start_cold_block(block);
            self.store_in_buffer(&words, 0);
            let reason = self.constant(self.vm_context.add_halt_reason(reason) as i64);
            self.builder.ins().jump(halt, &[reason.into()]);
        }
        self.start_cold_block(halt);
        let buffer = self.builder.ins().stack_addr(I64, self.buffer, 0);
        let args = [self.pointer(from_ref(self.vm_context)), buffer, reason_param];
        let null = self.call_helper(self.vm_context.halt, self.halt_signature, &args);
        self.builder.ins().return_(&[null]);
    }

    fn start_cold_block(&mut self, block: Block) {
        self.builder.set_cold_block(block);
        self.start_block(block);
    }

    fn call_helper(&mut self, helper: *const (), signature: SigRef, args: &[Value]) -> Value {
        let helper = self.pointer(helper);
        let call = self.builder.ins().call_indirect(signature, helper, args);
        self.builder.inst_results(call)[0]
    }

    /// Goes to `failed` if the call gave null, and otherwise takes its results from the buffer.
    fn finish_call(&mut self, memory: Value, failed: Block, results: &[Reg]) {
        let next = self.builder.create_block();
        self.builder.ins().brif(memory, next, &[], failed, &[]);
        self.start_block(next);
        self.set_memory(memory);
        for (index, &reg) in results.iter().enumerate() {
            let value =
                self.builder.ins().stack_load(I64, I64, self.buffer, index as i32 * WORD_SIZE);
            self.write(reg, value);
        }
    }

    /// Stores the arguments, makes room for so many results, and gives the buffer's address.
    fn fill_buffer(&mut self, args: &[Word], results: usize) -> Value {
        let words: Vec<_> = args.iter().map(|&word| self.operand(word)).collect();
        self.store_in_buffer(&words, results);
        self.builder.ins().stack_addr(I64, self.buffer, 0)
    }

    fn store_in_buffer(&mut self, words: &[Operand], results: usize) {
        let size = &mut self.builder.func.sized_stack_slots[self.buffer].size;
        *size = (*size).max(words.len().max(results) as u32 * WORD_SIZE as u32);
        for (index, &word) in words.iter().enumerate() {
            let value = self.value(word);
            self.builder.ins().stack_store(I64, value, self.buffer, index as i32 * WORD_SIZE);
        }
    }
}
