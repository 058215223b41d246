// Catalogs and dumps are many small strings, for which the system's allocators are slow, musl's most.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    kubectl_olm::cli::main()
}
