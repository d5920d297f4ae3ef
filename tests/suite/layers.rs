//! The source is in layers: a module imports only from those that are declared above it. Its unit
//! tests may use any.

use std::fs;

use crate::support::{files_under, project};

#[test]
fn imports_point_one_way() {
    assert_layered("src", "lib.rs", "crate::");
}

#[test]
fn imports_point_one_way_within_the_lowering() {
    assert_layered("src/lower", "mod.rs", "crate::lower::");
}

#[test]
fn the_ir_knows_no_program_and_the_emitters_no_code() {
    for (folder, barred) in [
        ("src/ir", &["program"][..]),
        ("src/lower/emit", &["Lowerer", "Expr", "ExprKind", "StmtKind"]),
    ] {
        let files = files_under(&project(folder), "rs");
        assert!(!files.is_empty());
        for path in files {
            let source = fs::read_to_string(&path).unwrap();
            let name = code_lines(&source).flat_map(names).find(|name| barred.contains(name));
            assert_eq!(name, None, "in {}", path.display());
        }
    }
}

#[test]
fn only_the_typing_phases_know_the_checker() {
    let folder = project("src/check");
    let is_phase = |path: &std::path::PathBuf| {
        let phases = ["mod.rs", "declare.rs", "demand.rs", "declarations", "code"];
        phases.iter().any(|phase| path.starts_with(folder.join(phase)))
    };
    let others: Vec<_> =
        files_under(&folder, "rs").into_iter().filter(|it| !is_phase(it)).collect();
    assert!(!others.is_empty());
    for path in others {
        let source = fs::read_to_string(&path).unwrap();
        let knows = code_lines(&source).flat_map(names).any(|name| name == "Checker");
        assert!(!knows, "in {}", path.display());
    }
}

/// `root` declares the modules of the folder, and `prefix` is the path to them.
fn assert_layered(folder: &str, root: &str, prefix: &str) {
    let folder = project(folder);
    let root = fs::read_to_string(folder.join(root)).unwrap();
    let declared = |line| str::strip_prefix(line, "mod ")?.strip_suffix(';');
    let modules: Vec<_> = root.lines().filter_map(declared).collect();
    let rank = |name: &str| modules.iter().position(|module| *module == name);
    let (mut imports, mut faults) = (0, Vec::new());
    for path in files_under(&folder, "rs") {
        let inner = path.strip_prefix(&folder).unwrap().with_extension("");
        let parts: Vec<_> = inner.iter().map(|part| part.to_string_lossy()).collect();
        let Some(own) = rank(&parts[0]).filter(|_| !parts.contains(&"tests".into())) else {
            continue;
        };
        let source = fs::read_to_string(&path).unwrap();
        for name in imported(&source, prefix) {
            imports += 1;
            if rank(name) > Some(own) {
                faults.push(format!("{} imports {name}", inner.display()));
            }
        }
    }
    assert!(imports > 0 && faults.is_empty(), "{}", faults.join("\n"));
}

/// The name that follows the prefix in each path.
fn imported<'a>(source: &'a str, prefix: &'a str) -> impl Iterator<Item = &'a str> {
    let paths = code_lines(source).flat_map(move |line| line.split(prefix).skip(1));
    let each = paths.flat_map(|path| match path.strip_prefix('{') {
        Some(group) => group.split(',').collect(),
        None => vec![path],
    });
    each.filter_map(|path| names(path.trim()).next())
}

/// The lines of a file, without its comments and its unit tests.
fn code_lines(source: &str) -> impl Iterator<Item = &str> {
    let code = source.split("\nmod tests {").next().unwrap();
    code.lines().filter(|line| !line.trim_start().starts_with("//"))
}

fn names(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_')
}
