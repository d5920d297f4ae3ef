//! An editor's side of the protocol, spoken to the real program.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::{Value, json};

pub const URI: &str = "file:///%EB%AF%B8%EB%A1%9C.rules";
/// Marks the cursor in a text.
const CURSOR: char = '‸';

pub struct Editor {
    server: Child,
    replies: BufReader<ChildStdout>,
    pub capabilities: Value,
    version: i32,
    cursor: Value,
}

impl Editor {
    /// An editor that can show all that the server has.
    pub fn start() -> Self {
        let markdown = json!(["markdown", "plaintext"]);
        let kinds = json!({ "valueSet": Vec::from_iter(1..=25) });
        Self::with(json!({ "textDocument": {
            "hover": { "contentFormat": markdown },
            "completion": {
                "completionItem": { "documentationFormat": markdown },
                "completionItemKind": kinds,
            },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true, "symbolKind": kinds },
            "publishDiagnostics": { "relatedInformation": true },
        }}))
    }

    pub fn with(capabilities: Value) -> Self {
        let mut editor = Self::uninitialized();
        let introduction = editor.request("initialize", json!({ "capabilities": capabilities }));
        editor.capabilities = introduction.unwrap()["capabilities"].take();
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uninitialized() -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rulesim"));
        command.args(["lsp", "--stdio"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.stderr(Stdio::null()).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        Self { server, replies, capabilities: Value::Null, version: 0, cursor: Value::Null }
    }

    /// Opens or changes the document, and gives its diagnostics.
    pub fn write(&mut self, marked: &str) -> Value {
        let before = marked.split(CURSOR).next().unwrap();
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        self.cursor = json!({ "line": before.matches('\n').count(), "character": column });
        self.version += 1;
        let text = marked.replace(CURSOR, "");
        let mut document = json!({ "uri": URI, "version": self.version });
        if self.version == 1 {
            (document["languageId"], document["text"]) = ("rulesim".into(), text.into());
            self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        } else {
            let change = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
            self.notify("textDocument/didChange", change);
        }
        self.diagnostics()
    }

    pub fn diagnostics(&mut self) -> Value {
        let Some(Message::Notification(mut published)) = Message::read(&mut self.replies).unwrap()
        else {
            panic!("no diagnostics came");
        };
        assert_eq!(published.method, "textDocument/publishDiagnostics");
        assert_eq!(published.params["uri"], URI);
        published.params["diagnostics"].take()
    }

    /// Writes the text, and asks about its cursor.
    pub fn ask(&mut self, question: &str, marked: &str) -> Value {
        self.write(marked);
        let params = json!({
            "textDocument": { "uri": URI },
            "position": self.cursor,
            "context": { "includeDeclaration": true },
        });
        self.request(&format!("textDocument/{question}"), params).unwrap()
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.send(Request::new(7.into(), method.into(), params).into());
        let Some(Message::Response(response)) = Message::read(&mut self.replies).unwrap() else {
            panic!("no answer came to {method}");
        };
        assert_eq!(response.id, 7.into());
        response.response_result
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params).into());
    }

    pub fn send_raw(&mut self, body: &str) {
        let server = self.server.stdin.as_mut().unwrap();
        write!(server, "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    pub fn receive_raw(&mut self) -> Value {
        let headers: Vec<_> = (&mut self.replies).lines().take(2).map(Result::unwrap).collect();
        let length = headers[0].strip_prefix("Content-Length: ").unwrap().parse().unwrap();
        serde_json::from_reader((&mut self.replies).take(length)).unwrap()
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        self.server.wait().unwrap().code()
    }

    fn send(&mut self, message: Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }
}

impl Drop for Editor {
    /// Waiting closes the server's input, which ends it.
    fn drop(&mut self) {
        _ = self.server.wait();
    }
}
