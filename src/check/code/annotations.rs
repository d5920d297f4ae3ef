//! Resolves the types that are written in a file, and holds every type to the limits.

use std::sync::Arc;

use crate::check::Checker;
use crate::check::advice::Expected;
use crate::check::messages::error;
use crate::check::state::{Entity, Referent};
use crate::check::types::{AS_KEY, named_type};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::{MAX_TYPE_DEPTH, MAX_TYPE_WIDTH};
use crate::program::{ROUTE_MEMBERS, RecordId, Type};
use crate::syntax::ast;

/// How many nodes of a type, counting those inside its collections, are visited before it is called
/// too large. Types share their parts, so a short file can make an enormous one.
const MAX_TYPE_PARTS: usize = 4 * MAX_TYPE_WIDTH;

impl<'a> Checker<'a> {
    /// The type that is written, or `Unknown` if it has a mistake.
    pub(in crate::check) fn annotation(&mut self, written: &'a ast::Type) -> Type {
        let ty = match &written.kind {
            ast::TypeKind::Named(name) => self.type_named(name),
            ast::TypeKind::List(item) => Type::list(self.annotation(item)),
            ast::TypeKind::Set(item) => Type::Set(self.key_annotation(item)),
            ast::TypeKind::Map(key, value) => {
                Type::Map(self.key_annotation(key), self.annotation(value).into())
            }
            ast::TypeKind::Tuple(members) => {
                Type::Tuple(members.iter().map(|member| self.annotation(member)).collect())
            }
            ast::TypeKind::Optional(inner) => self.annotation(inner).optional(),
        };
        if ty.has_hole() || !self.is_within_limits(&ty, written.span) { Type::Unknown } else { ty }
    }

    fn key_annotation(&mut self, written: &'a ast::Type) -> Arc<Type> {
        let ty = self.annotation(written);
        self.require_data(&ty, AS_KEY, written.span);
        ty.into()
    }

    fn type_named(&mut self, name: &'a ast::Name) -> Type {
        let entity = self.names.entity(&name.text);
        let ty = match entity {
            Some(Entity::Tiles(id)) => Type::Tile(id),
            Some(Entity::Kind(id)) => Type::Piece(Some(id)),
            Some(Entity::Record(id)) => Type::Record(id),
            Some(Entity::Unreadable) => Type::Unknown,
            _ => {
                return named_type(&name.text).unwrap_or_else(|| {
                    self.report_unknown(name, Expected::Type);
                    Type::Unknown
                });
            }
        };
        entity
            .into_iter()
            .for_each(|entity| self.mentions.add(name.span, Referent::Entity(entity)));
        ty
    }

    /// Says whether a type is within the limits of depth and width, and reports it if not.
    pub(in crate::check) fn is_within_limits(&mut self, ty: &Type, span: Span) -> bool {
        let mut parts = MAX_TYPE_PARTS;
        let fits = self.width(ty, 0, &mut parts).is_some();
        if !fits {
            let help = format!(
                "a type may nest {MAX_TYPE_DEPTH} deep and hold {MAX_TYPE_WIDTH} values side by side, and no record may hold itself"
            );
            self.report(error("limit", span, "this type is too large").help(help));
        }
        fits
    }

    /// At most how many words a value takes, or `None` if it is too large. `parts` counts down the
    /// nodes.
    /// Its twin is `Schema::flatten`, which lays the words out.
    fn width(&self, ty: &Type, depth: usize, parts: &mut usize) -> Option<usize> {
        *parts = parts.checked_sub(1).filter(|_| depth <= MAX_TYPE_DEPTH)?;
        let mut width = |inner: &Type| self.width(inner, depth + 1, parts);
        let words = match ty {
            Type::List(item) | Type::Set(item) => width(item).map(|_| 1),
            Type::Map(key, value) => width(key).and(width(value)).map(|_| 1),
            Type::Optional(inner) => Some(width(inner)? + 1),
            Type::Outcome(best, moves) => Some(width(best)? + width(moves)? + 2),
            Type::Tuple(members) => members.iter().map(width).sum(),
            Type::Record(id) => self.program[*id].fields.iter().map(|field| width(&field.ty)).sum(),
            Type::Area | Type::Route => Some(ROUTE_MEMBERS.len()),
            _ => Some(1),
        };
        words.filter(|&words| words <= MAX_TYPE_WIDTH)
    }

    /// Refuses records that hold themselves or are too large, and empties them.
    pub(in crate::check) fn refuse_recursive_records(&mut self) {
        for id in (0..self.program.records.len() as u32).map(RecordId) {
            let Some(field) = self.program[id].fields.first() else { continue };
            let first = field.span;
            let own = self.program[id]
                .fields
                .iter()
                .find(|field| field.ty.holds(&|part| *part == Type::Record(id)));
            if let Some(field) = own {
                let message = format!("the record `{}` holds itself", self.program[id].name);
                let help = "keep the records in a list, and let each hold the index of another";
                self.report(error("recursive-record", field.span, message).help(help));
            } else if self.is_within_limits(&Type::Record(id), first) {
                continue;
            }
            self.program.records[id.index()].fields.clear();
        }
    }

    /// Refuses a type that holds the result of a search or a plan, which can only be asked about.
    /// `usage` completes the sentence "a reach cannot ...".
    pub(in crate::check) fn require_data(&mut self, ty: &Type, usage: &str, span: Span) {
        self.not_data(ty, usage, span).into_iter().for_each(|mistake| self.report(mistake));
    }

    /// The mistake, if a type holds the result of a search.
    pub(in crate::check) fn not_data(
        &self,
        ty: &Type,
        usage: &str,
        span: Span,
    ) -> Option<Diagnostic> {
        let result = self.search_result(ty)?;
        let help = match result {
            Type::Reach => {
                "list its cells with `[c for c in REACH]`, or ask for `.depth` or `.distance(c)`"
            }
            Type::Route => "ask for its `.length`, `.cost`, `.end` or `.path`",
            _ => "ask for its `.length`, `.cost`, `.best` or `.moves`",
        };
        let message = format!("{} cannot {usage}", self.program.describe_type(&result));
        Some(error("type-mismatch", span, message).help(help))
    }

    fn search_result(&self, ty: &Type) -> Option<Type> {
        match ty {
            Type::Reach | Type::Route | Type::Outcome(..) => Some(ty.clone()),
            Type::List(inner) | Type::Optional(inner) | Type::Map(_, inner) => {
                self.search_result(inner)
            }
            Type::Tuple(members) => members.iter().find_map(|member| self.search_result(member)),
            Type::Record(id) => {
                self.program[*id].fields.iter().find_map(|field| self.search_result(&field.ty))
            }
            _ => None,
        }
    }
}
