//! Builds blocks, statements and the clauses of loops.

use super::operators::assignment_operator;
use super::{Builder, Built, Pair, Parts, Rule, unexpected};
use crate::diagnostic::Span;
use crate::syntax::ast::*;

impl Builder<'_> {
    /// Statements in braces or on one line, or a single statement.
    pub(super) fn body(&mut self, pair: Pair) -> Built<Block> {
        let span = self.span(&pair);
        let statements = self.nested(span, |builder| match pair.as_rule() {
            Rule::block | Rule::line => builder.each(Parts::of(pair), Self::statement),
            _ => Ok(vec![builder.statement(pair)?]),
        })?;
        Ok(Block { statements, span })
    }

    pub(super) fn statement(&mut self, pair: Pair) -> Built<Statement> {
        let (rule, span, written) = (pair.as_rule(), self.span(&pair), pair.as_str());
        let mut parts = Parts::of(pair);
        let kind = match rule {
            Rule::plain => {
                let target = self.value(parts.one())?;
                match parts.next() {
                    Some(assign) => StatementKind::Assign {
                        target,
                        operator: assignment_operator(assign.as_str()),
                        value: self.value(parts.one())?,
                    },
                    None => StatementKind::Expr(target),
                }
            }
            Rule::local => StatementKind::Let {
                mutable: parts.skip_if(Rule::mutable),
                pattern: self.pattern(parts.one()),
                ty: self.optional(&mut parts, Rule::type_name, Self::type_name)?,
                value: self.value(parts.one())?,
            },
            Rule::when => StatementKind::When(self.condition(parts.one())?),
            Rule::ensure => StatementKind::Ensure(
                self.condition(parts.one())?,
                parts.next().map(|text| self.primary(text, false)).transpose()?,
            ),
            Rule::answer => StatementKind::Answer(self.input_lines(parts.one())?),
            Rule::assume | Rule::usually => StatementKind::Assume(self.assumption(rule, parts)?),
            Rule::r#try => StatementKind::Try {
                body: self.body(parts.one())?,
                otherwise: parts.next().map(|body| self.body(body)).transpose()?,
            },
            Rule::for_loop => {
                let all = parts.skip_if(Rule::all);
                let (clauses, body) =
                    self.clauses_around(parts.one(), |builder| builder.body(parts.one()))?;
                StatementKind::For { all, clauses, body }
            }
            Rule::together => StatementKind::Together(self.body(parts.one())?),
            Rule::r#move => {
                let piece = self.expression(parts.one())?;
                match self.optional(&mut parts, Rule::move_to, Self::phrase)? {
                    Some(cell) => StatementKind::MoveTo { piece, cell },
                    None => {
                        StatementKind::MoveBy { piece, steps: self.each(parts, Self::expression)? }
                    }
                }
            }
            Rule::turn => StatementKind::Turn {
                piece: self.expression(parts.one())?,
                to: self.expression(parts.one())?,
            },
            Rule::remove => match parts.next_if(Rule::name) {
                Some(kind) => StatementKind::RemoveEvery(self.name(kind)),
                None => StatementKind::Remove(self.expression(parts.one())?),
            },
            Rule::print => {
                let mut values = self.each(parts, Self::expression)?;
                if let [Expr { kind: ExprKind::Tuple(arguments), .. }] = values.as_mut_slice()
                    && written.starts_with("print(")
                {
                    values = std::mem::take(arguments);
                }
                StatementKind::Print(values)
            }
            Rule::jump => match written.trim_end() {
                "break" => StatementKind::Break,
                "continue" => StatementKind::Continue,
                _ => StatementKind::Stop,
            },
            _ => unexpected(rule),
        };
        Ok(Statement { kind, span })
    }

    pub(super) fn assumption(&mut self, rule: Rule, mut parts: Parts) -> Built<Assumption> {
        Ok(Assumption {
            condition: self.expression(parts.one())?,
            message: self.optional(&mut parts, Rule::expression, Self::expression)?,
            is_convention: rule == Rule::usually,
        })
    }

    pub(super) fn condition(&mut self, pair: Pair) -> Built<Condition> {
        if pair.as_rule() != Rule::binding {
            return Ok(Condition::Test(self.expression(pair)?));
        }
        let (pattern, value) = self.binding(pair)?;
        Ok(Condition::Let { pattern, value })
    }

    pub(super) fn pattern(&self, pair: Pair) -> Pattern {
        let span = self.span(&pair);
        match (pair.as_rule(), pair.as_str()) {
            (Rule::name, "_") => Pattern::Ignore(span),
            (Rule::name, _) => Pattern::Name(self.name(pair)),
            (Rule::list_pattern, _) => {
                Pattern::List(Parts::of(pair).map(|part| self.pattern(part)).collect(), span)
            }
            _ => {
                let mut inner: Vec<_> = Parts::of(pair).map(|part| self.pattern(part)).collect();
                if inner.len() == 1 { inner.remove(0) } else { Pattern::Tuple(inner, span) }
            }
        }
    }

    pub(super) fn clauses(&mut self, pair: Pair) -> Built<Clauses> {
        Ok(self.clauses_around(pair, |_| Ok(()))?.0)
    }

    /// Builds clauses, and then what runs `inside` them. Each clause counts as a link of a chain
    /// around it.
    pub(super) fn clauses_around<T>(
        &mut self,
        pair: Pair,
        inside: impl FnOnce(&mut Self) -> Built<T>,
    ) -> Built<(Clauses, T)> {
        let span = self.including_for(self.span(&pair));
        let parts = Parts::of(pair);
        self.chained(parts.remaining(), span, |builder| {
            let mut clauses = Clauses { clauses: Vec::new(), by: Vec::new(), span };
            for part in parts {
                match part.as_rule() {
                    Rule::keys => clauses.by = builder.expressions(part)?,
                    _ => clauses.clauses.push(builder.clause(part)?),
                }
            }
            Ok((clauses, inside(builder)?))
        })
    }

    fn clause(&mut self, pair: Pair) -> Built<Clause> {
        let mut span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::for_clause => {
                span = self.including_for(span);
                let (pattern, source) = self.binding(pair)?;
                ClauseKind::For { pattern, source }
            }
            Rule::if_clause => ClauseKind::If(self.condition(Parts::of(pair).one())?),
            Rule::while_clause => ClauseKind::While(self.phrase(pair)?),
            _ => {
                let (pattern, value) = self.binding(pair)?;
                ClauseKind::Let { pattern, value }
            }
        };
        Ok(Clause { kind, span })
    }

    /// Widens a span to take in the `for` before it, which the grammar leaves out of the clause.
    fn including_for(&self, span: Span) -> Span {
        let before = self.docs.text[..span.start as usize].trim_end_matches(' ');
        before.strip_suffix("for").map_or(span, |before| Span::new(before.len(), span.end as usize))
    }

    fn binding(&mut self, pair: Pair) -> Built<(Pattern, Expr)> {
        let mut parts = Parts::of(pair);
        Ok((self.pattern(parts.one()), self.expression(parts.one())?))
    }

    /// An expression, or a statement that has a value.
    fn value(&mut self, pair: Pair) -> Built<Expr> {
        let rule = pair.as_rule();
        if rule == Rule::expression {
            return self.expression(pair);
        }
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let kind = match rule {
            Rule::repeat => ExprKind::Repeat(Box::new(self.repeat(parts)?)),
            Rule::place => ExprKind::Place(Box::new(Place {
                kind: self.name(parts.one()),
                along: parts.skip_if(Rule::along),
                position: self.expression(parts.one())?,
                facing: self.optional(&mut parts, Rule::facing, Self::phrase)?,
                fields: self.each(parts, Self::name_and_expression)?,
            })),
            Rule::take => ExprKind::TakeFrom(self.boxed(parts.one())?),
            Rule::push => {
                ExprKind::Push { piece: self.boxed(parts.one())?, by: self.boxed(parts.one())? }
            }
            _ => unexpected(rule),
        };
        Ok(Expr { kind, span })
    }

    fn repeat(&mut self, mut parts: Parts) -> Built<Repeat> {
        let until = if parts.skip_if(Rule::stable) { Until::Stable } else { Until::Failure };
        let body = self.body(parts.one())?;
        let mut repeat = Repeat { body, until, within: None, alike: vec![], adding: vec![] };
        for part in parts {
            match part.as_rule() {
                Rule::until => repeat.until = Until::Condition(self.phrase(part)?),
                Rule::times => repeat.until = Until::Times(self.phrase(part)?),
                Rule::within => repeat.within = Some(self.phrase(part)?),
                Rule::alike => repeat.alike.extend(self.expressions(part)?),
                Rule::adding => repeat.adding.extend(self.expressions(part)?),
                rule => unexpected(rule),
            }
        }
        Ok(repeat)
    }
}
