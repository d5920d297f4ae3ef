//! Builds the lines and forms of an `input` declaration.

use super::{Builder, Built, Pair, Parts, Rule, unexpected};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::*;

impl Builder<'_> {
    pub(super) fn cases(&mut self, mut parts: Parts) -> Built<DeclarationKind> {
        let Some(name) = parts.next_if(Rule::name) else {
            return Ok(DeclarationKind::UncountedCases {
                number: self.optional(&mut parts, Rule::expression, Self::expression)?,
                until: self.optional(&mut parts, Rule::until, Self::cases_end)?,
            });
        };
        let (name, form) = (self.name(name), self.form(parts.one())?);
        match parts.next() {
            None => Ok(DeclarationKind::Cases { name, form }),
            Some(until) => Err(Diagnostic::error("bad-form", "cases with a count need no `until`")
                .at(self.span(&until), "")
                .help("to limit their number, leave out the name: `cases 1..100 until \"0 0\"`")),
        }
    }

    fn cases_end(&mut self, pair: Pair) -> Built<CasesEnd> {
        let Expr { kind, span } = self.phrase(pair)?;
        match kind {
            ExprKind::Text(text) => Ok(CasesEnd::Sentinel(Literal { text, span })),
            ExprKind::Name(name) if name.text == "end" => Ok(CasesEnd::EndOfInput),
            _ => Err(Diagnostic::error("bad-form", "this does not say where the cases end")
                .at(span, "expected quoted text or `end`")
                .help(
                    "quote the last line, as in `cases until \"0 0\"`, or write `cases until end`",
                )),
        }
    }

    pub(super) fn input_lines(&mut self, pair: Pair) -> Built<Vec<InputLine>> {
        self.each(Parts::of(pair), |builder, line| {
            let span = builder.span(&line);
            let items = builder.each(Parts::of(line), Self::input_item)?;
            Ok(InputLine { doc: builder.docs.above(span.start), items, span })
        })
    }

    pub(super) fn form(&mut self, pair: Pair) -> Built<Form> {
        let span = self.span(&pair);
        Ok(Form { kind: self.nested(span, |builder| builder.form_kind(pair))?, span })
    }

    pub(super) fn codes(&mut self, pair: Pair) -> Built<Codes> {
        let mut parts = Parts::of(pair);
        Ok(match self.optional(&mut parts, Rule::expression, Self::boxed)? {
            Some(values) => Codes::List {
                values,
                from: self.optional(&mut parts, Rule::expression, Self::boxed)?,
            },
            None => Codes::Map(self.each(parts, Self::two_expressions)?),
        })
    }

    fn input_item(&mut self, pair: Pair) -> Built<InputItem> {
        let span = self.span(&pair);
        if pair.as_rule() == Rule::blank_line {
            return Ok(InputItem::BlankLine(span));
        }
        let mut parts = Parts::of(pair);
        if let Some(literal) = self.optional(&mut parts, Rule::text, Self::literal)? {
            return Ok(InputItem::Literal(literal));
        }
        let name = self.name(parts.one());
        if let Some(field) = self.optional(&mut parts, Rule::property, Self::phrase_name)? {
            return Ok(InputItem::Field {
                owner: name,
                field,
                form: self.form(parts.one())?,
                span,
            });
        }
        Ok(InputItem::Named {
            name,
            alias: self.optional(&mut parts, Rule::alias, Self::phrase_name)?,
            form: self.form(parts.one())?,
            span,
        })
    }

    fn form_kind(&mut self, pair: Pair) -> Built<FormKind> {
        Ok(match pair.as_rule() {
            Rule::plain_form => self.plain_form(Parts::of(pair))?,
            Rule::lines | Rule::values => self.repeated_form(None, None, pair)?,
            Rule::distinct_form => {
                let mut parts = Parts::of(pair);
                let word = self.distinct_word(&parts.one());
                FormKind::Distinct { word, of: Box::new(self.form(parts.one())?) }
            }
            Rule::input_lines => FormKind::Record { name: None, lines: self.input_lines(pair)? },
            Rule::codes => FormKind::Codes(self.codes(pair)?),
            Rule::cell_form => FormKind::Cell(self.cell_form(Parts::of(pair))?),
            Rule::grid => FormKind::Grid(Box::new(self.grid(Parts::of(pair))?)),
            Rule::rest => FormKind::Rest(Box::new(self.inner_form(pair)?)),
            Rule::packed => match self.inner_form(pair)? {
                Form { kind: FormKind::Grid(mut grid), .. } => {
                    grid.packed = true;
                    FormKind::Grid(grid)
                }
                form => FormKind::Packed(Box::new(form)),
            },
            rule => unexpected(rule),
        })
    }

    fn inner_form(&mut self, pair: Pair) -> Built<Form> {
        self.form(Parts::of(pair).one())
    }

    fn plain_form(&mut self, mut parts: Parts) -> Built<FormKind> {
        let head = self.expression(parts.one())?;
        let record = parts.next_if(Rule::input_lines);
        let distinct = parts.next_if(Rule::distinct_word).map(|word| self.distinct_word(&word));
        if let Some(repeated) = parts.next() {
            return self.repeated_form(Some(Box::new(head)), distinct, repeated);
        }
        Ok(match (head.kind, record) {
            (ExprKind::Name(name), Some(lines)) => {
                FormKind::Record { name: Some(name), lines: self.input_lines(lines)? }
            }
            (ExprKind::Name(name), None) => match name.text.as_str() {
                "int" => FormKind::Int,
                "cell" => FormKind::Cell(CellForm::default()),
                "word" => FormKind::Word,
                "char" => FormKind::Char,
                "text" => FormKind::Text,
                _ => FormKind::Named(name),
            },
            (ExprKind::Range { low, high, inclusive }, None) => {
                FormKind::Range { low, high, inclusive }
            }
            _ => {
                return Err(Diagnostic::error("input-form", "this does not say what to read")
                    .at(head.span, "expected a form of input")
                    .help(
                        "write `int`, a range such as `1..100`, `cell`, `word`, `text`, `grid`, \
                         `N values of int` or `N lines { ... }`",
                    ));
            }
        })
    }

    fn distinct_word(&self, pair: &Pair) -> Name {
        Name { text: DISTINCT.into(), span: self.span(pair) }
    }

    fn repeated_form(
        &mut self,
        count: Option<Box<Expr>>,
        distinct: Option<Name>,
        pair: Pair,
    ) -> Built<FormKind> {
        let rule = pair.as_rule();
        let mut parts = Parts::of(pair);
        let mut of = Box::new(self.form(parts.one())?);
        if let Some(word) = distinct {
            of = Box::new(Form { span: of.span, kind: FormKind::Distinct { word, of } });
        }
        Ok(if rule == Rule::lines {
            FormKind::Lines { count, of }
        } else {
            let separator = self.optional(&mut parts, Rule::text, Self::literal)?;
            FormKind::Values { count, of, separator }
        })
    }

    fn cell_form(&mut self, mut parts: Parts) -> Built<CellForm> {
        Ok(CellForm {
            is_point: parts.next_if(Rule::point).is_some(),
            face: self.optional(&mut parts, Rule::cell_on, Self::phrase)?.map(Box::new),
            separator: self.optional(&mut parts, Rule::split_by, |builder, phrase| {
                builder.literal(Parts::of(phrase).one())
            })?,
        })
    }

    fn grid(&mut self, mut parts: Parts) -> Built<Grid> {
        let of = self.optional(&mut parts, Rule::grid_of, Self::inner_form)?;
        let faces = self.optional(&mut parts, Rule::faces, Self::expressions)?.unwrap_or_default();
        let scale = self.optional(&mut parts, Rule::scaled, Self::two_expressions)?;
        let separated = parts.next_if(Rule::spaced).map(|words| self.span(&words));
        let placings = self.each(parts.flat_map(Parts::of), Self::placing)?;
        Ok(Grid { packed: false, of, faces, scale, separated, placings })
    }

    fn placing(&mut self, pair: Pair) -> Built<Placing> {
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let (code, kind) = (self.expression(parts.one())?, self.name(parts.one()));
        let facing = self.optional(&mut parts, Rule::facing, Self::phrase)?;
        let (aliases, fields): (Vec<_>, _) = parts.partition(|it| it.as_rule() == Rule::alias);
        let alias = self.each(aliases.into_iter(), Self::phrase_name)?.pop();
        let fields = self.each(fields.into_iter(), Self::name_and_expression)?;
        Ok(Placing { code, kind, facing, fields, alias, span })
    }
}
