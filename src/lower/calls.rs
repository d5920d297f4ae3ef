//! Calls. A function that is small or has one caller is inlined; any other is lowered once for
//! each kind of context that it is called in.

use std::cell::Cell;

use super::failure::OnFail;
use super::optionals::IfNone;
use super::value::Val;
use super::{Context, Lowerer};
use crate::ir::{self, Reg, Word};
use crate::program::{Alternative, Body, Expr, FunctionId, Program, Type};

/// The greatest weight of a function that is copied to each of its callers.
const SMALL: u32 = 50;
const DEEPEST_INLINING: usize = 12;
/// Past this many statements, nothing more is inlined or unrolled.
pub(super) const BUDGET: usize = 100_000;

pub(super) struct Calls {
    /// What each IR function after the entry is.
    outlined: Vec<Version>,
    weights: Vec<Cell<Option<u32>>>,
    /// How many weights are being worked out, one inside another.
    weighing: Cell<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Version {
    function: FunctionId,
    journaled: bool,
    together: Option<usize>,
    /// Whether a failure is handed back, rather than being an error on the spot.
    caught: bool,
}

impl Calls {
    pub fn new(program: &Program) -> Self {
        Self {
            outlined: Vec::new(),
            weights: vec![Cell::new(None); program.functions.len()],
            weighing: Cell::new(0),
        }
    }
}

impl Lowerer<'_> {
    /// The entry, and every function that it leads to.
    pub(super) fn functions(&mut self, entry: ir::Function) -> Vec<ir::Function> {
        let mut functions = vec![entry];
        while let Some(&version) = self.calls.outlined.get(functions.len() - 1) {
            functions.push(self.outline(version));
        }
        functions
    }

    fn body_weight(&self, id: FunctionId) -> u32 {
        let Calls { weights, weighing, .. } = &self.calls;
        if weights[id.index()].get().is_none() && weighing.get() < DEEPEST_INLINING {
            weighing.set(weighing.get() + 1);
            let (body, mut weight) = (&self.program[id].body, 0_u32);
            body.children(&mut |node| weight = weight.saturating_add(self.weight(node)));
            let loops = match body {
                Body::Def(_) | Body::Rule(_) => 1,
                _ => 5,
            };
            weights[id.index()].set(Some(weight.saturating_mul(loops)));
            weighing.set(weighing.get() - 1);
        }
        weights[id.index()].get().unwrap_or(u32::MAX)
    }

    fn is_worth_inlining(&self, id: FunctionId) -> bool {
        let function = &self.program[id];
        let is_observed = self.is_tracing() && !matches!(function.body, Body::Def(_));
        !function.recursive
            && !is_observed
            && (function.callers <= 1 || self.body_weight(id) <= SMALL)
    }

    pub(super) fn inlined_weight(&self, id: FunctionId) -> u32 {
        if self.is_worth_inlining(id) { self.body_weight(id) } else { 3 }
    }

    pub(super) fn inlines(&self, id: FunctionId) -> bool {
        self.is_worth_inlining(id) && self.has_room_to_inline()
    }

    /// Whether a loop over a call's result runs inside the function. That saves storing the list,
    /// and so is worth a larger copy.
    pub(super) fn streams(&self, id: FunctionId) -> bool {
        let function = &self.program[id];
        let is_small = matches!(function.body, Body::Def(_))
            && !function.recursive
            && self.body_weight(id) <= 3 * SMALL;
        matches!(function.result, Type::List(_))
            && (self.inlines(id) || is_small && self.has_room_to_inline())
    }

    fn has_room_to_inline(&self) -> bool {
        self.emitted() < BUDGET && self.sites.depth(self.cx.frame) < DEEPEST_INLINING
    }

    /// Lowers code that sees the arguments as the function's parameters.
    pub(super) fn inline<T>(
        &mut self,
        id: FunctionId,
        arguments: Vec<Val>,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let frame = Some(self.frame_of_call(id));
        self.within(Context { frame, exits: None, ..self.cx }, |l| {
            l.scoped(|l| {
                for (param, argument) in l.program[id].params.iter().zip(arguments) {
                    l.bind(*param, argument);
                }
                lower(l)
            })
        })
    }

    /// With `lasting`, they stay as they are whatever is assigned meanwhile.
    pub(super) fn arguments(&mut self, arguments: &[Expr], lasting: bool) -> Vec<Val> {
        let evaluate = |argument: &Expr| {
            let value = self.value(argument);
            if lasting { self.keep(&argument.ty, value) } else { value }
        };
        arguments.iter().map(evaluate).collect()
    }

