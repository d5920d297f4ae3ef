//! Java and Kotlin. Each is built alone first, as on a judge, and then with the sources near it.

mod outline;
mod project;

use std::ffi::OsString;
use std::path::Path;
use std::{env, iter};

use outline::Outline;

use super::lexer;
use super::tool::{Installed, Tool};
use super::workspace::{Built, Source, Workspace};
use crate::diagnostic::Diagnostic;
use crate::stress::process::JAVA_STACK_FLAG;

const JAVAC: Tool = Tool { what: "Java compiler", variable: "JAVAC", names: &["javac"] };
const KOTLINC: Tool = Tool { what: "Kotlin compiler", variable: "KOTLINC", names: &["kotlinc"] };

/// What a solution that loads resources has opened, if it has not found its input.
const RESOURCE: &str = "a resource whose name it computes";

pub(super) fn build_java(workspace: &mut Workspace, source: &Source) -> Built {
    let javac = find(&JAVAC, workspace)?;
    workspace.compile_alone_first(
        |workspace, helpers| compile_java(workspace, &javac, source, helpers),
        |workspace| project::helpers(source, &workspace.launch.user_folders),
    )?;
    let outline = Outline::of(&source.text);
    let java = Path::new(&javac.words[0]).with_file_name("java");
    Ok(command(workspace, &java, "classes", &outline.package, outline.entry()))
}

fn compile_java(
    workspace: &mut Workspace,
    javac: &Installed,
    source: &Source,
    helpers: &[Source],
) -> Result<(), Diagnostic> {
    let sources = || iter::once(source).chain(helpers);
    let packages: Vec<_> = sources().map(|file| Outline::of(&file.text).package).collect();
    let classes = workspace.write("classes/.keep", "")?.with_file_name("");
    let mut args = words!["-encoding", "UTF-8", "-nowarn", "-d", classes];
    // The compiler runs too briefly to gain from optimising itself.
    args.extend(words!["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"]);
    for (index, file) in sources().enumerate() {
        let name = java_file_name(&file.text);
        let text = project::without_stray_imports(&file.text, &packages);
        args.push(copy(workspace, file, index, &name, &text)?);
    }
    workspace.run(javac, &args).map(drop)
}

/// Java wants a file named after its public class, whatever the user has called it.
pub(super) fn java_file_name(text: &str) -> String {
    let outline = Outline::of(text);
    format!("{}.java", outline.public.unwrap_or_else(|| outline.entry()))
}

pub(super) fn build_kotlin(workspace: &mut Workspace, source: &Source) -> Built {
    let kotlinc = find(&KOTLINC, workspace)?;
    let lacks_main =
        |other: &Source| !lexer::has(&lexer::tokens(&other.text), &["fun", "main", "("]);
    workspace.compile_alone_first(
        |workspace, helpers| compile_kotlin(workspace, &kotlinc, source, helpers),
        |_| source.others_in(&source.folder()).into_iter().filter(lacks_main).collect(),
    )?;
    let home = env::var_os("JAVA_HOME").map(|home| Path::new(&home).join("bin"));
    let java = home.filter(|folder| folder.is_dir()).unwrap_or_default().join("java");
    let (package, class) = kotlin_entry(&source.text);
    Ok(command(workspace, &java, "solution.jar", &package, class))
}

fn compile_kotlin(
    workspace: &mut Workspace,
    kotlinc: &Installed,
    source: &Source,
    helpers: &[Source],
) -> Result<(), Diagnostic> {
    let mut args = words!["-nowarn", "-include-runtime", "-d", workspace.path("solution.jar")];
    for (index, file) in iter::once(source).chain(helpers).enumerate() {
        args.push(copy(workspace, file, index, &format!("Source{index}.kt"), &file.text)?);
    }
    workspace.run(kotlinc, &args).map(drop)
}

/// The package and the class of `main`: the first copy's own class, unless it is in an object.
fn kotlin_entry(text: &str) -> (String, &str) {
    let package = text.lines().find_map(|line| line.trim_start().strip_prefix("package "));
    let package = lexer::tokens(package.unwrap_or_default()).concat().replace(['`', ';'], "");
    let (mut class, mut entry) = ("", None);
    for (depth, rest) in lexer::with_depth(&lexer::tokens(text)) {
        match (depth, rest) {
            (0, ["fun", "main", "(", ..]) => return (package, "Source0Kt"),
            (0, ["class" | "object", name, ..]) => class = name.trim_matches('`'),
            (_, ["fun", "main", "(", ..]) => entry = entry.or(Some(class)),
            _ => {}
        }
    }
    (package, entry.unwrap_or("Source0Kt"))
}

/// On Linux, Java can name a file or a class in Korean only in a UTF-8 locale.
fn find(tool: &'static Tool, workspace: &mut Workspace) -> Result<Installed, Diagnostic> {
    let mut compiler = tool.find(&workspace.source)?;
    if cfg!(target_os = "linux") {
        compiler.env.push(("LC_ALL".into(), "C.UTF-8".into()));
        workspace.launch.env.clone_from(&compiler.env);
    }
    Ok(compiler)
}

fn copy(
    workspace: &mut Workspace,
    source: &Source,
    index: usize,
    name: &str,
    text: &str,
) -> Result<OsString, Diagnostic> {
    // A stack trace gives the name of a file without its folder.
    workspace.launch.aliases.push((format!("({name}:"), format!("({}:", source.file_name())));
    if text.contains("getResource") {
        workspace.launch.unserved = Some(RESOURCE.into());
    }
    let path = Path::new(&index.to_string()).join(name);
    Ok(workspace.copy(source, &path.to_string_lossy(), text)?.into())
}

/// The folder of the run is on the class path, so that what is served there is a resource too.
fn command(
    workspace: &mut Workspace,
    java: &Path,
    classes: &str,
    package: &str,
    class: &str,
) -> Vec<OsString> {
    let launch = &mut workspace.launch;
    if launch.unserved.as_deref() == Some(RESOURCE) && !package.is_empty() {
        let folder = package.replace('.', "/");
        let in_package: Vec<_> =
            launch.named_files.iter().map(|it| format!("{folder}/{it}")).collect();
        launch.named_files.extend(in_package);
    }
    let mut class_path = workspace.path(classes).into_os_string();
    class_path.push(if cfg!(windows) { ";." } else { ":." });
    let entry = if package.is_empty() { class.into() } else { format!("{package}.{class}") };
    let mut command = words![java, JAVA_STACK_FLAG, "-XX:+UseSerialGC", "-XX:-UsePerfData"];
    command.extend(["file", "stdout", "stderr"].map(|it| format!("-D{it}.encoding=UTF-8").into()));
    command.extend(words!["-DONLINE_JUDGE=1", "-DBOJ=1", "-cp", class_path, entry]);
    command
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kotlins_main_is_at_the_top_or_in_an_object() {
        let top = "package `1주차`.bfs // 풀이\nclass A { fun main() {} }\nfun main() {}";
        assert_eq!(kotlin_entry(top), ("1주차.bfs".into(), "Source0Kt"));
        let inner =
            "class `블리자드` { companion object { @JvmStatic fun main(a: Array<String>) {} } }";
        assert_eq!(kotlin_entry(inner), (String::new(), "블리자드"));
    }
}
