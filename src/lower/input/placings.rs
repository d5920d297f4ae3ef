//! Places the pieces that the codes of a grid stand for, and finds the codes of those that a
//! generator has placed.

use crate::input::{CodeChoice, PlacingSpec};
use crate::ir::{Reg, Structured, Word, field};
use crate::limits::MAX_PLACING_CODES;
use crate::lower::Lowerer;
use crate::lower::emit::{Loops, TripCount, Val, extra_result};
use crate::program::{Grid, Placing, Program, Type};
use crate::runtime::loading::RangeSchema;
use crate::runtime::pieces::record;

impl Lowerer<'_> {
    /// The two ends of each range of codes.
    pub(super) fn range_ends(&mut self, grid: &Grid) -> Vec<Word> {
        let ends = grid.code_ranges().flat_map(|range| [&range.low, &range.high]);
        ends.map(|end| self.word(end)).collect()
    }

    /// Places a piece for each code of `placing` that the grid held.
    pub(super) fn place_from_codes(&mut self, grid: &Grid) {
        self.emit_loop(TripCount::Unbounded, |l, done| {
            let which = l.ir.call_infallible("next_placed", [], |rt, []| {
                let Some(next) = rt.input.next_placed() else { return -1 };
                rt.return_extra(&[next.cell, next.choice.value, next.piece]);
                next.choice.entry as i64
            });
            l.ir.jump_if(l.ir.lt(which, 0), done);
            let [cell, code, piece] = [0, 1, 2].map(|index| extra_result(l.ir, index));
            let piece = l.ir.variable(piece);
            for (index, placing) in (0..).zip(&grid.placing) {
                l.when(l.ir.eq(which, index), |l| {
                    // A generator's pieces are on the board already.
                    l.if_else(
                        piece,
                        |l| l.note_piece(piece.into(), placing.placement.kind),
                        |l| l.scoped(|l| l.place_by_code(placing, cell, code, piece)),
                    );
                    if placing.range().is_some_and(|range| range.numbers_pieces) {
                        l.ir.store(field(piece, record::NUMBER), code);
                    }
                    l.note_code_read(placing, piece.into(), code);
                    if let Some(name) = placing.name {
                        l.set_global(name, &Val::of(piece));
                    }
                });
            }
        });
        for placing in &grid.placing {
            if placing.range().is_some_and(|range| range.numbers_pieces) {
                let (kind, span) = (placing.placement.kind, placing.span);
                self.sort_by_number(kind);
                self.ir.call_runtime("refuse_shared_number", [], move |rt, []| {
                    rt.refuse_shared_number(kind, span)
                });
            }
        }
    }

    fn place_by_code(&mut self, placing: &Placing, cell: Word, code: Word, piece: Reg) {
        self.block(|l, placed| {
            l.bind_fixed(placing.cell, Val::of(cell));
            l.bind_code(placing, code);
            l.try_to_place(&placing.placement, placed, |l, new| l.ir.set(piece, new));
            l.at(placing.span, |l| l.refuse_piece(placing.placement.kind, false));
        });
    }

    /// Tells the source each code that could stand for each piece on the board.
    pub(super) fn note_fitting_codes(&mut self, grid: &Grid, range_ends: &[Word]) {
        let mut range_ends = range_ends.as_chunks().0.iter();
        for (entry, placing) in grid.placing.iter().enumerate() {
            let [low, high] =
                placing.range().and_then(|_| range_ends.next()).copied().unwrap_or([0.into(); 2]);
            // Reading the grid refuses a longer range.
            let high = self.ir.min(high, self.ir.add(low, MAX_PLACING_CODES));
            let (local, test) = &placing.stands_for;
            self.each_on_board(placing.placement.kind, false, &mut |l, piece| {
                let code = l.ir.variable(low);
                l.emit_loop(TripCount::Unbounded, |l, done| {
                    l.ir.jump_if(l.ir.lt(high, code), done);
                    l.block(|l, differs| {
                        l.scoped(|l| {
                            l.bind_fixed(*local, piece.clone());
                            l.bind_code(placing, code.into());
                            l.branch(test, false, differs);
                        });
                        l.ir.call_infallible(
                            "note_fitting_code",
                            [piece.word(), code.into()],
                            move |rt, [piece, value]| {
                                rt.input.note_fitting_code(piece, CodeChoice { entry, value })
                            },
                        );
                    });
                    l.ir.increase(code, 1);
                });
            });
        }
    }

    /// Gives `code` its value, if the placing has a range.
    fn bind_code(&mut self, placing: &Placing, value: Word) {
        let Some(range) = placing.range() else { return };
        let code = match self.program[range.code].ty {
            Type::Text => {
                self.ir.call_allocating("chr", [value], |rt, [value]| rt.heap.character(value))
            }
            _ => value,
        };
        self.bind_fixed(range.code, Val::of(code));
    }
}

pub(super) fn single_codes(program: &Program, grid: &Grid) -> impl Iterator<Item = PlacingSpec> {
    grid.placing.iter().enumerate().filter_map(|(entry, placing)| {
        Some(PlacingSpec {
            code: placing.code()?.clone(),
            choice: CodeChoice { entry, value: 0 },
            name: name_of(program, placing),
            span: placing.span,
        })
    })
}

pub(super) fn ranges(program: &Program, grid: &Grid) -> Vec<RangeSchema> {
    let ranges = grid.placing.iter().enumerate().filter_map(|(entry, placing)| {
        let (range, kind) = (placing.range()?, &program[placing.placement.kind]);
        Some(RangeSchema {
            entry,
            is_of_characters: program[range.code].ty == Type::Text,
            name: name_of(program, placing),
            numbered_kind: range.numbers_pieces.then(|| kind.name.clone()),
            span: placing.span,
        })
    });
    ranges.collect()
}

fn name_of(program: &Program, placing: &Placing) -> Option<String> {
    placing.name.map(|global| program[global].name.clone())
}
