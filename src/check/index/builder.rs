//! Turns the recorded mentions into symbols, once every type is known.

use super::{Index, Mentions, Symbol, SymbolKind};
use crate::builtins::{Role, TABLE};
use crate::check::state::{Entity, FieldDecl, Names, Referent, Sources};
use crate::diagnostic::Span;
use crate::program::{Function, Program, Shape, Type, Variable};
use crate::syntax::ast;

pub(in crate::check) struct IndexBuilder<'c> {
    pub program: &'c Program,
    pub names: &'c Names<'c>,
    pub sources: &'c Sources<'c>,
}

impl IndexBuilder<'_> {
    pub fn build(&self, mut recorded: Mentions) -> Index {
        let mut index = Index::default();
        if !recorded.is_enabled() {
            return index;
        }
        let mut add = |referent| {
            index.symbols.push(self.symbol(referent, &recorded.names)?);
            Some(index.symbols.len() - 1)
        };
        // A name may have two meanings, as a field of the input and of the piece. The later is
        // kept.
        index.mentions = recorded
            .names
            .iter()
            .rev()
            .filter_map(|&(span, referent)| Some((span, add(referent)?)))
            .collect();
        index.mentions.sort_by_key(|(span, _)| *span);
        index.mentions.dedup_by_key(|(span, _)| *span);
        recorded.regions.sort();
        for (id, region) in recorded.regions {
            let start = if recorded.used_ahead.contains(&id) {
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
        let own = self
            .names
            .all(self.program, self.sources)
            .into_iter()
            .map(|(_, entity)| Referent::Entity(entity));
        index.global = own.chain(built_in.map(Referent::Builtin)).filter_map(add).collect();
        for (span, members) in recorded.members {
            let start = index.symbols.len();
            index.symbols.extend(
                members.into_iter().filter_map(|member| self.symbol(member, &recorded.names)),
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
        let field = |decl: &FieldDecl| {
            symbol(
                &decl.name.text,
                SymbolKind::Field,
                self.typed(&decl.name.text, &decl.ty),
                decl.doc,
                Some(decl.name.span),
            )
        };
        match referent {
            Referent::Local(id) => {
                let local = &self.program[id];
                let (kind, detail) = self.variable(local);
                symbol(&local.name, kind, detail, None, Some(local.span))
            }
            Referent::PieceField(id, position) => {
                field(self.sources.kinds[id.index()].get(position)?)
            }
            Referent::RecordField(id, position) => {
                field(self.sources.records[id.index()].fields.get(position)?)
            }
            Referent::Mark(id, position) => {
                let Shape::Picture(picture) = &self.program[id].shape else { return None };
                let (name, _) = picture.marks.get(position)?;
                let declared = mentions.iter().find(|(_, it)| matches!(*it, Referent::Mark(kind, mark) if (kind, mark) == (id, position)));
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
            Referent::Entity(Entity::Tile(id, position)) => {
                let ast::Tile { name, doc, .. } = &self.sources.tiles[id.index()].tiles[position];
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

    /// The name, the kind and the one-line declaration of a top-level entity.
    fn outline(&self, entity: Entity) -> Option<(&str, SymbolKind, String)> {
        let fields = |decls: &[FieldDecl]| {
            decls
                .iter()
                .map(|decl| self.typed(&decl.name.text, &decl.ty))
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
                let Function { name, result, body, is_memo, .. } = &program[id];
                let head = format!(
                    "{}{} {name}({})",
                    if *is_memo { "memo " } else { "" },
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
