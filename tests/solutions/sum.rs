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
        "file" => read_and_litter(),
        _ => io::read_to_string(io::stdin()).unwrap(),
    };
    let numbers: Vec<u32> = text.split_whitespace().skip(1).map(|it| it.parse().unwrap()).collect();
    let sum: u32 = numbers.iter().sum();
    match fault {
        "start" => {
            Command::new(&args[0]).args(["hold", &args[2]]).spawn().unwrap().wait().unwrap();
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

/// Keeps a file locked for as long as it lives, and writes to it to say that it has begun.
fn hold(path: &str) {
    let file = File::create(path).unwrap();
    file.lock().unwrap();
    file.set_len(1).unwrap();
    thread::sleep(Duration::from_secs(100));
}
