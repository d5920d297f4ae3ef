//! Where a puzzle was set: a judge, and the puzzle's id there.

/// A site that sets puzzles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Judge {
    /// Baekjoon Online Judge
    #[cfg_attr(feature = "cli", value(alias = "baekjoon"))]
    Boj,
    /// Codetree
    Codetree,
    /// SW Expert Academy
    Swea,
    /// Advent of Code
    Aoc,
}

impl Judge {
    pub const ALL: [Self; 4] = [Self::Boj, Self::Codetree, Self::Swea, Self::Aoc];

    /// What stands before the colon in `boj:1000`.
    pub fn key(self) -> &'static str {
        self.spellings()[0]
    }

    /// What an `Origin:` line calls it.
    pub fn name(self) -> &'static str {
        self.spellings()[1]
    }

    /// Its key, its name, and what else people call it.
    pub(super) fn spellings(self) -> &'static [&'static str] {
        match self {
            Self::Boj => &["boj", "Baekjoon", "백준"],
            Self::Codetree => &["codetree", "Codetree", "코드트리"],
            Self::Swea => &["swea", "SW Expert Academy"],
            Self::Aoc => &["aoc", "Advent of Code"],
        }
    }

    /// The one spelling of an id. A day of Advent of Code becomes `2024-06`, from that or from
    /// `2024 day 6`, `2024/6` and the like.
    pub(super) fn id(self, text: &str) -> String {
        let date = ["-day", "day", "-", "/"].into_iter().find_map(|it| text.split_once(it));
        match date.filter(|_| self == Self::Aoc) {
            Some((year, day)) => format!("{}-{:0>2}", year.trim(), day.trim()),
            None => text.to_owned(),
        }
    }
}

/// An `Origin:` line that names a judge, such as `Codetree some-slug (한글 제목)`.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Origin<'a> {
    pub judge: Judge,
    pub id: String,
    /// The puzzle's Korean title on this judge.
    pub title: Option<&'a str>,
}

impl<'a> Origin<'a> {
    /// Reads the text after `Origin:`. One with no title of its own has the file's.
    pub(super) fn parse(line: &'a str, file_title: Option<&'a str>) -> Option<Self> {
        let (place, title) = split_korean_title(line);
        Judge::ALL.into_iter().find_map(|judge| {
            let id = place.strip_prefix(judge.name())?.strip_prefix(' ')?;
            Some(Self { judge, id: judge.id(id), title: title.or(file_title) })
        })
    }

    /// The name that every command takes for it, such as `boj:1000`.
    pub fn qualified_id(&self) -> String {
        format!("{}:{}", self.judge.key(), self.id)
    }
}

/// Parts a line from the Korean title in brackets at its end, if it has one.
pub(super) fn split_korean_title(line: &str) -> (&str, Option<&str>) {
    let parts = line.strip_suffix(')').and_then(|line| line.split_once(" ("));
    match parts.filter(|(_, title)| !title.is_ascii()) {
        Some((rest, title)) => (rest, Some(title)),
        None => (line, None),
    }
}
