//! The clauses of a loop or a comprehension, which become nested loops around its body.

use super::Lowerer;
use super::emit::field;
use super::pass::Pass;
use super::survey::item_type;
use super::value::Val;
use crate::builtins::Builtin;
use crate::ir::{Label, Word};
use crate::program::{Clause, Clauses, Effects, Expr, ExprKind, Pattern, Resource, Stmt, Type};
use crate::runtime::context;
use crate::runtime::pieces::record;
use crate::runtime::places::Edit;

/// Lowers a pass. It may be called more than once, if a loop is unrolled.
pub(super) type Body<'a, 'p> = &'a mut dyn FnMut(&mut Lowerer<'p>);

impl<'p> Lowerer<'p> {
    /// A loop whose passes run the statements of `body`: a `for`, an alternative of a priority or a
    /// step of a plan. `lower` lowers one pass, and is given the effects of the body.
    pub(super) fn loop_over(
        &mut self,
        clauses: &Clauses,
        body: &[Stmt],
        weight: u32,
        lower: &mut dyn FnMut(&mut Self, &Effects),
    ) {
        let effects = self.program.effects_of(body);
        self.clauses(clauses, Pass::running(&effects, weight), &mut |l| lower(l, &effects));
    }

    pub(super) fn clauses(&mut self, clauses: &Clauses, pass: Pass<'_>, body: Body<'_, 'p>) {
        if clauses.by.is_empty() {
            self.nest(&clauses.list, pass, body);
        } else {
            self.in_order(clauses, pass, body);
        }
    }

    /// The clauses in their own order, leaving `by` aside.
    pub(super) fn nest(&mut self, clauses: &[Clause], pass: Pass<'_>, body: Body<'_, 'p>) {
        self.labelled(|l, end| l.scoped(|l| l.nest_from(clauses, [end, end], pass, body)));
    }

    /// The labels go on to the next item of the nearest `for`, and end it.
    fn nest_from(
        &mut self,
        clauses: &[Clause],
        [next, end]: [Label; 2],
        pass: Pass<'_>,
        body: Body<'_, 'p>,
    ) {
        for (index, clause) in clauses.iter().enumerate() {
            match clause {
                Clause::While(condition) => self.branch(condition, false, end),
                Clause::If(condition) => self.branch(condition, false, next),
                Clause::Let(pattern, expr) => {
                    let mut value = self.value(expr);
                    if !pass.is_read_only() {
                        value = self.keep(&expr.ty, value);
                    }
                    self.bind_pattern(pattern, &expr.ty, value);
                }
                Clause::For(pattern, source) => {
                    return self.for_clause(pattern, source, &clauses[index + 1..], pass, body);
                }
            }
        }
        body(self);
    }

    fn for_clause(
        &mut self,
        pattern: &Pattern,
        source: &Expr,
        rest: &[Clause],
        pass: Pass<'_>,
        body: Body<'_, 'p>,
    ) {
        let ty = item_type(&source.ty);
        let inner = pass.with_weight(self.weight_of_clauses(rest, pass.weight()));
        // The place in an item of the piece that it stands for.
        let (place, started) = match &source.kind {
            ExprKind::Builtin(Builtin::Enumerate, items) => {
                (1, self.removal_clock(item_type(&items[0].ty), pass))
            }
            _ => (0, self.removal_clock(ty, pass)),
        };
        self.stretch(pass.writes(), |l, stretch| {
            l.labelled(|l, end| {
                let mut visit = |l: &mut Self, item: Val| {
                    l.labelled(|l, next| {
                        if let Some(started) = started {
                            l.skip_if_removed(item.words[place], started, next);
                        }
                        l.scoped(|l| {
                            l.bind_pattern(pattern, ty, item);
                            l.in_pass(stretch, |l| l.nest_from(rest, [next, end], pass, body));
                        });
                    });
                };
                match source.kind {
                    ExprKind::Pieces(kind) => l.each_on_board(kind, started.is_some(), &mut visit),
                    _ => l.each_viewed(source, inner, &mut visit),
                }
            })
        });
    }

    /// The clock, if the items are pieces that a pass might remove.
    fn removal_clock(&self, ty: &Type, pass: Pass<'_>) -> Option<Word> {
        let at_risk = matches!(ty, Type::Piece(_))
            && self.program.kinds_of(ty).any(|kind| pass.disturbs(&[Resource::Pieces(kind)]));
        at_risk.then(|| self.load(field(context::CLOCK, 0)))
    }

    fn skip_if_removed(&mut self, piece: Word, since: Word, next: Label) {
        self.unless(self.load(field(piece, record::SLOT)), |l| {
            l.jump_if(l.lt(since, l.load(field(piece, record::STAMP))), next);
        });
    }

    /// Lists the keys and the locals of every binding, sorts them, and binds the locals again.
    fn in_order(&mut self, clauses: &Clauses, pass: Pass<'_>, body: Body<'_, 'p>) {
        let program = self.program;
        let locals = clauses.locals();
        let key_types = clauses.by.iter().map(|key| &key.ty);
        let key_width: usize = key_types.clone().map(|ty| self.schema.width(ty)).sum();
        let row = Type::Tuple(
            key_types.chain(locals.iter().map(|local| &program[*local].ty)).cloned().collect(),
        );
        let layout = self.schema.row(&row);
        let rows = self.new_collection(layout);
        self.nest(&clauses.list, Pass::HEAVY, &mut |l| {
            let mut parts = l.arguments(&clauses.by, false);
            parts.extend(locals.iter().map(|local| l.local(*local)));
            l.edit_one(rows, layout, Edit::Append, &Val::joined(&parts));
        });
        self.host([rows], move |rt, [rows]| rt.heap.sort(rows, key_width));
        let clocks: Vec<_> =
            locals.iter().map(|local| self.removal_clock(&program[*local].ty, pass)).collect();
        self.repeating(pass.writes(), |l| {
            l.each_stored(rows, &row, &mut |l, values| {
                l.labelled(|l, next| {
                    l.scoped(|l| {
                        for (index, (local, clock)) in locals.iter().zip(&clocks).enumerate() {
                            let value = l.member(&row, &values, clauses.by.len() + index).1;
                            if let Some(started) = clock {
                                l.skip_if_removed(value.word(), *started, next);
                            }
                            l.fix(*local, value);
                        }
                        body(l);
                    });
                });
            })
        });
    }
}
