//! Rust: one file and the modules beside it, without Cargo.

use super::lexer::{self, Edits};
use super::stack_flag;
use super::tool::Tool;
use super::workspace::{Built, Source, Workspace};
use crate::stress::solution::absolute;

const RUST: Tool = Tool { what: "Rust compiler", variable: "RUSTC", names: &["rustc"] };

pub(super) fn build(workspace: &mut Workspace, source: &Source) -> Built {
    let mut rustc = RUST.find(&source.path)?;
    // A path that is built from this then leads into the folder of the run.
    rustc.env.push(("CARGO_MANIFEST_DIR".into(), ".".into()));
    let text = with_includes_read(&workspace.serve_paths(&source.text));
    let copy = workspace.stand_in(source, "solution.rs", &with_paths_of_modules(&text, source))?;

    let mut flags = words!["--edition=2021", "--crate-name=solution", "-Awarnings", "-O"];
    let version = workspace.run(&rustc, &["-vV".into()])?;
    let host = version.lines().find_map(|line| line.strip_prefix("host: ")).unwrap_or_default();
    if let Some(flag) = stack_flag(host) {
        // Microsoft's linker is run directly, and not through a C compiler.
        flags.extend(words![format!("-Clink-arg={}", flag.replace("-Wl,/", "/"))]);
    }
    flags.extend(words!["-o", workspace.executable()]);
    let compile = |file| workspace.run(&rustc, &[flags.clone(), words![file]].concat());
    // The edits do not fit every source, and the user's own has the errors that are worth showing.
    compile(copy.into()).or_else(|_| compile(absolute(&source.path)))?;
    Ok(words![workspace.executable()])
}

/// Has each file of data that is included at compile time read at run time instead.
fn with_includes_read(text: &str) -> String {
    let tokens = lexer::tokens(text);
    let mut edits = Edits::new(text);
    for at in 0..tokens.len() {
        let (reader, kind) = match tokens[at..] {
            ["include_str", "!", ..] => ("read_to_string", "str"),
            ["include_bytes", "!", ..] => ("read", "[u8]"),
            _ => continue,
        };
        let read = format!(
            "(|path| -> &'static {kind} {{ std::fs::{reader}(path)\
             .unwrap_or_else(|_| panic!(\"cannot open {{}}\", path)).leak() }})"
        );
        // The type of a constant has at most six tokens: `&'static [u8]`.
        let start = (at.saturating_sub(10)..at).rfind(|&start| {
            matches!(tokens[start..at], ["const" | "static", _, ":", "&", .., "="])
        });
        let end = (at..tokens.len()).find(|&end| tokens[end] == ";");
        match start.zip(end) {
            Some((start, end)) => {
                let name = &tokens[start + 1];
                let cell = "std::sync::LazyLock";
                let head = format!("static {name}: {cell}<&{kind}> = {cell}::new(|| {read}");
                edits.replace(&tokens[start..at + 2], head);
                edits.replace(&[tokens[end]], ");");
                for used in tokens.iter().filter(|&token| token == name) {
                    edits.replace(&[used], format!("(*{name})"));
                }
            }
            None => edits.replace(&tokens[at..at + 2], read),
        }
    }
    edits.apply()
}

/// Has the copy find the modules that are beside the source.
fn with_paths_of_modules(text: &str, source: &Source) -> String {
    let tokens = lexer::tokens(text);
    let mut edits = Edits::new(text);
    for (depth, rest) in lexer::with_depth(&tokens) {
        if let (0, [first @ "pub", "mod", name, ";", ..] | [first @ "mod", name, ";", ..]) =
            (depth, rest)
        {
            let files = [format!("{name}.rs"), format!("{name}/mod.rs")];
            let paths = files.map(|file| source.folder().join(file));
            if let Some(path) = paths.iter().find(|path| path.is_file()) {
                let item = &rest[..if *first == "pub" { 2 } else { 1 }];
                edits.replace(item, format!("#[path = {path:?}] pub mod"));
            }
        }
    }
    edits.apply()
}
