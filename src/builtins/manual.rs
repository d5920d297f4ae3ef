//! Writes the manual's page of built-ins from their table, and holds the page to it.

use std::fmt::Write;

use super::TABLE;

const INTRODUCTION: &str = "\
# Built-ins

<!-- Generated from src/builtins/table.rs by `BLESS=1 cargo test --lib builtins`. -->

- `T` and `U` stand for any type. A built-in with no result is an action: a statement of its own.
- Where a list is asked for, a set, an area, `world` or a reach will do. A function also takes a text
  as its characters, a map as its (key, value) pairs, and a comprehension as its only argument.
- `take`, `drop` and `reversed` of a text give a list of characters, which `join` makes a text again.
- Arguments may be named, and one shown with `=` may be left out.
- A name that your file declares hides the built-in, though a variable never hides a call.
";

fn manual() -> String {
    let mut sections: Vec<&str> = Vec::new();
    for entry in &TABLE {
        if !sections.contains(&entry.section) {
            sections.push(entry.section);
        }
    }
    let mut page = INTRODUCTION.to_owned();
    for section in sections {
        write!(page, "\n## {section}\n\n| Built-in | Meaning |\n| --- | --- |\n").unwrap();
        for entry in TABLE.iter().filter(|entry| entry.section == section) {
            writeln!(page, "| `{}` | {} |", entry.signature, entry.doc).unwrap();
        }
    }
    page
}

#[test]
fn the_page_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/builtins.md");
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(path, manual()).unwrap();
    }
    let page = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(page == manual(), "run `BLESS=1 cargo test --lib builtins` to update {path}");
}
