//! `validate -f`: what manifests would do, before they are applied.

mod accounts;
mod edits;
mod located;
mod mistakes;
mod overlays;
mod platform;
mod preview;
mod stock;

pub(super) use edits::without_commands_for_simulated;
pub use overlays::preview;
pub use preview::{Destination, Preview};

use crate::model::{Creation, Manifest, ObjectRef};

/// The manifest of an object. Of several, the last is the one that stays.
fn written<'m>(manifests: &'m [Manifest], object: &ObjectRef) -> Option<&'m Manifest> {
    let all = manifests.iter().filter(|manifest| manifest.reference == *object);
    all.max_by_key(|manifest| (manifest.object.is_some(), manifest.creation != Creation::IfAbsent))
}

/// Whether the files have a Namespace of their own, which then holds only what they put into it.
fn creates_namespace(manifests: &[Manifest], name: &str) -> bool {
    let namespace = written(manifests, &ObjectRef::of_namespace(name));
    namespace.is_some_and(|manifest| manifest.creation == Creation::Applied)
}
