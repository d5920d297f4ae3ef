//! Gives every top-level name its id, and every declaration the types that it spells out.

use super::declarations::Geometry;
use super::index::Referent;
use super::{Checker, advice, error};
use crate::diagnostic::Span;
use crate::limits::MAX_TYPE_WIDTH;
use crate::program::{
    Expr, FunctionId, GlobalId, KindId, Layer, LayerId, Program, Record, RecordId, TilesId, Type,
    Variable,
};
use crate::syntax::ast;

/// How the name of a record starts, if the input declares it without one.
pub(super) const UNNAMED_RECORD: &str = "line of ";

/// What a top-level name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Entity {
    Global(GlobalId),
    Layer(LayerId),
    Tiles(TilesId),
    Tile(TilesId, usize),
    Kind(KindId),
    Record(RecordId),
    Function(FunctionId),
    /// Its declaration has a syntax error.
    Unreadable,
}

#[derive(Clone, Copy)]
pub(super) struct Declared<'a> {
    pub entity: Entity,
    pub span: Span,
    pub doc: Option<&'a str>,
}

/// What is known of each id besides its entry in the program. The lists run parallel to those.
#[derive(Default)]
pub(super) struct Sources<'a> {
    pub globals: Vec<GlobalSource<'a>>,
    pub functions: Vec<(&'a ast::Declaration, Slots<'a>)>,
    pub tiles: Vec<&'a ast::Tiles>,
    pub kinds: Vec<Slots<'a>>,
    pub records: Vec<RecordSource<'a>>,
    pub defaults: Vec<DefaultValue<'a>>,
    pub world: Option<Geometry>,
    /// The keys of each family of faces.
    pub families: Vec<(GlobalId, Expr)>,
    /// The value of each top-level `let` that is known before the input is.
    pub constants: foldhash::HashMap<GlobalId, Expr>,
}

#[derive(Clone, Copy)]
pub(super) enum GlobalSource<'a> {
    Value(&'a ast::Global),
    /// The item of the input with this index reads it.
    Input(usize),
    Cases,
    /// With the keys of a family.
    Face(Option<&'a ast::Expr>),
    Shape(&'a ast::Picture, Option<&'a ast::Expr>),
}

pub(super) struct RecordSource<'a> {
    pub fields: Slots<'a>,
    /// The item of the input that tells its fields, unless `record` does.
    pub input: Option<usize>,
}

pub(super) type Slots<'a> = std::rc::Rc<[Slot<'a>]>;

/// A parameter, or a field of a record or a piece.
pub(super) struct Slot<'a> {
    pub name: &'a ast::Name,
    pub ty: Type,
    /// An index into [`Sources::defaults`].
    pub default: Option<usize>,
    pub doc: Option<&'a str>,
}

pub(super) struct DefaultValue<'a> {
    pub name: &'a ast::Name,
    pub source: &'a ast::Expr,
    pub ty: Type,
    /// Binds no local, so it may be copied.
    pub value: Option<Expr>,
}

impl<'a> Checker<'a> {
    pub(super) fn declare(&mut self, file: &'a ast::File) {
        self.names.reserve(4 * file.declarations.len());
        self.refuse_repeats(file);
        for declaration in &file.declarations {
            self.declare_names(declaration);
        }
        // An item of the input may fill a layer, a piece or a record that is declared below it.
        for declaration in &file.declarations {
            if let ast::DeclarationKind::Input(lines) = &declaration.kind {
                self.declare_input(lines);
                break;
            }
        }
        for declaration in &file.declarations {
            self.declare_types(declaration);
        }
        self.declare_signatures();
        self.refuse_recursive_records();
    }

    pub(super) fn entity(&self, name: &str) -> Option<Entity> {
        self.names.get(name).map(|declared| declared.entity)
    }

    /// Every top-level name.
    pub(super) fn entities(&self) -> Vec<(&str, Entity)> {
        let Program { globals, layers, tiles, kinds, records, functions, .. } = &self.program;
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
        for (source, id) in self.sources.tiles.iter().zip(0..) {
            let variants = source.tiles.iter().enumerate();
            all.extend(
                variants.map(|(place, it)| (&*it.name.text, Entity::Tile(TilesId(id), place))),
            );
        }
        all.retain(|&(name, entity)| self.entity(name) == Some(entity));
        all
    }

