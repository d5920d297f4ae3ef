//! Keeps an editor's open documents, and passes each request to the one that it is about.

use std::collections::HashMap;

use gen_lsp_types as lsp;
use lsp_server::{ErrorCode, Notification, Request, Response};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::client::Client;
use super::document::Document;

pub(super) struct Server {
    client: Client,
    documents: HashMap<lsp::Uri, Document>,
}

/// The parameters that the supported requests share, as far as the answers need them.
#[derive(serde::Deserialize)]
#[serde(rename_all = "camelCase")]
struct RequestParams {
    text_document: lsp::TextDocumentIdentifier,
    #[serde(default)]
    position: lsp::Position,
    #[serde(default)]
    context: Value,
}

impl Server {
    pub fn new(client_capabilities: &Value) -> Self {
        Self { client: Client::new(client_capabilities), documents: HashMap::new() }
    }

    /// The answer to `initialize`.
    pub fn introduction(&self) -> Value {
        json!({
            "serverInfo": { "name": "rulesim", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": self.client.encoding.name(),
                "textDocumentSync": { "openClose": true, "change": lsp::TextDocumentSyncKind::Full },
                "completionProvider": { "triggerCharacters": ["."] },
                "hoverProvider": true,
                "definitionProvider": true,
                "referencesProvider": true,
                "documentSymbolProvider": true,
                "documentFormattingProvider": true,
            },
        })
    }

    pub fn answer(&self, Request { id, method, params }: Request) -> Response {
        use lsp::LspRequestMethod::*;
        let answer: fn(&Client, &Document, &RequestParams) -> Value = match method.as_str().into() {
            TextDocumentHover => |client, document, params| {
                json!(document.hover(params.position).map(|hover| client.hover(hover)))
            },
            TextDocumentCompletion => |client, document, params| {
                let items = document.completions(params.position).into_iter();
                items.map(|item| json!(client.completion(item))).collect()
            },
            TextDocumentDefinition => {
                |_, document, params| json!(document.definition(params.position))
            }
            TextDocumentReferences => |_, document, params| {
                let with_definition = params.context["includeDeclaration"] == true;
                json!(document.references(params.position, with_definition))
            },
            TextDocumentDocumentSymbol => |client, document, params| {
                client.outline(&params.text_document.uri, document.outline())
            },
            TextDocumentFormatting => |_, document, _| json!(document.formatting()),
            _ => {
                let message = format!("rulesim does not answer {method}");
                return Response::new_err(id, ErrorCode::MethodNotFound as i32, message);
            }
        };
        match serde_json::from_value::<RequestParams>(params) {
            Ok(params) => {
                let document = self.documents.get(&params.text_document.uri);
                Response::new_ok(id, document.map(|it| answer(&self.client, it, &params)))
            }
            Err(error) => Response::new_err(id, ErrorCode::InvalidParams as i32, error.to_string()),
        }
    }

    /// Follows a change to a document, and gives its diagnostics as they now are.
    pub fn handle_notification(
        &mut self,
        Notification { method, params }: Notification,
    ) -> Option<Notification> {
        use lsp::LspNotificationMethod::*;
        let (uri, version, text) = match method.as_str().into() {
            TextDocumentDidOpen => {
                let opened = read::<lsp::DidOpenTextDocumentParams>(params)?.text_document;
                (opened.uri, Some(opened.version), Some(opened.text))
            }
            TextDocumentDidChange => {
                let mut changed: lsp::DidChangeTextDocumentParams = read(params)?;
                let lsp::TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(
                    whole,
                ) = changed.content_changes.pop()?
                else {
                    return None;
                };
                let document = changed.text_document;
                (document.text_document_identifier.uri, Some(document.version), Some(whole.text))
            }
            TextDocumentDidClose => {
                (read::<lsp::DidCloseTextDocumentParams>(params)?.text_document.uri, None, None)
            }
            _ => return None,
        };
        self.documents.remove(&uri);
        let open = |text| Document::new(uri.clone(), text).with_encoding(self.client.encoding);
        self.documents.extend(text.map(|text| (uri.clone(), open(text))));
        let diagnostics = self.documents.get(&uri).map(Document::diagnostics).unwrap_or_default();
        let diagnostics = diagnostics.into_iter().map(|it| self.client.diagnostic(it)).collect();
        let published = lsp::PublishDiagnosticsParams { uri, version, diagnostics };
        Some(Notification::new(TextDocumentPublishDiagnostics.to_string(), published))
    }
}

/// Parses the parameters of a notification. It has no reply, so a malformed one can only be
/// ignored.
fn read<T: DeserializeOwned>(params: Value) -> Option<T> {
    serde_json::from_value(params).ok()
}
