//! An operator's CRDs and their objects, which only a flag deletes.

use super::leftovers::origins;
use super::planner::{Planned, Planner};
use super::{PlanError, Reason};
use crate::model::text::{count, list};
use crate::model::{
    Action, ClusterExtension, ClusterRole, Crd, Csv, Kind, Lookup, Meta, Object, ObjectRef, Reader,
    Target, Within,
};

/// What an uninstall may delete beside the operator.
#[derive(Debug, Clone, Copy, Default)]
pub struct Deletions {
    pub operands: bool,
    pub crds: bool,
}

/// A CRD that is not known to be absent.
pub struct Api<'a> {
    pub crd: String,
    /// `None` if they could not be listed.
    pub objects: Option<&'a [Meta]>,
}

impl<'a> Api<'a> {
    pub fn named(reader: &Reader<'a>, name: &str) -> Option<Self> {
        let objects = match reader.get::<Crd>("", name) {
            Lookup::Found(crd) => reader.custom_resources(crd),
            Lookup::Unknown => None,
            Lookup::Absent => return None,
        };
        Some(Self { crd: name.into(), objects })
    }

    pub fn owned_by(reader: &Reader<'a>, csvs: &[&Csv]) -> Vec<Self> {
        let owned = csvs.iter().flat_map(|csv| &csv.spec.crds.owned);
        let names = std::collections::BTreeSet::from_iter(owned.map(|crd| &crd.name));
        names.into_iter().filter_map(|name| Self::named(reader, name)).collect()
    }

    pub fn may_have_objects(&self) -> bool {
        self.objects.is_none_or(|objects| !objects.is_empty())
    }

    /// How many objects have a finalizer, which their operator has to remove.
    pub fn with_finalizers(&self) -> usize {
        self.objects.unwrap_or_default().iter().filter(|one| !one.finalizers.is_empty()).count()
    }

    pub fn contents(&self) -> String {
        match (self.objects, self.with_finalizers()) {
            (None, _) => "its objects could not be listed".into(),
            (Some([]), _) => "it has no objects".into(),
            (Some(all), 0) => format!("it has {}", count(all.len(), "object")),
            (Some(all), held) => {
                format!("it has {}, {held} with a finalizer", count(all.len(), "object"))
            }
        }
    }

    pub fn every_object(&self) -> Target {
        Target::every(&self.crd, Within::AllNamespaces)
    }

    pub fn reference(&self) -> ObjectRef {
        ObjectRef::new(Kind::Crd, "", &self.crd)
    }

    /// Another installation that owns or requires the CRD. `own` is the extension that leaves.
    pub fn user(&self, reader: &Reader, leaving: &[&Csv], own: Option<&str>) -> Option<ObjectRef> {
        let objects = &reader.snapshot.objects;
        // A bundle can bring a CRD that its CSV does not list. OLM labels both alike.
        let crd = objects.crds.get("", &self.crd).found();
        let brought_by = Vec::from_iter(crd.iter().flat_map(|crd| origins(&crd.metadata)));
        let csv = objects.csvs.seen().find(|csv| {
            let mut crds = csv.spec.crds.owned.iter().chain(&csv.spec.crds.required);
            let uses = crds.any(|crd| crd.name == self.crd)
                || origins(&csv.metadata).any(|origin| brought_by.contains(&origin));
            uses && !leaving.iter().any(|gone| gone.key() == csv.key())
        });
        csv.map(Object::reference).or_else(|| {
            let owner = crd?.label(ClusterExtension::OWNER_LABEL);
            let owner = owner.filter(|name| Some(*name) != own)?;
            Some(objects.extensions.get("", owner).found()?.reference())
        })
    }
}

/// The CRD for which OLM made a ClusterRole. It writes the owner's kind in lower case.
pub fn crd_of(role: &ClusterRole) -> Option<&str> {
    let mut owners = role.metadata.owner_references.iter();
    Some(&owners.find(|owner| owner.kind.eq_ignore_ascii_case(Kind::Crd.name()))?.name)
}

/// Refuses a deletion that would take more than the flags name, or that would never end.
pub fn check(
    planner: &Planner,
    operator: &ObjectRef,
    (apis, leaving): (&[Api], &[&Csv]),
    deletions: Deletions,
    is_running: bool,
) -> Planned {
    if apis.is_empty() || !(deletions.operands || deletions.crds) {
        return Ok(());
    }
    let reader = planner.reader;
    let is_extension = operator.kind == Kind::ClusterExtension;
    let retry = |description: &str, flags: &[&str]| {
        planner.other_goal(description, ("uninstall", operator), flags)
    };
    let keep =
        (!is_extension && !leaving.is_empty()).then(|| retry("Remove only the operator", &[]));
    if reader.list::<Csv>("").is_none() && !reader.snapshot.is_dump_of_v1_alone() {
        return Err(PlanError::Unreadable(
            "the CSVs of other namespaces could not be listed, and one of them may use the same CRDs".into(),
        ));
    }
    let own = is_extension.then_some(operator.name.as_str());
    if let Some((api, user)) =
        apis.iter().find_map(|api| Some((api, api.user(reader, leaving, own)?)))
    {
        let summary = format!("{user} also uses the CRD {}", api.crd);
        return Err(PlanError::refused(Reason::InUse, summary).or_else(keep));
    }
    if let Some(api) = apis.iter().find(|api| !deletions.operands && api.may_have_objects()) {
        let summary =
            format!("Deleting the CRD {} deletes its objects, and {}", api.crd, api.contents());
        let both = retry("Delete them too", &["--delete-operands", "--delete-crds"]);
        return Err(PlanError::refused(Reason::NeedsFlag, summary).or_else([both]).or_else(keep));
    }
    if let Some(api) = apis.iter().find(|api| !is_running && api.with_finalizers() > 0) {
        let summary = format!(
            "The objects of {} would never go: {}, and the operator that removes those does not run",
            api.crd,
            api.contents()
        );
        let nearest = match leaving.is_empty() && !is_extension {
            true => planner.alternative(
                "Install it again first",
                &["plan", "install", &operator.name, "-n", &operator.namespace],
            ),
            false => planner.diagnosis_of(operator),
        };
        return Err(PlanError::refused(Reason::Obstacle, summary).or_else([nearest]));
    }
    Ok(())
}

/// The step that deletes the objects, if there may be any.
pub fn delete_operands(planner: &mut Planner, apis: &[Api], then: Vec<Action>) -> Planned {
    let apis: Vec<&Api> = apis.iter().filter(|api| api.may_have_objects()).collect();
    if apis.is_empty() {
        return Ok(());
    }
    let each = apis.iter().map(|api| format!("{} ({})", api.crd, api.contents()));
    let description = format!(
        "Save and delete the custom resources in all namespaces, before their operator goes: {}.",
        list(each)
    );
    let actions = save_and_delete(apis.iter().map(|api| api.every_object()));
    planner.step(&description, &[actions, then].concat())
}

/// Everything is saved before anything is deleted.
pub fn save_and_delete(targets: impl Iterator<Item = Target> + Clone) -> Vec<Action> {
    targets.clone().map(Action::Save).chain(targets.map(Action::delete)).collect()
}
