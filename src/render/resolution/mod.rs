//! Views of what the resolver predicts.
