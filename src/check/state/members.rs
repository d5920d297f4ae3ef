//! Lists what may follow a dot, for the editor's completions and for suggestions in messages.

use super::names::Entity;
use super::sources::Sources;
use crate::builtins::{self, Entry};
use crate::check::types::receiver;
use crate::program::{KindId, LocalId, Program, RecordId, Shape, Type};

/// What a name stands for. Each `usize` is an index among the fields or the marks.
#[derive(Clone, Copy)]
pub(in crate::check) enum Referent {
    Local(LocalId),
    Entity(Entity),
    PieceField(KindId, usize),
    RecordField(RecordId, usize),
    Mark(KindId, usize),
    Builtin(&'static Entry),
}

/// Each name that may follow a dot after a value of this type, with what it stands for.
pub(in crate::check) fn members_of<'p>(
    ty: &Type,
    program: &'p Program,
    sources: &Sources<'p>,
) -> Vec<(&'p str, Referent)> {
    let mut members = Vec::new();
    match *ty {
        Type::Record(id) => {
            let fields = sources.records[id.index()].fields.iter().enumerate();
            members.extend(fields.map(|(position, decl)| {
                (decl.name.text.as_str(), Referent::RecordField(id, position))
            }));
        }
        Type::Piece(Some(id)) => {
            let fields = program[id].fields.iter().enumerate();
            members.extend(fields.map(|(position, field)| {
                (field.name.as_str(), Referent::PieceField(id, position))
            }));
            if let Shape::Picture(picture) = &program[id].shape {
                let marks = picture.marks.iter().enumerate();
                members
                    .extend(marks.map(|(position, (name, _))| {
                        (name.as_str(), Referent::Mark(id, position))
                    }));
            }
        }
        _ => {}
    }
    let built_in = builtins::members(receiver(ty))
        .filter(|entry| entry.name != "level" || sources.geometry().cubic);
    members.extend(built_in.map(|entry| (entry.name, Referent::Builtin(entry))));
    members
}
