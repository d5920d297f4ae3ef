//! Turns one function of the IR into bytecode, in a single walk.

mod control;

use super::bytecode::{
    BytecodeFunction, Call, CallId, Code, FrozenGroup, FrozenGroupId, Instruction, MemOperand, Pc,
    RegList, ServiceCall, ServiceCallId,
};
use super::registers::{RegisterFile, VmReg};
use crate::engine::Engine;
use crate::engine::tiering::{RegionId, Tiering};
use crate::ir::{
    Address, BinaryOp, CheckedOp, FunctionId, Label, Op, Reg, ServiceId, SiteId, Stmt, Usage,
    Width, Word,
};
use control::Target;

/// How a function is entered, which says when its frozen words can be read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// A run starts in it, and it writes the frozen words. So it loads each where it is used,
    /// except that an outermost loop loads its own just before it starts.
    Entry,
    /// It is called once the frozen words are written, and loads its own at its first call.
    Callee,
}

impl<H> Engine<'_, H> {
    #[cold]
    pub(in crate::engine) fn translate(&mut self, id: FunctionId, role: Role) {
        let function = &self.module.functions[id.0 as usize];
        let usage = Usage::of(function);
        let region = self.tiering.add_function(id, role);
        let start = self.code.instructions.len() as Pc;
        self.code.instructions.reserve(usage.statements);
        let own_registers = self.registers.reserve(function.registers + 1);
        let mut translator = Translator {
            code: &mut self.code,
            registers: &mut self.registers,
            tiering: &mut self.tiering,
            discard: VmReg(own_registers.end - 1),
            vm_registers: own_registers.clone().map(VmReg).collect(),
            last_reads: vec![0; own_registers.len()],
            cold_branch: None,
            usage,
            region,
            frozen_group: None,
            targets: Vec::new(),
            open_labels: Vec::new(),
            break_targets: Vec::new(),
            cold_arms: Vec::new(),
        };
        if role == Role::Callee {
            translator.begin_frozen_group();
        }
        let first = translator.here();
        translator.body(&function.body);
        let cold_start = translator.here();
        translator.finish(first);
        let Translator { vm_registers, break_targets, last_reads, .. } = translator;
        let end = self.code.instructions.len() as Pc;
        self.code.functions[id.0 as usize] = Some(BytecodeFunction {
            start,
            cold_start,
            last_reads,
            end,
            region,
            own_registers,
            registers: vm_registers,
            live_across_calls: None,
            break_targets,
            activations: 0,
        });
        self.tiering.on_translated(region, &mut self.code);
    }
}

struct Translator<'a> {
    code: &'a mut Code,
    registers: &'a mut RegisterFile,
    tiering: &'a mut Tiering,
    usage: Usage,
    /// The VM's register for each of the IR's.
    vm_registers: Vec<VmReg>,
    /// See [`BytecodeFunction::last_reads`].
    last_reads: Vec<Pc>,
    /// While a cold arm is being translated, the branch that leads to it.
    cold_branch: Option<Pc>,
    /// Takes the results that nothing wants.
    discard: VmReg,
    /// The innermost loop or function around this point.
    region: RegionId,
    /// The group that loads the frozen words of this code, if one does.
    frozen_group: Option<FrozenGroupId>,
    /// The place that each [`Target`] has been bound to.
    targets: Vec<Pc>,
    /// The enclosing blocks and loops, each with the target after its end.
    open_labels: Vec<(Label, Target)>,
    /// The finished blocks and loops, each with the place after its end.
    break_targets: Vec<(Label, Pc)>,
    /// Branches that end in a trap, which go after the rest so that the hot path falls through.
    /// Each has the place of its branch.
    cold_arms: Vec<(Target, Pc, &'a [Stmt])>,
}

impl<'a> Translator<'a> {
    fn body(&mut self, mut rest: &'a [Stmt]) {
        loop {
            rest = match rest {
                [] => return,
                // A comparison that only a branch reads is fused with it.
                [
                    Stmt::Set(to, Op::Binary(op, a, b)),
                    Stmt::If(tested, then, otherwise),
                    rest @ ..,
                ] if op.is_comparison()
                    && *tested == Word::Reg(*to)
                    && self.usage.reads(*to) == 1 =>
                {
                    self.branch((*op, *a, *b), then, otherwise);
                    rest
                }
                [stmt, rest @ ..] => {
                    self.statement(stmt);
                    rest
                }
            };
        }
    }

    fn statement(&mut self, stmt: &'a Stmt) {
        let instruction = match *stmt {
            Stmt::Set(to, Op::Frozen(address)) => return self.frozen(to, address),
            Stmt::Set(to, Op::Copy(from)) => Instruction::Copy(self.register(to), self.word(from)),
            Stmt::Set(to, Op::Binary(op, a, b)) => {
                binary(op)(self.register(to), self.word(a), self.word(b))
            }
            Stmt::Set(to, Op::Select(test, a, b)) => {
                Instruction::Select(self.register(to), self.word(test), self.word(a), self.word(b))
            }
            Stmt::Set(to, Op::Load(address)) => self.load(self.register(to), address),
            Stmt::Store(address, value) => self.store(value, address),
            Stmt::Checked { op, to, left, right, trap, site } => {
                let trap = self.service_call(trap, &[left, right], site);
                checked(op)(self.register(to), self.word(left), self.word(right), trap)
            }
            Stmt::If(tested, ref then, ref otherwise) => {
                return self.branch((BinaryOp::Ne, tested, Word::Const(0)), then, otherwise);
            }
            Stmt::Block(label, ref body) => return self.labelled(label, |this| this.body(body)),
            Stmt::Loop { label, ref body, site, polls } => {
                return self.labelled(label, |this| {
                    this.translate_loop(label, body, polls.then_some(site))
                });
            }
            Stmt::Break(label) => Instruction::Jump(self.break_target(label)),
            Stmt::Call { function, ref args, ref results, site } => {
                let args = self.list(args.iter().copied());
                let results = self.list(results.iter().copied().map(Word::Reg));
                self.code.calls.push(Call { function, args, results, site, region: self.region });
                Instruction::Call(CallId(self.code.calls.len() as u32 - 1))
            }
            Stmt::Return(ref words) => Instruction::Return(self.list(words.iter().copied())),
            Stmt::Host { service, ref args, result, site } => {
                let to = result.map_or(self.discard, |reg| self.register(reg));
                Instruction::CallService(to, self.service_call(service, args, site))
            }
            Stmt::Trap { service, ref args, site } => {
                Instruction::Trap(self.service_call(service, args, site))
            }
        };
        self.emit(instruction);
    }

