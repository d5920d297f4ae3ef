//! The VM's inner loop.

use super::bytecode::{
    CallId, FrozenGroupId, Instruction, MemOperand, Pc, RegList, ServiceCall, ServiceCallId,
};
use super::registers::MaskedRegisters;
use crate::engine::tiering::RegionId;
use crate::engine::{Cause, Engine, Halt, Run};
use crate::ir::{BinaryOp, CheckedOp, Host, Width};
use crate::platform;

/// What the inner loop leaves to its caller.
pub(crate) enum Event {
    /// A call, and where to go on after it.
    Call(CallId, Pc),
    /// The function returns these registers.
    Return(RegList),
    /// The VM is at the head of a loop that has been chosen for Cranelift.
    EnterJit(RegionId),
    /// The fuel ran out on the way back to the head of this loop.
    OutOfFuel(RegionId, Pc),
}

/// Why [`Run::execute`] returned. Rare work is done outside it, to keep its loop small.
enum Yield {
    Event(Event),
    /// Baseline code has an entry here.
    EnterBaseline(Pc),
    /// A group to load, and where to go on after that.
    LoadFrozen(FrozenGroupId, Pc),
    /// A trap was reached, or checked arithmetic failed.
    Trap(ServiceCallId),
    Halt(Halt),
}

impl<H: Host> Run<'_, '_, H> {
    /// Runs one function's bytecode, or the baseline code for it, up to the next event.
    pub(in crate::engine) fn dispatch(&mut self, mut pc: Pc) -> Result<Event, Halt> {
        loop {
            pc = self.enter_baseline(pc)?;
            // Baseline code leaves for these, and they need none of the inner loop's set-up.
            match self.engine.code.instructions[pc as usize] {
                Instruction::Call(call) => return Ok(Event::Call(call, pc + 1)),
                Instruction::Return(results) => return Ok(Event::Return(results)),
                _ => {}
            }
            match self.execute(pc) {
                Yield::EnterBaseline(next) => pc = next,
                Yield::Event(event) => return Ok(event),
                Yield::Halt(halt) => return Err(halt),
                Yield::Trap(call) => return Err(self.trap(call)),
                Yield::LoadFrozen(group, next) => {
                    self.load_frozen(group)?;
                    pc = next;
                }
            }
        }
    }

