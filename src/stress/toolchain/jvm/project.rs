//! What a Java source needs from the project around it, and what it only seems to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::outline::Outline;
use crate::stress::toolchain::lexer::Edits;
use crate::stress::toolchain::workspace::Source;

/// Blanks the imports that an editor added and nothing needs, since their classes may be missing.
/// `packages` are those that are being compiled.
pub(super) fn without_stray_imports(text: &str, packages: &[String]) -> String {
    let outline = Outline::of(text);
    let mut edits = Edits::new(text);
    for import in &outline.imports {
        let Some((&last, parent)) = import.path.split_last() else { continue };
        let is_stray = if last == "*" {
            let is_compiled = |package: &String| parent.join(".").starts_with(package.as_str());
            !matches!(parent, ["java" | "javax", ..])
                && !packages.iter().filter(|package| !package.is_empty()).any(is_compiled)
        } else {
            !outline.names.contains(last)
                || outline.declared.contains(last) && import.path[0] != "java"
        };
        if is_stray {
            edits.replace(&import.tokens, "");
        }
    }
    edits.apply()
}

/// The sources that declare the classes which `source` uses, and so on for those in turn.
/// `roots` are the folders that a package's path may start from.
pub(super) fn helpers(source: &Source, roots: &[PathBuf]) -> Vec<Source> {
    // The sources of each folder that are not helpers yet.
    let mut unused: BTreeMap<PathBuf, Vec<Source>> = BTreeMap::new();
    let mut helpers: Vec<Source> = Vec::new();
    let mut found: BTreeSet<String> = BTreeSet::new();
    let mut next = 0;
    while let Some(file) = if next == 0 { Some(source) } else { helpers.get(next - 1) } {
        next += 1;
        let outline = Outline::of(&file.text);
        found.extend(outline.classes.iter().map(|class| class.to_string()));
        for (folder, class) in wanted(&outline, file, roots) {
            if found.contains(&class) {
                continue;
            }
            let others = unused.entry(folder).or_insert_with_key(|it| source.others_in(it));
            if let Some(at) = declaring(others, &class) {
                helpers.push(others.remove(at));
                found.insert(class);
            }
        }
    }
    helpers
}

/// Each class that a source may be using, with a folder that it may be in.
fn wanted(outline: &Outline, source: &Source, roots: &[PathBuf]) -> Vec<(PathBuf, String)> {
    let is_class = |name: &&str| !name.starts_with(|it: char| it.is_lowercase() || it.is_numeric());
    let folder_of = |package: &[&str]| {
        roots.iter().map(|root| root.join(package.join("/"))).find(|folder| folder.is_dir())
    };
    let mut used = &outline.names - &outline.declared;
    let (mut wanted, mut open_folders) = (Vec::new(), vec![source.folder()]);
    for import in &outline.imports {
        let Some((&last, parent)) = import.path.split_last() else { continue };
        if last == "*" {
            open_folders.extend(folder_of(parent));
        } else if !used.remove(last) {
            continue;
        }
        // Which part of the path is the top-level class, only the folders can tell.
        for (at, class) in import.path.iter().enumerate().skip(1) {
            wanted.extend(folder_of(&import.path[..at]).map(|folder| (folder, class.to_string())));
        }
    }
    for folder in open_folders {
        wanted.extend(used.iter().copied().filter(is_class).map(|it| (folder.clone(), it.into())));
    }
    wanted
}

/// A class is in the file of its name, or else beside the public class of some other.
fn declaring(sources: &[Source], class: &str) -> Option<usize> {
    let declaration = format!("class {class}");
    let by_name =
        sources.iter().position(|it| it.path.file_stem().is_some_and(|stem| stem == class));
    by_name.or_else(|| {
        let declares =
            |text: &str| text.contains(&declaration) && Outline::of(text).classes.contains(&class);
        sources.iter().position(|source| declares(&source.text))
    })
}