    /// Inside a group, a register that is written nowhere else becomes an alias of the one that
    /// caches the word, so that reading a frozen word takes no instruction.
    fn frozen(&mut self, to: Reg, address: u32) {
        let Some(group) = self.frozen_group else {
            return self.emit(Instruction::LoadFixed(self.register(to), address));
        };
        let cache = self.registers.frozen(address);
        self.code.frozen_groups[group.0 as usize].words.push((cache, address));
        if self.usage.is_temporary(to) {
            self.vm_registers[to.index()] = cache;
        } else {
            self.emit(Instruction::Copy(self.register(to), cache));
        }
    }

    fn begin_frozen_group(&mut self) {
        let group = FrozenGroupId(self.code.frozen_groups.len() as u32);
        self.code.frozen_groups.push(FrozenGroup::default());
        self.emit(Instruction::LoadFrozen(group));
        self.frozen_group = Some(group);
    }

    fn load(&mut self, to: VmReg, address: Address) -> Instruction {
        match (address.width, fixed(address)) {
            (Width::U8, _) => Instruction::LoadU8(to, self.mem_operand(address)),
            (Width::U32, _) => Instruction::LoadU32(to, self.mem_operand(address)),
            (Width::I64, None) => Instruction::LoadI64(to, self.mem_operand(address)),
            (Width::I64, Some(address)) => Instruction::LoadFixed(to, address),
        }
    }

    fn store(&mut self, value: Word, address: Address) -> Instruction {
        let from = self.word(value);
        match (address.width, fixed(address)) {
            (Width::U8, _) => Instruction::StoreU8(from, self.mem_operand(address)),
            (Width::U32, _) => Instruction::StoreU32(from, self.mem_operand(address)),
            (Width::I64, None) => Instruction::StoreI64(from, self.mem_operand(address)),
            (Width::I64, Some(address)) => Instruction::StoreFixed(from, address),
        }
    }

    fn here(&self) -> Pc {
        self.code.instructions.len() as Pc
    }

    fn emit(&mut self, instruction: Instruction) {
        self.code.instructions.push(instruction);
    }

    fn register(&self, reg: Reg) -> VmReg {
        self.vm_registers[reg.index()]
    }

    fn word(&mut self, word: Word) -> VmReg {
        match word {
            Word::Reg(reg) => {
                let place = self.cold_branch.unwrap_or(self.here());
                let last_read = &mut self.last_reads[reg.index()];
                *last_read = place.max(*last_read);
                self.register(reg)
            }
            Word::Const(value) => self.registers.constant(value),
        }
    }

    fn mem_operand(&mut self, Address { base, index, offset, .. }: Address) -> MemOperand {
        MemOperand { base: self.word(base), index: self.word(index), offset }
    }

    fn list(&mut self, words: impl Iterator<Item = Word>) -> RegList {
        let start = self.code.register_lists.len() as u32;
        for word in words {
            let register = self.word(word);
            self.code.register_lists.push(register);
        }
        RegList { start, end: self.code.register_lists.len() as u32 }
    }

    fn service_call(&mut self, service: ServiceId, args: &[Word], site: SiteId) -> ServiceCallId {
        let args = self.list(args.iter().copied());
        self.code.service_calls.push(ServiceCall { service, args, site });
        ServiceCallId(self.code.service_calls.len() as u32 - 1)
    }
}

fn fixed(address: Address) -> Option<u32> {
    address.fixed()?.try_into().ok()
}

fn binary(op: BinaryOp) -> fn(VmReg, VmReg, VmReg) -> Instruction {
    match op {
        BinaryOp::Add => Instruction::Add,
        BinaryOp::Sub => Instruction::Sub,
        BinaryOp::Mul => Instruction::Mul,
        BinaryOp::MulHigh => Instruction::MulHigh,
        BinaryOp::And => Instruction::And,
        BinaryOp::Or => Instruction::Or,
        BinaryOp::Xor => Instruction::Xor,
        BinaryOp::Shl => Instruction::Shl,
        BinaryOp::Shr => Instruction::Shr,
        BinaryOp::Min => Instruction::Min,
        BinaryOp::Max => Instruction::Max,
        BinaryOp::Eq => Instruction::Eq,
        BinaryOp::Ne => Instruction::Ne,
        BinaryOp::Lt => Instruction::Lt,
        BinaryOp::Le => Instruction::Le,
        BinaryOp::Below => Instruction::Below,
    }
}

fn checked(op: CheckedOp) -> fn(VmReg, VmReg, VmReg, ServiceCallId) -> Instruction {
    match op {
        CheckedOp::Add => Instruction::CheckedAdd,
        CheckedOp::Sub => Instruction::CheckedSub,
        CheckedOp::Mul => Instruction::CheckedMul,
        CheckedOp::Div => Instruction::CheckedDiv,
        CheckedOp::Rem => Instruction::CheckedRem,
    }
}