    /// What a name was declared as, unless another declaration took the name first.
    pub(super) fn entity_of(&self, name: &ast::Name) -> Option<Entity> {
        let declared = self.names.get(name.text.as_str())?;
        (declared.span == name.span).then_some(declared.entity)
    }

    fn refuse_repeats(&mut self, file: &ast::File) {
        let mut first: [Option<Span>; 4] = [None; 4];
        for declaration in &file.declarations {
            let (place, word, what) = match declaration.kind {
                ast::DeclarationKind::Run(_) => (0, "run", "one `run` block"),
                ast::DeclarationKind::Input(_) => (1, "input", "one `input` block"),
                ast::DeclarationKind::World(_) => (2, "world", "one `world`"),
                ast::DeclarationKind::Cases { .. } | ast::DeclarationKind::Parts(_) => {
                    (3, "cases", "either `cases` or `parts`, once")
                }
                _ => continue,
            };
            let span = keyword(declaration.span, word);
            if let Some(earlier) = first[place].replace(span) {
                let message = format!("a file has only {what}");
                self.report(error("duplicate", span, message).at(earlier, "there is one here"));
            }
        }
    }

    fn declare_names(&mut self, declaration: &'a ast::Declaration) {
        let doc = declaration.doc.as_deref();
        match &declaration.kind {
            ast::DeclarationKind::Global(global) => {
                let id =
                    self.add_global(&global.name, doc, GlobalSource::Value(global), Type::Unknown);
                self.program.globals[id.index()].mutable = global.mutable;
            }
            ast::DeclarationKind::Cases { name, .. } => {
                self.add_global(name, doc, GlobalSource::Cases, Type::Int);
            }
            ast::DeclarationKind::Shape { name, facing, picture } => {
                self.add_global(
                    name,
                    doc,
                    GlobalSource::Shape(picture, facing.as_ref()),
                    Type::Shape,
                );
            }
            ast::DeclarationKind::World(world) => self.declare_world(world),
            ast::DeclarationKind::Tiles(tiles) => self.declare_tiles(tiles, doc),
            ast::DeclarationKind::Layer(ast::Layer { name, .. }) => {
                self.add_name(name, doc, Entity::Layer(LayerId(self.program.layers.len() as u32)));
                let (name, span) = (name.text.clone(), name.span);
                let layer = Layer { name, ty: Type::Unknown, default: None, outside: None, span };
                self.program.layers.push(layer);
            }
            ast::DeclarationKind::Piece(piece) => self.declare_piece(piece, doc),
            ast::DeclarationKind::Record(record) => {
                let id = self.add_record(&record.name.text, None);
                self.add_name(&record.name, doc, Entity::Record(id));
            }
            ast::DeclarationKind::Error { keyword, name } => {
                self.declare_unreadable(keyword.as_ref(), name.as_ref())
            }
            _ => self.declare_function(declaration),
        }
    }

    fn declare_unreadable(&mut self, keyword: Option<&ast::Name>, name: Option<&'a ast::Name>) {
        self.incomplete = true;
        match (keyword.map(|word| word.text.as_str()), name) {
            (Some("run" | "assume" | "generate" | "parts"), _) => {}
            (
                Some(
                    "rule" | "def" | "priority" | "search" | "regions" | "plan" | "let" | "var"
                    | "layer" | "piece" | "record" | "shape" | "cases",
                ),
                Some(name),
            ) => {
                let declared = Declared { entity: Entity::Unreadable, span: name.span, doc: None };
                self.names.entry(&name.text).or_insert(declared);
            }
            _ => self.names_missing = true,
        }
    }

