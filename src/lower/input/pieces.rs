//! Places the pieces that an input gives, and checks that they may stand there.

use super::form_specs::Surroundings;
use crate::diagnostic::{Diagnostic, Span};
use crate::input::FormSpec;
use crate::ir::{Label, Structured, Word};
use crate::lower::emit::{Loops, TripCount, Val};
use crate::lower::{Lowerer, Mode};
use crate::program::{Build, Form, FormKind, Item, KindId, LocalId, Placement, Type};
use crate::runtime::Runtime;

impl Lowerer<'_> {
    /// Reads a piece and places it. A drawn piece that does not fit is drawn again.
    pub(super) fn read_piece(
        &mut self,
        (spec, form): (&FormSpec, &Form),
        lines: &[Vec<Item>],
        placement: &Placement,
        number: Option<LocalId>,
        around: &Surroundings,
    ) -> Val {
        let (piece, may_redraw) = (self.ir.variable(0), around.is_list_item);
        let attempt = |l: &mut Self, placed, again| {
            let mark = l.ir.call_infallible("input_mark", [], |rt, []| rt.input.mark() as i64);
            l.scoped(|l| {
                l.keeping_distinct(spec, |l| l.read_fields(lines, around));
                if may_redraw && form.has_distinct() {
                    l.redraw_if_repeated(again);
                }
                l.ir.call_infallible("locate_piece", [mark], |rt, [mark]| {
                    rt.input.locate_piece(mark as usize)
                });
                l.try_to_place(placement, placed, |l, new| {
                    l.ir.set(piece, new);
                    if let Some(number) = number {
                        let (number, span) =
                            (l.values.read_variable(l.locals.get(number)).word(), l.ir.span());
                        l.ir.call_runtime(
                            "label_piece",
                            [new, number],
                            move |rt, [piece, number]| rt.label_piece(piece, number, span),
                        );
                    }
                });
            });
            l.refuse_piece(placement.kind, may_redraw);
        };
        self.emit_loop(TripCount::Unbounded, |l, placed| {
            l.block(|l, again| attempt(l, placed, again))
        });
        Val::of(piece)
    }

    /// Places a piece, lowers `then` and jumps to `placed`; or goes on if the piece has no room.
    /// Its `blocked` is tested only once the whole input has been read.
    pub(super) fn try_to_place(
        &mut self,
        placement: &Placement,
        placed: Label,
        then: impl FnOnce(&mut Self, Word),
    ) {
        self.catching(false, |l| {
            let piece = l.place(placement, false);
            l.note_piece(piece, placement.kind);
            then(l, piece);
            l.ir.jump(placed);
        });
    }

    /// Has the source remember where a piece was read, in case it is found not to fit.
    pub(super) fn note_piece(&mut self, piece: Word, kind: KindId) {
        if self.program[kind].blocked.is_some() || self.mode == Mode::Generate {
            self.ir
                .call_infallible("note_piece", [piece], |rt, [piece]| rt.input.note_piece(piece));
        }
    }

    /// Ends the run, unless the line is being drawn and can be drawn again.
    pub(super) fn refuse_piece(&mut self, kind: KindId, may_redraw: bool) {
        let (name, span) = (format!("this {}", self.program[kind].name), self.ir.span());
        self.ir.call_runtime("refuse_piece", [], move |rt, []| {
            if may_redraw && rt.input.case_generator().is_some_and(|it| it.redraw_line()) {
                return Ok(());
            }
            let error = does_not_fit(rt, &name).at_input(rt.input.piece_span(), "placed here");
            Err(error.at(span, "declared here"))
        });
    }

    /// Tests every piece against its `blocked`, which may read any part of the input.
    pub(super) fn check_input_pieces(&mut self) {
        let program = self.program;
        for kind in program.kinds_of(&Type::Piece(None)) {
            let Some((_, test)) = &program[kind].blocked else { continue };
            let span: Span = test.span;
            self.each_on_board(kind, false, &mut |l, piece| {
                l.block(|l, fits| {
                    l.catching(false, |l| {
                        l.check_blocked("the piece does not fit", piece.word(), kind);
                        l.ir.jump(fits);
                    });
                    l.ir.call_runtime(
                        "report_blocked_piece",
                        [piece.word()],
                        move |rt, [piece]| {
                            let error = does_not_fit(rt, &rt.piece_text(piece));
                            rt.input.report_blocked_piece(piece, error, span)
                        },
                    );
                });
            });
        }
    }

    pub(super) fn read_piece_number(&mut self, spec: FormSpec, ty: &Type) -> Val {
        let kind = self.program.kinds_of(ty).next().expect("the form names a kind");
        Val::of(
            self.ir.call_runtime("read_piece_number", [], move |rt, []| {
                rt.read_piece_number(&spec, kind)
            }),
        )
    }

    /// Sorts the pieces by their numbers, after an item that reads those numbers.
    pub(super) fn put_in_order_of_numbers(&mut self, form: &Form) {
        form.walk(&mut |form| {
            if let FormKind::Record { build: Build::Piece(placement, Some(_)), .. } = &form.kind {
                self.sort_by_number(placement.kind);
            }
        });
    }

    pub(super) fn sort_by_number(&mut self, kind: KindId) {
        self.ir.call_runtime("finish_labels", [], move |rt, []| rt.finish_labels(kind));
    }
}

fn does_not_fit(rt: &Runtime, piece: &str) -> Diagnostic {
    Diagnostic::error("piece-does-not-fit", format!("{piece} does not fit: {}", rt.obstacle_text()))
}
