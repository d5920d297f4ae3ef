//! The line on standard error that shows how the work goes. Off a terminal, nothing is drawn.
//!
//! The usual crate for this links the maths library, whose loading would slow every `run`.

use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use unicode_width::UnicodeWidthStr;

use crate::stress::Stage;
use crate::system::watchdog;

const BAR_WIDTH: usize = 20;

#[derive(Clone, Default)]
pub(super) struct Progress(Arc<Mutex<Line>>);

#[derive(Default)]
struct Line {
    /// What the work is on, if there are several things.
    heading: String,
    message: String,
    /// What is on the screen.
    drawn: String,
}

impl Progress {
    /// Runs `work`, showing the stages that are reported meanwhile, and then clears the line.
    pub fn during<T>(&self, work: impl FnOnce() -> T) -> T {
        if !io::stderr().is_terminal() {
            return work();
        }
        let (shown, start) = (self.clone(), Instant::now());
        // Drawing by the clock keeps the line alive through one long run.
        let redraw = move || {
            let mut line = shown.line();
            let text =
                format!("{:3} s  {}{}", start.elapsed().as_secs(), line.heading, line.message);
            line.draw(text);
            Ok(())
        };
        let result = watchdog::watch(redraw, work);
        self.line().draw(String::new());
        result
    }

    pub fn begin(&self, heading: String) {
        self.line().heading = heading;
    }

    pub fn say(&self, message: &str) {
        message.clone_into(&mut self.line().message);
    }

    /// `done` is the share of the work that is over.
    pub fn show_bar(&self, done: f64, message: &str) {
        let bar = "=".repeat((done * BAR_WIDTH as f64) as usize);
        self.say(&format!("[{bar:BAR_WIDTH$}] {message}"));
    }

    pub fn report(&self, stage: Stage) {
        self.line().message = match stage {
            Stage::Searching { input, done } => {
                return self.show_bar(done, &format!("trying input {input}"));
            }
            Stage::Diagnosing => "trying other inputs, to tell a mistake from a habit".into(),
            Stage::Shrinking { bytes } => {
                format!("shrinking a failure of {bytes} bytes; Ctrl-C keeps it")
            }
            Stage::Confirming => "running the failure once more".into(),
            Stage::Watching => "watching the solution, to find its first difference".into(),
        };
    }

    fn line(&self) -> MutexGuard<'_, Line> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Line {
    /// Overwrites the old text with spaces, since not every console knows the code that clears a
    /// line.
    fn draw(&mut self, text: String) {
        if text != self.drawn {
            let padding = " ".repeat(self.drawn.width().saturating_sub(text.width()));
            _ = io::stderr().write_all(format!("\r{text}{padding}\r").as_bytes());
            self.drawn = text;
        }
    }
}
