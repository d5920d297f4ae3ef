//! The table of top-level names.

use super::sources::Sources;
use crate::diagnostic::Span;
use crate::program::{FunctionId, GlobalId, KindId, LayerId, Program, RecordId, TilesId};
use crate::syntax::ast;

/// What a top-level name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::check) enum Entity {
    Global(GlobalId),
    Layer(LayerId),
    Tiles(TilesId),
    /// One variant of a `tiles`, by its index.
    Tile(TilesId, usize),
    Kind(KindId),
    Record(RecordId),
    Function(FunctionId),
    /// Its declaration has an error that has been reported, so no use of it is reported.
    Unreadable,
}

#[derive(Clone, Copy)]
pub(in crate::check) struct Declared<'a> {
    pub entity: Entity,
    pub span: Span,
    pub doc: Option<&'a str>,
}

#[derive(Default)]
pub(in crate::check) struct Names<'a>(foldhash::HashMap<&'a str, Declared<'a>>);

impl<'a> Names<'a> {
    pub fn reserve(&mut self, names: usize) {
        self.0.reserve(names);
    }

    /// Declares a name unless it is taken, and gives the declaration that has it.
    pub fn declare(
        &mut self,
        name: &'a ast::Name,
        doc: Option<&'a str>,
        entity: Entity,
    ) -> Declared<'a> {
        *self.0.entry(&name.text).or_insert(Declared { entity, span: name.span, doc })
    }

    pub fn get(&self, name: &str) -> Option<&Declared<'a>> {
        self.0.get(name)
    }

    pub fn entity(&self, name: &str) -> Option<Entity> {
        self.get(name).map(|declared| declared.entity)
    }

    /// What the declaration with this very name declares, unless another took the name first.
    pub fn declared_at(&self, name: &ast::Name) -> Option<Entity> {
        let declared = self.get(&name.text)?;
        (declared.span == name.span).then_some(declared.entity)
    }

    /// Every top-level name, in an order that does not depend on hashing.
    pub fn all<'p>(&self, program: &'p Program, sources: &Sources<'p>) -> Vec<(&'p str, Entity)> {
        let Program { globals, layers, tiles, kinds, records, functions, .. } = program;
        let mut all = Vec::new();
        all.extend(
            globals.iter().zip(0..).map(|(it, id)| (&*it.name, Entity::Global(GlobalId(id)))),
        );
        all.extend(layers.iter().zip(0..).map(|(it, id)| (&*it.name, Entity::Layer(LayerId(id)))));
        all.extend(tiles.iter().zip(0..).map(|(it, id)| (&*it.name, Entity::Tiles(TilesId(id)))));
        all.extend(kinds.iter().zip(0..).map(|(it, id)| (&*it.name, Entity::Kind(KindId(id)))));
        all.extend(
            records.iter().zip(0..).map(|(it, id)| (&*it.name, Entity::Record(RecordId(id)))),
        );
        all.extend(
            functions.iter().zip(0..).map(|(it, id)| (&*it.name, Entity::Function(FunctionId(id)))),
        );
        for (source, id) in sources.tiles.iter().zip(0..) {
            let variants = source.tiles.iter().enumerate();
            all.extend(
                variants
                    .map(|(position, it)| (&*it.name.text, Entity::Tile(TilesId(id), position))),
            );
        }
        all.retain(|&(name, entity)| self.entity(name) == Some(entity));
        all
    }
}
