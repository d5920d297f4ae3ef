//! The statements that loop: `for`, and `repeat` in each of its forms.

use super::cycles::Cycle;
use crate::ir::{Label, Reg, Structured, Word};
use crate::lower::Lowerer;
use crate::lower::context::{Context, LoopExits, OnFail};
use crate::lower::emit::{Loops, TripCount, Val};
use crate::program::{Clauses, ExprKind, Repeat, Stmt, Type, Until};

/// A `repeat` that is being lowered.
#[derive(Clone, Copy)]
struct Repeating<'a> {
    repeat: &'a Repeat,
    /// Counts the passes that have fired.
    passes: Reg,
    limit: Option<Word>,
    cycle: Option<&'a Cycle<'a>>,
}

impl Lowerer<'_> {
    /// With `all`, a pass that fails fails the loop. Otherwise it is an error.
    pub fn for_loop(&mut self, clauses: &Clauses, body: &[Stmt], all: bool) {
        let on_fail = if all { self.cx.on_fail } else { OnFail::ErrorInLoop };
        let counter = self.pass_counter();
        self.counting_rounds(clauses, |l| l.passes_of_for(clauses, body, on_fail, counter));
    }

    fn passes_of_for(
        &mut self,
        clauses: &Clauses,
        body: &[Stmt],
        on_fail: OnFail,
        counter: Option<Reg>,
    ) {
        let only_counts = clauses.by.is_empty()
            && clauses.sources().all(|source| matches!(source.kind, ExprKind::Range(..)));
        let slotless = if only_counts { clauses.sources().count() } else { 0 };
        self.iteration.slotless_loops += slotless;
        self.block(|l, done| {
            l.loop_over(clauses, body, l.costs.weight_of_block(body), &mut |l, effects| {
                l.recycle_pieces(body, effects);
                l.reclaim_chunks(effects);
                l.block(|l, next| {
                    let exits = Some(LoopExits { done, next, marks: l.cx.marks });
                    l.within(Context { on_fail, exits, ..l.cx }, |l| {
                        let activity = l.for_activity(clauses, counter);
                        l.observed(activity, |l| l.statements(body));
                    });
                });
            });
        });
        self.iteration.slotless_loops -= slotless;
    }

    /// Gives the number of passes, as a value of the type `ty`.
    pub fn repeat(&mut self, repeat: &Repeat, ty: &Type) -> Val {
        let passes = self.ir.variable(0);
        let limit = repeat.within.as_ref().map(|limit| self.word(limit));
        let cycle = self.open_cycle(repeat, limit);
        let it = Repeating { repeat, passes, limit, cycle: cycle.as_ref() };
        let result = if let Type::Optional(_) = ty {
            self.tagged(ty, |l, exit| {
                let cause = l.cause("this did not end within its limit");
                l.or_none(exit, cause, |l, exceeded| {
                    l.block(|l, done| l.passes(it, done, exceeded));
                });
                Val::of(passes)
            })
        } else {
            self.block(|l, done| l.passes(it, done, done));
            Val::of(passes)
        };
        cycle.into_iter().for_each(|cycle| self.close_cycle(cycle));
        result
    }

    /// Jumps to `done` at the end, or to `exceeded` at the limit.
    fn passes(&mut self, it: Repeating<'_>, done: Label, exceeded: Label) {
        let Repeating { repeat: Repeat { body, until, .. }, passes, limit, cycle } = it;
        let effects = self.program.effects_of(body);
        let watch = matches!(until, Until::Stable).then(|| self.watch_board(body, &effects));
        // A loop that compares its states has the slots of earlier ones.
        let slotless = usize::from(matches!(until, Until::Failure | Until::Holds(_)));
        self.iteration.slotless_loops += slotless;
        self.in_loop(&effects.writes, |l| {
            l.block(|l, broken| {
                l.emit_loop(TripCount::Unbounded, |l, _| {
                    if let Some(cycle) = cycle {
                        l.look_for_cycle(cycle, passes, done);
                    }
                    if let Some(limit) = limit {
                        l.ir.jump_unless(l.ir.lt(passes, limit), exceeded);
                    }
                    l.recycle_pieces(body, &effects);
                    l.reclaim_chunks(&effects);
                    let pass = |l: &mut Self, [failed, broken]: [Label; 2]| {
                        l.block(|l, next| {
                            let exits = Some(LoopExits { done: broken, next, marks: l.cx.marks });
                            l.within(Context { exits, ..l.cx }, |l| {
                                l.attempt(body, &effects, l.repeat_activity(passes), next)
                            });
                            l.ir.jump(failed);
                        })
                    };
                    match &watch {
                        Some(watch) => l.watched_pass(watch, [done, broken], &pass),
                        None => pass(l, [done, broken]),
                    }
                    l.ir.increase(passes, 1);
                    if let Until::Holds(condition) = until {
                        l.scoped(|l| l.branch(condition, true, done));
                    }
                });
            })
        });
        self.iteration.slotless_loops -= slotless;
        // Only a `break` comes here, and its pass counts.
        self.ir.increase(passes, 1);
    }
}
