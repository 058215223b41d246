//! What manifests would do.

use super::round::{amount, extension, installs};
use crate::diagnosis::{Severity, Verdict};
use crate::model::text::count;
use crate::model::{Kind, ObjectRef, Origin};
use crate::render::report::{finding, summary};
use crate::render::{Page, Tone};
use crate::resolver::{self, extension::ExtensionResolution};
use crate::views::manifests::{Destination, Preview};

pub fn preview(page: &mut Page, preview: &Preview) {
    let Preview { report, resolutions, extensions, destinations, is_partial, .. } = preview;
    for found in &report.findings {
        finding::draw(page, 0, found);
        page.blank();
    }
    // The findings have told why a namespace fails, and what OLM resolves there is beside the point.
    let is_stopped = |namespace: &str| {
        let errors = report.findings.iter().filter(|found| found.is_error());
        let mut objects = errors.flat_map(|found| found.affects.iter().chain([&found.object]));
        objects.any(|object| object.namespace == namespace)
    };
    // Without a cluster, the list of what was not checked says why an outcome is unknown.
    let is_told =
        |verdict| verdict == resolver::ResolutionVerdict::Unknown && report.source == Origin::Files;
    let shown =
        resolutions.iter().filter(|one| !is_stopped(&one.namespace) && !is_told(one.verdict));
    for resolution in shown {
        installs(page, resolution);
        if resolution.verdict == resolver::ResolutionVerdict::Failed {
            super::items(page, "Because", resolution.conflicts.iter().map(|c| &c.summary));
        }
    }
    for Destination { namespace, package, path } in destinations {
        let (Some(last), hops) = (path.last(), count(path.len(), "plan")) else { continue };
        let heading = format!("{package} in {namespace} would end at {last}, after {hops}");
        page.blank();
        page.marked(0, Tone::Waiting, Tone::Strong, &heading);
        super::item(page, "Path", &path.join(", "));
    }
    let is_untold = |resolution: &&ExtensionResolution| {
        let object = ObjectRef::new(Kind::ClusterExtension, "", &resolution.extension);
        !is_told(resolution.verdict)
            && !report.findings.iter().any(|found| found.is_error() && found.concerns(&object))
    };
    extensions.iter().filter(is_untold).for_each(|resolution| extension(page, resolution));
    page.blank();
    summary::skipped(page, &report.skipped);

    let number_of = |severity| report.findings.iter().filter(|f| f.severity == severity).count();
    let csvs = amount(resolutions, extensions);
    let (tone, word, mut text) = match report.verdict {
        Verdict::Broken => (Tone::Bad, "Would fail:", count(number_of(Severity::Error), "error")),
        Verdict::Unknown => (Tone::Warning, "Unknown:", "not everything could be checked".into()),
        _ if *is_partial => {
            (Tone::Good, "No error found,", "but not everything was checked".into())
        }
        Verdict::Waiting | Verdict::Progressing => {
            (Tone::Waiting, "Would wait:", format!("{csvs} to install once approved"))
        }
        Verdict::Healthy => (Tone::Good, "Would work:", format!("{csvs} to install")),
    };
    if number_of(Severity::Warning) > 0 {
        text = format!(
            "{text}{} {}",
            if *is_partial && report.verdict != Verdict::Broken { ";" } else { "," },
            count(number_of(Severity::Warning), "warning")
        );
    }
    page.labelled(0, (tone, word, 0), Tone::Plain, &format!("{text}."));
    page.paragraph(0, Tone::Faint, &summary::origin(&report.source, report.observed_at));
}
