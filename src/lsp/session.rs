//! The life of a session with an editor, from `initialize` through `shutdown` to `exit`.

use std::io::{self, BufRead, Write};

use lsp_server::{ErrorCode, Message, Request, Response};

use super::server::Server;
use super::transport;
use crate::diagnostic::Diagnostic;

enum Stage {
    Starting,
    Serving(Server),
    ShutDown,
}

/// Serves an editor until it leaves. It is an error if it has not asked for a shutdown by then.
pub(crate) fn serve(input: impl BufRead, output: impl Write) -> Result<(), Diagnostic> {
    let cause = match converse(input, output) {
        Ok(Stage::ShutDown) => return Ok(()),
        Ok(_) => "it left without asking for a shutdown".into(),
        Err(error) => error.to_string(),
    };
    Err(Diagnostic::error("lsp", format!("the connection to the editor broke: {cause}")))
}

/// Gives the stage at which the editor left.
fn converse(mut input: impl BufRead, mut output: impl Write) -> io::Result<Stage> {
    let mut stage = Stage::Starting;
    while let Some(body) = transport::read_body(&mut input)? {
        match (transport::parse(body), &mut stage) {
            (Ok(Message::Request(request)), stage) => {
                Message::from(stage.answer(request)).write(&mut output)?;
            }
            (Ok(Message::Notification(notification)), _) if notification.method == "exit" => break,
            (Ok(Message::Notification(notification)), Stage::Serving(server)) => {
                if let Some(published) = server.handle_notification(notification) {
                    Message::from(published).write(&mut output)?;
                }
            }
            (Ok(_), _) => {}
            (Err(refusal), _) => {
                output.write_all(refusal.as_bytes())?;
                output.flush()?;
            }
        }
    }
    Ok(stage)
}

impl Stage {
    fn answer(&mut self, request: Request) -> Response {
        let (code, message) = match (&*self, request.method.as_str()) {
            (Self::Starting, "initialize") => {
                let server = Server::new(&request.params["capabilities"]);
                let introduction = server.introduction();
                *self = Self::Serving(server);
                return Response::new_ok(request.id, introduction);
            }
            (Self::Serving(_), "shutdown") => {
                *self = Self::ShutDown;
                return Response::new_ok(request.id, ());
            }
            (Self::Starting, _) => {
                (ErrorCode::ServerNotInitialized, "`initialize` must come first")
            }
            (Self::Serving(_), "initialize") => {
                (ErrorCode::InvalidRequest, "the session has begun")
            }
            (Self::Serving(server), _) => return server.answer(request),
            (Self::ShutDown, _) => (ErrorCode::InvalidRequest, "only `exit` may follow `shutdown`"),
        };
        Response::new_err(request.id, code as i32, message.into())
    }
}
