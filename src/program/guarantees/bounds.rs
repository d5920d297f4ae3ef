//! Finds the comparisons that the assumptions make, and the limits that they put on numbers.

use super::formulas::{Formula, formulas};
use super::{Limits, PerDomain};
use crate::builtins::Builtin;
use crate::program::{
    Assumption, Comparison, Expr, ExprKind, Grid, LocalId, Pattern, Program, Setup, Stmt, StmtKind,
};

/// What the assumptions say of the rows and columns of the grid that gives a world its size.
#[derive(Clone, Debug, Default)]
pub(crate) struct SizeAssumptions {
    pub linear: Vec<SizeConstraint>,
    /// The conditions that depend on nothing but the size, linear or not.
    tests: Vec<Formula>,
}

impl SizeAssumptions {
    /// Whether no test is known to fail for these rows and columns.
    pub fn allow(&self, sides: [Option<i64>; 2]) -> bool {
        self.tests.iter().all(|test| test.value(sides) != Some(0))
    }
}

/// Says that `factors[0] * rows + factors[1] * columns` lies within the limits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SizeConstraint {
    pub factors: [i64; 2],
    pub limits: Limits,
}

/// Says that `number`, minus `less` if there is that, lies within the limits.
pub(super) struct Bound<'p> {
    pub number: &'p Expr,
    pub less: Option<&'p Expr>,
    pub limits: Limits,
}

#[derive(Default)]
struct Search<'p> {
    /// The locals in which the checker keeps the middle terms of chains such as `a < b < c`.
    held: Vec<(LocalId, &'p Expr)>,
    found: Vec<Bound<'p>>,
}

/// The bounds that an assumption implies. Any other step has none.
pub(super) fn bounds(step: &Setup) -> Vec<Bound<'_>> {
    let mut search = Search::default();
    if let Setup::Assume(Assumption { condition, .. }) = step {
        search.assumption(condition);
    }
    search.found
}

impl Program {
    /// What the assumptions on `world.rows` and `world.cols` say of the text of the grid that gives
    /// the world its size.
    pub fn size_constraints(&self, grid: &Grid) -> PerDomain<SizeAssumptions> {
        let scale = match &grid.scale {
            Some((rows, columns)) => constant(self, rows).zip(constant(self, columns)),
            None => Some((1, 1)),
        };
        let Some((height, width)) = scale else { return PerDomain::default() };
        let rule = |Bound { number, less, limits }| {
            let less = less.map_or(Some([0; 3]), |less| linear(self, less, MOST_DEPTH))?;
            let [rows, columns, constant] = sum(linear(self, number, MOST_DEPTH)?, less, -1)?;
            let moved =
                |end: i64, none| if end == none { Some(end) } else { end.checked_sub(constant) };
            let limits = Limits::new(moved(limits.low, i64::MIN)?, moved(limits.high, i64::MAX)?);
            let factors = [rows.checked_mul(height)?, columns.checked_mul(width)?];
            Some(SizeConstraint { factors, limits })
        };
        PerDomain::new(|domain| {
            let steps = self.setup.iter().filter(|step| domain.meets(step));
            let tests = steps.clone().flat_map(|step| match step {
                Setup::Assume(it) => formulas(self, &it.condition, [height, width]),
                _ => Vec::new(),
            });
            SizeAssumptions {
                tests: tests.collect(),
                linear: steps.flat_map(bounds).filter_map(rule).collect(),
            }
        })
    }
}

/// The factor of the rows, the factor of the columns, and a constant.
type Linear = [i64; 3];

/// How deep [`linear`] looks. Constants that each use the one before twice would otherwise take
/// exponential time.
const MOST_DEPTH: u32 = 8;

fn linear(program: &Program, number: &Expr, depth: u32) -> Option<Linear> {
    let inner = |number| linear(program, number, depth.checked_sub(1)?);
    match &number.kind {
        ExprKind::Int(constant) => Some([0, 0, *constant]),
        ExprKind::Global(global) => program.setup.iter().find_map(|step| match step {
            Setup::Init(own, value) if own == global => inner(value),
            _ => None,
        }),
        ExprKind::Builtin(builtin, operands) => match (builtin, &operands[..]) {
            (Builtin::AreaRows, [area]) if is_world(area) => Some([1, 0, 0]),
            (Builtin::AreaCols, [area]) if is_world(area) => Some([0, 1, 0]),
            // Only the first part is drawn. The others read its text.
            (Builtin::Part, []) => Some([0, 0, 1]),
            (Builtin::Add, [left, right]) => sum(inner(left)?, inner(right)?, 1),
            (Builtin::Subtract, [left, right]) => sum(inner(left)?, inner(right)?, -1),
            (Builtin::Multiply, [left, right]) => match (inner(left)?, inner(right)?) {
                ([0, 0, factor], other) | (other, [0, 0, factor]) => sum([0; 3], other, factor),
                _ => None,
            },
            _ => None,
        },
        _ => None,
    }
}

