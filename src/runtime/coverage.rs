//! Counts how often each probe fires.

/// The counts are outside the linear memory, so they outlast a case and nothing undoes them.
pub(crate) struct Coverage {
    pub hits: Vec<u64>,
    /// Whether the code that is running is of no account, as an assumption is.
    pub is_paused: bool,
}

impl Coverage {
    pub fn new(counters: usize) -> Self {
        Self { hits: vec![0; counters], is_paused: false }
    }

    pub fn hit(&mut self, counter: usize) {
        self.hits[counter] += u64::from(!self.is_paused);
    }
}
