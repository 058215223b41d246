//! The time that a run has left, and each call's share of it.

use std::cell::Cell;
use std::time::{Duration, Instant};

/// Stands for "no limit", and is short enough to add to any instant.
const A_YEAR: Duration = Duration::from_secs(365 * 24 * 3600);

#[derive(Debug)]
pub struct Deadline {
    whole: Duration,
    per_call: Duration,
    end: Cell<Instant>,
}

impl Deadline {
    /// Zero means no limit, as in kubectl.
    pub fn new(whole: Duration, per_call: Duration) -> Self {
        let bounded = |limit: Duration| if limit.is_zero() { A_YEAR } else { limit.min(A_YEAR) };
        let whole = bounded(whole);
        Self { whole, per_call: bounded(per_call), end: Cell::new(Instant::now() + whole) }
    }

    pub fn restart(&self) {
        self.end.set(Instant::now() + self.whole);
    }

    pub fn whole(&self) -> Duration {
        self.whole
    }

    pub fn left(&self) -> Duration {
        self.end.get().saturating_duration_since(Instant::now())
    }

    /// For a call without which there is no report. The rest is for printing one.
    pub fn most(&self) -> Duration {
        self.left().mul_f64(0.9).min(self.per_call)
    }

    /// For any other call: if it hangs, later ones still get their turn.
    pub fn share(&self) -> Duration {
        (self.left() / 2).min(self.per_call)
    }

    /// A bundle stream may outlast the run's limit. The calls that depend on it then need some time.
    pub fn allow_for_stream(&self, took: Duration) {
        let grace = took.min(self.whole / 3);
        self.end.set(self.end.get().max(Instant::now() + grace));
    }
}
