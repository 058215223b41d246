//! What a simulation means for the operators: which restart, stop, change version or go.

use std::collections::BTreeMap;

use crate::catalog::version::Version;
use crate::diagnosis::{Effect, EffectKind};
use crate::model::text::list;
use crate::model::{Action, Csv, Key, Kind, Object, ObjectRef, Objects, Target};
use crate::simulation::{ClusterChange, Simulation};

/// The most severe comes first.
pub fn derive(before: &Objects, actions: &[Action], simulation: &Simulation) -> Vec<Effect> {
    let mut effects = of_csvs(before, simulation);
    let of_others = simulation.changes.iter().filter_map(|change| of_change(change, simulation));
    let has_other_version = |effect: &Effect| {
        let is_of_pods = matches!(effect.effect, EffectKind::Restarts | EffectKind::Stops);
        is_of_pods && replaces_operator(simulation, &effect.object)
    };
    effects.extend(of_others.filter(|effect| !has_other_version(effect)));
    effects.extend(deletions(before, actions, &simulation.snapshot.objects));
    effects.extend(super::managed::effects(before, actions));
    sorted(effects)
}

pub fn sorted(mut effects: Vec<Effect>) -> Vec<Effect> {
    effects.sort_by(|a, b| b.effect.cmp(&a.effect).then_with(|| a.cmp(b)));
    effects.dedup();
    effects
}

pub fn may_upgrade(object: ObjectRef, installed: &str) -> Effect {
    effect(EffectKind::MayUpgrade, object, format!("may upgrade {installed}"))
}

fn effect(effect: EffectKind, object: ObjectRef, text: String) -> Effect {
    Effect { effect, object, text: crate::model::text::printable(&text).into_owned() }
}

fn reference(kind: Kind, key: &Key) -> ObjectRef {
    ObjectRef::new(kind, &key.namespace, &key.name)
}

/// Whether the CSV or extension comes or goes, which says more than what its pods do.
fn replaces_operator(simulation: &Simulation, owner: &ObjectRef) -> bool {
    simulation.changes.iter().any(|change| match change {
        ClusterChange::CsvCreated { csv, .. } | ClusterChange::CsvDeleted { csv, .. } => {
            reference(Kind::Csv, csv) == *owner
        }
        ClusterChange::ExtensionInstalled { extension, .. } => {
            owner.kind == Kind::ClusterExtension && owner.name == *extension
        }
        _ => false,
    })
}

/// What happened to the CSVs of one package in one namespace.
#[derive(Default)]
struct PackageChange<'a> {
    names: Vec<&'a str>,
    /// A CSV was deleted before its successor had taken over.
    is_interrupted: bool,
}

fn of_csvs(before: &Objects, simulation: &Simulation) -> Vec<Effect> {
    let mut packages: BTreeMap<(&str, &str), PackageChange> = BTreeMap::new();
    for change in &simulation.changes {
        let (csv, package, is_interruption) = match change {
            ClusterChange::CsvCreated { csv, package, .. } => (csv, package, false),
            ClusterChange::CsvDeleted { csv, package, replaced_by, .. } => {
                (csv, package, replaced_by.is_none())
            }
            _ => continue,
        };
        let package = if package.is_empty() { &csv.name } else { package };
        let entry = packages.entry((&csv.namespace, package)).or_default();
        entry.names.push(&csv.name);
        entry.is_interrupted |= is_interruption;
    }
    let each = packages.iter().flat_map(|(&(namespace, package), change)| {
        of_package(before, simulation, namespace, package, change)
    });
    each.collect()
}

fn of_package(
    before: &Objects,
    simulation: &Simulation,
    namespace: &str,
    package: &str,
    change: &PackageChange,
) -> Vec<Effect> {
    let after = &simulation.snapshot.objects;
    let belongs = |csv: &&Csv| {
        change.names.contains(&csv.name())
            || change.names.contains(&csv.spec.replaces.as_str())
            || csv.package().as_deref() == Some(package)
    };
    let olds = before.csvs.seen_in(namespace).filter(belongs);
    let old = olds.min_by_key(|csv| (!runs(before, csv), version(&csv.spec.version)));
    let news = after.csvs.seen_in(namespace).filter(belongs);
    let new = news.max_by_key(|csv| version(&csv.spec.version));
    let of = |kind, csv: &Csv, text| effect(kind, csv.reference(), text);
    match (old, new) {
        (None, None) => Vec::new(),
        (None, Some(new)) => {
            vec![of(EffectKind::Installs, new, format!("installs {}", new.name()))]
        }
        (Some(old), None) => vec![without_successor(before, after, old, package)],
        (Some(old), Some(new))
            if change.is_interrupted
                && !new.has_succeeded()
                && after.csvs.at(&old.key()).found().is_none() =>
        {
            let text = format!("removes {}, and {} does not install", old.name(), new.name());
            vec![of(EffectKind::Removes, old, text)]
        }
        (Some(old), Some(new)) => {
            let (from, to) = (old.name(), new.name());
            let was_deleted = after.csvs.get(namespace, from).found().is_none() || from == to;
            let stops = change.is_interrupted && was_deleted && runs(before, old);
            let stop = format!("stops {from} until OLM has installed {to}");
            let stop = stops.then(|| of(EffectKind::Stops, old, stop));
            let moves = match from == to {
                false => Some(version_change(
                    new.reference(),
                    (from, &old.spec.version),
                    (to, &new.spec.version),
                )),
                true if stops => None,
                true => Some(of(EffectKind::Installs, new, format!("installs {to} again"))),
            };
            stop.into_iter().chain(moves).collect()
        }
    }
}

