//! Turns one optimised function of the IR into Cranelift's IR.
//!
//! Compiling costs microseconds for each instruction, block and variable, so it makes few of them.

use std::ptr::from_ref;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{
    self as clif, AbiParam, Block, InstBuilder, MemFlagsData, SigRef, Signature, StackSlot,
    StackSlotData, StackSlotKind, Value,
};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};

use super::Unit;
use crate::engine::bridge::{Bridge, Request};
use crate::ir::{Address, Function, Label, Op, Reg, SiteId, Stmt, Usage, Width, Word};

/// Of an entry, and of the helper that calls a service.
const ENTRY_PARAMS: usize = 5;
const HALT_PARAMS: usize = 3;

pub(super) fn generate(
    function: &Function,
    unit: Unit,
    bridge: &Bridge,
    target: &mut clif::Function,
    context: &mut FunctionBuilderContext,
    config: TargetFrontendConfig,
) {
    let signature = |params| Signature {
        params: vec![AbiParam::new(I64); params],
        returns: vec![AbiParam::new(I64)],
        call_conv: config.default_call_conv,
    };
    target.signature = signature(ENTRY_PARAMS);
    let mut builder = FunctionBuilder::new(target, context);
    let start = builder.create_block();
    builder.append_block_params_for_function_params(start);
    builder.switch_to_block(start);
    builder.seal_block(start);
    let &[memory, results, room, ..] = builder.block_params(start) else { unreachable!() };
    let scratch = StackSlotData::new(StackSlotKind::ExplicitSlot, 8, 3);
    let mut generator = Generator {
        bridge,
        usage: Usage::of(function),
        homes: vec![Home::Nowhere; function.registers as usize],
        memory: builder.declare_var(I64),
        address_limit: builder.declare_var(I64),
        results,
        room,
        buffer: builder.create_sized_stack_slot(scratch),
        entry_signature: builder.import_signature(signature(ENTRY_PARAMS)),
        halt_signature: builder.import_signature(signature(HALT_PARAMS)),
        labels: Vec::new(),
        failures: Vec::new(),
        halted: None,
        outside_memory: None,
        reachable: true,
        builder,
    };
    generator.adopt_memory(memory);
    if unit == Unit::Function {
        generator.admit_call();
    }
    for param in 0..function.params {
        let value = generator.builder.ins().load(I64, trusted(), results, param as i32 * 8);
        generator.write(Reg(param), value);
    }
    generator.body(&function.body);
    generator.cold_blocks();
    generator.builder.finalize(config);
}

pub(super) struct Generator<'a> {
    pub builder: FunctionBuilder<'a>,
    bridge: &'a Bridge,
    usage: Usage,
    homes: Vec<Home>,
    memory: Variable,
    address_limit: Variable,
    /// The caller's buffer.
    results: Value,
    /// How many more calls may be nested.
    room: Value,
    /// This function's buffer, for the calls that it makes.
    buffer: StackSlot,
    entry_signature: SigRef,
    halt_signature: SigRef,
    /// The enclosing labels, each with the block after it once something goes there.
    labels: Vec<(Label, Option<Block>)>,
    /// The cold blocks to fill, each with the words that its request needs.
    failures: Vec<(Block, Request, Vec<Operand>)>,
    /// The block that returns null.
    halted: Option<Block>,
    /// The block that every failed check of an address goes to.
    outside_memory: Option<Block>,
    /// Whether the current block still lacks its last instruction.
    reachable: bool,
}

/// Where a register's value is. A temporary needs no variable, and those are costly.
#[derive(Clone, Copy)]
enum Home {
    Nowhere,
    Value(Value),
    Variable(Variable),
}

