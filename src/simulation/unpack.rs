//! The Jobs that unpack bundles (`ConfigMapUnpacker.UnpackBundle`).

use super::Unknown;
use super::resolution::{UNPACK_FAILED, UNPACKING};
use super::simulator::Simulator;
use crate::model::{Condition, InstallPlan, Job, Key, Object, Objects, OperatorGroup};
use crate::resolver::Install;

const RETRY: &str = "operatorframework.io/bundle-unpack-min-retry-interval";

impl Simulator<'_> {
    /// The condition that the Subscriptions get, if the bundle is not unpacked.
    pub fn unpack(&mut self, namespace: &str, install: &Install) -> Option<Condition> {
        let image = self.read(|copy| {
            let package = copy.content_at_hand(&install.catalog)?.packages.get(&install.package)?;
            Some(package.bundles.get(&install.csv)?.image.clone())
        })?;
        let job = self.blocking_job(namespace, &Key::new(&install.catalog.namespace, &image))?;
        let mut subscriptions = self.objects().subscriptions.seen_in(namespace);
        let failure = job.status.conditions.if_true("Failed");
        let kind = if failure.is_some() { UNPACK_FAILED } else { UNPACKING };
        let said = subscriptions.find_map(|one| one.status.conditions.if_true(kind));
        Some(said.cloned().unwrap_or_else(|| match failure {
            Some(end) => {
                let message = format!(
                    "bundle unpacking failed. Reason: {}, and Message: {}",
                    end.reason, end.message
                );
                self.condition(kind, true, kind, &message)
            }
            None => self.condition(kind, true, "UnpackingInProgress", ""),
        }))
    }

    /// Before OpenShift 4.14 the plan comes first, and waits for its bundles.
    pub fn is_unpacked(&mut self, plan: &InstallPlan) -> bool {
        let lookups = plan.status.bundle_lookups.iter();
        let mut pending =
            lookups.filter(|lookup| lookup.conditions.0.iter().any(|one| one.status == "True"));
        pending.all(|lookup| {
            let image = Key::new(&lookup.catalog_source_ref.namespace, &lookup.path);
            self.blocking_job(plan.namespace(), &image).is_none()
        })
    }

    /// `image` is in the catalog's namespace. Why a Job failed lies outside the cluster, as a rule,
    /// so the outcome of another try is unknown.
    fn blocking_job(&mut self, namespace: &str, image: &Key) -> Option<Job> {
        if image.name.is_empty() {
            return None;
        }
        self.reader.want_list::<Job>(&image.namespace);
        if !self.reader.index().unfinished_bundles.contains(image) {
            return None;
        }
        let job = unfinished_job(self.objects(), image).cloned();
        let has_retry = |group: &OperatorGroup| group.annotation(RETRY).is_some();
        let is_retried = self.objects().groups.seen_in(namespace).any(has_retry)
            && !self.before.groups.seen_in(namespace).any(has_retry);
        match job {
            Some(job) if !is_retried => return Some(job),
            Some(job) => self.remove(&job.reference()),
            None => {}
        }
        self.unknown(Unknown::Unpack(image.name.clone()));
        None
    }

    pub fn has_unfinished_jobs(&self, namespace: &str) -> bool {
        let places = self.reader.layout.catalog_namespaces(&self.result.snapshot, namespace);
        let mut bundles = self.reader.index().unfinished_bundles.iter();
        bundles.any(|image| {
            places.contains(&&*image.namespace) && unfinished_job(self.objects(), image).is_some()
        })
    }

    /// Nothing tells OLM that a Job was deleted, but it asks every few seconds about one that runs.
    pub fn forget_job(&mut self, job: &Job) {
        if job.bundle_image().is_none() || job.is_complete() {
            return;
        }
        let is_global = job.namespace() == self.reader.layout.global_namespace;
        let unpacking = self.reader.index().unpacking.iter();
        for namespace in unpacking.filter(|one| is_global || *one == job.namespace()) {
            self.resolved.insert(namespace.clone(), None);
            self.queue_work(super::queue::Work::Namespace(namespace.clone()));
            if job.status.conditions.if_true("Failed").is_none() {
                self.wake(namespace);
            }
        }
    }
}

fn unfinished_job<'a>(objects: &'a Objects, image: &Key) -> Option<&'a Job> {
    let jobs = objects
        .jobs
        .seen_in(&image.namespace)
        .filter(|job| job.bundle_image() == Some(&image.name));
    jobs.max_by_key(|job| (job.is_complete(), job.created())).filter(|job| !job.is_complete())
}
