//! Searches over all ways. The runtime goes through the ways, and this code works out the keys and
//! the steps of each state that it asks about.
//!
//! Where the distance matters to a step, a goal or a key, a state carries it as its last word.

use super::offers::{Frontier, Offer};
use crate::ir::{Structured, Word, field};
use crate::lower::Lowerer;
use crate::lower::context::IfNone;
use crate::lower::emit::{Binding, Known, Loops, TripCount, Val, extra_result};
use crate::program::{AllWays, Distinct, Expr, ExprKind, LocalId, Search, Step, Type, WaysResult};
use crate::runtime::query::layout::{FrontierOptions, plane};
use crate::runtime::query::{Measure, Task, WaysOptions};
use crate::runtime::schema::LayoutId;

/// A search over all ways that is being lowered.
#[derive(Clone, Copy)]
struct Ways<'a> {
    search: &'a Search,
    variables: &'a [(LocalId, Binding)],
    frontier: Frontier,
    within: Option<Word>,
}

/// The state that a task concerns.
struct Current {
    cell: Val,
    /// It is 0 in a search whose states do not hold it.
    distance: Word,
}

impl Lowerer<'_> {
    pub fn count_ways(&mut self, search: &Search, ways: &AllWays) -> Val {
        self.walk_ways(search, ways);
        Val::of(self.ir.call_infallible("close_count", [], |rt, []| rt.close_count()))
    }

    /// Gives the members of a route, or takes the exit if there is no way.
    pub fn longest_way(
        &mut self,
        search: &Search,
        ways: &AllWays,
        name: &str,
        exit: IfNone,
    ) -> Val {
        let cause = self.cause(format!("`{name}` finds no way"));
        self.walk_ways(search, ways);
        let is_found = self.at(ways.span, |l| {
            l.ir.call_allocating("close_longest", [], |rt, []| rt.close_longest())
        });
        self.unless(is_found, |l| l.exit_with_none(exit, cause));
        Val::from_words([0, 1, 2, 3, 4].map(|word| extra_result(self.ir, word)))
    }

    fn walk_ways(&mut self, search: &Search, ways: &AllWays) {
        let carried = search.carry.iter().map(|(local, _)| self.program[*local].ty.clone());
        let carried = carried.chain(search.tracks_distance().then_some(Type::Int)).collect();
        let variables = self.carry_variables(search);
        let it = self.open_ways(search, &variables, ways, carried);
        let do_task = |l: &mut Self, done| {
            let task = l.at(ways.span, |l| {
                l.ir.call_runtime("next_way_task", [], |rt, []| {
                    rt.next_way_task().map(|task| task as i64)
                })
            });
            l.ir.jump_if(l.ir.eq(task, Task::Finish as i64), done);
            l.when(l.ir.ne(task, Task::Pause as i64), |l| {
                let current = l.bind_way_state(search);
                if states_are_keys(search, &ways.distinct) {
                    return l.expand_way_state(it, &current);
                }
                let wants_keys = l.ir.eq(task, Task::Keys as i64);
                l.when(wants_keys, |l| l.give_way_keys(&ways.distinct, &current));
                l.unless(wants_keys, |l| l.expand_way_state(it, &current));
            });
        };
        self.at(ways.span, |l| {
            l.in_loop(&[], |l| {
                l.emit_loop(TripCount::Unbounded, |l, done| l.scoped(|l| do_task(l, done)))
            })
        });
        self.observe_ways(search);
    }

    /// Begins the search, and gives it its starts.
    fn open_ways<'a>(
        &mut self,
        search: &'a Search,
        variables: &'a [(LocalId, Binding)],
        ways: &AllWays,
        carried: Vec<Type>,
    ) -> Ways<'a> {
        let types = |keys: &[Expr]| keys.iter().map(|key| key.ty.clone()).collect();
        let goal_keys = search.goal.as_ref().map(|goal| &goal.by).filter(|keys| !keys.is_empty());
        let (measure, modulus) = match &ways.result {
            WaysResult::Count { modulus } => (Measure::Count, modulus.as_ref()),
            WaysResult::Longest => (Measure::Longest, None),
        };
        let options = WaysOptions {
            measure,
            frontier: FrontierOptions {
                carried: (!carried.is_empty()).then(|| self.set_of_tuples(carried)),
                weighted: search.has_costs() && measure == Measure::Longest,
                ..FrontierOptions::default()
            },
            keys: (!states_are_keys(search, &ways.distinct))
                .then(|| self.set_of_tuples(types(&ways.distinct.by))),
            has_goal: search.goal.is_some(),
            goal_keys: goal_keys.map(|keys| self.set_of_tuples(types(keys))),
        };
        let within = search.within.as_ref().map(|limit| self.word(limit));
        let modulus = modulus.map(|modulus| self.word(modulus));
        let at = self.at(ways.span, |l| {
            l.ir.call_allocating_variadic("open_ways", modulus.as_slice(), move |rt, words| {
                rt.open_ways(options, words.first().copied())
            })
        });
        let it = Ways {
            search,
            variables,
            frontier: self.opened_frontier(options.frontier, at),
            within,
        };
        self.each_start(search, &|l, slot, carried| {
            l.add_way_step(it, slot, [0.into(); 2], carried)
        });
        it
    }

    fn set_of_tuples(&mut self, members: Vec<Type>) -> LayoutId {
        self.values.item_layout(&Type::Set(Type::Tuple(members.into()).into()))
    }

    /// Binds what is carried in the state that the runtime has just named.
    fn bind_way_state(&mut self, search: &Search) -> Current {
        let [slot, plane] = [0, 1].map(|word| extra_result(self.ir, word));
        let values = field(plane, plane::VALUES);
        let width = self.bind_carried(search, values);
        let distance = match search.tracks_distance() {
            true => self.ir.load(values.words_on(width)),
            false => 0.into(),
        };
        Current { cell: self.world.cell_at(slot, Known::Walkable), distance }
    }

    fn give_way_keys(&mut self, distinct: &Distinct, current: &Current) {
        self.scoped(|l| {
            l.bind_fixed(distinct.cell, current.cell.clone());
            if let Some(arrival) = distinct.arrival {
                l.bind_fixed(arrival, Val::of(current.distance));
            }
            let keys = Val::joined(&l.values_of(&distinct.by));
            l.ir.call_variadic("set_way_keys", &keys.words, |rt, keys| rt.set_way_keys(keys));
        });
    }

    fn expand_way_state(&mut self, it: Ways<'_>, current: &Current) {
        if let Some(goal) = &it.search.goal {
            self.at_goal(goal, &current.cell, current.distance, |l, keys, _| {
                l.ir.call_variadic("note_way_goal", &keys.words, |rt, keys| rt.note_way_goal(keys));
            });
        }
        // Without costs, a step from the limit would end beyond it.
        let limit = it.within.filter(|_| !it.search.has_costs());
        let is_at_limit = limit.map_or(0.into(), |limit| self.ir.le(limit, current.distance));
        self.unless(is_at_limit, |l| {
            it.search.steps.iter().for_each(|step| l.add_way_steps(it, current, step))
        });
    }

    fn add_way_steps(&mut self, it: Ways<'_>, current: &Current, step: &Step) {
        self.each_target(step, &current.cell, &|_, _, _| {}, &mut |l, to, skip| {
            let distance = l.admit_step(step, current.distance, it.within, skip);
            let carried = l.carry_through(it.search, it.variables, step, skip);
            l.add_way_step(it, to, [l.ir.sub(distance, current.distance), distance], &carried);
        });
    }

    fn add_way_step(&mut self, it: Ways<'_>, to: Word, [cost, distance]: [Word; 2], carried: &Val) {
        let held = Val::from_words(it.search.tracks_distance().then_some(distance));
        let plane = self.plane_of(it.frontier, &Val::joined([carried, &held]));
        let way = Offer { slot: to, plane, cost, length: 0.into(), parent: None };
        self.push_offer(it.frontier, way, 0.into());
    }
}

/// Whether the keys are just the parts of a state, so that no two states have the same.
fn states_are_keys(search: &Search, distinct: &Distinct) -> bool {
    let local = |key: &Expr| if let ExprKind::Local(local) = key.kind { Some(local) } else { None };
    let Some(keys) = distinct.by.iter().map(local).collect::<Option<Vec<_>>>() else {
        return false;
    };
    keys.contains(&distinct.cell)
        && search.carry.iter().all(|(local, _)| keys.contains(local))
        && (!search.tracks_distance() || distinct.arrival.is_some_and(|it| keys.contains(&it)))
}
