//! The `rulesim` program.

fn main() {
    rulesim::main()
}
