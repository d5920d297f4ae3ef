//! A solution that is given as a command, or as a program that is already built.

use std::ffi::{OsStr, OsString};
use std::iter;
use std::path::Path;

use super::workspace::Workspace;
use super::{paths, scripts};
use crate::diagnostic::Diagnostic;
use crate::stress::process;
use crate::stress::solution::{INPUT_FILE, Solution, absolute, has_folder, names};
use crate::system::files;

/// A larger file is an interpreter or a tool, and is not searched for the names of inputs.
const LARGEST_PROGRAM: usize = 8 << 20;

/// Makes each word that names a file absolute, since the command will run in another folder.
pub(crate) fn adopt(program: &OsStr, args: &[OsString]) -> Result<Solution, Diagnostic> {
    let mut program = if has_folder(program) { absolute(program) } else { program.into() };
    let mut args: Vec<_> = args.iter().map(anchored).collect();
    let own_files: Vec<_> = args.iter().chain([&program]).map(Path::new).collect();
    let own_files: Vec<_> =
        own_files.into_iter().filter(|it| it.is_absolute() && it.is_file()).collect();
    let mut workspace = Workspace::new(own_files.first().unwrap_or(&Path::new(&program)))?;
    let contents = own_files.iter().filter_map(|file| files::read(file, LARGEST_PROGRAM).ok());
    let contents = contents.filter(|bytes| bytes.len() <= LARGEST_PROGRAM);
    let named: Vec<_> = contents
        .flat_map(|bytes| paths::embedded(&bytes))
        .filter(|it| names::may_be_data(it))
        .collect();

    workspace.launch.folders.extend(process::enlarge_stack(&mut program, &mut args));
    let command: Vec<_> = iter::once(program).chain(args).collect();
    if let Some(launched) = scripts::through_launcher(&mut workspace, &command) {
        return Ok(workspace.into_solution(launched));
    }
    let (relative, fixed): (Vec<_>, _) =
        named.into_iter().partition(|it| names::depth(it).is_some());
    workspace.launch.named_files = relative;
    workspace.launch.unserved = fixed.first().map(|name| format!("`{name}`"));
    Ok(workspace.into_solution(command))
}

fn anchored(word: &OsString) -> OsString {
    let path = Path::new(word);
    // A bare word is more likely a subcommand than the folder that shares its name.
    let is_path = path.is_file() || path.is_dir() && has_folder(word);
    let is_input_file = path.strip_prefix(".").unwrap_or(path) == INPUT_FILE;
    if is_path && !is_input_file { absolute(word) } else { word.clone() }
}
