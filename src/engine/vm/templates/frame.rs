//! The calling convention of a code block: its prologue, its epilogue and its calls on services.

use std::mem::offset_of;
use std::sync::atomic::AtomicBool;

use dynasmrt::{DynasmApi, DynasmLabelApi};

use super::compile::{Compiler, asm};
use super::regalloc::{ALLOCATABLE, CALLER_SAVED, RAX, spill_offset};
use crate::engine::bridge::{self, Bridge, WORD_SIZE};
use crate::engine::vm::bytecode::ServiceCall;
use crate::engine::vm::registers::VmReg;
use crate::ir::{Host, Service};

/// The start of every code block. It takes the address of an entry and the base of memory, and
/// gives the index of the side exit that was taken, or [`HALTED`] or [`OUTSIDE_MEMORY`].
pub(super) type Prologue = unsafe extern "sysv64" fn(&mut EntryState, *const u8, *mut u8) -> u32;

/// A service has ended the run, and the bridge knows why.
pub(super) const HALTED: u32 = u32::MAX;
/// An address has failed its check.
pub(super) const OUTSIDE_MEMORY: u32 = u32::MAX - 1;

/// What a code block takes from Rust. It writes the first field back when it leaves.
#[repr(C)]
pub(super) struct EntryState<'a> {
    pub machine_registers: [i64; ALLOCATABLE.len()],
    pub vm_registers: *mut i64,
    pub stop: &'a AtomicBool,
    pub bridge: &'a Bridge,
}

// The stack frame, as offsets from `rsp`.

/// The address of the [`EntryState`].
const STATE: i32 = 0;
/// The address of the stop flag.
pub(super) const STOP: i32 = STATE + WORD_SIZE;
/// The address of the [`Bridge`].
const BRIDGE: i32 = STOP + WORD_SIZE;
/// A copy of [`Bridge::address_limit`].
pub(super) const ADDRESS_LIMIT: i32 = BRIDGE + WORD_SIZE;
/// The arguments of a service, and then its result.
const BUFFER: i32 = ADDRESS_LIMIT + WORD_SIZE;
const FRAME_SIZE: i32 = BUFFER + WORD_SIZE * MAX_SERVICE_ARGS as i32;

/// The VM calls a service that has more. The number is odd to keep the stack aligned to 16 bytes.
pub(super) const MAX_SERVICE_ARGS: usize = 31;

impl Compiler<'_> {
    pub fn prologue_and_epilogue(&mut self) {
        macro_rules! field {
            ($name:ident) => {
                offset_of!(EntryState, $name) as i32
            };
        }
        let offsets = (field!(machine_registers)..).step_by(WORD_SIZE as usize);
        let allocatable = ALLOCATABLE.into_iter().zip(offsets);
        asm!(self
            ; push rbx; push rbp; push r12; push r13; push r14; push r15; sub rsp, FRAME_SIZE
            ; mov memory, rdx; mov rax, rdi; mov rdx, rsi; mov [rsp + STATE], rax
            ; mov rcx, [rax + field!(stop)]; mov [rsp + STOP], rcx
            ; mov rcx, [rax + field!(bridge)]; mov [rsp + BRIDGE], rcx
            ; mov rcx, [rcx + offset_of!(Bridge, address_limit) as i32]
            ; mov [rsp + ADDRESS_LIMIT], rcx
            ; mov vm_registers, [rax + field!(vm_registers)]
        );
        for (register, offset) in allocatable.clone() {
            asm!(self; mov Rq(register), [rax + offset]);
        }
        asm!(self
            ; jmp rdx
            ; =>self.outside_memory; mov eax, OUTSIDE_MEMORY as i32; jmp =>self.epilogue
            ; =>self.halted; mov eax, HALTED as i32
            ; =>self.epilogue; mov rcx, [rsp + STATE]
        );
        for (register, offset) in allocatable {
            asm!(self; mov [rcx + offset], Rq(register));
        }
        asm!(self; add rsp, FRAME_SIZE; pop r15; pop r14; pop r13; pop r12; pop rbp; pop rbx; ret);
    }

    pub fn call_service(&mut self, to: VmReg, ServiceCall { service, args, site }: ServiceCall) {
        let args = self.code.list(args);
        for (&arg, offset) in args.iter().zip((BUFFER..).step_by(WORD_SIZE as usize)) {
            let register = self.in_register(arg, RAX);
            asm!(self; mov [rsp + offset], Rq(register));
        }
        let live = self.allocation.register_map(self.position(), self.position() + 1);
        let dummy = self.allocation.dummy;
        let caller_saved = ALLOCATABLE.into_iter().zip(live).take(CALLER_SAVED);
        let saved = caller_saved.filter(|&(_, reg)| reg != dummy);
        for (register, reg) in saved.clone() {
            asm!(self; mov [vm_registers + spill_offset(reg)], Rq(register));
        }
        let service = (self.environment.service)(service);
        asm!(self
            ; mov rdi, [rsp + BRIDGE]; lea rsi, [rsp + BUFFER]; mov rdx, QWORD service as i64
            ; mov ecx, args.len() as i32; mov r8d, site.0 as i32
            ; mov rax, QWORD self.environment.call_service as i64; call rax
            ; test rax, rax; jz =>self.halted; mov memory, rax; mov [rsp + ADDRESS_LIMIT], rdx
        );
        for (register, reg) in saved {
            asm!(self; mov Rq(register), [vm_registers + spill_offset(reg)]);
        }
        let register = self.result_register(to);
        asm!(self; mov Rq(register), [rsp + BUFFER]);
        self.write_result(to, register);
    }
}

/// The state of memory after a service, which is returned in `rax` and `rdx`.
#[repr(C)]
pub(super) struct MemoryView {
    /// Null if the run has halted.
    base: *mut u8,
    address_limit: u64,
}

/// [`bridge::call_service`], by the calling convention that code blocks use on every system.
pub(super) unsafe extern "sysv64" fn call_service<H: Host>(
    bridge: &Bridge,
    buffer: *mut i64,
    service: &Service<H>,
    args: u32,
    site: u32,
) -> MemoryView {
    // SAFETY: only a code block calls this, from inside `Bridge::enter`, with its frame's buffer.
    let base = unsafe { bridge::call_service(bridge, buffer, service, args, site) };
    MemoryView { base, address_limit: bridge.address_limit.get() }
}
