fn main() -> std::process::ExitCode {
    jg::cli::main()
}
