//! How `rulesim stress` measures a solution's processes, limits them and ends them.

use std::fs::File;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use crate::stress::{SOLUTION, caught, stress, with_sum_rules};
use crate::support::{Ran, Scratch, assert_has};

/// An input that cannot be shrunk, so that a failure takes only two runs.
const LEAST: [&str; 2] = ["--input", "least.in"];

fn with_least_input() -> Scratch {
    let scratch = with_sum_rules();
    scratch.write("least.in", "1\n0\n").write("lock", "");
    scratch
}

fn stress_once(flags: &[&str], fault: &[&str]) -> Ran {
    stress(&with_least_input(), &[&LEAST, flags].concat(), fault)
}

fn cores() -> usize {
    thread::available_parallelism().unwrap().get()
}

#[test]
fn a_busy_machine_invents_no_time_out() {
    const OVERLOAD: usize = 20;
    let jobs = (OVERLOAD * cores()).min(256);
    let count = jobs.to_string();
    let flags = [vec!["--timeout", "0.4", "--jobs", &count], LEAST.repeat(jobs)].concat();
    let ran = stress(&with_least_input(), &flags, &["wrap", "before", "work", "100"]);
    assert_has(&ran.success(), &format!("No difference on {jobs} inputs"));
}

#[test]
fn sleeping_past_the_limit_is_no_time_out() {
    let ran = stress_once(&["--timeout", "1"], &["before", "sleep", "1200"]);
    assert_has(&ran.success(), "No difference");
}

#[test]
fn sleeping_for_good_is_a_time_out() {
    let ran = stress_once(&["--timeout", "0.2"], &["before", "sleep", "100000"]);
    let report = caught(ran);
    assert_has(&report, "Time-out");
    assert_has(&report, "stopped while it was waiting");
}

#[test]
fn the_time_of_a_wrapped_program_counts() {
    for milliseconds in ["400", "100000"] {
        let ran = stress_once(&["--timeout", "0.2"], &["wrap", "before", "work", milliseconds]);
        assert_has(&caught(ran), "Time-out");
    }
}

#[cfg(unix)]
#[test]
fn a_run_that_ends_by_itself_past_the_limit_is_a_time_out() {
    assert_has(&caught(stress_once(&["--timeout", "0.005"], &["before", "work", "6"])), "Time-out");
}

#[test]
fn a_brief_peak_of_memory_counts() {
    let fill = |mebibytes| stress_once(&["--max-memory", "16M"], &["before", "fill", mebibytes]);
    assert_has(&caught(fill("96")), "Out of memory");
    assert_has(&fill("1").success(), "No difference");
}

#[test]
fn a_time_out_kills_what_the_solution_has_started() {
    let scratch = with_least_input();
    let flags = [LEAST, ["--timeout", "0.5"]].concat();
    assert_has(&caught(stress(&scratch, &flags, &["start", "lock"])), "Time-out");
    assert_holder_dies(&scratch);
}

#[cfg(unix)]
#[test]
fn a_command_gets_a_large_stack() {
    assert_has(&stress_once(&[], &["before", "recurse", "24"]).success(), "No difference");
}

#[test]
fn an_endless_recursion_crashes_within_the_memory_limit() {
    assert_has(&caught(stress_once(&[], &["before", "recurse", "1000000"])), "Crash");
}

/// Starts a search of one input with a limit of `seconds`, and waits until the solution has written
/// to the file `lock`. `launcher` is a command that runs rulesim in its own place.
fn start(scratch: &Scratch, launcher: &[&str], seconds: &str, fault: &[&str]) -> Child {
    let search = [env!("CARGO_BIN_EXE_rulesim"), "stress", "sum.rules", "--timeout", seconds];
    let words = [launcher, &search, &LEAST, &["--", &SOLUTION], fault, &["lock"]].concat();
    std::fs::create_dir(scratch.path("temporary")).unwrap();
    let mut command = Command::new(words[0]);
    command
        .args(&words[1..])
        .current_dir(scratch.path(""))
        .env("TMPDIR", scratch.path("temporary"));
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let child = command.spawn().unwrap();
    wait_until(|| scratch.path("lock").metadata().unwrap().len() > 0);
    child
}

#[cfg(any(target_os = "linux", windows))]
#[test]
fn a_busy_solution_does_not_long_outlive_a_killed_rulesim() {
    let scratch = with_least_input();
    // On Linux it may go on for its limit times the number of cores.
    let seconds = (20.0 / cores() as f64).min(0.9).to_string();
    let mut rulesim = start(&scratch, &[], &seconds, &["before", "lock-and-work"]);
    rulesim.kill().unwrap();
    rulesim.wait().unwrap();
    assert_holder_dies(&scratch);
}

