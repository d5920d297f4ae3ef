//! Draws each form of value, list and grid.

use std::sync::Arc;

use super::chance::modest;
use super::{Drawer, OpenList, picture};
use crate::diagnostic::{Diagnostic, Span};
use crate::input::mistakes::{bad_setting, beyond_limits, counted, negative_count, undrawable};
use crate::input::sides::narrowed;
use crate::input::spec::{
    Alphabet, Codebook, Grid, Limits, List, Placed, Role, RowSink, Sheet, Slot, TextKind,
    WORLD_SIDES, extent_of, placing_of,
};
use crate::input::tape::{Entry, Picture};
use crate::input::transcribe::OPEN_SIZE;
use crate::input::{SideRule, Supply};
use crate::limits::MAX_DRAWN_VALUES;

const DIGITS: Limits = Limits::new(0, 9);
/// The sizes of a grid that the input does not state. A smaller one has no inside.
const USUAL_EXTENT: Limits = Limits::new(3, 100);

impl Supply for Drawer {
    fn int(&mut self, slot: &Slot, limits: Limits) -> Result<i64, Diagnostic> {
        let limits = if slot.packed { limits.overlap(DIGITS) } else { limits };
        let usual = if limits == Limits::ANY { modest(slot.role) } else { limits };
        let value = self.choose(slot, slot.role, limits, usual)?;
        self.writer.number(value, slot.packed);
        Ok(value)
    }

    fn numbered(&mut self, slot: &Slot, limits: Limits) -> Result<i64, Diagnostic> {
        self.int(slot, limits)
    }

    fn code(&mut self, slot: &Slot, codebook: &Codebook) -> Result<i64, Diagnostic> {
        let position = match self.dictated.pop_front() {
            Some(symbol) => codebook.position(symbol).ok_or_else(|| has_no_code(slot))?,
            None => {
                self.choose(slot, Role::Value, codebook.positions(), codebook.positions())? as usize
            }
        };
        let (code, symbol) = &codebook.entries()[position];
        self.writer.code(code, slot.packed);
        Ok(*symbol)
    }

    fn cell(&mut self, slot: &Slot, axes: &[Limits]) -> Result<[i64; 3], Diagnostic> {
        let (first, extent) = extent_of(axes);
        let off_board = || undrawable(slot, format!("`{}` is off the board", slot.name));
        let mut at = [0; 3];
        if self.dictated.is_empty() {
            let cut = self.replay.cut;
            at = match (self.replay.next(), &mut self.wish) {
                _ if extent.contains(&0) => return Err(off_board()),
                (Some(Entry::Cell { at, extent: old }), _) => cut.moved(*at, *old, extent),
                (_, Some(wish)) => self.habits.cell(&mut wish.chance, slot, extent),
                (_, None) => at,
            };
            self.tape.entries.push(Entry::Cell { at, extent });
        } else {
            for axis in 3 - axes.len()..3 {
                let offset = usize::try_from(self.dictated.pop_front().unwrap_or(0) - first[axis]);
                at[axis] = offset.ok().filter(|&it| it < extent[axis]).ok_or_else(off_board)?;
            }
        }
        self.habits.note_cell(at);
        let cell = [0, 1, 2].map(|axis| first[axis] + at[axis] as i64);
        cell[3 - axes.len()..].iter().for_each(|&number| self.writer.number(number, slot.packed));
        Ok(cell)
    }

    fn text(&mut self, slot: &Slot, kind: TextKind) -> Result<String, Diagnostic> {
        let text = if self.dictated.pop_front().is_some() {
            self.dictated_texts.pop_front().unwrap_or_default()
        } else {
            let text = match (self.replay.next(), &mut self.wish) {
                (Some(Entry::Text(old)), _) => std::mem::take(old),
                (_, Some(wish)) => self.habits.text(&mut wish.chance, slot, kind),
                (_, None) => "a".into(),
            };
            self.tape.entries.push(Entry::Text(text.clone()));
            text
        };
        self.writer.word(&text, slot.packed);
        Ok(text)
    }

    fn literal(&mut self, slot: &Slot) -> Result<(), Diagnostic> {
        self.writer.literal(&slot.name);
        Ok(())
    }

