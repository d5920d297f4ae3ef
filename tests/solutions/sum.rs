//! Solves `sum.rules`, until a number of 500 or more sets off the fault that its argument names.

use std::fs::{self, File};
use std::process::{self, Command};
use std::time::Duration;
use std::{env, hint, io, thread};

fn main() {
    let args: Vec<String> = env::args().collect();
    let fault = args.get(1).map_or("wrong", String::as_str);
    let text = match fault {
        "generate" => return println!("3\n7 {} 9", 500 + args[2].parse::<u32>().unwrap() % 500),
        "hold" => return hold(&args[2]),
        "wrap" => process::exit(run_self(&args[2..])),
        "file" => read_and_litter(),
        _ => io::read_to_string(io::stdin()).unwrap(),
    };
    let numbers: Vec<u32> = text.split_whitespace().skip(1).map(|it| it.parse().unwrap()).collect();
    let sum: u32 = numbers.iter().sum();
    match fault {
        // These two keep to the least input: a solution that fails on everything is not tested.
        "start" | "before" if text != "1\n0\n" => println!("{sum}"),
        "start" => _ = run_self(&["hold".into(), args[2].clone()]),
        "before" => {
            misbehave(&args[2], &args[3]);
            println!("{sum}");
        }
        "two-faults" if numbers.len() == 1 => process::exit(3),
        "none" | "file" => print!("{sum} \r\n\r\n"),
        _ if numbers.iter().all(|&number| number < 500) => println!("{sum}"),
        "wrong" | "two-faults" => println!("{}", sum + 1),
        "crash" => panic!("too large"),
        "hang" => thread::sleep(Duration::from_secs(100)),
        "flood" => (0..).for_each(|line: u64| println!("{line:1000}")),
        "hoard" => {
            let _hoard = hint::black_box(vec![1_u8; 64 << 20]);
            thread::sleep(Duration::from_secs(100));
        }
        _ => unreachable!("no such fault"),
    }
}

/// Fails if an earlier run's litter is still there.
fn read_and_litter() -> String {
    fs::create_dir("litter").unwrap();
    fs::read_to_string("input.txt").unwrap()
}

/// Keeps a file locked for as long as it lives.
fn hold(path: &str) {
    let _lock = lock(path);
    thread::sleep(Duration::from_secs(100));
}

/// Locks a file, and writes to it to say so.
fn lock(path: &str) -> File {
    let file = File::create(path).unwrap();
    file.lock().unwrap();
    file.set_len(1).unwrap();
    file
}

/// Runs this program with other arguments, as a wrapper script would, and gives its exit code.
fn run_self(args: &[String]) -> i32 {
    Command::new(env::current_exe().unwrap()).args(args).status().unwrap().code().unwrap()
}

/// What `before HOW ARGUMENT` does before it prints the right answer.
fn misbehave(how: &str, argument: &str) {
    let amount = || argument.parse::<u64>().unwrap();
    match how {
        "work" => work(amount()),
        "sleep" => thread::sleep(Duration::from_millis(amount())),
        "fill" => drop(hint::black_box(vec![1_u8; (amount() as usize) << 20])),
        "recurse" => recurse(amount() << 10),
        // It waits for as long as the file is there.
        "await" => {
            fs::write(argument, "waiting").unwrap();
            while fs::exists(argument).unwrap() {
                thread::sleep(Duration::from_millis(1));
            }
        }
        "lock-and-work" => {
            // This overfills the pipe, and so waits until rulesim has set its limits and is reading.
            println!("{}", " ".repeat(256 << 10));
            let _lock = lock(argument);
            work(100_000);
        }
        _ => unreachable!("no such misbehaviour"),
    }
}

/// Spins until the process has used this much CPU time or, on Windows, has lived this long.
fn work(milliseconds: u64) {
    unsafe extern "C" {
        safe fn clock() -> std::ffi::c_long;
    }
    let ticks = if cfg!(windows) { milliseconds } else { milliseconds * 1000 };
    while (clock() as u64) < ticks {}
}

/// Takes at least this much stack.
fn recurse(kibibytes: u64) {
    let frame = [0_u8; 1 << 10];
    if kibibytes > 0 {
        recurse(kibibytes - 1);
    }
    hint::black_box(&frame);
}
