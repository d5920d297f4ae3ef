//! Statements. [`Lowerer::statement`] has an arm for each kind.

use crate::diagnostic::Diagnostic;
use crate::ir::{Label, Structured};
use crate::lower::Lowerer;
use crate::lower::board::Motion;
use crate::lower::context::{Context, LoopExits, Watch};
use crate::lower::emit::Val;
use crate::program::{Expr, ExprKind, Node, Stmt, StmtKind};
use crate::runtime::STOP;
use crate::runtime::world::Area;

impl Lowerer<'_> {
    /// A block, whose locals end with it. A trace shows its statements one by one.
    pub fn statements(&mut self, block: &[Stmt]) {
        self.scoped(|l| match l.is_tracing() {
            true => l.observe_statements(block),
            false => l.statements_with_releases(block),
        });
    }

    /// Statements whose locals stay in scope. A trace does not show them one by one.
    pub fn statements_in_scope(&mut self, mut block: &[Stmt]) {
        while let Some(first) = block.first() {
            let (cx, length) =
                (Context { watch: Watch::default(), ..self.cx }, self.idiom_length(block));
            self.within(cx, |l| {
                l.at(first.span, |l| {
                    if length == 0 { l.statement(first) } else { l.idiom(&block[..length]) }
                })
            });
            block = &block[length.max(1)..];
        }
    }

    pub fn statement(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Let(pattern, expr) => {
                let value = self.value_to_name(pattern, expr);
                self.bind_pattern(pattern, &expr.ty, value);
            }
            StmtKind::Assign { place, operator: None, value } => {
                self.observe_assignment(place, |l| l.assign(place, None, value))
            }
            StmtKind::Assign { place, operator, value } => self.assign(place, *operator, value),
            StmtKind::Spread { layer, cells, values } => self.spread(stmt, *layer, cells, values),
            StmtKind::Do(Expr { kind: ExprKind::Push(piece, dir), .. }) => {
                self.push_for_effect(piece, dir)
            }
            StmtKind::Do(expr) => drop(self.value(expr)),
            StmtKind::Require(condition, message) => {
                self.require_condition(condition, message.as_deref())
            }
            StmtKind::Read(lines) => self.read_answer(lines),
            StmtKind::Assume(assumption) => {
                // No answer depends on it, so a trace does not explain it.
                self.within(Context { explains: false, ..self.cx }, |l| {
                    l.assume_in_play(assumption)
                })
            }
            StmtKind::If(condition, then, otherwise) => self.or_else(
                |l, untrue| {
                    l.scoped(|l| {
                        l.branch(condition, false, untrue);
                        l.take_branch(then);
                    });
                },
                |l| l.take_branch(otherwise),
            ),
            StmtKind::For { clauses, body, all } => {
                self.observe_trials(Node::Stmt(stmt), |l| l.for_loop(clauses, body, *all))
            }
            StmtKind::Try(body, otherwise) => self.block(|l, fired| {
                let activity = l.try_activity();
                l.attempt(body, &l.program.effects_of(body), activity, fired);
                l.take_branch(otherwise);
            }),
            StmtKind::Together(body) => self.together(body),
            StmtKind::Break => self.leave(|exits| exits.done),
            StmtKind::Continue => self.leave(|exits| exits.next),
            StmtKind::Stop => {
                self.note_score();
                self.ir.trap("stop", &[], |_, _| Diagnostic::error(STOP, ""))
            }
            StmtKind::Print(values) => self.print(values),
            StmtKind::MoveBy(piece, dir) => self.move_piece(piece, Motion::By, dir),
            StmtKind::MoveAll(pieces, dir) => self.move_all(pieces, dir),
            StmtKind::MoveTo(piece, cell) => self.move_piece(piece, Motion::To, cell),
            StmtKind::Turn(piece, to) => self.move_piece(piece, Motion::turning(&to.ty), to),
            StmtKind::Remove(piece) => {
                let piece = self.word(piece);
                let removed =
                    self.ir.call_runtime("remove", [piece], |rt, [piece]| rt.remove(piece));
                self.fail_unless(removed, "the piece cannot be removed");
            }
            StmtKind::RemoveEvery(kind) => {
                let kind = *kind;
                self.ir.call_runtime("remove_every", [], move |rt, []| rt.remove_every(kind));
            }
            StmtKind::Fold { folding, layer, blank } => self.fold(*folding, *layer, *blank),
            StmtKind::Join([(a, a_side), (b, b_side)]) => {
                let parts = [a, a_side, b, b_side].map(|part| self.value(part));
                self.ir.call_variadic("join", &Val::joined(&parts).words, |rt, words| {
                    let edge = |words: &[i64]| (Area::from_words(words), words[Area::WORDS]);
                    rt.join(edge(words), edge(&words[Area::WORDS + 1..]))
                });
            }
        }
        self.outdate_memos_after(stmt);
    }

    /// `break` or `continue`.
    fn leave(&mut self, target: fn(LoopExits) -> Label) {
        let exits = self.cx.exits.expect("the checker allows these only in a loop");
        self.commit_down_to(exits.marks);
        self.ir.jump(target(exits));
    }

    fn print(&mut self, values: &[Expr]) {
        let words = Val::joined(&self.values_of(values)).words;
        let layer =
            |value: &Expr| if let ExprKind::Layer(layer) = value.kind { Some(layer) } else { None };
        let parts: Vec<_> =
            values.iter().map(|it| (layer(it), it.ty.clone(), self.values.width(&it.ty))).collect();
        self.ir.call_variadic("print", &words, move |rt, mut words| {
            rt.log_output()?;
            for (index, (layer, ty, width)) in parts.iter().enumerate() {
                rt.print(if index > 0 { " " } else { "" })?;
                match layer {
                    Some(layer) => rt.print(&rt.layer_text(*layer)?)?,
                    None => rt.print_value(ty, &words[..*width])?,
                }
                words = &words[*width..];
            }
            rt.print("\n")
        });
    }
}
