//! What a simulation reports beside its snapshot.

use std::fmt;

use crate::model::text::list;
use crate::model::{Feature, Key, Kind, ObjectRef, Restorer, Target};

/// Why an action fails.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Rejection {
    #[error("{0} does not exist")]
    NotFound(ObjectRef),
    #[error("{0} exists already")]
    AlreadyExists(ObjectRef),
    #[error("{0} was not saved first")]
    NotSaved(ObjectRef),
    #[error("{0} would be invalid: {1}")]
    Invalid(ObjectRef, String),
    #[error("this release has no {0}")]
    Unsupported(Feature),
    #[error("a hosted cluster refuses changes to {0} objects")]
    Locked(Kind),
    #[error("the plan of {0} holds other CSVs than expected")]
    OtherPlan(ObjectRef),
    #[error("the wait for {0} would not end")]
    Timeout(ObjectRef),
}

/// A change that a controller undoes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reverted {
    pub object: ObjectRef,
    pub by: Restorer,
}

/// Something that the outcome rests on, and that was not read or lies outside the cluster.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Unknown {
    Object(ObjectRef),
    /// The objects of a kind in a namespace, or in the cluster.
    List(Kind, String),
    /// What OLM would resolve, and why that could not be worked out.
    Resolution {
        namespace: String,
        why: String,
    },
    ExtensionResolution {
        extension: String,
        why: String,
    },
    /// A CSV that a plan installs and no catalog describes.
    Bundle(Key),
    InstallModes(Key),
    /// The schemas of a CRD's versions.
    Schemas(String),
    /// A bundle image that could not be unpacked before.
    Unpack(String),
    /// Whether the change cures the pods of a Deployment or a catalog.
    Pod(ObjectRef),
    Connection(Key),
    /// Whether an error that OLM reported on the object comes back.
    Error(ObjectRef),
    /// Whether a ServiceAccount exists and may install the operators.
    ServiceAccount(Key),
    /// The effect of a change to a kind that snapshots do not hold.
    Outside(Target),
    Manual(String),
    /// OLM would go on changing the namespace.
    Unsettled(String),
}

/// What is taken for granted.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Assumption {
    /// The bundle of a CSV or an extension unpacks and applies, and its images pull and run.
    Installs(String),
    /// The new pods of a Deployment or a catalog start.
    Starts(ObjectRef),
    Connects(Key),
    /// The existing custom resources fit the CRDs of a CSV.
    ResourcesFit(String),
    /// A CSV and its `minKubeVersion`, where the version of the cluster is unknown.
    KubernetesFits(String, String),
    /// An error of the API server that usually passes has passed.
    ErrorPassed(ObjectRef),
    /// OLM's own choice is random here.
    Tie(String),
}

/// What a comparison of two snapshots cannot show, or only at great cost.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ClusterChange {
    PlanCreated {
        plan: Key,
        csvs: Vec<String>,
        needs_approval: bool,
    },
    SubscriptionGenerated(Key),
    CsvCreated {
        csv: Key,
        package: String,
        version: String,
        replaces: Option<String>,
    },
    /// `replaced_by` is set when OLM removes it at the end of an upgrade.
    CsvDeleted {
        csv: Key,
        package: String,
        version: String,
        replaced_by: Option<String>,
    },
    /// The content is unknown, and nothing holds the installed CSV at its version.
    MayUpgrade {
        subscription: Key,
        installed: String,
    },
    /// Versions of a ClusterExtension's bundle.
    ExtensionInstalled {
        extension: String,
        from: Option<String>,
        to: String,
    },
    /// A Deployment that had an available pod. `owner` is its CSV or ClusterExtension.
    Restarted {
        deployment: Key,
        owner: Option<ObjectRef>,
    },
    Stopped {
        deployment: Key,
        owner: Option<ObjectRef>,
    },
    LimitLowered {
        deployment: Key,
        container: String,
        resource: String,
        from: String,
        to: String,
    },
    /// `pruned` are the fields that the storage version lacks, and that no webhook converts.
    ResourcesRewritten {
        target: Target,
        pruned: Vec<String>,
    },
    /// Objects of a kind that snapshots do not hold, or all those of a deleted CRD.
    ResourcesDeleted(Target),
    /// It went with its owner or its namespace.
    Collected(ObjectRef),
}

