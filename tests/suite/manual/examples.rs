//! Takes a page's blocks in order, and holds each to what its fence says.

use std::fs;

use super::page::{Block, Page, updated};
use super::session::{self, Held, shows};
use crate::support::{ENGINES, Scratch, files_under, project};

const PROGRAM: &str = "example.rules";
const INPUT: &str = "example.in";

/// What a fragment may be the inside of.
const SURROUNDINGS: [&str; 7] =
    ["run", "input", "piece P", "search s()", "plan p()", "priority p()", "world"];

pub fn faults(page: &Page) -> Vec<String> {
    let mut reader = Reader { scratch: Scratch::new(), program: PROGRAM.into() };
    for folder in ["rules", "tests/golden", "examples"] {
        let with = |extension| files_under(&project(folder), extension);
        for path in ["rules", "in", "out", "py"].into_iter().flat_map(with) {
            let name = path.strip_prefix(project("")).unwrap().to_string_lossy();
            reader.scratch.write(&name, fs::read(&path).unwrap());
        }
    }
    let blocks = page.blocks.iter();
    blocks.filter_map(|block| Some(page.fault(block.line, &reader.follow(block).err()?))).collect()
}

/// Someone who tries out all that a page shows.
struct Reader {
    scratch: Scratch,
    /// The file of the latest whole program.
    program: String,
}

impl Reader {
    fn follow(&mut self, block: &Block) -> Held {
        if let Some(file) = block.setting("file") {
            self.scratch.write(file, &block.text);
        }
        match block.language() {
            "rules" => self.rules(block),
            "input" => {
                self.scratch.write(INPUT, &block.text);
                Ok(())
            }
            "output" | "error" => self.result(block),
            "console" if block.setting("needs").is_none_or(session::is_installed) => {
                session::replay(self.scratch.path(block.setting("in").unwrap_or("")), &block.text)
            }
            "console" | "sh" => session::uses_real_flags(&self.scratch, &block.text),
            _ => Ok(()),
        }
    }

    fn rules(&mut self, block: &Block) -> Held {
        if let Some(file) = block.setting("from") {
            return is_excerpt(&block.text, file);
        }
        let (file, text) = match block.setting("update") {
            Some(file) => (file, updated(&self.scratch.read(file), &block.text)),
            None => (block.setting("file").unwrap_or(PROGRAM), block.text.clone()),
        };
        if !text.lines().any(|line| line.starts_with("run {")) {
            return self.parses(&text);
        }
        self.program = file.into();
        self.scratch.write(file, text).write(INPUT, "");
        if block.is("broken") {
            return Ok(());
        }
        for command in [&["check", file][..], &["fmt", "--check", file]] {
            let ran = self.scratch.run(command);
            shows("", &(ran.stdout + &ran.stderr))?;
        }
        Ok(())
    }

    fn parses(&self, fragment: &str) -> Held {
        let mistakes = |text: &str| {
            self.scratch.write("fragment.rules", text).run(&["fmt", "fragment.rules"]).stderr
        };
        let alone = mistakes(fragment);
        let fits = |opening: &&str| mistakes(&format!("{opening} {{\n{fragment}}}")).is_empty();
        if alone.is_empty() || SURROUNDINGS.iter().any(fits) { Ok(()) } else { Err(alone) }
    }

    fn result(&self, block: &Block) -> Held {
        ENGINES.iter().try_for_each(|engine| {
            let ran = self.scratch.run(&["run", &self.program, INPUT, "--engine", engine]);
            if block.language() == "error" {
                return shows(&block.text, &ran.stderr);
            }
            // An answer is held to the letter, since a row of a board may look like an ellipsis.
            let is_right = ran.code == Some(0) && ran.stderr.is_empty() && ran.stdout == block.text;
            if is_right { Ok(()) } else { Err(format!("printed:\n{}{}", ran.stderr, ran.stdout)) }
        })
    }
}

fn is_excerpt(excerpt: &str, file: &str) -> Held {
    let flush = |text: &str| text.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    let whole = fs::read_to_string(project(file)).map_err(|error| format!("{file}: {error}"))?;
    if flush(&whole).contains(&flush(excerpt)) { Ok(()) } else { Err(format!("is not in {file}")) }
}
