//! The first phase: gives every top-level name its id, and resolves the types that declarations
//! write out, so that any of them can then be used before it is checked.

use super::Checker;
use super::messages::{declared_twice, error, keyword};
use super::state::{
    DefaultValue, Entity, FieldDecl, FieldDecls, GlobalSource, RecordSource, Referent,
};
use crate::diagnostic::Span;
use crate::limits::MAX_TYPE_WIDTH;
use crate::program::{GlobalId, Layer, LayerId, Record, RecordId, Type, Variable};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    pub(super) fn declare(&mut self, file: &'a ast::File) {
        /// A guess, since a `tiles` or an `input` declares several names.
        const NAMES_PER_DECLARATION: usize = 4;
        self.names.reserve(NAMES_PER_DECLARATION * file.declarations.len());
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

    /// Refuses a second of the declarations that a file may have only once.
    fn refuse_repeats(&mut self, file: &ast::File) {
        let mut first: [Option<Span>; 7] = [None; 7];
        for declaration in &file.declarations {
            let (position, word, what) = match declaration.kind {
                ast::DeclarationKind::Run(_) => (0, "run", "one `run` block"),
                ast::DeclarationKind::Input(_) => (1, "input", "one `input` block"),
                ast::DeclarationKind::World(_) => (2, "world", "one `world`"),
                ast::DeclarationKind::Cases { .. }
                | ast::DeclarationKind::UncountedCases { .. }
                | ast::DeclarationKind::Parts(_) => (3, "cases", "either `cases` or `parts`, once"),
                ast::DeclarationKind::Legend(_) => (4, "legend", "one `legend`"),
                ast::DeclarationKind::Accept(_) => (5, "accept", "one `accept` block"),
                ast::DeclarationKind::Tests(_) => (6, "tests", "one `tests` block"),
                _ => continue,
            };
            let span = keyword(declaration.span, word);
            if let Some(earlier) = first[position].replace(span) {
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

    /// Notes what a declaration with a syntax error may have declared, so that its uses are not
    /// reported.
    fn declare_unreadable(&mut self, keyword: Option<&ast::Name>, name: Option<&'a ast::Name>) {
        self.errors.note_syntax_error();
        match (keyword.map(|word| word.text.as_str()), name) {
            (
                Some(
                    "run" | "assume" | "usually" | "generate" | "parts" | "legend" | "accept"
                    | "tests",
                ),
                _,
            ) => {}
            (
                Some(
                    "rule" | "def" | "priority" | "search" | "regions" | "plan" | "let" | "var"
                    | "layer" | "piece" | "record" | "shape" | "cases",
                ),
                Some(name),
            ) => {
                self.names.declare(name, None, Entity::Unreadable);
            }
            _ => self.errors.note_missing_names(),
        }
    }

    pub(super) fn add_name(&mut self, name: &'a ast::Name, doc: Option<&'a str>, entity: Entity) {
        self.mentions.add(name.span, Referent::Entity(entity));
        if name.text == "_" {
            return self.report(error("bad-name", name.span, "a declaration cannot be named `_`"));
        }
        let first = self.names.declare(name, doc, entity);
        match (first.entity, entity) {
            _ if first.span == name.span => {}
            // Tiles of different types may share a name, since the expected type tells them apart.
            (Entity::Tile(one, _), Entity::Tile(other, _)) if one != other => {}
            (Entity::Unreadable, _) => {}
            _ => self.report(declared_twice(name, first.span)),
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
        self.sources.records.push(RecordSource { fields: FieldDecls::default(), input });
        RecordId(self.program.records.len() as u32 - 1)
    }

    pub(super) fn set_record_fields(&mut self, id: RecordId, fields: FieldDecls<'a>) {
        for (position, decl) in fields.iter().enumerate() {
            self.mentions.add(decl.name.span, Referent::RecordField(id, position));
        }
        self.program.records[id.index()].fields = fields.iter().map(FieldDecl::variable).collect();
        self.sources.records[id.index()].fields = fields;
    }

    fn declare_types(&mut self, declaration: &'a ast::Declaration) {
        match &declaration.kind {
            ast::DeclarationKind::Global(ast::Global { name, ty: Some(ty), .. }) => {
                let ty = self.annotation(ty);
                if let Some(Entity::Global(id)) = self.names.declared_at(name) {
                    self.program.globals[id.index()].ty = ty;
                }
            }
            ast::DeclarationKind::Layer(layer) => {
                let ty = self.annotation(&layer.ty);
                if let Some(Entity::Layer(id)) = self.names.declared_at(&layer.name) {
                    self.program.layers[id.index()].ty = ty;
                }
            }
            ast::DeclarationKind::Record(record) => {
                let fields = self.field_decls(&record.fields);
                if let Some(Entity::Record(id)) = self.names.declared_at(&record.name) {
                    self.set_record_fields(id, fields);
                }
            }
            ast::DeclarationKind::Piece(piece) => {
                if let Some(Entity::Kind(id)) = self.names.declared_at(&piece.name) {
                    self.declare_members(id, piece);
                }
            }
            _ => {}
        }
    }

    pub(super) fn field_decls(
        &mut self,
        fields: impl IntoIterator<Item = &'a ast::Field>,
    ) -> FieldDecls<'a> {
        let mut decls: Vec<FieldDecl> = Vec::new();
        for field in fields {
            let (name, ty) = (&field.name, self.annotation(&field.ty));
            if decls.len() == MAX_TYPE_WIDTH {
                let message = format!("there can be at most {MAX_TYPE_WIDTH} fields or parameters");
                self.report(error("limit", name.span, message));
                break;
            }
            if let Some(first) = decls.iter().find(|decl| decl.name.text == name.text) {
                self.report(declared_twice(name, first.name.span));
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
            decls.push(FieldDecl { name, ty, default, doc: field.doc.as_deref() });
        }
        decls.into()
    }
}
