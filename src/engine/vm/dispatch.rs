//! The VM's inner loop.

use std::sync::atomic::Ordering;

use super::bytecode::{CallId, HostCall, HostCallId, Instruction, Pc, Place, Slots, ThawId};
use super::registers::Masked;
use crate::engine::tiering::RegionId;
use crate::engine::{Cause, Engine, Halt, Run};
use crate::ir::{BinaryOp, CheckedOp, Host, Width};

/// What the inner loop leaves to its caller.
pub(crate) enum Event {
    /// A call, and where to go on after it.
    Call(CallId, Pc),
    Return(Slots),
    EnterNative(RegionId),
    /// The fuel ran out on the way back to the head of this loop.
    OutOfFuel(RegionId, Pc),
}

/// Why the straight run of instructions ended.
enum Pause {
    Event(Event),
    /// Templates can take over here.
    Hurry(Pc),
    Thaw(ThawId, Pc),
    Trap(HostCallId),
    Halt(Halt),
}

impl<H: Host> Run<'_, '_, H> {
    pub(in crate::engine) fn dispatch(&mut self, mut pc: Pc) -> Result<Event, Halt> {
        loop {
            pc = self.hurry(pc)?;
            match self.execute(pc) {
                Pause::Hurry(next) => pc = next,
                Pause::Event(event) => return Ok(event),
                Pause::Halt(halt) => return Err(halt),
                Pause::Trap(call) => return Err(self.trap(call)),
                Pause::Thaw(thaw, next) => {
                    self.thaw(thaw)?;
                    pc = next;
                }
            }
        }
    }

    #[inline(never)]
    fn execute(&mut self, pc: Pc) -> Pause {
        let Engine { module, code, registers, values, tiering, .. } = &mut *self.engine;
        let instructions = code.instructions.as_slice();
        let mut r = registers.masked();
        let mut memory = self.host.memory();
        let mut fuel = tiering.fuel;
        let mut rest = instructions[pc as usize..].iter();

        let pause = 'run: loop {
            macro_rules! here {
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
            macro_rules! hurry {
                ($pc:expr) => {
                    if code.templates.open_at($pc) {
                        break 'run Pause::Hurry($pc);
                    }
                };
            }
            macro_rules! repeat {
                ($head:expr, $region:expr) => {{
                    if fuel < 0 {
                        break 'run Pause::Event(Event::OutOfFuel($region, $head));
                    }
                    jump!($head);
                    hurry!($head);
                }};
            }
            macro_rules! checked {
                ($op:ident, $to:expr, $a:expr, $b:expr, $trap:expr) => {
                    match CheckedOp::$op.apply(r[$a], r[$b]) {
                        Some(result) => r[$to] = result,
                        None => break 'run Pause::Trap($trap),
                    }
                };
            }
            macro_rules! bytes {
                ($word:ty, $address:expr) => {
                    match bytes_at::<{ size_of::<$word>() }>(memory, $address) {
                        Some(bytes) => bytes,
                        None => break 'run Pause::Halt(Halt::outside_memory()),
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

                Instruction::LoadByte(to, at) => load!(u8, to, at.address(&r, Width::U8)),
                Instruction::LoadHalf(to, at) => load!(u32, to, at.address(&r, Width::U32)),
                Instruction::LoadFull(to, at) => load!(u64, to, at.address(&r, Width::I64)),
                Instruction::LoadFixed(to, address) => load!(u64, to, address.into()),
                Instruction::StoreByte(from, at) => store!(u8, from, at.address(&r, Width::U8)),
                Instruction::StoreHalf(from, at) => store!(u32, from, at.address(&r, Width::U32)),
                Instruction::StoreFull(from, at) => store!(u64, from, at.address(&r, Width::I64)),
                Instruction::StoreFixed(from, address) => store!(u64, from, address.into()),

                Instruction::Jump(to) => jump!(to),
                Instruction::JumpIfEq(a, b, to) => jump!(to, if r[a] == r[b]),
                Instruction::JumpIfNe(a, b, to) => jump!(to, if r[a] != r[b]),
                Instruction::JumpIfLt(a, b, to) => jump!(to, if r[a] < r[b]),
                Instruction::JumpIfLe(a, b, to) => jump!(to, if r[a] <= r[b]),
                Instruction::JumpIfBelow(a, b, to) => jump!(to, if (r[a] as u64) < r[b] as u64),
                Instruction::JumpUnlessBelow(a, b, to) => jump!(to, if r[a] as u64 >= r[b] as u64),
                Instruction::Repeat(head, region) => repeat!(head, region),
                Instruction::PollAndRepeat(head, region, site) => {
                    if self.stop.load(Ordering::Relaxed) {
                        break Pause::Halt(Halt::at(Cause::Stopped, site));
                    }
                    repeat!(head, region);
                }

                Instruction::Host(to, call) => {
                    let HostCall { service, args, site } = code.host_calls[call.0 as usize];
                    values.clear();
                    values.extend(code.slots(args).iter().map(|&slot| r[slot]));
                    match module.services[service.0 as usize].call(self.host, values) {
                        Ok(result) => r[to] = result,
                        Err(error) => break Pause::Halt(Halt::at(Cause::Error(error), site)),
                    }
                    memory = self.host.memory();
                    hurry!(here!());
                }
                Instruction::Trap(call) => break Pause::Trap(call),
                Instruction::Call(call) => break Pause::Event(Event::Call(call, here!())),
                Instruction::Return(results) => break Pause::Event(Event::Return(results)),
                Instruction::EnterNative(region) => break Pause::Event(Event::EnterNative(region)),
                Instruction::Thaw(thaw) => {
                    if !code.thaws[thaw.0 as usize].done {
                        break Pause::Thaw(thaw, here!());
                    }
                    hurry!(here!());
                }
            }
        };
        tiering.fuel = fuel;
        pause
    }

    #[cold]
    fn thaw(&mut self, thaw: ThawId) -> Result<(), Halt> {
        let thaw = &mut self.engine.code.thaws[thaw.0 as usize];
        for &(slot, address) in &thaw.words {
            self.engine.registers[slot] =
                frozen_word(self.host.memory(), address).ok_or_else(Halt::outside_memory)?;
        }
        thaw.done = true;
        Ok(())
    }

    #[cold]
    fn trap(&mut self, call: HostCallId) -> Halt {
        let Engine { code, registers, .. } = &*self.engine;
        let HostCall { service, args, site } = code.host_calls[call.0 as usize];
        let args: Vec<_> = code.slots(args).iter().map(|&slot| registers[slot]).collect();
        self.fail(service, &args, site)
    }
}

impl Place {
    #[inline(always)]
    fn address(self, r: &Masked, width: Width) -> i64 {
        let scaled = r[self.index].wrapping_mul(width as i64);
        r[self.base].wrapping_add(scaled).wrapping_add(self.offset.into())
    }
}

pub(crate) fn frozen_word(memory: &mut [u8], address: u32) -> Option<i64> {
    bytes_at(memory, address.into()).map(|bytes| i64::from_le_bytes(*bytes))
}

#[inline(always)]
fn bytes_at<const N: usize>(memory: &mut [u8], address: i64) -> Option<&mut [u8; N]> {
    memory.get_mut(usize::try_from(address as u64).ok()?..)?.first_chunk_mut()
}
