//! What a source is told about the value, list or grid that it is asked for.

pub(crate) use super::codebook::{Codebook, placing_symbol};
pub(super) use super::codebook::{LEAST_VALUE, NO_SYMBOL, placing_of, spelling};
use crate::diagnostic::Span;
pub(crate) use crate::program::guarantees::{
    Domain, Limits, PerDomain, Quota, Role, SizeAssumptions,
};
use crate::program::{CellSyntax, Code};

/// Numbers the forms of an input declaration, from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct FormId(pub usize);

/// Describes one form of the input declaration: a value, a literal, a list or a grid.
#[derive(Clone, Debug, Default)]
pub(crate) struct FormSpec {
    pub id: FormId,
    /// The name of the item, or the text of a literal.
    pub name: String,
    pub span: Span,
    pub role: Role,
    /// Whether each value is one character or one code, with no spaces between.
    pub packed: bool,
    /// Whether all that it reads within the nearest list, or its grid, must differ.
    pub is_distinct: bool,
    /// The literals and separators that may follow it with no space between.
    pub terminators: Vec<String>,
    /// Whether a value of one character may come next with no space, so that a number ends with its
    /// digits.
    pub followed_by_character: bool,
    pub cell_syntax: CellSyntax,
}

impl FormSpec {
    /// The axes of a cell in the order of its text, as indices into its level, row and column.
    pub(super) fn axes_as_written(&self, dimensions: usize) -> impl Iterator<Item = usize> + use<> {
        let is_point = self.cell_syntax.is_point;
        (0..dimensions).map(move |index| if is_point { 2 - index } else { 3 - dimensions + index })
    }
}

/// The limits of a coordinate that is read before there is a world.
pub(crate) const ANY_COORDINATE: Limits = Limits::new(-4_000_000, 4_000_000);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextKind {
    Word,
    Character,
    /// The rest of the line.
    Line,
}

#[derive(Clone, Debug)]
pub(crate) struct ListSpec {
    pub spec: FormSpec,
    /// Whether each item ends a line.
    pub lines: bool,
    pub separator: Option<String>,
    /// Whether it runs to the end of the input.
    pub rest: bool,
    /// Whether it is a `rest` list of packed values, which a draw spreads over several lines.
    pub is_wrapped: bool,
    /// Whether it is the only list of lines without a count among those that it holds or lies in.
    /// If so, a blank line after every line can be taken for double spacing.
    pub is_only_open_list: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct GridSpec {
    pub spec: FormSpec,
    pub alphabet: Alphabet,
    /// The codes of the cells, if they have any, and then those of `placing`.
    pub codebook: Codebook,
    pub placings: Vec<PlacingSpec>,
    /// If the grid is to be the net of a cube, the symbol of its blanks.
    pub net_blank: Option<i64>,
    /// Whether it is a map with blanks, to which spaces at the end of a row add no columns.
    pub is_outline: bool,
    /// Whether a blank line parts its levels or faces.
    pub is_separated: bool,
    /// For each placing, the symbol that its code would be if it placed nothing.
    shared: Vec<Option<i64>>,
}

/// What the cells of a grid hold, besides the codes in its codebook.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Alphabet {
    /// Nothing else.
    Codes,
    /// Any number, as its own symbol. One beyond the limits is invalid, but can be run.
    Numbers,
    /// The numbers within the limits, each as its own symbol.
    BoundedNumbers,
    /// Any character, whose symbol is its Unicode number.
    Characters,
}

impl Alphabet {
    pub(super) fn has_numbers(self) -> bool {
        matches!(self, Self::Numbers | Self::BoundedNumbers)
    }
}

impl GridSpec {
    /// A grid whose cells have these codes, and that places nothing.
    pub fn new(spec: FormSpec, alphabet: Alphabet, codes: Vec<(Code, i64)>) -> Self {
        let codebook = Codebook::new(codes);
        Self {
            spec,
            alphabet,
            codebook,
            placings: Vec::new(),
            net_blank: None,
            is_outline: false,
            is_separated: false,
            shared: Vec::new(),
        }
    }

    /// The same grid, with no code for this symbol.
    pub(super) fn without(&self, symbol: i64) -> Self {
        let others = self.codebook.entries.iter().filter(|entry| entry.1 != symbol);
        Self { codebook: Codebook::new(others.cloned().collect()), ..self.clone() }
    }

