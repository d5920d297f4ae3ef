//! Speeds the VM up on x86-64 by pasting a few machine instructions for each of its own.
//!
//! That takes a hundredth of the time that Cranelift does, and most runs end before Cranelift would
//! pay. The code works on the VM's registers, and trusts addresses as compiled code does. Whatever
//! is rare or wrong it leaves to the VM, by returning the place of that instruction.

#![allow(unsafe_code)]

use std::sync::atomic::AtomicBool;

use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi, VecAssembler, dynasm};
use memmap2::{Mmap, MmapMut};

use super::bytecode::{Instruction, Pc, Place};
use super::registers::{Registers, Slot};

/// Takes the registers, the memory, where to start, the fuel and the stop flag.
type Entry = unsafe extern "sysv64" fn(*mut i64, *mut u8, *const u8, &mut i64, &AtomicBool) -> Pc;

pub(crate) struct Templates {
    code: Mmap,
    /// Where in the code each instruction starts, or 0 if it cannot be entered there.
    starts: Vec<u32>,
    /// How many registers there were.
    registers: usize,
}

macro_rules! asm {
    ($paster:expr; $($code:tt)*) => {
        dynasm!($paster.code
            ; .arch x64
            ; .alias slots, rdi; .alias memory, rsi
            ; .alias fuel, r9; .alias stop, r10; .alias fuel_home, r11
            ; $($code)*
        )
    };
}

/// An instruction whose last operand is a slot: an immediate, if that is a small constant.
macro_rules! with_slot {
    ($paster:expr; $op:ident $register:ident, $slot:expr) => {
        match $paster.immediate($slot) {
            Some(constant) => asm!($paster; $op $register, constant),
            None => asm!($paster; $op $register, [slots + offset($slot)]),
        }
    };
}

impl Templates {
    /// Gives `None` where executable memory is not to be had.
    pub fn paste(instructions: &[Instruction], registers: &Registers) -> Option<Self> {
        let mut code = VecAssembler::new_with_capacity(
            0,
            instructions.len() * 32,
            0,
            0,
            instructions.len(),
            0,
            instructions.len(),
        );
        let mut labels = vec![None; instructions.len()];
        for target in instructions.iter().filter_map(|instruction| instruction.target()) {
            labels[target as usize].get_or_insert_with(|| code.new_dynamic_label());
        }
        let (leave, constants) = (code.new_dynamic_label(), registers.constants());
        i32::try_from(constants.len() * 8).ok()?;
        let mut paster =
            Paster { code, labels, constants, leave, detours: Vec::new(), pc: 0, held: None };
        let starts = paster.paste(instructions);
        let bytes = paster.code.finalize().ok()?;
        let mut code = MmapMut::map_anon(bytes.len()).ok()?;
        code.copy_from_slice(&bytes);
        Some(Self { code: code.make_exec().ok()?, starts, registers: paster.constants.len() })
    }

    /// How many instructions there were.
    pub fn covers(&self) -> usize {
        self.starts.len()
    }

    /// Runs from an instruction up to one that the VM must carry out, and gives that.
    #[inline]
    pub fn run(
        &self,
        pc: Pc,
        registers: &mut [i64],
        memory: &mut [u8],
        fuel: &mut i64,
        stop: &AtomicBool,
    ) -> Pc {
        let Some(&start @ 1..) = self.starts.get(pc as usize) else { return pc };
        assert!(registers.len() >= self.registers);
        // SAFETY: the code begins with an `Entry`, and `start` is the start of a template. Those touch
        // only slots that there are. That addresses are inside memory is lowering's promise.
        unsafe {
            let entry = std::mem::transmute::<*const u8, Entry>(self.code.as_ptr());
            let start = self.code.as_ptr().add(start as usize);
            entry(registers.as_mut_ptr(), memory.as_mut_ptr(), start, fuel, stop)
        }
    }
}

struct Paster {
    code: VecAssembler<X64Relocation>,
    /// One for each instruction that is jumped to.
    labels: Vec<Option<DynamicLabel>>,
    constants: Vec<Option<i64>>,
    /// Returns the place that is in `eax`.
    leave: DynamicLabel,
    /// The ways out to the VM that are still to be written.
    detours: Vec<(DynamicLabel, Pc)>,
    pc: Pc,
    /// The slot whose value is in `rax` too.
    held: Option<Slot>,
}

fn offset(slot: Slot) -> i32 {
    slot.0 as i32 * 8
}

