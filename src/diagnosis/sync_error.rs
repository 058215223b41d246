//! An error that stops OLM after it has resolved a namespace, and before there is a plan.

use super::finding::Evidence;
use crate::messages::Message;
use crate::messages::catalog_operator::{InnermostError, InstallStage};
use crate::model::Subscription;

pub struct SyncError<'a> {
    /// The one that is most likely to wait for the plan.
    pub subscription: &'a Subscription,
    pub message: String,
    pub evidence: Evidence,
}

impl SyncError<'_> {
    pub fn innermost(&self) -> InnermostError<'_> {
        InnermostError::parse(&self.message)
    }

    pub fn stage(&self) -> Option<InstallStage> {
        InstallStage::of(&self.message)
    }
}
