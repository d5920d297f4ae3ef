//! What happens when Cranelift cannot take a region.

use std::io;

use cranelift_jit::{BranchProtection, JITMemoryKind, JITMemoryProvider, SystemMemoryProvider};
use cranelift_module::{ModuleError, ModuleResult};

use super::cases::{call, counting, function, host, on_a_full_stack, recursion, reg};
use super::{INPUT, LOG, module, run};
use crate::engine::jit::Jit;
use crate::engine::{Cause, Engine, Tier};
use crate::ir::FunctionId;
use crate::ir::Word::Const;
use crate::limits::CALL_DEPTH;

#[test]
fn a_function_with_a_huge_frame_recurses_on_the_vm() {
    on_a_full_stack(|| {
        let mut functions = recursion(CALL_DEPTH + 1);
        functions[1].body.insert(0, host(INPUT, &[Const(0); 4_000], 1));
        let module = module(functions);
        let mut engine = Engine::new(&module, Tier::Jit, true);
        assert_eq!(run(&mut engine, 0).result.unwrap_err().cause, Cause::TooDeep);
        assert!(engine.jit.function(FunctionId(1)).is_none() && engine.jit.compiled_loops() == 1);
    });
}

/// A system that has no memory to give, or will not make it executable.
struct Refusing(Option<SystemMemoryProvider>);

impl JITMemoryProvider for Refusing {
    fn allocate(&mut self, size: usize, align: u64, kind: JITMemoryKind) -> io::Result<*mut u8> {
        self.0.as_mut().ok_or(io::ErrorKind::OutOfMemory)?.allocate(size, align, kind)
    }

    fn finalize(&mut self, _: BranchProtection) -> ModuleResult<()> {
        Err(ModuleError::Allocation { err: io::ErrorKind::PermissionDenied.into() })
    }

    #[expect(unsafe_code, reason = "the trait declares it so")]
    unsafe fn free_memory(&mut self) {}
}

#[test]
fn the_vm_carries_on_without_executable_memory() {
    let module = module(vec![
        counting(3, vec![call(1, &[reg(0)])]),
        function(1, vec![host(LOG, &[reg(0)], 1)]),
    ]);
    for memory in [None, Some(SystemMemoryProvider::new())] {
        let mut engine = Engine::new(&module, Tier::Jit, true);
        engine.jit = Jit::with_memory(&module, Box::new(Refusing(memory)));
        assert_eq!(run(&mut engine, 0).log, [0, 1, 2, 3]);
        assert_eq!(engine.jit.compiled_loops(), 0);
    }
}
