//! Should print each number up to a -1, but keeps the greatest so far from one case to the next.

use std::io;

fn main() {
    let text = io::read_to_string(io::stdin()).unwrap();
    let numbers = text.split_whitespace().map(|word| word.parse::<i32>().unwrap());
    let mut greatest = 0;
    for number in numbers.take_while(|&number| number != -1) {
        greatest = greatest.max(number);
        println!("{greatest}");
    }
}
