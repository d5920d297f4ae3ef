//! Builds a solution from its source, once, with the tools that the user has.

use std::env::{self, consts::EXE_SUFFIX};
use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::java::Classes;
use super::process::{self, ResourceLimits, StderrPolicy, Termination};
use super::solution::{Launch, Solution, absolute, temporary_folder};
use crate::diagnostic::Diagnostic;
use crate::limits::MAX_INPUT_BYTES;
use crate::system::files;
use crate::text;

const BUILD_LIMITS: ResourceLimits = ResourceLimits {
    time: Duration::from_secs(120),
    memory: usize::MAX,
    output: 1 << 20,
    errors: StderrPolicy::KeepStart,
};

/// Checks the syntax, and prints the interpreter's own path: a launcher or a version manager's
/// shim in front of it can cost more than a whole run.
const CHECK_PYTHON: &str = "\
import sys
sys.tracebacklimit = 0
compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')
sys.stdout.buffer.write(sys.executable.encode())";

struct Tool {
    what: &'static str,
    /// The environment variable that may name it.
    variable: &'static str,
    /// The names to try, in order.
    names: &'static [&'static str],
}

const C: Tool = Tool { what: "C compiler", variable: "CC", names: &["gcc", "clang", "cc"] };
const CPP: Tool = Tool { what: "C++ compiler", variable: "CXX", names: &["g++", "clang++", "c++"] };
const RUST: Tool = Tool { what: "Rust compiler", variable: "RUSTC", names: &["rustc"] };
const JAVA: Tool = Tool { what: "Java compiler", variable: "JAVAC", names: &["javac"] };
const NODE: Tool = Tool { what: "Node.js", variable: "NODE", names: &["node", "nodejs"] };
const PYTHON: Tool = Tool {
    what: "Python",
    variable: "PYTHON",
    // On Windows, `python3` may be a stub that only opens the store.
    names: if cfg!(windows) {
        &["py", "python", "python3"]
    } else {
        &["python3", "python", "pypy3"]
    },
};

macro_rules! words {
    ($($word:expr),* $(,)?) => { vec![$(OsString::from($word)),*] };
}

pub(crate) fn build(source: &Path) -> Result<Solution, Diagnostic> {
    let bytes = files::read(source, MAX_INPUT_BYTES)?;
    let folder = temporary_folder()?;
    let binary = folder.path().join(format!("solution{EXE_SUFFIX}"));
    // An absolute path cannot be taken for a flag.
    let path = absolute(source);
    let extension = source.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let compile_c = |tool: &Tool, standard: &str| {
        tool.run(source, words![standard, "-O2", "-DONLINE_JUDGE", "-o", &binary, &path, "-lm"])
    };
    let (program, args) = match extension.as_str() {
        "c" => {
            compile_c(&C, "-std=gnu11")?;
            (binary.into(), words![])
        }
        "cpp" | "cc" | "cxx" | "c++" => {
            // Each standard refuses some code that the other takes.
            compile_c(&CPP, "-std=gnu++17")
                .or_else(|first| compile_c(&CPP, "-std=gnu++20").map_err(|_| first))?;
            (binary.into(), words![])
        }
        "rs" => {
            let flags = words!["--edition=2021", "--crate-name=solution", "-Awarnings", "-O"];
            RUST.run(source, [flags, words!["-o", &binary, path]].concat())?;
            (binary.into(), words![])
        }
        "py" => {
            let checked = PYTHON.run(source, words!["-c", CHECK_PYTHON, &path])?;
            (checked.output.into(), words!["-B", "-X", "utf8", path])
        }
        "js" | "mjs" | "cjs" => (NODE.run(source, words!["--check", &path])?.program, words![path]),
        "java" => build_java(source, &text::decode(bytes)?, folder.path())?,
        _ if is_program(source) => return Ok(Solution::from_command(&path, &[])),
        _ => return Err(unknown_language(source)),
    };
    let user_folders = Path::new(&absolute(source)).parent().map(Into::into).into_iter().collect();
    let _built = Some(folder);
    Ok(Solution::new(Launch { program, args, user_folders, _built, ..Launch::default() }))
}

/// Java wants a file named after its public class, whatever the user has called it.
fn build_java(
    source: &Path,
    text: &str,
    folder: &Path,
) -> Result<(OsString, Vec<OsString>), Diagnostic> {
    let classes = Classes::of(text);
    let copy = folder.join(format!("{}.java", classes.public.unwrap_or("Main")));
    files::replace(&copy, text.as_bytes())?;
    let compiler = JAVA.run(source, words!["-encoding", "UTF-8", "-nowarn", "-d", folder, copy])?;
    let java = Path::new(&compiler.program).with_file_name("java");
    let flags = words!["-Xss256m", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Dfile.encoding=UTF-8"];
    Ok((java.into(), [flags, words!["-cp", folder, classes.entry()]].concat()))
}

/// A tool's run that succeeded.
struct ToolRun {
    program: OsString,
    output: String,
}

impl Tool {
    fn run(&self, source: &Path, args: Vec<OsString>) -> Result<ToolRun, Diagnostic> {
        let commands = self.commands();
        for words in &commands {
            let mut command = Command::new(&words[0]);
            command.args(&words[1..]).args(&args).stdin(Stdio::null());
            let finished = match process::run(command, BUILD_LIMITS) {
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                Err(error) => {
                    let message = format!("cannot start `{}`: {error}", words[0].display());
                    return Err(Diagnostic::error("cannot-start", message));
                }
                Ok(finished) => finished,
            };
            let output = String::from_utf8_lossy(&finished.output).into_owned();
            if finished.succeeded() {
                return Ok(ToolRun { program: words[0].clone(), output });
            }
            let said = match finished.termination {
                Termination::TimedOut => format!("nothing in {} s", BUILD_LIMITS.time.as_secs()),
                _ => output + &String::from_utf8_lossy(&finished.errors),
            };
            let message = format!("`{}` does not build", source.display());
            let said = crate::report::quoted(&said);
            return Err(Diagnostic::error("build-failed", message).help(format!(
                "`{}` says:\n{}",
                words[0].display(),
                said.trim_end()
            )));
        }
        let tried: Vec<_> =
            commands.iter().map(|words| format!("`{}`", words[0].display())).collect();
        let message = format!("no {} was found for `{}`", self.what, source.display());
        Err(Diagnostic::error("missing-toolchain", message).help(format!(
            "looked for {}: install it, set {} to its path, or give a command after `--`",
            tried.join(", "),
            self.variable
        )))
    }

    /// The commands to try, each as its words. As in a makefile, the variable may hold flags after
    /// the program.
    fn commands(&self) -> Vec<Vec<OsString>> {
        match env::var(self.variable) {
            Ok(path) if Path::new(&path).is_file() => vec![words![absolute(path)]],
            Ok(line) if !line.trim().is_empty() => {
                vec![line.split_whitespace().map(OsString::from).collect()]
            }
            _ => self.names.iter().map(|name| words![name]).collect(),
        }
    }
}

#[cfg(unix)]
fn is_program(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    const EXECUTE_BITS: u32 = 0o111;
    path.metadata().is_ok_and(|metadata| metadata.permissions().mode() & EXECUTE_BITS != 0)
}

#[cfg(not(unix))]
fn is_program(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("exe"))
}

fn unknown_language(source: &Path) -> Diagnostic {
    Diagnostic::error("unknown-language", format!("cannot tell how to run `{}`", source.display()))
        .help(
            "give a .py, .c, .cpp, .java, .rs or .js file, or any command: \
             `rulesim stress PUZZLE -- COMMAND...`",
        )
}
