//! Finds and opens the bundled puzzles.

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::bundled::{self, Bundled, Match, Origin};
use crate::system::browser;

/// A puzzle as one judge sets it. Twins are entries of their own, since their limits may differ.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Entry {
    /// What opens it, here and on the command line.
    id: String,
    name: &'static str,
    title: &'static str,
    korean_title: Option<&'static str>,
    is_less_sure: bool,
}

#[derive(Serialize)]
pub(super) struct Opened {
    entry: Entry,
    rules: String,
    examples: Vec<Example>,
}

/// A golden input.
#[derive(Deserialize, Serialize)]
pub(super) struct Example {
    pub name: String,
    pub input: String,
}

/// What the site has of a puzzle, in a file of its own.
#[derive(Deserialize)]
pub(super) struct Files {
    rules: String,
    pub examples: Vec<Example>,
}

impl Entry {
    fn new(puzzle: Bundled, origin: Option<&Origin<'static>>) -> Self {
        let header = puzzle.header();
        Self {
            id: origin.map_or_else(|| puzzle.name.into(), Origin::qualified_id),
            name: puzzle.name,
            title: header.english_title(),
            korean_title: origin.and_then(|origin| origin.title),
            is_less_sure: header.is_less_sure(),
        }
    }

    fn all_of(puzzle: Bundled) -> Vec<Self> {
        let origins = puzzle.header().origins().collect::<Vec<_>>();
        match origins.as_slice() {
            [] => vec![Self::new(puzzle, None)],
            origins => origins.iter().map(|origin| Self::new(puzzle, Some(origin))).collect(),
        }
    }
}

/// As `rulesim list` finds them, but with those first whose id or title is the query itself.
pub(super) fn search(query: &str) -> Vec<Entry> {
    let words: Vec<_> = query.split_whitespace().map(String::from).collect();
    let named = bundled::known_as(query);
    let is_named = |entry: &Entry| {
        named.iter().any(|Match { puzzle, origin }| {
            puzzle.name == entry.name
                && origin.as_ref().is_none_or(|it| it.qualified_id() == entry.id)
        })
    };
    let mut puzzles = bundled::with_words(&words);
    if puzzles.is_empty() {
        puzzles = named.iter().map(|it| it.puzzle).collect();
    }
    let mut entries: Vec<_> = puzzles.into_iter().flat_map(Entry::all_of).collect();
    entries.sort_by_key(|entry| (!is_named(entry), entry.title));
    entries
}

pub(super) async fn open(id: &str) -> Option<Opened> {
    let by_name = |puzzle: Bundled| Match { puzzle, origin: puzzle.header().origins().next() };
    let Match { puzzle, origin } =
        bundled::puzzle(id).map(by_name).or_else(|| bundled::known_as(id).into_iter().next())?;
    let Files { mut rules, examples } = load(puzzle).await;
    if let Some(origin) = &origin {
        rules = bundled::with_limits_of(origin.judge, &rules);
    }
    Some(Opened { entry: Entry::new(puzzle, origin.as_ref()), rules, examples })
}

pub(super) async fn load(puzzle: Bundled) -> Files {
    browser::ask(&json!({ "load": puzzle.name })).await
}
