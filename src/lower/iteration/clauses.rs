//! The clauses of a loop or a comprehension, which become nested loops around its body.

use super::pass::Pass;
use crate::builtins::Builtin;
use crate::ir::{Label, Structured, Word, field};
use crate::lower::Lowerer;
use crate::lower::emit::Val;
use crate::program::{Clause, Clauses, Effects, Expr, ExprKind, Pattern, Stmt, Type};
use crate::runtime::context;
use crate::runtime::pieces::record;
use crate::runtime::places::Edit;

/// Lowers a pass. It is called more than once if a loop is unrolled.
pub(super) type Body<'a, 'p> = &'a mut dyn FnMut(&mut Lowerer<'p>);

/// Like [`Body`], and is given the pieces that the `for` clauses are visiting: see
/// [`visited_piece`].
type Innermost<'a, 'p> = &'a mut dyn FnMut(&mut Lowerer<'p>, &[Word]);

impl<'p> Lowerer<'p> {
    /// A loop whose passes run the statements of `body`: a `for`, an alternative of a priority or a
    /// step of a plan. `lower` lowers one pass, and is given the effects of the body.
    pub fn loop_over(
        &mut self,
        clauses: &Clauses,
        body: &[Stmt],
        weight: u32,
        lower: &mut dyn FnMut(&mut Self, &Effects),
    ) {
        let effects = self.program.effects_of(body);
        self.clauses(clauses, Pass::running(&effects, weight), &mut |l| lower(l, &effects));
    }

    /// Runs the body for each binding of the clauses, in the order of their `by` if they have one.
    pub fn clauses(&mut self, clauses: &Clauses, pass: Pass<'_>, body: Body<'_, 'p>) {
        if clauses.by.is_empty() {
            self.nest(&clauses.list, pass, body);
        } else {
            self.in_order(clauses, pass, body);
        }
    }

    /// Runs the body for each binding of the clauses, in the order in which they come.
    pub fn nest(&mut self, clauses: &[Clause], pass: Pass<'_>, body: Body<'_, 'p>) {
        self.nest_with_pieces(clauses, pass, &mut |l, _| body(l));
    }

    fn nest_with_pieces(&mut self, clauses: &[Clause], pass: Pass<'_>, body: Innermost<'_, 'p>) {
        self.block(|l, end| l.scoped(|l| l.nest_from(clauses, [end, end], pass, &[], body)));
    }

    /// `next` goes on to the next item of the nearest `for`, and `end` ends that `for`. `pieces`
    /// are those that the earlier `for`s are visiting.
    fn nest_from(
        &mut self,
        clauses: &[Clause],
        [next, end]: [Label; 2],
        pass: Pass<'_>,
        pieces: &[Word],
        body: Innermost<'_, 'p>,
    ) {
        for (index, clause) in clauses.iter().enumerate() {
            match clause {
                Clause::While(condition) => self.branch(condition, false, end),
                Clause::If(condition) => self.branch(condition, false, next),
                Clause::Let(pattern, expr) => {
                    let mut value = self.value(expr);
                    if !pass.is_read_only() {
                        value = self.values.retain(&expr.ty, value);
                    }
                    self.bind_pattern(pattern, &expr.ty, value);
                }
                Clause::For(pattern, source) => {
                    let rest = &clauses[index + 1..];
                    return self.for_clause(pattern, source, rest, pass, pieces, body);
                }
            }
        }
        body(self, pieces);
    }

    fn for_clause(
        &mut self,
        pattern: &Pattern,
        source: &Expr,
        rest: &[Clause],
        pass: Pass<'_>,
        pieces: &[Word],
        body: Innermost<'_, 'p>,
    ) {
        let ty = source.ty.item_type();
        let inner = pass.with_weight(self.costs.weight_of_clauses(rest, pass.weight()));
        let visited = visited_piece(source);
        let started = visited.and_then(|(_, piece)| self.removal_clock(piece, pass));
        self.loop_scope(pass.writes(), |l, scope| {
            l.block(|l, end| {
                let mut visit = |l: &mut Self, item: Val| {
                    l.count_round(source);
                    l.block(|l, next| {
                        let piece = visited.map(|(word, _)| item.words[word]);
                        if let (Some(piece), Some(started)) = (piece, started) {
                            l.skip_if_removed(piece, started, next);
                        }
                        let pieces = [pieces, piece.as_slice()].concat();
                        l.scoped(|l| {
                            l.bind_pattern(pattern, ty, item);
                            l.in_pass(scope, |l| {
                                l.nest_from(rest, [next, end], pass, &pieces, body)
                            });
                        });
                    });
                };
                match (&source.kind, l.selection((pattern, source), rest, pass)) {
                    (ExprKind::Pieces(kind), _) => {
                        l.each_on_board(*kind, started.is_some(), &mut visit)
                    }
                    (_, selection @ Some(_)) => {
                        l.sweep([0.into(); 2], 1.into(), selection, &mut visit)
                    }
                    _ => l.each_or_view(source, inner, &mut visit),
                }
            })
        });
    }

