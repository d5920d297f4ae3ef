//! Builds a solution from its source, once, with the tools that the user has, and as a judge would.
//!
//! [`build`] hands the source to the file for its language. That finds a `tool`, and compiles a
//! private copy in a `workspace`: the copy is in UTF-8, and the `paths` in it are ones where the
//! input can be served. `scripts` are run through a launcher instead, which sees what they open.

/// A list of arguments, of any mix of texts and paths.
macro_rules! words {
    ($($word:expr),* $(,)?) => { vec![$(std::ffi::OsString::from($word)),*] };
}

mod c;
mod command;
mod csharp;
mod go;
mod jvm;
mod lexer;
mod paths;
mod rust;
mod scripts;
mod templates;
mod tool;
mod workspace;

pub(crate) use command::adopt;

use std::ffi::OsString;
use std::path::Path;

use workspace::{Built, Source, Workspace};

use super::process::LINKED_STACK;
use super::solution::{Solution, absolute};
use crate::diagnostic::Diagnostic;
use crate::system::files;

/// How a source with this name is built, if it is in a known language.
fn builder(path: &Path) -> Option<fn(&mut Workspace, &Source) -> Built> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    Some(match extension.as_str() {
        "c" => c::build_c,
        "cpp" | "cc" | "cxx" | "c++" => c::build_cpp,
        "cs" => csharp::build,
        "go" => go::build,
        "java" => jvm::build_java,
        "js" | "mjs" | "cjs" => scripts::build_javascript,
        "kt" => jvm::build_kotlin,
        "py" => scripts::build_python,
        "rs" => rust::build,
        _ => return None,
    })
}

pub(crate) fn is_source(path: &Path) -> bool {
    builder(path).is_some()
}

/// The name that a source must have for a compiler that is given it as it is, if its language cares.
pub(crate) fn proper_file_name(path: &Path, text: &str) -> Option<String> {
    let is_java = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("java"));
    is_java.then(|| jvm::java_file_name(text))
}

/// The program gets `args` in every run.
pub(crate) fn build(path: &Path, args: &[OsString]) -> Result<Solution, Diagnostic> {
    let build_in = match builder(path) {
        Some(build_in) => build_in,
        None if tool::is_program(path) => return adopt(&absolute(path), args),
        None => return files::read(path, 0).and(Err(unknown_language(path))),
    };
    let source = Source::read(path)?;
    let mut workspace = Workspace::new(path)?;
    let command = build_in(&mut workspace, &source)?;
    workspace.launch.source = Some((path.display().to_string(), source.text));
    Ok(workspace.into_solution([&command, args].concat()))
}

/// What the linker needs to give a program a large stack, on a system where it would not inherit
/// one. `target` is a triple such as `x86_64-w64-mingw32`.
fn stack_flag(target: &str) -> Option<String> {
    if target.contains("msvc") {
        Some(format!("-Wl,/STACK:{LINKED_STACK}"))
    } else if ["mingw", "windows", "cygwin", "msys"].iter().any(|it| target.contains(it)) {
        Some(format!("-Wl,--stack,{LINKED_STACK}"))
    } else {
        target.contains("apple").then(|| format!("-Wl,-stack_size,{LINKED_STACK:#x}"))
    }
}

fn unknown_language(source: &Path) -> Diagnostic {
    Diagnostic::error("unknown-language", format!("cannot tell how to run `{}`", source.display()))
        .help(
            "give a .py, .c, .cpp, .java, .kt, .cs, .go, .rs or .js file, or any command: \
             `rulesim stress PUZZLE -- COMMAND...`",
        )
}
