//! `rulesim test`: runs puzzles on their golden files, and shows what differs.

use std::path::{Path, PathBuf};

use super::golden::Folder;
use super::load::{Input, Rules};
use super::options::RunOptions;
use super::{Failure, Outcome, console, for_each};
use crate::diagnostic::Diagnostic;
use crate::lower::Mode;
use crate::puzzle::{Acceptor, Runner, Runs};
use crate::system::{files, watchdog};
use crate::{bundled, report};

pub(super) const EXAMPLES: &str = "\
Golden files are NAME.in with NAME.out or NAME.ans. They are looked for in a folder named like
the puzzle beside its file, and in tests/golden/PUZZLE/.

Examples:
  rulesim test                           Every puzzle here or in rules/, or else the bundled ones
  rulesim test maze.rules --coverage
  rulesim test maze.rules --dir samples
  rulesim test maze.rules --bless";

#[derive(clap::Args)]
pub(super) struct Args {
    /// Rules files, or names of bundled puzzles
    #[arg(value_name = "PUZZLE")]
    puzzles: Vec<PathBuf>,
    /// Take the golden files from this folder, or from its folder named like the puzzle
    #[arg(long)]
    dir: Option<PathBuf>,
    /// Write each answer that is missing or differs, as the rules now give it
    #[arg(long, conflicts_with = "part")]
    bless: bool,
    /// List the rules, alternatives, steps and branches that never fired
    #[arg(long)]
    coverage: bool,
    #[command(flatten)]
    options: RunOptions,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    passed: usize,
    failed: usize,
    blessed: usize,
}

pub(super) fn run(args: Args) -> Outcome {
    let puzzles = chosen_puzzles(&args)?;
    let several = puzzles.len() > 1;
    let mut total = Tally::default();
    let outcome = for_each(puzzles, |rules| {
        let tally = rules.and_then(|rules| test_puzzle(&rules, &args));
        total.add(*tally.as_ref().unwrap_or(&Tally { failed: 1, ..Tally::default() }));
        if tally?.failed == 0 { Ok(()) } else { Err(Failure::Reported) }
    });
    if several && matches!(outcome, Ok(()) | Err(Failure::Reported)) {
        console::print(format!("\n{}\n", total.summary()))?;
    }
    outcome
}

fn chosen_puzzles(args: &Args) -> Outcome<Vec<Outcome<Rules>>> {
    if !args.puzzles.is_empty() {
        return Ok(args.puzzles.iter().map(|puzzle| Rules::open(puzzle)).collect());
    }
    let mut found = Vec::new();
    for folder in [".", "rules"].map(Path::new).into_iter().filter(|folder| folder.is_dir()) {
        for path in files::list(folder)? {
            if path.extension().is_some_and(|extension| extension == "rules") {
                found.push(Rules::read(path.strip_prefix(".").unwrap_or(&path)));
            }
        }
    }
    Ok(if found.is_empty() {
        bundled::puzzles().map(Rules::bundled).map(Ok).collect()
    } else {
        found
    })
}

fn test_puzzle(rules: &Rules, args: &Args) -> Outcome<Tally> {
    let folders = match &args.dir {
        Some(dir) if dir.join(rules.stem()).is_dir() => vec![Folder::Disk(dir.join(rules.stem()))],
        Some(dir) => vec![Folder::Disk(dir.clone())],
        None if args.bless && rules.path.is_none() => {
            let message = "a bundled puzzle's golden files cannot be changed: give `--dir`";
            return Err(Failure::Usage(message.into()));
        }
        None => Folder::of(rules),
    };
    let puzzle = rules.compile()?;
    let lowered = puzzle.lower(if args.coverage { Mode::Cover } else { Mode::Run });
    let mut runner = Runner::new(&puzzle, &lowered, args.options.settings(&puzzle)?, Runs::Many);
    let mut acceptor = puzzle.acceptor(runner.settings);
    let mut tally = Tally::default();
    for folder in &folders {
        for_each_case(folder, &mut tally, |case| {
            test_case(rules, &mut runner, acceptor.as_mut(), folder, case, args.bless)
        })?;
    }
    if tally.passed + tally.failed + tally.blessed == 0 {
        return Err(no_golden_files(rules, args.dir.as_deref()).into());
    }
    console::print(format!("{}: {}\n", rules.stem(), tally.summary()))?;
    if args.coverage {
        console::print(report::coverage(&lowered.probes, &runner.fired(), rules.document()))?;
    }
    Ok(tally)
}

