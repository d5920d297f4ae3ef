//! Stands in for `templates` on machines that have none, where the VM does all its own work.

use super::bytecode::Pc;
use crate::engine::tiering::RegionId;
use crate::engine::{Engine, Halt, Run};

#[derive(Default)]
pub(crate) struct Templates {}

impl Templates {
    pub fn open_at(&self, _: Pc) -> bool {
        false
    }

    pub fn cover(&self, _: Pc) -> bool {
        false
    }

    pub fn forget(&mut self, _: Pc) {}
}

impl<H> Engine<'_, H> {
    pub(in crate::engine) fn paste(&mut self, _: RegionId) -> Option<()> {
        None
    }
}

impl<H> Run<'_, '_, H> {
    pub(super) fn hurry(&mut self, pc: Pc) -> Result<Pc, Halt> {
        Ok(pc)
    }
}
