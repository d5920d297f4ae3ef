//! The VM's outer loop: calls, returns, and the ways in and out of compiled code.

use std::sync::atomic::Ordering;

use super::outline::Exit;
use super::vm::{CallId, Event, Pc, Role};
use super::{Cause, Engine, Halt, Run};
use crate::ir::{FunctionId, Host};
use crate::limits::CALL_DEPTH;

/// The calls that the VM is in the middle of. It lives on the heap.
#[derive(Default)]
pub(super) struct Stack {
    frames: Vec<Frame>,
    /// The registers of functions that have been entered again.
    saved: Vec<i64>,
    /// How many more calls may be nested, counting those of compiled code.
    pub room: i64,
}

struct Frame {
    caller: FunctionId,
    call: CallId,
    resume: Pc,
}

impl Stack {
    pub fn clear(&mut self) {
        self.frames.clear();
        self.saved.clear();
        self.room = CALL_DEPTH as i64;
    }
}

impl<H: Host> Run<'_, '_, H> {
    /// Runs a function, whose arguments are in `values`, and leaves its results there.
    pub(super) fn interpret(&mut self, function: FunctionId, role: Role) -> Result<(), Halt> {
        let floor = self.engine.stack.frames.len();
        self.interpret_above(floor, function, role).map_err(|mut halt| {
            let Engine { stack, code, .. } = &mut *self.engine;
            let frames = stack.frames.drain(floor..).rev();
            halt.sites.extend(frames.map(|frame| code.calls[frame.call.0 as usize].site));
            halt
        })
    }

    /// Whether a call that has been counted may go ahead.
    pub(super) fn admit_call(&self) -> Result<(), Halt> {
        let cause = match self.engine.stack.room {
            _ if self.stop.load(Ordering::Relaxed) => Cause::Stopped,
            ..0 => Cause::TooDeep,
            _ => return Ok(()),
        };
        Err(Halt { cause, sites: Vec::new() })
    }

    fn interpret_above(
        &mut self,
        floor: usize,
        mut function: FunctionId,
        role: Role,
    ) -> Result<(), Halt> {
        // Where the current function goes on, or `None` once its results are in `values`.
        let mut next = self.enter(function, role)?;
        loop {
            let Some(pc) = next else {
                if self.engine.stack.frames.len() == floor {
                    return Ok(());
                }
                let frame = self.engine.finish_call();
                (function, next) = (frame.caller, Some(frame.resume));
                continue;
            };
            next = match self.dispatch(pc)? {
                Event::Call(call, resume) => {
                    function = self.engine.start_call(Frame { caller: function, call, resume });
                    self.admit_call()?;
                    self.enter(function, Role::Callee)?
                }
                Event::Return(results) => {
                    let Engine { code, registers, values, .. } = &mut *self.engine;
                    values.clear();
                    values.extend(code.slots(results).iter().map(|&slot| registers[slot]));
                    self.engine.leave(function);
                    None
                }
                Event::OutOfFuel(region, head) => {
                    self.engine.sample(region);
                    Some(head)
                }
                Event::EnterNative(region) => match self.run_loop(region)? {
                    Exit::Resume(pc) => Some(pc),
                    Exit::Return => {
                        self.engine.leave(function);
                        None
                    }
                },
            };
        }
    }

    /// Gives the function's first instruction, unless compiled code has run the whole call.
    fn enter(&mut self, function: FunctionId, role: Role) -> Result<Option<Pc>, Halt> {
        if self.engine.code.routines[function.0 as usize].is_none() {
            self.engine.translate(function, role);
        }
        if self.run_function(function)? {
            return Ok(None);
        }
        let Engine { module, code, registers, stack, values, .. } = &mut *self.engine;
        let routine = code.routine_mut(function);
        if routine.active > 0 {
            let kept = routine.kept.get_or_insert_with(|| {
                let live = module.functions[function.0 as usize].live_across_calls();
                live.iter().map(|reg| routine.slots[reg.index()]).collect()
            });
            stack.saved.extend(kept.iter().map(|&slot| registers[slot]));
            let charged = self.host.charge_stack(size_of_val(&stack.saved[..]));
            charged.map_err(|error| Halt { cause: Cause::Error(error), sites: Vec::new() })?;
        }
        routine.active += 1;
        for (&slot, &value) in routine.slots.iter().zip(values.iter()) {
            registers[slot] = value;
        }
        Ok(Some(routine.start))
    }
}

impl<H: Host> Engine<'_, H> {
    /// Gathers the arguments, and gives the callee.
    fn start_call(&mut self, frame: Frame) -> FunctionId {
        let call = self.code.calls[frame.call.0 as usize];
        self.stack.frames.push(frame);
        self.stack.room -= 1;
        self.values.clear();
        self.values.extend(self.code.slots(call.args).iter().map(|&slot| self.registers[slot]));
        self.charge_transfer(call.region);
        call.function
    }

    fn finish_call(&mut self) -> Frame {
        let frame = self.stack.frames.pop().expect("a call is in progress");
        self.stack.room += 1;
        let results = self.code.calls[frame.call.0 as usize].results;
        for (&slot, &value) in self.code.slots(results).iter().zip(&self.values) {
            self.registers[slot] = value;
        }
        frame
    }

    fn leave(&mut self, function: FunctionId) {
        let routine = self.code.routine_mut(function);
        routine.active -= 1;
        if let (1.., Some(kept)) = (routine.active, &routine.kept) {
            let saved = self.stack.saved.drain(self.stack.saved.len() - kept.len()..);
            for (&slot, value) in kept.iter().zip(saved) {
                self.registers[slot] = value;
            }
        }
        let region = routine.region;
        self.charge_transfer(region);
    }
}
