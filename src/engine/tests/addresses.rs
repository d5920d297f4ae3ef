//! Machine code reaches all of the run's memory and nothing else, however few checks it makes.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::cases::{HAS_TEMPLATES, counting, host, reg};
use super::{GROW, INPUT, LOG, MEMORY_SIZE, SLACK, module, run};
use crate::engine::{Engine, Halt, Tier};
use crate::ir::BinaryOp::{Add, And, Lt, Mul, Ne, Or, Sub};
use crate::ir::Word::Const;
use crate::ir::{Address, Label, Op, Reg, SiteId, Stmt, Width, Word};

/// Ways of writing an address. Register 3 holds it, and 4 and 5 its quotient and remainder by the
/// width.
fn addresses(value: i64, width: Width) -> [Address; 4] {
    let size = width as i64;
    [
        (reg(3), Const(0), 0),
        (Const(value), Const(0), 0),
        (Const(value.rem_euclid(size) + 16), reg(4), -16),
        (reg(5), reg(4), 0),
    ]
    .map(|(base, index, offset)| Address { base, index, offset, width })
}

#[test]
fn every_engine_refuses_an_access_outside_memory() {
    let end = (MEMORY_SIZE + SLACK) as i64;
    for value in [-1, -8, end, end + (1 << 20), 1 << 32, (1 << 32) + 8, i64::MIN, i64::MAX - 16] {
        for width in [Width::U8, Width::U32, Width::I64] {
            let size = width as i64;
            // A service gives the parts, so that they are no constants.
            let parts = [(3, value), (4, value.div_euclid(size)), (5, value.rem_euclid(size))];
            let parts = parts.map(|(register, part)| host(LOG, &[Const(part)], register));
            for address in addresses(value, width) {
                for access in [Stmt::Store(address, Const(1)), Stmt::Set(Reg(6), Op::Load(address))]
                {
                    // The first pass does nothing, so that the second is in machine code.
                    let late = [&parts[..], &[access, host(LOG, &[reg(6)], 6)]].concat();
                    let body = vec![host(INPUT, &[], 6), Stmt::If(reg(0), late, Vec::new())];
                    let module = module(vec![counting(2, body)]);
                    for tier in [Tier::Vm, Tier::Templates, Tier::Jit] {
                        let outcome = run(&mut Engine::new(&module, tier, true), 0);
                        assert_eq!(
                            outcome.result,
                            Err(Halt::outside_memory()),
                            "{tier:?}, {address:?}"
                        );
                    }
                }
            }
        }
    }
}

#[test]
fn machine_code_reaches_memory_that_has_grown() {
    let last_word =
        Address { base: reg(2), index: Const(0), offset: MEMORY_SIZE as i32, width: Width::I64 };
    let body = vec![
        host(GROW, &[], 2),
        Stmt::Set(Reg(2), Op::Binary(Mul, reg(0), Const(MEMORY_SIZE as i64))),
        Stmt::Store(last_word, reg(0)),
    ];
    let module = module(vec![counting(4, body)]);
    for tier in [Tier::Templates, Tier::Jit] {
        let outcome = run(&mut Engine::new(&module, tier, true), 0);
        assert_eq!((outcome.result, outcome.memory[4 * MEMORY_SIZE]), (Ok(()), 3), "{tier:?}");
    }
}

#[test]
fn a_loop_whose_guard_has_failed_is_compiled_again() {
    // The index is negative, which no guard admits, though the address is in memory.
    let address = Address { base: Const(64), index: reg(2), offset: 0, width: Width::I64 };
    let body =
        vec![Stmt::Set(Reg(2), Op::Binary(Or, reg(0), Const(-2))), Stmt::Store(address, reg(0))];
    let module = module(vec![counting(20, body)]);
    let mut engine = Engine::new(&module, Tier::Templates, true);
    let outcome = run(&mut engine, 0);
    assert_eq!((outcome.result, outcome.memory[48], outcome.memory[56]), (Ok(()), 18, 19));
    let mut places = 0..engine.code.instructions.len() as u32;
    assert_eq!(places.any(|pc| engine.code.baseline.has_entry(pc)), HAS_TEMPLATES);
}

/// Makes loop bodies whose addresses drift out of memory, through a few registers that are copied,
/// stepped and overwritten on some paths and not on others.
struct Drifter {
    random: Pcg32,
    labels: u32,
}

