//! Tells a trace how values come about where no statement shows it: in a what-if, a `memo def`, or a
//! top-level `let`.

use super::aggregates::is_what_if;
use crate::diagnostic::Span;
use crate::ir::{Structured, Word};
use crate::lower::Lowerer;
use crate::lower::context::{Context, Watch};
use crate::lower::emit::{Loops, Val};
use crate::program::{
    Body, Expr, ExprKind, FunctionId, LocalId, Node, Place, Root, Setup, Stmt, StmtKind,
};
use crate::runtime::observer::{Role, Signal, Topic, Value};

impl Lowerer<'_> {
    /// Lowers `value after action`, which is shown with the locals that it uses.
    pub fn observe_after(&mut self, whole: &Expr, value: &Expr, action: &[Stmt]) -> Val {
        if !self.is_tracing() {
            return self.after(value, action);
        }
        let used = self.locals_used([Node::Expr(whole)]);
        let activity = self.activity(Role::After, "", whole.span, &used);
        self.watching(Watch { on: true, ..Watch::default() }, |l| {
            l.observed(Some(activity), |l| {
                let result = l.after(value, action);
                l.signal_outcome(&whole.ty, &result);
                result
            })
        })
    }

    /// The named locals in scope that some code reads, in the order in which they were bound.
    pub(super) fn locals_used<'a>(&self, code: impl IntoIterator<Item = Node<'a>>) -> Vec<LocalId> {
        let mut used = Vec::new();
        for root in code {
            root.walk(&mut |node| {
                if let Node::Expr(Expr { kind: ExprKind::Local(local), .. }) = node {
                    used.push(*local);
                }
            });
        }
        used.retain(|it| self.locals.depth_with(*it) > 0 && !self.program[*it].name.is_empty());
        used.sort_by_key(|local| self.locals.depth_with(*local));
        used.dedup();
        used
    }

    /// The action of an `after` has succeeded, and its value comes next.
    pub fn observe_supposed(&mut self) {
        if self.is_tracing() {
            self.signal(Signal::Supposed);
        }
    }

    /// Lowers a loop. One that holds what-ifs and sets a variable from outside it may be keeping the
    /// best of them.
    pub fn observe_trials<T>(&mut self, whole: Node<'_>, lower: impl FnOnce(&mut Self) -> T) -> T {
        let (depth, mut keeps) = (self.locals.depth(), false);
        if self.cx.explains {
            whole.walk(&mut |node| {
                if let Node::Stmt(Stmt { kind: StmtKind::Assign { place, operator, .. }, .. }) =
                    node
                {
                    keeps |= operator.is_none() && self.kept_variable(place, depth).is_some();
                }
            });
        }
        let supposes = |node: Node<'_>| matches!(node, Node::Expr(expr) if is_what_if(expr));
        if !keeps || !self.program.finds_from([whole], supposes) {
            return lower(self);
        }
        self.signal(Signal::Trials);
        self.within(Context { outside_trials: Some(depth), ..self.cx }, lower)
    }

    /// Lowers an assignment with no operator, and signals if it changes what such a loop keeps.
    pub fn observe_assignment(&mut self, place: &Place, assign: impl FnOnce(&mut Self)) {
        let kept = self.cx.outside_trials.and_then(|depth| self.kept_variable(place, depth));
        let Some(name) = kept else { return assign(self) };
        let read = |l: &mut Self| match place.root {
            Root::Local(local) => l.local(local),
            Root::Global(global) => l.global(global),
            _ => unreachable!("it is a variable"),
        };
        let old = read(self);
        assign(self);
        let (new, kinds) = (read(self), self.values.word_kinds(&place.ty));
        let is_same = self.values.equal(&kinds, &old, &new);
        self.unless(is_same, |l| {
            l.ir.call_runtime("signal_kept", [], move |rt, []| rt.notify(Signal::Kept(&name)));
        });
    }

    /// The name of the variable that a place is, if it holds no collection and is a global or one of
    /// the first `depth` locals.
    fn kept_variable(&self, place: &Place, depth: usize) -> Option<String> {
        let variable = match place.root {
            Root::Local(local) if (1..=depth).contains(&self.locals.depth_with(local)) => {
                &self.program[local]
            }
            Root::Global(global) => &self.program[global],
            _ => return None,
        };
        let is_plain = place.path.is_empty() && !self.schema().has_handles(&place.ty);
        is_plain.then(|| variable.name.clone())
    }

    /// Lowers a call of a `memo def`. In an example it is worked out again, so that it can be shown.
    /// `recall` lowers the usual lookup, and `call` the call itself.
    pub fn observe_recall(
        &mut self,
        id: FunctionId,
        recall: impl FnOnce(&mut Self) -> Val,
        call: impl FnOnce(&mut Self) -> Val,
    ) -> Val {
        if !self.cx.explains {
            return recall(self);
        }
        let anew = |l: &mut Self, remembered| {
            let wanted = l.wants(Topic::Recomputation);
            l.ir.jump_unless(wanted, remembered);
            call(l)
        };
        self.choose(&self.program[id].result, anew, recall)
    }

    /// A `memo def` has worked out the result for these arguments.
    pub fn observe_memo(&mut self, id: FunctionId, arguments: &[Word], result: &Val) {
        if !self.is_tracing() {
            return;
        }
        let function = &self.program[id];
        let (call, ty) = (self.signature(function), function.result.clone());
        let (args, width) = ([arguments, &result.words[..]].concat(), arguments.len());
        self.ir.call_variadic("signal_memo", &args, move |rt, words| {
            let (arguments, words) = words.split_at(width);
            rt.notify(Signal::Remembered(&call, arguments, Value { ty: &ty, words }))
        });
    }

    /// Works out again the top-level `let`s that the answer depends on, now that there is a board to
    /// show them on. Those that came before the end of the input saw another state, and are left out.
    pub(super) fn observe_set_up(&mut self) {
        let (program, probes) = (self.program, self.program.probes());
        let changes_state = |step: &Setup| {
            matches!(step, Setup::Read(_) | Setup::Fields(_) | Setup::World | Setup::Joins(_))
        };
        let last_steps = program.setup.rsplit(changes_state).next().unwrap_or_default();
        for step in last_steps.iter().filter(|step| probes.are_counted_in(step)) {
            let Setup::Init(global, value) = step else { continue };
            let has_notes = |node: Node<'_>| match node {
                Node::Expr(Expr { kind: ExprKind::Call(function, _), .. }) => {
                    program[*function].is_memo || !matches!(program[*function].body, Body::Def(_))
                }
                Node::Expr(expr) => {
                    matches!(expr.kind, ExprKind::After(..) | ExprKind::Aggregate(..))
                }
                Node::Stmt(_) => false,
            };
            if program.finds_from([Node::Expr(value)], has_notes) {
                let span = program[*global].span.to(value.span);
                self.with_temporaries(|l| l.rerun(Role::SetUp, span, |l| drop(l.value(value))));
                // As at the end of the set-up, so that `run` works out the same results.
                self.outdate_all_memos();
            }
        }
    }

    /// Lowers code that the run has just been through, and that only a trace wants again.
    pub(super) fn observe_example(&mut self, lower: impl FnOnce(&mut Self)) {
        self.rerun(Role::Example, self.ir.span(), lower);
    }

    fn rerun(&mut self, role: Role, span: Span, lower: impl FnOnce(&mut Self)) {
        if !self.has_room_to_copy() {
            return;
        }
        let (wanted, activity) = (self.wants(Topic::Example), self.activity(role, "", span, &[]));
        let cx = Context { watch: Watch::default(), explains: true, ..self.cx };
        self.when(wanted, |l| l.within(cx, |l| l.observed(Some(activity), |l| l.scoped(lower))));
    }
}
