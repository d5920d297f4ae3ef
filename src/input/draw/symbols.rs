//! Chooses the symbols of a grid's cells, and writes them.

use super::distinct::no_room;
use super::{CaseGenerator, DIGITS};
use crate::diagnostic::Diagnostic;
use crate::input::messages::{beyond_limits, has_no_code, undrawable};
use crate::input::room::{Shortage, squeeze};
use crate::input::spec::{Alphabet, GridFace, GridSpec, Limits, placing_of};
use crate::input::tape::{Entry, GridSymbols};

const PRINTABLE: Limits = Limits::new(b'!' as i64, b'~' as i64);

impl CaseGenerator {
    pub(super) fn choose_symbols(
        &mut self,
        grid: &GridSpec,
        face: &GridFace,
    ) -> Result<Vec<i64>, Diagnostic> {
        let count = face.extent.iter().product();
        self.make_room(&grid.spec, count)?;
        if !self.forced.is_empty() || count == 0 {
            return Ok(self.forced.drain(..count.min(self.forced.len())).collect());
        }
        if grid.alphabet.has_numbers() && face.limits.is_empty() {
            return Err(undrawable(&grid.spec, format!("`{}` has empty limits", grid.spec.name)));
        }
        let symbols = match grid.spec.is_distinct {
            true => self.distinct_symbols(grid, face)?,
            false => self.ordinary_symbols(grid, face)?,
        };
        self.tape.entries.push(Entry::Grid(Box::new(GridSymbols::new(
            grid,
            face,
            symbols.clone(),
        ))));
        Ok(symbols)
    }

    pub(super) fn write_symbol(
        &mut self,
        grid: &GridSpec,
        limits: Limits,
        symbol: i64,
    ) -> Result<(), Diagnostic> {
        let (spec, codebook) = (&grid.spec, &grid.codebook);
        if grid.alphabet == Alphabet::Codes || placing_of(symbol).is_some() {
            let position = codebook.position(symbol).ok_or_else(|| has_no_code(spec))?;
            self.writer.code(&codebook.entries()[position].0, spec.packed);
        } else if grid.alphabet == Alphabet::Characters {
            let character = u32::try_from(symbol).ok().and_then(char::from_u32);
            let character = character.ok_or_else(|| has_no_code(spec))?;
            self.writer.word(character.encode_utf8(&mut [0; 4]), spec.packed);
        } else if limits.holds(symbol) && (!spec.packed || DIGITS.holds(symbol)) {
            self.writer.number(symbol, spec.packed);
        } else {
            return Err(undrawable(spec, beyond_limits(spec, symbol, limits)));
        }
        Ok(())
    }

    /// The symbols of a face whose cells may be alike.
    fn ordinary_symbols(
        &mut self,
        grid: &GridSpec,
        face: &GridFace,
    ) -> Result<Vec<i64>, Diagnostic> {
        let (cut, plain) = (self.replay.cut, grid.plain(face.limits));
        Ok(match (self.replay.next(), &mut self.fresh_choices) {
            (Some(Entry::Grid(old)), _) => {
                let is_number =
                    |symbol| grid.alphabet.has_numbers() && placing_of(symbol).is_none();
                // A range of `placing` may have become shorter, and its last pieces go with it.
                let is_gone =
                    |symbol| placing_of(symbol).is_some_and(|it| it >= grid.placings.len());
                let refit = |symbol| match symbol {
                    _ if is_number(symbol) => face.limits.nearest(symbol),
                    _ if is_gone(symbol) => plain,
                    _ => symbol,
                };
                let cells = cut.crop(old.extent, face.extent);
                cells.map(|from| from.map_or(plain, |index| refit(old.symbols[index]))).collect()
            }
            (_, Some(fresh_choices)) => {
                if face.index == 0 {
                    self.reserved_face = fresh_choices.random.below(face.face_count);
                }
                let symbols =
                    super::grid::draw(&mut fresh_choices.random, grid, face, self.reserved_face);
                if face.index == self.reserved_face && super::grid::lacks_room(&symbols, grid, face)
                {
                    let message =
                        format!("`{}` has no room for a cell that `find` needs", grid.spec.name);
                    return Err(undrawable(&grid.spec, message));
                }
                symbols
            }
            (_, None) => vec![plain; face.extent.iter().product()],
        })
    }

    /// The symbols of a face of a `distinct` grid, which are drawn as the values of a list are.
    fn distinct_symbols(
        &mut self,
        grid: &GridSpec,
        face: &GridFace,
    ) -> Result<Vec<i64>, Diagnostic> {
        let (spec, count) = (&grid.spec, face.extent.iter().product::<usize>() as i64);
        let has_codes = grid.alphabet == Alphabet::Codes;
        let limits = match grid.alphabet {
            Alphabet::Codes => grid.codebook.positions(),
            Alphabet::Characters => PRINTABLE,
            _ if spec.packed => face.limits.overlap(DIGITS),
            _ => face.limits,
        };
        let usual = if limits == Limits::ANY { Limits::new(0, 2 * count) } else { limits };
        let (cut, simplest) = (self.replay.cut, limits.nearest(0));
        let mut replayed = Vec::new();
        if let Some(Entry::Grid(old)) = self.replay.next() {
            let choice = |index: usize| match has_codes {
                true => grid.codebook.position(old.symbols[index]).unwrap_or(0) as i64,
                false => old.symbols[index],
            };
            replayed
                .extend(cut.crop(old.extent, face.extent).map(|it| it.map_or(simplest, choice)));
            squeeze(&mut replayed, limits);
        }
        let (mut replayed, mut symbols) = (replayed.into_iter(), Vec::new());
        for cell in 0..count {
            let wanted = match (replayed.next(), &mut self.fresh_choices) {
                _ if limits.is_empty() => return Err(no_room(spec)),
                (Some(old), _) => limits.nearest(old),
                (_, Some(it)) => {
                    self.distributions.number(&mut it.random, spec, usual, count - cell)
                }
                (_, None) => simplest,
            };
            self.open_distinct(spec.id);
            let choice = self.choose_free(spec, wanted, limits, usual);
            if self.close_distinct(spec) {
                self.shortage = Some(Shortage { needed: count, room: cell });
                return Err(no_room(spec));
            }
            self.commit_distinct(true);
            symbols.push(if has_codes {
                grid.codebook.entries()[choice as usize].1
            } else {
                choice
            });
        }
        Ok(symbols)
    }
}
