//! Talks to a catalog's server through a port-forward that binds no local port: gRPC to a registry
//! of OLM v0, and HTTP to catalogd. [`image`] reads an image registry or an OCI layout.

mod catalogd;
mod client;
mod connection;
mod deadline;
pub mod image;
mod listing;
mod probe;
mod properties;
mod tls;

pub use catalogd::{Catalogd, Replica};
pub use client::{Client, Error};
pub use connection::Target;
pub use deadline::Deadline;
pub use listing::Listing;
pub use probe::{describe_packages, probe};

mod api {
    tonic::include_proto!("api");
}

mod health {
    tonic::include_proto!("grpc.health.v1");
}

/// The error at the end of a chain. The layers above it say little more than "transport error".
pub fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    let chain = std::iter::successors(Some(error), |error| error.source());
    let cause = chain.last().unwrap_or(error).to_string();
    match cause.split_once(" (os error ") {
        Some((words, _)) => words.to_lowercase(),
        None => cause,
    }
}
