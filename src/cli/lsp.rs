//! `rulesim lsp`: the language server, for an editor to start.

use std::io::{self, IsTerminal};

use super::{Outcome, console};

pub(super) const EXAMPLES: &str = "\
Examples:
  rulesim lsp                       The command to give your editor for .rules files";

#[derive(clap::Args)]
pub(super) struct Args {
    /// Changes nothing, but some editors pass it to every server
    #[arg(long = "stdio", hide = true)]
    _stdio: bool,
}

pub(super) fn run(_: Args) -> Outcome {
    if io::stdin().is_terminal() {
        console::note("Waiting for an editor to speak on standard input. Ctrl-C ends this.");
    }
    Ok(crate::lsp::serve(io::stdin().lock(), io::stdout().lock())?)
}
