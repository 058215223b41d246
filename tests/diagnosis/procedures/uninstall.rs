use kubectl_olm::model::Meta;
use kubectl_olm::repair::procedure::{Deletions, PlanError, leftovers};

use super::*;

const CRD: &str = "queues.example.com";
const ALL: Deletions = Deletions { operands: true, crds: true };
const NOTHING: Deletions = Deletions { operands: false, crds: false };

fn uninstall(snapshot: &Snapshot, name: &str, deletions: Deletions) -> Planned {
    plan(snapshot, None, |plans| plans.uninstall(name, deletions))
}

fn with_crd(world: World, name: &str, package: &str) -> World {
    let labels = json!({ format!("operators.coreos.com/{package}.team-a"): "" });
    let versions = json!([{ "name": "v1", "served": true, "storage": true }]);
    world.set(
        Kind::Crd,
        name,
        json!({ "metadata": { "labels": labels }, "spec": { "versions": versions } }),
    )
}

fn with_operand(mut snapshot: Snapshot, crd: &str) -> Snapshot {
    let operand = Meta {
        name: "orders".into(),
        finalizers: vec!["example.com/drain".into()],
        ..Meta::default()
    };
    snapshot.custom_resources.insert(crd.into(), Ok(vec![operand]));
    snapshot
}

fn queue() -> World {
    let role = json!({ "metadata": { "ownerReferences": [{ "kind": "customresourcedefinition", "name": CRD }] } });
    with_crd(World::healthy(), CRD, "queue").set(Kind::Operator, "queue.team-a", json!({})).set(
        Kind::ClusterRole,
        "queues.example.com-v1-view",
        role,
    )
}

/// `app` and `web` both require `store`.
fn sharing() -> Snapshot {
    let user =
        |name| needing(stable(name, &["1.0.0"]), &format!("{name}.v1.0.0"), "store", ">=1.0.0");
    let world = world(&[
        stable("queue", &["1.0.0"]),
        user("app"),
        user("web"),
        stable("store", &["1.0.0"]),
    ]);
    let mut snapshot = with_crd(world, "stores.example.com", "store").snapshot();
    snapshot.custom_resources.insert("stores.example.com".into(), Ok(Vec::new()));
    having(&having(&snapshot, "app", None), "web", None)
}

fn left(snapshot: &Snapshot) -> Vec<String> {
    let found = leftovers(&Reader::new(snapshot), &Tools::default().client(false), None);
    assert!(found.is_complete);
    found.leftovers.iter().map(|one| one.object.to_string()).collect()
}

#[test]
fn without_flags_the_data_stays_and_is_listed() {
    let before = with_operand(queue().snapshot(), CRD);
    assert_eq!(left(&before), [""; 0]);
    let procedure = uninstall(&before, "queue", NOTHING).unwrap();
    assert_eq!(steps(&procedure), ["Save and delete Subscription queue and queue.v1.0.0."]);
    assert_eq!(
        procedure.stays[0],
        "The CRD queues.example.com and its 1 ClusterRole: it has 1 object, 1 with a finalizer"
    );
    let after = carry_out(&before, &procedure);
    assert_eq!(
        left(&after),
        [
            "CustomResourceDefinition queues.example.com",
            "ClusterRole queues.example.com-v1-view",
            "Operator queue.team-a",
            "InstallPlan team-a/install-first",
        ]
    );
    assert_eq!(uninstall(&after, "queue", NOTHING).unwrap().verdict, PlanVerdict::Holds);
    assert!(refusal(uninstall(&after, "queue", ALL)).ends_with("plan install queue -n team-a"));
}

#[test]
fn operands_go_first_and_crds_last_and_each_is_saved() {
    let before = with_operand(queue().snapshot(), CRD);
    let procedure = uninstall(&before, "queue", ALL).unwrap();
    let actions = Vec::from_iter(procedure.steps.iter().flat_map(|step| &step.fix.actions));
    let deleted = actions.iter().enumerate().filter_map(|(at, action)| {
        let Action::Delete { target, .. } = action else { return None };
        assert!(actions[..at].contains(&&Action::Save(target.clone())), "{target:?}");
        target.resource().split('.').next().map(String::from)
    });
    assert_eq!(
        Vec::from_iter(deleted),
        [
            "queues",
            "subscriptions",
            "clusterserviceversions",
            "customresourcedefinitions",
            "operators"
        ]
    );
    assert_eq!(csvs(&carry_out(&before, &procedure)), [""; 0]);
}

#[test]
fn an_install_that_is_under_way_elsewhere_is_not_waited_for() {
    let busy = queue().group("team-b/main").status(
        Kind::Csv,
        "team-b/other.v1.0.0",
        json!({ "phase": "Pending" }),
    );
    let procedure = uninstall(&with_operand(busy.snapshot(), CRD), "queue", ALL).unwrap();
    assert_eq!((procedure.steps.len(), procedure.csvs), (3, vec![]));
    assert!(procedure.steps.iter().all(|step| step.awaits.is_empty()));
}

