//! The state of a run, and the services that lowered code calls on it.
//!
//! All state that a rule can change lives in one linear memory, so that generated code reaches it
//! directly and one journal can undo any of it. Every service is a method of [`Runtime`], and takes
//! and gives its values as 64-bit words. Each part builds on those before it:
//!
//! 1. [`schema`] and [`context`] say how values become words, and where things lie in `memory`.
//!    Start reading there.
//! 2. [`heap`] holds the collections, and [`journal`] undoes writes.
//! 3. [`world`] is the board, with [`pieces`] and `layers` on it. The values of those move in
//!    `rearranging`, fall in `sliding`, and are found by [`selection`].
//! 4. [`places`] and [`together`] carry out assignments, and [`query`] serves searches, plans
//!    and cycles. [`memo`] keeps the results of `memo def`s.
//! 5. [`loading`] fills the state from the input, `show` prints it, and [`codes`] writes the
//!    board as the input would. [`observer`] lets a trace watch it, and `coverage` counts what fires.

pub(crate) mod codes;
pub(crate) mod context;
mod coverage;
pub(crate) mod heap;
pub(crate) mod journal;
mod layers;
pub(crate) mod loading;
pub(crate) mod memo;
mod memory;
pub(crate) mod observer;
pub(crate) mod pieces;
pub(crate) mod places;
pub(crate) mod query;
mod rearranging;
pub(crate) mod schema;
pub(crate) mod selection;
mod show;
mod sliding;
mod symbols;
pub(crate) mod together;
mod used;
pub(crate) mod world;

use std::sync::Arc;

pub(crate) use show::Style;

use crate::diagnostic::Diagnostic;
use crate::input::Source;
use crate::ir::{Host, WORD_SIZE};
use crate::vector::Vectorizer;
use heap::Heap;
use memory::Charge;
use schema::Schema;

/// An offset into the linear memory.
pub(crate) type Addr = i64;

/// The bytes of a table entry of 32 bits, as a distance between addresses.
const U32_SIZE: Addr = 4;

/// The result of a service. Its error says what went wrong, and the caller adds the source
/// location.
pub(crate) type Fallible<T> = Result<T, Diagnostic>;

/// The code of the error with which `stop` unwinds a run. It is not a mistake, and is never shown.
pub(crate) const STOP: &str = "stop";

pub(crate) struct Runtime {
    pub schema: Arc<Schema>,
    pub heap: Heap,
    pub board: world::Board,
    pub input: Source,
    pub output: String,
    /// The sum, over the cases and parts of an input, of the value that draws are steered by.
    pub score: i128,
    pub coverage: coverage::Coverage,
    pub observer: Option<Box<dyn observer::Observer>>,
    pub vectorizer: Vectorizer,
    /// A buffer for the values of a layer that are being moved.
    layer_scratch: Vec<u8>,
    /// What the output and the call stack count for toward the memory limit.
    output_charge: Charge,
    stack_charge: Charge,
    journal: journal::Journal,
    pieces: pieces::Pieces,
    together: together::Pending,
    queries: query::Queries,
    codes_read: codes::CodesRead,
}

impl Runtime {
    pub fn new(schema: Arc<Schema>, memory_limit: usize) -> Self {
        Self {
            heap: Heap::new(schema.layouts.clone(), memory_limit),
            board: world::Board::default(),
            input: Source::default(),
            output: String::new(),
            score: 0,
            coverage: coverage::Coverage::new(schema.probes),
            observer: None,
            vectorizer: Vectorizer::default(),
            layer_scratch: Vec::new(),
            output_charge: Charge::default(),
            stack_charge: Charge::default(),
            journal: journal::Journal::default(),
            pieces: pieces::Pieces::default(),
            together: together::Pending::default(),
            queries: query::Queries::default(),
            codes_read: codes::CodesRead::new(),
            schema,
        }
    }

    /// Resets the state for case or part number `round` of `rounds`. The input and the output carry
    /// on.
    pub fn begin(&mut self, round: i64, rounds: i64) -> Fallible<()> {
        let schema = Arc::clone(&self.schema);
        self.heap.reset(schema.static_size)?;
        (self.output_charge, self.stack_charge) = Default::default();
        self.charge_output(0)?;
        self.coverage.is_paused = false;
        self.board = world::Board::default();
        self.board.lattice = schema.lattice;
        self.journal = journal::Journal::default();
        self.layer_scratch = Vec::new();
        self.pieces = pieces::Pieces::default();
        self.together = together::Pending::default();
        self.queries = query::Queries::default();
        self.codes_read.clear();
        self.set_word(context::JOURNAL_TOP, journal::FIRST_POSITION);
        self.set_word(context::CASE_OR_PART, round);
        if let crate::program::Repetition::Cases { count: Some(count), .. } =
            schema.program.repetition
        {
            self.set_word(schema.globals[count.index()].at, rounds);
        }
        for constant in &schema.constants {
            let list = self.heap.list_of(constant.layout, &constant.words)?;
            self.set_word(constant.at, list);
        }
        Ok(())
    }

    #[inline]
    pub fn word(&self, at: Addr) -> i64 {
        self.heap.memory.word(at)
    }

    /// Writes a word without logging it in the journal.
    #[inline]
    pub fn set_word(&mut self, at: Addr, value: i64) {
        self.heap.memory.set_word(at, value);
    }

    /// A service returns one word. This leaves any others at [`context::EXTRA_RESULTS`], where
    /// lowered code reads them.
    #[inline]
    pub fn return_extra(&mut self, words: &[i64]) {
        self.heap.memory.set_words(context::EXTRA_RESULTS, words);
    }

    /// Adds to the output, which counts toward the memory limit.
    pub fn print(&mut self, text: &str) -> Fallible<()> {
        self.charge_output(text.len())?;
        // The text is held twice while it is copied.
        self.heap.memory.afford(text.len())?;
        self.output.push_str(text);
        Ok(())
    }

    fn charge_output(&mut self, more: usize) -> Fallible<()> {
        self.heap.memory.raise_charge(&mut self.output_charge, self.output.len() + more)
    }
}

impl Host for Runtime {
    fn charge_stack(&mut self, size: usize) -> Fallible<()> {
        self.heap.memory.raise_charge(&mut self.stack_charge, size)
    }

    #[inline]
    fn memory(&mut self) -> &mut [u8] {
        self.heap.memory.all_mut()
    }
}
