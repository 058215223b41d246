//! The types of the blobs and properties that opm knows.

use super::shape::Shape::{self, Bool, Bytes, Integer, List, Object, Text, TextMap};

pub const BUNDLE_OBJECT: &str = "olm.bundle.object";
pub const CSV_METADATA: &str = "olm.csv.metadata";

const PROPERTIES: (&str, Shape) = ("properties", List(&Object(&[("type", Text)])));

pub const PACKAGE: Shape = Object(&[
    ("defaultChannel", Text),
    ("description", Text),
    ("icon", Object(&[("base64data", Bytes), ("mediatype", Text)])),
    PROPERTIES,
]);

const ENTRY: Shape =
    Object(&[("name", Text), ("replaces", Text), ("skips", List(&Text)), ("skipRange", Text)]);

pub const CHANNEL: Shape = Object(&[("entries", List(&ENTRY)), PROPERTIES]);

pub const BUNDLE: Shape = Object(&[
    ("image", Text),
    ("relatedImages", List(&Object(&[("name", Text), ("image", Text)]))),
    PROPERTIES,
]);

const NOTICE: Shape =
    Object(&[("reference", Object(&[("schema", Text), ("name", Text)])), ("message", Text)]);

pub const DEPRECATIONS: Shape = Object(&[("entries", List(&NOTICE))]);

/// The shape of a bundle property's value. Any other type of property may hold any value.
pub fn of_property(kind: &str) -> Option<&'static Shape> {
    Some(match kind {
        "olm.package" => &Object(&[("packageName", Text), ("version", Text), ("release", Text)]),
        "olm.package.required" => &Object(&[("packageName", Text), ("versionRange", Text)]),
        "olm.gvk" | "olm.gvk.required" => &GVK,
        "olm.channel" => &Object(&[("channelName", Text), ("priority", Integer { bits: 64 })]),
        BUNDLE_OBJECT => &Object(&[("data", Bytes)]),
        CSV_METADATA => &METADATA,
        _ => return None,
    })
}

const GVK: Shape = Object(&[("group", Text), ("version", Text), ("kind", Text)]);
const LINK: Shape = Object(&[("name", Text), ("url", Text)]);

const METADATA: Shape = Object(&[
    ("annotations", TextMap),
    ("apiServiceDefinitions", Object(&[("owned", API_SERVICES), ("required", API_SERVICES)])),
    ("crdDescriptions", Object(&[("owned", CRDS), ("required", CRDS)])),
    ("description", Text),
    ("displayName", Text),
    ("installModes", List(&Object(&[("type", Text), ("supported", Bool)]))),
    ("keywords", List(&Text)),
    ("labels", TextMap),
    ("links", List(&LINK)),
    ("maintainers", List(&Object(&[("name", Text), ("email", Text)]))),
    ("maturity", Text),
    ("minKubeVersion", Text),
    ("nativeAPIs", List(&GVK)),
    ("provider", LINK),
]);

const API_FIELDS: &[(&str, Shape)] = &[
    ("group", Text),
    ("deploymentName", Text),
    ("containerPort", Integer { bits: 32 }),
    // A CRD's description has the fields from here on.
    ("name", Text),
    ("version", Text),
    ("kind", Text),
    ("displayName", Text),
    ("description", Text),
    ("resources", List(&Object(&[("name", Text), ("kind", Text), ("version", Text)]))),
    ("specDescriptors", DESCRIPTORS),
    ("statusDescriptors", DESCRIPTORS),
    ("actionDescriptors", DESCRIPTORS),
];
const API_SERVICES: Shape = List(&Object(API_FIELDS));
const CRDS: Shape = List(&Object(API_FIELDS.split_at(3).1));

const DESCRIPTORS: Shape = List(&Object(&[
    ("path", Text),
    ("displayName", Text),
    ("description", Text),
    ("x-descriptors", List(&Text)),
]));
