//! The loops that look for a cycle: `until repeated` ends at one, and `times` skips its laps.
//!
//! The runtime compares the states. This code hands it the part that it cannot read for itself,
//! which is the locals, or the keys of an `alike`.

use std::sync::Arc;

use crate::builtins::Builtin;
use crate::ir::{Label, Reg, Structured, Word, field, nth_word};
use crate::lower::Lowerer;
use crate::lower::emit::{Val, extra_result};
use crate::program::{
    Expr, ExprKind, LocalId, Node, Repeat, Resource, Stmt, StmtKind, Type, Until,
};
use crate::runtime::query::{LapPolicy, LoopState};
use crate::runtime::schema::Static;

/// How many bytes of state can be packed in about the time of a pass that has no loop in it, of one
/// that has, and of one that goes over the whole board.
const PLAIN_PASS_COST: i64 = 16;
const LOOPING_PASS_COST: i64 = 256;
const SWEEPING_PASS_COST: i64 = i64::MAX;

/// How a loop looks for its cycle.
pub(super) struct Cycle<'a> {
    /// The values that it hands to the runtime: these locals, or else these keys.
    locals: Vec<LocalId>,
    keys: &'a [Expr],
    goal: Goal,
}

enum Goal {
    End(Arc<LoopState>),
    Skip(Skipping),
}

struct Skipping {
    policy: Arc<LapPolicy>,
    limit: Word,
    counters: Vec<Resource>,
    /// The pass after which to look next, and how many passes have been skipped.
    next_look: Reg,
    skipped: Reg,
}

