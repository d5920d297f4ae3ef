//! Works out once a costly expression that is the same on every pass of a loop, or on every call
//! of a function.
//!
//! It is not hoisted, but cached where it is first needed, so no error comes sooner than it would
//! have. Plain arithmetic is left to the IR's optimiser.

use crate::builtins::Builtin;
use crate::ir::{self, Reg, Structured, Word, field};
use crate::lower::emit::{Binding, Val};
use crate::lower::{Lowerer, Mode};
use crate::program::{Aggregate, Body, Clause, Expr, ExprKind, LocalId, Node, Resource, Type};

/// A call that weighs no more than this is cheaper to repeat than to cache.
const CHEAP_CALL_WEIGHT: u32 = 12;

/// A loop, or other code during which only some known parts of the state change.
pub(super) struct LoopScope {
    writes: Vec<Resource>,
    /// How many locals were in scope before it. An invariant uses only those.
    locals: usize,
    /// Whether the code being lowered runs once for each of its passes. Its source does not.
    pub repeats: bool,
    /// The statements that come before it, which empty its caches.
    preheader: Vec<ir::Stmt>,
    cached: Vec<Cached>,
}

/// An index into the enclosing scopes.
#[derive(Clone, Copy)]
pub(in crate::lower) struct LoopScopeId(usize);

/// For how long an expression keeps its value.
#[derive(Clone, Copy)]
pub(in crate::lower) enum Invariance {
    Loop(LoopScopeId),
    Run,
}

#[derive(Clone)]
struct Cached {
    /// The address of the expression, which tells it from all others.
    expr: usize,
    /// The words of its locals, which tell one inlined call of its function from another.
    locals: Vec<Word>,
    /// Whether the value has been worked out yet.
    known: Reg,
    value: Binding,
}

