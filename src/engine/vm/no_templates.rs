//! Takes the place of `templates` in a build without the baseline compiler.

use super::bytecode::Pc;
use crate::engine::tiering::RegionId;
use crate::engine::{Halt, Run};

#[derive(Default)]
pub(crate) struct BaselineCode {}

impl BaselineCode {
    pub fn has_entry(&self, _: Pc) -> bool {
        false
    }

    pub fn covers(&self, _: Pc) -> bool {
        false
    }

    pub fn invalidate(&mut self, _: Pc) {}
}

impl<H> Run<'_, '_, H> {
    pub(in crate::engine) fn compile_baseline(&mut self, _: RegionId) -> Option<()> {
        None
    }

    pub(super) fn enter_baseline(&mut self, pc: Pc) -> Result<Pc, Halt> {
        Ok(pc)
    }
}
