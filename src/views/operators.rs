//! A cluster's operators, held apart from its snapshot so that other catalogs can be tried on them.

use std::collections::BTreeMap;

use super::Observation;
use crate::diagnosis::readable::scope_is_readable;
use crate::diagnosis::{Context, Options};
use crate::model::{ClusterExtension, Gates, Key, Object, Reader, Skipped, Subscription};
use crate::resolver::InstalledCsv;
use crate::resolver::upgrades::{BundleVersion, Subscriber};

#[derive(Debug, Clone, Default)]
pub struct ClusterOperators {
    /// `None` for packages that the user named.
    pub observed: Option<Observation>,
    pub subscribers: Vec<Subscriber>,
    /// By namespace, without those that are being replaced.
    pub csvs: BTreeMap<String, Vec<InstalledCsv>>,
    /// The image of each catalog, or an empty name. The highest priority comes first.
    pub images: Vec<(Key, String)>,
    pub is_complete: bool,
    pub skipped: Vec<Skipped>,
}

impl ClusterOperators {
    pub fn read(reader: &Reader, options: &Options) -> Self {
        let cx = Context::new(reader, options);
        let mut csvs: BTreeMap<String, Vec<InstalledCsv>> = BTreeMap::new();
        for csv in cx.csvs().filter(|csv| !csv.is_being_replaced() && csv.name() != "packageserver")
        {
            let owners: Vec<_> = cx.subscriptions_of_csv(csv).into_iter().cloned().collect();
            let installed = InstalledCsv::read(csv, &owners).ok();
            csvs.entry(csv.namespace().to_owned()).or_default().extend(installed);
        }
        let subscribers =
            (cx.subscriptions().map(|subscription| of_subscription(&cx, subscription)))
                .chain(cx.extensions().map(|extension| of_extension(&cx, extension)))
                .collect();
        let of_v0 = cx.objects.catalogs.seen().map(|c| (c.spec.priority, c.key(), &*c.spec.image));
        let of_v1 =
            cx.objects.cluster_catalogs.seen().map(|c| (c.spec.priority, c.key(), c.image()));
        let mut images: Vec<_> = of_v0.chain(of_v1).collect();
        images.sort_by_key(|(priority, ..)| std::cmp::Reverse(*priority));
        let is_unseen = |subscription: &Subscription| {
            cx.objects.catalogs.at(&subscription.catalog()).is_unknown()
        };
        let is_complete = scope_is_readable(&cx) && !cx.subscriptions().any(is_unseen);
        let mut skipped = reader.skipped();
        // Whatever else is missing decides nothing here.
        skipped.retain(|_| !is_complete);
        Self {
            observed: Some(Observation {
                observed_at: reader.snapshot.now,
                source: reader.snapshot.origin.clone(),
            }),
            subscribers,
            csvs,
            images: images.into_iter().map(|(_, key, image)| (key, image.to_owned())).collect(),
            is_complete,
            skipped,
        }
    }

    /// `None` if the catalog was not seen.
    pub fn image_of(&self, catalog: &Key) -> Option<&str> {
        self.images.iter().find(|(key, _)| key == catalog).map(|(_, image)| &**image)
    }

    pub fn is_used(&self, catalog: &Key) -> bool {
        self.subscribers.iter().any(|subscriber| subscriber.catalogs.contains(catalog))
    }

    /// The CSVs that no Subscription owns, each with its namespace.
    pub fn unowned(&self) -> impl Iterator<Item = (&str, &InstalledCsv)> {
        let all = self
            .csvs
            .iter()
            .flat_map(|(namespace, csvs)| csvs.iter().map(move |csv| (&**namespace, csv)));
        all.filter(|(namespace, csv)| {
            !self.subscribers.iter().any(|one| {
                one.object.namespace == *namespace
                    && one.installed.as_ref().is_some_and(|own| own.csv == csv.name)
            })
        })
    }

    pub fn csv_of(&self, subscriber: &Subscriber) -> Option<&InstalledCsv> {
        let name = &subscriber.installed.as_ref()?.csv;
        self.csvs.get(&subscriber.object.namespace)?.iter().find(|csv| csv.name == *name)
    }
}

/// An upgrade that is rolling out counts as made.
fn of_subscription(cx: &Context, subscription: &Subscription) -> Subscriber {
    let spec = &subscription.spec;
    let csv = cx.csv_of(subscription).found().or_else(|| cx.installed_csv(subscription));
    let named = || subscription.installed_csv().map(|name| BundleVersion::new(name, ""));
    Subscriber {
        object: subscription.reference(),
        package: spec.package.clone(),
        channels: Vec::from_iter(Some(spec.channel.clone()).filter(|name| !name.is_empty())),
        catalogs: vec![subscription.catalog()],
        installed: csv.map(BundleVersion::installed).or_else(named),
        starting_csv: spec.starting_csv.clone(),
        v1: None,
    }
}

fn of_extension(cx: &Context, extension: &ClusterExtension) -> Subscriber {
    let filter = extension.filter();
    let catalogs = cx.objects.cluster_catalogs.seen().filter(|catalog| extension.reads(catalog));
    Subscriber {
        object: extension.reference(),
        package: filter.package.clone(),
        channels: filter.channels.clone(),
        catalogs: catalogs.map(Object::key).collect(),
        installed: extension.installed().map(BundleVersion::from),
        starting_csv: String::new(),
        v1: Some((filter.clone(), Gates::detect(cx.objects))),
    }
}
