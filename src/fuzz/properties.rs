//! What must hold of any rules file and any input, besides that nothing panics or hangs.
//!
//! Each check panics at a fault. Otherwise it says whether the text was accepted.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::diagnostic::{Diagnostic, Origin};
use crate::engine::Tier;
use crate::input::Source;
use crate::lower::Mode;
use crate::puzzle::{Puzzle, Runner, Settings};
use crate::report::{self, Colors, Document, Documents};
use crate::syntax;
use crate::syntax::outline::{comments, outline};

const MEMORY_LIMIT: usize = 64 << 20;

/// Formatting keeps the tree and the comments, and a second pass changes nothing.
pub(super) fn formats(rules: &str) -> bool {
    let Ok(formatted) = syntax::format(rules).inspect_err(|refusal| {
        assert!(refusal[0].code() != "internal-error", "the result does not parse");
    }) else {
        return false;
    };
    assert!(outline(&formatted) == outline(rules), "the tree changes");
    assert!(comments(&formatted) == comments(rules), "the comments change");
    assert!(syntax::format(&formatted) == Ok(formatted), "a second pass changes the text");
    true
}

/// Whatever the parser and the checker say can be shown, and whatever they pass can be lowered.
pub(super) fn checks(rules: &str) -> bool {
    match Puzzle::check(rules) {
        Ok(puzzle) => {
            render(puzzle.warnings(), rules, "");
            let program = puzzle.program();
            let accept = program.accept.as_ref().map(|_| Mode::Accept);
            let scores = (0..program.tests.scores.len().min(2)).map(Mode::Score);
            let modes = [Mode::Run, Mode::Generate].into_iter().chain(accept).chain(scores);
            modes.for_each(|mode| drop(puzzle.lower(mode)));
            true
        }
        Err(mistakes) => {
            render(&mistakes, rules, "");
            false
        }
    }
}

/// Whatever `validate` says of an input can be shown.
pub(super) fn validates(puzzle: &Puzzle, rules: &str, input: &str, stop: &Arc<AtomicBool>) -> bool {
    let mut inputs = puzzle.inputs(settings(Tier::Vm));
    inputs.set_up.stop = Arc::clone(stop);
    let found = inputs.validate(Arc::new(input.to_owned()));
    render(&found.breaches, rules, input);
    render(&found.unusual, rules, input);
    found.breaches.is_empty()
}

/// Whatever a run says can be shown. Gives its answer, or its error.
pub(super) fn run(
    mut runner: Runner,
    rules: &str,
    input: &str,
    stop: &Arc<AtomicBool>,
) -> Result<String, Diagnostic> {
    let ran = answer_of(&mut runner, input, stop);
    let mut diagnostics = runner.runtime.input.take_findings();
    diagnostics.extend(ran.clone().err());
    render(&diagnostics, rules, input);
    ran
}

pub(super) fn answer_of(
    runner: &mut Runner,
    input: &str,
    stop: &Arc<AtomicBool>,
) -> Result<String, Diagnostic> {
    runner.stop = Arc::clone(stop);
    runner.run(Source::reading(Arc::new(input.to_owned())))?;
    Ok(runner.runtime.output.clone())
}

pub(super) fn settings(tier: Tier) -> Settings {
    Settings { tier, memory_limit: MEMORY_LIMIT, ..Settings::default() }
}

/// Every label must point into its text, and every diagnostic must be fit to show.
pub(super) fn render(diagnostics: &[Diagnostic], rules: &str, input: &str) {
    let [rules, input] = [rules, input].map(|text| Document { name: "case", text });
    let documents = Documents { rules: Some(rules), input: Some(input) };
    for diagnostic in diagnostics {
        for label in &diagnostic.details().labels {
            let text = if label.origin == Origin::Rules { rules.text } else { input.text };
            assert!(text.get(label.span.range()).is_some(), "{} points nowhere", diagnostic.code());
        }
        report::text(diagnostic, documents, Colors::Off);
    }
}
