//! What an editor says that it can do, and a document's answers cut down to that.
//!
//! A document always gives its richest answer. Whatever an editor does not declare, it is taken to
//! lack, as the protocol says.

use gen_lsp_types::{
    self as lsp, CompletionItemKind, Contents, Documentation, MarkupContent, MarkupKind, SymbolKind,
};
use serde_json::{Value, json};

use super::positions::Encoding;

pub(super) struct Client {
    pub encoding: Encoding,
    markdown_in_hovers: bool,
    markdown_in_completions: bool,
    /// Whether it takes the kinds that the protocol has gained since its first version. An editor
    /// that lists its kinds promises to take any other too.
    newer_completion_kinds: bool,
    newer_symbol_kinds: bool,
    nested_symbols: bool,
    related_information: bool,
}

impl Client {
    /// Reads the capabilities as plain JSON, so that a malformed one costs none of the others.
    pub fn new(capabilities: &Value) -> Self {
        let offered = capabilities["general"]["positionEncodings"].as_array();
        let encoding = offered.into_iter().flatten().find_map(|it| Encoding::named(it.as_str()?));
        let features = &capabilities["textDocument"];
        let (completion, symbols) = (&features["completion"], &features["documentSymbol"]);
        let documentation = &completion["completionItem"]["documentationFormat"];
        Self {
            encoding: encoding.unwrap_or_default(),
            markdown_in_hovers: prefers_markdown(&features["hover"]["contentFormat"]),
            markdown_in_completions: prefers_markdown(documentation),
            newer_completion_kinds: completion["completionItemKind"]["valueSet"].is_array(),
            newer_symbol_kinds: symbols["symbolKind"]["valueSet"].is_array(),
            nested_symbols: symbols["hierarchicalDocumentSymbolSupport"] == true,
            related_information: features["publishDiagnostics"]["relatedInformation"] == true,
        }
    }

    /// An editor that cannot show the related places gets them as further lines of the message.
    pub fn diagnostic(&self, mut diagnostic: lsp::Diagnostic) -> lsp::Diagnostic {
        if !self.related_information
            && let lsp::Message::String(message) = &mut diagnostic.message
        {
            for related in diagnostic.related_information.take().into_iter().flatten() {
                let line = related.location.range.start.line + 1;
                *message += &format!("\nline {line}: {}", related.message);
            }
        }
        diagnostic
    }

    pub fn hover(&self, mut hover: lsp::Hover) -> lsp::Hover {
        if !self.markdown_in_hovers
            && let Contents::MarkupContent(content) = &mut hover.contents
        {
            *content = MarkupContent::new(MarkupKind::PlainText, plain_text(&content.value));
        }
        hover
    }

    pub fn completion(&self, mut item: lsp::CompletionItem) -> lsp::CompletionItem {
        if !self.markdown_in_completions
            && let Some(Documentation::MarkupContent(content)) = &item.documentation
        {
            item.documentation = Some(Documentation::String(plain_text(&content.value)));
        }
        if !self.newer_completion_kinds
            && let Some(CompletionItemKind::Constant | CompletionItemKind::EnumMember) = item.kind
        {
            item.kind = Some(CompletionItemKind::Value);
        }
        item
    }

    pub fn outline(&self, uri: &lsp::Uri, mut outline: Vec<lsp::DocumentSymbol>) -> Value {
        if !self.newer_symbol_kinds {
            use_first_kinds(&mut outline);
        }
        if self.nested_symbols { json!(outline) } else { json!(flattened(uri, &outline, None)) }
    }
}

/// `formats` are in the order of the editor's preference.
fn prefers_markdown(formats: &Value) -> bool {
    let mut formats = formats.as_array().into_iter().flatten();
    formats.find(|&it| it == "markdown" || it == "plaintext").is_some_and(|it| it == "markdown")
}

/// Drops the fences of code blocks. Backticks within a line stay, as they do in diagnostics.
fn plain_text(markdown: &str) -> String {
    markdown.lines().filter(|line| !line.starts_with("```")).collect::<Vec<_>>().join("\n")
}

fn use_first_kinds(symbols: &mut [lsp::DocumentSymbol]) {
    for symbol in symbols {
        symbol.kind = match symbol.kind {
            SymbolKind::Object => SymbolKind::Variable,
            SymbolKind::EnumMember => SymbolKind::Constant,
            SymbolKind::Struct => SymbolKind::Class,
            kind => kind,
        };
        use_first_kinds(symbol.children.as_deref_mut().unwrap_or_default());
    }
}

fn flattened(
    uri: &lsp::Uri,
    symbols: &[lsp::DocumentSymbol],
    container: Option<&str>,
) -> Vec<lsp::SymbolInformation> {
    let mut flat = Vec::new();
    for lsp::DocumentSymbol { name, kind, range, children, .. } in symbols {
        let location = lsp::Location { uri: uri.clone(), range: *range };
        let own =
            lsp::BaseSymbolInformation::new(name.clone(), *kind, None, container.map(Into::into));
        flat.push(lsp::SymbolInformation::new(None, location, own));
        flat.extend(flattened(uri, children.as_deref().unwrap_or_default(), Some(name)));
    }
    flat
}