impl Lowerer<'_> {
    /// Comes before a loop, and gives nothing unless that looks for a cycle.
    pub(super) fn open_cycle<'a>(
        &mut self,
        repeat: &'a Repeat,
        limit: Option<Word>,
    ) -> Option<Cycle<'a>> {
        let keys = &repeat.until.likeness()?.keys[..];
        let mut compared = self.program.effects_of(&repeat.body).writes;
        // Within a `together` the state does not show what the passes do, so `times` runs them all.
        if compared.iter().any(|write| self.defers(*write)) {
            return None;
        }
        // Nor does it show what a generator will draw, so no lap is sure to come again.
        let code = repeat.body.iter().map(Node::Stmt).chain(keys.iter().map(Node::Expr));
        if matches!(repeat.until, Until::Times(_)) && self.program.leaves_to_chance(code) {
            return None;
        }
        let counters = self.program.counters(repeat);
        compared.retain(|write| !counters.contains(write));
        if !keys.is_empty() {
            let layers = keys.iter().filter(|key| key.ty == Type::Layer);
            compared = layers.filter_map(Expr::store).collect();
        }
        let (state, locals) = self.loop_state(&compared, keys);
        let goal = match (&repeat.until, limit) {
            (Until::Times(_), Some(limit)) => {
                let policy = Arc::new(self.lap_policy(&repeat.body, state));
                let opened = Arc::clone(&policy);
                let first = self.ir.call_infallible("open_laps", [limit], move |rt, [limit]| {
                    rt.open_laps(&opened, limit)
                });
                let (next_look, skipped) = (self.ir.variable(first), self.ir.variable(0));
                Goal::Skip(Skipping { policy, limit, counters, next_look, skipped })
            }
            _ => {
                self.ir.call_infallible("open_history", [], |rt, []| rt.open_history());
                Goal::End(Arc::new(state))
            }
        };
        Some(Cycle { locals, keys, goal })
    }

    /// What the runtime is to compare, and the locals among that.
    fn loop_state(&mut self, compared: &[Resource], keys: &[Expr]) -> (LoopState, Vec<LocalId>) {
        let local = |it: &Resource| if let Resource::Local(id) = it { Some(*id) } else { None };
        let locals: Vec<_> = compared.iter().filter_map(local).collect();
        let types = locals.iter().map(|id| &self.program[*id].ty);
        let types = types.chain(keys.iter().map(|key| &key.ty));
        let words: Vec<_> = types.flat_map(|ty| self.values.word_kinds(ty)).collect();
        let at = self.values.reserve_static(words.len());
        let state = LoopState {
            scope: self.snapshot_scope(compared.iter()),
            values: Static { at, layout: self.values.layout_of_words(words) },
            has_keys: !keys.is_empty(),
            traced: self.cx.watch.on.then(|| self.ir.span()),
        };
        (state, locals)
    }

    fn lap_policy(&self, body: &[Stmt], state: LoopState) -> LapPolicy {
        let reads_numbers = self.program.reads_piece_numbers(body);
        let (numbered, anonymous) =
            state.scope.kinds.iter().partition(|kind| reads_numbers || self.may_hold(**kind));
        let mut pass_cost = PLAIN_PASS_COST;
        self.program.finds(body, |node| {
            pass_cost = pass_cost.max(cost_of(node));
            false
        });
        LapPolicy { state, numbered, anonymous, pass_cost }
    }

    /// Comes before each pass. It jumps to `done` to end the loop, and adds to `passes` to skip.
    pub(super) fn look_for_cycle(&mut self, cycle: &Cycle<'_>, passes: Reg, done: Label) {
        match &cycle.goal {
            Goal::End(state) => {
                self.hand_over(cycle, state);
                let state = Arc::clone(state);
                let has_repeated =
                    self.ir.call_runtime("has_repeated", [], move |rt, []| rt.has_repeated(&state));
                self.ir.jump_if(has_repeated, done);
            }
            Goal::Skip(it) => self.when(self.ir.eq(passes, it.next_look), |l| {
                l.hand_over(cycle, &it.policy.state);
                let mut args = vec![Word::Reg(passes), it.limit];
                args.extend(it.counters.iter().map(|counter| l.counter_value(*counter)));
                let policy = Arc::clone(&it.policy);
                let next = l.ir.call_variadic("look_for_lap", &args, move |rt, words| {
                    rt.look_for_lap(&policy, [words[0], words[1]], &words[2..])
                });
                l.ir.set(it.next_look, next);
                l.ir.set(it.skipped, extra_result(l.ir, 0));
                l.ir.increase(passes, it.skipped);
            }),
        }
    }

    fn hand_over(&mut self, cycle: &Cycle<'_>, state: &LoopState) {
        let mut values: Vec<_> = cycle.locals.iter().map(|local| self.local(*local)).collect();
        values.extend(self.scoped(|l| l.values_of(cycle.keys)));
        for (index, word) in Val::joined(&values).words.into_iter().enumerate() {
            self.ir.store(nth_word(state.values.at, index), word);
        }
    }

    /// Comes after a loop, however that ends. Only now do the counters get what the skipped laps
    /// add, so that the passes which came after the skip saw them agree with the board.
    pub(super) fn close_cycle(&mut self, cycle: Cycle<'_>) {
        let Goal::Skip(Skipping { counters, skipped, .. }) = cycle.goal else {
            self.ir.call_infallible("close_history", [], |rt, []| rt.close_history());
            return;
        };
        if !counters.is_empty() {
            self.when(skipped, |l| {
                let activity = l.gain_activity();
                l.observed(activity, |l| l.add_gains(&counters));
            });
        }
        self.ir.call_infallible("close_laps", [], |rt, []| rt.close_laps());
    }

    fn add_gains(&mut self, counters: &[Resource]) {
        for (index, &counter) in counters.iter().enumerate() {
            let value = self.counter_value(counter);
            let value = self
                .ir
                .call_runtime("add_gain", [value], move |rt, [value]| rt.add_gain(index, value));
            match counter {
                Resource::Local(local) => {
                    self.values.write_variable(&self.locals.get(local).clone(), &Val::of(value))
                }
                Resource::Global(global) => {
                    self.store_logged(field(self.schema().globals[global.index()].at, 0), value)
                }
                _ => unreachable!("a counter is a variable"),
            }
        }
        self.outdate_memos(|read| counters.contains(read));
    }

    fn counter_value(&mut self, counter: Resource) -> Word {
        match counter {
            Resource::Local(local) => self.local(local).word(),
            Resource::Global(global) => self.global(global).word(),
            _ => unreachable!("a counter is a variable"),
        }
    }
}

/// The least that a pass with this node in it is taken to cost.
fn cost_of(node: Node<'_>) -> i64 {
    match node {
        Node::Expr(Expr { kind, .. }) => match kind {
            ExprKind::Layer(_) | ExprKind::Builtin(Builtin::Rotate, _) => SWEEPING_PASS_COST,
            ExprKind::ToList(cells)
                if matches!(cells.kind, ExprKind::Builtin(Builtin::World, _)) =>
            {
                SWEEPING_PASS_COST
            }
            ExprKind::Aggregate(..) | ExprKind::Repeat(_) => LOOPING_PASS_COST,
            _ => PLAIN_PASS_COST,
        },
        Node::Stmt(Stmt { kind: StmtKind::For { .. }, .. }) => LOOPING_PASS_COST,
        Node::Stmt(_) => PLAIN_PASS_COST,
    }
}