#[cfg(unix)]
mod signals {
    use std::fs;

    use super::*;

    fn send(signal: &str, child: &Child) {
        let kill = format!("kill -{signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Lets a solution that awaits the file `lock` go on, and expects it to pass.
    #[track_caller]
    fn assert_goes_on(scratch: &Scratch, rulesim: Child) {
        fs::remove_file(scratch.path("lock")).unwrap();
        let ended = rulesim.wait_with_output().unwrap();
        assert_has(&String::from_utf8_lossy(&ended.stdout), "No difference on 1 input.");
        assert!(ended.status.success());
    }

    #[test]
    fn an_interruption_kills_the_solution_and_cleans_up() {
        // The tests may themselves be run under `nohup`, which a shell cannot undo.
        let hang_up = Command::new("sh").args(["-c", "kill -HUP $$"]).status().unwrap();
        for signal in
            ["INT", "TERM", "QUIT"].into_iter().chain((!hang_up.success()).then_some("HUP"))
        {
            let scratch = with_least_input();
            let rulesim = start(&scratch, &[], "100", &["start"]);
            send(signal, &rulesim);
            let ended = rulesim.wait_with_output().unwrap();
            assert_eq!(ended.status.code(), Some(130), "{signal}");
            assert_has(&String::from_utf8_lossy(&ended.stderr), "Interrupted");
            assert_holder_dies(&scratch);
            assert_eq!(fs::read_dir(scratch.path("temporary")).unwrap().count(), 0);
        }
    }

    #[test]
    fn under_nohup_a_hang_up_does_not_stop_the_search() {
        let scratch = with_least_input();
        let rulesim = start(&scratch, &["nohup"], "100", &["before", "await"]);
        send("HUP", &rulesim);
        assert_goes_on(&scratch, rulesim);
    }

    #[test]
    fn a_suspension_invents_no_time_out() {
        let scratch = with_least_input();
        let rulesim = start(&scratch, &[], "1", &["before", "await"]);
        // Ctrl-Z's own signal does nothing to a process that no shell with job control has started.
        send("STOP", &rulesim);
        thread::sleep(Duration::from_millis(3500));
        send("CONT", &rulesim);
        thread::sleep(Duration::from_millis(200));
        assert_goes_on(&scratch, rulesim);
    }
}

/// These need another language's tools, and are run with the other tests of that name.
mod toolchains {
    use super::*;

    #[test]
    #[ignore = "needs Python"]
    fn a_slow_solution_passes_when_jobs_outnumber_cores() {
        let scratch = Scratch::new();
        scratch.write("right.py", include_str!("../solutions/wall-clock/right.py"));
        scratch.write("one.in", include_str!("../solutions/wall-clock/one.in"));
        let jobs = (4 * cores()).clamp(8, 64);
        let count = jobs.to_string();
        let search = vec!["stress", "wall-break", "right.py", "--timeout", "1", "--jobs", &count];
        let ran = scratch.run(&[search, ["--input", "one.in"].repeat(jobs)].concat());
        assert_has(&ran.success(), &format!("No difference on {jobs} inputs"));
    }

    /// `source` must print 0, after a deep recursion.
    fn assert_recurses(program: &str, file: &str, source: &str) {
        let scratch = with_least_input();
        scratch.write(file, source);
        let args =
            [&["stress", "sum.rules"][..], &LEAST, &["--timeout", "60", "--", program, file]];
        assert_has(&scratch.run(&args.concat()).success(), "No difference");
    }

    #[test]
    #[ignore = "needs Java"]
    fn a_java_command_gets_a_large_stack() {
        let source = "class Main {
            static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }
            public static void main(String[] args) { System.out.println(depth(250000) - 250000); }
        }";
        assert_recurses("java", "Main.java", source);
    }

    #[cfg(unix)]
    #[test]
    #[ignore = "needs Node.js"]
    fn a_node_command_gets_a_large_stack() {
        let source =
            "const depth = n => n && 1 + depth(n - 1); console.log(depth(250000) - 250000)";
        assert_recurses("node", "deep.js", source);
    }
}

/// The solution, or its child, holds a lock for as long as it lives.
fn assert_holder_dies(scratch: &Scratch) {
    let lock = File::open(scratch.path("lock")).unwrap();
    assert_eq!(lock.metadata().unwrap().len(), 1, "the holder had started");
    wait_until(|| lock.try_lock().is_ok());
}

#[track_caller]
fn wait_until(holds: impl Fn() -> bool) {
    for _ in 0..6000 {
        if holds() {
            return;
        }
        thread::sleep(Duration::from_millis(10));
    }
    panic!("it never came to hold");
}