impl fmt::Display for Reverted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} restores {}", self.by, self.object)
    }
}

impl fmt::Display for Unknown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Object(object) => write!(f, "{object} was not read"),
            Self::List(kind, place) if place.is_empty() => write!(f, "the {kind}s were not listed"),
            Self::List(kind, place) => write!(f, "the {kind}s in {place} were not listed"),
            Self::Resolution { namespace, why } => {
                write!(f, "what OLM resolves in {namespace} is unknown: {why}")
            }
            Self::ExtensionResolution { extension, why } => {
                write!(f, "the bundle of ClusterExtension {extension} is unknown: {why}")
            }
            Self::Bundle(csv) => write!(f, "no catalog that was read describes {}", csv.name),
            Self::InstallModes(csv) => write!(f, "the install modes of {} are unknown", csv.name),
            Self::Schemas(crd) => write!(f, "the schemas of CRD {crd} were not read"),
            Self::Unpack(image) => write!(f, "bundle {image} may fail to unpack again"),
            Self::Pod(owner) => write!(f, "the new pod of {owner} may fail as the old one did"),
            Self::Connection(catalog) => write!(f, "OLM may still not reach catalog {catalog}"),
            Self::Error(object) => write!(f, "the error of {object} may come back"),
            Self::ServiceAccount(key) => {
                write!(f, "ServiceAccount {key} may lack the rights to install")
            }
            Self::Outside(target) => {
                let name = target.name().map(|name| format!("/{name}")).unwrap_or_default();
                write!(f, "a change to {}{name} cannot be simulated", target.resource())
            }
            Self::Manual(_) => f.write_str("a step has to be done by hand"),
            Self::Unsettled(namespace) => write!(f, "OLM does not come to rest in {namespace}"),
        }
    }
}

impl fmt::Display for Assumption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Installs(bundle) => write!(f, "the images of {bundle} pull and run"),
            Self::Starts(owner) => write!(f, "the new pod of {owner} starts"),
            Self::Connects(catalog) => write!(f, "OLM connects to catalog {catalog}"),
            Self::ResourcesFit(csv) => write!(f, "existing custom resources fit the CRDs of {csv}"),
            Self::KubernetesFits(csv, least) => {
                write!(f, "Kubernetes is at least {least}, as {csv} requires")
            }
            Self::ErrorPassed(object) => write!(f, "the error of {object} has passed"),
            Self::Tie(text) => f.write_str(text),
        }
    }
}

impl fmt::Display for ClusterChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PlanCreated { csvs, needs_approval: true, .. } => {
                write!(f, "a plan for {} waits for approval", list(csvs))
            }
            Self::PlanCreated { csvs, .. } => write!(f, "OLM plans {}", list(csvs)),
            Self::SubscriptionGenerated(key) => write!(f, "OLM creates Subscription {key}"),
            Self::CsvCreated { csv, replaces: Some(old), .. } => write!(f, "{csv} replaces {old}"),
            Self::CsvCreated { csv, .. } => write!(f, "{csv} is installed"),
            Self::CsvDeleted { csv, .. } => write!(f, "{csv} is deleted"),
            Self::MayUpgrade { installed, .. } => write!(f, "{installed} may be upgraded"),
            Self::ExtensionInstalled { extension, to, .. } => {
                write!(f, "ClusterExtension {extension} installs {to}")
            }
            Self::Restarted { deployment, .. } => write!(f, "Deployment {deployment} restarts"),
            Self::Stopped { deployment, .. } => write!(f, "Deployment {deployment} stops"),
            Self::LimitLowered { container, resource, from, to, .. } => {
                write!(f, "the {resource} limit of container {container} falls from {from} to {to}")
            }
            Self::ResourcesRewritten { target, pruned } if pruned.is_empty() => {
                write!(f, "{} are rewritten", target.resource())
            }
            Self::ResourcesRewritten { target, pruned } => {
                write!(f, "{} are rewritten and lose {}", target.resource(), list(pruned))
            }
            Self::ResourcesDeleted(target) => {
                write!(f, "objects of {} are deleted", target.resource())
            }
            Self::Collected(object) => write!(f, "{object} is garbage-collected"),
        }
    }
}
