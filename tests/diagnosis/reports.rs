//! Faults rebuilt from public reports. Only OLM's own wording is kept: the operators are made up,
//! and the expected findings are model-labelled.

use kubectl_olm::model::Kind;
use serde_json::{Value, json};

use crate::fixtures::{CERTS, QUEUE, QUEUE_CSV};
use crate::world::{World, ago, names};

pub struct PublicReport {
    /// Under https://github.com/.
    address: &'static str,
    pub world: World,
    /// The one finding, as `code name`.
    finding: &'static str,
    /// In its summary or its first fix.
    says: &'static str,
    /// In none of its commands.
    never_runs: &'static [&'static str],
}

const NEXT_CSV: &str = "team-a/queue.v1.1.0";
const NO_RETRY: &[&str] = &["delete ", "patch installplans", "kubectl-olm/retried"];

/// The plan has completed, and has created the CSV of 1.1.0.
pub fn upgraded(replaces: &str, status: Value) -> World {
    let package = json!({ "packageName": "queue", "version": "1.1.0" });
    let properties = json!({ "properties": [{ "type": "olm.package", "value": package }] });
    let csv = json!({
        "metadata": { "creationTimestamp": ago(900), "annotations": { "operatorframework.io/properties": properties.to_string() } },
        "spec": {
            "version": "1.1.0", "replaces": replaces, "installModes": [{ "type": "OwnNamespace", "supported": true }],
            "customresourcedefinitions": { "owned": [{ "name": "queues.example.com", "kind": "Queue", "version": "v1" }] },
            "install": { "spec": { "deployments": [{ "name": "queue" }] } },
        },
        "status": status,
    });
    let step = json!({ "resolving": "queue.v1.1.0", "status": "Created", "resource": { "kind": "ClusterServiceVersion", "name": "queue.v1.1.0" } });
    let installed = json!({ "state": "AtLatestKnown", "installedCSV": "queue.v1.1.0" });
    World::healthy()
        .planning_upgrade(json!({ "phase": "Complete", "plan": [step] }))
        .status(Kind::Subscription, QUEUE, installed)
        .set(Kind::Csv, NEXT_CSV, csv)
        .set(
            Kind::Deployment,
            QUEUE,
            json!({ "metadata": { "labels": { "olm.owner": "queue.v1.0.0" } } }),
        )
}

pub const JOB: &str = "olm/3f2a";

/// `certs` is unpacking, with a Job of that age that has no pod.
pub fn unpacking(seconds: i64) -> World {
    let pull = json!({ "name": "pull", "image": "example.com/certs-bundle:v2.0.0" });
    let pod = json!({ "initContainers": [pull], "containers": [{ "name": "extract" }] });
    let world = World::healthy().subscribe(CERTS, json!({})).says(CERTS, "BundleUnpacking", "");
    world.spec(Kind::Job, JOB, json!({ "template": { "spec": pod } })).aged(Kind::Job, JOB, seconds)
}

/// The CSV of `queue` has failed and Succeeded again four times, the last so many seconds ago.
pub fn flapping(reason: &str, message: &str, seconds: i64) -> World {
    let history = (0..4).rev().flat_map(|round| {
        let time = ago(seconds + round * 10);
        let failed = json!({ "phase": "Failed", "reason": reason, "message": message, "lastTransitionTime": time });
        [failed, json!({ "phase": "Succeeded", "lastTransitionTime": time })]
    });
    World::healthy().status(Kind::Csv, QUEUE_CSV, json!({ "conditions": Vec::from_iter(history) }))
}

