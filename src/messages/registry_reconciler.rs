//! `status.reason` and `status.message` of a CatalogSource, which catalog-operator writes while
//! it reconciles the registry. Sources are relative to OLM's `pkg/controller/`.

use super::{ALL, wordings};

wordings! {
    pub enum CatalogSourceReason {
        SpecInvalid = "the catalog's spec is not valid" {
            r"^SpecInvalidError$", "operators/catalog/operator.go", ALL, "SpecInvalidError";
        }
        ConfigMap = "OLM cannot use the catalog's ConfigMap" {
            r"^ConfigMapError$", "operators/catalog/operator.go", ALL, "ConfigMapError";
        }
        RegistryServer = "OLM cannot set up the catalog's registry" {
            r"^RegistryServerError$", "operators/catalog/operator.go", ALL, "RegistryServerError";
        }
        IntervalInvalid = "the catalog's poll interval is not valid" {
            r"^InvalidIntervalError$", "operators/catalog/operator.go", ALL, "InvalidIntervalError";
        }
    }
}

wordings! {
    /// The step that failed. The API server's error follows it.
    pub enum RegistryError {
        SpecInvalid = "the catalog's sourceType is unknown, or the field that it needs is not set" {
            r"unknown sourcetype: |(?:configmap name|image and address) unset: ", "operators/catalog/operator.go", ALL,
                "image and address unset: at least one must be set for sourcetype: grpc";
        }
        // Not met: "no reconciler for source type": validateSourceType has refused the spec before.
        IntervalInvalid = "the catalog's poll interval is not a duration" {
            r"error parsing spec\.updateStrategy\.registryPoll\.interval", "api v1alpha1/catalogsource_types.go", ALL,
                "error parsing spec.updateStrategy.registryPoll.interval. Using the default value of 15m0s instead.";
        }
        // Not met: "empty polling interval": an empty interval is decoded as the default.
        ConfigMapMissing = "the catalog's ConfigMap does not exist" {
            r#"(?:failed to get catalog config map|unable to find configmap) .*"(?<name>[^"]+)" not found"#,
                "operators/catalog/operator.go, registry/reconciler/configmap.go", ALL,
                r#"failed to get catalog config map a: configmaps "a" not found"# => { name: "a" };
        }
        ConfigMap = "OLM cannot update the catalog's ConfigMap" {
            r"unable to write owner onto catalog source configmap|failed to get catalog config map", "operators/catalog/operator.go", ALL,
                "unable to write owner onto catalog source configmap - denied";
        }
        NameInvalid = "the catalog's name is not valid for its Service or pod" {
            r"error ensuring .* is invalid: \[?metadata\.(?:name|generateName|labels)", "registry/reconciler/grpc.go", ALL,
                r#"error ensuring service: 1a: Service "1a" is invalid: metadata.name: Invalid value"#;
        }
        UpdatePodFailed = "the pod that polls for a new image failed" {
            r"update pod \S+ in a \w* state: deleted update pod", "registry/reconciler/grpc.go", ALL,
                "error ensuring updated catalog source pod: : update pod a-x in a Failed state: deleted update pod";
        }
        UpdatePod = "OLM cannot create, promote or delete the pod that polls for a new image" {
            r"error ensuring updated catalog source pod", "registry/reconciler/grpc.go", ALL,
                "error ensuring updated catalog source pod: : creating update catalog source pod: denied";
        }
        PodDeletion = "OLM cannot delete the catalog's old pod" {
            r"error deleting (?:old pod|dead pods)", "registry/reconciler/grpc.go", ALL,
                "error ensuring pod: : error deleting old pod: a-x: denied";
        }
        Pod = "OLM cannot create the catalog's pod" {
            r"error creating new pod|error ensuring pod", "registry/reconciler/grpc.go", ALL,
                "couldn't ensure registry server - error ensuring pod: : error creating new pod: a-: denied";
        }
        NetworkPolicy = "OLM cannot create the catalog's NetworkPolicy" {
            r"error ensuring (?:grpc server|bundle unpack|unpack bundles) network policy", "registry/reconciler/grpc.go",
                "releases that create NetworkPolicies", "error ensuring grpc server network policy for catalog source a: denied";
        }
        ServiceAccount = "OLM cannot create the catalog's ServiceAccount" {
            r"error ensuring service account", "registry/reconciler/grpc.go", ALL, "error ensuring service account: a: denied";
        }
        Role = "OLM cannot create the catalog's Role or RoleBinding" {
            r"error ensuring role(?:binding)?: ", "registry/reconciler/configmap.go", ALL, "error ensuring rolebinding: a: denied";
        }
        Service = "OLM cannot create the catalog's Service" {
            r"error ensuring service: ", "registry/reconciler/grpc.go", ALL, "error ensuring service: a: denied";
        }
        Address = "OLM cannot dial the catalog's address" {
            r"couldn't connect to registry", "operators/catalog/operator.go", ALL,
                "couldn't connect to registry - invalid target address";
        }
        // Not met: "no image for registry": catalog-operator has a default for --configmapServerImage.
        // Not met: "error fetching defaultNamespace": the namespace of an existing catalog exists.
        // Not met: UpdateNotReadyErr: it only requeues the catalog, and is never written to the status.
    }
}
