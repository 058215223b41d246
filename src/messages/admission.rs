//! Why the API server's admission refuses to create a pod, or an object that a pod needs.

use super::{ALL, wordings};

wordings! {
    pub enum AdmissionError {
        ServiceAccountMissing = "its ServiceAccount does not exist" {
            r#"serviceaccount "(?<name>[^"]+)" not found"#, "plugin/pkg/admission/serviceaccount/admission.go", ALL,
                r#"is forbidden: error looking up service account a/b: serviceaccount "b" not found"# => { name: "b" };
        }
        PodSecurity = "Pod Security admission refuses it" {
            r"violates PodSecurity", "pod-security-admission admission/admission.go", "Kubernetes 1.23 and later",
                r#"pods "a" is forbidden: violates PodSecurity "restricted:latest""#;
        }
        PodSecurityPolicy = "no PodSecurityPolicy admits it" {
            r"against any pod security policy|PodSecurityPolicy: ", "plugin/pkg/admission/security/podsecuritypolicy/admission.go",
                "Kubernetes up to 1.24", r#"pods "a" is forbidden: unable to validate against any pod security policy: []"#;
        }
        SecurityContextConstraint = "no SecurityContextConstraint admits it" {
            r"security context constraint", "apiserver-library-go sccadmission/admission.go", "OpenShift",
                r#"pods "a" is forbidden: unable to validate against any security context constraint"#;
        }
        QuotaNeedsResources = "a ResourceQuota requires requests or limits that it does not set" {
            r"failed quota: (?<name>[^\s:]+): must specify", "apiserver resourcequota/controller.go", ALL,
                r#"pods "a" is forbidden: failed quota: team: must specify limits.cpu"# => { name: "team" };
        }
        Quota = "a ResourceQuota refuses it" {
            r"exceeded quota|failed quota|insufficient quota to match these scopes", "apiserver resourcequota/controller.go", ALL,
                r#"pods "a" is forbidden: exceeded quota: team, requested: pods=1"#;
        }
        LimitRange = "a LimitRange refuses it" {
            r"(?:usage|ratio) per (?:Container|Pod)", "plugin/pkg/admission/limitranger/admission.go", ALL,
                r#"pods "a" is forbidden: minimum memory usage per Container is 64Mi, but request is 50Mi"#;
        }
        PriorityClassMissing = "its PriorityClass does not exist" {
            r"no PriorityClass with name (?<name>\S+)", "plugin/pkg/admission/priority/admission.go", ALL,
                r#"pods "a" is forbidden: no PriorityClass with name high was found"# => { name: "high" };
        }
        NodeSelectorConflict = "its node selector conflicts with that of the namespace" {
            r"node label selector conflicts with its (?:project|namespace)", "plugin/pkg/admission/podnodeselector/admission.go", ALL,
                r#"pods "a" is forbidden: pod node label selector conflicts with its project node label selector"#;
        }
        WebhookUnavailable = "an admission webhook does not answer" {
            r#"failed calling (?:admission )?webhook "(?<name>[^"]*)""#, "apiserver util/webhook/error.go", ALL,
                r#"Internal error occurred: failed calling webhook "a.example": EOF"# => { name: "a.example" };
        }
        Policy = "an admission webhook or policy refuses it" {
            r"admission webhook|AdmissionPolicy", "apiserver admission/plugin/webhook/errors/statuserror.go", ALL,
                r#"admission webhook "a.example" denied the request: no latest tag"#;
        }
        /// Too general to tell a bare message by.
        Other = "the API server refuses it" {
            r"is forbidden|is invalid|denied", "apimachinery api/errors/errors.go", ALL,
                r#"Pod "a" is invalid: spec.tolerations[0].operator: Invalid value"#;
        }
    }
}

/// The refusal without the layers that only name the object.
pub fn reason(message: &str) -> &str {
    message.split_once("is forbidden: ").map_or(message, |(_, reason)| reason)
}
