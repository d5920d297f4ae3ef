//! `rulesim new`: starts a puzzle that already works, with golden files in a folder beside it.

use std::path::{Path, PathBuf};

use super::golden::Folder;
use super::load::Rules;
use super::{Failure, Outcome, console, shell};
use crate::system::files::{self, NewFiles};

pub(super) const EXAMPLES: &str = "\
Examples:
  rulesim new maze                  Writes maze.rules and maze/example.in, .out
  rulesim new mine --from PUZZLE    Copies that puzzle and its golden files";

#[derive(clap::Args)]
pub(super) struct Args {
    /// The new puzzle's name, or the path of its rules file
    name: PathBuf,
    /// Copy this puzzle rather than start from a small maze
    #[arg(long, value_name = "PUZZLE")]
    from: Option<PathBuf>,
}

struct Template {
    rules: String,
    /// Each file's name and content.
    golden: Vec<(String, String)>,
}

pub(super) fn run(args: Args) -> Outcome {
    let folder = match args.name.extension() {
        Some(extension) if extension == "rules" => args.name.with_extension(""),
        _ => args.name.components().collect(),
    };
    if folder.file_name().is_none() {
        return Err(Failure::Usage(format!("`{}` cannot name a puzzle", args.name.display())));
    }
    let rules = folder.with_added_extension("rules");
    let template = args.from.as_deref().map_or_else(|| Ok(starter()), copy)?;

    let golden = template.golden.into_iter().map(|(file, text)| (folder.join(file), text));
    let written: Vec<_> = golden.chain([(rules.clone(), template.rules)]).collect();
    if let Some((taken, _)) = written.iter().rfind(|(path, _)| files::is_taken(path)) {
        return Err(files::already_exists(taken).into());
    }
    let mut new_files = NewFiles::default();
    for (path, text) in &written {
        new_files.create(path, text.as_bytes())?;
    }
    new_files.keep();
    let test = shell::command(&["test".into(), shell::path_argument(&rules)]);
    let golden = format!(", with golden files in {}", folder.join("").display());
    let golden = if written.len() > 1 { golden.as_str() } else { "" };
    console::note(&format!("Created {}{golden}\nTry it with: {test}", rules.display()));
    Ok(())
}

fn starter() -> Template {
    Template {
        rules: include_str!("starter/puzzle.rules").into(),
        golden: vec![
            ("example.in".into(), include_str!("starter/example.in").into()),
            ("example.out".into(), include_str!("starter/example.out").into()),
        ],
    }
}

fn copy(puzzle: &Path) -> Outcome<Template> {
    let rules = Rules::open(puzzle)?;
    let mut golden = Vec::new();
    for folder in Folder::of(&rules) {
        for case in folder.cases()? {
            for file in [format!("{case}.in")].into_iter().chain(folder.answer_file(&case)) {
                if golden.iter().all(|(name, _)| *name != file) {
                    let text = folder.read(&file)?.text.to_string();
                    golden.push((file, text));
                }
            }
        }
    }
    Ok(Template { rules: rules.text, golden })
}
