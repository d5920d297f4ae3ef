//! Opens and closes activities, and sends the observer its signals.

use std::sync::Arc;

use crate::diagnostic::Span;
use crate::ir::{Structured, Word};
use crate::lower::Lowerer;
use crate::lower::context::{Context, OnFail, Watch};
use crate::lower::emit::{Binding, Val};
use crate::program::{Body, FormKind, Function, LocalId, Stmt, Type};
use crate::runtime::observer::{Activity, Role, Signal, Topic, Value};

/// An activity that is about to start, and the words of the values that it is shown with.
pub(in crate::lower) struct ActivityStart {
    pub(super) activity: Arc<Activity>,
    pub(super) words: Vec<Word>,
}

impl Lowerer<'_> {
    /// Lowers the body of `run`.
    pub fn observe_run(&mut self, run: &[Stmt]) {
        if !self.is_tracing() {
            return self.statements(run);
        }
        for (_, grid) in self.program.grids() {
            if let FormKind::Codes { values, .. } = &grid.cell.kind {
                let (list, layer) = (self.word(values), grid.layer);
                self.ir.call_runtime("signal_codes", [list], move |rt, [list]| {
                    rt.notify(Signal::Codes(layer, list))
                });
            }
        }
        self.signal(Signal::Start);
        self.observe_set_up();
        self.cx.explains = true;
        self.watching(Watch { on: true, in_run: true, ..Watch::default() }, |l| {
            l.scoped(|l| {
                l.observe_statements(run);
                l.signal_variables();
            });
        });
        self.signal(Signal::Finish);
    }

    /// Lowers the body of a function, whose parameters are bound.
    pub fn observe_body(
        &mut self,
        function: &Function,
        lower: impl FnOnce(&mut Self) -> Val,
    ) -> Val {
        if !self.is_tracing() {
            return lower(self);
        }
        self.cx.explains =
            matches!(function.body, Body::Def(_) | Body::Rule(_) | Body::Priority(_));
        let (role, last) = match &function.body {
            Body::Def(_) => return lower(self),
            Body::Rule(block) => (Role::Rule, block.last().map(|it| it.span)),
            Body::Priority(alternatives) => (Role::Priority, alternatives.last().map(|it| it.span)),
            Body::Search(_) | Body::Regions(_) | Body::Plan(_) => (Role::Query, None),
        };
        let span = function.span.to(last.unwrap_or(function.span));
        let activity = self.activity(role, &function.name, span, &function.params);
        self.watching(Watch { on: role != Role::Query, ..Watch::default() }, |l| {
            l.observed(Some(activity), |l| {
                let result = lower(l);
                if role == Role::Query {
                    l.signal_outcome(&function.result, &result);
                }
                result
            })
        })
    }

    /// Lowers code as an activity, if there is one.
    pub fn observed<T>(
        &mut self,
        activity: Option<ActivityStart>,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let Some(ActivityStart { activity, words }) = activity else { return lower(self) };
        let watch = match activity.role {
            Role::Pass => Watch { in_loop: true, open: 1, ..self.cx.watch },
            _ => Watch { open: self.cx.watch.open + 1, ..self.cx.watch },
        };
        self.signal_variables();
        self.ir.call_variadic("signal_enter", &words, move |rt, words| {
            rt.notify(Signal::Enter(&activity, words))
        });
        let result = self.watching(watch, |l| l.signalling_failure(lower));
        self.signal_variables();
        self.signal(Signal::Succeed);
        result
    }

    /// Signals a failure on its way to what catches it. A failure that nothing catches ends the run
    /// with its activities still open.
    fn signalling_failure<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let OnFail::Catch(_, cause) = self.cx.on_fail else { return lower(self) };
        self.or_else(
            |l, failed| l.within(Context { on_fail: OnFail::Catch(failed, cause), ..l.cx }, lower),
            |l| {
                l.signal(Signal::Fail);
                l.fail(cause.into());
            },
        )
    }

    pub(super) fn watching<T>(&mut self, watch: Watch, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.within(Context { watch, ..self.cx }, lower)
    }

    /// An activity that is shown with the values of these locals, but for those that have no name.
    pub(super) fn activity(
        &mut self,
        role: Role,
        name: &str,
        span: Span,
        locals: &[LocalId],
    ) -> ActivityStart {
        let (program, mut bindings, mut words) = (self.program, Vec::new(), Vec::new());
        for &local in locals.iter().filter(|local| !program[**local].name.is_empty()) {
            bindings.push((program[local].name.clone(), program[local].ty.clone()));
            words.extend(self.local(local).words);
        }
        ActivityStart {
            activity: Arc::new(Activity { role, name: name.into(), span, bindings }),
            words,
        }
    }

    /// A function's name and parameters, for a signal that comes with their values.
    pub(super) fn signature(&self, function: &Function) -> Activity {
        let bindings = self.named_types(function.params.iter().copied());
        Activity { role: Role::Query, name: function.name.clone(), span: function.span, bindings }
    }

    pub(super) fn named_types(&self, locals: impl Iterator<Item = LocalId>) -> Vec<(String, Type)> {
        locals.map(|it| (self.program[it].name.clone(), self.program[it].ty.clone())).collect()
    }

    /// Sends the values of the `var`s of `run`. They live in registers, so the observer cannot read
    /// them for itself.
    pub(super) fn signal_variables(&mut self) {
        if !self.cx.watch.in_run {
            return;
        }
        let program = self.program;
        let shown = |local: &LocalId| program[*local].mutable && !program[*local].name.is_empty();
        for local in self.locals.in_scope().filter(shown).collect::<Vec<_>>() {
            let (variable, value) = (program[local].clone(), self.local(local));
            let at = match *self.locals.get(local) {
                Binding::Boxed { at, .. } => at,
                Binding::Fixed(_) | Binding::Registers(_) => 0.into(),
            };
            let args = [&[at], &value.words[..]].concat();
            self.ir.call_variadic("signal_variable", &args, move |rt, words| {
                let value = Value { ty: &variable.ty, words: &words[1..] };
                let at = Some(words[0]).filter(|at| *at != 0);
                rt.notify(Signal::Variable(&variable.name, value, at))
            });
        }
    }

    pub(super) fn signal_outcome(&mut self, ty: &Type, value: &Val) {
        let ty = ty.clone();
        self.ir.call_variadic("signal_outcome", &value.words, move |rt, words| {
            rt.notify(Signal::Outcome(Value { ty: &ty, words }))
        });
    }

    /// Sends the value of a part of a condition, or of a key.
    pub(super) fn signal_fact(&mut self, span: Span, ty: &Type, value: &Val) {
        let ty = ty.clone();
        self.ir.call_variadic("signal_fact", &value.words, move |rt, words| {
            rt.notify(Signal::Fact(span, Value { ty: &ty, words }))
        });
    }

    pub(super) fn wants(&mut self, topic: Topic<'static>) -> Word {
        self.ir.call_infallible("wants", [], move |rt, []| rt.wants(topic))
    }

    pub(super) fn signal(&mut self, signal: Signal<'static>) {
        self.ir.call_runtime("signal", [], move |rt, []| rt.notify(signal));
    }
}
