//! The platform where there is only an allocator, as in WebAssembly.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::diagnostic::Diagnostic;

/// A buffer whose bytes are zero until they are written. Every byte of it takes real memory.
pub(crate) struct ZeroedBuffer(Vec<u8>);

impl ZeroedBuffer {
    pub fn new(_limit: usize) -> Self {
        Self(Vec::new())
    }

    /// Makes it at least `needed` bytes long, unless the allocator refuses.
    pub fn grow(&mut self, _used: usize, needed: usize, _limit: usize) -> Option<()> {
        // Doubling would waste too much of a 32-bit address space, so it grows by a quarter.
        let length = needed.saturating_add(needed / 4);
        self.0.try_reserve_exact(length - self.0.len()).ok()?;
        self.0.resize(length, 0);
        Some(())
    }
}

impl Deref for ZeroedBuffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl DerefMut for ZeroedBuffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

/// Does the work on the caller's stack. With no clock, its stop flag is never raised.
pub(crate) fn supervise<T>(
    _stack_size: usize,
    work: impl FnOnce(Arc<AtomicBool>) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    work(Arc::default())
}
