//! Holds the optimiser and every tier to a plain evaluator of the IR.

mod addresses;
mod cases;
#[cfg(feature = "cranelift")]
mod jit;
mod random;
mod reference;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Engine, Halt, Tier};
use crate::diagnostic::Diagnostic;
use crate::ir::{Function, FunctionId, Host, Module, Service, ServiceId, optimize};

const ENTRY: FunctionId = FunctionId(0);
/// The bytes that programs use. Memory has as many more as it takes to hold a word at the last.
const MEMORY_SIZE: usize = 256;
const SLACK: usize = 7;

/// Logs its arguments, and gives their sum.
const LOG: ServiceId = ServiceId(0);
/// Gives an error that shows its arguments.
const FAIL: ServiceId = ServiceId(1);
/// Moves memory, changes its last byte, and spoils where it was.
const MOVE: ServiceId = ServiceId(2);
const RAISE_STOP: ServiceId = ServiceId(3);
/// Gives the machine's `input`.
const INPUT: ServiceId = ServiceId(4);
const PANIC: ServiceId = ServiceId(5);
/// Adds `MEMORY_SIZE` bytes to memory.
const GROW: ServiceId = ServiceId(6);

#[derive(Default)]
struct Machine {
    memory: Vec<u8>,
    abandoned: Vec<u8>,
    input: i64,
    log: Vec<i64>,
    stop: Arc<AtomicBool>,
}

#[derive(Debug, PartialEq)]
struct Outcome {
    result: Result<(), Halt>,
    log: Vec<i64>,
    memory: Vec<u8>,
}

impl Host for Machine {
    fn memory(&mut self) -> &mut [u8] {
        &mut self.memory
    }
}

fn module(functions: Vec<Function>) -> Module<Machine> {
    let services: Vec<Service<Machine>> = vec![
        Service::new("log", |machine: &mut Machine, args| {
            machine.log.extend(args);
            Ok(args.iter().fold(0, |sum, &arg| arg.wrapping_add(sum)))
        }),
        Service::new("fail", |_, args| Err(Diagnostic::error("failed", format!("{args:?}")))),
        Service::new("move_memory", |machine: &mut Machine, _| {
            let moved = machine.memory.clone();
            machine.abandoned = std::mem::replace(&mut machine.memory, moved);
            machine.abandoned.fill(0xAA);
            machine.memory[MEMORY_SIZE - 1] ^= 1;
            Ok(0)
        }),
        Service::new("stop", |machine: &mut Machine, _| {
            Ok(machine.stop.swap(true, Ordering::Relaxed).into())
        }),
        Service::new("input", |machine: &mut Machine, _| Ok(machine.input)),
        Service::new("panic", |_, _| panic!("a service panicked")),
        Service::new("grow_memory", |machine: &mut Machine, _| {
            machine.memory.extend([0; MEMORY_SIZE]);
            Ok(0)
        }),
    ];
    Module { functions, services }
}

fn observe(input: i64, run: impl FnOnce(&mut Machine, &AtomicBool) -> Result<(), Halt>) -> Outcome {
    let mut machine = Machine { memory: vec![0; MEMORY_SIZE + SLACK], input, ..Machine::default() };
    let stop = Arc::clone(&machine.stop);
    let result = run(&mut machine, &stop);
    Outcome { result, log: machine.log, memory: machine.memory }
}

fn run(engine: &mut Engine<Machine>, input: i64) -> Outcome {
    observe(input, |machine, stop| engine.run(ENTRY, machine, stop))
}

/// Runs the functions in every way there is, and gives the outcome that all agree on.
fn agreed(functions: Vec<Function>) -> Outcome {
    let mut optimised = functions.clone();
    optimize(&mut optimised);
    let (plain, optimised) = (module(functions), module(optimised));
    let expected = [1, 2].map(|input| observe(input, |machine, _| reference::run(&plain, machine)));
    for (name, module) in [("plain", &plain), ("optimised", &optimised)] {
        let eager = |uses_jit| Tier::Eager { uses_jit };
        for tier in [Tier::Vm, Tier::Templates, eager(false), eager(true), Tier::Jit] {
            let engine = |runs_once| Engine::new(module, tier, runs_once);
            assert_eq!(run(&mut engine(true), 1), expected[0], "{name}, {tier:?}, run once");
            let mut reused = engine(false);
            assert_eq!(run(&mut reused, 1), expected[0], "{name}, {tier:?}, first run");
            assert_eq!(run(&mut reused, 2), expected[1], "{name}, {tier:?}, second run");
        }
    }
    let [first, _] = expected;
    first
}

#[test]
fn random_programs_agree() {
    let count = std::env::var("RANDOM_IR_PROGRAMS").map_or(150, |count| count.parse().unwrap());
    let mut finished = 0;
    for seed in 0..count {
        let outcome = std::panic::catch_unwind(|| agreed(random::program(seed)));
        finished += u64::from(outcome.unwrap_or_else(|_| panic!("seed {seed}")).result.is_ok());
    }
    assert!(count / 3 < finished && finished < count, "{finished} of {count} ran to the end");
}
