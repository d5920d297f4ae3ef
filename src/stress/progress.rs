//! The line on standard error that shows how the work goes. Off a terminal, nothing is drawn.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const STEPS: u64 = 1000;
/// Redrawing by the clock keeps the line alive through one long run.
const REDRAW: Duration = Duration::from_millis(100);

/// The line is cleared when this is dropped.
pub(super) struct Progress(ProgressBar);

impl Progress {
    pub fn new() -> Self {
        let bar = ProgressBar::new(STEPS).with_finish(ProgressFinish::AndClear);
        bar.set_style(style("{spinner} [{bar:30}] {msg} ({elapsed})"));
        if !bar.is_hidden() {
            bar.enable_steady_tick(REDRAW);
        }
        Self(bar)
    }

    /// `done` runs from 0 to 1.
    pub fn searching(&self, index: usize, done: f64) {
        if !self.0.is_hidden() {
            self.0.set_position((done * STEPS as f64) as u64);
            self.0.set_message(format!("trying input {}", index + 1));
        }
    }

    pub fn shrinking(&self, bytes: usize) {
        self.say(format!(
            "found a failure; shrinking it, now {bytes} bytes (Ctrl-C keeps this one)"
        ));
    }

    pub fn confirming(&self) {
        self.say("found a failure; running it once more".into());
    }

    fn say(&self, message: String) {
        self.0.set_style(style("{spinner} {msg} ({elapsed})"));
        self.0.set_message(message);
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid").progress_chars("=> ")
}