    /// Reads the clock at the start of a loop, if a pass might remove a piece of this type.
    fn removal_clock(&self, piece: &Type, pass: Pass<'_>) -> Option<Word> {
        let at_risk = self.program.kinds_of(piece).any(|kind| pass.may_skip(kind));
        at_risk.then(|| self.ir.load(field(context::CLOCK, 0)))
    }

    /// A piece that had been removed before the loop started is still visited.
    fn skip_if_removed(&mut self, piece: Word, since: Word, next: Label) {
        self.unless(self.ir.load(field(piece, record::SLOT)), |l| {
            l.ir.jump_if(l.ir.lt(since, l.ir.load(field(piece, record::TIMESTAMP))), next);
        });
    }

    /// Lists a row for every binding, sorts the rows, and binds the locals again. A row holds the
    /// keys, the locals, and then those of the visited pieces that a pass might remove.
    fn in_order(&mut self, clauses: &Clauses, pass: Pass<'_>, body: Body<'_, 'p>) {
        let (program, locals) = (self.program, clauses.locals());
        let visited = clauses.list.iter().filter_map(|clause| match clause {
            Clause::For(_, source) => visited_piece(source),
            _ => None,
        });
        let at_risk: Vec<(usize, &Type, Word)> = (visited.enumerate())
            .filter_map(|(index, (_, ty))| Some((index, ty, self.removal_clock(ty, pass)?)))
            .collect();
        let key_types = clauses.by.iter().map(|key| &key.ty);
        let key_width: usize = key_types.clone().map(|ty| self.values.width(ty)).sum();
        let local_types = locals.iter().map(|local| &program[*local].ty);
        let piece_types = at_risk.iter().map(|(_, ty, _)| *ty);
        let row = Type::Tuple(key_types.chain(local_types).chain(piece_types).cloned().collect());
        let layout = self.values.layout_of(&row);
        let growing = self.start_growing(layout);
        let rows = growing.collection;
        self.nest_with_pieces(&clauses.list, Pass::HEAVY, &mut |l, pieces| {
            let mut parts = l.values_of(&clauses.by);
            parts.extend(locals.iter().map(|local| l.local(*local)));
            parts.extend(at_risk.iter().map(|(index, ..)| Val::of(pieces[*index])));
            l.values.edit_one(rows, layout, Edit::Append, &Val::joined(&parts));
        });
        self.values.finish_growing(growing);
        self.ir.call_runtime("sort", [rows], move |rt, [rows]| rt.heap.sort(rows, key_width));
        let mut visit = |l: &mut Self, values: Val| {
            l.block(|l, next| {
                let pieces = &values.words[values.words.len() - at_risk.len()..];
                for (piece, (.., started)) in pieces.iter().zip(&at_risk) {
                    l.skip_if_removed(*piece, *started, next);
                }
                l.scoped(|l| {
                    for (index, local) in locals.iter().enumerate() {
                        l.bind_fixed(
                            *local,
                            l.values.member(&row, &values, clauses.by.len() + index).1,
                        );
                    }
                    body(l);
                });
            });
        };
        self.with_piece_cursor(!at_risk.is_empty(), |l| {
            l.in_loop(pass.writes(), |l| l.each_stored(rows, &row, &mut visit));
        });
    }
}

/// If a source's items stand for pieces, gives which word of an item is the piece, and its type. A
/// loop skips such an item once the piece has been removed.
fn visited_piece(source: &Expr) -> Option<(usize, &Type)> {
    let (word, items) = match &source.kind {
        ExprKind::Builtin(Builtin::Enumerate, arguments) => (1, &arguments[0]),
        _ => (0, source),
    };
    let ty = items.ty.item_type();
    matches!(ty, Type::Piece(_)).then_some((word, ty))
}
