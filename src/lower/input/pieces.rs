//! Places the pieces that an input gives, and holds them to where they may stand.

use super::form_specs::Surroundings;
use super::roles::each_form;
use crate::diagnostic::{Diagnostic, Span};
use crate::input::FormSpec;
use crate::ir::{Label, Word};
use crate::lower::control::Length;
use crate::lower::value::Val;
use crate::lower::{Lowerer, Mode};
use crate::program::{Build, Form, FormKind, Item, KindId, LocalId, Placement, Type};
use crate::runtime::Runtime;

impl Lowerer<'_> {
    pub(super) fn read_piece(
        &mut self,
        lines: &[Vec<Item>],
        placement: &Placement,
        number: Option<LocalId>,
        around: &Surroundings,
    ) -> Val {
        let (piece, may_redraw) = (self.variable(0), around.is_list_item);
        self.looped(Length::Unbounded, |l, placed| {
            let mark = l.act([], |rt, []| rt.input.mark() as i64);
            l.scoped(|l| {
                l.read_fields(lines, around);
                l.act([mark], |rt, [mark]| rt.input.locate_piece(mark as usize));
                l.try_to_place(placement, placed, |l, new| {
                    l.set(piece, new);
                    if let Some(number) = number {
                        let (number, span) = (l.read(l.scope.get(number)).word(), l.cx.span);
                        l.host([new, number], move |rt, [piece, number]| {
                            rt.label_piece(piece, number, span)
                        });
                    }
                });
            });
            l.refuse_piece(placement.kind, may_redraw);
        });
        Val::of(piece)
    }

    /// Jumps once the piece is placed, leaving its `blocked` for later. Goes on if it has no room.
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
            l.jump(placed);
        });
    }

    pub(super) fn note_piece(&mut self, piece: Word, kind: KindId) {
        if self.program[kind].blocked.is_some() || self.mode == Mode::Generate {
            self.act([piece], |rt, [piece]| rt.input.note_piece(piece));
        }
    }

    /// Ends the run, unless the line is being drawn and can be drawn again.
    pub(super) fn refuse_piece(&mut self, kind: KindId, may_redraw: bool) {
        let (name, span) = (format!("this {}", self.program[kind].name), self.cx.span);
        self.host([], move |rt, []| {
            if may_redraw && rt.input.case_generator().is_some_and(|it| it.redraw_line()) {
                return Ok(());
            }
            let error = does_not_fit(rt, &name).at_input(rt.input.piece_span(), "placed here");
            Err(error.at(span, "declared here"))
        });
    }

    pub(super) fn hold_pieces_to_blocked(&mut self) {
        let program = self.program;
        for kind in program.kinds_of(&Type::Piece(None)) {
            let Some((_, test)) = &program[kind].blocked else { continue };
            let span: Span = test.span;
            self.each_on_board(kind, false, &mut |l, piece| {
                l.labelled(|l, fits| {
                    l.act([piece.word()], |rt, [piece]| rt.stage_standing(piece));
                    l.catching(false, |l| {
                        l.hold_to_blocked("the piece does not fit", &[kind]);
                        l.jump(fits);
                    });
                    l.host([piece.word()], move |rt, [piece]| {
                        let error = does_not_fit(rt, &rt.piece_text(piece));
                        rt.input.report_blocked_piece(piece, error, span)
                    });
                });
            });
        }
    }

    pub(super) fn read_piece_number(&mut self, spec: FormSpec, ty: &Type) -> Val {
        let kind = self.program.kinds_of(ty).next().expect("the form names a kind");
        Val::of(self.host([], move |rt, []| rt.read_piece_number(&spec, kind)))
    }

    /// After an item that gives its pieces their numbers.
    pub(super) fn put_in_order_of_numbers(&mut self, form: &Form) {
        each_form(form, &mut |form| {
            if let FormKind::Record { build: Build::Piece(placement, Some(_)), .. } = &form.kind {
                let kind = placement.kind;
                self.host([], move |rt, []| rt.finish_labels(kind));
            }
        });
    }
}

fn does_not_fit(rt: &Runtime, piece: &str) -> Diagnostic {
    Diagnostic::error("piece-does-not-fit", format!("{piece} does not fit: {}", rt.obstacle_text()))
}
