//! Reads a page of Markdown into its fenced blocks and the lines between them.

use std::fs;
use std::path::{Path, PathBuf};

pub struct Page {
    pub path: PathBuf,
    pub blocks: Vec<Block>,
    /// The lines outside the blocks, with their numbers.
    pub prose: Vec<(usize, String)>,
}

pub struct Block {
    pub line: usize,
    /// The words after the opening fence.
    words: Vec<String>,
    pub text: String,
}

impl Page {
    pub fn read(path: &Path) -> Self {
        let text = fs::read_to_string(path).unwrap();
        let mut page = Self { path: path.to_owned(), blocks: Vec::new(), prose: Vec::new() };
        let mut lines = (1..).zip(text.lines());
        while let Some((number, line)) = lines.next() {
            let Some((indent, fence)) = line.split_once("```").filter(|it| it.0.trim().is_empty())
            else {
                page.prose.push((number, line.to_owned()));
                continue;
            };
            let inside = lines.by_ref().map(|it| it.1).take_while(|line| line.trim() != "```");
            let text = inside.flat_map(|line| [line.strip_prefix(indent).unwrap_or(line), "\n"]);
            let words = fence.split_whitespace().map(String::from).collect();
            page.blocks.push(Block { line: number, words, text: text.collect() });
        }
        page
    }

    pub fn fault(&self, line: usize, what: &str) -> String {
        format!("{}:{line}: {what}", self.path.display())
    }
}

impl Block {
    pub fn language(&self) -> &str {
        self.words.first().map_or("", String::as_str)
    }

    pub fn is(&self, word: &str) -> bool {
        self.words.iter().any(|found| found == word)
    }

    /// The value of `name=value` on the fence.
    pub fn setting(&self, name: &str) -> Option<&str> {
        self.words.iter().find_map(|word| word.strip_prefix(name)?.strip_prefix('='))
    }
}

/// Each new paragraph replaces the one that opens with the same declaration, or goes at the end.
pub fn updated(old: &str, new: &str) -> String {
    fn opening(paragraph: &str) -> Option<&str> {
        paragraph.lines().find(|line| !line.starts_with('#'))?.split(['(', '{', '=']).next()
    }
    let mut paragraphs: Vec<_> = old.trim_end().split("\n\n").collect();
    for paragraph in new.trim_end().split("\n\n") {
        match paragraphs.iter_mut().find(|old| opening(old) == opening(paragraph)) {
            Some(old) => *old = paragraph,
            None => paragraphs.push(paragraph),
        }
    }
    paragraphs.join("\n\n") + "\n"
}
