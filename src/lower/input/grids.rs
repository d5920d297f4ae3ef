//! Reads grids, and places the pieces that their codes stand for.

use std::sync::Arc;

use super::form_specs::Surroundings;
use super::forms::{listed_codes, tile_codes};
use crate::input::{self, Alphabet, FormSpec, Limits, PerDomain};
use crate::ir::{CheckedOp, Structured, Word};
use crate::lower::emit::{Loops, TripCount, Val, extra_result};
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
        let described = describe(self.program, spec, grid).0;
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
            pieces: (grid.placing.iter())
                .map(|it| (it.placement.kind, it.placement.facing.is_some()))
                .collect(),
        });
        let arguments = self.grid_arguments(grid);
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
            self.ir.call_runtime("require_named_pieces", [], move |rt, []| {
                rt.input.require_named_pieces(&form.grid)
            });
        }
    }

    /// Works out what reading a grid depends on, as the words that [`arguments_of`] unpacks.
    fn grid_arguments(&mut self, grid: &Grid) -> Vec<Word> {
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
        let mut words = vec![low, high, values, rows, columns, painted.map_or(0.into(), |it| it.1)];
        if painted.is_some() {
            for placing in &grid.placing {
                words.push(placing.placement.facing.as_ref().map_or(0.into(), |it| self.word(it)));
            }
        }
        words
    }

    fn scale(&mut self, grid: &Grid) -> [Word; 2] {
        let Some((rows, columns)) = &grid.scale else { return [1.into(); 2] };
        [self.word(rows), self.word(columns)]
    }

    /// Places a piece for each code of `placing` that the grid held.
    fn place_from_codes(&mut self, grid: &Grid) {
        self.emit_loop(TripCount::Unbounded, |l, done| {
            let which = l.ir.call_infallible("next_placed", [], |rt, []| {
                let Some(next) = rt.input.next_placed() else { return -1 };
                rt.return_extra(&[next.cell, next.piece]);
                next.placed.placing as i64
            });
            l.ir.jump_if(l.ir.lt(which, 0), done);
            let (cell, piece) = (extra_result(l.ir, 0), l.ir.variable(extra_result(l.ir, 1)));
            for (index, placing) in (0..).zip(&grid.placing) {
                let place = |l: &mut Self, placed| {
                    l.bind_fixed(placing.cell, Val::of(cell));
                    l.try_to_place(&placing.placement, placed, |l, new| l.ir.set(piece, new));
                    l.at(placing.span, |l| l.refuse_piece(placing.placement.kind, false));
                };
                l.when(l.ir.eq(which, index), |l| {
                    // A generator's pieces are on the board already.
                    l.if_else(
                        piece,
                        |l| l.note_piece(piece.into(), placing.placement.kind),
                        |l| l.scoped(|l| l.block(place)),
                    );
                    if let Some(name) = placing.name {
                        l.set_global(name, &Val::of(piece));
                    }
                });
            }
        });
    }
}

fn arguments_of(words: &[i64]) -> GridArguments<'_> {
    let (&[low, high, values, rows, columns, painted], facings) =
        words.split_first_chunk().expect("`grid_arguments` gives these");
    let (limits, is_painted) = (Limits::new(low, high), painted != 0);
    GridArguments { limits, values, scale: [rows, columns], facings, is_painted }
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
    let placings = grid.placing.iter().map(|placing| input::PlacingSpec {
        code: placing.code.clone(),
        name: placing.name.map(|global| program[global].name.clone()),
        span: placing.span,
    });
    let spec = FormSpec { packed: spec.packed || grid.cell.packed, ..spec };
    (input::GridSpec::new(spec, alphabet, codes, placings.collect()), meaning)
}
