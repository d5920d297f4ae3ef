//! Finds a compiler or an interpreter, and runs it.

use std::cmp::Reverse;
use std::env::{self, consts::EXE_SUFFIX};
use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::diagnostic::Diagnostic;
use crate::stress::execution::{ResourceLimits, StderrPolicy, Termination};
use crate::stress::process;
use crate::stress::solution::{absolute, unalias};
use crate::system::files;
use crate::text;

const BUILD_LIMITS: ResourceLimits = ResourceLimits {
    time: Duration::from_secs(120),
    memory: usize::MAX,
    output: 1 << 20,
    errors: StderrPolicy::KeepStart,
    measures_memory: false,
};

pub(super) struct Tool {
    pub what: &'static str,
    /// The environment variable that may name it.
    pub variable: &'static str,
    /// The names to try, in order. One that ends in `-N` stands for the latest version of its kind.
    pub names: &'static [&'static str],
}

/// A tool that is on this machine.
pub(super) struct Installed {
    tool: &'static Tool,
    /// The program, and any flags that the user gives it.
    pub words: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    /// Its working folder, if that is not the user's.
    pub folder: Option<PathBuf>,
}

impl Tool {
    /// As in a makefile, the variable may hold flags after the program.
    pub fn find(&'static self, source: &Path) -> Result<Installed, Diagnostic> {
        match env::var(self.variable) {
            Ok(path) if Path::new(&path).is_file() => Ok(self.at(words![absolute(path)])),
            Ok(line) if !line.trim().is_empty() => {
                Ok(self.at(line.split_whitespace().map(OsString::from).collect()))
            }
            _ => {
                let found = self.names.iter().find_map(|name| self.named(name));
                found.ok_or_else(|| self.missing(source, &self.names.join("`, `")))
            }
        }
    }

    pub fn at(&'static self, words: Vec<OsString>) -> Installed {
        Installed { tool: self, words, env: Vec::new(), folder: None }
    }

    fn named(&'static self, name: &str) -> Option<Installed> {
        let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
        if let Some(stem) = name.strip_suffix("-N") {
            let programs = folders.iter().flat_map(|it| files::list(it).unwrap_or_default());
            let versions = programs.filter(|path| is_program(path)).filter_map(|path| {
                let version = path.file_stem()?.to_str()?.strip_prefix(stem)?.strip_prefix('-')?;
                Some((Reverse(version.parse::<u32>().ok()?), path))
            });
            return versions.min_by_key(|it| it.0).map(|(_, path)| self.at(words![absolute(path)]));
        }
        let scripts = if cfg!(windows) { &[".bat", ".cmd"][..] } else { &[] };
        let mut files = [EXE_SUFFIX].iter().chain(scripts).map(|suffix| format!("{name}{suffix}"));
        match files.find(|file| folders.iter().any(|folder| is_program(&folder.join(file)))) {
            Some(file) => Some(self.at(words![file])),
            // Visual Studio is on the PATH only in its own prompt, and needs that prompt's variables.
            None if name == "cl" => {
                let cl = find_msvc_tools::find_tool(env::consts::ARCH, "cl.exe")?;
                let env = cl.env().into_iter().cloned().collect();
                Some(Installed { env, ..self.at(words![cl.path()]) })
            }
            None => None,
        }
    }

    fn missing(&self, source: &Path, tried: &str) -> Diagnostic {
        let message = format!("no {} was found for `{}`", self.what, source.display());
        Diagnostic::error("missing-toolchain", message).help(format!(
            "looked for `{tried}`: install it, set {} to its path, or give a command after `--`",
            self.variable
        ))
    }
}

impl Installed {
    pub fn is(&self, name: &str) -> bool {
        Path::new(&self.words[0]).file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name))
    }

    /// Gives what it prints. If it fails, the error is that `source` does not build.
    pub fn run(
        &self,
        args: &[OsString],
        source: &Path,
        aliases: &[(String, String)],
    ) -> Result<String, Diagnostic> {
        let program = self.words[0].display();
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).args(args).envs(self.env.clone()).stdin(Stdio::null());
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        let finished = process::run(command, BUILD_LIMITS).map_err(|error| match error.kind() {
            ErrorKind::NotFound => self.tool.missing(source, &program.to_string()),
            _ => Diagnostic::error("cannot-start", format!("cannot start `{program}`: {error}")),
        })?;
        let output = decoded(&finished.output);
        if finished.succeeded() {
            return Ok(output);
        }
        let said = match finished.termination {
            Termination::TimedOut => format!("nothing in {} s", BUILD_LIMITS.time.as_secs()),
            Termination::Runaway => "nothing, but left a process that holds its output open".into(),
            _ => output + &decoded(&finished.errors),
        };
        let said = crate::report::quoted(&unalias(said, aliases));
        let message = format!("`{}` does not build", source.display());
        let help = format!("`{program}` says:\n{}", said.trim_end());
        Err(Diagnostic::error("build-failed", message).help(help))
    }
}

/// On Windows a tool speaks in the system's code page, such as CP949.
fn decoded(said: &[u8]) -> String {
    text::decode(said.to_vec()).unwrap_or_else(|_| String::from_utf8_lossy(said).into())
}

#[cfg(unix)]
pub(super) fn is_program(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    const EXECUTE_BITS: u32 = 0o111;
    path.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & EXECUTE_BITS != 0)
}

#[cfg(not(unix))]
pub(super) fn is_program(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["exe", "bat", "cmd"].iter().any(|it| extension.eq_ignore_ascii_case(it))
        && files::is_taken(path)
}
