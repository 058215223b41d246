//! The fields and kinds that each release of OpenShift has. The API server drops an unknown field.

use std::fmt;

use serde_json::Value;

use super::{Kind, Snapshot};

/// Something that older releases lack.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    /// With `nodeSelector`, `tolerations` and `priorityClassName`.
    GrpcPodConfig,
    UpgradeStrategy,
    SecurityContextConfig,
    SubscriptionAffinity,
    /// ImageDigestMirrorSet and ImageTagMirrorSet.
    MirrorSets,
    CatalogAffinity,
    MemoryTarget,
    /// The OperatorGroup annotations `bundle-unpack-timeout` and `bundle-unpack-min-retry-interval`.
    UnpackAnnotations,
    /// Bundles are unpacked before their InstallPlan is created.
    UnpackBeforePlan,
    ExtractContent,
    /// A group's ClusterRoles have hashed names. Early 4.14.z lacks this.
    HashedGroupRoles,
    SubscriptionAnnotations,
    /// `extractContent` may leave out `cacheDir`.
    OptionalCacheDir,
}

/// The features that are fields, by JSON pointer.
const FIELDS: [(Kind, &str, Feature); 8] = [
    (Kind::CatalogSource, "/spec/grpcPodConfig", Feature::GrpcPodConfig),
    (
        Kind::CatalogSource,
        "/spec/grpcPodConfig/securityContextConfig",
        Feature::SecurityContextConfig,
    ),
    (Kind::CatalogSource, "/spec/grpcPodConfig/affinity", Feature::CatalogAffinity),
    (Kind::CatalogSource, "/spec/grpcPodConfig/memoryTarget", Feature::MemoryTarget),
    (Kind::CatalogSource, "/spec/grpcPodConfig/extractContent", Feature::ExtractContent),
    (Kind::Subscription, "/spec/config/affinity", Feature::SubscriptionAffinity),
    (Kind::Subscription, "/spec/config/annotations", Feature::SubscriptionAnnotations),
    (Kind::OperatorGroup, "/spec/upgradeStrategy", Feature::UpgradeStrategy),
];

impl Feature {
    /// The first minor release of OpenShift 4 that has it.
    pub fn since(self) -> u64 {
        match self {
            Self::GrpcPodConfig => 10,
            Self::UpgradeStrategy => 11,
            Self::SecurityContextConfig | Self::SubscriptionAffinity => 12,
            Self::MirrorSets => 13,
            Self::CatalogAffinity
            | Self::MemoryTarget
            | Self::UnpackAnnotations
            | Self::UnpackBeforePlan => 14,
            Self::ExtractContent | Self::HashedGroupRoles => 15,
            Self::SubscriptionAnnotations => 16,
            Self::OptionalCacheDir => 20,
        }
    }

    /// The features that an object, or a merge patch of one, uses.
    pub fn used_by(kind: Kind, object: &Value) -> impl Iterator<Item = Self> {
        let is_set = |pointer| object.pointer(pointer).is_some_and(|value| !value.is_null());
        let fields = FIELDS.iter().filter(move |(of, pointer, _)| *of == kind && is_set(*pointer));
        let is_mirror_set = matches!(kind, Kind::DigestMirrorSet | Kind::TagMirrorSet);
        fields.map(|(.., feature)| *feature).chain(is_mirror_set.then_some(Self::MirrorSets))
    }
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match FIELDS.iter().find(|(.., feature)| feature == self) {
            Some((_, pointer, _)) => f.write_str(&pointer[1..].replace('/', ".")),
            None => f.write_str(match self {
                Self::MirrorSets => "ImageDigestMirrorSet or ImageTagMirrorSet",
                Self::OptionalCacheDir => "extractContent without cacheDir",
                Self::HashedGroupRoles => "hashed names for the ClusterRoles of an OperatorGroup",
                _ => "unpacking before the InstallPlan",
            }),
        }
    }
}

impl Snapshot {
    /// The major and minor version of OpenShift, if its ClusterVersion was read.
    pub fn openshift_release(&self) -> Option<(u64, u64)> {
        let version = &self.objects.cluster_versions.seen().next()?.status.desired.version;
        let mut numbers = version.split(['.', '-']).map(|number| number.parse().ok());
        Some((numbers.next()??, numbers.next()??))
    }

    /// `None` if the release is not known, as with upstream OLM.
    pub fn supports(&self, feature: Feature) -> Option<bool> {
        Some(self.openshift_release()? >= (4, feature.since()))
    }

    /// Whether the release is known to be too old for it.
    pub fn lacks(&self, feature: Feature) -> bool {
        self.supports(feature) == Some(false)
    }
}
