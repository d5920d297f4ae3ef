//! The outline of a file: its declarations, and the named parts of each.

use gen_lsp_types::{DocumentSymbol, SymbolKind};

use super::positions::Lines;
use crate::diagnostic::Span;
use crate::syntax::ast::{
    Declaration, DeclarationKind, Field, File, InputItem, MemberKind, Name, TestGroup, TestsItem,
};

pub(super) fn outline(text: &str, lines: Lines, file: &File) -> Vec<DocumentSymbol> {
    let outliner = Outliner { text, lines };
    file.declarations.iter().filter_map(|declaration| outliner.declaration(declaration)).collect()
}

struct Outliner<'a> {
    text: &'a str,
    lines: Lines<'a>,
}

impl Outliner<'_> {
    fn declaration(&self, declaration: &Declaration) -> Option<DocumentSymbol> {
        use DeclarationKind::*;
        let start = declaration.span.start as usize;
        let word = self.text[start..].split(|letter: char| !letter.is_ascii_alphabetic()).next()?;
        let keyword = Name { text: word.into(), span: Span::new(start, start + word.len()) };
        let (name, kind) = match &declaration.kind {
            Input(_) | World(_) | Run(_) | Legend(_) | Accept(_) | Tests(_) => {
                (&keyword, SymbolKind::Module)
            }
            Tiles(tiles) => (&tiles.name, SymbolKind::Enum),
            Layer(layer) => (&layer.name, SymbolKind::Array),
            Piece(piece) => (&piece.name, SymbolKind::Class),
            Record(record) => (&record.name, SymbolKind::Struct),
            Global(global) if global.mutable => (&global.name, SymbolKind::Variable),
            Global(global) => (&global.name, SymbolKind::Constant),
            Shape { name, .. } | Cases { name, .. } => (name, SymbolKind::Constant),
            Generate(generate) => {
                (generate.field.as_ref().unwrap_or(&generate.item), SymbolKind::Function)
            }
            // A declaration with a syntax error stays in the outline, so that it does not vanish
            // while it is typed.
            Error { name, .. } => (name.as_ref()?, SymbolKind::Object),
            other => (&other.signature()?.name, SymbolKind::Function),
        };
        Some(DocumentSymbol {
            detail: (name.span != keyword.span).then(|| word.into()),
            children: Some(self.parts(&declaration.kind)),
            ..self.symbol(name, kind, declaration.span)
        })
    }

    fn parts(&self, declaration: &DeclarationKind) -> Vec<DocumentSymbol> {
        let field = |field: &Field| self.symbol(&field.name, SymbolKind::Field, field.span);
        match declaration {
            DeclarationKind::Input(lines) => (lines.iter().flat_map(|line| &line.items))
                .filter_map(|item| match item {
                    InputItem::Named { name, alias, span, .. } => Some(self.symbol(
                        alias.as_ref().unwrap_or(name),
                        SymbolKind::Constant,
                        *span,
                    )),
                    InputItem::Field { field, span, .. } => {
                        Some(self.symbol(field, SymbolKind::Field, *span))
                    }
                    InputItem::Literal(_) | InputItem::BlankLine(_) => None,
                })
                .collect(),
            DeclarationKind::Tiles(tiles) => (tiles.tiles.iter())
                .map(|tile| self.symbol(&tile.name, SymbolKind::EnumMember, tile.span))
                .collect(),
            DeclarationKind::Piece(piece) => (piece.members.iter())
                .filter_map(|member| match &member.kind {
                    MemberKind::Field(own) => Some(field(own)),
                    MemberKind::Mark { name, .. } => {
                        Some(self.symbol(name, SymbolKind::Property, member.span))
                    }
                    _ => None,
                })
                .collect(),
            DeclarationKind::Tests(items) => (items.iter())
                .filter_map(|item| match item {
                    TestsItem::Group(TestGroup { name, .. }) => {
                        Some(self.symbol(name, SymbolKind::Namespace, name.span))
                    }
                    _ => None,
                })
                .collect(),
            DeclarationKind::Record(record) => record.fields.iter().map(field).collect(),
            DeclarationKind::Priority(priority) => (priority.alternatives.iter())
                .map(|alternative| {
                    self.symbol(&alternative.name, SymbolKind::Method, alternative.span)
                })
                .collect(),
            _ => Vec::new(),
        }
    }

    fn symbol(&self, name: &Name, kind: SymbolKind, whole: Span) -> DocumentSymbol {
        let [whole, own] = [whole, name.span].map(|span| self.lines.range(span));
        DocumentSymbol::new(name.text.clone(), None, kind, None, None, whole, own, None)
    }
}
