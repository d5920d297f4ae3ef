//! Calls. A function is inlined where the cost model says so. Any other is lowered once for each
//! kind of context that it is called in, so that it pays only for what its callers need.

use crate::ir::{self, Reg, Structured, Word};
use crate::lower::Lowerer;
use crate::lower::context::IfNone;
use crate::lower::context::{Context, OnFail, TogetherId};
use crate::lower::emit::{Loops, Val};
use crate::program::{
    Alternative, Body, DEEPEST_INLINING, Expr, Function, FunctionId, Resource, Type,
};

/// Once the module has this many statements, nothing more is inlined or unrolled.
const STATEMENT_BUDGET: usize = 100_000;

/// So many levels of a recursion are inlined. One that a loop starts is often no deeper.
const PEELED_CALLS: usize = 2;

/// The IR functions that calls have asked for. The first is numbered 1, after the entry.
#[derive(Default)]
pub(in crate::lower) struct Instances(Vec<Instance>);

/// A function, specialised to the parts of its callers' [`Context`] that matter to it.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Instance {
    function: FunctionId,
    journaled: bool,
    together: Option<TogetherId>,
    /// Whether a failure is handed back, as a last result that is its cause or 0. Otherwise it is
    /// an error on the hint.
    caught: bool,
    is_last_resort: bool,
}

impl Instances {
    fn id_of(&mut self, instance: Instance) -> ir::FunctionId {
        let index = self.0.iter().position(|known| *known == instance).unwrap_or_else(|| {
            self.0.push(instance);
            self.0.len() - 1
        });
        ir::FunctionId(index as u32 + 1)
    }

    /// The function of each instance, in order.
    pub fn functions(&self) -> Vec<FunctionId> {
        self.0.iter().map(|instance| instance.function).collect()
    }

    fn get(&self, id: ir::FunctionId) -> Option<Instance> {
        self.0.get(id.0 as usize - 1).copied()
    }
}

