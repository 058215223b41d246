//! `explain MESSAGE`.

use kubectl_olm::diagnosis::Tools;
use kubectl_olm::render::report;
use kubectl_olm::views::message::{MessageMeaning, explain};

use crate::world::text;

const UNSATISFIABLE: &str = "constraints not satisfiable: subscription db exists";

fn meaning(message: &str) -> MessageMeaning {
    explain(message, &Tools::default().client(false))
}

fn likeliest(message: &str) -> Option<&'static str> {
    meaning(message).causes.first().map(|cause| cause.code.name())
}

#[test]
fn the_innermost_error_decides_the_code() {
    let hook = r#"failed calling webhook "v.a.io": no endpoints available for service "hook""#;
    let forbidden =
        r#"roles is forbidden: User "system:serviceaccount:a:b" cannot create resource "roles""#;
    for (message, code) in [
        (&*format!("error creating role r: Internal error occurred: {hook}"), "webhook-failing"),
        (
            &format!("retrying execution due to error: error creating role r: {forbidden}"),
            "installplan-forbidden",
        ),
        (
            r#"install strategy failed: Deployment.apps "d" is invalid: spec.replicas: Invalid value"#,
            "csv-deployment-rejected",
        ),
        (
            r#"error ensuring pod: pods "c-x" is forbidden: exceeded quota: team"#,
            "catalog-pod-rejected",
        ),
        (r#"pods "db-x" is forbidden: exceeded quota: team"#, "operator-pod-rejected"),
        (
            r#"Failed to pull image "a.io/b:v1": rpc error: code = Unknown desc = manifest unknown"#,
            "catalog-image-pull",
        ),
        (r#"no bundles found for package \"db\" in channels [fast]"#, "extension-no-bundle"),
        (
            "error using catalogsource olm/c: failed to list bundles: rpc error: code = Unavailable",
            "catalog-unreachable",
        ),
        ("Bundle unpacking failed. Reason: DeadlineExceeded", "bundle-unpack-failed"),
        ("install\u{a0}timeout", "operator-pod-crashing"),
        (
            "no operator group found\r\n      that is managing this namespace",
            "operatorgroup-missing",
        ),
        ("TooManyOperatorGroups", "operatorgroup-multiple"),
    ] {
        assert_eq!(likeliest(message), Some(code), "{message}");
    }
}

#[test]
fn two_versions_that_share_an_api_are_no_api_conflict() {
    let conflict = |other: &str| {
        format!(
            "{UNSATISFIABLE}, subscription db requires c/olm/stable/db.v2.0.0, c/olm/stable/db.v2.0.0 \
             and @existing/pay//{other} provide Table (a.io/v1), clusterserviceversion {other} exists \
             and is not referenced by a subscription"
        )
    };
    assert_eq!(likeliest(&conflict("db.v1.0.0")), Some("csv-orphaned"));
    assert_eq!(likeliest(&conflict("tables.v1.0.0")), Some("api-conflict"));
}

#[test]
fn words_that_any_program_writes_are_unknown() {
    for message in [
        "",
        "the printer is on fire",
        "connection refused",
        "file not found",
        "access denied",
        "timeout",
    ] {
        assert_eq!(likeliest(message), None, "{message}");
    }
}

#[test]
fn messages_read_as_pinned() {
    let messages = [
        format!(
            "{UNSATISFIABLE}, bundle db.v2.0.0 requires an operator with package: certs and with \
             version in range: >=1.0.0, subscription db requires c/olm/stable/db.v2.0.0"
        ),
        format!(
            "{UNSATISFIABLE}, no operators found in channel fast of package db-operator in the catalog \
             referenced by subscription db"
        ),
        "install timeout \x1b[2J password=hunter2".into(),
    ];
    let pages =
        messages.map(|message| text(|page| report::message::text(page, &meaning(&message))));
    insta::assert_snapshot!(pages.join("\n\n"));
}
