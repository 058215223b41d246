//! OperatorGroups: their status, and what they allow a CSV (`syncOperatorGroups`).

use std::collections::BTreeSet;

use super::Unknown;
use super::queue::Work;
use super::simulator::Simulator;
use crate::catalog::InstallMode;
use crate::model::{
    ClusterIndex, Coverage, Csv, Key, Kind, Named, Namespace, Object, OperatorGroup, Targets,
};

const PROVIDED_APIS: &str = "olm.providedAPIs";
const ACCOUNT_MISSING: &str = "OperatorGroupServiceAccount";

/// The reason and message with which a CSV fails.
pub type GroupError = (&'static str, String);

/// The failures that OLM takes back once the group allows the CSV.
pub const GROUP_REASONS: [&str; 6] = [
    "NoOperatorGroup",
    "TooManyOperatorGroups",
    "UnsupportedOperatorGroup",
    "NoTargetNamespaces",
    API_CONFLICT,
    STATIC_APIS,
];
pub const API_CONFLICT: &str = "InterOperatorGroupOwnerConflict";
pub const STATIC_APIS: &str = "CannotModifyStaticOperatorGroupProvidedAPIs";

impl Simulator<'_> {
    pub fn sync_groups(&mut self, namespace: &str) {
        let groups = self.seen::<OperatorGroup>(namespace);
        for mut group in groups.iter().cloned() {
            let old = group.clone();
            if groups.len() == 1 && self.objects().groups.coverage.is_complete(namespace) {
                group.status.conditions.remove("MultipleOperatorGroup");
            }
            self.select_targets(&mut group);
            self.find_account(&mut group);
            self.prune_apis(&mut group);
            if group != old {
                self.notify_rivals(&old);
                self.woken.insert(namespace.into());
            }
            if self.before.groups.at(&group.key()).found() != Some(&group) {
                ClusterIndex::add_watcher(&mut self.watchers, &group);
            }
            self.put(group);
        }
    }

    /// `updateNamespaceList`.
    fn select_targets(&mut self, group: &mut OperatorGroup) {
        if !group.spec.target_namespaces.is_empty() || group.spec.selector.is_empty() {
            let named = group.spec.target_namespaces.clone();
            let targets = Targets::from_names(group.status.namespaces.iter().map(String::as_str));
            if targets != group.targets() {
                group.status.namespaces =
                    if named.is_empty() { vec![String::new()] } else { named };
            }
            return;
        }
        let old = self.before.groups.at(&group.key()).found();
        let is_relabelled =
            self.edited.iter().any(|one| one.object().is_some_and(|o| o.kind == Kind::Namespace));
        if old.is_some_and(|old| old.spec == group.spec) && !is_relabelled {
            return;
        }
        self.reader.want_list::<Namespace>(Coverage::EVERYWHERE);
        if !self.objects().namespaces.coverage.is_complete(Coverage::EVERYWHERE) {
            self.unknown(Unknown::List(Kind::Namespace, String::new()));
        }
        let namespaces = self.objects().namespaces.seen();
        let selected = namespaces.filter(|one| group.spec.selector.matches(&one.metadata.labels));
        group.status.namespaces = selected.map(|one| one.name().into()).collect();
    }

    /// `scoped.UserDefinedServiceAccountSyncer`. Snapshots hold no accounts.
    fn find_account(&mut self, group: &mut OperatorGroup) {
        let name = group.spec.service_account_name.clone();
        let old = self.before.groups.at(&group.key()).found();
        let is_other = old.is_none_or(|old| old.spec.service_account_name != name);
        if is_other || self.has_edited_account(group.namespace(), &name) {
            group.status.conditions.remove(ACCOUNT_MISSING);
            if !name.is_empty() {
                self.unknown(Unknown::ServiceAccount(Key::new(group.namespace(), &name)));
            }
            group.status.service_account_ref = (!name.is_empty()).then_some(Named { name });
        }
    }

    /// `pruneProvidedAPIs`, for the APIs of the CSVs that were deleted here.
    fn prune_apis(&self, group: &mut OperatorGroup) {
        let csvs = &self.objects().csvs;
        let was_deleted = |csv: &Csv| csvs.at(&csv.key()).is_absent();
        let has_lost_csv = self.before.csvs.seen_in(group.namespace()).any(was_deleted);
        if has_lost_csv && !group.spec.static_provided_apis {
            let owned: BTreeSet<String> =
                csvs.seen_in(group.namespace()).flat_map(Csv::owned_apis).collect();
            set_apis(group, &apis_of(group) & &owned);
        }
    }

    /// The namespace's group, if there is one and plans can run under it (`scoped.queryServiceAccountFromStatus`).
    pub fn plan_obstacle(&self, namespace: &str) -> Option<String> {
        match self.objects().groups.all_in(namespace)?[..] {
            [group] if !group.status.namespaces.is_empty() => {
                let account = &group.spec.service_account_name;
                let is_missing = !account.is_empty() && group.status.service_account_ref.is_none();
                is_missing.then(|| {
                    format!("please make sure the service account exists. sa={account} operatorgroup={}", group.key())
                })
            }
            [] | [_] => Some("no operator group found that is managing this namespace".into()),
            ref several => Some(format!(
                "more than one operator group(s) are managing this namespace count={}",
                several.len()
            )),
        }
    }

    /// The first half of `transitionCSVState`. It annotates the CSV and adds its APIs to the group.
    pub fn admit(&mut self, csv: &mut Csv, mut group: OperatorGroup) -> Result<(), GroupError> {
        let targets = Targets::from_names(group.status.namespaces.iter().map(String::as_str));
        if group.status.namespaces.is_empty() {
            return Err((
                "NoTargetNamespaces",
                "no targetNamespaces are matched operatorgroups namespace selection".into(),
            ));
        }
        let recorded =
            csv.annotation(Csv::TARGETS).map(|names| Targets::from_names(names.split(',')));
        let is_new = self.before.csvs.at(&csv.key()).found().is_none();
        let old_group = self.before.groups.at(&group.key()).found();
        let is_retargeted =
            old_group.is_none_or(|old| old.status.namespaces != group.status.namespaces);
        if recorded.as_ref().map_or(is_new || is_retargeted, |recorded| *recorded != targets) {
            let annotations = &mut csv.metadata.annotations;
            annotations.insert(Csv::TARGETS.into(), group.status.namespaces.join(","));
            annotations.insert("olm.operatorGroup".into(), group.name().into());
        }
        let needed = targets.modes_needed(csv.namespace());
        let supported = csv.install_modes();
        match needed.difference(&supported).next() {
            Some(mode) if !csv.spec.install_modes.is_empty() => {
                return Err(unsupported(*mode, &group));
            }
            Some(_) if is_new || is_retargeted => self.unknown(Unknown::InstallModes(csv.key())),
            Some(mode) if csv.status.reason == "UnsupportedOperatorGroup" => {
                return Err(unsupported(*mode, &group));
            }
            _ => {}
        }
        let has_conflict = [API_CONFLICT, STATIC_APIS].contains(&csv.status.reason.as_str());
        if !is_new && !is_retargeted && !has_conflict && csv.has_succeeded() {
            return Ok(());
        }
        let verdict = self.claim_apis(csv, &mut group);
        self.put(group);
        verdict
    }

    /// `ReconcileAPIIntersection`.
    fn claim_apis(&mut self, csv: &Csv, group: &mut OperatorGroup) -> Result<(), GroupError> {
        let (wanted, held) = (csv.owned_apis(), apis_of(group));
        if wanted.is_empty() {
            return Ok(());
        }
        let is_taken =
            |rival: &&OperatorGroup| rival.provided_apis().any(|api| wanted.contains(api));
        let is_listed = self.objects().groups.coverage.is_complete(Coverage::EVERYWHERE);
        let had_rival = || {
            let old = self.before.groups.at(&group.key()).found();
            let mut others =
                self.before.groups.seen().filter(|one| one.namespace() != group.namespace());
            others.any(|one| is_taken(&one) && old.is_some_and(|old| old.overlaps(one)))
        };
        // A rival that was not read is still there.
        let has_unseen_rival = !is_listed && csv.status.reason == API_CONFLICT && !had_rival();
        if has_unseen_rival || self.rivals(group).iter().any(is_taken) {
            if !group.spec.static_provided_apis {
                set_apis(group, &held - &wanted);
            }
            return Err((API_CONFLICT, "intersecting operatorgroups provide the same apis".into()));
        }
        if group.spec.static_provided_apis && !wanted.is_subset(&held) {
            return Err((
                STATIC_APIS,
                "static provided api operatorgroup cannot be modified by these apis".into(),
            ));
        }
        set_apis(group, &held | &wanted);
        Ok(())
    }

    /// The groups of other namespaces that overlap this one.
    pub fn rivals(&self, group: &OperatorGroup) -> Vec<&OperatorGroup> {
        let groups = &self.objects().groups;
        let is_rival = |other: &&OperatorGroup| {
            other.namespace() != group.namespace() && group.overlaps(other)
        };
        let Targets::Some(mut watched) = group.targets() else {
            return groups.seen().filter(is_rival).collect();
        };
        watched.extend([group.namespace().to_owned(), Coverage::EVERYWHERE.to_owned()]);
        let indexes = [&self.reader.index().watchers, &self.watchers];
        let watchers = watched.iter().flat_map(|name| indexes.map(|index| index.get(name)));
        let places: BTreeSet<&String> = watchers.flatten().flatten().chain(&watched).collect();
        places.into_iter().flat_map(|place| groups.seen_in(place)).filter(is_rival).collect()
    }

    /// Whether a group of another namespace copies a CSV of this name here (`ensureCSVsInNamespaces`).
    pub fn has_copy(&self, csv: &Key) -> bool {
        let indexes = [&self.reader.index().watchers, &self.watchers];
        let watchers = [&*csv.namespace, Coverage::EVERYWHERE]
            .map(|name| indexes.map(|index| index.get(name)));
        let objects = self.objects();
        watchers.into_iter().flatten().flatten().flatten().any(|place| {
            *place != csv.namespace
                && objects
                    .csvs
                    .get(place, &csv.name)
                    .found()
                    .is_some_and(|one| one.status.reason != API_CONFLICT)
                && objects
                    .groups
                    .seen_in(place)
                    .any(|group| group.targets().contains(&csv.namespace))
        })
    }

    /// Queues the overlapping namespaces in which something may have waited for this group to change.
    pub fn notify_rivals(&mut self, group: &OperatorGroup) {
        let objects = self.objects();
        let is_waiting = |namespace: &&str| {
            let is_shadowed = |name| objects.csvs.get(namespace, name).is_absent();
            objects.csvs.seen_in(namespace).any(|csv| csv.status.reason == API_CONFLICT)
                || objects
                    .subscriptions
                    .seen_in(namespace)
                    .filter_map(|s| s.installed_csv())
                    .any(is_shadowed)
        };
        let places = self.rivals(group).into_iter().map(Object::namespace).filter(is_waiting);
        let work: Vec<Work> = places.map(|namespace| Work::Namespace(namespace.into())).collect();
        self.queue.extend(work);
    }
}

/// `InstallModeSet.Supports`.
fn unsupported(mode: InstallMode, group: &OperatorGroup) -> GroupError {
    let what = match mode {
        InstallMode::AllNamespaces => "all namespaces".into(),
        InstallMode::OwnNamespace => "own namespace".into(),
        InstallMode::SingleNamespace => "one namespace".into(),
        InstallMode::MultiNamespace => format!("{} namespaces", group.status.namespaces.len()),
    };
    let message = format!("{mode} InstallModeType not supported, cannot configure to watch {what}");
    ("UnsupportedOperatorGroup", message)
}

fn apis_of(group: &OperatorGroup) -> BTreeSet<String> {
    group.provided_apis().map(Into::into).collect()
}

fn set_apis(group: &mut OperatorGroup, apis: BTreeSet<String>) {
    if apis != apis_of(group) {
        group.metadata.annotations.insert(PROVIDED_APIS.into(), Vec::from_iter(apis).join(","));
    }
}
