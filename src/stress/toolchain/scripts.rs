//! Python and JavaScript. A script runs where it is, behind a launcher from `support/` that leads
//! each file that it opens to the one that is served.

use std::ffi::OsString;
use std::path::Path;

use super::tool::{Installed, Tool};
use super::workspace::{Built, Source, Workspace};
use crate::diagnostic::Diagnostic;
use crate::stress::process::NODE_STACK_FLAG;
use crate::stress::solution::absolute;

const NODE: Tool = Tool { what: "Node.js", variable: "NODE", names: &["node", "nodejs"] };
const PYTHON: Tool = Tool {
    what: "Python",
    variable: "PYTHON",
    // On Windows, `python3` may be a stub that only opens the store.
    names: if cfg!(windows) {
        &["py", "python", "python3"]
    } else {
        &["python3", "python", "pypy3"]
    },
};

pub(super) fn build_python(workspace: &mut Workspace, source: &Source) -> Built {
    let (interpreter, launcher) = compile_python(workspace, source, &PYTHON.find(&source.path)?)?;
    Ok([words![interpreter], launcher].concat())
}

/// Gives the interpreter's own path, since a version manager's shim in front of it can cost more
/// than a whole run, and the arguments that run the script.
fn compile_python(
    workspace: &mut Workspace,
    source: &Source,
    python: &Installed,
) -> Result<(String, Vec<OsString>), Diagnostic> {
    let compiler = workspace.write("compile.py", include_str!("support/compile.py"))?;
    let launcher = workspace.write("launch.py", include_str!("support/launch.py"))?;
    workspace.write("probes.py", include_str!("support/probes.py"))?;
    workspace.write("watch.py", include_str!("support/watch.py"))?;
    let text = workspace.write("solution.txt", &source.text)?;
    let (path, code) = (source.folder().join(source.file_name()), workspace.path("solution.code"));
    let mut args = words![compiler, text, &path, &code];
    args.extend(workspace.launch.user_folders.iter().map(OsString::from));
    let interpreter = workspace.run(python, &args)?;
    Ok((interpreter, words!["-B", "-X", "utf8", launcher.with_extension("pyc"), code, path]))
}

pub(super) fn build_javascript(workspace: &mut Workspace, source: &Source) -> Built {
    let node = NODE.find(&source.path)?;
    let mut script = absolute(&source.path);
    let mut checked = script.clone();
    if !source.is_utf8 {
        checked = workspace.stand_in(source, &source.file_name(), &source.text)?.into();
        // The launcher can hand `require` the decoded text, but not `import`.
        if source.path.extension().is_some_and(|extension| extension == "mjs") {
            script.clone_from(&checked);
        } else {
            workspace.launch.env.push(("RULESIM_DECODED".into(), checked.clone()));
        }
    }
    workspace.run(&node, &["--check".into(), checked])?;
    let flags = [words![NODE_STACK_FLAG], node_launcher(workspace)?].concat();
    Ok([node.words, flags, words![script]].concat())
}

fn node_launcher(workspace: &Workspace) -> Built {
    Ok(words!["--require", workspace.write("launch.cjs", include_str!("support/launch.cjs"))?])
}

/// The same command with a launcher in it, if it has Python or Node run a script.
pub(super) fn through_launcher(
    workspace: &mut Workspace,
    command: &[OsString],
) -> Option<Vec<OsString>> {
    let program = Path::new(&command[0]).file_stem()?.to_str()?;
    match program.trim_end_matches(|it: char| it.is_ascii_digit()) {
        "node" | "nodejs" => {
            Some([&command[..1], &node_launcher(workspace).ok()?, &command[1..]].concat())
        }
        "py" | "python" | "pypy" => {
            let at = 1 + command[1..].iter().position(is_python)?;
            let (interpreter, script, args) = (&command[..at], &command[at], &command[at + 1..]);
            // With these, the file is an argument of some other program.
            if interpreter.iter().any(|word| word == "-m" || word == "-c") {
                return None;
            }
            let source = Source::read(Path::new(script)).ok()?;
            // If this fails, as under Python 2, the command runs as it was given.
            let python = PYTHON.at(interpreter.into());
            let (_, launcher) = compile_python(workspace, &source, &python).ok()?;
            workspace.launch.source = Some((source.file_name(), source.text));
            Some([interpreter, &launcher, args].concat())
        }
        _ => None,
    }
}

fn is_python(word: &OsString) -> bool {
    Path::new(word).extension().is_some_and(|extension| extension == "py")
}
