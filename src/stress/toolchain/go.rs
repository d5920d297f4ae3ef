//! Go. An overlay has the compiler see the copies in the source's folder, so that the packages of
//! its module are found.

use std::collections::BTreeMap;
use std::iter;

use serde_json::json;

use super::lexer;
use super::tool::{Installed, Tool};
use super::workspace::{Built, Source, Workspace};

const GO: Tool = Tool { what: "Go compiler", variable: "GO", names: &["go"] };

pub(super) fn build(workspace: &mut Workspace, source: &Source) -> Built {
    let mut go = GO.find(&source.path)?;
    go.folder = Some(source.folder());
    workspace.compile_alone_first(
        |workspace, helpers| compile(workspace, &go, source, helpers),
        |_| helpers(source),
    )
}

/// The other files of the program's package.
fn helpers(source: &Source) -> Vec<Source> {
    let mut helpers = source.others_in(&source.folder());
    helpers.retain(|other| {
        let tokens = lexer::tokens(&other.text);
        lexer::has(&tokens, &["package", "main"])
            && !lexer::has(&tokens, &["func", "main", "("])
            && !other.file_name().ends_with("_test.go")
    });
    helpers
}

fn compile(
    workspace: &mut Workspace,
    go: &Installed,
    source: &Source,
    helpers: &[Source],
) -> Built {
    let support = "rulesim_embed.go";
    let mut copies =
        vec![(support.to_owned(), workspace.write(support, include_str!("support/embed.go"))?)];
    for (index, file) in iter::once(source).chain(helpers).enumerate() {
        let name = format!("rulesim_{index}.go");
        let copy = workspace.copy(file, &name, &with_embeds_read(&file.text))?;
        workspace.launch.aliases.push((name.clone(), file.file_name()));
        copies.push((name, copy));
    }
    let place = |name| source.folder().join(name).display().to_string();
    let replaced: BTreeMap<_, _> =
        copies.iter().map(|(name, copy)| (place(name), copy.display().to_string())).collect();
    let overlay = workspace.write("overlay.json", &json!({ "Replace": replaced }).to_string())?;
    // With `-trimpath`, a path that is built from the source's own is a relative one.
    let mut args = words!["build", "-trimpath", "-overlay", overlay, "-o", workspace.executable()];
    args.extend(copies.into_iter().map(|(name, _)| name.into()));
    workspace.run(go, &args)?;
    Ok(words![workspace.executable()])
}

/// Has each variable under a `//go:embed` line read its file at run time instead.
fn with_embeds_read(text: &str) -> String {
    let (mut edited, mut pattern, mut has_file_system) = (String::new(), None, false);
    for line in text.lines() {
        let code = line.split("//").next().unwrap_or(line).trim_end();
        if let Some(named) = line.trim_start().strip_prefix("//go:embed ") {
            pattern = Some(named.trim().trim_matches('"'));
        } else if let Some(name) = pattern.take_if(|_| !code.is_empty()) {
            let kind = code.split_whitespace().last().unwrap_or_default();
            has_file_system |= kind == "embed.FS";
            edited += &match code.strip_suffix("embed.FS") {
                Some(variable) => format!("{variable}= rulesimFiles{{}}"),
                None => format!("{code} = {kind}(rulesimReadFile({name:?}))"),
            };
        } else {
            edited += line;
        }
        edited.push('\n');
    }
    // An import that is no longer used would be an error.
    if has_file_system { edited + "var _ embed.FS\n" } else { edited }
}