impl Paster {
    fn paste(&mut self, instructions: &[Instruction]) -> Vec<u32> {
        asm!(self; mov fuel_home, rcx; mov stop, r8; mov fuel, [fuel_home]; jmp rdx);
        asm!(self; =>self.leave; mov [fuel_home], fuel; ret);
        let mut starts = Vec::with_capacity(instructions.len());
        for (pc, &instruction) in instructions.iter().enumerate() {
            if let Some(label) = self.labels[pc] {
                self.held = None;
                asm!(self; =>label);
            }
            starts.push(if self.held.is_none() { self.code.offset().0 as u32 } else { 0 });
            if self.labels[pc].is_some() {
                // Fuel is burnt for all up to the next label, which is near enough.
                let stretch =
                    self.labels[pc + 1..].iter().take_while(|label| label.is_none()).count();
                asm!(self; sub fuel, 1 + stretch as i32);
            }
            self.pc = pc as Pc;
            self.instruction(instruction);
        }
        for (label, pc) in std::mem::take(&mut self.detours) {
            asm!(self; =>label; mov eax, pc as i32; jmp =>self.leave);
        }
        starts
    }

    fn instruction(&mut self, instruction: Instruction) {
        use Instruction::*;
        macro_rules! operation {
            ($to:expr, $a:expr, $op:ident $b:expr $(; $($then:tt)*)?) => {{
                self.fetch($a);
                with_slot!(self; $op rax, $b);
                $(asm!(self; $($then)*);)?
                self.keep($to);
            }};
        }
        macro_rules! with_rcx {
            ($to:expr, $a:expr, $b:expr; $($then:tt)*) => {{
                self.fetch($a);
                with_slot!(self; mov rcx, $b);
                asm!(self; $($then)*);
                self.keep($to);
            }};
        }
        macro_rules! branch {
            ($jump:ident, $a:expr, $b:expr, $target:expr) => {{
                self.fetch($a);
                with_slot!(self; cmp rax, $b);
                let target = self.label($target);
                asm!(self; $jump =>target);
            }};
        }
        let needs_vm = matches!(
            instruction,
            CheckedAdd(..) | CheckedSub(..) | CheckedMul(..) | CheckedDiv(..) | CheckedRem(..)
        );
        let vm = if needs_vm { self.detour() } else { self.leave };
        match instruction {
            Copy(to, from) => {
                self.fetch(from);
                self.keep(to);
            }
            Select(to, test, a, b) => {
                self.fetch(test);
                asm!(self; test rax, rax; mov rax, [slots + offset(b)]; cmovne rax, [slots + offset(a)]);
                self.keep(to);
            }
            Add(to, a, b) => operation!(to, a, add b),
            Sub(to, a, b) => operation!(to, a, sub b),
            And(to, a, b) => operation!(to, a, and b),
            Or(to, a, b) => operation!(to, a, or b),
            Xor(to, a, b) => operation!(to, a, xor b),
            Mul(to, a, b) => with_rcx!(to, a, b; imul rax, rcx),
            MulHigh(to, a, b) => with_rcx!(to, a, b; mul rcx; mov rax, rdx),
            Shl(to, a, b) => with_rcx!(to, a, b; shl rax, cl),
            Shr(to, a, b) => with_rcx!(to, a, b; sar rax, cl),
            Min(to, a, b) => with_rcx!(to, a, b; cmp rax, rcx; cmovg rax, rcx),
            Max(to, a, b) => with_rcx!(to, a, b; cmp rax, rcx; cmovl rax, rcx),
            Eq(to, a, b) => operation!(to, a, cmp b; sete al; movzx eax, al),
            Ne(to, a, b) => operation!(to, a, cmp b; setne al; movzx eax, al),
            Lt(to, a, b) => operation!(to, a, cmp b; setl al; movzx eax, al),
            Le(to, a, b) => operation!(to, a, cmp b; setle al; movzx eax, al),
            Below(to, a, b) => operation!(to, a, cmp b; setb al; movzx eax, al),

            CheckedAdd(to, a, b, _) => operation!(to, a, add b; jo =>vm),
            CheckedSub(to, a, b, _) => operation!(to, a, sub b; jo =>vm),
            CheckedMul(to, a, b, _) => with_rcx!(to, a, b; imul rax, rcx; jo =>vm),
            // Dividing by a positive number leaves a negative remainder just where it rounded up.
            CheckedDiv(to, a, b, _) => {
                with_rcx!(to, a, b; test rcx, rcx; jle =>vm; cqo; idiv rcx; sar rdx, 63; add rax, rdx);
            }
            CheckedRem(to, a, b, _) => {
                with_rcx!(to, a, b; test rcx, rcx; jle =>vm; cqo; idiv rcx; mov rax, rdx; sar rdx, 63; and rdx, rcx; add rax, rdx);
            }

            LoadByte(to, at) => self.load(to, at, 1),
            LoadHalf(to, at) => self.load(to, at, 4),
            LoadFull(to, at) => self.load(to, at, 8),
            StoreByte(from, at) => self.store(from, at, 1),
            StoreHalf(from, at) => self.store(from, at, 4),
            StoreFull(from, at) => self.store(from, at, 8),
            LoadFixed(to, address) => {
                asm!(self; mov ecx, address as i32; mov rax, [memory + rcx]);
                self.keep(to);
            }
            StoreFixed(from, address) => {
                self.fetch(from);
                asm!(self; mov ecx, address as i32; mov [memory + rcx], rax);
            }

            Jump(target) => self.jump(target),
            JumpIfEq(a, b, target) => branch!(je, a, b, target),
            JumpIfNe(a, b, target) => branch!(jne, a, b, target),
            JumpIfLt(a, b, target) => branch!(jl, a, b, target),
            JumpIfLe(a, b, target) => branch!(jle, a, b, target),
            JumpIfBelow(a, b, target) => branch!(jb, a, b, target),
            JumpUnlessBelow(a, b, target) => branch!(jae, a, b, target),
            Repeat(head, _) => self.repeat(head),
            PollAndRepeat(head, ..) => {
                let vm = self.detour();
                asm!(self; cmp BYTE [stop], 0; jne =>vm);
                self.repeat(head);
            }
            Host(..) | Trap(_) | Call(_) | Return(_) | Thaw(_) | EnterNative(_) => self.hand_over(),
        }
    }

