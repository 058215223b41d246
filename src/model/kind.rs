//! The one list of kinds that are read. Everything that goes by kind is generated from it.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::*;

const OLM: &str = "operators.coreos.com";
const OLM_V1: &str = "olm.operatorframework.io";
const RBAC: &str = "rbac.authorization.k8s.io";
const CONFIG: &str = "config.openshift.io";
const ADMISSION: &str = "admissionregistration.k8s.io";

/// Where the API serves a kind.
#[derive(Debug, Clone, Copy)]
pub struct Endpoint {
    pub group: &'static str,
    pub version: &'static str,
    pub plural: &'static str,
    pub namespaced: bool,
}

impl Endpoint {
    /// The core group has no name, and so no slash.
    pub fn api_version(&self) -> String {
        match self.group {
            "" => self.version.into(),
            group => format!("{group}/{}", self.version),
        }
    }
}

/// A kind whose objects have a table in [`Objects`].
pub trait Stored: Object + Sized {
    fn table(objects: &Objects) -> &Table<Self>;

    fn table_mut(objects: &mut Objects) -> &mut Table<Self>;
}

macro_rules! kinds {
    ($($field:ident: $type:ident = $name:literal, $group:expr, $version:literal, $plural:literal, $namespaced:literal;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
        pub enum Kind { $(#[serde(rename = $name)] $type,)* }

        impl Kind {
            pub const ALL: &[Kind] = &[$(Kind::$type,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$type => $name,)* }
            }

            pub fn endpoint(self) -> Endpoint {
                match self { $(Self::$type => Endpoint {
                    group: $group, version: $version, plural: $plural, namespaced: $namespaced,
                },)* }
            }
        }

        /// An object of any kind that is read.
        #[derive(Debug, Clone, Serialize)]
        #[serde(untagged)]
        pub enum AnyObject { $($type(Box<$type>),)* }

        impl AnyObject {
            pub fn deserialize_as<'de, D: Deserializer<'de>>(kind: Kind, input: D) -> Result<Self, D::Error> {
                Ok(match kind { $(Kind::$type => Self::$type(Deserialize::deserialize(input)?),)* })
            }

            pub fn kind(&self) -> Kind {
                match self { $(Self::$type(_) => Kind::$type,)* }
            }

            pub fn meta(&self) -> &Meta {
                match self { $(Self::$type(object) => &object.metadata,)* }
            }

            pub fn meta_mut(&mut self) -> &mut Meta {
                match self { $(Self::$type(object) => &mut object.metadata,)* }
            }
        }

        /// One table for each kind.
        #[derive(Debug, Clone, Default)]
        pub struct Objects { $(pub $field: Table<$type>,)* }

        impl Objects {
            fn store(&mut self, object: AnyObject) {
                match object { $(AnyObject::$type(object) => self.$field.insert(*object),)* }
            }

            /// Adds an object, in place of any version of it.
            pub fn put(&mut self, object: AnyObject) {
                match object { $(AnyObject::$type(object) => self.$field.put(*object),)* }
            }

            pub fn get(&self, object: &ObjectRef) -> Lookup<AnyObject> {
                match object.kind {
                    $(Kind::$type => self.$field.at(&object.key()).map(|found| AnyObject::$type(found.clone().into())),)*
                }
            }

            /// Of the objects seen in one namespace, or in all.
            pub fn metas(&self, kind: Kind, namespace: Option<&str>) -> Vec<&Meta> {
                match kind { $(Kind::$type => self.$field.metas(namespace),)* }
            }

            pub fn remove(&mut self, kind: Kind, namespace: &str, name: &str) {
                match kind { $(Kind::$type => drop(self.$field.remove(namespace, name)),)* }
            }

            pub fn meta(&self, object: &ObjectRef) -> Option<&Meta> {
                match object.kind {
                    $(Kind::$type => self.$field.get(&object.namespace, &object.name).found().map(Object::meta),)*
                }
            }

            pub fn compact(&mut self) {
                $(self.$field.compact();)*
            }

            pub fn coverage(&self, kind: Kind) -> &Coverage {
                match kind { $(Kind::$type => &self.$field.coverage,)* }
            }

            pub fn coverage_mut(&mut self, kind: Kind) -> &mut Coverage {
                match kind { $(Kind::$type => &mut self.$field.coverage,)* }
            }
        }

        $(
            impl Object for $type {
                const KIND: Kind = Kind::$type;

                fn meta(&self) -> &Meta { &self.metadata }
            }

            impl Stored for $type {
                fn table(objects: &Objects) -> &Table<Self> { &objects.$field }

                fn table_mut(objects: &mut Objects) -> &mut Table<Self> { &mut objects.$field }
            }
        )*
    };
}

kinds! {
    catalogs: CatalogSource = "CatalogSource", OLM, "v1alpha1", "catalogsources", true;
    subscriptions: Subscription = "Subscription", OLM, "v1alpha1", "subscriptions", true;
    plans: InstallPlan = "InstallPlan", OLM, "v1alpha1", "installplans", true;
    csvs: Csv = "ClusterServiceVersion", OLM, "v1alpha1", "clusterserviceversions", true;
    groups: OperatorGroup = "OperatorGroup", OLM, "v1", "operatorgroups", true;
    operator_conditions: OperatorCondition = "OperatorCondition", OLM, "v2", "operatorconditions", true;
    cluster_catalogs: ClusterCatalog = "ClusterCatalog", OLM_V1, "v1", "clustercatalogs", false;
    extensions: ClusterExtension = "ClusterExtension", OLM_V1, "v1", "clusterextensions", false;
    namespaces: Namespace = "Namespace", "", "v1", "namespaces", false;
    nodes: ClusterNode = "Node", "", "v1", "nodes", false;
    pods: Pod = "Pod", "", "v1", "pods", true;
    events: Event = "Event", "", "v1", "events", true;
    services: Service = "Service", "", "v1", "services", true;
    endpoints: Endpoints = "Endpoints", "", "v1", "endpoints", true;
    config_maps: ConfigMap = "ConfigMap", "", "v1", "configmaps", true;
    deployments: Deployment = "Deployment", "apps", "v1", "deployments", true;
    jobs: Job = "Job", "batch", "v1", "jobs", true;
    endpoint_slices: EndpointSlice = "EndpointSlice", "discovery.k8s.io", "v1", "endpointslices", true;
    network_policies: NetworkPolicy = "NetworkPolicy", "networking.k8s.io", "v1", "networkpolicies", true;
    crds: Crd = "CustomResourceDefinition", "apiextensions.k8s.io", "v1", "customresourcedefinitions", false;
    api_services: ApiService = "APIService", "apiregistration.k8s.io", "v1", "apiservices", false;
    validating_webhooks: ValidatingWebhooks = "ValidatingWebhookConfiguration", ADMISSION, "v1", "validatingwebhookconfigurations", false;
    mutating_webhooks: MutatingWebhooks = "MutatingWebhookConfiguration", ADMISSION, "v1", "mutatingwebhookconfigurations", false;
    cluster_roles: ClusterRole = "ClusterRole", RBAC, "v1", "clusterroles", false;
    cluster_role_bindings: ClusterRoleBinding = "ClusterRoleBinding", RBAC, "v1", "clusterrolebindings", false;
    operators: Operator = "Operator", OLM, "v1", "operators", false;
    cluster_operators: ClusterOperator = "ClusterOperator", CONFIG, "v1", "clusteroperators", false;
    cluster_versions: ClusterVersion = "ClusterVersion", CONFIG, "v1", "clusterversions", false;
    operator_hubs: OperatorHub = "OperatorHub", CONFIG, "v1", "operatorhubs", false;
    digest_mirrors: DigestMirrorSet = "ImageDigestMirrorSet", CONFIG, "v1", "imagedigestmirrorsets", false;
    tag_mirrors: TagMirrorSet = "ImageTagMirrorSet", CONFIG, "v1", "imagetagmirrorsets", false;
    source_policies: ContentSourcePolicy = "ImageContentSourcePolicy", "operator.openshift.io", "v1alpha1", "imagecontentsourcepolicies", false;
}

impl Kind {
    /// The kinds that `oc adm inspect` and must-gather collect together.
    pub const OLM: [Kind; 6] = [
        Self::CatalogSource,
        Self::Subscription,
        Self::InstallPlan,
        Self::Csv,
        Self::OperatorGroup,
        Self::OperatorCondition,
    ];

    pub const OLM_V1: [Kind; 2] = [Self::ClusterCatalog, Self::ClusterExtension];

    /// Cluster-scoped, many or large, and read only when something asks for them.
    pub const ON_DEMAND: [Kind; 5] =
        [Self::Crd, Self::ClusterRole, Self::ClusterRoleBinding, Self::Operator, Self::ClusterNode];

    /// The group matters: other products have a Subscription or a Service too.
    pub fn identify(api_version: &str, name: &str) -> Option<Self> {
        let group = api_version.rsplit_once('/').map_or("", |(group, _)| group);
        (Self::ALL.iter().copied())
            .find(|kind| kind.name() == name && kind.endpoint().group == group)
    }

    pub fn from_plural(plural: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.endpoint().plural == plural)
    }

    /// As `kubectl get -o name` prints an object of an API group.
    pub fn qualified(self, name: &str) -> String {
        format!("{}.{}/{name}", self.name().to_lowercase(), self.endpoint().group)
    }

    /// The name that kubectl cannot take for another kind's: `subscriptions.operators.coreos.com`.
    pub fn resource(self) -> String {
        match self.endpoint() {
            Endpoint { group: "", plural, .. } => plural.into(),
            Endpoint { group, plural, .. } => format!("{plural}.{group}"),
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// An object that does not have the shape of its kind.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{object} cannot be read: {cause}")]
pub struct Unreadable {
    pub object: ObjectRef,
    pub cause: String,
}

impl AnyObject {
    pub fn parse(kind: Kind, mut value: Value) -> Result<Self, Unreadable> {
        drop_nulls(&mut value);
        let field = |name| value["metadata"][name].as_str().unwrap_or_default();
        let unreadable = |cause: String| Unreadable {
            object: ObjectRef::new(kind, field("namespace"), field("name")),
            cause: text::mask(cause),
        };
        if field("name").is_empty() {
            return Err(unreadable("it has no metadata.name".into()));
        }
        Self::deserialize_as(kind, &value).map_err(|error| unreadable(error.to_string()))
    }
}

impl AnyObject {
    pub fn reference(&self) -> ObjectRef {
        ObjectRef::new(self.kind(), &self.meta().namespace, &self.meta().name)
    }

    /// The fields that the model holds, each present even if empty.
    pub fn to_value(&self) -> Value {
        serde_json::to_value(self).unwrap_or_default()
    }
}

impl Objects {
    /// Copied CSVs are left out: they have no Subscription, Deployment or fault of their own.
    pub fn insert(&mut self, mut object: AnyObject) {
        if let AnyObject::Crd(crd) = &mut object {
            crd.drop_unused_schemas();
        }
        if !matches!(&object, AnyObject::Csv(csv) if csv.is_copy()) {
            self.store(object);
        }
    }
}

/// Go writes `null` for an empty list, map or time; all of them mean "not set".
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => fields.retain(|_, field| {
            drop_nulls(field);
            !field.is_null()
        }),
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}
