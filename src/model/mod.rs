//! The fields of a cluster that are read, and the snapshot that holds them.

mod action;
mod cluster;
mod csv;
pub mod duration;
mod extension;
mod glob;
mod image_name;
mod index;
mod kind;
mod layout;
mod manifest;
mod meta;
mod needs;
mod network;
mod olm;
mod phase;
mod plan;
mod platform;
mod reader;
mod registry;
mod release;
mod schema;
mod shared;
mod skipped;
mod snapshot;
mod table;
pub mod text;
mod workload;

pub use action::*;
pub use cluster::*;
pub use csv::*;
pub use extension::*;
pub use glob::*;
pub use image_name::*;
pub use index::*;
pub use kind::*;
pub use layout::*;
pub use manifest::*;
pub use meta::*;
pub use needs::*;
pub use network::*;
pub use olm::*;
pub use phase::*;
pub use plan::*;
pub use platform::*;
pub use reader::*;
pub use registry::*;
pub use release::*;
pub use schema::*;
pub use shared::*;
pub use skipped::*;
pub use snapshot::*;
pub use table::*;
pub use workload::*;

/// Declares structs that mirror API objects. Every field is optional on the wire, because old
/// releases lack many of them. Each reads back what it writes, so that it can be patched as JSON.
macro_rules! api_structs {
    ($($(#[$doc:meta])* struct $name:ident { $($(#[$attr:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name { $($(#[$attr])* pub $field: $type,)* }
    )*};
}
use api_structs;
