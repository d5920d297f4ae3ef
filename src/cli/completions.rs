//! `rulesim completions`: prints a completion script for a shell.

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Outcome, console};

pub(super) const EXAMPLES: &str = "\
Examples:
  source <(rulesim completions bash)
  rulesim completions fish > ~/.config/fish/completions/rulesim.fish
  rulesim completions powershell | Out-String | Invoke-Expression";

#[derive(clap::Args)]
pub(super) struct Args {
    /// The shell that will read the script
    shell: Shell,
}

pub(super) fn run(args: Args) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "rulesim", &mut script);
    console::print(script)
}
