//! Turns one function of the IR into bytecode, in a single walk.

use super::bytecode::{
    Call, CallId, Code, HostCall, HostCallId, Instruction, Pc, Place, Routine, Slots, Thaw, ThawId,
};
use super::registers::{Registers, Slot};
use crate::engine::Engine;
use crate::engine::tiering::{RegionId, Tiering};
use crate::ir::{
    Address, BinaryOp, CheckedOp, FunctionId, Label, Op, Reg, ServiceId, SiteId, Stmt, Usage,
    Width, Word,
};

/// How a function is entered, which says when its frozen words can be read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// It writes them as it goes, so they are read in place, or just before each outermost loop.
    Entry,
    /// They are all written, and are read on its first call.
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
        let own_slots = self.registers.reserve(function.registers + 1);
        let mut translator = Translator {
            code: &mut self.code,
            registers: &mut self.registers,
            tiering: &mut self.tiering,
            discard: Slot(own_slots.end - 1),
            slots: own_slots.clone().map(Slot).collect(),
            usage,
            region,
            thaw: None,
            targets: Vec::new(),
            open_labels: Vec::new(),
            exits: Vec::new(),
            cold: Vec::new(),
        };
        if role == Role::Callee {
            translator.begin_thaw();
        }
        let first = translator.here();
        translator.body(&function.body);
        translator.finish(first);
        let Translator { slots, exits, .. } = translator;
        let end = self.code.instructions.len() as Pc;
        let routine =
            Routine { start, end, region, own_slots, slots, kept: None, exits, active: 0 };
        self.code.routines[id.0 as usize] = Some(routine);
        self.tiering.translated(region, &mut self.code);
    }
}

struct Translator<'a> {
    code: &'a mut Code,
    registers: &'a mut Registers,
    tiering: &'a mut Tiering,
    usage: Usage,
    slots: Vec<Slot>,
    /// Takes the results that nothing wants.
    discard: Slot,
    region: RegionId,
    /// The group that loads the frozen words of this code, if one does.
    thaw: Option<ThawId>,
    /// Where each stand-in for a jump's target has turned out to be.
    targets: Vec<Pc>,
    open_labels: Vec<(Label, Pc)>,
    exits: Vec<(Label, Pc)>,
    /// Branches that end in a trap, which go after the rest so that the hot path falls through.
    cold: Vec<(Pc, &'a [Stmt])>,
}

/// A comparison to branch on.
type Test = (BinaryOp, Word, Word);

