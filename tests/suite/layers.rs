//! A module imports only from those above it in `src/lib.rs`. Its unit tests may use any.

use std::fs;

use crate::support::{files_under, project};

#[test]
fn imports_point_one_way() {
    let root = fs::read_to_string(project("src/lib.rs")).unwrap();
    let declared = |line| str::strip_prefix(line, "mod ")?.strip_suffix(';');
    let modules: Vec<_> = root.lines().filter_map(declared).collect();
    let rank = |name: &str| modules.iter().position(|module| *module == name);
    let (mut imports, mut faults) = (0, Vec::new());
    for path in files_under(&project("src"), "rs") {
        let inner = path.strip_prefix(project("src")).unwrap().with_extension("");
        let parts: Vec<_> = inner.iter().map(|part| part.to_string_lossy()).collect();
        let Some(own) = rank(&parts[0]).filter(|_| !parts.contains(&"tests".into())) else {
            continue;
        };
        let source = fs::read_to_string(&path).unwrap();
        let code = source.split("\nmod tests {").next().unwrap();
        for name in imported(code) {
            imports += 1;
            if rank(name) > Some(own) {
                faults.push(format!("{} imports {name}", inner.display()));
            }
        }
    }
    assert!(imports > 0 && faults.is_empty(), "{}", faults.join("\n"));
}

/// The first name of each path from the crate's root, outside comments.
fn imported(code: &str) -> impl Iterator<Item = &str> {
    let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
    let paths = lines.flat_map(|line| line.split("crate::").skip(1));
    let each = paths.flat_map(|path| match path.strip_prefix('{') {
        Some(group) => group.split(',').collect(),
        None => vec![path],
    });
    each.filter_map(|path| path.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next())
}
