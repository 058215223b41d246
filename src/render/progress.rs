//! The one line on stderr that says what a run is busy with.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::model::text::printable;

/// Draws only on a terminal, and only once there is something to say.
#[derive(Debug, Clone)]
pub struct Spinner {
    bar: Arc<Mutex<Option<ProgressBar>>>,
    started: Instant,
}

impl Default for Spinner {
    fn default() -> Self {
        Self { bar: Arc::default(), started: Instant::now() }
    }
}

impl Spinner {
    pub fn say(&self, message: &str) {
        let mut bar = self.bar.lock().unwrap_or_else(PoisonError::into_inner);
        let bar = bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}");
            let style = style.unwrap_or_else(|_| ProgressStyle::default_spinner());
            let bar =
                ProgressBar::new_spinner().with_style(style).with_elapsed(self.started.elapsed());
            bar.enable_steady_tick(Duration::from_millis(100));
            bar
        });
        bar.set_message(printable(message).into_owned());
    }

    /// Call before printing anything else.
    pub fn clear(&self) {
        if let Some(bar) = self.bar.lock().unwrap_or_else(PoisonError::into_inner).take() {
            bar.finish_and_clear();
        }
    }
}
