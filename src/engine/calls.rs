//! The VM's outer loop: calls, returns, and the ways into and out of Cranelift's code.

use super::vm::{CallId, Event, Instruction, Pc, Role};
use super::{Cause, Engine, Halt, Run};
use crate::ir::{FunctionId, Host, Module};
use crate::limits::{CALL_DEPTH, MEMO_CALL_DEPTH};
use crate::platform;

/// The calls that the VM is in the middle of. It lives on the heap.
#[derive(Default)]
pub(super) struct CallStack {
    frames: Vec<Frame>,
    /// A function has one set of registers, so a recursive call saves the live ones here.
    saved: Vec<i64>,
    /// How many more calls may be nested, counting those made by machine code.
    pub depth_left: i64,
}

struct Frame {
    caller: FunctionId,
    call: CallId,
    return_pc: Pc,
}

impl CallStack {
    pub fn clear(&mut self) {
        self.frames.clear();
        self.saved.clear();
        self.depth_left = CALL_DEPTH as i64;
    }
}

impl<H: Host> Run<'_, '_, H> {
    /// Runs a function, whose arguments are in `values`, and leaves its results there.
    pub(super) fn interpret(&mut self, function: FunctionId, role: Role) -> Result<(), Halt> {
        let outer_frames = self.engine.stack.frames.len();
        self.run_until_return(outer_frames, function, role).map_err(|mut halt| {
            let Engine { stack, code, .. } = &mut *self.engine;
            let frames = stack.frames.drain(outer_frames..).rev();
            halt.sites.extend(frames.map(|frame| code.calls[frame.call.0 as usize].site));
            halt
        })
    }

    /// Checks the stop flag and the depth, for a call that `depth_left` already counts.
    pub(super) fn check_call(&self) -> Result<(), Halt> {
        let cause = match self.engine.stack.depth_left {
            _ if platform::is_raised(self.stop) => Cause::Stopped,
            ..0 => Cause::TooDeep,
            _ if self.engine.stack.frames.len() > MEMO_CALL_DEPTH => Cause::TooDeep,
            _ => return Ok(()),
        };
        Err(Halt { cause, sites: Vec::new() })
    }

    /// The first `outer_frames` frames belong to the callers of machine code that has called the
    /// VM.
    fn run_until_return(
        &mut self,
        outer_frames: usize,
        mut function: FunctionId,
        role: Role,
    ) -> Result<(), Halt> {
        // Where the current function goes on, or `None` once its results are in `values`.
        let mut next = self.enter(function, role)?;
        loop {
            let Some(pc) = next else {
                if self.engine.stack.frames.len() == outer_frames {
                    return Ok(());
                }
                let frame = self.pop_frame();
                (function, next) = (frame.caller, Some(frame.return_pc));
                continue;
            };
            next = match self.dispatch(pc)? {
                Event::Call(call, return_pc) => {
                    function = self.push_frame(Frame { caller: function, call, return_pc });
                    self.check_call()?;
                    self.enter(function, Role::Callee)?
                }
                Event::Return(results) => {
                    let Engine { code, registers, values, .. } = &mut *self.engine;
                    values.clear();
                    values.extend(code.list(results).iter().map(|&reg| registers[reg]));
                    self.leave(function);
                    None
                }
                Event::OutOfFuel(region, head) => {
                    self.sample(region);
                    Some(head)
                }
                Event::EnterJit(region) => {
                    let next = self.enter_jit_loop(region)?;
                    if next.is_none() {
                        self.leave(function);
                    }
                    next
                }
            };
        }
    }

    /// Gives the function's first instruction, unless Cranelift's code has run the whole call.
    fn enter(&mut self, id: FunctionId, role: Role) -> Result<Option<Pc>, Halt> {
        if self.engine.code.functions[id.0 as usize].is_none() {
            self.engine.translate(id, role);
        }
        if self.try_jit_call(id)? {
            return Ok(None);
        }
        let Engine { module, code, registers, stack, values, .. } = &mut *self.engine;
        let function = code.function_mut(id);
        if function.activations > 0 {
            let live = function.live_across_calls.get_or_insert_with(|| {
                let live = module.functions[id.0 as usize].live_across_calls();
                live.iter().map(|reg| function.registers[reg.index()]).collect()
            });
            stack.saved.extend(live.iter().map(|&reg| registers[reg]));
            let charged = self.host.charge_stack(size_of_val(&stack.saved[..]));
            charged.map_err(|error| Halt { cause: Cause::Error(error), sites: Vec::new() })?;
        }
        function.activations += 1;
        for (&reg, &value) in function.registers.iter().zip(values.iter()) {
            registers[reg] = value;
        }
        let start = function.start;
        // Baseline code leaves the loading of frozen words to the VM, so it is entered after that.
        let is_loaded = matches!(code.instructions[start as usize],
            Instruction::LoadFrozen(group) if code.frozen_groups[group.0 as usize].is_loaded);
        Ok(Some(start + Pc::from(is_loaded)))
    }

    /// Restores the registers that `enter` saved, if it saved any.
    fn leave(&mut self, id: FunctionId) {
        let Engine { code, registers, stack, .. } = &mut *self.engine;
        let function = code.function_mut(id);
        function.activations -= 1;
        if let (1.., Some(live)) = (function.activations, &function.live_across_calls) {
            let saved = stack.saved.drain(stack.saved.len() - live.len()..);
            for (&reg, value) in live.iter().zip(saved) {
                registers[reg] = value;
            }
        }
        let region = function.region;
        self.charge_transfer(region);
    }

    /// Puts the arguments in `values`, and gives the callee.
    fn push_frame(&mut self, frame: Frame) -> FunctionId {
        let Engine { module, code, registers, stack, values, .. } = &mut *self.engine;
        let call = code.calls[frame.call.0 as usize];
        stack.frames.push(frame);
        stack.depth_left -= depth_of(module, call.function);
        values.clear();
        values.extend(code.list(call.args).iter().map(|&reg| registers[reg]));
        self.charge_transfer(call.region);
        call.function
    }

    /// Moves the results from `values` to the caller's registers.
    fn pop_frame(&mut self) -> Frame {
        let Engine { module, code, registers, stack, values, .. } = &mut *self.engine;
        let frame = stack.frames.pop().expect("a call is in progress");
        let call = code.calls[frame.call.0 as usize];
        stack.depth_left += depth_of(module, call.function);
        for (&reg, &value) in code.list(call.results).iter().zip(values.iter()) {
            registers[reg] = value;
        }
        frame
    }
}

/// What a call counts for toward [`CALL_DEPTH`].
fn depth_of<H>(module: &Module<H>, callee: FunctionId) -> i64 {
    i64::from(!module.functions[callee.0 as usize].nests_on_heap)
}
