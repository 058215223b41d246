//! `plan install`, and the objects that install a package.

use serde_json::json;

use super::approval::waiting_plan;
use super::planner::{Planned, Planner};
use super::reinstall::reinstall;
use super::versions::{bundle_named, channel_of, names};
use super::{PlanError, Reason};
use crate::model::text::list;
use crate::model::{Action, ClusterCatalog, Key, Kind, Object, ObjectRef, Targets};
use crate::resolver::upgrades::{BundleVersion, ChannelHop};
use crate::simulation::ClusterChange;

#[derive(Debug, Clone)]
pub struct Installation {
    pub package: String,
    pub channel: String,
    pub bundle: BundleVersion,
    /// It is to stay on that bundle.
    pub is_pinned: bool,
    pub catalog: Key,
    pub namespace: String,
    /// Applying a bare Namespace over an existing one could strip its labels.
    pub creates_namespace: bool,
    /// `None` when the namespace has its OperatorGroup: a second would stop OLM there.
    pub new_group: Option<Targets>,
    /// A ClusterExtension takes the place of the Subscription.
    pub is_extension: bool,
    /// What the user should know before applying.
    pub remarks: Vec<String>,
}

impl Installation {
    /// The creation of each object, in order.
    pub fn actions(&self) -> Vec<Action> {
        [self.surroundings(), vec![self.request()]].concat()
    }

    fn surroundings(&self) -> Vec<Action> {
        surroundings(&self.namespace, self.creates_namespace, self.new_group.as_ref())
    }

    fn reference(&self) -> ObjectRef {
        match self.is_extension {
            true => ObjectRef::new(Kind::ClusterExtension, "", &self.package),
            false => ObjectRef::new(Kind::Subscription, &self.namespace, &self.package),
        }
    }

    fn request(&self) -> Action {
        let Self { package, channel, catalog, namespace, bundle, .. } = self;
        let (mut spec, pin) = if self.is_extension {
            // The selector keeps a catalog that is added later from causing a tie.
            let selector = json!({ "matchLabels": { ClusterCatalog::NAME_LABEL: catalog.name } });
            let filter =
                json!({ "packageName": package, "channels": [channel], "selector": selector });
            let spec = json!({
                "namespace": namespace,
                "serviceAccount": { "name": format!("{package}-installer") },
                "source": { "sourceType": "Catalog", "catalog": filter },
            });
            (spec, json!({ "source": { "catalog": { "version": bundle.version } } }))
        } else {
            let spec = json!({
                "name": package,
                "channel": channel,
                "source": catalog.name,
                "sourceNamespace": catalog.namespace,
            });
            (spec, json!({ "installPlanApproval": "Manual", "startingCSV": bundle.csv }))
        };
        if self.is_pinned {
            json_patch::merge(&mut spec, &pin);
        }
        Action::create(&self.reference(), json!({ "spec": spec }))
    }
}

/// The Namespace and the OperatorGroup, where they are new. Older OLM names ClusterRoles after a
/// group, so one that had the bare name of an operator would overwrite that operator's own.
pub(super) fn surroundings(namespace: &str, is_new: bool, group: Option<&Targets>) -> Vec<Action> {
    let home = is_new.then(|| Action::create(&ObjectRef::of_namespace(namespace), json!({})));
    let group = group.map(|targets| {
        let fields = match targets {
            Targets::All => json!({}),
            Targets::Some(names) => json!({ "spec": { "targetNamespaces": names } }),
        };
        let name = format!("{namespace}-group");
        Action::create(&ObjectRef::new(Kind::OperatorGroup, namespace, &name), fields)
    });
    home.into_iter().chain(group).collect()
}

pub fn install(planner: &mut Planner, installation: &Installation) -> Planned {
    let Installation { package, channel, bundle, catalog, namespace, .. } = installation;
    let (operator, csv) = (installation.reference(), &bundle.csv);
    let home = installation.creates_namespace.then(|| format!("namespace {namespace}"));
    let group = installation.new_group.as_ref();
    let group = group.map(|targets| format!("an OperatorGroup that watches {targets}"));
    if home.is_some() || group.is_some() {
        let description = format!("Create {}.", list(home.into_iter().chain(group)));
        planner.step(&description, &installation.surroundings())?;
    }
    planner.notes.extend(installation.remarks.iter().cloned());
    let request = vec![installation.request()];
    if installation.is_extension {
        let description = format!("Install {csv} from channel {channel} of catalog {catalog}.");
        planner.outcome(&operator, format!("ends at {csv}"));
        return planner.extension_step(&description, request, &operator, Some(csv));
    }
    let trial = planner.until_installed(request, &operator, csv)?;
    let dependencies = trial.simulation.changes.iter().filter_map(|change| match change {
        ClusterChange::SubscriptionGenerated(key) => {
            let generated = trial.simulation.snapshot.objects.subscriptions.at(key).found()?;
            let (csv, catalog) = (&generated.status.current_csv, generated.catalog());
            let csv = generated.installed_csv().unwrap_or(csv);
            Some((generated.reference(), format!("is a dependency: {csv} from {catalog}")))
        }
        _ => None,
    });
    let dependencies: Vec<_> = dependencies.collect();
    let approves = trial.actions.iter().any(|action| matches!(action, Action::Approve { .. }));
    let description = format!(
        "Subscribe to {package} in channel {channel} of catalog {catalog}{}{}.",
        if installation.is_pinned { " under Manual approval" } else { "" },
        if approves { format!(", and approve the plan for {csv}") } else { String::new() },
    );
    planner.add(&description, trial)?;
    let verb = if installation.is_pinned { "stays" } else { "starts" };
    planner.outcome(&operator, format!("{verb} at {csv}"));
    dependencies.into_iter().for_each(|(object, text)| planner.outcome(&object, text));
    planner.note_manual_approval(&operator);
    planner.last_check = Some(planner.doctor(Some(&operator)));
    Ok(())
}

