//! Solves `sum.rules` with the habit that its first argument names. If the second is `wrong`, it
//! adds 1 to the answer when there is a number of 500 or more.

use std::time::Duration;
use std::{env, fs, io, process, thread};

fn main() {
    let args: Vec<String> = env::args().collect();
    let habit = args[1].as_str();
    let text = match habit {
        "argument" => fs::read_to_string(&args[3]).unwrap(),
        "own-input" => "2\n3 4\n".into(),
        _ => io::read_to_string(io::stdin()).unwrap(),
    };
    let mut words = text.split_whitespace().map(|word| word.parse::<u32>().unwrap());
    let cases = if habit == "count" { words.next().unwrap() } else { 1 };
    for case in 1..=cases {
        let count = words.next().unwrap();
        let numbers: Vec<u32> = (0..count).map(|_| words.next().unwrap()).collect();
        let slip = args[2] == "wrong" && numbers.iter().any(|&number| number >= 500);
        print(habit, case, &numbers, numbers.iter().sum::<u32>() + u32::from(slip));
    }
}

fn print(habit: &str, case: u32, numbers: &[u32], sum: u32) {
    match habit {
        "argument" | "own-input" => println!("{sum}"),
        "count" | "numbered" => println!("#{case} {sum}"),
        "debug" => println!("{numbers:?}\n{}\n{sum}", numbers.len()),
        "label" => println!("Day 1\nThe sum is {sum} (took {} ms)", process::id() % 90),
        "chatter" => println!("{}{sum}", ".\n".repeat(if numbers.len() < 40 { 1 } else { 9 << 20 })),
        "exit" => {
            println!("{sum}");
            process::exit(3);
        }
        "slow" => {
            thread::sleep(Duration::from_secs(if numbers.len() < 50 { 0 } else { 100 }));
            println!("{sum}");
        }
        "second-answer" => println!("{}{sum}", if sum.is_multiple_of(7) { "-1\n" } else { "" }),
        "always-crash" => panic!("no such thing"),
        "always-wrong" => println!("{}", sum + 1),
        "always-zero" => println!("0"),
        "other-puzzle" => println!("{numbers:?}"),
        _ => unreachable!("no such habit"),
    }
}
