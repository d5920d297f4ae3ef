//! Statements.

use super::failure::OnFail;
use super::moves::Motion;
use super::observe::Watch;
use super::value::Val;
use super::{Context, LoopExits, Lowerer};
use crate::diagnostic::Diagnostic;
use crate::ir::Label;
use crate::program::{Clauses, Expr, ExprKind, Stmt, StmtKind};
use crate::runtime::STOP;
use crate::runtime::world::Area;

pub(super) const UNMET: &str = "this condition does not hold";

impl Lowerer<'_> {
    pub(super) fn statements(&mut self, block: &[Stmt]) {
        self.scoped(|l| l.observe_statements(block));
    }

    /// Leaves their locals in scope. A trace does not show them one by one.
    pub(super) fn statements_in_scope(&mut self, block: &[Stmt]) {
        for stmt in block {
            let cx = Context { span: stmt.span, watch: Watch::default(), ..self.cx };
            self.within(cx, |l| l.statement(stmt));
        }
    }

    pub(super) fn statement(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Let(pattern, expr) => {
                let value = self.value(expr);
                let value = self.keep(&expr.ty, value);
                self.bind_pattern(pattern, &expr.ty, value);
            }
            StmtKind::Assign { place, operator, value } => self.assign(place, *operator, value),
            StmtKind::Spread { layer, cells, values } => self.spread(stmt, *layer, cells, values),
            StmtKind::Do(Expr { kind: ExprKind::Push(piece, dir), .. }) => self.shove(piece, dir),
            StmtKind::Do(expr) => drop(self.value(expr)),
            StmtKind::Require(condition) => self.require_that(condition),
            StmtKind::If(condition, then, otherwise) => self.or_else(
                |l, untrue| {
                    l.scoped(|l| {
                        l.branch(condition, false, untrue);
                        l.take_branch(then);
                    });
                },
                |l| l.take_branch(otherwise),
            ),
            StmtKind::For { clauses, body, all } => self.for_loop(clauses, body, *all),
            StmtKind::Try(body, otherwise) => self.labelled(|l, fired| {
                let entry = l.try_entry();
                l.attempt(body, &l.program.effects_of(body), entry, fired);
                l.take_branch(otherwise);
            }),
            StmtKind::Together(body) => self.together(body),
            StmtKind::Break => self.leave(|exits| exits.done),
            StmtKind::Continue => self.leave(|exits| exits.next),
            StmtKind::Stop => self.trap(&[], |_, _| Diagnostic::error(STOP, "")),
            StmtKind::Print(values) => self.print(values),
            StmtKind::MoveBy(piece, dir) => self.move_piece(piece, Motion::By, dir),
            StmtKind::MoveTo(piece, cell) => self.move_piece(piece, Motion::To, cell),
            StmtKind::Turn(piece, to) => self.move_piece(piece, Motion::turning(&to.ty), to),
            StmtKind::Remove(piece) => {
                let piece = self.word(piece);
                let removed = self.host([piece], |rt, [piece]| rt.remove(piece));
                self.fail_unless(removed, "the piece cannot be removed");
            }
            StmtKind::RemoveEvery(kind) => {
                let kind = *kind;
                self.host([], move |rt, []| rt.remove_every(kind));
            }
            StmtKind::Join([(a, a_side), (b, b_side)]) => {
                let parts = [a, a_side, b, b_side].map(|part| self.value(part));
                self.host_all(&Val::joined(&parts).words, |rt, words| {
                    rt.join(
                        (Area::from_words(words), words[3]),
                        (Area::from_words(&words[4..]), words[7]),
                    )
                });
            }
        }
    }

    fn for_loop(&mut self, clauses: &Clauses, body: &[Stmt], all: bool) {
        let on_fail = if all { self.cx.on_fail } else { OnFail::ErrorInLoop };
        let counter = self.pass_counter();
        self.labelled(|l, done| {
            l.loop_over(clauses, body, l.weight_of_block(body), &mut |l, effects| {
                l.recycle_pieces(body, effects);
                l.labelled(|l, next| {
                    let exits = Some(LoopExits { done, next, marks: l.cx.marks });
                    l.within(Context { on_fail, exits, ..l.cx }, |l| {
                        let entry = l.for_entry(clauses, counter);
                        l.observed(entry, |l| l.statements(body));
                    });
                });
            });
        });
    }

    fn leave(&mut self, target: fn(LoopExits) -> Label) {
        let exits = self.cx.exits.expect("the checker allows these only in a loop");
        self.commit_down_to(exits.marks);
        self.jump(target(exits));
    }

    fn print(&mut self, values: &[Expr]) {
        let words = Val::joined(&self.arguments(values, false)).words;
        let layer =
            |value: &Expr| if let ExprKind::Layer(layer) = value.kind { Some(layer) } else { None };
        let parts: Vec<_> =
            values.iter().map(|it| (layer(it), it.ty.clone(), self.schema.width(&it.ty))).collect();
        self.host_all(&words, move |rt, mut words| {
            for (index, (layer, ty, width)) in parts.iter().enumerate() {
                rt.print(if index > 0 { " " } else { "" })?;
                match layer {
                    Some(layer) => rt.print(&rt.layer_text(*layer))?,
                    None => rt.print_value(ty, &words[..*width])?,
                }
                words = &words[*width..];
            }
            rt.print("\n")
        });
    }
}
