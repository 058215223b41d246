//! The upgrade graph of a channel.
