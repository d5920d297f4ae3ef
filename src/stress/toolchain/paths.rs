//! Finds the files that a program may open, from the literals in its source or its executable.

use std::path::Path;

use super::lexer::{self, Edits};
use crate::stress::solution::names;

/// A program with more names than this is a tool, and they are not those of its input.
const MOST_NAMES: usize = 16;
/// Parts of the names of functions and types that open a file.
const OPENERS: [&str; 7] = ["open", "file", "stream", "path", "read", "resource", "include_"];
/// Where people keep their files, on this machine or on the one that a solution was written on.
const HOMES: [&str; 9] =
    ["Users", "home", "root", "mnt", "media", "Volumes", "tmp", "workspace", "workspaces"];

/// The source with its absolute paths made relative, and the names of the data files in that.
pub(super) fn relocate(text: &str) -> (String, Vec<String>) {
    let tokens = lexer::tokens(text);
    let mut edits = Edits::new(text);
    let (mut files, mut folders) = (Vec::new(), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        let Some(body) = lexer::string_body(token) else { continue };
        let before = &tokens[at.saturating_sub(4)..at];
        if before.ends_with(&["#", "include"]) || body.contains('\n') {
            continue;
        }
        let mut name = body.to_owned();
        if is_absolute(body) {
            name = names::relocated(body);
            edits.replace(&[body], &name);
        }
        if token.starts_with('"') {
            name = name.replace("\\\\", "\\");
        }
        let is_format = name.contains(['%', '{', '$']);
        let is_prefix = tokens.get(at + 1) == Some(&"+");
        if name.len() > 2 && name.ends_with(['/', '\\']) && !is_format {
            folders.push(name);
        } else if !is_format && !is_prefix && is_file_name(&name, before) {
            // What is left with a slash in front is joined to a folder, or names a Java resource.
            files.push(name.trim_start_matches('/').to_owned());
        }
    }
    let joined = folders.iter().flat_map(|folder| files.iter().map(move |it| folder.clone() + it));
    let names = files.iter().cloned().chain(joined).filter(|name| names::depth(name).is_some());
    (edits.apply(), names.take(MOST_NAMES).collect())
}

/// Whether a literal is a whole path from a root, and no mere end of one such as `/src/input.txt`.
fn is_absolute(literal: &str) -> bool {
    let Some(rest) = literal.strip_prefix('/') else {
        return matches!(literal.as_bytes(), [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic());
    };
    let is_data_here = || names::has_data_extension(literal) && Path::new(literal).is_file();
    rest.split_once('/').is_some_and(|(top, _)| HOMES.contains(&top)) || is_data_here()
}

/// A name without an extension must say that it is an input, or be handed to something that opens.
fn is_file_name(literal: &str, before: &[&str]) -> bool {
    let opens = |token: &&str| OPENERS.iter().any(|it| token.to_lowercase().contains(it));
    let is_opened = before.last() == Some(&"(") && before.iter().any(opens);
    let is_word = !literal.contains([' ', ':']) && literal.contains(char::is_alphanumeric);
    names::has_data_extension(literal)
        || is_word && names::may_be_data(literal) && (is_opened || literal.contains("input"))
}

/// The names of data files in a file of any kind: each is between quotes, as in a script, or
/// between control characters, as in an executable.
pub(super) fn embedded(bytes: &[u8]) -> Vec<String> {
    let runs = bytes.split(|byte| byte.is_ascii_control() || b"\"'".contains(byte));
    // A string may come straight after a number, of which `?` and `@` are likely last bytes.
    let texts = runs.filter_map(|run| run.utf8_chunks().last()?.valid().rsplit(['?', '@']).next());
    let names = texts.filter(|run| {
        let is_code = run.contains(['(', '=', '#', '%', '{', '$']) || run.starts_with([' ', '.']);
        names::has_data_extension(run)
            && (!is_code || run.starts_with("./") || run.starts_with("../"))
    });
    let names: Vec<_> = names.map(|name| name.replace("\\\\", "\\")).collect();
    if names.len() > MOST_NAMES { Vec::new() } else { names }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_names_of_data_files_are_taken() {
        let (_, names) = relocate(
            r#"#include "table.txt"
               // freopen("old.txt", "r", stdin);
               freopen("res\\5656.txt", "r", stdin); ifstream in("maze"); puts("done");
               open(here + "/src/in.txt"); sprintf(name, "day%d.txt", 6); fopen("/dev/stdin");"#,
        );
        assert_eq!(names, ["res\\5656.txt", "maze", "src/in.txt"]);
    }

    #[test]
    fn an_absolute_path_is_served_where_the_copy_looks() {
        for path in ["/Users/me/input.txt", "C:/Users/me/input.txt"] {
            let (text, names) = relocate(&format!("open(\"{path}\")"));
            assert_eq!(text, format!("open(\"{}\")", names[0]));
            assert_eq!(names::depth(&names[0]), Some(0));
            assert_eq!(names::original(&names[0]), path);
        }
    }

    #[test]
    fn an_executable_shows_its_names() {
        assert_eq!(
            embedded(b"\x7fELF\0r\0\xff\xffsample_input.txt\0.text\0.data\0"),
            ["sample_input.txt"]
        );
    }
}
