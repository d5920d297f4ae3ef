//! Turns one optimised function of the IR into Cranelift's IR.
//!
//! Compiling costs microseconds for each instruction, block and variable, so this makes few of
//! them.

mod arithmetic;
mod calls;
mod control;
mod memory;
mod values;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    self as clif, AbiParam, Block, InstBuilder, MemFlagsData, SigRef, Signature, StackSlot,
    StackSlotData, StackSlotKind, Value,
};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};

use super::Unit;
use super::context::{HaltReason, VmContext};
use crate::engine::bridge::WORD_SIZE;
use crate::ir::{Address, Function, Label, Op, Reg, Stmt, Usage, Width, Word};
use values::{Binding, Operand};

/// How many parameters a compiled function has. The callback that runs a service has as many.
const FUNCTION_PARAMS: usize = 5;
/// How many parameters the callback that ends the run has.
const HALT_PARAMS: usize = 3;

pub(super) fn generate(
    function: &Function,
    unit: Unit,
    vm_context: &VmContext,
    target: &mut clif::Function,
    context: &mut FunctionBuilderContext,
    config: TargetFrontendConfig,
) {
    let signature = |params| Signature {
        params: vec![AbiParam::new(I64); params],
        returns: vec![AbiParam::new(I64)],
        call_conv: config.default_call_conv,
    };
    target.signature = signature(FUNCTION_PARAMS);
    let mut builder = FunctionBuilder::new(target, context);
    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    builder.seal_block(entry);
    let &[memory, results, depth_left, ..] = builder.block_params(entry) else { unreachable!() };
    // It starts as one word, and grows to fit the largest call.
    let buffer =
        StackSlotData::new(StackSlotKind::ExplicitSlot, WORD_SIZE as u32, WORD_SIZE.ilog2() as u8);
    let mut generator = Generator {
        vm_context,
        usage: Usage::of(function),
        bindings: vec![Binding::Unbound; function.registers as usize],
        memory: builder.declare_var(I64),
        address_limit: builder.declare_var(I64),
        results,
        depth_left,
        buffer: builder.create_sized_stack_slot(buffer),
        function_signature: builder.import_signature(signature(FUNCTION_PARAMS)),
        halt_signature: builder.import_signature(signature(HALT_PARAMS)),
        labels: Vec::new(),
        halt_blocks: Vec::new(),
        halted: None,
        outside_memory: None,
        reachable: true,
        builder,
    };
    generator.set_memory(memory);
    if unit == Unit::Function {
        generator.check_call();
    }
    for param in 0..function.params {
        let value = generator.builder.ins().load(I64, trusted(), results, param as i32 * WORD_SIZE);
        generator.write(Reg(param), value);
    }
    generator.body(&function.body);
    generator.cold_blocks();
    generator.builder.finalize(config);
}

struct Generator<'a> {
    builder: FunctionBuilder<'a>,
    vm_context: &'a VmContext,
    usage: Usage,
    bindings: Vec<Binding>,
    /// The base of memory.
    memory: Variable,
    address_limit: Variable,
    /// The caller's buffer, which brings the arguments and takes the results.
    results: Value,
    /// How many more calls may be nested.
    depth_left: Value,
    /// This function's buffer, for the calls that it makes.
    buffer: StackSlot,
    function_signature: SigRef,
    halt_signature: SigRef,
    /// The enclosing labels, each with the block after it once something goes there.
    labels: Vec<(Label, Option<Block>)>,
    /// The cold blocks to fill, each with the words that its reason needs.
    halt_blocks: Vec<(Block, HaltReason, Vec<Operand>)>,
    /// The block that returns null, for when a service has halted.
    halted: Option<Block>,
    /// The block that every failed check of an address goes to.
    outside_memory: Option<Block>,
    /// Whether the current block still lacks its last instruction.
    reachable: bool,
}

impl Generator<'_> {
    fn body(&mut self, body: &[Stmt]) {
        for stmt in body {
            if self.reachable {
                self.statement(stmt);
            }
        }
    }

    fn statement(&mut self, stmt: &Stmt) {
        match *stmt {
            Stmt::Set(to, op) => {
                let value = self.op(op);
                self.write(to, value);
            }
            Stmt::Store(address, word) => self.store(address, word),
            Stmt::Checked { op, to, left, right, trap, site } => {
                let (a, b) = (self.operand(left), self.operand(right));
                let value =
                    self.checked(op, a, b, HaltReason::Trap { service: trap, args: 2, site });
                self.write(to, value);
            }
            Stmt::If(tested, ref then, ref otherwise) => self.branch(tested, then, otherwise),
            Stmt::Block(label, ref body) => {
                self.labels.push((label, None));
                self.body(body);
                self.close_label();
            }
            Stmt::Loop { label, ref body, site, polls } => {
                self.labels.push((label, None));
                self.generate_loop(body, polls.then_some(site));
                self.close_label();
            }
            Stmt::Break(label) => {
                let target = self.break_target(label);
                self.jump(target);
            }
            Stmt::Call { function, ref args, ref results, site } => {
                self.call(function, args, results, site);
            }
            Stmt::Host { service, ref args, result, site } => {
                self.call_service(service, args, result, site);
            }
            Stmt::Return(ref words) => {
                for (index, &word) in words.iter().enumerate() {
                    let value = self.word(word);
                    self.builder.ins().store(
                        trusted(),
                        value,
                        self.results,
                        index as i32 * WORD_SIZE,
                    );
                }
                let memory = self.memory();
                self.builder.ins().return_(&[memory]);
                self.reachable = false;
            }
            Stmt::Trap { .. } => {
                let failed = self.direct_target(std::slice::from_ref(stmt));
                self.jump(failed.expect("a trap has a block"));
            }
        }
    }

    fn op(&mut self, op: Op) -> Value {
        match op {
            Op::Copy(word) => self.word(word),
            Op::Binary(op, a, b) => {
                let (a, b) = (self.operand(a), self.operand(b));
                self.binary(op, a, b)
            }
            Op::Select(tested, a, b) => {
                let (condition, a, b) = (self.condition(tested), self.word(a), self.word(b));
                self.builder.ins().select(condition, a, b)
            }
            Op::Load(address) => self.load(address),
            Op::Frozen(address) => self.load(Address {
                base: Word::Const(address.into()),
                index: Word::Const(0),
                offset: 0,
                width: Width::I64,
            }),
        }
    }
}

/// An access that is known to be in bounds.
fn trusted() -> MemFlagsData {
    MemFlagsData::new().with_notrap()
}
