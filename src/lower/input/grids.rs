//! Reads grids.

use std::sync::Arc;

use super::form_specs::Surroundings;
use super::forms::{listed_codes, tile_codes};
use super::placings;
use crate::input::{self, Alphabet, FormSpec, Limits, PerDomain};
use crate::ir::{CheckedOp, Structured, Word};
use crate::lower::emit::extra_result;
use crate::lower::{Lowerer, Mode};
use crate::program::{Codes, FormKind, Grid, Program};
use crate::runtime::heap::EMPTY;
use crate::runtime::loading::{GridArguments, GridSchema, SymbolMeaning};
use crate::runtime::world::Area;

impl Lowerer<'_> {
    /// The rows and columns of a world `as read`.
    pub fn measure_world(&mut self) -> [Word; 2] {
        let (named, grid) = self.program.grids().next().expect("the checker demands a grid");
        let around = Surroundings { packed: named.form.packed, ..Surroundings::default() };
        let spec = self.form_spec(&named.name, named.span, &around);
        let mut described = describe(self.program, spec, grid).0;
        described.is_outline = self.program.has_joins();
        let is_drawn = self.mode == Mode::Generate;
        let assumed =
            if is_drawn { self.program.size_constraints(grid) } else { PerDomain::default() };
        let rows = self.ir.call_runtime("grid_size", [], move |rt, []| {
            let assumed = assumed.get(rt.input.domain());
            let [rows, columns] = rt.input.supply().grid_size(&described, assumed)?;
            rt.return_extra(&[columns]);
            Ok(rows)
        });
        let (columns, [height, width]) = (extra_result(self.ir, 0), self.scale(grid));
        [
            self.ir.checked(CheckedOp::Mul, rows, height),
            self.ir.checked(CheckedOp::Mul, columns, width),
        ]
    }

    pub(super) fn read_grid(&mut self, spec: FormSpec, grid: &Grid) {
        let (described, meaning) = describe(self.program, spec, grid);
        let is_drawn = self.mode == Mode::Generate && meaning == SymbolMeaning::Itself;
        let form = Arc::new(GridSchema {
            grid: described,
            layer: grid.layer,
            meaning,
            quotas: if is_drawn { self.program.quotas(grid.layer) } else { PerDomain::default() },
            ranges: placings::ranges(self.program, grid),
        });
        let ends = self.range_ends(grid);
        let arguments = self.grid_arguments(grid, &ends);
        if grid.faces.is_empty() {
            let form = Arc::clone(&form);
            self.ir.call_variadic("read_world", &arguments, move |rt, arguments| {
                rt.read_world(&form, arguments_of(arguments))
            });
        }
        let of_layer = self.program.grids().map(|it| it.1).filter(|it| it.layer == grid.layer);
        let of_layer: Vec<&Grid> = of_layer.collect();
        let earlier = of_layer.iter().take_while(|it| !std::ptr::eq(**it, grid));
        let first: usize = earlier.map(|it| it.faces.len()).sum();
        let count = of_layer.iter().map(|it| it.faces.len()).sum();
        for (index, face) in (first..).zip(&grid.faces) {
            if grid.is_separated && index > first {
                self.blank_line(form.grid.spec.span);
            }
            let (form, area) = (Arc::clone(&form), self.value(face));
            self.ir.call_variadic(
                "read_face",
                &[&area.words[..], &arguments].concat(),
                move |rt, words| {
                    rt.read_face(
                        &form,
                        arguments_of(&words[Area::WORDS..]),
                        Area::from_words(words),
                        (index, count),
                    )
                },
            );
        }
        if !grid.placing.is_empty() {
            self.place_from_codes(grid);
            self.ir.call_variadic("require_named_pieces", &ends, move |rt, ends| {
                rt.input.require_named_pieces(&form.with_ranges(ends)?.grid)
            });
        }
    }

    /// Works out what reading a grid depends on, as the words that [`arguments_of`] unpacks.
    fn grid_arguments(&mut self, grid: &Grid, range_ends: &[Word]) -> Vec<Word> {
        let ([mut low, mut high], mut values) = (self.limits(None), EMPTY.into());
        match &grid.cell.kind {
            FormKind::Int(limits) => [low, high] = self.limits(limits.as_ref()),
            FormKind::Codes { codes, values: list } => {
                values = self.word(list);
                if let Codes::From(first) = *codes {
                    (low, high) = (
                        first.into(),
                        self.ir.add(self.values.length(values), first.wrapping_sub(1)),
                    );
                }
            }
            _ => {}
        }
        let [rows, columns] = self.scale(grid);
        let painted = self.input.painted.iter().find(|(layer, _)| *layer == grid.layer);
        let painted = painted.map(|it| it.1);
        if let Some(painted) = painted {
            self.when(painted, |l| l.note_fitting_codes(grid, range_ends));
        }
        [&[low, high, values, rows, columns, painted.unwrap_or(0.into())], range_ends].concat()
    }

    fn scale(&mut self, grid: &Grid) -> [Word; 2] {
        let Some((rows, columns)) = &grid.scale else { return [1.into(); 2] };
        [self.word(rows), self.word(columns)]
    }
}

fn arguments_of(words: &[i64]) -> GridArguments<'_> {
    let (&[low, high, values, rows, columns, painted], range_ends) =
        words.split_first_chunk().expect("`grid_arguments` gives these");
    let (limits, is_painted) = (Limits::new(low, high), painted != 0);
    GridArguments { limits, values, scale: [rows, columns], range_ends, is_painted }
}

/// Describes a grid to the source, and says how its symbols become the layer's values.
fn describe(program: &Program, spec: FormSpec, grid: &Grid) -> (input::GridSpec, SymbolMeaning) {
    let (alphabet, meaning, codes) = match &grid.cell.kind {
        FormKind::Tile(tiles) => {
            (Alphabet::Codes, SymbolMeaning::Itself, tile_codes(&program[*tiles]))
        }
        FormKind::Codes { codes: Codes::Listed(codes), .. } => {
            (Alphabet::Codes, SymbolMeaning::Index(0), listed_codes(codes))
        }
        FormKind::Codes { codes: Codes::From(first), .. } => {
            (Alphabet::BoundedNumbers, SymbolMeaning::Index(*first), Vec::new())
        }
        FormKind::Char => (Alphabet::Characters, SymbolMeaning::Character, Vec::new()),
        _ => (Alphabet::Numbers, SymbolMeaning::Itself, Vec::new()),
    };
    let spec = FormSpec {
        packed: spec.packed || grid.cell.packed,
        is_distinct: grid.cell.distinct,
        ..spec
    };
    let mut described = input::GridSpec::new(spec, alphabet, codes);
    described.is_separated = grid.is_separated;
    if program.grids().next().is_some_and(|(_, first)| std::ptr::eq(first, grid)) {
        described.net_blank = program.world.as_ref().and_then(|world| world.net_blank);
    }
    (described.with_placings(placings::single_codes(program, grid)), meaning)
}
