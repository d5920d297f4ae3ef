//! Solves a bundled puzzle with a habit that real solutions have: `misreading RULESIM HABIT`. It edits
//! the input as the habit would misread it, and has rulesim answer that.

use std::io::{self, Write};
use std::process::{Command, Stdio};

fn main() {
    let args: Vec<String> = std::env::args().collect();
    let text = io::read_to_string(io::stdin()).unwrap();
    let (puzzle, misread) = match args[2].as_str() {
        "open-cases" | "slow-anomalies" if is_open_case(&text) => return println!("999"),
        "open-cases" => ("escape", text),
        "slow-anomalies" => ("escape", slow_anomalies(&text)),
        "corners" => ("reindeer", corners(&text)),
        "first-line" => ("warehouse", first_line(&text)),
        habit => panic!("no such habit: {habit}"),
    };
    let mut run =
        Command::new(&args[1]).args(["run", puzzle]).stdin(Stdio::piped()).spawn().unwrap();
    run.stdin.take().unwrap().write_all(misread.as_bytes()).unwrap();
    run.wait().unwrap();
}

fn numbers(line: &str) -> Vec<usize> {
    line.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

/// Whether the exit is on the passage, or a cell diagonal to the cube is open.
fn is_open_case(text: &str) -> bool {
    let rows: Vec<Vec<usize>> = text.lines().map(numbers).collect();
    let floor = &rows[1..=rows[0][0]];
    let cells = || (0..floor.len()).flat_map(|row| (0..floor.len()).map(move |col| (row, col)));
    let holding = |value| cells().filter(move |&(row, col)| floor[row][col] == value);
    // The squared distance from a cell to the cube.
    let gap = |(row, col): (usize, usize)| {
        holding(3).map(|(r, c)| r.abs_diff(row).pow(2) + c.abs_diff(col).pow(2)).min()
    };
    holding(4).any(|exit| gap(exit) == Some(1)) || holding(0).any(|open| gap(open) == Some(2))
}

/// Gives every anomaly the longest period.
fn slow_anomalies(text: &str) -> String {
    let lines: Vec<&str> = text.lines().collect();
    let (map, anomalies) = lines.split_at(lines.len() - numbers(lines[0])[2]);
    let slowed =
        anomalies.iter().map(|line| format!("{} 1000\n", line.rsplit_once(' ').unwrap().0));
    map.join("\n") + "\n" + &slowed.collect::<String>()
}

/// Moves the start to the bottom left corner, and the end to the top right.
fn corners(text: &str) -> String {
    let mut rows: Vec<String> = text.lines().map(|row| row.replace(['S', 'E'], ".")).collect();
    let (bottom, right) = (rows.len() - 2, rows[0].len() - 2);
    rows[bottom].replace_range(1..=1, "S");
    rows[1].replace_range(right..=right, "E");
    rows.join("\n")
}

/// Drops every line of moves but the first.
fn first_line(text: &str) -> String {
    let (map, moves) = text.split_once("\n\n").unwrap();
    format!("{map}\n\n{}\n", moves.lines().next().unwrap())
}
