//! The reference interpreter: the manual as a program, which tests hold the engines to.
//!
//! It walks the typed program, keeps the state as plain values, undoes by cloning and caches
//! nothing. It shares no code with the stages after `check`, so it does not share their mistakes.
//! Each file names the section of `docs/language.md` that it is to be read beside. A new feature
//! of the language is added here first.

mod areas;
mod assignments;
mod boards;
mod builtins;
mod cells;
mod comprehensions;
mod endless;
mod errors;
mod expressions;
mod folding;
mod frontier;
mod grids;
mod input;
mod laps;
mod layers;
mod lines;
mod lists;
mod loops;
mod moves;
mod numbers;
mod pieces;
mod plans;
mod poses;
mod printing;
mod rotation;
mod rules;
mod searches;
mod setup;
mod shapes;
mod sliding;
mod state;
#[cfg(test)]
mod tests;
mod text;
mod together;
mod values;
mod ways;
mod world;

use std::collections::{BTreeMap, BTreeSet};
use std::{panic, thread};

use errors::{ErrorCode, Exit};
use input::Reader;
use layers::Background;
use pieces::PieceId;
use state::{Board, State};
use values::Value;
use world::World;

use crate::diagnostic::Span;
use crate::program::Program;

/// Why a run gave no output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    /// A run-time error, with the code of its diagnostic.
    Error(&'static str),
    OutOfFuel,
    /// The manual leaves the outcome open, or the input is not clean.
    Unspecified,
}

/// Enough native stack for the limit on nested calls, in a debug build.
const STACK_SIZE: usize = 512 << 20;

/// What a checked program prints for an input. Each step of evaluation, and each item of a
/// collection that is built, takes one unit of fuel.
pub(crate) fn run(program: &Program, input: &str, fuel: u64) -> Result<String, Halt> {
    let work = || {
        let mut interpreter = Interpreter::new(program, input, fuel);
        let ending = interpreter.run_cases();
        interpreter.conclude(ending)
    };
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, work);
        let worker = worker.expect("a thread can be started");
        worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}

struct Interpreter<'a> {
    program: &'a Program,
    reader: Reader<'a>,
    /// What the `distinct` forms have read: in the case, and then in each list that is being read.
    distinct: Vec<Vec<(Span, Value)>>,
    output: String,
    case: i64,
    part: i64,

    world: World,
    /// The items of the input and the top-level `let`s, by `GlobalId`.
    constants: Vec<Value>,
    /// By `LayerId`.
    backgrounds: Vec<Background>,
    state: State,
    /// Pieces that have their fields, for `blocked` to read, but are not yet among `Kind.all`.
    being_placed: Vec<PieceId>,
    /// The entry of `placing` and the code that each piece was read from.
    codes_read: BTreeMap<PieceId, (Span, String)>,

    fuel: u64,
    call_depth: usize,
    /// The calls of each `memo def` that are under way: its name, the arguments and the board.
    memo_calls: BTreeSet<(String, Vec<Value>, Board)>,
    /// Where the native stack stood when the run began.
    stack_base: usize,
    /// The errors met in work that an engine is free to skip or to put off.
    possible_errors: BTreeSet<ErrorCode>,
}

impl<'a> Interpreter<'a> {
    fn new(program: &'a Program, input: &'a str, fuel: u64) -> Self {
        Self {
            program,
            reader: Reader::new(input),
            distinct: Vec::new(),
            output: String::new(),
            case: 1,
            part: 1,
            world: World::default(),
            constants: Vec::new(),
            backgrounds: Vec::new(),
            state: State::default(),
            being_placed: Vec::new(),
            codes_read: BTreeMap::new(),
            fuel,
            call_depth: 0,
            memo_calls: BTreeSet::new(),
            stack_base: errors::stack_position(),
            possible_errors: BTreeSet::new(),
        }
    }

    /// The outcome is fixed only if every error that an engine might report is the one that the
    /// run did end in.
    fn conclude(self, ending: Result<(), Exit>) -> Result<String, Halt> {
        let error = match ending {
            Ok(()) => None,
            Err(Exit::Error(code) | Exit::ErrorInItem(code)) => Some(code),
            Err(Exit::Failure) => Some("uncaught-failure"),
            Err(Exit::OutOfFuel) => return Err(Halt::OutOfFuel),
            Err(Exit::Unspecified) => return Err(Halt::Unspecified),
            Err(jump @ (Exit::Break | Exit::Continue | Exit::Stop)) => {
                unreachable!("{jump:?} has left the run")
            }
        };
        if self.possible_errors.iter().any(|&possible| Some(possible) != error) {
            return Err(Halt::Unspecified);
        }
        error.map_or(Ok(self.output), |code| Err(Halt::Error(code)))
    }
}
