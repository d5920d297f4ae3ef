//! The optimising tier: compiles hot loops and functions of the IR with Cranelift, and owns the
//! code.

#![allow(unsafe_code)]

mod codegen;
mod context;
mod enter;
mod outline;

use std::rc::Rc;

use cranelift_codegen::Context;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::FunctionBuilderContext;
use cranelift_jit::{JITBuilder, JITMemoryProvider, JITModule, SystemMemoryProvider};
use cranelift_module::{Module as _, ModuleError, default_libcall_names};
use foldhash::HashMap;

use super::MAX_NATIVE_FRAME_SIZE;
use super::tiering::RegionId;
use super::vm::{Pc, VmReg};
use crate::ir::{Function, FunctionId, Host, Module};
use context::{FunctionPointer, VmContext};

pub(super) const IS_BUILT_IN: bool = true;

/// What a function of the IR was made from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Unit {
    /// Entering it is a call, which looks at the stop flag and the depth.
    Function,
    /// It was outlined from a loop, so entering it does not count as a call.
    Loop,
}

pub(super) struct Jit {
    compiler: Availability,
    context: Rc<VmContext>,
    functions: Vec<Option<CompiledFunction>>,
    loops: HashMap<RegionId, Rc<CompiledLoop>>,
}

/// Machine code, which lives as long as the [`Jit`] that made it.
#[derive(Clone, Copy)]
pub(super) struct CompiledFunction {
    pointer: FunctionPointer,
    params: u32,
    results: u32,
}

/// An outlined loop in machine code, and how it joins on to the bytecode around it.
struct CompiledLoop {
    function: CompiledFunction,
    inputs: Vec<VmReg>,
    outputs: Vec<VmReg>,
    /// Where the VM goes on, for each label that the loop may break to.
    exits: Vec<Pc>,
}

enum Availability {
    /// Most runs never need the compiler, so it starts on first use.
    NotStarted(Box<dyn JITMemoryProvider + Send>),
    Ready(Box<Compiler>),
    /// There is no back end for this machine.
    Missing,
}

struct Compiler {
    module: JITModule,
    context: Context,
    builder: FunctionBuilderContext,
    /// The system has refused executable memory, so it is not asked again.
    refused: bool,
}

impl Jit {
    pub fn new<H: Host>(module: &Module<H>) -> Self {
        Self::with_memory(module, Box::new(SystemMemoryProvider::new()))
    }

    pub fn with_memory<H: Host>(
        module: &Module<H>,
        memory: Box<dyn JITMemoryProvider + Send>,
    ) -> Self {
        Self {
            compiler: Availability::NotStarted(memory),
            context: VmContext::new(module).into(),
            functions: vec![None; module.functions.len()],
            loops: HashMap::default(),
        }
    }

    /// Gives `None` where the code has to stay on the VM.
    fn compile(&mut self, function: &Function, unit: Unit) -> Option<CompiledFunction> {
        self.compiler = match std::mem::replace(&mut self.compiler, Availability::Missing) {
            Availability::NotStarted(memory) => {
                Compiler::start(memory).map_or(Availability::Missing, Availability::Ready)
            }
            started => started,
        };
        let Availability::Ready(compiler) = &mut self.compiler else { return None };
        let pointer = compiler.compile(function, unit, &self.context)?;
        Some(CompiledFunction { pointer, params: function.params, results: function.results })
    }

    pub fn function(&self, id: FunctionId) -> Option<CompiledFunction> {
        self.functions[id.0 as usize]
    }

    /// Sends calls from compiled code straight to this code, and no longer to the VM.
    fn install(&mut self, id: FunctionId, compiled: CompiledFunction) {
        self.functions[id.0 as usize] = Some(compiled);
        self.context.functions[id.0 as usize].set(compiled.pointer);
    }

    #[cfg(test)]
    pub fn compiled_loops(&self) -> usize {
        self.loops.len()
    }
}

impl Drop for Jit {
    fn drop(&mut self) {
        if let Availability::Ready(compiler) =
            std::mem::replace(&mut self.compiler, Availability::Missing)
        {
            // SAFETY: the code runs only while its engine is borrowed, and every pointer to it is
            // in that engine, which is being dropped.
            unsafe { compiler.module.free_memory() };
        }
    }
}

impl Compiler {
    fn start(memory: Box<dyn JITMemoryProvider + Send>) -> Option<Box<Self>> {
        // The generated code assumes that a pointer is a word, and that memory is little-endian.
        if !cfg!(all(target_pointer_width = "64", target_endian = "little")) {
            return None;
        }
        let mut flags = settings::builder();
        for (name, value) in [
            // The IR is optimised already, and Cranelift's optimiser costs more than it saves.
            ("opt_level", "none"),
            ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
            ("unwind_info", "false"),
            ("enable_probestack", "true"),
            ("probestack_strategy", "inline"),
        ] {
            flags.set(name, value).ok()?;
        }
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        let mut builder = JITBuilder::with_isa(isa, default_libcall_names());
        builder.memory_provider(memory);
        Some(Box::new(Self {
            module: JITModule::new(builder),
            context: Context::new(),
            builder: FunctionBuilderContext::new(),
            refused: false,
        }))
    }

    fn compile(
        &mut self,
        function: &Function,
        unit: Unit,
        vm_context: &VmContext,
    ) -> Option<FunctionPointer> {
        if self.refused {
            return None;
        }
        let Self { module, context, builder, .. } = self;
        module.clear_context(context);
        codegen::generate(
            function,
            unit,
            vm_context,
            &mut context.func,
            builder,
            module.target_config(),
        );
        let id = module.declare_anonymous_function(&context.func.signature).ok()?;
        let defined = module.define_function(id, context);
        debug_assert!(!matches!(defined, Err(ModuleError::Compilation(_))), "{defined:?}");
        self.refused = matches!(defined, Err(ModuleError::Allocation { .. }))
            || module.finalize_definitions().is_err();
        let frame_size = context.compiled_code()?.buffer.frame_layout()?.frame_to_fp_offset;
        if self.refused || defined.is_err() || frame_size as usize > MAX_NATIVE_FRAME_SIZE {
            return None;
        }
        // SAFETY: this is finished, executable code, to which `codegen` gave that signature.
        Some(unsafe {
            std::mem::transmute::<*const u8, FunctionPointer>(module.get_finalized_function(id))
        })
    }
}
