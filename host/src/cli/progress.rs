//! A progress bar on standard error, for work that turns out to be long.

use std::io::{self, IsTerminal};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use liegauge::progress::{self, Observer};

/// Work shorter than this shows nothing.
const PATIENCE: Duration = Duration::from_millis(300);

struct Bar(ProgressBar);

impl Observer for Bar {
    fn start(&self, label: &str, total: usize) {
        self.0.reset();
        self.0.set_length(total as u64);
        self.0.set_message(label.to_owned());
    }

    fn advance(&self, steps: usize) {
        if self.0.is_hidden() && self.0.elapsed() > PATIENCE {
            self.0.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.0.inc(steps as u64);
    }

    fn finish(&self) {
        self.0.finish_and_clear();
        self.0.set_draw_target(ProgressDrawTarget::hidden());
    }
}

pub fn show_on_terminal() {
    if io::stderr().is_terminal() {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%, {eta} left");
        progress::observe(Bar(
            ProgressBar::hidden().with_style(style.expect("the template is valid"))
        ));
    }
}
