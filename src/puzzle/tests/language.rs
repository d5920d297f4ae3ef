//! Runs the programs in `tests/language/`, whose `#=>` comments give their output in order.
//!
//! In such a comment, ` | ` stands for a line break.

use std::fs;
use std::path::Path;

use similar::TextDiff;

use super::{MEMORY_LIMIT, described, outcome};
use crate::builtins::{Builtin, Entry, Meaning, TABLE};
use crate::program::{Expr, ExprKind, Node};
use crate::{check, syntax};

/// The name and the source of each program.
fn programs() -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/language");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.display().to_string(), fs::read_to_string(path).unwrap())).collect()
}

fn expected(source: &str) -> String {
    let comments = source.lines().filter_map(|line| Some(line.split_once("#=>")?.1.trim()));
    comments.map(|comment| comment.replace(" | ", "\n") + "\n").collect()
}

#[test]
fn every_program_prints_what_its_comments_say() {
    let mut faults = Vec::new();
    for (name, source) in programs() {
        let expected = expected(&source);
        assert!(!expected.is_empty(), "{name} expects nothing");
        match outcome(&source, "", MEMORY_LIMIT) {
            Ok(output) if output == expected => {}
            Ok(output) => {
                let diff = TextDiff::from_lines(&expected, &output);
                faults.push(diff.unified_diff().header(&name, "its output").to_string());
            }
            Err(error) => faults.push(format!("{name}: {}", described(&error, &source))),
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_built_in_is_used_by_some_program() {
    // Chance is only for generators, which have tests of their own.
    let mut unused: Vec<&Entry> = TABLE
        .iter()
        .filter(|entry| {
            !matches!(
                entry.meaning,
                Meaning::Builtin(Builtin::Pick | Builtin::Sized | Builtin::Shuffled)
            )
        })
        .collect();
    for (_, source) in programs() {
        let checked = check::check_for_editor(&syntax::parse(&source).file);
        let mut cross_off = |node: Node<'_>| {
            if let Node::Expr(Expr { kind: ExprKind::Builtin(builtin, _), .. }) = node {
                unused.retain(|entry| entry.meaning != Meaning::Builtin(*builtin));
            }
        };
        checked.program.run.iter().for_each(|stmt| Node::Stmt(stmt).walk(&mut cross_off));
        for function in &checked.program.functions {
            function.body.children(&mut |node| node.walk(&mut cross_off));
        }
        // Sugar is gone from the typed program, but the editor's index still names it.
        for (_, symbol) in checked.index.mentions() {
            unused.retain(|entry| {
                matches!(entry.meaning, Meaning::Builtin(_))
                    || entry.name != symbol.name
                    || symbol.doc.as_deref() != Some(entry.doc)
            });
        }
    }
    let unused: Vec<_> = unused.iter().map(|entry| entry.signature).collect();
    assert!(unused.is_empty(), "nothing in tests/language/ uses {unused:#?}");
}