impl Lowerer<'_> {
    pub fn should_inline(&self, id: FunctionId) -> bool {
        self.costs.is_worth_inlining(id) && self.has_room_to_inline()
    }

    /// Whether a loop over a call's result is lowered inside the function, in place of its list.
    pub fn should_fuse(&self, id: FunctionId) -> bool {
        self.costs.is_worth_fusing(id) && self.has_room_to_inline()
    }

    /// Whether a call in a loop is one of the first few of a recursion, and is inlined as well.
    fn should_peel(&self, id: FunctionId) -> bool {
        self.iteration.is_in_loop()
            && self.costs.is_worth_peeling(id)
            && self.frames.depth_of(id, self.ir.location()) < PEELED_CALLS
            && self.has_room_to_inline()
    }

    fn has_room_to_inline(&self) -> bool {
        self.has_room_to_copy() && self.frames.depth(self.ir.location()) < DEEPEST_INLINING
    }

    /// Whether the module is still small enough for code to be inlined or unrolled.
    pub fn has_room_to_copy(&self) -> bool {
        self.ir.totals().statements < STATEMENT_BUDGET
    }

    /// Lowers code as the body of an inlined call, with the arguments bound to the parameters.
    pub fn inline<T>(
        &mut self,
        id: FunctionId,
        arguments: Vec<Val>,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let inside = self.frames.enter(id, self.ir.location());
        let bind_and_lower = |l: &mut Self| {
            for (param, argument) in l.program[id].params.iter().zip(arguments) {
                l.bind(*param, argument);
            }
            lower(l)
        };
        self.within(Context { exits: None, ..self.cx }, |l| {
            l.at_location(inside, |l| l.scoped(bind_and_lower))
        })
    }

    pub(super) fn call(&mut self, id: FunctionId, arguments: &[Expr]) -> Val {
        let function = &self.program[id];
        let writes = !function.effects.writes.is_empty();
        let arguments = self.values_before_writes(arguments, writes);
        if self.should_inline(id) || self.should_peel(id) {
            return self.inline(id, arguments, |l| l.body(id));
        }
        self.loans.before_supposing(&function.effects.supposes);
        if self.cx.reads_input {
            self.outdate_memos(|_| true);
        }
        let args = Val::joined(&arguments).words;
        self.recall_or(id, &args, &|l| l.call_instance(id, &args))
    }

    fn call_instance(&mut self, id: FunctionId, args: &[Word]) -> Val {
        let function = &self.program[id];
        let writes = !function.effects.writes.is_empty();
        let caught = function.effects.may_fail && matches!(self.cx.on_fail, OnFail::Catch(..));
        let instance = Instance {
            function: id,
            journaled: writes && self.cx.journaled,
            together: self.cx.together.filter(|_| writes),
            caught,
            is_last_resort: caught && self.cx.is_last_resort,
        };
        let (callee, width) = (self.instances.id_of(instance), self.values.width(&function.result));
        let inside = self.frames.enter(id, self.ir.location());
        let results = self.at_location(inside, |l| {
            l.ir.call(callee, args.to_vec(), width + usize::from(instance.caught))
        });
        if self.schema().has_handles(&function.result) {
            self.ir.note_allocating_call();
        }
        if let Some(&cause) = results.get(width) {
            self.when(cause, |l| l.fail(cause.into()));
        }
        Val::from_words(results[..width].iter().copied()).borrowed(true)
    }

    /// The value in the result of a call, which is optional.
    pub(super) fn call_unwrapped(
        &mut self,
        id: FunctionId,
        arguments: &[Expr],
        exit: IfNone,
    ) -> Val {
        if !self.should_inline(id) {
            let result = self.call(id, arguments);
            return self.unwrap(&result, exit);
        }
        let arguments = self.values_of(arguments);
        self.inline(id, arguments, |l| l.body_unwrapped(id, exit))
    }

    /// Lowers the instance with this number, if a call has asked for one.
    pub(super) fn lower_instance(&mut self, id: ir::FunctionId) -> Option<ir::Function> {
        let Instance { function: id, journaled, together, caught, is_last_resort } =
            self.instances.get(id)?;
        let function = &self.program[id];
        let widths = function.params.iter().map(|it| self.values.width(&self.program[*it].ty));
        let (params, kinds) = (widths.sum(), self.values.word_kinds(&function.result));
        let body = |l: &mut Self| {
            l.bind_parameters(function);
            match caught {
                true => l.body_with_status(id, is_last_resort),
                false => l.observe_body(function, |l| l.body(id)).words.to_vec(),
            }
        };
        let mut used = function.effects.reads.iter().chain(&function.effects.writes);
        self.iteration.callee_has_board = used.any(|it| matches!(it, Resource::Layer(_)));
        self.world.start_function();
        self.cx = Context { journaled, together, ..Context::default() };
        let lowered = self.at(function.span, |l| {
            l.function(params, |l| l.scoped(|l| l.with_temporaries_but_result(&kinds, body)))
        });
        Some(ir::Function { nests_on_heap: function.is_memo && function.recursive, ..lowered })
    }

    fn bind_parameters(&mut self, function: &Function) {
        let mut registers = (0..).map(Reg);
        for param in &function.params {
            let width = self.values.width(&self.program[*param].ty);
            // A caller retains the arguments only for a function that writes.
            let argument = Val::from_words(registers.by_ref().take(width));
            self.bind(*param, argument.borrowed(function.effects.writes.is_empty()));
        }
    }

    /// Gives the words of the result, and then the cause of the body's failure or 0.
    fn body_with_status(&mut self, id: FunctionId, is_last_resort: bool) -> Vec<Word> {
        let function = &self.program[id];
        let (result, status) = (self.values.phi(&function.result), self.ir.variable(0));
        self.block(|l, fired| {
            let cause = l.catching(false, |l| {
                l.cx.is_last_resort = is_last_resort;
                let value = l.observe_body(function, |l| l.body(id));
                l.values.set_phi(&result, &value);
                l.ir.jump(fired);
            });
            l.values.set_phi(&result, &l.values.zero(&function.result));
            l.ir.set(status, cause);
        });
        [&result.val().words[..], &[Word::Reg(status)]].concat()
    }

    fn body(&mut self, id: FunctionId) -> Val {
        let function = &self.program[id];
        match &function.body {
            Body::Def(value) => return self.value(value),
            Body::Rule(block) => self.statements(block),
            Body::Priority(alternatives) => self.priority(id, alternatives),
            _ if matches!(function.result, Type::Optional(_)) => {
                return self.tagged(&function.result, |l, exit| l.body_unwrapped(id, exit));
            }
            Body::Search(search) => {
                return match &search.ways {
                    Some(ways) => self.count_ways(search, ways),
                    None => self.reach(search),
                };
            }
            Body::Regions(regions) => return self.region_list(regions),
            Body::Plan(_) => unreachable!("a plan's result is optional"),
        }
        self.note_fired(function.span);
        Val::default()
    }

    fn body_unwrapped(&mut self, id: FunctionId, exit: IfNone) -> Val {
        let function = &self.program[id];
        match &function.body {
            Body::Def(value) => self.unwrapped(value, exit),
            Body::Search(search) => match &search.ways {
                Some(ways) => self.longest_way(search, ways, &function.name, exit),
                None => self.route(search, &function.name, exit),
            },
            Body::Plan(plan) => self.plan(plan, function, exit),
            _ => unreachable!("nothing else has an optional result"),
        }
    }

    /// Tries each alternative until one fires, and fails if none does.
    fn priority(&mut self, id: FunctionId, alternatives: &[Alternative]) {
        self.block(|l, done| {
            for (index, alternative) in alternatives.iter().enumerate() {
                let Alternative { clauses, body, .. } = alternative;
                let is_last = index + 1 == alternatives.len() && clauses.list.is_empty();
                l.loop_over(clauses, body, l.costs.weight_of_block(body), &mut |l, effects| {
                    l.or_else(
                        |l, fired| {
                            if is_last && l.needs_no_undo(effects) {
                                return l.attempt_as_last_resort(body, fired);
                            }
                            let activity = l.alternative_activity(alternative);
                            l.attempt(body, effects, activity, fired);
                        },
                        |l| {
                            l.note_fired(alternative.span);
                            l.ir.jump(done);
                        },
                    );
                });
            }
            let cause = l.cause(format!("no alternative of `{}` could fire", l.program[id].name));
            l.fail(cause);
        });
    }
}
