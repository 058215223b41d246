//! `mirror plan`.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};

use super::{MirrorFlags, bare};
use crate::catalog::blobs::BundleBlob;
use crate::catalog::mirror::CatalogSelection;
use crate::cli::output::Format;
use crate::cli::session::LoadedSource;
use crate::cli::{ExitStatus, Session};
use crate::diagnosis::Severity;
use crate::model::text::count;
use crate::model::{ImageName, Skipped, Unchecked};
use crate::render;
use crate::source::content;
use crate::views::mirror::{self, SourceCatalog, WantedPackage};
use crate::views::operators::ClusterOperators;

/// Write the smallest ImageSetConfiguration that serves clusters or packages
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl olm mirror plan > imageset.yaml
  kubectl olm mirror plan --from a.tar.gz --from b.tar.gz --pull
  kubectl olm mirror plan etcd@0.9.4 --no-cluster --index example.com/index:v1
  kubectl olm mirror plan --pull --images

Each --from is one cluster. Exits 1 if the mirror cannot serve an operator.")]
pub struct Args {
    /// A package to add, or the channel or version that an installed one is to reach
    #[arg(value_name = "PACKAGE[:CHANNEL][@VERSION]")]
    packages: Vec<WantedPackage>,
    /// Pull this catalog and mirror from it [default: what the cluster's catalogs serve]
    /// (repeatable)
    #[arg(long, value_name = "IMAGE")]
    index: Vec<String>,
    /// Pull the images of the cluster's catalogs
    #[arg(long, conflicts_with = "no_cluster")]
    pull: bool,
    #[command(flatten)]
    mirror: MirrorFlags,
    /// List the images that the plan mirrors, and mark those named by tag
    #[arg(long)]
    images: bool,
    /// Output format. Text and YAML are the ImageSetConfiguration itself
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
}

/// The catalogs that a plan may draw on.
#[derive(Default)]
struct Sources {
    read: Vec<SourceCatalog>,
    /// The images of the clusters' catalogs, each with whether an operator comes from it.
    to_pull: Vec<(String, bool)>,
    gaps: Vec<Skipped>,
    /// A catalog that an operator comes from could not be read.
    lacks_one: bool,
}

impl Sources {
    fn has(&self, image: &str) -> bool {
        self.read.iter().any(|source| source.image == image)
    }

    /// The catalogs of a cluster that are no mirror of a named one.
    fn add_cluster(&mut self, args: &Args, loaded: &mut LoadedSource, cluster: &ClusterOperators) {
        let named = |catalog: &str| CatalogSelection {
            catalog: catalog.into(),
            ..CatalogSelection::default()
        };
        // An unused catalog may hold a dependency, unless the user has said which to mirror.
        let wanted = cluster.images.iter().filter(|(key, image)| {
            !image.is_empty()
                && (args.named().next().is_none() || cluster.is_used(key))
                && !args
                    .named()
                    .any(|source| ImageName::parse(image).may_be_mirror_of(&named(source)))
        });
        if args.pull {
            return self
                .to_pull
                .extend(wanted.map(|(key, image)| (image.clone(), cluster.is_used(key))));
        }
        let (contents, skipped) = loaded.view(|reader| {
            let contents: Vec<_> =
                wanted.clone().map(|(key, _)| reader.content(key).cloned()).collect();
            (contents, reader.skipped())
        });
        self.gaps
            .extend(skipped.into_iter().filter(|gap| matches!(gap.what, Unchecked::Content(_))));
        for ((key, image), content) in wanted.zip(contents) {
            match content {
                _ if self.has(image) => {}
                Some(content) => self.read.push(SourceCatalog {
                    image: image.clone(),
                    content,
                    is_named: false,
                    images: None,
                }),
                None => self.lacks_one |= cluster.is_used(key),
            }
        }
    }

