//! `rulesim draw`: writes the board at one step, or a route, as a figure.

use std::path::{Path, PathBuf};

use super::load::{Input, Rules};
use super::options::RunOptions;
use super::trace::{Granularity, position};
use super::{Failure, Outcome, console};
use crate::program::{Body, Function, Program, WaysResult};
use crate::report::printable;
use crate::system::{files, watchdog};
use crate::trace::Subject;
use crate::trace::figure::{self, Request, Step, WantedRoute};

pub(super) const EXAMPLES: &str = "\
Examples:
  rulesim draw maze.rules input.txt -o start.svg
  rulesim draw maze.rules input.txt -o end.svg --step last
  rulesim draw maze.rules input.txt -o way.svg --route";

#[derive(clap::Args)]
pub(super) struct Args {
    /// A rules file, or the name of a bundled puzzle
    puzzle: PathBuf,
    /// The input file; standard input if left out
    input: Option<PathBuf>,
    /// The figure to write, in place of any earlier one
    #[arg(short, long, value_name = "FILE.svg")]
    output: PathBuf,
    /// Draw the board after this step, as `trace` numbers them, or after the `last`
    #[arg(long, value_name = "N", value_parser = step)]
    step: Option<Step>,
    /// Draw the route that a search found: the first, or the latest at --step
    #[arg(long, value_name = "SEARCH")]
    route: Option<Option<String>>,
    #[command(flatten)]
    granularity: Granularity,
    #[command(flatten)]
    options: RunOptions,
}

pub(super) fn run(args: Args) -> Outcome {
    check_name(&args.output)?;
    let rules = Rules::open(&args.puzzle)?;
    let puzzle = rules.compile()?;
    let program = puzzle.program();
    if program.world.is_none() {
        return Err(Failure::Usage("the file has no world, and so no board to draw".into()));
    }
    let request = Request {
        focus: args.granularity.focus(program)?,
        step: args.step,
        route: args.route.map(|name| wanted_route(name, program)).transpose()?,
    };
    let input = Input::open(args.input.as_deref())?;
    let subject = Subject { puzzle: &puzzle, name: rules.stem(), source: &rules.text };
    let settings = args.options.settings(&puzzle)?;
    let (figure, diagnostics) =
        figure::draw(subject, settings, &request, |runner| watchdog::run(runner, &input.text));
    rules.report(&diagnostics, Some(input.document()));
    let figure = figure.ok_or(Failure::Reported)?;
    files::replace(&args.output, figure.svg.as_bytes())?;
    console::note(&format!("Wrote {}: {}", args.output.display(), printable(&figure.caption)));
    Ok(())
}

fn wanted_route(name: Option<String>, program: &Program) -> Outcome<WantedRoute> {
    let has_route = |function: &&Function| match &function.body {
        Body::Search(search) => {
            let result = search.ways.as_ref().map(|ways| &ways.result);
            search.goal.is_some() && !matches!(result, Some(WaysResult::Count { .. }))
        }
        body => matches!(body, Body::Plan(_)),
    };
    let names: Vec<_> = program.functions.iter().filter(has_route).map(|it| &*it.name).collect();
    match name {
        _ if names.is_empty() => Err(Failure::Usage(
            "there is no route to draw: the file has no plan, and no search for a way to a `goal`"
                .into(),
        )),
        Some(name) => position(&name, &names, "search for a route").map(|_| WantedRoute::Of(name)),
        None => Ok(WantedRoute::Any),
    }
}

fn check_name(output: &Path) -> Outcome {
    let (file, svg) = (output.display(), output.with_extension("svg"));
    let ending = output.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    Err(Failure::Usage(match ending.as_str() {
        "svg" => return Ok(()),
        // A slip such as `-o input.txt` must not cost the user a file.
        _ if output.is_file() => format!("`{file}` exists and is not a figure; name an .svg file"),
        "" => return Ok(()),
        "eps" | "pdf" | "png" | "ps" => format!(
            "a figure is an SVG file, not a .{ending} file; name it `{0}`, and convert it with \
             `rsvg-convert -f {ending} -o {file} {0}` or Inkscape",
            svg.display()
        ),
        _ => format!("a figure is an SVG file, not a .{ending} file; name it `{}`", svg.display()),
    }))
}

fn step(text: &str) -> Result<Step, &'static str> {
    match text {
        "last" => Ok(Step::Last),
        _ => text
            .parse()
            .map(Step::Number)
            .map_err(|_| "expected a step, 0 for the start, or `last`"),
    }
}
