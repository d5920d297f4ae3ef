//! Reads single values, records and lists.

use std::sync::Arc;

use super::form_specs::{Surroundings, stop};
use crate::input::{Codebook, FormSpec, Limits, ListSpec, Role, TextKind};
use crate::ir::{Label, Structured, Word};
use crate::lower::emit::{Loops, TripCount, Val};
use crate::lower::{Lowerer, Mode};
use crate::program::{
    Build, CellSyntax, Code, Codes, Count, Expr, Form, FormKind, Item, Layout, Tiles,
};
use crate::runtime::places::Edit;
use crate::runtime::world::Area;

impl Lowerer<'_> {
    pub(super) fn read_form(&mut self, name: &str, form: &Form, around: Surroundings) -> Val {
        let around = Surroundings { packed: around.packed || form.packed, ..around };
        let spec = self.form_spec(name, self.ir.span(), &around);
        let spec = FormSpec { is_distinct: form.distinct, ..spec };
        match form.kind {
            // A piece's line is compared before the piece is placed.
            FormKind::Record { build: Build::Piece(..), .. } => self.read_kind(spec, form, around),
            _ => self.keeping_distinct(&spec.clone(), |l| l.read_kind(spec, form, around)),
        }
    }

    fn read_kind(&mut self, spec: FormSpec, form: &Form, around: Surroundings) -> Val {
        match &form.kind {
            FormKind::Int(limits) => {
                let limits = self.limits(limits.as_ref());
                Val::of(self.ir.call_runtime("read_int", limits, move |rt, [low, high]| {
                    rt.input.supply().int(&spec, Limits::new(low, high))
                }))
            }
            FormKind::Cell(face, syntax) => self.read_cell(spec, face.as_ref(), syntax),
            FormKind::Codes { codes, values } => self.read_code(spec, codes, values),
            FormKind::Tile(tiles) => {
                let codebook = Codebook::of_form(&spec, tile_codes(&self.program[*tiles]));
                Val::of(self.ir.call_runtime("read_code", [], move |rt, []| {
                    rt.input.supply().code(&spec, &codebook)
                }))
            }
            FormKind::PieceNumber => self.read_piece_number(spec, &form.ty),
            FormKind::Word => self.read_text(spec, TextKind::Word),
            FormKind::Char => self.read_text(spec, TextKind::Character),
            FormKind::Text => self.read_text(spec, TextKind::Line),
            FormKind::Record { lines, build: Build::Value(value) } => self.scoped(|l| {
                l.read_fields(lines, &around);
                l.value(value)
            }),
            FormKind::Record { lines, build: Build::Piece(placement, number) } => {
                self.read_piece((&spec, form), lines, placement, *number, &around)
            }
            FormKind::Many { count, layout, item } => {
                self.read_list(spec, form, (count, layout, item), around)
            }
            FormKind::Grid(grid) => {
                self.read_grid(spec, grid);
                Val::default()
            }
        }
    }

    pub(super) fn limits(&mut self, limits: Option<&(Expr, Expr)>) -> [Word; 2] {
        match limits {
            Some((low, high)) => [self.word(low), self.word(high)],
            None => [Limits::ANY.low.into(), Limits::ANY.high.into()],
        }
    }

    /// Reads the lines of a record. The locals of its fields stay in scope.
    pub(super) fn read_fields(&mut self, lines: &[Vec<Item>], around: &Surroundings) {
        for (index, line) in lines.iter().enumerate() {
            let is_last = index + 1 == lines.len();
            let at_end = if is_last { around.clone() } else { around.clone().at_end_of_line() };
            for (place, item) in line.iter().enumerate() {
                self.read_item(item, at_end.clone().before(line.get(place + 1)));
            }
            if !is_last {
                self.end_line();
            }
        }
    }

    fn read_cell(&mut self, mut spec: FormSpec, face: Option<&Expr>, syntax: &CellSyntax) -> Val {
        spec.cell_syntax = syntax.clone();
        spec.terminators.extend(syntax.separator.iter().flat_map(|separator| stop(separator)));
        let face = face.map(|face| self.value(face)).unwrap_or_default();
        Val::of(self.ir.call_variadic("read_cell", &face.words, move |rt, face| {
            rt.read_cell(&spec, (!face.is_empty()).then(|| Area::from_words(face)))
        }))
    }

    fn read_code(&mut self, spec: FormSpec, codes: &Codes, values: &Expr) -> Val {
        let list = self.word(values);
        let index = match *codes {
            Codes::From(first) => {
                self.ir.call_runtime("read_int", [self.values.length(list)], move |rt, [count]| {
                    Ok(rt.input.supply().bounded_int(&spec, Limits::counted(first, count))? - first)
                })
            }
            Codes::Listed(ref codes) => {
                let codebook = Codebook::of_form(&spec, listed_codes(codes));
                self.ir.call_runtime("read_code", [], move |rt, []| {
                    rt.input.supply().code(&spec, &codebook)
                })
            }
        };
        self.values.item(self.values.data(list), index, values.ty.item_type())
    }

    fn read_text(&mut self, spec: FormSpec, kind: TextKind) -> Val {
        Val::of(self.ir.call_allocating("read_text", [], move |rt, []| {
            let text = rt.input.supply().text(&spec, kind)?;
            rt.heap.text_of(&text)
        }))
    }

    fn read_list(
        &mut self,
        spec: FormSpec,
        form: &Form,
        (count, layout, item): (&Count, &Layout, &Form),
        around: Surroundings,
    ) -> Val {
        let mut open_lists = usize::from(around.in_open_lines);
        form.walk(&mut |form| open_lists += usize::from(is_open_lines(form)));
        let list = Arc::new(ListSpec {
            spec: FormSpec { role: Role::Count, ..spec },
            lines: matches!(layout, Layout::Lines),
            separator: if let Layout::Values(separator) = layout {
                separator.clone()
            } else {
                None
            },
            rest: matches!(count, Count::Rest),
            is_wrapped: matches!((count, layout), (Count::Rest, Layout::Values(None)))
                && (around.packed || item.packed),
            is_only_open_list: open_lists == 1,
        });
        if list.lines {
            self.end_line();
        }
        let stated: Vec<Word> = match count {
            Count::Exactly(count) => vec![self.word(count)],
            Count::Open | Count::Rest => Vec::new(),
        };
        let opened = Arc::clone(&list);
        self.ir.call_variadic("open_list", &stated, move |rt, stated| {
            rt.input.supply().open_list(&opened, stated.first().copied())
        });

        let items = around.is_kept.then(|| {
            let layout = self.values.item_layout(&form.ty);
            (self.values.new_collection(layout), layout)
        });
        let in_open_lines = around.in_open_lines || is_open_lines(form);
        let inner = Surroundings { in_open_lines, ..around.in_list(layout, item) };
        self.emit_loop(TripCount::Unbounded, |l, done| {
            let name = list.spec.name.clone();
            let more = l
                .ir
                .call_runtime("next_item", [], move |rt, []| rt.input.supply().next_item(&list));
            l.ir.jump_unless(more, done);
            let read_item = |l: &mut Self, again: Option<Label>| {
                let value = l.read_form(&name, item, inner);
                again.into_iter().for_each(|again| l.redraw_if_repeated(again));
                if let Some((items, layout)) = items {
                    l.values.edit_one(items, layout, Edit::Append, &value);
                }
            };
            if l.mode != Mode::Generate || !item.has_distinct() {
                return read_item(l, None);
            }
            l.emit_loop(TripCount::Unbounded, |l, kept| {
                l.block(|l, again| {
                    read_item(l, Some(again));
                    l.ir.jump(kept);
                })
            });
        });
        items.map(|(items, _)| Val::of(items)).unwrap_or_default()
    }
}

/// Whether a form is a list of lines that has no count.
fn is_open_lines(form: &Form) -> bool {
    matches!(form.kind, FormKind::Many { count: Count::Open, layout: Layout::Lines, .. })
}

/// Each code with its tile's place.
pub(super) fn tile_codes(tiles: &Tiles) -> Vec<(Code, i64)> {
    tiles.codes.iter().zip(0..).filter_map(|(code, place)| Some((code.clone()?, place))).collect()
}

/// Each code with its index.
pub(super) fn listed_codes(codes: &[Code]) -> Vec<(Code, i64)> {
    codes.iter().cloned().zip(0..).collect()
}
