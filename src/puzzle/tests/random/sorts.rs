//! Sorts, which say what a hole in a form is to be filled with, and patterns over them.
//!
//! A sort is a term in prefix notation: a type such as `map int list cell`, or a part of the syntax
//! such as `statement` or `place int`. In a pattern, a capital letter stands for a type.

pub(super) type Word = &'static str;
pub(super) type Sort = Vec<Word>;

/// The kinds of piece that a program may declare. Each name goes with one shape.
pub(super) const KINDS: [Word; 6] = ["Dot", "Pawn", "Slab", "Glyph", "Blob", "Worm"];

/// The types, besides kinds, whose order the manual defines. A `cell` is meant to be in the world,
/// and a `spot` is any cell; a `side` is one of `sides`, and a `dir` is any offset.
const ORDERED: [Word; 11] =
    ["int", "bool", "text", "cell", "spot", "side", "dir", "Ground", "list", "pair", "record"];

/// The other types that `==` takes. A `square` is a square area whose cells are all in the world.
const EQUATABLE: [Word; 8] = ["turn", "area", "square", "shape", "piece", "set", "map", "maybe"];

const SEARCH_RESULTS: [Word; 2] = ["reach", "route"];

/// How many sorts follow a word as its arguments.
fn arity(word: Word) -> usize {
    match word {
        "map" | "pair" | "entry" | "entries" | "field" => 2,
        "list" | "set" | "maybe" | "record" | "items" | "each" | "into" | "place" | "store"
        | "def" | "placement" | "position" | "variable" | "local" | "var" | "global" | "layer"
        | "kind" | "solid" => 1,
        _ => 0,
    }
}

/// The first whole sort in these words, and what follows it.
pub(super) fn split(words: &[Word]) -> (&[Word], &[Word]) {
    let (mut end, mut missing) = (0, 1);
    while missing > 0 {
        missing = missing + arity(words[end]) - 1;
        end += 1;
    }
    words.split_at(end)
}

pub(super) fn is_variable(word: Word) -> bool {
    word.len() == 1
}

pub(super) fn is_type(word: Word) -> bool {
    is_ordered(word) || EQUATABLE.contains(&word) || SEARCH_RESULTS.contains(&word)
}

fn is_ordered(word: Word) -> bool {
    ORDERED.contains(&word) || KINDS.contains(&word)
}

/// Whether a letter may stand for this sort.
pub(super) fn admits(variable: Word, sort: &[Word]) -> bool {
    match variable {
        "T" | "U" => is_type(sort[0]),
        "V" => is_type(sort[0]) && sort[0] != "maybe",
        "D" => sort.iter().all(|word| is_ordered(word) || EQUATABLE.contains(word)),
        "O" | "Q" => sort.iter().all(|word| is_ordered(word)),
        "N" => sort.iter().all(|word| ORDERED.contains(word)),
        "K" => KINDS.contains(&sort[0]),
        "P" => KINDS.contains(&sort[0]) || sort[0] == "piece",
        _ => panic!("`{variable}` stands for no class of types"),
    }
}

/// The types that the letters of one form stand for.
#[derive(Clone, Default)]
pub(super) struct Bindings(Vec<(Word, Sort)>);

impl Bindings {
    /// These bindings with those that make the pattern equal to the sort, if there are any.
    pub fn unified(&self, pattern: &[Word], mut sort: &[Word]) -> Option<Self> {
        let mut bindings = self.clone();
        for &word in pattern {
            if !is_variable(word) {
                sort = sort.strip_prefix(&[word])?;
                continue;
            }
            let (part, rest) = split(sort);
            match bindings.get(word) {
                Some(known) if known == part => {}
                None if admits(word, part) => bindings.0.push((word, part.to_vec())),
                _ => return None,
            }
            sort = rest;
        }
        Some(bindings)
    }

    /// The pattern with each letter that is bound replaced by its type.
    pub fn applied(&self, pattern: &[Word]) -> Sort {
        let words = pattern.iter().map(|word| self.get(word).unwrap_or(std::slice::from_ref(word)));
        words.flatten().copied().collect()
    }

    fn get(&self, variable: Word) -> Option<&[Word]> {
        self.0.iter().find(|(known, _)| *known == variable).map(|(_, sort)| &sort[..])
    }
}