fn constant(program: &Program, number: &Expr) -> Option<i64> {
    let [0, 0, constant] = linear(program, number, MOST_DEPTH)? else { return None };
    Some(constant)
}

/// `first + times * second`
fn sum(first: Linear, second: Linear, times: i64) -> Option<Linear> {
    let term = |index: usize| first[index].checked_add(second[index].checked_mul(times)?);
    Some([term(0)?, term(1)?, term(2)?])
}

/// The least and the greatest of some literal numbers.
fn hull(items: &[Expr]) -> Option<Limits> {
    items.iter().try_fold(Limits::new(i64::MAX, i64::MIN), |hull, item| match item.kind {
        ExprKind::Int(number) => Some(Limits::new(hull.low.min(number), hull.high.max(number))),
        _ => None,
    })
}

pub(super) fn is_world(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Builtin(Builtin::World | Builtin::Given, _))
}

impl<'p> Search<'p> {
    fn assumption(&mut self, condition: &'p Expr) {
        match &condition.kind {
            ExprKind::And(first, second) => {
                [first, second].into_iter().for_each(|it| self.assumption(it))
            }
            ExprKind::Block(statements, value) => {
                for Stmt { kind, .. } in statements {
                    if let StmtKind::Let(Pattern::Local(local), value) = kind {
                        self.held.push((*local, value));
                    }
                }
                self.assumption(value);
            }
            ExprKind::Compare(comparison, left, right) => self.compared(left, *comparison, right),
            ExprKind::In(number, items) => match &items.kind {
                ExprKind::Range(low, high, inclusive) => {
                    self.compared(low, Comparison::LessOrEqual, number);
                    let below = if *inclusive { Comparison::LessOrEqual } else { Comparison::Less };
                    self.compared(number, below, high);
                }
                ExprKind::Collection(items) => self.found.extend(hull(items).map(|limits| Bound {
                    number,
                    less: None,
                    limits,
                })),
                _ => {}
            },
            _ => {}
        }
    }

    fn compared(&mut self, left: &'p Expr, comparison: Comparison, right: &'p Expr) {
        use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        let (left, right) = (self.resolved(left), self.resolved(right));
        let (number, less, bound, is_flipped) = match (&left.kind, &right.kind) {
            (_, &ExprKind::Int(bound)) => (left, None, bound, false),
            (&ExprKind::Int(bound), _) => (right, None, bound, true),
            _ => (left, Some(right), 0, false),
        };
        let slack = i64::from(matches!(comparison, Less | Greater));
        let limits = match (comparison, is_flipped) {
            (NotEqual, _) => return,
            (Equal, _) => Limits::new(bound, bound),
            (Less | LessOrEqual, false) | (Greater | GreaterOrEqual, true) => {
                Limits::new(i64::MIN, bound.saturating_sub(slack))
            }
            _ => Limits::new(bound.saturating_add(slack), i64::MAX),
        };
        // `max(a, b) <= 9` bounds both, as `min(a, b) >= 1` does.
        let (operands, each) = match &number.kind {
            ExprKind::Builtin(Builtin::Greater, all) => {
                (&all[..], Limits { low: i64::MIN, ..limits })
            }
            ExprKind::Builtin(Builtin::Lesser, all) => {
                (&all[..], Limits { high: i64::MAX, ..limits })
            }
            _ => (&[][..], limits),
        };
        self.found.extend(operands.iter().map(|number| Bound { number, less, limits: each }));
        self.found.push(Bound { number, less, limits });
    }

    fn resolved(&self, number: &'p Expr) -> &'p Expr {
        let is_it = |local| matches!(number.kind, ExprKind::Local(own) if own == local);
        self.held.iter().find(|it| is_it(it.0)).map_or(number, |it| it.1)
    }
}
