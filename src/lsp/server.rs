//! Speaks the protocol with an editor, on standard input and output.

use std::collections::HashMap;

use gen_lsp_types as lsp;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::document::Document;
use crate::diagnostic::Diagnostic;

/// Serves the editor on standard input and output, until it asks for a shutdown.
pub(crate) fn serve() -> Result<(), Diagnostic> {
    let (connection, threads) = Connection::stdio();
    let (id, _) = connection.initialize_start().map_err(broken)?;
    connection.initialize_finish(id, capabilities()).map_err(broken)?;
    let mut server = Server::default();
    let mut shut_down = false;
    for message in &connection.receiver {
        let reply = match message {
            Message::Request(request)
                if connection.handle_shutdown(&request).map_err(broken)? =>
            {
                shut_down = true;
                break;
            }
            Message::Request(request) => Some(server.answer(request).into()),
            Message::Notification(notification) => {
                server.handle_notification(notification).map(Message::from)
            }
            Message::Response(_) => None,
        };
        reply.map_or(Ok(()), |reply| connection.sender.send(reply)).map_err(broken)?;
    }
    drop(connection);
    threads.join().map_err(broken)?;
    if shut_down { Ok(()) } else { Err(broken("it left without asking for a shutdown")) }
}

fn capabilities() -> Value {
    json!({
        "serverInfo": { "name": "rulesim", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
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

fn broken(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("lsp", format!("the connection to the editor broke: {cause}"))
}

#[derive(Default)]
struct Server {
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
    fn answer(&self, Request { id, method, params }: Request) -> Response {
        use lsp::LspRequestMethod::*;
        let answer: fn(&Document, &RequestParams) -> Value = match method.as_str().into() {
            TextDocumentHover => |document, params| json!(document.hover(params.position)),
            TextDocumentCompletion => {
                |document, params| json!(document.completions(params.position))
            }
            TextDocumentDefinition => {
                |document, params| json!(document.definition(params.position))
            }
            TextDocumentReferences => |document, params| {
                json!(
                    document
                        .references(params.position, params.context["includeDeclaration"] == true)
                )
            },
            TextDocumentDocumentSymbol => |document, _| json!(document.outline()),
            TextDocumentFormatting => |document, _| json!(document.formatting()),
            _ => {
                let message = format!("rulesim does not answer {method}");
                return Response::new_err(id, ErrorCode::MethodNotFound as i32, message);
            }
        };
        match serde_json::from_value::<RequestParams>(params) {
            Ok(params) => {
                let document = self.documents.get(&params.text_document.uri);
                Response::new_ok(id, document.map(|document| answer(document, &params)))
            }
            Err(error) => Response::new_err(id, ErrorCode::InvalidParams as i32, error.to_string()),
        }
    }

    /// Follows a change to a document, and gives its diagnostics as they now are.
    fn handle_notification(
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
        self.documents.extend(text.map(|text| (uri.clone(), Document::new(uri.clone(), text))));
        let diagnostics = self.documents.get(&uri).map(Document::diagnostics).unwrap_or_default();
        let published = lsp::PublishDiagnosticsParams { uri, version, diagnostics };
        Some(Notification::new(TextDocumentPublishDiagnostics.to_string(), published))
    }
}

/// Parses the parameters of a notification. It has no reply, so a malformed one can only be
/// ignored.
fn read<T: DeserializeOwned>(params: Value) -> Option<T> {
    serde_json::from_value(params).ok()
}
