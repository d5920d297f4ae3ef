//! Stands in for `templates` on machines that have none, where the VM does all its own work.

use std::sync::atomic::AtomicBool;

use super::bytecode::{Instruction, Pc};
use super::registers::Registers;

pub(crate) enum Templates {}

impl Templates {
    pub fn paste(_: &[Instruction], _: &Registers) -> Option<Self> {
        None
    }

    pub fn covers(&self) -> usize {
        match *self {}
    }

    pub fn run(&self, _: Pc, _: &mut [i64], _: &mut [u8], _: &mut i64, _: &AtomicBool) -> Pc {
        match *self {}
    }
}
