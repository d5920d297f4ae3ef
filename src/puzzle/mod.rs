//! Compiles a rules file and runs it on an input. This is all of the public API.

mod acceptor;
mod inputs;
mod runner;
#[cfg(test)]
mod tests;

pub(crate) use acceptor::{Acceptor, Refusal, WRONG_ANSWER};
pub(crate) use inputs::{Inputs, NOT_ONE};
pub(crate) use runner::{NO_SUCH_PART, OUT_OF_TIME, Runner, Runs, Settings, out_of_time};

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};
use std::{fmt, mem};

use crate::diagnostic::Diagnostic;
use crate::input::Source;
use crate::lower::{self, Lowered, Mode};
use crate::program::Program;
use crate::{check, engine, ir, platform, syntax, text};

/// A rules file that has been checked, and can be run on any number of inputs.
///
/// ```
/// let source = "
///     input { N: 1..100 }
///     world N x N
///     run { print count(c for c in world if c.row == c.col) }
/// ";
/// let puzzle = rulesim::Puzzle::compile(source).expect("the source has no mistakes");
/// assert_eq!(puzzle.run("7")?.output, "7\n");
/// assert!(puzzle.run("seven").is_err());
/// # Ok::<(), rulesim::Diagnostic>(())
/// ```
#[non_exhaustive]
pub struct Puzzle {
    program: Arc<Program>,
    warnings: Vec<Diagnostic>,
    /// The set-up with its generators, lowered when inputs are first drawn or validated.
    set_up: OnceLock<Lowered>,
    /// The set-up with `accept`, lowered when an answer is first judged.
    accept: OnceLock<Lowered>,
}

impl fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Puzzle").field("warnings", &self.warnings).finish_non_exhaustive()
    }
}

/// What a run gives when it ends without an error.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// All that the rules printed.
    pub output: String,
    /// What is doubtful in the input, such as a value past the judge's limits.
    pub warnings: Vec<Diagnostic>,
}

impl Puzzle {
    /// Checks the text of a rules file. If it has errors, they are given with its warnings.
    ///
    /// Without any [feature](crate#features), this works on the caller's stack. An ordinary file
    /// needs under 1 MiB of that, and 32 MiB is enough for one that is nested as deeply as the
    /// language allows. A WebAssembly engine has a call stack of its own too, and nesting near
    /// those limits can exhaust its default size.
    pub fn compile(source: &str) -> Result<Self, Vec<Diagnostic>> {
        let compile = |_| Ok(Self::check(&text::decode(source.into())?));
        on_large_stack(compile).unwrap_or_else(|error| Err(vec![error]))
    }

    /// What is doubtful in the rules file, though it does not stop it from running.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Runs the rules on an input, within 60 seconds and 2 GiB of memory.
    ///
    /// Without any [feature](crate#features), there is no time limit, and this works on the
    /// caller's stack. Give it as much as for [`compile`](Self::compile). Calls between rules take
    /// none of it, so a recursion that is too deep still ends in a diagnostic.
    pub fn run(&self, input: &str) -> Result<Answer, Diagnostic> {
        on_large_stack(|stop| {
            let input = Source::reading(Arc::new(text::decode(input.into())?));
            let lowered = self.lower(Mode::Run);
            let mut runner = Runner::new(self, &lowered, Settings::default(), Runs::One);
            runner.stop = stop;
            runner.run(input)?;
            let output = mem::take(&mut runner.runtime.output);
            Ok(Answer { output, warnings: runner.runtime.input.take_findings() })
        })
    }

    /// [`compile`](Self::compile), for decoded text on a thread that has a large stack already.
    pub(crate) fn check(source: &str) -> Result<Self, Vec<Diagnostic>> {
        Self::check_with(source, check::check)
    }

    /// The puzzle whose inputs are those that keep to the limits of this group of its `tests`.
    pub(crate) fn of_group(source: &str, group: usize) -> Result<Self, Vec<Diagnostic>> {
        Self::check_with(source, |file| check::check_for_group(file, group))
    }

    fn check_with(
        source: &str,
        check: impl FnOnce(&syntax::ast::File) -> check::Checked,
    ) -> Result<Self, Vec<Diagnostic>> {
        let parsed = syntax::parse(source);
        let checked = check(&parsed.file);
        let mut diagnostics = parsed.diagnostics;
        // Beside a syntax error, a warning may be only its echo.
        let is_whole = diagnostics.is_empty();
        diagnostics
            .extend(checked.diagnostics.into_iter().filter(|found| is_whole || found.is_error()));
        if diagnostics.iter().any(Diagnostic::is_error) {
            return Err(diagnostics);
        }
        Ok(Self {
            program: Arc::new(checked.program),
            warnings: diagnostics,
            set_up: OnceLock::new(),
            accept: OnceLock::new(),
        })
    }

    pub(crate) fn program(&self) -> &Program {
        &self.program
    }

    /// Lowers the program to IR, and optimises that.
    pub(crate) fn lower(&self, mode: Mode) -> Lowered {
        let mut lowered = self.lower_unoptimized(mode);
        ir::optimize(&mut lowered.module.functions);
        lowered
    }

    pub(crate) fn lower_unoptimized(&self, mode: Mode) -> Lowered {
        lower::lower(&self.program, mode)
    }
}

/// Every thread that compiles or runs a puzzle starts from this, since each stage recurses on the
/// native stack. Only the pages that are touched cost memory.
#[cfg(any(feature = "cli", test))]
pub(crate) fn worker() -> std::thread::Builder {
    std::thread::Builder::new().stack_size(engine::STACK_SIZE)
}

/// Does the work with the stack and the time limit of a run, as far as the platform has them.
fn on_large_stack<T: Send>(
    work: impl FnOnce(Arc<AtomicBool>) -> Result<T, Diagnostic> + Send,
) -> Result<T, Diagnostic> {
    platform::supervise(engine::STACK_SIZE, work)
}
