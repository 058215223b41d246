//! An operator of either OLM, by its package.

use super::Context;
use crate::model::{ClusterExtension, Object, ObjectRef, Subscription};

pub struct Operator<'a> {
    /// Its Subscription or ClusterExtension, or a CSV that has neither.
    pub object: ObjectRef,
    pub namespace: &'a str,
    /// The name of its CSV, if nothing records the package.
    pub package: String,
    /// `None` if none is installed, or its CSV could not be read.
    pub version: Option<&'a str>,
    pub subscription: Option<&'a Subscription>,
    pub extension: Option<&'a ClusterExtension>,
}

impl<'a> Operator<'a> {
    pub fn all(cx: &Context<'a>) -> Vec<Self> {
        let unsubscribed = cx
            .csvs()
            .filter(|csv| cx.subscriptions_of_csv(csv).is_empty() && !csv.is_being_replaced());
        let unsubscribed = unsubscribed.map(|csv| Self {
            object: csv.reference(),
            namespace: csv.namespace(),
            package: csv.package().unwrap_or_else(|| csv.name().into()),
            version: Some(&csv.spec.version),
            subscription: None,
            extension: None,
        });
        let subscribed = cx.subscriptions().map(|subscription| Self {
            object: subscription.reference(),
            namespace: subscription.namespace(),
            package: subscription.spec.package.clone(),
            version: cx.installed_csv(subscription).map(|csv| csv.spec.version.as_str()),
            subscription: Some(subscription),
            extension: None,
        });
        let extensions = cx.extensions().map(|extension| Self {
            object: extension.reference(),
            namespace: &extension.spec.namespace,
            package: extension.filter().package.clone(),
            version: extension.installed().map(|bundle| bundle.version.as_str()),
            subscription: None,
            extension: Some(extension),
        });
        unsubscribed.chain(subscribed).chain(extensions).collect()
    }
}
