//! Draws each form of value, list and grid.

use std::sync::Arc;

use super::random::default_limits;
use super::{CaseGenerator, DIGITS, OpenList};
use crate::diagnostic::{Diagnostic, Span};
use crate::input::messages::{counted, negative_count, undrawable};
use crate::input::spec::{
    Codebook, FormId, FormSpec, GridFace, GridSpec, Limits, ListSpec, Placed, Role, RowSink,
    TextKind, placing_of,
};
use crate::input::tape::Entry;
use crate::input::transcribe::OPEN_SIZE;
use crate::input::{SizeAssumptions, Supply};
use crate::limits::MAX_DRAWN_VALUES;

impl Supply for CaseGenerator {
    fn int(&mut self, spec: &FormSpec, limits: Limits) -> Result<i64, Diagnostic> {
        let limits = if spec.packed { limits.overlap(DIGITS) } else { limits };
        let usual = if limits == Limits::ANY { default_limits(spec.role) } else { limits };
        let value = self.choose(spec, spec.role, limits, usual)?;
        self.writer.number(value, spec.packed);
        Ok(value)
    }

    fn bounded_int(&mut self, spec: &FormSpec, limits: Limits) -> Result<i64, Diagnostic> {
        self.int(spec, limits)
    }

    fn code(&mut self, spec: &FormSpec, codebook: &Codebook) -> Result<i64, Diagnostic> {
        self.draw_code(spec, codebook)
    }

    fn cell(&mut self, spec: &FormSpec, axes: &[Limits]) -> Result<[i64; 3], Diagnostic> {
        let cell = self.choose_cell(spec, axes)?;
        self.write_cell(spec, cell, axes.len());
        Ok(cell)
    }

    fn text(&mut self, spec: &FormSpec, kind: TextKind) -> Result<String, Diagnostic> {
        let text = if self.forced.pop_front().is_some() {
            self.forced_texts
                .pop_front()
                .inspect(|it| self.note_forced_text(it))
                .unwrap_or_default()
        } else {
            let text = match (self.replay.next(), &mut self.fresh_choices) {
                (Some(Entry::Text(old)), _) => std::mem::take(old),
                (_, Some(fresh_choices)) => {
                    self.distributions.text(&mut fresh_choices.random, spec, kind)
                }
                (_, None) => "a".into(),
            };
            let text = self.choose_free_text(text, spec.packed || kind == TextKind::Character);
            self.tape.entries.push(Entry::Text(text.clone()));
            text
        };
        self.writer.word(&text, spec.packed);
        Ok(text)
    }

    fn literal(&mut self, spec: &FormSpec) -> Result<(), Diagnostic> {
        self.writer.literal(&spec.name);
        Ok(())
    }

    fn open_list(&mut self, list: &Arc<ListSpec>, stated: Option<i64>) -> Result<(), Diagnostic> {
        let (spec, forced) = (&list.spec, self.forced.pop_front());
        let count = match (stated, forced) {
            (Some(count), Some(length)) if count != length => {
                let (name, length) = (&spec.name, counted(length as usize, "item"));
                let message = format!("the generator of `{name}` gave {length}, not {count}");
                return Err(undrawable(spec, message));
            }
            (Some(count @ ..0), _) => return Err(negative_count(spec, count)),
            (Some(count), _) => count,
            (None, Some(length)) => {
                self.note_forced(length);
                length
            }
            (None, None) => {
                self.choose(spec, Role::Count, self.open_size(), default_limits(Role::Count))?
            }
        };
        self.make_room(spec, count as usize)?;
        let lines = self.choose_lines(list);
        if forced.is_none() {
            self.replay.enter_list(count as usize);
            self.tape.begin_group();
        }
        self.lists.push(OpenList {
            count,
            begun: 0,
            lines,
            is_open: stated.is_none() && !list.rest,
            is_forced: forced.is_some(),
            item_start: Default::default(),
            label: None,
            redraws: 0,
            repeat: None,
        });
        Ok(())
    }

    fn next_item(&mut self, list: &ListSpec) -> Result<bool, Diagnostic> {
        self.commit_distinct(self.lists.last().is_some_and(|open| open.begun < open.count));
        let Some(open) = self.lists.last_mut() else { return Ok(false) };
        let (first, more) = (open.begun == 0, open.begun < open.count);
        if !first && (list.lines || more && open.is_at_line_break()) {
            self.writer.end_line();
        }
        if !open.is_forced {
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
        self.refuse_misread_code()
    }

    fn blank_line(&mut self, _: Span) -> Result<(), Diagnostic> {
        self.writer.blank_line();
        Ok(())
    }

    fn begin_distinct(&mut self, form: FormId) {
        self.open_distinct(form);
    }

    fn end_distinct(&mut self, spec: &FormSpec) -> Result<(), Diagnostic> {
        self.close_distinct(spec);
        Ok(())
    }

    fn grid_size(
        &mut self,
        grid: &GridSpec,
        assumed: &SizeAssumptions,
    ) -> Result<[i64; 2], Diagnostic> {
        self.begin_item();
        self.sized_by_grid = true;
        self.choose_sides(grid, assumed)
    }

    fn grid(
        &mut self,
        grid: &GridSpec,
        face: &GridFace,
        sink: RowSink<'_>,
    ) -> Result<Vec<Placed>, Diagnostic> {
        let net = self.net.take().zip(grid.net_blank);
        let mut symbols = match net {
            Some(net) => self.choose_map(grid, face, net)?,
            None => self.choose_symbols(grid, face)?,
        };
        let mut placed = Vec::new();
        self.writer.end_line();
        for (row, symbols) in symbols.chunks_mut(face.extent[2].max(1)).enumerate() {
            if grid.has_blank_line_before(row, face) {
                self.writer.blank_line();
            }
            for (column, symbol) in symbols.iter_mut().enumerate() {
                self.write_symbol(grid, face.limits, *symbol)?;
                if let Some(placing) = placing_of(*symbol) {
                    placed.push(Placed { placing, row, column, span: Span::default() });
                    *symbol = grid.under(placing, face);
                }
            }
            if net.is_some() {
                self.writer.trim_line();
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

impl CaseGenerator {
    pub fn begin_item(&mut self) {
        self.item_starts.push(self.tape.entries.len());
    }

    /// The limits for the count of a list that states none. One that was read as empty may stay so,
    /// but no other may become empty, since its text would vanish.
    fn open_size(&self) -> Limits {
        match self.replay.peek() {
            Some(Entry::Number(old)) => old.limits,
            _ => OPEN_SIZE,
        }
    }

    /// Refuses the draw if this many more values would make the input too large.
    pub(super) fn make_room(&self, spec: &FormSpec, values: usize) -> Result<(), Diagnostic> {
        if self.writer.state.values.saturating_add(values) <= MAX_DRAWN_VALUES {
            return Ok(());
        }
        let message =
            format!("`{}` would take the input past {MAX_DRAWN_VALUES} values", spec.name);
        Err(undrawable(spec, message))
    }
}
