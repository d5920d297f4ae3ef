//! Takes the place of `jit` in a build without Cranelift, where no region is ever chosen for it.

use super::tiering::RegionId;
use super::vm::Pc;
use super::{Halt, Run};
use crate::ir::{FunctionId, Module};

pub(super) const IS_BUILT_IN: bool = false;

pub(super) struct Jit;

impl Jit {
    pub fn new<H>(_: &Module<H>) -> Self {
        Self
    }

    #[cfg(test)]
    pub fn compiled_loops(&self) -> usize {
        0
    }
}

impl<H> Run<'_, '_, H> {
    pub(super) fn try_jit_call(&mut self, _: FunctionId) -> Result<bool, Halt> {
        Ok(false)
    }

    pub(super) fn enter_jit_loop(&mut self, _: RegionId) -> Result<Option<Pc>, Halt> {
        unreachable!("no loop is chosen for a compiler that is not built in")
    }
}