enum Success {
    Passed,
    Blessed,
}

fn for_each_case(
    folder: &Folder,
    tally: &mut Tally,
    mut test: impl FnMut(&str) -> Outcome<Success>,
) -> Outcome {
    for case in folder.cases()? {
        match test(&case) {
            Ok(Success::Passed) => tally.passed += 1,
            Ok(Success::Blessed) => tally.blessed += 1,
            Err(failure) => {
                failure.absorb()?;
                tally.failed += 1;
            }
        }
    }
    Ok(())
}

fn test_case(
    rules: &Rules,
    runner: &mut Runner,
    mut acceptor: Option<&mut Acceptor>,
    folder: &Folder,
    case: &str,
    bless: bool,
) -> Outcome<Success> {
    let colors = console::output_colors();
    let input = folder.input(case)?;
    let fail = |why: &str| {
        console::print(format!("{} {}: {why}", colors.red("FAIL"), input.name))?;
        Err(Failure::Reported)
    };
    let part = runner.settings.part;
    let Ok(actual) = rules.run(runner, &input) else {
        return fail("the run ended in an error\n");
    };
    if let Err(error) = watchdog::judge_own_answer(acceptor.as_deref_mut(), &input.text, actual) {
        rules.report(&[error], Some(input.document()));
        return fail("the answer of the rules was not accepted\n");
    }
    let file = folder.answer_file(case);
    let expected = file.as_ref().map(|file| folder.read(file)).transpose()?;
    let mut refused = None;
    if let Some(Input { name, text, .. }) = &expected {
        if agrees(text, actual, part) {
            return Ok(Success::Passed);
        }
        if let Some(acceptor) = acceptor {
            let Some(refusal) = rules.judge(acceptor, &input, text)? else {
                return Ok(Success::Passed);
            };
            refused = Some(format!("{name} is refused: {}\n", refusal.summary(&rules.text, text)));
        }
    }
    match (expected, folder) {
        (_, Folder::Disk(folder)) if bless => {
            let path = folder.join(file.unwrap_or_else(|| format!("{case}.out")));
            files::replace(&path, actual.as_bytes())?;
            console::print(format!("{} {}\n", colors.yellow("wrote"), path.display()))?;
            Ok(Success::Blessed)
        }
        _ if let Some(why) = refused => fail(&report::printable(&why)),
        (Some(expected), _) => {
            let difference = report::difference(&expected.text, actual, colors);
            fail(&format!("- expected, + actual\n{difference}"))
        }
        (None, _) => fail(&format!("it has no {case}.out or {case}.ans; `--bless` writes one\n")),
    }
}

/// With a part chosen, a golden file holds either that part's answer or a line for each part.
fn agrees(expected: &str, actual: &str, part: Option<u32>) -> bool {
    let line = part.and_then(|part| expected.lines().nth(part as usize - 1));
    [expected].into_iter().chain(line).any(|expected| report::same_answer(expected, actual))
}

fn no_golden_files(rules: &Rules, dir: Option<&Path>) -> Diagnostic {
    let folder = dir.map_or_else(|| Path::new(&rules.name).with_extension(""), Path::to_owned);
    let folder = folder.display();
    Diagnostic::error("no-golden-files", format!("`{}` has no golden files", rules.name))
        .help(format!("put an input NAME.in and its answer NAME.out in the folder `{folder}`"))
}

impl Tally {
    fn add(&mut self, other: Self) {
        self.passed += other.passed;
        self.failed += other.failed;
        self.blessed += other.blessed;
    }

    fn summary(self) -> String {
        let colors = console::output_colors();
        let mut summary = format!("{} passed", self.passed);
        if self.blessed > 0 {
            summary += &format!(", {} blessed", self.blessed);
        }
        match self.failed {
            0 => colors.green(&summary),
            failed => colors.red(&format!("{summary}, {failed} failed")),
        }
    }
}
