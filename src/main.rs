fn main() -> std::process::ExitCode {
    kubectl_olm::cli::main()
}
