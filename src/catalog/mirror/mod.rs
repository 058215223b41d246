//! What oc-mirror v2 keeps of a catalog, and what to write so that it keeps given bundles.

mod channel;
mod filter;
mod narrowest;
mod selection;
mod yaml;

pub use channel::up_to;
pub use filter::{FilteredCatalog, FilteredPackage, filter_catalog, filter_package};
pub use narrowest::{NeededBundles, intended, narrowest, with_maximums};
pub use selection::{
    CatalogSelection, ChannelSelection, ConfigRefusal, ImageSet, LineSpan, PackageSelection,
    VersionBounds,
};
pub use yaml::yaml_scalar;
