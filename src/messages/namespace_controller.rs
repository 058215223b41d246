//! What a terminating namespace says that it waits for.

use super::{ALL, wordings};

wordings! {
    pub enum NamespaceDeletion {
        ContentRemaining = "objects remain in the namespace" {
            r"(?<resource>\S+?)\.? has \d+ resource instances", "controller/namespace/deletion/status_condition_utils.go", ALL,
                "Some resources are remaining: pods. has 2 resource instances" => { resource: "pods" };
        }
        DiscoveryFailed = "an API that may have objects in the namespace does not answer" {
            r"(?:server APIs:|,) (?<group>[\w.-]+)/v\w+: ", "controller/namespace/deletion/status_condition_utils.go", ALL,
                "unable to retrieve the complete list of server APIs: packages.operators.coreos.com/v1: stale GroupVersion discovery"
                => { group: "packages.operators.coreos.com" };
        }
    }
}