pub fn all() -> Vec<PublicReport> {
    let healthy = World::healthy;
    let failed_at = |group: &str, kind: &str, message| {
        let resource = json!({ "group": group, "version": "v1", "kind": kind, "name": "metrics" });
        let steps =
            json!([{ "resolving": "queue.v1.1.0", "status": "Unknown", "resource": resource }]);
        healthy().failed_upgrade(message).status(
            Kind::InstallPlan,
            "team-a/install-next",
            json!({ "plan": steps }),
        )
    };
    let unmet = |world: World, kind, name, status, message| {
        let requirements = json!([{ "kind": kind, "name": name, "version": "v1", "status": status, "message": message }]);
        world.status(Kind::Csv, QUEUE_CSV, json!({ "requirementStatus": requirements }))
    };
    let report = |address, world, finding, says, never_runs| PublicReport {
        address,
        world,
        finding,
        says,
        never_runs,
    };
    vec![
        report(
            "operator-framework/operator-lifecycle-manager/pull/2021",
            failed_at("", "Service", r#"error updating service: metrics: Service "metrics" is invalid: spec.clusterIP: Invalid value: "": field is immutable"#).set(Kind::Service, "team-a/metrics", json!({})),
            "installplan-failed install-next",
            "delete Service metrics",
            &["delete clusterserviceversions"],
        ),
        report(
            "operator-framework/operator-lifecycle-manager/issues/755",
            upgraded("queue.v1.0.5", json!({ "phase": "Failed", "reason": "OwnerConflict", "message": "crd owner conflict: CRD owned by another ClusterServiceVersion" })),
            "csv-orphaned queue.v1.0.0",
            "queue.v1.1.0",
            &["delete customresourcedefinitions"],
        ),
        report(
            "operator-framework/operator-lifecycle-manager/issues/2028",
            unmet(
                healthy().phase("Pending", "RequirementsNotMet", "one or more requirements couldn't be found", 600),
                "ServiceAccount",
                "default",
                "PresentNotSatisfied",
                "Service account is not owned by this ClusterServiceVersion",
            ),
            "csv-requirements-unmet queue.v1.0.0",
            "ownerReferences",
            &["delete serviceaccounts"],
        ),
        report(
            "operator-framework/operator-lifecycle-manager/issues/3388",
            unmet(
                upgraded("queue.v1.0.0", json!({ "phase": "Pending", "reason": "RequirementsUnknown" })).phase("Failed", "RequirementsNotMet", "requirements no longer met", 600),
                "CustomResourceDefinition",
                "queues.example.com",
                "NotPresent",
                "CRD version not served",
            ),
            "csv-requirements-unmet queue.v1.0.0",
            "queue.v1.1.0",
            &["delete subscriptions"],
        ),
        report(
            "quay/quay-operator/issues/241",
            healthy().failed_upgrade(r#"error creating csv queue.v1.1.0: ClusterServiceVersion.operators.coreos.com "queue.v1.1.0" is invalid: spec.customresourcedefinitions.owned.displayName: Required value"#),
            "installplan-failed install-next",
            "publisher",
            NO_RETRY,
        ),
        report(
            "operator-framework/operator-lifecycle-manager/issues/1957",
            failed_at("monitoring.coreos.com", "ServiceMonitor", "the server could not find the requested resource"),
            "installplan-api-missing install-next",
            "ServiceMonitor",
            &["delete clusterserviceversions"],
        ),
        report(
            "operator-framework/operator-lifecycle-manager/issues/1347",
            healthy().failed_upgrade("pre-existing CRD owners found for owned CRD(s) of dependent CSV queue.v1.1.0"),
            "installplan-failed install-next",
            "already owns",
            NO_RETRY,
        ),
        report(
            "operator-framework/operator-lifecycle-manager/pull/2259",
            healthy().without_content().subscribe(CERTS, json!({})).log(
                "olm/catalog-operator-pod/main",
                r#"E1201 11:58:36.828509 1 queueinformer_operator.go:290] sync {"update" "team-a"} failed: found multiple channel heads: [certs.v1.6.2 certs.v2.0.0], please check the `replaces`/`skipRange` fields of the operator bundles."#,
            ),
            "catalog-content-invalid community",
            "community",
            NO_RETRY,
        ),
        report(
            "operator-framework/operator-lifecycle-manager/pull/2673",
            healthy().subscribe(CERTS, json!({})).says(CERTS, "BundleUnpackFailed", "bundle CSV certs.v2.0.0 missing APIVersion"),
            "bundle-unpack-failed certs",
            "publisher",
            NO_RETRY,
        ),
        report(
            "instana/instana-agent-operator/pull/84",
            healthy().phase("Failed", "InstallComponentFailed", "install strategy failed: unable to manage conversion webhook: CSVs with conversion webhooks must support only AllNamespaces", 600),
            "csv-deployment-rejected queue.v1.0.0",
            "publisher",
            NO_RETRY,
        ),
        report(
            "operator-framework/operator-lifecycle-manager/issues/1757",
            unpacking(600).event(Kind::Job, JOB, "FailedCreate", r#"Error creating: pods "3f2a-" is forbidden: unable to validate against any pod security policy: []"#),
            "bundle-unpack-failed certs",
            "PodSecurityPolicy",
            &["delete subscriptions"],
        ),
        report(
            "operator-framework/operator-lifecycle-manager/issues/2976",
            unpacking(2).spec(Kind::Job, JOB, json!({ "template": { "spec": { "containers": [{ "name": "extract", "resources": { "requests": { "cpu": "250m", "memory": "512Mi" } } }] } } })),
            "recreated-in-a-loop certs",
            "webhook",
            NO_RETRY,
        ),
        report(
            "operator-framework/operator-lifecycle-manager/pull/3878",
            healthy().phase("Failed", "InstallComponentFailedNoRetry", r#"install strategy failed: Deployment.apps "Queue_1" is invalid: metadata.name: Invalid value: "Queue_1": a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters"#, 600),
            "csv-deployment-rejected queue.v1.0.0",
            "publisher",
            NO_RETRY,
        ),
        report(
            "operator-framework/operator-lifecycle-manager/issues/3538",
            healthy().phase("Failed", "InstallComponentFailedNoRetry", r#"install strategy failed: apiservices.apiregistration.k8s.io "v1.example.com" is forbidden: User "system:serviceaccount:olm:olm-operator-serviceaccount" cannot patch resource "apiservices" in API group "apiregistration.k8s.io" at the cluster scope"#, 600),
            "csv-deployment-rejected queue.v1.0.0",
            "olm-operator-serviceaccount",
            &["delete customresourcedefinitions"],
        ),
        report(
            "operator-framework/operator-lifecycle-manager/pull/1171",
            healthy()
                .spec(Kind::Csv, QUEUE_CSV, json!({ "apiservicedefinitions": { "owned": [{ "group": "metrics.example.com", "version": "v1", "kind": "Depth" }] } }))
                .set(Kind::ApiService, "v1.metrics.example.com", json!({}))
                .phase("Failed", "OwnerConflict", "unable to adopt APIService", 600),
            "api-conflict queue.v1.0.0",
            "v1.metrics.example.com",
            &["delete subscriptions"],
        ),
        report(
            "canonical/microk8s/issues/1326",
            flapping("APIServiceResourceIssue", r#"role.rbac.authorization.k8s.io "extension-apiserver-authentication-reader" not found"#, 2),
            "csv-requirements-unmet queue.v1.0.0",
            "extension-apiserver-authentication-reader",
            NO_RETRY,
        ),
        report(
            "operator-framework/operator-lifecycle-manager/issues/1474",
            unmet(
                healthy().remove(Kind::Subscription, QUEUE).remove(Kind::InstallPlan, "team-a/install-first").phase("Pending", "RequirementsNotMet", "one or more requirements couldn't be found", 600),
                "ServiceAccount",
                "queue",
                "NotPresent",
                "Service account does not exist",
            ),
            "csv-requirements-unmet queue.v1.0.0",
            "Subscription",
            NO_RETRY,
        ),
        report(
            "grafana/tempo-operator/pull/1248",
            failed_at("networking.k8s.io", "NetworkPolicy", "the InstallPlan contains invalid data"),
            "installplan-failed install-next",
            "NetworkPolicy",
            NO_RETRY,
        ),
        report(
            "kubernetes-sigs/agent-sandbox/pull/1307",
            healthy()
                .failed_upgrade(r#"error updating CRD "queues.example.com": CustomResourceDefinition.apiextensions.k8s.io "queues.example.com" is invalid: status.storedVersions[0]: Invalid value: "v1alpha1": must appear in spec.versions"#)
                .status(Kind::Crd, "queues.example.com", json!({ "storedVersions": ["v1alpha1", "v1"] })),
            "installplan-crd-stored-version install-next",
            "v1alpha1",
            &["delete customresourcedefinitions"],
        ),
        report(
            "operator-framework/operator-lifecycle-manager/issues/769",
            healthy().unavailable("olm/olm-operator", 600).crashing("olm/olm-operator-pod", "Error", "flag provided but not defined: -writeStatusName"),
            "olm-controller-down olm-operator",
            "image",
            NO_RETRY,
        ),
    ]
}

#[test]
fn each_public_report_gets_its_cause() {
    let mut wrong = Vec::new();
    for PublicReport { address, world, finding, says, never_runs } in all() {
        let report = world.report();
        let fixes: Vec<_> = report.findings.iter().flat_map(|finding| &finding.fixes).collect();
        let commands = fixes.iter().flat_map(|fix| &fix.commands);
        let commands: String = commands.map(|command| format!("{command}\n")).collect();
        let summary = report.findings.first().map_or("", |finding| &finding.summary);
        let text = format!("{summary}. {}", fixes.first().map_or("", |fix| &fix.description));
        let is_right = names(&report) == [finding]
            && text.contains(says)
            && !never_runs.iter().any(|words| commands.contains(words));
        wrong.extend(
            (!is_right).then(|| format!("{address}: {:?} {text}\n{commands}", names(&report))),
        );
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
