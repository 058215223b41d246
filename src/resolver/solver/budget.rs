//! The limit on the work of a resolution. It counts steps, so an answer never depends on load.

use std::cell::Cell;
use std::rc::Rc;

/// A step is about as much work as one decision of the SAT solver. This many take a few seconds.
pub const STEP_LIMIT: u64 = 50_000_000;

/// The steps that are left. Clones draw on the same count.
#[derive(Debug, Clone)]
pub struct Budget(Rc<Cell<u64>>);

#[derive(Debug, Clone, Copy)]
pub struct StepLimitExceeded;

impl Budget {
    pub fn new(steps: u64) -> Self {
        Self(Rc::new(Cell::new(steps)))
    }

    pub fn spend(&self, steps: u64) -> Result<(), StepLimitExceeded> {
        self.0.set(self.0.get().saturating_sub(steps));
        if self.0.get() > 0 { Ok(()) } else { Err(StepLimitExceeded) }
    }
}
