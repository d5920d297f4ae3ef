//! `if` and `match`, as values and as statements.

use crate::check::messages::{error, keyword, listing};
use crate::check::state::{Entity, PureKind};
use crate::check::{Checker, build};
use crate::diagnostic::Span;
use crate::limits::{MAX_CHAIN_LENGTH, MAX_NESTING};
use crate::program::{Block, Comparison, Expr, ExprKind, Pattern, Stmt, StmtKind, Type};
use crate::syntax::ast;

/// A `match` as the tests of a chain of `if`s.
struct MatchTests {
    /// Evaluates the subject, once.
    before: Block,
    subject: Expr,
    /// The test of each arm, or `None` for a last `_`.
    tests: Vec<Option<Expr>>,
}

impl<'a> Checker<'a> {
    pub(super) fn if_value(&mut self, choice: &'a ast::If, hint: &Type, span: Span) -> Expr {
        let (condition, then) = self.scoped(choice.then.span, |checker| {
            (
                checker.condition(&choice.condition),
                checker.value_block(&choice.then, hint, PureKind::Value),
            )
        });
        let Some(otherwise) = &choice.otherwise else {
            if then.is_unknown() {
                return then;
            }
            let message = "this `if` gives a value, so it needs an `else`";
            let help = "add `else { ... }`; only the last line of a block is its value";
            return self.refuse(error("no-value", keyword(span, "if"), message).help(help));
        };
        let otherwise = self.value_block(
            otherwise,
            if *hint == Type::Unknown { &then.ty } else { hint },
            PureKind::Value,
        );
        match self
            .unify(vec![then, otherwise], "branches")
            .map(|(values, ty)| (<[Expr; 2]>::try_from(values), ty))
        {
            Some((Ok([then, otherwise]), ty)) => {
                Expr::new(ExprKind::If(condition.into(), then.into(), otherwise.into()), ty, span)
            }
            _ => self.unknown(span),
        }
    }

    pub(super) fn if_statement(&mut self, choice: &'a ast::If) -> StmtKind {
        let (condition, then) = self.scoped(choice.then.span, |checker| {
            (checker.condition(&choice.condition), checker.block(&choice.then))
        });
        let otherwise = choice.otherwise.as_ref().map(|block| self.block(block));
        StmtKind::If(condition, then, otherwise.unwrap_or_default())
    }

    pub(super) fn match_value(
        &mut self,
        subject: &'a ast::Expr,
        arms: &'a [ast::Arm],
        hint: &Type,
        span: Span,
    ) -> Expr {
        if arms.is_empty() {
            return self.refuse(error("no-value", span, "this `match` has no arms"));
        }
        let MatchTests { before, subject, tests } = self.tests(subject, arms);
        let values =
            arms.iter().map(|arm| self.value_block(&arm.body, hint, PureKind::Value)).collect();
        self.require_exhaustive(&subject, &tests, keyword(span, "match"));
        let Some((values, ty)) = self.unify(values, "arms") else { return self.unknown(span) };
        let unmatched = Expr::new(ExprKind::NoMatch(subject.into()), ty.clone(), span);
        let chain =
            tests.into_iter().zip(values).rev().fold(
                unmatched,
                |later, (test, value)| match test {
                    Some(test) => Expr::new(
                        ExprKind::If(test.into(), value.into(), later.into()),
                        ty.clone(),
                        span,
                    ),
                    None => value,
                },
            );
        chain.preceded_by(before)
    }

    pub(super) fn match_statement(
        &mut self,
        subject: &'a ast::Expr,
        arms: &'a [ast::Arm],
        out: &mut Block,
    ) {
        let MatchTests { before, tests, .. } = self.tests(subject, arms);
        let bodies: Vec<_> = arms.iter().map(|arm| (self.block(&arm.body), arm.span)).collect();
        out.extend(before);
        out.extend(tests.into_iter().zip(bodies).rev().fold(
            Vec::new(),
            |later, (test, (body, span))| match test {
                Some(test) => vec![Stmt::new(StmtKind::If(test, body, later), span)],
                None => body,
            },
        ));
    }

