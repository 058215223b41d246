//! Pods that the API server refuses to create.

use super::{Cause, Trouble};
use crate::diagnosis::Evidence;
use crate::model::ObjectRef;
use crate::pattern;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Refusal {
    PodSecurity,
    SecurityContextConstraint,
    Quota,
    LimitRange,
    ServiceAccount(String),
    PriorityClass,
    Webhook,
    Other,
}

impl Refusal {
    /// `None` when the message is not a refusal at all.
    pub fn read(message: &str) -> Option<Self> {
        let has = |sign: &str| message.contains(sign);
        let account = pattern!(r#"serviceaccount "([^"]+)" not found"#).groups(message);
        Some(match account {
            Some([name]) => Self::ServiceAccount(name.into()),
            None if has("violates PodSecurity") => Self::PodSecurity,
            None if has("security context constraint") => Self::SecurityContextConstraint,
            None if has("exceeded quota") || has("failed quota") => Self::Quota,
            None if has(" per Container") || has(" per Pod") => Self::LimitRange,
            None if has("no PriorityClass") => Self::PriorityClass,
            None if has("admission webhook")
                || has("failed calling webhook")
                || has("AdmissionPolicy") =>
            {
                Self::Webhook
            }
            None if has("is forbidden") || has("is invalid") || has("denied") => Self::Other,
            None => return None,
        })
    }

    pub(super) fn phrase(&self) -> String {
        match self {
            Self::PodSecurity => "PodSecurity refuses it".into(),
            Self::SecurityContextConstraint => "no SecurityContextConstraint admits it".into(),
            Self::Quota => "a ResourceQuota refuses it".into(),
            Self::LimitRange => "a LimitRange refuses it".into(),
            Self::ServiceAccount(name) => format!("its ServiceAccount {name} does not exist"),
            Self::PriorityClass => "its PriorityClass does not exist".into(),
            Self::Webhook => "an admission webhook or policy refuses it".into(),
            Self::Other => "the API server refuses it".into(),
        }
    }
}

impl Trouble<'_> {
    /// From the message that `owner` got when it tried to create its pod.
    pub fn of_refusal(owner: &ObjectRef, message: &str) -> Option<Self> {
        let cause = Cause::Refused(Refusal::read(message)?);
        let own_words = message.split_once("is forbidden: ").map_or(message, |(_, words)| words);
        let evidence = vec![Evidence::new("Because", owner.clone(), own_words)];
        Some(Self { cause, pod: None, namespace: owner.namespace.clone(), evidence })
    }
}
