//! `rulesim man`: prints one manual page that covers every command.

use std::io::{self, Write};

use clap::{Command, CommandFactory};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::{Cli, Outcome, console};

pub(super) const EXAMPLES: &str = "\
Examples:
  rulesim man | man -l -
  rulesim man > ~/.local/share/man/man1/rulesim.1";

const EXIT_STATUS: &str = "0 for success; 1 for a diagnostic, a failed test or a counterexample; \
                           2 for bad usage.";

pub(super) fn run() -> Outcome {
    let mut page = Vec::new();
    write_page(&mut page).expect("writing to memory cannot fail");
    console::print(page)
}

fn write_page(page: &mut Vec<u8>) -> io::Result<()> {
    let mut program = Cli::command().disable_help_subcommand(true);
    program.build();
    let man = Man::new(program.clone());
    man.render_title(page)?;
    man.render_name_section(page)?;
    man.render_synopsis_section(page)?;
    Roff::new().control("SH", ["DESCRIPTION"]).to_writer(page)?;
    write_examples(&program, page)?;
    Roff::new().control("SH", ["COMMANDS"]).to_writer(page)?;
    for command in program.get_subcommands() {
        write_command(command, page)?;
    }
    Roff::new().control("SH", ["EXIT STATUS"]).text([roman(EXIT_STATUS)]).to_writer(page)
}

fn write_command(command: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    let man = Man::new(command.clone());
    let mut sections = Vec::new();
    man.render_synopsis_section(&mut sections)?;
    man.render_description_section(&mut sections)?;
    man.render_options_section(&mut sections)?;
    Roff::new().control("SS", [command.get_name()]).to_writer(page)?;
    // A command's sections are paragraphs here, under the one heading with its name.
    for line in String::from_utf8_lossy(&sections).lines() {
        writeln!(page, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
    }
    write_examples(command, page)
}

fn write_examples(command: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let mut roff = Roff::new();
    roff.control("PP", []).control("nf", []).text([roman(examples)]).control("fi", []);
    roff.to_writer(page)
}
