//! Code that only watches a run, and is lowered in only when asked for.
//!
//! For a trace, code is wrapped in activities that signal their start and their end. Rules and
//! queries are not inlined then, so each is wrapped in one place.

mod conditions;
mod probes;
mod queries;
mod statements;

use std::sync::Arc;

pub(crate) use probes::Probe;
pub(super) use probes::probes;

use super::failure::OnFail;
use super::value::Val;
use super::{Context, Lowerer, Mode};
use crate::diagnostic::Span;
use crate::ir::Word;
use crate::program::{Body, Expr, FormKind, Function, LocalId, Stmt, Type};
use crate::runtime::observer::{Activity, Role, Signal, Value};

/// How the statements being lowered are watched.
#[derive(Clone, Copy, Default)]
pub(super) struct Watch {
    /// Off outside a trace, and for statements that only work out a value.
    on: bool,
    in_run: bool,
    in_loop: bool,
    /// How many activities a `break` or a `continue` leaves.
    open: u32,
}

/// An activity, and the words of its bindings.
pub(super) struct Entry {
    activity: Arc<Activity>,
    words: Vec<Word>,
}

impl Lowerer<'_> {
    pub(super) fn is_tracing(&self) -> bool {
        self.mode == Mode::Trace
    }

    /// Lowers the body of `run`.
    pub(super) fn observe_run(&mut self, run: &[Stmt]) {
        if !self.is_tracing() {
            return self.statements(run);
        }
        for (_, grid) in self.program.grids() {
            if let FormKind::Codes { values, .. } = &grid.cell.kind {
                let (list, layer) = (self.word(values), grid.layer);
                self.host([list], move |rt, [list]| rt.notify(Signal::Codes(layer, list)));
            }
        }
        self.signal(Signal::Start);
        self.watching(Watch { on: true, in_run: true, ..Watch::default() }, |l| {
            l.scoped(|l| {
                l.observe_statements(run);
                l.tell_variables();
            });
        });
        self.signal(Signal::Finish);
    }

    /// Lowers the body of a function, whose parameters are bound.
    pub(super) fn observe_body(
        &mut self,
        function: &Function,
        lower: impl FnOnce(&mut Self) -> Val,
    ) -> Val {
        let (role, last) = match &function.body {
            _ if !self.is_tracing() => return lower(self),
            Body::Def(_) => return lower(self),
            Body::Rule(block) => (Role::Rule, block.last().map(|it| it.span)),
            Body::Priority(alternatives) => (Role::Priority, alternatives.last().map(|it| it.span)),
            Body::Search(_) | Body::Regions(_) | Body::Plan(_) => (Role::Query, None),
        };
        let span = function.span.to(last.unwrap_or(function.span));
        let entry = self.entry_of(role, &function.name, span, &function.params);
        self.watching(Watch { on: role != Role::Query, ..Watch::default() }, |l| {
            l.observed(Some(entry), |l| {
                let result = lower(l);
                if role == Role::Query {
                    l.tell_outcome(&function.result, &result);
                }
                result
            })
        })
    }

    /// Lowers `value after action`.
    pub(super) fn observe_after(&mut self, whole: &Expr, value: &Expr, action: &[Stmt]) -> Val {
        if !self.is_tracing() {
            return self.after(value, action);
        }
        let entry = self.entry_of(Role::After, "", whole.span, &[]);
        self.watching(Watch { on: true, ..Watch::default() }, |l| {
            l.observed(Some(entry), |l| {
                let result = l.after(value, action);
                l.tell_outcome(&whole.ty, &result);
                result
            })
        })
    }

    /// Lowers code as an activity, if there is one.
    pub(super) fn observed<T>(
        &mut self,
        entry: Option<Entry>,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let Some(Entry { activity, words }) = entry else { return lower(self) };
        let watch = match activity.role {
            Role::Pass => Watch { in_loop: true, open: 1, ..self.cx.watch },
            _ => Watch { open: self.cx.watch.open + 1, ..self.cx.watch },
        };
        self.tell_variables();
        self.host_all(&words, move |rt, words| rt.notify(Signal::Enter(&activity, words)));
        let result = self.watching(watch, |l| l.telling_failure(lower));
        self.tell_variables();
        self.signal(Signal::Succeed);
        result
    }

    /// A failure that nothing catches ends the run, and is left with its activities open.
    fn telling_failure<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let OnFail::Catch(_, cause) = self.cx.on_fail else { return lower(self) };
        self.or_else(
            |l, failed| l.within(Context { on_fail: OnFail::Catch(failed, cause), ..l.cx }, lower),
            |l| {
                l.signal(Signal::Fail);
                l.fail(cause.into());
            },
        )
    }

    fn watching<T>(&mut self, watch: Watch, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.within(Context { watch, ..self.cx }, lower)
    }

    /// Its bindings are those of the locals that have names.
    fn entry_of(&mut self, role: Role, name: &str, span: Span, locals: &[LocalId]) -> Entry {
        let (program, mut bindings, mut words) = (self.program, Vec::new(), Vec::new());
        for &local in locals.iter().filter(|local| !program[**local].name.is_empty()) {
            bindings.push((program[local].name.clone(), program[local].ty.clone()));
            words.extend(self.local(local).words);
        }
        Entry { activity: Arc::new(Activity { role, name: name.into(), span, bindings }), words }
    }

    /// The `var`s of `run` live in registers, so the observer cannot read them for itself.
    fn tell_variables(&mut self) {
        if !self.cx.watch.in_run {
            return;
        }
        let program = self.program;
        let shown = |local: &LocalId| program[*local].mutable && !program[*local].name.is_empty();
        for local in self.scope.locals().filter(shown).collect::<Vec<_>>() {
            let (variable, value) = (program[local].clone(), self.local(local));
            self.host_all(&value.words, move |rt, words| {
                rt.notify(Signal::Variable(&variable.name, Value { ty: &variable.ty, words }))
            });
        }
    }

    fn tell_outcome(&mut self, ty: &Type, value: &Val) {
        let ty = ty.clone();
        self.host_all(&value.words, move |rt, words| {
            rt.notify(Signal::Outcome(Value { ty: &ty, words }))
        });
    }

    fn tell_fact(&mut self, span: Span, ty: &Type, value: &Val) {
        let ty = ty.clone();
        self.host_all(&value.words, move |rt, words| {
            rt.notify(Signal::Fact(span, Value { ty: &ty, words }))
        });
    }

    fn signal(&mut self, signal: Signal<'static>) {
        self.host([], move |rt, []| rt.notify(signal));
    }
}