    fn tests(&mut self, subject: &'a ast::Expr, arms: &'a [ast::Arm]) -> MatchTests {
        let (subject, mut before) = (self.infer(subject), Vec::new());
        let subject = self.evaluate_once(subject, &mut before);
        let mut tests: Vec<Option<Expr>> = Vec::new();
        for arm in arms {
            if tests.last().is_some_and(Option::is_none) {
                let message = "this arm comes after `_`, so it is never taken";
                self.report(error("unreachable", arm.span, message).help("put the `_` arm last"));
                break;
            }
            // Each arm nests the typed tree one level deeper, and later passes recurse on it.
            if self.tasks.depth + tests.len() >= MAX_CHAIN_LENGTH + MAX_NESTING {
                self.report(
                    error("limit", arm.span, "this `match` has too many arms")
                        .help("look the value up in a map"),
                );
                break;
            }
            let patterns = arm.patterns.iter().map(|pattern| match pattern {
                ast::ArmPattern::Any(_) => None,
                ast::ArmPattern::Value(pattern) => Some(self.matches(subject.clone(), pattern)),
            });
            tests.push(patterns.collect::<Option<_>>().and_then(build::any_of));
        }
        MatchTests { before, subject, tests }
    }

    /// The test of whether the subject matches one pattern.
    fn matches(&mut self, subject: Expr, pattern: &'a ast::Expr) -> Expr {
        match (&pattern.kind, &subject.ty) {
            (ast::ExprKind::Name(name), _) if name.text == "_" => {
                return Expr::bool(true, pattern.span);
            }
            (ast::ExprKind::Tuple(patterns), Type::Tuple(types))
                if patterns.len() == types.len() =>
            {
                let tests = patterns.iter().zip(types.iter()).enumerate().map(
                    |(position, (pattern, ty))| {
                        let member = subject
                            .clone()
                            .inside(ty.clone(), |whole| ExprKind::Member(whole, position));
                        self.matches(member, pattern)
                    },
                );
                let both = |left: Expr, right: Expr| {
                    Expr::test(ExprKind::And(left.into(), right.into()), pattern.span)
                };
                return build::balanced(tests.collect(), &both)
                    .unwrap_or_else(|| Expr::bool(true, pattern.span));
            }
            (ast::ExprKind::Tuple(_), Type::Unknown) => return subject,
            _ => {}
        }
        match self.named_entity(pattern) {
            Some((name, Entity::Tile(..) | Entity::Kind(_))) if subject.ty.is_optional() => {
                let (local, value) = self.temporary(subject.ty.plain().clone(), subject.span);
                let present = subject.inside(Type::Bool, |subject| {
                    ExprKind::Present(Pattern::Local(local), subject)
                });
                let test = self.is_a(value, name, pattern.span);
                Expr::test(ExprKind::And(present.into(), test.into()), pattern.span)
            }
            Some((name, Entity::Tile(..) | Entity::Kind(_))) => {
                self.is_a(subject, name, pattern.span)
            }
            _ => {
                let value = self.value(pattern, &subject.ty);
                match pattern.kind {
                    ast::ExprKind::Range { .. } => self.contained(subject, value, pattern.span),
                    _ => Expr {
                        span: pattern.span,
                        ..self.compare(Comparison::Equal, subject, value)
                    },
                }
            }
        }
    }

    /// Refuses a `match` that gives no value for some tile or truth value.
    fn require_exhaustive(&mut self, subject: &Expr, tests: &[Option<Expr>], span: Span) {
        let names: Vec<&str> = match subject.ty {
            Type::Tile(tiles) => {
                self.program[tiles].variants.iter().map(|variant| variant.name.as_str()).collect()
            }
            Type::Bool => vec!["false", "true"],
            _ => return,
        };
        let (mut covered, mut pending) = (vec![false; names.len()], Vec::new());
        for test in tests {
            let Some(test) = test else { return };
            pending.push(test);
        }
        while let Some(test) = pending.pop() {
            match &test.kind {
                ExprKind::Or(left, right) => pending.extend([&**left, right]),
                ExprKind::IsVariant(_, tiles, variant) if subject.ty == Type::Tile(*tiles) => {
                    covered[*variant] = true
                }
                ExprKind::Compare(_, _, value)
                    if let (ExprKind::Int(truth), Type::Bool) = (&value.kind, &value.ty) =>
                {
                    covered[*truth as usize] = true
                }
                // It is not known which values this arm takes, so the `match` may be exhaustive.
                _ => return,
            }
        }
        let missing: Vec<_> = names
            .into_iter()
            .zip(covered)
            .filter(|(_, covered)| !covered)
            .map(|(name, _)| name)
            .collect();
        if !missing.is_empty() {
            let message = format!("this `match` gives no value for {}", listing(&missing, "or"));
            self.report(
                error("not-exhaustive", span, message)
                    .help("add an arm for each, or `_: VALUE` for all the rest"),
            );
        }
    }
}
