//! Small programs, each for one promise that random ones would seldom test.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::random::{BINARY_OPS, CHECKED_OPS, EDGES};
use super::{FAIL, LOG, PANIC, RAISE_STOP, agreed, module, run};
use crate::engine::{Cause, Engine, Halt, STACK_SIZE, Tier};
use crate::ir::Word::Const;
use crate::ir::{BinaryOp, Function, FunctionId, Label, Op, Reg, ServiceId, SiteId, Stmt, Word};
use crate::limits::CALL_DEPTH;

pub(super) const HAS_TEMPLATES: bool = cfg!(all(feature = "templates", target_arch = "x86_64"));

pub(super) fn reg(index: u32) -> Word {
    Word::Reg(Reg(index))
}

pub(super) fn function(params: u32, mut body: Vec<Stmt>) -> Function {
    let mut registers = params;
    crate::ir::walk(&body, &mut |stmt| {
        registers = stmt.writes().iter().fold(registers, |count, reg| count.max(reg.0 + 1));
    });
    body.push(Stmt::Return(Vec::new()));
    Function { params, results: 0, registers, body, ..Function::default() }
}

pub(super) fn call(function: u32, args: &[Word]) -> Stmt {
    let (args, site) = (args.to_vec(), SiteId(100 + function));
    Stmt::Call { function: FunctionId(function), args, results: Vec::new(), site }
}

pub(super) fn host(service: ServiceId, args: &[Word], result: u32) -> Stmt {
    Stmt::Host { service, args: args.to_vec(), result: Some(Reg(result)), site: SiteId(1) }
}

/// Counts register 0 up to `passes`, and logs it.
pub(super) fn counting(passes: i64, mut body: Vec<Stmt>) -> Function {
    let label = Label(0);
    body.extend([
        Stmt::Set(Reg(0), Op::Binary(BinaryOp::Add, reg(0), Const(1))),
        Stmt::Set(Reg(1), Op::Binary(BinaryOp::Lt, reg(0), Const(passes))),
        Stmt::If(reg(1), Vec::new(), vec![Stmt::Break(label)]),
    ]);
    let repeat = Stmt::Loop { label, body, site: SiteId(2), polls: true };
    function(0, vec![Stmt::Set(Reg(0), Op::Copy(Const(0))), repeat, host(LOG, &[reg(0)], 1)])
}

#[test]
fn binary_operations_agree_at_the_edges() {
    let mut body = Vec::new();
    for op in BINARY_OPS {
        for b in [reg(1)].into_iter().chain(EDGES.map(Const)) {
            body.extend([Stmt::Set(Reg(2), Op::Binary(op, reg(0), b)), host(LOG, &[reg(2)], 3)]);
        }
    }
    let calls = EDGES.iter().flat_map(|&a| EDGES.map(|b| call(1, &[Const(a), Const(b)])));
    let outcome = agreed(vec![function(0, calls.collect()), function(2, body)]);
    assert_eq!(outcome.log.len(), BINARY_OPS.len() * (EDGES.len() + 1) * EDGES.len().pow(2));
}

#[test]
fn checked_arithmetic_agrees_at_the_edges() {
    for op in CHECKED_OPS {
        for b in EDGES {
            let checked = |right| {
                let (to, left) = (Reg(2), reg(0));
                let stmt = Stmt::Checked { op, to, left, right, trap: FAIL, site: SiteId(3) };
                function(2, vec![stmt, host(LOG, &[reg(2)], 3)])
            };
            let (fine, bad): (Vec<_>, Vec<_>) =
                EDGES.iter().partition(|&&a| op.apply(a, b).is_some());
            let both = |a: i64| [1, 2].map(|id| call(id, &[Const(a), Const(b)]));
            let mut calls: Vec<_> = fine.iter().copied().flat_map(both).collect();
            calls.extend(bad.first().map(|&a| call(1 + (b & 1) as u32, &[Const(a), Const(b)])));
            let outcome = agreed(vec![function(0, calls), checked(reg(1)), checked(Const(b))]);
            assert_eq!(
                (outcome.log.len(), outcome.result.is_ok()),
                (2 * fine.len(), bad.is_empty())
            );
        }
    }
}

#[test]
fn a_halt_lists_the_calls_that_led_to_it() {
    let trap = Stmt::Trap { service: FAIL, args: vec![reg(0)], site: SiteId(9) };
    let functions = vec![
        counting(5, vec![call(1, &[reg(0)])]),
        function(1, vec![call(2, &[reg(0)])]),
        function(1, vec![Stmt::If(reg(0), vec![trap], Vec::new())]),
    ];
    let Halt { cause, sites } = agreed(functions).result.unwrap_err();
    assert!(matches!(cause, Cause::Error(error) if error.message() == "[1]"));
    assert_eq!(sites, [9, 102, 101].map(SiteId));
}

#[test]
fn loops_and_calls_look_at_the_stop_flag() {
    let raise = || host(RAISE_STOP, &[], 2);
    let in_loop = agreed(vec![counting(i64::MAX, vec![raise()])]);
    assert_eq!(in_loop.result, Err(Halt::at(Cause::Stopped, SiteId(2))));
    let caller = counting(9, vec![call(1, &[]), raise(), call(1, &[])]);
    let in_call = agreed(vec![caller, function(0, Vec::new())]);
    assert_eq!(in_call.result, Err(Halt::at(Cause::Stopped, SiteId(101))));
}

