//! These tests read no clock. A run takes a sample of 1 ms at each `%` and at each `print`.

use std::sync::OnceLock;

use super::*;
use crate::input::Source;
use crate::ir::{CheckedOp, Service, Stmt};
use crate::puzzle::{Runner, Runs, Settings, worker};

const TICK: Duration = Duration::from_millis(1);

/// Runs a program, and gives its profile.
fn profiled(source: &'static str, input: &'static str) -> Arc<Profile> {
    let run = move || {
        let puzzle = Puzzle::check(source).unwrap();
        let mut lowered = puzzle.lower_unoptimized(Mode::Profile);
        let shared = Arc::<OnceLock<Arc<Profile>>>::default();
        let sampler = |name| {
            let shared = Arc::clone(&shared);
            Service::new(name, move |_, _| {
                shared.get().unwrap().sample(TICK);
                Ok(0)
            })
        };
        let services = &mut lowered.module.services;
        services.iter_mut().filter(|it| it.name == "print").for_each(|it| *it = sampler("print"));
        let service = ir::ServiceId(services.len() as u32);
        services.push(sampler("sample"));
        let profile = Arc::new(Profile::attach(&mut lowered, source));
        shared.get_or_init(|| Arc::clone(&profile));
        for function in &mut lowered.module.functions {
            ir::walk_mut(&mut function.body, &mut |stmt| {
                if let Stmt::Checked { op: CheckedOp::Rem, to, site, .. } = *stmt {
                    *stmt = Stmt::Host { service, args: Vec::new(), result: Some(to), site };
                }
            });
        }
        let mut runner = Runner::new(&puzzle, &lowered, Settings::default(), Runs::One);
        runner.run(Source::reading(Arc::new(input.into()))).unwrap();
        profile
    };
    worker().spawn(run).unwrap().join().unwrap()
}

/// The line of each place that has samples, counted from 1, and how many it has.
fn samples_by_line(source: &'static str, input: &'static str) -> Vec<(usize, u128)> {
    let profile = profiled(source, input);
    let times = profile.times();
    let mut samples: Vec<_> =
        times.iter().map(|(place, time)| (place.line.unwrap() + 1, time.as_millis())).collect();
    samples.sort_unstable();
    samples
}

#[test]
fn the_table_gives_each_task_and_line_its_share() {
    let source = "input { N: 1..100 }
        let first = (N + 1) % 7
        def wrapped(n: int) = (n + 1) % 7
        rule show(n: int) {
          print wrapped(n) + wrapped(n + 1)
        }
        run {
          for i in 1..N { show(i + first) }
        }";
    let profile = profiled(source, "30");
    profile.add_task(Task::Compiling, 9 * TICK);
    let expected = "\
The run took 100 ms.

Share      Time  Spent in
  60%     60 ms  def wrapped
  30%     30 ms  rule show
   9%      9 ms  compiling the rules
   1%      1 ms  set-up
   0%      0 ms  reading the input

Share      Line  Code
  60%         3  def wrapped(n: int) = (n + 1) % 7
  30%         5  print wrapped(n) + wrapped(n + 1)
   1%         2  let first = (N + 1) % 7";
    assert_eq!(profile.table(), expected);
}

#[test]
fn a_short_run_is_said_to_be_so() {
    let table = profiled("run { let _ = 1 }", "").table();
    assert!(table.starts_with("The run took 0 ms. That is too short"), "{table}");
    assert!(!table.contains("Line"), "{table}");
}

#[test]
fn the_caller_has_the_time_after_a_call() {
    let source = "input { N: 1..100 }
        def depth(n: int): int = if n == 0 { 0 } else { depth(n - 1) + (n + 1) % 2 }
        def next(n: int) = (n + 1) % 5
        run { print (depth(N) + 1) % 3 + (next(N) + 1) % 3 }";
    assert_eq!(samples_by_line(source, "6"), [(2, 6), (3, 1), (4, 3)]);
}

#[test]
fn a_loop_and_its_fused_source_each_have_their_own_time() {
    let source = "input { N: 1..100 }
        def items() = [(i + 1) % 5 for i in 1..N]
        run {
          var total = 0
          for item in items() {
            total += (item + 1) % 3 + (item + 2) % 3
          }
        }";
    assert_eq!(samples_by_line(source, "4"), [(2, 4), (6, 8)]);
}

#[test]
fn the_place_follows_a_failure_out_of_a_rule() {
    let source = "input { N: 1..100 }
        rule refuse(n: int) { when (n + 1) % 2 == 1 }
        run {
          for i in 1..N { try refuse(i) else print (i + 1) % 2 }
        }";
    assert_eq!(samples_by_line(source, "3"), [(2, 3), (4, 6)]);
}

#[test]
fn the_step_and_the_goal_of_a_search_have_their_own_time() {
    let source = "input { N: 1..100 }
        world 1 x N
        search walk() {
          from cell(0, 0)
          step a -> b when all((i + b.col) % 2 == 0 for i in 1..N)
          goal c when any((i + c.col) % 2 == 1 for i in 1..N)
        }
        run { let _ = walk() }";
    assert_eq!(samples_by_line(source, "3"), [(5, 6), (6, 9)]);
}

#[test]
fn a_quick_loop_is_one_place() {
    let source = "world 2 x 3
        layer height: int
        run {
          for c in rect(cell(0, 0), 2, 3) {
            height[c] = (height[c] + 1) % 5
          }
        }";
    assert_eq!(samples_by_line(source, ""), [(4, 6)]);
}
