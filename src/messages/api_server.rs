//! The API server's errors, which OLM quotes at the end of its own.

use super::{ALL, wordings};

const ERRORS: &str = "apimachinery pkg/api/errors/errors.go";
const ETCD: &str = "etcd api/v3rpc/rpctypes/error.go";

wordings! {
    /// Why a request failed. A webhook's error can quote any other, so webhooks come first.
    pub enum ApiError {
        ConversionWebhookFailed = "a CRD's conversion webhook does not answer" {
            r"conversion webhook for (?<group>[^\s/]*)/(?<version>[^\s,]+), Kind=(?<kind>\w+) (?:failed|returned)",
                "apiextensions-apiserver pkg/apiserver/conversion/webhook_converter.go", ALL,
                r#"conversion webhook for a.io/v1, Kind=Queue failed: Post "https://q.ns.svc:443/convert": EOF"#
                => { group: "a.io", kind: "Queue" };
        }
        AdmissionWebhookFailed = "an admission webhook does not answer" {
            r#"failed calling (?:admission )?webhook "(?<webhook>[^"]+)""#,
                "apiserver pkg/util/webhook/error.go", ALL,
                r#"Internal error occurred: failed calling webhook "v.a.io": connection refused"#
                => { webhook: "v.a.io" };
        }
        DeniedByWebhook = "an admission webhook denies the request" {
            r#"admission webhook "(?<name>[^"]+)" denied the request"#,
                "apiserver pkg/admission/plugin/webhook/errors/statuserror.go", ALL,
                r#"admission webhook "v.a.io" denied the request: timeout is required"#
                => { name: "v.a.io" };
        }
        DeniedByPolicy = "an admission policy denies the request" {
            r"ValidatingAdmissionPolicy '(?<name>[^']+)'(?: with binding '[^']+')? denied request",
                "apiserver pkg/admission/plugin/policy/validating/dispatcher.go", "Kubernetes 1.26 on",
                r#"roles "r" is forbidden: ValidatingAdmissionPolicy 'p' with binding 'b' denied request: no"#
                => { name: "p" };
        }
        TooLarge = "the object is larger than the API server stores" {
            r"etcdserver: request is too large", ETCD, ALL, "etcdserver: request is too large";
            r"trying to send message larger than max", "grpc-go stream.go", ALL,
                "rpc error: code = ResourceExhausted desc = trying to send message larger than max (2206371 vs. 2097152)";
            r"Request entity too large", ERRORS, ALL, "Request entity too large: limit is 3145728";
            r"Too long: (?:must have at most|may not be more than) 1048576 (?:bytes|characters)",
                "apimachinery pkg/util/validation/field/errors.go", ALL,
                r#"ConfigMap "c" is invalid: []: Too long: must have at most 1048576 bytes"#;
        }
        EtcdFull = "etcd has run out of space" {
            r"etcdserver: (?:mvcc: database space exceeded|no space)", ETCD, ALL,
                "etcdserver: mvcc: database space exceeded";
        }
        NamespaceTerminating = "the namespace is being deleted" {
            r"unable to create new content in namespace (?<namespace>\S+) because it is being terminated",
                "apiserver pkg/admission/plugin/namespace/lifecycle/admission.go", ALL,
                "unable to create new content in namespace a because it is being terminated"
                => { namespace: "a" };
        }
        QuotaExceeded = "a ResourceQuota refuses the object" {
            r"(?:exceeded quota|failed quota|status unknown for quota): (?<name>[^\s,:]+)",
                "apiserver pkg/admission/plugin/resourcequota/controller.go", ALL,
                r#"services "s" is forbidden: exceeded quota: objects, requested: services=1"#
                => { name: "objects" };
        }
        Forbidden = "the account lacks a permission" {
            r#"[Uu]ser "(?<user>[^"]+)" cannot (?<verb>\w+) .*?(?:(?<cluster_scope>at the cluster scope)|in the namespace|$)"#,
                "apiserver pkg/endpoints/handlers/responsewriters/errors.go", ALL,
                r#"is forbidden: User "u" cannot create resource "clusterroles" in API group "r" at the cluster scope"#
                => { user: "u", verb: "create", cluster_scope: "at the cluster scope" };
            r#"user "(?<user>[^"]+)" .*is attempting to grant RBAC permissions"#,
                "kubernetes pkg/registry/rbac/validation/rule.go", ALL,
                r#"is forbidden: user "u" (groups=["g"]) is attempting to grant RBAC permissions not currently held"#
                => { user: "u" };
            r"cannot set (?:blockOwnerDeletion|an ownerRef on a resource you can't delete)",
                "kubernetes plugin/pkg/admission/gc/gc_admission.go", ALL,
                r#"roles "r" is forbidden: cannot set an ownerRef on a resource you can't delete: , <nil>"#;
        }
        StoredVersionRemoved = "the new CRD drops a version that objects are stored in" {
            r#""(?<crd>[^"]+)" is invalid: .*status\.storedVersions\[\d+\]: Invalid value: "(?<version>[^"]+)": (?:must appear in|missing from) spec\.versions"#,
                "apiextensions-apiserver pkg/apis/apiextensions/validation/validation.go", ALL,
                r#""qs.a.io" is invalid: status.storedVersions[0]: Invalid value: "v1beta1": must appear in spec.versions"#
                => { crd: "qs.a.io", version: "v1beta1" };
        }
        ImmutableField = "the update changes a field that cannot be changed" {
            concat!(
                r#"(?<kind>[A-Z]\w*)(?:\.(?<group>[\w.-]+))? "(?<name>[^"]+)" is invalid: (?:.*[\[ ])?"#,
                r"(?<field>[A-Za-z][\w.\[\]]*): (?:(?:Invalid value|Forbidden): .*?|field )",
                r"(?:is immutable|cannot change roleRef|may not be changed|may not change once set",
                r"|can not be unset|updates to .* are forbidden)"
            ), "kubernetes pkg/apis/*/validation/validation.go", ALL,
                r#"Service "s" is invalid: [metadata.resourceVersion: Invalid value: "": must be set, spec.clusterIP: Invalid value: "": field is immutable]"#
                => { kind: "Service", name: "s", field: "spec.clusterIP" };
        }
        Invalid = "the object is not valid" {
            r#"(?<kind>[A-Z]\w*)(?:\.(?<group>[\w.-]+))? "(?<name>[^"]*)" is invalid: "#, ERRORS, ALL,
                r#"Deployment.apps "d" is invalid: spec.template.spec.volumes[1].name: Duplicate value: "v""#
                => { kind: "Deployment", name: "d" };
            r#"(?<kind>\w+) in version "[^"]*" cannot be handled as a"#,
                "apiserver pkg/endpoints/handlers/rest.go", ALL,
                r#"Role in version "v1" cannot be handled as a Role: json: cannot unmarshal"#;
        }
        CrdTerminating = "the CRD of the object's kind is being deleted" {
            r"not allowed while custom resource definition is terminating",
                "apiextensions-apiserver pkg/apiserver/customresource_handler.go", ALL,
                "create not allowed while custom resource definition is terminating";
        }
        DiscoveryFailed = "an aggregated API does not answer" {
            r"unable to retrieve the complete list of server APIs: (?<group>[^\s/]+)/(?<version>[^\s:]+)",
                "client-go discovery/discovery_client.go", ALL,
                "unable to retrieve the complete list of server APIs: m.io/v1: the server is currently unable to handle the request"
                => { group: "m.io", version: "v1" };
        }
        ResourceNotServed = "the cluster does not serve the object's API" {
            r"the server could not find the requested resource", ERRORS, ALL,
                "the server could not find the requested resource";
        }
        Conflict = "another writer changed the object at the same moment" {
            r"the object has been modified", "apiserver pkg/registry/generic/registry/store.go", ALL,
                r#"Operation cannot be fulfilled on roles "r": the object has been modified; please apply your changes"#;
        }
        Unavailable = "the API server did not answer" {
            r"etcdserver: (?:request timed out|leader changed|no leader|too many requests)", ETCD, ALL,
                "etcdserver: leader changed";
            r"the server (?:is currently unable to handle|was unable to return a response|has received too many requests)",
                ERRORS, ALL, "the server is currently unable to handle the request";
            r"Timeout: request did not complete", "apiserver pkg/endpoints/handlers/finisher/finisher.go", ALL,
                "Timeout: request did not complete within requested timeout - context deadline exceeded";
            r#"(?:Get|Put|Post|Patch|Delete) "?https?://\S+: .*(?:connection refused|connection reset|[Tt]imeout|deadline exceeded|connection lost|no route to host|EOF)"#,
                "Go net/url/url.go", ALL,
                r#"Post "https://10.96.0.1:443/api/v1/services": dial tcp 10.96.0.1:443: connect: connection refused"#;
        }
        NotFound = "an object does not exist" {
            r#"(?<resource>[a-z][\w.-]*) "(?<name>[^"]+)" not found"#, ERRORS, ALL,
                r#"installplans.operators.coreos.com "install-a" not found"# => { name: "install-a" };
        }
    }
}