    #[inline(never)]
    fn execute(&mut self, pc: Pc) -> Yield {
        let Engine { module, code, registers, values, tiering, .. } = &mut *self.engine;
        let instructions = code.instructions.as_slice();
        let mut r = registers.masked();
        let mut memory = self.host.memory();
        let mut fuel = tiering.fuel;
        let mut rest = instructions[pc as usize..].iter();

        let reason = 'run: loop {
            macro_rules! next_pc {
                () => {
                    (instructions.len() - rest.len()) as Pc
                };
            }
            macro_rules! jump {
                ($target:expr) => {
                    rest = instructions[$target as usize..].iter()
                };
                ($target:expr, if $test:expr) => {
                    if $test {
                        jump!($target);
                    }
                };
            }
            macro_rules! yield_to_baseline {
                ($pc:expr) => {
                    if code.baseline.has_entry($pc) {
                        break 'run Yield::EnterBaseline($pc);
                    }
                };
            }
            macro_rules! jump_back {
                ($head:expr, $region:expr) => {{
                    if fuel < 0 {
                        break 'run Yield::Event(Event::OutOfFuel($region, $head));
                    }
                    jump!($head);
                    yield_to_baseline!($head);
                }};
            }
            macro_rules! checked {
                ($op:ident, $to:expr, $a:expr, $b:expr, $trap:expr) => {
                    match CheckedOp::$op.apply(r[$a], r[$b]) {
                        Some(result) => r[$to] = result,
                        None => break 'run Yield::Trap($trap),
                    }
                };
            }
            macro_rules! bytes {
                ($word:ty, $address:expr) => {
                    match bytes_at::<{ size_of::<$word>() }>(memory, $address) {
                        Some(bytes) => bytes,
                        None => break 'run Yield::Halt(Halt::outside_memory()),
                    }
                };
            }
            macro_rules! load {
                ($word:ty, $to:expr, $address:expr) => {
                    r[$to] = <$word>::from_le_bytes(*bytes!($word, $address)) as i64
                };
            }
            macro_rules! store {
                ($word:ty, $from:expr, $address:expr) => {
                    *bytes!($word, $address) = (r[$from] as $word).to_le_bytes()
                };
            }

            fuel -= 1;
            match *rest.next().expect("every path ends in a return or a trap") {
                Instruction::Copy(to, from) => r[to] = r[from],
                Instruction::Select(to, test, a, b) => {
                    r[to] = std::hint::select_unpredictable(r[test] != 0, r[a], r[b]);
                }

                Instruction::Add(to, a, b) => r[to] = BinaryOp::Add.apply(r[a], r[b]),
                Instruction::Sub(to, a, b) => r[to] = BinaryOp::Sub.apply(r[a], r[b]),
                Instruction::Mul(to, a, b) => r[to] = BinaryOp::Mul.apply(r[a], r[b]),
                Instruction::MulHigh(to, a, b) => r[to] = BinaryOp::MulHigh.apply(r[a], r[b]),
                Instruction::And(to, a, b) => r[to] = BinaryOp::And.apply(r[a], r[b]),
                Instruction::Or(to, a, b) => r[to] = BinaryOp::Or.apply(r[a], r[b]),
                Instruction::Xor(to, a, b) => r[to] = BinaryOp::Xor.apply(r[a], r[b]),
                Instruction::Shl(to, a, b) => r[to] = BinaryOp::Shl.apply(r[a], r[b]),
                Instruction::Shr(to, a, b) => r[to] = BinaryOp::Shr.apply(r[a], r[b]),
                Instruction::Min(to, a, b) => r[to] = BinaryOp::Min.apply(r[a], r[b]),
                Instruction::Max(to, a, b) => r[to] = BinaryOp::Max.apply(r[a], r[b]),
                Instruction::Eq(to, a, b) => r[to] = BinaryOp::Eq.apply(r[a], r[b]),
                Instruction::Ne(to, a, b) => r[to] = BinaryOp::Ne.apply(r[a], r[b]),
                Instruction::Lt(to, a, b) => r[to] = BinaryOp::Lt.apply(r[a], r[b]),
                Instruction::Le(to, a, b) => r[to] = BinaryOp::Le.apply(r[a], r[b]),
                Instruction::Below(to, a, b) => r[to] = BinaryOp::Below.apply(r[a], r[b]),

                Instruction::CheckedAdd(to, a, b, trap) => checked!(Add, to, a, b, trap),
                Instruction::CheckedSub(to, a, b, trap) => checked!(Sub, to, a, b, trap),
                Instruction::CheckedMul(to, a, b, trap) => checked!(Mul, to, a, b, trap),
                Instruction::CheckedDiv(to, a, b, trap) => checked!(Div, to, a, b, trap),
                Instruction::CheckedRem(to, a, b, trap) => checked!(Rem, to, a, b, trap),

                Instruction::LoadU8(to, at) => load!(u8, to, at.address(&r, Width::U8)),
                Instruction::LoadU32(to, at) => load!(u32, to, at.address(&r, Width::U32)),
                Instruction::LoadI64(to, at) => load!(u64, to, at.address(&r, Width::I64)),
                Instruction::LoadFixed(to, address) => load!(u64, to, address.into()),
                Instruction::StoreU8(from, at) => store!(u8, from, at.address(&r, Width::U8)),
                Instruction::StoreU32(from, at) => store!(u32, from, at.address(&r, Width::U32)),
                Instruction::StoreI64(from, at) => store!(u64, from, at.address(&r, Width::I64)),
                Instruction::StoreFixed(from, address) => store!(u64, from, address.into()),

                Instruction::Jump(to) => jump!(to),
                Instruction::JumpIfEq(a, b, to) => jump!(to, if r[a] == r[b]),
                Instruction::JumpIfNe(a, b, to) => jump!(to, if r[a] != r[b]),
                Instruction::JumpIfLt(a, b, to) => jump!(to, if r[a] < r[b]),
                Instruction::JumpIfLe(a, b, to) => jump!(to, if r[a] <= r[b]),
                Instruction::JumpIfBelow(a, b, to) => jump!(to, if (r[a] as u64) < r[b] as u64),
                Instruction::JumpUnlessBelow(a, b, to) => jump!(to, if r[a] as u64 >= r[b] as u64),
                Instruction::JumpBack(head, region) => jump_back!(head, region),
                Instruction::PollAndJumpBack(head, region, site) => {
                    if platform::is_raised(self.stop) {
                        break Yield::Halt(Halt::at(Cause::Stopped, site));
                    }
                    jump_back!(head, region);
                }

                Instruction::CallService(to, call) => {
                    let ServiceCall { service, args, site } = code.service_calls[call.0 as usize];
                    values.clear();
                    values.extend(code.list(args).iter().map(|&reg| r[reg]));
                    match module.services[service.0 as usize].call(self.host, values) {
                        Ok(result) => r[to] = result,
                        Err(error) => break Yield::Halt(Halt::at(Cause::Error(error), site)),
                    }
                    memory = self.host.memory();
                    yield_to_baseline!(next_pc!());
                }
                Instruction::Trap(call) => break Yield::Trap(call),
                Instruction::Call(call) => break Yield::Event(Event::Call(call, next_pc!())),
                Instruction::Return(results) => break Yield::Event(Event::Return(results)),
                Instruction::EnterJit(region) => break Yield::Event(Event::EnterJit(region)),
                Instruction::LoadFrozen(group) => {
                    if !code.frozen_groups[group.0 as usize].is_loaded {
                        break Yield::LoadFrozen(group, next_pc!());
                    }
                    yield_to_baseline!(next_pc!());
                }
            }
        };
        tiering.fuel = fuel;
        reason
    }

    #[cold]
    fn load_frozen(&mut self, id: FrozenGroupId) -> Result<(), Halt> {
        let group = &mut self.engine.code.frozen_groups[id.0 as usize];
        for &(reg, address) in &group.words {
            self.engine.registers[reg] =
                frozen_word(self.host.memory(), address).ok_or_else(Halt::outside_memory)?;
        }
        group.is_loaded = true;
        Ok(())
    }

    #[cold]
    fn trap(&mut self, call: ServiceCallId) -> Halt {
        let Engine { code, registers, .. } = &*self.engine;
        let ServiceCall { service, args, site } = code.service_calls[call.0 as usize];
        let args: Vec<_> = code.list(args).iter().map(|&reg| registers[reg]).collect();
        self.fail(service, &args, site)
    }
}

impl MemOperand {
    #[inline(always)]
    fn address(self, r: &MaskedRegisters, width: Width) -> i64 {
        let scaled = r[self.index].wrapping_mul(width as i64);
        r[self.base].wrapping_add(scaled).wrapping_add(self.offset.into())
    }
}

/// `None` if the word is not in memory.
pub(crate) fn frozen_word(memory: &mut [u8], address: u32) -> Option<i64> {
    bytes_at(memory, address.into()).map(|bytes| i64::from_le_bytes(*bytes))
}

#[inline(always)]
fn bytes_at<const N: usize>(memory: &mut [u8], address: i64) -> Option<&mut [u8; N]> {
    memory.get_mut(usize::try_from(address as u64).ok()?..)?.first_chunk_mut()
}
