//! What the words of a name suggest.

use crate::program::Color;

pub(super) const GROUND_WORDS: &[&str] = &[
    "air", "blank", "clear", "empty", "floor", "ground", "nothing", "open", "passage", "path",
    "road", "vacant",
];
pub(super) const WALL_WORDS: &[&str] = &["blocked", "obstacle", "rock", "wall"];
/// Things that would mislead in another colour.
const COLORED_WORDS: [(&str, &[&str]); 3] = [
    ("blue", &["lake", "river", "sea", "water"]),
    ("green", &["forest", "grass", "land", "tree"]),
    ("red", &["fire", "lava"]),
];

pub(super) fn color_of_name(name: &str) -> Option<Color> {
    let mut names = Color::NAMES.into_iter().chain(["gray"]);
    let own = names.find(|color| words(name).any(|word| is_among(word, &[color])));
    let implied = || {
        let mut all = COLORED_WORDS.into_iter();
        all.find(|(_, things)| words(name).any(|word| is_among(word, things))).map(|it| it.0)
    };
    Color::named(own.or_else(implied)?)
}

/// Whether a name ends in one of these words, as `StoneWall` does in "wall".
pub(super) fn ends_in_word(name: &str, known: &[&str]) -> bool {
    words(name).last().is_some_and(|word| is_among(word, known))
}

fn is_among(word: &[u8], known: &[&str]) -> bool {
    known.iter().any(|it| it.as_bytes().eq_ignore_ascii_case(word))
}

/// The words of `RedKey` or `red_key`.
fn words(name: &str) -> impl Iterator<Item = &[u8]> {
    let parts = name.as_bytes().split(|byte| !byte.is_ascii_alphabetic());
    parts.flat_map(|part| part.chunk_by(|a, b| !(a.is_ascii_lowercase() && b.is_ascii_uppercase())))
}