impl<'a> Translator<'a> {
    fn body(&mut self, mut rest: &'a [Stmt]) {
        loop {
            rest = match rest {
                [] => return,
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
            Stmt::Set(to, Op::Copy(from)) => Instruction::Copy(self.slot(to), self.word(from)),
            Stmt::Set(to, Op::Binary(op, a, b)) => {
                binary(op)(self.slot(to), self.word(a), self.word(b))
            }
            Stmt::Set(to, Op::Select(test, a, b)) => {
                Instruction::Select(self.slot(to), self.word(test), self.word(a), self.word(b))
            }
            Stmt::Set(to, Op::Load(address)) => self.load(self.slot(to), address),
            Stmt::Store(address, value) => self.store(value, address),
            Stmt::Checked { op, to, left, right, trap, site } => {
                let trap = self.host_call(trap, &[left, right], site);
                checked(op)(self.slot(to), self.word(left), self.word(right), trap)
            }
            Stmt::If(tested, ref then, ref otherwise) => {
                return self.branch((BinaryOp::Ne, tested, Word::Const(0)), then, otherwise);
            }
            Stmt::Block(label, ref body) => return self.labelled(label, |this| this.body(body)),
            Stmt::Loop { label, ref body, site, polls } => {
                return self
                    .labelled(label, |this| this.repeat(label, body, polls.then_some(site)));
            }
            Stmt::Break(label) => Instruction::Jump(self.exit(label)),
            Stmt::Call { function, ref args, ref results, site } => {
                let args = self.list(args.iter().copied());
                let results = self.list(results.iter().copied().map(Word::Reg));
                self.code.calls.push(Call { function, args, results, site, region: self.region });
                Instruction::Call(CallId(self.code.calls.len() as u32 - 1))
            }
            Stmt::Return(ref words) => Instruction::Return(self.list(words.iter().copied())),
            Stmt::Host { service, ref args, result, site } => {
                let to = result.map_or(self.discard, |reg| self.slot(reg));
                Instruction::Host(to, self.host_call(service, args, site))
            }
            Stmt::Trap { service, ref args, site } => {
                Instruction::Trap(self.host_call(service, args, site))
            }
        };
        self.emit(instruction);
    }

    /// Costs no instruction where a group loads the word and the register can be its very slot.
    fn frozen(&mut self, to: Reg, address: u32) {
        let Some(thaw) = self.thaw else {
            return self.emit(Instruction::LoadFixed(self.slot(to), address));
        };
        let slot = self.registers.frozen(address);
        self.code.thaws[thaw.0 as usize].words.push((slot, address));
        if self.usage.is_temporary(to) {
            self.slots[to.index()] = slot;
        } else {
            self.emit(Instruction::Copy(self.slot(to), slot));
        }
    }

    fn begin_thaw(&mut self) {
        let thaw = ThawId(self.code.thaws.len() as u32);
        self.code.thaws.push(Thaw::default());
        self.emit(Instruction::Thaw(thaw));
        self.thaw = Some(thaw);
    }

    fn load(&mut self, to: Slot, address: Address) -> Instruction {
        match (address.width, fixed(address)) {
            (Width::U8, _) => Instruction::LoadByte(to, self.place(address)),
            (Width::U32, _) => Instruction::LoadHalf(to, self.place(address)),
            (Width::I64, None) => Instruction::LoadFull(to, self.place(address)),
            (Width::I64, Some(address)) => Instruction::LoadFixed(to, address),
        }
    }

    fn store(&mut self, value: Word, address: Address) -> Instruction {
        let from = self.word(value);
        match (address.width, fixed(address)) {
            (Width::U8, _) => Instruction::StoreByte(from, self.place(address)),
            (Width::U32, _) => Instruction::StoreHalf(from, self.place(address)),
            (Width::I64, None) => Instruction::StoreFull(from, self.place(address)),
            (Width::I64, Some(address)) => Instruction::StoreFixed(from, address),
        }
    }

    fn branch(&mut self, test: Test, then: &'a [Stmt], otherwise: &'a [Stmt]) {
        for (truth, arm, other) in [(true, then, otherwise), (false, otherwise, then)] {
            let target = match arm {
                [Stmt::Break(label)] => self.exit(*label),
                [before @ .., Stmt::Trap { .. }] if before.iter().all(is_plain) => {
                    let target = self.new_target();
                    self.cold.push((target, arm));
                    target
                }
                _ => continue,
            };
            self.jump_if(test, truth, target);
            return self.body(other);
        }
        let (truth, first, second) =
            if then.is_empty() { (false, otherwise, then) } else { (true, then, otherwise) };
        let (skip, end) = (self.new_target(), self.new_target());
        self.jump_if(test, !truth, skip);
        self.body(first);
        if !second.is_empty() && !first.last().is_some_and(Stmt::is_jump) {
            self.emit(Instruction::Jump(end));
        }
        self.arrive(skip);
        self.body(second);
        self.arrive(end);
    }

    fn jump_if(&mut self, (op, a, b): Test, truth: bool, target: Pc) {
        let (a, b) = (self.word(a), self.word(b));
        self.emit(match (op, truth) {
            (BinaryOp::Eq, true) | (BinaryOp::Ne, false) => Instruction::JumpIfEq(a, b, target),
            (BinaryOp::Ne, true) | (BinaryOp::Eq, false) => Instruction::JumpIfNe(a, b, target),
            (BinaryOp::Lt, true) => Instruction::JumpIfLt(a, b, target),
            (BinaryOp::Lt, false) => Instruction::JumpIfLe(b, a, target),
            (BinaryOp::Le, true) => Instruction::JumpIfLe(a, b, target),
            (BinaryOp::Le, false) => Instruction::JumpIfLt(b, a, target),
            (_, true) => Instruction::JumpIfBelow(a, b, target),
            (_, false) => Instruction::JumpUnlessBelow(a, b, target),
        });
    }

    fn labelled(&mut self, label: Label, emit_body: impl FnOnce(&mut Self)) {
        let end = self.new_target();
        self.open_labels.push((label, end));
        emit_body(self);
        self.open_labels.pop();
        self.arrive(end);
        self.exits.push((label, self.here()));
    }

    fn repeat(&mut self, label: Label, body: &'a [Stmt], poll: Option<SiteId>) {
        let (outer_region, outer_thaw) = (self.region, self.thaw);
        if outer_thaw.is_none() {
            self.begin_thaw();
        }
        let head = self.here();
        self.region = self.tiering.add_loop(outer_region, label, head);
        self.body(body);
        self.emit(match poll {
            Some(site) => Instruction::PollAndRepeat(head, self.region, site),
            None => Instruction::Repeat(head, self.region),
        });
        self.tiering.set_span(self.region, head..self.here());
        (self.region, self.thaw) = (outer_region, outer_thaw);
    }

    fn finish(&mut self, start: Pc) {
        self.tiering.set_span(self.region, start..self.here());
        self.thaw = None;
        for (target, arm) in std::mem::take(&mut self.cold) {
            self.arrive(target);
            self.body(arm);
        }
        // Going backward, whatever a jump lands on has been resolved already.
        let code = &mut self.code.instructions;
        for pc in (start as usize..code.len()).rev() {
            let mut instruction = code[pc];
            let always_jumps = matches!(instruction, Instruction::Jump(_));
            let Some(target) = instruction.forward_target() else { continue };
            *target = self.targets[*target as usize];
            match code.get(*target as usize) {
                Some(&Instruction::Jump(onward)) => *target = onward,
                Some(
                    &landing @ (Instruction::Repeat(..)
                    | Instruction::PollAndRepeat(..)
                    | Instruction::Return(_)),
                ) if always_jumps => instruction = landing,
                _ => {}
            }
            code[pc] = instruction;
        }
    }

    fn exit(&self, label: Label) -> Pc {
        self.open_labels
            .iter()
            .rfind(|open| open.0 == label)
            .expect("a break is inside its label")
            .1
    }

    fn new_target(&mut self) -> Pc {
        self.targets.push(0);
        self.targets.len() as Pc - 1
    }

    fn arrive(&mut self, target: Pc) {
        self.targets[target as usize] = self.here();
    }

    fn here(&self) -> Pc {
        self.code.instructions.len() as Pc
    }

    fn emit(&mut self, instruction: Instruction) {
        self.code.instructions.push(instruction);
    }

    fn slot(&self, reg: Reg) -> Slot {
        self.slots[reg.index()]
    }

    fn word(&mut self, word: Word) -> Slot {
        match word {
            Word::Reg(reg) => self.slot(reg),
            Word::Const(value) => self.registers.constant(value),
        }
    }

    fn place(&mut self, Address { base, index, offset, .. }: Address) -> Place {
        Place { base: self.word(base), index: self.word(index), offset }
    }

    fn list(&mut self, words: impl Iterator<Item = Word>) -> Slots {
        let start = self.code.slot_lists.len() as u32;
        for word in words {
            let slot = self.word(word);
            self.code.slot_lists.push(slot);
        }
        Slots { start, end: self.code.slot_lists.len() as u32 }
    }

    fn host_call(&mut self, service: ServiceId, args: &[Word], site: SiteId) -> HostCallId {
        let args = self.list(args.iter().copied());
        self.code.host_calls.push(HostCall { service, args, site });
        HostCallId(self.code.host_calls.len() as u32 - 1)
    }
}

fn is_plain(stmt: &Stmt) -> bool {
    matches!(stmt, Stmt::Set(..) | Stmt::Store(..) | Stmt::Host { .. })
}

fn fixed(address: Address) -> Option<u32> {
    address.fixed()?.try_into().ok()
}

fn binary(op: BinaryOp) -> fn(Slot, Slot, Slot) -> Instruction {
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

fn checked(op: CheckedOp) -> fn(Slot, Slot, Slot, HostCallId) -> Instruction {
    match op {
        CheckedOp::Add => Instruction::CheckedAdd,
        CheckedOp::Sub => Instruction::CheckedSub,
        CheckedOp::Mul => Instruction::CheckedMul,
        CheckedOp::Div => Instruction::CheckedDiv,
        CheckedOp::Rem => Instruction::CheckedRem,
    }
}