    fn open_list(&mut self, list: &Arc<List>, stated: Option<i64>) -> Result<(), Diagnostic> {
        let (slot, dictated) = (&list.slot, self.dictated.pop_front());
        let count = match (stated, dictated) {
            (Some(count), Some(length)) if count != length => {
                let (name, length) = (&slot.name, counted(length as usize, "item"));
                let message = format!("the generator of `{name}` gave {length}, not {count}");
                return Err(undrawable(slot, message));
            }
            (Some(count @ ..0), _) => return Err(negative_count(slot, count)),
            (Some(count), _) | (_, Some(count)) => count,
            (None, None) => {
                self.choose(slot, Role::Count, self.open_size(), modest(Role::Count))?
            }
        };
        self.make_room(slot, count as usize)?;
        if dictated.is_none() {
            self.replay.enter_list(count as usize);
            self.tape.begin_group();
        }
        self.lists.push(OpenList {
            count,
            begun: 0,
            is_open: stated.is_none() && !list.rest,
            is_dictated: dictated.is_some(),
            item_start: Default::default(),
            label: None,
            redraws: 0,
        });
        Ok(())
    }

    fn next_item(&mut self, list: &List) -> Result<bool, Diagnostic> {
        let Some(open) = self.lists.last_mut() else { return Ok(false) };
        let (first, more) = (open.begun == 0, open.begun < open.count);
        if !first && list.lines {
            self.writer.end_line();
        }
        if !open.is_dictated {
            for _ in 0..usize::from(!first) + usize::from(!more) {
                self.tape.end_group();
                self.replay.leave();
            }
            if more {
                self.tape.begin_group();
                self.replay.enter_item();
            }
        }
        if more {
            if let Some(separator) = list.separator.as_ref().filter(|_| !first) {
                self.writer.literal(separator);
            }
            open.item_start = (self.writer.text.len(), self.writer.state);
            (open.begun, open.label, open.redraws) = (open.begun + 1, None, 0);
            return Ok(true);
        }
        if list.lines {
            self.writer.state.blank_lines += usize::from(open.is_open);
        } else {
            self.writer.end_values(open.count);
        }
        self.lists.pop();
        Ok(false)
    }

    fn end_line(&mut self) -> Result<(), Diagnostic> {
        self.writer.end_line();
        Ok(())
    }

    fn measure(&mut self, grid: &Grid, assumed: &[SideRule]) -> Result<[i64; 2], Diagnostic> {
        self.begin_item();
        self.sized_by_grid = true;
        let [rows, columns] = WORLD_SIDES.map(|name| Slot {
            name: name.into(),
            role: Role::Extent,
            ..grid.slot.clone()
        });
        // The rows leave room for the columns that a setting asks for.
        let possible = narrowed(assumed, [OPEN_SIZE; 2])[1];
        let wanted = self.setting(&columns);
        if let Some(wanted) = wanted.filter(|wanted| wanted.overlap(possible).is_empty()) {
            return Err(bad_setting(&columns, wanted, possible));
        }
        let rows =
            self.choose_side(&rows, 0, assumed, [Limits::ANY, wanted.unwrap_or(Limits::ANY)])?;
        let columns =
            self.choose_side(&columns, 1, assumed, [Limits::new(rows, rows), Limits::ANY])?;
        Ok([rows, columns])
    }

    fn grid(
        &mut self,
        grid: &Grid,
        sheet: &Sheet,
        sink: RowSink<'_>,
    ) -> Result<Vec<Placed>, Diagnostic> {
        let mut symbols = self.choose_picture(grid, sheet)?;
        let mut placed = Vec::new();
        self.writer.end_line();
        for (row, symbols) in symbols.chunks_mut(sheet.extent[2].max(1)).enumerate() {
            for (column, symbol) in symbols.iter_mut().enumerate() {
                self.write_symbol(grid, sheet.limits, *symbol)?;
                if let Some(placing) = placing_of(*symbol) {
                    placed.push(Placed { placing, row, column, span: Span::default() });
                    *symbol = grid.under(placing, sheet);
                }
            }
            self.writer.end_line();
            sink(row, symbols);
        }
        self.writer.state.blank_lines += usize::from(std::mem::take(&mut self.sized_by_grid));
        Ok(placed)
    }

    fn position(&self) -> (usize, usize) {
        (self.writer.text.len(), self.writer.text.len())
    }
}

