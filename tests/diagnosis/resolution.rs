//! Conflicts between bundles.

use serde_json::json;

use crate::fixtures::{CATALOG, CERTS};
use crate::grid::{Row, row};
use crate::world::{World, bundle, package};

pub fn rows() -> Vec<Row> {
    let failing = |clauses: &str| {
        let context = "subscription certs exists, subscription certs requires community/olm/stable/certs.v2.0.0";
        let message = format!("constraints not satisfiable: {clauses}, {context}");
        World::healthy()
            .without_content()
            .subscribe(CERTS, json!({}))
            .fails_to_resolve(CERTS, &message)
    };
    let offering = |blobs| World::healthy().content(CATALOG, blobs);
    let needing = |range| {
        let mut blobs = package("queue", "stable", &["1.0.0", "1.1.0"]);
        let needs = json!({ "type": "olm.package.required", "value": { "packageName": "certs", "versionRange": range } });
        *blobs.last_mut().unwrap() = bundle("queue", "1.1.0", &[needs]);
        offering([blobs, package("certs", "stable", &["2.0.0"])].concat())
    };
    vec![
        row(
            "upgrade-no-path queue",
            offering(package("queue", "stable", &["2.0.0", "2.1.0"])),
            offering(package("queue", "stable", &["1.0.0", "2.1.0"])),
        ),
        row("upgrade-held-back queue", needing(">=3.0.0"), needing(">=2.0.0")),
        row(
            "dependency-missing certs",
            failing(
                "bundle certs.v2.0.0 requires an operator with package: vault and with version in range: >=1.0.0",
            ),
            World::healthy(),
        ),
        row(
            "api-conflict certs",
            failing(
                "@existing/team-a//queue.v1.0.0 and community/olm/stable/certs.v2.0.0 provide Queue (example.com/v1), subscription queue exists",
            ),
            World::healthy(),
        ),
    ]
}
