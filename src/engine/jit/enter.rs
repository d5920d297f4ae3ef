//! Runs the regions that tiering has chosen in place of their bytecode, compiling each on first
//! use.
//!
//! A loop is entered by on-stack replacement: its live values are copied from the VM's registers at
//! its head, and back when it ends.

use std::ptr::from_ref;
use std::rc::Rc;

use super::outline::{fold_frozen, outline};
use super::{CompiledFunction, CompiledLoop, Unit};
use crate::engine::tiering::{JitState, RegionId};
use crate::engine::vm::Pc;
use crate::engine::{Engine, Halt, Run};
use crate::ir::{Function, FunctionId, Host, Label, Reg, optimize};

impl<H: Host> Run<'_, '_, H> {
    /// Runs a call as machine code if the function has been chosen, and says whether it did. The
    /// arguments are in `values`, and the results are left there.
    pub(in crate::engine) fn try_jit_call(&mut self, id: FunctionId) -> Result<bool, Halt> {
        let region = self.engine.code.function(id).region;
        if !matches!(self.engine.tiering.region(region).jit_state, JitState::Chosen { .. }) {
            return Ok(false);
        }
        let function = &self.engine.module.functions[id.0 as usize];
        let Some(compiled) = self.engine.jit.function(id).or_else(|| {
            let compiled = self.compile(region, function.clone(), Unit::Function)?;
            self.engine.jit.install(id, compiled);
            Some(compiled)
        }) else {
            return Ok(false);
        };
        self.call_compiled(compiled)?;
        Ok(true)
    }

    /// Runs a loop from its head. Gives where the VM goes on, or `None` if the function around the
    /// loop has returned, with its results in `values`.
    pub(in crate::engine) fn enter_jit_loop(&mut self, id: RegionId) -> Result<Option<Pc>, Halt> {
        let region = self.engine.tiering.region(id);
        let (owner, it) = (region.function, region.as_loop.expect("only a loop has a head"));
        let compiled = self.engine.jit.loops.get(&id).cloned();
        let Some(compiled) = compiled.or_else(|| self.compile_loop(id, owner, it.label)) else {
            return Ok(Some(it.head));
        };
        let Engine { registers, values, .. } = &mut *self.engine;
        values.clear();
        values.extend(compiled.inputs.iter().map(|&reg| registers[reg]));
        self.call_compiled(compiled.function)?;

        let Engine { registers, values, .. } = &mut *self.engine;
        let next = compiled.exits.get(values[0] as usize).copied();
        if next.is_some() {
            for (&reg, &value) in compiled.outputs.iter().zip(&values[1..]) {
                registers[reg] = value;
            }
        } else {
            values.remove(0);
        }
        self.charge_transfer(id);
        Ok(next)
    }

    /// Runs compiled code on the arguments in `values`, and leaves its results there.
    fn call_compiled(&mut self, function: CompiledFunction) -> Result<(), Halt> {
        let mut buffer = std::mem::take(&mut self.engine.values);
        buffer.resize(function.params.max(function.results) as usize, 0);
        let depth_left = self.engine.stack.depth_left;
        let context = Rc::clone(&self.engine.jit.context);
        context.stop.set(from_ref(self.stop));
        let outcome = context.bridge.enter(self, |memory| {
            // SAFETY: the code lives as long as the engine, and the buffer has room for its
            // arguments and results. It keeps each address below the limit that goes with `memory`.
            let memory =
                unsafe { (function.pointer)(memory, buffer.as_mut_ptr(), depth_left, 0, &context) };
            (!memory.is_null()).then_some(())
        });
        buffer.truncate(function.results as usize);
        (self.engine.values, self.engine.stack.depth_left) = (buffer, depth_left);
        outcome
    }

    #[cold]
    fn compile_loop(
        &mut self,
        id: RegionId,
        owner: FunctionId,
        label: Label,
    ) -> Option<Rc<CompiledLoop>> {
        let whole = &self.engine.module.functions[owner.0 as usize];
        let outlined = outline(whole, label, self.engine.runs_once.then(|| self.host.memory()));
        let function = self.compile(id, outlined.function, Unit::Loop)?;
        let bytecode = self.engine.code.function(owner);
        let in_vm = |regs: &[Reg]| regs.iter().map(|reg| bytecode.registers[reg.index()]).collect();
        let break_target = |label: &_| {
            let target = bytecode.break_targets.iter().find(|target| target.0 == *label);
            target.expect("the label is in the function").1
        };
        let compiled = Rc::new(CompiledLoop {
            function,
            inputs: in_vm(&outlined.inputs),
            outputs: in_vm(&outlined.outputs),
            exits: outlined.labels.iter().map(break_target).collect(),
        });
        self.engine.jit.loops.insert(id, Rc::clone(&compiled));
        Some(compiled)
    }

    #[cold]
    fn compile(
        &mut self,
        id: RegionId,
        mut function: Function,
        unit: Unit,
    ) -> Option<CompiledFunction> {
        if function.nests_on_heap {
            self.engine.tiering.on_jit_failed(id, &mut self.engine.code);
            return None;
        }
        if self.engine.runs_once {
            fold_frozen(&mut function, self.host.memory());
        }
        optimize(std::slice::from_mut(&mut function));
        let Engine { jit, tiering, code, .. } = &mut *self.engine;
        jit.context.bridge.sync_memory(self.host.memory());
        let compiled = jit.compile(&function, unit);
        match compiled {
            Some(_) => tiering.on_jit_compiled(id),
            None => tiering.on_jit_failed(id, code),
        }
        compiled
    }
}
