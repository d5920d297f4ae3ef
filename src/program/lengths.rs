//! Formulas for the lengths of lists, which say how long one will be before it is made.

use super::{
    Aggregate, Body, Clause, Expr, ExprKind, LocalId, Node, Pattern, Program, Stmt, StmtKind, Type,
};
use crate::builtins::Builtin;

/// A formula of more nodes than this is not worth having.
const LARGEST_FORMULA: usize = 60;
/// No more expressions than this are looked at for one, since calls and names can multiply them.
const MOST_VISITS: u32 = 200;

impl Program {
    /// Plain arithmetic that gives the length of a list, unless making that ends in an error.
    pub fn length_formula(&self, list: &Expr) -> Option<Expr> {
        Measurer { program: self, names: Vec::new(), visits_left: MOST_VISITS }.measure(list)
    }
}

struct Measurer<'p> {
    program: &'p Program,
    /// The locals that have been bound on the way, the latest last, each with its measure if it has one.
    names: Vec<(LocalId, Option<Expr>)>,
    visits_left: u32,
}

impl Measurer<'_> {
    /// A formula for the value of an int, or for the length of a list.
    fn measure(&mut self, expr: &Expr) -> Option<Expr> {
        use Builtin::{Add, Concat, Count, Greater, Multiply, Repeated, Reversed, Subtract};
        self.visits_left = self.visits_left.checked_sub(1)?;
        let int = |kind| Expr { kind, ty: Type::Int, span: expr.span };
        let number = |value: usize| int(ExprKind::Int(value as i64));
        let apply = |builtin, a, b| int(ExprKind::Builtin(builtin, vec![a, b]));
        let formula = match &expr.kind {
            _ if !matches!(expr.ty, Type::Int | Type::List(_)) => return None,
            ExprKind::Local(local)
                if let Some(it) = self.names.iter().rfind(|it| it.0 == *local) =>
            {
                it.1.clone()?
            }
            ExprKind::Int(_) | ExprKind::Local(_) | ExprKind::Global(_) => match expr.ty {
                Type::Int => expr.clone(),
                _ => int(ExprKind::Builtin(Count, vec![expr.clone()])),
            },
            ExprKind::Collection(items) => number(items.len()),
            ExprKind::Range(low, high, inclusive) => {
                let span = apply(Subtract, self.measure(high)?, self.measure(low)?);
                apply(Greater, apply(Add, span, number(usize::from(*inclusive))), number(0))
            }
            ExprKind::Builtin(Count | Reversed, it) => self.measure(&it[0])?,
            ExprKind::Builtin(Concat, it) => {
                apply(Add, self.measure(&it[0])?, self.measure(&it[1])?)
            }
            ExprKind::Builtin(Repeated, it) => {
                let times = apply(Greater, self.measure(&it[1])?, number(0));
                apply(Multiply, self.measure(&it[0])?, times)
            }
            ExprKind::Builtin(operator @ (Add | Subtract | Multiply), it) => {
                apply(*operator, self.measure(&it[0])?, self.measure(&it[1])?)
            }
            ExprKind::Aggregate(Aggregate::List | Aggregate::Sorted, it) => {
                let [Clause::For(_, source)] = &it.clauses.list[..] else { return None };
                self.measure(source)?
            }
            ExprKind::Block(block, value) => {
                let depth = self.names.len();
                let formula = self.measure_after(block, value);
                self.names.truncate(depth);
                formula?
            }
            ExprKind::Call(function, arguments) => {
                let function = &self.program[*function];
                let Body::Def(body) = &function.body else { return None };
                let measures: Vec<_> = arguments.iter().map(|it| self.measure(it)).collect();
                let depth = self.names.len();
                self.names.extend(function.params.iter().copied().zip(measures));
                let formula = self.measure(body);
                self.names.truncate(depth);
                formula?
            }
            _ => return None,
        };
        let mut size = 0;
        Node::Expr(&formula).walk(&mut |_| size += 1);
        (size <= LARGEST_FORMULA).then_some(formula)
    }

    /// The measure of a value that follows some `let`s.
    fn measure_after(&mut self, block: &[Stmt], value: &Expr) -> Option<Expr> {
        for stmt in block {
            let StmtKind::Let(Pattern::Local(local), named) = &stmt.kind else { return None };
            let measure = self.measure(named);
            self.names.push((*local, measure));
        }
        self.measure(value)
    }
}