    pub(super) fn call(&mut self, id: FunctionId, arguments: &[Expr]) -> Val {
        let function = &self.program[id];
        let effects = &function.effects;
        let arguments = self.arguments(arguments, !effects.writes.is_empty());
        if self.inlines(id) {
            return self.inline(id, arguments, |l| l.body(id));
        }
        let writes = !effects.writes.is_empty();
        let version = Version {
            function: id,
            journaled: writes && self.cx.journaled,
            together: self.cx.together.filter(|_| writes),
            caught: effects.may_fail && matches!(self.cx.on_fail, OnFail::Catch(..)),
        };
        let outlined = &mut self.calls.outlined;
        let index = outlined.iter().position(|known| *known == version).unwrap_or_else(|| {
            outlined.push(version);
            outlined.len() - 1
        });
        let width = self.schema.width(&function.result);
        let results: Vec<Reg> =
            (0..width + usize::from(version.caught)).map(|_| self.register()).collect();
        let frame = Some(self.frame_of_call(id));
        let call = ir::Stmt::Call {
            function: ir::FunctionId(index as u32 + 1),
            args: Val::joined(&arguments).words.to_vec(),
            results: results.clone(),
            site: self.within(Context { frame, ..self.cx }, Self::site),
        };
        self.emit_call(call, self.schema.has_handles(&function.result));
        if let Some(&cause) = results.get(width) {
            self.when(cause, |l| l.fail(cause.into()));
        }
        Val::from_words(results[..width].iter().copied()).borrowed(true)
    }

    /// A call whose result is optional.
    pub(super) fn call_for_some(
        &mut self,
        id: FunctionId,
        arguments: &[Expr],
        exit: IfNone,
    ) -> Val {
        if !self.inlines(id) {
            let result = self.call(id, arguments);
            return self.unwrap(&result, exit);
        }
        let arguments = self.arguments(arguments, false);
        self.inline(id, arguments, |l| l.body_for_some(id, exit))
    }

    /// After its results comes the cause of its failure, or 0, if that is caught.
    fn outline(
        &mut self,
        Version { function: id, journaled, together, caught }: Version,
    ) -> ir::Function {
        let function = &self.program[id];
        self.cx = Context { span: function.span, journaled, together, ..Context::default() };
        let widths: Vec<usize> =
            function.params.iter().map(|it| self.schema.width(&self.program[*it].ty)).collect();
        let run = |l: &mut Self| {
            let mut registers = (0..).map(Reg);
            for (param, width) in function.params.iter().zip(&widths) {
                // A caller keeps the arguments only of what may write.
                let argument = Val::from_words(registers.by_ref().take(*width));
                l.bind(*param, argument.borrowed(function.effects.writes.is_empty()));
            }
            if !caught {
                return l.observe_body(function, |l| l.body(id)).words.to_vec();
            }
            let (result, status) = (l.merge(&function.result), l.variable(0));
            l.labelled(|l, fired| {
                let cause = l.catching(false, |l| {
                    let value = l.observe_body(function, |l| l.body(id));
                    l.give(&result, &value);
                    l.jump(fired);
                });
                l.give(&result, &l.zero(&function.result));
                l.set(status, cause);
            });
            [&result.val().words[..], &[Word::Reg(status)]].concat()
        };
        let kinds = self.schema.words(&function.result);
        self.function(widths.iter().sum(), |l| l.scoped(|l| l.tidily_but_for(&kinds, run)))
    }

    fn body(&mut self, id: FunctionId) -> Val {
        let function = &self.program[id];
        match &function.body {
            Body::Def(value) => return self.value(value),
            Body::Rule(block) => self.statements(block),
            Body::Priority(alternatives) => self.priority(id, alternatives),
            _ if matches!(function.result, Type::Optional(_)) => {
                return self.optional(&function.result, |l, exit| l.body_for_some(id, exit));
            }
            Body::Search(search) => return self.reach(search),
            Body::Regions(regions) => return self.region_list(regions),
            Body::Plan(_) => unreachable!("a plan's result is optional"),
        }
        self.note_fired(function.span);
        Val::default()
    }

    fn body_for_some(&mut self, id: FunctionId, exit: IfNone) -> Val {
        let function = &self.program[id];
        match &function.body {
            Body::Def(value) => self.some(value, exit),
            Body::Search(search) => self.route(search, &function.name, exit),
            Body::Plan(plan) => self.plan(plan, function, exit),
            _ => unreachable!("nothing else has an optional result"),
        }
    }

    fn priority(&mut self, id: FunctionId, alternatives: &[Alternative]) {
        self.labelled(|l, done| {
            for alternative in alternatives {
                let Alternative { clauses, body, .. } = alternative;
                l.loop_over(clauses, body, l.weight_of_block(body), &mut |l, effects| {
                    l.or_else(
                        |l, fired| {
                            let entry = l.alternative_entry(alternative);
                            l.attempt(body, effects, entry, fired);
                        },
                        |l| {
                            l.note_fired(alternative.span);
                            l.jump(done);
                        },
                    );
                });
            }
            let cause = l.cause(format!("no alternative of `{}` could fire", l.program[id].name));
            l.fail(cause);
        });
    }
}
