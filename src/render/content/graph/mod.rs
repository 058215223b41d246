//! An upgrade graph as terminal art, Mermaid or DOT.

mod diagram;
mod edges;
mod layout;
mod terminal;

pub use diagram::{dot, mermaid};
pub use layout::GraphLayout;
pub use terminal::terminal;