    /// Adds codes that place pieces, but for any that places one already. One that is a cell's code
    /// too is read as the placing.
    pub fn with_placings(mut self, placings: impl IntoIterator<Item = PlacingSpec>) -> Self {
        let mut symbols: foldhash::HashMap<_, _> = (self.codebook.entries.iter().rev())
            .map(|(code, symbol)| (spelling(code), *symbol))
            .collect();
        let mut codes = self.codebook.entries;
        for placing in placings {
            let (written, symbol) = (spelling(&placing.code), placing_symbol(self.placings.len()));
            let own = symbols.get(&written).copied();
            if own.and_then(placing_of).is_some() {
                continue;
            }
            self.shared.push(if self.alphabet.has_numbers() { written.parse().ok() } else { own });
            codes.push((placing.code.clone(), symbol));
            symbols.insert(written, symbol);
            self.placings.push(placing);
        }
        codes.retain(|(code, symbol)| {
            let is_hidden =
                placing_of(*symbol).is_none() && placing_of(symbols[&spelling(code)]).is_some();
            !is_hidden && (!self.spec.packed || code.can_be_packed(true))
        });
        Self { codebook: Codebook::new(codes), ..self }
    }

    /// The symbol that stays in the cell under a placing's piece, if the placing's code is also the
    /// code of a cell, or is a number within limits that the declaration states.
    pub fn kept_under(&self, placing: usize, limits: Limits) -> Option<i64> {
        let is_stated = |&number: &i64| limits != Limits::ANY && limits.holds(number);
        self.shared[placing].filter(|symbol| !self.alphabet.has_numbers() || is_stated(symbol))
    }

    /// Whether a blank line comes before this row, which is counted through all the levels.
    pub(super) fn has_blank_line_before(&self, row: usize, face: &GridFace) -> bool {
        self.is_separated && row > 0 && row.is_multiple_of(face.extent[1])
    }

    /// The symbol that a code of `placing` leaves in its cell.
    pub(super) fn under(&self, placing: usize, face: &GridFace) -> i64 {
        self.kept_under(placing, face.limits).unwrap_or(face.blank)
    }

    /// The symbol that is most likely to mean an empty cell.
    pub(super) fn plain(&self, limits: Limits) -> i64 {
        let book = &self.codebook;
        match self.alphabet {
            Alphabet::Numbers | Alphabet::BoundedNumbers => limits.nearest(0),
            Alphabet::Characters => i64::from(b'.'),
            Alphabet::Codes => (book.of_number(0).or_else(|| book.of_text(".")))
                .unwrap_or_else(|| book.entries.first().map_or(0, |entry| entry.1)),
        }
    }
}

/// A code of a grid that places a piece.
#[derive(Clone, Debug)]
pub(crate) struct PlacingSpec {
    pub code: Code,
    pub choice: CodeChoice,
    /// The name of the piece, of which there must then be exactly one.
    pub name: Option<String>,
    pub span: Span,
}

/// Tells lowered code which code of a grid's `placing` is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CodeChoice {
    /// The index of the entry, as the file lists them.
    pub entry: usize,
    /// In a range, the number or the character's Unicode number. Otherwise 0.
    pub value: i64,
}

/// The names by which `--set` gives the size of a world `as read`.
pub(crate) const WORLD_SIDES: [&str; 2] = ["world.rows", "world.cols"];

/// Levels, rows and columns.
pub(crate) type Extent = [usize; 3];

/// The first cell and the extent of a face that has two or three axes.
pub(super) fn extent_of(axes: &[Limits]) -> ([i64; 3], Extent) {
    let mut all = [Limits::new(0, 0); 3];
    all[3 - axes.len()..].copy_from_slice(axes);
    (all.map(|axis| axis.low), all.map(|axis| (axis.width() + 1).max(0) as usize))
}

/// What is known of one face of a grid once set-up reaches it.
#[derive(Clone, Debug)]
pub(crate) struct GridFace {
    pub extent: Extent,
    pub limits: Limits,
    /// The symbol of the layer's default.
    pub blank: i64,
    /// Which of the layer's `face_count` faces this is, from 0.
    pub index: usize,
    pub face_count: usize,
    pub quotas: Vec<Quota>,
    /// How many pieces there is memory for. A reader gives at most one more, so that the caller
    /// sees the excess.
    pub most_pieces: usize,
}

/// A code of `placing` that was met in a grid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placed {
    /// An index into `GridSpec::placings`.
    pub placing: usize,
    /// Counted from 0, through all the levels.
    pub row: usize,
    pub column: usize,
    pub span: Span,
}

/// Takes the number of a row and its symbols.
pub(crate) type RowSink<'a> = &'a mut dyn FnMut(usize, &[i64]);
