//! The events that the Job controller records on a Job.

use super::{ALL, wordings};

wordings! {
    pub enum JobEventReason {
        PodCreated = "the Job has created a pod" {
            r"^SuccessfulCreate$", "kubernetes pkg/controller/controller_utils.go", ALL, "SuccessfulCreate";
        }
        PodRefused = "the Job may not create its pod" {
            r"^FailedCreate$", "kubernetes pkg/controller/controller_utils.go", ALL, "FailedCreate";
        }
    }
}