impl Lowerer<'_> {
    /// Lowers a loop with these writes. Its passes are lowered with [`in_pass`](Self::in_pass).
    pub fn loop_scope<T>(
        &mut self,
        writes: &[Resource],
        lower: impl FnOnce(&mut Self, LoopScopeId) -> T,
    ) -> T {
        let (id, locals) = (LoopScopeId(self.iteration.loop_scopes.len()), self.locals.depth());
        // What a `together` puts off does not show until it ends.
        let writes = writes.iter().copied().filter(|write| !self.defers(*write)).collect();
        let (preheader, cached) = (Vec::new(), Vec::new());
        self.iteration.loop_scopes.push(LoopScope {
            writes,
            locals,
            repeats: false,
            preheader,
            cached,
        });
        let (body, result) = self.capture(|l| lower(l, id));
        let preheader = self.iteration.loop_scopes.pop().map(|scope| scope.preheader);
        self.ir.append(preheader.unwrap_or_default());
        self.ir.append(body);
        result
    }

    pub fn in_pass<T>(&mut self, scope: LoopScopeId, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.iteration.loop_scopes[scope.0].repeats = true;
        let result = lower(self);
        self.iteration.loop_scopes[scope.0].repeats = false;
        result
    }

    /// Lowers a loop that has no source, so that all of its code repeats.
    pub fn in_loop<T>(&mut self, writes: &[Resource], lower: impl FnOnce(&mut Self) -> T) -> T {
        self.loop_scope(writes, |l, scope| l.in_pass(scope, lower))
    }

    /// Lowers code whose writes are undone afterwards. The loops around it do not list such writes,
    /// so this scope keeps what reads them from being cached there.
    pub fn with_undone_writes<T>(
        &mut self,
        writes: &[Resource],
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.loop_scope(writes, |l, _| lower(l))
    }

    /// Lowers a consumer's pass, which lies inside the loops of its source, as if only the first
    /// `scopes` enclosed it. The source's loops did not expect its writes, so none of them may
    /// cache its values.
    pub(super) fn outside_source(&mut self, scopes: usize, lower: impl FnOnce(&mut Self)) {
        let hidden = self.iteration.loop_scopes.split_off(scopes);
        lower(self);
        self.iteration.loop_scopes.extend(hidden);
    }

    /// The longest time for which an expression keeps its value, if it is worth caching.
    pub fn invariant_in(&self, expr: &Expr) -> Option<Invariance> {
        if !self.may_recur() || !self.is_costly(expr) {
            return None;
        }
        let mut is_constant = true;
        Node::Expr(expr).walk(&mut |node| {
            is_constant &= matches!(
                node,
                Node::Expr(Expr {
                    kind: ExprKind::Int(_) | ExprKind::Builtin(..),
                    ty: Type::Int,
                    ..
                })
            );
        });
        let needed = (!is_constant).then(|| self.locals_needed(expr))??;
        if needed == 0 && self.is_constant_of_run(expr) {
            return Some(Invariance::Run);
        }
        self.outermost_keeping(expr, needed).map(Invariance::Loop)
    }

    /// The outermost loop on all of whose passes an expression has one value, however cheap it is.
    pub(super) fn loop_keeping(&self, expr: &Expr) -> Option<LoopScopeId> {
        let needed = self.may_recur().then(|| self.locals_needed(expr))??;
        self.outermost_keeping(expr, needed)
    }

    /// Lowers code that runs before a loop, such as the making of a variable that outlasts its passes.
    pub(super) fn before_loop<T>(
        &mut self,
        LoopScopeId(scope): LoopScopeId,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (preheader, result) = self.capture(lower);
        self.iteration.loop_scopes[scope].preheader.extend(preheader);
        result
    }

    /// A trace shows each search, so it reuses no value.
    fn may_recur(&self) -> bool {
        self.mode != Mode::Trace && (self.iteration.is_in_callee || self.iteration.is_in_loop())
    }

    /// How many of the locals in scope an expression depends on, unless it picks anew each time.
    fn locals_needed(&self, expr: &Expr) -> Option<usize> {
        let mut needed = 0;
        each_local(expr, |local| needed = needed.max(self.locals.depth_of_value(local)));
        let picks =
            self.mode == Mode::Generate && self.program.leaves_to_chance([Node::Expr(expr)]);
        (!picks).then_some(needed)
    }

    fn outermost_keeping(&self, expr: &Expr, needed: usize) -> Option<LoopScopeId> {
        let scopes = self.iteration.loop_scopes.iter().enumerate();
        let outward = scopes.rev().take_while(|(_, it)| it.locals >= needed);
        // The effects take a walk of their own, so the cheaper tests come first.
        outward.clone().find(|(_, it)| it.repeats)?;
        let effects = self.program.effects_of_expr(expr);
        let unwritten = outward
            .take_while(|(_, it)| !it.writes.iter().any(|write| effects.reads.contains(write)));
        let outermost = unwritten.filter(|(_, it)| it.repeats).last()?;
        (effects.writes.is_empty() && !effects.may_fail).then_some(LoopScopeId(outermost.0))
    }

    /// Whether an expression of a called function, which uses no locals, reads only constants.
    /// While an input is drawn, even those may change.
    fn is_constant_of_run(&self, expr: &Expr) -> bool {
        if !self.iteration.is_in_callee || self.mode == Mode::Generate {
            return false;
        }
        let is_constant =
            |read: &Resource| matches!(*read, Resource::Global(it) if !self.program[it].mutable);
        let effects = self.program.effects_of_expr(expr);
        effects.reads.iter().all(is_constant) && effects.writes.is_empty() && !effects.may_fail
    }

    fn is_costly(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Aggregate(..) | ExprKind::ToList(_) | ExprKind::After(..) => true,
            // A flat list of constants is made only once anyway, and any other is quick to make.
            ExprKind::Collection(items) => items.first().is_some_and(|item| {
                !matches!(expr.ty, Type::List(_)) || self.schema().has_handles(&item.ty)
            }),
            ExprKind::Call(function, _) => match self.program[*function].body {
                Body::Rule(_) | Body::Priority(_) => false,
                _ => {
                    !self.should_inline(*function)
                        || self.costs.inlined_weight(*function) > CHEAP_CALL_WEIGHT
                }
            },
            ExprKind::Builtin(
                Builtin::Sides | Builtin::Diagonals | Builtin::Compass | Builtin::Touching,
                _,
            ) => false,
            ExprKind::Builtin(Builtin::Count, items) => {
                self.is_costly(&items[0]) && !matches!(items[0].kind, ExprKind::ToList(_))
            }
            // Division by a constant is a multiplication.
            ExprKind::Builtin(Builtin::Divide | Builtin::Remainder, operands)
                if matches!(operands[1].kind, ExprKind::Int(_)) =>
            {
                false
            }
            ExprKind::Builtin(
                Builtin::Bounds
                | Builtin::Divide
                | Builtin::Remainder
                | Builtin::Power
                | Builtin::Gcd
                | Builtin::Lcm
                | Builtin::ToInt,
                _,
            )
            | ExprKind::Format(_) => true,
            ExprKind::Builtin(Builtin::Chr, _) => false,
            ExprKind::Builtin(..) => {
                matches!(
                    expr.ty,
                    Type::List(_) | Type::Set(_) | Type::Map(..) | Type::Text | Type::Shape
                )
            }
            ExprKind::In(_, whole) => match whole.kind {
                ExprKind::Collection(_) | ExprKind::Range(..) | ExprKind::ToList(_) => false,
                _ => matches!(whole.ty, Type::List(_) | Type::Text),
            },
            _ => false,
        }
    }

    /// Whether a source is an invariant selection of the world's cells, which is better stored once
    /// than found anew. Any other source might be far too long to store.
    pub(super) fn is_invariant_selection(&self, source: &Expr) -> bool {
        let ExprKind::Aggregate(Aggregate::List, it) = &source.kind else { return false };
        let [Clause::For(_, Expr { kind: ExprKind::ToList(cells), .. }), Clause::If(test)] =
            &it.clauses.list[..]
        else {
            return false;
        };
        // A plain test of a layer cannot end in an error on cells that the loop would not reach.
        let mut is_plain = matches!(it.item.kind, ExprKind::Local(_));
        Node::Expr(test).walk(&mut |node| {
            use ExprKind::{Compare, Int, IsVariant, LayerAt, Local};
            is_plain &= matches!(
                node,
                Node::Expr(Expr {
                    kind: Compare(..) | Int(_) | IsVariant(..) | LayerAt(..) | Local(_),
                    ..
                })
            );
        });
        is_plain
            && matches!(cells.kind, ExprKind::Builtin(Builtin::World, _))
            && self.invariant_in(source).is_some()
    }

    /// The value of an expression, which is worked out the first time that it is needed.
    pub fn cached(&mut self, invariance: Invariance, expr: &Expr) -> Val {
        match invariance {
            Invariance::Loop(scope) => self.cached_in_loop(scope, expr),
            Invariance::Run => self.cached_for_run(expr),
        }
    }

    /// The value lies in static words, after one that says whether it is there yet.
    fn cached_for_run(&mut self, expr: &Expr) -> Val {
        let (width, layout) = (self.values.width(&expr.ty), self.values.layout_of(&expr.ty));
        let known = field(self.values.reserve_static(1 + width), 0);
        self.unless(self.ir.load(known), |l| {
            let computed = l.uncached(expr);
            l.values.store_value(known.words_on(1), layout, &computed);
            l.ir.store(known, 1);
        });
        self.values.load_value(known.words_on(1), width).borrowed(false)
    }

    /// With nothing around it that recurs, `value` does not come back here for the same expression.
    fn uncached(&mut self, expr: &Expr) -> Val {
        let scopes = std::mem::take(&mut self.iteration.loop_scopes);
        let is_in_callee = std::mem::take(&mut self.iteration.is_in_callee);
        let value = self.value(expr);
        (self.iteration.loop_scopes, self.iteration.is_in_callee) = (scopes, is_in_callee);
        value
    }

    fn cached_in_loop(&mut self, scope: LoopScopeId, expr: &Expr) -> Val {
        let (address, mut locals) = (std::ptr::from_ref(expr).addr(), Vec::new());
        each_local(expr, |local| locals.extend(self.locals.fixed_words(local).unwrap_or_default()));
        let mut earlier = self.iteration.loop_scopes[scope.0].cached.iter();
        let known = earlier.find(|it| it.expr == address && it.locals == locals).cloned();
        let Cached { known, value, .. } = known.unwrap_or_else(|| {
            let cached = self.before_loop(scope, |l| {
                let value = l.values.zeroed_variable(&expr.ty);
                Cached { expr: address, locals, known: l.ir.variable(0), value }
            });
            self.iteration.loop_scopes[scope.0].cached.push(cached.clone());
            cached
        });
        self.unless(known, |l| {
            let computed = l.uncached(expr);
            l.values.write_variable(&value, &computed);
            l.ir.set(known, 1);
        });
        self.values.read_variable(&value).borrowed(false)
    }
}

fn each_local(expr: &Expr, mut visit: impl FnMut(LocalId)) {
    Node::Expr(expr).walk(&mut |node| {
        if let Node::Expr(Expr { kind: ExprKind::Local(local), .. }) = node {
            visit(*local);
        }
    });
}