impl Drawer {
    pub fn begin_item(&mut self) {
        self.item_starts.push(self.tape.entries.len());
    }

    /// Chooses the rows or the columns of a world `as read`, given what is `known` of both.
    fn choose_side(
        &mut self,
        slot: &Slot,
        axis: usize,
        assumed: &[SideRule],
        known: [Limits; 2],
    ) -> Result<i64, Diagnostic> {
        let stated = narrowed(assumed, known)[axis];
        let limits = narrowed(assumed, known.map(|side| side.overlap(OPEN_SIZE)))[axis];
        let low =
            if stated.low == i64::MIN { limits.nearest(USUAL_EXTENT.low) } else { limits.low };
        let high = if limits.high == i64::MAX { USUAL_EXTENT.high.max(low) } else { limits.high };
        self.choose(slot, Role::Extent, limits, Limits::new(low, high))
    }

    /// A list that was read as empty stays so; no other becomes empty, as its text would vanish.
    fn open_size(&self) -> Limits {
        match self.replay.peek() {
            Some(Entry::Number(old)) => old.limits,
            _ => OPEN_SIZE,
        }
    }

    fn make_room(&self, slot: &Slot, values: usize) -> Result<(), Diagnostic> {
        if self.writer.state.values.saturating_add(values) <= MAX_DRAWN_VALUES {
            return Ok(());
        }
        let message =
            format!("`{}` would take the input past {MAX_DRAWN_VALUES} values", slot.name);
        Err(undrawable(slot, message))
    }

    fn choose_picture(&mut self, grid: &Grid, sheet: &Sheet) -> Result<Vec<i64>, Diagnostic> {
        let count = sheet.extent.iter().product();
        self.make_room(&grid.slot, count)?;
        if !self.dictated.is_empty() || count == 0 {
            return Ok(self.dictated.drain(..count.min(self.dictated.len())).collect());
        }
        if grid.alphabet.has_numbers() && sheet.limits.is_empty() {
            return Err(undrawable(&grid.slot, format!("`{}` has empty limits", grid.slot.name)));
        }
        let (cut, plain) = (self.replay.cut, grid.plain(sheet.limits));
        let symbols = match (self.replay.next(), &mut self.wish) {
            (Some(Entry::Picture(old)), _) => {
                let is_number =
                    |symbol| grid.alphabet.has_numbers() && placing_of(symbol).is_none();
                let refit =
                    |symbol| if is_number(symbol) { sheet.limits.nearest(symbol) } else { symbol };
                let cells = cut.crop(old.extent, sheet.extent);
                cells.map(|from| from.map_or(plain, |index| refit(old.symbols[index]))).collect()
            }
            (_, Some(wish)) => {
                if sheet.face.0 == 0 {
                    self.lucky_face = wish.chance.below(sheet.face.1);
                }
                picture::draw(&mut wish.chance, grid, sheet, self.lucky_face)
            }
            (_, None) => vec![plain; count],
        };
        self.tape.entries.push(Entry::Picture(Box::new(Picture::new(
            grid,
            sheet,
            symbols.clone(),
        ))));
        Ok(symbols)
    }

    fn write_symbol(&mut self, grid: &Grid, limits: Limits, symbol: i64) -> Result<(), Diagnostic> {
        let (slot, codebook) = (&grid.slot, &grid.codebook);
        if grid.alphabet == Alphabet::Codes || placing_of(symbol).is_some() {
            let position = codebook.position(symbol).ok_or_else(|| has_no_code(slot))?;
            self.writer.code(&codebook.entries()[position].0, slot.packed);
        } else if grid.alphabet == Alphabet::Characters {
            let character = u32::try_from(symbol).ok().and_then(char::from_u32);
            let character = character.ok_or_else(|| has_no_code(slot))?;
            self.writer.word(character.encode_utf8(&mut [0; 4]), slot.packed);
        } else if limits.holds(symbol) && (!slot.packed || DIGITS.holds(symbol)) {
            self.writer.number(symbol, slot.packed);
        } else {
            return Err(undrawable(slot, beyond_limits(slot, symbol, limits)));
        }
        Ok(())
    }
}

fn has_no_code(slot: &Slot) -> Diagnostic {
    undrawable(slot, format!("the generator of `{}` gave a value that has no code", slot.name))
}
