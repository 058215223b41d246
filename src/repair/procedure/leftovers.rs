//! `leftovers`: what removed operators have left behind, by the rules of `plan uninstall`.

use std::collections::BTreeSet;

use serde::Serialize;

use super::approval::is_dependency;
use super::dependents::{csvs_of, dependents, needs};
use super::operands::{Api, crd_of};
use crate::diagnosis::{Client, Code, Command, Options, diagnose};
use crate::model::text::{count, list};
use crate::model::{
    Action, ClusterExtension, ClusterRole, ClusterRoleBinding, Crd, Csv, InstallPlan, Key, Kind,
    Meta, Object, ObjectRef, Objects, Operator, Reader, Subscription,
};
use crate::repair::trial::commands;

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Leftovers {
    pub leftovers: Vec<Leftover>,
    /// `false` if a list that the answer rests on could not be read.
    pub is_complete: bool,
}

#[derive(Debug, Clone, Serialize)]
pub struct Leftover {
    pub object: ObjectRef,
    pub why: String,
    /// They remove it, or plan its removal. Empty if it goes with another leftover.
    pub commands: Vec<Command>,
}

type Found = (ObjectRef, String, Vec<Action>);

/// The installations that OLM has labelled an object with, each as a namespace and a package.
pub(super) fn origins(meta: &Meta) -> impl Iterator<Item = Key> + '_ {
    meta.labels
        .keys()
        .filter_map(|label| installation(label.strip_prefix("operators.coreos.com/")?))
}

/// An Operator object is named `PACKAGE.NAMESPACE`.
fn installation(operator: &str) -> Option<Key> {
    operator.rsplit_once('.').map(|(package, namespace)| Key::new(namespace, package))
}

pub fn leftovers(reader: &Reader, client: &Client, scope: Option<&str>) -> Leftovers {
    let place = scope.unwrap_or_default();
    let mut found = Vec::new();
    // What no operator that was read uses may belong to one that was not.
    let sees_all = reader.list::<Csv>("").is_some() & reader.list::<Subscription>("").is_some();
    if sees_all {
        let objects = &reader.snapshot.objects;
        let search = Search { reader, objects, scope, installed: installations(objects) };
        found.extend(search.dependencies());
        let crds = search.crds();
        let (roles, operators) = (search.roles(&crds), search.operators());
        found.extend([crds, roles, search.webhooks(), operators].concat());
    }
    found.extend(stale_plans(reader, place));
    let leftover = |(object, why, actions): Found| Leftover {
        object,
        why,
        commands: commands(&actions, client),
    };
    let is_complete = sees_all
        && reader.list::<InstallPlan>(place).is_some()
        && [Kind::Crd, Kind::ClusterRole, Kind::ClusterRoleBinding, Kind::Operator]
            .iter()
            .all(|kind| reader.snapshot.objects.coverage(*kind).is_complete(""));
    Leftovers { leftovers: found.into_iter().map(leftover).collect(), is_complete }
}

struct Search<'a> {
    reader: &'a Reader<'a>,
    objects: &'a Objects,
    scope: Option<&'a str>,
    installed: BTreeSet<Key>,
}

/// OLM shortens a label that is too long, so the labels themselves count too.
fn installations(objects: &Objects) -> BTreeSet<Key> {
    let subscribed = objects.subscriptions.seen().flat_map(|one| {
        origins(&one.metadata).chain([Key::new(one.namespace(), &one.spec.package)])
    });
    let running = objects.csvs.seen().flat_map(|csv| {
        origins(&csv.metadata).chain(csv.package().map(|name| Key::new(csv.namespace(), &name)))
    });
    subscribed.chain(running).collect()
}

