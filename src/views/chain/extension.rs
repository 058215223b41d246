//! The chain of a ClusterExtension: catalogs, package, channels and range, bundle, install, pods.

use super::{ChainLink, History, LinkKind, LinkState, availability, join};
use crate::diagnosis::checks::ExtensionState;
use crate::diagnosis::{Code, Context, Finding, Report};
use crate::model::text::list;
use crate::model::{ClusterExtension, Conditions, Deployment, Kind, Object};
use crate::resolver::extension::{ExtensionError, FilterStage};
use crate::views::{Status, timeline};

pub fn links<'a>(
    cx: &Context<'a>,
    extension: &'a ClusterExtension,
    report: &Report,
) -> Vec<ChainLink> {
    let state = ExtensionState::of(cx, extension);
    let (filter, problem) = (extension.filter(), &state.problem);
    let catalogs = match cx.objects.cluster_catalogs.coverage.is_complete("") {
        false if problem.catalogs.is_empty() => (Status::NotVisible, String::new()),
        _ => (Status::Sound, list(problem.catalogs.iter().map(|catalog| catalog.name()))),
    };
    let channels = match &filter.channels[..] {
        [] => "any channel".to_owned(),
        named => list(named),
    };
    let range = if filter.version.is_empty() { "any version" } else { &filter.version };
    // A settled extension is proof enough, and spares reading its catalogs.
    let choice = (!extension.is_settled()).then(|| problem.solve(cx));
    let (passed, bundle) = match (&choice, extension.installed()) {
        (None, Some(bundle)) => (Status::Sound, (Status::Sound, bundle.name.clone())),
        (Some(Ok(pick) | Err(ExtensionError::Unsupported(pick, _))), _) => {
            let chosen = format!("{} from {}", pick.bundle.name, pick.catalog.name());
            (Status::Sound, (Status::Sound, chosen))
        }
        (
            Some(Err(
                ExtensionError::NoBundle(
                    FilterStage::Channels | FilterStage::Version | FilterStage::Edges,
                    _,
                )
                | ExtensionError::Tie(_),
            )),
            _,
        ) => (Status::Sound, (Status::Waiting, String::new())),
        _ => (Status::NotVisible, (Status::NotVisible, String::new())),
    };
    let install = match extension.installed() {
        Some(bundle) => (Status::Sound, format!("{} is installed", bundle.name)),
        None => (Status::Waiting, "nothing yet".into()),
    };
    let states = [
        (
            LinkKind::Extension,
            (Status::Sound, format!("{}, into {}", extension.name(), extension.spec.namespace)),
        ),
        (LinkKind::Catalog, catalogs),
        (LinkKind::Package, (passed, filter.package.clone())),
        (LinkKind::Channel, (passed, format!("{channels}, {range}"))),
        (LinkKind::Bundle, bundle),
        (LinkKind::Install, install),
        (LinkKind::Pods, pods(cx, extension)),
    ];
    join(&extension.reference(), report, states, |finding| link_of(finding, &state))
}

fn link_of(finding: &Finding, state: &ExtensionState) -> LinkKind {
    let is_rolling_out = finding.evidence.iter().any(|e| e.object.kind == Kind::Deployment);
    match finding.code {
        _ if finding.object.kind == Kind::ClusterCatalog => LinkKind::Catalog,
        _ if finding.object.kind != Kind::ClusterExtension => LinkKind::Extension,
        Code::ExtensionSpecInvalid => LinkKind::Extension,
        Code::UpgradeNoPath => LinkKind::Catalog,
        Code::ExtensionNoBundle => match state.miss {
            Some(ExtensionError::NoBundle(FilterStage::Channels | FilterStage::Version, _)) => {
                LinkKind::Channel
            }
            _ => LinkKind::Package,
        },
        Code::ExtensionNoUpgradePath | Code::ExtensionDeprecated => LinkKind::Channel,
        Code::ExtensionCatalogTie | Code::ExtensionBundleUnsupported | Code::BundleUnpackFailed => {
            LinkKind::Bundle
        }
        code if code.is_about_operator_pods() || is_rolling_out => LinkKind::Pods,
        _ => LinkKind::Install,
    }
}

fn pods(cx: &Context, extension: &ClusterExtension) -> LinkState {
    match &cx.deployments_of(extension)[..] {
        [] if extension.installed().is_none() => (Status::NotReached, String::new()),
        [] if cx.list::<Deployment>(&extension.spec.namespace).is_none() => {
            (Status::NotVisible, String::new())
        }
        [] => (Status::Sound, "it has no Deployment".into()),
        deployments => availability(deployments),
    }
}

pub fn history(cx: &Context, extension: &ClusterExtension) -> History {
    let conditions = &extension.status.conditions;
    let telling =
        conditions.0.iter().filter(|c| c.status == "True" || !c.kind.ends_with("Deprecated"));
    let described = telling.clone().map(|condition| match extension.progress() {
        Some(_) => condition.to_string(),
        None => format!("{condition} (about an earlier spec)"),
    });
    // Progressing stays True whatever it says, so its time is not that of its message.
    let dated = Conditions(telling.filter(|c| c.kind != "Progressing").cloned().collect());
    let timeline = timeline::in_order(timeline::of(cx, extension, &dated));
    History { conditions: described.collect(), timeline }
}
