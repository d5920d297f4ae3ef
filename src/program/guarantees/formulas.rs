//! Turns the assumptions that are arithmetic on the sides of the world into formulas, so that a
//! draw can test a size without running the set-up.

use super::bounds::is_world;
use crate::builtins::Builtin;
use crate::program::{
    Body, Comparison, Expr, ExprKind, LocalId, Pattern, Program, Setup, Stmt, StmtKind, Type,
};

/// Bounds on an assumption that is turned into a formula. Definitions may be recursive, and
/// constants that each use the one before twice make a formula of exponential size.
const MOST_DEPTH: u32 = 24;
const MOST_TERMS: usize = 200;

/// Gives `None` where the rules would end in an error.
type Operator = fn(i64, i64) -> Option<i64>;

const AND: Operator = |a, b| Some(a & b);
const OR: Operator = |a, b| Some(a | b);

/// A number that depends only on the size of a grid. A condition is 1 or 0.
#[derive(Clone, Debug)]
pub(super) enum Formula {
    Constant(i64),
    /// The rows for 0, and the columns for 1.
    Side(usize),
    Binary(Operator, Box<[Formula; 2]>),
}

impl Formula {
    /// `None` if it needs a side that is not known, or ends in an error.
    pub fn value(&self, sides: [Option<i64>; 2]) -> Option<i64> {
        match self {
            Self::Constant(value) => Some(*value),
            Self::Side(axis) => sides[*axis],
            Self::Binary(operator, operands) => {
                operator(operands[0].value(sides)?, operands[1].value(sides)?)
            }
        }
    }

    fn binary(operator: Operator, left: Self, right: Self) -> Option<Self> {
        Some(Self::Binary(operator, [left, right].into())).filter(|it| it.terms() <= MOST_TERMS)
    }

    fn terms(&self) -> usize {
        match self {
            Self::Binary(_, operands) => operands.iter().map(Self::terms).sum(),
            _ => 1,
        }
    }
}

/// A formula for each part of a condition, between its `and`s, that can have one. Each value of the
/// grid covers `scale` rows and columns of the world.
pub(super) fn formulas(program: &Program, condition: &Expr, scale: [i64; 2]) -> Vec<Formula> {
    match &condition.kind {
        ExprKind::And(first, second) => {
            [first, second].into_iter().flat_map(|it| formulas(program, it, scale)).collect()
        }
        _ => {
            let mut translator = Translator { program, scale, locals: Vec::new(), depth: 0 };
            translator.formula(condition).into_iter().collect()
        }
    }
}

struct Translator<'p> {
    program: &'p Program,
    scale: [i64; 2],
    locals: Vec<(LocalId, Formula)>,
    depth: u32,
}

impl Translator<'_> {
    fn formula(&mut self, expr: &Expr) -> Option<Formula> {
        if self.depth == MOST_DEPTH || !matches!(expr.ty, Type::Int | Type::Bool) {
            return None;
        }
        let outer_locals = self.locals.len();
        self.depth += 1;
        let formula = self.translate(&expr.kind);
        self.depth -= 1;
        self.locals.truncate(outer_locals);
        formula
    }

    fn translate(&mut self, kind: &ExprKind) -> Option<Formula> {
        let program = self.program;
        match kind {
            ExprKind::Int(value) => Some(Formula::Constant(*value)),
            ExprKind::Local(local) => {
                Some(self.locals.iter().rfind(|it| it.0 == *local)?.1.clone())
            }
            ExprKind::Global(global) => program.setup.iter().find_map(|step| match step {
                Setup::Init(own, value) if own == global => self.formula(value),
                _ => None,
            }),
            ExprKind::Block(statements, value) => {
                for Stmt { kind, .. } in statements {
                    let StmtKind::Let(Pattern::Local(local), value) = kind else { return None };
                    let value = self.formula(value)?;
                    self.locals.push((*local, value));
                }
                self.formula(value)
            }
            ExprKind::Call(function, arguments) => {
                let Body::Def(body) = &program[*function].body else { return None };
                let values: Option<Vec<_>> = arguments.iter().map(|it| self.formula(it)).collect();
                self.locals.extend(program[*function].params.iter().copied().zip(values?));
                self.formula(body)
            }
            ExprKind::Not(test) => self.unary(|a, _| Some(1 - a), test),
            ExprKind::And(left, right) => self.binary(AND, left, right),
            ExprKind::Or(left, right) => self.binary(OR, left, right),
            ExprKind::Compare(how, left, right) => self.binary(comparison(*how), left, right),
            ExprKind::In(number, items) => self.membership(number, items),
            ExprKind::Builtin(builtin, operands) => self.builtin(*builtin, operands),
            _ => None,
        }
    }

    fn membership(&mut self, number: &Expr, items: &Expr) -> Option<Formula> {
        match &items.kind {
            ExprKind::Range(low, high, inclusive) => {
                let below = if *inclusive { Comparison::LessOrEqual } else { Comparison::Less };
                let above_low = self.binary(comparison(Comparison::LessOrEqual), low, number)?;
                Formula::binary(AND, above_low, self.binary(comparison(below), number, high)?)
            }
            ExprKind::Collection(items) => {
                items.iter().try_fold(Formula::Constant(0), |any, it| {
                    Formula::binary(
                        OR,
                        any,
                        self.binary(comparison(Comparison::Equal), number, it)?,
                    )
                })
            }
            _ => None,
        }
    }

    fn builtin(&mut self, builtin: Builtin, operands: &[Expr]) -> Option<Formula> {
        let operator: Operator = match (builtin, operands) {
            (Builtin::AreaRows, [area]) if is_world(area) => return self.side(0),
            (Builtin::AreaCols, [area]) if is_world(area) => return self.side(1),
            (Builtin::Negate, [number]) => return self.unary(|a, _| a.checked_neg(), number),
            (Builtin::Abs, [number]) => return self.unary(|a, _| a.checked_abs(), number),
            (Builtin::Add, _) => i64::checked_add,
            (Builtin::Subtract, _) => i64::checked_sub,
            (Builtin::Multiply, _) => i64::checked_mul,
            (Builtin::Divide, _) => |a, b| (b > 0).then(|| a.div_euclid(b)),
            (Builtin::Remainder, _) => i64::checked_rem_euclid,
            (Builtin::Lesser, _) => |a, b| Some(a.min(b)),
            (Builtin::Greater, _) => |a, b| Some(a.max(b)),
            _ => return None,
        };
        let [left, right] = operands else { return None };
        self.binary(operator, left, right)
    }

    fn side(&self, axis: usize) -> Option<Formula> {
        Formula::binary(i64::checked_mul, Formula::Side(axis), Formula::Constant(self.scale[axis]))
    }

    /// The operator ignores its second operand.
    fn unary(&mut self, operator: Operator, operand: &Expr) -> Option<Formula> {
        Formula::binary(operator, self.formula(operand)?, Formula::Constant(0))
    }

    fn binary(&mut self, operator: Operator, left: &Expr, right: &Expr) -> Option<Formula> {
        Formula::binary(operator, self.formula(left)?, self.formula(right)?)
    }
}

fn comparison(how: Comparison) -> Operator {
    match how {
        Comparison::Equal => |a, b| Some((a == b).into()),
        Comparison::NotEqual => |a, b| Some((a != b).into()),
        Comparison::Less => |a, b| Some((a < b).into()),
        Comparison::LessOrEqual => |a, b| Some((a <= b).into()),
        Comparison::Greater => |a, b| Some((a > b).into()),
        Comparison::GreaterOrEqual => |a, b| Some((a >= b).into()),
    }
}
