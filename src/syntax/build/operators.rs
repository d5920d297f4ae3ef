//! Builds the tree of a flat run of operands and operators, by precedence climbing.

use std::iter::Peekable;

use super::{Builder, Built, Pair, Parts, Rule};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::*;

/// Loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Whole,
    Or,
    And,
    Not,
    Comparison,
    Range,
    Fallback,
    After,
    Sum,
    Product,
    Negation,
    Power,
    Postfix,
}

#[derive(Clone, Copy)]
enum Infix {
    Binary(BinaryOperator),
    Compare(Comparison),
    Range { inclusive: bool },
    Is { negated: bool },
}

impl Builder<'_> {
    pub(super) fn expression(&mut self, pair: Pair) -> Built<Expr> {
        let span = self.span(&pair);
        let parts = Parts::of(pair);
        // Each operator is one link of the chain. That is every part but the first operand, less
        // the right operand of each infix.
        let infixes = match parts.remaining() {
            ..3 => 0,
            _ => parts.0.clone().filter(|part| part.as_rule() == Rule::operator).count(),
        };
        self.chained(parts.remaining() - 1 - infixes, span, |builder| {
            builder.tighter_than(Precedence::Whole, &mut parts.peekable())
        })
    }

    /// The next operand, with every operation on it that binds tighter than `floor`.
    fn tighter_than(&mut self, floor: Precedence, parts: &mut Peekable<Parts>) -> Built<Expr> {
        let first = parts.next().expect("the grammar puts an operand after each operator");
        let mut left = match first.as_rule() {
            Rule::prefix => self.prefixed(first, floor, parts)?,
            _ => self.primary(first, parts.peek().is_some())?,
        };
        while let Some(part) = parts.next_if(|part| precedence(part) > floor) {
            left = if part.as_rule() == Rule::operator {
                let (operator, precedence) = infix(part.as_str());
                // These two group to the right, so their right side may hold more of the same.
                let floor = match precedence {
                    Precedence::Power => Precedence::Negation,
                    Precedence::Fallback => Precedence::Range,
                    _ => precedence,
                };
                combine(left, operator, self.tighter_than(floor, parts)?)?
            } else {
                self.postfix(left, part)?
            };
        }
        Ok(left)
    }

    fn prefixed(
        &mut self,
        prefix: Pair,
        floor: Precedence,
        parts: &mut Peekable<Parts>,
    ) -> Built<Expr> {
        let negation = prefix.as_str() == "-";
        let own = if negation { Precedence::Negation } else { Precedence::Not };
        let operand = Box::new(self.tighter_than(own.max(floor), parts)?);
        let span = self.span(&prefix).to(operand.span);
        let kind = if negation { ExprKind::Negate(operand) } else { ExprKind::Not(operand) };
        Ok(Expr { kind, span })
    }
}

/// The operator of `+=` and its like; none for `=`.
pub(super) fn assignment_operator(written: &str) -> Option<BinaryOperator> {
    match written.strip_suffix('=').filter(|operator| !operator.is_empty()).map(infix)? {
        (Infix::Binary(operator), _) => Some(operator),
        _ => None,
    }
}

fn precedence(part: &Pair) -> Precedence {
    match part.as_rule() {
        Rule::operator => infix(part.as_str()).1,
        Rule::after => Precedence::After,
        _ => Precedence::Postfix,
    }
}

fn infix(written: &str) -> (Infix, Precedence) {
    use BinaryOperator::*;
    let compare = |comparison| (Infix::Compare(comparison), Precedence::Comparison);
    match written {
        "or" => (Infix::Binary(Or), Precedence::Or),
        "and" => (Infix::Binary(And), Precedence::And),
        "==" => compare(Comparison::Equal),
        "!=" => compare(Comparison::NotEqual),
        "<" => compare(Comparison::Less),
        "<=" => compare(Comparison::LessOrEqual),
        ">" => compare(Comparison::Greater),
        ">=" => compare(Comparison::GreaterOrEqual),
        ".." | "..<" => (Infix::Range { inclusive: written == ".." }, Precedence::Range),
        "??" => (Infix::Binary(Fallback), Precedence::Fallback),
        "+" => (Infix::Binary(Add), Precedence::Sum),
        "-" => (Infix::Binary(Subtract), Precedence::Sum),
        "*" => (Infix::Binary(Multiply), Precedence::Product),
        "/" => (Infix::Binary(Divide), Precedence::Product),
        "%" => (Infix::Binary(Remainder), Precedence::Product),
        "**" => (Infix::Binary(Power), Precedence::Power),
        "in" => (Infix::Binary(In), Precedence::Comparison),
        _ if written.starts_with("not") => (Infix::Binary(NotIn), Precedence::Comparison),
        _ => (Infix::Is { negated: written != "is" }, Precedence::Comparison),
    }
}

fn combine(left: Expr, operator: Infix, right: Expr) -> Built<Expr> {
    let span = left.span.to(right.span);
    let kind = match operator {
        Infix::Binary(operator) => {
            ExprKind::Binary { operator, left: Box::new(left), right: Box::new(right) }
        }
        Infix::Range { inclusive } => {
            ExprKind::Range { low: Box::new(left), high: Box::new(right), inclusive }
        }
        Infix::Is { negated } => match right.kind {
            ExprKind::Name(name) => ExprKind::Is { value: Box::new(left), negated, name },
            _ => return Err(is_needs_a_name(right.span)),
        },
        Infix::Compare(comparison) => match left.kind {
            // A comparison in parentheses ends after its last operand, and takes no more links.
            ExprKind::Compare { first, mut links }
                if links.last().is_some_and(|(_, last)| last.span.end == left.span.end) =>
            {
                links.push((comparison, right));
                ExprKind::Compare { first, links }
            }
            _ => ExprKind::Compare { first: Box::new(left), links: vec![(comparison, right)] },
        },
    };
    Ok(Expr { kind, span })
}

fn is_needs_a_name(span: Span) -> Diagnostic {
    Diagnostic::error("is-needs-name", "`is` takes the name of a tile or of a kind of piece")
        .at(span, "this is not a name")
        .help("compare values with `==` or `!=`")
}
