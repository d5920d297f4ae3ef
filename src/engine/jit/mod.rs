//! Compiles functions of the IR to machine code with Cranelift, and owns that code.

#![allow(unsafe_code)]

mod arithmetic;
mod codegen;

use std::rc::Rc;

use cranelift_codegen::Context;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::FunctionBuilderContext;
use cranelift_jit::{JITBuilder, JITMemoryProvider, JITModule, SystemMemoryProvider};
use cranelift_module::{Module as _, ModuleError, default_libcall_names};

use super::bridge::{Bridge, Entry, Native};
use crate::ir::{Function, FunctionId, Host, Module};

/// Code that needs more stack than this stays on the VM, whose frames are on the heap.
pub(super) const MAX_FRAME_SIZE: usize = 8 * 1024;

/// What a function of the IR was made from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unit {
    /// Entering it is a call, which looks at the stop flag and the depth.
    Function,
    Loop,
}

pub(super) struct Jit {
    compiler: Availability,
    pub bridge: Rc<Bridge>,
    functions: Vec<Option<Native>>,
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
            bridge: Bridge::new(module).into(),
            functions: vec![None; module.functions.len()],
        }
    }

    /// Gives `None` where the code has to stay on the VM.
    pub fn compile(&mut self, function: &Function, unit: Unit) -> Option<Native> {
        self.compiler = match std::mem::replace(&mut self.compiler, Availability::Missing) {
            Availability::NotStarted(memory) => {
                Compiler::start(memory).map_or(Availability::Missing, Availability::Ready)
            }
            started => started,
        };
        let Availability::Ready(compiler) = &mut self.compiler else { return None };
        let entry = compiler.compile(function, unit, &self.bridge)?;
        Some(Native { entry, params: function.params, results: function.results })
    }

    pub fn function(&self, id: FunctionId) -> Option<Native> {
        self.functions[id.0 as usize]
    }

    /// Sends calls from compiled code straight to this code, and no longer to the VM.
    pub fn publish(&mut self, id: FunctionId, native: Native) {
        self.functions[id.0 as usize] = Some(native);
        self.bridge.functions[id.0 as usize].set(native.entry);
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
        // The generated code takes pointers for words, and memory's byte order for its own.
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

    fn compile(&mut self, function: &Function, unit: Unit, bridge: &Bridge) -> Option<Entry> {
        if self.refused {
            return None;
        }
        let Self { module, context, builder, .. } = self;
        module.clear_context(context);
        codegen::generate(
            function,
            unit,
            bridge,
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
        if self.refused || defined.is_err() || frame_size as usize > MAX_FRAME_SIZE {
            return None;
        }
        // SAFETY: this is finished, executable code, which `codegen` gave the signature of `Entry`.
        Some(unsafe { std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(id)) })
    }
}
