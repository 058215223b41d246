//! Errors of gRPC, as OLM quotes them when it cannot list a registry.

use super::{ALL, wordings};

wordings! {
    /// What a failed call says about the registry.
    pub enum GrpcError {
        MessageTooLarge = "a bundle is larger than the 4 MiB that OLM accepts in one message" {
            r"message larger than max", "grpc-go rpc_util.go", ALL,
                "rpc error: code = ResourceExhausted desc = grpc: received message larger than max (5000000 vs. 4194304)";
        }
        NotARegistry = "the server speaks gRPC, but is not a registry" {
            r"unknown service api\.Registry", "grpc-go server.go", ALL,
                "rpc error: code = Unimplemented desc = unknown service api.Registry";
        }
        NotGrpc = "the server does not speak plain gRPC" {
            r"error reading server preface|before server preface|frame too large", "grpc-go internal/transport/http2_client.go", ALL,
                r#"connection error: desc = "error reading server preface: http2: frame too large""#;
        }
        /// The call says nothing about the registry's content.
        Interrupted = "the call did not complete" {
            r"(?i-u)timeout|timed out|deadline|transport|closed|cancel", "grpc-go, tonic", ALL,
                "rpc error: code = DeadlineExceeded desc = context deadline exceeded";
        }
    }
}