#[test]
fn operands_of_the_same_plural_are_saved_to_different_files() {
    let owned = [CRD, "queues.example.org"].map(|name| json!({ "name": name }));
    let world = with_crd(queue(), "queues.example.org", "queue").spec(
        Kind::Csv,
        "team-a/queue.v1.0.0",
        json!({ "customresourcedefinitions": { "owned": owned } }),
    );
    let procedure = uninstall(&world.snapshot(), "queue", ALL).unwrap();
    let commands = Vec::from_iter(procedure.steps[0].fix.commands.iter().map(ToString::to_string));
    let files = commands.iter().filter_map(|command| Some(command.split_once(" > ")?.1));
    assert_eq!(
        Vec::from_iter(files),
        ["queues.example.com_all.yaml", "queues.example.org_all.yaml"]
    );
}

#[test]
fn a_crd_goes_alone_only_if_it_is_known_to_be_empty() {
    let crds = Deletions { operands: false, crds: true };
    let mut snapshot = queue().snapshot();
    assert!(refusal(uninstall(&snapshot, "queue", crds)).starts_with("NeedsFlag: "));
    assert!(
        refusal(uninstall(&with_operand(snapshot.clone(), CRD), "queue", crds))
            .starts_with("NeedsFlag: ")
    );
    snapshot.custom_resources.insert(CRD.into(), Ok(Vec::new()));
    assert_eq!(uninstall(&snapshot, "queue", crds).unwrap().steps.len(), 2);
}

#[test]
fn nothing_is_deleted_that_another_installation_uses_or_may_use() {
    let twin = json!({ "customresourcedefinitions": { "owned": [{ "name": CRD }] } });
    let shared = queue().spec(Kind::Csv, "team-b/queue.v0.9.0", twin).snapshot();
    for deletions in [ALL, Deletions { operands: true, crds: false }] {
        let refused = refusal(uninstall(&shared, "queue", deletions));
        assert!(
            refused.starts_with("InUse: ClusterServiceVersion team-b/queue.v0.9.0"),
            "{refused}"
        );
    }
    assert_eq!(uninstall(&shared, "queue", NOTHING).unwrap().verdict, PlanVerdict::Planned);
    let label = json!({ "metadata": { "labels": { "operators.coreos.com/kin.team-a": "" } } });
    let unlisted = with_crd(queue(), CRD, "kin").set(Kind::Csv, "team-a/kin.v1.0.0", label);
    assert!(refusal(uninstall(&unlisted.snapshot(), "queue", ALL)).starts_with("InUse: "));
    let confined = queue().hide_outside(Kind::Csv, "team-a").snapshot();
    assert!(matches!(uninstall(&confined, "queue", ALL), Err(PlanError::Unreadable(_))));
    assert!(!leftovers(&Reader::new(&confined), &Tools::default().client(false), None).is_complete);
}

#[test]
fn a_dependency_goes_with_its_last_user() {
    let both = sharing();
    let refused = refusal(uninstall(&both, "store", NOTHING));
    assert!(
        refused.starts_with("InUse: ") && refused.ends_with("plan uninstall team-a/web"),
        "{refused}"
    );
    let first = uninstall(&both, "app", NOTHING).unwrap();
    assert_eq!(first.stays[0], "The dependency store.v1.0.0: web.v1.0.0 requires it");
    let one = carry_out(&both, &first);
    assert_eq!(
        csvs(&carry_out(&one, &uninstall(&one, "web", NOTHING).unwrap())),
        ["team-a/queue.v1.0.0"]
    );

    let in_use = with_operand(one.clone(), "stores.example.com");
    let mut unknown = one;
    unknown.custom_resources.clear();
    for before in [in_use, unknown] {
        let after = carry_out(&before, &uninstall(&before, "web", ALL).unwrap());
        assert_eq!(csvs(&after), ["team-a/queue.v1.0.0", "team-a/store.v1.0.0"]);
    }
}

#[test]
fn leftovers_has_unneeded_dependencies_ownerless_roles_and_superseded_plans() {
    let mut snapshot = sharing();
    assert_eq!(left(&snapshot), [""; 0]);
    for name in ["app", "web"] {
        snapshot.objects.remove(Kind::Subscription, "team-a", name);
        snapshot.objects.remove(Kind::Csv, "team-a", &format!("{name}.v1.0.0"));
    }
    assert_eq!(left(&snapshot), ["Subscription team-a/store-stable-community-olm"]);

    let owned_by = |csv| {
        let labels = json!({ "olm.owner": csv, "olm.owner.namespace": "team-a", "olm.owner.kind": "ClusterServiceVersion" });
        json!({ "metadata": { "labels": labels } })
    };
    let world = pinned(World::healthy())
        .planning_upgrade(json!({ "phase": "RequiresApproval" }))
        .status(Kind::InstallPlan, "team-a/install-twin", json!({ "phase": "RequiresApproval" }))
        .set(Kind::ClusterRole, "running", owned_by("queue.v1.0.0"))
        .set(Kind::ClusterRoleBinding, "old", owned_by("gone.v1.0.0"))
        .set(Kind::Crd, "foreign.example.com", json!({}));
    assert_eq!(
        left(&world.snapshot()),
        ["ClusterRoleBinding old", "InstallPlan team-a/install-twin"]
    );
}