impl ApiError {
    /// Whether its status is 403, on which `syncInstallPlans` never fails a plan.
    pub fn is_forbidden(self) -> bool {
        matches!(self, Self::Forbidden | Self::QuotaExceeded | Self::NamespaceTerminating)
    }

    /// Whether the same request usually succeeds a moment later.
    pub fn is_transient(self) -> bool {
        matches!(self, Self::Conflict | Self::Unavailable)
    }
}

wordings! {
    /// The Service that the API server called for a webhook.
    pub enum WebhookCall {
        Service = "the webhook is served by a Service" {
            r"https://(?<name>[a-z0-9-]+)\.(?<namespace>[a-z0-9-]+)\.svc\b",
                "apiserver pkg/util/webhook/client.go", ALL,
                r#"Post "https://hook.team-a.svc:443/check?timeout=10s": EOF"#
                => { name: "hook", namespace: "team-a" };
        }
    }
}

wordings! {
    /// Why the call to a webhook failed.
    pub enum WebhookError {
        ServiceMissing = "its Service does not exist" {
            r#"service "[^"]+" not found"#, "apiserver pkg/util/proxy/proxy.go", ALL,
                r#"Post "https://hook.a.svc:443/": service "hook" not found"#;
        }
        NoEndpoints = "its Service has no ready pod" {
            r"no endpoints available for service", "apiserver pkg/util/proxy/proxy.go", ALL,
                r#"no endpoints available for service "hook""#;
        }
        Certificate = "the API server does not accept its certificate" {
            r"x509: |tls: ", "Go crypto/x509/verify.go", ALL,
                "tls: failed to verify certificate: x509: certificate has expired or is not yet valid";
        }
        Refused = "its pod refuses connections" {
            r"connection refused", "Go syscall/zerrors_linux_amd64.go", ALL, "connect: connection refused";
        }
        Timeout = "the call times out" {
            r"i/o timeout|deadline exceeded|Client\.Timeout|no route to host", "Go net/net.go", ALL,
                "context deadline exceeded";
        }
    }
}
