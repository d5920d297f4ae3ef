//! Sends each expression to the code for its kind.
//!
//! A `hint` is the type that the surroundings would like, or `Unknown`. It only settles what an
//! expression leaves open, such as the items of `[]`; the caller converts the result.

use crate::builtins::Builtin;
use crate::check::Checker;
use crate::check::messages::error;
use crate::check::state::{Context, Exit, Pure, PureKind};
use crate::diagnostic::Span;
use crate::program::{Expr, ExprKind, Type};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    /// Checks an expression that must give an ordinary value.
    pub(in crate::check) fn value(&mut self, source: &'a ast::Expr, hint: &Type) -> Expr {
        let value = self.operand(source, hint);
        let ExprKind::Layer(id) = value.kind else { return value };
        let name = &self.program[id].name;
        let help = format!("`{name}[c]` is one cell of it, and `{name}[world]` lists them all");
        let message = format!("the layer `{name}` is not a value");
        self.refuse(error("type-mismatch", value.span, message).help(help))
    }

    /// Checks a value with no hint.
    pub(in crate::check) fn infer(&mut self, source: &'a ast::Expr) -> Expr {
        self.value(source, &Type::Unknown)
    }

    /// As [`Self::value`], but allows a whole layer too.
    pub(super) fn operand(&mut self, source: &'a ast::Expr, hint: &Type) -> Expr {
        let value = self.expression(source, hint);
        if value.ty != Type::Unit {
            return value;
        }
        let help = match value.kind {
            ExprKind::Builtin(Builtin::Slide, _) => {
                "it never fails; to see where the cells have gone, look at the layer afterwards"
            }
            _ => {
                "`try ACTION else ...` tells whether it fired, and `true after ACTION` whether it would"
            }
        };
        self.refuse(
            error("no-value", value.span, "this is an action, and gives no value").help(help),
        )
    }

    /// As [`Self::operand`], but allows an action that has no value too, such as the call of a
    /// rule.
    pub(super) fn expression(&mut self, source: &'a ast::Expr, hint: &Type) -> Expr {
        self.tasks.depth += 1;
        let value = self.dispatch(source, hint);
        self.tasks.depth -= 1;
        match &value.ty {
            Type::Int | Type::Bool | Type::Dir | Type::Tile(_) | Type::Piece(_) | Type::Layer => {}
            Type::Cell | Type::Area => self.require_world("a cell", source.span),
            ty if !self.is_within_limits(ty, source.span) => return self.unknown(source.span),
            ty if self.sources.world.is_none()
                && ty.holds(&|part| matches!(part, Type::Cell | Type::Area)) =>
            {
                self.require_world("a cell", source.span);
            }
            Type::Shape => self.require_squares("a shape", source.span),
            _ => {}
        }
        value
    }

    fn dispatch(&mut self, source: &'a ast::Expr, hint: &Type) -> Expr {
        let span = source.span;
        match &source.kind {
            ast::ExprKind::Int(value) => Expr::int(*value, span),
            ast::ExprKind::Text(text) => Expr::text(text, span),
            ast::ExprKind::Interpolation(parts) => self.interpolation(parts, span),
            ast::ExprKind::Name(name) => self.name(name, hint),
            ast::ExprKind::Tuple(members) => self.tuple(members, hint, span),
            ast::ExprKind::List(items) => self.list(items, hint, span),
            ast::ExprKind::Set(items) => self.set(items, hint, span),
            ast::ExprKind::Map(entries) => self.map(entries, hint, span),
            ast::ExprKind::EmptyBraces => self.set(&[], hint, span),
            ast::ExprKind::Comprehension(inner) => self.collect(inner, hint, span),
            ast::ExprKind::Negate(operand) => self.negation(operand, span),
            ast::ExprKind::Not(operand) => Expr { span, ..self.test(operand).negated() },
            ast::ExprKind::Binary { operator, left, right } => {
                self.binary(*operator, left, right, hint, span)
            }
            ast::ExprKind::Compare { first, links } => self.comparisons(first, links),
            ast::ExprKind::Is { value, negated, name } => self.is(value, *negated, name, span),
            ast::ExprKind::Range { low, high, inclusive } => {
                self.range(low, high, *inclusive, span)
            }
            ast::ExprKind::After { value, action } => self.after(value, action, hint, span),
            ast::ExprKind::Call { callee, arguments } => self.call(callee, arguments, hint, span),
            ast::ExprKind::Index { base, index } => self.indexing(base, index, span),
            ast::ExprKind::Field { base, name } => self.member_access(base, name, span),
            ast::ExprKind::If(choice) => self.if_value(choice, hint, span),
            ast::ExprKind::Match { subject, arms } => self.match_value(subject, arms, hint, span),
            ast::ExprKind::Block(block) => self.value_block(block, hint, PureKind::Value),
            ast::ExprKind::Repeat(_)
            | ast::ExprKind::Place(_)
            | ast::ExprKind::TakeFrom(_)
            | ast::ExprKind::Push { .. } => self.value_of(&[], source, hint, PureKind::Value, span),
        }
    }

    /// Checks an expression that is used as a condition.
    pub(in crate::check) fn test(&mut self, source: &'a ast::Expr) -> Expr {
        let value = self.value(source, &Type::Bool);
        self.truth(value)
    }

    /// Checks the condition of an `if` or a `when`. The names that an `if let` binds stay in scope.
    pub(in crate::check) fn condition(&mut self, condition: &'a ast::Condition) -> Expr {
        let (pattern, source) = match condition {
            ast::Condition::Test(test) => return self.test(test),
            ast::Condition::Let { pattern, value } => (pattern, value),
        };
        let value = self.infer(source);
        if !value.ty.is_optional() && !value.is_unknown() {
            let message =
                format!("this is {}, and never `none`", self.program.describe_type(&value.ty));
            self.report(
                error("not-optional", value.span, message).help("name it with a plain `let`"),
            );
        }
        let span = pattern.span().to(value.span);
        let pattern = self.pattern(pattern, value.ty.plain(), false);
        Expr::test(ExprKind::Present(pattern, value.into()), span)
    }

    fn interpolation(&mut self, parts: &'a [ast::TextPart], span: Span) -> Expr {
        let parts = parts.iter().map(|part| match part {
            ast::TextPart::Text(text) => Expr::text(text, span),
            ast::TextPart::Value(source) => {
                let value = self.infer(source);
                self.definite(value, "be printed")
            }
        });
        Expr::new(ExprKind::Format(parts.collect()), Type::Text, span)
    }

    fn after(
        &mut self,
        value: &'a ast::Expr,
        action: &'a ast::Block,
        hint: &Type,
        span: Span,
    ) -> Expr {
        let context = Context { pure: None, exit: Exit::Barred("`after`"), ..self.catching() };
        let action = self.in_context(context, |checker| checker.block(action));
        let value = self.value(value, hint);
        if value.is_unknown() {
            return value;
        }
        // `true after act()` asks whether the action would fire.
        if self.is_copyable(&value)
            && !(value.ty == Type::Bool && matches!(value.kind, ExprKind::Int(1)))
        {
            let help = "`after` binds tighter than a comparison: write `(a < b) after ACTION`";
            let message = "this is the same after any action";
            return self.refuse(error("constant-after", value.span, message).help(help));
        }
        let value = value.wrapped();
        let ty = value.ty.clone();
        Expr::new(ExprKind::After(value.into(), action), ty, span)
    }

    /// Checks statements that end in a value.
    pub(in crate::check) fn value_block(
        &mut self,
        block: &'a ast::Block,
        hint: &Type,
        owner: PureKind,
    ) -> Expr {
        match block.statements.split_last() {
            Some((ast::Statement { kind: ast::StatementKind::Expr(last), .. }, before)) => {
                self.value_of(before, last, hint, owner, block.span)
            }
            last => {
                let (reported, context) = (self.errors.count(), self.pure_context(owner));
                self.in_context(context, |checker| checker.block(block));
                if self.errors.count() > reported {
                    return self.unknown(block.span);
                }
                let span = last.map_or(block.span, |(last, _)| last.span);
                let message = "this block must end with its value";
                self.refuse(
                    error("no-value", span, message).help("put the value alone on the last line"),
                )
            }
        }
    }

    /// Checks the statements `before` and the value `last`, all as pure code.
    fn value_of(
        &mut self,
        before: &'a [ast::Statement],
        last: &'a ast::Expr,
        hint: &Type,
        owner: PureKind,
        span: Span,
    ) -> Expr {
        self.in_context(self.pure_context(owner), |checker| {
            checker.scoped(span, |checker| {
                let mut statements = Vec::new();
                before.iter().for_each(|statement| checker.statement(statement, &mut statements));
                checker.right_side(last, hint, &mut statements).preceded_by(statements)
            })
        })
    }

    /// The present context, made pure. Inside a `def`, messages go on blaming the `def`.
    fn pure_context(&self, owner: PureKind) -> Context {
        let outer = self.scope.context;
        let owner = outer
            .pure
            .map(|pure| pure.owner)
            .filter(|&outer| outer == PureKind::Def)
            .unwrap_or(owner);
        let pure = Pure { owner, first_local: self.next_local(), may_fail: outer.generating };
        let exit = match outer.exit {
            Exit::Nothing => Exit::Nothing,
            _ => Exit::Barred("a block that gives a value"),
        };
        Context { pure: Some(pure), exit, ..outer }
    }
}