impl Search<'_> {
    fn in_scope(&self, namespace: &str) -> bool {
        self.scope.is_none_or(|scope| scope == namespace)
    }

    fn is_installed(&self, origin: &Key) -> bool {
        self.installed.contains(origin)
    }

    fn dependencies(&self) -> Vec<Found> {
        let objects = self.objects;
        let generated = objects
            .subscriptions
            .seen()
            .filter(|one| self.in_scope(one.namespace()) && is_dependency(one));
        let unneeded = generated.filter_map(|subscription| {
            let csvs = csvs_of(objects, subscription);
            let (csv, namespace) = (csvs.first()?, subscription.namespace());
            // An operator whose CSV is yet to come may be the one that needs it.
            let is_settled = objects
                .subscriptions
                .seen_in(namespace)
                .all(|one| !csvs_of(objects, one).is_empty());
            let mut others =
                objects.csvs.seen_in(namespace).filter(|other| other.name() != csv.name());
            if !is_settled
                || others.any(|other| !needs(objects, other, csv).is_empty())
                || !dependents(objects, &csvs, csv).is_empty()
            {
                return None;
            }
            let apis = Api::owned_by(self.reader, &csvs);
            if apis.iter().any(|api| api.objects.is_some_and(|all| !all.is_empty())) {
                return None;
            }
            let doubt = if apis.iter().any(Api::may_have_objects) {
                "; its custom resources could not be listed"
            } else {
                ""
            };
            let why = format!(
                "OLM installed {} as a dependency, and no operator requires it{doubt}",
                csv.name()
            );
            let plan = Action::plugin(&["plan", "uninstall", &subscription.key().to_string()]);
            Some((subscription.reference(), why, vec![plan]))
        });
        unneeded.collect()
    }

    fn crds(&self) -> Vec<Found> {
        let used = self
            .objects
            .csvs
            .seen()
            .flat_map(|csv| csv.spec.crds.owned.iter().chain(&csv.spec.crds.required));
        let used: BTreeSet<&str> = used.map(|crd| crd.name.as_str()).collect();
        let unused = self.reader.seen::<Crd>("").filter(|crd| {
            !used.contains(crd.name())
                && crd.label(ClusterExtension::OWNER_LABEL).is_none()
                && crd.annotation("meta.helm.sh/release-name").is_none()
                && !origins(&crd.metadata).any(|origin| self.is_installed(&origin))
        });
        let left = unused.filter_map(|crd| {
            let Key { namespace, name } =
                origins(&crd.metadata).find(|one| self.in_scope(&one.namespace))?;
            let api = Api::named(self.reader, crd.name())?;
            let mut words = vec!["plan", "uninstall", &name, "-n", &namespace, "--delete-crds"];
            words.extend(api.may_have_objects().then_some("--delete-operands"));
            let why = format!("it came with {name} in {namespace}, and {}", api.contents());
            Some((crd.reference(), why, vec![Action::plugin(&words)]))
        });
        left.collect()
    }

    /// Those of a CSV that has gone, and those that OLM made for one of `crds`.
    fn roles(&self, crds: &[Found]) -> Vec<Found> {
        let roles = self.reader.seen::<ClusterRole>("");
        let of_crds = roles.clone().filter_map(|role| {
            let crd = crd_of(role)?;
            let is_left = crds.iter().any(|(left, ..)| left.name == crd);
            is_left.then(|| (role.reference(), format!("it goes with the CRD {crd}"), Vec::new()))
        });
        let bindings =
            self.reader.seen::<ClusterRoleBinding>("").filter_map(|one| self.without_owner(one));
        of_crds
            .chain(roles.clone().filter_map(|one| self.without_owner(one)))
            .chain(bindings)
            .collect()
    }

    fn without_owner(&self, object: &impl Object) -> Option<Found> {
        let (owner, namespace) = (object.label("olm.owner")?, object.label("olm.owner.namespace")?);
        let is_left = object.label("olm.owner.kind") == Some(Kind::Csv.name())
            && self.in_scope(namespace)
            && self.objects.csvs.get(namespace, owner).is_absent()
            && !self.objects.subscriptions.seen_in(namespace).any(|one| one.names_csv(owner))
            && !origins(object.meta()).any(|origin| self.is_installed(&origin));
        let why = format!("its owner, the CSV {namespace}/{owner}, is gone");
        is_left
            .then(|| (object.reference(), why, Action::save_and_delete(&object.reference()).into()))
    }

    /// What `doctor` reports as `leftover-webhook`, with the fix that it has rehearsed.
    fn webhooks(&self) -> Vec<Found> {
        let options = Options { namespace: self.scope.map(Into::into), ..Options::default() };
        let findings = self.reader.with_copy(self.reader.snapshot, |aside| {
            let mut report = diagnose(aside, &options);
            report.findings.retain(|finding| finding.code == Code::LeftoverWebhook);
            crate::repair::rehearse(aside, &options, &mut report);
            report.findings
        });
        let each = findings.into_iter().map(|finding| {
            let actions =
                finding.fixes.into_iter().next().map(|fix| fix.actions).unwrap_or_default();
            (finding.object, "it points at a Service that is gone".into(), actions)
        });
        each.collect()
    }

    fn operators(&self) -> Vec<Found> {
        let left = self.reader.seen::<Operator>("").filter_map(|operator| {
            let origin = installation(operator.name())?;
            if !self.in_scope(&origin.namespace) || self.is_installed(&origin) {
                return None;
            }
            let crds = self
                .objects
                .crds
                .seen()
                .filter(|crd| origins(&crd.metadata).any(|own| own == origin));
            let gone = format!("{} is no longer installed in {}", origin.name, origin.namespace);
            Some(match crds.count() {
                0 => (
                    operator.reference(),
                    gone,
                    Action::save_and_delete(&operator.reference()).into(),
                ),
                crds => {
                    let why = format!(
                        "{gone}; OLM restores it while {} has its label",
                        count(crds, "CRD")
                    );
                    (operator.reference(), why, Vec::new())
                }
            })
        });
        left.collect()
    }
}

/// Plans that no Subscription names, and that have not run or have no Subscription left beside them.
fn stale_plans(reader: &Reader, place: &str) -> Vec<Found> {
    reader.want_list::<InstallPlan>(place);
    let objects = &reader.snapshot.objects;
    let plans = objects.plans.seen().filter(|plan| place.is_empty() || plan.namespace() == place);
    let stale = plans.filter_map(|plan| {
        let subscriptions = objects.subscriptions.all_in(plan.namespace())?;
        let is_named = subscriptions.iter().any(|one| {
            [one.plan_name(), one.annotation(Subscription::GENERATED_BY)]
                .contains(&Some(plan.name()))
        });
        let csvs = list(plan.csv_names());
        let why = match () {
            () if is_named => return None,
            () if plan.awaits_approval() => {
                format!("no Subscription names it, yet approving it would install {csvs}")
            }
            () if plan.has_failed() => {
                format!("it failed to install {csvs}, and no Subscription names it")
            }
            () if plan.is_complete() && subscriptions.is_empty() => {
                format!("it installed {csvs}, and no Subscription is left")
            }
            () => return None,
        };
        Some((plan.reference(), why, Action::save_and_delete(&plan.reference()).into()))
    });
    stale.collect()
}