fn without_successor(before: &Objects, after: &Objects, old: &Csv, package: &str) -> Effect {
    let mut subscriptions = after.subscriptions.seen_in(old.namespace());
    let subscription = subscriptions.find(|found| found.spec.package == package);
    let plan =
        subscription.and_then(|found| after.plans.get(old.namespace(), found.plan_name()?).found());
    let name = old.name();
    let (kind, text) = match plan {
        Some(plan) if plan.awaits_approval() => {
            (EffectKind::Stops, format!("stops {name} until its new plan is approved"))
        }
        _ if subscription.is_some() => {
            (EffectKind::Removes, format!("removes {name}, and OLM does not install it again"))
        }
        _ if runs(before, old) => (EffectKind::Removes, format!("removes {name}")),
        _ => (EffectKind::Deletes, format!("deletes {name}, which does not run")),
    };
    effect(kind, old.reference(), text)
}

/// A CSV can be Failed or Replacing while its pods serve.
fn runs(objects: &Objects, csv: &Csv) -> bool {
    let deployments = csv.spec.install.spec.deployments.iter();
    let mut deployments =
        deployments.map(|wanted| objects.deployments.get(csv.namespace(), &wanted.name));
    csv.has_succeeded()
        || deployments.any(|deployment| match deployment.found() {
            Some(found) => {
                found.status.available_replicas > 0
                    && found.label("olm.owner").is_none_or(|owner| owner == csv.name())
            }
            None => deployment.is_unknown(),
        })
}

fn version(text: &str) -> Option<Version> {
    Version::parse_tolerant(text).ok()
}

/// `from` and `to` are each a name and a version.
fn version_change(object: ObjectRef, from: (&str, &str), to: (&str, &str)) -> Effect {
    let (kind, verb) = match version(to.1).zip(version(from.1)) {
        Some((new, old)) if new < old => (EffectKind::Downgrades, "downgrades"),
        _ => (EffectKind::Upgrades, "upgrades"),
    };
    effect(kind, object, format!("{verb} {} to {}", from.0, to.0))
}

fn of_change(change: &ClusterChange, simulation: &Simulation) -> Option<Effect> {
    let after = &simulation.snapshot.objects;
    let operator = |owner: &Option<ObjectRef>, deployment| {
        owner.clone().unwrap_or_else(|| reference(Kind::Deployment, deployment))
    };
    let crd = |target: &Target| ObjectRef::new(Kind::Crd, "", &target.resource());
    Some(match change {
        ClusterChange::PlanCreated { plan, csvs, .. } => {
            after.plans.at(plan).found().filter(|plan| plan.awaits_approval())?;
            let text = format!("a plan for {} then waits for approval", list(csvs));
            effect(EffectKind::AwaitsApproval, ObjectRef::of_namespace(&plan.namespace), text)
        }
        ClusterChange::MayUpgrade { subscription, installed } => {
            may_upgrade(reference(Kind::Subscription, subscription), installed)
        }
        ClusterChange::ExtensionInstalled { extension, from, to } => {
            let object = ObjectRef::new(Kind::ClusterExtension, "", extension);
            match from {
                Some(from) => {
                    version_change(object, (&format!("{extension} {from}"), from), (to, to))
                }
                None => effect(EffectKind::Installs, object, format!("installs {extension} {to}")),
            }
        }
        ClusterChange::Restarted { deployment, owner } => {
            let text = format!("restarts {}", deployment.name);
            effect(EffectKind::Restarts, operator(owner, deployment), text)
        }
        ClusterChange::Stopped { deployment, owner } => {
            let found = after.deployments.at(deployment).found();
            let is_back = found.is_some_and(|found| found.status.available_replicas > 0);
            let (kind, text) = match is_back {
                true => {
                    (EffectKind::Stops, format!("stops {} until its new pod runs", deployment.name))
                }
                false => (EffectKind::Removes, format!("stops {}", deployment.name)),
            };
            effect(kind, operator(owner, deployment), text)
        }
        ClusterChange::LimitLowered { deployment, .. } => effect(
            EffectKind::LowersLimits,
            reference(Kind::Deployment, deployment),
            change.to_string(),
        ),
        ClusterChange::ResourcesRewritten { target, pruned } if pruned.is_empty() => {
            effect(EffectKind::Rewrites, crd(target), format!("rewrites {}", target.resource()))
        }
        ClusterChange::ResourcesRewritten { target, .. } => {
            effect(EffectKind::Removes, crd(target), change.to_string())
        }
        ClusterChange::ResourcesDeleted(target) if is_custom(target) => {
            effect(EffectKind::Removes, crd(target), change.to_string())
        }
        ClusterChange::Collected(object)
            if matches!(object.kind, Kind::ConfigMap | Kind::Subscription) =>
        {
            effect(EffectKind::Deletes, object.clone(), format!("deletes {object}"))
        }
        _ => return None,
    })
}

/// Kubernetes' own groups have no dot, or end in `k8s.io`.
fn is_custom(target: &Target) -> bool {
    let resource = target.resource();
    let group = resource.split_once('.').map_or("", |(_, group)| group);
    group.contains('.') && !group.ends_with(".k8s.io")
}

/// The objects that the actions delete and nothing creates again. OLM's own are not counted.
fn deletions(before: &Objects, actions: &[Action], after: &Objects) -> Vec<Effect> {
    let deleted = actions.iter().filter_map(|action| match action {
        Action::Delete { target, .. } => target.object(),
        _ => None,
    });
    let is_lost = |object: &&ObjectRef| {
        !matches!(
            object.kind,
            Kind::Csv | Kind::Pod | Kind::Job | Kind::Deployment | Kind::InstallPlan
        ) && before.meta(object).is_some()
            && after.meta(object).is_none()
    };
    let lost = deleted.filter(is_lost);
    lost.map(|object| effect(EffectKind::Deletes, object.clone(), format!("deletes {object}")))
        .collect()
}
