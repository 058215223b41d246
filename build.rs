//! Generates the gRPC code from `proto/`, without protoc.

use std::error::Error;
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=proto");
    let protos = protox::compile(["registry.proto", "health.proto"], ["proto"])?;
    let generator = || tonic_prost_build::configure().build_transport(false);
    generator().build_server(false).compile_fds(protos.clone())?;

    // Only tests and benchmarks include the server side.
    let server = PathBuf::from(std::env::var("OUT_DIR")?).join("server");
    std::fs::create_dir_all(&server)?;
    generator().build_client(false).out_dir(server).compile_fds(protos)?;
    Ok(())
}
