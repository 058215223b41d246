//! Talks to a catalog registry over gRPC.
