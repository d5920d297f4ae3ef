//! Compiles the regions that tiering chose, and runs them in place of their bytecode.

use std::rc::Rc;

use super::bridge::Native;
use super::jit::Unit;
use super::outline::{Exit, fold_frozen, outline};
use super::tiering::{Loop, RegionId, State};
use super::vm::Slot;
use super::{Engine, Halt, Run};
use crate::ir::{Function, FunctionId, Host, Reg, optimize};

/// A loop in machine code, and how it joins on to the bytecode around it.
pub(super) struct CompiledLoop {
    native: Native,
    inputs: Vec<Slot>,
    outputs: Vec<Slot>,
    exits: Vec<Exit>,
}

impl<H: Host> Run<'_, '_, H> {
    /// Runs a call, whose arguments are in `values`, as machine code if the function is hot.
    pub(super) fn run_function(&mut self, id: FunctionId) -> Result<bool, Halt> {
        let region = self.engine.code.routine(id).region;
        if !matches!(self.engine.tiering.region(region).state, State::Chosen { .. }) {
            return Ok(false);
        }
        let function = &self.engine.module.functions[id.0 as usize];
        let Some(native) = self.engine.jit.function(id).or_else(|| {
            let native = self.compile(region, function.clone(), Unit::Function)?;
            self.engine.jit.publish(id, native);
            Some(native)
        }) else {
            return Ok(false);
        };
        self.call_native(native)?;
        Ok(true)
    }

    /// Runs a loop from its head, on the registers that the VM has for it.
    pub(super) fn run_loop(&mut self, id: RegionId) -> Result<Exit, Halt> {
        let region = self.engine.tiering.region(id);
        let (function, it) = (region.function, region.as_loop.expect("only a loop has a head"));
        let compiled = self.engine.loops.get(&id).cloned();
        let Some(compiled) = compiled.or_else(|| self.compile_loop(id, function, it)) else {
            return Ok(Exit::Resume(it.head));
        };
        let Engine { registers, values, .. } = &mut *self.engine;
        values.clear();
        values.extend(compiled.inputs.iter().map(|&slot| registers[slot]));
        self.call_native(compiled.native)?;

        let Engine { registers, values, .. } = &mut *self.engine;
        let exit = compiled.exits[values[0] as usize];
        if let Exit::Resume(_) = exit {
            for (&slot, &value) in compiled.outputs.iter().zip(&values[1..]) {
                registers[slot] = value;
            }
        } else {
            values.remove(0);
        }
        self.engine.charge_transfer(id);
        Ok(exit)
    }

    #[cold]
    fn compile_loop(
        &mut self,
        id: RegionId,
        owner: FunctionId,
        it: Loop,
    ) -> Option<Rc<CompiledLoop>> {
        let whole = &self.engine.module.functions[owner.0 as usize];
        let outlined = outline(whole, it.label, self.engine.runs_once.then(|| self.host.memory()));
        let native = self.compile(id, outlined.function, Unit::Loop)?;
        let routine = self.engine.code.routine(owner);
        let slots = |regs: &[Reg]| regs.iter().map(|reg| routine.slots[reg.index()]).collect();
        let resume = |label: &_| {
            let exit = routine.exits.iter().find(|exit| exit.0 == *label);
            Exit::Resume(exit.expect("the label is in the function").1)
        };
        let compiled = Rc::new(CompiledLoop {
            native,
            inputs: slots(&outlined.inputs),
            outputs: slots(&outlined.outputs),
            exits: outlined.labels.iter().map(resume).chain([Exit::Return]).collect(),
        });
        self.engine.loops.insert(id, Rc::clone(&compiled));
        Some(compiled)
    }

    #[cold]
    fn compile(&mut self, id: RegionId, mut function: Function, unit: Unit) -> Option<Native> {
        if self.engine.runs_once {
            fold_frozen(&mut function, self.host.memory());
        }
        optimize(std::slice::from_mut(&mut function));
        let Engine { jit, tiering, code, .. } = &mut *self.engine;
        let native = jit.compile(&function, unit);
        match native {
            Some(_) => tiering.compiled(id),
            None => tiering.refuse(id, code),
        }
        native
    }
}