    fn immediate(&self, slot: Slot) -> Option<i32> {
        self.constants[slot.0 as usize]?.try_into().ok()
    }

    fn label(&self, target: Pc) -> DynamicLabel {
        self.labels[target as usize].expect("every target has a label")
    }

    /// A way to leave this instruction to the VM.
    fn detour(&mut self) -> DynamicLabel {
        let label = self.code.new_dynamic_label();
        self.detours.push((label, self.pc));
        label
    }

    fn hand_over(&mut self) {
        asm!(self; mov eax, self.pc as i32; jmp =>self.leave);
        self.held = None;
    }

    fn jump(&mut self, target: Pc) {
        let target = self.label(target);
        asm!(self; jmp =>target);
        self.held = None;
    }

    fn repeat(&mut self, head: Pc) {
        let head = self.label(head);
        asm!(self; test fuel, fuel; jns =>head);
        self.hand_over();
    }

    /// Puts a slot in `rax`.
    fn fetch(&mut self, slot: Slot) {
        if self.held.replace(slot) != Some(slot) {
            with_slot!(self; mov rax, slot);
        }
    }

    /// Puts `rax` in a slot.
    fn keep(&mut self, slot: Slot) {
        asm!(self; mov [slots + offset(slot)], rax);
        self.held = Some(slot);
    }

    /// Puts in `rcx` an address, less its offset.
    fn address(&mut self, Place { base, index, .. }: Place, width: u8) {
        if self.immediate(index) == Some(0) {
            self.fetch(base);
            return asm!(self; mov rcx, rax);
        }
        with_slot!(self; mov rcx, base);
        self.fetch(index);
        match width {
            1 => asm!(self; add rcx, rax),
            4 => asm!(self; lea rcx, [rcx + rax * 4]),
            _ => asm!(self; lea rcx, [rcx + rax * 8]),
        }
    }

    fn load(&mut self, to: Slot, at: Place, width: u8) {
        self.address(at, width);
        match width {
            1 => asm!(self; movzx eax, BYTE [memory + rcx + at.offset]),
            4 => asm!(self; mov eax, [memory + rcx + at.offset]),
            _ => asm!(self; mov rax, [memory + rcx + at.offset]),
        }
        self.keep(to);
    }

    fn store(&mut self, from: Slot, at: Place, width: u8) {
        self.address(at, width);
        self.fetch(from);
        match width {
            1 => asm!(self; mov [memory + rcx + at.offset], al),
            4 => asm!(self; mov [memory + rcx + at.offset], eax),
            _ => asm!(self; mov [memory + rcx + at.offset], rax),
        }
    }
}