/// A word as it was at some point. A constant is made where it is used, to become an immediate.
#[derive(Clone, Copy)]
pub(super) enum Operand {
    Value(Value),
    Const(i64),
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
                let value = self.checked(op, a, b, Request::Trap { service: trap, args: 2, site });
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
                self.repeat(body, polls.then_some(site));
                self.close_label();
            }
            Stmt::Break(label) => {
                let after = self.after(label);
                self.jump(after);
            }
            Stmt::Call { function, ref args, ref results, site } => {
                let buffer = self.fill_buffer(args, results.len());
                let entry = self.pointer(self.bridge.functions[function.0 as usize].as_ptr());
                let entry = self.builder.ins().load(I64, trusted(), entry, 0);
                let room = self.builder.ins().iadd_imm_s(self.room, -1);
                let id = self.constant(function.0.into());
                let args = [self.memory(), buffer, room, id, self.pointer(from_ref(self.bridge))];
                let call = self.builder.ins().call_indirect(self.entry_signature, entry, &args);
                let failed = self.failure(Request::Unwind(site), Vec::new());
                self.finish_call(self.builder.inst_results(call)[0], failed, results);
            }
            Stmt::Host { service, ref args, result, site } => {
                let buffer = self.fill_buffer(args, 1);
                let service = self.constant(self.bridge.services[service.0 as usize] as i64);
                let (count, site) =
                    (self.constant(args.len() as i64), self.constant(site.0.into()));
                let args = [buffer, service, count, site];
                let memory = self.call_helper(self.bridge.serve, self.entry_signature, &args);
                let failed = *self.halted.get_or_insert_with(|| self.builder.create_block());
                self.finish_call(memory, failed, result.as_slice());
            }
            Stmt::Return(ref words) => {
                for (index, &word) in words.iter().enumerate() {
                    let value = self.word(word);
                    self.builder.ins().store(trusted(), value, self.results, index as i32 * 8);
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
            Op::Load(address) => {
                let (pointer, offset) = self.address(address);
                match address.width {
                    Width::U8 => self.builder.ins().uload8(I64, trusted(), pointer, offset),
                    Width::U32 => self.builder.ins().uload32(trusted(), pointer, offset),
                    Width::I64 => self.builder.ins().load(I64, trusted(), pointer, offset),
                }
            }
            Op::Frozen(address) => self.op(Op::Load(Address {
                base: Word::Const(address.into()),
                index: Word::Const(0),
                offset: 0,
                width: Width::I64,
            })),
        }
    }

    fn store(&mut self, address: Address, word: Word) {
        let (value, (pointer, offset)) = (self.word(word), self.address(address));
        match address.width {
            Width::U8 => self.builder.ins().istore8(trusted(), value, pointer, offset),
            Width::U32 => self.builder.ins().istore32(trusted(), value, pointer, offset),
            Width::I64 => self.builder.ins().store(trusted(), value, pointer, offset),
        };
    }

    /// A pointer and an offset from it. The run ends instead if the address is not in memory.
    fn address(&mut self, address: Address) -> (Value, i32) {
        let is_in_memory = |fixed: &i64| (*fixed as u64) < self.bridge.address_limit.get();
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
        let outside =
            self.outside_memory.unwrap_or_else(|| self.failure(Request::OutsideMemory, Vec::new()));
        self.outside_memory = Some(outside);
        let next = self.builder.create_block();
        self.builder.ins().brif(is_outside, outside, &[], next, &[]);
        self.start(next);
    }

    /// Takes the base of memory as a crossing has left it, along with the limit on addresses.
    fn adopt_memory(&mut self, memory: Value) {
        let limit = self.pointer(self.bridge.address_limit.as_ptr());
        let limit = self.builder.ins().load(I64, trusted(), limit, 0);
        self.builder.def_var(self.memory, memory);
        self.builder.def_var(self.address_limit, limit);
    }

    fn branch(&mut self, tested: Word, then: &[Stmt], otherwise: &[Stmt]) {
        let condition = self.condition(tested);
        let arms = [then, otherwise];
        let direct = arms.map(|arm| self.direct_target(arm));
        let mut join = None;
        let blocks = [0, 1].map(|side| match direct[side] {
            Some(block) => block,
            None if arms[side].is_empty() => {
                *join.get_or_insert_with(|| self.builder.create_block())
            }
            None => self.builder.create_block(),
        });
        self.builder.ins().brif(condition, blocks[0], &[], blocks[1], &[]);
        self.reachable = false;
        for side in [0, 1] {
            if direct[side].is_none() && !arms[side].is_empty() {
                if self.reachable {
                    let join = *join.get_or_insert_with(|| self.builder.create_block());
                    self.jump(join);
                }
                if matches!(arms[side].last(), Some(Stmt::Trap { .. })) {
                    self.builder.set_cold_block(blocks[side]);
                }
                self.start(blocks[side]);
                self.body(arms[side]);
            }
        }
        self.join(join);
    }

    /// Where an arm goes, if it does nothing else.
    fn direct_target(&mut self, arm: &[Stmt]) -> Option<Block> {
        match *arm {
            [Stmt::Break(label)] => Some(self.after(label)),
            [Stmt::Trap { service, ref args, site }] => {
                let words = args.iter().map(|&word| self.operand(word)).collect();
                Some(self.failure(Request::Trap { service, args: args.len() as u32, site }, words))
            }
            _ => None,
        }
    }

    fn repeat(&mut self, body: &[Stmt], poll: Option<SiteId>) {
        let head = self.builder.create_block();
        self.builder.ins().jump(head, &[]);
        self.builder.switch_to_block(head);
        self.body(body);
        match poll {
            Some(site) if self.reachable => {
                let (stop, stopped) =
                    (self.stop_flag(), self.failure(Request::Stopped(site), vec![]));
                self.builder.ins().brif(stop, stopped, &[], head, &[]);
                self.reachable = false;
            }
            _ => self.jump(head),
        }
        self.builder.seal_block(head);
    }

    fn after(&mut self, label: Label) -> Block {
        let open = self.labels.iter_mut().rfind(|open| open.0 == label);
        let after = &mut open.expect("a break is inside its label").1;
        *after.get_or_insert_with(|| self.builder.create_block())
    }

    fn close_label(&mut self) {
        let after = self.labels.pop().and_then(|open| open.1);
        self.join(after);
    }

    /// Goes on in a block that others have gone to, if there is one.
    fn join(&mut self, block: Option<Block>) {
        if let Some(block) = block {
            self.jump(block);
            self.start(block);
        }
    }

    fn jump(&mut self, target: Block) {
        if std::mem::take(&mut self.reachable) {
            self.builder.ins().jump(target, &[]);
        }
    }

    /// Starts on a block to which nothing more will go.
    fn start(&mut self, block: Block) {
        self.builder.switch_to_block(block);
        self.builder.seal_block(block);
        self.reachable = true;
    }

    fn admit_call(&mut self) {
        let stop = self.stop_flag();
        let too_deep = self.builder.ins().icmp_imm_s(IntCC::SignedLessThan, self.room, 0);
        let refused = self.builder.ins().bor(stop, too_deep);
        self.fail_if(refused, Request::NotAdmitted, vec![Operand::Value(self.room)]);
    }

    fn stop_flag(&mut self) -> Value {
        let pointer = self.pointer(self.bridge.stop.as_ptr());
        let flag = self.builder.ins().load(I64, trusted(), pointer, 0);
        self.builder.ins().atomic_load(I8, trusted(), flag)
    }

    pub fn fail_if(&mut self, condition: Value, request: Request, words: Vec<Operand>) {
        let (failed, next) = (self.failure(request, words), self.builder.create_block());
        self.builder.ins().brif(condition, failed, &[], next, &[]);
        self.start(next);
    }

    fn failure(&mut self, request: Request, words: Vec<Operand>) -> Block {
        let block = self.builder.create_block();
        self.failures.push((block, request, words));
        block
    }

    /// Each failure stores its words, and all share the one call that halts.
    fn cold_blocks(&mut self) {
        if let Some(halted) = self.halted {
            self.start_cold(halted);
            let null = self.constant(0);
            self.builder.ins().return_(&[null]);
        }
        if self.failures.is_empty() {
            return;
        }
        let halt = self.builder.create_block();
        let request_param = self.builder.append_block_param(halt, I64);
        for (block, request, words) in std::mem::take(&mut self.failures) {
            self.start_cold(block);
            self.store_in_buffer(&words, 0);
            let request = self.constant(self.bridge.register(request) as i64);
            self.builder.ins().jump(halt, &[request.into()]);
        }
        self.start_cold(halt);
        let buffer = self.builder.ins().stack_addr(I64, self.buffer, 0);
        let null =
            self.call_helper(self.bridge.halt, self.halt_signature, &[buffer, request_param]);
        self.builder.ins().return_(&[null]);
    }

    fn start_cold(&mut self, block: Block) {
        self.builder.set_cold_block(block);
        self.start(block);
    }

    /// The bridge goes before the other arguments.
    fn call_helper(&mut self, helper: *const (), signature: SigRef, rest: &[Value]) -> Value {
        let (helper, bridge) = (self.pointer(helper), self.pointer(from_ref(self.bridge)));
        let call = self.builder.ins().call_indirect(signature, helper, &[&[bridge], rest].concat());
        self.builder.inst_results(call)[0]
    }

    fn finish_call(&mut self, memory: Value, failed: Block, results: &[Reg]) {
        let next = self.builder.create_block();
        self.builder.ins().brif(memory, next, &[], failed, &[]);
        self.start(next);
        self.adopt_memory(memory);
        for (index, &reg) in results.iter().enumerate() {
            let value = self.builder.ins().stack_load(I64, I64, self.buffer, index as i32 * 8);
            self.write(reg, value);
        }
    }

    /// Gives the buffer's address.
    fn fill_buffer(&mut self, args: &[Word], results: usize) -> Value {
        let words: Vec<_> = args.iter().map(|&word| self.operand(word)).collect();
        self.store_in_buffer(&words, results);
        self.builder.ins().stack_addr(I64, self.buffer, 0)
    }

    fn store_in_buffer(&mut self, words: &[Operand], results: usize) {
        let size = &mut self.builder.func.sized_stack_slots[self.buffer].size;
        *size = (*size).max(words.len().max(results) as u32 * 8);
        for (index, &word) in words.iter().enumerate() {
            let value = self.value(word);
            self.builder.ins().stack_store(I64, value, self.buffer, index as i32 * 8);
        }
    }

    fn write(&mut self, reg: Reg, value: Value) {
        if self.usage.is_temporary(reg) {
            self.homes[reg.index()] = Home::Value(value);
        } else {
            let variable = self.variable(reg);
            self.builder.def_var(variable, value);
        }
    }

    fn variable(&mut self, reg: Reg) -> Variable {
        if let Home::Variable(variable) = self.homes[reg.index()] {
            return variable;
        }
        let variable = self.builder.declare_var(I64);
        self.homes[reg.index()] = Home::Variable(variable);
        variable
    }

    fn operand(&mut self, word: Word) -> Operand {
        match word {
            Word::Const(value) => Operand::Const(value),
            Word::Reg(reg) => Operand::Value(match self.homes[reg.index()] {
                Home::Value(value) => value,
                _ => {
                    let variable = self.variable(reg);
                    self.builder.use_var(variable)
                }
            }),
        }
    }

    /// The word, or the comparison that it came from, which a branch then absorbs.
    fn condition(&mut self, word: Word) -> Value {
        let value = self.word(word);
        let graph = &self.builder.func.dfg;
        match graph.value_def(value).inst().map(|inst| graph.insts[inst]) {
            Some(clif::InstructionData::Unary { opcode: clif::Opcode::Uextend, arg }) => arg,
            _ => value,
        }
    }

    fn word(&mut self, word: Word) -> Value {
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

    fn pointer<T>(&mut self, pointer: *const T) -> Value {
        self.constant(pointer.expose_provenance() as i64)
    }

    fn memory(&mut self) -> Value {
        self.builder.use_var(self.memory)
    }
}

/// An access that is known to be in bounds.
fn trusted() -> MemFlagsData {
    MemFlagsData::new().with_notrap()
}
