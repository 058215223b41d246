//! An upgrade graph as terminal art, Mermaid or DOT.

mod diagram;
mod edges;
mod picture;
mod terminal;

pub use diagram::{dot, mermaid};
pub use picture::Picture;
pub use terminal::terminal;
