//! Builds the operands of an expression: literals, collections, calls, `if` and `match`.

use super::{Builder, Built, Pair, Parts, Rule, unexpected};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::*;

impl Builder<'_> {
    pub(super) fn boxed(&mut self, pair: Pair) -> Built<Box<Expr>> {
        self.expression(pair).map(Box::new)
    }

    pub(super) fn expressions(&mut self, pair: Pair) -> Built<Vec<Expr>> {
        self.each(Parts::of(pair), Self::expression)
    }

    pub(super) fn two_expressions(&mut self, pair: Pair) -> Built<(Expr, Expr)> {
        let mut parts = Parts::of(pair);
        Ok((self.expression(parts.one())?, self.expression(parts.one())?))
    }

    pub(super) fn name_and_expression(&mut self, pair: Pair) -> Built<(Name, Expr)> {
        let mut parts = Parts::of(pair);
        Ok((self.name(parts.one()), self.expression(parts.one())?))
    }

    /// Builds an operand. `operated_on` says that an operator follows, so braces are a collection.
    pub(super) fn primary(&mut self, pair: Pair, operated_on: bool) -> Built<Expr> {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::name => ExprKind::Name(self.name(pair)),
            Rule::number => ExprKind::Int(number(pair.as_str(), span)?),
            Rule::if_else => return self.if_else(Parts::of(pair), span),
            Rule::braces => self.braces(pair, operated_on)?,
            _ => self.nested(span, |builder| builder.enclosed(pair))?,
        };
        Ok(Expr { kind, span })
    }

    pub(super) fn postfix(&mut self, base: Expr, pair: Pair) -> Built<Expr> {
        let (rule, own) = (pair.as_rule(), self.span(&pair));
        let (span, base) = (base.span.to(own), Box::new(base));
        let mut parts = Parts::of(pair);
        let kind = match rule {
            Rule::property => ExprKind::Field { base, name: self.name(parts.one()) },
            Rule::index => ExprKind::Index {
                base,
                index: self.nested(own, |builder| builder.boxed(parts.one()))?,
            },
            Rule::call => {
                let arguments = self.nested(own, |builder| builder.arguments(parts))?;
                ExprKind::Call { callee: base, arguments }
            }
            Rule::after => ExprKind::After {
                value: base,
                action: match parts.next_if(Rule::block) {
                    Some(block) => self.body(block)?,
                    None => Block::of(self.expression(parts.one())?),
                },
            },
            _ => unexpected(rule),
        };
        Ok(Expr { kind, span })
    }

    fn enclosed(&mut self, pair: Pair) -> Built<ExprKind> {
        let rule = pair.as_rule();
        if rule == Rule::text {
            return self.text(pair);
        }
        let mut parts = Parts::of(pair);
        let Some(first) = self.optional(&mut parts, Rule::expression, Self::expression)? else {
            return Ok(if rule == Rule::list {
                ExprKind::List(Vec::new())
            } else {
                ExprKind::EmptyBraces
            });
        };
        match rule {
            Rule::parentheses if parts.remaining() == 0 => Ok(first.kind),
            Rule::parentheses => self.items(first, parts, ExprKind::Tuple, ComprehensionKind::List),
            Rule::list => self.items(first, parts, ExprKind::List, ComprehensionKind::List),
            Rule::collection => self.collection(first, parts.next()),
            Rule::r#match => {
                Ok(ExprKind::Match { subject: Box::new(first), arms: self.each(parts, Self::arm)? })
            }
            _ => unexpected(rule),
        }
    }

    /// What follows a first item: the other items, or the clauses of a comprehension.
    fn items(
        &mut self,
        first: Expr,
        mut rest: Parts,
        listed: fn(Vec<Expr>) -> ExprKind,
        kind: ComprehensionKind,
    ) -> Built<ExprKind> {
        if let Some(clauses) = self.optional(&mut rest, Rule::clauses, Self::clauses)? {
            return Ok(comprehension(kind, first, clauses));
        }
        let mut items = self.each(rest, Self::expression)?;
        items.insert(0, first);
        Ok(listed(items))
    }

    fn collection(&mut self, first: Expr, tail: Option<Pair>) -> Built<ExprKind> {
        let Some(tail) = tail else { return Ok(ExprKind::Set(vec![first])) };
        if tail.as_rule() == Rule::set_tail {
            return self.items(first, Parts::of(tail), ExprKind::Set, ComprehensionKind::Set);
        }
        let mut parts = Parts::of(tail);
        let value = self.expression(parts.one())?;
        if let Some(clauses) = self.optional(&mut parts, Rule::clauses, Self::clauses)? {
            return Ok(comprehension(ComprehensionKind::Map { value }, first, clauses));
        }
        let mut entries = self.each(parts, Self::two_expressions)?;
        entries.insert(0, (first, value));
        Ok(ExprKind::Map(entries))
    }

    /// Builds braces that may be a block or a collection. Where they could be either (`{}`, and
    /// `{x}` on one line), `as_value` picks the collection.
    fn braces(&mut self, pair: Pair, as_value: bool) -> Built<ExprKind> {
        let span = self.span(&pair);
        let as_value = as_value && !pair.as_str().contains('\n');
        self.nested(span, |builder| {
            let (mut statements, mut tail) = (Vec::new(), None);
            for part in Parts::of(pair) {
                match part.as_rule() {
                    Rule::map_tail | Rule::set_tail => tail = Some(part),
                    _ => statements.push(builder.statement(part)?),
                }
            }
            let lone = statements.len() == 1 && (as_value || tail.is_some());
            match statements.pop() {
                None if as_value => Ok(ExprKind::EmptyBraces),
                Some(Statement { kind: StatementKind::Expr(item), .. })
                    if lone && !is_action(&item) =>
                {
                    builder.collection(item, tail)
                }
                Some(statement) if tail.is_some() => Err(statement_in_collection(statement.span)),
                last => {
                    statements.extend(last);
                    Ok(ExprKind::Block(Block { statements, span }))
                }
            }
        })
    }

    fn arguments(&mut self, mut parts: Parts) -> Built<Vec<Argument>> {
        let mut arguments = Vec::with_capacity(parts.remaining());
        while parts.remaining() > 0 {
            let name = self.optional(&mut parts, Rule::label, Self::phrase_name)?;
            let mut value = self.expression(parts.one())?;
            if let Some(clauses) = self.optional(&mut parts, Rule::clauses, Self::clauses)? {
                let span = value.span.to(clauses.span);
                value =
                    Expr { kind: comprehension(ComprehensionKind::Argument, value, clauses), span };
            }
            arguments.push(Argument { name, value });
        }
        Ok(arguments)
    }

    fn if_else(&mut self, mut parts: Parts, span: Span) -> Built<Expr> {
        let condition = self.nested(span, |builder| builder.condition(parts.one()))?;
        let then = self.body(parts.one())?;
        let otherwise = match parts.0.peek() {
            None => None,
            Some(block) if block.as_rule() == Rule::block => Some(self.body(block)?),
            Some(condition) => {
                let before = &self.docs.text[..self.span(&condition).start as usize];
                let span = Span::new(before.rfind("if").unwrap_or(before.len()), span.end as usize);
                Some(Block::of(self.chained(1, span, |builder| builder.if_else(parts, span))?))
            }
        };
        Ok(Expr { kind: ExprKind::If(Box::new(If { condition, then, otherwise })), span })
    }

    fn arm(&mut self, pair: Pair) -> Built<Arm> {
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let patterns = self.expressions(parts.one())?.into_iter().map(|value| match &value.kind {
            ExprKind::Name(name) if name.text == "_" => ArmPattern::Any(value.span),
            _ => ArmPattern::Value(value),
        });
        let body = parts.one();
        let body = match body.as_rule() {
            Rule::braced => match self.expression(body)? {
                Expr { kind: ExprKind::Block(block), .. } => block,
                value => Block::of(value),
            },
            _ => self.body(body)?,
        };
        Ok(Arm { patterns: patterns.collect(), body, span })
    }

    /// What follows the `=` of a `def`, where `{x}` is a set.
    pub(super) fn definition(&mut self, pair: Pair) -> Built<Block> {
        let mut parts = Parts::of(pair.clone());
        let span = self.span(&pair);
        let value = match parts.next_if(Rule::braces) {
            Some(braces) if parts.remaining() == 0 => {
                Expr { kind: self.braces(braces, true)?, span }
            }
            _ => self.expression(pair)?,
        };
        Ok(match value.kind {
            ExprKind::Block(block) => block,
            _ => Block::of(value),
        })
    }
}

fn comprehension(kind: ComprehensionKind, item: Expr, clauses: Clauses) -> ExprKind {
    ExprKind::Comprehension(Box::new(Comprehension { kind, item, clauses }))
}

fn is_action(value: &Expr) -> bool {
    matches!(
        value.kind,
        ExprKind::Repeat(_) | ExprKind::Place(_) | ExprKind::TakeFrom(_) | ExprKind::Push { .. }
    )
}

fn number(digits: &str, span: Span) -> Built<i64> {
    let mut digits = digits.bytes().filter(u8::is_ascii_digit);
    let push = |total: i64, digit: u8| total.checked_mul(10)?.checked_add(i64::from(digit - b'0'));
    digits.try_fold(0, push).ok_or_else(|| {
        Diagnostic::error("number-too-large", "this number does not fit in 64 bits")
            .at(span, format!("the largest is {}", i64::MAX))
            .help("for a number larger than any count, write `forever`")
    })
}

fn statement_in_collection(span: Span) -> Diagnostic {
    Diagnostic::error("expected-value", "a set or a map holds values, not statements")
        .at(span, "this is a statement")
        .help("in a block, statements are parted by `;` or a new line")
}
