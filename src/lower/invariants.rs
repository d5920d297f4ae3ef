//! Working out once what a loop would work out on every pass.
//!
//! The value is computed where it is first needed, so no error comes sooner than it would have.

use super::value::{Binding, Val};
use super::{Lowerer, Mode};
use crate::builtins::Builtin;
use crate::ir::{self, Reg};
use crate::program::{Aggregate, Body, Clause, Expr, ExprKind, Node, Resource, Type};

/// Code during which only some of the state changes.
pub(super) struct Stretch {
    writes: Vec<Resource>,
    /// How many locals were in scope before it.
    locals: usize,
    /// Whether the code being lowered runs once for each of its passes.
    repeats: bool,
    /// What must come before it.
    preamble: Vec<ir::Stmt>,
    cached: Vec<Cached>,
}

#[derive(Clone)]
struct Cached {
    /// The address of the expression, which tells it from all others.
    expr: usize,
    known: Reg,
    value: Binding,
}

impl Lowerer<'_> {
    /// Lowers a loop, whose passes are then lowered `in_pass` of the number that it is given.
    pub(super) fn stretch<T>(
        &mut self,
        writes: &[Resource],
        lower: impl FnOnce(&mut Self, usize) -> T,
    ) -> T {
        let (index, locals) = (self.stretches.len(), self.scope.depth());
        let (preamble, cached) = (Vec::new(), Vec::new());
        // What a `together` puts off does not show until it ends.
        let writes = writes.iter().copied().filter(|write| !self.defers(*write)).collect();
        self.stretches.push(Stretch { writes, locals, repeats: false, preamble, cached });
        let (body, result) = self.capture(|l| lower(l, index));
        let preamble = self.stretches.pop().map(|stretch| stretch.preamble);
        self.append(preamble.unwrap_or_default());
        self.append(body);
        result
    }

    pub(super) fn in_pass<T>(&mut self, stretch: usize, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.stretches[stretch].repeats = true;
        let result = lower(self);
        self.stretches[stretch].repeats = false;
        result
    }

    /// Lowers a loop that is all passes.
    pub(super) fn repeating<T>(
        &mut self,
        writes: &[Resource],
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.stretch(writes, |l, stretch| l.in_pass(stretch, lower))
    }

    /// Lowers code whose writes the loops around it may not know of, since they are taken back.
    pub(super) fn tentatively<T>(
        &mut self,
        writes: &[Resource],
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.stretch(writes, |l, _| lower(l))
    }

    /// Lowers a consumer's pass, which lies inside the loops of its source, as if only the first
    /// `loops` were around it. The source's loops did not expect its writes, so none of them may
    /// cache its values.
    pub(super) fn outside_source(&mut self, loops: usize, lower: impl FnOnce(&mut Self)) {
        let hidden = self.stretches.split_off(loops);
        lower(self);
        self.stretches.extend(hidden);
    }

    /// The outermost loop in which a costly expression has the same value throughout.
    pub(super) fn steady_loop(&self, expr: &Expr) -> Option<usize> {
        // A trace shows each search, and a generator picks anew each time.
        if matches!(self.mode, Mode::Trace | Mode::Generate)
            || !self.is_costly(expr)
            || !self.stretches.iter().any(|it| it.repeats)
        {
            return None;
        }
        let (mut needed, mut is_constant) = (0, true);
        Node::Expr(expr).walk(&mut |node| {
            if let Node::Expr(Expr { kind: ExprKind::Local(local), .. }) = node {
                needed = needed.max(self.scope.depth_with(*local));
            }
            is_constant &= matches!(
                node,
                Node::Expr(Expr {
                    kind: ExprKind::Int(_) | ExprKind::Builtin(..),
                    ty: Type::Int,
                    ..
                })
            );
        });
        let outward =
            self.stretches.iter().enumerate().rev().take_while(|(_, it)| it.locals >= needed);
        outward.clone().find(|(_, it)| it.repeats && !is_constant)?;
        let effects = self.program.effects_of_expr(expr);
        let steady = outward
            .take_while(|(_, it)| !it.writes.iter().any(|write| effects.reads.contains(write)));
        let outermost = steady.filter(|(_, it)| it.repeats).last()?;
        (effects.writes.is_empty() && !effects.may_fail).then_some(outermost.0)
    }

    fn is_costly(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Aggregate(..) | ExprKind::ToList(_) | ExprKind::After(..) => true,
            ExprKind::Call(function, _) => match self.program[*function].body {
                Body::Rule(_) | Body::Priority(_) => false,
                _ => !self.inlines(*function) || self.inlined_weight(*function) > 12,
            },
            ExprKind::Builtin(Builtin::Sides | Builtin::Diagonals | Builtin::Compass, _) => false,
            ExprKind::Builtin(Builtin::Count, items) => {
                self.is_costly(&items[0]) && !matches!(items[0].kind, ExprKind::ToList(_))
            }
            ExprKind::Builtin(
                Builtin::Bounds | Builtin::Divide | Builtin::Remainder | Builtin::Power,
                _,
            ) => true,
            ExprKind::Builtin(..) => {
                matches!(expr.ty, Type::List(_) | Type::Set(_) | Type::Map(..))
            }
            _ => false,
        }
    }

    /// Whether a source is a steady selection of the world's cells, and so better stored than
    /// found anew. Any other might be far too long to store.
    pub(super) fn is_steady_selection(&self, source: &Expr) -> bool {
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
            && self.steady_loop(source).is_some()
    }

    pub(super) fn cached(&mut self, stretch: usize, expr: &Expr) -> Val {
        let address = std::ptr::from_ref(expr).addr();
        let known = self.stretches[stretch].cached.iter().find(|it| it.expr == address).cloned();
        let Cached { known, value, .. } = known.unwrap_or_else(|| {
            let (preamble, cached) = self.capture(|l| {
                let value = l.mutable(&l.schema.words(&expr.ty), &l.zero(&expr.ty));
                Cached { expr: address, known: l.variable(0), value }
            });
            self.stretches[stretch].preamble.extend(preamble);
            self.stretches[stretch].cached.push(cached.clone());
            cached
        });
        let outer = std::mem::take(&mut self.stretches);
        self.unless(known, |l| {
            let computed = l.value(expr);
            l.replace(&value, &computed);
            l.set(known, 1);
        });
        self.stretches = outer;
        self.read(&value).borrowed(false)
    }
}