    pub(super) fn add_name(&mut self, name: &'a ast::Name, doc: Option<&'a str>, entity: Entity) {
        self.note(name.span, Referent::Entity(entity));
        if name.text == "_" {
            return self.report(error("bad-name", name.span, "a declaration cannot be named `_`"));
        }
        let first =
            *self.names.entry(&name.text).or_insert(Declared { entity, span: name.span, doc });
        match (first.entity, entity) {
            _ if first.span == name.span => {}
            // The type that is expected tells such tiles apart.
            (Entity::Tile(one, _), Entity::Tile(other, _)) if one != other => {}
            (Entity::Unreadable, _) => {}
            _ => self.report(advice::declared_twice(name, first.span)),
        }
    }

    pub(super) fn add_global(
        &mut self,
        name: &'a ast::Name,
        doc: Option<&'a str>,
        source: GlobalSource<'a>,
        ty: Type,
    ) -> GlobalId {
        let id = GlobalId(self.program.globals.len() as u32);
        self.program.globals.push(Variable {
            name: name.text.clone(),
            ty,
            mutable: false,
            span: name.span,
        });
        self.sources.globals.push(source);
        self.add_name(name, doc, Entity::Global(id));
        id
    }

    pub(super) fn add_record(&mut self, name: &str, input: Option<usize>) -> RecordId {
        self.program.records.push(Record { name: name.to_owned(), fields: Vec::new() });
        self.sources.records.push(RecordSource { fields: Slots::default(), input });
        RecordId(self.program.records.len() as u32 - 1)
    }

    pub(super) fn set_record_fields(&mut self, id: RecordId, fields: Slots<'a>) {
        for (place, slot) in fields.iter().enumerate() {
            self.note(slot.name.span, Referent::RecordField(id, place));
        }
        self.program.records[id.index()].fields = fields.iter().map(Slot::variable).collect();
        self.sources.records[id.index()].fields = fields;
    }

    fn declare_types(&mut self, declaration: &'a ast::Declaration) {
        match &declaration.kind {
            ast::DeclarationKind::Global(ast::Global { name, ty: Some(ty), .. }) => {
                let ty = self.annotation(ty);
                if let Some(Entity::Global(id)) = self.entity_of(name) {
                    self.program.globals[id.index()].ty = ty;
                }
            }
            ast::DeclarationKind::Layer(layer) => {
                let ty = self.annotation(&layer.ty);
                if let Some(Entity::Layer(id)) = self.entity_of(&layer.name) {
                    self.program.layers[id.index()].ty = ty;
                }
            }
            ast::DeclarationKind::Record(record) => {
                let fields = self.slots(&record.fields);
                if let Some(Entity::Record(id)) = self.entity_of(&record.name) {
                    self.set_record_fields(id, fields);
                }
            }
            ast::DeclarationKind::Piece(piece) => {
                if let Some(Entity::Kind(id)) = self.entity_of(&piece.name) {
                    self.declare_members(id, piece);
                }
            }
            _ => {}
        }
    }

    pub(super) fn slots(&mut self, fields: impl IntoIterator<Item = &'a ast::Field>) -> Slots<'a> {
        let mut slots: Vec<Slot> = Vec::new();
        for field in fields {
            let (name, ty) = (&field.name, self.annotation(&field.ty));
            if slots.len() == MAX_TYPE_WIDTH {
                let message = format!("there can be at most {MAX_TYPE_WIDTH} fields or parameters");
                self.report(error("limit", name.span, message));
                break;
            }
            if let Some(first) = slots.iter().find(|slot| slot.name.text == name.text) {
                self.report(advice::declared_twice(name, first.name.span));
                continue;
            }
            let default = field.default.as_ref().map(|source| {
                self.sources.defaults.push(DefaultValue {
                    name,
                    source,
                    ty: ty.clone(),
                    value: None,
                });
                self.sources.defaults.len() - 1
            });
            slots.push(Slot { name, ty, default, doc: field.doc.as_deref() });
        }
        slots.into()
    }
}

impl Slot<'_> {
    pub fn variable(&self) -> Variable {
        let (name, span) = (self.name.text.clone(), self.name.span);
        Variable { name, ty: self.ty.clone(), mutable: false, span }
    }
}

/// The span of the word that opens a construct.
pub(super) fn keyword(construct: Span, word: &str) -> Span {
    Span { end: construct.end.min(construct.start + word.len() as u32), ..construct }
}
