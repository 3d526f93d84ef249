//! Counting long work, for progress bars. Nothing is drawn unless the program calls [`show_bars`].
//!
//! ```
//! let bar = relata::progress::start("typing", 128);
//! for batch in [64, 64] {
//!     bar.advance(batch);
//! }
//! ```

use std::sync::{Once, OnceLock};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// A bar for shorter work would only flicker.
const PATIENCE: Duration = Duration::from_millis(500);
const TEMPLATE: &str = "{msg} [{wide_bar}] {human_pos} of {human_len}, {eta} left";

const OPEN_TEMPLATE: &str = "{msg} {human_pos} in {elapsed}";

static SCREEN: OnceLock<MultiProgress> = OnceLock::new();

/// Draws bars from now on, if standard error is a terminal.
pub fn show_bars() {
    SCREEN.get_or_init(MultiProgress::new);
}

/// Takes the bars off the screen for good.
pub fn hide_bars() {
    if let Some(screen) = SCREEN.get() {
        let _ = screen.clear();
        screen.set_draw_target(ProgressDrawTarget::hidden());
    }
}

/// Takes the bars off the screen while `print` writes to it. `print` must not advance a bar.
pub fn between_bars<T>(print: impl FnOnce() -> T) -> T {
    match SCREEN.get() {
        Some(screen) => screen.suspend(print),
        None => print(),
    }
}

/// One piece of work. Its bar goes when this is dropped.
pub struct Bar {
    bar: ProgressBar,
    shown: Once,
}

/// Starts counting `total` steps of some work, named by a word or two such as `typing`. Without a total,
/// no time left is shown.
#[must_use]
pub fn start(work: &str, total: impl Into<Option<usize>>) -> Bar {
    let total = total.into().map(|total| total as u64);
    let style = ProgressStyle::with_template(if total.is_some() { TEMPLATE } else { OPEN_TEMPLATE })
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden())
        .with_style(style.progress_chars("=> "))
        .with_message(work.to_owned())
        .with_finish(ProgressFinish::AndClear);
    Bar { bar, shown: Once::new() }
}

impl Bar {
    /// Counts finished steps, from any thread.
    pub fn advance(&self, steps: usize) {
        let Some(screen) = SCREEN.get().filter(|screen| !screen.is_hidden()) else { return };
        if !self.shown.is_completed() && self.bar.elapsed() > PATIENCE {
            self.shown.call_once(|| drop(screen.add(self.bar.clone())));
        }
        self.bar.inc(steps as u64);
    }
}
