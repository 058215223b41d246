//! Work that several checks share, so that it is done once in a diagnosis.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use jiff::Timestamp;

use super::controller_log::ControllerLog;
use super::resolution_failure::ResolutionFailure;
use super::sync_error::SyncError;
use crate::model::{Csv, Job, Subscription};
use crate::resolver::Resolution;

#[derive(Default)]
pub struct Memos<'a> {
    pub resolution_failures: PerNamespace<Option<Rc<ResolutionFailure<'a>>>>,
    pub sync_errors: PerNamespace<Option<Rc<SyncError<'a>>>>,
    pub resolutions: PerNamespace<Option<Rc<Resolution>>>,
    /// The Jobs that have not completed, each with the Subscription that waits for it.
    pub unpack_jobs: PerNamespace<Rc<[(&'a Job, &'a Subscription)]>>,
    pub last_changes: PerNamespace<Option<Timestamp>>,
    /// By the name of the CSV that they replace.
    pub successors: PerNamespace<Rc<BTreeMap<&'a str, &'a Csv>>>,
    pub catalog_operator_log: OnceCell<ControllerLog<'a>>,
    pub olm_operator_log: OnceCell<ControllerLog<'a>>,
}

/// A value for each namespace, computed when it is first asked for.
pub struct PerNamespace<T>(RefCell<BTreeMap<String, T>>);

impl<T> Default for PerNamespace<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T: Clone> PerNamespace<T> {
    pub fn get(&self, namespace: &str, compute: impl FnOnce() -> T) -> T {
        if let Some(value) = self.0.borrow().get(namespace) {
            return value.clone();
        }
        let value = compute();
        self.0.borrow_mut().insert(namespace.into(), value.clone());
        value
    }
}