    /// Pulls come last, so that they do not use up a cluster's time limit.
    fn pull(&mut self, args: &Args, session: &Session) -> Result<()> {
        let mut served = std::mem::take(&mut self.read);
        for image in args.named() {
            if !self.has(image) {
                self.read.push(read_source(session, image, &args.mirror.content_of(image), true)?);
            }
        }
        self.read.append(&mut served);
        for (image, is_used) in std::mem::take(&mut self.to_pull) {
            if !self.has(&image) {
                match read_source(session, &image, format!("docker://{image}").as_ref(), false) {
                    Ok(source) => self.read.push(source),
                    Err(error) if is_used => return Err(error),
                    Err(error) => {
                        self.gaps.push(Skipped::new("an unused catalog", format!("{error:#}")))
                    }
                }
            }
        }
        Ok(())
    }
}

impl Args {
    fn named(&self) -> impl Iterator<Item = &str> {
        let stand_ins = self.mirror.content.iter().map(|(image, _)| image);
        self.index.iter().chain(stand_ins).map(|image| bare(image))
    }
}

pub fn run(args: &Args, session: &Session) -> Result<ExitStatus> {
    let mut sources = Sources::default();
    let add = |loaded: &mut _, cluster: &_| sources.add_cluster(args, loaded, cluster);
    let clusters = args.mirror.clusters(session, !args.packages.is_empty(), add)?;
    if clusters.is_empty() {
        ensure!(!args.packages.is_empty(), "name a package, or leave out --no-cluster");
        ensure!(
            args.named().next().is_some(),
            "without a cluster, name a catalog with --index IMAGE"
        );
    }
    sources.pull(args, session)?;
    let is_complete = !sources.lacks_one && clusters.iter().all(|cluster| cluster.is_complete);
    let mut view =
        mirror::plan(&sources.read, &clusters, &args.packages).map_err(|why| anyhow!(why))?;
    view.skipped.splice(0..0, sources.gaps);
    let mut notes = render::mirror::plan_notes(&view);
    if !is_complete {
        notes.push("The plan is incomplete. --pull or --index reads a catalog that the cluster or dump does not give.".into());
    }
    let plan = &view.body;
    if plan.catalogs.is_empty() {
        notes.iter().for_each(|note| session.out.note(note));
        return Err(anyhow!("found no operator to mirror"));
    }
    match (&plan.images, args.output) {
        (None, _) if args.images => {
            return Err(anyhow!(
                "--images reads catalog images or files: add --pull, --index or --content"
            ));
        }
        (Some(images), _) if args.images => {
            session.out.show(args.output, &view, |page| render::mirror::images(page, images))?;
            let by_tag = images.iter().filter(|image| image.is_named_by_tag).count();
            let all = count(images.len(), "image");
            notes.push(format!(
                "{all}, {by_tag} named by tag. An ImageDigestMirrorSet redirects no tag."
            ));
        }
        (_, Format::Json) => session.out.show(Format::Json, &view, |_| {})?,
        _ => session.out.print(&render::mirror::configuration(plan))?,
    }
    notes.iter().for_each(|note| session.out.note(note));
    Ok(match plan.findings.iter().any(|finding| finding.severity == Severity::Error) {
        true => ExitStatus::Failure,
        false if is_complete => ExitStatus::Success,
        false => ExitStatus::Unknown,
    })
}

fn read_source(
    session: &Session,
    image: &str,
    name: &Path,
    is_named: bool,
) -> Result<SourceCatalog> {
    let files = session.content().read(name)?;
    let of_bundle = |BundleBlob { package, bundle, images, .. }: &BundleBlob| {
        let images = images.iter().map(|(_, image)| image.clone()).collect();
        ((package.clone(), bundle.name.clone()), images)
    };
    let images = Some(files.blobs.bundles.iter().map(of_bundle).collect());
    Ok(SourceCatalog {
        image: image.to_owned(),
        content: Arc::new(content::into_catalog(files, name)?),
        is_named,
        images,
    })
}
