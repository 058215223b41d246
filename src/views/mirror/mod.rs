//! What an ImageSetConfiguration keeps and breaks, and the smallest one that serves some operators.

mod check;
mod filtered;
mod findings;
mod images;
mod installed;
mod plan;
mod wanted;

pub use check::{MirrorCheck, check};
pub use findings::{Affected, EntryChange, MirrorFinding};
pub use images::PlannedImage;
pub use plan::{MirrorPlan, SourceCatalog, plan};
pub use wanted::WantedPackage;