/// `plan install` of a package that `operator` asks for already. The pair is what the flags name.
pub fn already_installed(
    planner: &mut Planner,
    operator: &ObjectRef,
    version: Option<&str>,
    (channel, source): (Option<&str>, Option<&str>),
) -> Planned {
    let objects = &planner.reader.snapshot.objects;
    let subscription = objects.subscriptions.at(&operator.key()).found();
    let extension = objects.extensions.at(&operator.key()).found();
    let refused = |why: String| PlanError::refused(Reason::Obstacle, format!("{operator} {why}"));

    let channels = subscription.map(|one| std::slice::from_ref(&one.spec.channel));
    let channels = channels.or(extension.map(|one| &one.filter().channels[..])).unwrap_or_default();
    let channel = channel.filter(|wanted| !channels.iter().any(|own| own == wanted));
    let is_other = |wanted: &&str| {
        subscription
            .is_some_and(|one| one.spec.source != *wanted && one.catalog().to_string() != *wanted)
    };
    let differences = [("--channel", channel), ("--source", source.filter(is_other))];
    let flags = differences.into_iter().filter_map(|(flag, value)| Some([flag, value?]));
    let flags: Vec<&str> = flags.flatten().collect();
    if !flags.is_empty() {
        let switch = planner.other_goal("Switch it", ("switch", operator), &flags);
        return Err(refused("installs the package from elsewhere".into()).or_else([switch]));
    }

    let csv = subscription
        .and_then(|one| objects.csvs.get(one.namespace(), one.installed_csv()?).found());
    let running = csv.filter(|csv| csv.has_succeeded()).map(BundleVersion::installed);
    let running = running.or(extension.and_then(|one| one.installed()).map(BundleVersion::from));
    let awaited = subscription.filter(|one| csv.is_none() && waiting_plan(objects, one).is_some());
    let is_wanted = |next: &&str| {
        let own = next.split_once('.').map_or("", |(_, own)| own);
        version.is_none_or(|word| names(word, &BundleVersion::new(next, own)))
    };
    match (running, version, awaited.and_then(|one| one.current_csv()).filter(is_wanted)) {
        (Some(running), Some(word), _) if !names(word, &running) => {
            let upgrade =
                planner.other_goal("Change its version", ("upgrade", operator), &["--to", word]);
            Err(refused(format!("has installed {}", running.csv)).or_else([upgrade]))
        }
        (Some(running), ..) => {
            planner.outcome(operator, format!("runs {}", running.csv));
            planner.note_if_unpinned(operator, version.is_some());
            Ok(())
        }
        (None, _, Some(next)) => {
            let trial = planner.until_installed(Vec::new(), operator, next)?;
            planner.outcome(operator, format!("starts at {next}"));
            planner.add(&format!("Approve the plan for {next}."), trial)
        }
        (None, Some(word), None) if awaited.is_some() => {
            let subscription = planner.subscription(operator)?;
            let package = planner.package_of(subscription)?;
            let bundle = BundleVersion::from(bundle_named(package, word)?);
            let channel = channel_of(package, &bundle.csv, &subscription.spec.channel)?.into();
            planner.outcome(operator, format!("stays at {}", bundle.csv));
            reinstall(planner, operator, &ChannelHop { channel, bundle })
        }
        (None, _, None) => Err(refused("asks for the package already, and it does not run".into())
            .or_else([planner.diagnosis_of(operator)])),
    }
}

impl Planner<'_> {
    /// For an operator that is at the wanted version already.
    pub(super) fn note_if_unpinned(&mut self, operator: &ObjectRef, is_exact: bool) {
        let is_manual =
            self.objects().subscriptions.seen_in(&operator.namespace).any(|one| one.is_manual());
        if is_exact && operator.kind == Kind::Subscription && !is_manual {
            self.note("Its approval is Automatic, so OLM upgrades it when its channel has more.");
        }
    }
}