impl Drifter {
    const INDICES: [Reg; 3] = [Reg(2), Reg(3), Reg(4)];
    const TABLE: Reg = Reg(5);
    const CONDITION: Reg = Reg(6);
    const COUNTER: Reg = Reg(7);

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.random.next_u32() as usize % items.len()]
    }

    fn statements(&mut self, depth: u32) -> Vec<Stmt> {
        (0..self.pick(&[1, 1, 3, 6])).flat_map(|_| self.step(depth)).collect()
    }

    fn step(&mut self, depth: u32) -> Vec<Stmt> {
        let (to, from) = (self.pick(&Self::INDICES), Word::Reg(self.pick(&Self::INDICES)));
        let (table, step) = (Word::Reg(Self::TABLE), Const(self.pick(&[-9, -1, 1, 2, 20])));
        let set = |to, op| vec![Stmt::Set(to, op)];
        let store = |(base, index), offset| {
            Stmt::Store(Address { base, index, offset, width: Width::I64 }, reg(0))
        };
        match self.pick(&[0, 1, 2, 3, 4, 5, 6, 6, 7, 8, 8, 8, 8]) {
            0 => set(to, Op::Copy(from)),
            1 => set(to, Op::Binary(self.pick(&[Add, Sub, Mul]), from, step)),
            2 => set(to, Op::Binary(And, reg(0), Const(15))),
            3 => set(Self::TABLE, Op::Binary(Add, table, step)),
            // Three accesses through one table and index are enough to get both guarded.
            4 => {
                (0..3).map(|_| store((table, from), self.pick(&[0, 0, -8, 8, -72, 136]))).collect()
            }
            // This becomes a conditional move.
            5 => self.branch(set(to, Op::Copy(step)), Vec::new()),
            6 if depth > 0 => {
                let (then, has_else) = (self.statements(depth - 1), self.pick(&[true, false]));
                let otherwise = if has_else { self.statements(0) } else { Vec::new() };
                self.branch(then, otherwise)
            }
            7 if depth > 0 => self.inner_loop(),
            _ => {
                let constant = Const(self.pick(&[0, 8, 16, 128, 240]));
                let parts = self.pick(&[(constant, from), (from, Const(1))]);
                vec![store(parts, self.pick(&[0, 0, -8, 8]))]
            }
        }
    }

    /// Which way it goes depends on the pass of the outer loop.
    fn branch(&mut self, then: Vec<Stmt>, otherwise: Vec<Stmt>) -> Vec<Stmt> {
        let test = Op::Binary(self.pick(&[Lt, Ne]), Const(self.pick(&[2, 5, 9])), reg(0));
        vec![
            Stmt::Set(Self::CONDITION, test),
            Stmt::If(Word::Reg(Self::CONDITION), then, otherwise),
        ]
    }

    /// It runs once for each pass that the outer loop has made.
    fn inner_loop(&mut self) -> Vec<Stmt> {
        self.labels += 1;
        let (label, counter) = (Label(self.labels), Word::Reg(Self::COUNTER));
        let mut body = vec![
            Stmt::If(counter, Vec::new(), vec![Stmt::Break(label)]),
            Stmt::Set(Self::COUNTER, Op::Binary(Sub, counter, Const(1))),
        ];
        body.extend(self.statements(0));
        vec![
            Stmt::Set(Self::COUNTER, Op::Copy(reg(0))),
            Stmt::Loop { label, body, site: SiteId(3), polls: false },
        ]
    }
}

#[test]
fn drifting_addresses_halt_where_they_do_on_the_vm() {
    const PROGRAMS: u64 = 3_000;
    let mut halts = 0;
    for seed in 0..PROGRAMS {
        let mut drifter = Drifter { random: Pcg32::new(seed, 0), labels: 0 };
        let mut function = counting(16, [drifter.statements(2), drifter.statements(2)].concat());
        function.registers = Drifter::COUNTER.0 + 1;
        function.body.splice(..0, Drifter::INDICES.map(|reg| host(INPUT, &[], reg.0)));
        function
            .body
            .insert(0, host(LOG, &[Const(drifter.pick(&[64, 100, 126]))], Drifter::TABLE.0));
        let module = module(vec![function]);
        let [expected, actual] =
            [Tier::Vm, Tier::Templates].map(|tier| run(&mut Engine::new(&module, tier, true), 1));
        assert_eq!(actual, expected, "seed {seed}");
        halts += u64::from(expected.result.is_err());
    }
    assert!(PROGRAMS / 5 < halts && halts < PROGRAMS * 4 / 5, "{halts} of {PROGRAMS} halted");
}
