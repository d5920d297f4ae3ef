//! The platform on an operating system, which has virtual memory, threads and a clock.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::{io, panic, thread};

use memmap2::MmapMut;

use crate::diagnostic::Diagnostic;
use crate::limits::DEFAULT_TIMEOUT;

/// Zeroed pages cost nothing until they are touched, except on Windows, which commits them.
const FIRST_RESERVATION: usize = if cfg!(windows) { 16 << 20 } else { 512 << 20 };
/// What to start with where the process may not have that much address space.
const SMALL_RESERVATION: usize = FIRST_RESERVATION / 16;
/// Memory past this much is taken in huge pages, which cost a tenth as much to fill.
#[cfg(target_os = "linux")]
const SMALL_RUN: usize = 1 << 20;
const PAGE: usize = 4096;

/// A buffer whose bytes are zero until they are written. The system zeroes a page on first use.
pub(crate) struct ZeroedBuffer(MmapMut);

impl ZeroedBuffer {
    /// `limit` is about the most bytes that it will be asked to hold.
    pub fn new(limit: usize) -> Self {
        let sizes = [reservation(FIRST_RESERVATION, limit), SMALL_RESERVATION, PAGE];
        Self(sizes.into_iter().find_map(map).expect("the system has a page to spare"))
    }

    /// Makes it at least `needed` bytes long, unless the system refuses. Only the first `used` bytes
    /// have been written.
    pub fn grow(&mut self, used: usize, needed: usize, limit: usize) -> Option<()> {
        let mut larger =
            map(reservation(needed.saturating_mul(2), limit)).or_else(|| map(needed))?;
        // Pages that were never touched stay so.
        for (to, from) in larger.chunks_mut(PAGE).zip(self[..used].chunks(PAGE)) {
            if from != &[0; PAGE][..from.len()] {
                to[..from.len()].copy_from_slice(from);
            }
        }
        self.0 = larger;
        Some(())
    }
}

impl Deref for ZeroedBuffer {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl DerefMut for ZeroedBuffer {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

/// Outgrowing a reservation copies it, so one of over half the limit is made to hold all of that.
fn reservation(size: usize, limit: usize) -> usize {
    if size > limit / 2 { size.max(limit.saturating_add(PAGE)) } else { size }
}

fn map(size: usize) -> Option<MmapMut> {
    let bytes = MmapMut::map_anon(size).ok()?;
    #[cfg(target_os = "linux")]
    if let Some(rest) = size.checked_sub(SMALL_RUN) {
        // A system without huge pages refuses, and is only slower.
        _ = bytes.advise_range(memmap2::Advice::HugePage, SMALL_RUN, rest);
    }
    Some(bytes)
}

/// Does the work on a thread with this much stack, and raises the stop flag that the work is given
/// if the default time limit runs out.
pub(crate) fn supervise<T: Send>(
    stack_size: usize,
    work: impl FnOnce(Arc<AtomicBool>) -> Result<T, Diagnostic> + Send,
) -> Result<T, Diagnostic> {
    let stop = Arc::new(AtomicBool::new(false));
    let (working, done) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(stack_size).spawn_scoped(scope, || {
            let _until_done = working;
            work(Arc::clone(&stop))
        });
        let worker = worker.map_err(|error| cannot_start_thread(&error))?;
        _ = done.recv_timeout(DEFAULT_TIMEOUT);
        stop.store(true, Ordering::Relaxed);
        worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}

pub(crate) fn cannot_start_thread(error: &io::Error) -> Diagnostic {
    Diagnostic::error("cannot-start", format!("cannot start a thread: {error}"))
        .help("a limit on this process's memory or threads may be too tight")
}
