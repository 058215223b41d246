//! `upgrades --openshift` with the catalogs of each release on the way.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::input::parse_catalog_content;
use super::output::Format;
use super::session::LoadedSource;
use super::{ExitStatus, Session};
use crate::diagnosis::Options;
use crate::model::text::list;
use crate::model::{ClusterVersion, ImageName, Key, Skipped, Unchecked};
use crate::render::resolution;
use crate::resolver::upgrades::OpenShiftVersion;
use crate::views::Envelope;
use crate::views::operators::ClusterOperators;
use crate::views::releases::{self, ReleaseContent, ReleaseStanding};

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct ReleaseFlags {
    /// With --openshift: pull each catalog's image for every release on the way, by its tag v4.N
    #[arg(long, requires = "openshift", conflicts_with = "contexts")]
    pull: bool,
    /// With --openshift: a catalog's content under one release (repeatable)
    #[arg(long, value_name = "4.N:NAMESPACE/NAME=CONTENT", value_parser = parse_release)]
    #[arg(requires = "openshift", conflicts_with = "contexts")]
    catalog_at: Vec<(OpenShiftVersion, Key, PathBuf)>,
}

impl ReleaseFlags {
    pub fn is_given(&self) -> bool {
        self.pull || !self.catalog_at.is_empty()
    }

    pub fn run(
        &self,
        target: OpenShiftVersion,
        (format, with_headers): (Format, bool),
        session: &Session,
        mut loaded: LoadedSource,
    ) -> Result<ExitStatus> {
        let options = Options { namespace: loaded.namespace.clone(), ..Options::default() };
        let Envelope { body: (cluster, served), observed, mut skipped, .. } =
            loaded.view(|reader| {
                let cluster = ClusterOperators::read(reader, &options);
                reader.want_list::<ClusterVersion>("");
                let used = cluster.images.iter().filter(|(key, _)| cluster.is_used(key));
                let served: BTreeMap<_, _> =
                    used.map(|(key, _)| (key.clone(), reader.content(key).cloned())).collect();
                Envelope::new(reader, (cluster, served))
            });
        skipped.retain(|gap| !cluster.is_complete || matches!(gap.what, Unchecked::Content(_)));
        let of_cluster = loaded.snapshot.openshift_release().map(OpenShiftVersion::from);
        let of_tags = served.keys().filter_map(|key| release_in(cluster.image_of(key)?)).min();
        let of_flags = self.catalog_at.iter().filter_map(|(release, ..)| release.previous()).min();
        let current = of_cluster.or(of_tags).or(of_flags);
        let current = current.context(
            "the cluster's release is unknown: it has no ClusterVersion, and no catalog a tag v4.N",
        )?;
        let way = current
            .way_to(target)
            .with_context(|| format!("no upgrade leads from OpenShift {current} to {target}"))?;
        for (release, key, _) in &self.catalog_at {
            ensure!(
                way.contains(release),
                "--catalog-at names {release}, but the releases are {}",
                list(&way)
            );
            let known = list(cluster.images.iter().map(|(key, _)| key));
            ensure!(
                cluster.image_of(key).is_some(),
                "--catalog-at names {key}, but the catalogs are {known}"
            );
        }

        let mut contents: BTreeMap<Key, Vec<ReleaseContent>> = BTreeMap::new();
        for (key, served) in served {
            let image = cluster.image_of(&key).unwrap_or_default();
            for &release in &way {
                let named =
                    self.catalog_at.iter().rfind(|(at, name, _)| (*at, name) == (release, &key));
                let retagged = retagged(image, release);
                let what = || format!("catalog {key} under {release}");
                let content = match (named, &served, retagged) {
                    (Some((.., name)), ..) => ReleaseContent::Read(Arc::new(
                        session.content().load(name).with_context(what)?,
                    )),
                    (_, Some(served), _) if release == current => {
                        ReleaseContent::Read(served.clone())
                    }
                    (_, _, None) if release != current => ReleaseContent::Unchanged,
                    (_, _, image_then) => {
                        let image = if release == current {
                            image
                        } else {
                            image_then.as_deref().unwrap_or(image)
                        };
                        let pulled = (self.pull && !image.is_empty())
                            .then(|| session.content().load(format!("docker://{image}").as_ref()));
                        match pulled.unwrap_or_else(|| {
                            Err(anyhow::anyhow!("--pull or --catalog-at reads it"))
                        }) {
                            Ok(content) => ReleaseContent::Read(Arc::new(content)),
                            Err(why) => {
                                skipped.push(Skipped::new(what(), format!("{why:#}")));
                                ReleaseContent::Unknown
                            }
                        }
                    }
                };
                contents.entry(key.clone()).or_default().push(content);
            }
        }
        let mut view = Envelope::local(releases::plan(&cluster, way, &contents));
        (view.observed, view.skipped) = (observed, skipped);
        let plan = &view.body;
        session.out.show(format, &view, |page| resolution::releases(page, &view, with_headers))?;
        Ok(
            if plan.count(ReleaseStanding::Blocked) + plan.count(ReleaseStanding::NeedsChanges) > 0
            {
                ExitStatus::Failure
            } else if plan.count(ReleaseStanding::Unknown) > 0 || !plan.is_complete {
                ExitStatus::Unknown
            } else {
                ExitStatus::Success
            },
        )
    }
}

/// The release that a tag such as `v4.18` stands for. Other catalogs have tags such as `v1.2`.
fn release_in(image: &str) -> Option<OpenShiftVersion> {
    let tag = ImageName::parse(image).tag;
    let release: OpenShiftVersion = tag.parse().ok()?;
    (tag == format!("v{release}") && (tag.starts_with("v4.") || tag.starts_with("v5.")))
        .then_some(release)
}

fn retagged(image: &str, release: OpenShiftVersion) -> Option<String> {
    release_in(image)?;
    let (repository, _) = image.split('@').next()?.rsplit_once(':')?;
    Some(format!("{repository}:v{release}"))
}

fn parse_release(text: &str) -> Result<(OpenShiftVersion, Key, PathBuf), &'static str> {
    let usage = "expected 4.N:NAMESPACE/NAME=CONTENT, such as 4.19:olm/partners=./v4.19";
    let (release, rest) = text.split_once(':').ok_or(usage)?;
    let (key, content) = parse_catalog_content(rest).map_err(|_| usage)?;
    Ok((release.parse().map_err(|_| usage)?, key, content))
}
