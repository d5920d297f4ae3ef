//! The line on standard error that shows how the work goes. Off a terminal, nothing is drawn.
//!
//! The usual crate for this links the maths library, whose loading would slow every `run`.

use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use crate::system::watchdog;

const BAR_WIDTH: usize = 20;

#[derive(Default)]
pub(super) struct Progress(Mutex<Line>);

#[derive(Default)]
struct Line {
    message: String,
    /// What is on the screen, in ASCII.
    drawn: String,
}

impl Progress {
    /// Runs `work`, showing the messages that it sets, and then clears the line.
    pub fn during<T>(work: impl FnOnce(&Self) -> T) -> T {
        let progress = Arc::new(Self::default());
        if !io::stderr().is_terminal() {
            return work(&progress);
        }
        let (shown, start) = (Arc::clone(&progress), Instant::now());
        // Drawing by the clock keeps the line alive through one long run.
        let redraw = move || {
            let mut line = shown.line();
            let text = format!("{:3} s  {}", start.elapsed().as_secs(), line.message);
            line.draw(text);
            Ok(())
        };
        let result = watchdog::watch(redraw, || work(&progress));
        progress.line().draw(String::new());
        result
    }

    /// `done` is the share of the search that is over, from 0 to 1.
    pub fn searching(&self, index: usize, done: f64) {
        let bar = "=".repeat((done * BAR_WIDTH as f64) as usize);
        self.line().message = format!("[{bar:BAR_WIDTH$}] trying input {}", index + 1);
    }

    pub fn diagnosing(&self) {
        self.line().message = "trying other inputs, to tell a mistake from a habit".into();
    }

    pub fn shrinking(&self, bytes: usize) {
        self.line().message = format!("shrinking a failure of {bytes} bytes; Ctrl-C keeps it");
    }

    pub fn confirming(&self) {
        self.line().message = "running the failure once more".into();
    }

    pub fn watching(&self) {
        self.line().message = "watching the solution, to find its first difference".into();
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
            let width = self.drawn.len();
            _ = io::stderr().write_all(format!("\r{text:width$}\r").as_bytes());
            self.drawn = text;
        }
    }
}
