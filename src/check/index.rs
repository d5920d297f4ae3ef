//! What each name in a file stands for, for the editor.

use std::ops::Range;

use super::Checker;
use super::code::members::{Subject, receiver};
use super::declare::{Entity, Slot};
use crate::builtins::{self, Entry, Role, TABLE};
use crate::diagnostic::Span;
use crate::program::{Function, KindId, LocalId, RecordId, Shape, Type, Variable};
use crate::syntax::ast;

#[derive(Debug, Default)]
pub(crate) struct Index {
    symbols: Vec<Symbol>,
    /// Each name in the file, in order, and its symbol.
    mentions: Vec<(Span, usize)>,
    /// Where each local can be named, and its symbol.
    locals: Vec<(Span, usize)>,
    /// The symbols that can be named anywhere: the file's, then the built-ins.
    global: Vec<usize>,
    /// Each name after a dot, and the symbols that could stand there.
    members: Vec<(Span, Range<usize>)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Symbol {
    pub name: String,
    pub kind: SymbolKind,
    /// Its declaration in short, with its type: `var score: int`.
    pub detail: String,
    pub doc: Option<String>,
    /// Its name where it is declared, unless it is built in.
    pub definition: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SymbolKind {
    Variable,
    Constant,
    Function,
    Field,
    Layer,
    Type,
    Tile,
}

impl Index {
    /// The name that holds or ends at an offset.
    pub fn symbol_at(&self, offset: u32) -> Option<(Span, &Symbol)> {
        self.mentions().filter(|(span, _)| (span.start..=span.end).contains(&offset)).last()
    }

    /// Every name in order, declarations too.
    pub fn mentions(&self) -> impl Iterator<Item = (Span, &Symbol)> {
        self.mentions.iter().map(|&(span, symbol)| (span, &self.symbols[symbol]))
    }

    /// What can be named at an offset, the nearest first, without what is hidden.
    pub fn in_scope(&self, offset: u32) -> Vec<&Symbol> {
        let locals =
            self.locals.iter().rev().filter(|(span, _)| (span.start..=span.end).contains(&offset));
        let all = locals
            .map(|(_, symbol)| symbol)
            .chain(&self.global)
            .map(|&symbol| &self.symbols[symbol]);
        let mut seen = foldhash::HashSet::default();
        all.filter(|symbol| seen.insert((&symbol.name, symbol.kind == SymbolKind::Function)))
            .collect()
    }

    /// What may follow the dot at an offset, or the dot before the name there.
    pub fn members_at(&self, offset: u32) -> &[Symbol] {
        let found = self
            .members
            .iter()
            .rev()
            .find(|(name, _)| (name.start - 1..=name.end).contains(&offset));
        found.map_or(&[], |(_, symbols)| &self.symbols[symbols.clone()])
    }
}

/// What a name stands for.
#[derive(Clone, Copy)]
pub(super) enum Referent {
    Local(LocalId),
    Entity(Entity),
    PieceField(KindId, usize),
    RecordField(RecordId, usize),
    Mark(KindId, usize),
    Builtin(&'static Entry),
}

/// What the checker jots down on its way, when an index is wanted.
#[derive(Default)]
pub(super) struct Notes {
    mentions: Vec<(Span, Referent)>,
    /// The block or construct that each local belongs to.
    pub regions: Vec<(LocalId, Span)>,
    /// The locals of comprehensions, whose item comes before them.
    pub used_ahead: foldhash::HashSet<LocalId>,
    members: Vec<(Span, Vec<Referent>)>,
}

impl Checker<'_> {
    pub(super) fn note(&mut self, span: Span, referent: Referent) {
        if let Some(notes) = &mut self.notes {
            notes.mentions.push((span, referent));
        }
    }

    pub(super) fn note_subject(&mut self, member: &ast::Name, subject: &Subject) {
        if self.notes.is_none() {
            return;
        }
        let members = match subject {
            Subject::Kind(_) => builtins::members("Kind").map(Referent::Builtin).collect(),
            Subject::Tiles(id) => (0..self.sources.tiles[id.index()].tiles.len())
                .map(|place| Referent::Entity(Entity::Tile(*id, place)))
                .collect(),
            Subject::Value(value) => {
                self.members(value.ty.plain()).into_iter().map(|(_, member)| member).collect()
            }
        };
        self.notes.get_or_insert_default().members.push((member.span, members));
    }

    /// All that may follow a dot after a value of this type.
    pub(super) fn members(&self, ty: &Type) -> Vec<(&str, Referent)> {
        let mut members = Vec::new();
        match *ty {
            Type::Record(id) => {
                let fields = self.sources.records[id.index()].fields.iter().enumerate();
                members.extend(fields.map(|(place, slot)| {
                    (slot.name.text.as_str(), Referent::RecordField(id, place))
                }));
            }
            Type::Piece(Some(id)) => {
                let fields = self.program[id].fields.iter().enumerate();
                members.extend(
                    fields.map(|(place, field)| {
                        (field.name.as_str(), Referent::PieceField(id, place))
                    }),
                );
                if let Shape::Picture(picture) = &self.program[id].shape {
                    let marks = picture.marks.iter().enumerate();
                    members.extend(
                        marks.map(|(place, (name, _))| (name.as_str(), Referent::Mark(id, place))),
                    );
                }
            }
            _ => {}
        }
        let built_in = builtins::members(receiver(ty))
            .filter(|entry| entry.name != "level" || self.geometry().cubic);
        members.extend(built_in.map(|entry| (entry.name, Referent::Builtin(entry))));
        members
    }

    pub(super) fn index(&mut self) -> Index {
        let mut index = Index::default();
        let Some(mut notes) = self.notes.take() else { return index };
        let mut add = |referent| {
            index.symbols.push(self.symbol(referent, &notes.mentions)?);
            Some(index.symbols.len() - 1)
        };
        // Of two meanings, such as a field of the input and of the piece, the later is kept.
        index.mentions = notes
            .mentions
            .iter()
            .rev()
            .filter_map(|&(span, referent)| Some((span, add(referent)?)))
            .collect();
        index.mentions.sort_by_key(|(span, _)| *span);
        index.mentions.dedup_by_key(|(span, _)| *span);
        notes.regions.sort();
        for (id, region) in notes.regions {
            let start = if notes.used_ahead.contains(&id) {
                region.start
            } else {
                self.program[id].span.end
            };
            index
                .locals
                .extend(add(Referent::Local(id)).map(|symbol| (Span { start, ..region }, symbol)));
        }
        let built_in =
            TABLE.iter().filter(|entry| matches!(entry.role, Role::Constant | Role::Function));
        let own = self.entities().into_iter().map(|(_, entity)| Referent::Entity(entity));
        index.global = own.chain(built_in.map(Referent::Builtin)).filter_map(add).collect();
        for (span, members) in notes.members {
            let start = index.symbols.len();
            index.symbols.extend(
                members.into_iter().filter_map(|member| self.symbol(member, &notes.mentions)),
            );
            index.members.push((span, start..index.symbols.len()));
        }
        index
    }

    fn symbol(&self, referent: Referent, mentions: &[(Span, Referent)]) -> Option<Symbol> {
        let symbol = |name: &str, kind, detail, doc: Option<&str>, definition| {
            Some(Symbol {
                name: name.to_owned(),
                kind,
                detail,
                doc: doc.map(str::to_owned),
                definition,
            })
        };
        let field = |slot: &Slot| {
            symbol(
                &slot.name.text,
                SymbolKind::Field,
                self.typed(&slot.name.text, &slot.ty),
                slot.doc,
                Some(slot.name.span),
            )
        };
        match referent {
            Referent::Local(id) => {
                let local = &self.program[id];
                let (kind, detail) = self.variable(local);
                symbol(&local.name, kind, detail, None, Some(local.span))
            }
            Referent::PieceField(id, place) => field(self.sources.kinds[id.index()].get(place)?),
            Referent::RecordField(id, place) => {
                field(self.sources.records[id.index()].fields.get(place)?)
            }
            Referent::Mark(id, place) => {
                let Shape::Picture(picture) = &self.program[id].shape else { return None };
                let (name, _) = picture.marks.get(place)?;
                let declared = mentions.iter().find(|(_, it)| matches!(*it, Referent::Mark(kind, mark) if (kind, mark) == (id, place)));
                symbol(
                    name,
                    SymbolKind::Field,
                    format!("mark {name}: cell?"),
                    None,
                    declared.map(|(span, _)| *span),
                )
            }
            Referent::Builtin(entry) => {
                let kind = match entry.role {
                    Role::Constant => SymbolKind::Constant,
                    Role::Property => SymbolKind::Field,
                    _ => SymbolKind::Function,
                };
                symbol(entry.name, kind, entry.signature.to_owned(), Some(entry.doc), None)
            }
            Referent::Entity(Entity::Tile(id, place)) => {
                let ast::Tile { name, doc, .. } = &self.sources.tiles[id.index()].tiles[place];
                symbol(
                    &name.text,
                    SymbolKind::Tile,
                    self.typed(&name.text, &Type::Tile(id)),
                    doc.as_deref(),
                    Some(name.span),
                )
            }
            Referent::Entity(entity) => {
                let (name, kind, detail) = self.outline(entity)?;
                let declared = self.names.get(name).filter(|declared| declared.entity == entity)?;
                symbol(name, kind, detail, declared.doc, Some(declared.span))
            }
        }
    }

    fn outline(&self, entity: Entity) -> Option<(&str, SymbolKind, String)> {
        let fields = |slots: &[Slot]| {
            slots
                .iter()
                .map(|slot| self.typed(&slot.name.text, &slot.ty))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let braced = |keyword: &str, name: &str, inside: String| match inside.as_str() {
            "" => format!("{keyword} {name} {{}}"),
            _ => format!("{keyword} {name} {{ {inside} }}"),
        };
        let program = &self.program;
        Some(match entity {
            Entity::Global(id) => {
                let (kind, detail) = self.variable(&program[id]);
                (&program[id].name, kind, detail)
            }
            Entity::Layer(id) => (
                &program[id].name,
                SymbolKind::Layer,
                format!("layer {}", self.typed(&program[id].name, &program[id].ty)),
            ),
            Entity::Tiles(id) => {
                let tiles: Vec<_> = self.sources.tiles[id.index()]
                    .tiles
                    .iter()
                    .map(|tile| tile.name.text.as_str())
                    .collect();
                (
                    &program[id].name,
                    SymbolKind::Type,
                    braced("tiles", &program[id].name, tiles.join(", ")),
                )
            }
            Entity::Kind(id) => (
                &program[id].name,
                SymbolKind::Type,
                braced("piece", &program[id].name, fields(&self.sources.kinds[id.index()])),
            ),
            Entity::Record(id) => (
                &program[id].name,
                SymbolKind::Type,
                braced(
                    "record",
                    &program[id].name,
                    fields(&self.sources.records[id.index()].fields),
                ),
            ),
            Entity::Function(id) => {
                let Function { name, result, body, .. } = &program[id];
                let head = format!(
                    "{} {name}({})",
                    body.keyword(),
                    fields(&self.sources.functions[id.index()].1)
                );
                (
                    name,
                    SymbolKind::Function,
                    if *result == Type::Unit { head } else { self.typed(&head, result) },
                )
            }
            Entity::Tile(..) | Entity::Unreadable => return None,
        })
    }

    fn variable(&self, Variable { name, ty, mutable, .. }: &Variable) -> (SymbolKind, String) {
        let detail = self.typed(name, ty);
        if *mutable {
            (SymbolKind::Variable, format!("var {detail}"))
        } else {
            (SymbolKind::Constant, detail)
        }
    }

    fn typed(&self, name: &str, ty: &Type) -> String {
        format!("{name}: {}", self.program.type_name(ty))
    }
}
