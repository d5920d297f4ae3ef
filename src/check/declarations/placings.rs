//! `placing`: the codes of a grid that stand for pieces.

use super::forms::FormContext;
use crate::builtins::Builtin;
use crate::check::Checker;
use crate::check::build::balanced;
use crate::check::messages::error;
use crate::check::state::{Entity, GlobalSource};
use crate::diagnostic::Span;
use crate::program::{
    Code, CodeRange, Comparison, Expr, ExprKind, FormKind, GlobalId, KindId, LocalId, Placement,
    Placing, PlacingCodes, Type,
};
use crate::syntax::ast;

/// What the settings of a range call the code that was read.
const CODE: &str = "code";

impl<'a> Checker<'a> {
    pub(super) fn placings(
        &mut self,
        sources: &'a [ast::Placing],
        context: FormContext<'a>,
    ) -> Vec<Placing> {
        let mut seen = foldhash::HashMap::default();
        let placings = sources.iter().filter_map(|source| {
            self.scoped(source.span, |checker| checker.placing(source, sources, &mut seen, context))
        });
        let placings: Vec<_> = placings.collect();
        self.refuse_mixed_numbering(&placings);
        placings
    }

    fn placing(
        &mut self,
        source: &'a ast::Placing,
        all: &[ast::Placing],
        seen: &mut foldhash::HashMap<Code, Span>,
        context: FormContext<'a>,
    ) -> Option<Placing> {
        let mut codes = match &source.code.kind {
            // Its settings cannot be checked without the type of `code`.
            ast::ExprKind::Range { low, high, inclusive } => {
                Some(PlacingCodes::Range(self.code_range(source, [low, high], *inclusive)?.into()))
            }
            _ => self.new_code(&source.code, seen).map(PlacingCodes::One),
        };
        let kind = self.kind_named(&source.kind)?;
        let (numbers, settings): (Vec<_>, Vec<_>) =
            source.fields.iter().partition(|(name, _)| name.text == "number");
        for (name, value) in numbers {
            self.number_by_code(codes.as_mut()?, name, value);
        }
        let facing = source.facing.as_ref().map(|facing| self.expect(facing, &Type::Dir));
        let (given, (cell, _)) =
            (self.settings(kind, settings), self.temporary(Type::Cell, source.span));
        let context = FormContext { owner: &source.kind, alias: source.alias.as_ref(), ..context };
        let mut placement =
            self.placement_on(kind, cell, given, context, "write `with FIELD = VALUE`");
        placement.facing = facing;
        let (name, codes) = (self.placed_name(source, kind), codes?);
        if let (Some(alias), PlacingCodes::Range(range)) = (&source.alias, &codes)
            && range.numbers_pieces
        {
            let message = "`as` names the one piece of a code, and this places one for each number";
            self.report(error("misplaced", alias.span, message));
        }
        // A field that only another code of the kind sets tells the two apart by its default.
        let of_kind = all.iter().filter(|other| other.kind.text == source.kind.text);
        let compared: Vec<_> = of_kind.flat_map(|it| &it.fields).map(|it| &*it.0.text).collect();
        let stands_for = self.stands_for(&codes, &placement, &compared, source.span);
        Some(Placing { codes, cell, placement, name, stands_for, span: source.span })
    }

    /// Checks a range of codes, and brings `code` into scope.
    fn code_range(
        &mut self,
        source: &'a ast::Placing,
        [low, high]: [&'a ast::Expr; 2],
        inclusive: bool,
    ) -> Option<CodeRange> {
        let span = source.code.span;
        let (kind, ty) = self.limits(low, high, inclusive, span)?;
        let (low, high) = match kind {
            FormKind::Int(limits) => limits?,
            FormKind::Codes { values: Expr { kind: ExprKind::Collection(all), .. }, .. } => {
                (unicode_number(all.first()?)?, unicode_number(all.last()?)?)
            }
            _ => return None,
        };
        let (code, _) = self.temporary(ty, span);
        self.scope.push(CODE, code);
        Some(CodeRange { low, high, code, numbers_pieces: false })
    }

    /// Checks the setting `number = code`.
    fn number_by_code(&mut self, codes: &mut PlacingCodes, name: &ast::Name, value: &ast::Expr) {
        let is_code = matches!(&value.kind, ast::ExprKind::Name(name) if name.text == CODE);
        match codes {
            PlacingCodes::Range(range) if is_code && self.program[range.code].ty == Type::Int => {
                range.numbers_pieces = true
            }
            _ => self.report(
                error(
                    "bad-form",
                    name.span.to(value.span),
                    "a grid can number its pieces only by a range of numbers that are their codes",
                )
                .help("write `1..M: Kind with number = code`, or keep this in a field of its own"),
            ),
        }
    }

    /// Two codes could otherwise give one number.
    fn refuse_mixed_numbering(&mut self, placings: &[Placing]) {
        let is_numbered = |it: &&Placing| it.range().is_some_and(|range| range.numbers_pieces);
        for numbered in placings.iter().filter(is_numbered) {
            let kind = numbered.placement.kind;
            let mut others = placings.iter().filter(|it| it.placement.kind == kind);
            if let Some(other) = others.find(|it| !is_numbered(it)) {
                let message = format!("this `{}` has no number", self.program[kind].name);
                self.report(
                    error("bad-form", other.span, message)
                        .at(numbered.span, "these are numbered by their codes")
                        .help("number them all so, or make it a piece of another kind"),
                );
            }
        }
    }

    /// The global that `as` declares, which now gets its type.
    fn placed_name(&mut self, source: &ast::Placing, kind: KindId) -> Option<GlobalId> {
        let Entity::Global(id) = self.names.entity(&source.alias.as_ref()?.text)? else {
            return None;
        };
        let GlobalSource::Input(_) = self.sources.globals[id.index()] else { return None };
        self.program.globals[id.index()].ty = Type::Piece(Some(kind));
        Some(id)
    }

    /// See [`Placing::stands_for`]. Of the fields, only those that are `compared` count.
    fn stands_for(
        &mut self,
        codes: &PlacingCodes,
        placement: &Placement,
        compared: &[&str],
        span: Span,
    ) -> (LocalId, Expr) {
        let kind = placement.kind;
        let (local, piece) = self.temporary(Type::Piece(Some(kind)), span);
        let property = |builtin, ty| Expr::builtin(builtin, vec![piece.clone()], ty, span);
        let mut pairs = Vec::new();
        if let PlacingCodes::Range(range) = codes
            && range.numbers_pieces
        {
            pairs.push((property(Builtin::Number, Type::Int), self.read_local(range.code, span)));
        }
        pairs.extend(placement.facing.clone().map(|it| (property(Builtin::Facing, Type::Dir), it)));
        for (index, (field, value)) in
            self.program[kind].fields.iter().zip(&placement.fields).enumerate()
        {
            if compared.contains(&field.name.as_str()) {
                let own = ExprKind::Field(piece.clone().into(), kind, index);
                pairs.push((Expr::new(own, field.ty.clone(), span), value.clone()));
            }
        }
        let tests = pairs.into_iter().map(|(own, wanted)| {
            Expr::test(ExprKind::Compare(Comparison::Equal, own.into(), wanted.into()), span)
        });
        let both = |a: Expr, b: Expr| Expr::test(ExprKind::And(a.into(), b.into()), span);
        (local, balanced(tests.collect(), &both).unwrap_or(Expr::bool(true, span)))
    }
}

fn unicode_number(character: &Expr) -> Option<Expr> {
    let ExprKind::Text(text) = &character.kind else { return None };
    Some(Expr::int(u32::from(text.chars().next()?).into(), character.span))
}
