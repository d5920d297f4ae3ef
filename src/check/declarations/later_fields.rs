//! `Kind.field: FORM`: a field or a heading that the input gives after it has placed the pieces.
//!
//! The item is read into a global that has no name in the file, and ordinary statements then hand
//! its values to the pieces. Until then a field with no default holds a placeholder.

use super::forms::FormContext;
use super::records::Given;
use crate::builtins::Builtin;
use crate::check::Checker;
use crate::check::advice::Expected;
use crate::check::messages::{error, suggest};
use crate::check::state::{Entity, GlobalSource, InputItem, Referent, Task};
use crate::diagnostic::Span;
use crate::program::{
    Assumption, Block, Clause, Clauses, Comparison, Expr, ExprKind, GlobalId, KindId, Named,
    Pattern, Place, Root, Stmt, StmtKind, Target, Type, Variable,
};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    pub(super) fn declare_later_field(
        &mut self,
        owner: &'a ast::Name,
        field: &'a ast::Name,
        form: &'a ast::Form,
        span: Span,
    ) {
        let id = GlobalId(self.program.globals.len() as u32);
        let name = format!("{}.{}", owner.text, field.text);
        self.program.globals.push(Variable { name, ty: Type::Unknown, mutable: false, span });
        self.sources.globals.push(GlobalSource::Input(self.inputs.items.len()));
        self.inputs.push_item(InputItem {
            name: owner,
            alias: None,
            field: Some(field),
            form,
            target: Target::Global(id),
            span,
            typed: None,
            assignments: Vec::new(),
        });
    }

    /// The index of the item of `input` that is `owner.field`.
    pub(super) fn later_field(&self, owner: &ast::Name, field: &ast::Name) -> Option<usize> {
        self.inputs.items.iter().position(|item| {
            item.name.text == owner.text && item.field.is_some_and(|it| it.text == field.text)
        })
    }

    pub(super) fn define_later_field(&mut self, position: usize, field: &'a ast::Name) {
        let InputItem { name: owner, form, target, span, .. } = self.inputs.items[position];
        let Target::Global(id) = target else { return };
        let Some(pieces) = self.owner_of_field(owner, position) else { return };
        let context = FormContext {
            item: Some(position),
            owner: field,
            alias: None,
            kind: None,
            packed: false,
            is_in_list: false,
        };
        let Some(form) = self.form(form, context) else { return };
        self.program.globals[id.index()].ty = form.ty.clone();
        let values = Expr::new(ExprKind::Global(id), form.ty.clone(), form.span);
        let assignments = match (&pieces.ty, &form.ty) {
            (Type::Piece(_), _) => self.give(pieces, field, values).into_iter().collect(),
            (_, Type::List(_)) => self.give_each(pieces, [owner, field], values),
            _ => {
                let message = format!("this must give one value for each `{}`", owner.text);
                let help = format!("write `count({}) values of ...`, or `lines of`", owner.text);
                return self.report(error("bad-form", form.span, message).help(help));
            }
        };
        let name = self.program[id].name.clone();
        let item = &mut self.inputs.items[position];
        item.typed = Some(Named { name, target, form, generator: None, span });
        item.assignments = assignments;
    }

    /// The list of a kind's pieces, or the one piece of that name, which an earlier item has placed.
    fn owner_of_field(&mut self, owner: &'a ast::Name, position: usize) -> Option<Expr> {
        let entity = self.names.entity(&owner.text);
        let pieces = match entity {
            Some(Entity::Kind(kind)) => pieces_of(kind, owner.span),
            Some(Entity::Global(id)) => self.read_global(id, owner.span),
            Some(Entity::Unreadable) => return None,
            _ => self.unknown_name(owner, Expected::Kind),
        };
        self.mentions.add(owner.span, Referent::Entity(entity?));
        let is_placed = match (&pieces.kind, &pieces.ty) {
            (_, Type::Unknown) => return None,
            (ExprKind::Pieces(kind), _) => (0..position).any(|item| self.may_place(item, *kind)),
            (_, ty) => matches!(ty, Type::Piece(Some(_))),
        };
        if !is_placed {
            let message =
                format!("`{}` names no pieces that the input has placed so far", owner.text);
            let help = "read their cells first, by lines or by a grid with `placing`";
            self.report(error("input-order", owner.span, message).help(help));
        }
        is_placed.then_some(pieces)
    }

    /// An item with a mistake counts, so that it causes no second error.
    fn may_place(&mut self, item: usize, kind: KindId) -> bool {
        self.demand(Task::Input(item), self.inputs.items[item].span);
        let named = self.inputs.items[item].typed.as_ref();
        named.is_none_or(|named| named.form.places(kind))
    }

    /// Hands the items of a list to the pieces, in the order of their numbers.
    fn give_each(&mut self, pieces: Expr, [kind, field]: [&ast::Name; 2], values: Expr) -> Block {
        let span = values.span;
        let counts = [&pieces, &values]
            .map(|list| Expr::builtin(Builtin::Count, vec![list.clone()], Type::Int, span).into());
        let [left, right] = counts;
        let as_many = Expr::test(ExprKind::Compare(Comparison::Equal, left, right), span);
        let claim = format!("it gives one `{}` for each `{}`", field.text, kind.text);
        let types = [&pieces, &values].map(|list| list.ty.item_type().clone());
        let [piece, value] = types.clone().map(|ty| self.temporary(ty, span));
        let ty = Type::list(Type::Tuple(types.into()));
        let pairs = Expr::builtin(Builtin::Zip, vec![pieces, values], ty, span);
        let pattern = Pattern::Tuple(vec![Pattern::Local(piece.0), Pattern::Local(value.0)]);
        let clauses = Clauses { list: vec![Clause::For(pattern, pairs)], by: Vec::new() };
        let body = self.give(piece.1, field, value.1).into_iter().collect();
        vec![assume(as_many, claim), Stmt::new(StmtKind::For { clauses, body, all: false }, span)]
    }

    fn give(&mut self, piece: Expr, field: &ast::Name, value: Expr) -> Option<Stmt> {
        let (Type::Piece(Some(kind)), span) = (piece.ty.clone(), value.span) else { return None };
        if field.text == "facing" {
            let turn = Stmt::new(StmtKind::Turn(piece, self.coerce(value, &Type::Dir)), span);
            let claim = format!("each `{}` has room to face its way", self.program[kind].name);
            let refusal = assume(Expr::bool(false, span), claim);
            return Some(Stmt::new(StmtKind::Try(vec![turn], vec![refusal]), span));
        }
        let fields = &self.program[kind].fields;
        let Some(index) = fields.iter().position(|it| it.name == field.text) else {
            let names: Vec<_> = fields.iter().map(|it| &*it.name).chain(["facing"]).collect();
            let message =
                format!("`{}` has no field `{}` to read", self.program[kind].name, field.text);
            let mistake = error("unknown-member", field.span, message);
            self.report(suggest(mistake, &field.text, &names, "it has"));
            return None;
        };
        let ty = fields[index].ty.clone();
        self.mention_field(kind, field);
        let value = self.coerce(value, &ty);
        let root = Root::Field(piece, kind, index);
        let place = Place { root, path: Vec::new(), ty, span: field.span };
        Some(Stmt::new(StmtKind::Assign { place, operator: None, value }, span))
    }

    pub(super) fn mention_field(&mut self, kind: KindId, field: &ast::Name) {
        if let Some(index) = self.program[kind].fields.iter().position(|it| it.name == field.text) {
            self.mentions.add(field.span, Referent::PieceField(kind, index));
        }
    }

    /// Adds to `given` a value for each field that has none yet, and that a later item reads.
    pub(super) fn add_placeholders(
        &mut self,
        kind: KindId,
        at: &Expr,
        given: &mut Vec<Given<'a>>,
        context: FormContext<'a>,
    ) {
        let owners = [Some(&self.program[kind].name), context.alias.map(|alias| &alias.text)];
        let later = context.item.map_or(&[][..], |item| &self.inputs.items[item..]).iter();
        let later = later.filter(|item| owners.contains(&Some(&item.name.text)));
        for field in later.filter_map(|item| item.field) {
            let decl =
                self.sources.kinds[kind.index()].iter().find(|it| it.name.text == field.text);
            if let Some(decl) = decl.filter(|decl| decl.default.is_none())
                && given.iter().all(|(name, _)| name.text != field.text)
            {
                given.extend(self.placeholder(&decl.ty, at).map(|value| (decl.name, value)));
            }
        }
    }

    /// Some value of a type, if one can be had. `at` is where the piece stands.
    fn placeholder(&self, ty: &Type, at: &Expr) -> Option<Expr> {
        let members = |types: &mut dyn Iterator<Item = &Type>| {
            types.map(|ty| self.placeholder(ty, at)).collect::<Option<_>>().map(ExprKind::Compound)
        };
        let kind = match ty {
            Type::Int | Type::Bool | Type::Tile(_) => ExprKind::Int(0),
            Type::Text => ExprKind::Text(String::new()),
            Type::Dir => ExprKind::Builtin(Builtin::Here, Vec::new()),
            Type::Turn => ExprKind::Builtin(Builtin::Straight, Vec::new()),
            Type::Optional(_) => ExprKind::None,
            Type::List(_) | Type::Set(_) | Type::Map(..) => ExprKind::Collection(Vec::new()),
            Type::Cell if at.ty == Type::Cell => at.kind.clone(),
            Type::Tuple(types) => members(&mut types.iter())?,
            // A record that holds itself has been reported by now.
            Type::Record(id) if self.errors.count() == 0 => {
                members(&mut self.program[*id].fields.iter().map(|field| &field.ty))?
            }
            Type::Record(_) => return Some(Expr::new(ExprKind::None, Type::Unknown, at.span)),
            _ => return None,
        };
        Some(Expr::new(kind, ty.clone(), at.span))
    }
}

pub(super) fn pieces_of(kind: KindId, span: Span) -> Expr {
    Expr::new(ExprKind::Pieces(kind), Type::list(Type::Piece(Some(kind))), span)
}

fn assume(condition: Expr, claim: String) -> Stmt {
    let span = condition.span;
    let assumption = Assumption { condition, message: Some(claim), is_convention: false };
    Stmt::new(StmtKind::Assume(assumption.into()), span)
}
