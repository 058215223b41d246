//! What OLM writes on its ClusterOperator on OpenShift.

use super::{ALL, wordings};

wordings! {
    /// A clause of the message of Upgradeable=False.
    pub enum UpgradeBlock {
        MaxOpenShiftVersion = "an operator does not allow the next minor version of OpenShift" {
            r"maximum supported OCP version for (?<namespace>[^\s/]+)/(?<csv>\S+) is", "operators/openshift/helpers.go", "newer",
                "- maximum supported OCP version for a/b.v1 is 4.22" => { namespace: "a", csv: "b.v1" };
            r"(?<namespace>[a-z0-9-]+)/(?<csv>[^\s/]+) is incompatible with", "operators/openshift/helpers.go", "older",
                "a/b.v1 is incompatible with OpenShift minor versions greater than 4.9" => { namespace: "a", csv: "b.v1" };
        }
        InvalidProperty = "an operator's olm.maxOpenShiftVersion is malformed" {
            r"(?<namespace>[a-z0-9-]+)/(?<csv>[^\s/]+) has invalid olm\.maxOpenShiftVersion", "operators/openshift/helpers.go", ALL,
                "a/b.v1 has invalid olm.maxOpenShiftVersion properties: empty" => { csv: "b.v1" };
        }
    }
}