/// A function that calls itself from inside a loop, and logs its argument once that returns.
pub(super) fn recursion(depth: usize) -> Vec<Function> {
    let mut body = vec![Stmt::Set(Reg(2), Op::Copy(reg(0)))];
    let label = Label(1);
    let pass = vec![
        Stmt::If(reg(0), Vec::new(), vec![Stmt::Break(label)]),
        Stmt::Set(Reg(1), Op::Binary(BinaryOp::Sub, reg(0), Const(1))),
        call(1, &[reg(1)]),
        Stmt::Set(Reg(0), Op::Copy(Const(0))),
    ];
    body.push(Stmt::Loop { label, body: pass, site: SiteId(2), polls: false });
    body.push(host(LOG, &[reg(2)], 1));
    vec![function(0, vec![call(1, &[Const(depth as i64 - 1)])]), function(1, body)]
}

pub(super) fn on_a_full_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(STACK_SIZE).spawn(test).unwrap().join().unwrap();
}

#[test]
fn calls_nest_to_the_limit_and_no_further() {
    on_a_full_stack(|| {
        assert_eq!(agreed(recursion(CALL_DEPTH)).log, Vec::from_iter(0..CALL_DEPTH as i64));
        let Halt { cause, sites } = agreed(recursion(CALL_DEPTH + 1)).result.unwrap_err();
        assert_eq!((cause, sites.len()), (Cause::TooDeep, CALL_DEPTH + 1));
    });
}

#[test]
fn the_templates_tier_compiles_at_once_and_never_uses_cranelift() {
    let module = module(vec![counting(2, Vec::new())]);
    let mut engine = Engine::new(&module, Tier::Templates, true);
    assert_eq!(run(&mut engine, 0).log, [2]);
    let mut places = 0..engine.code.instructions.len() as u32;
    assert_eq!(places.any(|pc| engine.code.baseline.has_entry(pc)), HAS_TEMPLATES);
    assert_eq!(engine.jit.compiled_loops(), 0);
}

#[test]
fn a_panic_in_a_service_is_carried_past_compiled_code() {
    let module =
        module(vec![counting(2, vec![call(1, &[])]), function(0, vec![host(PANIC, &[], 0)])]);
    let mut engine = Engine::new(&module, Tier::Jit, true);
    let panic = catch_unwind(AssertUnwindSafe(|| run(&mut engine, 0))).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"a service panicked"));
}

#[test]
fn a_panic_in_a_service_is_carried_past_templates() {
    let is_late = Stmt::Set(Reg(5), Op::Binary(BinaryOp::Eq, reg(0), Const(50_000)));
    let body = vec![is_late, Stmt::If(reg(5), vec![host(PANIC, &[], 6)], Vec::new())];
    let module = module(vec![counting(60_000, body)]);
    let mut engine = Engine::new(&module, Tier::Auto, true);
    let panic = catch_unwind(AssertUnwindSafe(|| run(&mut engine, 0))).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"a service panicked"));
}

/// More values are live than there are registers, and a service takes more than a code block's
/// buffer holds.
#[test]
fn many_live_values_outlast_a_service() {
    for count in [12, 40] {
        let values: Vec<_> = (10..10 + count).map(reg).collect();
        let make = |n| Stmt::Set(Reg(n), Op::Binary(BinaryOp::Mul, reg(0), Const(n.into())));
        let mut body: Vec<_> = (10..10 + count).map(make).collect();
        body.extend([host(LOG, &values, 5), host(LOG, &values, 6)]);
        let log = agreed(vec![counting(30, body)]).log;
        assert_eq!(log[log.len() - 2], 29 * i64::from(9 + count));
    }
}

#[test]
fn only_code_that_runs_long_is_compiled() {
    // Cranelift takes a plain loop only where there is no baseline compiler.
    let longest = (600_000_000, true, !HAS_TEMPLATES);
    for (passes, is_warm, is_hot) in [(100, false, false), (20_000, true, false), longest] {
        let module = module(vec![counting(passes, Vec::new())]);
        let mut engine = Engine::new(&module, Tier::Auto, true);
        assert_eq!(run(&mut engine, 0).log, [passes]);
        let mut places = 0..engine.code.instructions.len() as u32;
        let has_templates = places.any(|pc| engine.code.baseline.has_entry(pc));
        assert_eq!(has_templates, is_warm && HAS_TEMPLATES, "{passes} passes");
        let compiled = usize::from(is_hot && cfg!(feature = "cranelift"));
        assert_eq!(engine.jit.compiled_loops(), compiled, "{passes} passes");
    }
}

#[test]
fn a_loop_that_makes_many_calls_goes_to_cranelift() {
    let module = module(vec![counting(5_000_000, vec![call(1, &[])]), function(0, Vec::new())]);
    let mut engine = Engine::new(&module, Tier::Auto, true);
    assert_eq!(run(&mut engine, 0).log, [5_000_000]);
    assert_eq!(engine.jit.compiled_loops(), usize::from(cfg!(feature = "cranelift")));
}
