//! Errors of gRPC clients, which OLM quotes when it cannot list a registry.

use super::{ALL, wordings};

wordings! {
    /// How a call to a registry failed.
    pub enum GrpcError {
        Unavailable = "the registry cannot be reached" {
            r"code = Unavailable", "grpc-go status/status.go", ALL,
                "rpc error: code = Unavailable desc = connection error";
        }
    }
}
