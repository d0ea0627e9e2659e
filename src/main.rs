//! The `framekiln` program.

fn main() -> std::process::ExitCode {
    framekiln::cli::main()
}
